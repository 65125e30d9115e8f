//! The commands of a game.

use serde_json::{Value, json};

use crate::client::{Editor, Setup};
use crate::{BLINKER, FLAT, GLIDER, R_PENTOMINO, UPRIGHT, assert_fails};

/// Under this rule `CODE` boils and spreads for ever, so a long step does not end by itself.
const ENDLESS: &str = "B2/S";
const CODE: &str = "if (a) {\n  b = c + 12;\n} else {\n  d(e, f);\n}\n";

fn step(editor: &mut Editor, uri: &str, generations: i64) -> Value {
    editor.command("life.step", uri, json!({ "generations": generations })).unwrap()["status"]
        .take()
}

#[test]
fn a_game_starts_steps_and_gives_the_text_back() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    editor.push("life.start", &uri, json!({})).unwrap();
    assert_eq!(editor.text(&uri), FLAT);
    let result = editor.push("life.step", &uri, json!({})).unwrap();
    assert_eq!(editor.text(&uri), UPRIGHT);
    let message = "Generation 1: population 3, births 2, deaths 2";
    let status = json!({
        "generation": 1, "population": 3, "births": 2, "deaths": 2,
        "offscreen": 0, "rule": "B3/S23", "message": message,
    });
    assert_eq!(result, json!({ "status": status }));
    let range = editor.range(&uri, 0..0);
    let diagnostic = json!({ "range": range, "severity": 3, "source": "life-ls", "message": message, "data": status });
    assert_eq!(editor.diagnostics(&uri), [diagnostic]);

    editor.push("life.restore", &uri, json!({})).unwrap();
    assert_eq!(editor.text(&uri), BLINKER);
    assert!(editor.diagnostics(&uri).is_empty());
    assert_fails(editor.command("life.status", &uri, json!({})), 1, "no game");
}

#[test]
fn known_answers() {
    let mut editor = Editor::start();
    let pentomino = editor.open("r.txt", R_PENTOMINO);
    editor.open_as("untitled:1", "plaintext", " o\n   o\noo  ooo\n");
    assert_eq!(step(&mut editor, &pentomino, 1100)["generation"], 1100);
    assert_eq!(step(&mut editor, "untitled:1", 5206)["population"], 633);
    assert_eq!(step(&mut editor, &pentomino, 3)["population"], 116);
    assert_eq!(step(&mut editor, &pentomino, 1_000_000_001)["population"], 116);
}

#[test]
fn stepping_back_shows_the_same_frames_and_counts() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", &format!("\n\n\n{}\n\n\n", R_PENTOMINO));
    let frames: Vec<_> =
        (0..60).map(|_| (step(&mut editor, &uri, 1), editor.text(&uri).to_owned())).collect();
    for (back, generation) in [(1, 59), (17, 42), (1, 41), (40, 1)] {
        assert_eq!(
            (step(&mut editor, &uri, -back), editor.text(&uri).to_owned()),
            frames[generation - 1]
        );
    }
    assert_eq!(step(&mut editor, &uri, -9)["generation"], 0);
    assert_fails(
        editor.command("life.step", &uri, json!({ "generations": -1 })),
        -32803,
        "earliest",
    );
}

#[test]
fn a_glider_meets_each_kind_of_edge() {
    for (edges, population, offscreen, picture) in [
        ("infinite", 5, 5, "\n\n\n\n\n"),
        ("dead", 4, 0, "\n\n\n   **\n   **\n"),
        ("wrap", 5, 0, " *\n  *\n***\n\n\n"),
    ] {
        let mut editor = Editor::start();
        let uri = editor.open("a.txt", GLIDER);
        editor.command("life.start", &uri, json!({ "edges": edges, "width": 5 })).unwrap();
        let status = step(&mut editor, &uri, 20);
        assert_eq!(
            (&status["population"], &status["offscreen"]),
            (&json!(population), &json!(offscreen))
        );
        assert_eq!(editor.text(&uri), picture, "{edges}");
    }
}

#[test]
fn cells_and_rules_can_be_set() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", GLIDER);
    step(&mut editor, &uri, 100);
    let status = editor.command("life.erase", &uri, json!({})).unwrap()["status"].take();
    assert_eq!((&status["generation"], &status["population"]), (&json!(100), &json!(0)));
    editor.command("life.setCell", &uri, json!({ "x": 2, "y": 1 })).unwrap();
    editor.command("life.setCell", &uri, json!({ "x": 9, "y": 1 })).unwrap();
    let position = |character| json!({ "line": 1, "character": character });
    editor
        .command("life.setCell", &uri, json!({ "position": position(9), "alive": false }))
        .unwrap();
    editor.command("life.setCell", &uri, json!({ "position": position(3) })).unwrap();
    assert_eq!(editor.text(&uri), "\n  **\n\n\n\n");
    let result = editor.command("life.setRule", &uri, json!({ "rule": "seeds" })).unwrap();
    assert_eq!(result["status"]["rule"], "B2/S");
    step(&mut editor, &uri, 1);
    assert_eq!(editor.text(&uri), "  **\n\n  **\n\n\n");
}

#[test]
fn the_cells_just_born_are_listed() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    let result = editor.command("life.step", &uri, json!({ "born": true })).unwrap();
    assert_eq!(result["born"], json!([0, 2, 3, 2, 2, 3]));
}

#[test]
fn keeping_makes_the_picture_the_text() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    step(&mut editor, &uri, 1);
    editor.command("life.keep", &uri, json!({})).unwrap();
    assert_eq!(editor.save(&uri), UPRIGHT);
    assert_fails(editor.command("life.restore", &uri, json!({})), 1, "no game");
    assert_eq!(editor.recover(&["a.txt"]).stdout, BLINKER.as_bytes());
}

#[test]
fn a_bad_start_names_its_cause_and_changes_nothing() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    let lines = |start, end| json!({ "range": { "start": { "line": start, "character": 0 }, "end": { "line": end, "character": 0 } } });
    for (arguments, code, words) in [
        (lines(0, 1), -32803, "blank"),
        (lines(2, 1), -32602, "ends before it starts"),
        (lines(0, 99), -32602, "line 99 is out of range"),
        (json!({ "rule": "B9/S23" }), -32602, "B9/S23"),
        (json!({ "edges": "round" }), -32602, "edges"),
        (json!({ "rectangle": true }), -32602, "needs a range"),
        (json!({ "tabWidth": 0 }), -32602, "tabWidth"),
        (json!({ "generations": "many" }), -32602, "generations"),
        (json!({ "generations": "9223372036854775809" }), -32602, "2^63"),
        (json!({ "width": 100_000, "height": 100_000 }), -32803, "64 million"),
    ] {
        assert_fails(editor.push("life.step", &uri, arguments), code, words);
    }
    assert_fails(editor.push("life.step", "file:///other", json!({})), -32602, "unknown document");
    assert_eq!((editor.text(&uri), editor.version(&uri)), (BLINKER, 1));
    assert!(editor.journal("journal").is_empty() && editor.diagnostics(&uri).is_empty());
}

#[test]
fn a_game_stays_as_it_was_at_each_limit() {
    let mut editor =
        Editor::with(Setup { options: json!({ "maxMemory": 4 << 20 }), ..Setup::default() });
    let uri = editor.open("a.txt", CODE);
    let before =
        editor.command("life.start", &uri, json!({ "rule": ENDLESS })).unwrap()["status"].take();
    let million = json!({ "generations": 1_000_000 });
    assert_fails(editor.command("life.step", &uri, million), -32803, "maxMemory");
    assert_fails(
        editor.command("life.setCell", &uri, json!({ "x": i64::MAX, "y": 0 })),
        -32803,
        "2^62",
    );
    assert_eq!(editor.command("life.status", &uri, json!({})).unwrap()["status"], before);

    let uri = editor.open("b.txt", BLINKER);
    let last = json!({ "generations": "9223372036854775808" });
    assert_eq!(
        editor.command("life.step", &uri, last).unwrap()["status"]["generation"],
        "9223372036854775808"
    );
    assert_fails(editor.command("life.step", &uri, json!({})), -32803, "2^63");
}

#[test]
fn a_long_step_reports_progress_holds_nothing_up_and_can_be_stopped() {
    let capabilities = json!({ "window": { "workDoneProgress": true } });
    let mut editor = Editor::with(Setup { capabilities, ..Setup::default() });
    let (uri, other) = (editor.open("a.txt", CODE), editor.open("b.txt", BLINKER));
    editor.command("life.start", &uri, json!({ "rule": ENDLESS })).unwrap();
    for way in ["$/cancelRequest", "window/workDoneProgress/cancel", "life.halt"] {
        let id = editor.send_command("life.step", &uri, json!({ "generations": 1_000_000_000 }));
        let kind = |kind| move |message: &Value| message["params"]["value"]["kind"] == kind;
        let token = editor.take(kind("begin"))["params"]["token"].take();
        assert_eq!(step(&mut editor, &other, 1)["population"], 3);
        match way {
            "life.halt" => drop(editor.command(way, &uri, json!({})).unwrap()),
            _ => editor.notify(way, json!({ "id": id, "token": token })),
        }
        assert_eq!(editor.answer(&id).unwrap_err().code, -32800);
        assert_eq!(editor.take(kind("end"))["params"]["token"], token);
        assert_eq!(step(&mut editor, &uri, 0)["generation"], 0);
    }
}

#[test]
fn commands_sent_in_a_burst_run_in_order() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    let ids: Vec<_> = (0..41).map(|_| editor.send_command("life.step", &uri, json!({}))).collect();
    for (id, generation) in ids.iter().zip(1..) {
        assert_eq!(editor.answer(id).unwrap()["status"]["generation"], generation);
    }
    editor.push("life.status", &uri, json!({})).unwrap();
    assert_eq!(editor.text(&uri), UPRIGHT);
}
