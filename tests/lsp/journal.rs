//! The journal, crashes, and `life-ls recover`.

use std::fs::{self, File};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::client::{Editor, Setup};
use crate::{BLINKER, UPRIGHT, assert_fails};

fn beside(editor: &Editor) -> Editor {
    Editor::with(Setup { home: Arc::clone(&editor.home), ..Setup::default() })
}

/// Plays on each file, kills the server, and starts another.
fn after_a_crash(files: &[(&str, &str)]) -> Editor {
    let mut editor = Editor::start();
    for (name, text) in files {
        let uri = editor.open(name, text);
        editor.command("life.step", &uri, json!({})).unwrap();
    }
    beside(&editor)
}

fn listing(editor: &Editor) -> String {
    String::from_utf8(editor.recover(&[]).stdout).unwrap()
}

#[test]
fn the_original_is_in_the_journal_before_the_first_edit_and_stays_there() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    let id = editor.send_command("life.start", &uri, json!({ "returnEdits": true }));
    let edits = editor.answer(&id).unwrap()["edits"].take();
    assert_eq!(editor.recover(&["a.txt"]).stdout, BLINKER.as_bytes());
    assert!(listing(&editor).contains("playing"));
    #[cfg(unix)]
    {
        let metadata = fs::metadata(&editor.journal("journal")[0]).unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&metadata) & 0o777, 0o600);
    }
    editor.apply(&uri, &edits);
    editor.push("life.restore", &uri, json!({})).unwrap();
    assert!(listing(&editor).contains("kept"));
    assert_eq!(editor.recover(&["a.txt"]).stdout, BLINKER.as_bytes());
}

#[test]
fn secrets_stay_out_of_the_journal() {
    for (options, arguments) in
        [(json!({ "journal": false }), json!({})), (json!({}), json!({ "journal": false }))]
    {
        let mut editor = Editor::with(Setup { options, ..Setup::default() });
        let uri = editor.open("a.gpg", BLINKER);
        editor.command("life.start", &uri, arguments).unwrap();
        editor.edit(&uri, 2..2, "a passphrase typed into the picture");
        editor.command("life.step", &uri, json!({})).unwrap();
        editor.command("life.keep", &uri, json!({})).unwrap();
        assert!(!editor.path("state").exists());
    }
}

#[test]
fn with_no_journal_to_write_to_no_game_starts() {
    let mut editor = Editor::start();
    fs::write(editor.path("state"), "a file is in the way").unwrap();
    let uri = editor.open("a.txt", BLINKER);
    assert_fails(
        editor.push("life.start", &uri, json!({})),
        -32803,
        "cannot be kept in the journal",
    );
    assert_eq!(editor.text(&uri), BLINKER);
}

#[cfg(target_os = "linux")]
#[test]
fn a_journal_that_fills_up_half_way_starts_no_game_and_leaves_no_file() {
    let mut editor = Editor::start();
    let limit = std::process::Command::new("prlimit")
        .arg(format!("--pid={}", editor.server.id()))
        .arg("--fsize=4096")
        .status();
    assert!(limit.unwrap().success());
    let uri = editor.open("a.txt", &BLINKER.repeat(2000));
    assert_fails(
        editor.push("life.start", &uri, json!({})),
        -32803,
        "cannot be kept in the journal",
    );
    assert_eq!(editor.version(&uri), 1);
    assert_eq!(fs::read_dir(editor.path("state/life-ls")).unwrap().count(), 0);
}

#[test]
fn reopening_a_file_after_a_crash_offers_the_original() {
    for name in ["a.txt", "renamed.txt"] {
        let mut editor = after_a_crash(&[("a.txt", BLINKER)]);
        assert!(listing(&editor).contains("waiting"));
        let uri = editor.open(name, UPRIGHT);
        let question = editor.expect("window/showMessageRequest");
        assert_eq!(editor.diagnostics(&uri)[0]["severity"], 2);
        editor.reply(&question, question["params"]["actions"][0].clone());
        editor.wait_until(|editor| editor.text(&uri) == BLINKER);
        editor.sync();
        assert_eq!(editor.journal("journal").len(), 1, "it is not saved yet");
        editor.save(&uri);
        editor.sync();
        assert!(editor.journal("journal").is_empty() && editor.diagnostics(&uri).is_empty());
    }
}

#[test]
fn a_declined_entry_is_kept_and_not_offered_again() {
    let mut editor = after_a_crash(&[("a.txt", BLINKER)]);
    let uri = editor.open("a.txt", UPRIGHT);
    editor.expect("window/showMessageRequest");
    editor.command("life.recover", &uri, json!({ "decline": true })).unwrap();
    assert!(editor.journal("journal").is_empty() && editor.diagnostics(&uri).is_empty());
    editor.command("life.recover", &uri, json!({})).unwrap();
    assert_eq!(editor.text(&uri), BLINKER);
}

#[test]
fn an_entry_goes_when_its_file_turns_out_whole_or_after_thirty_days() {
    let mut editor = after_a_crash(&[("whole.txt", BLINKER), ("old.txt", "old")]);
    fs::write(editor.path("whole.txt"), BLINKER).unwrap();
    let uri = editor.open("whole.txt", BLINKER);
    assert_eq!(editor.request("life/recoveries", json!({ "uri": uri })).unwrap(), json!([]));
    let [old] = &editor.journal("journal")[..] else { panic!("one entry should be left") };
    for (days, is_listed) in [(29, true), (31, false)] {
        let then = SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60);
        File::options().write(true).open(old).unwrap().set_modified(then).unwrap();
        assert_eq!(listing(&editor).contains("old.txt"), is_listed);
    }
}

#[test]
fn an_entry_stays_while_its_text_is_only_in_the_editor() {
    let mut editor = after_a_crash(&[("a.txt", BLINKER)]);
    fs::write(editor.path("a.txt"), UPRIGHT).unwrap();
    let uri = editor.open("a.txt", BLINKER);
    assert_eq!(editor.request("life/recoveries", json!({ "uri": uri })).unwrap(), json!([]));
    assert_eq!(editor.recover(&["a.txt"]).stdout, BLINKER.as_bytes());
}

#[test]
fn two_editors_on_one_file_each_have_their_entry() {
    let mut one = Editor::start();
    let mut other = beside(&one);
    let uri = one.open("a.txt", BLINKER);
    one.command("life.step", &uri, json!({})).unwrap();
    other.open("a.txt", BLINKER);
    assert_eq!(other.request("life/recoveries", json!({ "uri": uri })).unwrap(), json!([]));
    other.command("life.step", &uri, json!({})).unwrap();
    other.push("life.restore", &uri, json!({})).unwrap();
    drop(one);
    let entries = other.request("life/recoveries", json!({})).unwrap();
    let entry =
        other.request("life/recovery", json!({ "id": entries[0]["id"], "discard": true })).unwrap();
    assert_eq!(entry["text"], BLINKER);
    assert!(other.journal("journal").is_empty());
}

#[test]
fn a_damaged_entry_hides_no_other() {
    let editor = after_a_crash(&[("a.txt", "one"), ("b.txt", "two"), ("c.txt", "three")]);
    for path in editor.journal("journal") {
        let entry = fs::read_to_string(&path).unwrap();
        match entry.lines().last().unwrap() {
            "one" => fs::write(path, b"\xff\0 no entry").unwrap(),
            "two" => fs::write(path, &entry[..entry.len() - 1]).unwrap(),
            _ => {}
        }
    }
    let stderr = |arguments| String::from_utf8(editor.recover(arguments).stderr).unwrap();
    assert!(listing(&editor).contains("c.txt") && stderr(&[]).contains("cannot read"));
    assert!(stderr(&["b.txt"]).contains("its text is damaged"));
    assert_eq!(editor.recover(&["c.txt"]).stdout, b"three");
}

/// These bytes are what users have stored. They must open in every later release.
#[test]
fn format_1_opens() {
    let editor = Editor::start();
    let entry = "life-ls journal 1\n\
        {\"uri\":\"untitled:1\",\"time\":1798156800000,\"window\":{\"start\":0,\"end\":9},\"crc32\":3421780262}\n\
        123456789";
    fs::create_dir_all(editor.path("state/life-ls")).unwrap();
    fs::write(editor.path("state/life-ls/abc.journal"), entry).unwrap();
    assert_eq!(listing(&editor), "abc  2026-12-25T00:00:00Z  waiting  untitled:1\n");
    assert_eq!(editor.recover(&["abc"]).stdout, b"123456789");
}
