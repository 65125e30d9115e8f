//! `life.keys`: the workbench, with a document's window as its screen.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::engine::{Bounds, Control};
use crate::game::{Game, text};
use crate::journal::path_of;
use crate::server::fault::Fault;
use crate::server::protocol::{Cursor, Keys, Setup, WorkbenchState};
use crate::server::state::{Documents, GameSnapshot, OpenDocument};
use crate::workbench::Workbench;

/// The work that one call does, short enough for the next key to feel immediate.
const SLICE: Duration = Duration::from_millis(30);
/// The screen, where neither the call nor the document's text gives it a size.
const SCREEN: (usize, usize) = (80, 24);

pub(super) struct Typing {
    keys: String,
    size: (Option<u32>, Option<u32>),
    /// Where relative paths start from now on.
    directory: Option<PathBuf>,
    /// Another document's game, to start with.
    carried: Option<Game>,
}

impl Typing {
    pub(super) fn new(
        open: &OpenDocument,
        setup: &Setup,
        Keys { keys, from, directory }: Keys,
        documents: &Documents,
    ) -> Result<Self, Fault> {
        let is_first = open.state().session.as_ref().is_none_or(|it| it.workbench.is_none());
        let carried = from.filter(|_| is_first).map(|from| documents.get(&from)?.state().game());
        let beside = || {
            let folder = path_of(&open.uri).and_then(|file| Some(file.parent()?.to_owned()));
            is_first.then(|| folder.unwrap_or_else(|| ".".into()))
        };
        let (size, directory) = ((setup.width, setup.height), directory.or_else(beside));
        Ok(Self { keys, size, directory, carried: carried.transpose()? })
    }

    /// Returns the screen's rows, the cells that they show, and the rest of the workbench's state.
    pub(super) fn feed(
        self,
        snapshot: &mut GameSnapshot,
        control: &Control,
    ) -> Result<(Vec<String>, Bounds, WorkbenchState), Fault> {
        let game = &mut snapshot.controller.game;
        let has_text = snapshot.workbench.is_some() || game.universe().population() > 0;
        let own = snapshot.size.filter(|_| has_text).unwrap_or(SCREEN);
        let given = |length: Option<u32>, own: usize| length.map_or(own, |it| it as usize).max(1);
        let (width, height) = (given(self.size.0, own.0), given(self.size.1, own.1));
        text::check_size(width, height)?;
        snapshot.size = snapshot.size.map(|_| (width, height));
        if let Some(carried) = self.carried {
            *game = carried;
        }

        let workbench = snapshot.workbench.get_or_insert_with(|| {
            let universe = Arc::clone(game.universe());
            let workbench = match universe.population() {
                0 => Workbench::centred(universe, width, height),
                _ => Workbench::new(universe, game.cell_at(0, 0), width, height),
            };
            workbench.with_metadata(game.metadata().clone())
        });
        if let Some(directory) = self.directory {
            workbench.allow_files(directory);
        }
        if !Arc::ptr_eq(&workbench.universe(), game.universe()) {
            workbench.set_universe(Arc::clone(game.universe()));
        }
        workbench.resize(width, height);
        workbench.feed(&self.keys);
        workbench.work(SLICE, control);
        control.check()?;

        let screen = workbench.screen();
        let origin = (screen.view.x, screen.view.y);
        if !Arc::ptr_eq(&workbench.universe(), game.universe()) || game.cell_at(0, 0) != origin {
            game.restart(workbench.universe(), workbench.changes(), origin);
        }
        game.set_metadata(workbench.metadata());
        let state = WorkbenchState {
            cursor: Cursor { row: screen.cursor.1, column: screen.cursor.0 },
            status_line: screen.status_line,
            output: workbench.take_output(),
            error: workbench.take_error(),
            busy: workbench.busy(),
            unsaved: workbench.unsaved(),
            quit: workbench.has_quit(),
        };
        Ok((screen.rows, screen.view, state))
    }
}
