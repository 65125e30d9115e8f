//! Painting a view, and encoding the picture.

use super::colors::{BACKGROUND, BORN, Colors, GRID, LIVE, SHADE, SHADES};
use super::view::View;
use crate::engine::{Bitmap, Control, Error, Universe};
use crate::game::state::Game;

/// From this cell size on, a line one pixel wide parts the cells.
pub(crate) const GRID_FROM: usize = 4;

/// The columns and rows of dots in a Braille character.
pub(crate) const BRAILLE_DOTS: (usize, usize) = (2, 4);
/// A zoomed-out picture is counted in bands of about this many pixels, and can be cancelled between
/// two of them.
const BAND: usize = 1 << 19;

/// Each of a byte's bits in a byte of its own, lowest first.
const SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        table[byte] = table[byte >> 1] << 8 | (byte & 1) as u64;
        byte += 1;
    }
    table
};

pub(crate) struct Image {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Indices into [`Colors::palette`], row by row.
    pub(crate) pixels: Vec<u8>,
}

impl Image {
    /// [`Self::render`], for a caller that will not cancel it.
    pub(crate) fn paint(game: &Game, view: &View) -> Self {
        Self::render(game, view, &Control::default()).expect("nothing else holds the control")
    }

    /// Fails only if it is cancelled.
    pub(crate) fn render(game: &Game, view: &View, control: &Control) -> Result<Self, Error> {
        let (width, height) = (view.width, view.height);
        let mut image = Self { width, height, pixels: vec![BACKGROUND; width * height] };
        if view.zoom() >= 0 {
            image.paint_cells(game, view, control)?;
        } else {
            image.paint_density(game.universe(), view, control)?;
        }
        image.shade_beyond_grid(game.universe(), view);
        Ok(image)
    }

    fn paint_cells(&mut self, game: &Game, view: &View, control: &Control) -> Result<(), Error> {
        let size = 1usize << view.zoom();
        let area = view.bounds();
        let now = game.universe().bitmap(area);
        control.check()?;
        let before = game.previous().map(|previous| previous.bitmap(area));
        let [left, top] = view.corner().map(|pixel| pixel.rem_euclid(size as i128) as usize);
        let (mut cells, mut line) = (Vec::new(), Vec::new());
        for (y, row) in self.pixels.chunks_exact_mut(self.width.max(1)).enumerate() {
            let (cell_row, within) = ((y + top) / size, (y + top) % size);
            if cell_row >= now.height() {
                break;
            }
            if y == 0 || within == 0 {
                control.check()?;
                color_row(&now, before.as_ref().unwrap_or(&now), cell_row, &mut cells);
                magnify(&mut cells, size, &mut line);
                line.resize(left + row.len(), BACKGROUND);
            }
            if size >= GRID_FROM && within == size - 1 {
                row.fill(GRID);
            } else {
                row.copy_from_slice(&line[left..]);
            }
        }
        Ok(())
    }

    fn paint_density(
        &mut self,
        universe: &Universe,
        view: &View,
        control: &Control,
    ) -> Result<(), Error> {
        let shift = -view.zoom();
        let corner = view.corner();
        let Some(cells) = universe.bounds() else { return Ok(()) };
        let inside = |start: i128, length: usize, first: i64, last: i64| {
            let clamp = |place: i128| (place - start).clamp(0, length as i128) as usize;
            clamp(i128::from(first >> shift))..clamp(i128::from(last >> shift) + 1)
        };
        let columns = inside(corner[0], self.width, cells.x, cells.right());
        let rows = inside(corner[1], self.height, cells.y, cells.bottom());
        if columns.is_empty() || rows.is_empty() {
            return Ok(());
        }
        // A block that is a third alive gets the brightest shade; Life is seldom denser.
        let gain = 3.0 * f32::from(SHADES) / 4f32.powi(shift);
        let shade = |count: u32| match count {
            0 => BACKGROUND,
            _ => SHADE + (count as f32 * gain).min(f32::from(SHADES - 1)) as u8,
        };
        let common: [u8; 256] = std::array::from_fn(|count| shade(count as u32));
        let band_height = (BAND / columns.len()).max(1);
        for top in rows.clone().step_by(band_height) {
            control.check()?;
            let band = top..rows.end.min(top + band_height);
            let (x, y) = view.cell_at([columns.start as i32, top as i32]);
            let counts = universe.density(x, y, columns.len(), band.len(), 1 << shift);
            for (y, counts) in band.zip(counts.chunks_exact(columns.len())) {
                let row = &mut self.pixels[y * self.width..][columns.clone()];
                for (pixel, &count) in row.iter_mut().zip(counts) {
                    *pixel = common.get(count as usize).copied().unwrap_or_else(|| shade(count));
                }
            }
        }
        Ok(())
    }

    fn shade_beyond_grid(&mut self, universe: &Universe, view: &View) {
        let Some(grid) = universe.rule().grid().map(|grid| grid.bounds()) else { return };
        let corner = view.corner();
        let inside = |axis: usize, start: i64, cells: u64, length: usize| {
            let (up, down) = (view.zoom().max(0), (-view.zoom()).max(0));
            let clamp = |pixel: i128| (pixel - corner[axis]).clamp(0, length as i128) as usize;
            let end = (i128::from(start) + i128::from(cells)) << up;
            clamp(i128::from(start) << up >> down)..clamp(((end - 1) >> down) + 1)
        };
        let columns = inside(0, grid.x, grid.width, self.width);
        let rows = inside(1, grid.y, grid.height, self.height);
        for (y, row) in self.pixels.chunks_exact_mut(self.width.max(1)).enumerate() {
            let kept = if rows.contains(&y) { columns.clone() } else { 0..0 };
            row[..kept.start].fill(GRID);
            row[kept.end..].fill(GRID);
        }
    }

    pub(crate) fn png(&self, colors: &Colors) -> Result<Vec<u8>, png::EncodingError> {
        self.png_in(&colors.palette())
    }

    /// `palette` has the red, green and blue of each index.
    pub(crate) fn png_in(&self, palette: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
        if palette.len() > 3 * 16 {
            return self.encode(&self.pixels, png::BitDepth::Eight, palette);
        }
        let mut packed = Vec::with_capacity(self.width.div_ceil(2) * self.height);
        for row in self.pixels.chunks_exact(self.width.max(1)) {
            let (pairs, odd) = row.as_chunks();
            packed.extend(pairs.iter().map(|[first, second]| first << 4 | second));
            packed.extend(odd.iter().map(|last| last << 4));
        }
        self.encode(&packed, png::BitDepth::Four, palette)
    }

    fn encode(
        &self,
        rows: &[u8],
        depth: png::BitDepth,
        palette: &[u8],
    ) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_depth(depth);
        encoder.set_palette(palette);
        // Carrying a picture to a webview costs more for each byte than this compression does.
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(rows)?;
        writer.finish()?;
        Ok(file)
    }

    /// Lines of Braille characters, each with 2 × 4 pixels.
    pub(crate) fn braille(&self) -> String {
        const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
        let line = |rows: &[u8]| {
            let mut dots = vec![0x2800; self.width.div_ceil(2)];
            for (index, _) in rows.iter().enumerate().filter(|&(_, &pixel)| pixel >= LIVE) {
                let (x, y) = (index % self.width, index / self.width);
                dots[x / 2] |= DOTS[y][x % 2];
            }
            dots.into_iter().filter_map(char::from_u32).collect::<String>()
        };
        self.pixels.chunks(4 * self.width.max(1)).map(line).collect::<Vec<_>>().join("\n")
    }
}

/// One palette index for each cell of a row, eight cells at a time.
fn color_row(now: &Bitmap, before: &Bitmap, y: usize, cells: &mut Vec<u8>) {
    cells.clear();
    for (now, before) in now.row(y).iter().zip(before.row(y)) {
        for (alive, born) in now.to_le_bytes().into_iter().zip((now & !before).to_le_bytes()) {
            let colors = SPREAD[usize::from(alive)] * u64::from(LIVE)
                + SPREAD[usize::from(born)] * u64::from(BORN - LIVE);
            cells.extend(colors.to_le_bytes());
        }
    }
}

/// Fills `line` with each of `cells`, `size` pixels wide.
fn magnify(cells: &mut Vec<u8>, size: usize, line: &mut Vec<u8>) {
    if size == 1 {
        return std::mem::swap(cells, line);
    }
    line.resize(cells.len() * size, BACKGROUND);
    for (pixels, &color) in line.chunks_exact_mut(size).zip(cells.iter()) {
        pixels.fill(color);
        if size >= GRID_FROM {
            pixels[size - 1] = GRID;
        }
    }
}
