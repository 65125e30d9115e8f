//! What a cell inherits, and from which of its parents.

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthChar;

use crate::game::style::Style;

/// A character of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ancestor {
    /// It is one column wide and one UTF-16 unit long.
    pub(crate) letter: char,
    pub(crate) style: Style,
    /// Tells equal letters apart, so that they are not all lucky at once.
    serial: u16,
}

impl Ancestor {
    /// Stands in for the ancestor of a cell that has none, such as one that the user drew.
    pub(crate) const NOBODY: Self = Self { letter: '*', style: Style::LIVE, serial: 0 };

    /// `serial` is the grapheme's place in the text.
    pub(crate) fn new(grapheme: &str, style: Style, serial: usize) -> Self {
        let letter = grapheme.chars().next().filter(|&letter| keeps_the_grid(letter));
        Self { letter: letter.unwrap_or('*'), style, serial: serial as u16 }
    }

    /// A number that looks random, and is always the same for the same `occasion`.
    pub(crate) fn luck(self, occasion: u64) -> u64 {
        let own = u64::from(self.letter) << 32 | u64::from(self.style.0) << 16;
        let seed = (own | u64::from(self.serial)) ^ occasion.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (0..3).fold(seed, |bits, _| (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93))
    }

    /// The ancestor of a cell that is born to `parents`, when each style has so many `holders`.
    ///
    /// The style that most of the parents have wins, so colours form patches, and a glider soon has
    /// one. That alone would wipe out the rare colours, so one parent beats two whose style is four
    /// times as common. Luck settles the rest. Where the parents lie plays no part, so nothing drifts
    /// in any direction.
    pub(super) fn of_newborn(
        parents: &[Self],
        holders: &FxHashMap<Style, u64>,
        generation: u64,
    ) -> Self {
        let claim = |parent: &&Self| {
            let alike = parents.iter().filter(|other| other.style == parent.style).count() as u64;
            (((alike * alike) << 32) / holders[&parent.style], parent.luck(generation))
        };
        parents.iter().max_by_key(claim).copied().unwrap_or(Self::NOBODY)
    }
}

/// Whether any editor shows a letter in one column, whatever stands beside it.
fn keeps_the_grid(letter: char) -> bool {
    // Latin, Greek, Cyrillic, Armenian and Georgian, punctuation, mathematics and boxes. The scripts
    // between these run from right to left or join their letters, and the signs may be emoji.
    let is_simple = matches!(letter,
        '!'..='~' | '¡'..='\u{58a}' | '\u{10a0}'..='\u{10ff}' | '\u{1e00}'..='\u{1fff}'
        | '\u{2010}'..='\u{2027}' | '\u{2030}'..='\u{205e}' | '\u{2070}'..='\u{22ff}'
        | '\u{2500}'..='\u{25ff}');
    is_simple && letter.width() == Some(1)
}
