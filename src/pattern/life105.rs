//! Life 1.05: `#D` comments, a rule, and blocks of `.` and `*` that `#P x y` lines place.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::lines::{Line, Text};
use super::pen::Pen;
use super::reader::{Facts, Outcome, Reader, coordinates, hash_tag};
use super::writer::{labelled_comments, repeat};
use super::{Format, MAX_FILE_SIZE, PatternRef, Problem, WriteError, cells};
use crate::engine::{Control, Error, Rule};

/// The longest line that the format allows.
const BLOCK_WIDTH: u64 = 80;
/// After more empty rows than this, a new block is shorter than the dots.
const MAX_GAP: u64 = 8;

pub(super) fn read(text: Text, reader: &mut Reader) -> Outcome {
    let facts = &mut reader.facts;
    let mut lines = text.filled_lines();
    facts.skip_past(&mut lines, "#Life");
    let mut pen = Pen::new(&mut reader.universe, (0, 0), text.control);
    let (mut x, mut y) = (0, 0);
    for line in lines {
        let place = line.after("#P").filter(|rest| !rest.text.starts_with(char::is_alphabetic));
        if let Some(place) = place {
            let malformed =
                || Problem::error(line.span(), "expected a position such as `#P -3 10`");
            (x, y) = match place.text {
                "" => (0, 0),
                _ => coordinates(place).ok_or_else(malformed)??,
            };
            reader.placed |= !place.text.is_empty();
        } else if line.text.starts_with('#') {
            directive(line, facts);
        } else {
            cells::row(line, (x, y), false, &mut pen, facts)?;
            y += 1;
        }
    }
    Ok(())
}

/// Reads a rule or a comment, as Life 1.05 and 1.06 have them.
pub(super) fn directive(line: Line, facts: &mut Facts) {
    match hash_tag(line) {
        Some(('R', rule)) => facts.set_rule(rule),
        Some(('D', _)) => facts.labelled_comment(&line.text[2..]),
        _ => facts.hash_comment(line),
    }
}

/// The `#R` line. Survivals and births as `23/36` is the one spelling that old programs know.
pub(super) fn rule_line(rule: &Rule) -> String {
    let rule = rule.to_string();
    let counts = rule.strip_prefix('B').and_then(|rest| rest.split_once("/S"));
    match counts.filter(|(b, s)| b.bytes().chain(s.bytes()).all(|byte| byte.is_ascii_digit())) {
        Some((births, survivals)) => format!("#R {survivals}/{births}"),
        None => format!("#R {rule}"),
    }
}

pub(super) fn write(pattern: PatternRef, out: &mut dyn Write, control: &Control) -> io::Result<()> {
    let universe = pattern.universe;
    writeln!(out, "#Life 1.05")?;
    labelled_comments(pattern, None, "#D ", out)?;
    match universe.rule() {
        rule if *rule == Rule::default() => writeln!(out, "#N")?,
        rule => writeln!(out, "{}", rule_line(rule))?,
    }
    let Some(bounds) = universe.bounds() else { return Ok(()) };
    // The pattern is cut into upright strips, each a list of rows with a bit for each cell.
    let mut strips: BTreeMap<u64, Vec<(i64, u128)>> = BTreeMap::new();
    let (limit, mut gathered) = (universe.settings().max_memory, 0);
    for (x, y) in universe.cells() {
        control.check().map_err(WriteError::Engine)?;
        let column = x.abs_diff(bounds.x);
        let (rows, bit) = (strips.entry(column / BLOCK_WIDTH).or_default(), column % BLOCK_WIDTH);
        match rows.last_mut() {
            Some((row, bits)) if *row == y => *bits |= 1 << bit,
            _ => {
                rows.push((y, 1 << bit));
                gathered += 1;
            }
        }
        if 2 * gathered > MAX_FILE_SIZE {
            return Err(WriteError::TooLarge(Format::Life105).into());
        } else if gathered * size_of::<(i64, u128)>() > limit {
            return Err(WriteError::Engine(Error::Memory { limit }).into());
        }
    }
    for (strip, rows) in strips {
        for block in rows.chunk_by(is_same_block) {
            write_block(bounds.x.saturating_add_unsigned(strip * BLOCK_WIDTH), block, out)?;
        }
    }
    Ok(())
}

/// Whether two rows of a strip, each with its y, are near enough to be in one block.
pub(super) fn is_same_block<T>(above: &(i64, T), below: &(i64, T)) -> bool {
    below.0.abs_diff(above.0) <= MAX_GAP
}

fn write_block(left: i64, rows: &[(i64, u128)], out: &mut dyn Write) -> io::Result<()> {
    let margin = rows.iter().fold(0, |all, row| all | row.1).trailing_zeros();
    let mut next = rows[0].0;
    writeln!(out, "#P {} {next}", left + i64::from(margin))?;
    for &(y, bits) in rows {
        for _ in next..y {
            out.write_all(b".\n")?;
        }
        let mut bits = bits >> margin;
        while bits != 0 {
            let dead = bits.trailing_zeros();
            let live = (bits >> dead).trailing_ones();
            repeat(out, b'.', dead.into())?;
            repeat(out, b'*', live.into())?;
            bits >>= dead + live;
        }
        out.write_all(b"\n")?;
        next = y + 1;
    }
    Ok(())
}
