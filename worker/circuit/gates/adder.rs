//! Adds binary numbers with gates, a column of digits at a time, as on paper.

use std::collections::VecDeque;

use super::gate::Wire;
use super::netlist::Netlist;
use super::truth::{MAJORITY, PARITY};

/// A number to be added `factor` times. Its bits start with the lowest.
pub struct Addend<'a> {
    pub bits: &'a [Wire],
    pub factor: i32,
}

/// Adds gates to `netlist` that add up `addends`, and returns the lowest `width` bits of the sum.
///
/// Under a negative factor, the addend's bits are inverted. That turns `x` into `largest - x`, so the sum is
/// too large by a constant, which the caller must allow for.
pub fn add(netlist: &mut Netlist, addends: &[Addend], width: usize) -> Vec<Wire> {
    // Column `n` holds the wires that are worth 2^n.
    let mut columns = vec![VecDeque::new(); width + 1];
    for addend in addends {
        for shift in 0..width {
            if (addend.factor.unsigned_abs() >> shift) & 1 == 1 {
                for (column, bit) in columns[shift..].iter_mut().zip(addend.bits) {
                    column.push_back(bit.inverted_if(addend.factor < 0));
                }
            }
        }
    }

    let mut sum = Vec::new();
    for digit in 0..width {
        // A *full adder* takes three wires of a column, and gives back one there and a carry in the next.
        while columns[digit].len() > 1 {
            let wires = [(); 3].map(|()| columns[digit].pop_front().unwrap_or(Wire::FALSE));
            columns[digit].push_back(netlist.add_gate(PARITY, wires));
            columns[digit + 1].push_back(netlist.add_gate(MAJORITY, wires));
        }
        sum.push(columns[digit].pop_front().unwrap_or(Wire::FALSE));
    }
    sum
}
