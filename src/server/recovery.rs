//! Giving back text that a crash left in the journal.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;

use ropey::Rope;
use tower_lsp::lsp_types::request::ShowMessageRequest;
use tower_lsp::lsp_types::*;

use super::document::Document;
use super::fault::{Fault, blocking};
use super::journal::{self, Entry, EntryFile, Journal};
use super::tab::Tab;
use super::window::Change;
use crate::game::text;

const UNFINISHED: &str =
    "A game of Life was left unfinished here, and the text from before it is in the journal.";
pub(super) const RECOVER: &str = "Life: recover the original text";
pub(super) const DECLINE: &str = "Life: keep this text";

/// The entries that wait for one document.
#[derive(Default)]
pub(super) struct Offers {
    waiting: Vec<EntryFile>,
    /// An entry whose text has gone out to the editor.
    sent: Option<(EntryFile, Rope)>,
}

impl Offers {
    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The entry that was sent, once the document holds its text.
    pub(super) fn taken_by(&mut self, document: &Document) -> Option<EntryFile> {
        let (entry, _) = self.sent.take_if(|(_, text)| *text == document.text)?;
        self.waiting.clear();
        Some(entry)
    }

    pub(super) fn diagnostic(&self, document: &Document) -> Option<Diagnostic> {
        (!self.is_empty()).then(|| Diagnostic {
            range: document.range(document.line(0)),
            severity: Some(DiagnosticSeverity::WARNING),
            source: Some("life-ls".into()),
            message: format!("{UNFINISHED} The code action \"{RECOVER}\" brings it back."),
            ..Default::default()
        })
    }
}

/// Where else the original is, as the end of a sentence.
pub(super) fn advice(document: &Document, has_journal: bool) -> String {
    match has_journal {
        true => format!("; `life-ls recover` has the original of {}", journal::name(&document.uri)),
        false => String::new(),
    }
}

/// Puts text in the journal that is about to be overwritten, without offering it later.
pub(super) fn set_aside(document: &Document) -> io::Result<()> {
    Journal::open()?.write(&document.uri, &document.text, 0..0)?.release().keep();
    Ok(())
}

/// The entries of games that were left in a tab's document, but for those whose text it holds.
pub(super) async fn left_in(tab: &Tab) -> Result<Vec<Entry>, Fault> {
    let document = tab.state().document.clone();
    let (wanted, unsaved) = blocking(move || {
        let journal = Journal::open().map_err(Fault::failed)?;
        let (mut wanted, mut unsaved) = (Vec::new(), Vec::new());
        for entry in journal.entries_of(document.uri.as_str(), Some(&document.text)) {
            match entry.text() {
                _ if entry.is_playing() => {}
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Ok(text) if is_shown(&text, &document) && is_saved(&text, &document) => {
                    entry.file.discard()
                }
                Ok(text) if is_shown(&text, &document) => unsaved.push(entry.file),
                _ => wanted.push(entry),
            }
        }
        Ok((wanted, unsaved))
    })
    .await?;
    tab.state().until_saved.extend(unsaved);
    Ok(wanted)
}

fn is_shown(text: &str, document: &Document) -> bool {
    // Editors differ in whether they report a byte order mark and carriage returns.
    let counts = |character: &char| !matches!(character, '\r' | '\u{feff}');
    text.chars().filter(counts).eq(document.text.chars().filter(counts))
}

fn is_saved(text: &str, document: &Document) -> bool {
    // The file's encoding is not known, but a picture differs from its text in ASCII too.
    let Some(path) = journal::path_of(&document.uri) else { return true };
    let is_same = |saved: Vec<u8>| {
        saved.into_iter().filter(u8::is_ascii_graphic).eq(text.bytes().filter(u8::is_ascii_graphic))
    };
    path.is_file() && std::fs::read(path).is_ok_and(is_same)
}

pub(super) fn find(id: &str) -> Result<Entry, Fault> {
    let (entries, _) = Journal::open().map_err(Fault::failed)?.entries();
    let entry = entries.into_iter().find(|entry| entry.id() == id);
    entry.ok_or_else(|| {
        Fault::Failed(format!("the journal has no entry {id:?}; `life-ls recover` lists them"))
    })
}

pub(super) fn read(entry: &Entry) -> Result<String, Fault> {
    entry
        .text()
        .map_err(|error| Fault::Failed(format!("cannot read {}: {error}", entry.file.0.display())))
}

/// Tells the user of an editor with no client of ours that a newly opened file has an original.
pub(super) async fn offer(tab: Arc<Tab>) -> Result<(), Fault> {
    let uri = tab.state().document.uri.clone();
    let message =
        format!("{UNFINISHED} `life-ls recover` also has the original of {}.", journal::name(&uri));
    let entries = left_in(&tab).await?;
    let waiting: Vec<_> =
        entries.into_iter().filter(|entry| !entry.is_kept()).map(|entry| entry.file).collect();
    if waiting.is_empty() {
        return Ok(());
    }
    {
        let mut state = tab.state();
        state.offers.waiting = waiting;
        state.publish();
    }
    let actions = [RECOVER, DECLINE]
        .map(|title| MessageActionItem { title: title.into(), properties: Default::default() });
    let question = ShowMessageRequestParams {
        typ: MessageType::WARNING,
        message,
        actions: Some(actions.into()),
    };
    let answer = tab.editor.ask::<ShowMessageRequest>(question).await.ok().flatten().flatten();
    match answer.as_ref().map(|action| action.title.as_str()) {
        Some(RECOVER) => {
            let (edits, version) = recover(&tab, None).await?;
            tab.editor.apply(uri, version, edits);
        }
        Some(DECLINE) => decline(&tab),
        _ => {}
    }
    Ok(())
}

pub(super) fn decline(tab: &Tab) {
    let mut state = tab.state();
    state.offers.waiting.drain(..).for_each(|entry| entry.keep());
    state.publish();
}

/// The edits that replace a document's text by an entry's, and the version that they are for.
pub(super) async fn recover(tab: &Tab, id: Option<String>) -> Result<(Vec<TextEdit>, i32), Fault> {
    let document = {
        let state = tab.state();
        if state.session.is_some() {
            return Err(Fault::failed("a game is on in this document; restore its text first"));
        }
        state.document.clone()
    };
    let (version, has_journal) = (document.version, tab.editor.settings().journal);
    let entry = match id {
        Some(id) => blocking(move || find(&id)).await?,
        None => left_in(tab)
            .await?
            .into_iter()
            .next()
            .ok_or_else(|| Fault::failed("the journal has nothing for this document"))?,
    };
    let (entry, text, edit) = blocking(move || {
        let (then, now) = (read(&entry)?, document.text.to_string());
        let known: HashSet<_> = then.lines().collect();
        if has_journal && now.lines().any(|line| !text::is_picture(line) && !known.contains(line)) {
            set_aside(&document).map_err(|error| {
                Fault::Failed(format!("cannot keep the present text in the journal: {error}"))
            })?;
        }
        let edit = Change::by_lines(0, &now, &then).edit(&document);
        Ok((entry.file, Rope::from(then), edit))
    })
    .await?;
    tab.state().offers.sent = Some((entry, text));
    Ok((vec![edit], version))
}
