//! Rules.
use super::Grid;
use std::{fmt, str::FromStr};

/// A two-state rule, with the grid that it runs on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    pub(super) counts: [u16; 2],
    grid: Option<Grid>,
}

/// Why some text is not a rule that can be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RuleError(pub(super) String);

impl Rule {
    pub(crate) const NAMES: &[(&str, &str)] = &[
        ("Life", "B3/S23"),
        ("HighLife", "B36/S23"),
        ("Day & Night", "B3678/S34678"),
        ("Seeds", "B2/S"),
    ];
    pub(crate) fn grid(&self) -> Option<Grid> {
        self.grid
    }
    pub(crate) fn with_grid(&self, grid: Option<Grid>) -> Self {
        Self { grid, ..self.clone() }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self { counts: [8, 12], grid: None }
    }
}

impl FromStr for Rule {
    type Err = RuleError;
    fn from_str(text: &str) -> Result<Self, RuleError> {
        let bad = || RuleError(format!("{text:?} is not a rule; write one like B3/S23"));
        let (body, suffix) = text.trim().split_once(':').unwrap_or((text.trim(), ""));
        let body = Self::NAMES
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(body))
            .map_or(body, |named| named.1);
        let (mut counts, mut part) = ([0; 2], 1);
        for letter in body.to_ascii_lowercase().bytes() {
            match letter {
                b'b' | b'/' => part = 0,
                b's' => part = 1,
                b'0'..=b'8' => counts[part] |= 1 << (letter - b'0'),
                _ => return Err(bad()),
            }
        }
        if body.is_empty() || counts[0] & 1 == 1 {
            return Err(bad());
        }
        let mut grid = None;
        if let Some((kind, size)) = suffix.split_at_checked(1) {
            let (width, height) = size.split_once(',').unwrap_or((size, size));
            let (width, height) =
                (width.parse().map_err(|_| bad())?, height.parse().map_err(|_| bad())?);
            grid = Some(match kind {
                "T" | "t" => Grid::torus(width, height)?,
                "P" | "p" => Grid::plane(width, height)?,
                _ => return Err(bad()),
            });
        }
        Ok(Self { counts, grid })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [b, s] = self.counts.map(|set| {
            (0..9).filter(|n| set >> n & 1 == 1).map(|n| n.to_string()).collect::<String>()
        });
        write!(f, "B{b}/S{s}")?;
        match self.grid {
            Some(grid) => write!(
                f,
                ":{}{},{}",
                if grid.wrap { 'T' } else { 'P' },
                grid.bounds().width,
                grid.bounds().height
            ),
            None => Ok(()),
        }
    }
}
