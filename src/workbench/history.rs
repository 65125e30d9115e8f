//! Undo and redo for one object.
//!
//! All that one direct command does is one step, be it a key, a loop or a whole file. A small step
//! is the list of the cells that it toggled, so that typing in a large object copies nothing.

use std::collections::VecDeque;
use std::sync::Arc;

use super::cells::Point;
use super::fault::Result;
use crate::engine::{Changes, Universe};

const MAX_STEPS: usize = 1000;
/// Past this, the oldest steps go. The latest always stays.
const MAX_BYTES: usize = 256 << 20;
/// A step of more cells than this is a copy of the universe.
pub(super) const MAX_TOGGLES: usize = 4096;

/// What undo puts back.
#[derive(Clone)]
pub(super) struct State {
    pub(super) universe: Arc<Universe>,
    pub(super) cursor: Point,
    pub(super) changes: Changes,
}

#[derive(Clone)]
enum Cells {
    Toggled(Vec<Point>),
    Whole(Arc<Universe>),
}

#[derive(Clone)]
struct Step {
    cells: Cells,
    cursor: Point,
    changes: Changes,
}

impl Step {
    /// Exchanges the step's side of the change with that in `state`.
    fn swap(&mut self, state: &mut State) -> Result<()> {
        match &mut self.cells {
            Cells::Toggled(cells) => toggle(&mut state.universe, cells)?,
            Cells::Whole(universe) => std::mem::swap(universe, &mut state.universe),
        }
        std::mem::swap(&mut self.cursor, &mut state.cursor);
        std::mem::swap(&mut self.changes, &mut state.changes);
        Ok(())
    }
}

/// Toggles all of `cells`, or none on an error.
pub(super) fn toggle(universe: &mut Arc<Universe>, cells: &[Point]) -> Result<()> {
    if cells.is_empty() {
        return Ok(());
    }
    let universe = Arc::make_mut(universe);
    let mut flip = |&Point { x, y }| universe.set(x, y, !universe.get(x, y));
    for (done, cell) in cells.iter().enumerate() {
        if let Err(error) = flip(cell) {
            cells[..done].iter().rev().try_for_each(flip)?;
            return Err(error.into());
        }
    }
    Ok(())
}

#[derive(Default)]
pub(super) struct History {
    past: VecDeque<Step>,
    future: Vec<Step>,
    /// Changes still join the latest step.
    open: bool,
}

impl History {
    pub(super) fn close_step(&mut self) {
        self.open = false;
    }

    fn step(&mut self, state: &State) -> &mut Cells {
        if !std::mem::replace(&mut self.open, true) {
            self.future.clear();
            if self.past.len() == MAX_STEPS {
                self.past.pop_front();
            }
            let cells = Cells::Toggled(Vec::new());
            self.past.push_back(Step { cells, cursor: state.cursor, changes: state.changes });
        }
        let latest = self.past.len() - 1;
        &mut self.past[latest].cells
    }

    /// Notes that `cells` have just been toggled in `state`.
    pub(super) fn toggled(&mut self, state: &State, cells: &[Point]) -> Result<()> {
        if let Cells::Toggled(list) = self.step(state) {
            list.extend(cells);
            if list.len() > MAX_TOGGLES {
                return self.keep(state);
            }
        }
        Ok(())
    }

    /// Makes sure that the step can be undone, whatever happens to `state` next.
    pub(super) fn keep(&mut self, state: &State) -> Result<()> {
        let cells = self.step(state);
        let Cells::Toggled(list) = cells else { return Ok(()) };
        let mut before = Arc::clone(&state.universe);
        toggle(&mut before, list)?;
        *cells = Cells::Whole(before);
        let mut bytes = 0;
        let fitting = self.past.iter().rev().take_while(|step| {
            if let Cells::Whole(universe) = &step.cells {
                bytes += universe.memory();
            }
            bytes <= MAX_BYTES
        });
        let dropped = self.past.len() - fitting.count().max(1);
        self.past.drain(..dropped);
        Ok(())
    }

    /// `false` if there is nothing to undo.
    pub(super) fn undo(&mut self, state: &mut State) -> Result<bool> {
        self.open = false;
        let Some(step) = self.past.back_mut() else { return Ok(false) };
        step.swap(state)?;
        self.future.extend(self.past.pop_back());
        Ok(true)
    }

    /// `false` if there is nothing to redo.
    pub(super) fn redo(&mut self, state: &mut State) -> Result<bool> {
        self.open = false;
        let Some(step) = self.future.last_mut() else { return Ok(false) };
        step.swap(state)?;
        self.past.extend(self.future.pop());
        Ok(true)
    }

    /// What undo would make of `state`.
    pub(super) fn before(&self, mut state: State) -> Result<State> {
        if let Some(mut step) = self.past.back().cloned() {
            step.swap(&mut state)?;
        }
        Ok(state)
    }
}
