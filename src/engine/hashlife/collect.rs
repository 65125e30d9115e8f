//! Garbage collection: copying what is still wanted into fresh tables.

use super::step::Root;
use super::table::{Stop, Table};
use super::{Node, Tables};
use crate::engine::Control;
use crate::engine::kernel::Leaf;
use crate::engine::tree::LEAF;

/// About what a node takes in a table that has just grown.
const NODE_BYTES: usize = 3 * size_of::<Leaf>();

impl Tables {
    /// Keeps the nodes of `root`, and the results that they lead to if all that fits in `keep` bytes.
    /// Nothing changes until the end, so it can be cancelled at any point.
    pub(super) fn collect(
        &mut self,
        root: &mut Root,
        keep: usize,
        control: &Control,
    ) -> Result<(), Stop> {
        let mut marks = self.mark(*root, keep > 0, control)?;
        let with_results =
            marks.iter().map(|marks| marks.count).sum::<usize>() * NODE_BYTES <= keep;
        if !with_results && keep > 0 {
            marks = self.mark(*root, false, control)?;
        }
        let mut fresh = Self::default();
        let leaves = marks[0].numbers().map(|number| *self.leaf(number));
        fresh.leaves = Table::of(leaves, marks[0].count, control)?;
        for (level, [below, marks]) in
            (LEAF + 1..).zip(marks.iter().zip(&marks[1..]).map(<[_; 2]>::from))
        {
            let nodes = marks.numbers().map(|number| {
                let old = self.node(level, number);
                let node = Node::new(old.children.map(|child| below.renumber(child)));
                if with_results {
                    Node { result: below.renumber(old.result), stamp: old.stamp, ..node }
                } else {
                    node
                }
            });
            *fresh.level_mut(level) = Table::of(nodes, marks.count, control)?;
        }
        root.quadrants =
            root.quadrants.map(|node| marks[usize::from(root.level - LEAF)].renumber(node));
        *self = fresh;
        Ok(())
    }

    /// The nodes to keep at each level from the leaves up. Both children and results lie one level
    /// down, so one pass from the top finds them all.
    fn mark(&self, root: Root, with_results: bool, control: &Control) -> Result<Vec<Marks>, Stop> {
        let mut levels = Vec::<Marks>::new();
        for level in (LEAF..=root.level).rev() {
            let below = usize::from(level - LEAF).checked_sub(1);
            let size = below.map_or(self.leaves.items.len(), |at| self.levels[at].items.len());
            let mut bits = vec![0u64; size.div_ceil(64)];
            let mut mark =
                |number: u32| bits[number as usize / 64] |= u64::from(number != 0) << (number % 64);
            match levels.last() {
                None => root.quadrants.into_iter().for_each(mark),
                Some(above) => {
                    for node in above.numbers().map(|number| self.node(level + 1, number)) {
                        Stop::check(control)?;
                        node.children
                            .into_iter()
                            .chain(with_results.then_some(node.result))
                            .for_each(&mut mark);
                    }
                }
            }
            levels.push(Marks::new(bits));
        }
        levels.reverse();
        Ok(levels)
    }
}

/// A set of numbers that knows each one's rank, which is its number in the fresh table.
struct Marks {
    bits: Vec<u64>,
    /// How many are marked before each word.
    before: Vec<u32>,
    count: usize,
}

impl Marks {
    fn new(bits: Vec<u64>) -> Self {
        let (mut before, mut count) = (Vec::with_capacity(bits.len()), 0);
        for word in &bits {
            before.push(count);
            count += word.count_ones();
        }
        Self { bits, before, count: count as usize }
    }

    fn numbers(&self) -> impl Iterator<Item = u32> {
        self.bits.iter().zip(0u32..).flat_map(|(&word, at)| {
            let rest = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
            rest.take_while(|&word| word != 0).map(move |word| at * 64 + word.trailing_zeros())
        })
    }

    fn renumber(&self, number: u32) -> u32 {
        let at = number as usize / 64;
        self.before[at] + (self.bits[at] << (63 - number % 64)).count_ones()
    }
}
