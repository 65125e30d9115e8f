//! The cells of a universe, as tiles or as a tree, and how they run on the infinite plane.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::course::Course;
use super::density::Density;
use super::hashlife::{Referee, Tables};
use super::pace::{Pace, Unlimited};
use super::tiles::{TILE_BYTES, Tiles};
use super::tree::Tree;
use super::words::{Run, joined, runs_of};
use super::{Algorithm, Bitmap, Bounds, Control, Error};

#[derive(Clone)]
pub(super) enum Cells {
    Tiles(Tiles),
    Tree(Tree),
}

/// Evaluates the same expression on either kind of cells.
macro_rules! either {
    ($cells:expr, $name:ident => $expression:expr) => {
        match $cells {
            Cells::Tiles($name) => $expression,
            Cells::Tree($name) => $expression,
        }
    };
}

impl Default for Cells {
    fn default() -> Self {
        Self::Tiles(Tiles::default())
    }
}

impl Cells {
    pub(super) fn get(&self, x: i64, y: i64) -> bool {
        either!(self, cells => cells.get(x, y))
    }

    pub(super) fn population_in(&self, area: Bounds) -> u128 {
        either!(self, cells => cells.population_in(area))
    }

    pub(super) fn bitmap(&self, view: Bounds) -> Bitmap {
        let mut bitmap = Bitmap::new(view.width as usize, view.height as usize);
        let draw = |x: i64, y: i64, bits| {
            bitmap.or_word((x - view.x) as usize, (y - view.y) as usize, bits);
        };
        either!(self, cells => cells.words(view, draw));
        bitmap
    }

    pub(super) fn add_density(&self, density: &mut Density) {
        either!(self, cells => cells.add_density(density));
    }

    pub(super) fn bounds(&self) -> Option<Bounds> {
        match self {
            Self::Tiles(tiles) => tiles.bounds(),
            Self::Tree(tree) => tree
                .edges()
                .map(|[left, top, right, bottom]| Bounds::spanning(left, top, right, bottom)),
        }
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = Run> {
        let (tiles, tree) = match self {
            Self::Tiles(tiles) => (Some(tiles.runs()), None),
            Self::Tree(tree) => (None, Some(tree.runs())),
        };
        joined(tiles.into_iter().flatten().chain(tree.into_iter().flatten()))
    }

    pub(super) fn set_run(&mut self, run: Bounds, alive: bool, limit: usize) -> Result<(), Error> {
        match self {
            Self::Tiles(tiles) if alive => tiles.fill(run, limit)?,
            Self::Tiles(tiles) => tiles.erase(run),
            Self::Tree(tree) => tree.paint(run, alive, limit)?,
        }
        Ok(())
    }

    pub(super) fn or_words(
        &mut self,
        x: i64,
        y: i64,
        words: &[u64],
        limit: usize,
    ) -> Result<(), Error> {
        match self {
            Self::Tiles(tiles) => tiles.or_words(x, y, words, limit),
            Self::Tree(tree) => {
                let runs =
                    words.iter().zip((x..).step_by(64)).flat_map(|(&bits, x)| runs_of(x, y, bits));
                joined(runs).try_for_each(|(x, y, width)| {
                    tree.paint(Bounds { x, y, width, height: 1 }, true, limit)
                })
            }
        }
    }

    /// About how many tiles the cells take, or would take.
    pub(super) fn tiles_needed(&self) -> f64 {
        match self {
            Self::Tiles(tiles) => tiles.count() as f64,
            Self::Tree(tree) => tree.tiles_needed(),
        }
    }

    /// How many cells are alive here and dead in `before`.
    pub(super) fn births_since(&self, before: &Self, control: &Control) -> Result<u128, Error> {
        match (self, before) {
            (Self::Tiles(now), Self::Tiles(before)) => Ok(now.births_since(before)),
            (Self::Tree(now), Self::Tree(before)) => Ok(now.births_since(before)),
            (Self::Tree(now), Self::Tiles(before)) => {
                Ok(now.births_since(&Tree::from_tiles(before, control)?))
            }
            (Self::Tiles(now), Self::Tree(before)) => {
                Ok(Tree::from_tiles(now, control)?.births_since(before))
            }
        }
    }

    /// The cells as tiles, converted if need be.
    pub(super) fn tiles(&mut self, course: &Course) -> Result<&mut Tiles, Error> {
        match self {
            Self::Tiles(tiles) => Ok(tiles),
            Self::Tree(tree) => {
                *self = Self::Tiles(tree.to_tiles(course.settings.max_memory, course.control)?);
                self.tiles(course)
            }
        }
    }

    /// The cells as a tree, converted if need be.
    fn tree(&mut self, course: &Course) -> Result<&mut Tree, Error> {
        match self {
            Self::Tree(tree) => Ok(tree),
            Self::Tiles(tiles) => {
                *self = Self::Tree(Tree::from_tiles(tiles, course.control)?);
                self.tree(course)
            }
        }
    }
}

/// Cells, and what has been learned by running them under one rule.
#[derive(Clone, Default)]
pub(super) struct Store {
    pub(super) cells: Cells,
    pace: Pace,
    /// Shared by all clones, so that a snapshot costs nothing here and still runs fast. A run takes
    /// the tables out, and one that finds none starts its own.
    tables: Arc<Mutex<Option<Tables>>>,
}

impl Store {
    pub(super) fn new(cells: Cells) -> Self {
        Self { cells, ..Self::default() }
    }

    /// Drops all that was learned, because the rule or the generation's parity changed.
    pub(super) fn forget(&mut self) {
        if let Cells::Tiles(tiles) = &mut self.cells {
            tiles.forget();
        }
        (self.pace, self.tables) = Default::default();
    }

    /// Runs to the end of the course as if the grid had no edges.
    pub(super) fn run(&mut self, course: &mut Course) -> Result<(), Error> {
        match course.settings.engine {
            Algorithm::Tiles => self.cells.tiles(course)?.run(course, u64::MAX).map(drop),
            Algorithm::HashLife => hash(&mut self.cells, &self.tables, course, &mut Unlimited),
            Algorithm::Auto => self.run_either(course),
        }
    }

    /// Switches by the pace, and also when one algorithm runs out of memory where the other has not.
    fn run_either(&mut self, course: &mut Course) -> Result<(), Error> {
        let most_tiles = (course.settings.max_memory / TILE_BYTES / 2) as f64;
        while course.remaining() > 0 {
            let hashed = match &self.cells {
                Cells::Tiles(_) => self.pace.stake(course.remaining()),
                Cells::Tree(tree) => self.pace.stays_hashed(|| tree.tiles_needed(), most_tiles),
            };
            let outcome = if hashed {
                hash(&mut self.cells, &self.tables, course, &mut self.pace)
            } else {
                self.run_stint(course)
            };
            match outcome {
                Err(Error::Memory { .. }) => return self.run_short_of_memory(course, !hashed),
                outcome => outcome?,
            }
        }
        Ok(())
    }

    fn run_stint(&mut self, course: &mut Course) -> Result<(), Error> {
        let (start, tiles) = (course.generation, self.cells.tiles(course)?);
        let work = tiles.run(course, self.pace.stint())?;
        self.pace.ran_tiles(work, course.generation - start, tiles.count());
        // HashLife's tables are worth keeping for its next trial, but not at the tiles' expense.
        let room = course.settings.max_memory.saturating_sub(2 * tiles.memory());
        lock(&self.tables).take_if(|tables| tables.memory() > room);
        Ok(())
    }

    fn run_short_of_memory(&mut self, course: &mut Course, hashed: bool) -> Result<(), Error> {
        if hashed {
            return hash(&mut self.cells, &self.tables, course, &mut Unlimited);
        }
        lock(&self.tables).take();
        match self.cells.tiles(course)?.run(course, u64::MAX) {
            Err(Error::Memory { .. }) => self.run_short_of_memory(course, true),
            outcome => outcome.map(drop),
        }
    }

    /// The bytes that the cells take, without the shared tables.
    pub(super) fn memory(&self) -> usize {
        either!(&self.cells, cells => cells.memory())
    }
}

fn lock(tables: &Mutex<Option<Tables>>) -> MutexGuard<'_, Option<Tables>> {
    tables.lock().unwrap_or_else(PoisonError::into_inner)
}

fn hash(
    cells: &mut Cells,
    shared: &Mutex<Option<Tables>>,
    course: &mut Course,
    referee: &mut impl Referee,
) -> Result<(), Error> {
    let tree = cells.tree(course)?;
    let kept = lock(shared).take().filter(|tables| tables.memory() <= course.settings.max_memory);
    let mut tables = kept.unwrap_or_default();
    let outcome = tables.run(tree, course, referee);
    *lock(shared) = Some(tables);
    outcome
}
