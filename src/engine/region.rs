//! Combining the cells of universes, on the tree where there is one.

use std::sync::Arc;

use super::allowance::Allowance;
use super::cells::Cells;
use super::{Bounds, Control, Error, Universe};

impl Universe {
    /// Brings to life the cells of `other`, moved by `offset`, or fails and changes nothing.
    pub(crate) fn add_at(
        &mut self,
        other: &Self,
        offset: (i64, i64),
        control: &Control,
    ) -> Result<(), Error> {
        control.check()?;
        let Some(bounds) = other.bounds() else { return Ok(()) };
        let (x, y) = (bounds.x.saturating_add(offset.0), bounds.y.saturating_add(offset.1));
        self.admit(Bounds { x, y, ..bounds })?;
        let allowance = self.allowance(control);
        self.store.change(allowance, |cells, left| add(cells, &other.store.cells, offset, left))
    }
}

fn add(ours: &mut Cells, theirs: &Cells, offset: (i64, i64), left: Allowance) -> Result<(), Error> {
    if let (Cells::Tiles(ours), Cells::Tiles(theirs)) = (&mut *ours, theirs) {
        return ours.add(theirs, offset, left);
    }
    let (fixed, left) = ours.as_tree(left.less(ours.memory()))?;
    let (moved, left) = theirs.as_tree(left)?;
    *ours = Cells::Tree(Arc::new(fixed.overlaid(&moved, offset, left)?));
    Ok(())
}
