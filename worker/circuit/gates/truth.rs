//! A gate's function as one byte, its *truth*: bit `a + 2b + 4c` is the output for the inputs `a`, `b` and `c`.
//!
//! To get the truth of a formula, apply the formula to [`A`], [`B`] and [`C`].

pub const A: u8 = 0b1010_1010;
pub const B: u8 = 0b1100_1100;
pub const C: u8 = 0b1111_0000;
pub const INPUTS: [u8; 3] = [A, B, C];

pub const AND: u8 = A & B;
pub const XOR: u8 = A ^ B;
/// The low bit of `a + b + c`.
pub const PARITY: u8 = A ^ B ^ C;
/// The high bit of `a + b + c`.
pub const MAJORITY: u8 = (A & B) | (A & C) | (B & C);

/// Applies a gate to 64 sets of inputs at once.
#[inline(always)]
pub fn apply(truth: u8, a: u64, b: u64, c: u64) -> u64 {
    let output = |index: u32| if (truth >> index) & 1 == 1 { u64::MAX } else { 0 };
    let select = |condition: u64, yes: u64, no: u64| no ^ (condition & (yes ^ no));
    let without_c = select(b, select(a, output(3), output(2)), select(a, output(1), output(0)));
    let with_c = select(b, select(a, output(7), output(6)), select(a, output(5), output(4)));
    select(c, with_c, without_c)
}

/// The truth of a gate whose inputs are themselves the functions `inputs`.
#[inline]
pub fn compose(truth: u8, inputs: [u8; 3]) -> u8 {
    apply(truth, inputs[0].into(), inputs[1].into(), inputs[2].into()) as u8
}

/// The truth of the same gate once its inputs are in another order. The new input `i` is the old `order[i]`.
pub fn reorder(truth: u8, order: [usize; 3]) -> u8 {
    let mut inputs = [0; 3];
    for (new, old) in order.into_iter().enumerate() {
        inputs[old] = INPUTS[new];
    }
    compose(truth, inputs)
}

/// The truth that is left when one `input` is fixed at `value`.
pub fn with_fixed_input(truth: u8, input: usize, value: bool) -> u8 {
    let mut inputs = INPUTS;
    inputs[input] = if value { u8::MAX } else { 0 };
    compose(truth, inputs)
}

/// Whether flipping this `input` can change the output.
#[inline]
pub fn depends_on(truth: u8, input: usize) -> bool {
    // The shift lays the outputs for which the input is set over those for which it is clear.
    let differences = truth ^ (truth >> (1 << input));
    differences & !INPUTS[input] != 0
}
