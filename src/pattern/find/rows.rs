//! The rows of a text that is not a pattern file, and what stands before and after a pattern in one.

use std::ops::Range;

use crate::engine::Control;
use crate::pattern::lines::{Line, filled_lines, is_blank, line_end};

/// The most that may stand before a pattern on its row. It is bounded because every row of the
/// pattern is compared with it.
pub(super) const MAX_PREFIX: usize = 200;

pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];
/// After one of these, the next lines of a comment need no mark.
const OPENERS: [&str; 9] = ["/*", "(*", "{-", "<!--", "#|", "#=", "<#", "--[[", "%{"];
const CLOSERS: [&str; 9] = ["*/", "*)", "-}", "-->", "|#", "=#", "#>", "]]", "}}"];

/// A line, or a part of one.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub start: usize,
    pub text: &'a str,
    /// Whether the line begins or ends at the `\n` of a string literal.
    pub is_escaped: bool,
}

impl<'a> Row<'a> {
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(super) fn skip(self, bytes: usize) -> Self {
        Row { start: self.start + bytes, text: &self.text[bytes..], ..self }
    }

    pub(super) fn take(self, bytes: usize) -> Self {
        Row { text: &self.text[..bytes], ..self }
    }

    pub(super) fn skip_while(self, test: impl Fn(char) -> bool) -> Self {
        self.skip(self.text.len() - self.text.trim_start_matches(test).len())
    }

    pub(super) fn trim_end(self) -> Self {
        Row { text: self.text.trim_end_matches(is_blank), ..self }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.text.chars().all(is_blank)
    }

    /// What stands before `part`, which is a part of this row.
    pub(super) fn before(&self, part: Row) -> &'a str {
        &self.text[..part.start - self.start]
    }

    pub(super) fn as_line(&self) -> Line<'a> {
        Line { start: self.start, text: self.text, indent: 0 }
    }

    /// The rest of a row that has `prefix`, with at most the blanks that the prefix ends in.
    pub(super) fn after(self, prefix: &str) -> Option<Self> {
        let marks = prefix.trim_end();
        let rest = self.text.strip_prefix(marks)?.bytes().take(prefix.len() - marks.len());
        Some(self.skip(marks.len() + rest.take_while(|byte| matches!(byte, b' ' | b'\t')).count()))
    }

    /// The row without the end of a block comment.
    pub(super) fn without_closer(self) -> Self {
        let text = self.trim_end().text;
        let text = CLOSERS.iter().find_map(|closer| text.strip_suffix(closer)).unwrap_or(text);
        Row { text, ..self }.trim_end()
    }

    /// The row without whatever ends a comment, a literal or an element.
    pub(super) fn without_tail(self) -> Self {
        let text = self.without_closer().text;
        let mut tags = memchr::memchr2_iter(b'[', b'<', text.as_bytes());
        let text = &text[..tags.find(|&at| text[at + 1..].starts_with('/')).unwrap_or(text.len())];
        let unquoted = text.trim_end_matches(|c| is_filler(c) || matches!(c, ']' | '}'));
        let is_literal = text[unquoted.len()..].contains(QUOTES) || text.ends_with('\\');
        Row { text: if is_literal { unquoted } else { text }, ..self }.trim_end()
    }

    /// The row up to a quote that follows a cell or a number, whatever the program goes on with.
    pub(super) fn up_to_last_cell(self) -> Self {
        let bytes = self.text.as_bytes();
        let is_closing = |&at: &usize| {
            matches!(
                bytes[..at].last(),
                Some(b'.' | b'*' | b'O' | b'o' | b'#' | b'X' | b'$' | b'0'..=b'9')
            )
        };
        let quote = memchr::memchr3_iter(b'"', b'\'', b'`', bytes).find(is_closing);
        quote.map_or(self, |at| self.take(at)).without_tail()
    }

    /// The rest of the row from the first mark at which `starts` holds, if a pattern may start there.
    pub(super) fn at_mark(self, starts: impl Fn(Row) -> bool) -> Option<Self> {
        let head = &self.text.as_bytes()[..self.text.len().min(MAX_PREFIX)];
        let marks = memchr::memchr3_iter(b'#', b'!', b'[', head).map(|at| self.skip(at));
        let found = marks.into_iter().find(|&rest| starts(rest))?;
        let lead = self.before(found);
        (is_margin(lead) || is_opening(lead)).then_some(found)
    }
}

/// What stands between two literals that a program joins.
fn is_filler(character: char) -> bool {
    matches!(character, ' ' | '\t' | '"' | '\'' | '`' | '+' | ',' | ';' | ')' | '\\')
}

/// Whether `lead` is only indentation, quoting and comment marks.
pub(super) fn is_margin(lead: &str) -> bool {
    let is_marks =
        |text: &str| !text.contains(char::is_alphanumeric) || ["REM", "rem", "dnl"].contains(&text);
    lead.len() <= MAX_PREFIX && filled_lines(lead).all(|line| is_marks(line.text))
}

/// Whether `lead` opens a literal, an element or a block comment, whose next rows do not repeat it.
pub(super) fn is_opening(lead: &str) -> bool {
    lead.len() <= MAX_PREFIX
        && (lead.ends_with(QUOTES)
            || lead.trim_end().ends_with(']')
            || lead.ends_with('>') && lead.contains('<')
            || OPENERS.iter().any(|opener| lead.contains(opener)))
}

/// A comment that may belong to a pattern below it, such as `#N Glider` or `!Name: Glider`.
#[derive(Clone, Copy)]
pub(super) struct Remark<'a> {
    pub row: Row<'a>,
    pub own: Row<'a>,
}

impl<'a> Remark<'a> {
    pub(super) fn of(row: Row<'a>) -> Option<Self> {
        // In Fortran, the first `!` of `! !Name:` is the program's.
        let is_bang = |text: &str| {
            text.strip_prefix('!')
                .map(str::trim_start)
                .is_some_and(|rest| !rest.starts_with('!') && !is_tag(rest))
        };
        let own = row.at_mark(|rest| is_tag(rest.text) || is_bang(rest.text))?;
        let is_quoted = row.before(own).ends_with(QUOTES) && !row.is_escaped;
        Some(Remark { row, own: if is_quoted { own.without_tail() } else { own } })
    }

    pub(super) fn lead(&self) -> &'a str {
        self.row.before(self.own)
    }

    /// The last of `remarks` that start with `mark` and belong to a pattern that follows `lead`.
    pub(super) fn above<'b>(remarks: &'b [Self], mark: char, lead: &str) -> &'b [Self] {
        let mut first = remarks.len();
        for remark in remarks.iter().rev().take_while(|it| it.own.text.starts_with(mark)) {
            let is_alike = remark.lead().trim() == lead.trim();
            first -= usize::from(is_alike || is_opening(remark.lead()));
            if !is_alike {
                break;
            }
        }
        if is_margin(lead) { &remarks[first..] } else { &[] }
    }
}

/// Whether a text starts as a comment of RLE does.
pub(super) fn is_tag(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'#', b'C' | b'c' | b'N' | b'O' | b'P' | b'R' | b'r']
            | [b'#', b'A'..=b'Z' | b'c' | b'r', b' ', ..]
            | [b'#', b'R' | b'r' | b'P', b'0'..=b'9' | b'-' | b'B', ..]
    ) || text.starts_with("#CXRLE")
}

/// The rows of a part of a text. They end early once the `Control` is cancelled.
#[derive(Clone)]
pub(super) struct Rows<'a> {
    text: &'a str,
    next: usize,
    control: &'a Control,
    /// Whether the `\n` of a string literal ends a row too.
    has_escapes: bool,
    follows_escape: bool,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str, span: Range<usize>, control: &'a Control) -> Self {
        let (text, next) = (&text[..span.end], span.start);
        Rows { text, next, control, has_escapes: false, follows_escape: false }
    }

    pub(super) fn with_escapes(self) -> Self {
        Rows { has_escapes: true, ..self }
    }

    /// How many bytes break the line at the start of `rest`, if it starts with an escaped break.
    fn escape(&self, rest: &str) -> Option<usize> {
        let after = rest.strip_prefix("\\n").or_else(|| rest.strip_prefix("\\r\\n"));
        let after = after.filter(|_| self.has_escapes)?;
        // The literal may end there and go on in the next line.
        let is_closed = after.starts_with(QUOTES);
        let filled = after.trim_start_matches(|c| is_filler(c) || is_closed && c == '.');
        let ends_line = filled.starts_with(['\n', '\r']);
        let next = if ends_line { &filled[line_end(filled.as_bytes())..] } else { after };
        Some(rest.len() - next.len())
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        let start = self.next;
        let rest = self.text.get(start..).filter(|_| !self.control.is_cancelled())?;
        let mut stops = memchr::memchr3_iter(b'\n', b'\r', b'\\', rest.as_bytes());
        let ending = stops.find_map(|at| match rest.as_bytes()[at] {
            b'\\' => self.escape(&rest[at..]).map(|length| (at, length, true)),
            _ => Some((at, line_end(&rest.as_bytes()[at..]), false)),
        });
        let (length, gap, is_escape) = ending.unwrap_or((rest.len(), 1, false));
        self.next = start + length + gap;
        let is_escaped = std::mem::replace(&mut self.follows_escape, is_escape) || is_escape;
        Some(Row { start, text: &rest[..length], is_escaped })
    }
}
