//! A *netlist* is a list of gates, in which each reads only inputs and gates before it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::gate::{FALSE, Gate, Signal, Simplified, Wire, simplify};
use super::truth;

/// Signal 0 is [`FALSE`]. The inputs come next, and then the gates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Netlist {
    pub input_count: usize,
    pub gates: Vec<Gate>,
    pub outputs: Vec<Wire>,
}

impl Netlist {
    /// A netlist with no gates and no outputs yet.
    pub fn new(input_count: usize) -> Netlist {
        Netlist { input_count, gates: Vec::new(), outputs: Vec::new() }
    }

    pub fn input_wires(&self) -> Vec<Wire> {
        (1..=self.input_count).map(Wire::of).collect()
    }

    pub fn signal_count(&self) -> usize {
        1 + self.input_count + self.gates.len()
    }

    pub fn gate_signals(&self) -> Range<Signal> {
        1 + self.input_count..self.signal_count()
    }

    /// The gate that makes `signal`, unless that is a constant or an input.
    #[inline]
    pub fn gate(&self, signal: Signal) -> Option<Gate> {
        let index = signal.checked_sub(1 + self.input_count)?;
        Some(self.gates[index])
    }

    /// Replaces the gate that makes `signal`. If the new one reads later gates, [`Netlist::tidied`] must follow.
    pub fn replace_gate(&mut self, signal: Signal, gate: Gate) {
        self.gates[signal - 1 - self.input_count] = gate;
    }

    /// Adds `gate` as it is.
    pub fn push(&mut self, gate: Gate) -> Signal {
        self.gates.push(gate);
        self.signal_count() - 1
    }

    /// Adds a function of three wires. That takes no gate if it is a constant or one of the wires.
    pub fn add_gate(&mut self, truth: u8, wires: [Wire; 3]) -> Wire {
        match simplify(truth, wires) {
            Simplified::Wire(wire) => wire,
            Simplified::Gate { gate, is_inverted } => Wire { signal: self.push(gate), is_inverted },
        }
    }

    /// Hands each gate to `add_gate`, which copies it into another netlist where `inputs` stand for ours.
    /// Returns the wires that stand for our outputs there.
    pub fn copy_gates(&self, inputs: &[Wire], mut add_gate: impl FnMut(u8, [Wire; 3]) -> Wire) -> Vec<Wire> {
        assert_eq!(inputs.len(), self.input_count);
        let mut copies = Vec::with_capacity(self.signal_count());
        copies.push(Wire::FALSE);
        copies.extend(inputs);
        for gate in &self.gates {
            let copy = add_gate(gate.truth, gate.inputs.map(|input| copies[input]));
            copies.push(copy);
        }
        self.outputs.iter().map(|output| copies[output.signal].inverted_if(output.is_inverted)).collect()
    }

    /// The same function, with its gates simplified and in order, and without those that no output needs.
    pub fn tidied(&self) -> Netlist {
        let mut tidy = Netlist::new(self.input_count);
        tidy.gates.reserve(self.gates.len() + 1);
        let mut copies = vec![None; self.signal_count()];
        for output in &self.outputs {
            let copy = self.copy_with_its_inputs(output.signal, &mut tidy, &mut copies);
            tidy.outputs.push(copy.inverted_if(output.is_inverted));
        }
        tidy
    }

    /// Copies the gate of `signal` into `tidy`, after all that it needs. `copies` has what is there already.
    fn copy_with_its_inputs(&self, signal: Signal, tidy: &mut Netlist, copies: &mut [Option<Wire>]) -> Wire {
        let Some(gate) = self.gate(signal) else { return Wire::of(signal) };
        if let Some(copy) = copies[signal] {
            return copy;
        }
        let mut wires = [Wire::FALSE; 3];
        for (position, input) in gate.inputs.into_iter().enumerate() {
            if input != FALSE && truth::depends_on(gate.truth, position) {
                wires[position] = self.copy_with_its_inputs(input, tidy, copies);
            }
        }
        let copy = tidy.add_gate(gate.truth, wires);
        copies[signal] = Some(copy);
        copy
    }

    /// Whether each gate reads only signals before it, and each output is a signal.
    pub fn is_well_formed(&self) -> bool {
        let mut gates = self.gate_signals().zip(&self.gates);
        let is_in_order = gates.all(|(signal, gate)| gate.inputs.iter().all(|&input| input < signal));
        is_in_order && self.outputs.iter().all(|output| output.signal < self.signal_count())
    }
}
