//! The features for pattern files, and the commands behind their code actions.

use serde_json::{Value, json};

use crate::client::{Client, Editor, MANAGED, position, range};
use crate::plain::actions;
use crate::support::{GLIDER, Home, assert_holds, find};

fn open(home: &Home, editor: Editor, text: &str) -> (Client, String) {
    let (mut client, uri) = (Client::new(home, editor), home.uri("a.rle"));
    let language = if editor == Editor::Emacs { "life-ls-pattern" } else { "life-rle" };
    client.open(&uri, language, text);
    (client, uri)
}

fn edits_of(action: &Value) -> &Value {
    &action["edit"]["documentChanges"][0]["edits"]
}

#[test]
fn a_pattern_is_described_and_formatted() {
    let home = Home::new();
    let (mut client, uri) = open(&home, Editor::VsCode, &GLIDER.replace("x = 3", "x=3"));
    let mut ask = |method: &str, mut params: Value| {
        params["textDocument"] = json!({"uri": uri});
        client.request(&format!("textDocument/{method}"), params)
    };
    let hints = ask("inlayHint", json!({"range": range((0, 0), (3, 0))}));
    assert!(hints[0]["label"].as_str().unwrap().contains("glider"), "{hints}");
    // A hover does not wait for the analysis, but the hint has.
    let hover = ask("hover", json!({"position": position(2, 1)}))["contents"].take();
    assert!(hover["kind"] == "markdown" && hover["value"].as_str().unwrap().contains("spaceship"));
    find(&ask("documentSymbol", json!({})), json!({"name": "Glider", "range": {}}));
    let rules =
        ask("completion", json!({"position": position(1, 20), "context": {"triggerKind": 1}}));
    find(&rules, json!({"label": "HighLife", "textEdit": {"newText": "B36/S23"}}));
    let edits = ask("formatting", json!({"options": {"tabSize": 4, "insertSpaces": true}}));
    client.apply(&uri, &edits);
    assert_eq!(client.text(&uri), GLIDER);

    client.edit(&uri, range((2, 1), (2, 1)), "?");
    client.diagnostic(
        &uri,
        json!({"severity": 1, "source": "life-ls", "range": range((2, 1), (2, 2))}),
    );
}

#[test]
fn code_actions_keep_their_titles() {
    let home = Home::new();
    let (mut client, uri) = open(&home, Editor::VsCode, GLIDER);
    let offered = actions(&mut client, &uri, range((2, 0), (2, 0)));
    for (title, name, arguments) in [
        ("play this pattern", "life.open", json!({"uri": uri, "position": {}, "canvas": false})),
        ("play this pattern on the canvas", "life.open", json!({"canvas": true})),
        ("advance N generations…", "life.advance", json!({"uri": uri, "position": {}})),
        ("advance 10 generations", "life.advance", json!({"generations": 10})),
        ("advance 100 generations", "life.advance", json!({"generations": 100})),
        ("advance 1000 generations", "life.advance", json!({"generations": 1000})),
    ] {
        let command = json!({"command": name, "arguments": [arguments]});
        let action = find(&offered, json!({"title": format!("Life: {title}"), "command": command}));
        // VS Code asks for a number where there is none.
        let count = action["command"]["arguments"][0].get("generations");
        assert_eq!(count, arguments.get("generations"), "{title}");
    }
    for (title, before, end) in [
        ("advance 1 generation", GLIDER, "obo$b2o$bo!\n"),
        ("rotate clockwise", GLIDER, "o$obo$2o!\n"),
        ("rotate anticlockwise", GLIDER, "b2o$obo$2bo!\n"),
        ("flip left to right", GLIDER, "bo$o$3o!\n"),
        ("flip top to bottom", GLIDER, "3o$2bo$bo!\n"),
        ("trim", "x = 5, y = 1, rule = B3/S23\n2b3o!\n", "\n3o!\n"),
        ("convert to a picture", GLIDER, ".O.\n..O\nOOO\n"),
        ("convert to RLE", "!Name: Glider\n.O.\n..O\nOOO\n", "bo$2bo$3o!\n"),
    ] {
        client.replace(&uri, before);
        let offered = actions(&mut client, &uri, range((1, 0), (1, 0)));
        let wanted = json!({"title": format!("Life: {title}"), "kind": "refactor.rewrite"});
        let action = client.request("codeAction/resolve", find(&offered, wanted).clone());
        client.apply(&uri, edits_of(&action));
        assert!(client.text(&uri).ends_with(end), "{title}: {}", client.text(&uri));
    }
}

#[test]
fn open_sends_a_managed_client_the_pattern() {
    let home = Home::new();
    for (editor, canvas) in MANAGED.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (mut client, uri) = (Client::new(&home, editor), home.uri("notes.md"));
        client.open(&uri, "markdown", &format!("Prose.\n\n```rle\n{GLIDER}```\n"));
        let result = client.command(
            "life.open",
            &uri,
            json!({"position": position(5, 0), "canvas": canvas}),
        );
        assert_holds(&result, json!({"edits": []}));
        client.expect(json!({"method": "life/open", "params": {"text": GLIDER, "canvas": canvas}}));
    }
}

#[test]
fn advance_rewrites_the_pattern() {
    let home = Home::new();
    let (mut client, uri) = open(&home, Editor::VsCode, GLIDER);
    client.command("life.advance", &uri, json!({"position": position(0, 0)}));
    assert!(client.text(&uri).ends_with("obo$b2o$bo!\n"));
    // A code action's command goes through VS Code's language client, and so has its edits pushed.
    let (mut client, uri) = open(&home, Editor::VsCode, GLIDER);
    let arguments = json!({"uri": uri, "position": position(0, 0), "generations": "5"});
    client.request(
        "workspace/executeCommand",
        json!({"command": "life.advance", "arguments": [arguments]}),
    );
    client.expect_text(&uri, &GLIDER.replace("bo$2bo$3o", "obo$b2o$bo"));
}

#[test]
fn a_game_on_a_pattern_file_has_the_cells_of_its_format() {
    let home = Home::new();
    let (mut client, uri) = open(&home, Editor::Emacs, GLIDER);
    let result = client.command("life.start", &uri, json!({"journal": false}));
    assert_holds(&result, json!({"status": {"population": 5, "offscreen": 0}}));
    client.command("life.restore", &uri, json!({}));
    assert_eq!(client.text(&uri), GLIDER);
}
