//! Reading the cells of a tree without expanding it.

use rustc_hash::FxHashMap;

use super::cache::{Cache, Lookup};
use super::{LEAF, Memo, QUADRANT, Square, Tree};
use crate::engine::allowance::Allowance;
use crate::engine::bits::columns_of;
use crate::engine::density::Density;
use crate::engine::{Bounds, Error};

/// Counts by level, node, and the part of the node that was counted.
type Counts = FxHashMap<(u8, u32, Bounds), u128>;

/// Below this level, working a count out again costs less than remembering it.
const WORTH_REMEMBERING: u8 = 8;

/// The quarters that lie along the left, top, right and bottom side.
const SIDES: [[usize; 2]; 4] = [[0, 2], [0, 1], [1, 3], [2, 3]];

impl Tree {
    pub(in crate::engine) fn get(&self, x: i64, y: i64) -> bool {
        let mut node = self.quadrants[usize::from(x >= 0) + 2 * usize::from(y >= 0)];
        for level in (LEAF..QUADRANT).rev() {
            node = self.children(node)[((x >> level & 1) + 2 * (y >> level & 1)) as usize];
        }
        self.leaf(node).row((y & 15) as usize) >> (x & 15) & 1 == 1
    }

    /// Calls `visit` with each leaf that has live cells and meets `area`, and its part of the area.
    pub(super) fn visit<E>(
        &self,
        area: Bounds,
        mut visit: impl FnMut(Square, Bounds) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut stack = self.roots().to_vec();
        while let Some(square) = stack.pop() {
            match area.intersection(square.bounds()) {
                Some(part) if square.level == LEAF && square.node != 0 => visit(square, part)?,
                Some(_) if square.node != 0 => stack.extend(self.quarters(square)),
                _ => {}
            }
        }
        Ok(())
    }

    /// The y and the bits of each row of `part`, which lies in a leaf.
    pub(super) fn rows_of(&self, leaf: Square, part: Bounds) -> impl Iterator<Item = (i64, u64)> {
        let (cells, mask) = (self.leaf(leaf.node), columns_of(part, leaf.x));
        (part.y..=part.bottom())
            .map(move |y| (y, u64::from(cells.row((y - leaf.y) as usize)) & mask))
    }

    /// Calls `visit` with x, y and the bits of words that together hold the live cells of `area`.
    pub(in crate::engine) fn words(&self, area: Bounds, mut visit: impl FnMut(i64, i64, u64)) {
        let Ok(()) = self.visit::<std::convert::Infallible>(area, |leaf, part| {
            for (y, bits) in self.rows_of(leaf, part).filter(|&(_, bits)| bits != 0) {
                visit(part.x, y, bits >> (part.x - leaf.x));
            }
            Ok(())
        });
    }

    pub(in crate::engine) fn population_in(&self, area: Bounds) -> u128 {
        if area == Bounds::ALL {
            return self.quadrants.iter().map(|&node| self.population_of(QUADRANT, node)).sum();
        }
        let mut counts = Counts::default();
        self.roots().into_iter().map(|root| self.count_in(root, area, &mut counts)).sum()
    }

    /// An edge of the area cuts all the nodes of a level along it in the same place, so even a very
    /// long edge meets few different cases.
    fn count_in(&self, square: Square, area: Bounds, counts: &mut Counts) -> u128 {
        let Some(part) = area.intersection(square.bounds()).filter(|_| square.node != 0) else {
            return 0;
        };
        if part == square.bounds() {
            return self.population_of(square.level, square.node);
        }
        if square.level == LEAF {
            return self
                .rows_of(square, part)
                .map(|(_, bits)| bits.count_ones())
                .sum::<u32>()
                .into();
        }
        let within = Bounds { x: part.x - square.x, y: part.y - square.y, ..part };
        let key =
            (square.level >= WORTH_REMEMBERING).then_some((square.level, square.node, within));
        if let Some(&known) = key.and_then(|key| counts.get(&key)) {
            return known;
        }
        let count =
            self.quarters(square).into_iter().map(|child| self.count_in(child, part, counts)).sum();
        counts.extend(key.map(|key| (key, count)));
        count
    }

    pub(in crate::engine) fn add_density(&self, density: &mut Density) {
        let (mut stack, mut counts) = (self.roots().to_vec(), Counts::default());
        while let Some(square) = stack.pop() {
            if square.node == 0 || density.area().intersection(square.bounds()).is_none() {
                continue;
            }
            if square.level == LEAF || 1 << square.level <= density.scale() {
                density.add(square.bounds(), |part| self.count_in(square, part, &mut counts));
            } else {
                stack.extend(self.quarters(square));
            }
        }
    }

    /// The leftmost column, top row, rightmost column and bottom row that hold a live cell.
    pub(in crate::engine) fn edges(&self) -> Option<[i64; 4]> {
        let gap = |side| self.gap_among(QUADRANT, self.quadrants, side, &mut Memo::default());
        let [near, far] = [i64::wrapping_add_unsigned, i64::wrapping_sub_unsigned];
        Some([
            near(i64::MIN, gap(0)?),
            near(i64::MIN, gap(1)?),
            far(i64::MAX, gap(2)?),
            far(i64::MAX, gap(3)?),
        ])
    }

    /// How many empty lines there are along one side of the square that four nodes make.
    fn gap_among(
        &self,
        level: u8,
        nodes: [u32; 4],
        side: usize,
        gaps: &mut Memo<Option<u64>>,
    ) -> Option<u64> {
        let mut least = |pair: [usize; 2]| {
            pair.into_iter().filter_map(|at| self.gap(level, nodes[at], side, gaps)).min()
        };
        least(SIDES[side]).or_else(|| Some(least(SIDES[side ^ 2])? + (1 << level)))
    }

    fn gap(&self, level: u8, node: u32, side: usize, gaps: &mut Memo<Option<u64>>) -> Option<u64> {
        if node == 0 {
            return None;
        }
        if level == LEAF {
            let leaf = self.leaf(node);
            let line = |y| match leaf.row(y) {
                row if side.is_multiple_of(2) => row,
                row => u16::from(row != 0) << y,
            };
            let lines = (0..16).fold(0, |all, y| all | line(y));
            return Some(
                if side < 2 { lines.trailing_zeros() } else { lines.leading_zeros() }.into(),
            );
        }
        // Only nodes with several children are remembered. Only they can make the walk
        // exponential, and a sparse tree has few of them.
        let children = self.children(node);
        let forks = children.iter().filter(|&&child| child != 0).count() > 1;
        let key = (forks && level >= WORTH_REMEMBERING).then_some((level, node));
        if let Some(&known) = key.and_then(|key| gaps.get(&key)) {
            return known;
        }
        let gap = self.gap_among(level - 1, children, side, gaps);
        gaps.extend(key.map(|key| (key, gap)));
        gap
    }

    /// How many cells are alive here and dead in `before`.
    pub(in crate::engine) fn births_since(
        &self,
        before: &Self,
        allowance: Allowance,
    ) -> Result<u128, Error> {
        let nodes = [self.quadrants, before.quadrants];
        self.births(before, QUADRANT, nodes, &mut Cache::new(), allowance)
    }

    /// The births in four nodes of this tree, since four of `before`.
    fn births(
        &self,
        before: &Self,
        level: u8,
        [new, old]: [[u32; 4]; 2],
        known: &mut Cache<2, u128>,
        allowance: Allowance,
    ) -> Result<u128, Error> {
        let mut total = 0;
        for (new, old) in new.into_iter().zip(old) {
            total += if new == 0 || old == 0 {
                self.population_of(level, new)
            } else if level == LEAF {
                let words = self.leaf(new).0.into_iter().zip(before.leaf(old).0);
                words.map(|(new, old)| (new & !old).count_ones()).sum::<u32>().into()
            } else if level == LEAF + 1 {
                // Comparing four leaves is quicker than looking them up.
                self.births(
                    before,
                    LEAF,
                    [self.children(new), before.children(old)],
                    known,
                    allowance,
                )?
            } else {
                match known.look_up([new, old], allowance)? {
                    Lookup::Known(births) => births,
                    Lookup::Vacant(place) => {
                        let children = [self.children(new), before.children(old)];
                        let births = self.births(before, level - 1, children, known, allowance)?;
                        known.fill(place, births)
                    }
                }
            };
        }
        Ok(total)
    }
}
