//! Laying one tree over another at any offset, without expanding either.

use std::array;

use super::cache::{Cache, Lookup};
use super::{LEAF, QUADRANT, Tree};
use crate::engine::Error;
use crate::engine::allowance::Allowance;
use crate::engine::kernel::Leaf;

impl Tree {
    /// These cells, and those of `other` moved by `offset`. Coordinates wrap around, so the caller
    /// checks that the moved cells stay in range.
    pub(in crate::engine) fn overlaid(
        &self,
        other: &Self,
        (dx, dy): (i64, i64),
        allowance: Allowance,
    ) -> Result<Self, Error> {
        let mut overlay = Overlay {
            fixed: self,
            moved: other,
            start: [dx, dy].map(|distance| distance.wrapping_neg() as u64),
            made: Self::default(),
            known: Cache::new(),
            allowance,
        };
        overlay.made.quadrants =
            overlay.quarters(QUADRANT, self.quadrants, [other.quadrants; 4])?;
        Ok(overlay.made)
    }
}

/// A node of the outcome takes its moved cells from a *window* of 2 × 2 nodes of its own level, and
/// all the nodes of a level start at the same place in their windows. So the work follows the
/// number of different windows, and not the area.
struct Overlay<'a> {
    fixed: &'a Tree,
    moved: &'a Tree,
    /// Modulo `2^level`, the x and y at which a node starts in its window.
    start: [u64; 2],
    made: Tree,
    /// By level, fixed node and window.
    known: Cache<6, u32>,
    allowance: Allowance<'a>,
}

impl Overlay<'_> {
    /// Four nodes of `level`, from the children of a fixed node and of each node of its window.
    fn quarters(
        &mut self,
        level: u8,
        mut nodes: [u32; 4],
        window: [[u32; 4]; 4],
    ) -> Result<[u32; 4], Error> {
        let [left, top] = self.start.map(|start| (start >> level & 1) as usize);
        // Where nodes start at the edge of their window, its far half does not matter.
        let [wide, tall] = self.start.map(|start| usize::from(start << (64 - level) != 0));
        for (at, node) in nodes.iter_mut().enumerate() {
            let own = array::from_fn(|part| {
                let (x, y) = (left + at % 2 + part % 2, top + at / 2 + part / 2);
                let matters = part % 2 <= wide && part / 2 <= tall;
                if matters { window[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2] } else { 0 }
            });
            if *node != 0 || own != [0; 4] {
                *node = self.node(level, *node, own)?;
            }
        }
        Ok(nodes)
    }

    fn node(&mut self, level: u8, fixed: u32, window: [u32; 4]) -> Result<u32, Error> {
        let [nw, ne, sw, se] = window;
        let left = self.allowance.less(self.made.memory());
        let place = match self.known.look_up([level.into(), fixed, nw, ne, sw, se], left)? {
            Lookup::Known(node) => return Ok(node),
            Lookup::Vacant(place) => place,
        };
        let node = if level == LEAF {
            self.made.add_leaf(self.leaf(fixed, window))
        } else {
            let window = window.map(|node| self.moved.children(node));
            let children = self.quarters(level - 1, self.fixed.children(fixed), window)?;
            self.made.add_branch(level, children)
        };
        Ok(self.known.fill(place, node))
    }

    fn leaf(&self, fixed: u32, window: [u32; 4]) -> Leaf {
        let (fixed, window) = (self.fixed.leaf(fixed), window.map(|node| self.moved.leaf(node)));
        let [left, top] = self.start.map(|start| (start % 16) as usize);
        Leaf::from_rows(|y| {
            let (west, line) = ((top + y) / 16 * 2, (top + y) % 16);
            let row =
                u32::from(window[west].row(line)) | u32::from(window[west + 1].row(line)) << 16;
            fixed.row(y) | (row >> left) as u16
        })
    }
}
