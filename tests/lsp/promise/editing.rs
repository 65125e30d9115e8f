//! The user types, in and around the picture.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use serde_json::json;

use super::cases::{Delivery, Edit};
use super::reports::{Report, splits_ending};
use crate::client::{Kind, is_dos};

use super::user::{Flow, User, choose, has_ending, holds, letters};

impl User<'_> {
    /// Makes an edit, unless it would part or join the halves of a `\r\n`.
    pub fn replace(&mut self, span: Range<usize>, new: &str, report: Report) -> bool {
        let mut text = self.text().to_owned();
        let was_split = splits_ending(&text, span.start) || splits_ending(&text, span.end);
        text.replace_range(span.clone(), new);
        // Neovim has one kind of line end for a file, which no edit changes.
        let is_possible =
            self.desk.editor.kind != Kind::Neovim || is_dos(&text) == is_dos(self.text());
        let is_fine = is_possible
            && !was_split
            && !splits_ending(&text, span.start)
            && !splits_ending(&text, span.start + new.len());
        if is_fine {
            self.make(vec![(span, new.into())], report);
        }
        is_fine
    }

    pub fn edit_outside(&mut self, is_above: bool, edit: &Edit) -> Flow {
        let (piece, start) =
            if is_above { (&self.above, 0) } else { (&self.below, self.window().end) };
        let span = choose(piece, &edit.from, &edit.to);
        let mut edited = piece.clone();
        edited.replace_range(span.clone(), &edit.text);
        // Text that shares a line with the window is not outside it.
        let upper = if is_above { &edited } else { &self.original };
        let is_apart = upper.is_empty() || upper.ends_with('\n');
        let (is_guessed, is_blank) = (edit.report != Report::Exact, self.shown().trim().is_empty());
        let moves_lines = has_ending(&edit.text) || has_ending(&piece[span.clone()]);
        // With no picture and no range to go by, a new copy of the original is the original.
        let copies = |text: &str| text.matches(self.original.trim()).count();
        let is_a_revert = is_guessed && is_blank && copies(&edited) > copies(piece);
        let span = start + span.start..start + span.end;
        if !is_apart
            || is_a_revert
            || self.is_restoring
            || !self.replace(span, &edit.text, edit.report)
        {
            return Continue(());
        }
        // Such a report does not say which of two like lines has come or gone.
        let between = self.text().strip_prefix(&self.above);
        let could_be_inside = between.is_some_and(|rest| rest.ends_with(&self.below));
        *(if is_above { &mut self.above } else { &mut self.below }) = edited;
        match is_guessed
            && moves_lines
            && (is_blank || could_be_inside || edit.report != Report::Whole)
        {
            true => self.finish_loosely(),
            false => Continue(()),
        }
    }

    pub fn insert_alike(&mut self, report: Report) {
        let first: String =
            self.shown().chars().take_while(|it| " *".contains(*it)).take(2).collect();
        let (line, at) = (format!("{first}item\n"), self.above.len());
        if !self.is_restoring && !self.above.ends_with('\r') && self.replace(at..at, &line, report)
        {
            self.above += &line;
        }
    }

    pub fn edit_inside(&mut self, edit: &Edit) -> Flow {
        let (window, shown) = (self.window(), self.shown().to_owned());
        let mut span = choose(shown.trim_end_matches(['\n', '\r']), &edit.from, &edit.to);
        let mut new = edit.text.as_str();
        if self.is_rectangle {
            // Only where a frame has drawn is the model sure to be inside a rectangle.
            let Some(at) = shown[span.start..].find('*') else { return Continue(()) };
            (span, new) =
                (span.start + at..span.start + at + 1, if new.is_empty() { " " } else { "o" });
        }
        // Neovim cannot be given back a `\r` whose line the user has joined or moved.
        let has_odd_returns = shown.contains('\r')
            && (!is_dos(self.text()) || shown.replace("\r\n", "").contains('\r'));
        let loses_return = self.desk.editor.kind == Kind::Neovim
            && (has_ending(&shown[span.clone()]) || has_odd_returns && has_ending(new));
        let is_at_edge = span.start == 0 || shown[span.end..].trim().is_empty();
        let is_guessed = edit.report != Report::Exact;
        let moves_lines = has_ending(new) || is_guessed && has_ending(&shown[span.clone()]);
        let span = window.start + span.start..window.start + span.end;
        if !self.is_on || self.is_restoring || loses_return || !self.replace(span, new, edit.report)
        {
            return Continue(());
        }
        let now = self.shown().to_owned();
        // It could be the original come back, with more text beside it.
        let has_original = now.contains(self.original.trim());
        if shown == self.original && now != shown {
            // Typing an earlier picture over the original is the same event as an undo.
            if self.history.contains(&now) && self.has_game() {
                return Continue(());
            }
            return self.finish_with_edited_original();
        }
        if (is_at_edge || is_guessed) && moves_lines || has_original {
            return self.finish_loosely();
        }
        // Text that has all but wiped out the picture may be taken for a checkout.
        if letters(&now).len() > now.matches('*').count() && !self.has_game() {
            assert!(self.was_told(), "the game ended in silence");
            self.assert_safe();
            return Break(());
        }
        Continue(())
    }

    /// The user has gone back to work, so the document stays as it is. The game is over, unless the
    /// edit could have been beside the window, or left nothing but a picture.
    pub fn finish_with_edited_original(&mut self) -> Flow {
        let edited = self.text().to_owned();
        if self.has_game() {
            self.deliver("life.restore", json!({}), Delivery::Returned(Report::Exact)).unwrap();
        }
        assert!(holds(self.text(), &edited), "{edited:?} became {:?}", self.text());
        Break(())
    }

    /// After an edit that could lie on either side of the window's edge, nothing is lost, though a
    /// stray line may stay.
    pub fn finish_loosely(&mut self) -> Flow {
        if self.has_game() {
            self.deliver("life.restore", json!({}), Delivery::Returned(Report::Exact)).unwrap();
            let is_whole = holds(self.text(), &self.expected());
            assert!(
                is_whole || self.was_told(),
                "{:?} lacks some of {:?}",
                self.text(),
                self.expected()
            );
        } else if self.is_on && !holds(self.text(), &self.expected()) {
            assert!(self.was_told(), "the game ended in silence");
            self.assert_safe();
        }
        Break(())
    }
}
