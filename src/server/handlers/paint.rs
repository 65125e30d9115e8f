//! Styles on their way in from a client, and on their way out with each frame.

use std::ops::Range;
use std::path::Path;

use tower_lsp::lsp_types::Position;

use crate::engine::Control;
use crate::game::highlight::{self, Hints};
use crate::game::{Style, Styles};
use crate::server::document::Document;
use crate::server::fault::Fault;
use crate::server::protocol::{Paint, StyledRow};
use crate::server::window::Window;

/// The styles of the document's bytes, as far as the window needs them.
pub(super) fn styles(
    document: &Document,
    window: &Window,
    paint: &Paint,
    control: &Control,
) -> Result<Styles, Fault> {
    let hull = window.hull();
    if let Some(rows) = &paint.styles {
        let is_run = |run: &[u32]| matches!(run, &[_, style] if style <= u16::MAX.into());
        if !rows.iter().all(|row| row.runs.chunks(2).all(is_run)) {
            let cause = "bad argument: runs must be pairs of a length and a style up to 65535";
            return Err(Fault::argument(cause));
        }
        let rows = rows.iter().take_while(|_| !control.is_cancelled());
        return Ok(rows.flat_map(|row| spans(document, row)).collect());
    }
    if paint.language.is_none() && paint.file_name.is_none() {
        return Ok(Styles::default());
    }
    let hints = Hints {
        language: paint.language.as_deref(),
        path: paint.file_name.as_ref().map(Path::new),
    };
    let mut source = paint.before.clone().unwrap_or_default();
    if !source.is_empty() && !source.ends_with('\n') {
        source.push('\n');
    }
    let above = source.len();
    // A rectangle ends within a line, whose rest may tell what came before.
    source += &document.slice(0..document.line(document.text.byte_to_line(hull.end)).end);
    Ok(highlight::classify(&source, above + hull.start, hints, control).without_first(above))
}

fn spans<'a>(
    document: &'a Document,
    row: &'a StyledRow,
) -> impl Iterator<Item = (Range<usize>, Style)> + 'a {
    let mut offset = document.offset(Position::new(row.line, row.start));
    row.runs.as_chunks().0.iter().map_while(move |&[length, style]| {
        let start = offset?;
        let end = *offset.insert(document.advance(start, length as usize));
        Some((start..end, Style(style as u16)))
    })
}

/// The rows of a frame as they lie in the document. They have their text if `with_text`.
pub(super) fn rows(
    document: &Document,
    window: &Window,
    rows: &[Vec<(char, Style)>],
    with_text: bool,
) -> Vec<StyledRow> {
    let place = |(row, cells): (usize, &Vec<(char, Style)>)| {
        let (line, characters) = window.place(document, row, 0..cells.len());
        let cells = &cells[window.hidden_cells(row).min(cells.len())..][..characters.len()];
        let run = |cells: &[(char, Style)]| {
            let units = |&(shown, _): &(char, _)| if with_text { document.units(shown) } else { 1 };
            [cells.iter().map(units).sum::<usize>() as u32, cells[0].1.0.into()]
        };
        StyledRow {
            line: line as u32,
            start: characters.start as u32,
            runs: cells.chunk_by(|one, next| one.1 == next.1).flat_map(run).collect(),
            text: with_text.then(|| cells.iter().map(|&(shown, _)| shown).collect()),
        }
    };
    rows.iter().enumerate().map(place).collect()
}
