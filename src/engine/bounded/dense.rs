//! A bounded grid as one array.

use super::strips::strips;
use super::watch::Watch;
use crate::engine::bits::{ones, transpose, word_at};
use crate::engine::cells::Cells;
use crate::engine::context::{RunContext, in_parallel};
use crate::engine::kernel::{Buffer, SIDE, Side, Slab};
use crate::engine::tiles::Tiles;
use crate::engine::{Bounds, Control, Error, Grid};

/// Generations between two looks for a cycle. It is even, so the cells lie in the same place.
const WATCH_EVERY: u64 = 256;
/// A thread is worth waking for this many words.
const THREAD_SHARE: usize = 1 << 16;
/// So many words are cleared or copied between two looks at whether the run was cancelled.
const CHUNK: usize = 1 << 20;

/// The grid, with a rim of one cell around it, is dealt out so that all eight neighbours of a cell
/// are the same bit of the same lane in the vectors around its own. The kernel then shifts nothing.
///
/// Across, the cells of a row are dealt in turn to `columns` words: cell `x` is bit `x / columns` of
/// word `x % columns`. Down, each lane takes a band of consecutive rows. So a *line* of vectors holds
/// one row of each band. The lines are cut into a [`Slab`] for each thread, with three spare lines:
/// one above and one below for what the slab sees, and one because its cells move up and down.
///
/// Before each generation the rim is filled from the edges that it is joined to.
pub(super) struct Dense {
    grid: Grid,
    width: usize,
    height: usize,
    columns: usize,
    lanes: usize,
    /// The words in a line.
    length: usize,
    slabs: usize,
    /// The lines of cells in a slab.
    lines: usize,
}

/// A word's index and a bit's.
type Address = (usize, usize);

/// A cell of the rim and the cell that it shows.
type Join = [Address; 2];

impl Dense {
    /// `None` for a grid with an infinite side.
    pub(super) fn new(grid: Grid, context: &RunContext) -> Option<Self> {
        let [width, height] = grid.size().map(|side| usize::try_from(side?).ok());
        let (width, height, lanes) = (width?, height?, context.kernel.lanes());
        let (columns, band) = ((width + 2).div_ceil(64), height.div_ceil(lanes));
        let length = (columns + 2) * lanes;
        let worthwhile = (band.checked_mul(length)? / THREAD_SHARE).min(band / 8);
        let slabs = worthwhile.min(context.threads).max(1);
        Some(Self {
            grid,
            width,
            height,
            columns,
            lanes,
            length,
            slabs,
            lines: band.div_ceil(slabs),
        })
    }

    /// The words in the array.
    pub(super) fn size(&self) -> usize {
        self.slabs * self.slab_size()
    }

    fn slab_size(&self) -> usize {
        (self.lines + 3) * self.length
    }

    /// The bytes that a run needs: the array, a copy to find cycles with, and the joins.
    pub(super) fn memory(&self) -> usize {
        let joins = if self.is_plain() { 0 } else { 2 * (self.width + self.height) };
        self.size().saturating_mul(16).saturating_add(joins * size_of::<Join>())
    }

    fn is_plain(&self) -> bool {
        self.grid.is_plane() || self.grid.is_plain_torus()
    }

    /// Runs to the target generation.
    pub(super) fn run(&self, cells: &mut Cells, context: &mut RunContext) -> Result<(), Error> {
        if let Cells::Tiles(tiles) = cells {
            tiles.forget();
        }
        let mut buffer = Buffer::new(self.size()).ok_or_else(|| context.allowance.exceeded())?;
        while buffer.len() < self.size() {
            context.control().check()?;
            buffer.extend_to(self.size().min(buffer.len() + CHUNK), 0);
        }
        let (words, start) = (&mut buffer[..], context.generation);
        self.pack(cells, words, context.control())?;
        let (moved, outcome) = self.advance(words, context);
        let held = cells.memory() + size_of_val(words);
        let tiles = self.unpack(&mut words[moved..], held, context);
        *cells = Cells::Tiles(tiles.inspect_err(|_| context.generation = start)?);
        outcome
    }

    /// Returns by how many words the cells have moved, which is none or a line.
    fn advance(&self, words: &mut [u64], context: &mut RunContext) -> (usize, Result<(), Error>) {
        let (mut watch, sides, joins) = (Watch::default(), self.sides(), self.joins());
        let rims = [0, 1, self.height, self.height + 1].map(|y| self.row(y));
        let (mut moved, start) = (0, context.generation);
        while context.remaining() > 0 && !context.control().is_cancelled() {
            self.fill_rim(&mut words[moved..], &joins, rims);
            in_parallel(words.chunks_mut(self.slab_size()), |slab| {
                context.kernel.step_slab(Slab {
                    words: &mut slab[moved..][..(self.lines + 2) * self.length],
                    length: self.length,
                    upward: moved == 0,
                    sides: &sides,
                    parity: context.parity(),
                });
            });
            moved = self.length - moved;
            context.pass(1);
            if (context.generation - start).is_multiple_of(WATCH_EVERY) {
                self.clear_outside(words);
                let control = context.control();
                watch.skip_repeats(context, || copy(words, control), |saved| saved == words);
            }
        }
        (moved, if context.remaining() > 0 { Err(Error::Cancelled) } else { Ok(()) })
    }

    /// The first word of a row. Rows count from 0 at the rim, which lies where its neighbour sees it.
    fn row(&self, y: usize) -> usize {
        let (inner, band) = (y.clamp(1, self.height), self.slabs * self.lines);
        let (lane, line) = ((inner - 1) / band, (inner - 1) % band);
        line / self.lines * self.slab_size()
            + (line % self.lines + 1 + y - inner) * self.length
            + lane
    }

    /// Where a cell is from the first word of its row. Cells count from 0 at the rim.
    fn column(&self, x: usize) -> Address {
        ((x % self.columns + 1) * self.lanes, x / self.columns)
    }

    /// The kernel itself fills the left and right rim, where they are joined plainly or not at all.
    fn sides(&self) -> [Side; 2] {
        [(0, self.width), (self.width + 1, 1)].map(|(to, from)| Side {
            to: self.column(to),
            from: self.column(from),
            clear: self.is_plain(),
            copy: self.grid.is_plain_torus(),
        })
    }

    /// For edges that are not joined plainly: the left and right rim, and the top and bottom one.
    fn joins(&self) -> [Vec<Join>; 2] {
        let area = self.grid.bounds();
        let address = |(x, y): (i64, i64)| {
            let (word, bit) = self.column((x + 1 - area.x) as usize);
            (self.row((y + 1 - area.y) as usize) + word, bit)
        };
        let mut joins = [Vec::new(), Vec::new()];
        for strip in strips(self.grid, 1, 0).filter(|_| !self.is_plain()) {
            for y in strip.y..=strip.bottom() {
                let join = |x| Some([(x, y), self.grid.source(x, y)?].map(address));
                let rim = usize::from(!area.contains(area.x, y));
                joins[rim].extend((strip.x..=strip.right()).filter_map(join));
            }
        }
        joins
    }

    /// `rims` are the top rim, the first and last row, and the bottom rim.
    fn fill_rim(&self, words: &mut [u64], joins: &[Vec<Join>; 2], rims: [usize; 4]) {
        let join = |words: &mut [u64], joins: &[Join]| {
            for &[(to, to_bit), (from, from_bit)] in joins {
                words[to] = words[to] & !(1 << to_bit) | (words[from] >> from_bit & 1) << to_bit;
            }
        };
        join(words, &joins[0]);
        // Each slab sees the next. The last sees the first, one lane on.
        for upper in 0..self.slabs {
            let (lower, lane) = if upper + 1 < self.slabs { (upper + 1, 0) } else { (0, 1) };
            let last = upper * self.slab_size() + self.lines * self.length;
            let first = lower * self.slab_size() + self.length;
            words.copy_within(last..last + self.length - lane, first - self.length + lane);
            words.copy_within(first + lane..first + self.length, last + self.length);
        }
        join(words, &joins[1]);
        if self.is_plain() {
            let ([top, first, last, bottom], seen) =
                (rims, if self.grid.is_plane() { 0 } else { !0 });
            for at in (1..=self.columns).map(|column| column * self.lanes) {
                words[top + at] = words[last + at] & seen;
                words[bottom + at] = words[first + at] & seen;
            }
        }
    }

    /// Clears all that is not a cell of the grid. The kernel leaves rubbish there.
    fn clear_outside(&self, words: &mut [u64]) {
        let mut masks = vec![0; self.length];
        for column in 0..self.columns.min(self.width + 1) {
            let bits = ones(((self.width - column) / self.columns + 1) as u64);
            masks[(column + 1) * self.lanes..][..self.lanes].fill(bits & !u64::from(column == 0));
        }
        for (slab, words) in words.chunks_mut(self.slab_size()).enumerate() {
            for (at, line) in words.chunks_mut(self.length).enumerate() {
                if !(1..=self.lines).contains(&at) {
                    line.fill(0);
                    continue;
                }
                line.iter_mut().zip(&masks).for_each(|(word, mask)| *word &= mask);
                let rows_left = (self.height + 1).saturating_sub(slab * self.lines + at);
                let used = rows_left.div_ceil(self.slabs * self.lines);
                if used < self.lanes {
                    line.chunks_mut(self.lanes).for_each(|vector| vector[used..].fill(0));
                }
            }
        }
    }

    /// Dealing a row out is a transposition: bit `b` of 64 consecutive words is 64 consecutive cells.
    fn pack(&self, cells: &Cells, words: &mut [u64], control: &Control) -> Result<(), Error> {
        let area = self.grid.bounds();
        for top in (0..self.height).step_by(4 * SIDE) {
            control.check()?;
            let rows = (self.height - top).min(4 * SIDE);
            let (x, y) = (area.x - 1, area.y + top as i64);
            let strip = Bounds { x, y, width: area.width + 1, height: rows as u64 };
            let picture = cells.bitmap(strip);
            for (place, row) in (0..rows).map(|y| (self.row(top + y + 1), picture.row(y))) {
                for first in (0..self.columns).step_by(64) {
                    let mut square =
                        std::array::from_fn(|bit| word_at(row, bit * self.columns + first));
                    transpose(&mut square);
                    for (column, word) in (first..self.columns).zip(square) {
                        words[place + (column + 1) * self.lanes] = word;
                    }
                }
            }
        }
        Ok(())
    }

    /// The tiles must fit beside `held` bytes. A cancelled run keeps its generations, so only
    /// abandoning it stops this.
    fn unpack(&self, words: &mut [u64], held: usize, context: &RunContext) -> Result<Tiles, Error> {
        context.control().check_wanted()?;
        let allowance = context.allowance.unstopped();
        self.clear_outside(words);
        let (area, mut tiles) = (self.grid.bounds(), Tiles::default());
        let mut row = vec![0; self.columns + 1];
        for y in 0..self.height {
            context.control().check_wanted()?;
            allowance.check(held + tiles.memory())?;
            row.fill(0);
            let place = self.row(y + 1);
            for first in (0..self.columns).step_by(64) {
                let mut square = [0; 64];
                for (column, word) in (first..self.columns).zip(&mut square) {
                    *word = words[place + (column + 1) * self.lanes];
                }
                transpose(&mut square);
                for (start, bits) in (first..).step_by(self.columns).zip(square) {
                    let spread = u128::from(bits) << (start % 64);
                    row[start / 64] |= spread as u64;
                    row[start / 64 + 1] |= (spread >> 64) as u64;
                }
            }
            tiles.or_words(area.x - 1, area.y + y as i64, &row, allowance)?;
        }
        Ok(tiles)
    }
}

/// `None` if the run is cancelled meanwhile.
fn copy(words: &[u64], control: &Control) -> Option<Vec<u64>> {
    let mut copy = Vec::with_capacity(words.len());
    for chunk in words.chunks(CHUNK) {
        control.check().ok()?;
        copy.extend_from_slice(chunk);
    }
    Some(copy)
}
