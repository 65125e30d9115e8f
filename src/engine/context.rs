//! One run of a universe, as each algorithm sees it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::allowance::Allowance;
use super::kernel::Kernel;
use super::{Algorithm, Control, Rule};

/// How long a thread waits for the others before it sleeps.
const SPIN: Duration = Duration::from_micros(100);

/// Where a run is, where it is going and what it may use.
pub(super) struct RunContext<'a> {
    /// The generation that the cells are at. An algorithm keeps this true, after an error too.
    pub(super) generation: u64,
    pub(super) target: u64,
    pub(super) rule: &'a Rule,
    pub(super) kernel: Kernel<'a>,
    pub(super) engine: Algorithm,
    pub(super) threads: usize,
    /// For the cells and all that runs them.
    pub(super) allowance: Allowance<'a>,
    /// Whether this is only a part of the universe, whose progress is not reported.
    pub(super) partial: bool,
}

impl<'a> RunContext<'a> {
    pub(super) fn control(&self) -> &'a Control {
        self.allowance.control
    }

    pub(super) fn remaining(&self) -> u64 {
        self.target - self.generation
    }

    pub(super) fn parity(&self) -> usize {
        self.kernel.parity(self.generation)
    }

    /// Records that the cells have moved on.
    pub(super) fn pass(&mut self, generations: u64) {
        // Checked in optimised builds too, where `remaining` would wrap and the cells be wrong.
        assert!(generations <= self.remaining(), "a run went past its target");
        self.generation += generations;
        if !self.partial {
            self.control().report(self.generation);
        }
    }

    /// The context of a part of the universe that runs ahead on one thread.
    pub(super) fn aside(&self, generations: u64, allowance: Allowance<'a>) -> Self {
        Self {
            target: self.generation + generations,
            threads: 1,
            allowance,
            partial: true,
            ..*self
        }
    }

    /// Skips whole periods of a universe that is known to repeat.
    pub(super) fn skip_periods(&mut self, period: u64) {
        self.pass(self.remaining() / period * period);
    }

    /// Does `work` with a target at most `generations` ahead.
    pub(super) fn stretch<T>(&mut self, generations: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let target = self.target;
        self.target = self.generation + generations.min(self.remaining());
        let outcome = work(self);
        self.target = target;
        outcome
    }
}

/// Does `work` on each part, the first on this thread and the others on the shared pool.
pub(super) fn in_parallel<P: Send>(mut parts: impl Iterator<Item = P>, work: impl Fn(P) + Sync) {
    let Some(first) = parts.next() else { return };
    let mut others = parts.peekable();
    if others.peek().is_none() {
        return work(first);
    }
    let (work, busy) = (&work, &AtomicUsize::new(0));
    rayon::in_place_scope(|scope| {
        for part in others {
            busy.fetch_add(1, Ordering::Relaxed);
            scope.spawn(move |_| {
                work(part);
                busy.fetch_sub(1, Ordering::Relaxed);
            });
        }
        work(first);
        // The others are about to finish, and to sleep and be woken would take longer.
        let began = Instant::now();
        while busy.load(Ordering::Relaxed) > 0 && began.elapsed() < SPIN {
            std::hint::spin_loop();
        }
    });
}
