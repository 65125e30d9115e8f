//! The journal, crashes, and `life-ls recover`.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::json;
use tower_lsp::lsp_types::Url;

use crate::client::{Editor, Setup, life_ls};
use crate::{BLINKER, UPRIGHT, assert_fails};

/// Plays on each file, kills the server, and starts another.
fn after_a_crash(files: &[(&str, &str)]) -> Editor {
    let mut editor = Editor::start();
    for (name, text) in files {
        let uri = editor.open(name, text);
        editor.command("life.step", &uri, json!({})).unwrap();
    }
    editor.kill_server();
    editor.beside()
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
    for (name, options, arguments) in [
        ("a.txt", json!({ "journal": false }), json!({})),
        ("a.txt", json!({}), json!({ "journal": false })),
        ("a.gpg", json!({}), json!({})),
        ("a.gpg", json!({ "managed": true }), json!({ "journal": true })),
    ] {
        let mut editor = Editor::with(Setup { options, ..Setup::default() });
        let uri = editor.open(name, BLINKER);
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

fn make_older(editor: &Editor, hours: u64) {
    let then = SystemTime::now() - Duration::from_secs(hours * 60 * 60);
    for path in [editor.journal("journal"), editor.journal("kept")].concat() {
        File::options().write(true).open(path).unwrap().set_modified(then).unwrap();
    }
}

fn names(editor: &Editor) -> Vec<String> {
    let mut names: Vec<_> =
        listing(editor).lines().map(|row| row.rsplit('/').next().unwrap().into()).collect();
    names.sort();
    names
}

#[test]
fn an_entry_goes_after_a_day_if_its_file_holds_it_and_otherwise_after_thirty() {
    let mut editor = after_a_crash(&[
        ("dos", BLINKER),
        ("drawn", BLINKER),
        ("gone", "x"),
        ("unix", "a\r\nb\n"),
        ("whole", BLINKER),
    ]);
    for (name, saved) in [
        ("dos", "\u{feff}\r\n abc\r\n\r\n"),
        ("drawn", UPRIGHT),
        ("unix", "a\nb\n"),
        ("whole", BLINKER),
        ("on", "on"),
    ] {
        fs::write(editor.path(name), saved).unwrap();
    }
    let uri = editor.open("whole", BLINKER);
    assert_eq!(editor.request("life/recoveries", json!({ "uri": uri })).unwrap(), json!([]));
    let uri = editor.open("on", "on");
    editor.command("life.start", &uri, json!({})).unwrap();
    for (hours, left) in [
        (23, &["dos", "drawn", "gone", "on", "unix", "whole"][..]),
        (25, &["drawn", "gone", "on", "unix"]),
        (29 * 24, &["drawn", "gone", "on", "unix"]),
        (31 * 24, &["on"]),
    ] {
        make_older(&editor, hours);
        assert_eq!(names(&editor), left, "after {hours} hours");
    }
    editor.command("life.keep", &uri, json!({})).unwrap();
    assert_eq!(names(&editor), ["on"], "its age counts from the end of its game");
}

#[test]
fn the_same_text_is_stored_once() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    for ending in ["life.restore", "life.keep", "life.restore"] {
        editor.command("life.step", &uri, json!({})).unwrap();
        editor.command(ending, &uri, json!({})).unwrap();
        editor.replace_all(&uri, BLINKER);
    }
    editor.sync();
    assert_eq!(names(&editor), ["a.txt"]);
}

#[test]
fn kept_entries_go_for_size_spare_ones_first_and_waiting_ones_never() {
    let mut editor = after_a_crash(&[("waiting", BLINKER)]);
    let text = |name: &str| name.repeat(30 << 20);
    fs::write(editor.path("c"), text("c")).unwrap();
    let mut keep = |name: &str| {
        let uri = Url::from_file_path(editor.path(name)).unwrap();
        editor.request("life/journal", json!({ "uri": uri, "text": text(name) })).unwrap();
        names(&editor).concat()
    };
    assert_eq!(
        ["a", "b", "c", "d", "e"].map(&mut keep),
        ["awaiting", "abwaiting", "abcwaiting", "abdwaiting", "bdewaiting"]
    );
}

#[test]
fn forgetting_deletes_entries_whose_game_is_not_on() {
    let mut editor = after_a_crash(&[("a.txt", "one"), ("b.txt", "two"), ("c.txt", "three")]);
    let uri = editor.open("on.txt", BLINKER);
    editor.command("life.start", &uri, json!({})).unwrap();
    assert!(editor.recover(&["--forget", "a.txt"]).status.success());
    assert_eq!(names(&editor), ["b.txt", "c.txt", "on.txt"]);
    assert_eq!(editor.recover(&["--forget", "a.txt"]).status.code(), Some(1));
    let told = editor.recover(&["--forget"]).stderr;
    assert_eq!(
        String::from_utf8(told).unwrap(),
        "Deleted 2 entries, and left 1 entry whose game is on.\n"
    );
    assert_eq!(names(&editor), ["on.txt"]);
}

#[test]
fn a_client_of_ours_journals_what_keep_replaces_and_declines_one_entry() {
    let crashed = after_a_crash(&[("a.txt", "one"), ("a.txt", "two")]);
    let (options, home) = (json!({ "managed": true }), crashed.home.clone());
    let mut editor = Editor::with(Setup { options, home, ..Setup::default() });
    let uri = editor.open("a.txt", "***");
    let offered = |editor: &mut Editor| {
        let entries = editor.request("life/recoveries", json!({ "uri": uri })).unwrap();
        let entries = entries.as_array().unwrap().iter();
        entries
            .filter(|entry| entry["kept"] == false)
            .map(|entry| entry["id"].clone())
            .collect::<Vec<_>>()
    };
    let ids = offered(&mut editor);
    editor.command("life.recover", &uri, json!({ "id": ids[1], "decline": true })).unwrap();
    assert_eq!(offered(&mut editor), ids[..1]);
    editor.command("life.recover", &uri, json!({ "decline": true })).unwrap();
    assert!(offered(&mut editor).is_empty());

    editor.request("life/journal", json!({ "uri": uri, "text": "three" })).unwrap();
    assert_eq!(
        (editor.recover(&["a.txt"]).stdout, offered(&mut editor).len()),
        (b"three".into(), 0)
    );
    let secret = json!({ "uri": uri.replace(".txt", ".age"), "text": "four" });
    assert_eq!(editor.request("life/journal", secret).unwrap(), json!({ "id": null }));
}

#[test]
fn a_start_that_is_cancelled_leaves_nothing_waiting() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", &"a line of text\n".repeat(2_000_000));
    let id = editor.send_command(
        "life.start",
        &uri,
        json!({ "range": editor.range(&uri, 0..5), "returnEdits": true }),
    );
    while editor.journal("lock").is_empty() {
        std::thread::yield_now();
    }
    editor.notify("$/cancelRequest", json!({ "id": id }));
    if editor.answer(&id).is_ok() {
        editor.command("life.restore", &uri, json!({})).unwrap();
    }
    while !editor.journal("lock").is_empty() {
        std::thread::yield_now();
    }
    assert_eq!((editor.journal("journal").len(), editor.journal("kept").len()), (0, 1));
}

#[cfg(unix)]
#[test]
fn a_files_name_need_not_be_utf_8() {
    use std::os::unix::ffi::OsStrExt;
    let mut editor = Editor::start();
    let name = std::ffi::OsStr::from_bytes(b"caf\xe9.txt");
    let uri = Url::from_file_path(editor.home.path().join(name)).unwrap().to_string();
    editor.open_as(&uri, "txt", BLINKER);
    editor.command("life.start", &uri, json!({})).unwrap();
    assert_eq!(
        life_ls(&editor.home).arg("recover").arg(name).output().unwrap().stdout,
        BLINKER.as_bytes()
    );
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
    let mut other = one.beside();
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
    assert_eq!(other.recover(&["a.txt"]).stdout, BLINKER.as_bytes(), "no event deletes an entry");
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
