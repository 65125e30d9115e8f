//! Counts of live cells in square blocks, for a view that is zoomed out.

use std::ops::RangeInclusive;

use super::Bounds;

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

    /// Adds the cells of a word, at a scale of at most [`FINE_SCALE`]. All lie in the area.
    #[inline]
    pub(super) fn add_word(&mut self, x: i64, y: i64, bits: u64) {
        const ONES: [u8; 1 << FINE_SCALE] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        if bits == 0 {
            return;
        }
        let offset = (x + i64::from(bits.trailing_zeros())).abs_diff(self.origin.0);
        let (row, column) = (self.block(y.abs_diff(self.origin.1)), self.block(offset));
        let (mut bits, mut width) =
            (bits >> bits.trailing_zeros(), (column + 1) * self.scale - offset);
        for count in &mut self.counts[row as usize * self.columns + column as usize..] {
            *count += u32::from(ONES[(bits & !(u64::MAX << width)) as usize % ONES.len()]);
            (bits, width) = (bits >> width, self.scale);
            if bits == 0 {
                break;
            }
        }
    }
}

/// Up to this scale, `add_word` beats `add`.
pub(super) const FINE_SCALE: u64 = 4;
