//! Telling the formats apart, and pattern files from ordinary text.
//!
//! The first line that is not a comment decides. A few lines of title may stand above it, but then
//! it takes better evidence. The tests allow for faults, so that a broken pattern file gets its
//! reader's errors and is not played as text.

use std::path::Path;

use super::lines::{Line, Text, filled_lines};
use super::reader::{coordinates, hash_tag};
use super::resemblance::{SAMPLE, is_cell, is_mostly, is_prose, is_run, looks_like_runs};
use super::rle::Header;
use super::{Format, apgcode, bell};
use crate::engine::Control;

/// How many lines that are neither comment nor pattern may stand above a pattern.
const MAX_TITLES: usize = 4;

/// What the lines above say about the one in hand.
#[derive(Default)]
struct Above {
    titles: usize,
    /// A comment such as `#N Glider`.
    tag: bool,
    /// A `#P x y`, as RLE and Life 1.05 both have.
    position: bool,
    /// A comment that starts with `!`.
    bang: bool,
    /// `!Name:`, which only Plaintext has.
    name: bool,
}

/// The format of `text`, or `None` for ordinary text. It looks only at the start.
pub(crate) fn detect(text: &str) -> Option<Format> {
    by_content(Text::new(text, &Control::default()))
}

fn by_content(text: Text) -> Option<Format> {
    let mut above = Above::default();
    let mut lines = text.filled_lines();
    while let Some(line) = lines.next() {
        if let Some(format) = marker(line) {
            return Some(format);
        } else if line.text.starts_with('#') {
            match hash_tag(line) {
                Some(('P', rest)) => above.position |= coordinates(rest).is_some(),
                Some(_) => above.tag |= !line.text.starts_with("#I "),
                None => above.tag |= line.after("#CXRLE").is_some(),
            }
        } else if let Some(comment) = line.after("!") {
            above.bang = true;
            above.name |=
                comment.after("name:").is_some() && line.text[1..].starts_with(['N', 'n']);
        } else if let Some(format) = data(line, lines.clone(), &above) {
            return Some(format);
        } else if above.titles == MAX_TITLES {
            break;
        } else {
            above.titles += 1;
        }
    }
    above.name.then_some(Format::Cells)
}

/// A file's format. The content decides. If it shows no format, or could be Bell's, the name does.
/// The result means nothing once `control` is cancelled.
pub(crate) fn recognize(text: &str, path: &Path, control: &Control) -> Option<Format> {
    let named = Format::from_path(path);
    let yields = |format| named == Some(Format::Bell) && could_be_keys(text, format);
    by_content(Text::new(text, control)).filter(|&format| !yields(format)).or(named)
}

/// Whether a text that looks like `format` is a bare picture or bare runs, as commands can be too.
pub(crate) fn could_be_keys(text: &str, format: Format) -> bool {
    let is_header = |line: &str| line.trim_start().starts_with(['x', 'X']) && line.contains('=');
    format == Format::Cells || format == Format::Rle && !text.lines().any(is_header)
}

/// A line that names its format.
fn marker(line: Line) -> Option<Format> {
    match line.after("#Life").map(|version| version.text) {
        Some(version) if version.starts_with("1.05") => Some(Format::Life105),
        Some(version) if version.starts_with("1.06") => Some(Format::Life106),
        _ if line.after("[M2]").is_some() => Some(Format::Macrocell),
        // The RLE reader refuses these by name.
        _ if line.after("#MCell").is_some() => Some(Format::Rle),
        _ => bell::header(line).map(|_| Format::Bell),
    }
}

fn data<'a>(
    line: Line<'a>,
    rest: impl Iterator<Item = Line<'a>> + Clone,
    above: &Above,
) -> Option<Format> {
    let mut rest = rest.filter(|line| !line.text.starts_with(['#', '!']));
    let is_first = above.titles == 0;
    if Header::starts(line.text) {
        let has_runs = rest.next().is_some_and(|next| looks_like_runs(next.text));
        let has_rule = line.text.contains("rule") && line.text.contains('/');
        let is_rle = has_runs || Header::is_sound(line) && (is_first || has_rule);
        return is_rle.then_some(Format::Rle);
    }
    if apgcode::looks_like(line.text) && rest.clone().next().is_none() {
        return Some(Format::Apgcode);
    }
    let rows = std::iter::once(line).chain(rest).take(SAMPLE).map(|line| line.text);
    if above.bang && !above.name && is_first && rows.clone().any(is_bell) {
        let is_bell_file = is_bell(line.text) || is_mostly(line.text, is_cell, 1.0);
        return is_bell_file.then_some(Format::Bell);
    }
    if is_picture(rows.clone(), above) {
        return Some(if above.position { Format::Life105 } else { Format::Cells });
    }
    if above.name && is_first {
        return Some(if is_bell(line.text) { Format::Bell } else { Format::Cells });
    }
    is_bare_rle(rows, above).then_some(Format::Rle)
}

fn is_picture<'a>(rows: impl Iterator<Item = &'a str> + Clone, above: &Above) -> bool {
    let (mut count, mut dots, mut live, mut letters, mut spaces, mut others) = (0, 0, 0, 0, 0, 0);
    for row in rows {
        if is_prose(row) || count == 0 && !is_mostly(row, is_cell, 0.5) {
            // Plaintext has nothing below its rows, so this is text that starts with a picture.
            return count > 0 && (above.bang || above.position);
        }
        count += 1;
        for character in row.chars().take(50 * SAMPLE) {
            *match character {
                '.' => &mut dots,
                'O' | 'o' | '*' => &mut live,
                ' ' => &mut spaces,
                _ => &mut others,
            } += 1;
            letters += usize::from(character == 'O');
        }
    }
    let cells = dots + live;
    if above.bang || above.position {
        return cells > others;
    }
    let has_ground = dots > 0 || letters == live && others == 0 && above.titles == 0;
    live > 0 && has_ground && spaces == 0 && others * 8 <= cells && (above.titles == 0 || count > 1)
}

/// Whether a line has keys that only Bell's files have: counted cells, the pointer, a command.
fn is_bell(text: &str) -> bool {
    let keys = text.split('!').next().unwrap_or(text);
    let is_key = |c: char| is_cell(c) || c.is_ascii_digit() || "hjkl@".contains(c);
    // A lone `0` is more likely a mistyped `O` than a count.
    let has_count = keys.contains(|c| matches!(c, '1'..='9')) && keys.contains(is_cell);
    let is_drawing = is_mostly(keys, is_key, 1.0) && (has_count || keys.ends_with('@'));
    let after_count = keys.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
    let is_loop = after_count.starts_with('<') && after_count.len() < keys.len();
    let is_macro = keys.starts_with('<') && text.ends_with(">!");
    let is_command = [";rules ", ";set ", ";create "].iter().any(|name| keys.starts_with(name));
    is_drawing || is_loop || is_macro || is_command
}

/// Whether a text starts as a Bell program does, and not as one in lex or Lisp.
pub(crate) fn starts_with_keys(text: &str) -> bool {
    let is_key = |c: char| is_cell(c) || c.is_ascii_digit() || "hjklyubn@<>,".contains(c);
    let is_drawing = |text: &str| text.contains(is_cell) && is_mostly(text, is_key, 1.0);
    filled_lines(text).next().is_some_and(|line| is_bell(line.text) || is_drawing(line.text))
}

/// RLE without a header.
fn is_bare_rle<'a>(mut rows: impl Iterator<Item = &'a str>, above: &Above) -> bool {
    let mut runs = String::new();
    let mut is_closed = false;
    while let Some(row) = rows.next().filter(|_| !is_closed) {
        let (row, after) = row.split_once('!').map_or((row, None), |(a, b)| (a, Some(b)));
        if is_prose(row) || !is_mostly(row, is_run, 0.5) {
            return false;
        }
        runs.extend(row.chars().take(SAMPLE));
        is_closed = after.is_some();
    }
    let has_live = runs.contains(['o', 'O']);
    let has_rows = runs.contains('$');
    if above.tag || above.position {
        return has_live || has_rows && is_closed;
    }
    if above.titles > 0 {
        return has_live && has_rows && is_closed && runs.chars().all(is_run);
    }
    // "boo!" and "Bob" are words, and "$5 or $10" is a price.
    let has_count = runs.contains(|c: char| c.is_ascii_digit());
    let is_clean = runs.chars().all(is_run) && !runs.ends_with(|c: char| c.is_ascii_digit());
    let is_word = !has_rows && !has_count && (!is_closed || runs.contains(['b', 'B', 'O']));
    has_live && (is_clean && !is_word || has_rows && is_closed && is_mostly(&runs, is_run, 0.75))
}
