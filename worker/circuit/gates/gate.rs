//! One gate, and the simplest form in which it can be written.

use serde::{Deserialize, Serialize};

use super::truth::{self, INPUTS};

/// The number of a constant, an input or a gate's output in a netlist.
pub type Signal = usize;

/// The signal that is always 0.
pub const FALSE: Signal = 0;

/// A signal or its opposite. NOT costs nothing, as the gate that reads the wire takes it into its truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wire {
    pub signal: Signal,
    pub is_inverted: bool,
}

impl Wire {
    pub const FALSE: Wire = Wire::of(FALSE);

    pub const fn of(signal: Signal) -> Wire {
        Wire { signal, is_inverted: false }
    }

    pub fn inverted_if(self, condition: bool) -> Wire {
        Wire { signal: self.signal, is_inverted: self.is_inverted != condition }
    }
}

/// How many inputs a gate may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GateKind {
    /// AND, OR, XOR and AND NOT, as AVX2 has them.
    TwoInputs,
    /// Any function of three bits, which is one instruction on AVX-512.
    ThreeInputs,
}

/// A function of up to three signals. If it has only two, the last of `inputs` is [`FALSE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Gate {
    pub inputs: [Signal; 3],
    pub truth: u8,
}

/// What is left of a gate in its simplest form.
pub enum Simplified {
    /// It is a constant, or passes one input on.
    Wire(Wire),
    Gate {
        gate: Gate,
        is_inverted: bool,
    },
}

/// Writes a function of three wires in the one form that all equal gates share.
///
/// The gate's inputs all matter, differ, and go from the highest signal to the lowest. Its output is 0 when
/// they are all 0, which leaves only AND, OR, XOR and AND NOT as gates of two inputs.
pub fn simplify(truth: u8, wires: [Wire; 3]) -> Simplified {
    let inputs = distinct_signals(wires);
    let mut columns = [0; 3];
    for (column, wire) in columns.iter_mut().zip(wires) {
        for (&input, input_column) in inputs.iter().zip(INPUTS) {
            if input == wire.signal && input != FALSE {
                *column = input_column;
            }
        }
        if wire.is_inverted {
            *column = !*column;
        }
    }
    let truth = truth::compose(truth, columns);

    for position in 0..3 {
        if inputs[position] != FALSE && !truth::depends_on(truth, position) {
            let mut fewer = inputs.map(Wire::of);
            fewer[position] = Wire::FALSE;
            return simplify(truth, fewer);
        }
    }

    let is_inverted = truth & 1 == 1;
    if inputs[1] == FALSE {
        return Simplified::Wire(Wire { signal: inputs[0], is_inverted });
    }
    let truth = if is_inverted { !truth } else { truth };
    Simplified::Gate { gate: Gate { inputs, truth }, is_inverted }
}

/// The signals of `wires` from the highest to the lowest, with each repeat replaced by a [`FALSE`] at the end.
fn distinct_signals(wires: [Wire; 3]) -> [Signal; 3] {
    let [a, b, c] = wires.map(|wire| wire.signal);
    let highest = a.max(b).max(c);
    let lowest = a.min(b).min(c);
    let middle = a + b + c - highest - lowest;
    if highest == lowest {
        [highest, FALSE, FALSE]
    } else if middle == highest || middle == lowest {
        [highest, lowest, FALSE]
    } else {
        [highest, middle, lowest]
    }
}
