//! Follows a window through the editor's notifications.
//!
//! One edit may be reported in many pieces, over several notifications, and the texts between the
//! pieces mean nothing. So the tracker remembers an anchor, the last document that mattered, and
//! first asks whether all the changes since then add up to a text that we know.

use std::ops::Range;

use super::change::Change;
use super::follow::Followed;
use super::slots::{Contents, Window};
use crate::server::document::Document;

pub(in crate::server) struct Tracker {
    pub(in crate::server) window: Window,
    anchor: Option<Anchor>,
}

struct Anchor {
    document: Document,
    spans: Vec<Range<usize>>,
    unchanged: Unchanged,
}

/// How many bytes at the start and at the end of a document no change has touched.
#[derive(Clone, Copy)]
struct Unchanged {
    head: usize,
    tail: usize,
}

impl Unchanged {
    fn by(before: &Document, changes: &[Change]) -> Self {
        let mut length = before.text.len_bytes();
        let mut unchanged = Self { head: length, tail: length };
        for change in changes {
            unchanged.narrow(Self { head: change.span.start, tail: length - change.span.end });
            length = length - change.span.len() + change.text.len();
        }
        unchanged
    }

    fn narrow(&mut self, other: Self) {
        (self.head, self.tail) = (self.head.min(other.head), self.tail.min(other.tail));
    }

    /// The bytes of `before` that may have changed.
    fn between(self, before: &Document) -> Range<usize> {
        self.head..(before.text.len_bytes() - self.tail).max(self.head)
    }
}

impl Tracker {
    pub(in crate::server) fn new(window: Window) -> Self {
        Self { window, anchor: None }
    }

    /// Makes the present document the anchor.
    pub(in crate::server) fn drop_anchor(&mut self) {
        self.anchor = None;
    }

    /// Follows the `changes` of one notification. `known` are the texts that the window may well
    /// hold after them, the likeliest first.
    pub(in crate::server) fn follow(
        &mut self,
        (before, after): (&Document, &Document),
        changes: &[Change],
        known: &[&Contents],
    ) -> Followed {
        let unchanged = Unchanged::by(before, changes);
        let (changed, hull) = (unchanged.between(before), self.window.hull());
        // A line end beside the window may be reported on either side of its edge.
        let is_near = changed.start <= hull.end + 2 && hull.start <= changed.end + 2;
        if let Some(anchor) = &mut self.anchor {
            anchor.unchanged.narrow(unchanged);
            let spans = std::mem::replace(&mut self.window.spans, anchor.spans.clone());
            let changed = anchor.unchanged.between(&anchor.document);
            if is_near && self.window.adopt((&anchor.document, after), &changed, known) {
                return Followed::Closely;
            }
            self.window.spans = spans;
        } else if is_near {
            let spans = self.window.spans.clone();
            self.anchor = Some(Anchor { document: before.clone(), spans, unchanged });
        }
        if is_near && self.window.adopt((before, after), &changed, known) {
            return Followed::Closely;
        }
        self.follow_each(before, changes, known)
    }

    fn follow_each(
        &mut self,
        before: &Document,
        changes: &[Change],
        known: &[&Contents],
    ) -> Followed {
        let (mut before, mut followed) = (before.clone(), Followed::Closely);
        for change in changes {
            let mut after = before.clone();
            after.replace(change.span.clone(), &change.text);
            if changes.len() == 1 || !self.window.adopt((&before, &after), &change.span, known) {
                followed = followed.max(self.window.follow(&before, change, known));
            }
            before = after;
        }
        followed
    }
}
