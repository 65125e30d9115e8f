//! A hash table that gives each distinct item a small number.

use crate::engine::Control;
use crate::engine::kernel::{Leaf, prefetch, roomy};

/// Why HashLife stopped in the middle of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Cancelled,
    /// The tables have reached the memory limit.
    Full,
    /// The step has used up the work that it was allowed.
    Spent,
}

/// What a table holds. The default is the empty node, whose number is 0.
pub(super) trait Item: Copy + Default {
    fn hash(&self) -> u64;
    fn same(&self, other: &Self) -> bool;
}

/// Folds a wide product, so that every bit of the outcome depends on both words.
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd6e8_feb8_6659_fd93);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xa076_1d64_78bd_642f)
}

impl Item for Leaf {
    fn hash(&self) -> u64 {
        mix(mix(self.0[0], self.0[1]), mix(self.0[2], self.0[3]))
    }

    fn same(&self, other: &Self) -> bool {
        self == other
    }
}

/// What the tables may still take, and the means to stop while one grows.
pub(super) struct Allowance<'a> {
    pub(super) bytes: usize,
    pub(super) control: &'a Control,
}

/// The items lie in one array in the order that they were made, so those made together are near
/// each other. An index of 32-bit slots finds them, by linear probing. With `2^n` slots a number
/// needs only `n` bits, and the rest of the slot holds more bits of the hash. So a search for an
/// item that is not there nearly always reads one cache line, and no item.
pub(super) struct Table<T> {
    pub(super) items: Vec<T>,
    slots: Vec<u32>,
}

/// A table grows when it has this many items for a number of slots.
const fn capacity(slots: usize) -> usize {
    slots / 2 + slots / 8
}

impl<T: Item> Table<T> {
    pub(super) fn new() -> Self {
        Self { items: vec![T::default()], slots: vec![0; 2] }
    }

    const fn bytes_for(slots: usize) -> usize {
        slots * size_of::<u32>() + capacity(slots) * size_of::<T>()
    }

    pub(super) fn bytes(&self) -> usize {
        Self::bytes_for(self.slots.len())
    }

    /// Starts fetching the slot at which a search for `hash` begins.
    #[inline]
    pub(super) fn expect(&self, hash: u64) {
        prefetch(&self.slots[home(hash, self.slots.len())]);
    }

    /// The number of an item that is not empty, which is added if it is new.
    #[inline]
    pub(super) fn intern(
        &mut self,
        item: T,
        hash: u64,
        allowance: &mut Allowance,
    ) -> Result<u32, Stop> {
        let (mask, mut at) = (self.slots.len() - 1, home(hash, self.slots.len()));
        let tag = hash as u32 & !(mask as u32);
        while self.slots[at] != 0 {
            let number = self.slots[at] ^ tag;
            if self.items.get(number as usize).is_some_and(|known| known.same(&item)) {
                return Ok(number);
            }
            at = (at + 1) & mask;
        }
        let number = self.items.len() as u32;
        if self.items.len() < capacity(self.slots.len()) {
            self.slots[at] = tag | number;
        } else {
            self.grow(allowance)?;
            place(&mut self.slots, hash, number);
        }
        self.items.push(item);
        Ok(number)
    }

    #[cold]
    fn grow(&mut self, allowance: &mut Allowance) -> Result<(), Stop> {
        // Small tables grow in larger leaps: there, moving costs more than the room does.
        let size = (self.slots.len() * if self.slots.len() < 1 << 16 { 4 } else { 2 }).max(64);
        // The new table is filled while the old one still exists.
        let needed = Self::bytes_for(size) - capacity(size) / 2 * size_of::<T>();
        let added = Self::bytes_for(size) - self.bytes();
        if needed.max(added) > allowance.bytes || size > 1 << 31 {
            return Err(Stop::Full);
        }
        *self = Self::holding(self.items[1..].iter().copied(), size, allowance.control)?;
        allowance.bytes -= added;
        Ok(())
    }

    /// The smallest table for `count` distinct items, which are numbered from 1.
    pub(super) fn of(
        items: impl Iterator<Item = T>,
        count: usize,
        control: &Control,
    ) -> Result<Self, Stop> {
        Self::holding(items, (count * 8 / 5 + 8).next_power_of_two(), control)
    }

    fn holding(
        mut items: impl Iterator<Item = T>,
        size: usize,
        control: &Control,
    ) -> Result<Self, Stop> {
        const BATCH: usize = 64;
        let (Some(kept), Some(slots)) = (roomy(capacity(size)), roomy(size)) else {
            return Err(Stop::Full);
        };
        let mut table = Self { items: kept, slots };
        let cancelled = || if control.is_cancelled() { Err(Stop::Cancelled) } else { Ok(()) };
        while table.slots.len() < size {
            cancelled()?;
            table.slots.resize(size.min(table.slots.len() + (1 << 20)), 0);
        }
        table.items.push(T::default());
        loop {
            cancelled()?;
            let (first, mut hashes) = (table.items.len(), [0; BATCH]);
            for (hash, item) in hashes.iter_mut().zip(&mut items) {
                *hash = item.hash();
                table.expect(*hash);
                table.items.push(item);
            }
            for (number, hash) in (first..table.items.len()).zip(hashes) {
                place(&mut table.slots, hash, number as u32);
            }
            if table.items.len() < first + BATCH {
                return Ok(table);
            }
        }
    }
}

fn home(hash: u64, slots: usize) -> usize {
    (hash >> 32) as usize & (slots - 1)
}

/// Enters an item that is not in the index yet.
fn place(slots: &mut [u32], hash: u64, number: u32) {
    let (mask, mut at) = (slots.len() - 1, home(hash, slots.len()));
    while slots[at] != 0 {
        at = (at + 1) & mask;
    }
    slots[at] = hash as u32 & !(mask as u32) | number;
}
