//! What each live cell is shown as: a character and a style.

use serde::{Deserialize, Serialize};

use super::ancestry::Ancestor;
use super::bits::live_cells;
use super::state::Game;
use super::style::Style;
use crate::engine::Bounds;

pub(crate) const BLOCK: char = '█';

/// This type is part of the protocol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) enum Look {
    /// An asterisk for each cell
    #[default]
    Asterisks,
    /// The character that each cell descends from
    Letters,
    /// A solid block for each cell
    Blocks,
}

impl Look {
    pub(super) fn named(name: &str) -> Option<Self> {
        clap::ValueEnum::from_str(name, false).ok()
    }

    pub(super) fn next(self) -> Self {
        match self {
            Self::Asterisks => Self::Letters,
            Self::Letters => Self::Blocks,
            Self::Blocks => Self::Asterisks,
        }
    }
}

/// All that decides how a game's cells are shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Appearance {
    pub(crate) look: Look,
    /// The share of the cells, from 0 to 1, that show their letters whatever the look.
    pub(crate) lettered: f64,
    /// Cells have their ancestors' styles, if the text had more than one.
    pub(crate) inherits_styles: bool,
    /// Failing that, the cells just born stand out.
    pub(crate) marks_births: bool,
}

/// A live cell as it is shown, at a column and row of its window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shown {
    pub(crate) x: usize,
    pub(crate) y: usize,
    pub(crate) character: char,
    pub(crate) style: Style,
}

impl From<Look> for Appearance {
    fn from(look: Look) -> Self {
        Self { look, lettered: 0.0, inherits_styles: true, marks_births: true }
    }
}

impl Appearance {
    /// Whether every cell is shown as the asterisk that a document holds for it.
    pub(crate) fn is_asterisks(&self) -> bool {
        self.look == Look::Asterisks && self.lettered == 0.0
    }

    /// The live cells of `window`, in reading order.
    pub(crate) fn cells(&self, game: &Game, window: Bounds) -> Vec<Shown> {
        let is_colored = self.inherits_styles && game.is_colored();
        let born = (self.marks_births && !is_colored).then(|| game.born(window)).flatten();
        let show = |(x, y): (usize, usize)| {
            let place = (window.x + x as i64, window.y + y as i64);
            let ancestor = game.ancestry().and_then(|all| all.of(place.0, place.1));
            let ancestor = ancestor.unwrap_or(Ancestor::NOBODY);
            let style = match &born {
                _ if is_colored => ancestor.style,
                Some(born) if born.get(x, y) => Style::BORN,
                _ => Style::LIVE,
            };
            Shown { x, y, character: self.character(ancestor), style }
        };
        live_cells(&game.universe().bitmap(window)).map(show).collect()
    }

    fn character(&self, ancestor: Ancestor) -> char {
        let turn = f64::from((ancestor.luck(0) >> 32) as u32) / 2f64.powi(32);
        match self.look {
            Look::Asterisks if turn >= self.lettered => '*',
            Look::Blocks if turn >= self.lettered => BLOCK,
            _ => ancestor.letter,
        }
    }

    /// Each row of `window` up to its last live cell. A blank has the style of the cell before it,
    /// or else of the first, so that the style changes as seldom as it can.
    pub(crate) fn rows(&self, game: &Game, window: Bounds) -> Vec<Vec<(char, Style)>> {
        let mut rows = vec![Vec::new(); window.height as usize];
        for Shown { x, y, character, style } in self.cells(game, window) {
            let row: &mut Vec<(char, Style)> = &mut rows[y];
            row.resize(x, (' ', row.last().map_or(style, |&(_, before)| before)));
            row.push((character, style));
        }
        rows
    }
}
