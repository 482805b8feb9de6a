//! Asks for memory before it is needed.

use std::ops::Range;

use crate::rows::layout::LINE;

/// Asks for memory a little at a time, so that it arrives in the cache while the loop works on other rows.
pub struct Prefetch {
    /// The memory that has not been asked for yet.
    memory: Range<*const u8>,
    lines_per_turn: usize,
}

impl Prefetch {
    /// Divides `memory` evenly among so many `turns`.
    #[inline(always)]
    pub fn new(memory: Range<*const u8>, turns: usize) -> Prefetch {
        let lines = (memory.end.addr() - memory.start.addr()) / LINE;
        Prefetch { memory, lines_per_turn: lines.div_ceil(turns.max(1)) }
    }

    /// Takes one turn's share of the memory, without fetching it.
    #[inline(always)]
    pub fn next_share(&mut self) -> Range<*const u8> {
        let start = self.memory.start;
        let end = self.memory.end.min(start.wrapping_add(self.lines_per_turn * LINE));
        self.memory.start = end;
        start..end
    }

    /// Asks for one turn's share of the memory.
    #[inline(always)]
    pub fn fetch_some(&mut self) {
        let share = self.next_share();
        let mut line = share.start;
        while line < share.end {
            prefetch_line(line);
            line = line.wrapping_add(LINE);
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn prefetch_line(address: *const u8) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    // SAFETY: every x86-64 CPU has the instruction, and it never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) };
}

/// Other processors are left to their own prefetchers.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub fn prefetch_line(_address: *const u8) {}
