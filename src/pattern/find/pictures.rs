//! Pictures among other text. With a `!Name:` above it one is sure, and without it a guess.

use super::excerpt::{Certainty, Excerpt, Home};
use super::rows::{QUOTES, Remark, Row, Rows, is_margin, is_opening};
use crate::pattern::lines::is_blank;
use crate::pattern::resemblance::is_cell;
use crate::pattern::{Format, Syntax};

#[derive(Default)]
pub(super) struct Search {
    /// Up to here are rows that made no picture, and some of them must not pass for one.
    barren_until: usize,
    /// Whether the row above starts with a quote. Then the rows below are only a part of some list.
    follows_literal: bool,
    /// Whether there was a headword of the Life Lexicon, which sets its pictures off with a tab.
    is_lexicon: bool,
}

/// A row that ends in cells, of which a few may be faults.
#[derive(Clone, Copy)]
struct Strip<'a> {
    row: Row<'a>,
    cells: Row<'a>,
}

/// The cells of a row such as `.O.O. <- the eater`, in which words follow them.
fn annotated(row: Row) -> Option<Row> {
    let mut rest = row.skip_while(is_blank);
    loop {
        let after = rest.skip_while(|c| ">/;#%*-".contains(c));
        if after.start == rest.start || !after.text.starts_with(is_blank) {
            break;
        }
        rest = after.skip_while(is_blank);
    }
    let note = rest.skip_while(|c| matches!(c, '.' | 'O' | '*'));
    let cells = rest.take(note.start - rest.start);
    let is_row = cells.text.len() >= 3 && cells.text.contains(['.', 'O']);
    // After a single space, dots alone are an ellipsis.
    let has_gap =
        is_set_apart(note) || note.text.starts_with(is_blank) && cells.text.contains(['O', '*']);
    (is_row && has_gap && note.text.contains(|c: char| c.is_alphanumeric() && !is_symbol(c)))
        .then_some(cells)
}

/// Whether more than the space between two words stands before a note.
fn is_set_apart(note: Row) -> bool {
    note.text.starts_with("  ") || note.text.starts_with('\t')
}

/// What a word processor makes of three dead cells. It has as many bytes, so widths still agree.
const ELLIPSIS: char = '…';

fn is_symbol(character: char) -> bool {
    is_cell(character) || matches!(character, '#' | 'X' | 'x' | '@')
}

impl<'a> Strip<'a> {
    fn of(row: Row<'a>) -> Option<Self> {
        if let Some(cells) = annotated(row) {
            return Some(Strip { row, cells });
        }
        let filled = row.up_to_last_cell();
        let spaced = filled.skip_while(|c| is_blank(c) || c == '>');
        let fits = |(at, c): (usize, char)| if at % 2 == 0 { is_symbol(c) } else { c == ' ' };
        if spaced.text.len() >= 5 && spaced.text.char_indices().all(fits) {
            return Some(Strip { row, cells: spaced });
        }
        let is_inside = |c| !is_blank(c) && !QUOTES.contains(&c) && !matches!(c, ']' | '>');
        let cells = filled.skip(filled.text.trim_end_matches(is_inside).len());
        let is_drawn = |&c: &char| is_symbol(c) || c == ELLIPSIS && cells.text != "…";
        let symbols: usize = cells.text.chars().filter(is_drawn).map(char::len_utf8).sum();
        (symbols * 2 > cells.text.len() && !cells.text.starts_with('!'))
            .then_some(Strip { row, cells })
    }

    fn lead(&self) -> &'a str {
        self.row.before(self.cells)
    }

    /// Whether it may as well be a sentence, such as "OOO until Monday".
    fn could_be_words(&self) -> bool {
        let note = |cells: Row| self.row.skip(cells.end() - self.row.start);
        annotated(self.row).is_some_and(|cells| !is_set_apart(note(cells)))
    }

    fn starts_its_row(&self) -> bool {
        is_margin(self.lead()) && !self.lead().contains('.')
    }
}

impl Search {
    /// The picture whose first row of cells is `row`. `rows` then goes on below it.
    pub(super) fn at<'a>(
        &mut self,
        row: Row<'a>,
        rows: &mut Rows<'a>,
        remarks: &[Remark<'a>],
    ) -> Option<Excerpt<'static>> {
        let is_literal = row.skip_while(is_blank).text.starts_with(QUOTES)
            && !row.without_tail().text.is_empty();
        let is_in_list = std::mem::replace(&mut self.follows_literal, is_literal) && is_literal;
        self.is_lexicon |= row.text.strip_prefix(':').is_some_and(|rest| rest.contains(':'));
        let first = Strip::of(row).filter(|_| row.start >= self.barren_until)?;
        if !first.starts_its_row() && !is_opening(first.lead()) {
            return None;
        }
        let remarks = Remark::above(remarks, '!', first.lead());
        let is_named = remarks.iter().any(|it| it.own.as_line().after("!Name:").is_some());
        let (strips, below) = gather(first, rows, is_named);
        let last = strips[strips.len() - 1];
        self.barren_until = last.row.end();
        let kind = match is_named {
            true => (Format::Cells.into(), Certainty::Sure),
            false => (self.judge(&strips).filter(|_| !is_in_list)?, Certainty::Guess),
        };
        *rows = below;

        let (top, top_lead) =
            remarks.first().map_or((first.cells, first.lead()), |it| (it.own, it.lead()));
        let is_plain = is_margin(top_lead) && !top_lead.contains(QUOTES) && !row.is_escaped;
        let (outer, home) = match is_plain {
            true => (top.start - top_lead.len()..last.row.end(), Home::Lines),
            false => (top.start..last.cells.end(), Home::Inline),
        };
        // Below a name, what a row is indented by beyond the name may be dead cells.
        let margin = remarks.last().map(Remark::lead).filter(|it| is_named && !is_opening(it));
        let cells = strips.iter().map(|strip| {
            let indented = margin.and_then(|margin| strip.row.after(margin));
            let indented = indented.filter(|rest| rest.start <= strip.cells.start);
            indented.map_or(strip.cells, |rest| rest.take(strip.cells.end() - rest.start))
        });
        let has_notes = strips.iter().any(|strip| annotated(strip.row).is_some());
        let prefix =
            Some(margin.unwrap_or(last.lead())).filter(|it| !it.contains(QUOTES) && !has_notes);
        let own = remarks.iter().map(|remark| remark.own).chain(cells);
        Some(Excerpt::of_rows(own, outer, home, kind, prefix.map(String::from)))
    }

    /// How to read rows that have no name, if they are a picture. The further its symbols are from
    /// Plaintext's `.` and `O`, the more a picture has to look the part.
    fn judge(&self, strips: &[Strip]) -> Option<Syntax> {
        if strips.iter().all(Strip::could_be_words) {
            return None;
        }
        let cells = || {
            let drawn = strips.iter().flat_map(|it| it.cells.text.chars()).filter(|&c| c != ' ');
            drawn.map(|c| if c == ELLIPSIS { '.' } else { c })
        };
        let live = cells().find(|&c| c != '.').filter(|&c| is_symbol(c))?;
        let population = cells().filter(|&c| c == live).count();
        let dots = cells().filter(|&c| c == '.').count();
        let (first, last) = (strips[0], strips[strips.len() - 1]);
        let (width, height) = (first.cells.text.len(), strips.len());
        let is_even = strips.iter().all(|strip| strip.cells.text.len() == width);
        let is_spaced = first.cells.text.contains(' ');
        let is_plaintext = is_cell(live) && strips.iter().all(|it| !it.cells.text.contains(' '));
        let is_set_off = self.is_lexicon && last.lead() == "\t";
        let is_picture = match live {
            'O' | '*' if is_plaintext && is_set_off => true,
            'O' if is_plaintext && height == 1 => first.lead().trim().is_empty(),
            'O' if is_plaintext => dots > 0 || is_even,
            _ => {
                let is_mixed = |strip: &&Strip| {
                    strip.cells.text.contains('.') && strip.cells.text.contains(live)
                };
                let is_large = height >= 3 && width >= if is_spaced { 5 } else { 3 };
                is_even && is_large && strips.iter().filter(is_mixed).count() >= 2
            }
        };
        // The Life Lexicon draws some objects of a large picture with small letters.
        let may_have_letters = live == 'O' && is_even && width.min(height) >= 8;
        let letters = cells().filter(|c| may_have_letters && c.is_ascii_lowercase()).count();
        let is_clean = population + dots + letters == cells().count() && letters < population;
        let syntax = if is_plaintext && letters == 0 { Format::Cells.into() } else { Syntax::Grid };
        (is_picture && is_clean && population >= 3).then_some(syntax)
    }
}

/// `first` and the rows below it that have the same marks, and the rows below those. An empty line or
/// a comment ends a picture, unless that has a name and goes on.
fn gather<'a>(first: Strip<'a>, rows: &Rows<'a>, is_named: bool) -> (Vec<Strip<'a>>, Rows<'a>) {
    let (mut strips, mut length, mut below) = (vec![first], 1, rows.clone());
    let mut marks = (!is_opening(first.lead())).then(|| first.lead().trim());
    let mut rows = rows.clone();
    while let Some(row) = rows.next() {
        if is_named && row.text.trim() == marks.unwrap_or("") {
            strips.push(Strip { row, cells: row.skip(row.text.len()) });
            continue;
        }
        let is_comment = |it: &Remark| {
            let own = it.own.as_line();
            is_named
                && marks == Some(it.lead().trim())
                && own.text.starts_with('!')
                && own.after("!Name:").is_none()
        };
        if let Some(remark) = Remark::of(row).filter(is_comment) {
            strips.push(Strip { row, cells: remark.own });
            continue;
        }
        let Some(strip) = Strip::of(row).filter(Strip::starts_its_row) else { break };
        if *marks.get_or_insert(strip.lead().trim()) != strip.lead().trim() {
            break;
        }
        strips.push(strip);
        (length, below) = (strips.len(), rows.clone());
    }
    strips.truncate(length);
    (strips, below)
}
