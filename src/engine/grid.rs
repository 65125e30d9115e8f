//! Bounded grids.
use super::{Bounds, RuleError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    pub(super) wrap: bool,
    width: u64,
    height: u64,
}

impl Grid {
    fn new(wrap: bool, width: u64, height: u64) -> Result<Self, RuleError> {
        if [width, height].iter().any(|side| !(1..=2_000_000_000).contains(side)) {
            return Err(RuleError("a grid's sides run from 1 to 2,000,000,000".into()));
        }
        Ok(Self { wrap, width, height })
    }
    pub(crate) fn plane(width: u64, height: u64) -> Result<Self, RuleError> {
        Self::new(false, width, height)
    }
    pub(crate) fn torus(width: u64, height: u64) -> Result<Self, RuleError> {
        Self::new(true, width, height)
    }
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds {
            x: -(self.width as i64 / 2),
            y: -(self.height as i64 / 2),
            width: self.width,
            height: self.height,
        }
    }
}
