//! Memory that the processor can reach quickly.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::slice;

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

/// Starts fetching an item into the cache. The index need not be valid.
#[inline(always)]
pub(in crate::engine) fn prefetch<T>(items: &[T], index: usize) {
    let item = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(item.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// From now on, has the allocator give large blocks back to the system when they are freed. glibc
/// otherwise learns to keep blocks of up to 32 MiB, which is quicker, but can triple a small limit.
pub(in crate::engine) fn stop_keeping_freed_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        static DONE: std::sync::Once = std::sync::Once::new();
        // SAFETY: both calls take the allocator's own locks, and leave blocks in use alone.
        DONE.call_once(|| unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 256 << 10);
            libc::malloc_trim(0);
        });
    }
}

/// A vector of fixed capacity that starts on a cache line. A large one lies on huge pages where
/// the system has them: random access to small pages spends its time in the page tables.
pub(in crate::engine) struct Buffer<T: Copy> {
    /// Allocated with `layout`, which has room for `capacity` items. The first `length` are set.
    start: NonNull<T>,
    length: usize,
    capacity: usize,
    layout: Layout,
}

// SAFETY: a buffer owns its items, as a `Vec` does.
unsafe impl<T: Copy + Send> Send for Buffer<T> {}
// SAFETY: a shared buffer gives only shared access to its items.
unsafe impl<T: Copy + Sync> Sync for Buffer<T> {}

impl<T: Copy> Buffer<T> {
    /// An empty buffer, or `None` if the system has no room.
    pub(in crate::engine) fn new(capacity: usize) -> Option<Self> {
        let bytes = capacity.checked_mul(size_of::<T>())?.max(1);
        let huge = cfg!(target_os = "linux") && bytes >= HUGE_PAGE / 2;
        let align = if huge { HUGE_PAGE } else { CACHE_LINE }.max(align_of::<T>());
        let layout = Layout::from_size_align(bytes, align).ok()?.pad_to_align();
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc(layout) })?;
        #[cfg(target_os = "linux")]
        if huge {
            // A huge page is resident as a whole, so the end of a large buffer gets small ones.
            let advised = (bytes / HUGE_PAGE).max(1) * HUGE_PAGE;
            // SAFETY: the range is in the allocation, and this advice changes no contents. If the
            // system refuses, the pages merely stay small.
            unsafe { libc::madvise(start.as_ptr().cast(), advised, libc::MADV_HUGEPAGE) };
        }
        Some(Self { start: start.cast(), length: 0, capacity, layout })
    }

    /// A full buffer. Like a `Vec`, it ends the process if the system has no room.
    pub(in crate::engine) fn of(items: impl ExactSizeIterator<Item = T>) -> Self {
        let mut buffer =
            Self::new(items.len()).unwrap_or_else(|| alloc::handle_alloc_error(Layout::new::<T>()));
        items.for_each(|item| buffer.push(item));
        buffer
    }

    pub(in crate::engine) fn capacity(&self) -> usize {
        self.capacity
    }

    /// Panics if the buffer is full.
    #[inline]
    pub(in crate::engine) fn push(&mut self, item: T) {
        self.extend_to(self.length + 1, item);
    }

    /// Adds copies of `item` until there are `length` items. Panics past the capacity.
    #[inline]
    pub(in crate::engine) fn extend_to(&mut self, length: usize, item: T) {
        assert!(length <= self.capacity);
        for at in self.length..length {
            // SAFETY: `at` is below the capacity.
            unsafe { self.start.add(at).write(item) };
        }
        self.length = self.length.max(length);
    }
}

impl<T: Copy> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the first `length` items are set.
        unsafe { slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl<T: Copy> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `length` items are set, and the buffer is borrowed mutably.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}

impl<T: Copy> Drop for Buffer<T> {
    fn drop(&mut self) {
        // SAFETY: this is the pointer and the layout of the allocation.
        unsafe { alloc::dealloc(self.start.as_ptr().cast(), self.layout) }
    }
}
