//! The numbers that pass from one stage to the next, and how they are written in bits.

use super::bits_for;
use crate::circuit::Operand;

/// How a total is written: as `sign * total + bias`, cut to `width` bits.
///
/// The bias keeps a sum of weights from being negative. The weights of `ox`, from -2 to 2, have a bias of 2.
#[derive(Clone, Copy)]
pub struct BinaryFormat {
    pub sign: i32,
    pub bias: i32,
    pub width: usize,
}

impl BinaryFormat {
    /// Plain binary.
    pub fn unsigned(width: usize) -> BinaryFormat {
        BinaryFormat { sign: 1, bias: 0, width }
    }

    pub fn for_weights(weights: &[i32], counts_down: bool) -> BinaryFormat {
        let sign = if counts_down { -1 } else { 1 };
        let lowest = weights.iter().map(|weight| sign * weight).fold(0, i32::min);
        let highest = weights.iter().map(|weight| sign * weight).fold(0, i32::max);
        BinaryFormat { sign, bias: -lowest, width: bits_for((highest - lowest) as usize) }
    }

    pub fn bits(self, total: i32) -> u64 {
        ((self.sign * total + self.bias) & self.all_ones()) as u64
    }

    pub fn all_ones(self) -> i32 {
        (1 << self.width) - 1
    }
}

/// The output of a stage, as an operand of another.
#[derive(Clone)]
pub struct Number {
    pub operand: Operand,
    pub format: BinaryFormat,
    /// The values that it can have, in ascending order.
    pub totals: Vec<i32>,
}

impl Number {
    /// The same number for a cell that lies further east, and further south. The upper and the lower row of a
    /// pair may look south by different distances.
    pub fn moved(&self, south: [isize; 2], east: isize) -> Number {
        let mut moved = self.clone();
        moved.operand.south = [self.operand.south[0] + south[0], self.operand.south[1] + south[1]];
        moved.operand.east += east;
        moved
    }
}

/// Writes `totals` side by side in the formats of `numbers`, the first in the lowest bits.
pub fn bits_side_by_side(numbers: &[Number], totals: &[i32]) -> u64 {
    let mut bits = 0;
    for (number, &total) in numbers.iter().zip(totals).rev() {
        bits = (bits << number.format.width) | number.format.bits(total);
    }
    bits
}

pub fn total_width(numbers: &[Number]) -> usize {
    numbers.iter().map(|number| number.format.width).sum()
}

/// In how many ways `numbers` can have their values.
pub fn combination_count(numbers: &[Number]) -> usize {
    numbers.iter().fold(1, |count: usize, number| count.saturating_mul(number.totals.len()))
}

/// Calls `visit` with each way of picking one value from each of the `choices`.
pub fn for_each_combination(choices: &[&[i32]], mut visit: impl FnMut(&[i32])) {
    let mut positions = vec![0; choices.len()];
    let mut picked: Vec<i32> = choices.iter().map(|values| values[0]).collect();
    loop {
        visit(&picked);
        // The positions count up like the wheels of an odometer.
        let can_turn = |&wheel: &usize| positions[wheel] + 1 < choices[wheel].len();
        let Some(wheel) = (0..choices.len()).find(can_turn) else { return };
        positions[..wheel].fill(0);
        positions[wheel] += 1;
        for turned in 0..=wheel {
            picked[turned] = choices[turned][positions[turned]];
        }
    }
}
