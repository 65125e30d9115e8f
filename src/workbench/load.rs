//! Loading any pattern file, Bell programs included, with no power over other files.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::Workbench;
use super::input::Source;
use super::sandbox::fuel_for;
use crate::engine::{Control, Settings};
use crate::pattern::{self, Format, Parsed, Pattern, Problem, ReadError, bell};

/// A file's format. The content decides, and where it is silent or could be Bell's, the name.
pub(crate) fn format_of(text: &str, path: &Path) -> Option<Format> {
    let named = Format::from_path(path);
    let yields = |format| named == Some(Format::Bell) && could_be_keys(text, format);
    pattern::detect(text).filter(|&format| !yields(format)).or(named)
}

/// Whether a text that looks like `format` is a bare picture or bare runs, as commands can be too.
pub(super) fn could_be_keys(text: &str, format: Format) -> bool {
    let is_header = |line: &str| line.trim_start().starts_with(['x', 'X']) && line.contains('=');
    format == Format::Cells || format == Format::Rle && !text.lines().any(is_header)
}

/// Reads the bytes of a pattern file in any [`Format`], gzipped or not. The content tells which.
///
/// A program for Bell's editor is run with a bound on its work, and cannot touch any file.
pub fn read(bytes: &[u8]) -> Result<Pattern, ReadError> {
    read_named(bytes, Path::new(""), Settings::default())
}

/// [`read`] for a file. A pipe or a device, which may never end, is refused.
pub(crate) fn read_file(path: &Path, settings: Settings) -> Result<Pattern, ReadError> {
    let bytes = check_plain(path).and_then(|()| pattern::read_bytes(path));
    read_named(&bytes.map_err(ReadError::new)?, path, settings)
}

pub(super) fn check_plain(path: &Path) -> io::Result<()> {
    let is_special = path.metadata().is_ok_and(|file| !file.is_file());
    if is_special { Err(io::Error::other("this is not a plain file")) } else { Ok(()) }
}

fn read_named(bytes: &[u8], path: &Path, settings: Settings) -> Result<Pattern, ReadError> {
    let text = pattern::decode(bytes)?;
    let format =
        format_of(&text, path).ok_or_else(|| ReadError::new("this is in no pattern format"))?;
    parse(&text, format, settings).into_result(&text)
}

/// [`pattern::parse`], and for a Bell file that is more than a picture, the object `main` as the
/// program leaves it.
pub(crate) fn parse(text: &str, format: Format, settings: Settings) -> Parsed {
    // Only the interpreter knows the tab stops.
    let has_tab = || text.lines().any(|line| line.trim_start_matches(' ').starts_with('\t'));
    if format != Format::Bell || bell::is_picture(text) && !has_tab() {
        return pattern::parse(text, format, settings);
    }
    let mut bench = Workbench::sandbox(fuel_for(text), settings);
    let source = Source { name: Some(String::new()), text: text.to_owned(), trusted: false };
    bench.attempt(|bench| bench.play_file(source, true));
    while bench.busy() && bench.failure.is_none() {
        bench.work(Duration::MAX, &Control::default());
        bench.output.clear();
    }
    let problems = bench.failure.take().map(|failure| {
        let start = failure.location.map_or(0..0, |location| location.range);
        let command = text[start.clone()].trim_end();
        let length =
            command.len().max(text[start.start..].chars().next().map_or(0, char::len_utf8));
        Problem::error(start.start..start.start + length, failure.fault)
    });

    // The picture reader knows the comments, which hold the name and the author.
    let comments: Vec<_> = text.lines().filter(|line| line.starts_with(['!', '#'])).collect();
    let mut pattern = pattern::parse(&comments.join("\n"), format, settings).pattern;
    let universe = bench.universe();
    drop(bench);
    pattern.universe = Arc::unwrap_or_clone(universe);
    pattern.universe.configure(settings);
    pattern.placed = true;
    Parsed::new(pattern, problems.into_iter().collect())
}
