//! Finding the entries of a document.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use ropey::Rope;
use url::Url;

use super::entry::{Entry, Holds, State};
use super::folder::Journal;
use super::likeness::{Likeness, likeness};
use super::name::{Name, path_of};
use crate::game::text::is_picture_character;

impl Journal {
    /// A document's entries: the user's own texts, newest first, and then those with a picture.
    /// `now` is its present text, by which a file that was renamed is known.
    pub(crate) fn entries_of(&self, name: &Name, now: Option<&Rope>) -> Vec<Entry> {
        let mut names = HashMap::new();
        let mut entries = self.entries();
        entries.retain(|entry| {
            names.entry(entry.uri().clone()).or_insert_with(|| Name::of(entry.uri())) == name
                || name.path().and(now).is_some_and(|now| entry.is_renamed_to(now))
        });
        entries.sort_by_cached_key(|entry| (entry.holds() != Holds::Text, entry.may_be_picture()));
        entries
    }
}

impl Entry {
    pub(crate) fn is_on_disk(&self) -> bool {
        file_holds(self.uri(), self.length(), || self.part(0..self.length()))
    }

    /// Whether a document holds its text, however its editor reports line ends.
    pub(crate) fn is_held_by(&self, document: &Rope) -> bool {
        let is_as_long = self.length().abs_diff(document.len_bytes()) <= document.len_lines() + 5;
        is_as_long && self.likeness(&document.to_string()) == Likeness::Same
    }

    /// Whether a text is this one with a picture in it.
    pub(crate) fn is_drawn_over_in(&self, text: &str) -> bool {
        matches!(self.likeness(text), Likeness::Picture | Likeness::PictureAndEdits)
    }

    fn likeness(&self, text: &str) -> Likeness {
        self.text().map_or(Likeness::Other, |own| likeness(&own, self.window(), text))
    }

    /// Whether its file has a picture in place of its text.
    pub(crate) fn is_drawn_over_on_disk(&self) -> bool {
        let path = path_of(self.uri()).filter(|path| path.is_file());
        let saved = path.and_then(|path| std::fs::read(path).ok());
        saved.is_some_and(|saved| self.is_drawn_over_in(&String::from_utf8_lossy(&saved)))
    }

    /// For an entry whose header does not say what it holds: whether its window has no letter.
    fn may_be_picture(&self) -> bool {
        let is_cell = |byte: io::Result<u8>| byte.is_ok_and(|it| is_picture_character(it.into()));
        self.header.holds.is_none()
            && self.part(self.window()).is_ok_and(|window| window.bytes().all(is_cell))
    }

    /// Whether its game is unfinished, its file is gone, and `now` looks like that file under
    /// another name: the same text around a picture. No more is read than `now` is long.
    fn is_renamed_to(&self, now: &Rope) -> bool {
        let window = self.window();
        let Some(below) = self.length().checked_sub(window.end) else { return false };
        let inside = window.start..now.len_bytes().saturating_sub(below);
        let Some(picture) = now.get_byte_slice(inside.clone()) else { return false };
        if self.state() == State::Kept || path_of(self.uri()).is_some_and(|path| path.exists()) {
            return false;
        }
        let (above, below) = (now.byte_slice(..inside.start), now.byte_slice(inside.end..));
        // A rectangle has text between its rows, and is known by the text around it alone.
        let is_framed = [above, below].iter().all(|it| !it.chars().all(char::is_whitespace));
        let has = |span, text: ropey::RopeSlice<'_>| {
            self.part(span).is_ok_and(|part| part.bytes().map_while(Result::ok).eq(text.bytes()))
        };
        has(0..window.start, above)
            && has(window.end..self.length(), below)
            && (is_framed || picture.chars().all(is_picture_character))
            && picture.bytes().any(|byte| byte == b'*')
    }
}

/// Whether a document's file has this text.
pub(crate) fn is_saved(uri: &Url, text: &Rope) -> bool {
    file_holds(uri, text.len_bytes(), || Ok(io::Cursor::new(text.to_string())))
}

/// Whether a document's file has a text of `length` bytes. The file may have a byte order mark and
/// carriage returns that the editor did not report.
fn file_holds<R: BufRead>(uri: &Url, length: usize, text: impl FnOnce() -> io::Result<R>) -> bool {
    let compare = |path| -> io::Result<bool> {
        let mut saved = BufReader::new(File::open(path)?);
        let mut own = text()?;
        skip_byte_order_mark(&mut saved)?;
        skip_byte_order_mark(&mut own)?;
        let mut saved = saved.split(b'\n');
        for line in own.split(b'\n') {
            let (line, Some(found)) = (line?, saved.next().transpose()?) else {
                return Ok(false);
            };
            if found != line && found.strip_suffix(b"\r") != Some(&line) {
                return Ok(false);
            }
        }
        Ok(saved.next().is_none())
    };
    let fits = |file: std::fs::Metadata| file.is_file() && file.len() <= 2 * length as u64 + 5;
    let path = path_of(uri).filter(|path| path.metadata().is_ok_and(fits));
    path.is_some_and(|path| compare(path).unwrap_or(false))
}

fn skip_byte_order_mark(text: &mut impl BufRead) -> io::Result<()> {
    let mark = "\u{feff}".as_bytes();
    if text.fill_buf()?.starts_with(mark) {
        text.consume(mark.len());
    }
    Ok(())
}
