//! Bad messages get an error, and the server carries on.

use serde_json::{Value, json};

use crate::client::Editor;
use crate::{BLINKER, UPRIGHT, assert_fails};

#[test]
fn a_game_outlives_messages_that_cannot_be_read() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    editor.command("life.start", &uri, json!({})).unwrap();
    let deep = "[".repeat(100_000);
    for (body, id, code, words) in [
        (&b"{ not json"[..], Value::Null, -32700, "not JSON"),
        (b"", Value::Null, -32700, "not JSON"),
        (deep.as_bytes(), Value::Null, -32700, "not JSON"),
        (b"[1, 2]", Value::Null, -32600, "no JSON-RPC request"),
        (br#"{"jsonrpc":"2.0","id":"a","method":5}"#, json!("a"), -32600, "no JSON-RPC request"),
        (br#"{"jsonrpc":"2.0","id":"b","method":"\ud800"}"#, json!("b"), -32700, "lone surrogate"),
        (
            b"{\"jsonrpc\":\"2.0\",\"id\":\"c\",\"method\":\"\xff\"}",
            json!("c"),
            -32700,
            "not UTF-8",
        ),
    ] {
        editor.write_body(body);
        assert_fails(editor.answer(&id), code, words);
    }
    for length in ["268435457", "99999999999999999999999", "-1"] {
        editor.write(format!("Content-Length: {length}\r\n\r\n{{\"its\": \"body\"}}").as_bytes());
        assert_fails(editor.answer(&Value::Null), -32700, "256 MiB");
    }
    editor.write_body(br#"{"jsonrpc":"2.0","id":404,"result":null}"#);
    editor.command("life.step", &uri, json!({})).unwrap();
    assert_eq!(editor.text(&uri), UPRIGHT);
}

#[test]
fn wrong_calls_get_an_error() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    editor.command("life.start", &uri, json!({})).unwrap();
    for (command, arguments, words) in [
        ("life.dance", json!([{ "uri": uri }]), "unknown command"),
        ("life.step", json!([]), "one argument"),
        ("life.step", json!([uri]), "one argument"),
        ("life.step", json!([{}]), "uri"),
        ("life.step", json!([{ "uri": 7 }]), "uri"),
        ("life.step", json!([{ "uri": uri, "generations": 1.5 }]), "generations"),
        ("life.step", json!([{ "uri": uri, "range": "all" }]), "range"),
        ("life.play", json!([{ "uri": uri, "fps": 0 }]), "fps"),
        ("life.setRule", json!([{ "uri": uri }]), "rule is missing"),
        ("life.setCell", json!([{ "uri": uri, "x": 1 }]), "x and y"),
        (
            "life.setCell",
            json!([{ "uri": uri, "position": { "line": 70, "character": 0 } }]),
            "out of range",
        ),
        (
            "life.setCell",
            json!([{ "uri": uri, "position": { "line": 0, "character": 900 } }]),
            "outside",
        ),
    ] {
        let params = json!({ "command": command, "arguments": arguments });
        assert_fails(editor.request("workspace/executeCommand", params), -32602, words);
    }
    assert_fails(editor.request("workspace/executeCommand", json!(3)), -32602, "invalid type");
    assert_fails(editor.request("life/dance", json!({})), -32601, "not found");
    editor.command("life.step", &uri, json!({})).unwrap();
    assert_eq!(editor.text(&uri), UPRIGHT);
}

#[test]
fn no_game_starts_on_lines_with_a_lone_surrogate() {
    let mut editor = Editor::start();
    let document = r#"{"uri":"untitled:1","languageId":"c","version":1,"text":"a\ud800\nbcd\n"}"#;
    let message = format!(
        r#"{{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{{"textDocument":{document}}}}}"#
    );
    editor.write_body(message.as_bytes());
    assert_fails(editor.command("life.start", "untitled:1", json!({})), -32803, "lone surrogate");
    let position = json!({ "line": 1, "character": 0 });
    let result = editor.command(
        "life.start",
        "untitled:1",
        json!({ "range": { "start": position, "end": position } }),
    );
    assert_eq!(result.unwrap()["edits"][0]["newText"], "***\n");
}

#[test]
fn the_server_leaves_on_exit_and_at_the_end_of_input() {
    for (farewell, code) in [(&["shutdown", "exit"][..], 0), (&["exit"], 1), (&[], 0)] {
        let mut editor = Editor::start();
        let uri = editor.open("a.txt", BLINKER);
        editor.push("life.play", &uri, json!({})).unwrap();
        for &method in farewell {
            match method {
                "shutdown" => assert_eq!(editor.request(method, Value::Null).unwrap(), Value::Null),
                _ => editor.notify(method, Value::Null),
            }
        }
        editor.input.take_if(|_| farewell.is_empty());
        assert_eq!(editor.server.wait().unwrap().code(), Some(code));
        assert_eq!(editor.recover(&["a.txt"]).stdout, BLINKER.as_bytes());
    }
}
