//! AVX-512 with VBMI: 64 bytes a vector, and look-ups across two whole registers.

use std::arch::x86_64::*;

use super::vector::{Bitwise, ByteTable, Bytewise, Lanes, Routine};

/// A value of this type is proof that the CPU has the instructions, as only `detect` makes one.
#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Avx512> {
        let has_features = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi");
        if has_features { Some(Avx512(())) } else { None }
    }

    /// Runs `routine` inside a function that is compiled for this instruction set.
    pub fn run<R: Routine>(self, routine: R) -> R::Output {
        #[target_feature(enable = "avx512bw,avx512vl,avx512vbmi")]
        fn run_with_features<R: Routine>(lanes: Avx512, routine: R) -> R::Output {
            routine.on_vectors(lanes)
        }
        // SAFETY: `self` proves that the CPU has the features.
        unsafe { run_with_features(self, routine) }
    }
}

impl Lanes for Avx512 {
    type Vector = __m512i;
    const BYTES: usize = 64;

    #[inline(always)]
    unsafe fn load(self, from: *const u8) -> __m512i {
        // SAFETY: `self` proves the instruction, and the caller the memory.
        unsafe { _mm512_loadu_si512(from.cast()) }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8, value: __m512i) {
        // SAFETY: `self` proves the instruction, and the caller the memory.
        unsafe { _mm512_storeu_si512(to.cast(), value) }
    }

    #[inline(always)]
    fn and(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_and_si512(a, b) }
    }
}

impl Bitwise for Avx512 {
    /// Any gate is one instruction, which counts its first input highest.
    #[inline(always)]
    fn gate<const TRUTH: i32>(self, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_ternarylogic_epi64::<TRUTH>(c, b, a) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn or(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_or_si512(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_xor_si512(a, b) }
    }

    #[inline(always)]
    fn shift_up(self, a: __m512i, count: i32) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_sll_epi64(a, _mm_cvtsi32_si128(count)) }
    }

    #[inline(always)]
    fn shift_down(self, a: __m512i, count: i32) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_srl_epi64(a, _mm_cvtsi32_si128(count)) }
    }
}

impl Bytewise for Avx512 {
    /// A table is four registers of 64 entries.
    type Table = [__m512i; 4];

    #[inline(always)]
    fn add(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_add_epi8(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_sub_epi8(a, b) }
    }

    #[inline(always)]
    fn total(self, a: __m512i) -> u64 {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_reduce_add_epi64(_mm512_sad_epu8(a, self.splat(0))) as u64 }
    }

    #[inline(always)]
    fn top_bits(self, a: __m512i) -> u64 {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_movepi8_mask(a) }
    }

    #[inline(always)]
    fn spread_bits(self, bits: u64) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_movm_epi8(bits) }
    }

    #[inline(always)]
    fn if_equal(self, a: __m512i, b: __m512i, yes: __m512i, no: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_mask_blend_epi8(_mm512_cmpeq_epi8_mask(a, b), no, yes) }
    }

    #[inline(always)]
    fn table(self, bytes: &ByteTable) -> Self::Table {
        // SAFETY: both types are 256 bytes, and any bits are valid in each.
        unsafe { std::mem::transmute::<ByteTable, Self::Table>(*bytes) }
    }

    #[inline(always)]
    fn look_up<const LEN: usize>(self, table: &Self::Table, index: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe {
            let low = _mm512_permutex2var_epi8(table[0], index, table[1]);
            match LEN {
                0..=16 => _mm512_shuffle_epi8(_mm512_shuffle_i32x4::<0>(table[0], table[0]), index),
                17..=64 => _mm512_permutexvar_epi8(index, table[0]),
                65..=128 => low,
                _ => {
                    let high = _mm512_permutex2var_epi8(table[2], index, table[3]);
                    _mm512_mask_blend_epi8(_mm512_movepi8_mask(index), low, high)
                }
            }
        }
    }
}
