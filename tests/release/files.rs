//! Pattern files that the release wrote open whole.

use std::fs;

use life_ls::Pattern;
use serde_json::json;

use crate::support::{Home, assert_holds, data};

const PLANE: &str = "B36/S23";
const TORUS: &str = "B36/S23:T20,16";

/// Files of one glider, each with the rule, the top left corner and the generation that it holds.
/// `workbench.*` and `counted.l` came from `;write`, and the others from `convert`.
const GLIDERS: [(&str, &str, (i64, i64), u64); 18] = [
    ("plane.rle", PLANE, (-7, 4), 12),
    ("plane.rle.gz", PLANE, (-7, 4), 12),
    ("plane.cells", PLANE, (0, 0), 0),
    ("plane.lif", PLANE, (-7, 4), 0),
    ("plane.life106", PLANE, (-7, 4), 0),
    ("plane.mc", PLANE, (-7, 4), 12),
    ("plane.mc.gz", PLANE, (-7, 4), 12),
    ("plane.apgcode", PLANE, (0, 0), 0),
    ("plane.l", PLANE, (-7, 4), 12),
    ("torus.rle", TORUS, (-7, 4), 12),
    ("torus.cells", TORUS, (-1, -1), 0),
    ("torus.lif", TORUS, (-7, 4), 0),
    ("torus.life106", TORUS, (-7, 4), 0),
    ("torus.mc", TORUS, (-7, 4), 12),
    ("torus.l", TORUS, (-7, 4), 12),
    ("workbench.l", PLANE, (-3, -2), 12),
    ("workbench.rle", PLANE, (0, 0), 12),
    ("counted.l", PLANE, (-3, -2), 12),
];

fn open(name: &str) -> Pattern {
    let bytes = fs::read(data("patterns").join(name)).unwrap();
    life_ls::read(&bytes).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn home_with_files() -> Home {
    let home = Home::new();
    for file in fs::read_dir(data("patterns")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), home.path(file.file_name().to_str().unwrap())).unwrap();
    }
    home
}

#[test]
fn the_library_reads_all_that_each_file_holds() {
    for (name, rule, (left, top), generation) in GLIDERS {
        let Pattern { universe, name: title, author, comments, .. } = open(name);
        let cells: Vec<_> = universe.cells().map(|(x, y)| (x - left, y - top)).collect();
        match name {
            // An apgcode has its own phase and orientation.
            "plane.apgcode" => assert_eq!(cells, [(0, 0), (1, 0), (2, 0), (2, 1), (1, 2)]),
            _ => assert_eq!(cells, [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)], "{name}"),
        }
        assert_eq!(universe.rule().to_string(), rule, "{name}");
        assert_eq!(universe.generation(), generation, "{name}");
        if name.starts_with("torus") || name.starts_with("plane") && name != "plane.apgcode" {
            assert_eq!(title.as_deref(), Some("Skiff"), "{name}");
            assert_eq!(author.as_deref(), Some("Zoë Example"), "{name}");
            assert_eq!(comments, ["A glider, written for the tests.", "Second line."], "{name}");
        }
    }
}

#[test]
fn a_larger_pattern_in_life_opens_alike_from_each_format() {
    let cells: Vec<_> = open("gun.rle").universe.cells().collect();
    for name in ["gun.rle", "gun.mc", "gun.l", "gun.lif"] {
        let mut universe = open(name).universe;
        assert_eq!(universe.cells().collect::<Vec<_>>(), cells, "{name}");
        universe.step(300).unwrap();
        assert_eq!(universe.population(), 36 + 10 * 5, "{name}");
    }
}

#[test]
fn the_command_line_opens_each_file_and_finds_no_fault() {
    let home = home_with_files();
    for (name, rule, (x, y), generation) in GLIDERS {
        let bounds = json!({"x": x, "y": y, "width": 3, "height": 3});
        assert_holds(
            &home.json(&format!("run {name} -g 0 --json")),
            json!({"generation": generation, "population": 5, "rule": rule, "bounds": bounds}),
        );
    }
    home.output(&format!("check --strict {}", GLIDERS.map(|file| file.0).join(" ")));
    assert_eq!(home.output("run plane.txt -g 0"), " *\n  *\n***\n");
}

#[test]
fn the_workbench_reads_its_own_files() {
    let home = home_with_files();
    for name in ["workbench.l", "counted.l"] {
        let keys = format!(";read {name}\n;type cells\n;type minx\n;type maxy\n");
        assert_eq!(home.run("script", &keys), (0, "5\n-3\n2\n".into()), "{name}");
    }
    let call_twice = ";read macros.l\n;zero\n2\x1ba;type cells\n";
    assert_eq!(home.run("script", call_twice), (0, "6\n".into()));
}

#[test]
fn convert_writes_each_format_as_it_did() {
    let home = home_with_files();
    // A macrocell file's first line names the version that wrote it.
    let timeless = |text: String| text.replace(env!("CARGO_PKG_VERSION"), "0.1.0");
    for (format, extension) in [
        ("rle", "rle"),
        ("cells", "cells"),
        ("life105", "lif"),
        ("life106", "life106"),
        ("mc", "mc"),
        ("apgcode", "apgcode"),
        ("bell", "l"),
        ("text", "txt"),
    ] {
        let released = home.read(&format!("plane.{extension}"));
        assert_eq!(timeless(home.output(&format!("convert plane.rle --to {format}"))), released);
        assert_eq!(home.output(&format!("convert plane.rle -o new.{extension}")), "");
        assert_eq!(timeless(home.read(&format!("new.{extension}"))), released);
        let read = home.json(&format!("run new.{extension} --from {format} --json"));
        assert_holds(&read, json!({"population": 5}));
    }
    home.output("convert plane.rle --output new.rle.gz");
    assert!(fs::read(home.path("new.rle.gz")).unwrap().starts_with(&[0x1f, 0x8b]));
    assert_eq!(home.output("convert new.rle.gz --to RLE -o -"), home.read("plane.rle"));
}
