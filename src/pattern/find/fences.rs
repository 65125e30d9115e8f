//! Patterns in the fenced blocks of Markdown and the source blocks of Org.

use std::ops::Range;

use super::excerpt::{Certainty, Excerpt, Home, MAX_PATTERNS};
use super::opening::{homemade, judge};
use super::rows::{MAX_PREFIX, Row, Rows};
use crate::engine::Control;
use crate::pattern::lines::{Text, strip_prefix};
use crate::pattern::{Format, Syntax, grid};

/// Finding that a block has no end takes a pass over the rest of the document. After so many, an
/// end is only looked for up to the next blank line, so the time stays linear.
const MAX_UNCLOSED: usize = 8;

/// The format that the name of a language stands for, where the content does not tell.
pub(crate) fn format_of_language(language: &str) -> Option<Format> {
    let language = language.to_lowercase();
    match language.strip_prefix("life-").unwrap_or(&language) {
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

/// Whether a text starts with a fence, and so is Markdown whatever the fence holds.
pub(super) fn opens(text: &str, control: &Control) -> bool {
    let first = Rows::new(text, 0..text.len(), control).find(|row| !row.is_blank());
    // In a chat, the pattern's own first line follows the backticks.
    let is_chat = |row: &Row| row.text.contains(['=', '$', '!', '[']) || row.text.contains("`#");
    first.filter(|row| !is_chat(row)).and_then(Opening::of).is_some()
}

/// Each block that is a pattern.
pub(super) fn find(mut rows: Rows, control: &Control) -> Vec<Excerpt<'static>> {
    let (mut found, mut heeds_others, mut unclosed) = (Vec::new(), true, 0);
    while let Some(row) = rows.next().filter(|_| found.len() < MAX_PATTERNS) {
        let Some(opening) = Opening::of(row) else { continue };
        let format = format_of_language(opening.language.text);
        let is_plain = ["", "text", "txt", "csv"].contains(&opening.language.text);
        if format.is_none() && !heeds_others {
            continue;
        }
        let mut in_reach =
            rows.clone().take_while(|row| unclosed < MAX_UNCLOSED || !row.is_blank());
        let closed = in_reach.position(|row| opening.is_closed_by(row));
        unclosed += usize::from(closed.is_none());
        // With no end this was no fence, but perhaps the underline of a title. Fences can no longer
        // be paired, so from here on only those of pattern languages count.
        if format.is_none() && closed.is_none() {
            heeds_others = false;
            continue;
        }
        // A block that is still being typed ends at a blank line, so that no prose is taken in.
        let length = closed.unwrap_or_else(|| rows.clone().take_while(|it| !it.is_blank()).count());
        let inside = rows.clone().take(length);
        let last = rows.by_ref().take(length + usize::from(closed.is_some())).last();
        let outer = row.start..last.unwrap_or(row).end();
        if format.is_some() || is_plain {
            found.extend(excerpt(&opening, inside, format, outer, control));
        }
    }
    found
}

/// `None` if no row is inside. The content overrules `format`. With none, only a homemade grid or
/// list counts here, which the fences set off: whatever else the block holds is found row by row.
fn excerpt<'a>(
    opening: &Opening,
    inside: impl Iterator<Item = Row<'a>> + Clone,
    format: Option<Format>,
    outer: Range<usize>,
    control: &Control,
) -> Option<Excerpt<'static>> {
    let mut prefix = opening.continuation(inside.clone().next()?);
    let filled = inside.clone().filter_map(|row| row.after(&prefix)).filter(|it| !it.is_blank());
    let indents = filled.map(|row| row.before(row.skip_while(|c| c == ' ' || c == '\t')));
    let shared = indents.min_by_key(|indent| indent.len()).unwrap_or("");
    prefix += &shared[..shared.len().min(MAX_PREFIX)];
    let is_org = opening.fence.is_empty();
    let bare = inside.map(|row| {
        let row = row.after(&prefix).unwrap_or(row);
        row.skip(usize::from(is_org && row.text.starts_with(",*")))
    });
    let home = Home::Block { language: opening.language.start..opening.language.end(), is_org };
    let kind = format.map_or((Syntax::Grid, Certainty::Guess), |it| (it.into(), Certainty::Sure));
    let mut excerpt = Excerpt::of_rows(bare, outer, home, kind, Some(prefix.clone()));
    // Cancelling may have ended the rows before the first.
    control.check().ok()?;
    let text = Text::new(&excerpt.text, control);
    excerpt.syntax = match format {
        Some(_) => judge(text, format).unwrap_or(kind).0,
        None => homemade(text, false).filter(|_| grid::next_pattern(text).is_none())?,
    };
    Some(excerpt)
}
