//! Life 1.06: the coordinates of one live cell on each line.

use std::io::{self, Write};

use super::lines::Text;
use super::reader::{Outcome, Reader, coordinates, quoted};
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

pub(super) fn write(pattern: PatternRef, out: &mut dyn Write) -> io::Result<()> {
    let universe = pattern.universe;
    writeln!(out, "#Life 1.06")?;
    labelled_comments(pattern, None, "#D ", out)?;
    if *universe.rule() != Rule::default() {
        writeln!(out, "{}", life105::rule_line(universe.rule()))?;
    }
    universe.cells().try_for_each(|(x, y)| writeln!(out, "{x} {y}"))
}
