//! A universe in play: its history and status, and how it turns into text or pixels.

pub(crate) mod canvas;
mod history;
mod status;
pub(crate) mod text;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};

use crate::engine::{self, Bitmap, Bounds, Changes, Control, Rule, Universe};
use history::{History, Moment};
pub(crate) use status::{Count, Status};

/// How many frames the population plot looks back.
const TRAIL: usize = 200;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Engine(#[from] engine::Error),
    #[error("generation {0} is the earliest that this game remembers")]
    NoPast(u64),
}

/// A game is a value. Its universes are shared and never change, so a clone is cheap, and an
/// operation that fails leaves the game as it was.
#[derive(Clone)]
pub(crate) struct Game {
    now: Moment,
    previous: Option<Arc<Universe>>,
    history: History,
    /// The last is that of `now`.
    populations: VecDeque<u128>,
    /// The cell at the top left of the text window.
    origin: (i64, i64),
    warm: Arc<Mutex<Option<Warm>>>,
}

/// The universe that computed a snapshot, kept for what its engine has learned on the way.
struct Warm {
    equal_to: Weak<Universe>,
    universe: Universe,
}

impl Game {
    /// A game whose window starts at the corner of a bounded grid, or else at (0, 0).
    pub(crate) fn new(universe: Universe) -> Self {
        let origin = corner(universe.rule());
        Self::resume(Arc::new(universe), Changes::default(), origin)
    }

    /// A game on a universe that was running elsewhere.
    pub(crate) fn resume(universe: Arc<Universe>, changes: Changes, origin: (i64, i64)) -> Self {
        Self {
            populations: VecDeque::from([universe.population()]),
            now: Moment::new(universe, changes, true),
            previous: None,
            history: History::default(),
            origin,
            warm: Arc::default(),
        }
    }

    /// A game whose window shows `cells`.
    pub(crate) fn on_cells(mut universe: Universe, cells: &Bitmap) -> Result<Self, Error> {
        let (x, y) = corner(universe.rule());
        for row in 0..cells.height() {
            universe.set_bits(x, y + row as i64, cells.row(row))?;
        }
        Ok(Self::new(universe))
    }

    pub(crate) fn universe(&self) -> &Arc<Universe> {
        &self.now.universe
    }

    /// The generation before this one, where it is at hand.
    pub(crate) fn previous(&self) -> Option<&Universe> {
        self.previous.as_deref()
    }

    pub(crate) fn changes(&self) -> Changes {
        self.now.changes
    }

    /// The populations of recent frames, oldest first.
    pub(crate) fn populations(&self) -> impl Iterator<Item = u128> {
        self.populations.iter().copied()
    }

    /// The cells that a text window of this size shows.
    pub(crate) fn window(&self, width: usize, height: usize) -> Bounds {
        let (x, y) = self.origin;
        Bounds { x, y, width: width as u64, height: height as u64 }
    }

    /// The cell at a column and row of the text window.
    pub(crate) fn cell_at(&self, column: i64, row: i64) -> (i64, i64) {
        (self.origin.0.saturating_add(column), self.origin.1.saturating_add(row))
    }

    pub(crate) fn status(&self, window: Bounds) -> Status {
        let (universe, population) = (self.universe(), self.populations().last().unwrap_or(0));
        let is_all = universe.bounds().is_none_or(|cells| window.encloses(cells));
        let visible = if is_all { population } else { universe.population_in(window) };
        Status::new(universe, self.changes(), population, visible)
    }

    /// The cells of `area` that the last generation brought to life.
    pub(crate) fn born(&self, area: Bounds) -> Option<Bitmap> {
        let before = self.previous()?.bitmap(area);
        let mut born = Bitmap::new(before.width(), before.height());
        for (x, y, alive) in differences(&before, &self.universe().bitmap(area)) {
            born.set(x, y, alive);
        }
        Some(born)
    }

    /// Advances, or goes back when `generations` is negative, at most to the earliest memory.
    pub(crate) fn step(&mut self, generations: i128, control: &Control) -> Result<(), Error> {
        let distance = u64::try_from(generations.unsigned_abs()).unwrap_or(u64::MAX);
        match generations.signum() {
            1 => self.forward(distance, control),
            -1 => self.back(distance, control),
            _ => Ok(()),
        }
    }

    fn forward(&mut self, generations: u64, control: &Control) -> Result<(), Error> {
        let mut universe = self.take_warm().unwrap_or_else(|| Universe::clone(self.universe()));
        let previous = if generations == 1 {
            Arc::clone(self.universe())
        } else {
            universe.advance(generations - 1, control)?;
            Arc::new(universe.clone())
        };
        let changes = universe.step_counting(control)?;
        let next = Moment::new(Arc::new(universe.clone()), changes, false);
        if let Ok(mut warm) = self.warm.lock() {
            *warm = Some(Warm { equal_to: Arc::downgrade(&next.universe), universe });
        }
        self.history.push(std::mem::replace(&mut self.now, next));
        self.previous = Some(previous);
        if self.populations.len() == TRAIL {
            self.populations.pop_front();
        }
        self.populations.push_back(self.universe().population());
        Ok(())
    }

    fn take_warm(&self) -> Option<Universe> {
        let warm = self.warm.lock().ok()?.take()?;
        (warm.equal_to.as_ptr() == Arc::as_ptr(self.universe())).then_some(warm.universe)
    }

    fn back(&mut self, generations: u64, control: &Control) -> Result<(), Error> {
        let generation = self.now.generation();
        let target = generation.saturating_sub(generations);
        let mut game = self.clone();
        game.now = game.history.rewind(target).ok_or(Error::NoPast(generation))?;
        game.previous = None;
        game.step(target.saturating_sub(game.now.generation()).into(), control)?;
        game.populations.clone_from(&self.populations);
        let kept = (self.populations.len() as u64).saturating_sub(generations.saturating_add(1));
        game.populations.truncate(kept as usize);
        game.populations.push_back(game.universe().population());
        *self = game;
        Ok(())
    }

    /// Changes the cells or the rule of this generation.
    pub(crate) fn edit(
        &mut self,
        change: impl FnOnce(&mut Universe) -> Result<(), engine::Error>,
    ) -> Result<(), Error> {
        let mut universe = Universe::clone(self.universe());
        change(&mut universe)?;
        self.populations.pop_back();
        self.populations.push_back(universe.population());
        self.now = Moment::new(Arc::new(universe), self.now.changes, true);
        self.previous = None;
        Ok(())
    }

    /// Sets cells as a pen would: those beyond the edge of a bounded grid are passed over.
    pub(crate) fn paint(
        &mut self,
        cells: impl IntoIterator<Item = (i64, i64, bool)>,
    ) -> Result<(), Error> {
        self.edit(|universe| {
            let grid = universe.rule().grid().map(|grid| grid.bounds());
            cells
                .into_iter()
                .filter(|&(x, y, _)| grid.is_none_or(|grid| grid.contains(x, y)))
                .try_for_each(|(x, y, alive)| universe.set(x, y, alive))
        })
    }

    /// Carries over what the user changed in the window. Every other cell stays as it is.
    pub(crate) fn retype(&mut self, before: &Bitmap, after: &Bitmap) -> Result<(), Error> {
        let mut changed = differences(before, after).peekable();
        if changed.peek().is_none() {
            return Ok(());
        }
        let (left, top) = self.origin;
        self.paint(changed.map(|(x, y, alive)| (left + x as i64, top + y as i64, alive)))
    }

    /// Adds the cells of `pattern`, centred on a cell.
    pub(crate) fn stamp(&mut self, pattern: &Universe, (x, y): (i64, i64)) -> Result<(), Error> {
        let Some(bounds) = pattern.bounds() else { return Ok(()) };
        let (middle_x, middle_y) = middle(bounds);
        let offset = (x.saturating_sub(middle_x), y.saturating_sub(middle_y));
        self.edit(|universe| add_moved(universe, pattern, offset))
    }

    /// Changes the rule. One that names no grid keeps the edges that the game has.
    pub(crate) fn set_rule(&mut self, rule: &Rule) -> Result<(), Error> {
        let rule = rule.with_grid(rule.grid().or(self.universe().rule().grid()));
        let origin = corner(&rule);
        let offset = (origin.0 - self.origin.0, origin.1 - self.origin.1);
        let Err(misfit) = self.edit(|universe| universe.set_rule(rule.clone())) else {
            return Ok(());
        };
        if rule.grid().is_none() || offset == (0, 0) {
            return Err(misfit);
        }
        // A grid is centred on (0, 0) and a text starts there, so move the window onto the grid.
        let mut moved = Universe::clone(self.universe());
        moved.clear();
        moved.set_rule(rule)?;
        add_moved(&mut moved, self.universe(), offset)?;
        *self = Self::resume(Arc::new(moved), self.changes(), origin);
        Ok(())
    }
}

fn corner(rule: &Rule) -> (i64, i64) {
    // A tube is infinite one way, and there the text starts at 0.
    let start = |edge: i64, length: u64| if length >> 62 == 0 { edge } else { 0 };
    rule.grid().map_or((0, 0), |grid| {
        let bounds = grid.bounds();
        (start(bounds.x, bounds.width), start(bounds.y, bounds.height))
    })
}

pub(crate) fn middle(bounds: Bounds) -> (i64, i64) {
    (
        bounds.x.saturating_add_unsigned(bounds.width / 2),
        bounds.y.saturating_add_unsigned(bounds.height / 2),
    )
}

fn add_moved(to: &mut Universe, from: &Universe, by: (i64, i64)) -> Result<(), engine::Error> {
    from.runs().try_for_each(|(x, y, length)| {
        to.set_run(x.saturating_add(by.0), y.saturating_add(by.1), length, true)
    })
}

/// The cells in which two bitmaps differ, each with its state in `after`. Sizes may differ.
fn differences(before: &Bitmap, after: &Bitmap) -> impl Iterator<Item = (usize, usize, bool)> {
    let word = |bitmap: &Bitmap, y: usize, index: usize| {
        (y < bitmap.height()).then(|| bitmap.row(y).get(index).copied()).flatten().unwrap_or(0)
    };
    let words = before.width().max(after.width()).div_ceil(64);
    (0..before.height().max(after.height())).flat_map(move |y| {
        (0..words).flat_map(move |index| {
            let new = word(after, y, index);
            set_bits(new ^ word(before, y, index))
                .map(move |bit| (index * 64 + bit, y, new >> bit & 1 == 1))
        })
    })
}

/// The places of a word's set bits, lowest first.
fn set_bits(word: u64) -> impl Iterator<Item = usize> {
    let nonzero = |word: u64| (word != 0).then_some(word);
    std::iter::successors(nonzero(word), move |word| nonzero(word & (word - 1)))
        .map(|word| word.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests;
