//! One game, with what the server keeps beside it.

use std::sync::{Arc, Mutex};

use super::document::Document;
use super::fault::Fault;
use super::journal::{Claim, EntryFile};
use super::lock;
use super::stage::Stage;
use crate::engine::{Bounds, Control};
use crate::game::canvas::View;
use crate::game::{Game, Status};
use crate::workbench::Workbench;

pub(super) struct Session {
    /// The latest state, which the document may not show yet.
    game: Game,
    status: Status,
    /// Counts the times that typing or a save made a move that was under way unfit to be shown.
    pub(super) upsets: u64,
    /// `None` for a game with no document.
    pub(super) stage: Option<Stage>,
    pub(super) view: Option<View>,
    pub(super) workbench: Option<Arc<Mutex<Workbench>>>,
    /// Stops `life.play`.
    pub(super) player: Option<Control>,
    /// `None` when the journal is off. Shared with the thread that rewrites it after a save.
    claim: Option<Arc<Mutex<Option<Claim>>>>,
    /// The picture is on the disk, or may yet arrive in the document after the game has ended.
    pub(super) is_picture_loose: bool,
}

impl Session {
    pub(super) fn new(game: Game, stage: Option<Stage>, claim: Option<Claim>) -> Self {
        Self {
            status: game.status(visible(&game, stage.as_ref(), None)),
            game,
            upsets: 0,
            stage,
            view: None,
            workbench: None,
            player: None,
            claim: claim.map(|claim| Arc::new(Mutex::new(Some(claim)))),
            is_picture_loose: false,
        }
    }

    pub(super) fn game(&self) -> &Game {
        &self.game
    }

    pub(super) fn status(&self) -> &Status {
        &self.status
    }

    pub(super) fn set_game(&mut self, game: Game) {
        let status = game.status(visible(&game, self.stage.as_ref(), self.view.as_ref()));
        self.set_game_and_status(game, status);
    }

    pub(super) fn set_game_and_status(&mut self, game: Game, status: Status) {
        (self.game, self.status) = (game, status);
    }

    /// The editor has confirmed a frame of `game`.
    pub(super) fn confirm(&mut self, game: Game) {
        if !Arc::ptr_eq(game.universe(), self.game.universe()) {
            self.set_game(game);
        }
    }

    /// Takes in what the user has typed in the window.
    pub(super) fn absorb(&mut self) -> Result<(), Fault> {
        if let Some(game) = self.stage.as_mut().map(Stage::absorb).transpose()?.flatten() {
            self.upsets += 1;
            self.set_game(game);
        }
        Ok(())
    }

    /// Goes back to the frame that the document shows, after the editor did not take a later one.
    pub(super) fn fall_back(&mut self) {
        self.halt();
        if let Some(stage) = &mut self.stage {
            stage.give_up();
            let game = stage.shown_game().clone();
            self.set_game(game);
        }
    }

    pub(super) fn halt(&mut self) {
        if let Some(player) = self.player.take() {
            player.cancel();
        }
    }

    pub(super) fn is_ending(&self) -> bool {
        self.stage.as_ref().is_some_and(Stage::is_ending)
    }

    pub(super) fn has_journal(&self) -> bool {
        self.claim.is_some()
    }

    /// Adds what the user has changed outside the window to the journal's copy.
    pub(super) fn update_journal(&self, document: &Document) {
        let (Some(claim), Some(stage)) = (self.claim.clone(), &self.stage) else { return };
        let (restored, window) = stage.window.restored(document);
        // On a failure the entry stays as it was, which still has the original.
        tokio::task::spawn_blocking(move || {
            lock(&claim).as_ref().map(|claim| claim.rewrite(&restored.text, window))
        });
    }

    /// Ends the game, and leaves its journal entry to the caller.
    pub(super) fn close(mut self) -> Option<EntryFile> {
        self.halt();
        lock(self.claim.as_ref()?).take().map(Claim::release)
    }
}

fn visible(game: &Game, stage: Option<&Stage>, view: Option<&View>) -> Bounds {
    let window = stage.map(Stage::size).map(|(width, height)| game.window(width, height));
    window.or(view.map(View::bounds)).unwrap_or(Bounds::ALL)
}
