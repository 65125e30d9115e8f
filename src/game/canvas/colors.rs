//! The palette of a picture.

use std::str::FromStr;

use serde::Deserialize;

pub(crate) const BACKGROUND: u8 = 0;
pub(crate) const GRID: u8 = 1;
pub(crate) const LIVE: u8 = 2;
pub(crate) const BORN: u8 = 3;
/// The first of the shades, faintest first, for a pixel that stands for many cells.
pub(crate) const SHADE: u8 = 4;
pub(crate) const SHADES: u8 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Color(pub(crate) [u8; 3]);

impl Color {
    /// From a number written as `0xrrggbb`.
    pub(crate) fn of_hex(value: u32) -> Self {
        Self([16, 8, 0].map(|shift| (value >> shift) as u8))
    }

    pub(crate) fn is_dark(self) -> bool {
        let [red, green, blue] = self.0.map(u32::from);
        3 * red + 6 * green + blue < 1280
    }

    /// The colour that lies a `part` of the way to `other`.
    pub(crate) fn blend(self, other: Self, part: f32) -> Self {
        Self([0, 1, 2].map(|channel| {
            let (from, to) = (self.0[channel], other.0[channel]);
            (f32::from(from) * (1.0 - part) + f32::from(to) * part).round() as u8
        }))
    }
}

impl FromStr for Color {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
            Some(value) => Ok(Self::of_hex(value)),
            None => Err(format!("{text:?} is not a colour; write it as #rrggbb")),
        }
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub(crate) struct Colors {
    pub(crate) background: Color,
    pub(crate) live: Color,
    pub(crate) born: Color,
    pub(crate) grid: Color,
}

impl Default for Colors {
    fn default() -> Self {
        Self {
            background: Color([0x10, 0x14, 0x1c]),
            live: Color([0x7f, 0xc8, 0xf8]),
            born: Color([0xff, 0xd1, 0x66]),
            grid: Color([0x1b, 0x21, 0x2d]),
        }
    }
}

impl Colors {
    /// The usual colours, or darker ones on a light background.
    pub(crate) fn on(background: Color) -> Self {
        let usual = Self { background, grid: background, ..Self::default() };
        let on_light =
            Self { live: Color::of_hex(0x1668dc), born: Color::of_hex(0xd9640a), ..usual };
        if background.is_dark() { usual } else { on_light }
    }

    /// Red, green and blue for each of the 16 values that a pixel can have.
    pub(crate) fn palette(&self) -> Vec<u8> {
        // Even the faintest shade stands out, so that a lone glider shows from far away.
        let shades = (1..=SHADES).map(|shade| {
            let part = 0.35 + 0.65 * f32::from(shade) / f32::from(SHADES);
            self.background.blend(self.live, part).0
        });
        let fixed = [self.background, self.grid, self.live, self.born].map(|color| color.0);
        fixed.into_iter().chain(shades).flatten().collect()
    }
}
