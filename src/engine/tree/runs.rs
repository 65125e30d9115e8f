//! The runs of a tree in reading order, in little memory however wide the pattern is.
//!
//! A *band* is the nodes of one level that lie side by side and are not empty. Halving bands down to
//! the leaves visits each node once, however sparse the pattern is. But shared nodes can make a band
//! longer than any memory, so a long one is not halved. Each of its rows is walked down from the band.

use super::{LEAF, Memo, Square, Tree};
use crate::engine::bits::{Run, runs_of};

/// From this level up, a node is entered only if the row has a live cell in it.
const PRUNED: u8 = 12;
/// A band of more nodes than this is not halved.
const LONGEST_BAND: usize = 2048;

impl Tree {
    /// The runs in reading order, cut at the edges of some nodes.
    pub(in crate::engine) fn runs(&self) -> impl Iterator<Item = Run> {
        let (level, core) = self.core(LEAF);
        let roots = self.roots().map(|root| {
            let [x, y] = [root.x, root.y].map(|place| place >> (root.level - level));
            Square { level, node: core[usize::from(x == 0) + 2 * usize::from(y == 0)], x, y }
        });
        let bands = [&roots[2..], &roots[..2]].map(|pair| band_of(pair.iter().copied())).into();
        let mut scan = Scan {
            tree: self,
            bands,
            band: Vec::new(),
            y: 0,
            stack: Vec::new(),
            rows: Memo::default(),
        };
        std::iter::from_fn(move || scan.next_piece())
            .flat_map(|(run, x, y, bits)| run.into_iter().chain(runs_of(x, y, bits)))
    }
}

fn band_of(squares: impl Iterator<Item = Square>) -> Vec<Square> {
    squares.filter(|square| square.node != 0).collect()
}

/// Walks one row at a time from left to right.
struct Scan<'a> {
    tree: &'a Tree,
    /// The bands that are still to come, the highest last.
    bands: Vec<Vec<Square>>,
    /// The squares of this band, each with a row above which it has no cell left to give.
    band: Vec<(Square, i64)>,
    y: i64,
    /// The squares of this row that are still to come, the leftmost on top.
    stack: Vec<Square>,
    /// For the nodes that row `y` crosses, their first row with a live cell from there on.
    rows: Memo<Option<i64>>,
}

impl Scan<'_> {
    /// The next whole run across a full node, or the x, y and bits of the next row of a leaf.
    fn next_piece(&mut self) -> Option<(Option<Run>, i64, i64, u64)> {
        loop {
            let Some(square) = self.stack.pop() else {
                self.next_row()?;
                continue;
            };
            let Square { level, node, x, .. } = square;
            if node == 0 || level >= PRUNED && self.first_row(square) != Some(self.y) {
                continue;
            }
            if level == LEAF {
                return Some((
                    None,
                    x,
                    self.y,
                    self.tree.leaf(node).row((self.y & 15) as usize).into(),
                ));
            }
            if self.is_full(square) {
                return Some((Some((x, self.y, 1 << level)), x, self.y, 0));
            }
            self.enter(self.tree.quarters(square));
        }
    }

    fn enter(&mut self, quarters: [Square; 4]) {
        let west = if self.y < quarters[2].y { 0 } else { 2 };
        self.stack.extend([quarters[west + 1], quarters[west]]);
    }

    fn is_full(&self, Square { level, node, .. }: Square) -> bool {
        self.tree.population_of(level, node) == 1 << (2 * level)
    }

    /// Moves to the next row that has a live cell.
    fn next_row(&mut self) -> Option<()> {
        while self.stack.is_empty() {
            let Some(y) = self.band.iter().map(|&(_, next)| next).min() else {
                self.next_band()?;
                continue;
            };
            self.y = y;
            self.rows.clear();
            let mut band = std::mem::take(&mut self.band);
            band.retain_mut(|(square, next)| {
                if *next == y {
                    let Some(row) = self.first_row(*square) else { return false };
                    self.stack.extend((row == y).then_some(*square));
                    *next = row.max(y + 1);
                }
                true
            });
            self.band = band;
        }
        self.stack.reverse();
        Some(())
    }

    /// Moves to the highest band that is not to be halved.
    fn next_band(&mut self) -> Option<()> {
        loop {
            let band = self.bands.pop()?;
            // A full square gives a row as one run, and its halves would give it in pieces.
            let stays_whole = |&square: &Square| square.level == LEAF || self.is_full(square);
            if band.len() > LONGEST_BAND || band.iter().any(stays_whole) {
                self.band.extend(band.into_iter().map(|square| (square, square.y)));
                return Some(());
            }
            for west in [2, 0] {
                let half = band_of(band.iter().flat_map(|&square| {
                    let quarters = self.tree.quarters(square);
                    [quarters[west], quarters[west + 1]]
                }));
                self.bands.extend((!half.is_empty()).then_some(half));
            }
        }
    }

    fn first_among(&mut self, quarters: [Square; 4]) -> Option<i64> {
        let mut best = None::<i64>;
        for (at, quarter) in quarters.into_iter().enumerate() {
            if best == Some(self.y) || at == 2 && best.is_some() {
                break;
            }
            best = best.into_iter().chain(self.first_row(quarter)).min();
        }
        best
    }

    /// A row from `y` on, before which the square has no live cell. If it is `y`, there is one.
    fn first_row(&mut self, square: Square) -> Option<i64> {
        if square.node == 0 || square.bounds().bottom() < self.y {
            return None;
        }
        if square.y > self.y {
            return Some(square.y);
        }
        if square.level == LEAF {
            let leaf = self.tree.leaf(square.node);
            return (self.y..=square.y + 15).find(|y| leaf.row((y & 15) as usize) != 0);
        }
        if let Some(&known) = self.rows.get(&(square.level, square.node)) {
            return known;
        }
        let first = self.first_among(self.tree.quarters(square));
        self.rows.insert((square.level, square.node), first);
        first
    }
}
