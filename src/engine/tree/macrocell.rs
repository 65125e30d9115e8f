//! From the node list of a macrocell file to a tree and back.
//!
//! A file's quarters meet at (0, 1) and a tree's at (0, 0), so both ways move the cells by one row.

use std::array;

use rustc_hash::FxHashMap;

use super::{LEAF, Memo, QUADRANT, Tree, inward, remember};
use crate::engine::kernel::Leaf;
use crate::engine::{Error, LIMIT, Quadtree, TreeNode};

impl Tree {
    pub(in crate::engine) fn from_quadtree(list: &Quadtree, limit: usize) -> Result<Self, Error> {
        // The level of each entry, and what it became: nothing yet if it is smaller than a leaf, or
        // larger than a quadrant.
        let (mut tree, mut made) = (Self::default(), vec![(0, 0)]);
        let eighth = |entry: u32| match (entry as usize).checked_sub(1).map(|at| list.nodes[at]) {
            Some(TreeNode::Leaf(bits)) => bits,
            _ => 0,
        };
        for &entry in &list.nodes {
            let TreeNode::Branch { level, children } = entry else {
                made.push((3, 0));
                continue;
            };
            let fits = |&child: &u32| {
                child == 0
                    || made.get(child as usize).is_some_and(|made| made.0 + 1 == u32::from(level))
            };
            if level < LEAF || !children.iter().all(fits) {
                return Err(Error::BadTree { node: made.len() });
            }
            let node = match level {
                LEAF => tree.add_leaf(join(children.map(eighth))),
                ..=QUADRANT => tree.add_branch(level, children.map(|child| made[child as usize].1)),
                _ => 0,
            };
            made.push((level.into(), node));
        }
        let children_of =
            |entry: u32| match (entry as usize).checked_sub(1).map(|at| list.nodes[at]) {
                Some(TreeNode::Branch { children, .. }) => children,
                _ => [0; 4],
            };
        match list.nodes.last() {
            None => {}
            Some(&TreeNode::Leaf(bits)) => {
                tree.plant_leaf(Leaf::from_rows(|y| {
                    if (4..12).contains(&y) { byte(bits, y - 4) << 4 } else { 0 }
                }));
            }
            Some(&TreeNode::Branch { level: LEAF, children }) => {
                tree.plant_leaf(join(children.map(eighth)))
            }
            Some(&TreeNode::Branch { level, mut children }) => {
                for _ in QUADRANT + 1..level {
                    children = inward(children.map(children_of)).ok_or(Error::OutOfRange)?;
                }
                tree.plant(QUADRANT.min(level - 1), children.map(|child| made[child as usize].1));
            }
        }
        if tree.edges().is_some_and(|[left, top, right, bottom]| {
            left < -LIMIT || right > LIMIT || top < -LIMIT - 1 || bottom >= LIMIT
        }) {
            return Err(Error::OutOfRange);
        }
        tree.moved(true, limit)
    }

    /// Makes the tree from one leaf with its middle at the origin.
    fn plant_leaf(&mut self, leaf: Leaf) {
        let quadrants = array::from_fn(|at| {
            let mut around = [&Leaf([0; 4]); 4];
            around[3 - at] = &leaf;
            // Each leaf at the origin is the middle of four that are offset by half a leaf.
            self.add_leaf(Leaf::centre(around))
        });
        self.plant(LEAF, quadrants);
    }

    pub(in crate::engine) fn to_quadtree(&self, limit: usize) -> Result<Quadtree, Error> {
        let tree = self.moved(false, limit)?;
        let (level, core) = tree.core(LEAF);
        let (mut list, mut entries) = (List::default(), Memo::default());
        let children = core.map(|node| tree.list(level, node, &mut list, &mut entries));
        if children != [0; 4] {
            list.add(TreeNode::Branch { level: level + 1, children });
        }
        Ok(Quadtree { nodes: list.nodes })
    }

    fn list(&self, level: u8, node: u32, list: &mut List, entries: &mut Memo<u32>) -> u32 {
        remember(entries, level, node, |entries| {
            let children = if level == LEAF {
                split(self.leaf(node))
                    .map(|bits| if bits == 0 { 0 } else { list.add(TreeNode::Leaf(bits)) })
            } else {
                self.children(node).map(|child| self.list(level - 1, child, list, entries))
            };
            list.add(TreeNode::Branch { level, children })
        })
    }

    /// The same cells one row further down, or up.
    fn moved(&self, down: bool, limit: usize) -> Result<Self, Error> {
        let mut mover =
            Mover { from: self, to: Self::default(), down, limit, known: FxHashMap::default() };
        let stacked = if down { [[0; 4], self.quadrants] } else { [self.quadrants, [0; 4]] };
        mover.to.quadrants = mover.quarters(QUADRANT, stacked)?;
        Ok(mover.to)
    }
}

fn byte(bits: u64, row: usize) -> u16 {
    bits.to_le_bytes()[row].into()
}

/// A leaf from four squares of 8 × 8.
fn join(quarters: [u64; 4]) -> Leaf {
    Leaf::from_rows(|y| {
        byte(quarters[y / 8 * 2], y % 8) | byte(quarters[y / 8 * 2 + 1], y % 8) << 8
    })
}

fn split(leaf: &Leaf) -> [u64; 4] {
    array::from_fn(|at| {
        u64::from_le_bytes(array::from_fn(|y| leaf.row(at / 2 * 8 + y).to_le_bytes()[at % 2]))
    })
}

/// Entries with no two alike.
#[derive(Default)]
struct List {
    nodes: Vec<TreeNode>,
    numbers: FxHashMap<TreeNode, u32>,
}

impl List {
    fn add(&mut self, entry: TreeNode) -> u32 {
        *self.numbers.entry(entry).or_insert_with(|| {
            self.nodes.push(entry);
            self.nodes.len() as u32
        })
    }
}

/// A moved node depends on two nodes, one above the other. Going down it is the last row of the
/// upper and the rest of the lower. Going up it is the rest of the upper and the lower's first row.
struct Mover<'a> {
    from: &'a Tree,
    to: Tree,
    down: bool,
    limit: usize,
    known: FxHashMap<(u8, [u32; 2]), u32>,
}

impl Mover<'_> {
    /// The children of a moved node, from the children of the upper and the lower node.
    fn quarters(&mut self, level: u8, stacked: [[u32; 4]; 2]) -> Result<[u32; 4], Error> {
        let (stacked, mut moved) = (stacked.as_flattened(), [0; 4]);
        for (node, at) in moved.iter_mut().zip(if self.down { 2.. } else { 0.. }) {
            *node = self.node(level, [stacked[at], stacked[at + 2]])?;
        }
        Ok(moved)
    }

    fn node(&mut self, level: u8, pair: [u32; 2]) -> Result<u32, Error> {
        if let Some(&known) = self.known.get(&(level, pair)).or((pair == [0; 2]).then_some(&0)) {
            return Ok(known);
        }
        let node = if level == LEAF {
            let first = if self.down { 15 } else { 1 };
            self.to.add_leaf(Leaf::from_rows(|y| {
                self.from.leaf(pair[(first + y) / 16]).row((first + y) % 16)
            }))
        } else {
            let children = self.quarters(level - 1, pair.map(|node| self.from.children(node)))?;
            self.to.add_branch(level, children)
        };
        self.known.insert((level, pair), node);
        if self.to.memory() + self.known.capacity() * 20 > self.limit {
            return Err(Error::Memory { limit: self.limit });
        }
        Ok(node)
    }
}
