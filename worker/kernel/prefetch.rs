//! Asks for memory a little at a time, so that it arrives while the kernel works on other rows.

use std::ops::Range;

use crate::layout::LINE;

pub struct Prefetch {
    memory: Range<*const u8>,
    lines_a_turn: usize,
}

impl Prefetch {
    #[inline(always)]
    pub fn new(memory: Range<*const u8>, turns: usize) -> Prefetch {
        let lines = (memory.end.addr() - memory.start.addr()) / LINE;
        Prefetch { memory, lines_a_turn: lines.div_ceil(turns.max(1)) }
    }

    /// One turn's memory, for someone else to fetch.
    #[inline(always)]
    pub fn next_share(&mut self) -> Range<*const u8> {
        let end = self.memory.end.min(self.memory.start.wrapping_add(self.lines_a_turn * LINE));
        std::mem::replace(&mut self.memory.start, end)..end
    }

    #[inline(always)]
    pub fn fetch_some(&mut self) {
        let Range { mut start, end } = self.next_share();
        while start < end {
            fetch(start);
            start = start.wrapping_add(LINE);
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn fetch(address: *const u8) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    // SAFETY: every x86-64 CPU has the instruction, and it never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) };
}

/// Other processors are left to their own prefetchers.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn fetch(_: *const u8) {}
