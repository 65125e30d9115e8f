//! Rules and universes. No I/O. x grows right and y down.

mod bitmap;
mod bounds;
mod control;
mod error;
mod grid;
mod quadtree;
mod rule;
mod universe;

pub(crate) use bitmap::Bitmap;
pub use bounds::Bounds;
pub(crate) use bounds::LIMIT;
pub(crate) use control::{Algorithm, Changes, Control, Settings};
pub use error::Error;
pub(crate) use grid::Grid;
pub(crate) use quadtree::{Quadtree, TreeNode};
pub use rule::{Rule, RuleError};
pub(crate) use universe::MAX_GENERATION;
pub use universe::Universe;
