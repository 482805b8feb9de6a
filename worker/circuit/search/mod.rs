//! Finds a small circuit for a rule, with as much effort as the caller can spare.
//!
//! The search drafts several designs, and then holds a knock-out tournament: in each round every draft is annealed for
//! a while, and the worse half is dropped. Its random numbers have a fixed seed, so it always finds the same circuit.

mod annealing;
mod draft;
mod effort;
mod one_gate;
mod synthesis;

pub use effort::Effort;

use fastrand::Rng;
use sim_model::{Cancel, Result};

use self::draft::{Draft, InputOrder, Problem};
use crate::circuit::Circuit;
use crate::design::{CodeChoice, Design, Questions};
use crate::gates::GateKind;
use crate::program::Program;
use crate::program::registers::allocate;
use crate::stored;
use crate::tallies::TallyTable;

/// At most so many designs are drafted. The best quarter of them enter the tournament.
const MOST_DRAFTS: usize = 64;

/// A search that has found at least one circuit.
pub struct Search<'a> {
    problem: Problem<'a>,
    code_choice: CodeChoice,
    /// The best comes first.
    drafts: Vec<Draft>,
    borrows_adders: bool,
    rng: Rng,
}

impl<'a> Search<'a> {
    /// Drafts a first circuit. Returns `None` if that takes more than `effort`, or a stage more than `most_gates`.
    pub fn start(
        table: &'a TallyTable,
        kind: GateKind,
        code_choice: CodeChoice,
        most_gates: usize,
        mut effort: Effort,
    ) -> Option<Search<'a>> {
        let problem = Problem { table, questions: Questions::of(table), kind };
        let mut rng = Rng::with_seed(1);
        let design = Design::likeliest(table, code_choice);
        let draft = Draft::new(&problem, design, InputOrder::CodeFirst, most_gates, &mut rng, &mut effort)?;
        Some(Search { problem, code_choice, drafts: vec![draft], borrows_adders: true, rng })
    }

    /// Keeps the search from taking adders out of the stored circuits. That is for making those.
    pub fn ignore_stored_circuits(&mut self) {
        self.borrows_adders = false;
    }

    /// The best circuit so far, as a program whose cost can be asked.
    pub fn program(&self) -> Program {
        self.drafts[0].program(&self.problem)
    }

    /// Looks for a smaller circuit. A tenth of the `effort` goes into more drafts.
    pub fn improve(&mut self, effort: Effort, cancel: &Cancel) -> Result<()> {
        self.add_drafts(effort.share(10));
        if self.borrows_adders {
            for draft in &mut self.drafts {
                draft.borrow_adders(self.problem.kind);
            }
        }
        // The last two rounds are the winner's alone.
        let rounds = self.drafts.len().ilog2() as usize + 2;
        for round in 0..rounds {
            let effort_each = Effort(effort.0 / 10 * 9).share(rounds * self.drafts.len());
            for draft in &mut self.drafts {
                cancel.check()?;
                // The early rounds have the gates and the tables that are quickest to search.
                if round >= rounds / 4 {
                    draft.change_gates_to(self.problem.kind);
                }
                if round >= rounds / 2 {
                    draft.merge_last_adder(&self.problem, effort_each);
                }
                draft.shrink(effort_each, &mut self.rng);
            }
            self.keep_best(self.drafts.len().div_ceil(2));
        }
        Ok(())
    }

    /// Drafts random designs until `effort` is used up, and keeps the better ones.
    fn add_drafts(&mut self, mut effort: Effort) {
        let most_gates = 2 * self.drafts[0].netlists.iter().map(|netlist| netlist.gates.len()).sum::<usize>();
        for _ in 0..MOST_DRAFTS - 1 {
            if effort.is_used_up() {
                break;
            }
            let design = Design::random(self.problem.table, self.code_choice, &mut self.rng);
            let order = if self.rng.bool() { InputOrder::CodeFirst } else { InputOrder::Random };
            self.drafts.extend(Draft::new(
                &self.problem,
                design,
                order,
                most_gates,
                &mut self.rng,
                &mut effort,
            ));
        }
        self.keep_best(self.drafts.len().div_ceil(4));
    }

    fn keep_best(&mut self, count: usize) {
        // The order of positive floats is that of their bits.
        self.drafts.sort_by_cached_key(|draft| allocate(&draft.program(&self.problem)).cost().to_bits());
        self.drafts.truncate(count);
    }

    /// The best circuit, once it is proven.
    pub fn finish(&self) -> Result<Circuit> {
        let Draft { design, blueprint, netlists, .. } = &self.drafts[0];
        let netlists: Vec<_> =
            netlists.iter().map(|netlist| netlist.with_gates_of(self.problem.kind)).collect();
        Circuit::proven(
            self.problem.table,
            self.problem.questions.as_ref(),
            design,
            blueprint,
            &netlists,
            self.problem.kind,
        )
    }

    /// The best circuit as text for the folder `stored`.
    pub fn to_stored_text(&self, rule_name: &str) -> String {
        let Draft { design, netlists, .. } = &self.drafts[0];
        stored::to_text(rule_name, self.problem.table, self.problem.kind, design, netlists)
    }
}
