//! One entry, and format 1 in which it is stored.
//!
//! An entry is a line with the format's version, a line of JSON, and then the text as it is, so
//! that any pager shows it. Its extension is its state, and the server that plays its game holds a
//! lock on the file `ID.lock`.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ropey::Rope;
use serde::{Deserialize, Serialize};
use url::Url;

const FORMAT: &str = "life-ls journal 1\n";
pub(super) const WAITING: &str = "journal";
pub(super) const KEPT: &str = "kept";
pub(super) const LOCK: &str = "lock";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    /// Its game is on, in this server or another.
    Playing,
    /// Its text may be missing from its document, so opening that offers it.
    Waiting,
    /// Its text came back, or the user gave it up.
    Kept,
}

impl State {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Playing => "playing",
            Self::Waiting => "waiting",
            Self::Kept => "kept",
        }
    }
}

/// What an entry's text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Holds {
    /// The user's own text.
    Text,
    /// A picture over the text of an earlier entry, and nothing that the earlier one lacks.
    Picture,
    /// A picture, and text that was typed in or around it.
    Both,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) uri: Url,
    /// Milliseconds since 1970.
    pub(super) time: u64,
    /// The bytes of the text that the game took.
    pub(super) window: Range<usize>,
    pub(super) crc32: u32,
    /// Optional in format 1.
    pub(super) holds: Option<Holds>,
}

/// Stands for one text of one document, whichever entry has it by now.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextKey {
    uri: Url,
    crc32: u32,
    length: usize,
}

impl TextKey {
    pub(super) fn uri(&self) -> &Url {
        &self.uri
    }
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(super) path: PathBuf,
    pub(super) header: Header,
    /// Where the text lies in the file.
    bytes: Range<u64>,
}

impl Entry {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let end = file.metadata()?.len();
        let mut lines = BufReader::with_capacity(1 << 10, file).take(1 << 17);
        let mut line = || {
            let mut line = String::new();
            lines.read_line(&mut line).map(|_| line)
        };
        if line()? != FORMAT {
            return Err(io::Error::other("it is damaged, or from a later life-ls"));
        }
        let json = line()?;
        let header =
            serde_json::from_str(&json).map_err(|_| io::Error::other("its header is damaged"))?;
        Ok(Self { path: path.into(), header, bytes: (FORMAT.len() + json.len()) as u64..end })
    }

    pub(super) fn write(header: &Header, text: &Rope, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{FORMAT}{}", serde_json::to_string(header)?)?;
        text.write_to(out)
    }

    pub(crate) fn id(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub(crate) fn uri(&self) -> &Url {
        &self.header.uri
    }

    pub(crate) fn key(&self) -> TextKey {
        TextKey { uri: self.uri().clone(), crc32: self.header.crc32, length: self.length() }
    }

    pub(crate) fn time(&self) -> SystemTime {
        // Later times cannot be printed; only a damaged entry has one.
        UNIX_EPOCH + Duration::from_millis(self.header.time.min(250_000_000_000_000))
    }

    pub(crate) fn window(&self) -> Range<usize> {
        self.header.window.clone()
    }

    pub(crate) fn holds(&self) -> Holds {
        self.header.holds.unwrap_or(Holds::Text)
    }

    pub(crate) fn state(&self) -> State {
        match self.path.extension() {
            Some(extension) if extension == KEPT => State::Kept,
            _ if is_locked(&self.path) => State::Playing,
            _ => State::Waiting,
        }
    }

    /// Makes it waiting or kept.
    pub(super) fn move_to(&mut self, state: State) {
        let path = self.path.with_extension(if state == State::Kept { KEPT } else { WAITING });
        match fs::rename(&self.path, &path) {
            Ok(()) => self.path = path,
            Err(error) => tracing::warn!(%error, ?state, "an entry stays in its state"),
        }
    }

    /// The text's length in bytes.
    pub(super) fn length(&self) -> usize {
        self.bytes.end.saturating_sub(self.bytes.start) as usize
    }

    /// Reads some bytes of the text, unchecked.
    pub(super) fn part(&self, span: Range<usize>) -> io::Result<impl BufRead + use<>> {
        // Another server may have moved it to another state since it was listed.
        let open = |extension| File::open(self.path.with_extension(extension));
        let mut file = open(WAITING).or_else(|_| open(KEPT))?;
        file.seek(SeekFrom::Start(self.bytes.start.saturating_add(span.start as u64)))?;
        Ok(BufReader::new(file.take(span.len() as u64)))
    }

    /// The text, or an error that names the entry's file.
    pub(crate) fn text(&self) -> io::Result<String> {
        let read = || {
            let mut text = String::with_capacity(self.length());
            self.part(0..self.length())?.read_to_string(&mut text)?;
            let damage = "its text is damaged; what is left starts at its third line";
            let is_whole = checksum([text.as_str()]) == self.header.crc32;
            if is_whole { Ok(text) } else { Err(io::Error::other(damage)) }
        };
        read().map_err(|error| {
            io::Error::new(error.kind(), format!("cannot read {}: {error}", self.path.display()))
        })
    }
}

pub(super) fn checksum<'a>(chunks: impl IntoIterator<Item = &'a str>) -> u32 {
    let mut sum = flate2::Crc::new();
    chunks.into_iter().for_each(|chunk| sum.update(chunk.as_bytes()));
    sum.sum()
}

/// Whether a server holds the lock that goes with a file.
pub(super) fn is_locked(path: &Path) -> bool {
    File::open(path.with_extension(LOCK))
        .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
}
