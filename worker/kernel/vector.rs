//! The few operations that the kernels need from an instruction set.
//!
//! A value that implements these traits is proof that the CPU has that instruction set, which is
//! why most methods are safe. All are inlined into one function that enables the CPU's features.

// The 3x3 neighbourhoods as constant parameters, which can't be enums.
pub const MOORE: u8 = 0;
pub const VON_NEUMANN: u8 = 1;
pub const HEXAGONAL: u8 = 2;

/// Byte `i` has only bit `i`.
pub const EACH_BIT: u64 = 0x8040_2010_0804_0201;

/// A table that vector code looks bytes up in. Entries past those in use are zero.
pub type ByteTable = [u8; 256];

/// A register of `BYTES` neighbouring bytes of a row.
pub trait Lanes: Copy {
    type Vector: Copy;
    const BYTES: usize;
    const REGISTERS: usize = 16;

    /// # Safety
    /// `BYTES` bytes at `from` must be readable. They need no alignment.
    unsafe fn load(self, from: *const u8) -> Self::Vector;

    /// # Safety
    /// `BYTES` bytes at `to` must be writable. They need no alignment.
    unsafe fn store(self, to: *mut u8, value: Self::Vector);

    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The vectors one byte to the west of `at`, at it, and one byte to the east.
    ///
    /// # Safety
    /// All three must be readable.
    #[inline(always)]
    unsafe fn load_three(self, at: *const u8) -> [Self::Vector; 3] {
        // SAFETY: this is the caller's promise.
        unsafe { [self.load(at.sub(1)), self.load(at), self.load(at.add(1))] }
    }
}

/// A count from 0 to 3 for each bit of a vector.
#[derive(Clone, Copy)]
pub struct Count<V> {
    pub ones: V,
    pub twos: V,
}

/// Logic on every bit at once, for two-state rules.
pub trait Bitwise: Lanes {
    fn splat(self, byte: u8) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a & !b`
    fn and_not(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The bit of `yes` where `condition` is set, and of `no` elsewhere.
    #[inline(always)]
    fn choose(self, condition: Self::Vector, yes: Self::Vector, no: Self::Vector) -> Self::Vector {
        self.xor(no, self.and(condition, self.xor(yes, no)))
    }

    #[inline(always)]
    fn count_two(self, a: Self::Vector, b: Self::Vector) -> Count<Self::Vector> {
        Count { ones: self.xor(a, b), twos: self.and(a, b) }
    }

    #[inline(always)]
    fn count_three(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Count<Self::Vector> {
        let ends = self.count_two(a, c);
        Count { ones: self.xor(ends.ones, b), twos: self.or(ends.twos, self.and(ends.ones, b)) }
    }

    /// B3/S23 for the middle of `level`, given the count of three cells in each of three rows.
    #[inline(always)]
    fn life(self, counts: [Count<Self::Vector>; 3], level: [Self::Vector; 3]) -> Self::Vector {
        let ([above, _, below], [west, cell, east]) = (counts, level);
        let beside = self.count_two(west, east);
        let low = self.count_three(above.ones, beside.ones, below.ones);
        // There are two or three neighbours when exactly one of the four twos is set.
        let far = self.count_two(above.twos, below.twos);
        let near = self.count_two(beside.twos, low.twos);
        let two_or_three = self.and_not(self.xor(far.ones, near.ones), self.or(far.twos, near.twos));
        self.and(two_or_three, self.or(low.ones, cell))
    }
}

/// Arithmetic and table look-ups on every byte at once, for rules with more states.
pub trait Bytewise: Bitwise {
    /// A [`ByteTable`] in registers. The compiler drops the part that no look-up reaches.
    type Table: Copy;
    /// Whether a look-up of more than 16 entries takes its index modulo 64, 128 or 256, whichever
    /// first holds them.
    const INDICES_WRAP: bool = false;
    /// Whether one instruction looks up only 16 entries. The methods made for that are compiled only then.
    const SHORT_LOOK_UPS: bool = false;

    /// Wrapping.
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Wrapping.
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Unsigned, stopping at zero.
    fn saturating_sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Unsigned.
    fn max(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Moves each byte's high four bits down. The new high bits may be anything.
    fn high_nibbles(self, a: Self::Vector) -> Self::Vector;
    /// The byte of `yes` where `a` equals `b`, and of `no` elsewhere.
    fn if_equal(self, a: Self::Vector, b: Self::Vector, yes: Self::Vector, no: Self::Vector) -> Self::Vector;
    /// The sum of the bytes, unsigned.
    fn total(self, a: Self::Vector) -> u64;
    /// Bit `i` is the top bit of byte `i`.
    fn top_bits(self, a: Self::Vector) -> u64;
    /// Byte `i` is all ones if bit `i` is set, and 0 if not.
    fn spread_bits(self, bits: u64) -> Self::Vector;

    /// Each byte's low four bits and its high four, as numbers below 16.
    #[inline(always)]
    fn nibbles(self, a: Self::Vector) -> [Self::Vector; 2] {
        [self.and(a, self.splat(0x0f)), self.and(self.high_nibbles(a), self.splat(0x0f))]
    }

    /// The byte of `yes` where that of `a` has its top bit set, and of `no` elsewhere.
    #[inline(always)]
    fn if_top_bit(self, a: Self::Vector, yes: Self::Vector, no: Self::Vector) -> Self::Vector {
        self.if_equal(self.and(a, self.splat(0x80)), self.splat(0), no, yes)
    }

    /// [`Lanes::load_three`] for a kernel that has more arithmetic to spare than loads.
    ///
    /// # Safety
    /// A byte before `at` and two vectors from it on must be readable.
    #[inline(always)]
    unsafe fn load_three_lightly(self, at: *const u8) -> [Self::Vector; 3] {
        // SAFETY: this is the caller's promise.
        unsafe { self.load_three(at) }
    }

    fn table(self, bytes: &ByteTable) -> Self::Table;
    /// `table[index]`. A short `LEN` is faster. An index of `LEN` or more gives any byte, except
    /// that with a `LEN` of 16, one of 128 or more gives 0. AVX2 promises more:
    /// a `LEN` of 16 ignores bits 4 to 6.
    fn look_up<const LEN: usize>(self, table: &Self::Table, index: Self::Vector) -> Self::Vector;
}

/// Work that is written once and compiled for each instruction set.
///
/// Implementations mark `on_vectors`, and all that it calls, `#[inline(always)]`: only code that is
/// inlined may use the features. That rules out closures around vector operations.
pub trait Routine: Sized {
    type Output;

    fn on_vectors<L: Bytewise>(self, lanes: L) -> Self::Output;
    fn on_scalars(self) -> Self::Output;
}
