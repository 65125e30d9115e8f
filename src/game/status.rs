//! The counts that every front end shows.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::engine::{Changes, Universe};

/// A count that stays exact in JSON: past what a double holds, it is a decimal string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "number | string"))]
pub(crate) struct Count(pub(crate) u128);

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            count @ ..0x20_0000_0000_0000 => serializer.serialize_u64(count as u64),
            count => serializer.collect_str(&count),
        }
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::Number(number) => number.as_u128(),
            serde_json::Value::String(digits) => digits.parse().ok(),
            _ => None,
        }
        .map(Self)
        .ok_or_else(|| de::Error::custom("a count must be a whole number from 0 up"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Status {
    pub(crate) generation: Count,
    pub(crate) population: Count,
    pub(crate) births: Count,
    pub(crate) deaths: Count,
    pub(crate) offscreen: Count,
    pub(crate) rule: String,
    pub(crate) message: String,
}

impl Status {
    pub(super) fn new(
        universe: &Universe,
        changes: Changes,
        population: u128,
        visible: u128,
    ) -> Self {
        let generation = universe.generation();
        let Changes { births, deaths } = changes;
        Self {
            generation: Count(generation.into()),
            population: Count(population),
            births: Count(births),
            deaths: Count(deaths),
            offscreen: Count(population - visible),
            rule: universe.rule().to_string(),
            message: format!(
                "Generation {generation}: population {population}, births {births}, deaths {deaths}"
            ),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}
