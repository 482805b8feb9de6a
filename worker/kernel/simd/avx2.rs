//! AVX2: 32 bytes a vector, and look-ups in 16 entries at a time.

use std::arch::x86_64::*;

use super::vector::{Bitwise, ByteTable, Bytewise, EACH_BIT, Lanes, Routine};

/// A value of this type is proof that the CPU has the instructions, as only `detect` makes one.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        if is_x86_feature_detected!("avx2") { Some(Avx2(())) } else { None }
    }

    /// Runs `routine` inside a function that is compiled for this instruction set.
    pub fn run<R: Routine>(self, routine: R) -> R::Output {
        #[target_feature(enable = "avx2")]
        fn run_with_features<R: Routine>(lanes: Avx2, routine: R) -> R::Output {
            routine.on_vectors(lanes)
        }
        // SAFETY: `self` proves that the CPU has the features.
        unsafe { run_with_features(self, routine) }
    }

    /// Looks up an index below 128, in a table that is cut into `chunks` of 16 entries.
    ///
    /// The index is lowered by 16 for each chunk, and a shuffle gives 0 for a negative index. So only the chunks
    /// up to the index's own give an answer. Each chunk is stored XORed with the one before it, so when the
    /// answers are XORed together, all but the last cancel.
    #[inline(always)]
    fn look_up_in_chunks(self, chunks: &[__m256i], mut index: __m256i) -> __m256i {
        let mut found = self.splat(0);
        for &chunk in chunks {
            // SAFETY: `self` proves that the CPU has the instruction.
            found = self.xor(found, unsafe { _mm256_shuffle_epi8(chunk, index) });
            index = self.sub(index, self.splat(16));
        }
        found
    }
}

impl Lanes for Avx2 {
    type Vector = __m256i;
    const BYTES: usize = 32;

    #[inline(always)]
    unsafe fn load(self, from: *const u8) -> __m256i {
        // SAFETY: `self` proves the instruction, and the caller the memory.
        unsafe { _mm256_loadu_si256(from.cast()) }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8, value: __m256i) {
        // SAFETY: `self` proves the instruction, and the caller the memory.
        unsafe { _mm256_storeu_si256(to.cast(), value) }
    }

    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm256_and_si256(a, b) }
    }
}

impl Bitwise for Avx2 {
    #[inline(always)]
    fn splat(self, byte: u8) -> __m256i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm256_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn or(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm256_or_si256(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm256_xor_si256(a, b) }
    }

    #[inline(always)]
    fn shift_up(self, a: __m256i, count: i32) -> __m256i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm256_sll_epi64(a, _mm_cvtsi32_si128(count)) }
    }

    #[inline(always)]
    fn shift_down(self, a: __m256i, count: i32) -> __m256i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm256_srl_epi64(a, _mm_cvtsi32_si128(count)) }
    }
}

impl Bytewise for Avx2 {
    /// A table is two halves, each of eight chunks for [`Avx2::look_up_in_chunks`].
    type Table = [__m256i; 16];

    #[inline(always)]
    fn add(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm256_add_epi8(a, b) }
    }

    #[inline(always)]
    fn sub(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm256_sub_epi8(a, b) }
    }

    #[inline(always)]
    fn total(self, a: __m256i) -> u64 {
        // SAFETY: `self` proves that the CPU has the instruction, and any bits are valid in both types.
        let sums_of_eight: [u64; 4] = unsafe { std::mem::transmute(_mm256_sad_epu8(a, self.splat(0))) };
        sums_of_eight.iter().sum()
    }

    #[inline(always)]
    fn top_bits(self, a: __m256i) -> u64 {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { u64::from(_mm256_movemask_epi8(a) as u32) }
    }

    #[inline(always)]
    fn spread_bits(self, bits: u64) -> __m256i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe {
            // Each byte of `bits` is copied into eight lanes, and each of those then tests a bit of its own.
            const ONES: i64 = 0x0101_0101_0101_0101;
            let bytes = _mm256_shuffle_epi8(
                _mm256_set1_epi32(bits as i32),
                _mm256_setr_epi64x(0, ONES, 2 * ONES, 3 * ONES),
            );
            let own_bit = _mm256_set1_epi64x(EACH_BIT as i64);
            _mm256_cmpeq_epi8(self.and(bytes, own_bit), own_bit)
        }
    }

    #[inline(always)]
    fn if_equal(self, a: __m256i, b: __m256i, yes: __m256i, no: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe { _mm256_blendv_epi8(no, yes, _mm256_cmpeq_epi8(a, b)) }
    }

    #[inline(always)]
    fn table(self, bytes: &ByteTable) -> Self::Table {
        let mut table = [self.splat(0); 16];
        let mut previous = self.splat(0);
        for (number, bytes) in bytes.as_chunks::<16>().0.iter().enumerate() {
            // SAFETY: `self` proves the instructions, and `bytes` is 16 bytes long.
            let chunk = unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast())) };
            let starts_a_half = number % 8 == 0;
            table[number] = if starts_a_half { chunk } else { self.xor(chunk, previous) };
            previous = chunk;
        }
        table
    }

    #[inline(always)]
    fn look_up<const LEN: usize>(self, table: &Self::Table, index: __m256i) -> __m256i {
        if LEN <= 128 {
            return self.look_up_in_chunks(&table[..LEN.div_ceil(16)], index);
        }
        // The index's top bit picks between the answers of the two halves.
        let within_half = self.and(index, self.splat(0x7f));
        let low = self.look_up_in_chunks(&table[..8], within_half);
        let high = self.look_up_in_chunks(&table[8..], within_half);
        // SAFETY: `self` proves that the CPU has the instruction.
        unsafe { _mm256_blendv_epi8(low, high, index) }
    }
}
