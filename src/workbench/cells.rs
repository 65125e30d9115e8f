//! Points and sets of cells. A set is a [`Universe`] that never runs.

use super::fault::{Fault, Result};
use crate::engine::{Bounds, Rule, Universe};

/// The most cells that one command handles, so that each ends soon and can be followed by an
/// interrupt.
pub(super) const MAX_CELLS: u128 = 1 << 24;

/// A cell's place, always within the coordinate limit. Points sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Point {
    pub(super) y: i64,
    pub(super) x: i64,
}

/// A distance to the right and down. It holds any count times any scale.
pub(super) type Offset = (i128, i128);

impl Point {
    pub(super) fn plus(self, (right, down): Offset) -> Result<Self> {
        let sum = |at: i64, by: i128| i64::try_from(i128::from(at) + by).ok();
        match (sum(self.x, right), sum(self.y, down)) {
            (Some(x), Some(y)) if Bounds::ALL.contains(x, y) => Ok(Self { x, y }),
            _ => Err(Fault::OffTheBoard),
        }
    }

    pub(super) fn minus(self, from: Self) -> Offset {
        (i128::from(self.x) - i128::from(from.x), i128::from(self.y) - i128::from(from.y))
    }
}

/// The way that one of the keys `h j k l y u b n` points.
pub(super) fn direction(key: char) -> Option<Offset> {
    Some(match key {
        'h' => (-1, 0),
        'j' => (0, 1),
        'k' => (0, -1),
        'l' => (1, 0),
        'y' => (-1, -1),
        'u' => (1, -1),
        'b' => (-1, 1),
        'n' => (1, 1),
        _ => return None,
    })
}

/// The half-plane or quadrant that lies in a direction from `from`, with its row and column.
pub(super) fn beyond(from: Point, (right, down): Offset) -> Bounds {
    let all = Bounds::ALL;
    Bounds::spanning(
        if right > 0 { from.x } else { all.x },
        if down > 0 { from.y } else { all.y },
        if right < 0 { from.x } else { all.right() },
        if down < 0 { from.y } else { all.bottom() },
    )
}

pub(super) fn between(a: Point, b: Point) -> Bounds {
    Bounds::spanning(a.x.min(b.x), a.y.min(b.y), a.x.max(b.x), a.y.max(b.y))
}

/// An empty set with the memory limit of `like`.
pub(super) fn none(like: &Universe) -> Universe {
    let mut set = Universe::new(Rule::default());
    set.configure(like.settings());
    set
}

pub(super) fn add(set: &mut Universe, more: &Universe) -> Result<()> {
    Ok(more.runs().try_for_each(|(x, y, length)| set.set_run(x, y, length, true))?)
}

/// The live cells in an area, and how many cells had to be looked at.
pub(super) fn within(universe: &Universe, area: Bounds) -> Result<(Universe, u128)> {
    let mut set = none(universe);
    let size = u128::from(area.width) * u128::from(area.height);
    let population = universe.population();
    if size <= population.min(MAX_CELLS) {
        let bitmap = universe.bitmap(area);
        for (row, y) in (area.y..=area.bottom()).enumerate() {
            set.set_bits(area.x, y, bitmap.row(row))?;
        }
        return Ok((set, size));
    }
    if population > MAX_CELLS {
        return Err(Fault::TooManyCells(population));
    }
    for (x, y, width) in universe.runs() {
        if let Some(part) = area.intersection(Bounds { x, y, width, height: 1 }) {
            set.set_run(part.x, y, part.width, true)?;
        }
    }
    Ok((set, population))
}

/// Adds to `seen` the live cells that a king can walk to from `start`, and gives the first of them.
pub(super) fn flood(universe: &Universe, start: Point, seen: &mut Universe) -> Result<Point> {
    let (mut first, mut count) = (start, 0);
    let mut frontier = vec![start];
    seen.set(start.x, start.y, universe.get(start.x, start.y))?;
    while let Some(cell) = frontier.pop().filter(|cell| universe.get(cell.x, cell.y)) {
        (first, count) = (first.min(cell), count + 1);
        if count > MAX_CELLS {
            return Err(Fault::TooManyCells(universe.population()));
        }
        for next in (0..9).filter_map(|way| cell.plus((way % 3 - 1, way / 3 - 1)).ok()) {
            if universe.get(next.x, next.y) && !seen.get(next.x, next.y) {
                seen.set(next.x, next.y, true)?;
                frontier.push(next);
            }
        }
    }
    Ok(first)
}

/// The first cell of the first cluster that starts after `after`, wrapping round.
pub(super) fn next_cluster(universe: &Universe, after: Point) -> Result<Option<Point>> {
    let starts = || universe.runs().map(|(x, y, _)| Point { x, y });
    let mut seen = none(universe);
    for start in starts().skip_while(|&start| start <= after) {
        if !seen.get(start.x, start.y) && flood(universe, start, &mut seen)? == start {
            return Ok(Some(start));
        }
    }
    Ok(starts().next())
}

/// The set with each cell's offset from `from` changed by `turn`, and then measured from `to`.
pub(super) fn moved(
    set: &Universe,
    from: Point,
    to: Point,
    turn: impl Fn(Offset) -> Offset,
) -> Result<Universe> {
    let place = |x, y| {
        to.plus(turn(Point { x, y }.minus(from))).map_err(|_| crate::engine::Error::OutOfRange)
    };
    let mut placed = none(set);
    for (x, y, length) in set.runs() {
        let line = between(place(x, y)?, place(x.saturating_add_unsigned(length - 1), y)?);
        for y in line.y..=line.bottom() {
            placed.set_run(line.x, y, line.width, true)?;
        }
    }
    Ok(placed)
}
