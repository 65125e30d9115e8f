//! Pattern files: telling their formats apart, reading them and writing them.
//!
//! Bytes go through [`decode`], [`detect`] and [`parse`]. A reader never stops at a fault that it
//! can step over: it returns the pattern with a list of [`Problem`]s, so that loading, `check` and
//! the editor's diagnostics all say the same thing.

pub(crate) mod apgcode;
pub(crate) mod bell;
mod builtin;
mod cells;
mod decode;
mod detect;
mod format;
mod library;
mod life105;
mod life106;
pub(crate) mod lines;
mod macrocell;
mod pen;
mod problem;
mod reader;
mod rewrite;
pub(crate) mod rle;
pub(crate) mod shape;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use builtin::{Builtin, Class, advice, builtins, named};
pub(crate) use decode::{MAX_FILE_SIZE, decode, read_bytes};
pub(crate) use detect::{detect, looks_like_runs, starts_with_keys};
pub use format::{Format, UnknownFormat};
pub(crate) use library::{library_files, locate};
pub use problem::ReadError;
pub(crate) use problem::{Parsed, Problem, Severity};
pub(crate) use rewrite::{rewrite, tidy, written};
pub use write::{WriteError, write};
pub(crate) use write::{save, write_atomically, write_file};

use crate::engine::{Error, Rule, Settings, Universe};

/// A universe, with what its file says about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pattern {
    /// The cells, the rule and the generation.
    pub universe: Universe,
    /// What the pattern is called.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// The other comments, a line each.
    pub comments: Vec<String>,
    /// Whether the coordinates were stated. If not, a bounded grid centres the pattern.
    pub(crate) placed: bool,
}

impl From<Universe> for Pattern {
    fn from(universe: Universe) -> Self {
        Pattern { universe, name: None, author: None, comments: Vec::new(), placed: true }
    }
}

impl Pattern {
    /// Changes the rule. A pattern that states no position moves to the middle of a bounded grid.
    pub(crate) fn set_rule(&mut self, rule: Rule) -> Result<(), Error> {
        if rule.grid().is_none() || self.placed {
            return self.universe.set_rule(rule);
        }
        let mut centred = match self.universe.bounds() {
            Some(bounds) => {
                let corner = (-((bounds.width / 2) as i64), -((bounds.height / 2) as i64));
                shape::moved(&self.universe, corner)?
            }
            None => self.universe.clone(),
        };
        centred.set_rule(rule)?;
        self.universe = centred;
        self.placed = true;
        Ok(())
    }
}

/// Reads `text` as `format`. The pattern is only to be trusted if no problem is an error.
pub(crate) fn parse(text: &str, format: Format, settings: Settings) -> Parsed {
    let mut reader = reader::Reader::new(settings);
    let outcome = match format {
        Format::Rle => rle::read(text, &mut reader),
        Format::Cells => cells::read(text, &mut reader),
        Format::Life105 => life105::read(text, &mut reader),
        Format::Life106 => life106::read(text, &mut reader),
        Format::Macrocell => macrocell::read(text, &mut reader),
        Format::Apgcode => apgcode::read(text, &mut reader),
        Format::Bell => bell::read(text, &mut reader),
    };
    reader.finish(outcome)
}
