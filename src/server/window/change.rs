//! Changes to a document, and what can be told from their text alone.

use std::ops::Range;

use tower_lsp::lsp_types::TextEdit;

use crate::game::text;
use crate::server::document::Document;

const ENDINGS: [char; 2] = ['\n', '\r'];

/// `text` takes the place of the bytes `span`.
#[derive(Clone, Debug)]
pub(in crate::server) struct Change {
    pub(in crate::server) span: Range<usize>,
    pub(in crate::server) text: String,
}

impl Change {
    /// The smallest change that turns `old`, which starts at `start`, into `new`.
    pub(super) fn least(start: usize, old: &str, new: &str) -> Self {
        Self::between(start, old, new, |text, at| {
            text.is_char_boundary(at)
                && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
        })
    }

    /// The smallest change of whole lines.
    pub(in crate::server) fn by_lines(start: usize, old: &str, new: &str) -> Self {
        Self::between(start, old, new, |text, at| {
            at == 0 || at == text.len() || text.as_bytes()[at - 1] == b'\n'
        })
    }

    fn between(start: usize, old: &str, new: &str, may_cut: impl Fn(&str, usize) -> bool) -> Self {
        let same = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        let head = (0..=same).rfind(|&at| may_cut(old, at) && may_cut(new, at)).unwrap_or(0);
        let same = old[head..]
            .bytes()
            .rev()
            .zip(new[head..].bytes().rev())
            .take_while(|(a, b)| a == b)
            .count();
        let tail = (0..=same)
            .rfind(|&tail| may_cut(old, old.len() - tail) && may_cut(new, new.len() - tail))
            .unwrap_or(0);
        Self {
            span: start + head..start + old.len() - tail,
            text: new[head..new.len() - tail].into(),
        }
    }

    pub(in crate::server) fn edit(&self, document: &Document) -> TextEdit {
        document.edit(self.span.clone(), &self.text)
    }

    /// For a change that only inserts or only deletes some lines with letters: each change of whole
    /// lines that gives the same document, from the top down.
    pub(super) fn as_whole_lines(&self, document: &Document) -> Vec<Self> {
        let moved = match (self.span.is_empty(), self.text.is_empty()) {
            (true, false) => self.text.clone(),
            (false, true) => document.slice(self.span.clone()),
            _ => return Vec::new(),
        };
        if !moved.contains(ENDINGS) || text::is_picture(&moved) {
            return Vec::new();
        }
        // The change can move over each byte beside it that carries on its text, by less than its length.
        let bytes = moved.as_bytes();
        let above = document.text.bytes_at(self.span.start).reversed().zip(bytes.iter().rev());
        let below = document.text.bytes_at(self.span.end).zip(bytes);
        let up = above.take_while(|(one, other)| one == *other).count();
        let down = below.take_while(|(one, other)| one == *other).count();
        let starts = self.span.start - up..=self.span.start + down;
        let from = |start: usize| {
            let turn = (start + bytes.len() - self.span.start) % bytes.len();
            let (tail, head) = moved.split_at_checked(turn)?;
            let is_line_start = matches!(document.byte_before(start), None | Some(b'\n'));
            let ends_line = if tail.is_empty() { head } else { tail }.ends_with('\n');
            let text = || if self.text.is_empty() { String::new() } else { [head, tail].concat() };
            (is_line_start && ends_line)
                .then(|| Self { span: start..start + self.span.len(), text: text() })
        };
        // The outermost two are the only ones that can lie outside a window.
        let (first, last) = (starts.clone().find_map(from), starts.rev().find_map(from));
        first.into_iter().chain(last).collect()
    }

    /// Some editors add or remove a line from the end of the line above. This is the same change
    /// made from the start of the line itself.
    pub(super) fn slid(&self, document: &Document) -> Option<Self> {
        let Range { start, end } = self.span;
        if matches!(document.byte_before(start), None | Some(b'\n' | b'\r')) {
            return None;
        }
        let is_at = |offset: usize, ending: &str| {
            document
                .text
                .get_byte_slice(offset..offset + ending.len())
                .is_some_and(|text| text == ending)
        };
        let ending = ["\r\n", "\n", "\r"].into_iter().find(|ending| is_at(end, ending))?;
        let text = match self.text.strip_prefix(ending) {
            Some(rest) if start == end => [rest, ending].concat(),
            None if self.text.is_empty() && is_at(start, ending) => String::new(),
            _ => return None,
        };
        Some(Self { span: start + ending.len()..end + ending.len(), text })
    }
}

/// New text in place of a window's lines and of what stood above and below them.
pub(super) struct Cover<'a> {
    pub(super) new: &'a str,
    pub(super) above: &'a str,
    pub(super) below: &'a str,
    /// The window's lines include the last one's ending. If not, a text that ends in a line ending
    /// has one more row, which is empty.
    pub(super) is_terminated: bool,
}

impl Cover<'_> {
    /// The bytes of the new text that lie between what was above and below, if both are unchanged.
    pub(super) fn between(&self) -> Option<Range<usize>> {
        let between = self.new.strip_prefix(self.above)?.strip_suffix(self.below)?;
        Some(self.above.len()..self.above.len() + between.len())
    }

    /// Whether the new text has `text` more often than what was around the window had.
    pub(super) fn has_gained(&self, text: &str) -> bool {
        let count = |within: &str| within.matches(text).count();
        text.trim().is_empty() || count(self.new) > count(self.above) + count(self.below)
    }

    /// Where the lines `text` stand right under what was above, or right over what was below.
    pub(super) fn find_beside_old_text(&self, text: &str) -> Option<usize> {
        let under = self.new.starts_with(self.above).then_some(self.above.len());
        let over =
            self.new.strip_suffix(self.below).and_then(|it| it.len().checked_sub(text.len()));
        under.into_iter().chain(over).find(self.has_lines_at(text))
    }

    /// The nearest place of the lines `text`. Blank lines are everywhere, and so are not looked for.
    pub(super) fn find_anywhere(&self, text: &str) -> Option<usize> {
        if text.trim().is_empty() || !self.has_gained(text) {
            return None;
        }
        let places = self.new.match_indices(text).map(|(at, _)| at);
        places.filter(self.has_lines_at(text)).min_by_key(|at| at.abs_diff(self.above.len()))
    }

    /// A test of whether `text` stands at a place as whole lines.
    fn has_lines_at(&self, text: &str) -> impl Fn(&usize) -> bool {
        let searched = self.between().unwrap_or(0..self.new.len());
        let is_ended = self.is_terminated && text.ends_with(ENDINGS);
        move |&at| {
            let after = self.new.get(at..searched.end).and_then(|rest| rest.strip_prefix(text));
            self.new.get(searched.start..at).zip(after).is_some_and(|(before, after)| {
                (before.is_empty() || before.ends_with(ENDINGS))
                    && (is_ended || after.is_empty() || after.starts_with(ENDINGS))
            })
        }
    }
}
