//! When the language features run: off the main thread, not on a game's picture, and only for as
//! long as the text that they were asked about is the latest.

use std::sync::Arc;
use std::time::Duration;

use tower_lsp::lsp_types::{Diagnostic, Hover, Position, Url};

use super::fault::{Fault, blocking, cancellable};
use super::language::{Memo, Query};
use super::tab::{State, Tab, Tabs};
use crate::engine::Control;

/// The pause in typing after which a document is checked.
const DEBOUNCE: Duration = Duration::from_millis(150);

/// What is known about a document's patterns.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) problems: Vec<Diagnostic>,
    memo: Arc<Memo>,
    /// Cancelled when the text changes.
    work: Control,
}

impl Drop for Findings {
    fn drop(&mut self) {
        self.work.cancel();
    }
}

fn query(tab: &Tab, state: &State) -> Query {
    let settings = tab.editor.settings();
    Query {
        document: state.document.clone(),
        memo: Arc::clone(&state.findings.memo),
        abilities: tab.editor.features().language,
        settings: settings.engine,
        is_managed: settings.managed,
    }
}

/// Gives up the work on earlier texts, and checks this one unless another follows soon.
pub(super) fn review(tab: &Arc<Tab>) {
    let mut state = tab.state();
    std::mem::take(&mut state.findings.work).cancel();
    if state.session.is_some() {
        return;
    }
    let (work, query, tab) = (state.findings.work.clone(), query(tab, &state), Arc::clone(tab));
    tokio::spawn(async move {
        tokio::time::sleep(DEBOUNCE).await;
        work.check()?;
        let control = work.clone();
        let problems = blocking(move || Ok(query.diagnostics(&control))).await?;
        work.check()?;
        let mut state = tab.state();
        state.findings.problems = problems;
        state.publish();
        Ok::<_, Fault>(())
    });
}

/// Asks about a document's text. There is no answer while a game is on.
pub(super) async fn ask<T: Send + 'static>(
    tabs: &Tabs,
    uri: &Url,
    question: impl FnOnce(&Query, &Control) -> T + Send + 'static,
) -> Result<Option<T>, Fault> {
    let Ok(tab) = tabs.get(uri) else { return Ok(None) };
    let changed = tab.changed.notified();
    let query = {
        let state = tab.state();
        state.session.is_none().then(|| query(&tab, &state))
    };
    let Some(query) = query else { return Ok(None) };
    let answer = cancellable(Control::default(), move |control| Ok(question(&query, control)));
    tokio::select! {
        answer = answer => answer.map(Some),
        () = changed => Err(Fault::Changed),
    }
}

/// Tells of the pattern at a position, or in a game of the object there.
pub(super) async fn hover(tabs: &Tabs, uri: &Url, at: Position) -> Result<Option<Hover>, Fault> {
    let Ok(tab) = tabs.get(uri) else { return Ok(None) };
    if tab.state().session.is_none() {
        return Ok(ask(tabs, uri, move |query, _| query.hover(at)).await?.flatten());
    }
    let (query, game, cell) = {
        let mut state = tab.state();
        let Ok(game) = state.game() else { return Ok(None) };
        // A character of the workbench's screen may stand for many cells.
        let session = state.session.as_ref().filter(|session| session.workbench.is_none());
        let stage = session.and_then(|session| session.stage.as_ref());
        let place = stage.zip(state.document.offset(at));
        let cell = place.and_then(|(stage, at)| stage.window.cell_at(&state.document, at, 0));
        let Some((column, row)) = cell else { return Ok(None) };
        let cell = game.cell_at(column as i64, row as i64);
        (query(&tab, &state), game, cell)
    };
    blocking(move || Ok(query.hover_cell(game.universe(), cell))).await
}
