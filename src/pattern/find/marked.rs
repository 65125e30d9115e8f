//! Among other text, the formats that name themselves on their first line.

use super::excerpt::{Certainty, Excerpt, Home};
use super::opening::marker;
use super::rows::{QUOTES, Row, Rows, is_margin, is_opening};
use crate::pattern::lines::is_blank;
use crate::pattern::reader::coordinates;
use crate::pattern::resemblance::{is_cell, is_mostly, is_prose};
use crate::pattern::{Format, Syntax, bell};

/// The pattern whose first line is in `row`. `rows` then goes on below it.
pub(super) fn at<'a>(row: Row<'a>, rows: &mut Rows<'a>) -> Option<Excerpt<'static>> {
    // Life 1.05 is often posted without its first line.
    let is_block = |rest: Row| {
        let place = rest.as_line().after("#P ").and_then(coordinates);
        let has_cells = |next: Row| {
            next.text
                .split(is_blank)
                .next_back()
                .is_some_and(|it| !it.is_empty() && is_mostly(it, is_cell, 1.0))
                && !next.text.contains('#')
        };
        place.is_some() && rows.clone().next().is_some_and(has_cells)
    };
    let first = row.at_mark(|rest| marker(rest.as_line()).is_some() || is_block(rest))?;
    let (syntax, lead) =
        (marker(first.as_line()).unwrap_or(Format::Life105.into()), row.before(first));
    let prefix = if is_opening(lead) { "" } else { lead };
    let (mut own, mut below, mut last) = (vec![first.without_tail()], rows.clone(), None);
    let mut gap = 0;
    while let Some(row) = below.next()
        && let Some(rest) = row.after(prefix)
    {
        let rest = match rest.skip_while(is_blank) {
            quoted if quoted.text.starts_with(QUOTES) => quoted.skip(1),
            _ => rest,
        };
        let line = rest.up_to_last_cell().skip_while(is_blank);
        let is_comment = line.text.starts_with(['#', '!']) || line.text.starts_with(";ru");
        if line.text.is_empty() && gap == 0 {
            gap += 1;
        } else if line.text.is_empty() || marker(line.as_line()).is_some() {
            break;
        } else if is_data(line.text, syntax) {
            own.push(rest.up_to_last_cell());
            (*rows, last, gap) = (below.clone(), Some((own.len(), row.end())), 0);
        } else if is_comment {
            own.push(rest);
            gap = 0;
        } else {
            break;
        }
    }
    let (length, end) = last?;
    let is_plain = is_margin(lead) && !lead.contains(QUOTES);
    let (start, home) =
        if is_plain { (row.start, Home::Lines) } else { (first.start, Home::Inline) };
    let prefix = is_plain.then(|| prefix.into());
    own.truncate(length);
    Some(Excerpt::of_rows(own, start..end, home, (syntax, Certainty::Sure), prefix))
}

/// Whether a line is meant as cells. It may have faults, which the reader is to report.
fn is_data(text: &str, syntax: Syntax) -> bool {
    let is_numbers = || {
        text.trim_start_matches(['-', '\u{2212}']).starts_with(|c: char| c.is_ascii_digit())
            && !is_prose(text)
    };
    match syntax {
        Syntax::MCell => text.starts_with("#L"),
        _ if text.starts_with(['#', '!']) => false,
        Syntax::Standard(Format::Life106) => is_numbers(),
        Syntax::Standard(Format::Macrocell) => {
            is_numbers() || is_mostly(text, |c| matches!(c, '.' | '*' | '$'), 0.6)
        }
        Syntax::Standard(Format::Bell) => bell::is_picture_line(text),
        _ => is_mostly(text, is_cell, 0.6),
    }
}
