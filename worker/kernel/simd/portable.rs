//! The "vectors" that every CPU has: one or two 64-bit words, and a single byte.

use super::vector::{Bitwise, Lanes};

/// A word as a vector of eight bytes.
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
    fn shift_up(self, a: u64, count: i32) -> u64 {
        a << count
    }

    #[inline(always)]
    fn shift_down(self, a: u64, count: i32) -> u64 {
        a >> count
    }
}

/// Two words as a vector. The compiler makes one instruction of each pair where the CPU has one.
#[derive(Clone, Copy)]
pub struct Bits128;

impl Lanes for Bits128 {
    type Vector = [u64; 2];
    const BYTES: usize = 16;

    #[inline(always)]
    unsafe fn load(self, from: *const u8) -> [u64; 2] {
        // SAFETY: this is the caller's promise.
        unsafe { from.cast::<[u64; 2]>().read_unaligned() }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8, value: [u64; 2]) {
        // SAFETY: this is the caller's promise.
        unsafe { to.cast::<[u64; 2]>().write_unaligned(value) }
    }

    #[inline(always)]
    fn and(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        [a[0] & b[0], a[1] & b[1]]
    }
}

impl Bitwise for Bits128 {
    #[inline(always)]
    fn splat(self, byte: u8) -> [u64; 2] {
        [Bits64.splat(byte); 2]
    }

    #[inline(always)]
    fn or(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        [a[0] | b[0], a[1] | b[1]]
    }

    #[inline(always)]
    fn xor(self, a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
        [a[0] ^ b[0], a[1] ^ b[1]]
    }

    #[inline(always)]
    fn shift_up(self, a: [u64; 2], count: i32) -> [u64; 2] {
        a.map(|word| word << count)
    }

    #[inline(always)]
    fn shift_down(self, a: [u64; 2], count: i32) -> [u64; 2] {
        a.map(|word| word >> count)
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
