//! `life.keys`.

use serde_json::{Value, json};

use crate::client::{Client, MANAGED};
use crate::support::{Home, assert_holds};

const URI: &str = "life:workbench/1";

/// Sends keys as both clients do, and again while the workbench is busy. Returns the last result,
/// with the output and the error of all.
fn type_keys(client: &mut Client, home: &Home, mut keys: &str, from: Option<&str>) -> Value {
    let (mut output, mut error) = (Vec::new(), Value::Null);
    loop {
        let mut arguments = json!({
            "keys": keys, "width": 9, "height": 3, "journal": false, "directory": home.path("work"),
        });
        if let Some(from) = from {
            arguments["from"] = json!(from);
        }
        let mut result = client.command("life.keys", URI, arguments);
        let state = &mut result["workbench"];
        output.extend(state["output"].as_array().unwrap().clone());
        if error.is_null() {
            error = state.get("error").unwrap().clone();
        }
        if !state["busy"].as_bool().unwrap() {
            (state["output"], state["error"]) = (json!(output), error);
            return result;
        }
        keys = "";
    }
}

#[test]
fn keys_draw_print_and_quit() {
    for editor in MANAGED {
        let home = Home::new();
        home.write("work/other", "");
        let mut client = Client::new(&home, editor);
        client.open(URI, "plaintext", "");
        let result = type_keys(&mut client, &home, "3o;type cells\n", None);
        assert_eq!(client.text(URI), "\n    OOO\n");
        assert_holds(
            &result,
            json!({
                "status": {"population": 3},
                "workbench": {
                    "cursor": {"row": 1, "column": 7}, "output": ["3"], "error": null,
                    "unsaved": ["main"], "quit": false,
                },
            }),
        );
        let mut state = |keys| type_keys(&mut client, &home, keys, None)["workbench"].take();
        assert!(state(";typo\x7f")["statusLine"].as_str().unwrap().ends_with(";typ"));
        assert!(state("\x1b;bogus\n")["error"].is_string());
        assert_holds(&state(";write row.rle\n"), json!({"unsaved": [], "error": null}));
        assert!(home.read("work/row.rle").ends_with("3o!\n"));
        assert_holds(&state(";quit\n"), json!({"quit": true}));
        client.command("life.restore", URI, json!({}));
        assert_eq!(client.text(URI), "");
    }
}

#[test]
fn a_game_is_carried_in_run_and_interrupted() {
    for editor in MANAGED {
        let home = Home::new();
        let mut client = Client::new(&home, editor);
        client.request("life/create", json!({"uri": "life:canvas/1", "pattern": "glider"}));
        client.open(URI, "life-ls-workbench", "");
        // VS Code repeats `from` in every call.
        for generation in [4, 8] {
            let result = type_keys(&mut client, &home, "4g", Some("life:canvas/1"));
            assert_holds(&result, json!({"status": {"generation": generation, "population": 5}}));
        }
        let running = client.command("life.keys", URI, json!({"keys": "G"}));
        assert_holds(&running, json!({"workbench": {"busy": true}}));
        client.command("life.halt", URI, json!({}));
        let stopped = client.command("life.keys", URI, json!({"keys": "\x03"}));
        assert_holds(&stopped, json!({"workbench": {"busy": false}}));
    }
}
