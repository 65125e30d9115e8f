//! The pictures that Bell's editor writes.
//!
//! A Bell file is a program of editor keys. Those of `;write` only move and draw, and look like
//! the pattern. This module has that subset; the workbench runs the rest.

use std::io::{self, Write};

use super::lines::{Line, Text, until_cancelled};
use super::pen::Pen;
use super::reader::{Facts, Outcome, Reader, append_digit, stray, whole_number};
use super::resemblance::is_prose;
use super::writer::{labelled_comments, one_line, repeat};
use super::{Metadata, PatternRef, Problem};
use crate::engine::{Control, MAX_GENERATION, Rule, Settings, Universe};

/// Rows wider than this are written with counts.
pub(crate) const DEFAULT_WIDTH: u64 = 79;
/// Bell's `;write` puts a count for more empty rows than this, which Golly reads as one row.
const MAX_GAP: u64 = 100;
/// Other ways of saving spell out the empty rows of a pattern up to this height.
const MAX_SPELLED_HEIGHT: u64 = 1 << 20;

/// How a picture is laid out.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// Where the cursor is when the keys start.
    pub cursor: (i64, i64),
    /// A wider row is written with counts.
    pub width: u64,
    pub counts_gaps: bool,
}

impl Style {
    /// The one that other programs read best.
    pub(super) fn portable(universe: &Universe) -> Self {
        let counts_gaps = universe.bounds().is_some_and(|it| it.height > MAX_SPELLED_HEIGHT);
        Style { cursor: (0, 0), width: DEFAULT_WIDTH, counts_gaps }
    }
}

pub(crate) const GAP_WARNING: &str =
    "Golly would misread the count that stands for a long gap between rows: use RLE";

/// Whether more rows in a row are empty than `;write` spells out.
pub(crate) fn has_long_gap(universe: &Universe) -> bool {
    let rows = || universe.runs().map(|run| run.1);
    universe.bounds().is_some_and(|bounds| bounds.height > MAX_GAP)
        && rows().zip(rows().skip(1)).any(|(above, below)| below.abs_diff(above) > MAX_GAP + 1)
}

/// Whether `text` only moves and draws, so that reading it needs no interpreter.
/// The answer means nothing once `control` is cancelled.
pub(crate) fn only_draws(text: &str, control: &Control) -> bool {
    body(Text::new(text, control))
        .all(|line| rule_command(line).is_some() || is_picture_line(line.text))
}

/// The lines from the first that is filled, without a title that stands above the header.
fn body(text: Text<'_>) -> impl Iterator<Item = Line<'_>> {
    let is_title =
        |line: &Line| is_prose(line.text) && !line.text.starts_with(['!', '#', ';', ':']);
    let below = text.filled_lines().find(|line| !is_title(line));
    let start = below.filter(|&line| header(line).is_some()).map_or(0, |line| line.span().start);
    text.lines().skip_while(move |line| line.text.is_empty() || line.span().start < start)
}

pub(super) fn is_picture_line(text: &str) -> bool {
    let keys = text.split(['!', '#']).next().unwrap_or(text);
    keys.bytes().all(|key| key.is_ascii_digit() || b".oO* hjkl@".contains(&key))
}

/// The name and the generation in `! "main" (cells 5 length 3 width 3 generation 0)`.
pub(super) fn header(line: Line<'_>) -> Option<(&str, Option<u64>)> {
    let quoted = line.after("!")?.text.strip_prefix('"')?;
    let (name, figures) = quoted.rsplit_once('"')?;
    let figures = line.part(figures.trim_start()).after("(cells")?.text;
    Some((name, whole_number(figures.trim_end_matches(')').split_whitespace().next_back()?)))
}

/// The argument of `;rules`, which may be cut down to `;ru`.
fn rule_command(line: Line<'_>) -> Option<Line<'_>> {
    let command = line.after(";").or_else(|| line.after(":"))?;
    let name = command.text.split_whitespace().next()?.to_ascii_lowercase();
    command.after(&name).filter(|_| name.len() >= 2 && "rules".starts_with(&name))
}

/// The rule string for the argument of `;rules`: two lists of counts, any rule, or nothing for Life.
pub(crate) fn rule_string(argument: &str) -> String {
    let lists = argument.split_once(',').or(argument.split_once([' ', '\t']));
    let (born, live) = lists.map_or((argument, ""), |(born, live)| (born.trim(), live.trim()));
    if argument.is_empty() {
        Rule::default().to_string()
    } else if born.bytes().chain(live.bytes()).all(|byte| byte.is_ascii_digit()) {
        format!("B{born}/S{live}")
    } else {
        argument.into()
    }
}

/// The name, author and comments in the lines of a program that start with `!` or `#`.
pub(crate) fn metadata(program: &str, settings: Settings, control: &Control) -> Metadata {
    let (mut reader, mut has_header) = (Reader::new(settings, control), false);
    let lines = Text::new(program, control).filled_lines();
    for line in lines.filter(|line| line.indent == 0 && line.text.starts_with(['!', '#'])) {
        comment(line, &mut has_header, &mut reader.facts);
    }
    reader.finish(Ok(())).pattern.into_parts().1
}

/// Keeps a line that starts with `!` or `#`. Only the first header counts as one.
fn comment(line: Line, has_header: &mut bool, facts: &mut Facts) {
    let Some((name, generation)) = header(line).filter(|_| !*has_header) else {
        return facts.labelled_comment(&line.text[1..]);
    };
    *has_header = true;
    facts.name = Some(name.to_owned()).filter(|name| !name.is_empty());
    facts.generation = generation.filter(|&number| number <= MAX_GENERATION).unwrap_or(0);
}

pub(super) fn read(text: Text, reader: &mut Reader) -> Outcome {
    let facts = &mut reader.facts;
    let mut pen = Pen::new(&mut reader.universe, (0, 0), text.control);
    // A space is a move, so only the indentation that all lines share is left out.
    let margin =
        body(text).filter(|line| !line.text.is_empty()).map(|line| line.indent).min().unwrap_or(0);
    let mut pointer = 0;
    let mut has_header = false;
    for line in body(text) {
        if let Some(argument) = rule_command(line) {
            facts.set_rule_as(&rule_string(argument.text), argument.span());
        } else if line.text.starts_with(['!', '#']) {
            comment(line, &mut has_header, facts);
        } else {
            reader.placed |= line.text.contains('@');
            let indent = line.indent.saturating_sub(margin) as u64;
            pen.run(indent, false).map_err(|error| Problem::refused(line.span(), error))?;
            if line.text.bytes().all(|key| b".oO* ".contains(&key)) {
                facts.picture_row(line, pen.position());
            }
            keys(line, &mut pen, &mut pointer, facts)?;
        }
    }
    Ok(())
}

/// Follows one line of keys. `pointer` is the column that a line feed returns to.
fn keys(line: Line, pen: &mut Pen, pointer: &mut i64, facts: &mut Facts) -> Outcome {
    let end = line.span().end;
    let mut count = None;
    for (span, key) in until_cancelled(line.characters(), pen.control).chain([(end..end, '\n')]) {
        if key.is_ascii_digit() {
            count = Some(append_digit(count.unwrap_or(0), key as u8));
            continue;
        }
        let count = count.take().unwrap_or(1);
        let (x, y) = pen.position();
        let done = match key {
            'o' | 'O' | '*' => pen.run(count, true),
            '.' | ' ' | 'l' => pen.run(count, false),
            'h' => pen.move_to(x.saturating_sub_unsigned(count), y),
            'j' => pen.move_to(x, y.saturating_add_unsigned(count)),
            'k' => pen.move_to(x, y.saturating_sub_unsigned(count)),
            '\n' => pen.move_to(*pointer, y.saturating_add_unsigned(count)),
            '@' => {
                *pointer = x;
                continue;
            }
            '!' | '#' => return pen.flush().map_err(|error| Problem::refused(line.span(), error)),
            _ => {
                facts.reject(stray(span, key, "a picture has only counts, moves and cells"))?;
                continue;
            }
        };
        done.map_err(|error| Problem::refused(span, error))?;
    }
    Ok(())
}

pub(super) fn write(
    pattern: PatternRef,
    Style { cursor, width, counts_gaps }: Style,
    out: &mut dyn Write,
    control: &Control,
) -> io::Result<()> {
    let universe = pattern.universe;
    let bounds = universe.bounds();
    let (columns, rows) = bounds.map_or((0, 0), |bounds| (bounds.width, bounds.height));
    writeln!(
        out,
        "! \"{}\" (cells {} length {rows} width {columns} generation {})",
        one_line(pattern.name.unwrap_or("")),
        universe.population(),
        universe.generation(),
    )?;
    labelled_comments(PatternRef { name: None, ..pattern }, None, "! ", out)?;
    if *universe.rule() != Rule::default() {
        writeln!(out, ";rules {}", universe.rule())?;
    }
    let Some(bounds) = bounds else { return Ok(()) };
    for (from, to, back, forth) in [(cursor.1, bounds.y, 'k', 'j'), (cursor.0, bounds.x, 'h', 'l')]
    {
        if to != from {
            write!(out, "{}{}", to.abs_diff(from), if to < from { back } else { forth })?;
        }
    }
    writeln!(out, "@!")?;

    let mut runs = until_cancelled(universe.runs(), control).peekable();
    let mut next_row = bounds.y;
    while let Some(&(_, y, _)) = runs.peek() {
        match y.abs_diff(next_row) {
            gap if counts_gaps && gap > MAX_GAP => writeln!(out, "{gap}")?,
            gap => out.write_all(&b".\n".repeat(gap as usize))?,
        }
        let row = std::iter::from_fn(|| runs.next_if(|run| run.1 == y));
        write_row(row.map(|(x, _, length)| (x.abs_diff(bounds.x), length)), width, out)?;
        next_row = y + 1;
    }
    Ok(())
}

/// Writes runs, each a column and a length.
fn write_row(
    mut runs: impl Iterator<Item = (u64, u64)>,
    width: u64,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (mut first, mut is_wide) = (Vec::new(), false);
    while !is_wide && let Some((start, length)) = runs.next() {
        first.push((start, length));
        is_wide = start + length > width;
    }
    let mut column = 0;
    for (start, length) in first.into_iter().chain(runs) {
        for (key, count) in [(b'.', start - column), (b'O', length)] {
            if is_wide && count >= 3 {
                write!(out, "{count}{}", char::from(key))?;
            } else {
                repeat(out, key, count)?;
            }
        }
        column = start + length;
    }
    out.write_all(b"\n")
}
