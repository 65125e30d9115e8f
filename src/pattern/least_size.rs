//! How many bytes a pattern takes at the least, so that one that is too large is refused before
//! any is written.
//!
//! A pattern that fills its memory is written quickly, and the limit on the stream stops it soon
//! enough. One that repeats itself can be tiny as a tree and take minutes to reach that limit. So
//! its bytes are counted on the tree, once for each distinct node. Every figure here is a lower
//! bound: nothing that would fit is refused.

use super::Format;
use crate::engine::{Bounds, Control, Error, Quadtree, TreeNode, Universe};

/// With fewer cells than this, writing is over soon whatever comes of it.
const FEW_CELLS: u128 = 1 << 20;
/// The level of a square whose rows are words. Its bytes are counted from its cells.
const SQUARE: u8 = 6;
/// The tree is cut into about this many pieces to find the wide gaps in its rows.
const MAX_PIECES: usize = 4096;

pub(super) fn least_size(
    universe: &Universe,
    format: Format,
    control: &Control,
) -> Result<u128, Error> {
    let Some(bounds) = universe.bounds() else { return Ok(0) };
    let population = universe.population();
    // Tiles need more than a byte for four cells, so this is a tree with many shared nodes.
    let is_repetitive = population > FEW_CELLS && 4 * (universe.memory() as u128) < population;
    Ok(match format {
        Format::Macrocell | Format::Apgcode => 0,
        Format::Cells => (u128::from(bounds.width) + 1) * u128::from(bounds.height),
        Format::Life106 if is_repetitive => coordinate_bytes(universe, control)?,
        Format::Life106 => 4 * population,
        Format::Life105 if !is_repetitive || population > super::MAX_FILE_SIZE as u128 => {
            population
        }
        // A run of any length takes only a few bytes.
        _ if !is_repetitive => 0,
        _ => match universe.to_tree(control) {
            Ok(tree) if format == Format::Life105 => {
                measure(&tree, block_bytes, control)?.last().map_or(0, |root| root.bytes)
            }
            Ok(tree) => {
                let measures = measure(&tree, run_bytes, control)?;
                measures.last().map_or(0, |root| root.bytes.max(2 * root.rows))
                    + gap_bytes(&tree, &measures, bounds)
            }
            Err(_) => control.check().map(|()| 0)?,
        },
    })
}

/// Life 1.06 has four bytes for each cell, and one more for each power of ten that x or y reaches.
fn coordinate_bytes(universe: &Universe, control: &Control) -> Result<u128, Error> {
    let (all, population) = (Bounds::ALL, universe.population());
    (1..=18).map(|digits| 10_i64.pow(digits) - 1).try_fold(
        population.saturating_mul(4),
        |sum, most| {
            control.check()?;
            let narrow = Bounds::spanning(-most, all.y, most, all.bottom());
            let flat = Bounds::spanning(all.x, -most, all.right(), most);
            let beyond = [narrow, flat].map(|area| population - universe.population_in(area));
            Ok(beyond.into_iter().fold(sum, u128::saturating_add))
        },
    )
}

/// What a node of the tree holds at the least.
#[derive(Clone, Copy, Default)]
struct Measure {
    bytes: u128,
    /// Rows with a live cell.
    rows: u128,
    /// Those lie in `top..end`, counted from the top of the node.
    top: u128,
    end: u128,
}

impl Measure {
    /// This node and `other` together, where the top of `other` is `drop` rows lower.
    fn joined(self, other: Self, drop: u128) -> Self {
        let other = Self { top: other.top + drop, end: other.end + drop, ..other };
        if self.rows == 0 || other.rows == 0 {
            return if self.rows == 0 { other } else { self };
        }
        let overlap = self.end.min(other.end).saturating_sub(self.top.max(other.top));
        Self {
            bytes: self.bytes + other.bytes,
            rows: self.rows + other.rows - overlap.min(self.rows).min(other.rows),
            top: self.top.min(other.top),
            end: self.end.max(other.end),
        }
    }
}

/// The measure of each node by its number, given the bytes of a square.
fn measure(
    tree: &Quadtree,
    square_bytes: fn(&[u64]) -> u32,
    control: &Control,
) -> Result<Vec<Measure>, Error> {
    let mut measures = vec![Measure::default()];
    for node in &tree.nodes {
        control.check()?;
        measures.push(match *node {
            TreeNode::Branch { level: SQUARE, .. } => {
                let mut square = [0; 64];
                draw(tree, measures.len() as u32, (0, 0), &mut square);
                let live = square.iter().rev().fold(0, |all, &row| all << 1 | u64::from(row != 0));
                Measure {
                    bytes: square_bytes(&square).into(),
                    rows: live.count_ones().into(),
                    top: live.trailing_zeros().into(),
                    end: (64 - live.leading_zeros()).into(),
                }
            }
            TreeNode::Branch { level, children } => {
                let [nw, ne, sw, se] = children.map(|child| measures[child as usize]);
                nw.joined(ne, 0).joined(sw.joined(se, 0), 1 << (level - 1))
            }
            TreeNode::Leaf(_) => Measure::default(),
        });
    }
    Ok(measures)
}

fn node(tree: &Quadtree, number: u32) -> Option<TreeNode> {
    Some(tree.nodes[(number as usize).checked_sub(1)?])
}

fn draw(tree: &Quadtree, number: u32, (x, y): (usize, usize), square: &mut [u64; 64]) {
    match node(tree, number) {
        None => {}
        Some(TreeNode::Leaf(cells)) => {
            for (row, bits) in square[y..].iter_mut().zip(cells.to_le_bytes()) {
                *row |= u64::from(bits) << x;
            }
        }
        Some(TreeNode::Branch { level, children }) => {
            let half = 1 << (level - 1);
            for (at, child) in children.into_iter().enumerate() {
                draw(tree, child, (x + at % 2 * half, y + at / 2 * half), square);
            }
        }
    }
}

/// In RLE and Bell a run has a byte of its own, one for the gap or the line end before it, and
/// another if it is longer than one cell. A run in the first column may belong to the next square.
fn run_bytes(square: &[u64]) -> u32 {
    let bytes = square.iter().map(|&row| {
        let starts = row & !(row << 1) & !1;
        2 * starts.count_ones() + (starts & row >> 1).count_ones()
    });
    bytes.sum()
}

/// Life 1.05 spells out each row of a block from the block's left edge. A square is narrower than
/// a block, so the edge of one cuts it in at most one place, and the cheapest place is assumed.
fn block_bytes(square: &[u64]) -> u32 {
    let rows: Vec<(i64, u64)> = (0..).zip(square.iter().copied()).filter(|it| it.1 != 0).collect();
    let part = |mask: u64| -> u32 {
        let kept = rows.iter().map(|&(y, row)| (y, row & mask)).filter(|it| it.1 != 0);
        let kept: Vec<_> = kept.collect();
        let blocks = kept.chunk_by(super::life105::is_same_block);
        blocks
            .map(|block| {
                let margin = block.iter().fold(0, |all, row| all | row.1).trailing_zeros();
                block.iter().map(|row| row.1.ilog2() + 1 - margin).sum::<u32>()
            })
            .sum()
    };
    let cuts = (0..64).map(|column| u64::MAX << column);
    cuts.map(|right| part(right) + part(!right)).min().unwrap_or(0)
}

/// The digits that count the wide gaps. The tree is cut into bands of nodes side by side, and each
/// live row of a node has before it at least the gap to the node on its left, or to the left edge.
fn gap_bytes(tree: &Quadtree, measures: &[Measure], bounds: Bounds) -> u128 {
    let root = tree.nodes.len() as u32;
    let Some(TreeNode::Branch { mut level, .. }) = node(tree, root) else { return 0 };
    // Each is the number of a band, a node's x, and the node.
    let mut pieces = vec![(0_u128, -(1_i128 << (level - 1)), root)];
    while level > SQUARE && pieces.len() < MAX_PIECES {
        level -= 1;
        let quarters = pieces.iter().flat_map(|&(band, x, number)| {
            let children = match node(tree, number) {
                Some(TreeNode::Branch { children, .. }) => children,
                _ => [0; 4],
            };
            (0_u8..).zip(children).filter(|&(_, child)| child != 0).map(move |(at, child)| {
                (2 * band + u128::from(at / 2), x + (i128::from(at % 2) << level), child)
            })
        });
        pieces = quarters.collect();
    }
    pieces.sort_unstable();
    let mut bytes = 0;
    for band in pieces.chunk_by(|a, b| a.0 == b.0) {
        let mut edge = i128::from(bounds.x);
        for &(_, x, number) in band {
            let digits = if x - edge > 1 { (x - edge).ilog10() + 1 } else { 0 };
            // Before a row's first run are both a line end and a gap, and `run_bytes` counts one.
            let line_end = digits > 0 && x == band[0].1;
            bytes += measures[number as usize].rows * (u128::from(digits) + u128::from(line_end));
            edge = x + (1 << level);
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::{builtin, to_text};

    #[test]
    fn the_bounds_are_below_the_true_sizes_and_near_them() {
        let control = Control::default();
        for (name, generations) in [("gosper glider gun", 30_000), ("acorn", 6000)] {
            let mut universe = builtin(name).unwrap().pattern().universe;
            universe.step(generations).unwrap();
            let tree = universe.to_tree(&control).unwrap();
            let root = |measures: &[Measure]| measures.last().unwrap().bytes;
            let runs = measure(&tree, run_bytes, &control).unwrap();
            let runs = root(&runs) + gap_bytes(&tree, &runs, universe.bounds().unwrap());
            for (format, least) in [
                (Format::Rle, runs),
                (Format::Bell, runs),
                (Format::Life105, root(&measure(&tree, block_bytes, &control).unwrap())),
                (Format::Life106, coordinate_bytes(&universe, &control).unwrap()),
            ] {
                let size = to_text(&universe, format, &control).unwrap().len() as u128;
                assert!(least <= size && size < 12 * least, "{name}, {format}: {least} of {size}");
            }
        }
    }
}
