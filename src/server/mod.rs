//! The language server.

mod language;
