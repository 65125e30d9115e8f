//! From tiles to a tree and back.

use super::{LEAF, QUADRANT, Tree};
use crate::engine::allowance::Allowance;
use crate::engine::tiles::{TILE_BYTES, Tiles};
use crate::engine::{Bounds, Control, Error};

/// The x and y of a leaf, counted from the top left of the root, and what is known of it.
pub(super) type Placed<T> = (u64, u64, T);

/// Numbers the nodes that `assemble` finds, children first.
pub(super) trait Builder<T> {
    fn leaf(&mut self, leaf: Placed<T>) -> Result<u32, Error>;
    fn branch(&mut self, level: u8, children: [u32; 4]) -> Result<u32, Error>;
}

impl Builder<u32> for (&mut Tree, Allowance<'_>) {
    fn leaf(&mut self, leaf: Placed<u32>) -> Result<u32, Error> {
        Ok(leaf.2)
    }

    fn branch(&mut self, level: u8, children: [u32; 4]) -> Result<u32, Error> {
        self.1.check(self.0.memory())?;
        Ok(self.0.add_branch(level, children))
    }
}

impl Tree {
    pub(in crate::engine) fn from_tiles(
        tiles: &Tiles,
        allowance: Allowance,
    ) -> Result<Self, Error> {
        let (mut tree, mut leaves) = (Self::default(), Vec::new());
        for (x, y, leaf) in tiles.leaves() {
            allowance.check(tree.memory() + size_of_val(&leaves[..]))?;
            leaves.push((x.abs_diff(i64::MIN), y.abs_diff(i64::MIN), tree.add_leaf(leaf)));
        }
        let mut builder = (&mut tree, allowance.less(size_of_val(&leaves[..])));
        tree.quadrants = assemble(&mut builder, QUADRANT, &mut leaves, allowance.control)?;
        Ok(tree)
    }

    /// About how many tiles the cells would take.
    pub(in crate::engine) fn tiles_needed(&self, control: &Control) -> Result<f64, Error> {
        self.squares(QUADRANT, self.quadrants, &mut vec![0.0; self.branches.len()], control)
    }

    /// The number of squares of 64 × 64 in four nodes that hold a live cell. `counts` has that of
    /// each branch, or 0 until it is known.
    fn squares(
        &self,
        level: u8,
        nodes: [u32; 4],
        counts: &mut [f32],
        control: &Control,
    ) -> Result<f64, Error> {
        control.check()?;
        let mut total = 0.0;
        for node in nodes.into_iter().filter(|&node| node != 0) {
            if counts[node as usize] == 0.0 {
                counts[node as usize] = match level {
                    6 => 1.0,
                    _ => self.squares(level - 1, self.children(node), counts, control)? as f32,
                };
            }
            total += f64::from(counts[node as usize]);
        }
        Ok(total)
    }

    /// `allowance` is for the tiles once they run. Until then the tree stands beside them.
    pub(in crate::engine) fn to_tiles(&self, allowance: Allowance) -> Result<Tiles, Error> {
        if self.tiles_needed(allowance.control)? > (allowance.bytes / TILE_BYTES) as f64 {
            return Err(allowance.exceeded());
        }
        let mut tiles = Tiles::default();
        self.visit(Bounds::ALL, |leaf, _| {
            allowance.check(self.memory() + tiles.memory())?;
            tiles.or_leaf(leaf.x, leaf.y, &self.leaf(leaf.node), allowance)
        })?;
        Ok(tiles)
    }
}

/// The four nodes of `level` that hold these leaves, which lie in one square of the level above.
/// A leaf may be named more than once.
pub(super) fn assemble<T: Copy>(
    builder: &mut impl Builder<T>,
    level: u8,
    leaves: &mut [Placed<T>],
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
            Some(&only) if level == LEAF => builder.leaf(only)?,
            Some(_) => {
                let children = assemble(builder, level - 1, leaves, control)?;
                builder.branch(level, children)?
            }
        };
    }
    Ok(nodes)
}

/// Splits the leaves into those that pass the test and the rest.
fn partition<T>(leaves: &mut [T], test: impl Fn(&T) -> bool) -> [&mut [T]; 2] {
    let mut passed = 0;
    for at in 0..leaves.len() {
        if test(&leaves[at]) {
            leaves.swap(at, passed);
            passed += 1;
        }
    }
    leaves.split_at_mut(passed).into()
}
