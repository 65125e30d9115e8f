//! Which character of the text each live cell descends from.
//!
//! The engine knows nothing of this. An [`Ancestry`] is worked out from the one before it and the
//! new cells, so it serves every rule, and each snapshot of a game has its own.

mod ancestor;
mod generation;
#[cfg(test)]
mod tests;

pub(crate) use ancestor::Ancestor;
pub(crate) use generation::Ancestry;
