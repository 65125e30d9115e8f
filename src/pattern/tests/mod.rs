//! Tests of reading and writing, across the formats.

mod cancelling;
mod faults;
mod reading;
mod rewriting;
mod round_trip;
mod saved;
mod writing;

use super::{Format, Parsed, Pattern, ReadError, decode, detect, parse};
use crate::engine::{Control, Settings, Universe};

const GLIDER: &str = ".O.|..O|OOO";

/// The rows of a universe, with `|` between them.
fn picture(universe: &Universe) -> String {
    let Some(bounds) = universe.bounds() else { return String::new() };
    let cell = |x, y| if universe.get(x, y) { 'O' } else { '.' };
    let row = |y| (bounds.x..=bounds.right()).map(|x| cell(x, y)).collect::<String>();
    (bounds.y..=bounds.bottom()).map(row).collect::<Vec<_>>().join("|")
}

fn corner(universe: &Universe) -> (i64, i64) {
    universe.bounds().map(|bounds| (bounds.x, bounds.y)).unwrap()
}

fn read(bytes: &[u8]) -> Result<Pattern, ReadError> {
    let text = decode(bytes, &Default::default())?;
    let format = detect(&text).ok_or_else(|| ReadError::new("this is in no pattern format"))?;
    parse(&text, format, Settings::default()).into_result(&text)
}

#[track_caller]
fn load(text: &str) -> Pattern {
    match read(text.as_bytes()) {
        Ok(pattern) => pattern,
        Err(error) => panic!("{text:?}: {error}"),
    }
}

#[track_caller]
fn parsed(text: &str) -> Parsed {
    let format = detect(text).unwrap_or_else(|| panic!("{text:?} has no format"));
    parse(text, format, Settings::default())
}
