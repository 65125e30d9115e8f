//! The bounds on work.
//!
//! A program that is only opened gets no files and a measure of fuel. A unit of fuel is a command,
//! or about as much work as one, so a file loads or fails in the same way on every machine.

use super::Workbench;
use super::cells::MAX_CELLS;
use super::fault::{Fault, Result};
use super::history::MAX_TOGGLES;
use crate::engine::{Rule, Settings, Universe};

const FUEL: u128 = 4_000_000;
/// A long program gets this much more for each byte, so that drawing alone never runs out.
const FUEL_PER_BYTE: u128 = 4;
/// Copying, counting or advancing an object costs one unit for this many cells.
const CELLS_PER_UNIT: u128 = 4;
/// Reading a command costs one more unit for this many bytes.
pub(super) const BYTES_PER_UNIT: u128 = 16;
const MAX_MEMORY: usize = 256 << 20;

pub(super) fn fuel_for(program: &str) -> u128 {
    FUEL + FUEL_PER_BYTE * program.len() as u128
}

impl Workbench {
    pub(super) fn sandbox(fuel: u128, settings: Settings) -> Self {
        let mut universe = Universe::new(Rule::default());
        universe
            .configure(Settings { max_memory: settings.max_memory.min(MAX_MEMORY), ..settings });
        Self { fuel: Some(fuel), ..Self::batch(universe) }
    }

    pub(super) fn spend(&mut self, units: u128) -> Result<()> {
        if let Some(fuel) = &mut self.fuel {
            *fuel = fuel.checked_sub(units).ok_or(Fault::OutOfFuel)?;
        }
        Ok(())
    }

    /// Pays for cells that are handled one by one. Too many are refused outside a sandbox too.
    pub(super) fn spend_on_cells(&mut self, cells: u128) -> Result<()> {
        if cells > MAX_CELLS {
            return Err(Fault::TooManyCells(cells));
        }
        self.spend(cells)?;
        // So many are painted on a copy.
        if cells > MAX_TOGGLES as u128 { self.spend_on_object() } else { Ok(()) }
    }

    /// Pays for one pass over the current object.
    pub(super) fn spend_on_object(&mut self) -> Result<()> {
        self.spend_on_generations(1)
    }

    pub(super) fn spend_on_generations(&mut self, generations: u64) -> Result<()> {
        if self.fuel.is_none() {
            return Ok(());
        }
        let each = 1 + self.objects.current().universe().population() / CELLS_PER_UNIT;
        self.spend(each.saturating_mul(generations.into()))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::engine::Control;

    #[test]
    fn a_run_that_is_watched_ends_with_the_fuel() {
        for fuel in 20..30 {
            let mut bench = Workbench::sandbox(fuel, Settings::default());
            bench.batch = false;
            bench.feed("3oG");
            (0..100).for_each(|_| bench.work(Duration::ZERO, &Control::default()));
            assert!(!bench.busy() && bench.take_error().is_some(), "with {fuel}");
        }
    }
}
