//! The circuit for any rule at all, such as a Hensel or `MAP` rule. `factored` explains it.

use super::circuit::{Circuit, Logic, Row};
use super::factored::{Factored, LEAVES, WIDTH};
use super::lanes::Lanes;

/// The leaves and then the branches, with room for a vector at any byte's place.
#[repr(align(64))]
pub(super) struct Values([u64; 256 + WIDTH]);

impl Values {
    #[inline(always)]
    fn set<V: Lanes>(&mut self, number: usize, value: V) {
        value.store(&mut self.0[number * WIDTH..]);
    }

    /// The polynomial in three cells that has the values at 8 places as its coefficients.
    #[inline(always)]
    fn horner<V: Lanes>(&self, places: &[u8], [high, middle, low]: [V; 3]) -> V {
        macro_rules! by_low {
            ($term:expr) => {
                V::load(&self.0[usize::from(places[$term])..])
                    ^ V::load(&self.0[usize::from(places[$term + 1])..]) & low
            };
        }
        by_low!(0) ^ by_low!(2) & middle ^ (by_low!(4) ^ by_low!(6) & middle) & high
    }
}

pub(super) struct General;

impl Circuit for General {
    const COUNTS: bool = false;

    type Scratch = Values;

    #[inline(always)]
    fn scratch() -> Values {
        let mut values = Values([0; 256 + WIDTH]);
        values.0[WIDTH..2 * WIDTH].fill(!0);
        values
    }

    #[inline(always)]
    fn next<V: Lanes>(logic: &Logic, values: &mut Values, parity: usize, rows: [Row<V>; 3]) -> V {
        let ([a, b, c], Factored { branches, trunk }) = (rows, &logic.factored[parity & 1]);
        let (none, terms) = (V::splat(0), [V::splat(!0), c.east, c.centre, c.centre & c.east]);
        // Leaves 0 and 1 are constants.
        for leaf in 2..LEAVES {
            let mut sum = none;
            for (bit, term) in terms.into_iter().enumerate() {
                sum = sum ^ if leaf >> bit & 1 == 1 { term } else { none };
            }
            values.set(leaf, sum);
        }
        for (number, branch) in (LEAVES..2 * LEAVES).zip(branches) {
            values.set(number, values.horner(branch, [b.centre, b.east, c.west]));
        }
        let cells = [a.centre, a.east, b.west];
        values.horner(&trunk[..8], cells) ^ values.horner(&trunk[8..], cells) & a.west
    }
}
