//! Reading a text whose format is known.

use super::lines::Text;
use super::reader::Reader;
use super::{Format, Parsed, apgcode, bell, cells, life105, life106, macrocell, rle};
use crate::engine::{Control, Error, Settings};

/// Reads `text` as `format`, and a Bell file as a picture. The pattern is only to be trusted if no
/// problem is an error. The only `Err` is [`Error::Cancelled`].
pub(crate) fn read(
    text: &str,
    format: Format,
    settings: Settings,
    control: &Control,
) -> Result<Parsed, Error> {
    let mut reader = Reader::new(settings, control);
    let read_format = match format {
        Format::Rle => rle::read,
        Format::Cells => cells::read,
        Format::Life105 => life105::read,
        Format::Life106 => life106::read,
        Format::Macrocell => macrocell::read,
        Format::Apgcode => apgcode::read,
        Format::Bell => bell::read,
    };
    let outcome = read_format(Text::new(text, control), &mut reader);
    let parsed = reader.finish(outcome);
    control.check().map(|()| parsed)
}

/// [`read()`] for tests, in which nothing cancels it.
#[cfg(any(test, fuzzing))]
pub(crate) fn parse(text: &str, format: Format, settings: Settings) -> Parsed {
    read(text, format, settings, &Control::default()).expect("nothing can cancel it")
}
