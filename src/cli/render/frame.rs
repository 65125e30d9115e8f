//! Which cells a picture shows, and how large.

use anyhow::ensure;
use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};

use crate::engine::Bounds;
use crate::game::canvas::{BACKGROUND, GRID, GRID_FROM, Image, LIVE, View};
use crate::game::{Game, text};

pub(super) const MAX_SIDE: u64 = 16_384;
const LARGEST_CHOSEN_CELL: u64 = 16;
const FONT_SIZE: usize = 8;
const WIPE_FRAMES: usize = 20;

pub(super) struct Framing {
    /// One pixel for each cell, or for many.
    view: View,
    pub(super) cell_size: usize,
}

impl Framing {
    /// With no `cell_size`, takes the largest that keeps both sides within `side` pixels.
    pub(super) fn new(area: Bounds, cell_size: Option<u64>, side: u64) -> anyhow::Result<Self> {
        let longest = area.width.max(area.height);
        let cell_size = cell_size.unwrap_or((side / longest).min(LARGEST_CHOSEN_CELL));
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
        Ok(Self { view, cell_size: cell_size.max(1) as usize })
    }

    /// In pixels.
    pub(super) fn size(&self) -> (usize, usize) {
        (self.view.width * self.cell_size, self.view.height * self.cell_size)
    }

    pub(super) fn cells(&self, game: &Game) -> Image {
        Image::paint(game, &self.view)
    }

    pub(super) fn picture(&self, game: &Game) -> Image {
        self.enlarge(&self.cells(game))
    }

    fn enlarge(&self, cells: &Image) -> Image {
        let ((width, height), size) = (self.size(), self.cell_size);
        let body = size - usize::from(size >= GRID_FROM);
        let mut pixels = vec![GRID; width * height];
        for (cells, band) in cells.pixels.chunks(cells.width).zip(pixels.chunks_mut(width * size)) {
            band.chunks_mut(size).zip(cells).for_each(|(cell, &color)| cell[..body].fill(color));
            (1..body).for_each(|y| band.copy_within(..width, y * width));
        }
        Image { width, height, pixels }
    }

    /// The pictures in which a slanted edge crosses `from` and leaves `to`, but for those two.
    pub(super) fn wipe(&self, from: &Image, to: &Image) -> impl Iterator<Item = Image> {
        let ((width, height), size) = (self.size(), self.cell_size);
        (1..WIPE_FRAMES).map(move |frame| {
            let edge = (self.view.width + self.view.height) * frame / WIPE_FRAMES;
            let mut pixels = from.pixels.clone();
            for (y, (row, new)) in pixels.chunks_mut(width).zip(to.pixels.chunks(width)).enumerate()
            {
                let crossed = (edge.saturating_sub(y / size) * size).min(width);
                row[..crossed].copy_from_slice(&new[..crossed]);
            }
            Image { width, height, pixels }
        })
    }

    /// The text that `game` was made from, a letter in each cell. `None` if cells are too small.
    pub(super) fn lettering(&self, game: &Game, source: &str, tab_width: usize) -> Option<Image> {
        // A bounded grid has moved the text.
        game.universe().rule().grid().is_none().then_some(())?;
        let (size, area) = (self.cell_size, self.view.bounds());
        let dot = Some(size / FONT_SIZE).filter(|&dot| dot > 0)?;
        let (width, height) = self.size();
        let mut pixels = vec![BACKGROUND; width * height];
        for (row, (line, _)) in (0..).zip(text::lines(source)) {
            for glyph in text::glyphs(line, 0, tab_width).filter(|glyph| glyph.alive) {
                let letter = line[glyph.bytes].chars().next()?;
                let shape =
                    BASIC_FONTS.get(letter).or(LATIN_FONTS.get(letter)).unwrap_or([0x7f; 8]);
                let cells = glyph.columns.map(|column| game.cell_at(column as i64, row));
                for (x, y) in cells.filter(|&(x, y)| area.contains(x, y)) {
                    let corner = ((y - area.y) as usize * width + (x - area.x) as usize) * size;
                    let square = (0..FONT_SIZE * dot)
                        .flat_map(|y| (0..FONT_SIZE * dot).map(move |x| (x, y)));
                    for (x, y) in square.filter(|(x, y)| shape[y / dot] >> (x / dot) & 1 == 1) {
                        pixels[corner + y * width + x] = LIVE;
                    }
                }
            }
        }
        Some(Image { width, height, pixels })
    }
}
