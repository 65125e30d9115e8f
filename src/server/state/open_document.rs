//! The open documents.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::Notify;
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Url};

use super::command_queue::{CommandLock, CommandQueue, Job, Urgency};
use super::document_state::DocumentState;
use crate::engine::Control;
use crate::server::document::Document;
use crate::server::editor::Editor;
use crate::server::fault::Fault;
use crate::server::work::lock;

/// After this long with no change, the editor has reported all the pieces of an edit.
const QUIET: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(in crate::server) struct Documents(Mutex<HashMap<Url, Arc<OpenDocument>>>);

impl Documents {
    pub(in crate::server) fn get(&self, uri: &Url) -> Result<Arc<OpenDocument>, Fault> {
        lock(&self.0).get(uri).cloned().ok_or_else(|| Fault::UnknownDocument(uri.clone()))
    }

    pub(in crate::server) fn all(&self) -> Vec<Arc<OpenDocument>> {
        lock(&self.0).values().cloned().collect()
    }

    pub(in crate::server) fn open(
        &self,
        editor: &Arc<Editor>,
        item: TextDocumentItem,
    ) -> Arc<OpenDocument> {
        let uri = item.uri.clone();
        self.close(&uri);
        let document = Document::new(item, editor.capabilities().counting);
        let open = Arc::new(OpenDocument {
            uri: uri.clone(),
            editor: Arc::clone(editor),
            state: DocumentState::new(Arc::clone(editor), document).into(),
            queue: CommandQueue::default(),
            changed: Notify::new(),
        });
        lock(&self.0).insert(uri, Arc::clone(&open));
        open
    }

    pub(in crate::server) fn close(&self, uri: &Url) {
        let Some(open) = lock(&self.0).remove(uri) else { return };
        open.queue.cancel(None);
        open.state().close();
        open.changed.notify_waiters();
    }
}

pub(in crate::server) struct OpenDocument {
    pub(in crate::server) uri: Url,
    pub(in crate::server) editor: Arc<Editor>,
    /// Held for moments only, and never across an `await`.
    state: Mutex<DocumentState>,
    pub(in crate::server) queue: CommandQueue,
    /// Woken when the text changes or the document closes.
    pub(in crate::server) changed: Notify,
}

impl OpenDocument {
    pub(in crate::server) fn state(&self) -> MutexGuard<'_, DocumentState> {
        lock(&self.state)
    }

    /// A snapshot of the text.
    pub(in crate::server) fn document(&self) -> Document {
        self.state().document.clone()
    }

    /// Stops play, and takes the command lock with an urgency that cuts slow work short.
    pub(in crate::server) async fn halt(&self, urgency: Urgency) -> CommandLock {
        self.state().halt();
        let (lock, _) = self.queue.lock(urgency).await;
        // A `life.play` may have been waiting too.
        self.state().halt();
        lock
    }

    /// Runs the slow work of the command that holds the lock.
    pub(in crate::server) async fn run<T: Send + 'static>(
        &self,
        job: Job,
        work: impl FnOnce(&Control) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, Fault> {
        self.queue.run(&self.editor, job, work).await
    }

    pub(in crate::server) fn change(
        self: &Arc<Self>,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) {
        let mut state = self.state();
        state.change(version, changes);
        if state.is_unclear() {
            let open = Arc::clone(self);
            tokio::spawn(async move {
                tokio::time::sleep(QUIET).await;
                let mut state = open.state();
                if state.document.version == version {
                    state.judge_unless_delivering();
                }
            });
        }
        self.changed.notify_waiters();
    }
}
