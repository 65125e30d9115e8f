//! An editor knows a document only by its own spelling of the URI, which parsing may change.

use std::collections::HashMap;

use serde_json::Value;
use tower_lsp::lsp_types::Url;

/// From our spelling to the editor's, where the two differ.
#[derive(Default)]
pub(super) struct Spellings(HashMap<String, String>);

impl Spellings {
    pub(super) fn note(&mut self, uri: &Value) {
        let Some((theirs, Ok(ours))) = uri.as_str().map(|uri| (uri, Url::parse(uri))) else {
            return;
        };
        match ours.as_str() == theirs {
            true => self.0.remove(theirs),
            false => self.0.insert(ours.into(), theirs.into()),
        };
    }

    /// Spells each URI in an outgoing message as the editor does.
    pub(super) fn restore(&self, mut message: Value) -> Value {
        if !self.0.is_empty() {
            self.restore_in(&mut message);
        }
        message
    }

    fn restore_in(&self, value: &mut Value) {
        let theirs = |ours: String| self.0.get(&ours).cloned().unwrap_or(ours);
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.restore_in(item)),
            Value::Object(fields) => {
                for (name, value) in fields {
                    match (name.as_str(), value) {
                        ("uri", Value::String(uri)) => *uri = theirs(std::mem::take(uri)),
                        ("changes", Value::Object(by_uri)) => {
                            let ours = std::mem::take(by_uri).into_iter();
                            by_uri.extend(ours.map(|(uri, edits)| (theirs(uri), edits)));
                        }
                        (_, value) => self.restore_in(value),
                    }
                }
            }
            _ => {}
        }
    }
}
