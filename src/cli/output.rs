//! Shared by the subcommands: output.
