//! The table of actions against the keys that the editors' clients bind.

use serde_json::json;

use crate::game::controller::{Action, Binding, Keymap};

/// Each key that the client binds must mean the same in the table, and each action that has a key
/// in the table must have one in the client.
pub(super) fn assert_agrees(client: &str, bound: &[(String, Action)], keymap: Keymap) {
    let mut differences = Vec::new();
    for (key, action) in bound {
        let ours = Action::of_key(key, keymap);
        let with_no_count =
            ours.map(|ours| if ours == Action::DeleteDigit { Action::StepBack } else { ours });
        if ![ours, with_no_count].contains(&Some(*action)) {
            differences.push(format!("{key} is {action:?} there, and {ours:?} in the table"));
        }
    }
    for Binding { action, keys, .. } in Binding::all(keymap) {
        if !keys.is_empty() && !bound.iter().any(|(key, _)| keys.contains(&key.as_str())) {
            differences.push(format!("{action:?} has none of {keys:?} there"));
        }
    }
    assert!(differences.is_empty(), "{client} differs from {keymap:?}: {differences:#?}");
}

/// The action of a client's command, whose name is in camel case with no prefix.
pub(super) fn action(command: &str, key: &str) -> Action {
    let name = match (command, key) {
        ("restore", _) => "quit",
        ("openCanvas", _) => "canvas",
        ("openWorkbench", _) => "workbench",
        ("saveAs", _) => "save",
        ("choosePattern", _) => "stamp",
        ("makeLive", _) => "drawAtCursor",
        ("kill", _) => "eraseAtCursor",
        ("play", _) => "playOrHalt",
        ("pan", "h" | "Left") => "panLeft",
        ("pan", "l" | "Right") => "panRight",
        ("pan", "k" | "Up") => "panUp",
        ("pan", "j" | "Down") => "panDown",
        _ if command.starts_with("size") => "cellSize",
        _ => command,
    };
    serde_json::from_value(json!(name))
        .unwrap_or_else(|_| panic!("{key} runs {command}, which is no action"))
}

pub(super) fn capitalized(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

pub(super) fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).and_then(|(_, rest)| rest.split_once(end)).unwrap().0
}
