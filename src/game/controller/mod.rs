//! How a game is played, for every front end: a [`Batch`] of what the user did goes into the
//! [`Controller`], and a [`Report`] comes out.

mod actions;
mod ending;
mod input;
mod keymap;
mod machine;
mod pointer;
mod report;
mod rewinding;
mod speed;
#[cfg(test)]
pub(crate) mod tests;
mod unwrap;
mod viewport;

pub(crate) use actions::Action;
pub(crate) use input::{Batch, Input};
pub(crate) use keymap::{Dialect, Keymap, Surface};
pub(crate) use machine::Controller;
pub(crate) use pointer::{Button, Modifier};
pub(crate) use {actions::Binding, report::Report, speed::Speed};
