//! Builds a netlist in which no gate occurs twice, out of gates of one kind.

use rustc_hash::FxHashMap;

use super::gate::{FALSE, Gate, GateKind, Signal, Simplified, Wire, simplify};
use super::netlist::Netlist;
use super::truth::{self, A, B, INPUTS};

/// A netlist that looks each gate up before it adds it.
pub struct SharingNetlist {
    pub netlist: Netlist,
    kind: GateKind,
    signal_by_gate: FxHashMap<Gate, Signal>,
}

impl SharingNetlist {
    pub fn new(input_count: usize, kind: GateKind) -> SharingNetlist {
        SharingNetlist { netlist: Netlist::new(input_count), kind, signal_by_gate: FxHashMap::default() }
    }

    /// Adds a function of three wires, unless it is there already.
    pub fn add_gate(&mut self, truth: u8, wires: [Wire; 3]) -> Wire {
        let (gate, is_inverted) = match simplify(truth, wires) {
            Simplified::Wire(wire) => return wire,
            Simplified::Gate { gate, is_inverted } => (gate, is_inverted),
        };
        if self.kind == GateKind::TwoInputs && gate.inputs[2] != FALSE {
            return self.add_in_pieces(gate).inverted_if(is_inverted);
        }
        let signal = *self.signal_by_gate.entry(gate).or_insert_with(|| self.netlist.push(gate));
        Wire { signal, is_inverted }
    }

    /// The signal of the gate that has this `truth` and these `inputs`, if there is one.
    pub fn find(&self, truth: u8, inputs: [Signal; 3]) -> Option<Signal> {
        match simplify(truth, inputs.map(Wire::of)) {
            Simplified::Gate { gate, is_inverted: false } => self.signal_by_gate.get(&gate).copied(),
            _ => None,
        }
    }

    /// Adds a gate of three inputs as two to four gates of two.
    fn add_in_pieces(&mut self, gate: Gate) -> Wire {
        let wires = gate.inputs.map(Wire::of);
        let pieces = Pieces::fewest(gate.truth);
        let base = self.add_gate(pieces.base, wires);
        let detail = self.add_gate(pieces.detail, wires);
        let inner = self.add_gate(pieces.inner, [wires[pieces.pivot], detail, Wire::FALSE]);
        self.add_gate(pieces.outer, [base, inner, Wire::FALSE])
    }
}

/// A function of three inputs as `outer(base, inner(pivot, detail))`, where `base` and `detail` are functions of
/// the two inputs other than the `pivot`.
#[derive(Clone, Copy)]
struct Pieces {
    pivot: usize,
    base: u8,
    detail: u8,
    inner: u8,
    outer: u8,
}

impl Pieces {
    fn fewest(truth: u8) -> Pieces {
        let mut ways = Vec::new();
        for pivot in 0..3 {
            let low = truth::with_fixed_input(truth, pivot, false);
            let high = truth::with_fixed_input(truth, pivot, true);
            // The base is the function for one value of the pivot, and `inner` acts where it has the other.
            for (base, other, inner) in [(low, high, A & B), (high, low, !A & B)] {
                ways.push(Pieces { pivot, base, detail: base ^ other, inner, outer: A ^ B });
                ways.push(Pieces { pivot, base, detail: other, inner, outer: A | B });
                ways.push(Pieces { pivot, base, detail: !other, inner, outer: A & !B });
            }
        }
        // The first way is always right.
        let right_ways = ways.iter().filter(|way| way.truth() == truth);
        *right_ways.min_by_key(|way| way.gates()).unwrap_or(&ways[0])
    }

    fn truth(self) -> u8 {
        let inner = truth::compose(self.inner, [INPUTS[self.pivot], self.detail, 0]);
        truth::compose(self.outer, [self.base, inner, 0])
    }

    /// A piece that is an input needs no gate. One that is a constant spares the gate that would read it too.
    fn gates(self) -> usize {
        let inputs_of = |piece: u8| (0..3).filter(|&input| truth::depends_on(piece, input)).count();
        inputs_of(self.base) + inputs_of(self.detail)
    }
}

impl Netlist {
    /// The same function in gates of `kind`.
    pub fn with_gates_of(&self, kind: GateKind) -> Netlist {
        let mut copy = SharingNetlist::new(self.input_count, kind);
        let outputs = self.copy_gates(&self.input_wires(), |truth, wires| copy.add_gate(truth, wires));
        Netlist { outputs, ..copy.netlist }.tidied()
    }
}
