//! The node list of a macrocell file, while it is being made.

use std::array;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::LEAF;
use crate::engine::allowance::Allowance;
use crate::engine::kernel::Leaf;
use crate::engine::{Error, Quadtree, TreeNode};

/// Entries with no two alike, numbered from 1. A map would hold each entry a second time, so an
/// index of their numbers finds them, by linear probing.
pub(super) struct List<'a> {
    nodes: Vec<TreeNode>,
    slots: Vec<u32>,
    allowance: Allowance<'a>,
}

impl<'a> List<'a> {
    pub(super) fn new(allowance: Allowance<'a>) -> Self {
        Self { nodes: Vec::new(), slots: vec![0; 64], allowance }
    }

    pub(super) fn leaf(&mut self, leaf: Leaf) -> Result<u32, Error> {
        let mut children = [0; 4];
        for (at, child) in children.iter_mut().enumerate() {
            let rows = array::from_fn(|y| leaf.row(at / 2 * 8 + y).to_le_bytes()[at % 2]);
            if rows != [0; 8] {
                *child = self.add(TreeNode::Leaf(u64::from_le_bytes(rows)))?;
            }
        }
        self.branch(LEAF, children)
    }

    pub(super) fn branch(&mut self, level: u8, children: [u32; 4]) -> Result<u32, Error> {
        if children == [0; 4] { Ok(0) } else { self.add(TreeNode::Branch { level, children }) }
    }

    pub(super) fn finish(self) -> Quadtree {
        Quadtree { nodes: self.nodes }
    }

    fn add(&mut self, entry: TreeNode) -> Result<u32, Error> {
        let is_crowded = self.nodes.len() >= self.slots.len() / 4 * 3;
        let slots = self.slots.len() << usize::from(is_crowded);
        self.allowance.check(size_of_val(&self.nodes[..]) + slots * size_of::<u32>())?;
        if is_crowded {
            // The old index is freed first, so that there are never two.
            self.slots = Vec::new();
            self.slots = vec![0; slots];
            for (&node, number) in self.nodes.iter().zip(1..) {
                self.allowance.control.check()?;
                let slot = self.probe(node, |_| false);
                self.slots[slot] = number;
            }
        }
        let slot = self.probe(entry, |number| self.nodes[number as usize - 1] == entry);
        if self.slots[slot] == 0 {
            self.nodes.push(entry);
            self.slots[slot] = self.nodes.len() as u32;
        }
        Ok(self.slots[slot])
    }

    /// The first slot on the way of `entry` that is free, or whose number `is_match`.
    fn probe(&self, entry: TreeNode, is_match: impl Fn(u32) -> bool) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = FxBuildHasher.hash_one(entry) as usize & mask;
        while self.slots[slot] != 0 && !is_match(self.slots[slot]) {
            slot = (slot + 1) & mask;
        }
        slot
    }
}
