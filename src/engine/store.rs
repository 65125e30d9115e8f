//! How the cells of a universe run on the infinite plane, and what is kept from run to run.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::allowance::Allowance;
use super::cells::Cells;
use super::context::RunContext;
use super::hashlife::{Tables, WorkBudget};
use super::pace::{Pace, Unlimited};
use super::tiles::TILE_BYTES;
use super::{Algorithm, Changes, Error};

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

    /// Does `work` in the memory that HashLife's tables leave, and if that is too little, again
    /// without them. `work` must leave the cells as they were if it fails.
    pub(super) fn change<T>(
        &mut self,
        allowance: Allowance,
        mut work: impl FnMut(&mut Cells, Allowance) -> Result<T, Error>,
    ) -> Result<T, Error> {
        beside(&self.tables, allowance, |left| work(&mut self.cells, left))
    }

    /// As `change`, for work that makes something new beside the cells.
    pub(super) fn read<T>(
        &self,
        allowance: Allowance,
        work: impl Fn(&Cells, Allowance) -> Result<T, Error>,
    ) -> Result<T, Error> {
        beside(&self.tables, allowance.less(self.cells.memory()), |left| work(&self.cells, left))
    }

    /// A clone that can be cancelled, and that must fit in `allowance` beside the original.
    pub(super) fn copy(&self, allowance: Allowance) -> Result<Self, Error> {
        let cells = self.read(allowance, Cells::copy)?;
        Ok(Self { cells, pace: self.pace, tables: Arc::clone(&self.tables) })
    }

    /// Runs to the target generation as if the grid had no edges.
    pub(super) fn run(&mut self, context: &mut RunContext) -> Result<(), Error> {
        match context.engine {
            Algorithm::Tiles => self.run_tiles(context),
            Algorithm::HashLife => self.run_hashed(context),
            Algorithm::Auto => self.run_either(context),
        }
    }

    /// Runs one generation on tiles, which can count its changes with no copy. `None` if the cells
    /// are not to run on tiles, or do not fit there.
    pub(super) fn step_tiles_counting(
        &mut self,
        context: &mut RunContext,
    ) -> Option<Result<Changes, Error>> {
        if context.engine == Algorithm::HashLife || matches!(self.cells, Cells::Tree(_)) {
            return None;
        }
        match self.run_stint(context) {
            Err(Error::Memory { .. }) if context.engine == Algorithm::Auto => None,
            ran => Some(
                ran.and_then(|()| self.cells.tiles(context.allowance)?.count_last_step(context)),
            ),
        }
    }

    /// Switches by the pace, and also when one algorithm runs out of memory where the other has not.
    fn run_either(&mut self, context: &mut RunContext) -> Result<(), Error> {
        let most_tiles = (context.allowance.bytes / TILE_BYTES / 2) as f64;
        while context.remaining() > 0 {
            let hashed = match &self.cells {
                Cells::Tiles(_) => self.pace.stake(context.remaining()),
                Cells::Tree(_) if self.pace.has_credit() => true,
                Cells::Tree(tree) => {
                    self.pace.extends_credit(tree.tiles_needed(context.control())?, most_tiles)
                }
            };
            let outcome = if hashed {
                hash(&mut self.cells, &self.tables, context, &mut self.pace)
            } else {
                self.run_stint(context)
            };
            match outcome {
                Err(Error::Memory { .. }) if !hashed => return self.run_hashed(context),
                Err(Error::Memory { .. }) => {
                    return match self.run_tiles(context) {
                        Err(Error::Memory { .. }) => self.run_hashed(context),
                        outcome => outcome,
                    };
                }
                outcome => outcome?,
            }
        }
        Ok(())
    }

    fn run_stint(&mut self, context: &mut RunContext) -> Result<(), Error> {
        // HashLife's tables are worth keeping for its next trial, but not at the tiles' expense.
        // The tiles get room to double, and a tree's count of them may be short by half.
        let margin = if matches!(self.cells, Cells::Tree(_)) { 4.0 } else { 2.0 };
        let wanted = margin * self.cells.tiles_needed(context.control())? * TILE_BYTES as f64;
        let room = context.allowance.less(wanted as usize).bytes;
        lock(&self.tables).take_if(|tables| tables.memory() > room);
        let (start, tiles) = (context.generation, self.cells.tiles(context.allowance)?);
        let work = tiles.run(context, self.pace.stint())?;
        self.pace.ran_tiles(work, context.generation - start, tiles.count());
        Ok(())
    }

    pub(super) fn drop_tables(&self) {
        lock(&self.tables).take();
    }

    fn run_tiles(&mut self, context: &mut RunContext) -> Result<(), Error> {
        self.drop_tables();
        self.cells.tiles(context.allowance)?.run(context, u64::MAX).map(drop)
    }

    fn run_hashed(&mut self, context: &mut RunContext) -> Result<(), Error> {
        hash(&mut self.cells, &self.tables, context, &mut Unlimited)
    }
}

fn lock(tables: &Mutex<Option<Tables>>) -> MutexGuard<'_, Option<Tables>> {
    tables.lock().unwrap_or_else(PoisonError::into_inner)
}

fn beside<T>(
    tables: &Mutex<Option<Tables>>,
    allowance: Allowance,
    mut work: impl FnMut(Allowance) -> Result<T, Error>,
) -> Result<T, Error> {
    let held = lock(tables).as_ref().map_or(0, Tables::memory);
    match work(allowance.less(held)) {
        Err(Error::Memory { .. }) if held > 0 => {
            lock(tables).take();
            work(allowance)
        }
        outcome => outcome,
    }
}

fn hash(
    cells: &mut Cells,
    shared: &Mutex<Option<Tables>>,
    context: &mut RunContext,
    budget: &mut impl WorkBudget,
) -> Result<(), Error> {
    context.allowance.expect_block(cells.memory());
    if let Cells::Tiles(tiles) = cells {
        tiles.forget();
    }
    let left = context.allowance.less(cells.memory());
    let mut tree = beside(shared, left, |left| Ok(cells.as_tree(left)?.0))?;
    *cells = Cells::Tree(Arc::clone(&tree));
    let room = context.allowance.less(tree.memory()).bytes;
    let mut tables =
        lock(shared).take().filter(|tables| tables.memory() <= room).unwrap_or_default();
    let outcome = tables.run(&mut tree, context, budget);
    *cells = Cells::Tree(tree);
    *lock(shared) = tables.are_usable().then_some(tables);
    outcome
}
