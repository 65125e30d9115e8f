//! The game's code actions and code lenses, for editors with no client of ours.

use serde_json::{Value, json};
use tower_lsp::lsp_types::*;

use super::recovery::{DECLINE, RECOVER};
use super::tab::State;

/// Editors show no light bulb for `source` actions.
pub(super) const KIND: CodeActionKind = CodeActionKind::new("source.life");

pub(super) fn code_actions(state: &State, params: &CodeActionParams) -> Vec<CodeActionOrCommand> {
    let is_wanted = |kind: &CodeActionKind| kind == &KIND || kind == &CodeActionKind::SOURCE;
    if params.context.only.as_ref().is_some_and(|only| !only.iter().any(is_wanted)) {
        return Vec::new();
    }
    let mut commands = during_game(state);
    if commands.is_empty() {
        if !state.offers.is_empty() {
            commands.push(command(state, RECOVER, "life.recover", json!({})));
            commands.push(command(state, DECLINE, "life.recover", json!({ "decline": true })));
        }
        commands.extend(before_game(state, params));
    }
    let action = |command: Command| CodeAction {
        title: command.title.clone(),
        kind: Some(KIND),
        command: Some(command),
        ..Default::default()
    };
    commands.into_iter().map(action).map(Into::into).collect()
}

pub(super) fn code_lenses(state: &State) -> Vec<CodeLens> {
    let Some(stage) = state.session.as_ref().and_then(|session| session.stage.as_ref()) else {
        return Vec::new();
    };
    let start = state.document.position(stage.window.hull().start);
    let lens =
        |command| CodeLens { range: Range::new(start, start), command: Some(command), data: None };
    during_game(state).into_iter().map(lens).collect()
}

fn before_game(state: &State, params: &CodeActionParams) -> Vec<Command> {
    let Range { start, end } = params.range;
    // In Helix the cursor itself is a selection of one character.
    let offsets = state.document.offset(start).zip(state.document.offset(end));
    let is_selection = offsets.is_some_and(|(start, end)| {
        start < end && state.document.text.byte_slice(start..end).len_chars() > 1
    });
    let arguments = match params.context.trigger_kind {
        Some(CodeActionTriggerKind::AUTOMATIC) => return Vec::new(),
        _ if is_selection => json!({ "range": params.range }),
        Some(_) => json!({}),
        // It may be a plug-in that draws light bulbs.
        None => return Vec::new(),
    };
    vec![
        command(state, "Life: start", "life.start", arguments.clone()),
        command(state, "Life: step", "life.step", arguments),
    ]
}

fn during_game(state: &State) -> Vec<Command> {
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

fn command(state: &State, title: &str, name: &str, mut arguments: Value) -> Command {
    arguments["uri"] = json!(state.document.uri);
    Command::new(title.into(), name.into(), Some(vec![arguments]))
}
