//! The table of actions against the Emacs client's keymaps.

use super::clients::{action, assert_agrees, between, capitalized};
use super::manuals::{keys_named, read};
use crate::game::controller::{Action, Dialect, Keymap, Surface};

/// The keys in a piece of Emacs Lisp, without those of the mouse.
fn lisp_keys(lisp: &str) -> Vec<String> {
    let mut keys = Vec::new();
    for string in lisp.split('"').skip(1).step_by(2) {
        keys.extend(match string {
            " " => keys_named("SPC"),
            "\\d" => keys_named("DEL"),
            _ => keys_named(string.trim_start_matches('\\')),
        });
    }
    let named = ["left", "right", "up", "down", "escape"].into_iter();
    keys.extend(named.filter(|name| lisp.contains(&format!("[{name}]"))).map(capitalized));
    keys
}

fn emacs_bindings(file: &str, map: &str) -> Vec<(String, Action)> {
    let source = read(&format!("editors/emacs/{file}"));
    let (mut bound, mut listed) = (Vec::new(), Vec::new());
    for line in between(&source, &format!("(defvar {map}\n"), "\n    map)").lines() {
        if line.contains("(dolist (key") {
            listed = lisp_keys(line);
        }
        let Some((_, arguments)) = line.split_once("(define-key map ") else { continue };
        let (key, command) = arguments.rsplit_once(' ').unwrap();
        let command = command.trim_matches(['#', '\'', ')']);
        if command == "digit-argument" {
            bound.extend((0..10).map(|digit| (digit.to_string(), Action::Digit)));
        }
        let command = command.replace("life-ls-canvas-", "").replace("life-ls-", "");
        for key in if key == "key" { listed.clone() } else { lisp_keys(key) } {
            let (first, rest) = command.split_once('-').unwrap_or((&command, ""));
            let name =
                first.to_owned() + &rest.split_terminator('-').map(capitalized).collect::<String>();
            bound.push((key.clone(), action(&name, &key)));
        }
    }
    bound
}

#[test]
fn emacs_binds_the_keys_of_the_table() {
    for (file, map, surface) in [
        ("life-ls-text.el", "life-ls-prompt-map", Surface::Text),
        ("life-ls-canvas.el", "life-ls-canvas-mode-map", Surface::Canvas),
    ] {
        let bound =
            [emacs_bindings("life-ls-game.el", "life-ls-game-map"), emacs_bindings(file, map)]
                .concat();
        assert_agrees(map, &bound, Keymap { dialect: Dialect::Emacs, surface });
    }
}
