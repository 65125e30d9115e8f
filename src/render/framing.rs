//! Which cells a picture shows, and how large.

use anyhow::ensure;

use crate::engine::Bounds;
use crate::game::canvas::View;

pub(crate) const MAX_SIDE: u64 = 16_384;
const LARGEST_CHOSEN_CELL: u64 = 16;

#[derive(Clone, Copy)]
pub(crate) struct Framing {
    /// One pixel for each cell, or for many.
    pub(super) view: View,
    /// The width and height of a cell, in pixels.
    pub(super) cell: (usize, usize),
}

impl Framing {
    /// With no `cell_size`, takes the largest that keeps both sides within `side` pixels. Cells that
    /// `are_characters` are twice as high as wide, unless the picture has to be zoomed out.
    pub(crate) fn new(
        area: Bounds,
        cell_size: Option<u64>,
        side: u64,
        are_characters: bool,
    ) -> anyhow::Result<Self> {
        let tallness = if are_characters { 2 } else { 1 };
        let longest = area.width.max(area.height.saturating_mul(tallness));
        let cell_size = cell_size.unwrap_or((side / longest).min(LARGEST_CHOSEN_CELL));
        if cell_size == 0 && are_characters {
            return Self::new(area, None, side, false);
        }
        ensure!(
            longest.saturating_mul(cell_size) <= MAX_SIDE,
            "{} × {} cells of {cell_size} pixels are over the limit of {MAX_SIDE} pixels a side; \
             leave out --cell-size to zoom out",
            area.width,
            area.height,
        );
        // Zoomed out, the view needs a spare pixel at each edge.
        let (block, spare) = match cell_size {
            0 => (longest.div_ceil(side - 2).next_power_of_two(), 2),
            _ => (1, 0),
        };
        let pixels = |cells: u64| (cells.div_ceil(block) + spare) as usize;
        let view = View::fit(Some(area), pixels(area.width), pixels(area.height));
        let width = cell_size.max(1) as usize;
        Ok(Self { view, cell: (width, width * tallness as usize) })
    }

    /// In pixels.
    pub(super) fn size(&self) -> (usize, usize) {
        (self.view.width * self.cell.0, self.view.height * self.cell.1)
    }

    pub(super) fn has_square_cells(&self) -> bool {
        self.cell.0 == self.cell.1
    }
}
