//! The names that the VS Code extension's users have in their settings and keybindings.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{assert_holds, data, find, read_json};

fn items(list: &Value) -> impl Iterator<Item = Value> {
    list.as_array().unwrap().iter().cloned()
}

#[test]
fn the_manifest_keeps_every_released_name() {
    let manifest =
        read_json(&Path::new(env!("CARGO_MANIFEST_DIR")).join("editors/vscode/package.json"));
    assert_holds(&manifest, json!({"publisher": "life-ls", "name": "life-ls"}));
    let (now, released) = (&manifest["contributes"], read_json(&data("vscode.json")));
    for command in items(&released["commands"]) {
        find(&now["commands"], json!({"command": command}));
    }
    for binding in items(&released["keybindings"]) {
        find(&now["keybindings"], binding);
    }
    for color in items(&released["colors"]) {
        find(&now["colors"], json!({"id": color}));
    }
    for scope in items(&released["scopes"]) {
        find(&now["grammars"], json!({"scopeName": scope}));
    }
    // The data leaves out `.l` and `.mc`, which other languages have too.
    for language in items(&released["languages"]) {
        let found = find(&now["languages"], json!({"id": language["id"]}));
        for extension in items(&language["extensions"]) {
            find(&found["extensions"], extension);
        }
    }
    for (name, mut setting) in released["settings"].as_object().unwrap().clone() {
        let found = &now["configuration"]["properties"][&name];
        for value in setting.as_object_mut().unwrap().remove("enum").iter().flat_map(items) {
            find(&found["enum"], value);
        }
        assert_holds(found, setting);
    }
}
