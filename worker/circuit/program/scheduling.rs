//! *List scheduling*: mixes the gates of a turn's two rows, so that gates which follow each other can run together.
//!
//! A core starts up to four gates in a cycle, but only gates whose inputs are ready, and it looks just some dozens
//! of instructions ahead. Gates of two inputs can form longer chains than that, and leave the core half idle.

use std::cmp::Reverse;

use super::{Program, Step, ValueId};

const GATES_A_CYCLE: usize = 4;
/// A step is taken from among the first so many that are left. Mixing more widely would spill too many values.
const LOOK_AHEAD: usize = 48;

impl Program {
    /// Mixing spills more values. That pays only if the chains are long, and the carried values leave some of
    /// the `registers` free.
    pub(super) fn gains_from_mixing(&self, registers: usize) -> bool {
        const LONG_CHAIN: usize = 25;
        self.carries.len() < registers && self.chain_lengths().iter().any(|&length| length >= LONG_CHAIN)
    }

    /// The same program, with its rows mixed. The first part still writes the upper row alone, but it may read the
    /// second new row, and do some of the lower row's work.
    pub(super) fn with_rows_mixed(&self) -> Program {
        let mut scheduler = Scheduler::new(self);
        let rows = [0, 1].map(|row| scheduler.steps_until_done(row));
        Program { rows, ..self.clone() }
    }

    /// For each value, how many gates of a turn wait for it in the longest chain.
    fn chain_lengths(&self) -> Vec<usize> {
        let mut lengths = vec![0; self.values.len()];
        for step in self.rows.iter().flatten().rev() {
            for &input in self.inputs(step.gate) {
                lengths[input] = lengths[input].max(lengths[step.gate] + 1);
            }
        }
        lengths
    }
}

/// Plays through a turn as a core would, cycle by cycle.
struct Scheduler<'a> {
    program: &'a Program,
    /// The steps that are left, each with its row.
    pending: Vec<(usize, Step)>,
    chain_lengths: Vec<usize>,
    /// For each value, the first cycle in which it can be read. A pending gate has none.
    ready_at: Vec<Option<usize>>,
    cycle: usize,
    gates_in_cycle: usize,
}

impl<'a> Scheduler<'a> {
    fn new(program: &'a Program) -> Scheduler<'a> {
        let mut pending = Vec::new();
        let mut ready_at = vec![Some(0); program.values.len()];
        for (row, steps) in program.rows.iter().enumerate() {
            for &step in steps {
                pending.push((row, step));
                ready_at[step.gate] = None;
            }
        }
        let chain_lengths = program.chain_lengths();
        Scheduler { program, pending, chain_lengths, ready_at, cycle: 0, gates_in_cycle: 0 }
    }

    /// Takes steps until none of `row` is left.
    fn steps_until_done(&mut self, row: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        while self.pending.first().is_some_and(|&(first_row, _)| first_row == row) {
            let (index, cycle) = self.best_next_step(row);
            let (_, step) = self.pending.remove(index);
            self.start(step.gate, cycle);
            steps.push(step);
        }
        steps
    }

    /// The index of the step that can start soonest, and its cycle. Among equals, the longest chain goes first.
    fn best_next_step(&self, row_being_written: usize) -> (usize, usize) {
        let mut best = None;
        for (index, &(row, step)) in self.pending.iter().enumerate().take(LOOK_AHEAD) {
            let writes_too_early = step.output.is_some() && row != row_being_written;
            if !writes_too_early && let Some(cycle) = self.earliest_cycle(step.gate) {
                let rank = (cycle, Reverse(self.chain_lengths[step.gate]), index);
                if best.is_none_or(|best| rank < best) {
                    best = Some(rank);
                }
            }
        }
        let (cycle, _, index) = best.expect("the first step that is left waits for no other");
        (index, cycle)
    }

    /// Returns `None` if an input of `gate` is still pending.
    fn earliest_cycle(&self, gate: ValueId) -> Option<usize> {
        let mut cycle = self.cycle;
        for &input in self.program.inputs(gate) {
            cycle = cycle.max(self.ready_at[input]?);
        }
        Some(cycle)
    }

    fn start(&mut self, gate: ValueId, cycle: usize) {
        self.ready_at[gate] = Some(cycle + 1);
        if cycle > self.cycle {
            self.cycle = cycle;
            self.gates_in_cycle = 0;
        }
        self.gates_in_cycle += 1;
        if self.gates_in_cycle == GATES_A_CYCLE {
            self.cycle += 1;
            self.gates_in_cycle = 0;
        }
    }
}
