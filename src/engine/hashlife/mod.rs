//! HashLife: Gosper's way of never working out the same piece of space and time twice.

mod collect;
mod step;
mod table;

use self::step::{Root, Scratch, Step};
use self::table::{Allowance, Item, Stop, Table, mix};
use super::course::Course;
use super::kernel::Leaf;
use super::tree::{LEAF, Memo, QUADRANT, Tree, remember};
use super::{Error, LIMIT};

/// The highest level: a root of quadrants, with the room that a step adds around it.
const TOP: u8 = QUADRANT + 3;
/// The first step is at most 2 to this power, and each next one at most twice as long.
const FIRST_EXPONENT: u8 = 5;
/// Steps that take more work than this grow only slowly, so that progress can be seen and kept.
const SLOW_STEP: u64 = 500_000_000;
/// The work of reading a node from a tree and writing one back, in the units of `Pace`.
const TRANSFER_WORK: u64 = 150;

/// Every distinct square is stored once, so that two squares are equal when their numbers are. A
/// square of side `2^n` decides what its middle half will be `2^(n - 2)` generations later, and its
/// node remembers that *result*. Results are made from the results of smaller squares, down to
/// squares of 32 × 32, which the vector kernel runs in registers.
///
/// Each level has its own table. The small, busy tables of the upper levels then stay in the cache,
/// a node need not store its level, and collection is one pass over each table in turn.
///
/// The tables belong to no universe: any tree that follows the same rule can use them.
pub(super) struct Tables {
    leaves: Table<Leaf>,
    /// From level `LEAF + 1` to `TOP`.
    levels: Vec<Table<Node>>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    children: [u32; 4],
    /// A node of the level below.
    result: u32,
    /// Which step `result` is for, or 0 if there is none yet.
    stamp: u32,
}

impl Node {
    fn new(children: [u32; 4]) -> Self {
        Self { children, result: 0, stamp: 0 }
    }
}

impl Item for Node {
    #[inline]
    fn hash(&self) -> u64 {
        let [nw, ne, sw, se] = self.children.map(u64::from);
        mix(nw | ne << 32, sw | se << 32)
    }

    #[inline]
    fn same(&self, other: &Self) -> bool {
        self.children == other.children
    }
}

/// Decides whether HashLife is still worth running.
pub(super) trait Referee {
    /// The work that a step of so many generations may take.
    fn budget(&self, generations: u64) -> u64;
    /// Takes note of some work and what it gained. Returns whether to go on.
    fn judge(&mut self, work: u64, generations: u64) -> bool;
}

impl Default for Tables {
    fn default() -> Self {
        Self { leaves: Table::new(), levels: (LEAF..TOP).map(|_| Table::new()).collect() }
    }
}

impl Tables {
    pub(super) fn memory(&self) -> usize {
        self.leaves.bytes() + self.levels.iter().map(Table::bytes).sum::<usize>()
    }

    #[inline]
    fn leaf(&self, number: u32) -> &Leaf {
        &self.leaves.items[number as usize]
    }

    #[inline]
    fn node(&self, level: u8, number: u32) -> &Node {
        &self.level(level)[number as usize]
    }

    #[inline]
    fn level(&self, level: u8) -> &[Node] {
        &self.levels[usize::from(level - LEAF - 1)].items
    }

    #[inline]
    fn level_mut(&mut self, level: u8) -> &mut Table<Node> {
        &mut self.levels[usize::from(level - LEAF - 1)]
    }

    /// Runs `tree` to the end of the course, or for as long as the referee allows.
    pub(super) fn run(
        &mut self,
        tree: &mut Tree,
        course: &mut Course,
        referee: &mut impl Referee,
    ) -> Result<(), Error> {
        // The tree stays beside the tables, and so will the one that replaces it.
        let limit = course.settings.max_memory.saturating_sub(2 * tree.memory());
        let loaded = self.load(tree, limit, course).or_else(|stop| {
            if stop != Stop::Full {
                return Err(stop);
            }
            *self = Self::default();
            self.load(tree, limit, course)
        });
        let mut root = loaded.map_err(|stop| failure(stop, course))?;
        referee.judge(tree.nodes() as u64 * TRANSFER_WORK, 0);
        let start = course.generation;
        let outcome = self.advance(&mut root, limit, course, referee);
        if course.generation != start {
            *tree = self.to_tree(root);
        }
        outcome
    }

    fn allowance<'a>(&self, limit: usize, course: &Course<'a>) -> Allowance<'a> {
        Allowance { bytes: limit.saturating_sub(self.memory()), control: course.control }
    }

    /// Takes steps that are powers of two. The short ones that the total needs come first, while
    /// the pattern is likely to be smallest.
    fn advance(
        &mut self,
        root: &mut Root,
        limit: usize,
        course: &mut Course,
        referee: &mut impl Referee,
    ) -> Result<(), Error> {
        let (mut longest, mut slow_steps, mut collected) = (FIRST_EXPONENT, 0, false);
        let (mut blocked, mut scratch) = (false, Scratch::default());
        while course.remaining() > 0 {
            course.control.check()?;
            let exponent = longest.min(course.remaining().trailing_zeros() as u8);
            let mut step = Step {
                allowance: self.allowance(limit, course),
                tables: self,
                kernel: course.kernel,
                exponent,
                parity: course.parity(),
                work: 0,
                budget: referee.budget(1 << exponent),
                scratch: &mut scratch,
            };
            let (outcome, work, mut gained) = (step.run(*root), step.work, 0);
            match outcome {
                Ok(next) if self.in_range(next) => {
                    (*root, gained) = (next, 1 << exponent);
                    course.pass(gained);
                    slow_steps += u32::from(work > SLOW_STEP);
                    // A step makes about a byte of nodes for two units of work.
                    let roomy = !collected && !blocked && work < limit as u64;
                    longest += u8::from(
                        exponent == longest && roomy && (work <= SLOW_STEP || slow_steps % 2 == 0),
                    );
                    collected = false;
                }
                Ok(_) => {
                    (longest, blocked) = (exponent.checked_sub(1).ok_or(Error::OutOfRange)?, true)
                }
                Err(Stop::Full) => {
                    // A step that fails even with the tables just cleared is too long for them.
                    if collected && exponent == 0 {
                        return Err(course.out_of_memory());
                    }
                    longest = if collected { exponent.saturating_sub(2) } else { longest };
                    let keep = if collected { 0 } else { limit / 4 };
                    self.collect(root, keep, course.control)
                        .map_err(|stop| failure(stop, course))?;
                    collected = true;
                }
                Err(Stop::Cancelled) => return Err(Error::Cancelled),
                Err(Stop::Spent) => {}
            }
            if !referee.judge(work, gained) {
                break;
            }
        }
        Ok(())
    }

    fn in_range(&self, root: Root) -> bool {
        let inside = |edges: [i64; 4]| edges.iter().all(|edge| (-LIMIT..=LIMIT).contains(edge));
        root.level < QUADRANT
            || root.level == QUADRANT && self.to_tree(root).edges().is_none_or(inside)
    }

    fn load(&mut self, tree: &Tree, limit: usize, course: &Course) -> Result<Root, Stop> {
        let (level, core) = tree.core(LEAF);
        let quadrants = self.load_all(
            tree,
            level,
            core,
            &mut Memo::default(),
            &mut self.allowance(limit, course),
        )?;
        Ok(Root { level, quadrants })
    }

    fn load_all(
        &mut self,
        tree: &Tree,
        level: u8,
        mut nodes: [u32; 4],
        loaded: &mut Memo<u32>,
        allowance: &mut Allowance,
    ) -> Result<[u32; 4], Stop> {
        Stop::check(allowance.control)?;
        for node in nodes.iter_mut().filter(|node| **node != 0) {
            *node = if level == LEAF {
                let leaf = *tree.leaf(*node);
                self.leaves.intern(leaf, leaf.hash(), allowance)?
            } else if let Some(&known) = loaded.get(&(level, *node)) {
                known
            } else {
                let item = Node::new(self.load_all(
                    tree,
                    level - 1,
                    tree.children(*node),
                    loaded,
                    allowance,
                )?);
                let number = self.level_mut(level).intern(item, item.hash(), allowance)?;
                loaded.insert((level, *node), number);
                number
            };
        }
        Ok(nodes)
    }

    fn to_tree(&self, root: Root) -> Tree {
        let (mut tree, mut copies) = (Tree::default(), Memo::default());
        let quadrants =
            root.quadrants.map(|node| self.copy(root.level, node, &mut tree, &mut copies));
        tree.plant(root.level, quadrants);
        tree
    }

    fn copy(&self, level: u8, number: u32, tree: &mut Tree, copies: &mut Memo<u32>) -> u32 {
        remember(copies, level, number, |copies| {
            if level == LEAF {
                return tree.add_leaf(*self.leaf(number));
            }
            let children = self
                .node(level, number)
                .children
                .map(|child| self.copy(level - 1, child, tree, copies));
            tree.add_branch(level, children)
        })
    }
}

fn failure(stop: Stop, course: &Course) -> Error {
    if stop == Stop::Cancelled { Error::Cancelled } else { course.out_of_memory() }
}
