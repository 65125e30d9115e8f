//! What the editor can do, read from `initialize` with no failure for a value that we do not know.

use serde_json::Value;

use super::document::{Counting, Encoding};
use super::language::Abilities;
use super::window::EditStyle;

/// The editors that are known, by test, to end a line only at `\n`.
const LINE_FEED_EDITORS: [&str; 3] = ["Neovim", "helix", "Eglot"];

/// Where a `WorkspaceEdit` has its edits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum EditField {
    /// `documentChanges`, with the version that they hold for.
    Versioned,
    Changes,
    /// For a program that has announced nothing, and may read either.
    #[default]
    Both,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Capabilities {
    pub(super) counting: Counting,
    /// It is an editor that we have not tested, and `counting` is only the likeliest way.
    pub(super) is_unknown: bool,
    pub(super) edit_field: EditField,
    pub(super) edit_style: EditStyle,
    /// Neovim calls each unnamed buffer `file://`, and makes a new one for every edit to that.
    pub(super) loses_unnamed_edits: bool,
    pub(super) shows_documents: bool,
    pub(super) progress: bool,
    pub(super) lens_refresh: bool,
    pub(super) configuration: bool,
    pub(super) language: Abilities,
}

impl Capabilities {
    pub(super) fn new(params: &Value) -> Self {
        let announced = &params["capabilities"];
        let (workspace, window) = (&announced["workspace"], &announced["window"]);
        let (edits, name) = (&workspace["workspaceEdit"], params["clientInfo"]["name"].as_str());
        let offered = announced["general"]["positionEncodings"].as_array().into_iter().flatten();
        let encoding =
            offered.flat_map(Value::as_str).find_map(Encoding::named).unwrap_or_default();

        // Our own clients, and scripts, count as LSP says. Editors mostly do not.
        let is_editor = params["initializationOptions"]["managed"] != true
            && (name.is_some() || workspace["applyEdit"] == true);
        let is_known = name.is_some_and(|name| LINE_FEED_EDITORS.contains(&name));
        // Resource operations come in `documentChanges`, so whoever takes them takes that too.
        let edit_field =
            if edits["documentChanges"] == true || edits["resourceOperations"].is_array() {
                EditField::Versioned
            } else if workspace["applyEdit"] == true || edits.is_object() {
                EditField::Changes
            } else {
                EditField::Both
            };
        let rewrites_line_ends = edits["normalizesLineEndings"] == true || name == Some("Neovim");
        Self {
            counting: Counting { encoding, ends_lines_at_returns: !is_editor },
            is_unknown: is_editor && !is_known,
            edit_field,
            edit_style: match is_editor && rewrites_line_ends {
                true => EditStyle::BetweenLineEnds,
                false => EditStyle::Block,
            },
            loses_unnamed_edits: name == Some("Neovim"),
            // Helix shows documents, and does not say so.
            shows_documents: window["showDocument"]["support"] == true || name == Some("helix"),
            progress: window["workDoneProgress"] == true,
            lens_refresh: workspace["codeLens"]["refreshSupport"] == true,
            configuration: workspace["configuration"] == true,
            language: Abilities::from_json(announced),
        }
    }
}
