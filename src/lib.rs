//! Conway's Life inside any editor.

mod analysis;
mod cli;
mod engine;
mod game;
mod pattern;
mod server;
mod workbench;

#[doc(hidden)]
pub use cli::main;
#[cfg(fuzzing)]
#[doc(hidden)]
pub use workbench::fuzzing;
