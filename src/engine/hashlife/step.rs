//! The recursion at the heart of HashLife.

use super::table::{Allowance, Item, Stop};
use super::{Node, Tables};
use crate::engine::kernel::{Kernel, Leaf};
use crate::engine::tree::{LEAF, inward, outward};

/// The work of one node, in the units of `Pace`.
const NODE_WORK: u64 = 260;

/// Four nodes of one level that meet at the origin.
#[derive(Clone, Copy)]
pub(super) struct Root {
    pub(super) level: u8,
    pub(super) quadrants: [u32; 4],
}

/// One step of `2^exponent` generations.
pub(super) struct Step<'a> {
    pub(super) tables: &'a mut Tables,
    pub(super) allowance: Allowance<'a>,
    pub(super) kernel: Kernel<'a>,
    pub(super) exponent: u8,
    pub(super) parity: usize,
    pub(super) work: u64,
    /// The step stops when its work passes this.
    pub(super) budget: u64,
}

impl Step<'_> {
    pub(super) fn run(&mut self, mut root: Root) -> Result<Root, Stop> {
        // A node's result is its middle half. With the pattern inside the middle quarter, and a step
        // of at most an eighth of the side, nothing can get out of that half.
        for _ in 0..2 + self.exponent.saturating_sub(root.level) {
            root = Root {
                level: root.level + 1,
                quadrants: self.join_all(root.level + 1, outward(root.quadrants))?,
            };
        }
        let [whole] = self.join_all(root.level + 1, [root.quadrants])?;
        let result = self.result(root.level + 1, whole)?;
        root = Root {
            level: root.level - 1,
            quadrants: self.tables.node(root.level, result).children,
        };
        while root.level > LEAF
            && let Some(quadrants) =
                inward(root.quadrants.map(|node| self.tables.node(root.level, node).children))
        {
            root = Root { level: root.level - 1, quadrants };
        }
        Ok(root)
    }

    /// The nodes of `level` with these children. They are all fetched before the first is
    /// needed, so that the waits for memory overlap.
    #[inline(always)]
    fn join_all<const N: usize>(
        &mut self,
        level: u8,
        children: [[u32; 4]; N],
    ) -> Result<[u32; N], Stop> {
        let table = self.tables.level_mut(level);
        let (mut hashes, mut nodes) = ([0; N], [0; N]);
        for at in 0..N {
            hashes[at] = Node::new(children[at]).hash();
            table.expect_slot(hashes[at]);
        }
        if N > 1 {
            hashes.iter().for_each(|&hash| table.expect_item(hash));
        }
        for at in 0..N {
            if children[at] != [0; 4] {
                nodes[at] =
                    table.intern(Node::new(children[at]), hashes[at], &mut self.allowance)?;
            }
        }
        Ok(nodes)
    }

    /// Tells a result for this step from one for another length or parity. It is never 0.
    fn stamp(&self, level: u8) -> u32 {
        u32::from(self.exponent.min(level - 2)) << 2 | (self.parity as u32) << 1 | 1
    }

    /// The middle of a node, after the step or a quarter of the node's side, whichever is less.
    #[inline(always)]
    fn result(&mut self, level: u8, number: u32) -> Result<u32, Stop> {
        let node = self.tables.node(level, number);
        if node.stamp == self.stamp(level) || number == 0 {
            Ok(node.result)
        } else {
            self.compute(level, number)
        }
    }

    fn compute(&mut self, level: u8, number: u32) -> Result<u32, Stop> {
        self.work += NODE_WORK;
        let children = self.tables.node(level, number).children;
        let result = if level == LEAF + 1 {
            let leaves = children.map(|leaf| self.tables.leaf(leaf));
            let leaf = self.kernel.step_leaves(leaves, 1 << self.exponent.min(3), self.parity);
            self.tables.intern_leaf(leaf, &mut self.allowance)?
        } else {
            self.recurse(level, children)?
        };
        let stamp = self.stamp(level);
        self.tables.level_mut(level).items[number as usize] = Node { children, result, stamp };
        Ok(result)
    }

    /// Nine overlapping squares of half the side go through the first half of the time. Their
    /// middles make four squares, which go through the second half. A step that is too short to
    /// be halved takes all its time in the second half.
    #[inline(always)]
    fn recurse(&mut self, level: u8, children: [u32; 4]) -> Result<u32, Stop> {
        if self.work > self.budget {
            return Err(Stop::Spent);
        }
        Stop::check(self.allowance.control)?;
        let half = level - 1;
        let below = &self.tables.level_mut(half).items;
        let inner = |at: usize| below[children[at] as usize].children;
        let (nw, ne, sw, se) = (inner(0), inner(1), inner(2), inner(3));
        let between = [
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ];
        let [north, west, centre, east, south] = between;
        let mut nine = [0; 9];
        if self.exponent >= level - 2 {
            let [north, west, centre, east, south] = self.join_all(half, between)?;
            let squares = [
                children[0],
                north,
                children[1],
                west,
                centre,
                east,
                children[2],
                south,
                children[3],
            ];
            for (middle, square) in nine.iter_mut().zip(squares) {
                *middle = self.result(half, square)?;
            }
        } else {
            for (middle, square) in
                nine.iter_mut().zip([nw, north, ne, west, centre, east, sw, south, se])
            {
                *middle = self.middle(half, square)?;
            }
        }
        let quarter = |at: usize| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]];
        let mut four = self.join_all(half, [quarter(0), quarter(1), quarter(3), quarter(4)])?;
        for square in &mut four {
            *square = self.result(half, *square)?;
        }
        Ok(self.join_all(half, [four])?[0])
    }

    /// The middle of a square of `level` with these children, as it is now.
    fn middle(&mut self, level: u8, children: [u32; 4]) -> Result<u32, Stop> {
        if level == LEAF + 1 {
            let leaf = Leaf::centre(children.map(|leaf| self.tables.leaf(leaf)));
            return self.tables.intern_leaf(leaf, &mut self.allowance);
        }
        let inner =
            std::array::from_fn(|at| self.tables.node(level - 1, children[at]).children[3 - at]);
        Ok(self.join_all(level - 1, [inner])?[0])
    }
}
