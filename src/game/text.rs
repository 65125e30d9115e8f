//! Text to cells and back. A cell lies at the screen column of its character, so a picture has
//! the shape that its text had.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::bits::live_in;
use crate::engine::{Bitmap, Universe};

const MAX_CELLS: usize = 64_000_000;

#[derive(Debug, thiserror::Error)]
#[error(
    "a text window of {width} × {height} cells is over the limit of 64 million; choose a smaller one"
)]
pub(crate) struct TooLarge {
    width: usize,
    height: usize,
}

pub(crate) fn check_size(width: usize, height: usize) -> Result<(), TooLarge> {
    match width.max(1).checked_mul(height.max(1)) {
        Some(..=MAX_CELLS) => Ok(()),
        _ => Err(TooLarge { width, height }),
    }
}

/// One grapheme of a line.
pub(crate) struct Glyph {
    pub(crate) bytes: Range<usize>,
    pub(crate) columns: Range<usize>,
    pub(crate) alive: bool,
}

/// Each line with its ending: `\n`, `\r\n`, `\r`, or nothing for the last, which may be empty.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some(end) = memchr::memchr2(b'\n', b'\r', text.as_bytes()) else {
            return Some((text, ""));
        };
        let next = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
        rest = Some(&text[next..]);
        Some((&text[..end], &text[end..next]))
    })
}

/// The graphemes of a line that starts at screen column `column`.
pub(crate) fn glyphs(
    line: &str,
    mut column: usize,
    tab_width: usize,
) -> impl Iterator<Item = Glyph> {
    let ascii = line.is_ascii();
    let mut graphemes = line.graphemes(true);
    let mut start = 0;
    std::iter::from_fn(move || {
        let grapheme = if ascii { line.get(start..start + 1)? } else { graphemes.next()? };
        let width = match grapheme.as_bytes() {
            b"\t" => tab_width - column % tab_width,
            [_] => 1,
            _ => grapheme.width().min(2),
        };
        let glyph = Glyph {
            bytes: start..start + grapheme.len(),
            columns: column..column + width,
            alive: !grapheme.chars().all(char::is_whitespace),
        };
        (start, column) = (glyph.bytes.end, glyph.columns.end);
        Some(glyph)
    })
}

/// The screen column at which a line ends that starts at `column`.
pub(crate) fn end_column(line: &str, column: usize, tab_width: usize) -> usize {
    if line.is_ascii() && !line.contains('\t') {
        return column + line.len();
    }
    glyphs(line, column, tab_width).last().map_or(column, |glyph| glyph.columns.end)
}

/// The width of the longest line, and the number of lines.
pub(crate) fn size(text: &str, tab_width: usize) -> (usize, usize) {
    lines(text).fold((0, 0), |(width, height), (line, _)| {
        (width.max(end_column(line, 0, tab_width)), height + 1)
    })
}

/// A live cell for each screen column that holds anything but white space.
pub(crate) fn cells(text: &str, tab_width: usize) -> Result<Bitmap, TooLarge> {
    let (width, height) = size(text, tab_width);
    check_size(width, height)?;
    let mut cells = Bitmap::new(width, height);
    for (y, (line, _)) in lines(text).enumerate() {
        live_columns(line, 0, tab_width).for_each(|x| cells.set(x, y, true));
    }
    Ok(cells)
}

pub(crate) fn live_columns(
    line: &str,
    column: usize,
    tab_width: usize,
) -> impl Iterator<Item = usize> {
    glyphs(line, column, tab_width).filter(|glyph| glyph.alive).flat_map(|glyph| glyph.columns)
}

/// A live cell of a text, and the grapheme that it is made from.
pub(crate) struct Character<'a> {
    pub(crate) column: usize,
    pub(crate) row: usize,
    /// In bytes.
    pub(crate) offset: usize,
    pub(crate) grapheme: &'a str,
}

/// The live cells of a text whose lines start at screen column `column`, in reading order.
pub(crate) fn characters(
    text: &str,
    column: usize,
    tab_width: usize,
) -> impl Iterator<Item = Character<'_>> {
    let mut next_line = 0;
    lines(text).enumerate().flat_map(move |(row, (line, ending))| {
        let start = next_line;
        next_line += line.len() + ending.len();
        glyphs(line, column, tab_width).filter(|glyph| glyph.alive).flat_map(move |glyph| {
            let (offset, grapheme) = (start + glyph.bytes.start, &line[glyph.bytes]);
            glyph.columns.map(move |column| Character { column, row, offset, grapheme })
        })
    })
}

/// Rows of `*` and spaces, with no trailing spaces.
pub(crate) fn picture(cells: &Bitmap) -> Vec<String> {
    let row = |y| {
        let mut row = String::new();
        for x in live_in(cells.row(y)) {
            row.extend(std::iter::repeat_n(' ', x - row.len()));
            row.push('*');
        }
        row
    };
    (0..cells.height()).map(row).collect()
}

/// A picture of a whole universe, each row a line.
pub(crate) fn whole_picture(universe: &Universe) -> Result<String, TooLarge> {
    let Some(bounds) = universe.bounds() else { return Ok(String::new()) };
    let length = |cells| usize::try_from(cells).unwrap_or(usize::MAX);
    check_size(length(bounds.width), length(bounds.height))?;
    Ok(picture(&universe.bitmap(bounds)).into_iter().map(|row| row + "\n").collect())
}

/// The runs of live cells: each one's row and columns.
pub(crate) fn runs(cells: &Bitmap) -> Vec<(usize, Range<usize>)> {
    let mut runs: Vec<(usize, Range<usize>)> = Vec::new();
    for y in 0..cells.height() {
        for x in live_in(cells.row(y)) {
            match runs.last_mut() {
                Some((row, run)) if *row == y && run.end == x => run.end += 1,
                _ => runs.push((y, x..x + 1)),
            }
        }
    }
    runs
}

/// Whether a frame could have written this character.
pub(crate) fn is_picture_character(character: char) -> bool {
    matches!(character, '*' | ' ' | '\n' | '\r')
}

/// Whether a character is one that no frame writes, and not white space.
pub(crate) fn is_letter(character: char) -> bool {
    character != '*' && !character.is_whitespace()
}

/// Whether a frame could have written this text.
pub(crate) fn is_picture(text: &str) -> bool {
    // Every frame is asked about, and a chunk with no early exit is tested many bytes at a time.
    let is_cells = |chunk: &[u8]| {
        chunk.iter().fold(true, |all, &byte| all & is_picture_character(byte.into()))
    };
    text.as_bytes().chunks(256).all(is_cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        assert_eq!(picture(&cells(text, 8).unwrap()).join("|"), expected);
    }

    #[test]
    fn a_picture_has_the_shape_of_its_text() {
        check("if x {\n  y \n}", "** * *|  *|*");
        check("a\tb\n\tc", "*       *|        *");
        check("e\u{301} é x", "* * *");
        check("日本 x", "**** *");
        check("👨‍👩‍👧 x 🇫🇷 ❤\u{fe0f}", "** * ** **");
        check("a\u{3000}b\u{a0}c", "*  * *");
        check("\u{feff}a\u{200b}b", "**");
        check("a\r\nb\rc\n", "*|*|*|");
    }

    #[test]
    fn a_window_past_the_limit_is_refused() {
        assert!(check_size(8000, 8000).is_ok());
        assert!(check_size(8001, 8000).is_err());
        assert!(check_size(usize::MAX, 2).is_err());
    }
}
