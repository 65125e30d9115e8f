//! A rule as a plain table, from which its circuit is made.

/// The next state for each neighbourhood. From the highest bit to the lowest, the index holds the
/// nine cells in reading order.
pub(in crate::engine) type TransitionTable = [bool; 512];

/// The bit of a table's index that is the cell itself.
pub(in crate::engine) const CENTRE: usize = 16;
