//! Entry points that cannot be cancelled, for callers that do not use `load` yet.

use std::path::Path;

use super::sandbox::{fuel_for, needs_interpreter, run_program};
use crate::engine::{Control, Settings};
use crate::pattern::{self, Format, Parsed, Pattern, ReadError};

pub(crate) fn format_of(text: &str, path: &Path) -> Option<Format> {
    pattern::recognize(text, path, &Control::default())
}

pub(crate) fn read_file(path: &Path, settings: Settings) -> Result<Pattern, ReadError> {
    let control = Control::default();
    let bytes = pattern::check_plain(path).and_then(|()| pattern::read_bytes(path, &control));
    let bytes = bytes.map_err(ReadError::new)?;
    let text = pattern::decode(&bytes, &control)?;
    let format = format_of(&text, path);
    let format = format.ok_or_else(|| ReadError::new("this is in no pattern format"))?;
    parse(&text, format, settings).into_result(&text)
}

pub(crate) fn parse(text: &str, format: Format, settings: Settings) -> Parsed {
    let control = Control::default();
    let parsed = match format == Format::Bell && needs_interpreter(text, &control) {
        true => run_program(text, settings, &mut fuel_for(text), &control),
        false => pattern::read_as(text, format, settings, &control),
    };
    parsed.expect("nothing can cancel it")
}
