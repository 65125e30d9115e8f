//! What an analysis has found.

use super::objects::Census;
use crate::engine::Universe;
use crate::pattern::Builtin;
use crate::pattern::shape::Cycle;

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

impl Report {
    pub(super) fn new(start: &Universe, fate: Fate, generation: u64) -> Self {
        let elapsed = generation - start.generation();
        Report { name: None, fate, generation, elapsed, census: Census::default() }
    }
}
