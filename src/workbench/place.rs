//! Where the user is, so that reading a file can put them back there.

use super::cells::Point;
use super::view::View;
use crate::pattern::Metadata;

/// What the eight moves do to the cells that they enter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Move,
    Insert,
    Delete,
}

/// Where the user was before a file was read.
#[derive(Clone)]
pub(super) struct Place {
    pub(super) object: u64,
    pub(super) cursor: Point,
    pub(super) pointer: Point,
    pub(super) view: View,
    pub(super) mode: Mode,
    pub(super) was_empty: bool,
    /// What the file says about itself, for an object that gets all its cells from the file.
    pub(super) metadata: Option<Metadata>,
}
