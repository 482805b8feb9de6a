//! NEON: 16 bytes a vector, and look-ups across four registers.

use std::arch::aarch64::*;

use super::vector::{Bitwise, ByteTable, Bytewise, EACH_BIT, Lanes, Routine};

/// A value of this type is proof that the CPU has the instructions, as only `detect` makes one.
#[derive(Clone, Copy)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Neon> {
        if std::arch::is_aarch64_feature_detected!("neon") { Some(Neon(())) } else { None }
    }

    /// Runs `routine` inside a function that is compiled for this instruction set.
    pub fn run<R: Routine>(self, routine: R) -> R::Output {
        #[target_feature(enable = "neon")]
        fn run_with_features<R: Routine>(lanes: Neon, routine: R) -> R::Output {
            routine.on_vectors(lanes)
        }
        // SAFETY: `self` proves that the CPU has the features.
        unsafe { run_with_features(self, routine) }
    }
}

impl Lanes for Neon {
    type Vector = uint8x16_t;
    const BYTES: usize = 16;

    #[inline(always)]
    unsafe fn load(self, from: *const u8) -> uint8x16_t {
        // SAFETY: `self` proves the instruction, and the caller the memory.
        unsafe { vld1q_u8(from) }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8, value: uint8x16_t) {
        // SAFETY: `self` proves the instruction, and the caller the memory.
        unsafe { vst1q_u8(to, value) }
    }

    #[inline(always)]
    fn and(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { vandq_u8(a, b) }
    }
}

impl Bitwise for Neon {
    #[inline(always)]
    fn splat(self, byte: u8) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { vdupq_n_u8(byte) }
    }

    #[inline(always)]
    fn or(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { vorrq_u8(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { veorq_u8(a, b) }
    }

    #[inline(always)]
    fn shift_up(self, a: uint8x16_t, count: i32) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { vshlq_u8(a, vdupq_n_s8(count as i8)) }
    }

    #[inline(always)]
    fn shift_down(self, a: uint8x16_t, count: i32) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { vshlq_u8(a, vdupq_n_s8(-count as i8)) }
    }
}

impl Bytewise for Neon {
    /// A table is four parts of 64 entries, and each part is four registers.
    type Table = [uint8x16x4_t; 4];

    #[inline(always)]
    fn add(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { vaddq_u8(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { vsubq_u8(a, b) }
    }

    #[inline(always)]
    fn total(self, a: uint8x16_t) -> u64 {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { vaddlvq_u8(a).into() }
    }

    #[inline(always)]
    fn top_bits(self, a: uint8x16_t) -> u64 {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe {
            // Each lane whose top bit is set keeps a bit of its own, and eight lanes add up to a byte.
            let has_top_bit = vcltzq_s8(vreinterpretq_s8_u8(a));
            let bits = vandq_u8(has_top_bit, vreinterpretq_u8_u64(vdupq_n_u64(EACH_BIT)));
            let low = u64::from(vaddv_u8(vget_low_u8(bits)));
            let high = u64::from(vaddv_u8(vget_high_u8(bits)));
            low | (high << 8)
        }
    }

    #[inline(always)]
    fn spread_bits(self, bits: u64) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe {
            // Each byte of `bits` is copied into eight lanes, and each of those then tests a bit of its own.
            let bytes = vcombine_u8(vdup_n_u8(bits as u8), vdup_n_u8((bits >> 8) as u8));
            vtstq_u8(bytes, vreinterpretq_u8_u64(vdupq_n_u64(EACH_BIT)))
        }
    }

    #[inline(always)]
    fn if_equal(self, a: uint8x16_t, b: uint8x16_t, yes: uint8x16_t, no: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { vbslq_u8(vceqq_u8(a, b), yes, no) }
    }

    #[inline(always)]
    fn table(self, bytes: &ByteTable) -> Self::Table {
        // SAFETY: both types are 256 bytes, and any bits are valid in each.
        unsafe { std::mem::transmute::<ByteTable, Self::Table>(*bytes) }
    }

    #[inline(always)]
    fn look_up<const LEN: usize>(self, table: &Self::Table, index: uint8x16_t) -> uint8x16_t {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe {
            let first = table[0];
            let mut found = match LEN {
                0..=16 => vqtbl1q_u8(first.0, index),
                17..=48 => vqtbl3q_u8(uint8x16x3_t(first.0, first.1, first.2), index),
                _ => vqtbl4q_u8(first, index),
            };
            // The `vqtbx` instructions leave a byte as it is where the index is outside their part of the table.
            let parts = &table[..LEN.div_ceil(64)];
            for (number, &part) in parts.iter().enumerate().skip(1) {
                let index = self.sub(index, self.splat(64 * number as u8));
                found = match LEN - 64 * number {
                    0..=16 => vqtbx1q_u8(found, part.0, index),
                    _ => vqtbx4q_u8(found, part, index),
                };
            }
            found
        }
    }
}
