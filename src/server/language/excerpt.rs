//! A pattern's own text, and how that maps to the bytes of its document.

use std::ops::Range;

use tower_lsp::lsp_types::TextEdit;

use crate::game::text;
use crate::pattern::{self, Format};
use crate::server::document::Document;

/// The longest prefix of indentation and comment marks that a pattern may have. It is bounded
/// because every line of the pattern is compared with it.
pub(super) const MAX_PREFIX: usize = 200;

/// What holds a pattern.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Home {
    File,
    /// A block of Markdown or Org, with the bytes that name its language.
    Block {
        language: Range<usize>,
        is_org: bool,
    },
    /// A comment, or any other text.
    Comment,
}

pub(super) struct Place {
    pub home: Home,
    /// Its bytes in the document, with any fences and comment marks.
    pub outer: Range<usize>,
    /// What a new line starts with.
    pub prefix: String,
    /// The text is made of stretches of the document: where each starts in the one and the other.
    stretches: Vec<(usize, usize)>,
}

/// A pattern as it was found.
pub(super) struct Excerpt {
    pub place: Place,
    pub text: String,
    pub format: Format,
}

/// A line of the document, or the end of one.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub start: usize,
    pub text: &'a str,
}

impl Row<'_> {
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(super) fn skip(self, bytes: usize) -> Self {
        Row { start: self.start + bytes, text: &self.text[bytes..] }
    }

    /// The rest of a row that has `prefix`, with at most the blanks that the prefix ends in.
    pub(super) fn after(self, prefix: &str) -> Option<Self> {
        let marks = prefix.trim_end();
        let rest = self.text.strip_prefix(marks)?.bytes().take(prefix.len() - marks.len());
        Some(self.skip(marks.len() + rest.take_while(|byte| matches!(byte, b' ' | b'\t')).count()))
    }
}

impl Excerpt {
    /// Joins rows, of which there is at least one. Their content overrules `format`.
    pub(super) fn of_rows<'a>(
        rows: impl IntoIterator<Item = Row<'a>>,
        format: Format,
        home: Home,
        outer: Range<usize>,
        prefix: String,
    ) -> Self {
        let (mut text, mut stretches) = (String::new(), Vec::new());
        for row in rows {
            text.extend((!stretches.is_empty()).then_some('\n'));
            stretches.push((text.len(), row.start));
            text.push_str(row.text);
        }
        let format = pattern::detect(&text).unwrap_or(format);
        Excerpt { place: Place { home, outer, prefix, stretches }, text, format }
    }

    /// Some bytes of a pattern file, as they are.
    pub(super) fn of_file(source: &str, outer: Range<usize>, format: Format) -> Self {
        let (text, stretches) = (source[outer.clone()].to_owned(), vec![(0, outer.start)]);
        let place = Place { home: Home::File, outer, prefix: String::new(), stretches };
        Excerpt { place, text, format }
    }
}

impl Place {
    /// The document's bytes for some of the pattern's text.
    pub(super) fn span(&self, span: Range<usize>) -> Range<usize> {
        let outward = |offset: usize| {
            let index = self.stretches.partition_point(|stretch| stretch.0 <= offset) - 1;
            self.stretches[index].1 + offset - self.stretches[index].0
        };
        outward(span.start)..outward(span.end)
    }

    /// The offset in the pattern's `text` of a byte of the document, unless that is not part of it.
    pub(super) fn offset(&self, text: &str, offset: usize) -> Option<usize> {
        let index = self.stretches.partition_point(|stretch| stretch.1 <= offset).checked_sub(1)?;
        let inner = self.stretches[index].0 + offset - self.stretches[index].1;
        let end = self.stretches.get(index + 1).map_or(text.len(), |next| next.0 - 1);
        (inner <= end).then_some(inner)
    }

    pub(super) fn touches(&self, span: &Range<usize>) -> bool {
        span.start <= self.outer.end && self.outer.start <= span.end
    }

    /// The edit that puts `new` in place of some of the pattern's text. Its lines get the prefix,
    /// and the line ending that the document has there.
    pub(super) fn edit(&self, document: &Document, span: Range<usize>, new: &str) -> TextEdit {
        let mut span = self.span(span);
        let is_org = matches!(self.home, Home::Block { is_org: true, .. });
        let is_escaped = is_org && document.byte_before(span.start) == Some(b',');
        span.start -= usize::from(is_escaped);
        let (ending, mut result) = (line_ending(document, span.start), String::new());
        for (index, (line, own_ending)) in text::lines(new).enumerate() {
            if index > 0 {
                let is_empty = line.is_empty() && !own_ending.is_empty();
                result.push_str(if is_empty { self.prefix.trim_end() } else { &self.prefix });
            }
            // Org takes a comma before what could be a headline.
            result.extend(
                (is_org && (index > 0 || is_escaped) && line.starts_with('*')).then_some(','),
            );
            result.extend([line, if own_ending == "\n" { ending } else { own_ending }]);
        }
        document.edit(span, &result)
    }
}

fn line_ending(document: &Document, offset: usize) -> &'static str {
    let last_ended = document.text.len_lines().saturating_sub(2);
    let end = document.line(document.text.byte_to_line(offset).min(last_ended)).end;
    match [end, end + 1].map(|at| document.text.get_byte(at)) {
        [Some(b'\r'), Some(b'\n')] => "\r\n",
        [Some(b'\r'), _] => "\r",
        _ => "\n",
    }
}
