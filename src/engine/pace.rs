//! The choice between tiles and HashLife, made from how the run is going.

use super::hashlife::WorkBudget;

/// The work of moving one tile's cells to HashLife or back.
const CONVERSION: f64 = 600.0;
/// The work of one generation of a tile that is awake.
const TILE_GENERATION: f64 = 30.0;
/// Failed trials of HashLife may cost this share of what the whole run would cost on tiles.
const TRIAL_SHARE: f64 = 1.0 / 32.0;
/// They may also cost no more than this, plus half of what tiles have really cost. A soup looks
/// dear at first, and then settles.
const FIRST_TRIALS: f64 = 20e6;
/// No trial is shorter than this.
const SHORTEST_TRIAL: f64 = 200e3;

/// Tiles have a steady cost for a generation, which can be measured. HashLife's cost cannot be
/// foreseen: it starts far higher, and drops to almost nothing if the pattern is regular. So a run
/// starts on tiles, and from time to time stakes some work on a trial of HashLife. Each generation
/// that HashLife completes earns it what tiles would have cost, and it runs for as long as it is in
/// credit. Each stake is at least twice the last, and what trials lose is kept to a small share.
///
/// Work is counted and not timed, so a run does the same on a busy machine. A unit is about a
/// nanosecond.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    /// The work done on tiles, and the work of a generation there when there were `tiles` of them.
    tile_work: f64,
    rate: f64,
    tiles: f64,
    /// What failed trials have cost beyond what they gained.
    lost: f64,
    /// The stake of the latest trial, and the work done in it.
    stake: f64,
    hash_work: f64,
    credit: f64,
}

impl Pace {
    /// How much work tiles should do before `stake` is asked again.
    pub(super) fn stint(&self) -> u64 {
        (self.tile_work / 8.0).clamp(20e3, 20e6) as u64
    }

    pub(super) fn ran_tiles(&mut self, work: u64, generations: u64, tiles: usize) {
        self.tile_work += work as f64;
        (self.rate, self.tiles) = (work as f64 / generations.max(1) as f64, tiles as f64);
    }

    /// Starts a trial of HashLife if one is due, with so many generations to go.
    pub(super) fn stake(&mut self, remaining: u64) -> bool {
        let ahead = self.rate * remaining as f64;
        let allowed =
            ((self.tile_work + ahead) * TRIAL_SHARE).min(FIRST_TRIALS + self.tile_work / 2.0);
        let conversions = 2.0 * self.tiles * CONVERSION;
        let stake = (allowed - self.lost - conversions).min(ahead / 4.0);
        let due = stake >= (2.0 * self.stake).max(2.0 * conversions).max(SHORTEST_TRIAL);
        if due {
            (self.stake, self.credit, self.hash_work) = (stake, stake, 0.0);
        }
        due
    }

    pub(super) fn has_credit(&self) -> bool {
        self.credit > 0.0
    }

    /// Whether HashLife, which is out of credit, gets more for a pattern that would take so many
    /// tiles. It does if they would not fit, or have become much dearer than they were.
    pub(super) fn extends_credit(&mut self, tiles: f64, most_tiles: f64) -> bool {
        if tiles > 2.0 * self.tiles || tiles > most_tiles {
            let each = if self.tiles > 0.0 { self.rate / self.tiles } else { TILE_GENERATION };
            (self.rate, self.tiles) = (each * tiles, tiles);
            self.stake =
                self.stake.max(4.0 * tiles.min(most_tiles) * CONVERSION).max(SHORTEST_TRIAL);
            self.credit = self.stake + self.hash_work;
            return true;
        }
        self.lost += self.stake - self.credit + 2.0 * tiles * CONVERSION;
        false
    }
}

impl WorkBudget for Pace {
    fn for_step(&self, generations: u64) -> u64 {
        (self.credit + self.rate * generations as f64) as u64
    }

    fn charge(&mut self, work: u64, generations: u64) -> bool {
        self.hash_work += work as f64;
        // Old gains fade, so that a pattern that turns chaotic goes back to tiles.
        let earned = self.credit + self.rate * generations as f64 - work as f64;
        self.credit = earned.min(self.stake + 2.0 * self.hash_work);
        self.credit > 0.0
    }
}

/// Lets HashLife run whatever it costs.
pub(super) struct Unlimited;

impl WorkBudget for Unlimited {
    fn for_step(&self, _: u64) -> u64 {
        u64::MAX
    }

    fn charge(&mut self, _: u64, _: u64) -> bool {
        true
    }
}
