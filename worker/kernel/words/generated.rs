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
        // With a constant number of lanes, the compiler unrolls the loops over them.
        match self.lanes {
            4 => self.step_in_lanes::<4>(grid, generations, memory),
            _ => self.step_in_lanes::<8>(grid, generations, memory),
        }
    }

    fn step_in_lanes<const LANES: usize>(
        &self,
        grid: &mut WordGrid,
        generations: usize,
        memory: &mut Vec<u64>,
    ) {
        assert!(grid.depth == self.planes && grid.words.len() == grid.rows * grid.depth);
        let lane_rows = grid.rows.div_ceil(LANES).max(2 * self.radius);
        // A spare cache line comes first, as a load may start one word before the first vector.
        let len = (WORDS_A_LINE + lane_rows * self.planes * LANES).next_multiple_of(WORDS_A_LINE);
        let (mut now, mut next) = aligned_words(memory, 2 * len).split_at_mut(len);

        for (plane, rows) in grid.words.chunks(grid.rows).enumerate() {
            // The last lanes may have fewer rows than the others, so the plane is first copied to where it has room.
            let padded = &mut next[..LANES * lane_rows];
            padded[..rows.len()].copy_from_slice(rows);
            deal_out::<LANES>(padded, &mut now[WORDS_A_LINE + plane * padded.len()..]);
        }
        let mut run = RowRun { rows: lane_rows, ..RowRun::EMPTY };
        for _ in 0..generations {
            self.step_once(&mut run, now, next);
            std::mem::swap(&mut now, &mut next);
        }
        let margin = generations * self.radius;
        for (plane, rows) in grid.words.chunks_mut(grid.rows).enumerate() {
            let padded = &mut next[..LANES * lane_rows];
            collect::<LANES>(&now[WORDS_A_LINE + plane * padded.len()..], padded);
            // Row `margin` is the first that is right, and it has slipped down by as many rows.
            rows[margin..grid.rows - margin].copy_from_slice(&padded[2 * margin..grid.rows]);
        }
    }

    /// Both slices are a spare line, and then for each plane as many vectors as `run` has rows.
    #[inline(always)]
    fn step_once(&self, run: &mut RowRun, now: &mut [u64], next: &mut [u64]) {
        let leading_rows = 2 * self.radius;
        let first_word = now.as_mut_ptr().wrapping_add(WORDS_A_LINE);
        for (index, row) in run.leading_rows[..leading_rows].iter_mut().enumerate() {
            let vector = run.rows - leading_rows + index;
            *row = first_word.wrapping_add(vector * self.lanes).wrapping_sub(1).cast();
        }
        run.from = first_word.cast();
        run.to = next.as_mut_ptr().wrapping_add(WORDS_A_LINE).cast();
        let vector_bytes = self.lanes * size_of::<u64>();
        // SAFETY: the code is for the instruction set that was detected, and each plane of each row lies in one of the slices.
        unsafe { self.code.walk_down(run, vector_bytes, run.rows * vector_bytes) };
    }
}

/// Cuts `rows` into equal parts, and puts each into one lane of `vectors`.
#[inline(always)]
fn deal_out<const LANES: usize>(rows: &[u64], vectors: &mut [u64]) {
    let lane_rows = rows.len() / LANES;
    let parts: [&[u64]; LANES] = std::array::from_fn(|lane| &rows[lane * lane_rows..][..lane_rows]);
    let vectors = &mut vectors.as_chunks_mut::<LANES>().0[..lane_rows];
    for row in 0..lane_rows {
        vectors[row] = parts.map(|part| part[row]);
    }
}

/// Does the reverse of [`deal_out`].
#[inline(always)]
fn collect<const LANES: usize>(vectors: &[u64], rows: &mut [u64]) {
    let lane_rows = rows.len() / LANES;
    let mut parts = rows.chunks_exact_mut(lane_rows);
    let mut parts: [&mut [u64]; LANES] =
        std::array::from_fn(|_| &mut parts.next().unwrap_or_default()[..lane_rows]);
    let vectors = &vectors.as_chunks::<LANES>().0[..lane_rows];
    for (row, vector) in vectors.iter().enumerate() {
        for (part, &word) in parts.iter_mut().zip(vector) {
            part[row] = word;
        }
    }
}
