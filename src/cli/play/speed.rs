//! How fast a game plays.

use std::fmt;
use std::time::Duration;

const FRAME_RATES: [u32; 7] = [1, 2, 5, 10, 20, 30, 60];
const MAX_DOUBLINGS: usize = 40;

/// A notch on a scale that raises the frame rate first, and then doubles the generations a frame.
#[derive(Clone, Copy)]
pub(super) struct Speed(usize);

impl Speed {
    pub(super) const USUAL: Self = Self(3);

    pub(super) fn faster(self) -> Self {
        Self((self.0 + 1).min(FRAME_RATES.len() - 1 + MAX_DOUBLINGS))
    }

    pub(super) fn slower(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    fn frame_rate(self) -> u32 {
        FRAME_RATES[self.0.min(FRAME_RATES.len() - 1)]
    }

    pub(super) fn frame(self) -> Duration {
        Duration::from_secs(1) / self.frame_rate()
    }

    /// Generations in one frame.
    pub(super) fn stride(self) -> u64 {
        1 << self.0.saturating_sub(FRAME_RATES.len() - 1)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match u64::from(self.frame_rate()) * self.stride() {
            1 => f.write_str("1 generation a second"),
            rate => write!(f, "{rate} generations a second"),
        }
    }
}
