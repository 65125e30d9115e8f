//! A pattern, its rule and its generation.

use std::fmt;
use std::sync::Arc;

use super::allowance::Allowance;
use super::cells::Cells;
use super::context::RunContext;
use super::density::{self, Density};
use super::kernel::{Instructions, Kernel};
use super::store::Store;
use super::tree::Tree;
use super::{Bitmap, Bounds, Changes, Control, Error, Grid, Quadtree, Rule, Settings, bounded};

/// The last generation that a universe can reach.
pub(crate) const MAX_GENERATION: u64 = 1 << 63;

/// Cells on a grid, the rule that they follow, and their generation.
///
/// x grows to the right and y downwards, and both lie within ±2^62. Memory follows the live area,
/// not the distances, and is limited to 2 GiB. A clone copies only the live cells.
///
/// ```
/// use life_ls::{Rule, Universe};
///
/// let mut universe = Universe::new(Rule::default());
/// for (x, y) in [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)] {
///     universe.set(x, y, true)?;
/// }
/// universe.step(1_000_000_000)?;
/// assert_eq!(universe.population(), 116);
/// # Ok::<(), life_ls::Error>(())
/// ```
#[derive(Clone)]
pub struct Universe {
    rule: Rule,
    generation: u64,
    settings: Settings,
    /// The bytes of the limit that the caller uses for other things.
    reserved: usize,
    pub(super) instructions: Instructions,
    pub(super) store: Store,
}

impl Universe {
    /// An empty universe at generation 0.
    pub fn new(rule: Rule) -> Self {
        let (settings, instructions) = (Settings::default(), Instructions::chosen());
        Self { rule, generation: 0, settings, reserved: 0, instructions, store: Store::default() }
    }

    /// An empty universe at generation 0 with this one's settings. The two share HashLife's tables,
    /// as clones do, so that one memory limit covers them.
    pub(crate) fn blank(&self, rule: Rule) -> Self {
        Self { settings: self.settings, store: self.store.blank(), ..Self::new(rule) }
    }

    /// The rule that the cells follow.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Changes the rule. Fails, and changes nothing, if a live cell lies outside the new rule's grid.
    pub fn set_rule(&mut self, rule: Rule) -> Result<(), Error> {
        if rule != self.rule {
            if rule.grid().is_some() {
                self.bounds().map_or(Ok(()), |bounds| admit(&rule, bounds))?;
            }
            self.rule = rule;
            self.store.forget();
        }
        Ok(())
    }

    /// How many generations have passed.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub(crate) fn set_generation(&mut self, generation: u64) {
        if let Cells::Tiles(tiles) = &mut self.store.cells {
            tiles.forget();
        }
        self.generation = generation;
    }

    pub(crate) fn configure(&mut self, settings: Settings) {
        self.settings = settings;
    }

    pub(crate) fn settings(&self) -> Settings {
        self.settings
    }

    /// About how many bytes the cells take. HashLife's tables, which all clones share, are not counted.
    pub(crate) fn memory(&self) -> usize {
        self.store.cells.memory()
    }

    /// Counts `bytes` that the caller holds, such as snapshots, against the memory limit of the runs,
    /// copies and conversions from now on. It replaces the last such figure.
    pub(crate) fn reserve(&mut self, bytes: usize) {
        self.reserved = bytes;
    }

    pub(super) fn allowance<'a>(&self, control: &'a Control) -> Allowance<'a> {
        Allowance::new(self.settings.max_memory, control).less(self.reserved)
    }

    /// A clone that can be cancelled, and that must fit within the memory limit beside the original.
    pub(crate) fn copy(&self, control: &Control) -> Result<Self, Error> {
        let store = self.store.copy(self.allowance(control))?;
        Ok(Self { rule: self.rule.clone(), store, reserved: 0, ..*self })
    }

    /// Checks that cells may live in `area`.
    pub(super) fn admit(&self, area: Bounds) -> Result<(), Error> {
        admit(&self.rule, area)
    }

    /// Whether the cell at (x, y) is alive.
    pub fn get(&self, x: i64, y: i64) -> bool {
        self.store.cells.get(x, y)
    }

    /// Sets one cell. A live one must lie on the grid, and fit in memory.
    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<(), Error> {
        self.set_run(x, y, 1, alive)
    }

    /// Sets `length` cells from (x, y) rightwards, or fails at once and sets none.
    pub(crate) fn set_run(
        &mut self,
        x: i64,
        y: i64,
        length: u64,
        alive: bool,
    ) -> Result<(), Error> {
        let run = Bounds { x, y, width: length, height: 1 };
        if alive && length > 0 {
            admit(&self.rule, run)?;
        }
        let Some(run) = run.intersection(Bounds::ALL) else { return Ok(()) };
        self.store.cells.set_run(run, alive, self.settings.max_memory)
    }

    /// Brings to life the cell at `x + 64 k + i` for each bit `i` that is set in word `k`. If memory
    /// runs out, some of them may have been set.
    pub(crate) fn set_bits(&mut self, x: i64, y: i64, words: &[u64]) -> Result<(), Error> {
        let used = |word: &u64| *word != 0;
        let (Some(first), Some(last)) = (words.iter().position(used), words.iter().rposition(used))
        else {
            return Ok(());
        };
        let place = |word: usize, bit: u32| x.saturating_add(word as i64 * 64 + i64::from(bit));
        let (left, right) =
            (place(first, words[first].trailing_zeros()), place(last, words[last].ilog2()));
        admit(&self.rule, Bounds::spanning(left, y, right, y))?;
        self.store.cells.or_words(
            place(first, 0),
            y,
            &words[first..=last],
            self.settings.max_memory,
        )
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.population_in(Bounds::ALL)
    }

    pub(crate) fn population_in(&self, area: Bounds) -> u128 {
        self.store.cells.population_in(area)
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.store.cells.bounds()
    }

    /// Advances by any number of generations. On an error the universe is left at some generation
    /// on the way, which [`generation`](Self::generation) tells.
    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        self.advance(generations, &Control::default())
    }

    /// As `step`, for a run that another thread may watch and cancel.
    pub(crate) fn advance(&mut self, generations: u64, control: &Control) -> Result<(), Error> {
        if generations == 0 {
            return Ok(());
        }
        self.run(generations, control, run_on_grid)
    }

    /// Advances by one generation and counts what changed, or fails and stays where it is.
    pub(crate) fn step_counting(&mut self, control: &Control) -> Result<Changes, Error> {
        self.run(1, control, |store, grid, context| {
            if let Some(counted) =
                grid.is_none().then(|| store.step_tiles_counting(context)).flatten()
            {
                return counted;
            }
            let (before, start) = (store.read(context.allowance, Cells::copy)?, context.generation);
            // HashLife itself counts the tree that it starts from.
            let whole = context.allowance;
            if matches!(before, Cells::Tiles(_)) {
                context.allowance = whole.less(before.memory());
            }
            let counted = run_on_grid(store, grid, context).and_then(|()| {
                store
                    .read(whole.less(before.memory()), |now, left| now.changes_since(&before, left))
            });
            if counted.is_err() {
                (store.cells, context.generation) = (before, start);
            }
            counted
        })
    }

    /// Gives `work` the context of a run, and takes over the generation that it reaches.
    fn run<T>(
        &mut self,
        generations: u64,
        control: &Control,
        work: impl FnOnce(&mut Store, Option<Grid>, &mut RunContext) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let target =
            self.generation.checked_add(generations).filter(|&target| target <= MAX_GENERATION);
        let mut context = RunContext {
            generation: self.generation,
            target: target.ok_or(Error::GenerationLimit)?,
            rule: &self.rule,
            kernel: Kernel { logic: self.rule.logic(), instructions: self.instructions },
            engine: self.settings.engine,
            threads: self.settings.threads,
            allowance: self.allowance(control),
            partial: false,
        };
        control.report(self.generation);
        control.check()?;
        let outcome = work(&mut self.store, self.rule.grid(), &mut context);
        self.generation = context.generation;
        control.report(self.generation);
        outcome
    }

    /// The cells of a view. The cost follows the view, not the universe.
    pub(crate) fn bitmap(&self, view: Bounds) -> Bitmap {
        self.store.cells.bitmap(view)
    }

    /// The live cells in each of `columns` × `rows` blocks of `scale` × `scale` from (x, y), in
    /// reading order. The counts saturate.
    pub(crate) fn density(
        &self,
        x: i64,
        y: i64,
        columns: usize,
        rows: usize,
        scale: u64,
    ) -> Vec<u32> {
        let picture = || {
            self.bitmap(Bounds { x, y, width: scale * columns as u64, height: scale * rows as u64 })
        };
        match scale {
            1 => density::of_picture::<1>(&picture()),
            2 => density::of_picture::<2>(&picture()),
            3 => density::of_picture::<3>(&picture()),
            4 => density::of_picture::<4>(&picture()),
            _ => Density::gather((x, y), columns, rows, scale, |density| {
                self.store.cells.add_density(density)
            }),
        }
    }

    /// The x, y and length of each longest row of live cells, in reading order.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (i64, i64, u64)> {
        self.store.cells.runs()
    }

    /// The x and y of each live cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64)> {
        self.runs()
            .flat_map(|(x, y, length)| (0..length).map(move |at| (x.wrapping_add_unsigned(at), y)))
    }

    /// The universe of a macrocell file, which is not expanded.
    pub(crate) fn from_tree(
        rule: Rule,
        tree: &Quadtree,
        settings: Settings,
        control: &Control,
    ) -> Result<Self, Error> {
        let tree = Tree::from_quadtree(tree, Allowance::new(settings.max_memory, control))?;
        let store = Store::new(Cells::Tree(Arc::new(tree)));
        store.cells.bounds().map_or(Ok(()), |bounds| admit(&rule, bounds))?;
        Ok(Self { settings, store, ..Self::new(rule) })
    }

    /// The nodes of a macrocell file, no two alike.
    pub(crate) fn to_tree(&self, control: &Control) -> Result<Quadtree, Error> {
        self.store.read(self.allowance(control), Cells::to_quadtree)
    }
}

fn run_on_grid(
    store: &mut Store,
    grid: Option<Grid>,
    context: &mut RunContext,
) -> Result<(), Error> {
    match grid {
        Some(grid) => bounded::run(store, grid, context),
        None => store.run(context),
    }
}

/// Checks that cells may live in `area`.
fn admit(rule: &Rule, area: Bounds) -> Result<(), Error> {
    match rule.grid().map(|grid| grid.bounds()) {
        _ if !Bounds::ALL.encloses(area) => Err(Error::OutOfRange),
        Some(grid) if !grid.encloses(area) => Err(Error::OutsideGrid { grid }),
        _ => Ok(()),
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("rule", &self.rule)
            .field("generation", &self.generation)
            .field("population", &self.population())
            .field("bounds", &self.bounds())
            .finish()
    }
}
