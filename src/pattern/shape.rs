//! Cells apart from their place: moving, turning and comparing patterns.

use crate::engine::{Error, Rule, Universe};

/// One of the eight ways to lay a pattern down: first swap the axes or not, then mirror each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Orientation(u8);

impl Orientation {
    pub(crate) const SAME: Self = Orientation(0);
    pub(crate) const LEFT_RIGHT: Self = Orientation(1);
    pub(crate) const TOP_BOTTOM: Self = Orientation(2);
    pub(crate) const CLOCKWISE: Self = Orientation(5);
    pub(crate) const ANTICLOCKWISE: Self = Orientation(6);

    /// The orientations in which a pattern behaves alike under `rule`.
    pub(crate) fn symmetries(rule: &Rule) -> impl Iterator<Item = Self> + Clone + use<> {
        (0..if is_isotropic(rule) { 8 } else { 1 }).map(Orientation)
    }

    /// The new width and height.
    pub(crate) fn size(self, (width, height): (u64, u64)) -> (u64, u64) {
        if self.0 & 4 == 0 { (width, height) } else { (height, width) }
    }

    /// Where a cell of a rectangle of `size` goes, both counted from the top left corner.
    fn apply(self, cell: (u64, u64), size: (u64, u64)) -> (u64, u64) {
        let ((x, y), (width, height)) = (self.size(cell), self.size(size));
        let mirror = |bit: u8, at, side| if self.0 & bit == 0 { at } else { side - 1 - at };
        (mirror(1, x, width), mirror(2, y, height))
    }
}

fn is_isotropic(rule: &Rule) -> bool {
    let rule = rule.with_grid(None).to_string();
    !rule.starts_with("MAP") && !rule.ends_with('H')
}

/// After how many generations the rule does the same again: a B0 rule may alternate.
pub(crate) fn rule_period(rule: &Rule) -> u64 {
    let rule = rule.with_grid(None).to_string();
    if rule.starts_with("B0") && !rule.ends_with('8') { 2 } else { 1 }
}

/// An empty universe with the rule, generation and settings of `model`.
pub(crate) fn empty_like(model: &Universe) -> Universe {
    let mut universe = Universe::new(model.rule().clone());
    universe.configure(model.settings());
    universe.set_generation(model.generation());
    universe
}

/// A copy with its top left corner at `corner`.
pub(crate) fn moved(universe: &Universe, corner: (i64, i64)) -> Result<Universe, Error> {
    turned(universe, Orientation::SAME, corner)
}

/// A copy in another orientation, with its top left corner at `corner`.
pub(crate) fn turned(
    universe: &Universe,
    orientation: Orientation,
    corner: (i64, i64),
) -> Result<Universe, Error> {
    let mut copy = empty_like(universe);
    let Some(bounds) = universe.bounds() else { return Ok(copy) };
    let place = |x: i64, y: i64| {
        let cell = (x.abs_diff(bounds.x), y.abs_diff(bounds.y));
        let (x, y) = orientation.apply(cell, (bounds.width, bounds.height));
        (corner.0.saturating_add_unsigned(x), corner.1.saturating_add_unsigned(y))
    };
    for (x, y, length) in universe.runs() {
        let (first, last) = (place(x, y), place(x.saturating_add_unsigned(length - 1), y));
        for row in first.1.min(last.1)..=first.1.max(last.1) {
            copy.set_run(first.0.min(last.0), row, first.0.abs_diff(last.0) + 1, true)?;
        }
    }
    Ok(copy)
}

/// Live cells in reading order, counted from their top left corner.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    cells: Vec<(u64, u64)>,
    size: (u64, u64),
}

impl Shape {
    /// It lists every cell, so the caller sees to it that they are few enough.
    pub(crate) fn of(universe: &Universe) -> Self {
        Shape::from_cells(&universe.cells().collect::<Vec<_>>())
    }

    pub(crate) fn from_cells(cells: &[(i64, i64)]) -> Self {
        let (left, top) = corner(cells);
        let mut cells: Vec<_> =
            cells.iter().map(|&(x, y)| (x.abs_diff(left), y.abs_diff(top))).collect();
        cells.sort_by_key(|&(x, y)| (y, x));
        let size = cells.iter().fold((0, 0), |(w, h), &(x, y)| (w.max(x + 1), h.max(y + 1)));
        Shape { cells, size }
    }

    pub(crate) fn cells(&self) -> &[(u64, u64)] {
        &self.cells
    }

    pub(crate) fn size(&self) -> (u64, u64) {
        self.size
    }

    /// The cells in another orientation, in no order.
    pub(crate) fn turned(&self, orientation: Orientation) -> impl Iterator<Item = (u64, u64)> {
        self.cells.iter().map(move |&cell| orientation.apply(cell, self.size))
    }
}

/// The top left corner of the rectangle around `cells`.
pub(crate) fn corner(cells: &[(i64, i64)]) -> (i64, i64) {
    cells.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap_or((0, 0))
}

/// How a pattern comes back to its own shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cycle {
    pub period: u64,
    pub displacement: (i64, i64),
}

impl Cycle {
    pub(crate) fn moves(&self) -> bool {
        self.displacement != (0, 0)
    }

    /// The cycle from `start` to `later`, if they have one shape. On a bounded grid only the same
    /// place counts, since the edges may treat another differently.
    pub(crate) fn between(start: &Universe, later: &Universe) -> Option<Self> {
        let period = later.generation() - start.generation();
        if start.population() != later.population() {
            return None;
        }
        let (from, to) = (start.bounds()?, later.bounds()?);
        let (dx, dy) = (to.x.checked_sub(from.x)?, to.y.checked_sub(from.y)?);
        let is_same = (from.width, from.height) == (to.width, to.height)
            && period.is_multiple_of(rule_period(start.rule()))
            && ((dx, dy) == (0, 0) || start.rule().grid().is_none())
            && start.runs().map(|(x, y, length)| (x + dx, y + dy, length)).eq(later.runs());
        is_same.then_some(Cycle { period, displacement: (dx, dy) })
    }
}
