//! The nodes that HashLife knows, and their results.

use crate::engine::kernel::Leaf;
use crate::engine::table::{Item, Table, mix};
use crate::engine::tree::{LEAF, QUADRANT};

/// The highest level: a root of quadrants, with the room that a step adds around it.
const TOP: u8 = QUADRANT + 3;

/// Every distinct square is stored once, so that two squares are equal when their numbers are. A
/// square of side `2^n` decides what its middle half will be `2^(n - 2)` generations later, and its
/// node remembers that *result*. Results are made from the results of smaller squares, down to
/// squares of 32 × 32, which the vector kernel runs in registers.
///
/// Each level has its own table. The small, busy tables of the upper levels then stay in the cache,
/// a node need not store its level, and collection is one pass over each table in turn.
///
/// The tables belong to no universe: any tree that follows the same rule can use them.
pub(in crate::engine) struct Tables {
    pub(super) leaves: Table<Leaf>,
    /// From level `LEAF + 1` to `TOP`.
    pub(super) levels: Vec<Table<Node>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub(super) children: [u32; 4],
    /// A node of the level below.
    pub(super) result: u32,
    /// Which step `result` is for, or 0 if there is none yet.
    pub(super) stamp: u32,
}

impl Node {
    pub(super) fn new(children: [u32; 4]) -> Self {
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

impl Default for Tables {
    fn default() -> Self {
        Self { leaves: Table::new(), levels: (LEAF..TOP).map(|_| Table::new()).collect() }
    }
}

impl Tables {
    pub(in crate::engine) fn memory(&self) -> usize {
        self.leaves.bytes() + self.levels.iter().map(Table::bytes).sum::<usize>()
    }

    #[inline]
    pub(super) fn leaf(&self, number: u32) -> &Leaf {
        &self.leaves.items[number as usize]
    }

    #[inline]
    pub(super) fn node(&self, level: u8, number: u32) -> &Node {
        &self.level(level)[number as usize]
    }

    #[inline]
    pub(super) fn level(&self, level: u8) -> &[Node] {
        &self.levels[usize::from(level - LEAF - 1)].items
    }

    #[inline]
    pub(super) fn level_mut(&mut self, level: u8) -> &mut Table<Node> {
        &mut self.levels[usize::from(level - LEAF - 1)]
    }
}
