//! The memory that a piece of work may still take, and the means to stop it.

use std::sync::LazyLock;

use super::kernel::stop_keeping_freed_blocks;
use super::{Control, Error};

/// From this limit up, what the allocator keeps of freed blocks does not matter.
const ROOMY: usize = 1 << 30;

/// Whoever holds memory while some work runs takes it off the allowance that it hands down. So an
/// old and a new form of the cells, and the tables beside them, all count against one limit.
#[derive(Clone, Copy)]
pub(super) struct Allowance<'a> {
    pub(super) bytes: usize,
    /// The whole limit, which is what an error names.
    limit: usize,
    pub(super) control: &'a Control,
}

impl<'a> Allowance<'a> {
    pub(super) fn new(limit: usize, control: &'a Control) -> Self {
        Self { bytes: limit, limit, control }
    }

    /// For work that nobody can stop.
    pub(super) fn unstoppable(limit: usize) -> Self {
        static NEVER_CANCELLED: LazyLock<Control> = LazyLock::new(Control::default);
        Self::new(limit, &NEVER_CANCELLED)
    }

    /// The same memory, for a part of the work that must go through once it has begun.
    pub(super) fn unstopped(self) -> Self {
        Self { limit: self.limit, ..Self::unstoppable(self.bytes) }
    }

    /// What is left while `held` bytes are kept.
    pub(super) fn less(self, held: usize) -> Self {
        self.expect_block(held);
        Self { bytes: self.bytes.saturating_sub(held), ..self }
    }

    /// One of so many equal parts.
    pub(super) fn share(self, parts: usize) -> Self {
        Self { bytes: self.bytes / parts, ..self }
    }

    pub(super) fn doubled(self) -> Self {
        Self { bytes: self.bytes.saturating_mul(2), ..self }
    }

    /// Fails if the work is cancelled, or has no room for `used` bytes.
    #[inline]
    pub(super) fn check(&self, used: usize) -> Result<(), Error> {
        self.control.check()?;
        if used > self.bytes { Err(self.exceeded()) } else { Ok(()) }
    }

    /// A block of `bytes` is held, or is about to replace another. If that is a large part of the
    /// limit, the allocator is told to give freed blocks back to the system.
    pub(super) fn expect_block(&self, bytes: usize) {
        if self.limit < ROOMY && bytes > (self.limit / 64).max(256 << 10) {
            stop_keeping_freed_blocks();
        }
    }

    pub(super) fn exceeded(&self) -> Error {
        Error::Memory { limit: self.limit }
    }
}
