//! One design with gates in all its stages, on its way to being smaller.

use fastrand::Rng;

use super::annealing::{anneal, move_effort};
use super::effort::Effort;
use super::synthesis::synthesize;
use crate::circuit::Circuit;
use crate::design::{Blueprint, Design, Questions, planes_for};
use crate::gates::{GateKind, Netlist, Signal};
use crate::program::Program;
use crate::stored;
use crate::tallies::TallyTable;

/// What all drafts of one search have in common.
pub struct Problem<'a> {
    pub table: &'a TallyTable,
    pub questions: Option<Questions>,
    pub kind: GateKind,
}

impl Problem<'_> {
    pub fn blueprint(&self, design: &Design) -> Option<Blueprint> {
        Blueprint::new(self.table, self.questions.as_ref(), design)
    }
}

/// By which inputs a stage's rows are divided first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputOrder {
    /// The code, and then the numbers from their lowest bits up.
    CodeFirst,
    Random,
}

pub struct Draft {
    pub design: Design,
    pub blueprint: Blueprint,
    /// There is one for each stage.
    pub netlists: Vec<Netlist>,
    /// Which stages have been taken from stored circuits, and need no more search.
    is_borrowed: Vec<bool>,
    /// The kind of gate that the netlists have now. Three inputs are quicker to search, so every draft starts with those.
    kind: GateKind,
}

impl Draft {
    /// Returns `None` if it runs out of `effort`, or a stage would take more than `most_gates`.
    pub fn new(
        problem: &Problem,
        design: Design,
        order: InputOrder,
        most_gates: usize,
        rng: &mut Rng,
        effort: &mut Effort,
    ) -> Option<Draft> {
        const EFFORT_A_WORD: usize = 1500;
        const EFFORT_A_STAGE: usize = 10_000;
        let blueprint = problem.blueprint(&design)?;
        effort.spend(EFFORT_A_WORD * blueprint.words() + EFFORT_A_STAGE * blueprint.stages.len());
        let mut netlists = Vec::new();
        for stage in &blueprint.stages {
            netlists.push(match &stage.adder {
                Some(adder) => adder.clone(),
                None => {
                    let mut inputs: Vec<Signal> = (1..=stage.table.input_count()).collect();
                    if order == InputOrder::Random {
                        rng.shuffle(&mut inputs);
                    }
                    synthesize(&stage.table, &inputs, most_gates, rng, effort)?
                }
            });
        }
        Some(Draft {
            design,
            blueprint,
            is_borrowed: vec![false; netlists.len()],
            netlists,
            kind: GateKind::ThreeInputs,
        })
    }

    pub fn program(&self, problem: &Problem) -> Program {
        let circuit =
            Circuit::unproven(problem.table, &self.design, &self.blueprint, &self.netlists, problem.kind);
        Program::new(&circuit, problem.kind)
    }

    /// Takes the adders that the stored circuits have.
    pub fn borrow_adders(&mut self, kind: GateKind) {
        for (index, stage) in self.blueprint.stages.iter().enumerate() {
            let is_searched_anyway = self.blueprint.mergeable_adder == Some(index);
            if stage.adder.is_some()
                && !is_searched_anyway
                && let Some(netlist) = stored::find_stage(&stage.table, kind)
            {
                self.netlists[index] = netlist;
                self.is_borrowed[index] = true;
            }
        }
    }

    /// Anneals each stage. A larger one has more to gain, and gets more of the `effort`.
    pub fn shrink(&mut self, effort: Effort, rng: &mut Rng) {
        let stages: Vec<usize> = (0..self.netlists.len()).filter(|&stage| !self.is_borrowed[stage]).collect();
        let gates = stages.iter().map(|&stage| self.netlists[stage].gates.len());
        let claims: Vec<usize> = gates.map(|gates| gates * gates.isqrt()).collect();
        let effort_a_claim = effort.share(claims.iter().sum());
        for (stage, claim) in stages.into_iter().zip(claims) {
            let effort = Effort(effort_a_claim.0 * claim as u64);
            let table = &self.blueprint.stages[stage].table;
            self.netlists[stage] = anneal(&self.netlists[stage], table, self.kind, effort, rng);
        }
    }

    pub fn change_gates_to(&mut self, kind: GateKind) {
        if kind != self.kind {
            self.kind = kind;
            for netlist in &mut self.netlists {
                *netlist = netlist.with_gates_of(kind);
            }
        }
    }

    /// Merges the last adder into the stage after it, if `effort` is enough to search the larger table.
    pub fn merge_last_adder(&mut self, problem: &Problem, effort: Effort) {
        const FEWEST_MOVES_A_GATE: usize = 20;
        let Some(index) = self.blueprint.mergeable_adder else { return };
        let netlist =
            merged(&self.netlists[index], &self.netlists[index + 1], planes_for(&self.design.codes));
        // The merged table is about this many times as long as the adder's.
        let growth = problem.table.states();
        let needed = FEWEST_MOVES_A_GATE
            * netlist.gates.len()
            * growth
            * move_effort(&netlist, &self.blueprint.stages[index].table);
        if effort < Effort(needed as u64) {
            return;
        }
        let design = Design { merges_last_adder: true, ..self.design.clone() };
        if let Some(blueprint) = problem.blueprint(&design) {
            self.design = design;
            self.blueprint = blueprint;
            self.netlists.splice(index..index + 2, [netlist]);
            self.is_borrowed.remove(index);
        }
    }
}

/// One netlist for an `adder`, and the `reader` that takes a code of so many `planes` and then the adder's sum.
fn merged(adder: &Netlist, reader: &Netlist, planes: usize) -> Netlist {
    let mut netlist = Netlist::new(planes + adder.input_count);
    let mut inputs = netlist.input_wires();
    let addends = inputs.split_off(planes);
    inputs.extend(adder.copy_gates(&addends, |truth, wires| netlist.add_gate(truth, wires)));
    netlist.outputs = reader.copy_gates(&inputs, |truth, wires| netlist.add_gate(truth, wires));
    netlist.tidied()
}
