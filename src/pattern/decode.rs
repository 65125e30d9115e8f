//! From a file's bytes to its text: gzip, zip, byte order marks, UTF-16 and Latin-1.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Take};
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use flate2::bufread::MultiGzDecoder;

use super::{ReadError, archive};
use crate::engine::Control;

/// The most that a pattern file may hold, after unpacking.
pub(crate) const MAX_FILE_SIZE: usize = 256 << 20;
const TOO_LARGE: &str = "the file is larger than the limit of 256 MiB";

/// How much is unpacked before the whole is known to be within the limit.
const UNPACKED_ON_TRUST: u64 = 16 << 20;
/// How many bytes decide whether a file is binary.
const SAMPLE: usize = 1024;

/// Gives `drain` a stream in slices until it ends or is cancelled, and returns its length.
fn read_slices<R: Read>(
    stream: R,
    control: &Control,
    mut drain: impl FnMut(&mut Take<R>) -> io::Result<usize>,
) -> io::Result<usize> {
    let (mut slice, mut length) = (stream.take(0), 0);
    while slice.limit() == 0 {
        control.check().map_err(io::Error::other)?;
        slice.set_limit(1 << 20);
        length += drain(&mut slice)?;
    }
    Ok(length)
}

/// Refuses a pipe or a device, which may never end or never answer.
pub(crate) fn check_plain(path: &Path) -> io::Result<()> {
    let is_special = path.metadata().is_ok_and(|file| !file.is_file());
    if is_special { Err(io::Error::other("this is not a plain file")) } else { Ok(()) }
}

/// Reads a file, or refuses one that is over the limit.
pub(crate) fn read_bytes(path: &Path, control: &Control) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_FILE_SIZE as u64 {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, TOO_LARGE));
    }
    // A pipe or a device has no size. `decode` refuses the extra byte.
    let mut bytes = Vec::with_capacity(size as usize);
    read_slices(file.take(MAX_FILE_SIZE as u64 + 1), control, |slice| {
        slice.read_to_end(&mut bytes)
    })?;
    Ok(bytes)
}

pub(crate) fn is_zip(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
}

/// The text of a file. Clean UTF-8 is borrowed.
pub(crate) fn decode<'a>(bytes: &'a [u8], control: &Control) -> Result<Cow<'a, str>, ReadError> {
    if bytes.len() > MAX_FILE_SIZE {
        return Err(ReadError::new(TOO_LARGE));
    }
    let unpacked = match bytes {
        [0x1f, 0x8b, ..] => unpack(control, |drain| drain(&mut MultiGzDecoder::new(bytes)))
            .map_err(|error| ReadError::new(format!("broken gzip data: {error}")))?,
        _ if is_zip(bytes) => unpack(control, |drain| archive::unzip(bytes, drain))
            .map_err(|error| ReadError::new(format!("cannot read the zip archive: {error}")))?,
        _ => return characters(bytes),
    };
    let unpacked = unpacked.ok_or_else(|| ReadError::new(format!("{TOO_LARGE} once unpacked")))?;
    Ok(Cow::Owned(characters(&unpacked)?.into_owned()))
}

/// [`decode`], which takes clean UTF-8 over and does not copy it.
pub(crate) fn decode_owned(mut bytes: Vec<u8>, control: &Control) -> Result<String, ReadError> {
    let mark = match decode(&bytes, control)? {
        Cow::Owned(text) => return Ok(text),
        Cow::Borrowed(text) => bytes.len() - text.len(),
    };
    bytes.drain(..mark);
    String::from_utf8(bytes).map_err(ReadError::new)
}

type Drain<'a> = &'a mut dyn FnMut(&mut dyn Read) -> io::Result<()>;

/// The stream that `open` hands to its argument, or `None` past the limit. A large stream is
/// measured before it is kept, so a bomb costs no memory.
fn unpack(
    control: &Control,
    mut open: impl FnMut(Drain) -> io::Result<()>,
) -> io::Result<Option<Vec<u8>>> {
    let (mut unpacked, mut rest) = (Vec::new(), 0);
    open(&mut |stream| {
        let mut stream = stream.take(MAX_FILE_SIZE as u64 + 1);
        read_slices(stream.by_ref().take(UNPACKED_ON_TRUST), control, |slice| {
            slice.read_to_end(&mut unpacked)
        })?;
        rest =
            read_slices(stream, control, |slice| Ok(io::copy(slice, &mut io::sink())? as usize))?;
        Ok(())
    })?;
    if rest > 0 {
        let size = unpacked.len() + rest;
        if size > MAX_FILE_SIZE {
            return Ok(None);
        }
        unpacked = Vec::with_capacity(size);
        open(&mut |stream| {
            read_slices(stream, control, |slice| slice.read_to_end(&mut unpacked)).map(drop)
        })?;
    }
    Ok(Some(unpacked))
}

fn characters(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    // Statistical detectors are no help, since patterns are no language: they take `3o!` for UTF-16.
    let pairs = bytes[..bytes.len().min(SAMPLE)].chunks_exact(2);
    let is_mostly_zero = |half: usize| {
        pairs.clone().filter(|pair| pair[half] == 0 && pair[1 - half] != 0).count() * 3
            > pairs.len() * 2
    };
    let text = match bytes {
        [0xfe, 0xff, ..] => UTF_16BE.decode(bytes).0,
        [0xff, 0xfe, ..] => UTF_16LE.decode(bytes).0,
        // With no byte order mark, UTF-16 shows by the zero half of each ASCII character.
        _ if is_mostly_zero(0) => UTF_16BE.decode(bytes).0,
        _ if is_mostly_zero(1) => UTF_16LE.decode(bytes).0,
        [0, 1..=255, ..] => UTF_16BE.decode(bytes).0,
        [1..=255, 0, ..] => UTF_16LE.decode(bytes).0,
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => utf8_or_latin1(rest),
    };
    if text.bytes().take(SAMPLE).any(|byte| byte == 0) {
        return Err(ReadError::new(
            "this is a binary file, or text in another encoding than UTF-8, UTF-16 or Latin-1",
        ));
    }
    Ok(text)
}

/// Files that several people edited mix the two, so only the stray bytes are read as Latin-1.
fn utf8_or_latin1(bytes: &[u8]) -> Cow<'_, str> {
    let latin1 = |stray| WINDOWS_1252.decode_without_bom_handling(stray).0;
    let pieces = bytes.utf8_chunks().flat_map(|it| [it.valid().into(), latin1(it.invalid())]);
    str::from_utf8(bytes).map_or_else(|_| Cow::Owned(pieces.collect()), Cow::Borrowed)
}
