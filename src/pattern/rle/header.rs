//! The header line of an RLE file.

use std::ops::Range;

use crate::pattern::Problem;
use crate::pattern::lines::{Line, is_blank};
use crate::pattern::reader::{Facts, quoted, whole_number};
use crate::pattern::resemblance::looks_like_runs;

pub(crate) struct Header<'a> {
    /// The header alone, without `runs`.
    pub line: Line<'a>,
    pub size: Option<(u64, u64)>,
    pub rule: Option<Line<'a>>,
    /// Runs on the header's own line, as a chat leaves them.
    pub runs: Option<Line<'a>>,
    pub problems: Vec<Problem>,
    /// From the first of `x` and `y` to the end of the other's value, if nothing is between.
    size_span: Option<Range<usize>>,
}

impl<'a> Header<'a> {
    /// Whether a line starts as a header does. An `=` is in no run, so no runs start that way.
    pub(crate) fn starts(text: &str) -> bool {
        matches!(text.as_bytes(), [b'x' | b'X', ..])
            && text[1..].trim_start_matches(is_blank).starts_with('=')
    }

    /// Whether a line is a header beyond doubt, and not an assignment in some program.
    pub(crate) fn is_sound(line: Line) -> bool {
        Header::starts(line.text) && !line.text.ends_with([';', ',']) && {
            let header = Header::parse(line);
            header.size.is_some() && header.problems.is_empty()
        }
    }

    pub(super) fn parse(whole: Line<'a>) -> Self {
        let (line, runs) = split_runs(whole);
        let (mut sides, mut rule, mut problems) = ([None, None], None, Vec::new());
        for (key, value) in fields(line) {
            match key.text.to_ascii_lowercase().as_str() {
                "x" => sides[0] = Some((key, value)),
                "y" => sides[1] = Some((key, value)),
                "rule" | "rules" => rule = Some(value).filter(|rule| !rule.text.is_empty()),
                other if strsim::damerau_levenshtein(other, "rule") <= 2 => {
                    let message = format!("{} is not a field of the header", quoted(key.text));
                    let problem = Problem::error(key.span(), message);
                    problems.push(problem.replacing("Change it to `rule`", "rule"));
                }
                _ => {
                    let message = format!("the header's field {} is ignored", quoted(key.text));
                    problems.push(Problem::warning(key.span(), message));
                }
            }
        }
        let [width, height] = sides.map(|side| {
            let Some((_, value)) = side else {
                let message = "the header needs both sizes, as in `x = 3, y = 3, rule = B3/S23`";
                problems.push(Problem::error(line.span(), message));
                return None;
            };
            whole_number(value.text).or_else(|| {
                let message = format!("expected a whole number, not {}", quoted(value.text));
                problems.push(Problem::error(value.span(), message));
                None
            })
        });
        let size_span = sides[0].zip(sides[1]).and_then(|((x, _), (_, height))| {
            let span = x.start..height.span().end;
            let text = line.text.get(span.start - line.start..span.end - line.start)?;
            (text.matches('=').count() == 2).then_some(span)
        });
        Header { line, size: width.zip(height), rule, runs, problems, size_span }
    }

    /// Compares the stated size with that of the live cells, and of all cells `written` out.
    pub(super) fn check_size(&self, live: (u64, u64), written: (u64, u64), facts: &mut Facts) {
        let Some((width, height)) = self.size else { return };
        let span = self.size_span.clone().unwrap_or(self.line.span());
        let message = format!(
            "the header says {width} × {height}, but the pattern is {} × {}",
            live.0, live.1
        );
        let problem = if live.0 > width || live.1 > height {
            Problem::warning(span, message)
        } else if written.0 < width || written.1 < height {
            Problem::note(span, message)
        } else {
            return;
        };
        let size = format!("x = {}, y = {}", live.0, live.1);
        facts.report(match self.size_span {
            Some(_) => problem.replacing(format!("Change the header to {size}"), size),
            None => problem,
        });
    }
}

fn split_runs(line: Line<'_>) -> (Line<'_>, Option<Line<'_>>) {
    let text = line.text;
    let value = text.rfind('=').map_or(text, |at| text[at + 1..].trim_start_matches(is_blank));
    // A rule's name has at most a few words.
    let mut rests = value.match_indices(is_blank).take(4).map(|(at, _)| &value[at..]);
    let is_runs = |rest: &&str| {
        let first = rest.split_whitespace().next().unwrap_or("");
        first.contains(['$', '!']) && looks_like_runs(first)
    };
    match rests.find(is_runs) {
        Some(runs) => {
            let header = text[..text.len() - runs.len()].trim_end_matches(is_blank);
            (line.part(header), Some(line.part(runs.trim_start_matches(is_blank))))
        }
        None => (line, None),
    }
}

/// Each `key = value`. A value runs to the next key, because a rule may hold commas and spaces.
fn fields(line: Line<'_>) -> impl Iterator<Item = (Line<'_>, Line<'_>)> {
    let mut pieces = line.text.split('=').peekable();
    let mut key = pieces.next().unwrap_or(line.text).trim_matches(is_blank);
    std::iter::from_fn(move || {
        let piece = pieces.next()?.trim_end_matches(is_blank);
        let value = match pieces.peek() {
            Some(_) => piece.trim_end_matches(|c: char| c.is_ascii_alphabetic()),
            None => piece,
        };
        let this_key = std::mem::replace(&mut key, &piece[value.len()..]);
        let value = value.trim_matches(|c| is_blank(c) || matches!(c, ',' | ';' | '"'));
        Some((line.part(this_key), line.part(value)))
    })
}
