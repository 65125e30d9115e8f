//! One game, with what the server keeps beside it.

use std::sync::{Arc, Mutex};

use ropey::Rope;

use super::frame_sync::FrameSync;
use crate::engine::{Bounds, Control};
use crate::game::controller::Controller;
use crate::game::{Game, Status};
use crate::journal::{self, Claim, Entry};
use crate::server::document::Document;
use crate::server::fault::Fault;
use crate::server::work::lock;
use crate::workbench::Workbench;

pub(in crate::server) struct Session {
    /// It has the latest game, which the document may not show yet.
    pub(in crate::server) controller: Controller,
    status: Status,
    /// Counts the times that typing or a save made a move that was under way unfit to be shown.
    pub(in crate::server) invalidations: u64,
    /// `None` for a game with no document.
    pub(in crate::server) frames: Option<FrameSync>,
    pub(in crate::server) workbench: Option<Workbench>,
    pub(in crate::server) painting: Painting,
    /// Stops the task that pushes the frames of `life.play`.
    pub(in crate::server) player: Option<Control>,
    /// `None` when the journal is off. Shared with the thread that renews it after a save.
    journal: Arc<Mutex<Option<Journalled>>>,
    /// Known without the lock, which that thread holds while it writes.
    pub(super) is_journalled: bool,
    pub(super) picture_may_be_on_disk: bool,
}

/// The part of a session that slow work changes. It shares nothing mutable with the session.
pub(in crate::server) struct GameSnapshot {
    pub(in crate::server) controller: Controller,
    pub(in crate::server) workbench: Option<Workbench>,
    /// The window's size in cells; `None` for a game with no document.
    pub(in crate::server) size: Option<(usize, usize)>,
    pub(in crate::server) invalidations: u64,
    pub(in crate::server) painting: Painting,
}

/// What a client gets of each frame.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::server) enum Painting {
    Edits,
    EditsAndStyles,
    /// Styles and text, which it lays over a document that stays as it is.
    Overlay,
}

struct Journalled {
    claim: Claim,
    text: Rope,
    /// The version of the document that `text` comes from.
    version: i32,
}

impl Session {
    pub(in crate::server) fn new(game: Game, frames: Option<FrameSync>) -> Self {
        Self {
            status: game.status(Bounds::ALL),
            controller: Controller::new(game),
            invalidations: 0,
            frames,
            workbench: None,
            painting: Painting::Edits,
            player: None,
            journal: Arc::default(),
            is_journalled: false,
            picture_may_be_on_disk: false,
        }
    }

    /// Takes over the entry with the text of `document`, just before the first frame.
    pub(in crate::server) fn set_claim(&mut self, mut claim: Claim, document: &Document) {
        claim.begin();
        let (text, version) = (document.text.clone(), document.version);
        *lock(&self.journal) = Some(Journalled { claim, text, version });
        self.is_journalled = true;
    }

    pub(in crate::server) fn entry(&self) -> Option<Entry> {
        lock(&self.journal).as_ref().map(|journalled| journalled.claim.entry().clone())
    }

    pub(in crate::server) fn game(&self) -> &Game {
        &self.controller.game
    }

    pub(in crate::server) fn status(&self) -> &Status {
        &self.status
    }

    fn set_game(&mut self, game: Game) {
        let window = self.frames.as_ref().map(FrameSync::size);
        let window = window.map(|(width, height)| game.window(width, height));
        let canvas = self.controller.viewport.canvas.map(|view| view.bounds());
        self.status = game.status(window.or(canvas).unwrap_or(Bounds::ALL));
        self.controller.game = game;
    }

    pub(in crate::server) fn snapshot(&self) -> GameSnapshot {
        GameSnapshot {
            controller: self.controller.clone(),
            workbench: self.workbench.clone(),
            size: self.frames.as_ref().map(FrameSync::size),
            invalidations: self.invalidations,
            painting: self.painting,
        }
    }

    pub(in crate::server) fn adopt(&mut self, snapshot: GameSnapshot, status: Status) {
        (self.controller, self.workbench) = (snapshot.controller, snapshot.workbench);
        self.status = status;
    }

    /// The editor has confirmed a frame of `game`.
    pub(super) fn confirm(&mut self, game: Game) {
        if !Arc::ptr_eq(game.universe(), self.game().universe()) {
            self.set_game(game);
        }
    }

    /// Takes in what the user has typed in the window.
    pub(super) fn absorb(&mut self) -> Result<(), Fault> {
        if let Some(game) = self.frames.as_mut().map(FrameSync::absorb).transpose()?.flatten() {
            self.invalidations += 1;
            self.set_game(game);
        }
        Ok(())
    }

    /// Goes back to the frame that the document shows, after the editor did not take a later one.
    pub(in crate::server) fn fall_back(&mut self) {
        self.halt();
        if let Some(game) = self.frames.as_mut().map(FrameSync::give_up) {
            self.set_game(game);
        }
    }

    pub(in crate::server) fn halt(&mut self) {
        self.controller.halt();
        self.player.take().inspect(|player| player.cancel());
    }

    pub(in crate::server) fn is_ending(&self) -> bool {
        self.frames.as_ref().is_some_and(FrameSync::is_ending)
    }

    /// Work for another thread, which adds to the journal what the user has changed outside the
    /// window. If it fails, the earlier entry stays, and that has the original too.
    pub(in crate::server) fn journal_update(&self, document: &Document) -> impl FnOnce() + use<> {
        let restored = self.frames.as_ref().map(|frames| frames.window().restored(document));
        let journal = Arc::clone(&self.journal);
        move || {
            let mut journal = lock(&journal);
            let Some((journalled, (later, window))) = journal.as_mut().zip(restored) else {
                return;
            };
            if later.version > journalled.version && later.text != journalled.text {
                match journalled.claim.renew(&later.text, window) {
                    Ok(()) => (journalled.text, journalled.version) = (later.text, later.version),
                    Err(error) => tracing::warn!(%error, "the journal keeps the earlier text"),
                }
            }
        }
    }

    /// Leaves the game's entry in `state`, and returns it.
    pub(super) fn release(&mut self, state: journal::State) -> Option<Entry> {
        let claim = lock(&self.journal).take()?.claim;
        let entry = claim.entry().clone();
        claim.release(state);
        Some(entry)
    }
}
