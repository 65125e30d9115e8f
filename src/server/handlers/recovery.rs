//! Giving back text from the journal, and keeping the text that an edit of ours covers.

use std::collections::HashSet;
use std::sync::Arc;

use tower_lsp::lsp_types::request::ShowMessageRequest;
use tower_lsp::lsp_types::*;

use super::outcome::Outcome;
use crate::game::text;
use crate::journal::{self, Entry, Holds, Journal, Name, State};
use crate::server::document::Document;
use crate::server::fault::Fault;
use crate::server::protocol::Recover;
use crate::server::state::{DECLINE, FormerWindow, OpenDocument, RECOVER, advice};
use crate::server::window::Change;
use crate::server::work::blocking;

/// Puts the document in the journal if the edits that are about to go out cover words in its window.
/// If that fails, the game goes back to the frame that it shows.
pub(super) async fn keep_covered_words(open: &OpenDocument) -> Result<(), Fault> {
    let Some(document) = open.state().take_covered() else { return Ok(()) };
    set_aside(open, document, true).await.inspect_err(|_| {
        let mut state = open.state();
        state.session.iter_mut().filter(|it| !it.is_ending()).for_each(|it| it.fall_back());
    })
}

/// The original comes back even where the words that it covers could not be kept.
pub(super) fn warn_of_lost_words(open: &OpenDocument, fault: &Fault) {
    open.editor.show(MessageType::WARNING, format!("Life: {fault}. Undo brings it back."));
}

/// Puts a document that is being overwritten in the journal, and tells the user where.
pub(super) async fn set_aside(
    open: &OpenDocument,
    document: Document,
    has_picture: bool,
) -> Result<(), Fault> {
    let write = move || Journal::open()?.set_aside(&document.uri, &document.text, has_picture);
    let id = blocking(move || {
        let failure =
            |error| format!("cannot keep the text that is written over in the journal: {error}");
        write().map_err(|error| Fault::Failed(failure(error)))
    })
    .await?;
    let what =
        if has_picture { "The words in the picture are" } else { "The text that was here is" };
    open.editor.show(MessageType::INFO, format!("{what} in the journal: `life-ls recover {id}`."));
    Ok(())
}

/// A document's entries but for those whose text it holds, in the order of [`Journal::entries_of`].
/// An entry that nobody can be missing stops waiting.
pub(super) async fn left_in(open: &OpenDocument) -> Result<Vec<Entry>, Fault> {
    let document = open.document();
    let (left, unsaved) = blocking(move || {
        let journal = Journal::open().map_err(Fault::failed)?;
        let entries = journal.entries_of(&Name::of(&document.uri), Some(&document.text));
        let (held, left): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.is_held_by(&document.text));
        let waiting = held.into_iter().filter(|entry| entry.state() == State::Waiting);
        let (saved, unsaved): (Vec<_>, Vec<_>) = waiting.partition(|_| is_saved(&document));
        let is_spare =
            |entry: &&Entry| entry.holds() != Holds::Text && entry.state() == State::Waiting;
        let pictures = left.iter().filter(is_spare).filter(|_| !left.iter().any(is_missed));
        saved.iter().chain(pictures).for_each(|entry| journal.mark(&entry.key(), State::Kept));
        Ok((left, unsaved))
    })
    .await?;
    open.state().recovery.wait_for_save(unsaved.iter().map(Entry::key));
    Ok(left)
}

/// Whether an entry is one to offer.
pub(super) fn is_missed(entry: &Entry) -> bool {
    entry.holds() == Holds::Text && entry.state() == State::Waiting
}

fn is_saved(document: &Document) -> bool {
    // The file's encoding is not known, but a picture differs from its text in ASCII too.
    let Some(path) = journal::path_of(&document.uri) else { return true };
    let is_same = |saved: Vec<u8>| {
        let own = document.text.bytes().filter(u8::is_ascii_graphic);
        saved.into_iter().filter(u8::is_ascii_graphic).eq(own)
    };
    path.is_file() && std::fs::read(path).is_ok_and(is_same)
}

pub(super) fn find(id: &str) -> Result<Entry, Fault> {
    let entries = Journal::open().map_err(Fault::failed)?.entries();
    entries.into_iter().find(|entry| entry.id() == id).ok_or_else(|| {
        Fault::Failed(format!("the journal has no entry {id:?}; `life-ls recover` lists them"))
    })
}

/// The entries whose text a document is missing: those that wait for it, and those of another
/// editor's game whose picture it shows.
async fn missed_by(open: &OpenDocument) -> Result<(Vec<Entry>, Vec<Entry>), Fault> {
    let (left, document) = (left_in(open).await?, open.document());
    blocking(move || {
        let is_shown = |entry: &Entry| {
            entry.holds() == Holds::Text
                && entry.state() == State::Playing
                && entry.is_drawn_over_in(&document.text.to_string())
        };
        Ok(left.into_iter().partition(|entry| is_missed(entry) || is_shown(entry)))
    })
    .await
}

/// Tells the user of an editor with no client of ours that a newly opened file has an original.
pub(super) async fn offer(open: Arc<OpenDocument>) -> Result<(), Fault> {
    if blocking(|| Ok(Journal::open().map_or(true, |it| it.unfinished().is_empty()))).await? {
        return Ok(());
    }
    let (missed, _) = missed_by(&open).await?;
    let Some(first) = missed.first() else { return Ok(()) };
    let news = match first.state() {
        State::Playing => {
            "This is the picture of a game of Life that is unfinished in another editor"
        }
        _ => {
            "A game of Life was left unfinished here, and the text from before it is in the journal"
        }
    };
    {
        let mut state = open.state();
        state.recovery.offer(missed.iter().map(Entry::key));
        state.publish();
    }
    let actions = [RECOVER, DECLINE]
        .map(|title| MessageActionItem { title: title.into(), properties: Default::default() });
    let question = ShowMessageRequestParams {
        typ: MessageType::WARNING,
        message: format!("{news}{}.", advice(Some(first))),
        actions: Some(actions.into()),
    };
    let answer = open.editor.ask::<ShowMessageRequest>(question).await.ok().flatten().flatten();
    let Some(MessageActionItem { title, .. }) = answer else { return Ok(()) };
    let is_still_wanted = open.state().recovery.is_offered();
    if is_still_wanted && [RECOVER, DECLINE].contains(&title.as_str()) {
        let chosen = Recover { id: None, decline: Some(title == DECLINE) };
        let Outcome { edits, version, .. } = recover(&open, chosen).await?;
        if !edits.is_empty() {
            open.editor.apply(open.uri.clone(), version, edits);
        }
    }
    Ok(())
}

/// `life.recover`.
pub(super) async fn recover(open: &OpenDocument, given: Recover) -> Result<Outcome, Fault> {
    let document = open.document();
    let chosen = blocking(move || given.id.as_deref().map(find).transpose()).await?;
    if given.decline == Some(true) {
        decline(open, chosen).await?;
        return Ok(Outcome::of_edits(Vec::new(), document.version));
    }
    let (may_set_aside, has_picture) = {
        let mut state = open.state();
        if state.session().is_ok() {
            return Err(Fault::failed("a game is on in this document; restore its text first"));
        }
        state.check_editable()?;
        (open.editor.may_journal(&open.uri), state.recovery.shows_picture())
    };
    let mut loses_text = None;
    if chosen.is_some() || !has_picture {
        let entry = match chosen {
            Some(entry) => entry,
            None => latest(open).await?,
        };
        let (former, has_other_lines) = blocking({
            let document = document.clone();
            move || compare(&document, entry)
        })
        .await?;
        let mut state = open.state();
        if state.document.version != document.version {
            return Err(Fault::Changed);
        }
        state.recovery.watch(Some(former));
        loses_text = Some(has_other_lines);
    }
    let style = open.editor.capabilities().edit_style;
    let uncovered = {
        let mut state = open.state();
        let is_fresh = state.document.version == document.version;
        is_fresh.then(|| state.recovery.uncover(&document, style)).flatten()
    };
    let (edits, covers_words) = uncovered.ok_or(Fault::Changed)?;
    let version = document.version;
    if may_set_aside && loses_text.unwrap_or(covers_words) {
        set_aside(open, document, loses_text.is_none()).await?;
    }
    Ok(Outcome::of_edits(edits, version))
}

/// The entry to give when none is named: the latest that is missed, or else the latest own text.
async fn latest(open: &OpenDocument) -> Result<Entry, Fault> {
    let (missed, others) = missed_by(open).await?;
    let own = missed.into_iter().chain(others).find(|entry| entry.holds() == Holds::Text);
    own.ok_or_else(|| Fault::failed("the journal has nothing for this document"))
}

/// Where an entry's text differs from a document's, and whether the document has words that it lacks.
fn compare(document: &Document, entry: Entry) -> Result<(FormerWindow, bool), Fault> {
    let (then, now) = (entry.text().map_err(Fault::failed)?, document.text.to_string());
    let known: HashSet<_> = then.lines().collect();
    let has_other_lines = now.lines().any(|line| !text::is_picture(line) && !known.contains(line));
    let change = Change::by_lines(0, &now, &then);
    Ok((FormerWindow::recovering(document, change, entry), has_other_lines))
}

/// Stops offering one entry, or all that wait for the document.
async fn decline(open: &OpenDocument, chosen: Option<Entry>) -> Result<(), Fault> {
    let is_all = chosen.is_none();
    let entries = match chosen {
        Some(entry) => vec![entry],
        None => left_in(open).await?,
    };
    let waiting = entries.iter().filter(|entry| entry.state() != State::Kept);
    let mut state = open.state();
    state.recovery.decline(waiting.map(Entry::key).collect(), is_all);
    state.publish();
    Ok(())
}
