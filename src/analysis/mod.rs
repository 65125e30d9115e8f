//! What a pattern is, and what becomes of it.
//!
//! The pattern runs a generation at a time ([`search`]). It may die, or come back to an earlier
//! shape. Failing that, its population may fall into a rhythm ([`trend`]), which is only a hint:
//! the cells are then split into objects that do not touch each other ([`islands`], [`objects`]),
//! whose paths must never meet ([`paths`]), or are tested for being a [`gun`]. Work is counted and
//! not timed ([`budget`]), so the answer is the same on every machine.

mod budget;
mod describe;
mod gun;
mod islands;
mod names;
mod objects;
mod paths;
mod pick;
mod search;
#[cfg(test)]
mod tests;
mod trend;

pub(crate) use budget::Limits;
pub(crate) use describe::figures;
pub(crate) use names::name_of;
pub(crate) use objects::Census;
pub(crate) use pick::object_at;

use crate::engine::{Control, Universe};
use crate::pattern::Builtin;
use crate::pattern::shape::Cycle;

/// A cell's x and y.
type Cell = (i64, i64);

#[derive(Clone)]
pub(crate) struct Report {
    /// The built-in pattern that this is, in any phase and orientation.
    pub name: Option<&'static Builtin>,
    pub fate: Fate,
    /// The generation from which the fate holds, or at which the search stopped.
    pub generation: u64,
    /// How many generations after the pattern's own that is.
    pub elapsed: u64,
    /// The objects that it consists of or settles into, or that a gun fires in one period.
    pub census: Census,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fate {
    /// A still life, an oscillator or a spaceship.
    Repeats {
        cycle: Cycle,
        apgcode: Option<String>,
    },
    /// `model` names the gun that it is or becomes.
    Gun {
        period: u64,
        model: Option<&'static str>,
    },
    Dies,
    /// Every object is back in its shape after `period`.
    Settles {
        period: u64,
        population: u128,
    },
    Unknown {
        growth: Option<Growth>,
    },
}

/// A steady rise in population, as a puffer has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Growth {
    pub cells: u64,
    pub period: u64,
}

/// Runs a copy of `universe` until its fate is known, a limit is reached or `control` is cancelled.
pub(crate) fn identify(universe: &Universe, limits: Limits, control: &Control) -> Report {
    let mut report = search::run(universe, budget::Budget::new(limits, control));
    report.name = report.name.or_else(|| name_of(universe));
    report
}

impl Report {
    /// What is known about `universe` when a search has only reached `generation`.
    pub(crate) fn so_far(universe: &Universe, generation: u64) -> Self {
        let generation = generation.max(universe.generation());
        let report = Report::new(universe, Fate::Unknown { growth: None }, generation);
        Report { name: name_of(universe), ..report }
    }

    fn new(start: &Universe, fate: Fate, generation: u64) -> Self {
        let elapsed = generation - start.generation();
        Report { name: None, fate, generation, elapsed, census: Census::default() }
    }
}
