//! The "vectors" that every CPU has: a 64-bit word, and a single byte.

use super::vector::{Bitwise, Lanes};

/// A word as a vector. It holds 64 cells of a two-state rule, or eight of another.
#[derive(Clone, Copy)]
pub struct Bits64;

impl Lanes for Bits64 {
    type Vector = u64;
    const BYTES: usize = 8;

    #[inline(always)]
    unsafe fn load(self, from: *const u8) -> u64 {
        // SAFETY: this is the caller's promise.
        unsafe { from.cast::<u64>().read_unaligned() }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8, value: u64) {
        // SAFETY: this is the caller's promise.
        unsafe { to.cast::<u64>().write_unaligned(value) }
    }

    #[inline(always)]
    fn and(self, a: u64, b: u64) -> u64 {
        a & b
    }
}

impl Bitwise for Bits64 {
    #[inline(always)]
    fn splat(self, byte: u8) -> u64 {
        u64::from_ne_bytes([byte; 8])
    }

    #[inline(always)]
    fn or(self, a: u64, b: u64) -> u64 {
        a | b
    }

    #[inline(always)]
    fn xor(self, a: u64, b: u64) -> u64 {
        a ^ b
    }

    #[inline(always)]
    fn and_not(self, a: u64, b: u64) -> u64 {
        a & !b
    }
}

/// A byte as a vector, for the methods that step one cell at a time.
#[derive(Clone, Copy)]
pub struct Byte;

impl Lanes for Byte {
    type Vector = u8;
    const BYTES: usize = 1;

    #[inline(always)]
    unsafe fn load(self, from: *const u8) -> u8 {
        // SAFETY: this is the caller's promise.
        unsafe { from.read() }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8, value: u8) {
        // SAFETY: this is the caller's promise.
        unsafe { to.write(value) }
    }

    #[inline(always)]
    fn and(self, a: u8, b: u8) -> u8 {
        a & b
    }
}
