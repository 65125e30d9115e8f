//! The user edits while a game is on.

use serde_json::json;

use crate::client::Editor;
use crate::{GLIDER, UPRIGHT, assert_fails};

const ABOVE: &str = "fn main() {\n";
const BODY: &str = "    let first = one();\n    let second = two();\n    first + second\n";
const BELOW: &str = "}\n";

/// A game on the body of a function, one generation in.
fn playing() -> (Editor, String) {
    let mut editor = Editor::start();
    let uri = editor.open("main.rs", &[ABOVE, BODY, BELOW].concat());
    let range = editor.range(&uri, editor.find(&uri, BODY));
    editor.command("life.step", &uri, json!({ "range": range })).unwrap();
    (editor, uri)
}

#[test]
fn typing_changes_cells_while_the_count_and_the_cells_off_screen_carry_on() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", GLIDER);
    editor.command("life.step", &uri, json!({ "generations": 100 })).unwrap();
    editor.edit(&uri, 1..1, " xyz");
    let status = editor.command("life.step", &uri, json!({})).unwrap()["status"].take();
    assert_eq!(editor.text(&uri), [UPRIGHT, "\n\n"].concat());
    assert_eq!([&status["generation"], &status["population"], &status["offscreen"]], [101, 8, 5]);
    editor.command("life.restore", &uri, json!({})).unwrap();
    assert_eq!(editor.text(&uri), GLIDER);
}

#[test]
fn the_window_follows_its_text() {
    let (mut editor, uri) = playing();
    editor.edit(&uri, ABOVE.len()..ABOVE.len(), "    // new\n");
    editor.edit(&uri, 0..0, "/// Adds.\n");
    let brace = editor.find(&uri, "}").start;
    editor.edit(&uri, brace..brace, "    end();\n");
    editor.command("life.step", &uri, json!({})).unwrap();
    assert_eq!(editor.diagnostics(&uri)[0]["range"]["start"]["line"], 3);
    let expected = ["/// Adds.\n", ABOVE, "    // new\n", BODY, "    end();\n", BELOW].concat();
    assert_eq!(editor.save(&uri), expected);
    editor.command("life.step", &uri, json!({})).unwrap();
    editor.command("life.restore", &uri, json!({})).unwrap();
    assert_eq!(editor.text(&uri), expected);
}

#[test]
fn after_an_undo_the_game_waits_and_editing_the_original_ends_it() {
    let (mut editor, uri) = playing();
    let original = [ABOVE, BODY, BELOW].concat();
    editor.replace_all(&uri, &original);
    assert_eq!(editor.command("life.step", &uri, json!({})).unwrap()["status"]["generation"], 2);
    editor.replace_all(&uri, &original);
    editor.edit(&uri, editor.find(&uri, "one"), "uno");
    assert_eq!(editor.expect("life/ended")["params"]["uri"], uri);
    assert_eq!(editor.save(&uri), original.replace("one", "uno"));
    assert!(editor.journal("journal").is_empty());
}

#[test]
fn a_checkout_ends_the_game_and_the_journal_keeps_the_original() {
    let original = [ABOVE, BODY, BELOW].concat();
    for new in
        [original.replace("two", "three"), "something else altogether, of some length\n".into()]
    {
        let (mut editor, uri) = playing();
        editor.replace_all(&uri, &new);
        editor.expect("life/ended");
        assert_fails(editor.command("life.restore", &uri, json!({})), 1, "no game");
        assert_eq!(editor.save(&uri), new);
        assert_eq!(editor.recover(&["main.rs"]).stdout, original.as_bytes());
    }
}

#[test]
fn prose_typed_into_the_picture_is_set_aside_before_a_frame_covers_it() {
    let (mut editor, uri) = playing();
    let at = editor.find(&uri, "*").start;
    editor.edit(&uri, at..at, "a thought that must not be lost");
    editor.command("life.step", &uri, json!({})).unwrap();
    let kept = std::fs::read_to_string(&editor.journal("kept")[0]).unwrap();
    assert!(kept.contains("a thought that must not be lost"));
}

#[test]
fn deleting_the_whole_window_loses_nothing() {
    let (mut editor, uri) = playing();
    editor.edit(&uri, ABOVE.len()..editor.find(&uri, "}").start, "");
    assert_eq!(editor.save(&uri), [ABOVE, BODY, BELOW].concat());
}

#[test]
fn a_whole_new_text_does_not_move_the_window_to_a_line_like_its_original() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", "one\ntwin\ntwin\nend");
    editor.command("life.start", &uri, json!({ "range": editor.range(&uri, 9..14) })).unwrap();
    editor.replace_all(&uri, "One\ntwin\n****\nend");
    editor.replace_all(&uri, "ONE\ntwin\n****\nEND");
    editor.command("life.restore", &uri, json!({})).unwrap();
    assert_eq!(editor.text(&uri), "ONE\ntwin\ntwin\nEND");
}
