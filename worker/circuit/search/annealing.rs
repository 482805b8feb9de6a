//! Shrinks a netlist by *simulated annealing*: many small random changes, of which a few may make it worse.
//!
//! A move picks a gate, and finds the rows in which it matters to an output. It then rewrites the gate from any other
//! signals that give the same in those rows. Gates that only the old one read are dropped. Most moves save nothing, but
//! they change what the next move can find. Now and then one may add a gate, which gets the search out of a dead end.

use fastrand::Rng;

use super::effort::Effort;
use super::one_gate::{Candidate, Demands, GateSearch, Goal, MOST_CANDIDATES};
use crate::gates::{FALSE, Gate, GateKind, Netlist, Signal, Simulation, TruthTable};

/// The smallest netlist for `table` that so much `effort` finds, starting from `netlist`.
pub fn anneal(
    netlist: &Netlist,
    table: &TruthTable,
    kind: GateKind,
    mut effort: Effort,
    rng: &mut Rng,
) -> Netlist {
    let mut best = netlist.clone();
    let mut current = Annealing::new(best.clone(), table, kind);
    let whole_effort = effort;
    while !effort.is_used_up() && !best.gates.is_empty() {
        effort.spend(move_effort(&current.netlist, table));
        // A larger netlist has more places to grow in, so each gets a smaller chance. All chances fade towards the end.
        let may_grow = rng.usize(..best.gates.len() / 2 + 2) == 0 && rng.u64(..whole_effort.0) < effort.0;
        let Some(changed) = current.try_move(may_grow, rng, &mut effort) else { continue };
        effort.spend(move_effort(&current.netlist, table));
        let gates = changed.gates.len();
        if gates <= best.gates.len() {
            best.clone_from(&changed);
        }
        let has_strayed = gates > best.gates.len() + best.gates.len() / 6 + 4;
        current = Annealing::new(if has_strayed { best.clone() } else { changed }, table, kind);
    }
    best.tidied()
}

/// About what it takes to go through the gates once or twice.
pub fn move_effort(netlist: &Netlist, table: &TruthTable) -> usize {
    netlist.signal_count() * (25 + 2 * table.words()) + 300
}

/// A netlist, and what it computes.
struct Annealing {
    netlist: Netlist,
    simulation: Simulation,
    kind: GateKind,
}

/// What rewriting one gate may use, and what it must give.
struct Rewrite {
    signal: Signal,
    goal: Goal,
    candidates: Vec<Candidate>,
    /// How many gates would go with it, itself included.
    freed_gates: u32,
}

impl Annealing {
    fn new(netlist: Netlist, table: &TruthTable, kind: GateKind) -> Annealing {
        Annealing { simulation: table.simulate(&netlist), netlist, kind }
    }

    /// The netlist after one random move, if that finds anything.
    fn try_move(&mut self, may_grow: bool, rng: &mut Rng, effort: &mut Effort) -> Option<Netlist> {
        let signal = rng.usize(self.netlist.gate_signals());
        let rewrite = self.prepare(signal, rng);
        let most_gates = rewrite.freed_gates + u32::from(may_grow);
        let changed = if most_gates < 2 || rng.bool() {
            self.rewrite_as_one_gate(&rewrite, most_gates, rng, effort)
        } else {
            self.rewrite_as_two_gates(&rewrite, most_gates, rng, effort)
        };
        changed.map(|netlist| netlist.tidied())
    }

    fn prepare(&self, signal: Signal, rng: &mut Rng) -> Rewrite {
        let (care, is_downstream) = self.rows_that_matter(signal);
        let (keeps, freed_gates) = self.gates_kept_by_each(signal);
        let upstream = (1..self.netlist.signal_count()).filter(|&other| !is_downstream[other]);
        let mut candidates: Vec<Candidate> =
            upstream.map(|signal| Candidate { signal, keeps: keeps[signal] }).collect();
        if candidates.len() > MOST_CANDIDATES {
            // The gate's own inputs go first, so that they are among those that stay.
            let inputs = self.netlist.gate(signal).map_or([FALSE; 3], |gate| gate.inputs);
            rng.shuffle(&mut candidates);
            candidates.sort_by_key(|candidate| !inputs.contains(&candidate.signal));
            candidates.truncate(MOST_CANDIDATES);
        }
        Rewrite { signal, goal: Goal::new(self.simulation.column(signal), &care), candidates, freed_gates }
    }

    /// The rows in which flipping `signal` changes an output. It also says for each signal whether it depends on this one.
    fn rows_that_matter(&self, signal: Signal) -> (Vec<u64>, Vec<bool>) {
        let mut flipped = self.simulation.clone();
        let mut is_downstream = vec![false; self.netlist.signal_count()];
        for (other, &gate) in self.netlist.gate_signals().zip(&self.netlist.gates) {
            if other == signal {
                flipped.compute(other, Gate { truth: !gate.truth, ..gate });
                is_downstream[other] = true;
            } else if gate.inputs.iter().any(|&input| is_downstream[input]) {
                flipped.compute(other, gate);
                is_downstream[other] = true;
            }
        }

        let mut care = vec![0; self.simulation.words()];
        for output in &self.netlist.outputs {
            let columns = flipped.column(output.signal).iter().zip(self.simulation.column(output.signal));
            for (care, (flipped, unflipped)) in care.iter_mut().zip(columns) {
                *care |= flipped ^ unflipped;
            }
        }
        (care, is_downstream)
    }

    /// Gives a bit to each gate that only `signal` needs. Returns the bits that each signal needs, and how many
    /// gates would go with `signal`.
    fn gates_kept_by_each(&self, signal: Signal) -> (Vec<u64>, u32) {
        let gates = || self.netlist.gate_signals().zip(&self.netlist.gates);
        let mut is_needed = vec![false; self.netlist.signal_count()];
        for output in &self.netlist.outputs {
            is_needed[output.signal] = true;
        }
        for (other, gate) in gates().rev() {
            if is_needed[other] && other != signal {
                for input in gate.inputs {
                    is_needed[input] = true;
                }
            }
        }

        let mut keeps = vec![0; self.netlist.signal_count()];
        let mut freed_gates = 1;
        for (other, gate) in gates() {
            if !is_needed[other] && other != signal && freed_gates < u64::BITS {
                keeps[other] = gate.inputs.iter().fold(1 << freed_gates, |bits, &input| bits | keeps[input]);
                freed_gates += 1;
            }
        }
        (keeps, freed_gates)
    }

    fn rewrite_as_one_gate(
        &self,
        rewrite: &Rewrite,
        most_gates: u32,
        rng: &mut Rng,
        effort: &mut Effort,
    ) -> Option<Netlist> {
        let Rewrite { goal, candidates, .. } = rewrite;
        let search =
            GateSearch { simulation: &self.simulation, goal, candidates, kind: self.kind, most_gates };
        let mut inputs = search.run(rng, effort)?.inputs;
        if self.kind == GateKind::ThreeInputs && inputs[1] != FALSE && inputs[2] == FALSE {
            // A needless third input changes the gate in rows that don't matter, which may help a later move.
            let extra = candidates[rng.usize(..candidates.len())];
            if extra.keeps == 0 {
                inputs[2] = extra.signal;
            }
        }
        let mut changed = self.netlist.clone();
        changed.replace_gate(rewrite.signal, self.fitted_gate(inputs, goal, rng));
        Some(changed)
    }

    /// Picks all but one input of the gate at random, and searches for a new gate to be the last.
    fn rewrite_as_two_gates(
        &mut self,
        rewrite: &Rewrite,
        most_gates: u32,
        rng: &mut Rng,
        effort: &mut Effort,
    ) -> Option<Netlist> {
        let first = self.pick_input(rewrite, rng)?;
        let second = match self.kind {
            GateKind::TwoInputs => Candidate { signal: FALSE, keeps: 0 },
            GateKind::ThreeInputs => self.pick_input(rewrite, rng)?,
        };
        let kept = first.keeps | second.keeps;
        let most_gates = most_gates.checked_sub(1 + kept.count_ones())?;
        let goal =
            rewrite.goal.of_last_input([first.signal, second.signal, FALSE], rng.u8(..), &self.simulation);
        let without_kept = |candidate: &Candidate| Candidate { keeps: candidate.keeps & !kept, ..*candidate };
        let candidates: Vec<Candidate> = rewrite.candidates.iter().map(without_kept).collect();
        let search = GateSearch {
            simulation: &self.simulation,
            goal: &goal,
            candidates: &candidates,
            kind: self.kind,
            most_gates,
        };
        let inner_gate = self.fitted_gate(search.run(rng, effort)?.inputs, &goal, rng);

        // From here on the move succeeds, so our simulation is needed no more.
        let mut changed = self.netlist.clone();
        let inner = changed.push(inner_gate);
        self.simulation.push(inner_gate);
        changed.replace_gate(
            rewrite.signal,
            self.fitted_gate([inner, first.signal, second.signal], &rewrite.goal, rng),
        );
        Some(changed)
    }

    /// Mostly this is one of the gate's present inputs, or one of theirs.
    fn pick_input(&self, rewrite: &Rewrite, rng: &mut Rng) -> Option<Candidate> {
        let mut signal = rewrite.signal;
        let steps_back = match rng.u8(..4) {
            0 => return Some(rewrite.candidates[rng.usize(..rewrite.candidates.len())]),
            1 => 2,
            _ => 1,
        };
        for _ in 0..steps_back {
            if let Some(gate) = self.netlist.gate(signal) {
                let input_count = if gate.inputs[2] == FALSE { 2 } else { 3 };
                signal = gate.inputs[rng.usize(..input_count)];
            }
        }
        rewrite.candidates.iter().copied().find(|candidate| candidate.signal == signal)
    }

    /// A gate on `inputs` that meets `goal`, and gives random outputs where that leaves it free.
    fn fitted_gate(&self, inputs: [Signal; 3], goal: &Goal, rng: &mut Rng) -> Gate {
        Gate { inputs, truth: Demands::on(inputs, goal, &self.simulation).truth(rng.u8(..)) }
    }
}
