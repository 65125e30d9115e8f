//! A game as pixels. The cost of a picture follows its size and not the universe's.

mod colors;
mod image;
mod view;

pub(crate) use colors::{BACKGROUND, BORN, Color, Colors, GRID, LIVE};
pub(crate) use image::{BRAILLE_DOTS, GRID_FROM, Image};
pub(crate) use view::View;

#[cfg(test)]
mod tests;
