//! Setting up a game on a document's text.

use std::ops::Range;

use tower_lsp::lsp_types::Position;

use super::arguments::{Arguments, Edges};
use crate::engine::{Grid, Rule, Settings, Universe};
use crate::game::{self, Game, text};
use crate::server::document::Document;
use crate::server::fault::Fault;
use crate::server::journal::{Claim, Journal};
use crate::server::language;
use crate::server::window::Window;

const WIDTH: usize = 80;
const TAB_WIDTH: usize = 8;
/// A pattern gets this many blank rows above and below it, in a window of at most `PATTERN_HEIGHT`.
const MARGIN: u64 = 6;
const PATTERN_HEIGHT: u64 = 60;

pub(super) fn set_up(
    document: &Document,
    arguments: &Arguments,
    settings: Settings,
) -> Result<(Window, Game), Fault> {
    let (span, lines) = chosen(document, arguments)?;
    let tab_width = arguments.tab_width.map_or(TAB_WIDTH, |width| width.get().into());
    let least = (
        arguments.width.map_or(WIDTH, |width| width as usize),
        arguments.height.unwrap_or(0) as usize,
    );
    let window = if arguments.rectangle == Some(true) {
        Window::rectangle(document, lines, columns(document, arguments, tab_width)?, tab_width)?
    } else if let Some(found) = language::pattern_at(document, span) {
        let found = found.map_err(Fault::Failed)?;
        let window = Window::lines(document, lines_of(document, &found.span), least, tab_width)?;
        return on_pattern(window, found.pattern.universe, arguments, settings);
    } else {
        Window::lines(document, lines, least, tab_width)?
    };
    let mut universe = Universe::new(rule(Rule::default(), &window, arguments)?);
    universe.configure(settings);
    let game = Game::on_cells(universe, &window.cells(window.original())?)?;
    Ok((window, game))
}

/// Shows a pattern in the middle of its window.
fn on_pattern(
    mut window: Window,
    mut pattern: Universe,
    arguments: &Arguments,
    settings: Settings,
) -> Result<(Window, Game), Fault> {
    pattern.configure(settings);
    let bounds = pattern.bounds().unwrap_or_default();
    let rows = (bounds.height.saturating_add(2 * MARGIN).min(PATTERN_HEIGHT) as usize)
        .max(arguments.height.unwrap_or(0) as usize);
    window.grow((0, rows));
    let (width, height) = window.size(window.original());
    text::check_size(width, height)?;
    let rule = rule(pattern.rule().clone(), &window, arguments)?;
    let (x, y) = game::middle(bounds);
    let origin = (x - width as i64 / 2, y - rows as i64 / 2);
    let mut game = Game::resume(pattern.into(), Default::default(), origin);
    game.set_rule(&rule)?;
    Ok((window, game))
}

fn rule(own: Rule, window: &Window, arguments: &Arguments) -> Result<Rule, Fault> {
    let rule = arguments.rule()?.unwrap_or(own);
    let (width, height) = window.size(window.original());
    let grid = match arguments.edges.unwrap_or_default() {
        Edges::Infinite => return Ok(rule),
        Edges::Dead => Grid::plane(width.max(1) as u64, height as u64),
        Edges::Wrap => Grid::torus(width.max(1) as u64, height as u64),
    };
    Ok(rule.with_grid(Some(grid.map_err(Fault::argument)?)))
}

/// The byte offset of a position, and how far past the end of its line the position lies.
pub(super) fn locate(document: &Document, position: Position) -> Result<(usize, usize), Fault> {
    let offset = document.offset(position).ok_or_else(|| {
        let last = document.text.len_lines() - 1;
        Fault::Argument(format!(
            "line {} is out of range; the document's last line is {last}",
            position.line
        ))
    })?;
    let beyond = position.character.saturating_sub(document.position(offset).character);
    Ok((offset, if document.is_line_end(offset) { beyond as usize } else { 0 }))
}

/// The bytes and the lines of the range, or of the whole document.
fn chosen(
    document: &Document,
    arguments: &Arguments,
) -> Result<(Range<usize>, Range<usize>), Fault> {
    let Some(range) = arguments.range else {
        let all = 0..document.text.len_bytes();
        return Ok((all.clone(), lines_of(document, &all)));
    };
    let (start, end) = (locate(document, range.start)?.0, locate(document, range.end)?.0);
    if arguments.rectangle == Some(true) && range.start.line <= range.end.line {
        // A corner in column 0 is still a corner.
        let line = |offset| document.text.byte_to_line(offset);
        return Ok((start..end, line(start)..line(end) + 1));
    }
    if range.start > range.end {
        return Err(Fault::argument("the range ends before it starts"));
    }
    Ok((start..end, lines_of(document, &(start..end))))
}

/// The lines of a span. One that ends in column 0 leaves that line out.
fn lines_of(document: &Document, span: &Range<usize>) -> Range<usize> {
    let (first, last) =
        (document.text.byte_to_line(span.start), document.text.byte_to_line(span.end));
    first..last + usize::from(last == first || document.text.line_to_byte(last) < span.end)
}

fn columns(
    document: &Document,
    arguments: &Arguments,
    tab_width: usize,
) -> Result<Range<usize>, Fault> {
    let column = |position: Position| -> Result<usize, Fault> {
        let (offset, beyond) = locate(document, position)?;
        let start = document.text.line_to_byte(document.text.byte_to_line(offset));
        Ok(text::end_column(&document.slice(start..offset), 0, tab_width) + beyond)
    };
    let [one, other] = match (arguments.columns, arguments.range) {
        (Some(columns), _) => columns.map(|column| column as usize),
        (None, Some(range)) => [column(range.start)?, column(range.end)?],
        (None, None) => return Err(Fault::argument("a rectangle needs a range")),
    };
    Ok(one.min(other)..one.max(other))
}

pub(super) fn write_journal(document: &Document, window: &Window) -> Result<Claim, Fault> {
    let refuse = |place: String, error| {
        Fault::Failed(format!(
            "the game did not start, because the text cannot be kept in the journal{place}: {error}. \
             Mend that, or set journal to false"
        ))
    };
    let journal = Journal::open().map_err(|error| refuse(String::new(), error))?;
    let written = journal.write(&document.uri, &document.text, window.hull());
    written.map_err(|error| refuse(format!(" in {}", journal.folder.display()), error))
}
