//! An open document, and the conversion between LSP positions and byte offsets.

use std::ops::Range;
use std::sync::Arc;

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
    pub(super) fn named(name: &str) -> Option<Self> {
        [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|it| it.kind().as_str() == name)
    }

    pub(super) fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }
}

/// How an editor counts its way to a position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Counting {
    pub(super) encoding: Encoding,
    /// A `\r` with no `\n` after it ends a line, as LSP says and few editors do.
    pub(super) ends_lines_at_returns: bool,
}

impl Default for Counting {
    fn default() -> Self {
        Self { encoding: Encoding::default(), ends_lines_at_returns: true }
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
    encoding: Encoding,
    /// For an editor that ends a line only at `\n`: where each `\r` lies that has none after it.
    /// `text` counts those as line ends, as LSP does, and positions do not.
    lone_returns: Option<Arc<Vec<usize>>>,
}

impl Document {
    pub(super) fn new(item: lsp::TextDocumentItem, counting: Counting) -> Self {
        let lsp::TextDocumentItem { uri, language_id: language, version, text } = item;
        let lone_returns = (!counting.ends_lines_at_returns).then(|| {
            let returns = memchr::memchr_iter(b'\r', text.as_bytes());
            Arc::new(returns.filter(|at| text.as_bytes().get(at + 1) != Some(&b'\n')).collect())
        });
        let encoding = counting.encoding;
        Self { uri, language, version, text: Rope::from(text), encoding, lone_returns }
    }

    /// The editor's number for the first line with a `\r` that it does not count as a line end.
    pub(super) fn first_lone_return(&self) -> Option<u32> {
        Some(self.position(*self.lone_returns.as_ref()?.first()?).line)
    }

    /// The lines of `text` that make up one line of the editor's.
    fn lines_in(&self, line: usize) -> Range<usize> {
        let returns = self.lone_returns.as_deref().map_or(&[][..], Vec::as_slice);
        let above = |line: usize| {
            let (mut low, mut high) = (0, returns.len());
            while low < high {
                let index = low.midpoint(high);
                match self.text.byte_to_line(returns[index]) - index < line {
                    true => low = index + 1,
                    false => high = index,
                }
            }
            low
        };
        line + above(line)..line + 1 + above(line + 1)
    }

    /// The byte offset of a position, or `None` past the end of the document. A character past
    /// the end of its line means that end, as LSP says.
    pub(super) fn offset(&self, position: Position) -> Option<usize> {
        let (lines, units) = (self.lines_in(position.line as usize), position.character as usize);
        if lines.start >= self.text.len_lines() {
            let is_end = lines.start == self.text.len_lines() && units == 0;
            return is_end.then(|| self.text.len_bytes());
        }
        let span = self.text.line_to_byte(lines.start)..self.line(lines.end - 1).end;
        let text = self.text.byte_slice(span.clone());
        let (length, characters) = match self.encoding {
            Encoding::Utf8 => (text.len_bytes(), text.byte_to_char(units.min(text.len_bytes()))),
            Encoding::Utf16 => {
                (text.len_utf16_cu(), text.utf16_cu_to_char(units.min(text.len_utf16_cu())))
            }
            Encoding::Utf32 => (text.len_chars(), units.min(text.len_chars())),
        };
        // Among mixed line ends, such an editor takes the `\r` of a `\r\n` for a character.
        let is_past_return = self.lone_returns.is_some()
            && units == length + 1
            && self.text.get_byte(span.end) == Some(b'\r');
        Some(span.start + text.char_to_byte(characters) + usize::from(is_past_return))
    }

    pub(super) fn position(&self, offset: usize) -> Position {
        let returns = self.lone_returns.iter().map(|all| all.partition_point(|&at| at < offset));
        let line = self.text.byte_to_line(offset) - returns.sum::<usize>();
        let start = self.text.line_to_byte(self.lines_in(line).start);
        let before = self.text.byte_slice(start..offset);
        let character = match self.encoding {
            Encoding::Utf8 => before.len_bytes(),
            Encoding::Utf16 => before.len_utf16_cu(),
            Encoding::Utf32 => before.len_chars(),
        };
        Position::new(line as u32, character as u32)
    }

    /// How much a character adds to a position.
    pub(super) fn units(&self, character: char) -> usize {
        match self.encoding {
            Encoding::Utf8 => character.len_utf8(),
            Encoding::Utf16 => character.len_utf16(),
            Encoding::Utf32 => 1,
        }
    }

    /// The byte offset that lies `units` after another, or else the end of the document.
    pub(super) fn advance(&self, offset: usize, units: usize) -> usize {
        let rest = self.text.byte_slice(offset..);
        let characters = match self.encoding {
            Encoding::Utf8 => rest.byte_to_char(units.min(rest.len_bytes())),
            Encoding::Utf16 => rest.utf16_cu_to_char(units.min(rest.len_utf16_cu())),
            Encoding::Utf32 => units.min(rest.len_chars()),
        };
        offset + rest.char_to_byte(characters)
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

    /// The ending for a new line. Where lines end in several ways, editors take `\n` for their own.
    pub(super) fn usual_line_end(&self) -> &'static str {
        let ending = |line| self.slice(self.line(line).end..self.text.line_to_byte(line + 1));
        let is_line_end = |ending: &String| self.lone_returns.is_none() || ending != "\r";
        let mut endings = (0..self.text.len_lines() - 1).map(ending).filter(is_line_end);
        let usual = endings.next().filter(|first| endings.all(|other| other == *first));
        ["\r\n", "\r"].into_iter().find(|it| usual.as_deref() == Some(it)).unwrap_or("\n")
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
        let Some(returns) = &mut self.lone_returns else { return };
        // The change may also part a `\r` just before it from its `\n`, or give it one.
        let from = span.start.saturating_sub(1);
        let inserted = memchr::memchr_iter(b'\r', text.as_bytes()).map(|at| span.start + at);
        let is_lone = |&at: &usize| {
            self.text.get_byte(at) == Some(b'\r') && self.text.get_byte(at + 1) != Some(b'\n')
        };
        let above = returns.iter().copied().take_while(|&at| at < from);
        let within = (from..span.start).chain(inserted).filter(is_lone);
        let below = returns.iter().filter(|&&at| at >= span.end);
        let below = below.map(|at| at - span.len() + text.len());
        *returns = Arc::new(above.chain(within).chain(below).collect());
    }
}
