//! The server in an editor with no client of ours: pushed edits, code actions and lenses.

use serde_json::{Value, json};

use crate::client::{Client, Editor, position, range};
use crate::support::{GLIDER, Home, assert_holds, find};

const TEXT: &str = "\nabc\n\n";
const ROW: &str = "\n***\n\n";
const COLUMN: &str = " *\n *\n *\n";

fn open(home: &Home, name: &str, text: &str) -> (Client, String) {
    let (mut client, uri) = (Client::new(home, Editor::Plain), home.uri(name));
    home.write(name, text);
    client.open(&uri, "text", text);
    (client, uri)
}

pub fn actions(client: &mut Client, uri: &str, range: Value) -> Value {
    let context = json!({"diagnostics": [], "triggerKind": 1});
    let params = json!({"textDocument": {"uri": uri}, "range": range, "context": context});
    client.request("textDocument/codeAction", params)
}

/// Runs the command of the code action with this title.
pub fn choose(client: &mut Client, uri: &str, title: &str) -> Value {
    let offered = actions(client, uri, range((0, 0), (0, 0)));
    let command = &find(&offered, json!({"title": title}))["command"];
    let params = json!({"command": command["command"], "arguments": command["arguments"]});
    client.request("workspace/executeCommand", params)
}

#[test]
fn each_way_to_start_the_server_works_and_it_leaves_when_told() {
    let home = Home::new();
    for arguments in ["", "--stdio", "serve", "serve --stdio"] {
        let mut client = Client::start(&home, arguments, Editor::VsCode, Editor::VsCode.greeting());
        client.notify("$/setTrace", json!({"value": "off"}));
        assert_eq!(client.request("shutdown", Value::Null), Value::Null);
        client.notify("exit", Value::Null);
        assert_eq!(client.exit_status(), Some(0), "{arguments}");
    }
    let mut client = Client::new(&home, Editor::Plain);
    client.end_input();
    assert!(client.exit_status().is_some());
}

#[test]
fn code_actions_play_a_game() {
    let home = Home::new();
    let (mut client, uri) = open(&home, "a.txt", TEXT);
    let selection = range((1, 0), (2, 0));
    let offered = actions(&mut client, &uri, selection.clone());
    for (title, name) in [("Life: start", "life.start"), ("Life: step", "life.step")] {
        let command = json!({"command": name, "arguments": [{"uri": uri, "range": selection}]});
        find(&offered, json!({"title": title, "kind": "source.life", "command": command}));
    }
    for (title, generation, text) in [
        ("Life: start", 0, ROW),
        ("Life: step", 1, COLUMN),
        ("Life: step back", 0, ROW),
        ("Life: restore text", 0, TEXT),
        ("Life: step", 1, COLUMN),
        ("Life: keep picture", 1, COLUMN),
    ] {
        let result = choose(&mut client, &uri, title);
        assert_holds(&result, json!({"status": {"generation": generation}}));
        client.expect_text(&uri, text);
    }
    assert_eq!(client.refusal("life.status", &uri, json!({})), 1);
}

#[test]
fn a_game_has_lenses_and_a_save_gets_the_original() {
    let home = Home::new();
    let (mut client, uri) = open(&home, "a.txt", TEXT);
    client.command("life.start", &uri, json!({}));
    client.expect_text(&uri, ROW);
    let lenses = client.request("textDocument/codeLens", json!({"textDocument": {"uri": uri}}));
    let offered = actions(&mut client, &uri, range((0, 0), (0, 0)));
    for (title, name) in [
        ("Life: step", "life.step"),
        ("Life: step back", "life.step"),
        ("Life: play", "life.play"),
        ("Life: halt", "life.halt"),
        ("Life: restore text", "life.restore"),
        ("Life: keep picture", "life.keep"),
    ] {
        let command = json!({"title": title, "command": name, "arguments": [{"uri": uri}]});
        find(&lenses, json!({"range": {"start": position(0, 0)}, "command": command}));
        find(&offered, json!({"title": title, "command": command}));
    }
    let save = json!({"textDocument": {"uri": uri}, "reason": 1});
    let edits = client.request("textDocument/willSaveWaitUntil", save);
    client.apply(&uri, &edits);
    assert_eq!(client.text(&uri), TEXT);
}

#[test]
fn play_pushes_frames() {
    let home = Home::new();
    let (mut client, uri) = open(&home, "a.txt", TEXT);
    client.command("life.play", &uri, json!({"fps": 100, "generations": 3, "rule": "HighLife"}));
    client.expect_text(&uri, COLUMN);
    client.expect_text(&uri, ROW);
    let status = client.command("life.halt", &uri, json!({}))["status"].take();
    let generation = status["generation"].as_u64().unwrap();
    assert!(
        generation >= 6 && generation.is_multiple_of(3) && status["rule"] == "B36/S23",
        "{status}"
    );
    client.command("life.restore", &uri, json!({}));
    client.expect_text(&uri, TEXT);
}

#[test]
fn a_pattern_is_played_in_a_copy() {
    let home = Home::new();
    let (mut client, uri) = open(&home, "a.rle", GLIDER);
    choose(&mut client, &uri, "Life: play this pattern");
    let shown = client.expect(json!({"method": "window/showDocument"}));
    let copy = shown["params"]["uri"].as_str().unwrap();
    let text = std::fs::read_to_string(copy.strip_prefix("file://").unwrap()).unwrap();
    client.open(copy, "text", &text);
    client.diagnostic(copy, json!({"data": {"population": 5}}));
    assert_eq!(client.text(&uri), GLIDER);
}
