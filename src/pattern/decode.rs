//! From a file's bytes to its text: gzip, byte order marks, UTF-16 and Latin-1.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use flate2::bufread::MultiGzDecoder;

use super::ReadError;
use crate::engine::Control;

/// The most that a pattern file may hold, after unpacking.
pub(crate) const MAX_FILE_SIZE: usize = 256 << 20;
const TOO_LARGE: &str = "the file is larger than the limit of 256 MiB";

/// How much is unpacked before the whole is known to be within the limit.
const UNPACKED_ON_TRUST: u64 = 16 << 20;
/// How many bytes decide whether a file is UTF-16 or binary.
const SAMPLE: usize = 1024;

/// A stream that fails once it is cancelled.
struct Cancellable<'a, R>(R, &'a Control);

impl<R: Read> Read for Cancellable<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        let length = buffer.len().min(1 << 20);
        self.0.read(&mut buffer[..length])
    }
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
    Cancellable(file, control).take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The text of a file. Clean UTF-8 is borrowed.
pub(crate) fn decode<'a>(bytes: &'a [u8], control: &Control) -> Result<Cow<'a, str>, ReadError> {
    if bytes.len() > MAX_FILE_SIZE {
        return Err(ReadError::new(TOO_LARGE));
    }
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return characters(bytes);
    }
    let unpacked = gunzip(bytes, control)
        .map_err(|error| ReadError::new(format!("broken gzip data: {error}")))?;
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

/// `None` past the limit. A large stream is measured before it is kept, so a bomb costs no memory.
fn gunzip(bytes: &[u8], control: &Control) -> io::Result<Option<Vec<u8>>> {
    let mut stream =
        Cancellable(MultiGzDecoder::new(bytes), control).take(MAX_FILE_SIZE as u64 + 1);
    let mut unpacked = Vec::new();
    stream.by_ref().take(UNPACKED_ON_TRUST).read_to_end(&mut unpacked)?;
    let rest = io::copy(&mut stream, &mut io::sink())? as usize;
    if rest > 0 {
        let size = unpacked.len() + rest;
        if size > MAX_FILE_SIZE {
            return Ok(None);
        }
        unpacked = Vec::with_capacity(size);
        Cancellable(MultiGzDecoder::new(bytes), control).read_to_end(&mut unpacked)?;
    }
    Ok(Some(unpacked))
}

fn characters(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked(bytes), 0));
    let bytes = &bytes[mark..];
    let text = if encoding == UTF_8 {
        utf8_or_latin1(bytes)
    } else {
        encoding.decode_without_bom_handling(bytes).0
    };
    if text.bytes().take(SAMPLE).any(|byte| byte == 0) {
        return Err(ReadError::new(match bytes {
            [b'P', b'K', 3, 4, ..] => "this is a zip archive: unpack it first",
            _ => "this is a binary file, or text in another encoding than UTF-8, UTF-16 or Latin-1",
        }));
    }
    Ok(text)
}

/// Without a byte order mark, UTF-16 shows by the zero half of each ASCII character.
fn unmarked(bytes: &[u8]) -> &'static Encoding {
    let pairs = bytes[..bytes.len().min(SAMPLE)].chunks_exact(2);
    let mostly_zero = |half: usize| {
        let ascii = pairs.clone().filter(|pair| pair[half] == 0 && pair[1 - half] != 0);
        ascii.count() * 3 > pairs.len() * 2
    };
    match (mostly_zero(0), mostly_zero(1)) {
        (true, _) => UTF_16BE,
        (_, true) => UTF_16LE,
        _ => UTF_8,
    }
}

/// Files that several people edited mix the two, so only the stray bytes are read as Latin-1.
fn utf8_or_latin1(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    Cow::Owned(text)
}
