//! The servers and the file that a sequence is played with.

use std::fs;

use serde_json::json;

use super::cases::Case;
use crate::client::Editor;

use super::user::User;

const FILE: &str = "a.txt";
const OLDER: &str = "An older text\n";

/// The servers, which outlast a sequence.
pub struct Desk {
    pub start: Box<dyn Fn() -> Editor>,
    pub is_managed: bool,
    pub editor: Editor,
    pub visitor: Editor,
    sequences: usize,
}

impl Desk {
    pub fn new(start: Box<dyn Fn() -> Editor>, is_managed: bool) -> Self {
        let editor = start();
        Self { visitor: editor.beside(), editor, start, is_managed, sequences: 0 }
    }

    pub fn play(&mut self, case: &Case, is_traced: bool) {
        let text = case.lines.concat();
        if text.trim().is_empty() {
            return;
        }
        let mut starts: Vec<_> = self.editor.line_starts(&text).chain([text.len()]).collect();
        starts.dedup();
        let first = case.rows.0.index(starts.len() - 1);
        let last = first + case.rows.1.index(starts.len() - 1 - first);
        let window = starts[first]..starts[last + 1];

        // Each has a file of its own, so that what a server still does for the last is no matter.
        self.sequences += 1;
        let name = format!("{}{FILE}", self.sequences);
        _ = fs::remove_dir_all(self.editor.path("state"));
        let disk = if case.is_saved { &text } else { OLDER }.to_owned();
        fs::write(self.editor.path(&name), &disk).unwrap();
        let uri = self.editor.open(&name, &text);
        let arguments = match case.columns {
            None => {
                json!({ "range": self.editor.range(&uri, window.clone()), "height": case.height, "width": 12 })
            }
            Some((left, width)) => {
                let range = self.editor.range(&uri, window.start..starts[last]);
                json!({ "range": range, "rectangle": true, "columns": [left, left + width] })
            }
        };
        let original = text[window.clone()].to_owned();
        let mut user = User {
            above: text[..window.start].into(),
            below: text[window.end..].into(),
            history: vec![original.clone()],
            original,
            desk: self,
            name,
            uri,
            disk,
            has_saved_only_letters: false,
            journalled: vec![text],
            is_rectangle: case.columns.is_some(),
            is_on: false,
            is_restoring: false,
            late: None,
            recovered: None,
            is_traced,
        };
        if user.start(arguments, case.start).is_continue()
            && case.actions.iter().try_for_each(|action| user.step(action)).is_continue()
        {
            user.finish();
        }
        let (uri, path) = (user.uri, user.desk.editor.path(&user.name));
        self.editor.close(&uri);
        self.editor.sync();
        self.editor.heard.clear();
        fs::remove_file(path).unwrap();
    }
}
