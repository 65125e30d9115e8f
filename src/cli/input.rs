//! Shared by the subcommands: input.
