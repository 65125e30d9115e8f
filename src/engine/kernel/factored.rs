//! Any rule at all as a polynomial, in the form that the `general` circuit works out.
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

use super::transitions::TransitionTable;

/// The words in the widest vector. A place is the index of a value's first word in the circuit's
/// `Values`. So using it takes no arithmetic, and since it is a byte, no bounds check.
pub(super) const WIDTH: usize = 8;
pub(super) const LEAVES: usize = 16;

/// A rule's polynomial, as the places of its coefficients.
#[derive(Debug)]
pub(super) struct Factored {
    /// No two are alike.
    pub(super) branches: Vec<[u8; 8]>,
    pub(super) trunk: [u8; 16],
}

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
