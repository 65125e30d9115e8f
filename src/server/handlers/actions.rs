//! The game's code actions and code lenses, for editors with no client of ours.

use serde_json::{Value, json};
use tower_lsp::lsp_types::*;

use crate::server::capabilities::Capabilities;
use crate::server::state::{DECLINE, DocumentState, RECOVER};

/// Editors show no light bulb for `source` actions.
const KIND: CodeActionKind = CodeActionKind::new("source.life");

/// A document's code actions: `of_patterns` among the game's, with the safest way to play first.
pub(super) fn code_actions(
    state: &DocumentState,
    params: &CodeActionParams,
    capabilities: Capabilities,
    of_patterns: Vec<CodeActionOrCommand>,
) -> Vec<CodeActionOrCommand> {
    let is_wanted = |kind: &CodeActionKind| kind == &KIND || kind == &CodeActionKind::SOURCE;
    if params.context.only.as_ref().is_some_and(|only| !only.iter().any(is_wanted)) {
        return of_patterns;
    }
    let (mut first, mut last) = (during_game(state), Vec::new());
    if first.is_empty() {
        if state.recovery.is_offered() {
            first.push(command(state, RECOVER, "life.recover", json!({})));
            first.push(command(state, DECLINE, "life.recover", json!({ "decline": true })));
        }
        if let Some(window) = chosen_window(state, params) {
            if capabilities.shows_documents && !state.is_copy {
                first.push(command(
                    state,
                    "Life: play on a copy",
                    "life.playOnCopy",
                    window.clone(),
                ));
            }
            last.push(command(state, "Life: start", "life.start", window.clone()));
            last.push(command(state, "Life: step", "life.step", window));
        }
    }
    let action = |command: Command| match capabilities.language.code_action_literals {
        true => CodeActionOrCommand::from(CodeAction {
            title: command.title.clone(),
            kind: Some(KIND),
            command: Some(command),
            ..Default::default()
        }),
        false => command.into(),
    };
    first.into_iter().map(action).chain(of_patterns).chain(last.into_iter().map(action)).collect()
}

pub(super) fn code_lenses(state: &DocumentState) -> Vec<CodeLens> {
    let Some(frames) = state.frames() else { return Vec::new() };
    let start = state.document.position(frames.window().hull().start);
    let lens =
        |command| CodeLens { range: Range::new(start, start), command: Some(command), data: None };
    during_game(state).into_iter().map(lens).collect()
}

/// The arguments that start a game, if it is the user who asks for actions.
fn chosen_window(state: &DocumentState, params: &CodeActionParams) -> Option<Value> {
    let Range { start, end } = params.range;
    // In Helix the cursor itself is a selection of one character.
    let offsets = state.document.offset(start).zip(state.document.offset(end));
    let is_selection = offsets.is_some_and(|(start, end)| {
        start < end && state.document.text.byte_slice(start..end).len_chars() > 1
    });
    match params.context.trigger_kind {
        Some(CodeActionTriggerKind::AUTOMATIC) => None,
        _ if is_selection => Some(json!({ "range": params.range })),
        Some(_) => Some(json!({})),
        // It may be a plug-in that draws light bulbs.
        None => None,
    }
}

fn during_game(state: &DocumentState) -> Vec<Command> {
    if state.session.as_ref().is_none_or(|session| session.is_ending()) {
        return Vec::new();
    }
    let offered = [
        ("Life: step", "life.step", json!({})),
        ("Life: play", "life.play", json!({})),
        ("Life: halt", "life.halt", json!({})),
        ("Life: restore text", "life.restore", json!({})),
        ("Life: keep picture", "life.keep", json!({})),
        ("Life: step back", "life.step", json!({ "generations": -1 })),
    ];
    offered
        .into_iter()
        .map(|(title, name, arguments)| command(state, title, name, arguments))
        .collect()
}

fn command(state: &DocumentState, title: &str, name: &str, mut arguments: Value) -> Command {
    arguments["uri"] = json!(state.document.uri);
    Command::new(title.into(), name.into(), Some(vec![arguments]))
}
