//! A game as pixels. The cost of a picture follows its size and not the universe's.

mod colors;
mod image;
mod view;

pub(crate) use colors::Colors;
pub(crate) use image::Image;
pub(crate) use view::View;

#[cfg(test)]
mod tests;
