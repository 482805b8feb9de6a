//! Steps a column of words by a circuit's machine code.
//!
//! The code walks down a column of vectors, and each *lane* of a vector holds one word. So the rows are dealt out to the
//! lanes like the columns of a newspaper. Here are 16 rows in four lanes:
//!
//! ```text
//!             lane 0  lane 1  lane 2  lane 3
//!                -       2       6      10      The walk starts with the two rows before each lane's first. They are
//!                -       3       7      11      the last two vectors, loaded one word further back.
//! vector 0       0       4       8      12
//! vector 1       1       5       9      13
//! vector 2       2       6      10      14
//! vector 3       3       7      11      15
//! ```
//!
//! When the walk has read row 5 it can compute row 4, and it writes that where row 5 would be. So the cells slip down
//! by one radius in each generation, and nothing needs to be copied between generations.

use sim_circuit::{Circuit, Program, registers};

use super::{WORDS_A_LINE, WordGrid, aligned_words};
use crate::codegen::{self, WordCode};
use crate::simd::{DetectedIsa, Isa};
use crate::sweep::block::RowRun;

const WORD_BYTES: usize = size_of::<u64>();

/// A circuit as machine code for words.
pub struct GeneratedCircuit {
    code: WordCode,
    /// How many words a vector holds.
    lanes: usize,
    radius: usize,
    planes: usize,
    /// How many gates a cell takes.
    pub gates: usize,
}

impl GeneratedCircuit {
    /// Returns `None` if we generate no code for `isa`, or if the system forbids it.
    pub fn new(circuit: &Circuit, isa: DetectedIsa) -> Option<GeneratedCircuit> {
        let kind = codegen::gate_kind(isa.name())?;
        let program = Program::new(circuit, kind).for_words();
        Some(GeneratedCircuit {
            code: WordCode::new(&registers::allocate(&program)).ok()?,
            lanes: if isa.name() == Isa::Avx512 { 8 } else { 4 },
            radius: program.radius,
            planes: program.planes,
            gates: program.gates(),
        })
    }

    pub fn step(&self, grid: &mut WordGrid, generations: usize, memory: &mut Vec<u64>) {
        assert!(grid.depth == self.planes && grid.words.len() == grid.rows * grid.depth);
        let lane_rows = grid.rows.div_ceil(self.lanes).max(2 * self.radius);
        // Each row of the walk is one vector for each plane.
        let stride = self.planes * self.lanes;
        // A spare cache line comes first, as a load may start one word before the first vector.
        let len = WORDS_A_LINE + lane_rows * stride;
        let (mut now, mut next) = aligned_words(memory, 2 * len).split_at_mut(len);

        for (plane, rows) in grid.words.chunks(grid.rows).enumerate() {
            for (lane, rows) in rows.chunks(lane_rows).enumerate() {
                let first = WORDS_A_LINE + plane * self.lanes + lane;
                for (vector, &word) in rows.iter().enumerate() {
                    now[first + vector * stride] = word;
                }
            }
        }
        let mut run = RowRun { rows: lane_rows, ..RowRun::EMPTY };
        for _ in 0..generations {
            self.step_once(&mut run, now, next);
            std::mem::swap(&mut now, &mut next);
        }

        let margin = generations * self.radius;
        for (plane, rows) in grid.words.chunks_mut(grid.rows).enumerate() {
            // Row `margin` is the first that is right, and it has slipped down by as many rows.
            let end = rows.len() - margin;
            let mut lane = 2 * margin / lane_rows;
            let mut vector = 2 * margin % lane_rows;
            let mut unfilled = &mut rows[margin..end];
            while !unfilled.is_empty() {
                let (in_this_lane, rest) = unfilled.split_at_mut(unfilled.len().min(lane_rows - vector));
                let first = WORDS_A_LINE + vector * stride + plane * self.lanes + lane;
                for (further, word) in in_this_lane.iter_mut().enumerate() {
                    *word = now[first + further * stride];
                }
                unfilled = rest;
                lane += 1;
                vector = 0;
            }
        }
    }

    /// Both slices are a spare line, and then as many rows as `run` has.
    #[inline(always)]
    fn step_once(&self, run: &mut RowRun, now: &mut [u64], next: &mut [u64]) {
        let stride = self.planes * self.lanes;
        let leading_rows = 2 * self.radius;
        let first_word = now.as_mut_ptr().wrapping_add(WORDS_A_LINE);
        for (index, row) in run.leading_rows[..leading_rows].iter_mut().enumerate() {
            let vector = run.rows - leading_rows + index;
            *row = first_word.wrapping_add(vector * stride).wrapping_sub(1).cast();
        }
        run.from = first_word.cast();
        run.to = next.as_mut_ptr().wrapping_add(WORDS_A_LINE).cast();
        // SAFETY: the code is for the instruction set that was detected. Each row lies in one of the slices, and has a
        // vector for each of the circuit's planes.
        unsafe { self.code.walk_down(run, stride * WORD_BYTES, self.lanes * WORD_BYTES) };
    }
}
