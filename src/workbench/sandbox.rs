//! Running a program that is only opened: it gets no files, and a measure of fuel.

use std::sync::Arc;
use std::time::Duration;

use super::Workbench;
use super::fault::Fault;
use super::input::Source;
use crate::engine::{Control, Error, Rule, Settings, Universe};
use crate::pattern::{Parsed, Pattern, Problem, bell};

const FUEL: u64 = 4_000_000;
/// A long program gets this much more for each byte, so that drawing alone never runs out.
const FUEL_PER_BYTE: u64 = 4;
const MAX_MEMORY: usize = 256 << 20;

/// The fuel that a program gets when its caller has no budget of its own.
pub(crate) fn fuel_for(program: &str) -> u64 {
    FUEL + FUEL_PER_BYTE * program.len() as u64
}

/// Whether a Bell file is more than the picture reader can follow.
pub(crate) fn needs_interpreter(text: &str, control: &Control) -> bool {
    // Only the interpreter knows the tab stops.
    let starts_with_tab = |line: &str| line.trim_start_matches(' ').starts_with('\t');
    let mut lines = text.lines().take_while(|_| !control.is_cancelled());
    // A tab before the first comment too is the indentation of a paste.
    let is_indented = text.trim_start_matches(['\n', '\r']).starts_with("\t!");
    !bell::only_draws(text, control) || !is_indented && lines.any(starts_with_tab)
}

/// The object `main` as a program leaves it. What the program uses is taken from `fuel`, and
/// running out is one of its problems. The only `Err` is [`Error::Cancelled`].
pub(crate) fn run_program(
    text: &str,
    settings: Settings,
    fuel: &mut u64,
    control: &Control,
) -> Result<Parsed, Error> {
    let mut bench = Workbench::sandbox((*fuel).into(), settings);
    let source = Source { name: Some(String::new()), text: text.to_owned(), trusted: false };
    bench.attempt(|bench| bench.play_file(source, true));
    while bench.busy() && bench.failure.is_none() {
        bench.work(Duration::MAX, control);
        bench.output.clear();
    }
    *fuel = bench.fuel.map_or(0, |left| left as u64);
    let problems = bench.failure.take().map(|failure| {
        let start = failure.location.map_or(0..0, |location| location.range);
        let command = text[start.clone()].trim_end();
        let length =
            command.len().max(text[start.start..].chars().next().map_or(0, char::len_utf8));
        let span = start.start..start.start + length;
        match failure.fault {
            Fault::Engine(error) => Problem::refused(span, error),
            fault => Problem::error(span, fault),
        }
    });
    let (universe, metadata) = (bench.universe(), bell::metadata(text, settings, control));
    drop(bench);
    control.check()?;
    let mut pattern = Pattern::from_parts(Arc::unwrap_or_clone(universe), &metadata);
    pattern.universe.configure(settings);
    Ok(Parsed::new(pattern, problems.into_iter().collect()))
}

impl Workbench {
    pub(super) fn sandbox(fuel: u128, settings: Settings) -> Self {
        let mut universe = Universe::new(Rule::default());
        universe
            .configure(Settings { max_memory: settings.max_memory.min(MAX_MEMORY), ..settings });
        Self { fuel: Some(fuel), ..Self::batch(universe) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
