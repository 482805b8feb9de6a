//! AVX-512 with VBMI: 64 bytes a vector, look-ups across two whole registers, and three-input gates.

use std::arch::x86_64::*;

use super::vector::{BitCount, Bitwise, ByteTable, Bytewise, Lanes, Routine};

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

    /// The vector 0, 1, 2, ... 63.
    #[inline(always)]
    fn lane_numbers(self) -> __m512i {
        const COUNTING: ByteTable = {
            let mut table = [0; 256];
            let mut index = 0;
            while index < 64 {
                table[index] = index as u8;
                index += 1;
            }
            table
        };
        self.table(&COUNTING)[0]
    }

    /// Computes any function of three bits in one instruction. `TRUTH` is its truth table, which is that same
    /// function of [`A`], [`B`] and [`C`]: for example, `A & B | C`.
    #[inline(always)]
    fn gate<const TRUTH: i32>(self, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm512_ternarylogic_epi64::<TRUTH>(a, b, c) }
    }
}

// These are the columns of the three inputs in a truth table of eight rows.
const A: i32 = 0b1111_0000;
const B: i32 = 0b1100_1100;
const C: i32 = 0b1010_1010;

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
    fn count_three(self, a: __m512i, b: __m512i, c: __m512i) -> BitCount<__m512i> {
        // A gate overwrites one of its inputs. The carry is computed from the sum rather than from `a`, so the
        // first gate may overwrite `a`, and no register has to be copied.
        let ones = self.gate::<{ A ^ B ^ C }>(a, b, c);
        BitCount { ones, twos: self.gate::<{ A & B | (A ^ B) & !C }>(c, b, ones) }
    }

    /// This takes seven gates. It goes by the total of all nine cells, which must be 3, or 4 with the cell alive.
    #[inline(always)]
    fn life(self, counts: [BitCount<__m512i>; 3], middle_row: [__m512i; 3]) -> __m512i {
        let [above, level, below] = counts;
        let [_, cell, _] = middle_row;
        let low = self.count_three(above.ones, level.ones, below.ones);
        let high = self.count_three(above.twos, level.twos, below.twos);
        let exactly_one = self.gate::<{ (A ^ B ^ C) & !(A & B & C) }>(low.twos, low.ones, high.twos);
        // This is clear for totals of 3 and 4, and for a total of 0, which the last gate rejects anyway.
        let is_wrong_total = self.gate::<{ (A ^ B ^ C) | A & B }>(high.ones, high.twos, exactly_one);
        self.gate::<{ !A & (B | C) }>(is_wrong_total, low.ones, cell)
    }
}

impl Bytewise for Avx512 {
    /// A table is four registers of 64 entries.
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

    /// An unaligned load crosses a cache line and costs two, so the eastern vector is permuted out of two
    /// aligned ones. The second of them is also the next column's.
    #[inline(always)]
    unsafe fn load_three_lightly(self, at: *const u8) -> [__m512i; 3] {
        // SAFETY: this is the caller's promise.
        let [west, here, next] =
            unsafe { [self.load(at.sub(1)), self.load(at), self.load(at.add(Self::BYTES))] };
        let one_lane_east = self.add(self.lane_numbers(), self.splat(1));
        let east = self.look_up::<128>(&[here, next, here, next], one_lane_east);
        [west, here, east]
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
