//! The kernel that advances tiles.
//!
//! A tile is 48 × 48 cells. With a halo of 8 cells from its neighbours it makes a *region* of 64
//! words, which can run 8 generations without looking outside. Only a *window* of the region's rows
//! is loaded: the occupied ones and a small margin. If the pattern touches the window's edge after
//! all, the whole region is run instead.
//!
//! The window is transposed so that each lane holds a band of consecutive rows. The rows above and
//! below a vector's are then just the vectors before and after it.

use std::ops::Range;

use super::circuit::{Circuit, Logic, Row, moved};
use super::lanes::Lanes;
use super::{Job, Kernel};

/// The width and height of a tile.
pub(in crate::engine) const SIDE: usize = 48;
/// The width of the halo, and so the most generations in one visit.
pub(in crate::engine) const HALO: usize = 8;

/// The bits of a region's row, or the rows of a region, that are the tile's own.
const CORE: u64 = !0 >> (2 * HALO) << HALO;
/// Those of them that lie in the halo of the tile before, and of the tile after.
const FIRST: u64 = 0xff << HALO;
const LAST: u64 = 0xff << SIDE;
/// Empty rows kept on either side of a window's cells. A spaceship at c/2 stays inside.
const MARGIN: usize = 4;

/// A tile's cells: the one at (x, y) is bit `HALO + x` of word `y`.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(in crate::engine) struct Rows(pub(in crate::engine) [u64; SIDE]);

/// Which rows and columns of a tile hold a live cell, from bit `HALO` up.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::engine) struct Extent {
    pub(in crate::engine) rows: u64,
    pub(in crate::engine) columns: u64,
}

/// The numbers of the 3 × 3 tiles around one, in reading order. Tile 0 is always empty.
pub(in crate::engine) type Links = [u32; 9];

impl Extent {
    /// The tiles whose regions may hold some of these cells, as a set of indices into `Links`.
    pub(in crate::engine) fn reach(&self) -> u16 {
        let within = |band: u64| if self.rows & band == 0 { 0 } else { self.columns };
        reach(within(FIRST), self.columns, within(LAST))
    }
}

/// The tiles whose regions hold cells in these columns of the top rows, any row and the bottom rows.
#[inline(always)]
fn reach(top: u64, all: u64, bottom: u64) -> u16 {
    let across = |columns: u64| {
        u16::from(columns & FIRST != 0)
            | u16::from(columns != 0) << 1
            | u16::from(columns & LAST != 0) << 2
    };
    across(top) | across(all) << 3 | across(bottom) << 6
}

/// Some tiles to advance, from one plane into another.
pub(in crate::engine) struct Batch<'a> {
    pub(in crate::engine) tiles: &'a [u32],
    /// Receives, for each of `tiles`, the reach of what changed in the plane written to.
    pub(in crate::engine) changes: &'a mut [u16],
    pub(in crate::engine) links: &'a [Links],
    pub(in crate::engine) from: (&'a [Rows], &'a [Extent]),
    pub(in crate::engine) to: (&'a mut [Rows], &'a mut [Extent]),
    /// The number of the tile with which `to` starts.
    pub(in crate::engine) first: usize,
    /// At most `HALO`.
    pub(in crate::engine) generations: usize,
    pub(in crate::engine) parity: usize,
}

impl Kernel<'_> {
    /// Returns how many rows it ran, as a measure of the work.
    pub(in crate::engine) fn step_tiles(&self, batch: Batch<'_>) -> usize {
        self.run(batch)
    }
}

impl Job for Batch<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Lanes, C: Circuit>(self, logic: &Logic) -> usize {
        let (rows, extents) = self.from;
        let (mut scratch, mut work) = (C::scratch::<V>(), 0);
        for (&tile, change) in self.tiles.iter().zip(self.changes) {
            let links = &self.links[tile as usize];
            let mut around = [&rows[0]; 9];
            let mut bands = [0; 3];
            for index in 0..9 {
                let extent = extents[links[index] as usize];
                let seen = extent.columns & [LAST, CORE, FIRST][index % 3] != 0;
                bands[index / 3] |= if seen { extent.rows } else { 0 };
                around[index] = &rows[if seen { links[index] as usize } else { 0 }];
            }
            let occupied = bands[0] >> SIDE | bands[1] | bands[2] << SIDE;
            let mut visit = Visit {
                around,
                rows: &mut self.to.0[tile as usize - self.first],
                extent: &mut self.to.1[tile as usize - self.first],
                parities: self.parity..self.parity + self.generations,
            };
            let (mut start, mut height) = window::<V>(occupied, visit.extent.rows);
            *change = loop {
                work += height;
                macro_rules! vectors {
                    ($count:literal) => {
                        if const { V::COUNT == 4 } {
                            visit.run::<V, C, { 2 * $count }>(logic, &mut scratch, start)
                        } else {
                            visit.run::<V, C, $count>(logic, &mut scratch, start)
                        }
                    };
                }
                let outcome = if height == 0 {
                    Some(0)
                } else if const { !V::TERNARY } {
                    vectors!(8)
                } else if height <= 32 {
                    vectors!(4)
                } else {
                    vectors!(8)
                };
                match outcome {
                    Some(change) => break change,
                    None => (start, height) = (0, 64),
                }
            };
        }
        work
    }
}

/// The first row and the height of a window around the `occupied` rows. It also covers the `stale`
/// rows, which have to be overwritten.
#[inline(always)]
fn window<V: Lanes>(occupied: u64, stale: u64) -> (usize, usize) {
    if occupied | stale == 0 {
        return (0, 0);
    }
    let wanted = occupied << MARGIN | occupied | occupied >> MARGIN | stale;
    let start = wanted.trailing_zeros() as usize / V::COUNT * V::COUNT;
    let height = (64 - wanted.leading_zeros() as usize - start).next_multiple_of(32);
    (start.min(64 - height), height)
}

struct Visit<'a> {
    around: [&'a Rows; 9],
    rows: &'a mut Rows,
    extent: &'a mut Extent,
    parities: Range<usize>,
}

impl Visit<'_> {
    /// Runs a window of `N` vectors and returns the reach of the changes. If the pattern touched
    /// an edge of the window that is not the region's, it writes nothing and returns `None`.
    #[inline(always)]
    fn run<V: Lanes, C: Circuit, const N: usize>(
        &mut self,
        logic: &Logic,
        scratch: &mut C::Scratch<V>,
        start: usize,
    ) -> Option<u16> {
        let whole = N * V::COUNT >= 64;
        let start = if whole { 0 } else { start };
        let mut cells = self.gather::<V, N>(start);
        let (mut top, mut bottom) = (V::splat(0), V::splat(0));
        for parity in self.parities.clone() {
            (top, bottom) = (top | cells[0], bottom | cells[N - 1]);
            let (first, last) = (Row::packed(cells[0]), Row::packed(cells[N - 1]));
            let (mut above, mut row) = (moved!(last, lanes_down), first);
            for index in 0..N - 2 {
                let below = Row::packed(cells[index + 1]);
                cells[index] = C::next(logic, scratch, parity, [above, row, below]);
                (above, row) = (row, below);
            }
            cells[N - 2] = C::next(logic, scratch, parity, [above, row, last]);
            cells[N - 1] = C::next(logic, scratch, parity, [row, last, moved!(first, lanes_up)]);
        }
        let spills = (start > 0) & (top.occupied() & 1 != 0)
            | (start + N * V::COUNT < 64) & (bottom.occupied() >> (V::COUNT - 1) != 0);
        if !whole && spills {
            return None;
        }
        Some(self.scatter(cells, start))
    }

    #[inline(always)]
    fn gather<V: Lanes, const N: usize>(&self, start: usize) -> [V; N] {
        let mut cells = [V::splat(0); N];
        for (index, vector) in cells.iter_mut().enumerate() {
            let row = start + index * V::COUNT;
            let band = usize::from(row >= HALO) + usize::from(row >= HALO + SIDE);
            let row = row + SIDE - HALO - band * SIDE;
            let west = V::load(&self.around[3 * band].0[row..]).shift_right(SIDE as i32);
            let east = V::load(&self.around[3 * band + 2].0[row..]).shift_left(SIDE as i32);
            *vector = west | V::load(&self.around[3 * band + 1].0[row..]) | east;
        }
        // Each perfect shuffle doubles the distance between consecutive rows.
        for _ in 0..V::COUNT.ilog2() {
            let before = cells;
            for index in 0..N / 2 {
                (cells[2 * index], cells[2 * index + 1]) = before[index].zip(before[N / 2 + index]);
            }
        }
        cells
    }

    #[inline(always)]
    fn scatter<V: Lanes, const N: usize>(&mut self, mut cells: [V; N], start: usize) -> u16 {
        for _ in 0..V::COUNT.ilog2() {
            let before = cells;
            for index in 0..N / 2 {
                (cells[index], cells[N / 2 + index]) =
                    before[2 * index].unzip(before[2 * index + 1]);
            }
        }
        let (mut rows, mut columns) = (0, V::splat(0));
        let [mut top, mut changed, mut bottom] = [V::splat(0); 3];
        for (index, vector) in cells.into_iter().enumerate() {
            let row = start + index * V::COUNT;
            if (HALO..HALO + SIDE).contains(&row) {
                let (vector, place) = (vector & V::splat(CORE), &mut self.rows.0[row - HALO..]);
                let difference = vector ^ V::load(place);
                vector.store(place);
                rows |= vector.occupied() << row;
                columns = columns | vector;
                changed = changed | difference;
                top = if row < 2 * HALO { top | difference } else { top };
                bottom = if row >= SIDE { bottom | difference } else { bottom };
            }
        }
        *self.extent = Extent { rows, columns: columns.merged() };
        reach(top.merged(), changed.merged(), bottom.merged())
    }
}
