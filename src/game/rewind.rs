//! The way back through a game's history, and into the letters of its text.

use super::state::{Error, Game};
use crate::engine::Control;

/// By this part of the way the cells are back at the beginning.
const ARRIVAL: f64 = 0.85;
/// From this part on, more and more of them are letters.
const FIRST_LETTERS: f64 = 0.55;

/// A picture on the way back.
pub(crate) struct Rewound {
    pub(crate) game: Game,
    /// As in an appearance.
    pub(crate) lettered: f64,
}

impl Rewound {
    /// `progress` runs from 0, at `game` itself, to 1. The way is fast at first and then slows, so
    /// that one sees the text come together. Its cost does not depend on how far the game has gone.
    pub(crate) fn at(progress: f64, game: &Game, control: &Control) -> Result<Self, Error> {
        let lettered = ((progress - FIRST_LETTERS) / (1.0 - FIRST_LETTERS)).clamp(0.0, 1.0);
        let left = 1.0 - progress / ARRIVAL;
        let near: Vec<_> = game.near_past().collect();
        let count: u64 = near.iter().map(|span| span.end - span.start).sum();
        let index = (count as f64).powf(left) as usize;
        let generation = index.checked_sub(1).and_then(|it| near.into_iter().flatten().nth(it));
        let mut past = game.beginning();
        if let Some(generation) = generation {
            past.retrace(game, generation, control)?;
        }
        Ok(Self { game: past, lettered })
    }
}
