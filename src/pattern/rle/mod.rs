//! RLE: `#` comments, a header such as `x = 3, y = 3, rule = B3/S23`, then runs such as `2bo$3o!`.

mod body;
mod header;
mod pieces;
mod write;

pub(crate) use header::Header;
pub(super) use write::{respell_rule, rewrap, write};

use super::detect::{is_prose, looks_like_runs};
use super::lines::{Line, filled_lines, lines, strip_prefix};
use super::reader::{Facts, Outcome, Reader, States, coordinates, hash_tag};
use super::rewrite::Layout;
use super::{Problem, Severity};
use crate::engine::Rule;
use body::Body;

/// What stands above the runs.
struct Preamble<'a> {
    /// Comments and titles.
    remarks: Vec<Line<'a>>,
    header: Option<Header<'a>>,
}

/// Splits a file into its preamble and the lines from the first run on.
fn split(text: &str) -> (Preamble<'_>, impl Iterator<Item = Line<'_>> + Clone) {
    let mut lines = filled_lines(text).peekable();
    let is_remark = |line: &Line| {
        line.text.starts_with('#') || !(Header::starts(line.text) || looks_like_runs(line.text))
    };
    // Above a header anything is a remark. Without one, only prose is: the rest may be broken runs.
    let has_header = lines.clone().find(|line| !is_remark(line));
    let has_header = has_header.is_some_and(|line| Header::starts(line.text));
    let mut remarks = Vec::new();
    while let Some(line) = lines.next_if(|line| {
        is_remark(line) && (has_header || line.text.starts_with('#') || is_prose(line.text))
    }) {
        remarks.push(line);
    }
    let header = lines.next_if(|_| has_header).map(Header::parse);
    let same_line = header.as_ref().and_then(|header| header.runs);
    (Preamble { remarks, header }, same_line.into_iter().chain(lines))
}

/// The lines of runs, with the comments among them, up to and with the `!`.
fn body_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut is_closed = false;
    split(text).1.map_while(move |line| {
        let is_past = is_closed || Header::starts(line.text);
        let close = line.text.find('!').filter(|_| !line.text.starts_with('#'));
        is_closed = close.is_some();
        (!is_past).then(|| line.part(close.map_or(line.text, |at| &line.text[..=at])))
    })
}

/// Where the `!` of the first pattern ends, if it has one.
pub(crate) fn end(text: &str) -> Option<usize> {
    let last = body_lines(text).filter(|line| !line.text.starts_with('#')).last()?;
    last.text.ends_with('!').then(|| last.span().end)
}

/// Where the line starts with which a second pattern begins, counting the comments just above it.
pub(crate) fn next_pattern(text: &str) -> Option<usize> {
    // Most files have only one, and that shows without going through their runs.
    memchr::memchr_iter(b'=', text.as_bytes()).nth(3)?;
    let end = end(text)?;
    let mut first_comment = None;
    for line in lines(&text[end..]).skip(1) {
        if Header::is_sound(line) {
            let start = end + first_comment.unwrap_or(line.start);
            return text[..start].rfind(['\n', '\r']).map(|at| at + 1);
        }
        first_comment = line.text.starts_with('#').then(|| first_comment.unwrap_or(line.start));
    }
    None
}

pub(super) fn layout(text: &str) -> Layout<'_> {
    let Preamble { mut remarks, header } = split(text).0;
    remarks.retain(|&line| line.after("#CXRLE").is_some() || stated_corner(line).is_some());
    let cells = header.map(|header| header.line.span());
    let mut layout = Layout { cells, comments: Vec::new(), figures: remarks };
    for line in body_lines(text) {
        layout.comments.extend(line.text.starts_with('#').then_some(line.text));
        layout.include(line.span());
    }
    layout
}

/// The position of `#P x y` or `#R x y`.
fn stated_corner(line: Line) -> Option<Outcome<(i64, i64)>> {
    hash_tag(line)
        .filter(|(tag, _)| matches!(tag, 'P' | 'R'))
        .and_then(|(_, rest)| coordinates(rest))
}

pub(super) fn read(text: &str, reader: &mut Reader) -> Outcome {
    let (Preamble { remarks, header }, lines) = split(text);
    if let Some(line) = remarks.iter().find(|line| line.after("#MCell").is_some()) {
        let message = "MCell files are not supported: open it in Golly and save it as RLE";
        return Err(Problem::error(line.span(), message));
    }
    if header.is_none() && lines.clone().next().is_none() {
        let span = remarks.last().map_or(0..0, Line::span);
        return Err(Problem::error(span, "there is no pattern here: RLE needs a header or runs"));
    }
    let position = read_preamble(&remarks, header.as_ref(), &mut reader.facts)?;
    let size = header.as_ref().and_then(|header| header.size);
    let grid = reader.facts.rule.grid().map(|grid| grid.bounds());
    reader.placed = position.is_some();

    // Golly centres the header's rectangle in a bounded grid. A header that is missing or wrong
    // leaves the cells on the open plane, to be centred by their true size afterwards.
    let centred = grid.zip(size).filter(|_| !reader.placed).and_then(|(grid, (width, height))| {
        let fits = (1..=grid.width).contains(&width) && (1..=grid.height).contains(&height);
        fits.then_some((-((width / 2) as i64), -((height / 2) as i64)))
    });
    if let Some(corner) = centred {
        let mut attempt = Reader { facts: reader.facts.clone(), ..Reader::new(reader.settings) };
        let rule = reader.facts.rule.clone();
        if let Ok(body) = read_body(text, lines.clone(), corner, rule, &mut attempt) {
            *reader = Reader { placed: true, ..attempt };
            check_end(&body, header.as_ref(), &mut reader.facts);
            return Ok(());
        }
    }
    let rule = &reader.facts.rule;
    let rule = if reader.placed { rule.clone() } else { rule.with_grid(None) };
    let corner = position.unwrap_or((0, 0));
    let body = read_body(text, lines, corner, rule, reader)?;
    check_end(&body, header.as_ref(), &mut reader.facts);
    if let Some(header) = header.filter(|_| !reader.facts.has(Severity::Error)) {
        let live = reader.universe.bounds().map_or((0, 0), |bounds| {
            (
                bounds.x.abs_diff(corner.0) + bounds.width,
                bounds.y.abs_diff(corner.1) + bounds.height,
            )
        });
        // The marks that a History rule leaves on dead cells count too.
        let live = if reader.facts.states == States::History { body.size } else { live };
        header.check_size(live, body.size, &mut reader.facts);
    }
    Ok(())
}

/// Takes the facts from above the runs, and returns the position if one is stated.
fn read_preamble(
    remarks: &[Line],
    header: Option<&Header>,
    facts: &mut Facts,
) -> Outcome<Option<(i64, i64)>> {
    let (mut position, mut rule) = (None, None);
    for &line in remarks {
        if let Some(fields) = line.after("#CXRLE") {
            position = read_extension(fields, facts)?.or(position);
            continue;
        }
        match (stated_corner(line), hash_tag(line)) {
            (Some(corner), _) => position = Some(corner?),
            (_, Some(('R', rest))) if !rest.text.is_empty() => rule = Some(rest),
            _ if line.text.starts_with('#') => facts.hash_comment(line),
            _ => facts.title(line, "#C "),
        }
    }
    if let Some(header) = header {
        header.problems.iter().for_each(|problem| facts.report(problem.clone()));
        rule = header.rule.or(rule);
    }
    if let Some(rule) = rule {
        facts.set_rule(rule);
    }
    Ok(position)
}

/// Reads `Pos=x,y Gen=n`.
fn read_extension(fields: Line, facts: &mut Facts) -> Outcome<Option<(i64, i64)>> {
    // A value runs to the next key, so that spaces may stand anywhere in it.
    let value = |key: &str| {
        let mut starts = fields.text.char_indices().map(|(at, _)| &fields.text[at..]);
        let rest =
            starts.find_map(|rest| strip_prefix(rest, key)?.trim_start().strip_prefix('='))?;
        let next_key = rest.find('=').map(|at| rest[..at].trim_end());
        let value = next_key.map_or(rest, |text| text.trim_end_matches(char::is_alphabetic));
        Some(fields.part(value.trim().trim_end_matches(',')))
    };
    if let Some(generation) = value("gen") {
        facts.set_generation(generation);
    }
    let Some(position) = value("pos") else { return Ok(None) };
    let malformed = || Problem::error(position.span(), "expected a position such as `Pos=-3,10`");
    coordinates(position).ok_or_else(malformed)?.map(Some)
}

fn read_body<'a>(
    text: &'a str,
    lines: impl Iterator<Item = Line<'a>> + Clone,
    corner: (i64, i64),
    rule: Rule,
    reader: &mut Reader,
) -> Outcome<Body> {
    reader.universe.set_rule(rule).map_err(|error| Problem::error(0..0, error))?;
    let shared =
        lines.clone().next().and_then(|first| pieces::read(text, first.start, corner, reader));
    shared.unwrap_or_else(|| body::read(lines, corner, reader))
}

fn check_end(body: &Body, header: Option<&Header>, facts: &mut Facts) {
    if body.is_closed {
        return;
    }
    let end = body.end.or(header.map(|header| header.line.span().end)).unwrap_or(0);
    let rows = header.and_then(|header| header.size).map_or(0, |(_, height)| height);
    let message = match body.size.1 {
        read if read < rows => format!(
            "the pattern has no final `!` and only {read} of its {rows} rows: it may be cut short"
        ),
        _ => "the pattern has no final `!`".into(),
    };
    let text = if body.end.is_some() { "!" } else { "\n!" };
    facts.report(Problem::warning(end..end, message).replacing("Add the final `!`", text));
}
