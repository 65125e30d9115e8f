//! The interfaces of release 0.1.0. A failure here means that a user of that release would break.
//!
//! Additions pass: results are compared as subsets, and the wording of messages is left free. The
//! tests share no code with the others, so that they stay still while the rest moves. The files in
//! `data/patterns` and `data/journal` were written by that release; never write them again.

mod canvas;
mod client;
mod command_line;
mod files;
mod game;
mod journal;
mod language;
mod library;
mod plain;
mod support;
mod vscode;
mod workbench;
