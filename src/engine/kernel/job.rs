//! What every kernel implements.

use super::circuit::{Circuit, Logic};
use super::lanes::Lanes;

/// A piece of work on vectors.
pub(super) trait Job {
    type Output;
    fn run<V: Lanes, C: Circuit>(self, logic: &Logic) -> Self::Output;
}
