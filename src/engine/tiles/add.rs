//! Laying tiles over tiles at any offset.

use super::{TILE_BYTES, Tiles, locate, square};
use crate::engine::Error;
use crate::engine::allowance::Allowance;
use crate::engine::bits::ones;
use crate::engine::kernel::{HALO, SIDE};

/// So many tiles are added in a few milliseconds, so there is no need to stop half way.
const FEW: usize = 4096;

impl Tiles {
    /// Brings to life the cells of `other`, moved by `offset`, or fails and changes nothing.
    pub(in crate::engine) fn add(
        &mut self,
        other: &Self,
        offset: (i64, i64),
        allowance: Allowance,
    ) -> Result<(), Error> {
        self.forget();
        // A moved tile overlaps at most four of ours.
        let most = self.count() + 4 * other.count();
        if other.count() <= FEW && most * TILE_BYTES <= allowance.bytes {
            self.now.reserve(most + 1, allowance)?;
            return self.or_tiles(other, offset, allowance.unstopped());
        }
        let mut sum = self.copy(allowance.less(self.memory()))?;
        sum.or_tiles(other, offset, allowance)?;
        *self = sum;
        Ok(())
    }

    fn or_tiles(
        &mut self,
        other: &Self,
        (dx, dy): (i64, i64),
        allowance: Allowance,
    ) -> Result<(), Error> {
        let mut tile = 0;
        for theirs in other.live() {
            allowance.control.check()?;
            let corner = square(other.places[theirs]);
            let ((column, shift), (row, line)) = (locate(corner.x + dx), locate(corner.y + dy));
            let rows = other.now.rows[theirs].0.map(|row| row >> HALO);
            let west = rows.map(|row| row << shift & ones(SIDE as u64));
            let east = rows.map(|row| row >> (SIDE - shift));
            for (column, rows) in [(column, &west), (column + 1, &east)] {
                let (upper, lower) = rows.split_at(SIDE - line);
                for (row, line, rows) in [(row, line, upper), (row + 1, 0, lower)] {
                    if rows.iter().any(|&bits| bits != 0) {
                        tile = self.open((column, row), tile, allowance)?;
                        self.or_rows(tile, line, rows);
                    }
                }
            }
        }
        Ok(())
    }
}
