//! Games with no document: `life/create`, the canvas, and getting patterns in and out.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::client::{Client, Editor, MANAGED};
use crate::support::{GLIDER, Home, assert_holds, data, decode_png, find, read_json};

const URI: &str = "life:canvas/1";

fn create(client: &mut Client, mut source: Value) -> Value {
    source["uri"] = json!(URI);
    client.request("life/create", source)
}

fn export(client: &mut Client, format: &str) -> String {
    let result = client.request("life/export", json!({"uri": URI, "format": format}));
    result["text"].as_str().unwrap().into()
}

#[test]
fn a_game_is_created_from_each_source_and_ended() {
    let home = Home::new();
    home.write("a.rle", GLIDER);
    for editor in MANAGED {
        let mut client = Client::new(&home, editor);
        for (source, population, rule) in [
            (json!({}), 0, "B3/S23"),
            (json!({"pattern": null, "path": null, "rule": null}), 0, "B3/S23"),
            (json!({"pattern": "acorn", "rule": "HighLife"}), 7, "B36/S23"),
            (json!({"pattern": "xs4_33"}), 4, "B3/S23"),
            (json!({"pattern": GLIDER}), 5, "B3/S23"),
            (json!({"pattern": "** *\n"}), 3, "B3/S23"),
            (json!({"path": home.path("a.rle")}), 5, "B3/S23"),
        ] {
            let status = json!({"generation": 0, "population": population, "rule": rule});
            assert_holds(&create(&mut client, source), json!({"status": status}));
            let result = client.command("life.step", URI, json!({"generations": 1}));
            assert_holds(&result, json!({"status": {"generation": 1}, "edits": []}));
            client.command("life.restore", URI, json!({}));
        }
        assert_eq!(client.refusal("life.step", URI, json!({})), -32602);
        for (code, params) in [
            (-32602, json!({"uri": URI, "pattern": "acorn", "path": home.path("a.rle")})),
            (-32803, json!({"uri": URI, "path": home.path("missing.rle")})),
        ] {
            let id = client.ask("life/create", params);
            assert_eq!(client.error_code(id), code);
        }
    }
}

#[test]
fn every_built_in_pattern_is_listed_and_keeps_its_names() {
    let home = Home::new();
    let mut client = Client::new(&home, Editor::Emacs);
    // Emacs sends an empty object, and VS Code nothing.
    for params in [json!({}), Value::Null] {
        let list = client.request("life/patterns", params);
        assert!(find(&list, json!({"name": "Gosper glider gun"}))["description"].is_string());
    }
    for released in read_json(&data("builtins.json")).as_array().unwrap() {
        for name in released["aliases"].as_array().unwrap().iter().chain([&released["name"]]) {
            let result = create(&mut client, json!({"pattern": name}));
            assert_eq!(result["status"]["population"], released["population"], "{name}");
            client.command("life.restore", URI, json!({}));
        }
    }
}

#[test]
fn the_view_moves_and_is_drawn_in_braille() {
    let home = Home::new();
    let mut client = Client::new(&home, Editor::Emacs);
    create(&mut client, json!({"pattern": "blinker"}));
    let fitted = json!({
        "image": "⢀⣀⣀⡀\n⠈⠉⠉⠁", "cellSize": 2, "scale": "2 px per cell", "populations": [3],
        "status": {"generation": 0, "population": 3, "offscreen": 0},
    });
    for (mut params, expected) in [
        (json!({}), fitted.clone()),
        (json!({"cellSize": 1}), json!({"image": "⠀⠀⠀⠀\n⠀⠈⠉⠀", "cellSize": 1})),
        (json!({"pan": [2, 0]}), json!({"image": "⠀⠀⠀⠀\n⠈⠉⠀⠀"})),
        (json!({"zoom": 1, "at": [0, 4]}), json!({"image": "⢀⣀⣀⡀\n⠈⠉⠉⠁", "cellSize": 2})),
        (json!({"zoom": -4}), json!({"cellSize": 0.125, "scale": "1 px = 8 cells"})),
        (json!({"fit": true}), fitted),
    ] {
        let surface = json!({"uri": URI, "width": 8, "height": 8, "format": "braille"});
        params.as_object_mut().unwrap().extend(surface.as_object().unwrap().clone());
        assert_holds(&client.request("life/canvas", params), expected);
    }
}

#[test]
fn a_png_has_the_size_and_the_colours_asked_for() {
    let home = Home::new();
    let mut client = Client::new(&home, Editor::VsCode);
    create(&mut client, json!({"pattern": "r-pentomino"}));
    client.command("life.step", URI, json!({"generations": 1}));
    let colors =
        json!({"background": "#000001", "live": "#000002", "born": "#000003", "grid": "#000004"});
    for (format, cell_size) in [(None, 16), (Some("png"), 8), (None, 4)] {
        let mut params = json!({
            "uri": URI, "width": 120, "height": 90, "colors": colors, "cellSize": cell_size,
        });
        if let Some(format) = format {
            params["format"] = json!(format);
        }
        let result = client.request("life/canvas", params);
        assert_holds(&result, json!({"cellSize": cell_size, "populations": [5, 6]}));
        let file = BASE64_STANDARD.decode(result["image"].as_str().unwrap()).unwrap();
        let (width, height, pixels) = decode_png(&file);
        assert_eq!((width, height), (120, 90));
        (1..=4).for_each(|color| assert!(pixels.contains(&color), "{color} at {cell_size}"));
    }
    let empty = client.ask("life/canvas", json!({"uri": URI, "width": 0, "height": 1}));
    assert_eq!(client.error_code(empty), -32602);
}

#[test]
fn drawing_and_stamping_go_by_pixels() {
    let home = Home::new();
    for editor in MANAGED {
        let mut client = Client::new(&home, editor);
        create(&mut client, json!({}));
        client
            .request("life/canvas", json!({"uri": URI, "width": 40, "height": 40, "cellSize": 2}));
        for (name, arguments, picture) in [
            ("life.draw", json!({"from": [20, 20], "to": [26, 20], "alive": true}), "****\n"),
            ("life.draw", json!({"from": [22, 20], "to": [22, 20], "alive": false}), "* **\n"),
            ("life.draw", json!({"from": [20, 22]}), "* **\n*\n"),
            ("life.stamp", json!({"pattern": "blinker", "at": [24, 24]}), "* **\n*\n ***\n"),
            ("life.stamp", json!({"pattern": "xp2_7"}), "*\n* **\n*\n ***\n"),
        ] {
            client.command(name, URI, arguments);
            assert_eq!(export(&mut client, "text"), picture);
        }
    }
}

#[test]
fn a_game_is_exported_and_saved() {
    let home = Home::new();
    let mut client = Client::new(&home, Editor::VsCode);
    create(&mut client, json!({"pattern": "x = 3, y = 3\nbo$2bo$3o!"}));
    for (format, part) in [
        ("rle", "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"),
        ("cells", ".O.\n..O\nOOO\n"),
        ("life105", "#Life 1.05\n"),
        ("life106", "#Life 1.06\n"),
        ("mc", "[M2]"),
        ("apgcode", "xq4_153"),
        ("bell", "@!\n.O\n..O\nOOO\n"),
        ("text", " *\n  *\n***\n"),
    ] {
        let text = export(&mut client, format);
        assert!(text.contains(part), "{text}");
    }
    for format in ["rle", "cells", "mc"] {
        let name = format!("saved.{format}");
        let result = client.request("life/save", json!({"uri": URI, "path": home.path(&name)}));
        assert_eq!((result, home.read(&name)), (Value::Null, export(&mut client, format)));
    }
    let unknown = client.ask("life/export", json!({"uri": URI, "format": "jpeg"}));
    assert_eq!(client.error_code(unknown), -32602);
}
