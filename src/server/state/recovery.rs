//! What a document with no game on may be missing.

use tower_lsp::lsp_types::{Diagnostic, DiagnosticSeverity, TextEdit, Url};

use super::verdict;
use crate::game::text::is_letter;
use crate::journal::{self, Entry, Journal, TextKey};
use crate::server::document::Document;
use crate::server::window::{Change, Contents, EditStyle, Tracker, Window};

pub(in crate::server) const RECOVER: &str = "Life: recover the original text";
pub(in crate::server) const DECLINE: &str = "Life: keep this text";

/// Where an original is, as the end of a sentence.
pub(in crate::server) fn advice(entry: Option<&Entry>) -> String {
    entry.map_or_else(String::new, |it| {
        format!("; `life-ls recover {}` prints the original", it.id())
    })
}

/// The command that prints a document's text, with its path if a shell takes that as it stands.
pub(in crate::server) fn recover_command(uri: &Url) -> String {
    let is_plain =
        |path: &String| path.chars().all(|it| it.is_alphanumeric() || "/._-".contains(it));
    let path = journal::path_of(uri).and_then(|path| path.into_os_string().into_string().ok());
    format!("`life-ls recover {}`", path.filter(is_plain).as_deref().unwrap_or("FILE"))
}

/// The window of a game that is over. An undo, a reload or a late edit can bring a picture back.
pub(in crate::server) struct FormerWindow {
    tracker: Tracker,
    pictures: Vec<Contents>,
    pub(super) entry: Option<Entry>,
    shows_picture: bool,
    had_letters: bool,
}

impl FormerWindow {
    pub(super) fn new((tracker, pictures): (Tracker, Vec<Contents>), entry: Option<Entry>) -> Self {
        Self { tracker, pictures, entry, shows_picture: false, had_letters: true }
    }

    /// The lines into which `change` is about to put an entry's text.
    pub(in crate::server) fn recovering(document: &Document, change: Change, entry: Entry) -> Self {
        let window = Window::undoing(change);
        let pictures = vec![window.contents(document)];
        Self {
            tracker: Tracker::new(window),
            pictures,
            entry: Some(entry),
            shows_picture: true,
            had_letters: false,
        }
    }

    /// Returns whether a picture shows, if that has changed.
    fn follow(&mut self, documents: (&Document, &Document), changes: &[Change]) -> Option<bool> {
        let (before, after) = documents;
        let is_other_half = self.tracker.is_after_deletion()
            && (self.tracker.window.characters(before).next().is_none()
                || changes.iter().any(|change| change.text.contains(['\n', '\r'])));
        if !is_other_half {
            self.had_letters = self.tracker.window.characters(before).any(is_letter);
        }
        let original = self.tracker.window.shared_original();
        let known: Vec<_> = self.pictures.iter().chain([&*original]).collect();
        self.tracker.follow(documents, changes, &known);
        let window = &self.tracker.window;
        let shows_picture = if window.holds(after, &original) {
            false
        } else if self.pictures.iter().any(|picture| window.holds(after, picture)) {
            true
        } else if self.shows_picture {
            let held = window.contents(after);
            verdict::letters(&held) <= verdict::asterisks(&held)
        } else {
            // An asterisk that is typed on an empty line starts a list, and is no picture.
            self.had_letters
                && !window.characters(after).any(is_letter)
                && window.characters(after).any(|character| character == '*')
        };
        (shows_picture != std::mem::replace(&mut self.shows_picture, shows_picture))
            .then_some(shows_picture)
    }
}

#[derive(Default)]
pub(in crate::server) struct Recovery {
    /// `Some` while the user is offered the original: the entries that wait for this document.
    offered: Option<Vec<TextKey>>,
    /// Entries whose text is back in the document, but perhaps not on the disk.
    until_saved: Vec<TextKey>,
    former: Option<FormerWindow>,
}

impl Recovery {
    pub(in crate::server) fn is_offered(&self) -> bool {
        self.offered.is_some()
    }

    pub(in crate::server) fn offer(&mut self, keys: impl IntoIterator<Item = TextKey>) {
        self.offered.get_or_insert_default().extend(keys);
    }

    /// The user does not want these texts, or if `is_all` any other.
    pub(in crate::server) fn decline(&mut self, keys: Vec<TextKey>, is_all: bool) {
        self.offered.iter_mut().for_each(|offered| offered.retain(|key| !keys.contains(key)));
        let rest = self.offered.take_if(|offered| is_all || offered.is_empty());
        self.former.take_if(|former| former.shows_picture && self.offered.is_none());
        mark(keys.into_iter().chain(rest.into_iter().flatten()), journal::State::Kept);
    }

    /// Whether the window of the last game shows a picture again.
    pub(in crate::server) fn shows_picture(&self) -> bool {
        self.returned_picture().is_some()
    }

    pub(in crate::server) fn wait_for_save(&mut self, keys: impl IntoIterator<Item = TextKey>) {
        self.until_saved.extend(keys);
    }

    pub(in crate::server) fn watch(&mut self, former: Option<FormerWindow>) {
        self.former = former;
    }

    /// The window of the last game, if it shows a picture again.
    pub(super) fn returned_picture(&self) -> Option<&FormerWindow> {
        self.former.as_ref().filter(|former| former.shows_picture)
    }

    /// The edits that put the original over a picture that has come back, and whether they cover words.
    pub(in crate::server) fn uncover(
        &mut self,
        document: &Document,
        style: EditStyle,
    ) -> Option<(Vec<TextEdit>, bool)> {
        let tracker = &mut self.former.as_mut().filter(|former| former.shows_picture)?.tracker;
        tracker.drop_anchor();
        let (held, window) = (tracker.window.contents(document), &tracker.window);
        Some((window.edits(document, (&held, window.original()), style), verdict::has_words(&held)))
    }

    /// Follows a notification, and tells whether it has brought a picture back.
    pub(super) fn follow(&mut self, documents: (&Document, &Document), changes: &[Change]) -> bool {
        let Some(former) = &mut self.former else { return false };
        let Some(shows_picture) = former.follow(documents, changes) else { return false };
        let key = former.entry.as_ref().map(Entry::key);
        if shows_picture {
            self.until_saved.retain(|other| Some(other) != key.as_ref());
            self.offer(key.clone());
            mark(key.clone(), journal::State::Waiting);
            if let Err(error) = key.map_or(Ok(()), |key| Journal::open()?.make_latest(&key)) {
                tracing::warn!(%error, "another entry stays the latest");
            }
        } else {
            self.offered = None;
            self.wait_for_save(key);
        }
        shows_picture
    }

    /// The document was saved, with no picture in it that we know of.
    pub(super) fn saved(&mut self) {
        mark(self.until_saved.drain(..), journal::State::Kept);
    }

    pub(super) fn diagnostic(&self, document: &Document) -> Option<Diagnostic> {
        let top = self.returned_picture().map_or(0, |former| former.tracker.window.hull().start);
        self.is_offered().then(|| Diagnostic {
            range: document.range(document.line(document.text.byte_to_line(top))),
            severity: Some(DiagnosticSeverity::WARNING),
            source: Some("life-ls".into()),
            message: format!(
                "A game of Life was left unfinished here. The code action \"{RECOVER}\" brings back the text from before it."
            ),
            ..Default::default()
        })
    }
}

fn mark(keys: impl IntoIterator<Item = TextKey>, state: journal::State) {
    for key in keys {
        Journal::open().iter().for_each(|journal| journal.mark(&key, state));
    }
}
