//! LSP 3.17 as it is written, and the log.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::client::{Editor, Kind, Setup};
use crate::{BLINKER, UPRIGHT, assert_fails};

#[test]
fn edits_go_where_the_client_reads_them() {
    for (edits, fields) in [
        (json!({}), ["changes"]),
        (json!({ "documentChanges": false }), ["changes"]),
        (json!({ "documentChanges": true }), ["documentChanges"]),
        (json!({ "resourceOperations": ["create"] }), ["documentChanges"]),
    ] {
        let capabilities = json!({ "workspace": { "applyEdit": true, "workspaceEdit": edits } });
        let mut editor = Editor::with(Setup { capabilities, ..Setup::default() });
        let uri = editor.open("a.txt", BLINKER);
        editor.push("life.step", &uri, json!({})).unwrap();
        assert_eq!(editor.text(&uri), UPRIGHT);
        let request = editor.expect("workspace/applyEdit");
        assert!(request["params"]["edit"].as_object().unwrap().keys().eq(fields));
        editor.push("life.restore", &uri, json!({})).unwrap();
        assert_eq!(editor.text(&uri), BLINKER);
    }
}

#[test]
fn values_that_we_do_not_know_are_no_failure() {
    let capabilities = json!({ "textDocument": {
        "foldingRange": { "foldingRangeKind": { "valueSet": ["custom"] } },
        "hover": { "contentFormat": ["asciidoc", "markdown"] },
    } });
    let params = json!({ "trace": "compact", "rootUri": "not a uri" });
    let mut editor = Editor::with(Setup { capabilities, params, ..Setup::default() });
    let uri = editor.open("a.rle", "x = 3, y = 1\n3o!\n");
    let place = json!({ "textDocument": { "uri": uri }, "position": editor.position(&uri, 14) });
    assert_eq!(
        editor.request("textDocument/hover", place).unwrap()["contents"]["kind"],
        "markdown"
    );
    assert_fails(editor.request("$/unknown", json!({})), -32601, "not found");
}

#[test]
fn the_games_actions_are_literals_only_where_those_are_understood() {
    let kinds = json!({ "codeActionKind": { "valueSet": ["source"] } });
    for (support, command) in [(kinds, "/0/command/command"), (Value::Null, "/0/command")] {
        let capabilities =
            json!({ "textDocument": { "codeAction": { "codeActionLiteralSupport": support } } });
        let mut editor = Editor::with(Setup { capabilities, ..Setup::default() });
        let uri = editor.open("a.txt", BLINKER);
        let (range, context) = (editor.range(&uri, 0..5), json!({ "diagnostics": [] }));
        let params = json!({ "textDocument": { "uri": uri }, "range": range, "context": context });
        let actions = editor.request("textDocument/codeAction", params).unwrap();
        assert_eq!(actions.pointer(command).unwrap(), "life.start");
    }
}

#[test]
fn settings_come_flat_or_in_a_section_or_are_asked_for() {
    let off = json!({ "journal": false });
    for settings in [off.clone(), json!({ "life-ls": off }), Value::Null] {
        let capabilities = json!({ "workspace": { "configuration": true } });
        let mut editor = Editor::with(Setup { capabilities, ..Setup::default() });
        editor.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
        if settings.is_null() {
            let request = editor.expect("workspace/configuration");
            assert_eq!(request["params"]["items"], json!([{ "section": "life-ls" }]));
            editor.reply(&request, json!([{ "journal": false, "threads": "many" }]));
            editor.be_told("A setting is ignored");
        }
        let uri = editor.open("a.txt", BLINKER);
        editor.command("life.start", &uri, json!({})).unwrap();
        assert!(editor.journal("journal").is_empty(), "{settings}");
    }
}

#[test]
fn a_uri_comes_back_as_the_client_spelt_it() {
    for uri in ["file://", "file:///a/../é b.txt", "FILE://localhost/a.txt"] {
        let mut editor = Editor::start();
        editor.open_as(uri, "txt", BLINKER);
        editor.push("life.step", uri, json!({})).unwrap();
        assert_eq!((editor.text(uri), editor.diagnostics(uri).len()), (UPRIGHT, 1));
        assert!(editor.expect("workspace/applyEdit")["params"]["edit"]["changes"][uri].is_array());
    }
    let mut neovim = Editor::with(Setup { kind: Kind::Neovim, ..Setup::default() });
    neovim.open_as("file://", "txt", BLINKER);
    assert_fails(neovim.push("life.step", "file://", json!({})), -32803, "no name");
}

#[cfg(unix)]
#[test]
fn the_server_leaves_with_the_editors_process() {
    let mut process = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let mut editor =
        Editor::with(Setup { params: json!({ "processId": process.id() }), ..Setup::default() });
    let mut by_flag = Command::new(env!("CARGO_BIN_EXE_life-ls"))
        .args(["--stdio", &format!("--clientProcessId={}", process.id())])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    // Its answer to this shows that it has started watching.
    let mut input = by_flag.stdin.take().unwrap();
    std::io::Write::write_all(&mut input, b"Content-Length: 1\r\n\r\n{").unwrap();
    std::io::Read::read_exact(by_flag.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    process.wait().unwrap();
    assert_eq!(
        (editor.server.wait().unwrap().code(), by_flag.wait().unwrap().code()),
        (Some(1), Some(1))
    );
}

#[test]
fn the_log_names_unknown_fields_and_has_none_of_the_users_text() {
    let environment = vec![("LIFE_LS_LOG", "trace".into())];
    let mut editor = Editor::with(Setup { environment, ..Setup::default() });
    let uri = editor.open("private.txt", "confidential\nconfidential\n");
    let status = editor.push("life.step", &uri, json!({ "generation": 50, "width": 20 })).unwrap()
        ["status"]
        .take();
    assert_eq!(status["generation"], 1);
    editor.push("life.setRule", &uri, json!({ "rule": "confidential" })).unwrap_err();
    editor.push("life.stamp", &uri, json!({ "pattern": "confidential" })).unwrap_err();
    editor.replace_all(&uri, "other confidential\nlines, all confidential\n");
    editor.save(&uri);
    editor.sync();
    let log = std::fs::read_to_string(editor.path("log")).unwrap();
    assert!(
        log.contains(r#"command="life.step" fields={"generation"}"#) && log.contains("Replaced"),
        "{log}"
    );
    assert!(!log.contains("confidential") && !log.contains("private"), "{log}");
}
