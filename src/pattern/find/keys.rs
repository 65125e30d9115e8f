//! Telling Bell's programs from patterns, since keys that draw look like the cells that they draw.

use super::excerpt::{Excerpt, Home};
use crate::pattern::lines::filled_lines;
use crate::pattern::resemblance::{is_cell, is_mostly, is_sentence};
use crate::pattern::rle::Header;
use crate::pattern::{Format, Syntax};

/// Whether a line has keys that only Bell's files have: counted cells, the pointer, a command.
pub(super) fn is_bell(text: &str) -> bool {
    let keys = text.split('!').next().unwrap_or(text);
    let is_key = |c: char| is_cell(c) || c.is_ascii_digit() || "hjkl@".contains(c);
    // A lone `0` is more likely a mistyped `O` than a count.
    let has_count = keys.contains(|c| matches!(c, '1'..='9')) && keys.contains(is_cell);
    let is_drawing = is_mostly(keys, is_key, 1.0) && (has_count || keys.ends_with('@'));
    let after_count = keys.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
    let is_loop = after_count.starts_with('<') && after_count.len() < keys.len();
    let is_macro = keys.starts_with('<') && text.ends_with(">!");
    let is_command = [";rules ", ";set ", ";create "].iter().any(|name| keys.starts_with(name));
    is_drawing || is_loop || is_macro || is_command
}

/// Whether a text starts as a Bell program does, and not as one in lex or Lisp.
pub(super) fn starts_with_keys(text: &str) -> bool {
    let is_key = |c: char| is_cell(c) || c.is_ascii_digit() || "hjklyubn@<>,".contains(c);
    let is_drawing = |text: &str| text.contains(is_cell) && is_mostly(text, is_key, 1.0);
    filled_lines(text).next().is_some_and(|line| is_bell(line.text) || is_drawing(line.text))
}

pub(super) fn has_header(text: &str) -> bool {
    filled_lines(text).any(|line| Header::starts(line.text))
}

/// Whether the workbench is to run a text in which `first` was found, when its name does not tell.
pub(crate) fn could_be_keys(text: &str, first: &Excerpt) -> bool {
    let is_command = |line: &str| {
        let starts_name = |rest: &str| rest.starts_with(|c: char| c.is_ascii_alphabetic());
        // The Life Lexicon's headwords have a second colon.
        line.strip_prefix(':').is_some_and(|rest| starts_name(rest) && !rest.contains(':'))
            || line.split(';').skip(1).any(starts_name)
    };
    let mut keys = filled_lines(text).filter(|line| !line.text.starts_with(['!', '#']));
    let is_in_comment = first.place.prefix.as_ref().is_some_and(|it| it.starts_with(['!', '#']));
    let is_drawn_alike = match first.syntax {
        Syntax::Standard(Format::Cells) => true,
        Syntax::Standard(Format::Rle) => !has_header(&first.text),
        Syntax::Grid => first.text.contains(['o', 'O', '*']),
        _ => false,
    };
    match first.place.home {
        // Bare runs with no `$` or `b` are keys that draw one row for each line.
        Home::File if is_drawn_alike => {
            let is_rows = first.syntax == Format::Rle.into() && !text.contains(['$', 'b']);
            is_rows || text.contains(';')
        }
        Home::Lines | Home::Inline if is_drawn_alike || is_in_comment => {
            let is_words =
                |line: &str| !is_command(line) && (is_sentence(line) || line.starts_with(':'));
            let has_keys = keys.clone().any(|line| is_command(line.text) || is_bell(line.text));
            (has_keys || starts_with_keys(text)) && !keys.any(|line| is_words(line.text))
        }
        _ => false,
    }
}
