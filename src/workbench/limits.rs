//! The limits that commands keep to, and that their errors name.

/// The most cells that one command draws, selects or moves.
pub(super) const MAX_CELLS: u128 = 1 << 24;
pub(super) const MAX_EXPRESSION_DEPTH: usize = 200;
/// How deep loops, macros and files nest.
pub(super) const MAX_INPUT_DEPTH: usize = 20;
