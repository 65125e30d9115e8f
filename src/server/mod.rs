//! The language server.

mod document;
mod language;
