//! Says why text is not a rule that runs here, naming its family where it has one.

use super::names::{named, nearest, plain};
use super::notation::{self, Fault};
use crate::engine::RuleError;

/// The error for `text`, whose part before any grid is `body`.
pub(super) fn explain(text: &str, body: &str, fault: Fault) -> RuleError {
    const ADVICE: &str = "write a rule like B3/S23, or a name like HighLife";
    const SCOPE: &str = "only two-state rules on a cell's eight neighbours are supported";
    let quoted = RuleError::quote(text);
    let is_name = body.starts_with(char::is_alphabetic)
        && body.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    let spelled = named(body).unwrap_or(body);
    RuleError::new(match (family(&spelled.to_ascii_lowercase()), fault, nearest(body)) {
        (Some(family), ..) => format!("{quoted} is {family}; {SCOPE}"),
        _ if spelled != body => format!("{quoted} is {spelled}, which is not supported"),
        (_, Fault::Detail(detail), _) => format!("{quoted} is not a rule: {detail}"),
        (.., Some((name, _))) => format!("{quoted} is not a rule; did you mean {name}?"),
        _ if is_name => format!(
            "{quoted} is not a known rule, and Golly's rule tables are not supported; {ADVICE}"
        ),
        _ => format!("{quoted} is not a rule; {ADVICE}"),
    })
}

fn family(body: &str) -> Option<&'static str> {
    let number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let runs = |text: &str| notation::parse(text).is_ok();
    let unsuffixed = body.trim_end_matches(['h', 'v']);
    let states_last = unsuffixed
        .rsplit_once(['/', '_', 'g'])
        .is_some_and(|(rule, states)| runs(rule) && number(states.trim_start_matches(['c', 'g'])));
    let states_first = body.strip_prefix('g').is_some_and(|rest| {
        rest.starts_with(char::is_numeric)
            && runs(rest.trim_start_matches(|c: char| c.is_numeric() || c == '/'))
    });
    let ranged = body.strip_prefix('r').and_then(|rest| rest.split_once([',', 'b']));
    Some(match plain(body).as_str() {
        _ if states_last || states_first => "a Generations rule",
        _ if ranged.is_some_and(|(range, _)| number(range)) => "a Larger than Life rule",
        _ if body.split(',').count() == 5 && body.split(',').all(number) => {
            "a Larger than Life rule"
        }
        _ if body.strip_prefix('w').is_some_and(number) => "one of Wolfram's one-dimensional rules",
        _ if body.starts_with('m') && body.split([',', ';']).count() >= 16 => "a Margolus rule",
        _ if body.strip_suffix('l').is_some_and(runs) => "a triangular rule",
        "jvn29" | "nobili32" | "hutton32" => "one of von Neumann's many-state automata",
        "wireworld" | "langtonsloops" | "langtonsant" | "banksii" | "banksiv" => "a rule table",
        name if name.ends_with("super") || name.ends_with("investigator") => "a rule table",
        _ => return None,
    })
}
