//! `life.input`, and work that is cut short.

use std::fs;

use serde_json::{Value, json};

use crate::client::{Editor, Setup};
use crate::{BLINKER, FLAT, GLIDER, UPRIGHT, assert_fails};

const CANVAS: &str = "life:canvas";

fn keys(names: &[&str]) -> Value {
    json!({ "inputs": names.iter().map(|key| json!({ "type": "key", "key": key })).collect::<Vec<_>>() })
}

/// A game whose long steps do not end by themselves, in an editor that is told of their progress.
fn endless() -> (Editor, String) {
    let capabilities = json!({ "window": { "workDoneProgress": true } });
    let mut editor = Editor::with(Setup { capabilities, ..Setup::default() });
    let uri = editor.open("a.txt", "if (a) {\n  b = c + 12;\n} else {\n  d(e, f);\n}\n");
    editor.command("life.start", &uri, json!({ "rule": "B2/S" })).unwrap();
    (editor, uri)
}

fn see_it_run(editor: &mut Editor) {
    editor.take(|message| message["params"]["value"]["kind"] == "begin");
}

#[test]
fn keys_count_step_play_and_ask_the_client_to_quit() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    assert_fails(editor.command("life.input", &uri, keys(&["y"])), 1, "no game");
    editor.command("life.start", &uri, json!({})).unwrap();
    assert_eq!(
        editor.command("life.input", &uri, keys(&["1", "2"])).unwrap()["report"]["count"],
        12
    );
    let result = editor.command("life.input", &uri, keys(&["y", "b", "p"])).unwrap();
    assert_eq!((&result["status"]["generation"], editor.text(&uri)), (&json!(11), UPRIGHT));
    assert!(result["report"]["playing"] == true && result["report"]["nextFrameMs"].is_u64());
    editor.command("life.input", &uri, json!({})).unwrap();
    assert_eq!(editor.text(&uri), FLAT);
    let result = editor.command("life.input", &uri, keys(&["q", "y"])).unwrap();
    assert_eq!(
        (&result["report"]["request"], &result["report"]["playing"]),
        (&json!("quit"), &json!(false))
    );
    assert_eq!(result["status"]["generation"], 12);
}

#[test]
fn a_drag_on_text_leaves_no_gaps() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    editor.command("life.start", &uri, json!({})).unwrap();
    let inputs = json!([{ "type": "press", "at": [0, 2] }, { "type": "drag", "at": [6, 2] }, { "type": "release" }]);
    editor.command("life.input", &uri, json!({ "inputs": inputs })).unwrap();
    assert_eq!(editor.text(&uri), "\n ***\n*******\n");
}

#[test]
fn the_table_of_actions_is_served() {
    let actions = Editor::start().request("life/actions", json!({})).unwrap();
    assert_eq!((&actions[0]["action"], &actions[0]["keys"][0]), (&json!("step"), &json!("y")));
}

#[test]
fn a_key_that_halts_cuts_a_long_step_short_and_does_not_play() {
    let (mut editor, uri) = endless();
    let mut long = keys(&["9", "9", "9", "9", "9", "9", "9", "9", "9", "y"]);
    long["returnEdits"] = true.into();
    let id = editor.send_command("life.input", &uri, long);
    see_it_run(&mut editor);
    let result = editor.command("life.input", &uri, keys(&["p"])).unwrap();
    assert_eq!(
        (&result["status"]["generation"], &result["report"]["playing"]),
        (&json!(0), &json!(false))
    );
    assert_eq!(editor.answer(&id).unwrap_err().code, -32800);
}

#[test]
fn restore_cancels_all_the_slow_work_before_it_but_no_stroke() {
    let (mut editor, uri) = endless();
    let long = json!({ "generations": 1_000_000_000, "returnEdits": true });
    let steps = [(); 3].map(|()| editor.send_command("life.step", &uri, long.clone()));
    let stroke =
        editor.send_command("life.setCell", &uri, json!({ "x": 70, "y": 0, "returnEdits": true }));
    see_it_run(&mut editor);
    editor.command("life.restore", &uri, json!({})).unwrap();
    assert!(editor.text(&uri).starts_with("if (a) {\n"));
    assert_eq!(steps.map(|id| editor.answer(&id).unwrap_err().code), [-32800; 3]);
    editor.answer(&stroke).unwrap();
}

#[test]
fn cancelled_keys_leave_the_workbench_as_it_was() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", GLIDER);
    let population = |editor: &mut Editor, mut keys: &str| loop {
        let mut result = editor.command("life.keys", &uri, json!({ "keys": keys })).unwrap();
        if result["workbench"]["busy"] == false {
            return result["status"]["population"].take();
        }
        keys = "";
    };
    assert_eq!(population(&mut editor, ";create other\n;edit other\n9o;edit main\n"), 5);
    let call = json!({ "keys": ";edit other\n99999999<hl>", "returnEdits": true });
    let mut ids = Vec::new();
    editor.together(|editor| {
        ids.push(editor.send_command("life.keys", &uri, call));
        editor.notify("$/cancelRequest", json!({ "id": ids[0] }));
    });
    // The work may have finished its slice before the cancellation was read.
    _ = editor.answer(&ids[0]);
    population(&mut editor, "\u{3}");
    assert_eq!(population(&mut editor, ";edit other\n"), 9);
    assert_eq!(population(&mut editor, ";edit main\n"), 5);
}

#[test]
fn a_pattern_is_read_under_the_memory_limit() {
    let mut editor =
        Editor::with(Setup { options: json!({ "maxMemory": 10 << 20 }), ..Setup::default() });
    let uri = editor.open("a.rle", "x = 100000000, y = 1\n100000000o!\n");
    assert_fails(editor.command("life.start", &uri, json!({})), -32803, "memory");
}

#[test]
fn a_pattern_from_the_library_keeps_its_name_through_canvas_and_workbench() {
    let setup = Setup::default();
    let library = setup.home.path().to_owned();
    fs::write(library.join("mine.rle"), "#N Mine\n#O Somebody\n#C A remark\nx = 3, y = 1\n3o!\n")
        .unwrap();
    let mut editor = Editor::with(Setup { environment: vec![("LIFELIB", library)], ..setup });
    fs::write(editor.path("Glider.cells"), "O\n").unwrap();
    let patterns = editor.request("life/patterns", json!({})).unwrap();
    assert!(patterns.as_array().unwrap().iter().all(|pattern| pattern["name"] != "glider"));
    assert!(patterns.as_array().unwrap().iter().any(|pattern| pattern["name"] == "mine"));
    editor.request("life/create", json!({ "uri": CANVAS, "pattern": "mine" })).unwrap();
    editor.command("life.step", CANVAS, json!({})).unwrap();
    let bench = editor.open("bench", "");
    editor
        .command("life.keys", &bench, json!({ "keys": "g;write out.rle\n", "from": CANVAS }))
        .unwrap();
    while editor.command("life.keys", &bench, json!({ "keys": "" })).unwrap()["workbench"]["busy"]
        == true
    {}
    let export = |uri| json!({ "uri": uri, "format": "rle" });
    let exported = [CANVAS, &bench]
        .map(|uri| editor.request("life/export", export(uri)).unwrap()["text"].to_string());
    for text in exported.into_iter().chain(fs::read_to_string(editor.path("out.rle"))) {
        assert!(
            ["#N Mine", "#O Somebody", "#C A remark"].iter().all(|line| text.contains(line)),
            "{text}"
        );
    }
    assert!(editor.path("out.rle").exists());
}

#[test]
fn erase_clears_the_counts_and_stepping_back_keeps_the_plot() {
    let mut editor = Editor::start();
    editor.request("life/create", json!({ "uri": CANVAS, "pattern": "r-pentomino" })).unwrap();
    for generations in [1, 1, 1, -1] {
        editor.command("life.step", CANVAS, json!({ "generations": generations })).unwrap();
    }
    let picture =
        editor.request("life/canvas", json!({ "uri": CANVAS, "width": 9, "height": 9 })).unwrap();
    assert_eq!(picture["populations"], json!([5, 6, 7]));
    let status = editor.command("life.erase", CANVAS, json!({})).unwrap()["status"].take();
    assert_eq!((&status["births"], &status["deaths"]), (&json!(0), &json!(0)));
    let exported =
        editor.request("life/export", json!({ "uri": CANVAS, "format": "rle" })).unwrap();
    assert!(!exported["text"].to_string().contains("#N"), "{exported}");
}

#[test]
fn a_frame_is_recognised_after_a_later_one_that_needed_no_edits() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    editor.command("life.start", &uri, json!({})).unwrap();
    let ids =
        [(); 2].map(|()| editor.send_command("life.step", &uri, json!({ "returnEdits": true })));
    let [first, _] = ids.map(|id| editor.answer(&id).unwrap());
    editor.apply(&uri, &first["edits"]);
    let status = editor.command("life.step", &uri, json!({})).unwrap()["status"].take();
    assert_eq!((&status["generation"], editor.text(&uri)), (&json!(2), FLAT));
}

#[test]
fn results_stay_under_the_memory_limit() {
    let mut editor =
        Editor::with(Setup { options: json!({ "maxMemory": 4 << 20 }), ..Setup::default() });
    editor
        .request("life/create", json!({ "uri": CANVAS, "pattern": "gosper-glider-gun" }))
        .unwrap();
    let large = json!({ "uri": CANVAS, "width": 2000, "height": 2000 });
    assert_fails(editor.request("life/canvas", large), -32803, "maxMemory");
    for (generations, format) in [(8000, "text"), (2_000_000, "rle")] {
        editor.command("life.step", CANVAS, json!({ "generations": generations })).unwrap();
        assert_fails(
            editor.request("life/export", json!({ "uri": CANVAS, "format": format })),
            -32803,
            "maxMemory",
        );
    }
    editor.request("life/export", json!({ "uri": CANVAS, "format": "mc" })).unwrap();
}
