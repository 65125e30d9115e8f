//! Patterns in comments and in prose: RLE with its header, and Plaintext with its `!Name:`.

use super::excerpt::{Excerpt, Home, MAX_PREFIX, Row};
use crate::engine::Control;
use crate::pattern::lines::Line;
use crate::pattern::rle::Header;
use crate::pattern::{Format, looks_like_runs};

/// After one of these, the next lines of a comment need no mark.
const OPENERS: [&str; 11] =
    ["/*", "(*", "{-", "<!--", "\"\"\"", "'''", "#|", "#=", "<#", "--[[", "%{"];
const CLOSERS: [&str; 10] = ["*/", "*)", "-}", "-->", "\"\"\"", "'''", "|#", "=#", "#>", "]]"];

pub(super) fn find(mut rows: &[Row], control: &Control) -> Vec<Excerpt> {
    let (mut found, mut at) = (Vec::new(), 0);
    while at < rows.len() && !control.is_cancelled() {
        let may_start = margin(rows[at].text) <= MAX_PREFIX;
        match may_start.then(|| rle(rows, at).or_else(|| picture(rows, at))).flatten() {
            Some((excerpt, end)) => {
                found.push(excerpt);
                (rows, at) = (&rows[end..], 0);
            }
            None => at += 1,
        }
    }
    found
}

/// The length of a row's indentation and comment mark.
fn margin(text: &str) -> usize {
    let words = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let marks = ["REM ", "rem ", "dnl "];
    text.len()
        - marks.iter().find_map(|it| words.strip_prefix(it)).unwrap_or(words).trim_start().len()
}

/// A row without the end of a block comment.
fn unclosed(row: Row) -> Row {
    let text = row.text.trim_end();
    let text = CLOSERS.iter().find_map(|closer| text.strip_suffix(closer)).unwrap_or(text);
    Row { text: text.trim_end(), ..row }
}

/// What the lines after one with `prefix` start with, judging by the `next`.
fn continuation(prefix: &str, next: Option<&Row>) -> String {
    if !OPENERS.iter().any(|opener| prefix.contains(opener)) {
        return prefix.into();
    }
    match next.filter(|next| next.after(prefix).is_none()) {
        Some(Row { text, .. }) => {
            let rest = text.trim_start();
            let length = text.len() - rest.strip_prefix("* ").unwrap_or(rest).trim_start().len();
            if length <= MAX_PREFIX { &text[..length] } else { prefix }.into()
        }
        None => prefix.into(),
    }
}

/// The RLE whose header is row `at`, and the number of the row after it.
fn rle(rows: &[Row], at: usize) -> Option<(Excerpt, usize)> {
    let (own_prefix, rest) = rows[at].text.split_at(margin(rows[at].text));
    let header = Header::starts(rest).then(|| unclosed(rows[at].skip(own_prefix.len())))?;
    if !Header::is_sound(Line { start: 0, text: header.text, indent: 0 }) {
        return None;
    }
    let next = rows.get(at + 1).filter(|_| !header.text.contains('!'));
    let mut prefix = continuation(own_prefix, next);
    if next.is_none() && OPENERS.iter().any(|opener| prefix.contains(opener)) {
        prefix = prefix.replace(|c| c != '\t', " ");
    }
    let is_tagged = |row: &Row| {
        matches!(
            row.text.as_bytes(),
            [b'#', b'C' | b'c' | b'N' | b'O' | b'P' | b'R' | b'r']
                | [b'#', b'A'..=b'Z' | b'c' | b'r', b' ', ..]
        ) || row.text.starts_with("#CXRLE")
    };
    let above = rows[..at].iter().rev().map_while(|row| row.after(own_prefix).filter(is_tagged));
    let mut own: Vec<_> = above.collect();
    let first = at - own.len();
    own.reverse();
    own.push(header);

    let mut below = rows[at + 1..].iter().map_while(|row| row.after(&prefix).map(unclosed));
    let mut has_runs = header.text.contains('!');
    while own.last().is_some_and(|row| is_tagged(row) || !row.text.contains('!'))
        && let Some(row) =
            below.next().filter(|it| is_tagged(it) || looks_like_runs(it.text.trim()))
    {
        has_runs |= !is_tagged(&row);
        own.push(row);
    }
    // What follows the final `!` on its line belongs to the text around the pattern.
    let last = own.last_mut()?;
    last.text = last.text.split_inclusive('!').next()?;
    let end = first + own.len();
    let outer = rows[first].start..rows[end - 1].end();
    has_runs.then(|| (Excerpt::of_rows(own, Format::Rle, Home::Comment, outer, prefix), end))
}

/// What stands before the `!Name:` with which a row starts a picture.
fn picture_prefix<'a>(row: &Row<'a>) -> Option<&'a str> {
    let (marks, rest) = row.text.split_at(margin(row.text));
    marks.strip_suffix('!').filter(|_| rest.starts_with("Name:"))
}

/// The picture whose `!Name:` is in row `at`, and the number of the row after it.
fn picture(rows: &[Row], at: usize) -> Option<(Excerpt, usize)> {
    let own_prefix = picture_prefix(&rows[at])?;
    let prefix = continuation(own_prefix, rows.get(at + 1));
    let is_cell = |c: &char| matches!(c, '.' | 'O' | 'o' | '*');
    let is_row = |row: &Row| row.text.chars().filter(is_cell).count() * 2 > row.text.len();
    let mut below =
        rows[at + 1..].iter().map_while(|row| row.after(&prefix).map(unclosed)).peekable();
    let mut own = vec![rows[at].skip(own_prefix.len())];
    own.extend(std::iter::from_fn(|| {
        below.next_if(|row| row.text.starts_with('!') && picture_prefix(row).is_none())
    }));
    let comments = own.len();
    own.extend(below.take_while(is_row));
    let end = at + own.len();
    let outer = rows[at].start..rows[end - 1].end();
    (own.len() > comments)
        .then(|| (Excerpt::of_rows(own, Format::Cells, Home::Comment, outer, prefix), end))
}
