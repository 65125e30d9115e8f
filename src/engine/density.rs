//! Counts of live cells in square blocks, for a view that is zoomed out.

use std::ops::RangeInclusive;

use super::bits::{ones, word_at};
use super::{Bitmap, Bounds};

/// Counts being added up, in reading order. They saturate.
pub(super) struct Density {
    origin: (i64, i64),
    columns: usize,
    scale: u64,
    /// The cells that the blocks cover, as far as cells can exist.
    area: Bounds,
    counts: Vec<u32>,
}

impl Density {
    /// The counts that `fill` adds up for blocks of `scale` × `scale` cells from `origin`.
    pub(super) fn gather(
        origin: (i64, i64),
        columns: usize,
        rows: usize,
        scale: u64,
        fill: impl FnOnce(&mut Self),
    ) -> Vec<u32> {
        let [width, height] = [columns, rows].map(|blocks| scale.saturating_mul(blocks as u64));
        let counts = vec![0; columns * rows];
        let covered = Bounds { x: origin.0, y: origin.1, width, height };
        let Some(area) = covered.intersection(Bounds::ALL) else { return counts };
        let mut density = Self { origin, columns, scale, area, counts };
        fill(&mut density);
        density.counts
    }

    pub(super) fn area(&self) -> Bounds {
        self.area
    }

    pub(super) fn scale(&self) -> u64 {
        self.scale
    }

    fn block(&self, offset: u64) -> u64 {
        if self.scale.is_power_of_two() {
            offset >> self.scale.ilog2()
        } else {
            offset / self.scale
        }
    }

    /// The blocks that the places `first..=last` touch along one axis, each with its share of them.
    fn cuts(
        &self,
        origin: i64,
        first: i64,
        last: i64,
    ) -> impl Iterator<Item = (usize, RangeInclusive<i64>)> + use<> {
        let scale = self.scale;
        (self.block(first.abs_diff(origin))..=self.block(last.abs_diff(origin))).map(move |block| {
            let start = origin.saturating_add_unsigned(block * scale);
            (block as usize, start.max(first)..=start.saturating_add_unsigned(scale - 1).min(last))
        })
    }

    /// Adds what `count` finds in each block's part of `region`.
    pub(super) fn add(&mut self, region: Bounds, mut count: impl FnMut(Bounds) -> u128) {
        let Some(region) = region.intersection(self.area) else { return };
        for (row, ys) in self.cuts(self.origin.1, region.y, region.bottom()) {
            for (column, xs) in self.cuts(self.origin.0, region.x, region.right()) {
                let found = count(Bounds::spanning(*xs.start(), *ys.start(), *xs.end(), *ys.end()));
                let total = &mut self.counts[row * self.columns + column];
                *total = total.saturating_add(u32::try_from(found).unwrap_or(u32::MAX));
            }
        }
    }
}

/// As [`Density::gather`] for small blocks, from a picture of all their cells. A word holds many
/// blocks' cells of one row, and their counts are added up side by side in it.
pub(super) fn of_picture<const SCALE: usize>(cells: &Bitmap) -> Vec<u32> {
    /// The cells taken at a time, which is an even number of blocks at each scale.
    const STRETCH: usize = 48;
    let every = |gap: usize| (0..STRETCH).step_by(gap).fold(0u64, |mask, bit| mask | 1 << bit);
    // A block's count needs the room of two, so even and odd blocks are kept apart.
    let (firsts, evens) = (every(SCALE), every(2 * SCALE) * ones(SCALE as u64));
    let columns = cells.width() / SCALE;
    let mut counts = vec![0; columns * (cells.height() / SCALE)];
    for (row, counts) in counts.chunks_mut(columns.max(1)).enumerate() {
        let lines: [_; SCALE] = std::array::from_fn(|line| cells.row(row * SCALE + line));
        for (stretch, counts) in counts.chunks_mut(STRETCH / SCALE).enumerate() {
            let words = lines.map(|line| word_at(line, stretch * STRETCH));
            if words == [0; SCALE] {
                continue;
            }
            let mut sums = [0; 2];
            for word in words {
                let sum: u64 = (0..SCALE).map(|bit| word >> bit & firsts).sum();
                sums = [sums[0] + (sum & evens), sums[1] + (sum >> SCALE & evens)];
            }
            for (block, count) in counts.iter_mut().enumerate() {
                *count =
                    (sums[block % 2] >> (block / 2 * 2 * SCALE) & ones(2 * SCALE as u64)) as u32;
            }
        }
    }
    counts
}
