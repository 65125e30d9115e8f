//! What a pattern loses when it is saved, so that every way of saving can say so.

use super::shape::rule_period;
use super::{Format, PatternRef, bell};
use crate::engine::{Rule, Universe};

/// Why `universe` would become something else after a way through `format`, or through a picture
/// of asterisks for `None`.
pub(crate) fn changed_future(universe: &Universe, format: Option<Format>) -> Option<String> {
    let (rule, bounds) = (universe.rule(), universe.bounds()?);
    let is_odd = !universe.generation().is_multiple_of(rule_period(rule));
    let centre = (-((bounds.width / 2) as i64), -((bounds.height / 2) as i64));
    let has_place =
        rule.grid().is_some_and(|grid| !grid.is_plain_torus()) && (bounds.x, bounds.y) != centre;
    let lost = match format {
        None if *rule != Rule::default() => "the rule",
        Some(Format::Cells | Format::Life105 | Format::Life106) if is_odd => {
            "an odd generation, on which this rule depends"
        }
        Some(Format::Apgcode) if rule_period(rule) > 1 => {
            "the generation, on which this rule depends"
        }
        Some(Format::Cells) if has_place => "a place on a bounded grid",
        _ => return None,
    };
    let name = format.map_or("text".into(), |format| format.to_string());
    Some(format!("{name} cannot hold {lost}, so the pattern will run differently when it is read"))
}

/// The warnings for saving `pattern` as `format`, or as a picture of asterisks for `None`.
pub(crate) fn losses(pattern: PatternRef, format: Option<Format>) -> Vec<String> {
    let universe = pattern.universe;
    let omitted = pattern.omitted.map(|what| format!("the result is without {what}"));
    let future = changed_future(universe, format).map(|why| format!("{why}: use RLE"));
    let golly = match format {
        Some(Format::Macrocell) if rule_period(universe.rule()) > 1 => {
            Some("Golly cannot open a macrocell file whose rule has B0 and no S8: use RLE")
        }
        Some(Format::Bell) if bell::Style::portable(universe).counts_gaps => {
            bell::has_long_gap(universe).then_some(bell::GAP_WARNING)
        }
        _ => None,
    };
    [omitted, future, golly.map(String::from)].into_iter().flatten().collect()
}
