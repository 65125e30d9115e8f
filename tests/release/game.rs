//! The game on text, as the Emacs and VS Code clients play it.

use serde_json::{Value, json};

use crate::client::{Client, Editor, MANAGED, position, range};
use crate::support::{Home, RESTLESS, assert_holds, find};

const TEXT: &str = "above\n\nabc\n\nbelow\n";
const ROW: &str = "above\n\n***\n\nbelow\n";
const COLUMN: &str = "above\n *\n *\n *\nbelow\n";

/// Starts a game on the middle of `TEXT`, with the arguments that `editor` gives.
fn start(home: &Home, editor: Editor) -> (Client, String, Value) {
    let (mut client, uri) = (Client::new(home, editor), home.uri("a.txt"));
    home.write("a.txt", TEXT);
    client.open(&uri, "text", TEXT);
    let mut arguments = match editor {
        Editor::Emacs => json!({"journal": true, "tabWidth": 8, "width": 79, "born": true}),
        _ => json!({"journal": true, "tabWidth": 4, "edges": "infinite", "born": true}),
    };
    arguments["range"] = range((1, 0), (4, 0));
    let result = client.command("life.start", &uri, arguments);
    (client, uri, result)
}

#[test]
fn initialize_announces_the_commands_and_the_first_encoding_offered() {
    let home = Home::new();
    for (editor, encoding) in
        [(Editor::Emacs, "utf-32"), (Editor::VsCode, "utf-16"), (Editor::Plain, "utf-16")]
    {
        let client = Client::new(&home, editor);
        assert_holds(
            &client.welcome,
            json!({
                "serverInfo": {"name": "life-ls", "version": env!("CARGO_PKG_VERSION")},
                "capabilities": {
                    "positionEncoding": encoding,
                    "textDocumentSync": {"openClose": true, "change": 2, "save": true},
                    "executeCommandProvider": {"workDoneProgress": true},
                    "codeActionProvider": {"resolveProvider": true},
                    "completionProvider": {}, "hoverProvider": true, "inlayHintProvider": true,
                    "documentFormattingProvider": true, "documentSymbolProvider": true,
                },
            }),
        );
        let (capabilities, is_plain) = (&client.welcome["capabilities"], editor == Editor::Plain);
        assert_eq!(capabilities["textDocumentSync"]["willSaveWaitUntil"] == true, is_plain);
        assert_eq!(capabilities["codeLensProvider"].is_object(), is_plain);
        let names = "start step play halt restore keep erase setCell setRule draw stamp keys \
                     status recover open advance";
        for name in names.split(' ') {
            find(
                &capabilities["executeCommandProvider"]["commands"],
                json!(format!("life.{name}")),
            );
        }
    }
}

#[test]
fn positions_are_in_the_agreed_encoding() {
    let home = Home::new();
    for (encoding, end) in [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)] {
        let mut greeting = Editor::Emacs.greeting();
        greeting["capabilities"]["general"]["positionEncodings"] = json!([encoding, "utf-16"]);
        let mut client = Client::start(&home, "serve", Editor::Emacs, greeting);
        client.open("untitled:a", "text", "é😀 end\r\nx");
        client.edit("untitled:a", range((0, end), (0, end)), "!");
        client.command("life.start", "untitled:a", json!({"journal": false}));
        assert_eq!(client.text("untitled:a"), "**** ***\r\n*", "{encoding}");
        client.command("life.restore", "untitled:a", json!({}));
        assert_eq!(client.text("untitled:a"), "é😀! end\r\nx", "{encoding}");
    }
}

#[test]
fn a_game_starts_steps_and_gives_the_text_back() {
    for editor in MANAGED {
        let home = Home::new();
        let (mut client, uri, first) = start(&home, editor);
        assert_eq!(client.text(&uri), ROW);
        assert_holds(
            &first,
            json!({
                "window": range((1, 0), (4, 0)),
                "status": {
                    "generation": 0, "population": 3, "births": 0, "deaths": 0, "offscreen": 0,
                    "rule": "B3/S23",
                },
            }),
        );

        let next = client.command("life.step", &uri, json!({"born": true}));
        assert_eq!(client.text(&uri), COLUMN);
        let status = json!({"generation": 1, "population": 3, "births": 2, "deaths": 2});
        assert_holds(&next, json!({"status": status, "born": [1, 1, 2, 3, 1, 2]}));
        let message = next["status"]["message"].as_str().unwrap();
        client.diagnostic(
            &uri,
            json!({
                "severity": 3, "source": "life-ls", "range": {"start": {"line": 1}},
                "message": message, "data": status,
            }),
        );

        for (generations, reached, text) in [
            (json!(3), json!(4), ROW),
            (json!("-1"), json!(3), COLUMN),
            (json!(-9), json!(0), ROW),
            (json!("9007199254740991"), json!(9007199254740991u64), COLUMN),
            (json!("1"), json!("9007199254740992"), ROW),
        ] {
            let arguments = json!({"generations": generations, "born": false});
            let result = client.command("life.step", &uri, arguments);
            assert_eq!((&result["status"]["generation"], client.text(&uri)), (&reached, text));
        }
        for name in ["life.status", "life.halt", "life.start"] {
            let result = client.command(name, &uri, json!({"born": true}));
            assert_holds(&result, json!({"status": {"generation": "9007199254740992"}}));
            assert_eq!(client.text(&uri), ROW);
        }

        client.edit(&uri, range((0, 0), (0, 0)), "far ");
        client.command("life.restore", &uri, json!({}));
        assert_eq!(client.text(&uri), format!("far {TEXT}"));
        assert_eq!(client.refusal("life.status", &uri, json!({})), 1);
    }
}

#[test]
fn cells_and_the_rule_change_and_the_picture_is_kept() {
    for editor in MANAGED {
        let home = Home::new();
        let (mut client, uri, _) = start(&home, editor);
        for (name, mut arguments, window) in [
            ("life.setCell", json!({"x": 4, "y": 0, "alive": true}), "    *\n***\n\n"),
            ("life.setCell", json!({"x": 0, "y": 1, "alive": false}), "    *\n **\n\n"),
            ("life.setCell", json!({"position": position(3, 0)}), "    *\n **\n*\n"),
            ("life.erase", json!({}), "\n\n\n"),
        ] {
            arguments["born"] = json!(true);
            client.command(name, &uri, arguments);
            assert_eq!(client.text(&uri), format!("above\n{window}below\n"));
        }
        client.edit(&uri, range((2, 0), (2, 0)), "**");
        let result = client.command("life.setRule", &uri, json!({"rule": "Seeds", "born": true}));
        assert_holds(&result, json!({"status": {"rule": "B2/S", "population": 2}}));
        client.command("life.step", &uri, json!({}));
        client.command("life.keep", &uri, json!({}));
        assert_eq!(client.text(&uri), "above\n**\n\n**\nbelow\n");
        assert_eq!(client.refusal("life.status", &uri, json!({})), 1);
    }
}

#[test]
fn arguments_shape_the_window_and_the_universe() {
    let home = Home::new();
    let mut client = Client::new(&home, Editor::Emacs);
    let corners = range((0, 1), (1, 3));
    let cases = [
        ("\ta\n", json!({}), "        *\n", json!({})),
        ("\ta\n", json!({"tabWidth": 2}), "  *\n", json!({})),
        ("abcd\nefgh\n", json!({"range": corners, "rectangle": true}), "a**d\ne**h\n", json!({})),
        (
            "abcd\nef\n",
            json!({"range": range((0, 1), (1, 2)), "rectangle": true, "columns": [1, 3]}),
            "a**d\ne*\n",
            json!({"population": 3}),
        ),
        ("abc\n", json!({"generations": 1}), " *\n", json!({"offscreen": 2})),
        ("abc\n", json!({"generations": 1, "height": 2}), " *\n *\n", json!({"offscreen": 1})),
        ("a\n", json!({"rule": "HighLife"}), "*\n", json!({"rule": "B36/S23"})),
        ("a\n", json!({"edges": "dead"}), "*\n", json!({"rule": "B3/S23:P80,1"})),
        (
            "a\n",
            json!({"edges": "wrap", "width": 9, "height": 2}),
            "*\n\n",
            json!({"rule": "B3/S23:T9,2"}),
        ),
        (
            "a\n",
            json!({
                "range": null, "rectangle": null, "columns": null, "width": null, "height": null,
                "tabWidth": null, "rule": null, "edges": null, "born": null, "unheardOf": 1,
            }),
            "*\n",
            json!({"rule": "B3/S23"}),
        ),
    ];
    let uris = ["untitled:%2Ascratch%2A", "tramp:%2Fssh%3Aa%3Ab", "life-copy:/1/a.txt"];
    for ((text, mut arguments, picture, status), uri) in cases.into_iter().zip(uris.iter().cycle())
    {
        client.open(uri, "fundamental", text);
        arguments["journal"] = json!(false);
        let name = if arguments.get("generations").is_some() { "life.step" } else { "life.start" };
        let result = client.command(name, uri, arguments.clone());
        assert_eq!(client.text(uri), picture, "{arguments}");
        assert_holds(&result["status"], status);
        client.command("life.restore", uri, json!({}));
        assert_eq!(client.text(uri), text, "{arguments}");
        client.close(uri);
    }
}

#[test]
fn a_save_gets_the_original_and_the_game_goes_on() {
    for editor in MANAGED {
        let home = Home::new();
        let (mut client, uri, first) = start(&home, editor);
        client.command("life.step", &uri, json!({}));
        let original = client.request("life/original", json!({"uri": uri}));
        assert_eq!(original["version"], first["version"].as_i64().unwrap() + 2);
        client.apply(&uri, &original["edits"]);
        assert_eq!(client.text(&uri), TEXT);
        client.notify("textDocument/didSave", json!({"textDocument": {"uri": uri}}));
        client.command("life.start", &uri, json!({"born": true}));
        assert_eq!(client.text(&uri), COLUMN);
    }
}

#[test]
fn edits_that_are_dropped_do_no_harm() {
    let home = Home::new();
    let (mut client, uri, _) = start(&home, Editor::VsCode);
    let dropped = client.ask_command("life.step", &uri, json!({}));
    client.result(dropped);
    client.command("life.step", &uri, json!({"generations": 2}));
    assert_eq!(client.text(&uri), COLUMN);
}

#[test]
fn other_text_ends_the_game_with_a_notification() {
    let home = Home::new();
    let (mut client, uri, _) = start(&home, Editor::VsCode);
    client.replace(&uri, "Something else\naltogether, from a checkout.\n");
    let ended = client.expect(json!({"method": "life/ended", "params": {"uri": uri}}));
    assert!(ended["params"]["message"].is_string());
    let original = client.ask("life/original", json!({"uri": uri}));
    assert_eq!(client.error_code(original), 1);
}

#[test]
fn errors_keep_their_codes_and_leave_the_game_alone() {
    let home = Home::new();
    let (mut client, uri, _) = start(&home, Editor::VsCode);
    client.open("untitled:idle", "plaintext", "no game\n");
    for (code, name, uri, arguments) in [
        (-32602, "life.unheardOf", &*uri, json!({})),
        (-32602, "life.start", "untitled:unopened", json!({})),
        (-32602, "life.step", &uri, json!({"generations": "many"})),
        (-32602, "life.setRule", &uri, json!({"rule": "B9/S?"})),
        (-32602, "life.setRule", &uri, json!({})),
        (-32602, "life.setCell", &uri, json!({})),
        (-32602, "life.start", "untitled:idle", json!({"edges": "soft"})),
        (-32803, "life.stamp", &uri, json!({"pattern": "no-such-pattern"})),
        (-32803, "life.open", "untitled:idle", json!({"position": position(0, 0)})),
        (1, "life.erase", "untitled:idle", json!({})),
        (1, "life.halt", "untitled:idle", json!({})),
        (1, "life.keep", "untitled:idle", json!({})),
        (1, "life.restore", "untitled:idle", json!({})),
    ] {
        assert_eq!(client.refusal(name, uri, arguments.clone()), code, "{name} {arguments}");
    }
    let unknown = client.ask("life/unheardOf", json!({}));
    assert_eq!(client.error_code(unknown), -32601);
    client.send_text("{not JSON");
    client.expect(json!({"id": null, "error": {"code": -32700}}));
    client.send_text(
        r#"{"jsonrpc":"2.0","id":999,"method":"life/recovery","params":{"id":"\ud83d"}}"#,
    );
    assert_eq!(client.error_code(999), -32700);
    let result = client.command("life.status", &uri, json!({}));
    assert_holds(&result, json!({"status": {"generation": 0, "population": 3}}));
}

#[test]
fn a_long_step_reports_progress_and_each_way_stops_it() {
    let home = Home::new();
    for (editor, way) in [
        (Editor::Emacs, "life.halt"),
        (Editor::Emacs, "life.keep"),
        (Editor::VsCode, "life.restore"),
        (Editor::VsCode, "$/cancelRequest"),
        (Editor::VsCode, "window/workDoneProgress/cancel"),
    ] {
        let (mut client, uri) = (Client::new(&home, editor), "untitled:a");
        client.open(uri, "life-rle", RESTLESS);
        client.command("life.start", uri, json!({"journal": false, "width": 100, "height": 36}));
        let step = client.ask_command("life.step", uri, json!({"generations": "1000000000000000"}));
        let token = match editor {
            Editor::Emacs => json!(uri),
            _ => {
                let mut create = client.expect(json!({"method": "window/workDoneProgress/create"}));
                create["params"]["token"].take()
            }
        };
        let progress =
            |value| json!({"method": "$/progress", "params": {"token": token, "value": value}});
        client.expect(progress(json!({"kind": "begin", "cancellable": true})));
        let report = client.expect(progress(json!({"kind": "report"})))["params"]["value"].take();
        assert!(report["message"].is_string() && report["percentage"].is_u64(), "{report}");
        match way {
            "$/cancelRequest" => client.notify(way, json!({"id": step})),
            "window/workDoneProgress/cancel" => client.notify(way, json!({"token": token})),
            _ => drop(client.command(way, uri, json!({}))),
        }
        assert_eq!(client.error_code(step), -32800, "{way}");
        client.expect(progress(json!({"kind": "end"})));
        if !["life.keep", "life.restore"].contains(&way) {
            let result = client.command("life.status", uri, json!({}));
            assert_holds(&result, json!({"status": {"generation": 0}}));
        }
    }
}

#[test]
fn a_command_whose_window_changed_meanwhile_is_to_be_sent_again() {
    let home = Home::new();
    let (mut client, uri) = (Client::new(&home, Editor::VsCode), "untitled:a");
    client.open(uri, "life-rle", RESTLESS);
    // The start waits its turn behind this command, so the edit is sure to overtake it.
    let endless = client.ask_command("life.advance", uri, json!({"generations": 1e15}));
    let start = client.ask_command("life.start", uri, json!({"range": range((0, 0), (2, 0))}));
    client.edit(uri, range((0, 0), (0, 0)), "#C moved\n");
    client.notify("$/cancelRequest", json!({"id": endless}));
    assert_eq!(client.error_code(start), -32801);
}

#[test]
fn the_memory_limit_is_set_at_the_start_or_later() {
    let home = Home::new();
    let mut greeting = Editor::Emacs.greeting();
    greeting["initializationOptions"] =
        json!({"managed": true, "maxMemory": 100_000, "threads": 1});
    let emacs = Client::start(&home, "serve", Editor::Emacs, greeting);
    let mut code = Client::new(&home, Editor::VsCode);
    let settings = json!({"life-ls": {"managed": true, "maxMemory": 100_000}});
    code.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    for mut client in [emacs, code] {
        client.request("life/create", json!({"uri": "life:a", "pattern": "acorn", "rule": "B2/S"}));
        assert_eq!(client.refusal("life.step", "life:a", json!({"generations": 2000})), -32803);
    }
}
