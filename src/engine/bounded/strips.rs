//! Where the edges of a grid lie.

use crate::engine::{Bounds, Grid};

/// The strips along the finite edges. Each is `depth` cells deep, and lies outside the grid unless
/// `inset` moves it in. They overlap at the corners.
pub(super) fn strips(grid: Grid, depth: u64, inset: i64) -> impl Iterator<Item = Bounds> {
    let (area, [width, height]) = (grid.bounds(), grid.size());
    let reach = depth as i64 - inset;
    let around = Bounds::spanning(
        area.x - reach,
        area.y - reach,
        area.right() + reach,
        area.bottom() + reach,
    );
    let columns = [around.x, area.right() + 1 - inset]
        .map(|x| width.map(|_| Bounds { x, width: depth, ..around }));
    let rows = [around.y, area.bottom() + 1 - inset]
        .map(|y| height.map(|_| Bounds { y, height: depth, ..around }));
    columns.into_iter().chain(rows).flatten()
}
