//! Finding out how a text ends: it dies out, or settles into objects that leave each other alone.
//!
//! Every few dozen generations the analysis looks a little further ahead than that, which costs
//! next to nothing while the cells are in turmoil. So an ending is mostly known before it comes.
//! Where the game has jumped past it, the analysis starts again from the last change to the cells.

use std::sync::Weak;

use super::unwrap::unwrapped;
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
        let ahead = (now.population() <= MOST_CELLS).then(|| identify(now, LOOK_AHEAD, control));
        let ahead = ahead.filter(has_ended)?;
        let start = self.start.upgrade().filter(|_| ahead.elapsed == 0);
        let whole = start.map(|start| identify(&start, LOOK_BACK, control)).filter(has_ended);
        let Report { generation, elapsed, .. } = *whole.as_ref().unwrap_or(&ahead);
        let when = format!("{} generation {generation}", if elapsed > 0 { "at" } else { "by" });
        let sentence = match ahead.fate {
            _ if whole.is_some() && elapsed == 0 => None,
            Fate::Dies => Some(format!("Died out {when}.")),
            _ => Some(format!("Settled {when}: {}.", remains(now, &ahead, control)?)),
        };
        Some(Ending { generation, sentence, is_told: false })
    }
}

fn has_ended(report: &Report) -> bool {
    matches!(report.fate, Fate::Dies | Fate::Settles { .. } | Fate::Repeats { .. })
}

/// What `now` settles into: its objects, or where they cannot be told apart, a number of cells.
fn remains(now: &Universe, report: &Report, control: &Control) -> Option<String> {
    if report.census.total() > 0 {
        return Some(report.census.to_string());
    }
    let mut settled = now.copy(control).ok()?;
    settled.advance(report.elapsed, control).ok()?;
    let open = identify(&unwrapped(&settled).ok()?, LOOK_AHEAD, control);
    Some(match settled.population() {
        _ if open.elapsed == 0 && open.census.total() > 0 => open.census.to_string(),
        1 => "1 cell".into(),
        cells => format!("{cells} cells"),
    })
}
