//! The timing of a rewind, and of the screensaver, which rewinds between two rounds.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::engine::Control;
use crate::game::rewind::Rewound;
use crate::game::state::Game;

const ON_QUITTING: Duration = Duration::from_millis(500);
const IN_SCREENSAVER: Duration = Duration::from_millis(1500);
const FRAME: Duration = Duration::from_millis(16);

/// Its frames go by the clock, so it takes as long in a slow editor as in a fast one.
#[derive(Clone)]
pub(super) struct Rewind {
    from: Game,
    started: Instant,
    length: Duration,
    due: Instant,
}

impl Rewind {
    /// `None` if the game is at its beginning.
    pub(super) fn of(game: &Game, now: Instant) -> Option<Self> {
        let has_past = !Arc::ptr_eq(game.beginning().universe(), game.universe());
        has_past.then(|| Self { length: ON_QUITTING, ..Self::slow(game, now) })
    }

    pub(super) fn slow(game: &Game, now: Instant) -> Self {
        Self { from: game.clone(), started: now, length: IN_SCREENSAVER, due: now }
    }

    pub(super) fn due(&self) -> Instant {
        self.due
    }

    /// The last frame is all letters. It comes at once if another cannot be made.
    pub(super) fn frame(&mut self, now: Instant, control: &Control) -> Rewound {
        self.due = now + FRAME;
        let progress = now.saturating_duration_since(self.started).div_duration_f64(self.length);
        Rewound::at(progress, &self.from, control)
            .unwrap_or_else(|_| Rewound { game: self.from.beginning(), lettered: 1.0 })
    }
}

/// One round of the screensaver.
#[derive(Clone, Copy, Default)]
pub(super) struct Screensaver {
    ended: Option<Instant>,
}

impl Screensaver {
    /// How long the ending is shown, and then the letters.
    pub(super) const REST: Duration = Duration::from_secs(2);
    /// Some games never end, and some of those grow all the time.
    const LONGEST: u64 = 3000;

    pub(super) fn note_ending(&mut self, now: Instant) {
        self.ended = Some(now);
    }

    pub(super) fn is_over(self, game: &Game, now: Instant) -> bool {
        let first = game.beginning().universe().generation();
        self.ended.is_some_and(|ended| now >= ended + Self::REST)
            || game.universe().generation().saturating_sub(first) >= Self::LONGEST
    }
}
