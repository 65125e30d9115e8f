//! Patterns in the fenced blocks of Markdown and the source blocks of Org.

use std::ops::Range;

use super::excerpt::{Excerpt, Home, MAX_PREFIX, Row};
use crate::engine::Control;
use crate::pattern::Format;
use crate::pattern::lines::strip_prefix;

/// Finding that a block has no end takes a pass over the rest of the document. After so many, an
/// end is only looked for up to the next blank line, so the time stays linear.
const MAX_UNCLOSED: usize = 8;

/// The format that the name of a language stands for, where the content does not tell.
pub(super) fn format_of(language: &str) -> Option<Format> {
    match language.strip_prefix("life-").unwrap_or(language) {
        "rle" | "ls-pattern" => Some(Format::Rle),
        "cells" | "life" => Some(Format::Cells),
        "lif" | "life105" => Some(Format::Life105),
        "life106" => Some(Format::Life106),
        "macrocell" => Some(Format::Macrocell),
        "apgcode" => Some(Format::Apgcode),
        "bell" => Some(Format::Bell),
        _ => None,
    }
}

/// The line that opens a block.
struct Opening<'a> {
    /// Indentation, quoting, a list's bullet or a comment's mark.
    prefix: &'a str,
    /// The backticks or tildes, or nothing in Org.
    fence: &'a str,
    language: Row<'a>,
}

impl<'a> Opening<'a> {
    fn of(row: Row<'a>) -> Option<Self> {
        let indented = row.text.trim_start();
        let (start, fence, info) = match strip_prefix(indented, "#+begin_src") {
            Some(info) => (row.text.len() - indented.len(), "", info),
            None => {
                let start = row.text.find(|c: char| c.is_alphabetic() || matches!(c, '`' | '~'))?;
                let rest = &row.text[start..];
                let info = rest.trim_start_matches(if rest.starts_with('`') { '`' } else { '~' });
                let fence = &rest[..rest.len() - info.len()];
                (fence.len() >= 3 && !info.contains('`')).then_some((start, fence, info))?
            }
        };
        let info = row.skip(row.text.len() - info.trim_start_matches([' ', '\t', '{', '.']).len());
        let name = info.text.split([' ', '\t', ',', '}']).next()?;
        let (prefix, language) = (&row.text[..start], Row { text: name, ..info });
        (start <= MAX_PREFIX).then_some(Opening { prefix, fence, language })
    }

    fn is_closed_by(&self, row: Row) -> bool {
        let text = row.text.trim();
        let Some(mark) = self.fence.chars().next() else {
            return strip_prefix(text, "#+end_src").is_some();
        };
        text.ends_with(self.fence)
            && text.trim_end_matches(mark).chars().all(|c| c == ' ' || self.prefix.contains(c))
    }

    /// What the lines inside start with. A bullet turns into spaces.
    fn continuation(&self, next: Row) -> String {
        match next.after(self.prefix) {
            Some(_) => self.prefix.into(),
            None => self.prefix.replace(|c| c != '>' && c != '\t', " "),
        }
    }
}

/// Each block of a pattern language, with the numbers of its rows.
pub(super) fn find(rows: &[Row], control: &Control) -> Vec<(Range<usize>, Excerpt)> {
    let (mut found, mut next, mut heeds_others) = (Vec::new(), 0, true);
    let mut unclosed = 0;
    while let Some(&row) = rows.get(next).filter(|_| !control.is_cancelled()) {
        next += 1;
        let Some(opening) = Opening::of(row) else { continue };
        let format = format_of(&opening.language.text.to_lowercase());
        if format.is_none() && !heeds_others {
            continue;
        }
        let is_filled = |row: &&Row| !row.text.trim().is_empty();
        let in_reach =
            |row: &&Row| (unclosed < MAX_UNCLOSED || is_filled(row)) && !control.is_cancelled();
        let length =
            rows[next..].iter().take_while(in_reach).position(|&row| opening.is_closed_by(row));
        unclosed += usize::from(length.is_none());
        // A block that is still being typed ends at a blank line, so that no prose is taken in.
        let blank = || rows[next..].iter().take_while(is_filled).count();
        let inside = &rows[next..next + length.unwrap_or_else(blank)];
        let lines = next - 1..next + inside.len() + usize::from(length.is_some());
        match format {
            Some(format) if !inside.is_empty() => {
                let outer = row.start..rows[lines.end - 1].end();
                found.push((lines.clone(), excerpt(&opening, inside, format, outer)));
            }
            // With no end this was no fence, but perhaps the underline of a title. Fences can no
            // longer be paired, so from here on only those of pattern languages count.
            None if length.is_none() => {
                heeds_others = false;
                continue;
            }
            _ => {}
        }
        next = lines.end;
    }
    found
}

fn excerpt(opening: &Opening, inside: &[Row], format: Format, outer: Range<usize>) -> Excerpt {
    let mut prefix = opening.continuation(inside[0]);
    let filled =
        inside.iter().filter_map(|row| row.after(&prefix)).filter(|it| !it.text.trim().is_empty());
    let indents = filled
        .map(|row| &row.text[..row.text.len() - row.text.trim_start_matches([' ', '\t']).len()]);
    let shared = indents.min_by_key(|indent| indent.len()).unwrap_or("").to_owned();
    prefix += &shared[..shared.len().min(MAX_PREFIX)];
    let is_org = opening.fence.is_empty();
    let bare = inside.iter().map(|&row| {
        let row = row.after(&prefix).unwrap_or(row);
        row.skip(usize::from(is_org && row.text.starts_with(",*")))
    });
    let home = Home::Block { language: opening.language.start..opening.language.end(), is_org };
    Excerpt::of_rows(bare, format, home, outer, prefix.clone())
}
