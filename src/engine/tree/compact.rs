//! Dropping the nodes that edits have left behind, in place.

use super::{LEAF, QUADRANT, Tree};

/// The marks of a branch that is in use. They tell which list its children are in.
const OVER_LEAVES: u32 = 1;
const OVER_BRANCHES: u32 = 2;

impl Tree {
    /// Children come before their parents, so one pass in order can renumber them all. Each mark
    /// turns into the node's new number on the way.
    pub(super) fn compact(&mut self) {
        let (mut leaves, mut branches) = (vec![0; self.leaves.len()], vec![0; self.branches.len()]);
        let mut waiting = self.quadrants.map(|node| (QUADRANT, node)).to_vec();
        while let Some((level, node)) = waiting.pop() {
            if node != 0 && level == LEAF {
                leaves[node as usize] = 1;
            } else if node != 0 && branches[node as usize] == 0 {
                branches[node as usize] =
                    if level == LEAF + 1 { OVER_LEAVES } else { OVER_BRANCHES };
                waiting.extend(self.children(node).map(|child| (level - 1, child)));
            }
        }
        let mut kept = 1;
        for (old, mark) in leaves.iter_mut().enumerate().filter(|(_, mark)| **mark != 0) {
            (self.leaves[kept], *mark) = (self.leaves[old], kept as u32);
            kept += 1;
        }
        self.leaves.truncate(kept);
        kept = 1;
        for old in 1..branches.len() {
            let numbers = match branches[old] {
                OVER_LEAVES => &leaves,
                OVER_BRANCHES => &branches,
                _ => continue,
            };
            self.branches[kept] = self.branches[old];
            self.branches[kept].children = self.children(old as u32).map(|it| numbers[it as usize]);
            branches[old] = kept as u32;
            kept += 1;
        }
        self.branches.truncate(kept);
        self.quadrants = self.quadrants.map(|node| branches[node as usize]);
        self.edited = 0;
    }
}
