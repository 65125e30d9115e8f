//! The notations for a rule's table: birth and survival, with Hensel's letters, and MAP.

use std::array;
use std::sync::LazyLock;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};

use crate::engine::kernel::{CENTRE, TransitionTable};

/// Why text is in none of the notations.
pub(super) enum Fault {
    /// It does not look like any of them.
    Unknown,
    /// It does, but for this.
    Detail(String),
}

/// The suffix, and the cells of a table's index that count.
const NEIGHBOURHOODS: [(&str, usize); 3] = [("", 0o757), ("H", 0o653), ("V", 0o252)];

/// Hensel's letters, each with one of its arrangements. An octal digit is a row of three cells.
/// Five to seven neighbours have the letter of the dead ones.
#[rustfmt::skip]
const ARRANGEMENTS: [(u8, usize); 31] = [
    (b'c', 0o100), (b'e', 0o200),
    (b'a', 0o300), (b'c', 0o500), (b'e', 0o210), (b'i', 0o202), (b'k', 0o201), (b'n', 0o401),
    (b'a', 0o310), (b'c', 0o501), (b'e', 0o250), (b'i', 0o700), (b'j', 0o340),
    (b'k', 0o241), (b'n', 0o510), (b'q', 0o304), (b'r', 0o150), (b'y', 0o502),
    (b'a', 0o710), (b'c', 0o505), (b'e', 0o252), (b'i', 0o550), (b'j', 0o152), (b'k', 0o341),
    (b'n', 0o701), (b'q', 0o314), (b'r', 0o350), (b't', 0o151), (b'w', 0o611), (b'y', 0o541),
    (b'z', 0o154),
];

/// For each neighbourhood, its letter's bit in a set of letters. No neighbours and eight have no
/// letter, and get a bit beyond the alphabet.
static LETTERS: LazyLock<[u32; 512]> = LazyLock::new(|| {
    let moved = |cells: usize, from: [usize; 9]| {
        (0..9).fold(0, |all, to| all | (cells >> from[to] & 1) << to)
    };
    let mut letters = [1 << 26; 512];
    for (letter, mut cells) in ARRANGEMENTS {
        for _ in 0..4 {
            cells = moved(cells, [6, 3, 0, 7, 4, 1, 8, 5, 2]);
            for cells in [cells, moved(cells, [2, 1, 0, 5, 4, 3, 8, 7, 6])] {
                letters[cells] = 1 << (letter - b'a');
                if cells.count_ones() < 4 {
                    letters[cells ^ 0o757] = letters[cells];
                }
            }
        }
    }
    letters
});

/// For each count of neighbours, a set of letters.
type Conditions = [u32; 9];

static ALL_LETTERS: LazyLock<Conditions> = LazyLock::new(|| {
    let mut all = [0; 9];
    for cells in (0..512).filter(|cells| cells & CENTRE == 0) {
        all[cells.count_ones() as usize] |= LETTERS[cells];
    }
    all
});

/// The canonical spelling and the table of a rule with no spaces and no grid.
pub(super) fn parse(text: &str) -> Result<(String, TransitionTable), Fault> {
    match text.split_at_checked(3) {
        Some((prefix, digits)) if prefix.eq_ignore_ascii_case("MAP") => parse_map(digits),
        _ => parse_conditions(&text.to_ascii_lowercase()),
    }
}

fn parse_map(digits: &str) -> Result<(String, TransitionTable), Fault> {
    const BASE64: GeneralPurpose =
        GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let bytes = BASE64.decode(digits.trim_end_matches('=')).unwrap_or_default();
    let mut sizes = NEIGHBOURHOODS.iter().map(|(_, neighbours)| neighbours | CENTRE);
    let cells =
        sizes.find(|cells| 1 << cells.count_ones() == bytes.len() * 8).ok_or_else(|| {
            Fault::Detail(
                "MAP takes 86 base64 digits, or 22 for a hexagonal rule, or 6 for von Neumann"
                    .into(),
            )
        })?;
    let table = array::from_fn(|index| {
        let counted = (0..9).rev().filter(|cell| cells >> cell & 1 == 1);
        let bit = counted.fold(0, |bit, cell| bit << 1 | index >> cell & 1);
        bytes[bit / 8] >> (7 - bit % 8) & 1 == 1
    });
    Ok((format!("MAP{}", BASE64.encode(bytes)), table))
}

fn parse_conditions(text: &str) -> Result<(String, TransitionTable), Fault> {
    let (suffix, neighbours) = match text.bytes().last() {
        Some(b'h') => NEIGHBOURHOODS[1],
        Some(b'v') => NEIGHBOURHOODS[2],
        _ => NEIGHBOURHOODS[0],
    };
    let (birth, survival) = split(&text[..text.len() - suffix.len()]).ok_or(Fault::Unknown)?;
    let sets = [conditions(birth, neighbours)?, conditions(survival, neighbours)?];
    let table = array::from_fn(|index| {
        let cells = index & neighbours;
        sets[usize::from(index & CENTRE != 0)][cells.count_ones() as usize] & LETTERS[cells] != 0
    });
    Ok((format!("B{}/S{}{suffix}", spell(&sets[0]), spell(&sets[1])), table))
}

/// The conditions for birth and for survival. With no `b` or `s`, survival comes first.
fn split(text: &str) -> Option<(&str, &str)> {
    let second_label = || text.rfind(['b', 's']).filter(|&at| at > 0).map(|at| text.split_at(at));
    let (first, second) = text
        .split_once(['/', '_'])
        .or_else(second_label)
        .or_else(|| text.starts_with(['b', 's']).then_some((text, "")))?;
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let birth = birth.strip_prefix('b').unwrap_or(birth);
    let survival = survival.strip_prefix('s').unwrap_or(survival);
    let counts = |part: &str| part.bytes().next().is_none_or(|byte| byte.is_ascii_digit());
    (counts(birth) && counts(survival)).then_some((birth, survival))
}

/// Reads counts, each with its letters if it has any: `2-i34q`.
fn conditions(mut text: &str, neighbours: usize) -> Result<Conditions, Fault> {
    let (mut sets, most) = ([0; 9], neighbours.count_ones() as usize);
    while let Some(digit) = text.bytes().next() {
        let count = usize::from(digit - b'0');
        if count > most {
            return Err(Fault::Detail(format!("a cell has {most} neighbours here, never {count}")));
        }
        let end =
            text[1..].find(|next: char| next.is_ascii_digit()).map_or(text.len(), |at| at + 1);
        let (letters, all) = (&text[1..end], ALL_LETTERS[count]);
        if most < 8 && !letters.is_empty() {
            return Err(Fault::Detail(
                "a V or H rule takes only counts; write others with MAP".into(),
            ));
        }
        let mut set = 0;
        for letter in letters.strip_prefix('-').unwrap_or(letters).chars() {
            let bit = if letter.is_ascii_lowercase() { 1 << (letter as u8 - b'a') } else { 0 };
            if all & bit == 0 {
                let known = match spell_letters(all).as_str() {
                    "" => "which takes no letters".into(),
                    known => format!("whose letters are {known}"),
                };
                return Err(Fault::Detail(format!("{letter:?} cannot follow {count}, {known}")));
            }
            set |= bit;
        }
        sets[count] |= if set == 0 || letters.starts_with('-') { all & !set } else { set };
        text = &text[end..];
    }
    Ok(sets)
}

fn spell_letters(set: u32) -> String {
    ('a'..='z').zip(0..).filter(|(_, bit)| set >> bit & 1 == 1).map(|(letter, _)| letter).collect()
}

/// The shortest spelling, with no minus on a tie.
fn spell(sets: &Conditions) -> String {
    let spell_count = |count: usize| {
        let (with, without) = (sets[count], ALL_LETTERS[count] & !sets[count]);
        match (with.count_ones(), without.count_ones()) {
            (0, _) => String::new(),
            (_, 0) => count.to_string(),
            (has, lacks) if has > lacks + 1 => format!("{count}-{}", spell_letters(without)),
            _ => format!("{count}{}", spell_letters(with)),
        }
    };
    (0..9).map(spell_count).collect()
}
