//! Each subcommand's flags, standard output and exit status. `recover` is in `journal`, `serve` in
//! `plain`, and the formats of `convert` in `files`.

use std::fs;
use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::support::{GLIDER, Home, RESTLESS, assert_holds, data, decode_png, find, read_json};

const SUBCOMMANDS: &str = "serve run play workbench script convert check identify \
                           render patterns recover completions man";

#[test]
fn help_version_manual_and_completions() {
    let home = Home::new();
    for flag in ["--version", "-V"] {
        assert_eq!(home.output(flag), format!("life-ls {}\n", env!("CARGO_PKG_VERSION")));
    }
    let shells =
        ["bash", "elvish", "fish", "powershell", "zsh"].map(|it| format!("completions {it}"));
    for line in shells.iter().map(String::as_str).chain(["--help", "-h", "help", "man"]) {
        let output = home.output(line);
        SUBCOMMANDS.split(' ').for_each(|name| assert!(output.contains(name), "{line}: {name}"));
    }
    assert!(home.output("man").contains(".TH life-ls 1"));
    for name in SUBCOMMANDS.split(' ') {
        for line in [format!("{name} --help"), format!("{name} -h"), format!("help {name}")] {
            assert!(home.output(&line).contains(&format!("life-ls {name}")), "{line}");
        }
    }
}

#[test]
fn a_wrong_call_is_status_2_and_bad_input_status_1() {
    let home = Home::new();
    home.write("bad.rle", "x = 3, y = 1\no?o!\n");
    for (status, line) in [
        (2, "no-such-command"),
        (2, "run"),
        (2, "run glider --no-such-flag"),
        (2, "run glider -g many"),
        (2, "run glider --json --trace"),
        (2, "run glider --to jpeg"),
        (2, "run glider --engine steam"),
        (2, "run glider --max-memory lots"),
        (2, "convert glider"),
        (2, "check"),
        (2, "render glider"),
        (2, "play glider --edges soft"),
        (2, "completions no-such-shell"),
        (1, "run missing.rle"),
        (1, "run bad.rle"),
        (1, "run glider --rule B9/S?"),
        (1, "run glider -o missing/a.rle"),
        (1, "run acorn --rule B2/S -g 1e9 --max-memory 64K"),
        (1, "convert acorn --to apgcode"),
        (1, "identify bad.rle"),
        (1, "render glider -o a.unknown"),
        (1, "patterns no-such-pattern"),
        (1, "script -e ;bogus\\n"),
    ] {
        assert_eq!(home.run(line, ""), (status, String::new()), "{line}");
    }
}

#[test]
fn every_subcommand_with_an_input_takes_the_same_flags() {
    let home = Home::new();
    home.write("a.rle", GLIDER);
    for (line, status) in [
        ("run a.rle", 0),
        ("convert a.rle --to rle", 0),
        ("identify a.rle", 0),
        ("render a.rle -o a.png", 0),
        ("script a.rle", 0),
        // With no terminal these fail, but only once their flags are accepted.
        ("play a.rle --no-born-color --edges infinite", 1),
        ("play a.rle --edges dead", 1),
        ("play --edges wrap", 1),
        ("workbench a.rle", 1),
        ("workbench", 1),
    ] {
        for flags in [
            "--from rle --rule HighLife --engine auto --threads 2 --max-memory 500M",
            "--from=RLE --rule=B3/S23:T80,24 --engine=tiles --max-memory=8G",
            "--engine HashLife --threads 1 --max-memory 100000000",
        ] {
            assert_eq!(home.run(&format!("{line} {flags}"), "").0, status, "{line} {flags}");
        }
    }
    let help = home.output("play --help");
    assert!(help.split_whitespace().collect::<String>().contains("[default:infinite]"));
}

#[test]
fn run_prints_a_pattern_a_summary_or_a_trace() {
    let home = Home::new();
    let next = "#CXRLE Pos=0,1 Gen=1\n#N Glider\nx = 3, y = 3, rule = B3/S23\nobo$b2o$bo!\n";
    assert_eq!(home.run("run -", GLIDER), (0, next.into()));
    assert_eq!(home.run("run -", "\nabc\n"), (0, " *\n *\n *\n".into()));
    assert_eq!(home.run("run - --from text -g 0", "3o!"), (0, "***\n".into()));
    assert_eq!(home.output("run glider --generations 4 --to text"), " *\n  *\n***\n");
    assert_eq!(
        home.output("run glider -g 2 --trace"),
        "generation,population,births,deaths\n0,5,0,0\n1,5,2,2\n2,5,2,2\n"
    );
    let bounds = json!({"x": -1123, "y": -1247, "width": 2325, "height": 2497});
    assert_holds(
        &home.json("run acorn -g 5206 --json"),
        json!({"generation": 5206, "population": 633, "rule": "B3/S23", "bounds": bounds}),
    );
    assert_holds(&home.json("run diehard -g 130 --json"), json!({"population": 0, "bounds": null}));
    assert_holds(&home.json("run xq4_153 --rule HighLife --json"), json!({"rule": "B36/S23"}));
    for (given, count) in
        [("1e9", 1_000_000_000), ("2^30", 1 << 30), ("1,000", 1000), ("1_000", 1000)]
    {
        let summary = home.json(&format!("run block -g {given} --json"));
        assert_holds(&summary, json!({"generation": count}));
    }
    assert_holds(&home.json("run glider -g 4 --json -o a.rle"), json!({"generation": 4}));
    assert_eq!(home.output("run a.rle --output b.mc"), "");
    assert_holds(&home.json("run b.mc --json"), json!({"generation": 6}));
}

#[test]
#[cfg(unix)]
fn ctrl_c_is_status_130_and_a_closed_pipe_status_0() {
    let home = Home::new();
    home.write("a.rle", RESTLESS);
    for status in [130, 0] {
        let mut child = home.command("run a.rle -g 1e15 --trace").spawn().unwrap();
        let mut rows = BufReader::new(child.stdout.take().unwrap()).lines();
        rows.next().unwrap().unwrap();
        if status == 130 {
            let interrupt = format!("kill -INT {}", child.id());
            std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap();
            assert_eq!(rows.by_ref().last().unwrap().unwrap().split(',').count(), 4);
        }
        drop(rows);
        assert_eq!(child.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn check_lists_faults_by_place() {
    let home = Home::new();
    home.write("good.rle", GLIDER);
    home.write("bad.rle", "x = 3, y = 1\no?o!\n");
    home.write("open.rle", "x = 3, y = 1\n3o");
    assert_eq!(home.output("check good.rle --strict"), "");
    assert_eq!(home.output("check bad.rle --from text"), "");
    for (line, input, status, start) in [
        ("check good.rle bad.rle", "", 1, "bad.rle:2:2: error: "),
        ("check - --from rle", "x = 3, y = 1\no?o!\n", 1, "<stdin>:2:2: error: "),
        ("check open.rle", "", 0, "open.rle:2:3: warning: "),
        ("check --strict open.rle", "", 1, "open.rle:2:3: warning: "),
        ("check missing.rle", "", 1, "missing.rle: error: "),
    ] {
        let done = home.run(line, input);
        assert!(done.0 == status && done.1.starts_with(start), "{line}: {done:?}");
    }
}

#[test]
fn identify_gives_each_kind() {
    let home = Home::new();
    let glider = json!({"count": 1, "name": "glider", "apgcode": "xq4_153"});
    for (arguments, expected) in [
        (
            "glider",
            json!({
                "kind": "spaceship", "name": "glider", "period": 4, "displacement": [1, 1],
                "apgcode": "xq4_153", "generation": 0, "population": 5, "rule": "B3/S23",
                "bounds": {"x": 0, "y": 0, "width": 3, "height": 3}, "census": [glider],
            }),
        ),
        ("block", json!({"kind": "still life", "period": 1, "displacement": [0, 0]})),
        ("blinker", json!({"kind": "oscillator", "period": 2, "apgcode": "xp2_7"})),
        ("gun", json!({"kind": "gun", "period": 30, "displacement": null, "census": [glider]})),
        ("diehard", json!({"kind": "dies", "generation": 130, "period": null, "apgcode": null})),
        ("r-pentomino", json!({"kind": "settles", "generation": 1103, "population": 5})),
        ("r-pentomino -g 10", json!({"kind": "unknown", "generation": 10, "census": []})),
        ("r-pentomino --generations 1e1", json!({"kind": "unknown", "generation": 10})),
    ] {
        assert_holds(&home.json(&format!("identify {arguments} --json")), expected);
    }
    let report = home.output("identify glider");
    assert!(report.starts_with("glider: spaceship, c/4 diagonal, period 4"), "{report}");
    for part in ["\n5 cells, 3 × 3 at (0, 0), rule B3/S23", "\napgcode xq4_153\n"] {
        assert!(report.contains(part), "{report}");
    }
}

#[test]
fn patterns_lists_every_released_name_and_the_library() {
    let home = Home::new();
    home.write("library/mine.rle", GLIDER);
    let list = home.json("patterns --json");
    for released in read_json(&data("builtins.json")).as_array().unwrap() {
        let entry = find(&list, json!({"name": released["name"]}));
        for alias in released["aliases"].as_array().unwrap() {
            find(&entry["aliases"], alias.clone());
        }
    }
    let gun = json!({
        "name": "gosper-glider-gun", "kind": "gun", "discoverer": "Bill Gosper", "year": 1970,
    });
    assert!(find(&list, gun)["description"].is_string());
    find(
        &list,
        json!({"name": "mine", "kind": "library", "discoverer": null, "year": null, "aliases": []}),
    );
    assert_holds(&home.json("run mine --json"), json!({"population": 5}));

    let found = home.output("patterns Gosper");
    let has_row =
        |start: [&str; 2]| found.lines().any(|row| row.split_whitespace().take(2).eq(start));
    assert!(
        has_row(["gosper-glider-gun", "gun"]) && !has_row(["blinker", "oscillator"]),
        "{found}"
    );
}

#[test]
fn script_runs_a_file_and_then_keys() {
    let home = Home::new();
    home.write("row.l", "3o");
    for (line, input, output) in [
        (r"script r-pentomino -e 1103g;type\tcells\n", "", "116\n"),
        (r"script row.l --execute -2jo;type\tcells\n", "", "4\n"),
        (r"script -e <ao>4\ea;type\tcells\n", "", "5\n"),
        ("script", "3o;type cells\n", "3\n"),
        ("script -", "3o;type cells\n", "3\n"),
    ] {
        assert_eq!(home.run(line, input), (0, output.into()), "{line}");
    }
}

#[test]
fn render_draws_stills() {
    let home = Home::new();
    let png = |arguments: &str| {
        assert_eq!(home.output(&format!("render {arguments} -o a.png")), "");
        decode_png(&fs::read(home.path("a.png")).unwrap())
    };
    home.write("long.rle", "x = 124, y = 1\n124o!\n");
    for (arguments, size) in [
        ("blinker", (112, 80)),
        ("blinker -g 1", (80, 112)),
        ("blinker --generations 1 --crop", (112, 80)),
        ("blinker --cell-size 4 --margin 0", (12, 4)),
        ("blinker --size 56", (56, 40)),
        ("long.rle", (1024, 40)),
    ] {
        let (width, height, _) = png(arguments);
        assert_eq!((width, height), size, "{arguments}");
    }
    let (.., pixels) =
        png("blinker -g 1 --background #000001 --live #000002 --born #000003 --grid #000004");
    (1..=4).for_each(|color| assert!(pixels.contains(&color), "{color}"));

    home.output("render blinker --output a.svg");
    let svg = home.read("a.svg");
    assert!(svg.starts_with("<svg ") && svg.contains(r#"width="112" height="80""#), "{svg}");
}

#[test]
fn render_animates() {
    let home = Home::new();
    for (flags, frames, delay) in [("", 101, 10), ("-g 9 --step 3 --fps 25", 4, 4)] {
        home.output(&format!("render blinker -o a.gif {flags}"));
        let decoder = gif::Decoder::new(fs::File::open(home.path("a.gif")).unwrap()).unwrap();
        let delays: Vec<_> = decoder.into_iter().map(|frame| frame.unwrap().delay).collect();
        assert_eq!(delays, vec![delay; frames], "{flags}");
    }
}
