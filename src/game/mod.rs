//! A universe in play: its history and status, and how it turns into text or pixels.

mod bits;
pub(crate) mod canvas;
pub(crate) mod controller;
mod history;
mod state;
mod status;
#[cfg(test)]
mod tests;
pub(crate) mod text;

pub(crate) use controller::Controller;
pub(crate) use state::{Error, Game, middle};
pub(crate) use status::{Count, Status};
