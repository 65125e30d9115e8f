//! The arguments of the `life.*` commands. `null` counts as not given.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use tower_lsp::lsp_types::{Position, Range, Url};

use crate::engine::{MAX_GENERATION, Rule};
use crate::server::fault::Fault;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Edges {
    #[default]
    Infinite,
    Dead,
    Wrap,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Arguments {
    pub(super) uri: Url,
    pub(super) return_edits: Option<bool>,
    pub(super) born: Option<bool>,

    pub(super) range: Option<Range>,
    pub(super) rectangle: Option<bool>,
    pub(super) columns: Option<[u32; 2]>,
    pub(super) width: Option<u32>,
    pub(super) height: Option<u32>,
    pub(super) tab_width: Option<std::num::NonZeroU8>,
    rule: Option<String>,
    pub(super) edges: Option<Edges>,
    pub(super) journal: Option<bool>,

    generations: Option<Value>,
    pub(super) fps: Option<f64>,

    pub(super) position: Option<Position>,
    pub(super) x: Option<i64>,
    pub(super) y: Option<i64>,
    pub(super) alive: Option<bool>,
    /// A canvas pixel in `life.draw`, and a game's URI in `life.keys`.
    pub(super) from: Option<Value>,
    pub(super) to: Option<[i16; 2]>,
    pub(super) at: Option<[i16; 2]>,
    pub(super) pattern: Option<String>,

    pub(super) keys: Option<String>,
    pub(super) directory: Option<PathBuf>,

    pub(super) id: Option<String>,
    pub(super) decline: Option<bool>,
    pub(super) canvas: Option<bool>,
}

impl Arguments {
    pub(super) fn generations(&self) -> Result<i128, Fault> {
        let Some(given) = &self.generations else { return Ok(1) };
        let count = match given {
            Value::String(digits) => digits.trim().parse().ok(),
            Value::Number(number) => {
                let whole = number.as_f64().filter(|number| number.fract() == 0.0);
                number.as_i128().or(whole.map(|number| number as i128))
            }
            _ => None,
        };
        count.filter(|count: &i128| count.unsigned_abs() <= MAX_GENERATION.into()).ok_or_else(|| {
            Fault::Argument(format!("bad argument: generations: {given} is not a whole number within the limit of 2^63"))
        })
    }

    pub(super) fn rule(&self) -> Result<Option<Rule>, Fault> {
        self.rule.as_deref().map(str::parse).transpose().map_err(Fault::argument)
    }
}

pub(super) fn required<T>(argument: Option<T>, name: &str) -> Result<T, Fault> {
    argument.ok_or_else(|| Fault::Argument(format!("bad argument: {name} is missing")))
}
