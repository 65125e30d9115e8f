//! What life-ls adds to LSP, as types. `docs/protocol.md` describes it, and the VS Code extension's
//! types are generated from it. All of it is public, and has to keep working.

mod arguments;
mod commands;
mod reading;
mod requests;
mod results;
#[cfg(test)]
mod typescript;

pub(super) use arguments::*;
pub(super) use commands::Command;
pub(super) use reading::parse;
pub(super) use requests::*;
pub(super) use results::*;
