//! The formats, by name and by file extension.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

/// A pattern file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, with Golly's extensions.
    Rle,
    /// Plaintext: a picture of dots and `O`s.
    Cells,
    /// Life 1.05: blocks of dots and asterisks.
    Life105,
    /// Life 1.06: a list of coordinates.
    Life106,
    /// Golly's quadtree.
    Macrocell,
    /// The canonical code of a still life, an oscillator or a spaceship.
    Apgcode,
    /// The command files of David Bell's editor.
    Bell,
}

/// How a pattern is spelled: in a format, or in one of the ways that are only read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Standard(Format),
    /// Rows of any two symbols.
    Grid,
    MCell,
}

impl Syntax {
    /// The format that is most like it.
    pub(crate) fn format(self) -> Format {
        match self {
            Syntax::Standard(format) => format,
            Syntax::Grid => Format::Cells,
            Syntax::MCell => Format::Rle,
        }
    }
}

impl From<Format> for Syntax {
    fn from(format: Format) -> Self {
        Syntax::Standard(format)
    }
}

/// The name of no [`Format`].
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a format: use rle, cells, life105, life106, mc, apgcode or bell")]
pub struct UnknownFormat(String);

impl Format {
    pub(crate) const ALL: [Format; 7] = [
        Format::Rle,
        Format::Cells,
        Format::Life105,
        Format::Life106,
        Format::Macrocell,
        Format::Apgcode,
        Format::Bell,
    ];

    /// The name that the command line and the protocol use.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Format::Rle => "rle",
            Format::Cells => "cells",
            Format::Life105 => "life105",
            Format::Life106 => "life106",
            Format::Macrocell => "mc",
            Format::Apgcode => "apgcode",
            Format::Bell => "bell",
        }
    }

    /// The format that a file's extension stands for, looking past a final `.gz`.
    pub fn from_path(path: &Path) -> Option<Format> {
        let path = if is_gzip_path(path) { Path::new(path.file_stem()?) } else { path };
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "rle" => Some(Format::Rle),
            "cells" => Some(Format::Cells),
            "lif" | "life" | "life105" => Some(Format::Life105),
            "life106" => Some(Format::Life106),
            "mc" => Some(Format::Macrocell),
            "apgcode" | "apg" => Some(Format::Apgcode),
            "l" => Some(Format::Bell),
            _ => None,
        }
    }
}

pub(super) fn is_gzip_path(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        let known = Format::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| UnknownFormat(name.to_owned()))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Format::Rle => "RLE",
            Format::Cells => "Plaintext",
            Format::Life105 => "Life 1.05",
            Format::Life106 => "Life 1.06",
            Format::Macrocell => "macrocell",
            Format::Apgcode => "apgcode",
            Format::Bell => "Bell",
        })
    }
}
