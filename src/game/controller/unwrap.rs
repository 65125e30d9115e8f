//! Taking the objects off a grid whose edges are joined, so that they can be told apart.

use rustc_hash::FxHashSet;

use crate::engine::{Error, Universe};

/// Cells that are this close may belong to one object.
const REACH: i64 = 2;

/// The same objects on the open plane. One that lay across an edge is whole, on one side of it.
pub(super) fn unwrapped(universe: &Universe) -> Result<Universe, Error> {
    let grid = universe.rule().grid();
    let mut open = universe.blank(universe.rule().with_grid(None));
    open.set_generation(universe.generation());
    let mut waiting: FxHashSet<_> = universe.cells().collect();
    for first in universe.cells() {
        let mut places = vec![first];
        while let Some((x, y)) = places.pop() {
            if waiting.remove(&grid.and_then(|grid| grid.source(x, y)).unwrap_or((x, y))) {
                open.set(x, y, true)?;
                let near = |middle: i64| middle - REACH..=middle + REACH;
                places.extend(near(y).flat_map(|y| near(x).map(move |x| (x, y))));
            }
        }
    }
    Ok(open)
}
