//! What a netlist must compute, and what it does compute.
//!
//! A truth table has a row for each input that can occur. The others are *don't-cares*: a netlist may give
//! anything for them, and that freedom saves gates. Tables are stored by columns, with 64 rows in a word, so
//! that one word operation takes a gate through 64 rows.

use super::gate::{Gate, Signal, Wire};
use super::netlist::Netlist;
use super::truth;

const ROWS_A_WORD: usize = u64::BITS as usize;

/// One row of a truth table. Input or output `n` is bit `n`.
#[derive(Clone, Copy)]
pub struct Row {
    pub inputs: u64,
    pub outputs: u64,
}

/// The outputs that are wanted for each input that can occur.
pub struct TruthTable {
    /// The columns of the inputs, which is how a netlist without gates would be simulated.
    inputs: Simulation,
    outputs: Vec<Vec<u64>>,
}

impl TruthTable {
    pub fn new(input_count: usize, output_count: usize, rows: &[Row]) -> TruthTable {
        let words = rows.len().div_ceil(ROWS_A_WORD);
        let mut bits = vec![0; (1 + input_count) * words];
        let mut outputs = vec![vec![0; words]; output_count];
        for (word, some_rows) in rows.chunks(ROWS_A_WORD).enumerate() {
            // The last word is filled up with repeats, so that all its bits are rows.
            let mut square = [0; ROWS_A_WORD];
            for (bits, row) in square.iter_mut().zip(some_rows.iter().cycle()) {
                *bits = row.inputs | (row.outputs << input_count);
            }
            transpose(&mut square);
            for input in 0..input_count {
                bits[(1 + input) * words + word] = square[input];
            }
            for (output, column) in outputs.iter_mut().enumerate() {
                column[word] = square[input_count + output];
            }
        }
        TruthTable { inputs: Simulation { words, bits }, outputs }
    }

    /// How many words a column has.
    pub fn words(&self) -> usize {
        self.inputs.words
    }

    pub fn input_count(&self) -> usize {
        self.inputs.signal_count() - 1
    }

    pub fn outputs(&self) -> &[Vec<u64>] {
        &self.outputs
    }

    /// Runs `netlist` on every row.
    pub fn simulate(&self, netlist: &Netlist) -> Simulation {
        let mut bits = Vec::with_capacity((netlist.signal_count() + 1) * self.words());
        bits.extend_from_slice(&self.inputs.bits);
        let mut simulation = Simulation { words: self.words(), bits };
        for &gate in &netlist.gates {
            simulation.push(gate);
        }
        simulation
    }

    /// Whether `netlist` gives the wanted outputs in every row.
    pub fn is_met_by(&self, netlist: &Netlist) -> bool {
        let has_our_shape =
            netlist.input_count == self.input_count() && netlist.outputs.len() == self.outputs.len();
        if !has_our_shape || !netlist.is_well_formed() {
            return false;
        }
        let simulation = self.simulate(netlist);
        netlist.outputs.iter().zip(&self.outputs).all(|(&wire, wanted)| simulation.of_wire(wire) == *wanted)
    }
}

/// Transposes a square of bits: bit `i` of word `j` becomes bit `j` of word `i`. It swaps two opposite quarters
/// of the square, then those of each quarter, and so on.
fn transpose(square: &mut [u64; ROWS_A_WORD]) {
    let mut side = ROWS_A_WORD / 2;
    let mut low_halves = u64::from(u32::MAX);
    while side > 0 {
        for words in square.chunks_exact_mut(2 * side) {
            let (upper_words, lower_words) = words.split_at_mut(side);
            for (upper, lower) in upper_words.iter_mut().zip(lower_words) {
                let differing = ((*upper >> side) ^ *lower) & low_halves;
                *upper ^= differing << side;
                *lower ^= differing;
            }
        }
        side /= 2;
        low_halves ^= low_halves << side;
    }
}

/// The value of each signal of a netlist, in each row of a truth table.
#[derive(Clone)]
pub struct Simulation {
    words: usize,
    /// One column after another.
    bits: Vec<u64>,
}

impl Simulation {
    pub fn words(&self) -> usize {
        self.words
    }

    pub fn signal_count(&self) -> usize {
        self.bits.len() / self.words
    }

    #[inline]
    pub fn column(&self, signal: Signal) -> &[u64] {
        &self.bits[signal * self.words..][..self.words]
    }

    pub fn of_wire(&self, wire: Wire) -> Vec<u64> {
        self.column(wire.signal).iter().map(|&word| if wire.is_inverted { !word } else { word }).collect()
    }

    /// The value of `signal` in one `row`.
    #[inline]
    pub fn bit(&self, signal: Signal, row: usize) -> bool {
        (self.bits[signal * self.words + row / ROWS_A_WORD] >> (row % ROWS_A_WORD)) & 1 == 1
    }

    /// Adds the column of one more gate.
    pub fn push(&mut self, gate: Gate) {
        let signal = self.signal_count();
        self.bits.resize(self.bits.len() + self.words, 0);
        self.compute(signal, gate);
    }

    /// Computes the column of `signal` anew, from those of the gate's inputs.
    #[inline]
    pub fn compute(&mut self, signal: Signal, gate: Gate) {
        let words = self.words;
        let (earlier, rest) = self.bits.split_at_mut(signal * words);
        let [a, b, c] = gate.inputs.map(|input| &earlier[input * words..][..words]);
        for (word, output) in rest[..words].iter_mut().enumerate() {
            *output = truth::apply(gate.truth, a[word], b[word], c[word]);
        }
    }
}
