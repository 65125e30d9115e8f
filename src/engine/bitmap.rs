//! A finite picture of cells.

/// A rectangle of cells, one bit each. The bits past the width of a row are always zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bitmap {
    width: usize,
    height: usize,
    words: Vec<u64>,
}

impl Bitmap {
    /// A picture with no live cell.
    pub(crate) fn new(width: usize, height: usize) -> Self {
        Self { width, height, words: vec![0; width.div_ceil(64) * height] }
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn height(&self) -> usize {
        self.height
    }

    /// Cells outside the picture are dead.
    pub(crate) fn get(&self, x: usize, y: usize) -> bool {
        x < self.width && y < self.height && self.row(y)[x / 64] >> (x % 64) & 1 == 1
    }

    /// Panics outside the picture.
    pub(crate) fn set(&mut self, x: usize, y: usize, alive: bool) {
        assert!(x < self.width && y < self.height, "({x}, {y}) is outside the bitmap");
        let word = &mut self.row_mut(y)[x / 64];
        *word = *word & !(1 << (x % 64)) | u64::from(alive) << (x % 64);
    }

    /// Bit `i` of word `k` is the cell at `x = 64 k + i`.
    pub(crate) fn row(&self, y: usize) -> &[u64] {
        let stride = self.width.div_ceil(64);
        &self.words[y * stride..][..stride]
    }

    fn row_mut(&mut self, y: usize) -> &mut [u64] {
        let stride = self.width.div_ceil(64);
        &mut self.words[y * stride..][..stride]
    }

    /// ORs in the cells from `x` rightwards. All the live ones must lie in the picture.
    #[inline]
    pub(super) fn or_word(&mut self, x: usize, y: usize, bits: u64) {
        let spread = u128::from(bits) << (x % 64);
        let row = self.row_mut(y);
        row[x / 64] |= spread as u64;
        if spread >> 64 != 0 {
            row[x / 64 + 1] |= (spread >> 64) as u64;
        }
    }
}
