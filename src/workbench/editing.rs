//! Changing an object's cells: drawing, selections, and moving cells between objects.
//!
//! Each command here first does all that can fail or be cancelled, and only then changes anything.

use std::sync::Arc;

use super::Workbench;
use super::cells::{self, Offset, Point};
use super::fault::{Fault, Result};
use super::history::MAX_TOGGLES;
use super::object::Stroke;
use super::objects::{DELETED, TURNED};
use super::scratch::Scratch;
use crate::engine::{Rule, Universe};
use crate::pattern::{Metadata, Pattern};

/// Adding up the memory costs one unit of fuel for this many objects.
const OBJECTS_PER_UNIT: usize = 8;

impl Workbench {
    /// Room for the universes of one command.
    pub(super) fn scratch(&mut self) -> Result<Scratch> {
        self.spend((self.objects.iter().count() / OBJECTS_PER_UNIT) as u128)?;
        let settings = self.objects.current().universe().settings();
        Ok(Scratch::new(settings, self.objects.memory(), &self.control))
    }

    /// Applies in order `strokes` that cover `count` cells.
    pub(super) fn paint<I: Iterator<Item = Stroke>>(
        &mut self,
        count: u128,
        strokes: impl Fn() -> I,
    ) -> Result<()> {
        if count <= MAX_TOGGLES as u128 {
            return self.objects.current_mut().paint_few(strokes(), &self.control);
        }
        let scratch = &mut self.scratch()?;
        self.objects.current_mut().paint_many(strokes, None, scratch)
    }

    /// Changes the rule or the generation, which leaves the cells and their marks.
    pub(super) fn adjust(
        &mut self,
        change: impl FnOnce(&mut Universe) -> Result<()>,
    ) -> Result<()> {
        self.spend_on_object()?;
        let scratch = &mut self.scratch()?;
        let object = self.objects.current_mut();
        let universe = scratch.edit(object.universe(), |universe, _| change(universe))?;
        object.extend_to(Arc::new(universe), &self.control)
    }

    /// The live cells that a selection letter names, with the object's rule and generation. There
    /// is at least one.
    fn select(&mut self, letter: char, scratch: &mut Scratch) -> Result<Universe> {
        let object = self.objects.current();
        let (universe, cursor) = (object.universe(), object.state.cursor);
        let counted = |set: Universe| {
            let cost = set.population();
            (set, cost)
        };
        let (mut set, cost) = match letter {
            'o' => counted(scratch.build(|cluster, control| {
                cells::flood(universe, cursor, cluster, control).map(drop)
            })?),
            'm' => counted(scratch.edit(&object.marks, |_, _| Ok(()))?),
            _ => {
                let area = match letter {
                    'a' => cells::beyond(cursor, (0, 0)),
                    'c' => cells::between(cursor, cursor),
                    'p' => cells::between(cursor, object.pointer),
                    'v' => object.view.visible(self.size),
                    _ => {
                        let way =
                            cells::direction(letter).ok_or(Fault::UnknownSelection(letter))?;
                        cells::beyond(cursor, way)
                    }
                };
                cells::within(universe, area, scratch)?
            }
        };
        set.set_rule(universe.rule().clone())?;
        set.set_generation(universe.generation());
        self.spend_on_cells(cost)?;
        self.spend_on_object()?;
        if set.bounds().is_none() { Err(Fault::EmptySelection) } else { Ok(set) }
    }

    /// `d`, `f`, `r` and `m`
    pub(super) fn act_on_selection(&mut self, key: char, letter: char, count: i64) -> Result<()> {
        let scratch = &mut self.scratch()?;
        // A doubled key selects the cluster. So does `mm`, since marking the marked cells is no use.
        let set = self.select(if letter == key { 'o' } else { letter }, scratch)?;
        let object = self.objects.current_mut();
        let cursor = object.state.cursor;
        let turn = |at: Offset| match key {
            'f' => (-at.0, at.1),
            _ => (0..count.rem_euclid(4)).fold(at, |(right, down), _| (-down, right)),
        };
        let (placed, keeper) = match key {
            'm' => return object.mark(&set, scratch),
            'd' => (cells::none(&set), DELETED),
            _ => (cells::moved(&set, cursor, cursor, turn, scratch)?, TURNED),
        };
        object.exchange(&set, &placed, scratch)?;
        if self.objects.is_current(keeper) {
            return Ok(());
        }
        self.objects.store(keeper, Arc::new(set), Metadata::default())
    }

    /// Adds another object's cells, marked, so that the two cursors meet.
    pub(super) fn insert_object(&mut self, name: &str) -> Result<()> {
        let other = self.objects.get(name, &self.control)?;
        let (name, other) = (other.name.clone(), other.state.clone());
        match other.universe.population() {
            0 => return Err(Fault::EmptyObject(name)),
            population => self.spend_on_cells(population)?,
        }
        let scratch = &mut self.scratch()?;
        let object = self.objects.current_mut();
        let placed =
            cells::moved(&other.universe, other.cursor, object.state.cursor, |at| at, scratch)?;
        object.exchange(&cells::none(&placed), &placed, scratch)
    }

    /// Adds cells with their origin on the cursor. A rule other than Life comes with them, and into
    /// an empty object the generation, name, author and comments do too.
    pub(super) fn add_pattern(&mut self, pattern: Pattern) -> Result<()> {
        let (mut cells, metadata) = pattern.into_parts();
        let object = self.objects.current();
        let (universe, cursor) = (object.universe(), object.state.cursor);
        let was_empty = universe.bounds().is_none();
        cells.configure(universe.settings());
        if *cells.rule() == Rule::default() {
            cells.set_rule(universe.rule().clone())?;
        }
        // Taken whole, a macrocell file can be of any size.
        if !was_empty || cursor != Point::default() {
            self.spend_on_cells(cells.population())?;
            let scratch = &mut self.scratch()?;
            scratch.count(&cells);
            let placed = cells::moved(&cells, Point::default(), cursor, |at| at, scratch)?;
            cells = scratch.edit(self.objects.current().universe(), |universe, control| {
                if was_empty {
                    universe.set_generation(cells.generation());
                }
                universe.set_rule(cells.rule().clone())?;
                Ok(universe.add_at(&placed, (0, 0), control)?)
            })?;
        }
        let object = self.objects.current_mut();
        object.extend_to(Arc::new(cells), &self.control)?;
        object.modified = !was_empty;
        if was_empty {
            object.state.metadata = metadata;
        }
        Ok(())
    }

    fn check_target(&self, name: &str, moving: bool) -> Result<()> {
        if self.objects.is_current(name) {
            return Err(Fault::Refused("the target is this object itself"));
        }
        if moving { self.objects.current().check_still() } else { Ok(()) }
    }

    /// `;copy` and `;move`
    pub(super) fn hand_over(&mut self, name: &str, moving: bool) -> Result<()> {
        self.check_target(name, moving)?;
        self.spend_on_object()?;
        self.objects.check_store(name)?;
        let (universe, metadata) = (self.universe(), self.metadata().clone());
        if moving {
            self.objects.current_mut().empty(&self.control)?;
        }
        self.objects.store(name, universe, metadata)
    }

    /// `;copyselection` and `;moveselection`
    pub(super) fn hand_over_marked(&mut self, name: &str, moving: bool) -> Result<()> {
        self.check_target(name, moving)?;
        let scratch = &mut self.scratch()?;
        let marked = self.select('m', scratch)?;
        self.objects.check_store(name)?;
        if moving {
            self.objects.current_mut().exchange(&marked, &cells::none(&marked), scratch)?;
        }
        self.objects.store(name, Arc::new(marked), Metadata::default())
    }
}
