//! `$/progress` for a step that lasts.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tower_lsp::lsp_types::notification::Progress;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::*;

use super::editor::Editor;
use crate::engine::Control;

const QUIET: Duration = Duration::from_millis(300);
const EVERY: Duration = Duration::from_millis(150);

/// A step of many generations, which the editor can watch and cancel.
#[derive(Clone)]
pub(super) struct LongStep {
    pub(super) control: Control,
    pub(super) token: ProgressToken,
    /// The request brought the token, so the editor knows it already.
    announced: bool,
    target: u64,
}

impl LongStep {
    pub(super) fn new(control: Control, token: Option<ProgressToken>, target: u64) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let own =
            || ProgressToken::String(format!("life-ls/{}", NEXT.fetch_add(1, Ordering::Relaxed)));
        Self { control, announced: token.is_some(), token: token.unwrap_or_else(own), target }
    }

    /// Reports until the future is dropped. It never finishes.
    pub(super) async fn report(&self, editor: &Arc<Editor>, from: u64) {
        tokio::time::sleep(QUIET).await;
        let create = WorkDoneProgressCreateParams { token: self.token.clone() };
        let known = self.announced
            || editor.features().progress
                && matches!(editor.ask::<WorkDoneProgressCreate>(create).await, Ok(Some(())));
        if !known {
            return std::future::pending().await;
        }
        let bar = Bar { editor, token: &self.token };
        bar.send(WorkDoneProgress::Begin(WorkDoneProgressBegin {
            title: "Life".into(),
            cancellable: Some(true),
            message: Some(format!("to generation {}", self.target)),
            percentage: Some(0),
        }));
        loop {
            tokio::time::sleep(EVERY).await;
            let reached = self.control.generation().max(from).min(self.target);
            let part = reached.saturating_sub(from) as f64
                / self.target.saturating_sub(from).max(1) as f64;
            bar.send(WorkDoneProgress::Report(WorkDoneProgressReport {
                cancellable: Some(true),
                message: Some(format!("generation {reached} of {}", self.target)),
                percentage: Some((part * 100.0) as u32),
            }));
        }
    }
}

struct Bar<'a> {
    editor: &'a Editor,
    token: &'a ProgressToken,
}

impl Bar<'_> {
    fn send(&self, progress: WorkDoneProgress) {
        let value = ProgressParamsValue::WorkDone(progress);
        self.editor.notify::<Progress>(ProgressParams { token: self.token.clone(), value });
    }
}

impl Drop for Bar<'_> {
    fn drop(&mut self) {
        self.send(WorkDoneProgress::End(WorkDoneProgressEnd::default()));
    }
}
