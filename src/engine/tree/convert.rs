//! From tiles to a tree and back.

use super::{LEAF, Memo, QUADRANT, Tree, remember};
use crate::engine::tiles::{TILE_BYTES, Tiles};
use crate::engine::{Bounds, Control, Error};

/// A leaf's number at its place, counted from the top left of all coordinates.
type Placed = (u64, u64, u32);

impl Tree {
    pub(in crate::engine) fn from_tiles(tiles: &Tiles, control: &Control) -> Result<Self, Error> {
        let (mut tree, mut leaves) = (Self::default(), Vec::new());
        for (x, y, leaf) in tiles.leaves() {
            control.check()?;
            leaves.push((x.abs_diff(i64::MIN), y.abs_diff(i64::MIN), tree.add_leaf(leaf)));
        }
        tree.quadrants = tree.assemble(QUADRANT, &mut leaves, control)?;
        Ok(tree)
    }

    /// The four nodes of `level` that hold these leaves, which lie in one square of the level above.
    fn assemble(
        &mut self,
        level: u8,
        leaves: &mut [Placed],
        control: &Control,
    ) -> Result<[u32; 4], Error> {
        control.check()?;
        let mut nodes = [0; 4];
        let halves = partition(leaves, |leaf| leaf.1 >> level & 1 == 0);
        let quarters =
            halves.into_iter().flat_map(|half| partition(half, |leaf| leaf.0 >> level & 1 == 0));
        for (node, leaves) in nodes.iter_mut().zip(quarters) {
            *node = match leaves.first() {
                None => 0,
                Some(only) if level == LEAF => only.2,
                Some(_) => {
                    let children = self.assemble(level - 1, leaves, control)?;
                    self.add_branch(level, children)
                }
            };
        }
        Ok(nodes)
    }

    /// About how many tiles the cells would take.
    pub(in crate::engine) fn tiles_needed(&self) -> f64 {
        let mut counts = Memo::default();
        self.quadrants.iter().map(|&node| self.squares(QUADRANT, node, &mut counts)).sum()
    }

    /// The number of squares of 64 × 64 that hold a live cell.
    fn squares(&self, level: u8, node: u32, counts: &mut Memo<f64>) -> f64 {
        if level == 6 {
            return f64::from(node != 0);
        }
        remember(counts, level, node, |counts| {
            self.children(node).iter().map(|&child| self.squares(level - 1, child, counts)).sum()
        })
    }

    pub(in crate::engine) fn to_tiles(
        &self,
        limit: usize,
        control: &Control,
    ) -> Result<Tiles, Error> {
        if self.tiles_needed() > (limit / TILE_BYTES) as f64 {
            return Err(Error::Memory { limit });
        }
        let mut tiles = Tiles::default();
        self.visit(Bounds::ALL, |leaf, _| {
            control.check()?;
            tiles.or_leaf(leaf.x, leaf.y, self.leaf(leaf.node), limit)
        })?;
        Ok(tiles)
    }
}

/// Splits the leaves into those that pass the test and the rest.
fn partition(leaves: &mut [Placed], test: impl Fn(&Placed) -> bool) -> [&mut [Placed]; 2] {
    let mut passed = 0;
    for at in 0..leaves.len() {
        if test(&leaves[at]) {
            leaves.swap(at, passed);
            passed += 1;
        }
    }
    leaves.split_at_mut(passed).into()
}
