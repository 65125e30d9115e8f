//! `life.keys`.

use serde_json::{Value, json};

use crate::client::Editor;
use crate::{BLINKER, R_PENTOMINO};

/// Types keys, and calls again for as long as the workbench is busy.
fn type_keys(editor: &mut Editor, uri: &str, mut arguments: Value) -> Value {
    loop {
        let result = editor.command("life.keys", uri, arguments).unwrap();
        if result["workbench"]["busy"] == false {
            return result;
        }
        arguments = json!({ "keys": "" });
    }
}

#[test]
fn a_running_game_is_carried_into_an_empty_document() {
    let mut editor = Editor::start();
    let (game, bench) = (editor.open("a.txt", R_PENTOMINO), editor.open("bench", ""));
    editor.command("life.step", &game, json!({ "generations": 1100 })).unwrap();
    let result = type_keys(
        &mut editor,
        &bench,
        json!({ "keys": "3g", "from": game, "width": 30, "height": 9 }),
    );
    assert_eq!([&result["status"]["generation"], &result["status"]["population"]], [1103, 116]);
    assert_eq!(editor.text(&bench).split('\n').count(), 9);
    assert_eq!(
        editor.command("life.status", &game, json!({})).unwrap()["status"]["generation"],
        1100
    );
}

#[test]
fn the_text_comes_back_from_under_the_workbench() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    assert_eq!(type_keys(&mut editor, &uri, json!({ "keys": "5o" }))["status"]["population"], 8);
    assert!(
        type_keys(&mut editor, &uri, json!({ "keys": ";nonsense\n" }))["workbench"]["error"]
            .is_string()
    );
    assert_eq!(editor.save(&uri), BLINKER);
    type_keys(&mut editor, &uri, json!({ "keys": "g" }));
    editor.command("life.restore", &uri, json!({})).unwrap();
    assert_eq!(editor.text(&uri), BLINKER);
}

#[test]
fn an_empty_workbench_has_its_cursor_in_the_middle() {
    let mut editor = Editor::start();
    let uri = editor.open("bench", "");
    let result = type_keys(&mut editor, &uri, json!({ "keys": "", "width": 30, "height": 9 }));
    assert_eq!(result["workbench"]["cursor"], json!({ "row": 4, "column": 15 }));
}

#[test]
fn an_endless_loop_can_be_interrupted() {
    let mut editor = Editor::start();
    let uri = editor.open("bench", "");
    let result = editor.command("life.keys", &uri, json!({ "keys": "1000000000000<lh>" })).unwrap();
    assert_eq!(result["workbench"]["busy"], true);
    let result = editor.command("life.keys", &uri, json!({ "keys": "\u{3}" })).unwrap();
    assert_eq!(result["workbench"]["busy"], false);
}
