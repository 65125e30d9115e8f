//! What stepping back needs: a few snapshots, from which any earlier generation is computed again.

use std::sync::Arc;

use crate::engine::{Changes, Universe};

/// Snapshots that only save time. They thin out with age, so a recent generation is always near one.
const SHORTCUTS: usize = 24;
/// All snapshots, those of the user's edits included.
const MOMENTS: usize = 1000;
/// The snapshots take at most this many bytes, and at most one part in `SHARE` of the memory limit.
/// One is always kept, whatever its size.
const BYTES: usize = 128 << 20;
const SHARE: usize = 8;

#[derive(Clone)]
pub(super) struct Moment {
    pub(super) universe: Arc<Universe>,
    pub(super) changes: Changes,
    /// It does not follow from the moment before it, so it cannot be computed again.
    edited: bool,
    bytes: usize,
}

impl Moment {
    pub(super) fn new(universe: Arc<Universe>, changes: Changes, edited: bool) -> Self {
        Self { bytes: universe.memory(), universe, changes, edited }
    }

    pub(super) fn generation(&self) -> u64 {
        self.universe.generation()
    }
}

/// Moments in order of generation, each generation at most once.
#[derive(Clone, Default)]
pub(super) struct History(Vec<Moment>);

impl History {
    pub(super) fn push(&mut self, moment: Moment) {
        let budget = BYTES.min(moment.universe.settings().max_memory / SHARE);
        self.0.push(moment);
        while self.0.len() > 1 && self.is_over(budget) {
            let index = self.least_useful_shortcut().unwrap_or(0);
            self.0.remove(index);
        }
    }

    /// Forgets what came after `target`, and takes out the latest moment at or before it, or
    /// failing that the earliest one.
    pub(super) fn rewind(&mut self, target: u64) -> Option<Moment> {
        let reached = self.0.partition_point(|moment| moment.generation() <= target);
        self.0.truncate(reached.max(1));
        self.0.pop()
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(|moment| moment.bytes).sum()
    }

    pub(super) fn holds(&self, universe: &Arc<Universe>) -> bool {
        self.0.iter().rev().any(|moment| Arc::ptr_eq(&moment.universe, universe))
    }

    fn is_over(&self, budget: usize) -> bool {
        self.0.len() > MOMENTS
            || self.0.iter().filter(|moment| !moment.edited).count() > SHORTCUTS
            || self.bytes() > budget
    }

    /// The one whose loss leaves the smallest gap for its age.
    fn least_useful_shortcut(&self) -> Option<usize> {
        let last = self.0.len() - 1;
        let generation = |index: usize| self.0[index.min(last)].generation();
        let worth = |index: usize| {
            let gap = generation(index + 1) - generation(index - 1);
            gap as f64 / (generation(last) - generation(index) + 1) as f64
        };
        (1..=last)
            .filter(|&index| !self.0[index].edited)
            .min_by(|&a, &b| worth(a).total_cmp(&worth(b)))
    }
}
