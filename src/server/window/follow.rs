//! Keeps a window on its text while the document changes.
//!
//! An editor may report a change in any form: exactly as made, merged with others, or as a whole
//! new text. So the first question is always whether the result is a text that we know. Only then
//! are the change's bounds believed. Where it is unclear which side of an edge new text belongs
//! on, it goes outside, where it is kept.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use super::change::{Change, Cover};
use super::{Contents, Shape, Window, moved};
use crate::game::text;
use crate::server::document::Document;

const DIFF_TIME: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::server) enum Followed {
    Closely,
    /// The whole document was replaced, and the window's text is not in it as it was.
    ByGuess,
    /// Nothing in the new document answers to the window.
    Lost,
}

impl Window {
    /// If `after` is just `before` with `contents` in the slots, moves the slots onto them. The
    /// two documents are known to be the same outside `changed`, a span of `before`.
    pub(in crate::server) fn adopt(
        &mut self,
        before: &Document,
        after: &Document,
        changed: &Range<usize>,
        contents: &Contents,
    ) -> bool {
        let old: usize = self.spans.iter().map(Range::len).sum();
        let new: usize = contents.iter().map(String::len).sum();
        if before.text.len_bytes() + new != after.text.len_bytes() + old {
            return false;
        }
        let region = changed.start.min(self.hull().start)..changed.end.max(self.hull().end);
        let (expected, spans) = self.lay_out(before, region.clone(), contents);
        let found = after.text.get_byte_slice(region.start..region.start + expected.len());
        let matches = found.is_some_and(|found| found == expected.as_str());
        if matches {
            self.spans = moved(spans, region.start);
        }
        matches
    }

    /// Follows one change to `document`. `known` are the texts that the window may well hold after it.
    pub(in crate::server) fn follow(
        &mut self,
        document: &Document,
        change: &Change,
        known: &[&Contents],
    ) -> Followed {
        let mut lines = self.hull();
        if self.is_rectangle() {
            let line = |offset| document.line(document.text.byte_to_line(offset));
            lines = line(lines.start).start..line(lines.end).end.max(lines.end);
        }
        let covers = change.span.start <= lines.start && lines.end <= change.span.end;
        if covers && !change.span.is_empty() {
            return self.follow_cover(document, change, lines, known);
        }
        let is_met =
            |span: &&Range<usize>| change.span.start < span.end && span.start < change.span.end;
        let contains =
            |span: &Range<usize>| span.start <= change.span.start && change.span.end <= span.end;
        if self.spans.iter().filter(is_met).all(contains) {
            self.shift(document, change);
        } else if self.is_rectangle() {
            self.follow_lines(document, change);
        } else {
            let old = document.slice(change.span.clone());
            self.shift(document, &Change::least(change.span.start, &old, &change.text));
        }
        Followed::Closely
    }

    /// Follows a change that takes in all of the window's `lines`.
    fn follow_cover(
        &mut self,
        document: &Document,
        change: &Change,
        lines: Range<usize>,
        known: &[&Contents],
    ) -> Followed {
        let new = change.text.as_str();
        let above = document.slice(change.span.start..lines.start);
        let below = document.slice(lines.end..change.span.end);
        let cover = Cover {
            new,
            above: &above,
            below: &below,
            is_terminated: matches!(self.shape, Shape::Lines { terminated: true, .. }),
        };
        let between = cover.between();

        let current = self.contents(document);
        let lay_out = |contents| self.lay_out(document, lines.clone(), contents);
        let (shown, _) = lay_out(&current);
        let mut texts: Vec<_> = known.iter().copied().chain([&current]).map(lay_out).collect();
        // The original may also stand elsewhere, as a line that the document has twice.
        texts.retain(|(text, _)| !text.is_empty() && (*text == shown || cover.has_gained(text)));
        texts.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
        let found = [Cover::find_beside_old_text, Cover::find_anywhere].iter().find_map(|find| {
            texts.iter().find_map(|(text, spans)| Some((find(&cover, text)?, spans)))
        });
        if let Some((at, spans)) = found {
            self.spans = moved(spans.clone(), change.span.start + at);
            return Followed::Closely;
        }

        let was_empty = self.hull().is_empty();
        if let Some(between) = between.clone().filter(|_| !self.is_rectangle()) {
            self.spans = moved(vec![between], change.span.start);
        } else {
            self.follow_lines(document, change);
        }
        if new.is_empty() || change.span.len() < document.text.len_bytes() {
            Followed::Closely
        } else if between.is_none() && self.hull().is_empty() && !was_empty {
            Followed::Lost
        } else {
            Followed::ByGuess
        }
    }

    /// Follows a change as the small ones that a comparison of its lines finds.
    fn follow_lines(&mut self, document: &Document, change: &Change) {
        fn split(text: &str) -> (Vec<&str>, Vec<usize>) {
            let mut starts = vec![0];
            for (line, ending) in text::lines(text).filter(|&line| line != ("", "")) {
                starts.push(starts[starts.len() - 1] + line.len() + ending.len());
            }
            (starts.windows(2).map(|line| &text[line[0]..line[1]]).collect(), starts)
        }
        let old = document.slice(change.span.clone());
        let ((old_lines, old_starts), (new_lines, new_starts)) = (split(&old), split(&change.text));
        let deadline = Some(Instant::now() + DIFF_TIME);
        let hunks = similar::capture_diff_slices_deadline(
            Algorithm::Patience,
            &old_lines,
            &new_lines,
            deadline,
        );
        let mut document = document.clone();
        // From the end, so that the offsets of those still to come hold.
        for hunk in hunks.iter().rev().filter(|hunk| hunk.tag() != DiffTag::Equal) {
            let (from, to) = (hunk.old_range(), hunk.new_range());
            let pieces = if from.len() == to.len() {
                from.zip(to).map(|(from, to)| (from..from + 1, to..to + 1)).collect()
            } else {
                vec![(from, to)]
            };
            for (from, to) in pieces.into_iter().rev() {
                let start = old_starts[from.start];
                let new = &change.text[new_starts[to.start]..new_starts[to.end]];
                let piece = Change::least(
                    change.span.start + start,
                    &old[start..old_starts[from.end]],
                    new,
                );
                self.shift(&document, &piece);
                document.replace(piece.span, &piece.text);
            }
        }
    }

    /// Moves each slot's ends past a change whose bounds are believed.
    fn shift(&mut self, document: &Document, change: &Change) {
        let slid = change.slid(document).filter(|_| !self.is_rectangle());
        let change = slid.as_ref().unwrap_or(change);
        let Range { start: from, end: to } = change.span;
        let after = |offset: usize| offset - change.span.len() + change.text.len();
        let mut floor = 0;
        for slot in 0..self.spans.len() {
            let Range { start, end } = self.spans[slot];
            let span = if from == to && (from == start || from == end) {
                let (above, inside) = self.share(document, slot, from, &change.text);
                start + above..end + above + inside
            } else if end <= from {
                start..end
            } else if to <= start {
                after(start)..after(end)
            } else if start <= from && to <= end {
                start..after(end)
            } else if start <= from {
                start..from
            } else {
                after(to)..after(end.max(to))
            };
            self.spans[slot] = span.start.max(floor)..span.end.max(floor);
            floor = self.spans[slot].end;
        }
    }

    /// Shares out text inserted at an end of a slot: how many bytes go before it, and how many in.
    fn share(&self, document: &Document, slot: usize, at: usize, new: &str) -> (usize, usize) {
        let span = &self.spans[slot];
        let first_line = text::lines(new).next().map_or("", |(line, _)| line);
        if at < span.end {
            let above = new.rfind(['\n', '\r']).map_or(0, |ending| ending + 1);
            return (above, new.len() - above);
        }
        let inside = match &self.shape {
            Shape::Lines { terminated: true, .. }
                if span.is_empty() || matches!(document.byte_before(at), Some(b'\n' | b'\r')) =>
            {
                0
            }
            _ if span.is_empty() && new.ends_with(['\n', '\r']) => return (new.len(), 0),
            Shape::Lines { .. } => first_line.len(),
            Shape::Rectangle { rows, .. } => {
                let column = text::end_column(
                    &document.slice(span.clone()),
                    rows[slot].start,
                    self.tab_width,
                );
                let glyphs = text::glyphs(first_line, column, self.tab_width);
                glyphs
                    .take_while(|glyph| glyph.columns.end <= rows[slot].end)
                    .last()
                    .map_or(0, |glyph| glyph.bytes.end)
            }
        };
        (0, inside)
    }
}
