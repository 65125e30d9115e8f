//! The table of actions against the keys that the editors' clients bind.

use serde_json::{Value, json};

use super::manuals::{keys_named, read};
use crate::game::controller::{Action, Binding, Dialect, Keymap, Surface};

/// Each key that the client binds must mean the same in the table, and each action that has a key
/// in the table must have one in the client.
fn assert_agrees(client: &str, bound: &[(String, Action)], keymap: Keymap) {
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
fn action(command: &str, key: &str) -> Action {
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

fn capitalized(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).and_then(|(_, rest)| rest.split_once(end)).unwrap().0
}

/// The keys in a piece of Emacs Lisp, without those of the mouse.
fn lisp_keys(lisp: &str) -> Vec<String> {
    let mut keys = Vec::new();
    for string in lisp.split('"').skip(1).step_by(2) {
        keys.extend(match string {
            " " => keys_named("SPC"),
            "\\d" => keys_named("DEL"),
            _ => keys_named(string.trim_start_matches('\\')),
        });
    }
    let named = ["left", "right", "up", "down", "escape"].into_iter();
    keys.extend(named.filter(|name| lisp.contains(&format!("[{name}]"))).map(capitalized));
    keys
}

fn emacs_bindings(file: &str, map: &str) -> Vec<(String, Action)> {
    let source = read(&format!("editors/emacs/{file}"));
    let (mut bound, mut listed) = (Vec::new(), Vec::new());
    for line in between(&source, &format!("(defvar {map}\n"), "\n    map)").lines() {
        if line.contains("(dolist (key") {
            listed = lisp_keys(line);
        }
        let Some((_, arguments)) = line.split_once("(define-key map ") else { continue };
        let (key, command) = arguments.rsplit_once(' ').unwrap();
        let command = command.trim_matches(['#', '\'', ')']);
        if command == "digit-argument" {
            bound.extend((0..10).map(|digit| (digit.to_string(), Action::Digit)));
        }
        let command = command.replace("life-ls-canvas-", "").replace("life-ls-", "");
        for key in if key == "key" { listed.clone() } else { lisp_keys(key) } {
            let (first, rest) = command.split_once('-').unwrap_or((&command, ""));
            let name =
                first.to_owned() + &rest.split_terminator('-').map(capitalized).collect::<String>();
            bound.push((key.clone(), action(&name, &key)));
        }
    }
    bound
}

#[test]
fn emacs_binds_the_keys_of_the_table() {
    for (file, map, surface) in [
        ("life-ls-text.el", "life-ls-prompt-map", Surface::Text),
        ("life-ls-canvas.el", "life-ls-canvas-mode-map", Surface::Canvas),
    ] {
        let bound =
            [emacs_bindings("life-ls-game.el", "life-ls-game-map"), emacs_bindings(file, map)]
                .concat();
        assert_agrees(map, &bound, Keymap { dialect: Dialect::Emacs, surface });
    }
}

#[test]
fn vs_code_binds_the_keys_of_the_table_on_text() {
    let manifest: Value = serde_json::from_str(&read("editors/vscode/package.json")).unwrap();
    let binding = |binding: &Value| {
        let key = match binding["key"].as_str().unwrap() {
            "shift+=" | "numpad_add" => "+".into(),
            "numpad_subtract" => "-".into(),
            "shift+k" => "K".into(),
            "shift+/" => "?".into(),
            key if key.len() > 1 => capitalized(key),
            key => key.into(),
        };
        let action =
            action(binding["command"].as_str().unwrap().trim_start_matches("life-ls."), &key);
        (key, action)
    };
    let bound: Vec<_> =
        manifest["contributes"]["keybindings"].as_array().unwrap().iter().map(binding).collect();
    assert_agrees(
        "package.json",
        &bound,
        Keymap { dialect: Dialect::Vscode, surface: Surface::Text },
    );
}

#[test]
fn vs_code_binds_the_keys_of_the_table_on_the_canvas() {
    let page = read("editors/vscode/webview/page.ts");
    let entries = |table: &str| {
        let lines = between(&page, &format!("const {table}"), "};").lines().skip(1);
        lines.map(|line| line.trim().split_once(": ").unwrap())
    };
    let mut bound = Vec::new();
    for (key, command) in entries("KEYS") {
        let key = key.trim_matches('"').replace(' ', "Space");
        bound.push((key.clone(), action(command.trim_matches(['"', ',']), &key)));
    }
    for (arrow, _) in entries("ARROWS") {
        let key = arrow.trim_start_matches("Arrow");
        bound.extend([
            (key.into(), Action::MoveCursor),
            (format!("Shift+{key}"), action("pan", key)),
        ]);
    }
    assert_agrees("page.ts", &bound, Keymap { dialect: Dialect::Vscode, surface: Surface::Canvas });
}
