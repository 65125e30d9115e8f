//! Which part of an object the screen shows.

use super::cells::Point;
use crate::engine::Bounds;

pub(super) const MAX_SCALE: i64 = 1000;
const MAX_SIDE: usize = 2048;

/// The screen, in characters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Size {
    pub(super) width: i64,
    pub(super) height: i64,
}

impl Size {
    pub(super) fn new(width: usize, height: usize) -> Self {
        Self { width: width.clamp(1, MAX_SIDE) as i64, height: height.clamp(1, MAX_SIDE) as i64 }
    }
}

/// What the user sees.
#[derive(Clone)]
pub(crate) struct Screen {
    /// ASCII, with no trailing spaces.
    pub(crate) rows: Vec<String>,
    /// Column and row.
    pub(crate) cursor: (usize, usize),
    /// The status, then the command that is half typed.
    pub(crate) status_line: String,
    pub(crate) view: Bounds,
}

/// Each character shows a square of cells whose corner is a multiple of the scale, so that the
/// picture keeps its shape as it scrolls.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub(super) centre: Point,
    pub(super) scale: i64,
    pub(super) automatic: bool,
}

impl Default for View {
    fn default() -> Self {
        Self { centre: Point::default(), scale: 1, automatic: false }
    }
}

impl View {
    /// The cells in view. Near the coordinate limit, some of them cannot exist.
    pub(super) fn bounds(&self, size: Size) -> Bounds {
        let edge = |centre: i64, side: i64| (centre.div_euclid(self.scale) - side / 2) * self.scale;
        Bounds {
            x: edge(self.centre.x, size.width),
            y: edge(self.centre.y, size.height),
            width: (size.width * self.scale).unsigned_abs(),
            height: (size.height * self.scale).unsigned_abs(),
        }
    }

    /// The cells in view that can exist.
    pub(super) fn visible(&self, size: Size) -> Bounds {
        self.bounds(size).intersection(Bounds::ALL).unwrap_or_default()
    }

    /// Scrolls as little as brings `cursor` into view.
    pub(super) fn follow(&mut self, cursor: Point, size: Size) {
        let scale = self.scale;
        let scroll = |centre: &mut i64, cursor: i64, side: i64| {
            let (block, at) = (centre.div_euclid(scale), cursor.div_euclid(scale));
            let wanted = block.clamp(at - (side - 1 - side / 2), at + side / 2);
            if wanted != block {
                *centre = (wanted * scale).clamp(Bounds::ALL.x, Bounds::ALL.right());
            }
        };
        scroll(&mut self.centre.x, cursor.x, size.width);
        scroll(&mut self.centre.y, cursor.y, size.height);
    }

    /// Raises the scale until `cells` are in view, or it can go no higher.
    pub(super) fn take_in(&mut self, cells: Bounds, size: Size) {
        while self.scale < MAX_SCALE && !self.bounds(size).encloses(cells) {
            self.scale += 1;
        }
    }
}
