//! How fast a game plays.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::keymap::Dialect;

/// Going faster climbs these frame rates, and then doubles the generations in a frame.
const LADDER: [f64; 7] = [1.0, 2.0, 5.0, 10.0, 20.0, 30.0, TOP_RUNG];
const TOP_RUNG: f64 = 60.0;
const LONGEST_DOUBLED_STRIDE: u128 = 1 << 40;
/// A speed that is given in generations a second gets at most this many frames a second.
const MOST_FRAMES: f64 = 160.0;
const RATES: RangeInclusive<f64> = 0.01..=1e15;
/// Emacs halves the speed down to this.
const SLOWEST_HALVED: f64 = 0.5;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BadSpeed {
    #[error("fps must be from 0.01 to 1000")]
    Frames,
    #[error("the speed must be from 0.01 to 10^15 generations a second")]
    Rate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Speed {
    fps: f64,
    /// The generations in a frame. A negative number plays backwards.
    stride: i128,
}

impl Default for Speed {
    fn default() -> Self {
        Self { fps: 10.0, stride: 1 }
    }
}

impl Speed {
    pub(crate) fn new(fps: f64, stride: i128) -> Result<Self, BadSpeed> {
        (0.01..=1000.0).contains(&fps).then_some(Self { fps, stride }).ok_or(BadSpeed::Frames)
    }

    /// The speed of `rate` generations a second.
    pub(super) fn of_rate(rate: f64) -> Result<Self, BadSpeed> {
        let stride = (rate / MOST_FRAMES).ceil();
        let speed = Self { fps: rate / stride, stride: stride as i128 };
        RATES.contains(&rate).then_some(speed).ok_or(BadSpeed::Rate)
    }

    pub(super) fn rate(self) -> f64 {
        self.fps * self.stride as f64
    }

    pub(super) fn stride(self) -> i128 {
        self.stride
    }

    pub(crate) fn interval(self) -> Duration {
        Duration::from_secs_f64(1.0 / self.fps)
    }

    pub(super) fn faster(self, dialect: Dialect) -> Self {
        match LADDER.into_iter().find(|&fps| fps > self.fps) {
            _ if dialect == Dialect::Emacs => self.scaled(2.0),
            Some(fps) => Self { fps, ..self },
            None if self.stride.unsigned_abs() >= LONGEST_DOUBLED_STRIDE => self,
            None => Self { stride: self.stride * 2, ..self },
        }
    }

    pub(super) fn slower(self, dialect: Dialect) -> Self {
        match dialect {
            Dialect::Emacs if self.rate().abs() < 2.0 * SLOWEST_HALVED => self,
            Dialect::Emacs => self.scaled(0.5),
            _ if self.fps >= TOP_RUNG && self.stride.unsigned_abs() > 1 => {
                Self { stride: self.stride / 2, ..self }
            }
            _ => Self {
                fps: LADDER.into_iter().rfind(|&fps| fps < self.fps).unwrap_or(self.fps),
                ..self
            },
        }
    }

    fn scaled(self, factor: f64) -> Self {
        Self::of_rate(self.rate().abs() * factor)
            .map_or(self, |speed| Self { stride: speed.stride * self.stride.signum(), ..speed })
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rate = self.rate().abs();
        let rate = if rate < 10.0 { (rate * 100.0).round() / 100.0 } else { rate.round() };
        let plural = if rate == 1.0 { "" } else { "s" };
        let direction = if self.stride < 0 { " backwards" } else { "" };
        write!(f, "{rate} generation{plural} a second{direction}")
    }
}
