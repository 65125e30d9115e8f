//! Shared by the subcommands: terminal.
