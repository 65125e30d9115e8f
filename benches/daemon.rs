//! How the daemon holds up under size and time, measured from an editor's side of the pipe.
//!
//! Usage: `cargo bench --bench daemon -- FOLDER`, where FOLDER has the workloads of `race.py`.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/lsp/client.rs"]
mod client;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use client::Editor;
use serde_json::{Value, json};

const CANVAS: &str = "life:canvas/1";
const CODE: &str = include_str!("../src/game/state/mod.rs");

fn main() {
    let folder = PathBuf::from(std::env::args().nth(1).expect("the folder of the workloads"));
    large_document();
    canvas(&folder.join("soup-2048.rle"));
    browse(&folder.join("metapixels.mc"));
    hovers();
    typing(&folder.join("soup-2048.rle"));
    cancelling(&folder.join("soup-2048.rle"));
    many_games();
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// A game on the first 60 lines, under a rule that keeps the whole window changing.
fn start(editor: &mut Editor, name: &str, text: &str, lines: usize) -> String {
    let uri = editor.open(name, text);
    let end = editor.line_starts(text).nth(lines).expect("enough lines");
    let range = editor.range(&uri, 0..end);
    let arguments = json!({ "range": range, "rule": "B34/S34", "edges": "wrap" });
    editor.command("life.start", &uri, arguments).expect("a game");
    uri
}

fn large_document() {
    let mut editor = Editor::start();
    let uris = [1, 100_000_000 / CODE.len() + 1]
        .map(|copies| start(&mut editor, &format!("{copies}.rs"), &CODE.repeat(copies), 60));
    let mut times = [Vec::new(), Vec::new()];
    // The order varies, because this client's own copying of 100 MB empties the caches.
    for which in [0, 0, 1, 1].repeat(250) {
        let (uri, mut result) = (&uris[which], Value::Null);
        // This takes in the server's work on the `didChange` of the frame before.
        times[which].push(milliseconds(|| {
            let id = editor.send_command("life.step", uri, json!({ "returnEdits": true }));
            result = editor.answer(&id).expect("a frame");
        }));
        editor.apply(uri, &result["edits"]);
        editor.heard.clear();
    }
    let [small, large] = times.map(|times| times.iter().sum::<f64>() / times.len() as f64);
    let (size, ratio) = (CODE.len() / 1000, large / small);
    println!(
        "a frame in a {size} kB document {small:.2} ms, in 100 MB {large:.2} ms ({ratio:.2}×)"
    );
}

fn paint(editor: &mut Editor, mut view: Value) -> f64 {
    (view["uri"], view["width"], view["height"]) = (json!(CANVAS), json!(1000), json!(700));
    milliseconds(|| drop(editor.request("life/canvas", view).expect("a picture")))
}

fn on_canvas(path: &Path) -> Editor {
    let mut editor = Editor::start();
    editor.request("life/create", json!({ "uri": CANVAS, "path": path })).expect("the workload");
    editor
}

fn canvas(soup: &Path) {
    for (label, view) in [
        ("fitted", json!({ "fit": true })),
        ("1 px per cell", json!({ "cellSize": 1 })),
        ("4 px per cell", json!({ "cellSize": 4 })),
    ] {
        let mut editor = on_canvas(soup);
        let frame = |_| {
            let step = || drop(editor.command("life.step", CANVAS, json!({})).expect("a step"));
            (milliseconds(step), paint(&mut editor, view.clone()))
        };
        let (steps, pictures) = (0..200).map(frame).unzip();
        let (step, picture) = (median(steps), median(pictures));
        println!("soup-2048 at 1000 × 700, {label}: step {step:.2} ms, picture {picture:.2} ms");
    }
}

fn browse(metapixels: &Path) {
    let mut editor = on_canvas(metapixels);
    let times = (-20..=4).map(|zoom| {
        let view = json!({ "fit": true, "cellSize": 1, "zoom": zoom });
        median((0..9).map(|_| paint(&mut editor, view.clone())).collect())
    });
    let slowest = times.fold(0.0, f64::max);
    println!("metapixels at 1000 × 700, the slowest of 25 zooms: picture {slowest:.2} ms");
}

/// The first hover in each of some soups of about 1,000 cells, whose fates take long to find.
fn hovers() {
    let mut editor = Editor::start();
    let times = CODE.as_bytes().chunks_exact(45 * 45).enumerate().map(|(number, bytes)| {
        let row = |row: &[u8]| row.iter().map(|byte| ['.', 'O'][usize::from(byte % 2)]).collect();
        let rows: Vec<String> = bytes.chunks(45).map(row).collect();
        let uri = editor.open(&format!("{number}.cells"), &rows.join("\n"));
        let place =
            json!({ "textDocument": { "uri": uri }, "position": editor.position(&uri, 999) });
        let time =
            milliseconds(|| drop(editor.request("textDocument/hover", place).expect("a hover")));
        editor.close(&uri);
        time
    });
    println!("the slowest first hover on 45 × 45 cells: {:.0} ms", times.fold(0.0, f64::max));
}

/// How long a game's frame takes right after each key in a large RLE, some with pauses between them.
fn typing(soup: &Path) {
    let soup = std::fs::read_to_string(soup).expect("the workload");
    let (header, body) = soup.trim_end().trim_end_matches('!').split_once('\n').expect("a header");
    let text = format!("{header}\n{}!", vec![body; 10_000_000 / body.len() + 1].join("$"));
    let mut editor = Editor::start();
    let (rle, game) = (editor.open("a.rle", &text), start(&mut editor, "a.rs", CODE, 60));
    let key = |number: u64| {
        std::thread::sleep(Duration::from_millis(number % 10 * 25));
        editor.edit(&rle, 999..999, "o");
        milliseconds(|| drop(editor.command("life.step", &game, json!({})).expect("a frame")))
    };
    let times: Vec<_> = (0..60).map(key).collect();
    let (size, slowest) = (text.len() / 1_000_000, times.iter().copied().fold(0.0, f64::max));
    println!(
        "a frame while typing in a {size} MB RLE: {:.1} ms, at most {slowest:.1}",
        median(times)
    );
}

fn cancelling(soup: &Path) {
    let mut editor = on_canvas(soup);
    editor.command("life.setRule", CANVAS, json!({ "rule": "B34/S34" })).expect("a rule");
    let times = (1..=10).map(|tenths| {
        let id = editor.send_command("life.step", CANVAS, json!({ "generations": 1_000_000_000 }));
        std::thread::sleep(Duration::from_millis(100 * tenths));
        // The second command gets its turn only when the first has stopped.
        milliseconds(|| {
            editor.notify("$/cancelRequest", json!({ "id": id }));
            editor.command("life.status", CANVAS, json!({})).expect("a status");
        })
    });
    println!("the slowest of 10 cancelled steps ends after {:.1} ms", times.fold(0.0, f64::max));
}

fn many_games() {
    let mut editor = Editor::start();
    let uris: Vec<_> = (0..200).map(|n| start(&mut editor, &format!("{n}.rs"), CODE, 12)).collect();
    for frames in (uris.len()..=1_000_000).step_by(uris.len()) {
        for uri in &uris {
            editor.command("life.step", uri, json!({})).expect("a frame");
            editor.heard.clear();
        }
        if [100_000, 500_000, 1_000_000].contains(&frames) {
            let status = std::fs::read_to_string(format!("/proc/{}/status", editor.server.id()));
            let status = status.unwrap_or_default();
            let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
            println!(
                "200 games, {frames} frames: {}",
                resident.map_or("memory unknown", str::trim)
            );
        }
    }
}
