//! `life.keys`: the workbench, with a document's window as its screen.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use super::arguments::Arguments;
use super::moves::Table;
use crate::engine::{Bounds, Control};
use crate::game::{Game, text};
use crate::server::fault::Fault;
use crate::server::lock;
use crate::workbench::Workbench;

/// The work that one call does, short enough for the next key to feel immediate.
const SLICE: Duration = Duration::from_millis(30);
/// The screen, where neither the call nor the document's text gives it a size.
const SCREEN: (usize, usize) = (80, 24);

pub(super) struct Keys {
    pub(super) keys: String,
    /// Another document's game, to start with.
    pub(super) carried: Option<Game>,
}

impl Keys {
    /// Returns the screen's rows, the cells that they show, and the result's `workbench` field.
    pub(super) fn feed(
        self,
        table: &mut Table,
        arguments: &Arguments,
        control: &Control,
    ) -> Result<(Vec<String>, Bounds, Value), Fault> {
        let is_new = table.workbench.is_none();
        let own = table
            .size
            .filter(|_| !is_new || table.game.universe().population() > 0)
            .unwrap_or(SCREEN);
        let given =
            |length: Option<u32>, own: usize| length.map_or(own, |length| length as usize).max(1);
        let (width, height) = (given(arguments.width, own.0), given(arguments.height, own.1));
        text::check_size(width, height)?;
        table.size = table.size.map(|_| (width, height));
        if let Some(carried) = self.carried.filter(|_| is_new) {
            table.game = carried;
        }

        let game = &mut table.game;
        let workbench = table.workbench.get_or_insert_with(|| {
            let universe = Arc::clone(game.universe());
            let mut workbench = match universe.population() {
                0 => Workbench::centred(universe, width, height),
                _ => Workbench::new(universe, game.cell_at(0, 0), width, height),
            };
            let beside =
                arguments.uri.to_file_path().ok().and_then(|file| Some(file.parent()?.to_owned()));
            workbench.allow_files(beside.unwrap_or_else(|| ".".into()));
            Arc::new(Mutex::new(workbench))
        });
        let mut workbench = lock(workbench);
        if let Some(directory) = &arguments.directory {
            workbench.allow_files(directory.clone());
        }
        if !Arc::ptr_eq(&workbench.universe(), game.universe()) {
            workbench.set_universe(Arc::clone(game.universe()));
        }
        workbench.resize(width, height);
        workbench.feed(&self.keys);
        workbench.work(SLICE, control);

        let screen = workbench.screen();
        let origin = (screen.view.x, screen.view.y);
        if !Arc::ptr_eq(&workbench.universe(), game.universe()) || game.cell_at(0, 0) != origin {
            *game = Game::resume(workbench.universe(), workbench.changes(), origin);
        }
        let report = json!({
            "cursor": { "row": screen.cursor.1, "column": screen.cursor.0 },
            "statusLine": screen.status_line,
            "output": workbench.take_output(),
            "error": workbench.take_error(),
            "busy": workbench.busy(),
            "unsaved": workbench.unsaved(),
            "quit": workbench.has_quit(),
        });
        Ok((screen.rows, screen.view, report))
    }
}
