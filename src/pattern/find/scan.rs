//! Looking for patterns row by row, in prose and in source code.

use super::excerpt::{Certainty, Excerpt, Home, MAX_PATTERNS};
use super::rows::{Remark, Row, Rows};
use super::{marked, pictures, runs};
use crate::pattern::lines::is_blank;
use crate::pattern::{Format, apgcode};

/// No more comments than this are kept above one pattern.
const MAX_REMARKS: usize = 1 << 16;

/// Adds the patterns of `rows` to `found`.
pub(super) fn find(rows: Rows, found: &mut Vec<Excerpt>) {
    let (mut rows, mut remarks) = (rows.with_escapes(), Vec::new());
    let (mut pictures, mut runs) = (pictures::Search::default(), runs::Search::default());
    while let Some(row) = rows.next().filter(|_| found.len() < MAX_PATTERNS) {
        let (count, remark) = (found.len(), Remark::of(row));
        let whole_rows = marked::at(row, &mut rows)
            .or_else(|| pictures.at(row, &mut rows, &remarks))
            .or_else(|| lone_apgcode(row, &remarks));
        if let Some(excerpt) = whole_rows {
            found.push(excerpt);
        } else if remark.is_none_or(|remark| !remark.own.text.starts_with('#')) {
            runs.all_in(row, &mut rows, &remarks, found);
        }
        match remark.filter(|_| found.len() == count) {
            Some(remark) => remarks.extend((remarks.len() < MAX_REMARKS).then_some(remark)),
            None if row.is_blank() => {}
            None => remarks.clear(),
        }
    }
}

/// An apgcode with a line to itself. In a sentence it only mentions an object.
fn lone_apgcode(row: Row, remarks: &[Remark]) -> Option<Excerpt<'static>> {
    let code = row.skip_while(|c| is_blank(c) || c == '>').trim_end();
    let is_code = apgcode::looks_like(code.text)
        && code.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_/-".contains(&byte));
    is_code.then(|| {
        let remarks = Remark::above(remarks, '#', row.before(code));
        let outer = remarks.first().map_or(row.start, |first| first.row.start)..row.end();
        let own = remarks.iter().map(|remark| remark.own).chain([code]);
        let kind = (Format::Apgcode.into(), Certainty::Guess);
        Excerpt::of_rows(own, outer, Home::Lines, kind, Some(row.before(code).into()))
    })
}
