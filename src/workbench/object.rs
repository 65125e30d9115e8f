//! One named universe, with its cursor, marks, view and history. Every change goes through here.

use std::sync::Arc;

use super::cells::{self, Point};
use super::fault::{Fault, Result};
use super::history::{self, History, MAX_TOGGLES, State};
use super::run::Run;
use super::view::View;
use crate::engine::{Bounds, Changes, Universe};

/// A stretch of a row, as x, y and length, and whether it is to be alive.
pub(super) type Stroke = ((i64, i64, u64), bool);

pub(super) struct Object {
    pub(super) name: String,
    pub(super) state: State,
    pub(super) pointer: Point,
    /// Only live cells are marked.
    pub(super) marks: Universe,
    pub(super) view: View,
    pub(super) locked: bool,
    /// Changed since it was read or written.
    pub(super) modified: bool,
    pub(super) run: Option<Run>,
    pub(super) history: History,
}

impl Object {
    pub(super) fn new(name: &str, universe: Arc<Universe>) -> Self {
        Self {
            name: name.to_owned(),
            marks: cells::none(&universe),
            state: State { universe, cursor: Point::default(), changes: Changes::default() },
            pointer: Point::default(),
            view: View::default(),
            locked: false,
            modified: false,
            run: None,
            history: History::default(),
        }
    }

    pub(super) fn universe(&self) -> &Universe {
        &self.state.universe
    }

    /// A universe with this one's rule and limits, and no cells.
    pub(super) fn blank(&self) -> Universe {
        let mut blank = Universe::new(self.universe().rule().clone());
        blank.configure(self.universe().settings());
        blank
    }

    pub(super) fn check_still(&self) -> Result<()> {
        if self.run.is_some() { Err(Fault::Running) } else { Ok(()) }
    }

    pub(super) fn check_unlocked(&self) -> Result<()> {
        if self.locked { Err(Fault::Locked(self.name.clone())) } else { Ok(()) }
    }

    /// Applies `strokes`, which cover `count` cells, in order.
    pub(super) fn paint(
        &mut self,
        count: u128,
        strokes: impl Iterator<Item = Stroke>,
    ) -> Result<()> {
        self.check_still()?;
        if count > MAX_TOGGLES as u128 {
            let (mut universe, mut marks) = (self.universe().clone(), self.marks.clone());
            for ((x, y, length), alive) in strokes {
                universe.set_run(x, y, length, alive)?;
                if !alive {
                    marks.set_run(x, y, length, false)?;
                }
            }
            self.replace(Arc::new(universe))?;
            self.marks = marks;
            return Ok(());
        }
        let mut wanted = Vec::new();
        for ((x, y, width), alive) in strokes.filter(|((.., width), _)| *width > 0) {
            let right = Bounds { x, y, width, height: 1 }.right();
            wanted.extend((x..=right).map(|x| (Point { x, y }, alive)));
        }
        // Where strokes overlap, the last one counts.
        wanted.reverse();
        wanted.sort_by_key(|&(cell, _)| cell);
        wanted.dedup_by_key(|&mut (cell, _)| cell);
        wanted.retain(|&(cell, alive)| self.universe().get(cell.x, cell.y) != alive);
        let toggled: Vec<Point> = wanted.into_iter().map(|(cell, _)| cell).collect();
        if toggled.is_empty() {
            return Ok(());
        }
        history::toggle(&mut self.state.universe, &toggled)?;
        self.modified = true;
        self.history.toggled(&self.state, &toggled)?;
        Ok(toggled.iter().try_for_each(|cell| self.marks.set(cell.x, cell.y, false))?)
    }

    /// Kills the cells of `old`, then makes those of `new` live and marks them.
    pub(super) fn exchange(&mut self, old: &Universe, new: &Universe) -> Result<()> {
        let strokes = old.runs().map(|run| (run, false)).chain(new.runs().map(|run| (run, true)));
        self.paint(old.population() + new.population(), strokes)?;
        Ok(self.marks.add(new)?)
    }

    /// Notes the universe for undo, ahead of any change to it.
    pub(super) fn prepare(&mut self) -> Result<()> {
        self.check_still()?;
        self.history.keep(&self.state)?;
        self.modified = true;
        Ok(())
    }

    /// Puts another universe in this one's place, with no marks.
    pub(super) fn replace(&mut self, universe: Arc<Universe>) -> Result<()> {
        self.prepare()?;
        self.state.universe = universe;
        self.marks.clear();
        Ok(())
    }

    /// Changes the rule or the generation, which leaves the cells and their marks.
    pub(super) fn adjust(
        &mut self,
        change: impl FnOnce(&mut Universe) -> Result<()>,
    ) -> Result<()> {
        let mut universe = self.universe().clone();
        change(&mut universe)?;
        self.prepare()?;
        self.state.universe = Arc::new(universe);
        Ok(())
    }

    /// Undoes or redoes, and fails with `otherwise` at the end of the history.
    pub(super) fn travel(
        &mut self,
        way: fn(&mut History, &mut State) -> Result<bool>,
        otherwise: &'static str,
    ) -> Result<()> {
        self.check_still()?;
        if !way(&mut self.history, &mut self.state)? {
            return Err(Fault::Refused(otherwise));
        }
        self.marks.clear();
        self.modified = true;
        Ok(())
    }
}
