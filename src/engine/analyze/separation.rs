//! The proof that a pattern has fallen apart for good, into debris and ships that leave.
//!
//! Follow the pattern for p generations, and split all the cells that lived in that time into clusters which are
//! out of each other's range. Each cluster then ran as if it were alone. If each has come back, moved or not, it
//! will do the same in the next p generations, and so on, unless two clusters come within range. As they move
//! in straight lines, that can be worked out for all time.

use std::collections::BTreeMap;

use sim_model::Result;
use sim_model::grid::Sparse;

use super::automaton::{Automaton, Generation, Shift};
use super::clusters::{Envelope, add_runs};
use super::moving_box::{MovingBox, will_meet};
use super::rounds::{BABY_STEP_BUDGET, FEWEST_BABY_STEPS};

/// An attempt at the proof. It is shown one generation after another, and so tries each p in turn.
pub struct SeparationProof {
    pub start: Generation,
    /// The population of each generation from `start` on.
    populations: Vec<u64>,
    envelope: Envelope,
    /// How many squares its comparisons have visited.
    work: u64,
}

/// How far an attempt has come.
pub enum ProofStatus {
    /// It needs more generations.
    NotYet,
    /// Further tries would cost too much.
    GaveUp,
    /// Every cluster repeats, but two are on their way to each other.
    Converging,
    /// Every cluster moves alike, so the pattern repeats as a whole.
    Whole,
    /// The proof holds.
    Apart(Remains),
}

/// The debris and the ships, as they were at the start of a proof.
#[derive(Default)]
pub struct Remains {
    /// The cells that move alike, by their move in one period. The debris has none.
    pub by_shift: BTreeMap<Shift, Sparse>,
    pub ships: usize,
}

impl SeparationProof {
    pub fn new(automaton: &Automaton, start: Generation) -> SeparationProof {
        let mut envelope = Envelope::new(automaton);
        envelope.add(&start.cells);
        SeparationProof { populations: vec![start.cells.population()], start, envelope, work: 0 }
    }

    /// How many generations it has recorded. This is the p that it tries next, or that it has just proven.
    pub fn period(&self) -> u64 {
        self.populations.len() as u64
    }

    /// The generation that it must be shown next.
    pub fn next_generation(&self) -> u64 {
        self.start.number + self.period()
    }

    /// Where `generation` lies in the proven period, counted from its start. It may be an earlier one.
    pub fn phase_of(&self, generation: u64) -> u64 {
        (i128::from(generation) - i128::from(self.start.number)).rem_euclid(self.period().into()) as u64
    }

    /// The population of `generation`, if the pattern had fallen apart by then.
    pub fn population_at(&self, generation: u64) -> u64 {
        self.populations[self.phase_of(generation) as usize]
    }

    /// Takes the `cells` of the next generation.
    pub fn follow(&mut self, automaton: &Automaton, cells: &Sparse, population: u64) -> Result<ProofStatus> {
        self.envelope.add(cells);
        let is_in_phase = automaton.background_phase(self.next_generation())
            == automaton.background_phase(self.start.number);
        if is_in_phase && population == self.populations[0] {
            self.work += self.envelope.size() as u64;
            if let Some(status) = self.compare_with_start(automaton, cells)? {
                return Ok(status);
            }
        }
        self.populations.push(population);
        if self.work > BABY_STEP_BUDGET && self.period() > FEWEST_BABY_STEPS {
            return Ok(ProofStatus::GaveUp);
        }
        Ok(ProofStatus::NotYet)
    }

    /// Returns `None` unless every cluster has come back.
    fn compare_with_start(&mut self, automaton: &Automaton, cells: &Sparse) -> Result<Option<ProofStatus>> {
        let clusters = self.envelope.clusters();
        let runs_at_start = clusters.split(&self.start.cells);
        let runs_now = clusters.split(cells);
        let mut boxes = Vec::new();
        for (cluster, &bounds) in clusters.boxes.iter().enumerate() {
            let at_start = runs_at_start[cluster].iter().copied();
            let now = runs_now[cluster].iter().copied();
            let Some(shift) = automaton.shift_between(at_start, now) else { return Ok(None) };
            boxes.push(MovingBox { bounds, shift });
        }
        if boxes.iter().all(|moving| moving.shift == boxes[0].shift) {
            return Ok(Some(ProofStatus::Whole));
        }

        let mut remains = Remains::default();
        for (cluster, &moving) in boxes.iter().enumerate() {
            automaton.cancel.check()?;
            if moving.shift != Shift::NONE {
                if boxes.iter().any(|&other| will_meet(moving, other, automaton.interaction_range())) {
                    return Ok(Some(ProofStatus::Converging));
                }
                remains.ships += 1;
            }
            add_runs(remains.by_shift.entry(moving.shift).or_default(), &runs_at_start[cluster])?;
        }
        Ok(Some(ProofStatus::Apart(remains)))
    }
}
