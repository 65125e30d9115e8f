//! An open document and everything that belongs to it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde_json::json;
use tokio::sync::{Notify, OwnedMutexGuard};
use tower_lsp::lsp_types::notification::PublishDiagnostics;
use tower_lsp::lsp_types::*;

use super::document::Document;
use super::editor::Editor;
use super::fault::Fault;
use super::journal::EntryFile;
use super::lock;
use super::progress::LongStep;
use super::queries::Findings;
use super::recovery::{self, Offers};
use super::session::Session;
use super::stage::{Event, Stage};
use super::window::Change;
use crate::game::Game;

/// A step that ends within this time is not cancelled by a command that waits behind it.
const GRACE: Duration = Duration::from_millis(70);

#[derive(Default)]
pub(super) struct Tabs(Mutex<HashMap<Url, Arc<Tab>>>);

impl Tabs {
    pub(super) fn get(&self, uri: &Url) -> Result<Arc<Tab>, Fault> {
        lock(&self.0).get(uri).cloned().ok_or_else(|| Fault::UnknownDocument(uri.clone()))
    }

    pub(super) fn all(&self) -> Vec<Arc<Tab>> {
        lock(&self.0).values().cloned().collect()
    }

    pub(super) fn open(&self, editor: &Arc<Editor>, document: Document) -> Arc<Tab> {
        let uri = document.uri.clone();
        self.close(&uri);
        let state = State {
            editor: Arc::clone(editor),
            document,
            is_open: true,
            is_mended: false,
            session: None,
            long_step: None,
            until_saved: Vec::new(),
            offers: Offers::default(),
            findings: Findings::default(),
            published: Vec::new(),
        };
        let tab = Tab {
            editor: Arc::clone(editor),
            state: state.into(),
            turn: Arc::default(),
            changed: Notify::new(),
        };
        Arc::clone(lock(&self.0).entry(uri).insert_entry(Arc::new(tab)).get())
    }

    pub(super) fn close(&self, uri: &Url) {
        let Some(tab) = lock(&self.0).remove(uri) else { return };
        let mut state = tab.state();
        state.is_open = false;
        state.cancel_long_step();
        state.findings = Findings::default();
        state.end(Ending::Closed);
        tab.changed.notify_waiters();
    }
}

/// The right to change a document's game. Commands take it in the order they arrive.
pub(super) type Turn = OwnedMutexGuard<()>;

pub(super) struct Tab {
    pub(super) editor: Arc<Editor>,
    /// Held for moments only, and never across an `await`.
    state: Mutex<State>,
    turn: Arc<tokio::sync::Mutex<()>>,
    pub(super) changed: Notify,
}

impl Tab {
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub(super) async fn turn(&self) -> Turn {
        Arc::clone(&self.turn).lock_owned().await
    }

    /// Halts `life.play` and takes the turn, cancelling each long step that is in the way.
    pub(super) async fn interrupt(&self) -> Turn {
        let halt = || self.state().session.iter_mut().for_each(Session::halt);
        halt();
        let mut turn = std::pin::pin!(self.turn());
        let turn = loop {
            match tokio::time::timeout(GRACE, &mut turn).await {
                Ok(turn) => break turn,
                Err(_) => self.state().cancel_long_step(),
            }
        };
        // A `life.play` may have been waiting too.
        halt();
        turn
    }
}

pub(super) enum Ending {
    Restored,
    Kept,
    OriginalEdited,
    Replaced,
    Closed,
}

pub(super) struct State {
    editor: Arc<Editor>,
    pub(super) document: Document,
    pub(super) is_open: bool,
    /// Some of its U+FFFD stand for text that was not Unicode, which we could not put back.
    pub(super) is_mended: bool,
    pub(super) session: Option<Session>,
    pub(super) long_step: Option<LongStep>,
    /// Entries whose text is back in the document, but not yet on the disk.
    pub(super) until_saved: Vec<EntryFile>,
    pub(super) offers: Offers,
    pub(super) findings: Findings,
    published: Vec<Diagnostic>,
}

impl State {
    /// The game that is on, unless it is only waiting for its text to come back.
    pub(super) fn playing(&mut self) -> Result<&mut Session, Fault> {
        self.session.as_mut().filter(|session| !session.is_ending()).ok_or(Fault::NoGame)
    }

    /// A snapshot of the game that is on, with what the user has typed.
    pub(super) fn game(&mut self) -> Result<Game, Fault> {
        let session = self.playing()?;
        session.absorb()?;
        Ok(session.game().clone())
    }

    /// An edit went out that the editor has not reported.
    pub(super) fn awaits_editor(&self) -> bool {
        self.session.iter().flat_map(|session| &session.stage).any(Stage::is_awaiting)
    }

    pub(super) fn cancel_long_step(&self) {
        self.long_step.iter().for_each(|step| step.control.cancel());
    }

    pub(super) fn change(&mut self, version: i32, reported: Vec<TextDocumentContentChangeEvent>) {
        let before = self.document.clone();
        let mut changes = Vec::with_capacity(reported.len());
        for TextDocumentContentChangeEvent { range, text, .. } in reported {
            let length = self.document.text.len_bytes();
            let offset = |position| self.document.offset(position).unwrap_or(length);
            let (start, end) =
                range.map_or((0, length), |range| (offset(range.start), offset(range.end)));
            let span = start.min(end)..start.max(end);
            self.document.replace(span.clone(), &text);
            changes.push(Change { span, text });
        }
        self.document.version = version;
        self.until_saved.extend(self.offers.taken_by(&self.document));
        if !changes.is_empty() {
            self.follow(&before, &changes);
        }
        self.publish();
    }

    fn follow(&mut self, before: &Document, changes: &[Change]) {
        let Some(session) = &mut self.session else { return };
        let has_journal = session.has_journal();
        let Some(stage) = &mut session.stage else { return };
        let held_prose = stage.holds_prose();
        let event = stage.follow(before, &self.document, changes);
        if held_prose && has_journal && stage.is_untouched() {
            let before = before.clone();
            tokio::task::spawn_blocking(move || recovery::set_aside(&before));
        }
        match event {
            Event::Nothing => {}
            Event::Shown(game) => {
                session.confirm(game);
                // Other editors move or drop a diagnostic along with the text that it was on.
                if !self.editor.settings().managed {
                    self.published.clear();
                }
            }
            Event::Restored => self.end(Ending::Restored),
            Event::OriginalEdited => self.end(Ending::OriginalEdited),
            Event::Replaced => self.end(Ending::Replaced),
        }
    }

    pub(super) fn saved(&mut self) {
        if let Some(session) = &mut self.session
            && let Some(stage) = &session.stage
        {
            session.is_picture_loose = !stage.shows_original();
            session.update_journal(&self.document);
            if session.is_picture_loose {
                if !self.editor.settings().managed {
                    let advice = recovery::advice(&self.document, session.has_journal());
                    let message = format!(
                        "The picture was saved, not your text. \"Life: restore text\" brings it back{advice}."
                    );
                    self.editor.show(MessageType::WARNING, message);
                }
                return;
            }
        }
        self.until_saved.drain(..).for_each(|entry| entry.discard());
    }

    pub(super) fn end(&mut self, ending: Ending) {
        if let Some(session) = self.session.take() {
            let is_back = session
                .stage
                .as_ref()
                .is_some_and(|stage| stage.shows_original() || stage.is_ending());
            let (is_loose, advice) =
                (session.is_picture_loose, recovery::advice(&self.document, session.has_journal()));
            if let Some(entry) = session.close() {
                match ending {
                    Ending::Restored | Ending::OriginalEdited if is_loose => {
                        self.until_saved.push(entry)
                    }
                    Ending::Restored | Ending::OriginalEdited => entry.discard(),
                    Ending::Closed if is_back && !is_loose => entry.discard(),
                    Ending::Kept | Ending::Replaced => entry.keep(),
                    Ending::Closed => {}
                }
            }
            match ending {
                Ending::OriginalEdited => {
                    self.announce_end("The game ended: you edited the original text.".into(), false)
                }
                Ending::Replaced => self.announce_end(
                    format!("The game ended: other text replaced the picture{advice}."),
                    true,
                ),
                _ => {}
            }
            self.editor.refresh_lenses();
        }
        self.publish();
    }

    fn announce_end(&self, message: String, is_news: bool) {
        self.editor.send("life/ended", json!({ "uri": self.document.uri, "message": message }));
        if is_news && !self.editor.settings().managed {
            self.editor.show(MessageType::WARNING, message);
        }
    }

    /// Sends the document's diagnostics, if they have changed.
    pub(super) fn publish(&mut self) {
        let diagnostics = match &self.session {
            _ if !self.is_open => Vec::new(),
            Some(session) if !session.is_ending() => {
                self.status_diagnostic(session).into_iter().collect()
            }
            Some(_) => Vec::new(),
            None => self
                .offers
                .diagnostic(&self.document)
                .into_iter()
                .chain(self.findings.problems.clone())
                .collect(),
        };
        if diagnostics != self.published {
            self.published.clone_from(&diagnostics);
            let params =
                PublishDiagnosticsParams::new(self.document.uri.clone(), diagnostics, None);
            self.editor.notify::<PublishDiagnostics>(params);
        }
    }

    fn status_diagnostic(&self, session: &Session) -> Option<Diagnostic> {
        // It goes out with the frame's edits, so its range must hold before and after them.
        let start = self.document.position(session.stage.as_ref()?.window.hull().start);
        Some(Diagnostic {
            range: Range::new(start, start),
            severity: Some(DiagnosticSeverity::INFORMATION),
            source: Some("life-ls".into()),
            message: session.status().message.clone(),
            data: Some(json!(session.status())),
            ..Default::default()
        })
    }
}
