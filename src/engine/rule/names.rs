//! The names that rules go by.

/// Names and their rules. Case, spaces and punctuation do not matter in a name.
pub(super) const NAMES: &[(&str, &str)] = &[
    ("Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("Amoeba", "B357/S1358"),
    ("Anneal", "B4678/S35678"),
    ("AntiLife", "B0123478/S01234678"),
    ("Assimilation", "B345/S4567"),
    ("Coagulations", "B378/S235678"),
    ("Coral", "B3/S45678"),
    ("Diamoeba", "B35678/S5678"),
    ("DotLife", "B3/S023"),
    ("DryLife", "B37/S23"),
    ("EightLife", "B3/S238"),
    ("Flock", "B3/S12"),
    ("Fredkin", "B1357/S02468"),
    ("Gnarl", "B1/S1"),
    ("HoneyLife", "B38/S238"),
    ("Just Friends", "B2-a/S12"),
    ("Life without Death", "B3/S012345678"),
    ("Live Free or Die", "B2/S0"),
    ("LongLife", "B345/S5"),
    ("LowDeath", "B368/S238"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Morley", "B368/S245"),
    ("Move", "B368/S245"),
    ("Pedestrian Life", "B38/S23"),
    ("Persian Rug", "B234/S"),
    ("Pseudo Life", "B357/S238"),
    ("Replicator", "B1357/S1357"),
    ("Serviettes", "B234/S"),
    ("Stains", "B3678/S235678"),
    ("tlife", "B3/S2-i34q"),
    ("Vote", "B5678/S45678"),
    ("Walled Cities", "B45678/S2345"),
];

/// A name without its case, spaces and punctuation.
pub(super) fn plain(name: &str) -> String {
    let name = name.to_lowercase().replace('&', "and");
    name.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// The rule that a name stands for.
pub(super) fn named(name: &str) -> Option<&'static str> {
    let name = plain(name);
    let name = match name.as_str() {
        "conway" | "conwaylife" | "conwayslife" | "gameoflife" | "conwaysgameoflife" => "life",
        "daynight" => "dayandnight",
        name => name,
    };
    NAMES.iter().find(|(known, _)| plain(known) == name).map(|&(_, rule)| rule)
}
