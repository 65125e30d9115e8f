//! Playing on a copy, in an editor with no client of ours.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::client::{Editor, Kind, Setup};

const TEXT: &str = "above\n abc\nbelow\n";

fn showing_documents(setup: Setup) -> Editor {
    Editor::with(Setup {
        capabilities: json!({ "window": { "showDocument": { "support": true } } }),
        ..setup
    })
}

fn actions(editor: &mut Editor, uri: &str, chosen: &str) -> Vec<Value> {
    let (range, context) =
        (editor.range(uri, editor.find(uri, chosen)), json!({ "diagnostics": [] }));
    let params = json!({ "textDocument": { "uri": uri }, "range": range, "context": context });
    editor.request("textDocument/codeAction", params).unwrap().as_array().unwrap().clone()
}

/// Chooses the first action, and returns the copy that the editor is asked to show.
fn make_copy(editor: &mut Editor, uri: &str, chosen: &str) -> (String, PathBuf) {
    let first = actions(editor, uri, chosen).remove(0);
    assert_eq!(first["title"], "Life: play on a copy");
    editor.push(first["command"].as_str().unwrap(), uri, first["arguments"][0].clone()).unwrap();
    let request = editor.expect("window/showDocument");
    editor.reply(&request, json!({ "success": true }));
    let copy = request["params"]["uri"].as_str().unwrap();
    (copy.into(), Url::parse(copy).unwrap().to_file_path().unwrap())
}

fn see_it_play(editor: &mut Editor, copy: &str, text: &str) {
    editor.open_as(copy, "text", text);
    editor.wait_until(|editor| {
        editor
            .diagnostics(copy)
            .first()
            .is_some_and(|it| it["data"]["generation"].as_u64() > Some(1))
    });
}

#[test]
fn the_first_action_plays_on_a_copy_and_leaves_the_file_alone() {
    let mut editor = showing_documents(Setup::default());
    let uri = editor.open("a.txt", TEXT);
    let (copy, path) = make_copy(&mut editor, &uri, " abc\n");
    let text = fs::read_to_string(&path).unwrap();
    assert_eq!(text.trim(), "abc");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
    see_it_play(&mut editor, &copy, &text);
    editor.close(&copy);
    editor.sync();
    assert_eq!((editor.version(&uri), editor.messages()), (1, vec![]));
    assert!(!path.exists() && editor.recover(&[]).stdout.is_empty());
}

#[test]
fn a_copy_that_was_saved_into_stays() {
    let mut editor = showing_documents(Setup::default());
    let uri = editor.open("a.txt", TEXT);
    let (copy, path) = make_copy(&mut editor, &uri, " abc\n");
    see_it_play(&mut editor, &copy, &fs::read_to_string(&path).unwrap());
    editor.push("life.keep", &copy, json!({})).unwrap();
    let picture = editor.save(&copy);
    editor.close(&copy);
    editor.sync();
    assert_eq!(fs::read_to_string(&path).unwrap(), picture);
    assert!(editor.recover(&["--forget"]).status.success() && !path.exists());
}

#[test]
fn the_copy_of_a_secret_has_only_its_picture() {
    let mut editor = showing_documents(Setup::default());
    let uri = editor.open("a.gpg", TEXT);
    let (_, path) = make_copy(&mut editor, &uri, " abc\n");
    assert_eq!(fs::read_to_string(path).unwrap().trim(), "***");
}

#[cfg(unix)]
#[test]
fn a_copy_plays_behind_a_symbolic_link_and_in_another_server() {
    let mut editor = showing_documents(Setup::default());
    fs::create_dir(editor.path("elsewhere")).unwrap();
    std::os::unix::fs::symlink(editor.path("elsewhere"), editor.path("state")).unwrap();
    let uri = editor.open("a.rle", "x = 3, y = 1\n3o!\n");
    let (_, path) = make_copy(&mut editor, &uri, "3o");
    let resolved = Url::from_file_path(path.canonicalize().unwrap()).unwrap();
    let mut other = editor.beside();
    see_it_play(&mut other, resolved.as_str(), &fs::read_to_string(&path).unwrap());
    assert_eq!(other.diagnostics(resolved.as_str())[0]["data"]["population"], 3);
}

#[test]
fn the_user_is_told_when_no_server_gets_the_copy() {
    let mut editor = showing_documents(Setup::default());
    let uri = editor.open("a.txt", TEXT);
    make_copy(&mut editor, &uri, " abc\n");
    editor.be_told("The game starts once life-ls serves");
}

#[test]
fn only_an_editor_that_shows_documents_is_offered_a_copy() {
    for (kind, first) in [(Kind::Script, "Life: start"), (Kind::Helix, "Life: play on a copy")] {
        let mut editor = Editor::with(Setup { kind, ..Setup::default() });
        let uri = editor.open("a.txt", TEXT);
        assert_eq!(actions(&mut editor, &uri, " abc\n")[0]["title"], first);
    }
    let mut editor = Editor::start();
    let uri = editor.open("a.rle", "x = 3, y = 1\n3o!\n");
    editor.push("life.open", &uri, json!({})).unwrap();
    assert!(editor.be_told("Open ").contains("life-on-a_rle"));
    assert!(editor.heard.iter().all(|message| message["method"] != "window/showDocument"));
}
