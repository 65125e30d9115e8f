//! Finding out how a text ends: it dies out, or settles into objects that leave each other alone.
//!
//! Every few dozen generations the analysis looks a little further ahead than that, which costs
//! next to nothing while the cells are in turmoil. So an ending is mostly known before it comes.
//! Where the game has jumped past it, the analysis starts again from the last change to the cells.

use std::sync::Weak;

use crate::analysis::{Fate, Limits, Report, identify};
use crate::engine::{Control, Error, Universe};
use crate::game::state::Game;

/// The generations from one look to the next.
const INTERVAL: u64 = 48;
const LOOK_AHEAD: Limits = Limits { generations: 100, work: 4_000_000 };
const LOOK_BACK: Limits = Limits { generations: 100_000, work: 60_000_000 };
/// With more cells, a look would run out of work before it could tell.
const MOST_CELLS: u128 = 8000;

#[derive(Clone, Default)]
pub(super) struct Watch {
    /// The last change to the cells or the rule. The rest is about what follows from it.
    start: Weak<Universe>,
    last_look: Option<u64>,
    ending: Option<Ending>,
}

#[derive(Clone)]
struct Ending {
    generation: u64,
    /// There is nothing to say of cells that were settled from the start.
    sentence: Option<String>,
    is_told: bool,
}

impl Watch {
    /// Call this whenever the generation has changed. It returns a sentence once, at the ending or
    /// the first generation past it.
    pub(super) fn news(&mut self, game: &Game, control: &Control) -> Result<Option<String>, Error> {
        if !self.start.ptr_eq(game.last_edit()) {
            *self = Self { start: game.last_edit().clone(), ..Self::default() };
        }
        let now = game.universe();
        let generation = now.generation();
        let is_due = self.last_look.is_none_or(|last| generation.abs_diff(last) >= INTERVAL);
        if self.ending.is_none() && (is_due || now.bounds().is_none()) {
            let found = self.look(now, control);
            control.check()?;
            (self.last_look, self.ending) = (Some(generation), found);
        }
        let Some(ending) = &mut self.ending else { return Ok(None) };
        let was_told = std::mem::replace(&mut ending.is_told, generation >= ending.generation);
        Ok(ending.sentence.clone().filter(|_| ending.is_told && !was_told))
    }

    fn look(&self, now: &Universe, control: &Control) -> Option<Ending> {
        let ahead = (now.population() <= MOST_CELLS).then(|| identify(now, LOOK_AHEAD, control))?;
        let by_now = Ending::of(&ahead, if ahead.elapsed > 0 { "at" } else { "by" })?;
        let Some(start) = self.start.upgrade().filter(|_| ahead.elapsed == 0) else {
            return Some(by_now);
        };
        let whole = identify(&start, LOOK_BACK, control);
        let mut exact = Ending::of(&whole, "at").unwrap_or(by_now);
        exact.sentence.take_if(|_| exact.generation == start.generation());
        Some(exact)
    }
}

impl Ending {
    fn of(report: &Report, preposition: &str) -> Option<Self> {
        let Report { generation, census, .. } = report;
        let when = format!("{preposition} generation {generation}");
        let sentence = match report.fate {
            Fate::Dies => format!("Died out {when}."),
            Fate::Settles { .. } | Fate::Repeats { .. } if census.total() > 0 => {
                format!("Settled {when}: {census}.")
            }
            Fate::Settles { .. } | Fate::Repeats { .. } => format!("Settled {when}."),
            _ => return None,
        };
        Some(Self { generation: *generation, sentence: Some(sentence), is_told: false })
    }
}
