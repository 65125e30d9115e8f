//! What it means when a window holds a text that we did not put there.
//!
//! These are guesses. None deletes anything: each leaves the new text in the document or the
//! journal, and the original in the journal.

use std::collections::HashSet;

use crate::game::text::{self, is_letter};
use crate::server::window::{Contents, Followed, Window};

/// From this many letters on, what stands in a window is text, even if they are all the same letter.
const PROSE: usize = 16;

/// Whether the original has gone out to the editor, and why.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::server) enum Restoring {
    No,
    /// For a save, or in an edit that the editor seems not to have taken.
    ForNow,
    ForGood,
}

/// What is known about the changes that have not been judged yet.
#[derive(Clone, Copy)]
pub(super) struct Evidence {
    pub(super) followed: Followed,
    /// The most letters that one notification brought into the window, or to its edge.
    pub(super) burst: usize,
    /// The window held the original before them.
    pub(super) was_original: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// A picture that the user has typed in, or that an undo has brought back.
    Picture,
    /// Rows of the original and rows of a frame: an edit or an undo is part of the way through.
    PartOfEach,
    OriginalEdited,
    /// Other text has taken the picture's place, as after a revert or a checkout.
    Replaced,
    /// An edit of ours came out as something else.
    Garbled,
}

/// A window's present text, beside all that it is known to have held or been sent.
pub(super) struct Case<'a> {
    pub(super) window: &'a Window,
    pub(super) held: &'a Contents,
    /// The last picture that it held.
    pub(super) picture: &'a Contents,
    pub(super) frames: Vec<&'a Contents>,
    pub(super) awaits_frame: bool,
    pub(super) restoring: Restoring,
}

impl Case<'_> {
    pub(super) fn judge(&self, evidence: Evidence) -> Verdict {
        let (held, original) = (self.held, self.window.original());
        let is_lost = evidence.followed == Followed::Lost && asterisks(held) <= letters(held);
        if self.is_part_of_each() {
            Verdict::PartOfEach
        } else if evidence.was_original {
            let has_more_cells = !is_lost && asterisks(held) > asterisks(original);
            let has_fewer_letters = letters(held) < letters(original).min(asterisks(held));
            let is_only_cells = !is_lost && letters(held) == 0 && asterisks(held) > 0;
            if has_more_cells && has_fewer_letters || is_only_cells && letters(original) > 0 {
                Verdict::Picture
            } else if has_more_cells && self.awaits_frame {
                Verdict::Garbled
            } else {
                Verdict::OriginalEdited
            }
        } else if self.is_mostly_original() {
            let returns = |contents: &Contents| contents.iter().any(|slot| slot.contains('\r'));
            match self.restoring {
                Restoring::No => Verdict::Replaced,
                // Whatever else hooks into a save, such as a formatter, has had its turn after ours.
                Restoring::ForNow if returns(held) == returns(original) => Verdict::OriginalEdited,
                _ => Verdict::Garbled,
            }
        } else if is_lost || self.is_wiped(evidence) {
            Verdict::Replaced
        } else {
            Verdict::Picture
        }
    }

    fn is_part_of_each(&self) -> bool {
        let (held, original) =
            (self.window.rows(self.held), self.window.rows(self.window.original()));
        let frames: Vec<_> = self.frames.iter().map(|frame| self.window.rows(frame)).collect();
        let is_of_original = |y: usize| original.get(y) == Some(&held[y]);
        let is_of_frame = |y: usize| frames.iter().any(|frame| frame.get(y) == Some(&held[y]));
        let (of_original, others): (Vec<_>, Vec<_>) =
            (0..held.len()).partition(|&y| is_of_original(y));
        // A line that the user has emptied looks like a frame's blank row too.
        let is_under_way = self.awaits_frame
            || self.restoring != Restoring::No
            || others.iter().any(|&y| held[y].contains('*'));
        is_under_way
            && held.len() >= original.len()
            && !others.is_empty()
            && others.into_iter().all(is_of_frame)
            && of_original.into_iter().any(|y| !text::is_picture(held[y]))
    }

    /// Whether the picture has given way to rows of which at least half are the original's.
    fn is_mostly_original(&self) -> bool {
        let worded = |contents| {
            self.window.rows(contents).into_iter().filter(|row| row.chars().any(is_letter))
        };
        let original: HashSet<_> = worded(self.window.original()).collect();
        let shared = worded(self.held).filter(|row| original.contains(row)).count();
        2 * shared >= worded(self.held).count().max(original.len()).max(1) && self.is_picture_gone()
    }

    /// Whether the picture has given way to text that came all at once, as typing does not.
    fn is_wiped(&self, Evidence { followed, burst, .. }: Evidence) -> bool {
        let worded_rows =
            self.window.rows(self.held).into_iter().filter(|row| row.chars().any(is_letter));
        let is_emptied = self.held.iter().all(String::is_empty);
        let has_lost_cells = 2 * asterisks(self.held) < asterisks(self.picture);
        let is_long = burst >= PROSE && (followed == Followed::ByGuess || worded_rows.count() > 1);
        burst > 1 && (is_emptied || self.is_picture_gone() && (has_lost_cells || is_long))
    }

    fn is_picture_gone(&self) -> bool {
        let rows: HashSet<_> = self.window.rows(self.held).into_iter().collect();
        let is_left = |row: &&str| row.contains('*') && text::is_picture(row) && rows.contains(row);
        let original: HashSet<_> = self.window.rows(self.window.original()).into_iter().collect();
        let mut drawn =
            self.window.rows(self.picture).into_iter().filter(|row| !original.contains(row));
        letters(self.held) > 0
            && letters(self.held) + asterisks(self.window.original()) > asterisks(self.held)
            && !drawn.any(|row| is_left(&row))
    }
}

/// Whether a picture has words in it. Cells are drawn with one letter, and words take more.
pub(super) fn has_words(contents: &Contents) -> bool {
    let typed_in = contents.iter().filter(|slot| !text::is_picture(slot));
    let mut letters = typed_in.flat_map(|slot| slot.chars()).filter(|&it| is_letter(it));
    let first = letters.next();
    letters.enumerate().any(|(index, letter)| Some(letter) != first || index + 2 >= PROSE)
}

pub(super) fn letters(contents: &Contents) -> usize {
    contents.iter().map(|slot| slot.chars().filter(|&it| is_letter(it)).count()).sum()
}

pub(super) fn asterisks(contents: &Contents) -> usize {
    contents.iter().map(|slot| slot.matches('*').count()).sum()
}
