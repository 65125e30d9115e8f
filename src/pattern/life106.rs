//! Life 1.06: the coordinates of one live cell on each line.

use std::io::{self, Write};

use super::lines::Text;
use super::reader::{Outcome, Reader, coordinates, quoted};
use super::resemblance::SAMPLE;
use super::writer::labelled_comments;
use super::{PatternRef, Problem, life105};
use crate::engine::Rule;

pub(super) fn read(text: Text, reader: &mut Reader) -> Outcome {
    let mut lines = text.filled_lines();
    reader.facts.skip_past(&mut lines, "#Life");
    reader.placed = true;
    for line in lines {
        if line.text.starts_with('#') {
            life105::directive(line, &mut reader.facts);
        } else if let Some(cell) = coordinates(line) {
            let (x, y) = cell?;
            reader
                .universe
                .set(x, y, true)
                .map_err(|error| Problem::refused(line.span(), error))?;
        } else {
            let message = format!("expected two whole numbers, not {}", quoted(line.text));
            reader.facts.reject(Problem::error(line.span(), message))?;
        }
    }
    Ok(())
}

/// Whether all of a text is pairs of numbers that are cells, with no line to say so. Unless its
/// name does, they have to lie as cells do: most of them near another, and not along a curve.
pub(super) fn is_bare_list(text: Text, is_named: bool) -> bool {
    let mut cells = text
        .filled_lines()
        .filter(|line| !line.text.starts_with('#') || !line.text.contains(char::is_alphabetic))
        .map(|line| coordinates(line)?.ok());
    let Some(sample) = cells.by_ref().take(SAMPLE).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let others = |at: usize| sample[..at].iter().chain(&sample[at + 1..]);
    let count = |test: fn(u64, u64) -> bool| {
        let has_other = |&(at, &(x, y)): &(usize, &(i64, i64))| {
            others(at).any(|other| test(other.0.abs_diff(x), other.1.abs_diff(y)))
        };
        sample.iter().enumerate().filter(has_other).count()
    };
    let lie_as_cells = || {
        sample.len() >= 3
            && count(|dx, dy| dx.max(dy) == 0) == 0
            && 2 * count(|dx, dy| dx.max(dy) <= 2) > sample.len()
            && (sample.len() <= 5 && count(|_, dy| dy == 0) > 0 || count(|dx, _| dx == 0) > 0)
    };
    !sample.is_empty() && (is_named || lie_as_cells()) && cells.all(|cell| cell.is_some())
}

pub(super) fn write(pattern: PatternRef, out: &mut dyn Write) -> io::Result<()> {
    let universe = pattern.universe;
    writeln!(out, "#Life 1.06")?;
    labelled_comments(pattern, None, "#D ", out)?;
    if *universe.rule() != Rule::default() {
        writeln!(out, "{}", life105::rule_line(universe.rule()))?;
    }
    universe.cells().try_for_each(|(x, y)| writeln!(out, "{x} {y}"))
}
