//! Life 1.06: the coordinates of one live cell on each line.

use std::io::{self, Write};

use super::lines::filled_lines;
use super::reader::{Outcome, Reader, coordinates, quoted};
use super::write::labelled_comments;
use super::{Pattern, Problem, life105};
use crate::engine::Rule;

pub(super) fn read(text: &str, reader: &mut Reader) -> Outcome {
    let mut lines = filled_lines(text);
    reader.facts.skip_past(&mut lines, "#Life");
    reader.placed = true;
    for line in lines {
        if line.text.starts_with('#') {
            life105::directive(line, &mut reader.facts);
        } else if let Some(cell) = coordinates(line) {
            let (x, y) = cell?;
            reader.universe.set(x, y, true).map_err(|error| Problem::error(line.span(), error))?;
        } else {
            let message = format!("expected two whole numbers, not {}", quoted(line.text));
            reader.facts.reject(Problem::error(line.span(), message))?;
        }
    }
    Ok(())
}

pub(super) fn write(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    let universe = &pattern.universe;
    writeln!(out, "#Life 1.06")?;
    labelled_comments(pattern.name.as_deref(), pattern, None, "#D ", out)?;
    if *universe.rule() != Rule::default() {
        writeln!(out, "{}", life105::rule_line(universe.rule()))?;
    }
    universe.cells().try_for_each(|(x, y)| writeln!(out, "{x} {y}"))
}
