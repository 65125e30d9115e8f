//! A bounded grid as one array.

use std::mem;

use super::{Watch, strips};
use crate::engine::course::{Course, in_parallel};
use crate::engine::kernel::roomy;
use crate::engine::store::Cells;
use crate::engine::tiles::Tiles;
use crate::engine::words::{ones, transpose, word_at};
use crate::engine::{Bitmap, Bounds, Control, Error, Grid};

/// Generations between two looks for a cycle.
const WATCH_EVERY: u64 = 64;
/// A thread is worth waking for this many words.
const THREAD_SHARE: usize = 1 << 17;
/// About this many words are run between two looks at whether the run was cancelled.
const BATCH: usize = 1 << 18;

/// The grid, with a rim of one cell around it, is dealt out so that all eight neighbours of a cell
/// are the same bit of the same lane in the vectors around its own. The kernel then shifts nothing.
///
/// Across, the cells of a row are dealt in turn to `columns` words: cell `x` is bit `x / columns` of
/// word `x % columns`. Down, each lane takes a band of consecutive rows. The array holds one column
/// after another, each a stack of vectors. Before each generation the rim is filled from the edges
/// that it is joined to, and each column gets the rows just above and below its bands. An extra
/// column on either side holds the last and the first column, moved by one bit.
pub(super) struct Dense {
    grid: Grid,
    width: usize,
    height: usize,
    columns: usize,
    lanes: usize,
    /// The rows of the grid in each lane.
    band: usize,
    /// The words in a column.
    length: usize,
}

/// A word's index and a bit's.
type Address = (usize, usize);

impl Dense {
    fn new(grid: Grid, course: &Course) -> Option<Self> {
        let [width, height] = grid.size().map(|side| usize::try_from(side?).ok());
        let (width, height, lanes) = (width?, height?, course.kernel.lanes());
        let (columns, band) = ((width + 2).div_ceil(64), height.div_ceil(lanes));
        Some(Self { grid, width, height, columns, lanes, band, length: (band + 2) * lanes })
    }

    /// The words in one copy of the grid, if it is finite.
    pub(super) fn words_for(grid: Grid, course: &Course) -> Option<usize> {
        let dense = Self::new(grid, course)?;
        (dense.columns + 2).checked_mul(dense.length).filter(|&words| words < usize::MAX / 8)
    }

    /// Runs to the end of the course.
    pub(super) fn run(cells: &mut Cells, grid: Grid, course: &mut Course) -> Result<(), Error> {
        let dense = Self::new(grid, course).ok_or_else(|| course.out_of_memory())?;
        let mut now = dense.blank(course)?;
        dense.pack(cells, now.words(), course.control)?;
        let start = course.generation;
        let outcome = dense.advance(&mut now, course);
        match dense.unpack(now.words(), course) {
            Ok(tiles) => *cells = Cells::Tiles(tiles),
            Err(error) => {
                course.generation = start;
                return Err(error);
            }
        }
        outcome
    }

    fn blank(&self, course: &Course) -> Result<Aligned, Error> {
        let count = (self.columns + 2) * self.length;
        let mut buffer = roomy::<u64>(count + 8).ok_or_else(|| course.out_of_memory())?;
        let start = buffer.as_ptr().align_offset(64).min(8);
        buffer.resize(start + count, 0);
        Ok(Aligned { buffer, start })
    }

    fn advance(&self, now: &mut Aligned, course: &mut Course) -> Result<(), Error> {
        let (mut next, mut watch, joins) = (self.blank(course)?, Watch::default(), self.joins());
        let size = self.columns * self.length;
        let threads = (size / THREAD_SHARE).min(course.settings.threads).max(1);
        let share = self.columns.div_ceil(threads) * self.length;
        let batch = BATCH.div_ceil(self.length) * self.length;
        while course.remaining() > 0 {
            self.fill_rim(now.words(), &joins);
            self.fill_seams(now.words());
            let (from, to) = (&*now.words(), &mut next.words()[self.length..][..size]);
            in_parallel(to.chunks_mut(share).enumerate(), |(part, to)| {
                for (index, to) in
                    to.chunks_mut(batch).enumerate().take_while(|_| !course.control.is_cancelled())
                {
                    course.kernel.step_columns(
                        &from[part * share + index * batch..],
                        to,
                        self.length,
                        course.parity(),
                    );
                }
            });
            course.control.check()?;
            mem::swap(now, &mut next);
            course.pass(1);
            if course.remaining() > WATCH_EVERY && course.generation.is_multiple_of(WATCH_EVERY) {
                self.clear_outside(now.words());
                let words = &*now.words();
                watch.skip_repeats(course, || words.to_vec(), |saved| saved == words);
            }
        }
        Ok(())
    }

    /// Where in its column a row is. Rows count from 0 at the rim.
    fn row(&self, y: usize) -> usize {
        let lane = (y.saturating_sub(1) / self.band).min(self.lanes - 1);
        (y - lane * self.band) * self.lanes + lane
    }

    /// Where the column of a cell starts, and its bit. Cells count from 0 at the rim.
    fn column(&self, x: usize) -> Address {
        ((x % self.columns + 1) * self.length, x / self.columns)
    }

    /// Each cell of the rim and the cell that it shows, where the edges are not joined plainly.
    fn joins(&self) -> Vec<[Address; 2]> {
        if self.grid.is_plane() || self.grid.is_plain_torus() {
            return Vec::new();
        }
        let area = self.grid.bounds();
        let address = |(x, y): (i64, i64)| {
            let (start, bit) = self.column((x + 1 - area.x) as usize);
            (start + self.row((y + 1 - area.y) as usize), bit)
        };
        let places = |strip: Bounds| {
            (strip.y..=strip.bottom())
                .flat_map(move |y| (strip.x..=strip.right()).map(move |x| (x, y)))
        };
        let rim = strips(self.grid, 1, 0).flat_map(places);
        rim.filter_map(|(x, y)| Some([(x, y), self.grid.source(x, y)?].map(address))).collect()
    }

    fn fill_rim(&self, words: &mut [u64], joins: &[[Address; 2]]) {
        for &[(to, to_bit), (from, from_bit)] in joins {
            words[to] = words[to] & !(1 << to_bit) | (words[from] >> from_bit & 1) << to_bit;
        }
        if !joins.is_empty() {
            return;
        }
        let seen = if self.grid.is_plane() { 0 } else { !0 };
        for (to, from) in [(0, self.width), (self.width + 1, 1)] {
            let ((to, to_bit), (from, from_bit)) = (self.column(to), self.column(from));
            let copy =
                |to: u64, from: u64| to & !(1 << to_bit) | (from >> from_bit & seen & 1) << to_bit;
            match words.get_disjoint_mut([to..to + self.length, from..from + self.length]) {
                Ok([to, from]) => {
                    to.iter_mut().zip(from).for_each(|(to, from)| *to = copy(*to, *from))
                }
                Err(_) => words[to..][..self.length]
                    .iter_mut()
                    .for_each(|word| *word = copy(*word, *word)),
            }
        }
        let [top, first, last, bottom] = [0, 1, self.height, self.height + 1].map(|y| self.row(y));
        for column in words.chunks_exact_mut(self.length) {
            (column[top], column[bottom]) = (column[last] & seen, column[first] & seen);
        }
    }

    /// Copies the rows that each band needs from the bands around it, and makes the extra columns.
    fn fill_seams(&self, words: &mut [u64]) {
        let (west, rest) = words.split_at_mut(self.length);
        let (inner, east) = rest.split_at_mut(self.columns * self.length);
        let (lanes, last) = (self.lanes, self.band * self.lanes);
        for column in inner.chunks_exact_mut(self.length) {
            for lane in 1..lanes {
                column[lane] = column[last + lane - 1];
                column[last + lanes + lane - 1] = column[lanes + lane];
            }
        }
        west.iter_mut()
            .zip(&inner[inner.len() - self.length..])
            .for_each(|(to, from)| *to = from << 1);
        east.iter_mut().zip(&*inner).for_each(|(to, from)| *to = from >> 1);
    }

    /// Clears all that is not a cell of the grid. The kernel leaves rubbish there.
    fn clear_outside(&self, words: &mut [u64]) {
        for (index, column) in words.chunks_exact_mut(self.length).enumerate() {
            let inside = (1..=self.columns.min(self.width + 1)).contains(&index);
            let mask =
                if inside { ones(((self.width + 1 - index) / self.columns + 1) as u64) } else { 0 };
            let mask = mask & !u64::from(index == 1);
            column.iter_mut().for_each(|word| *word &= mask);
            column[..self.lanes].fill(0);
            column[self.length - self.lanes..].fill(0);
            (self.height + 1..=self.band * self.lanes).for_each(|y| column[self.row(y)] = 0);
        }
    }

    /// Dealing a row out is a transposition: bit `b` of 64 consecutive words is 64 consecutive cells.
    fn pack(&self, cells: &Cells, words: &mut [u64], control: &Control) -> Result<(), Error> {
        let area = self.grid.bounds();
        for top in (0..self.height).step_by(48) {
            control.check()?;
            let rows = (self.height - top).min(48);
            let strip = Bounds {
                x: area.x - 1,
                y: area.y + top as i64,
                width: area.width + 1,
                height: rows as u64,
            };
            let mut picture = Bitmap::new(self.width + 1, rows);
            cells.words(strip, |x, y, bits| {
                picture.or_word((x - strip.x) as usize, (y - strip.y) as usize, bits)
            });
            for (y, row) in (0..rows).map(|y| (self.row(top + y + 1), picture.row(y))) {
                for first in (0..self.columns).step_by(64) {
                    let mut square =
                        std::array::from_fn(|bit| word_at(row, bit * self.columns + first));
                    transpose(&mut square);
                    for (column, word) in (first..self.columns).zip(square) {
                        words[(column + 1) * self.length + y] = word;
                    }
                }
            }
        }
        Ok(())
    }

    fn unpack(&self, words: &mut [u64], course: &Course) -> Result<Tiles, Error> {
        self.clear_outside(words);
        let (area, mut tiles, mut row) =
            (self.grid.bounds(), Tiles::default(), vec![0; self.columns + 1]);
        for y in 0..self.height {
            row.fill(0);
            let place = self.row(y + 1);
            for first in (0..self.columns).step_by(64) {
                let mut square = [0; 64];
                for (column, word) in (first..self.columns).zip(&mut square) {
                    *word = words[(column + 1) * self.length + place];
                }
                transpose(&mut square);
                for (start, bits) in (first..).step_by(self.columns).zip(square) {
                    let spread = u128::from(bits) << (start % 64);
                    row[start / 64] |= spread as u64;
                    row[start / 64 + 1] |= (spread >> 64) as u64;
                }
            }
            tiles.or_words(area.x - 1, area.y + y as i64, &row, course.settings.max_memory)?;
        }
        Ok(tiles)
    }
}

/// Words that start on a cache line, so that no vector straddles two.
struct Aligned {
    buffer: Vec<u64>,
    start: usize,
}

impl Aligned {
    fn words(&mut self) -> &mut [u64] {
        &mut self.buffer[self.start..]
    }
}
