//! The kernel for dense grids, whose layout leaves nothing to shift.

use super::circuit::{Circuit, Logic, Row};
use super::lanes::Lanes;
use super::{Job, Kernel};

impl Kernel<'_> {
    /// One generation of some columns of vectors, each `length` words long. A cell's neighbours are
    /// the same bit of the vectors around its own. `from` has one more column than `to` on either
    /// side, and the first and last vector of each column are only read.
    pub(in crate::engine) fn step_columns(
        &self,
        from: &[u64],
        to: &mut [u64],
        length: usize,
        parity: usize,
    ) {
        self.run(Columns { from, to, length, parity });
    }
}

struct Columns<'a> {
    from: &'a [u64],
    to: &'a mut [u64],
    length: usize,
    parity: usize,
}

impl Job for Columns<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, C: Circuit>(self, logic: &Logic) {
        let Self { from, to, length, parity } = self;
        let mut scratch = C::scratch::<V>();
        for (index, to) in to.chunks_exact_mut(length).enumerate() {
            let west = &from[index * length..][..length];
            let centre = &from[(index + 1) * length..][..length];
            let east = &from[(index + 2) * length..][..length];
            macro_rules! row {
                ($at:expr) => {
                    Row::new(V::load(&west[$at..]), V::load(&centre[$at..]), V::load(&east[$at..]))
                };
            }
            let (mut above, mut row) = (row!(0), row!(V::COUNT));
            for index in 2..length / V::COUNT {
                let below = row!(index * V::COUNT);
                let next = C::next(logic, &mut scratch, parity, [above, row, below]);
                next.store(&mut to[(index - 1) * V::COUNT..]);
                (above, row) = (row, below);
            }
        }
    }
}
