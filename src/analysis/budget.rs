//! The bounds on an analysis.

use crate::engine::{Control, Error, Universe};

/// What a generation costs before any of its cells.
const OVERHEAD: u128 = 100;
/// A cell that is listed or followed on its own costs this many that the engine advances.
pub(super) const LISTED: u128 = 15;

/// How far to go before the answer is "unknown".
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub generations: u64,
    /// A unit is one live cell for one generation.
    pub work: u128,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { generations: 100_000, work: 200_000_000 }
    }
}

/// The work is spent, the run was cancelled, or the engine refused it.
pub(super) struct Stopped;

impl From<Error> for Stopped {
    fn from(_: Error) -> Self {
        Stopped
    }
}

pub(super) struct Budget<'a> {
    pub generations: u64,
    pub control: &'a Control,
    work: u128,
}

impl<'a> Budget<'a> {
    pub(super) fn new(limits: Limits, control: &'a Control) -> Self {
        Budget { generations: limits.generations, control, work: limits.work }
    }

    pub(super) fn spend(&mut self, work: u128) -> Result<(), Stopped> {
        self.control.check()?;
        self.work = self.work.checked_sub(work.saturating_add(OVERHEAD)).ok_or(Stopped)?;
        Ok(())
    }

    /// Advances by one generation, and returns the new population.
    pub(super) fn step(&mut self, universe: &mut Universe) -> Result<u128, Stopped> {
        universe.advance(1, self.control)?;
        let population = universe.population();
        self.spend(population)?;
        Ok(population)
    }

    /// A copy of `universe` at a later generation that has been paid for already.
    pub(super) fn replay(&self, universe: &Universe, generation: u64) -> Result<Universe, Stopped> {
        let mut later = universe.clone();
        later.advance(generation - universe.generation(), self.control)?;
        Ok(later)
    }

    /// The first generation in `from..=known` at which `holds` is true of the run from `start`.
    /// It is true at `known`, and once true it stays so.
    pub(super) fn earliest(
        &self,
        start: &Universe,
        from: u64,
        mut known: u64,
        holds: impl Fn(&Universe) -> Result<bool, Stopped>,
    ) -> Result<u64, Stopped> {
        let mut before = self.replay(start, from.min(known))?;
        if holds(&before)? {
            return Ok(before.generation());
        }
        while known - before.generation() > 1 {
            let probe = self.replay(&before, before.generation().midpoint(known))?;
            if holds(&probe)? {
                known = probe.generation();
            } else {
                before = probe;
            }
        }
        Ok(known)
    }
}
