//! Walking the set bits of bitmaps.

use crate::engine::Bitmap;

/// The cells in which two bitmaps differ, each with its state in `after`. Sizes may differ.
pub(super) fn differences(
    before: &Bitmap,
    after: &Bitmap,
) -> impl Iterator<Item = (usize, usize, bool)> {
    let word = |bitmap: &Bitmap, y: usize, index: usize| {
        (y < bitmap.height()).then(|| bitmap.row(y).get(index).copied()).flatten().unwrap_or(0)
    };
    let words = before.width().max(after.width()).div_ceil(64);
    (0..before.height().max(after.height())).flat_map(move |y| {
        (0..words).flat_map(move |index| {
            let new = word(after, y, index);
            set_bits(new ^ word(before, y, index))
                .map(move |bit| (index * 64 + bit, y, new >> bit & 1 == 1))
        })
    })
}

/// The places of a word's set bits, lowest first.
fn set_bits(word: u64) -> impl Iterator<Item = usize> {
    let nonzero = |word: u64| (word != 0).then_some(word);
    std::iter::successors(nonzero(word), move |word| nonzero(word & (word - 1)))
        .map(|word| word.trailing_zeros() as usize)
}

/// The column and row of each live cell, in reading order.
pub(super) fn live_cells(cells: &Bitmap) -> impl Iterator<Item = (usize, usize)> {
    (0..cells.height()).flat_map(|y| live_in(cells.row(y)).map(move |x| (x, y)))
}

/// The columns of a row's live cells.
pub(super) fn live_in(row: &[u64]) -> impl Iterator<Item = usize> {
    row.iter()
        .enumerate()
        .flat_map(|(index, &word)| set_bits(word).map(move |bit| index * 64 + bit))
}
