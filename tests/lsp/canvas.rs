//! The canvas's requests.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::client::Editor;
use crate::{BLINKER, assert_fails};

const CANVAS: &str = "life:canvas/1";

fn paint(editor: &mut Editor, uri: &str, mut view: Value) -> Value {
    view["uri"] = uri.into();
    (view["width"], view["height"]) = (json!(160), json!(96));
    editor.request("life/canvas", view).unwrap()
}

fn count_pixels(result: &Value, color: [u8; 3]) -> usize {
    let file = BASE64_STANDARD.decode(result["image"].as_str().unwrap()).unwrap();
    let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut pixels = vec![0; 160 * 96 * 3];
    decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
    pixels.chunks(3).filter(|pixel| *pixel == color).count()
}

fn export(editor: &mut Editor, uri: &str, format: &str) -> Value {
    editor.request("life/export", json!({ "uri": uri, "format": format })).unwrap()["text"].take()
}

#[test]
fn a_picture_has_the_clients_colours_at_each_cell_size() {
    let mut editor = Editor::start();
    editor.request("life/create", json!({ "uri": CANVAS, "pattern": "blinker" })).unwrap();
    editor.command("life.step", CANVAS, json!({})).unwrap();
    let colors =
        json!({ "background": "#000000", "live": "#010203", "born": "#040506", "grid": "#070809" });
    for (size, area) in [(1, 1), (2, 4), (4, 9), (8, 49), (16, 225)] {
        let result = paint(&mut editor, CANVAS, json!({ "cellSize": size, "colors": colors }));
        assert_eq!(
            (count_pixels(&result, [1, 2, 3]), count_pixels(&result, [4, 5, 6])),
            (area, 2 * area)
        );
        assert_eq!(result["populations"], json!([3, 3]));
    }
    assert_eq!(paint(&mut editor, CANVAS, json!({ "zoom": -10 }))["scale"], "1 px = 64 cells");
    assert_eq!(paint(&mut editor, CANVAS, json!({ "pan": [500, 0] }))["status"]["offscreen"], 3);
    assert_eq!(paint(&mut editor, CANVAS, json!({ "fit": true }))["status"]["offscreen"], 0);
}

#[test]
fn the_text_and_the_canvas_show_one_universe() {
    let mut editor = Editor::start();
    let uri = editor.open("a.txt", BLINKER);
    editor.command("life.start", &uri, json!({})).unwrap();
    paint(&mut editor, &uri, json!({ "cellSize": 16 }));
    editor.command("life.draw", &uri, json!({ "from": [80, 64], "to": [128, 64] })).unwrap();
    editor.command("life.draw", &uri, json!({ "from": [80, 48], "alive": false })).unwrap();
    assert_eq!(editor.text(&uri), "\n * *\n  ****\n");
    editor.edit(&uri, 0..0, "x");
    assert_eq!(paint(&mut editor, &uri, json!({}))["status"]["population"], 7);
}

#[test]
fn a_universe_is_stamped_exported_saved_and_opened_again() {
    let mut editor = Editor::start();
    editor.request("life/create", json!({ "uri": CANVAS })).unwrap();
    assert_fails(
        editor.command("life.stamp", CANVAS, json!({ "pattern": "glidre" })),
        -32803,
        "glider",
    );
    editor.command("life.stamp", CANVAS, json!({ "pattern": "xs4_33" })).unwrap();
    assert_eq!(export(&mut editor, CANVAS, "text"), "**\n**\n");
    let path = editor.path("saved.mc");
    editor.request("life/save", json!({ "uri": CANVAS, "path": path })).unwrap();
    editor.command("life.restore", CANVAS, json!({})).unwrap();
    assert_fails(editor.command("life.step", CANVAS, json!({})), -32602, "unknown document");
    editor.request("life/create", json!({ "uri": CANVAS, "path": path })).unwrap();
    assert!(export(&mut editor, CANVAS, "rle").as_str().unwrap().ends_with("2o$2o!\n"));
    assert!(editor.request("life/patterns", json!({})).unwrap().as_array().unwrap().len() >= 60);
}
