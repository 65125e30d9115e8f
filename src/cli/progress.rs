//! Shared by the subcommands: progress.
