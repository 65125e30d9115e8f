//! The part of a document that a game draws in.
//!
//! A window is a list of slots: spans of the document that a frame may overwrite, each with the
//! text that it had. A window of whole lines is one slot, line endings included. A rectangle has a
//! slot in each line. Frames and restoring both only put text into slots, so whatever lies outside
//! them is never touched.

mod change;
mod edits;
mod follow;
mod slots;
mod sweep;
mod tracker;

pub(super) use change::Change;
pub(super) use edits::EditStyle;
pub(super) use follow::Followed;
pub(super) use slots::{Contents, Window};
pub(super) use tracker::Tracker;
