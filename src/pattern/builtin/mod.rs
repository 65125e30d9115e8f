//! The classic patterns that can be asked for by name.

mod table;

use super::reader::quoted;
use super::{Format, Pattern, ReadError, apgcode, library_files, parse};
use crate::engine::Settings;

pub(crate) struct Builtin {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub class: Class,
    /// Who found it and in which year, where that is known.
    pub discovery: Option<(&'static str, u16)>,
    pub description: &'static str,
    /// RLE runs or an apgcode.
    cells: &'static str,
}

/// What a built-in pattern does. A test runs each one and holds it to this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    StillLife,
    /// With its period, as are the next three.
    Oscillator(u64),
    Spaceship(u64),
    Gun(u64),
    Puffer(u64),
    /// Grows for ever, after a disorderly start.
    Growth,
    /// Settles or dies at this generation.
    Seed(u64),
}

impl Class {
    pub(crate) fn period(self) -> Option<u64> {
        match self {
            Class::StillLife => Some(1),
            Class::Oscillator(period)
            | Class::Spaceship(period)
            | Class::Gun(period)
            | Class::Puffer(period) => Some(period),
            Class::Growth | Class::Seed(_) => None,
        }
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Class::StillLife => "still life",
            Class::Oscillator(_) => "oscillator",
            Class::Spaceship(_) => "spaceship",
            Class::Gun(_) => "gun",
            Class::Puffer(_) => "puffer",
            Class::Growth => "growth",
            Class::Seed(..100) => "seed",
            Class::Seed(_) => "methuselah",
        }
    }
}

impl Builtin {
    /// The name in a form that a shell needs no quotes for.
    pub(crate) fn slug(&self) -> String {
        self.name.to_lowercase().replace('\'', "").replace(' ', "-")
    }

    /// Such as "Bill Gosper, 1970".
    pub(crate) fn credit(&self) -> Option<String> {
        self.discovery.map(|(who, year)| format!("{who}, {year}"))
    }

    pub(crate) fn pattern(&self) -> Pattern {
        let format = if apgcode::looks_like(self.cells) { Format::Apgcode } else { Format::Rle };
        Pattern {
            name: Some(self.name.into()),
            author: self.credit(),
            comments: vec![self.description.into()],
            ..parse(self.cells, format, Settings::default()).pattern
        }
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }
}

pub(crate) fn builtins() -> &'static [Builtin] {
    table::BUILTINS
}

/// A built-in pattern by its name, or the object of an apgcode.
pub(crate) fn named(name: &str) -> Result<Pattern, ReadError> {
    let name = name.trim();
    if apgcode::looks_like(name) {
        return parse(name, Format::Apgcode, Settings::default()).into_result(name);
    }
    let found = builtins().iter().find(|each| each.names().any(|other| is_same_name(other, name)));
    found.map(Builtin::pattern).ok_or_else(|| {
        ReadError::new(format!("no pattern is named {}: {}", quoted(name), advice(name)))
    })
}

/// What to try in place of a name that no pattern has.
pub(crate) fn advice(name: &str) -> String {
    let wanted: String = letters(name).take(64).collect();
    let built_in =
        builtins().iter().flat_map(|each| each.names().map(|name| (name.into(), each.slug())));
    let own = library_files().into_iter().map(|(name, _)| (name.clone(), name));
    let scored = built_in.chain(own).map(|(spelling, name): (String, String)| {
        let spelling: String = letters(&spelling).collect();
        let is_start = wanted.len() >= 4 && spelling.starts_with(&wanted);
        let likeness = strsim::normalized_damerau_levenshtein(&spelling, &wanted);
        (if is_start { likeness.max(0.7) } else { likeness }, name)
    });
    match scored.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, name)) => format!("did you mean `{name}`?"),
        None => "`life-ls patterns` lists the names".into(),
    }
}

/// Names are alike whatever their case, spaces and punctuation.
pub(super) fn is_same_name(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, ' ' | '-' | '_' | '\'' | '’')).flat_map(char::to_lowercase)
}
