//! The circuit for any rule at all, such as a Hensel or `MAP` rule.
//!
//! A function of nine bits is a polynomial in them, with XOR for the sum and AND for the product.
//! Horner's scheme works it out at one multiply-add for each term, which is a single instruction
//! with AVX-512. Most of the 512 terms are saved by factoring in three layers:
//!
//! - There are only 16 polynomials in the last two cells. These *leaves* are all made.
//! - A *branch* is a polynomial in the three cells before, with 8 leaves as its coefficients.
//! - The *trunk* is one in the first four cells, with 16 branches as its coefficients. A rule with
//!   symmetries, or with fewer neighbours, has the same branch in several places.
//!
//! So the instructions are the same for every rule, and only the places that they read differ.

use super::circuit::{Circuit, Logic, Row, TransitionTable};
use super::lanes::Lanes;

/// The words in the widest vector. A place is the index of a value's first word in [`Values`],
/// which takes no arithmetic to use, and as a byte needs no check.
const WIDTH: usize = 8;
const LEAVES: usize = 16;

/// A rule's polynomial, as the places of its coefficients.
#[derive(Debug)]
pub(super) struct Factored {
    /// No two are alike.
    branches: Vec<[u8; 8]>,
    trunk: [u8; 16],
}

/// The leaves and then the branches, with room for a vector at any byte's place.
#[repr(align(64))]
pub(super) struct Values([u64; 256 + WIDTH]);

impl Factored {
    pub(super) fn new(table: &TransitionTable) -> Self {
        // A term's coefficient is the parity of the rule over all subsets of its factors.
        let mut terms = *table;
        for cell in (0..9).map(|bit| 1 << bit) {
            (0..512)
                .filter(|term| term & cell != 0)
                .for_each(|term| terms[term] ^= terms[term ^ cell]);
        }
        let leaf = |first: usize| (0..4).map(|term| usize::from(terms[first + term]) << term).sum();
        let place = |value: usize| (value * WIDTH) as u8;
        let mut branches = Vec::new();
        let trunk = std::array::from_fn(|high| {
            let branch = std::array::from_fn(|low| place(leaf(32 * high + 4 * low)));
            let number = branches.iter().position(|&known| known == branch).unwrap_or_else(|| {
                branches.push(branch);
                branches.len() - 1
            });
            place(LEAVES + number)
        });
        Self { branches, trunk }
    }
}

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
