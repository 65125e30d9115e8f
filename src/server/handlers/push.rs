//! Edits that the server sends of its own accord, at the pace that the editor takes them.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::{Instant, sleep_until, timeout};
use tower_lsp::lsp_types::{MessageType, TextEdit};

use super::moves::Move;
use super::outcome::{Call, Outcome};
use super::recovery;
use crate::engine::Control;
use crate::game::controller::{Batch, Speed};
use crate::server::fault::Fault;
use crate::server::protocol::Setup;
use crate::server::state::{CommandLock, OpenDocument, Restoring, Urgency, advice};

/// How long an editor has to report an edit as made.
const PATIENCE: Duration = Duration::from_secs(4);
/// How long after it has reported another change instead.
const SHORT_PATIENCE: Duration = Duration::from_millis(400);
/// How long a command waits for the editor before it answers.
pub(super) const ANSWER: Duration = Duration::from_millis(150);
/// How long a save waits for a frame that is on its way. Eglot waits half a second for us, and
/// reports no change meanwhile.
const BEFORE_SAVE: Duration = Duration::from_millis(150);

/// Halts the game, and returns the edits that put the original back for a save.
pub(super) async fn before_save(open: &OpenDocument) -> Option<Vec<TextEdit>> {
    open.state().session.as_ref()?;
    let lock = timeout(BEFORE_SAVE, open.halt(Urgency::Interrupts)).await;
    let edits = {
        let state = &mut *open.state();
        state.judge();
        let session = state.session.as_mut()?;
        // No frame may follow the original.
        session.invalidations += 1;
        let frames = session.frames.as_mut()?;
        let edits = match lock.is_err() && frames.is_awaiting() {
            true => frames.restore_over_unreported(&state.document),
            false => frames.restore(&state.document, Restoring::ForNow),
        };
        state.note_cover();
        edits
    };
    if let Err(fault) = recovery::keep_covered_words(open).await {
        recovery::warn_of_lost_words(open, &fault);
    }
    Some(edits)
}

/// Sends a command's edits. The lock is held until the editor has taken them or not, so that the
/// next command starts from text that both sides agree on.
pub(super) async fn send(
    open: &Arc<OpenDocument>,
    lock: CommandLock,
    edits: Vec<TextEdit>,
    version: i32,
) -> Result<(), Fault> {
    if edits.is_empty() {
        return Ok(());
    }
    let (tell, answer) = oneshot::channel();
    let open = Arc::clone(open);
    let is_restoring = open.state().session.as_ref().is_some_and(|session| session.is_ending());
    tokio::spawn(async move {
        if !deliver(&open, edits, version, Some(tell)).await
            && let Some(session) = open.state().session.as_ref().filter(|_| is_restoring)
        {
            let message = format!(
                "The editor did not take the edit that restores your text. The game is still on: restore it again{}.",
                advice(session.entry().as_ref())
            );
            open.editor.show(MessageType::WARNING, message);
        }
        drop(lock);
    });
    match timeout(ANSWER, answer).await {
        Ok(Ok(false)) => Err(Fault::Refused),
        _ => Ok(()),
    }
}

/// Whether the document came to hold the edits. If not, the game goes back to what it does hold.
async fn deliver(
    open: &OpenDocument,
    edits: Vec<TextEdit>,
    version: i32,
    tell: Option<oneshot::Sender<bool>>,
) -> bool {
    if edits.is_empty() {
        return true;
    }
    open.state().is_delivering = true;
    let is_taken = wait_for_editor(open, edits, version, tell).await;
    let mut state = open.state();
    state.is_delivering = false;
    state.judge();
    if !is_taken {
        tracing::info!(version, "the editor did not take an edit");
        state.session.iter_mut().for_each(|session| session.fall_back());
        state.publish();
    }
    is_taken
}

async fn wait_for_editor(
    open: &OpenDocument,
    edits: Vec<TextEdit>,
    mut version: i32,
    mut tell: Option<oneshot::Sender<bool>>,
) -> bool {
    let mut answer = open.editor.apply(open.uri.clone(), version, edits);
    let latest = Instant::now() + PATIENCE;
    let (mut deadline, mut is_answered, mut is_refused) = (latest, false, false);
    loop {
        let changed = open.changed.notified();
        {
            let state = open.state();
            if !state.awaits_editor() {
                return true;
            }
            // Neovim answers `applied` for an edit that it skipped.
            if is_answered && state.document.version != version {
                (version, deadline) =
                    (state.document.version, latest.min(Instant::now() + SHORT_PATIENCE));
            }
        }
        if is_refused || Instant::now() >= deadline {
            return false;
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

/// `life.play`: the server asks its own controller for each frame, as a client would.
pub(super) async fn play(call: &Call, setup: Setup, speed: Speed) -> Result<Outcome, Fault> {
    let outcome = Move::Step(0).make_or_start(call, setup).await?;
    let player = Control::default();
    let mut state = call.open.state();
    let session = state.playing()?;
    session.halt();
    session.controller.play(speed, std::time::Instant::now() + speed.interval());
    session.player = Some(player.clone());
    let call = Call { token: None, ..call.clone() };
    tokio::spawn(async move {
        if let Err(cause) = push_frames(&call, &player).await {
            call.open.editor.show(MessageType::INFO, format!("Life halted: {cause}."));
        }
    });
    Ok(outcome)
}

/// Pushes frames until the game is halted. An error is why it halted by itself.
async fn push_frames(call: &Call, player: &Control) -> Result<(), String> {
    let open = &call.open;
    let due = || open.state().session.as_ref()?.controller.due().filter(|_| !player.is_cancelled());
    while let Some(time) = due() {
        sleep_until(time.into()).await;
        let _lock = open.queue.lock(Urgency::Waits).await;
        if due().is_none() {
            break;
        }
        let frame = async {
            let outcome = Move::Input(Batch::default(), time).make(call).await?;
            recovery::keep_covered_words(open).await.map(|()| outcome)
        };
        let Outcome { game, edits, version } = match frame.await {
            Ok(outcome) => outcome,
            Err(Fault::Cancelled | Fault::NoGame) => break,
            Err(fault) => return Err(fault.to_string()),
        };
        if !deliver(open, edits, version, None).await {
            let is_on = open.state().session.is_some();
            return if is_on { Err("the editor did not take a frame".into()) } else { Ok(()) };
        }
        game.and_then(|game| game.report?.error).map_or(Ok(()), Err)?;
    }
    Ok(())
}
