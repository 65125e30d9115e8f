//! The table of actions against the VS Code extension's keys.

use serde_json::Value;

use super::clients::{action, assert_agrees, between, capitalized};
use super::manuals::read;
use crate::game::controller::{Action, Dialect, Keymap, Surface};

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
