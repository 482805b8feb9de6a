//! The few operations that the kernels need from an instruction set.
//!
//! A *vector* is a register that holds many bytes side by side, each in a *lane*, and one instruction works on
//! all of them. That is SIMD: single instruction, multiple data.
//!
//! A value that implements these traits is proof that the CPU has that instruction set, which is
//! why most methods are safe. All are inlined into one function that enables the CPU's features.

/// Eight bytes, of which byte `i` has only bit `i` set.
pub const EACH_BIT: u64 = 0x8040_2010_0804_0201;

/// A table that vector code looks bytes up in. Entries past those in use are zero.
pub type ByteTable = [u8; 256];

/// A table that starts with `entries`.
pub fn byte_table(entries: impl IntoIterator<Item = u8>) -> ByteTable {
    let mut table = [0; 256];
    for (slot, entry) in table.iter_mut().zip(entries) {
        *slot = entry;
    }
    table
}

/// Loading and storing vectors, each of which holds neighbouring bytes of a row.
pub trait Lanes: Copy {
    type Vector: Copy;
    /// How many bytes a vector holds.
    const BYTES: usize;
    /// How many vectors the CPU can hold at once.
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

/// A count from 0 to 3 for each bit of a vector, as two binary digits.
#[derive(Clone, Copy)]
pub struct BitCount<V> {
    pub ones: V,
    pub twos: V,
}

/// Logic on every bit at once, for two-state rules.
pub trait Bitwise: Lanes {
    /// A vector with `byte` in every lane.
    fn splat(self, byte: u8) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Computes `a & !b`.
    fn and_not(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The bit of `yes` where `condition` is set, and of `no` elsewhere.
    #[inline(always)]
    fn choose(self, condition: Self::Vector, yes: Self::Vector, no: Self::Vector) -> Self::Vector {
        self.xor(no, self.and(condition, self.xor(yes, no)))
    }

    /// Counts the ones among two bits. This is a *half adder*.
    #[inline(always)]
    fn count_two(self, a: Self::Vector, b: Self::Vector) -> BitCount<Self::Vector> {
        BitCount { ones: self.xor(a, b), twos: self.and(a, b) }
    }

    /// Counts the ones among three bits. This is a *full adder*.
    #[inline(always)]
    fn count_three(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> BitCount<Self::Vector> {
        let ends = self.count_two(a, c);
        BitCount { ones: self.xor(ends.ones, b), twos: self.or(ends.twos, self.and(ends.ones, b)) }
    }

    /// A cell's next state in Conway's Life. `counts` has the live cells in each row of its 3x3 window, and
    /// `middle_row` has its west neighbour, itself and its east neighbour.
    #[inline(always)]
    fn life(self, counts: [BitCount<Self::Vector>; 3], middle_row: [Self::Vector; 3]) -> Self::Vector {
        let [above, _, below] = counts;
        let [west, cell, east] = middle_row;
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
    /// Whether one instruction can look up only among 16 entries. The methods made for that are compiled only then.
    const SHORT_LOOK_UPS: bool = false;

    /// Adds each pair of bytes, wrapping round on overflow.
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Subtracts each pair of bytes, wrapping round on overflow.
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Subtracts each pair of unsigned bytes, stopping at zero.
    fn saturating_sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The larger of each pair of unsigned bytes.
    fn max(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Moves each byte's high four bits down. The new high bits may be anything.
    fn high_nibbles(self, a: Self::Vector) -> Self::Vector;
    /// The byte of `yes` where `a` equals `b`, and of `no` elsewhere.
    fn if_equal(self, a: Self::Vector, b: Self::Vector, yes: Self::Vector, no: Self::Vector) -> Self::Vector;
    /// The sum of all the unsigned bytes.
    fn total(self, a: Self::Vector) -> u64;
    /// A word whose bit `i` is the top bit of byte `i`.
    fn top_bits(self, a: Self::Vector) -> u64;
    /// A vector whose byte `i` is all ones if bit `i` is set, and 0 if not.
    fn spread_bits(self, bits: u64) -> Self::Vector;

    /// Each byte's two *nibbles*, which are its low four bits and then its high four, as numbers below 16.
    #[inline(always)]
    fn nibbles(self, a: Self::Vector) -> [Self::Vector; 2] {
        [self.and(a, self.splat(0x0f)), self.and(self.high_nibbles(a), self.splat(0x0f))]
    }

    /// The byte of `yes` where that of `a` has its top bit set, and of `no` elsewhere.
    #[inline(always)]
    fn if_top_bit(self, a: Self::Vector, yes: Self::Vector, no: Self::Vector) -> Self::Vector {
        self.if_equal(self.and(a, self.splat(0x80)), self.splat(0), no, yes)
    }

    /// Gives the same as [`Lanes::load_three`], for a kernel that has more arithmetic to spare than loads.
    ///
    /// # Safety
    /// A byte before `at` and two vectors from it on must be readable.
    #[inline(always)]
    unsafe fn load_three_lightly(self, at: *const u8) -> [Self::Vector; 3] {
        // SAFETY: this is the caller's promise.
        unsafe { self.load_three(at) }
    }

    /// Loads a table into registers.
    fn table(self, bytes: &ByteTable) -> Self::Table;

    /// Looks up `table[index]` in every lane, among the first `LEN` entries. A short `LEN` is faster.
    ///
    /// An index of `LEN` or more gives any byte, with two exceptions when `LEN` is 16. An index of 128 or more
    /// then gives 0, and AVX2 ignores bits 4 to 6 of any other.
    fn look_up<const LEN: usize>(self, table: &Self::Table, index: Self::Vector) -> Self::Vector;
}

/// Work that is written once and compiled for each instruction set.
///
/// Implementations mark `on_vectors`, and all that it calls, `#[inline(always)]`: only code that is
/// inlined may use the features. That rules out closures around vector operations.
pub trait Routine: Sized {
    type Output;

    /// Does the work with the vector instructions that `lanes` stands for.
    fn on_vectors<L: Bytewise>(self, lanes: L) -> Self::Output;

    /// Does the work with the instructions that every CPU has.
    fn on_scalars(self) -> Self::Output;
}
