//! Two-state rules on the nine cells around a cell.

mod families;
mod names;
mod notation;
#[cfg(test)]
mod tests;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use self::names::{RUNNING, named};
use super::kernel::{Logic, TransitionTable};
use super::{Grid, RuleError};

/// A two-state rule, with the grid that it runs on. The default is Life on the infinite plane.
///
/// It is read from any usual spelling and printed in the canonical one:
///
/// ```
/// let rule: life_ls::Rule = "23/36:t200,60".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T200,60");
/// # Ok::<(), life_ls::RuleError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    transitions: Arc<Transitions>,
    grid: Option<Grid>,
}

struct Transitions {
    /// Canonical, so it decides the rest.
    spelling: String,
    tables: [TransitionTable; 2],
    logic: Logic,
}

impl Rule {
    /// Names and their rules, the best known first.
    pub(crate) fn names() -> &'static [(&'static str, &'static str)] {
        &RUNNING
    }

    /// The rule that a misspelt one most likely stands for.
    pub(crate) fn nearest(text: &str) -> Option<&'static str> {
        names::nearest(text).filter(|_| named(text).is_none()).map(|(_, rule)| rule)
    }

    pub(crate) fn grid(&self) -> Option<Grid> {
        self.grid
    }

    pub(crate) fn with_grid(&self, grid: Option<Grid>) -> Self {
        Self { transitions: Arc::clone(&self.transitions), grid: grid.filter(Grid::has_edges) }
    }

    /// About how many times as long as one of Life a generation may take.
    pub(crate) fn relative_cost(&self) -> u128 {
        self.logic().relative_cost().into()
    }

    pub(super) fn logic(&self) -> &Logic {
        &self.transitions.logic
    }

    /// Whether a cell is alive after `generation`, as a universe runs the rule. Bit `3 row + column`
    /// of `neighbourhood` is that cell of the nine.
    pub(crate) fn next(&self, neighbourhood: usize, generation: u64) -> bool {
        let index = neighbourhood.reverse_bits() >> (usize::BITS - 9);
        self.transitions.tables[(generation % 2) as usize][index]
    }

    fn new(spelling: String, table: &TransitionTable) -> Self {
        let tables = without_background(table);
        let logic = Logic::new(&tables);
        Self { transitions: Arc::new(Transitions { spelling, tables, logic }), grid: None }
    }
}

/// The tables for even and odd generations. A rule with B0 fills empty space, for good or at every
/// other generation. As in Golly, the universe then holds the cells that differ from that background.
fn without_background(table: &TransitionTable) -> [TransitionTable; 2] {
    let seen = |full_before: bool, full_after: bool| {
        std::array::from_fn(|index| {
            table[if full_before { 511 - index } else { index }] != full_after
        })
    };
    match (table[0], table[511]) {
        (false, _) => [*table; 2],
        (true, true) => [seen(true, true); 2],
        (true, false) => [seen(false, true), seen(true, false)],
    }
}

impl Default for Rule {
    fn default() -> Self {
        static LIFE: LazyLock<Rule> =
            LazyLock::new(|| "B3/S23".parse().expect("this is how Life is spelled"));
        LIFE.clone()
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let compact: String = text.split_whitespace().collect();
        let (body, suffix) = compact.split_once(':').unwrap_or((&compact, ""));
        // A History rule only adds colours to the rule that it is named after.
        let history = body.to_ascii_lowercase().ends_with("history") && !body.starts_with("MAP");
        let body = if history { &body[..body.len() - "history".len()] } else { body };
        let (spelling, table) = notation::parse(body)
            .or_else(|fault| named(body).map_or(Err(fault), notation::parse))
            .map_err(|fault| families::explain(text.trim(), body, fault))?;
        Ok(Self::new(spelling, &table).with_grid(Grid::parse(suffix)?))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.transitions.spelling)?;
        self.grid.map_or(Ok(()), |grid| write!(f, ":{grid}"))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

impl PartialEq for Transitions {
    fn eq(&self, other: &Self) -> bool {
        self.spelling == other.spelling
    }
}

impl Eq for Transitions {}

impl Hash for Transitions {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.spelling.hash(state);
    }
}
