//! Builds some netlist for a truth table. It is right, and as a rule about twice as large as it need be.
//!
//! If one gate on the signals so far gives the wanted column, that is all. If not, the rows are divided by one input,
//! each half is built in the same way, and a gate joins the two. That is *Shannon's expansion*.

use fastrand::Rng;

use super::effort::Effort;
use super::one_gate::{Candidate, Demands, GateSearch, Goal, MOST_CANDIDATES, is_empty};
use crate::gates::{FALSE, GateKind, Netlist, Signal, Simulation, TruthTable, Wire, truth};

/// Builds a netlist of three-input gates, which divides the rows by the inputs in this `order`.
///
/// Returns `None` if it runs out of `effort`, or would take more than `most_gates`.
pub fn synthesize(
    table: &TruthTable,
    order: &[Signal],
    most_gates: usize,
    rng: &mut Rng,
    effort: &mut Effort,
) -> Option<Netlist> {
    let netlist = Netlist::new(table.input_count());
    let simulation = table.simulate(&netlist);
    let mut synthesis = Synthesis { netlist, simulation, most_gates, rng, effort };
    let all_rows = vec![u64::MAX; table.words()];
    for column in table.outputs() {
        let output = synthesis.build(&Goal::new(column, &all_rows), order)?;
        synthesis.netlist.outputs.push(output);
    }
    Some(synthesis.netlist.tidied())
}

struct Synthesis<'a> {
    netlist: Netlist,
    simulation: Simulation,
    most_gates: usize,
    rng: &'a mut Rng,
    effort: &'a mut Effort,
}

impl Synthesis<'_> {
    /// A wire that meets `goal`. Its rows differ only in the inputs that are `left` to divide by.
    fn build(&mut self, goal: &Goal, left: &[Signal]) -> Option<Wire> {
        if self.effort.is_used_up() || self.netlist.gates.len() > self.most_gates {
            return None;
        }
        if let Some(wire) = self.by_one_gate(goal) {
            return Some(wire);
        }
        let (index, without) = self.divide(goal, left)?;
        let input = Wire::of(left[index]);
        let left = &left[index + 1..];
        let first = self.build(&without, left)?;

        // The last gate sees the first half's wire too. So the second half needs only what that doesn't settle, and may
        // be built as its difference from the first.
        let others = [input.signal, first.signal, FALSE];
        let as_it_is = 0;
        let as_a_difference = truth::B;
        let mut goals = [as_it_is, as_a_difference]
            .map(|inverted| goal.of_last_input(others, inverted, &self.simulation));
        goals.sort_by_key(Goal::minority);
        let second = match self.by_one_gate(&goals[1]) {
            Some(wire) => wire,
            None => self.build(&goals[0], left)?,
        };
        let inputs = [input.signal, first.signal, second.signal];
        Some(self.add_gate(Demands::on(inputs, goal, &self.simulation).truth(0), inputs.map(Wire::of)))
    }

    fn by_one_gate(&mut self, goal: &Goal) -> Option<Wire> {
        let candidates = self.candidates();
        let search = GateSearch {
            simulation: &self.simulation,
            goal,
            candidates: &candidates,
            kind: GateKind::ThreeInputs,
            most_gates: 1,
        };
        let gate = search.run(self.rng, self.effort)?;
        Some(self.add_gate(gate.truth, gate.inputs.map(Wire::of)))
    }

    /// Divides `goal` by the first of `inputs` that leaves rows in both halves, and returns its index, and the
    /// half in which it is 0.
    fn divide(&mut self, goal: &Goal, inputs: &[Signal]) -> Option<(usize, Goal)> {
        for (index, &input) in inputs.iter().enumerate() {
            self.effort.spend(4 * self.simulation.words() + 100);
            let halves = [true, false].map(|is_inverted| {
                let rows = self.simulation.of_wire(Wire { signal: input, is_inverted });
                let within = |wanted: &[u64]| wanted.iter().zip(&rows).map(|(a, b)| a & b).collect();
                Goal { ones: within(&goal.ones), zeros: within(&goal.zeros) }
            });
            if halves.iter().all(|half| !is_empty(&half.ones) || !is_empty(&half.zeros)) {
                let [without, _with] = halves;
                return Some((index, without));
            }
        }
        None
    }

    /// The inputs, and the newest gates.
    fn candidates(&self) -> Vec<Candidate> {
        let signals = (1..=self.netlist.input_count).chain(self.netlist.gate_signals().rev());
        signals.take(MOST_CANDIDATES).map(|signal| Candidate { signal, keeps: 0 }).collect()
    }

    fn add_gate(&mut self, truth: u8, wires: [Wire; 3]) -> Wire {
        let wire = self.netlist.add_gate(truth, wires);
        if wire.signal == self.simulation.signal_count()
            && let Some(gate) = self.netlist.gate(wire.signal)
        {
            self.simulation.push(gate);
        }
        wire
    }
}
