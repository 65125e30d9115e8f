//! Imports run one way, as docs/architecture.md says.

use std::fs;
use std::path::Path;

const LAYERS: [(&str, &[&str]); 7] = [
    ("engine", &[]),
    ("pattern", &["engine"]),
    ("analysis", &["engine", "pattern"]),
    ("game", &["engine", "pattern"]),
    ("workbench", &["engine", "pattern", "analysis", "game"]),
    ("load", &["engine", "pattern", "game", "workbench"]),
    ("server", &["engine", "pattern", "analysis", "game", "workbench", "load"]),
];

fn each_file(folder: &Path, visit: &mut impl FnMut(&Path, String)) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        match path.is_dir() {
            true => each_file(&path, visit),
            false => visit(&path, fs::read_to_string(&path).unwrap()),
        }
    }
}

#[test]
fn a_layer_uses_only_those_below_it() {
    for (layer, below) in LAYERS {
        each_file(&Path::new("src").join(layer), &mut |path, source| {
            for rest in source.split("crate::").skip(1) {
                let used = rest.split(|letter: char| !letter.is_alphabetic()).next().unwrap();
                assert!(used == layer || below.contains(&used), "{path:?} uses crate::{used}");
            }
            assert!(layer == "server" || !source.contains("tower_lsp"), "{path:?} knows LSP");
        });
    }
}
