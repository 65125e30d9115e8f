//! A pattern's own text, and how that maps to the bytes of the text in which it was found.

use std::borrow::Cow;
use std::ops::Range;

use super::rows::Row;
use crate::pattern::Syntax;

/// The search ends at this many patterns, so that their list stays small beside the text.
pub(super) const MAX_PATTERNS: usize = 100_000;

/// What holds a pattern.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Home {
    /// A pattern file.
    File,
    /// A block of Markdown or Org, with the bytes that name its language.
    Block { language: Range<usize>, is_org: bool },
    /// Lines of its own, in a comment or in prose.
    Lines,
    /// A string literal, a template or a sentence.
    Inline,
}

/// How sure it is that some text is meant as a pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Certainty {
    /// It only looks like one. It is read when the user asks, and never edited or criticised.
    Guess,
    /// A name, a header or a mark says so, or nothing else is spelled this way.
    Sure,
}

#[derive(Debug)]
pub(crate) struct Place {
    pub home: Home,
    pub certainty: Certainty,
    /// Its bytes in the whole text, with any fences and comment marks.
    pub outer: Range<usize>,
    /// What a new line starts with. `None` where no line can be added, as between quotes.
    pub prefix: Option<String>,
    /// The own text is made of stretches of the whole: where each starts in the one and the other.
    stretches: Vec<(usize, usize)>,
}

/// A pattern as it was found.
#[derive(Debug)]
pub(crate) struct Excerpt<'a> {
    pub place: Place,
    pub text: Cow<'a, str>,
    pub syntax: Syntax,
}

impl<'a> Excerpt<'a> {
    /// Some bytes of a text, as they are.
    pub(super) fn verbatim(
        whole: &'a str,
        outer: Range<usize>,
        home: Home,
        (syntax, certainty): (Syntax, Certainty),
    ) -> Self {
        let (text, stretches) = (whole[outer.clone()].into(), vec![(0, outer.start)]);
        let place = Place { home, certainty, outer, prefix: Some(String::new()), stretches };
        Excerpt { place, text, syntax }
    }

    /// Joins rows, of which there is at least one.
    pub(super) fn of_rows<'b>(
        rows: impl IntoIterator<Item = Row<'b>>,
        outer: Range<usize>,
        home: Home,
        (syntax, certainty): (Syntax, Certainty),
        mut prefix: Option<String>,
    ) -> Self {
        let (mut text, mut stretches) = (String::new(), Vec::new());
        for row in rows {
            text.extend((!stretches.is_empty()).then_some('\n'));
            stretches.push((text.len(), row.start));
            text.push_str(row.text);
            prefix.take_if(|_| row.is_escaped);
        }
        let place = Place { home, certainty, outer, prefix, stretches };
        Excerpt { place, text: text.into(), syntax }
    }
}

impl Place {
    /// The whole text's bytes for some of the pattern's own.
    pub(crate) fn span(&self, span: Range<usize>) -> Range<usize> {
        let outward = |offset: usize| {
            let index = self.stretches.partition_point(|stretch| stretch.0 <= offset) - 1;
            self.stretches[index].1 + offset - self.stretches[index].0
        };
        outward(span.start)..outward(span.end)
    }

    /// The offset in the pattern's `text` of a byte of the whole, unless that is not part of it.
    pub(crate) fn offset(&self, text: &str, offset: usize) -> Option<usize> {
        let index = self.stretches.partition_point(|stretch| stretch.1 <= offset).checked_sub(1)?;
        let inner = self.stretches[index].0 + offset - self.stretches[index].1;
        let end = self.stretches.get(index + 1).map_or(text.len(), |next| next.0 - 1);
        (inner <= end).then_some(inner)
    }

    pub(crate) fn touches(&self, span: &Range<usize>) -> bool {
        span.start <= self.outer.end && self.outer.start <= span.end
    }

    /// Whether its text can be replaced with no harm to what is round it.
    pub(crate) fn is_writable(&self) -> bool {
        self.certainty == Certainty::Sure && self.prefix.is_some()
    }

    /// Whether it has lines of its own, with no marks before them but a mail's quoting.
    pub(super) fn stands_free(&self) -> bool {
        let is_bare = |prefix: &String| prefix.chars().all(|c| c == '>' || c.is_whitespace());
        self.home != Home::Inline && self.prefix.as_ref().is_some_and(is_bare)
    }
}
