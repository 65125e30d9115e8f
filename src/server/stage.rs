//! What a game's window shows, as far as the editor has told us.
//!
//! The server believes `didChange` alone. A frame that went out counts as shown only once the
//! document holds its text, so an edit that is refused, skipped or late does no harm.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use tower_lsp::lsp_types::TextEdit;

use super::document::Document;
use super::fault::Fault;
use super::window::{Change, Contents, Followed, Window};
use crate::game::{Game, text};

/// How many unconfirmed frames are still recognised.
const SENT_FRAMES: usize = 8;
/// From this many letters on, what was typed into the picture is text and not only cells.
const PROSE: usize = 16;

#[derive(Clone)]
struct Frame {
    contents: Contents,
    game: Game,
    /// It is the workbench's screen, whose characters are not cells.
    is_screen: bool,
}

/// The original went out to the editor.
struct Restoring {
    over: Contents,
    ends_game: bool,
}

pub(super) struct Stage {
    pub(super) window: Window,
    /// What the window holds now.
    current: Contents,
    /// The last frame that it held.
    shown: Frame,
    sent: VecDeque<Frame>,
    restoring: Option<Restoring>,
    /// While the window holds the original: the picture that it held before.
    parked: Option<Contents>,
}

/// What a change to the document means for the game.
pub(super) enum Event {
    Nothing,
    /// The latest frame is in the document.
    Shown(Game),
    Restored,
    /// The user went on working on the original text.
    OriginalEdited,
    /// Other text has taken the picture's place.
    Replaced,
}

impl Stage {
    pub(super) fn new(window: Window, game: Game) -> Self {
        let current = window.original().clone();
        let shown = Frame { contents: current.clone(), game, is_screen: false };
        Self {
            window,
            parked: Some(current.clone()),
            current,
            shown,
            sent: VecDeque::new(),
            restoring: None,
        }
    }

    pub(super) fn size(&self) -> (usize, usize) {
        self.window.size(&self.shown.contents)
    }

    pub(super) fn shown_game(&self) -> &Game {
        &self.shown.game
    }

    pub(super) fn shows_original(&self) -> bool {
        self.current == *self.window.original()
    }

    /// `life.restore` was given, and the editor has yet to confirm it.
    pub(super) fn is_ending(&self) -> bool {
        self.restoring.as_ref().is_some_and(|restoring| restoring.ends_game)
    }

    /// An edit went out that the editor has not confirmed.
    pub(super) fn is_awaiting(&self) -> bool {
        !self.sent.is_empty() || self.is_ending()
    }

    /// The editor did not take the last edit. It is still recognised should it come late.
    pub(super) fn give_up(&mut self) {
        if let Some(restoring) = &mut self.restoring {
            restoring.ends_game = false;
        }
    }

    /// The edits that show `picture`.
    pub(super) fn draw(
        &mut self,
        document: &Document,
        game: Game,
        picture: &[String],
        is_screen: bool,
    ) -> Vec<TextEdit> {
        let contents = self.window.compose(document, &self.shown.contents, picture);
        let edits = self.window.edits(document, &self.current, &contents);
        let frame = Frame { contents, game, is_screen };
        self.restoring = None;
        if edits.is_empty() {
            (self.shown, self.parked) = (frame, None);
            self.sent.clear();
            return edits;
        }
        if document.text.len_lines() == 1 {
            // The document does not show its kind of line ending, and the editor may use its own.
            let contents = frame.contents.iter().map(|slot| slot.replace('\n', "\r\n")).collect();
            self.sent.push_back(Frame { contents, ..frame.clone() });
        }
        self.sent.push_back(frame);
        self.sent.drain(..self.sent.len().saturating_sub(SENT_FRAMES));
        edits
    }

    /// The edits that put the original back, for good or for a save.
    pub(super) fn restore(&mut self, document: &Document, ends_game: bool) -> Vec<TextEdit> {
        let edits = self.window.edits(document, &self.current, self.window.original());
        let ends_game = ends_game || self.is_ending();
        self.restoring =
            (!edits.is_empty()).then(|| Restoring { over: self.current.clone(), ends_game });
        edits
    }

    /// The edits that put the original back when the last frame is likely to be in the document,
    /// though the editor has not said so. They hold without it too, unless it changed the height.
    pub(super) fn restore_over_unreported(&mut self, document: &Document) -> Vec<TextEdit> {
        let frame = self.sent.back().map_or(&self.current, |frame| &frame.contents);
        let ends_game = self.is_ending();
        self.restoring = Some(Restoring { over: frame.clone(), ends_game });
        self.window.sweeping_edits(document, frame)
    }

    /// Turns what the user typed in the picture into cells of the game that the picture showed.
    pub(super) fn absorb(&mut self) -> Result<Option<Game>, Fault> {
        let typed = self.parked.as_ref().unwrap_or(&self.current);
        if *typed == self.shown.contents || self.shown.is_screen {
            return Ok(None);
        }
        let cells = self.window.cells(typed)?;
        text::check_size(self.size().0, self.window.size(typed).1)?;
        self.shown.game.retype(&self.window.cells(&self.shown.contents)?, &cells)?;
        self.shown.contents.clone_from(typed);
        self.window.grow((cells.width(), 0));
        self.sent.clear();
        Ok(Some(self.shown.game.clone()))
    }

    /// The user has put text into the picture that is worth keeping.
    pub(super) fn holds_prose(&self) -> bool {
        let typed = self
            .current
            .iter()
            .zip(self.window.original())
            .filter(|(slot, original)| slot != original);
        !self.shown.is_screen && typed.map(|(slot, _)| letters(slot)).sum::<usize>() >= PROSE
    }

    /// The window holds nothing but what we put there.
    pub(super) fn is_untouched(&self) -> bool {
        self.current == self.shown.contents || self.shows_original()
    }

    /// Follows the `changes` of one notification, which turn `before` into `after`.
    pub(super) fn follow(
        &mut self,
        before: &Document,
        after: &Document,
        changes: &[Change],
    ) -> Event {
        let followed = self.move_window(before, after, changes);
        let previous = std::mem::replace(&mut self.current, self.window.contents(after));
        if self.current == previous {
            return Event::Nothing;
        }
        let is_original = self.shows_original();
        if let Some(index) = self.sent.iter().rposition(|frame| frame.contents == self.current)
            && !(is_original && self.restoring.is_some())
        {
            (self.shown, self.parked) = (self.sent[index].clone(), None);
            self.sent.drain(..=index);
            // The twin of a frame with other line endings is the same frame.
            self.sent.retain(|other| {
                !other.contents[0].lines().eq(self.current[0].lines())
                    || other.contents[1..] != self.current[1..]
            });
            return if self.sent.is_empty() {
                Event::Shown(self.shown.game.clone())
            } else {
                Event::Nothing
            };
        }
        let is_picture = self.current.iter().all(|slot| text::is_picture(slot));
        if is_original && let Some(restoring) = self.restoring.take() {
            self.parked = Some(restoring.over);
            self.sent.clear();
            return if restoring.ends_game { Event::Restored } else { Event::Nothing };
        }
        if is_picture || self.current == self.shown.contents {
            self.parked = None;
        } else if is_original {
            self.parked.get_or_insert(previous);
        } else if self.parked.is_some() && !self.is_half_drawn() {
            return if previous == *self.window.original() {
                Event::OriginalEdited
            } else {
                Event::Replaced
            };
        }
        if followed == Followed::Lost || self.parked.is_none() && self.is_other_text(followed) {
            return Event::Replaced;
        }
        Event::Nothing
    }

    fn move_window(&mut self, before: &Document, after: &Document, changes: &[Change]) -> Followed {
        let original = self.window.original().clone();
        let sent = self.sent.iter().rev().map(|frame| &frame.contents);
        let known: Vec<_> = sent.chain([&original, &self.shown.contents]).collect();
        let (mut length, mut head, mut tail) = (before.text.len_bytes(), usize::MAX, usize::MAX);
        for change in changes {
            (head, tail) = (head.min(change.span.start), tail.min(length - change.span.end));
            length = length - change.span.len() + change.text.len();
        }
        let changed = head..before.text.len_bytes().saturating_sub(tail);
        let hull = self.window.hull();
        let is_near =
            |span: &Range<usize>| span.start <= hull.end + 2 && hull.start <= span.end + 2;
        if is_near(&changed)
            && known.iter().any(|contents| self.window.adopt(before, after, &changed, contents))
        {
            return Followed::Closely;
        }
        let (mut before, mut followed) = (before.clone(), Followed::Closely);
        for change in changes {
            let mut after = before.clone();
            after.replace(change.span.clone(), &change.text);
            let is_known = changes.len() > 1
                && known
                    .iter()
                    .any(|contents| self.window.adopt(&before, &after, &change.span, contents));
            if !is_known {
                followed = followed.max(self.window.follow(&before, change, &known));
            }
            before = after;
        }
        followed
    }

    /// An editor may report the rows of a rectangle one by one.
    fn is_half_drawn(&self) -> bool {
        let mut slots = self.current.iter().zip(self.window.original()).enumerate();
        slots.all(|(index, (slot, original))| {
            slot == original
                || text::is_picture(slot)
                || self.sent.iter().any(|frame| frame.contents[index] == *slot)
        })
    }

    /// Tells a revert or a checkout from typing: the window is mostly letters, and they came
    /// with a whole new document or are mostly lines of the original.
    fn is_other_text(&self, followed: Followed) -> bool {
        let new = self.current.concat();
        if letters(&new) < PROSE.max(new.matches('*').count()) {
            return false;
        }
        if followed == Followed::ByGuess || self.window.is_rectangle() {
            return followed == Followed::ByGuess;
        }
        let worded =
            |text| text::lines(text).map(|(line, _)| line).filter(|line| letters(line) > 0);
        let original: HashSet<_> = worded(&self.window.original()[0]).collect();
        2 * worded(&new).filter(|line| original.contains(line)).count() >= worded(&new).count()
    }
}

/// How many characters no frame could have written.
fn letters(text: &str) -> usize {
    text.chars()
        .filter(|&character| !text::is_picture_character(character) && character != '\t')
        .count()
}
