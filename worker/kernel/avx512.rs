//! AVX-512 with VBMI: 64 bytes a vector, look-ups across two whole registers, and three-input gates.

use std::arch::x86_64::*;

use crate::vector::{Bitwise, ByteTable, Bytewise, Count, Lanes, Routine};

/// Proof that the CPU has the instructions.
#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Avx512> {
        (is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi"))
        .then_some(Avx512(()))
    }

    pub fn run<R: Routine>(self, routine: R) -> R::Output {
        #[target_feature(enable = "avx512bw,avx512vl,avx512vbmi")]
        fn enabled<R: Routine>(lanes: Avx512, routine: R) -> R::Output {
            routine.on_vectors(lanes)
        }
        // SAFETY: `self` proves that the CPU has the features.
        unsafe { enabled(self, routine) }
    }

    /// 0, 1, 2, ... 63.
    #[inline(always)]
    fn places(self) -> __m512i {
        const COUNTING: ByteTable = {
            let (mut table, mut index) = ([0; 256], 0);
            while index < 64 {
                table[index] = index as u8;
                index += 1;
            }
            table
        };
        self.table(&COUNTING)[0]
    }

    /// Any function of three bits. `TRUTH` is that function of [`A`], [`B`] and [`C`].
    #[inline(always)]
    fn gate<const TRUTH: i32>(self, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_ternarylogic_epi64::<TRUTH>(a, b, c) }
    }
}

const A: i32 = 0xf0;
const B: i32 = 0xcc;
const C: i32 = 0xaa;

impl Lanes for Avx512 {
    type Vector = __m512i;
    const BYTES: usize = 64;
    const REGISTERS: usize = 32;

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
    fn and_not(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_andnot_si512(b, a) }
    }

    #[inline(always)]
    fn choose(self, condition: __m512i, yes: __m512i, no: __m512i) -> __m512i {
        self.gate::<{ A & B | !A & C }>(condition, yes, no)
    }

    #[inline(always)]
    fn count_three(self, a: __m512i, b: __m512i, c: __m512i) -> Count<__m512i> {
        // A gate overwrites an input. Taking the carry from the sum leaves one for it to overwrite.
        let ones = self.gate::<{ A ^ B ^ C }>(a, b, c);
        Count { ones, twos: self.gate::<{ A & B | (A ^ B) & !C }>(c, b, ones) }
    }

    /// Seven gates, on the total of all nine cells: it must be 3, or 4 with the cell alive.
    #[inline(always)]
    fn life(self, [above, level, below]: [Count<__m512i>; 3], [_, cell, _]: [__m512i; 3]) -> __m512i {
        let low = self.count_three(above.ones, level.ones, below.ones);
        let high = self.count_three(above.twos, level.twos, below.twos);
        let lone = self.gate::<{ (A ^ B ^ C) & !(A & B & C) }>(low.twos, low.ones, high.twos);
        // Clear for totals of 3 and 4, and for a total of 0, which the last gate rejects anyway.
        let amiss = self.gate::<{ (A ^ B ^ C) | A & B }>(high.ones, high.twos, lone);
        self.gate::<{ !A & (B | C) }>(amiss, low.ones, cell)
    }
}

impl Bytewise for Avx512 {
    type Table = [__m512i; 4];
    const INDICES_WRAP: bool = true;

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
    fn saturating_sub(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_subs_epu8(a, b) }
    }

    #[inline(always)]
    fn max(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_max_epu8(a, b) }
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
    fn high_nibbles(self, a: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_srli_epi16::<4>(a) }
    }

    #[inline(always)]
    fn if_equal(self, a: __m512i, b: __m512i, yes: __m512i, no: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_mask_blend_epi8(_mm512_cmpeq_epi8_mask(a, b), no, yes) }
    }

    /// An unaligned load crosses a line and costs two, so the eastern vector is permuted out of two
    /// aligned ones. The second of them is also the next column's.
    #[inline(always)]
    unsafe fn load_three_lightly(self, at: *const u8) -> [__m512i; 3] {
        // SAFETY: this is the caller's promise.
        let (west, here, next) = unsafe { (self.load(at.sub(1)), self.load(at), self.load(at.add(64))) };
        [west, here, self.look_up::<128>(&[here, next, here, next], self.add(self.places(), self.splat(1)))]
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
