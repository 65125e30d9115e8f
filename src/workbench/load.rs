//! Loading any pattern file, Bell programs included, with no power over other files.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::Workbench;
use super::input::Source;
use super::sandbox::fuel_for;
use crate::engine::{Control, Settings};
pub(crate) use crate::pattern::format_of;
use crate::pattern::{self, Format, Parsed, Pattern, Problem, ReadError, bell};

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
        return pattern::read_as(text, format, settings, &Control::default()).expect("uncancelled");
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

    let metadata = bell::metadata(text, settings, &Control::default());
    let universe = bench.universe();
    drop(bench);
    let mut pattern = Pattern::from_parts(Arc::unwrap_or_clone(universe), &metadata);
    pattern.universe.configure(settings);
    Parsed::new(pattern, problems.into_iter().collect())
}
