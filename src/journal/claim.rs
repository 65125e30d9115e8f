//! Putting a text into the journal.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::time::{SystemTime, UNIX_EPOCH};

use ropey::Rope;
use tempfile::NamedTempFile;
use url::Url;

use super::entry::{Entry, Header, Holds, LOCK, State, TextKey, WAITING, checksum};
use super::folder::{Journal, create_private, write_private};
use super::likeness::{Likeness, likeness};
use super::name::{Name, path_of};
use super::search::is_saved;

/// The entry of a game that this server plays. If the process dies, the entry is waiting. If the
/// claim is dropped unreleased, its game never drew anything, and the entry is kept.
pub(crate) struct Claim {
    entry: Entry,
    state_afterwards: State,
    /// The document already showed the picture of a game whose text has not come back.
    pub(crate) is_over_unfinished_game: bool,
    _lock: NamedTempFile,
}

impl Claim {
    pub(crate) fn entry(&self) -> &Entry {
        &self.entry
    }

    /// From now on, a claim that is dropped leaves its entry waiting.
    pub(crate) fn begin(&mut self) {
        self.state_afterwards = State::Waiting;
    }

    /// Goes over to an entry with the document's later text. The earlier one is kept.
    pub(crate) fn renew(&mut self, text: &Rope, window: Range<usize>) -> io::Result<()> {
        let journal = Journal::open()?;
        // With the text on the disk nothing can be missed, and a crash must not leave two that wait.
        if is_saved(self.entry.uri(), text) {
            self.entry.move_to(State::Kept);
        }
        let holds = if self.entry.holds() == Holds::Text { Holds::Text } else { Holds::Both };
        let later = journal.add(self.entry.uri(), text, window, Some(holds), Some(&self.entry));
        let mut later = later.inspect_err(|_| self.entry.move_to(State::Waiting))?;
        later.begin();
        std::mem::replace(self, later).release(State::Kept);
        journal.tidy();
        Ok(())
    }

    /// Ends the game, and leaves the entry waiting or kept.
    pub(crate) fn release(mut self, state: State) {
        self.state_afterwards = state;
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // An entry's age counts from the end of its game, however long that was on.
        let file = File::options().write(true).open(&self.entry.path);
        _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        self.entry.move_to(self.state_afterwards);
    }
}

impl Journal {
    /// Writes the entry of a game that is about to draw over the bytes `window` of a text.
    pub(crate) fn claim(&self, uri: &Url, text: &Rope, window: Range<usize>) -> io::Result<Claim> {
        self.add(uri, text, window, None, None).inspect(|_| self.tidy())
    }

    /// Keeps a text that is about to be overwritten, and returns the ID of its entry.
    /// `has_picture` is for a caller who knows that it does.
    pub(crate) fn set_aside(
        &self,
        uri: &Url,
        text: &Rope,
        has_picture: bool,
    ) -> io::Result<String> {
        let id = self.add(uri, text, 0..0, has_picture.then_some(Holds::Both), None)?.entry.id();
        self.tidy();
        Ok(id)
    }

    /// Puts a text first among its document's, because it has gone missing just now.
    pub(crate) fn make_latest(&self, key: &TextKey) -> io::Result<()> {
        let entries = self.entries_of(&Name::of(key.uri()), None);
        let Some(entry) = entries.iter().skip(1).find(|entry| entry.key() == *key) else {
            return Ok(());
        };
        let header = Header { time: time_after(&entries), ..entry.header.clone() };
        let text = Rope::from(entry.text()?);
        write_private(&entry.path, |out| Entry::write(&header, &text, out))
    }

    fn add(
        &self,
        uri: &Url,
        text: &Rope,
        window: Range<usize>,
        holds: Option<Holds>,
        replaced: Option<&Entry>,
    ) -> io::Result<Claim> {
        create_private(&self.folder)?;
        let earlier = self.entries_of(&Name::of(uri), None);
        let (holds, is_over_unfinished_game) =
            holds.map_or_else(|| classify(text, &earlier), |holds| (holds, false));
        let (time, crc32) = (time_of(uri, text, &earlier, replaced), checksum(text.chunks()));
        let header = Header { uri: uri.clone(), time, window, crc32, holds: Some(holds) };

        let lock = tempfile::Builder::new()
            .prefix("")
            .suffix(&format!(".{LOCK}"))
            .rand_bytes(10)
            .tempfile_in(&self.folder)?;
        // Where the file system has no locks, the entry is offered early rather than not written.
        _ = lock.as_file().try_lock();
        let path = lock.path().with_extension(WAITING);
        write_private(&path, |out| Entry::write(&header, text, out))?;
        let entry = Entry::open(&path)?;
        Ok(Claim { entry, state_afterwards: State::Kept, is_over_unfinished_game, _lock: lock })
    }
}

/// The time of a new entry, which puts a document's texts in order.
fn time_of(uri: &Url, text: &Rope, earlier: &[Entry], replaced: Option<&Entry>) -> u64 {
    // A text that was saved before an unfinished game began is older than that game's, whenever it
    // is played on: in a second editor, or after a crash.
    let saved = path_of(uri).and_then(|path| path.metadata().ok()?.modified().ok());
    let is_later = |entry: &&Entry| {
        entry.state() != State::Kept
            && saved.is_some_and(|it| milliseconds(it) <= entry.header.time)
    };
    if replaced.is_none()
        && let Some(time) = earlier.iter().filter(is_later).map(|entry| entry.header.time).min()
        && is_saved(uri, text)
    {
        return time.saturating_sub(1);
    }
    time_after(earlier)
}

/// Now, or later where that keeps entries in order: within a millisecond, or after the clock was set back.
fn time_after(earlier: &[Entry]) -> u64 {
    let after_earlier = earlier.iter().map(|entry| entry.header.time.saturating_add(1));
    after_earlier.fold(milliseconds(SystemTime::now()), u64::max)
}

fn milliseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

/// What a new text is, going by the document's latest own text and its unfinished games. The flag
/// tells that it has the picture of an unfinished one.
fn classify(text: &Rope, earlier: &[Entry]) -> (Holds, bool) {
    let text = std::cell::LazyCell::new(|| text.to_string());
    let own = earlier.iter().filter(|entry| entry.holds() == Holds::Text).enumerate();
    for (rank, entry) in own {
        let is_unfinished = entry.state() != State::Kept;
        let Some(Ok(then)) = (rank == 0 || is_unfinished).then(|| entry.text()) else { continue };
        match likeness(&then, entry.window(), &text) {
            Likeness::Picture => return (Holds::Picture, is_unfinished),
            // A picture that the user has kept, and has written around since, is their own text.
            Likeness::PictureAndEdits if is_unfinished => return (Holds::Both, true),
            _ => {}
        }
    }
    (Holds::Text, false)
}
