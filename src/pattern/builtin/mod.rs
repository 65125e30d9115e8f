//! The classic patterns that can be asked for by name.

mod entry;
mod table;

pub(crate) use entry::{Builtin, Class};

pub(crate) fn builtins() -> &'static [Builtin] {
    table::BUILTINS
}

pub(crate) fn builtin(name: &str) -> Option<&'static Builtin> {
    builtins().iter().find(|each| each.names().any(|other| is_same_name(other, name)))
}

/// What to try in place of a name that no pattern has, given the names of the user's `own` patterns.
pub(crate) fn advice(name: &str, own: impl IntoIterator<Item = String>) -> String {
    let wanted: String = letters(name).take(64).collect();
    let built_in =
        builtins().iter().flat_map(|each| each.names().map(|name| (name.into(), each.slug())));
    let own = own.into_iter().map(|name| (name.clone(), name));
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
pub(crate) fn is_same_name(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, ' ' | '-' | '_' | '\'' | '’')).flat_map(char::to_lowercase)
}
