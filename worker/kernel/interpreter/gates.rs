//! Applies one gate to a stretch of memory. Each truth has a loop of its own, in which it is a constant.

use crate::rows::layout::LINE;
use crate::simd::Bitwise;

/// Applies a gate to `len` bytes, which are whole cache lines. No other order of the inputs may give a lower `truth`.
///
/// # Safety
/// The bytes must be readable at each input, and writable at `result`.
#[inline(always)]
pub unsafe fn apply_gate<L: Bitwise>(lanes: L, truth: u8, result: *mut u8, inputs: [*mut u8; 3], len: usize) {
    macro_rules! one_loop_for_each {
        ($($truth:literal)*) => {
            match truth {
                // SAFETY: this is the caller's promise.
                $($truth => unsafe { apply_constant_gate::<L, $truth>(lanes, result, inputs, len) },)*
                _ => unreachable!("the gate's inputs were put in the order of its lowest truth"),
            }
        };
    }
    one_loop_for_each!(
        2 6 8 10 14 22 24 26 30 40 42 44 46 60 62 104 106 110 126 128 130 134 136 138 142 150 152 154 158 168 172 174
        188 190 232 234 238 254
    );
}

/// # Safety
/// As for [`apply_gate`].
#[inline(always)]
unsafe fn apply_constant_gate<L: Bitwise, const TRUTH: i32>(
    lanes: L,
    result: *mut u8,
    inputs: [*mut u8; 3],
    len: usize,
) {
    let mut done = 0;
    // SAFETY: this is the caller's promise.
    unsafe {
        // Two lines a turn spend less on the loop itself.
        while done + 2 * LINE <= len {
            apply_to_a_line::<L, TRUTH>(lanes, result, inputs, done);
            apply_to_a_line::<L, TRUTH>(lanes, result, inputs, done + LINE);
            done += 2 * LINE;
        }
        if done < len {
            apply_to_a_line::<L, TRUTH>(lanes, result, inputs, done);
        }
    }
}

/// # Safety
/// The cache line from byte `start` must be readable at each input, and writable at `result`.
#[inline(always)]
unsafe fn apply_to_a_line<L: Bitwise, const TRUTH: i32>(
    lanes: L,
    result: *mut u8,
    [a, b, c]: [*mut u8; 3],
    start: usize,
) {
    for vector in 0..LINE / L::BYTES {
        let x = start + vector * L::BYTES;
        // SAFETY: this is the caller's promise.
        unsafe {
            let output =
                lanes.gate::<TRUTH>(lanes.load(a.add(x)), lanes.load(b.add(x)), lanes.load(c.add(x)));
            lanes.store(result.add(x), output);
        }
    }
}
