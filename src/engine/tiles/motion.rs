//! Stepping tiles, and skipping those that would not change.

use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Plane, Tiles};
use crate::engine::course::{Course, in_parallel};
use crate::engine::kernel::{Batch, HALO, Links, SIDE};
use crate::engine::{Bounds, Error, LIMIT};

/// The index in `Links` of the tile itself.
const SELF: usize = 4;
/// Tiles run between two looks at whether the run was cancelled.
const BATCH: usize = 2048;
/// A thread is worth waking for this many tiles.
const THREAD_SHARE: usize = 512;

/// A step runs up to 8 generations from the plane `now` into the plane `before`, and swaps them.
/// So it overwrites the state of two steps ago, and it notes where that differed. Where nothing
/// differed within a tile's region, the tile's next state is the one that the other plane already
/// holds, and the tile sleeps at no cost. That covers whatever has a period that divides two steps:
/// still lifes and blinkers at any step, and periods 4, 8 and 16 at full stride.
///
/// The argument needs the last two steps to be as long as the next. Until then all tiles run.
#[derive(Default)]
pub(super) struct Motion {
    before: Plane,
    links: Vec<Links>,
    /// The tiles of the last step, and for each the tiles around it that its changes reach.
    awake: Vec<u32>,
    changes: Vec<u16>,
    /// The tiles of the next step, while they are being gathered, and a flag for each tile.
    woken: Vec<u32>,
    is_woken: Vec<bool>,
    /// The generations in the last step, and how many steps in a row had that many, up to 2.
    stride: usize,
    streak: u8,
    /// Whether some tile has been close to the limit of the coordinates.
    near_limit: bool,
}

impl Tiles {
    /// Runs to the end of the course, or until about `budget` of work is done. Returns the work,
    /// in the units of `Pace`.
    pub(in crate::engine) fn run(
        &mut self,
        course: &mut Course,
        budget: u64,
    ) -> Result<u64, Error> {
        let mut motion = match self.motion.take() {
            Some(motion) => motion,
            None => Box::new(Motion::new(self, course.settings.max_memory)?),
        };
        let (mut work, mut longest) = (0, HALO as u64);
        while course.remaining() > 0 && work < budget {
            // The odd generations go first, so that the steps after them are all alike.
            let stride = (course.remaining() - 1) % longest + 1;
            motion.wake(self, stride as usize, course.settings.max_memory)?;
            if motion.awake.is_empty() {
                course.skip_periods(2 * stride);
                if course.remaining() == 0 {
                    break;
                }
            }
            work += motion.step(&self.now, course)?;
            mem::swap(&mut self.now, &mut motion.before);
            if motion.near_limit
                && self.bounds().is_some_and(|bounds| !Bounds::ALL.encloses(bounds))
            {
                mem::swap(&mut self.now, &mut motion.before);
                if stride == 1 {
                    return Err(Error::OutOfRange);
                }
                longest = 1;
            } else {
                course.pass(stride);
            }
        }
        self.motion = Some(motion);
        Ok(work)
    }
}

impl Motion {
    fn new(tiles: &Tiles, limit: usize) -> Result<Self, Error> {
        let mut motion = Self::default();
        motion.extend_to(tiles.places.len(), limit)?;
        tiles.index.values().for_each(|&tile| motion.link(tiles, tile));
        Ok(motion)
    }

    fn extend_to(&mut self, count: usize, limit: usize) -> Result<(), Error> {
        self.links.resize(count, Links::default());
        self.is_woken.resize(count, false);
        self.before.extend_to(count, limit)
    }

    /// Links a tile and its neighbours to each other.
    fn link(&mut self, tiles: &Tiles, tile: u32) {
        let place = tiles.places[tile as usize];
        self.near_limit |= place.0.abs().max(place.1.abs()) >= LIMIT / SIDE as i64 - 1;
        self.links[tile as usize][SELF] = tile;
        for way in 0..9 {
            if self.links[tile as usize][way] == 0
                && let Some(&other) = tiles.index.get(&beside(place, way))
            {
                self.links[tile as usize][way] = other;
                self.links[other as usize][8 - way] = tile;
            }
        }
    }

    /// Chooses the tiles of the next step, makes those that are missing, and frees those that have
    /// gone to sleep empty.
    fn wake(&mut self, tiles: &mut Tiles, stride: usize, limit: usize) -> Result<(), Error> {
        if stride != self.stride {
            (self.stride, self.streak) = (stride, 0);
        }
        if self.streak < 2 {
            self.streak += 1;
            self.awake.clear();
            self.awake.extend(
                (1..self.links.len() as u32).filter(|&tile| self.links[tile as usize][SELF] != 0),
            );
            self.changes.clear();
            self.changes.extend(self.awake.iter().map(|&tile| {
                let stale = self.before.extents[tile as usize].rows != 0;
                tiles.now.extents[tile as usize].reach() | u16::from(stale) << SELF
            }));
        }
        for at in 0..self.awake.len() {
            let (tile, mut ways) = (self.awake[at] as usize, self.changes[at]);
            while ways != 0 {
                let way = ways.trailing_zeros() as usize;
                ways &= ways - 1;
                let mut other = self.links[tile][way];
                if other == 0 {
                    other = tiles.create(beside(tiles.places[tile], way), limit)?;
                    self.extend_to(tiles.places.len(), limit)?;
                    self.link(tiles, other);
                }
                if !mem::replace(&mut self.is_woken[other as usize], true) {
                    self.woken.push(other);
                }
            }
        }
        for &tile in &self.awake {
            let at = tile as usize;
            if !self.is_woken[at] && tiles.now.extents[at].rows | self.before.extents[at].rows == 0
            {
                for (way, other) in mem::take(&mut self.links[at]).into_iter().enumerate() {
                    self.links[other as usize][8 - way] = 0;
                }
                tiles.index.remove(&tiles.places[at]);
                tiles.free.push(tile);
            }
        }
        mem::swap(&mut self.awake, &mut self.woken);
        self.woken.clear();
        self.awake.iter().for_each(|&tile| self.is_woken[tile as usize] = false);
        Ok(())
    }

    /// Runs the awake tiles from `now` into `before`, and returns the work.
    fn step(&mut self, now: &Plane, course: &Course) -> Result<u64, Error> {
        let count = self.awake.len();
        let threads = (count / THREAD_SHARE).min(course.settings.threads).max(1);
        if threads > 1 {
            // In order, so that each thread writes to its own stretch of the plane.
            self.awake.sort_unstable();
        }
        self.changes.resize(count, 0);
        let share = count.div_ceil(threads).max(1);
        let (mut rows, mut extents) = (&mut self.before.rows[..], &mut self.before.extents[..]);
        let parts = self.awake.chunks(share).zip(self.changes.chunks_mut(share)).rev().map(
            |(tiles, changes)| {
                let first = if threads > 1 { tiles[0] as usize } else { 0 };
                (tiles, changes, first, rows.split_off_mut(first..), extents.split_off_mut(first..))
            },
        );
        let rows_run = AtomicUsize::new(0);
        in_parallel(parts, |(tiles, changes, first, rows, extents)| {
            let (rows, extents) = (rows.unwrap_or_default(), extents.unwrap_or_default());
            let batches = tiles.chunks(BATCH).zip(changes.chunks_mut(BATCH));
            for (tiles, changes) in batches.take_while(|_| !course.control.is_cancelled()) {
                let batch = Batch {
                    tiles,
                    changes,
                    links: &self.links,
                    from: (&now.rows, &now.extents),
                    to: (rows, extents),
                    first,
                    generations: self.stride,
                    parity: course.parity(),
                };
                rows_run.fetch_add(course.kernel.step_tiles(batch), Ordering::Relaxed);
            }
        });
        course.control.check()?;
        Ok((50 + (count * 50 + rows_run.into_inner() * self.stride / 2) / threads) as u64)
    }
}

fn beside((column, row): (i64, i64), way: usize) -> (i64, i64) {
    (column + way as i64 % 3 - 1, row + way as i64 / 3 - 1)
}
