//! Frames as an animated GIF.

use std::io::Write;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use crate::game::canvas::{Colors, Image};

/// Each frame holds only the rows that differ from the one before.
pub(super) struct Animation<W: Write> {
    encoder: Encoder<W>,
    shown: Vec<u8>,
}

impl<W: Write> Animation<W> {
    pub(super) fn new(
        out: W,
        (width, height): (usize, usize),
        colors: &Colors,
    ) -> Result<Self, EncodingError> {
        let mut encoder = Encoder::new(out, width as u16, height as u16, &colors.palette())?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, shown: Vec::new() })
    }

    /// `delay` is in hundredths of a second.
    pub(super) fn add(&mut self, image: Image, delay: u16) -> Result<(), EncodingError> {
        let Image { width, height, pixels } = image;
        let differs = |&y: &usize| {
            let row = y * width..(y + 1) * width;
            self.shown.get(row.clone()) != pixels.get(row)
        };
        let top = (0..height).find(differs).unwrap_or(0);
        let bottom = (top..height).rfind(differs).unwrap_or(top) + 1;
        self.encoder.write_frame(&Frame {
            delay,
            dispose: DisposalMethod::Keep,
            top: top as u16,
            width: width as u16,
            height: (bottom - top) as u16,
            buffer: pixels[top * width..bottom * width].into(),
            ..Frame::default()
        })?;
        self.shown = pixels;
        Ok(())
    }

    pub(super) fn finish(self) -> std::io::Result<()> {
        self.encoder.into_inner().map(drop)
    }
}
