//! Plaintext: `!` comments, then a row of `.` and `O` on each line.

use std::io::{self, Write};

use super::lines::{Line, Text, strip_prefix, until_cancelled};
use super::pen::Pen;
use super::reader::{Facts, Outcome, Reader, stray};
use super::resemblance::is_prose;
use super::writer::{labelled_comments, repeat};
use super::{PatternRef, Problem};
use crate::engine::{Control, Rule};

pub(super) fn read(text: Text, reader: &mut Reader) -> Outcome {
    let is_comment = |line: &Line| line.text.starts_with(['!', '#']);
    let is_row = |line: &Line| !line.text.is_empty() && !is_comment(line);
    let first_row = text.lines().find(|line| is_row(line) && !is_prose(line.text));
    // With no row at all, prose is no title but a fault.
    let top = first_row.map_or(0, |line| line.start);
    let rows = text.lines().filter(|line| line.start >= top && is_row(line));
    // A picture without dots has spaces for its dead cells.
    let has_dots = rows.clone().any(|line| line.text.contains('.'));
    let margin = rows.map(|line| line.indent).min().unwrap_or(0);

    let facts = &mut reader.facts;
    let mut pen = Pen::new(&mut reader.universe, (0, 0), text.control);
    let mut y = 0;
    for line in text.lines() {
        if is_comment(&line) {
            comment(line, facts);
        } else if line.start < top {
            if is_row(&line) {
                facts.title(line, "!");
            }
        } else {
            let indent = line.indent.saturating_sub(margin);
            if has_dots && indent > 0 && is_row(&line) {
                let message = "this row is indented more than others, which is ignored: \
                               write `.` for a dead cell";
                facts.report(Problem::warning(line.span(), message));
            }
            let x = if has_dots { 0 } else { indent as i64 };
            row(line, (x, y), !has_dots, &mut pen, facts)?;
            y += 1;
        }
    }
    Ok(())
}

pub(super) fn comment(line: Line, facts: &mut Facts) {
    match line.after("!").map(|comment| comment.after("rule:")) {
        Some(Some(rule)) if facts.rule_span.is_none() => facts.set_rule(rule),
        Some(_) => facts.labelled_comment(&line.text[1..]),
        None => facts.hash_comment(line),
    }
}

/// Reads one row of a picture, which starts at `place`.
pub(super) fn row(
    line: Line,
    place: (i64, i64),
    allow_spaces: bool,
    pen: &mut Pen,
    facts: &mut Facts,
) -> Outcome {
    let failed = |error| Problem::refused(line.span(), error);
    pen.move_to(place.0, place.1).map_err(failed)?;
    if !line.text.is_empty() {
        facts.picture_row(line, place);
    }
    for (span, character) in until_cancelled(line.characters(), pen.control) {
        let alive = matches!(character, 'O' | 'o' | '*');
        if !(alive || character == '.' || allow_spaces && matches!(character, ' ' | '\u{a0}')) {
            let expected = "a row has `.` for a dead cell and `O` or `*` for a live one";
            let live = if line.text.contains('*') { "*" } else { "O" };
            let (title, text) = match character {
                '0' | 'X' | 'x' | '#' | '@' => ("Make it a live cell", live),
                '…' => ("Make it three dead cells", "..."),
                _ => ("Make it a dead cell", "."),
            };
            facts.reject(stray(span, character, expected).replacing(title, text))?;
        }
        pen.run(1, alive).map_err(failed)?;
    }
    pen.flush().map_err(failed)
}

pub(super) fn write(pattern: PatternRef, out: &mut dyn Write, control: &Control) -> io::Result<()> {
    let universe = pattern.universe;
    // The first `Rule:` counts, so ours must stand before a comment that looks like one.
    let mentions_rule = |comment: &String| strip_prefix(comment.trim_start(), "rule:").is_some();
    let states_rule =
        *universe.rule() != Rule::default() || pattern.comments.iter().any(mentions_rule);
    let rule = states_rule.then(|| format!("Rule: {}", universe.rule()));
    labelled_comments(pattern, rule, "!", out)?;
    let Some(bounds) = universe.bounds() else {
        // An empty file, or a lone dot, would be read back as text.
        return out.write_all(b"!\n.\n");
    };
    let mut runs = until_cancelled(universe.runs(), control).peekable();
    for row in 0..bounds.height {
        let mut column = 0;
        while let Some((x, _, length)) = runs.next_if(|run| run.1.abs_diff(bounds.y) == row) {
            repeat(out, b'.', x.abs_diff(bounds.x) - column)?;
            repeat(out, b'O', length)?;
            column = x.abs_diff(bounds.x) + length;
        }
        repeat(out, b'.', bounds.width - column)?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
