//! The memory that holds the cells of all tiles.

use crate::engine::Error;
use crate::engine::allowance::Allowance;
use crate::engine::kernel::{Buffer, Extent, Rows, SIDE};

/// What a tile costs while it runs: two generations, its links and its entry in the index.
pub(in crate::engine) const TILE_BYTES: usize = 2 * (size_of::<Rows>() + size_of::<Extent>()) + 100;

/// So many tiles are copied or cleared between two looks at whether the work was cancelled.
pub(super) const CHUNK: usize = 8192;

/// One generation of every tile. Each extent is exact.
pub(super) struct Plane {
    pub(super) rows: Buffer<Rows>,
    pub(super) extents: Vec<Extent>,
}

impl Default for Plane {
    /// Only tile 0.
    fn default() -> Self {
        Self { rows: Buffer::of([Rows([0; SIDE])].into_iter()), extents: vec![Extent::default()] }
    }
}

impl Plane {
    /// Makes room for `count` tiles.
    pub(super) fn reserve(&mut self, count: usize, allowance: Allowance) -> Result<(), Error> {
        if count > self.rows.capacity() {
            // Moving needs both copies at once, so the last move is made well below the limit.
            let most = (allowance.bytes / TILE_BYTES + 1).max(count);
            let capacity = if count * 4 > most { most } else { count * 2 };
            let mut rows = Buffer::new(capacity).ok_or_else(|| allowance.exceeded())?;
            for chunk in self.rows.chunks(CHUNK) {
                allowance.control.check()?;
                chunk.iter().for_each(|&tile| rows.push(tile));
            }
            self.rows = rows;
        }
        Ok(())
    }

    /// Adds empty tiles until there are `count`.
    pub(super) fn extend_to(&mut self, count: usize, allowance: Allowance) -> Result<(), Error> {
        self.reserve(count, allowance)?;
        while self.rows.len() + CHUNK < count {
            allowance.control.check()?;
            self.rows.extend_to(self.rows.len() + CHUNK, Rows([0; SIDE]));
        }
        self.rows.extend_to(count, Rows([0; SIDE]));
        self.extents.resize(count, Extent::default());
        Ok(())
    }
}
