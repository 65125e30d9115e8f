//! The parts of a pattern file, for changing some and leaving the others.

use std::ops::Range;

use super::lines::Line;

/// Where a text says what.
#[derive(Default)]
pub(super) struct Layout<'a> {
    /// From the first line of cells to the last.
    pub cells: Option<Range<usize>>,
    /// The comments among those.
    pub comments: Vec<&'a str>,
    /// The lines above them that give a position or a generation.
    pub figures: Vec<Line<'a>>,
}

impl Layout<'_> {
    pub(super) fn include(&mut self, span: Range<usize>) {
        self.cells = Some(self.cells.as_ref().map_or(span.start, |cells| cells.start)..span.end);
    }
}
