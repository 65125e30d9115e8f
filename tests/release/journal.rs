//! Journal entries in format 1, through `life-ls recover` and the protocol.

use std::fs;
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::client::{Client, Editor, MANAGED};
use crate::plain::choose;
use crate::support::{Home, assert_holds, data, find, holds};

const WAITING_ID: &str = "2ODXad70DX";
const WAITING_URI: &str = "file:///notes/waiting%20one.txt";
const WAITING_TEXT: &str = "Above\r\n\tcafé 😀 text\r\nbelow, with no line end";
/// What the crash left in that document.
const PICTURE: &str = "Above\r\n        **** ** ****\r\nbelow, with no line end";
const KEPT_ID: &str = "tKGRx3OwrR";
const KEPT_URI: &str = "file:///notes/kept.txt";
const KEPT_TEXT: &str = "Given up for a picture.\n";

/// A journal with the two released entries, and the time of the waiting one in seconds.
/// Entries expire, so their times are moved up to now; every other byte is the release's.
fn released_journal() -> (Home, u64) {
    let (home, now) =
        (Home::new(), SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs());
    for (name, written, time) in [
        (format!("{WAITING_ID}.journal"), "1798211387622", now),
        (format!("{KEPT_ID}.kept"), "1798211386518", now - 1),
    ] {
        let entry = fs::read_to_string(data("journal").join(&name)).unwrap();
        home.write(
            &format!("state/life-ls/{name}"),
            &entry.replace(written, &format!("{time}000")),
        );
    }
    (home, now)
}

fn is_offered(client: &mut Client, id: &Value) -> bool {
    let entries = client.request("life/recoveries", json!({}));
    entries.as_array().unwrap().iter().any(|entry| holds(entry, &json!({"id": id, "kept": false})))
}

/// Whether the clients, which look before they start a server, see an entry that waits.
fn has_waiting_file(home: &Home) -> bool {
    let mut files = fs::read_dir(home.path("state/life-ls")).into_iter().flatten();
    files.any(|file| file.unwrap().path().extension().is_some_and(|it| it == "journal"))
}

#[test]
fn recover_lists_and_prints_released_entries() {
    assert_eq!(Home::new().output("recover"), "");
    let (home, now) = released_journal();
    let time = |seconds| {
        humantime::format_rfc3339_seconds(UNIX_EPOCH + std::time::Duration::from_secs(seconds))
    };
    assert_eq!(
        home.output("recover"),
        format!(
            "{WAITING_ID}  {}  waiting  /notes/waiting one.txt\n\
             {KEPT_ID}  {}  kept     /notes/kept.txt\n",
            time(now),
            time(now - 1)
        )
    );
    for (name, text) in [
        (WAITING_ID, WAITING_TEXT),
        (WAITING_URI, WAITING_TEXT),
        (KEPT_ID, KEPT_TEXT),
        ("/notes/kept.txt", KEPT_TEXT),
    ] {
        assert_eq!(home.output(&format!("recover {name}")), text);
    }
    assert_eq!(home.run("recover other.txt", ""), (1, String::new()));
}

#[test]
fn managed_clients_list_read_and_recover_released_entries() {
    for editor in MANAGED {
        let (home, now) = released_journal();
        let mut client = Client::new(&home, editor);
        let waiting = json!({"id": WAITING_ID, "uri": WAITING_URI, "time": now, "kept": false});
        let kept = json!({"id": KEPT_ID, "uri": KEPT_URI, "time": now - 1, "kept": true});
        assert_holds(&client.request("life/recoveries", json!({})), json!([waiting, kept]));
        assert_holds(&client.request("life/recoveries", json!({"uri": KEPT_URI})), json!([kept]));
        for (id, text) in [(WAITING_ID, WAITING_TEXT), (KEPT_ID, KEPT_TEXT)] {
            assert_holds(
                &client.request("life/recovery", json!({"id": id})),
                json!({"text": text}),
            );
        }
        let unknown = client.ask("life/recovery", json!({"id": "unknown"}));
        assert_eq!(client.error_code(unknown), -32803);

        client.open(WAITING_URI, "text", PICTURE);
        let own = json!({"uri": WAITING_URI});
        assert_holds(&client.request("life/recoveries", own.clone()), json!([waiting]));
        let arguments =
            if editor == Editor::VsCode { json!({"id": WAITING_ID}) } else { json!({}) };
        client.command("life.recover", WAITING_URI, arguments);
        assert_eq!(client.text(WAITING_URI), WAITING_TEXT);
        assert_eq!(client.request("life/recoveries", own), json!([]));
    }
}

#[test]
fn an_entry_that_is_declined_or_discarded_is_offered_no_more() {
    for verb in ["decline", "discard"] {
        let (home, _) = released_journal();
        let mut client = Client::new(&home, Editor::Emacs);
        assert!(is_offered(&mut client, &json!(WAITING_ID)));
        let result = client.request("life/recovery", json!({"id": WAITING_ID, verb: true}));
        assert_holds(&result, json!({"text": WAITING_TEXT}));
        assert!(!is_offered(&mut client, &json!(WAITING_ID)) && !has_waiting_file(&home), "{verb}");
        if verb == "decline" {
            assert_eq!(home.output(&format!("recover {WAITING_URI}")), WAITING_TEXT);
        }
    }
}

#[test]
fn a_plain_client_is_offered_a_released_entry() {
    let (recover, decline) = ("Life: recover the original text", "Life: keep this text");
    for (title, by_action) in [(recover, false), (recover, true), (decline, true)] {
        let (home, _) = released_journal();
        let mut client = Client::new(&home, Editor::Plain);
        client.open(WAITING_URI, "text", PICTURE);
        client.diagnostic(WAITING_URI, json!({"severity": 2, "source": "life-ls"}));
        let question = client.expect(json!({"method": "window/showMessageRequest"}));
        let answer = find(&question["params"]["actions"], json!({"title": title})).clone();
        client.reply(&question, if by_action { Value::Null } else { answer });
        if by_action {
            choose(&mut client, WAITING_URI, title);
        }
        if title == recover {
            client.expect_text(WAITING_URI, WAITING_TEXT);
        } else {
            assert!(!is_offered(&mut client, &json!(WAITING_ID)));
        }
    }
}

#[test]
fn a_game_is_in_the_journal_while_it_is_on_and_after_a_crash() {
    let home = Home::new();
    let (mut client, uri) = (Client::new(&home, Editor::Emacs), home.uri("a.txt"));
    home.write("a.txt", "saved\n");
    client.open(&uri, "text", WAITING_TEXT);
    client.command("life.start", &uri, json!({}));
    assert_eq!(client.request("life/recoveries", json!({})), json!([]));
    assert!(home.output("recover").contains("  playing  "));
    drop(client);
    assert!(has_waiting_file(&home));
    assert_eq!(home.output("recover a.txt"), WAITING_TEXT);
}

#[test]
fn vs_code_journals_a_text_by_keeping_a_game_that_it_never_draws() {
    let home = Home::new();
    let (mut client, uri) = (Client::new(&home, Editor::VsCode), home.uri("a.txt"));
    client.open(&uri, "plaintext", KEPT_TEXT);
    for (name, arguments) in [("life.start", json!({"journal": true})), ("life.keep", json!({}))] {
        let id = client.ask_command(name, &uri, arguments);
        client.result(id);
    }
    assert_eq!(home.output("recover a.txt"), KEPT_TEXT);
}

#[test]
fn each_way_to_turn_the_journal_off_works() {
    for way in ["argument", "option", "setting"] {
        let (home, mut greeting) = (Home::new(), Editor::Emacs.greeting());
        if way == "option" {
            greeting["initializationOptions"]["journal"] = json!(false);
        }
        let (mut client, uri) =
            (Client::start(&home, "serve", Editor::Emacs, greeting), home.uri("a.txt"));
        if way == "setting" {
            let settings = json!({"life-ls": {"journal": false}});
            client.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
        }
        client.open(&uri, "text", "secret\n");
        let arguments = if way == "argument" { json!({"journal": false}) } else { json!({}) };
        client.command("life.start", &uri, arguments);
        assert_eq!(home.output("recover"), "", "{way}");
    }
}
