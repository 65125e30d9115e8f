//! Edits that the server sends of its own accord, at the pace that the editor takes them.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::{Instant, MissedTickBehavior, sleep_until, timeout};
use tower_lsp::lsp_types::{MessageType, TextEdit};

use super::arguments::Arguments;
use super::moves::{Move, Outcome};
use crate::engine::Control;
use crate::server::fault::Fault;
use crate::server::tab::{Tab, Turn};

/// How long an editor has to report an edit as made.
const PATIENCE: Duration = Duration::from_secs(4);
/// How long, once it has reported another change instead.
const SHORT_PATIENCE: Duration = Duration::from_millis(400);
/// How long a command waits for the editor before it answers.
pub(super) const ANSWER: Duration = Duration::from_millis(200);
/// How long a save waits for a frame that is on its way. Eglot waits half a second for us, and
/// reports no change meanwhile.
const BEFORE_SAVE: Duration = Duration::from_millis(150);

/// Halts the game, and returns the edits that put the original back for a save.
pub(in crate::server) async fn before_save(tab: &Tab) -> Option<Vec<TextEdit>> {
    let turn = timeout(BEFORE_SAVE, tab.interrupt()).await;
    let state = &mut *tab.state();
    let session = state.session.as_mut()?;
    // No frame may follow the original.
    session.upsets += 1;
    let stage = session.stage.as_mut()?;
    Some(match turn.is_err() && stage.is_awaiting() {
        true => stage.restore_over_unreported(&state.document),
        false => stage.restore(&state.document, false),
    })
}

/// Sends a command's edits. The turn is held until the editor has taken them or not, so that the
/// next command starts from text that both sides agree on.
pub(super) async fn send(
    tab: &Arc<Tab>,
    turn: Turn,
    edits: Vec<TextEdit>,
    version: i32,
) -> Result<(), Fault> {
    let (tell, answer) = oneshot::channel();
    let tab = Arc::clone(tab);
    tokio::spawn(async move {
        let is_restoring = tab.state().session.as_ref().is_some_and(|session| session.is_ending());
        if !deliver(&tab, edits, version, Some(tell)).await && is_restoring {
            let message = "The editor did not take the edit that restores your text. The game is still on: restore it again.";
            tab.editor.show(MessageType::WARNING, message.into());
        }
        drop(turn);
    });
    match timeout(ANSWER, answer).await {
        Ok(Ok(false)) => Err(Fault::Refused),
        _ => Ok(()),
    }
}

/// Whether the document came to hold the edits. If not, the game goes back to what it does hold.
async fn deliver(
    tab: &Tab,
    edits: Vec<TextEdit>,
    version: i32,
    mut tell: Option<oneshot::Sender<bool>>,
) -> bool {
    if edits.is_empty() {
        return true;
    }
    let uri = tab.state().document.uri.clone();
    let mut answer = tab.editor.apply(uri, version, edits);
    let (mut deadline, mut is_answered) = (Instant::now() + PATIENCE, false);
    let mut is_refused = false;
    loop {
        let changed = tab.changed.notified();
        {
            let mut state = tab.state();
            let has_moved_on = state.document.version != version;
            let is_awaiting = state.awaits_editor();
            let Some(session) = state.session.as_mut().filter(|_| is_awaiting) else { return true };
            if is_refused || Instant::now() >= deadline {
                session.is_picture_loose |= !is_answered;
                session.fall_back();
                state.publish();
                return false;
            }
            // Neovim answers `applied` for an edit that it skipped.
            if has_moved_on && is_answered {
                deadline = deadline.min(Instant::now() + SHORT_PATIENCE);
            }
        }
        tokio::select! {
            answer = &mut answer, if !is_answered => {
                is_answered = true;
                is_refused = !answer.is_ok_and(|answer| answer.is_some_and(|answer| answer.applied));
                tell.take().map(|tell| tell.send(!is_refused));
            }
            () = changed => {}
            () = sleep_until(deadline) => {}
        }
    }
}

/// `life.play`: steps and pushes frames until `player` is cancelled or a frame is not taken.
pub(super) async fn play(
    tab: Arc<Tab>,
    arguments: Arc<Arguments>,
    generations: i128,
    pace: Duration,
    player: Control,
) {
    let mut ticks = tokio::time::interval_at(Instant::now() + pace, pace);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let cause = loop {
        ticks.tick().await;
        let _turn = tab.turn().await;
        if player.is_cancelled() {
            return;
        }
        match Move::Step(generations).make(&tab, &arguments, None).await {
            Ok(Outcome { edits, version, .. }) => {
                if !deliver(&tab, edits, version, None).await {
                    break Some("the editor did not take a frame".to_owned());
                }
            }
            Err(Fault::Cancelled | Fault::NoGame) => break None,
            Err(fault) => break Some(fault.to_string()),
        }
    };
    if let Some(cause) = cause {
        tab.editor.show(MessageType::INFO, format!("Life halted: {cause}."));
    }
}
