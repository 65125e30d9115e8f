//! An open document, and the conversion between LSP positions and byte offsets.

use std::ops::Range;

use ropey::Rope;
use tower_lsp::lsp_types::{self as lsp, Position, PositionEncodingKind, TextEdit, Url};

/// What a position's `character` counts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub(super) fn from_kind(kind: &PositionEncodingKind) -> Option<Self> {
        [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|known| known.kind() == *kind)
    }

    pub(super) fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }
}

/// The text as the editor last reported it. Our own edits reach it only through `didChange`.
/// A clone is a cheap snapshot.
#[derive(Clone, Debug)]
pub(super) struct Document {
    pub(super) uri: Url,
    pub(super) language: String,
    pub(super) version: i32,
    pub(super) text: Rope,
    pub(super) encoding: Encoding,
}

impl Document {
    /// The byte offset of a position, or `None` past the end of the document. A character past
    /// the end of its line means that end, as LSP says.
    pub(super) fn offset(&self, position: Position) -> Option<usize> {
        let (line, units) = (position.line as usize, position.character as usize);
        if line >= self.text.len_lines() {
            return (line == self.text.len_lines() && units == 0).then(|| self.text.len_bytes());
        }
        let span = self.line(line);
        let text = self.text.byte_slice(span.clone());
        let characters = match self.encoding {
            Encoding::Utf8 => text.byte_to_char(units.min(text.len_bytes())),
            Encoding::Utf16 => text.utf16_cu_to_char(units.min(text.len_utf16_cu())),
            Encoding::Utf32 => units.min(text.len_chars()),
        };
        Some(span.start + text.char_to_byte(characters))
    }

    pub(super) fn position(&self, offset: usize) -> Position {
        let line = self.text.byte_to_line(offset);
        let before = self.text.byte_slice(self.text.line_to_byte(line)..offset);
        let character = match self.encoding {
            Encoding::Utf8 => before.len_bytes(),
            Encoding::Utf16 => before.len_utf16_cu(),
            Encoding::Utf32 => before.len_chars(),
        };
        Position::new(line as u32, character as u32)
    }

    pub(super) fn range(&self, span: Range<usize>) -> lsp::Range {
        lsp::Range::new(self.position(span.start), self.position(span.end))
    }

    pub(super) fn slice(&self, span: Range<usize>) -> String {
        self.text.byte_slice(span).into()
    }

    /// The bytes of a line, without its ending.
    pub(super) fn line(&self, line: usize) -> Range<usize> {
        let (start, mut end) = (self.text.line_to_byte(line), self.text.line_to_byte(line + 1));
        for ending in [b'\n', b'\r'] {
            if end > start && self.text.byte(end - 1) == ending {
                end -= 1;
            }
        }
        start..end
    }

    pub(super) fn byte_before(&self, offset: usize) -> Option<u8> {
        self.text.get_byte(offset.checked_sub(1)?)
    }

    pub(super) fn is_line_end(&self, offset: usize) -> bool {
        matches!(self.text.get_byte(offset), None | Some(b'\n' | b'\r'))
    }

    /// The edit that puts `text` in place of `span`. No position names the middle of a `\r\n`,
    /// so an edit that would start or end there takes in the other half.
    pub(super) fn edit(&self, mut span: Range<usize>, text: &str) -> TextEdit {
        let splits_ending = |offset: usize| {
            self.byte_before(offset) == Some(b'\r') && self.text.get_byte(offset) == Some(b'\n')
        };
        let mut text = text.to_owned();
        if splits_ending(span.start) {
            span.start -= 1;
            text.insert(0, '\r');
        }
        if splits_ending(span.end) {
            span.end += 1;
            text.push('\n');
        }
        TextEdit::new(self.range(span), text)
    }

    pub(super) fn replace(&mut self, span: Range<usize>, text: &str) {
        let (start, end) = (self.text.byte_to_char(span.start), self.text.byte_to_char(span.end));
        self.text.remove(start..end);
        self.text.insert(start, text);
    }
}
