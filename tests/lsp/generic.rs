//! Editors with no client of ours: actions, lenses, pushed frames and saves.

use serde_json::{Value, json};

use crate::client::{Editor, OnEdit, Setup};
use crate::{BLINKER, FLAT, GLIDER, UPRIGHT};

fn actions(
    editor: &mut Editor,
    uri: &str,
    span: std::ops::Range<usize>,
    trigger: Option<u8>,
) -> Vec<Value> {
    let context = json!({ "diagnostics": [], "triggerKind": trigger });
    let params = json!({ "textDocument": { "uri": uri }, "range": editor.range(uri, span), "context": context });
    let actions = editor.request("textDocument/codeAction", params).unwrap();
    actions.as_array().unwrap().clone()
}

fn lenses(editor: &mut Editor, uri: &str) -> Vec<Value> {
    let lenses =
        editor.request("textDocument/codeLens", json!({ "textDocument": { "uri": uri } })).unwrap();
    lenses.as_array().unwrap().iter().map(|lens| lens["command"].clone()).collect()
}

fn titles(commands: &[Value]) -> String {
    let titles =
        commands.iter().map(|command| command["title"].as_str().unwrap().replace("Life: ", ""));
    titles.collect::<Vec<_>>().join(", ")
}

fn run(editor: &mut Editor, uri: &str, command: &Value) {
    editor
        .push(command["command"].as_str().unwrap(), uri, command["arguments"][0].clone())
        .unwrap();
}

fn generation(editor: &Editor, uri: &str) -> Option<u64> {
    editor.diagnostics(uri).first()?["data"]["generation"].as_u64()
}

#[test]
fn ordinary_code_is_left_alone() {
    let mut editor = Editor::start();
    let uri = editor.open("a.c", "int x = 3, y = 3;\n/*\n ***\n */\n");
    assert_eq!(titles(&actions(&mut editor, &uri, 0..9, Some(2))), "");
    assert_eq!(titles(&actions(&mut editor, &uri, 4..5, None)), "");
    assert_eq!(titles(&lenses(&mut editor, &uri)), "");
    assert_eq!(editor.heard, [] as [Value; 0]);
}

#[test]
fn actions_and_lenses_play_a_whole_game() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", &["top\n", BLINKER].concat());
    let offered = actions(&mut editor, &uri, 4..4 + BLINKER.len(), None);
    assert_eq!(titles(&offered), "start, step");
    run(&mut editor, &uri, &offered[1]);
    assert_eq!(editor.text(&uri), ["top\n", UPRIGHT].concat());
    let offered = actions(&mut editor, &uri, 0..0, Some(1));
    assert_eq!(titles(&offered), "step, play, halt, restore text, keep picture, step back");
    assert_eq!(lenses(&mut editor, &uri), offered);
    run(&mut editor, &uri, &offered[3]);
    assert_eq!(editor.text(&uri), ["top\n", BLINKER].concat());
    assert_eq!(titles(&lenses(&mut editor, &uri)), "");
}

#[test]
fn a_managed_client_gets_no_game_actions() {
    let mut editor =
        Editor::with(Setup { options: json!({ "managed": true }), ..Setup::default() });
    let uri = editor.open("a.txt", BLINKER);
    assert_eq!(titles(&actions(&mut editor, &uri, 0..5, Some(1))), "");
    assert_eq!(editor.capabilities["textDocumentSync"]["willSaveWaitUntil"], false);
}

#[test]
fn play_pushes_frames_until_it_is_halted() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    editor.push("life.play", &uri, json!({ "fps": 200, "generations": 3 })).unwrap();
    editor.wait_until(|editor| generation(editor, &uri) >= Some(30));
    let halted = editor.push("life.halt", &uri, json!({})).unwrap()["status"]["generation"]
        .as_u64()
        .unwrap();
    assert_eq!(halted % 3, 0);
    assert_eq!(editor.text(&uri), [FLAT, UPRIGHT][halted as usize % 2]);
    std::thread::sleep(std::time::Duration::from_millis(50));
    assert_eq!(
        editor.push("life.status", &uri, json!({})).unwrap()["status"]["generation"],
        halted
    );
}

#[test]
fn an_edit_that_is_not_taken_halts_the_game_at_the_frame_shown() {
    let try_one = |on_edit| {
        let mut editor = Editor::start();
        let uri = editor.open("a.txt", BLINKER);
        editor.push("life.play", &uri, json!({ "fps": 200 })).unwrap();
        editor.wait_until(|editor| editor.text(&uri) == UPRIGHT);
        editor.on_edit = on_edit;
        let message = editor.expect("window/showMessage");
        assert_eq!(message["params"]["message"], "Life halted: the editor did not take a frame.");
        assert_eq!(generation(&editor, &uri).unwrap() % 2, 1);
        editor.on_edit = OnEdit::Apply;
        editor.push("life.step", &uri, json!({})).unwrap();
        assert_eq!(editor.text(&uri), FLAT);
        editor.push("life.restore", &uri, json!({})).unwrap();
        assert_eq!(editor.text(&uri), BLINKER);
    };
    std::thread::scope(|scope| {
        for on_edit in [OnEdit::Refuse, OnEdit::Fail, OnEdit::Skip, OnEdit::Hold] {
            scope.spawn(move || try_one(on_edit));
        }
    });
}

#[test]
fn a_refused_restore_leaves_the_game_on() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    editor.push("life.step", &uri, json!({})).unwrap();
    editor.on_edit = OnEdit::Refuse;
    _ = editor.push("life.restore", &uri, json!({}));
    assert!(
        editor.expect("window/showMessage")["params"]["message"]
            .to_string()
            .contains("restore it again")
    );
    assert_eq!((generation(&editor, &uri), editor.journal("journal").len()), (Some(1), 1));
    editor.on_edit = OnEdit::Apply;
    editor.push("life.restore", &uri, json!({})).unwrap();
    assert_eq!(editor.text(&uri), BLINKER);
}

#[test]
fn a_save_during_play_writes_the_original() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", GLIDER);
    for _ in 0..10 {
        editor.push("life.play", &uri, json!({ "fps": 1000, "edges": "wrap" })).unwrap();
        editor.heard.clear();
        editor.expect("workspace/applyEdit");
        assert_eq!(editor.save(&uri), GLIDER);
    }
}

#[test]
fn a_save_writes_the_original_over_a_frame_that_is_not_yet_reported() {
    for (text, arguments) in [
        ("one\ntwo", json!({})),
        ("one\ntwo\n", json!({ "height": 5 })),
        ("a😀b\nc\n", json!({ "rectangle": true, "columns": [0, 3] })),
    ] {
        let mut editor = Editor::start();
        let (uri, mut arguments) = (editor.open("a.txt", text), arguments);
        arguments["range"] = editor.range(&uri, 0..text.len());
        editor.on_edit = OnEdit::Hold;
        editor.send_command("life.start", &uri, arguments);
        let frame = editor.expect("workspace/applyEdit");
        let params = json!({ "textDocument": { "uri": uri }, "reason": 1 });
        let edits = editor.request("textDocument/willSaveWaitUntil", params).unwrap();
        editor.on_edit = OnEdit::Apply;
        editor.take_edit(&frame);
        assert_ne!(editor.text(&uri), text);
        editor.apply(&uri, &edits);
        assert_eq!(editor.text(&uri), text);
        editor.push("life.step", &uri, json!({})).unwrap();
        editor.push("life.restore", &uri, json!({})).unwrap();
        assert_eq!(editor.text(&uri), text);
    }
}

#[test]
fn a_command_is_answered_while_the_editor_holds_back_a_change() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    editor.on_edit = OnEdit::Skip;
    editor.send_command("life.step", &uri, json!({}));
    let frame = editor.expect("workspace/applyEdit");
    let restore = editor.send_command("life.restore", &uri, json!({}));
    assert_eq!(editor.answer(&restore).unwrap()["status"]["generation"], 1);
    editor.on_edit = OnEdit::Apply;
    editor.apply(&uri, &frame["params"]["edit"]["documentChanges"][0]["edits"]);
    assert_eq!(editor.text(&uri), UPRIGHT);
    editor.wait_until(|editor| editor.text(&uri) == BLINKER);
}

#[test]
fn the_diagnostic_is_published_again_once_its_frame_is_in_place() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    editor.push("life.step", &uri, json!({})).unwrap();
    let methods: Vec<_> =
        editor.heard.iter().filter_map(|message| message["method"].as_str()).collect();
    assert!(methods.ends_with(&["workspace/applyEdit", "textDocument/publishDiagnostics"]));
}

#[test]
fn after_saving_the_picture_the_user_is_told_where_the_original_is() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    editor.push("life.step", &uri, json!({})).unwrap();
    editor.notify("textDocument/didSave", json!({ "textDocument": { "uri": uri } }));
    assert!(
        editor.expect("window/showMessage")["params"]["message"]
            .to_string()
            .contains("life-ls recover")
    );
    editor.push("life.restore", &uri, json!({})).unwrap();
    assert_eq!(editor.journal("journal").len(), 1, "the disk still holds the picture");
    editor.save(&uri);
    editor.sync();
    assert!(editor.journal("journal").is_empty());
}
