//! Rows that wait for the workers, at as few bits a cell as their states need.
//!
//! A matrix tells its height only at its end, and the bands can't be cut before that. So its cells wait
//! here, in blocks that go back to the system as the workers take them.

use std::collections::VecDeque;
use std::ops::DerefMut;

use sim_model::{Error, Result, memory};
use sim_os::{HUGE_PAGE, private_memory};

/// About so many cells are handed on at a time.
pub const PIECE_CELLS: usize = 128 << 10;
/// So many cells are packed together, all at one width.
const CHUNK: usize = 16 << 10;
/// Memory is asked for this many blocks ahead.
const BLOCKS_AHEAD: usize = 8;

struct Block {
    memory: Box<dyn DerefMut<Target = [u8]> + Send + Sync>,
    /// The bits a cell of each chunk in it.
    widths: Vec<u8>,
    len: usize,
}

#[derive(Default)]
pub struct Packed {
    blocks: VecDeque<Block>,
    /// The cells after the last whole chunk, a byte each.
    loose: Vec<u8>,
    /// A length, and how many rows in a row have it. Short rows end in dead cells.
    shape: Vec<(usize, usize)>,
    cols: usize,
}

impl Packed {
    pub fn size(&self) -> (usize, usize) {
        (self.shape.iter().map(|(_, rows)| rows).sum(), self.cols)
    }

    /// Adds cells, whatever rows they belong to.
    pub fn push(&mut self, mut states: &[u8]) -> Result<()> {
        while let Some((part, rest)) = states.split_at_checked(CHUNK - self.loose.len()) {
            self.loose.extend_from_slice(part);
            self.pack_loose()?;
            states = rest;
        }
        self.loose.extend_from_slice(states);
        Ok(())
    }

    /// Says that the next cells make so many `rows` of `len` each, in a grid of at least `cols` columns.
    pub fn add_rows(&mut self, rows: usize, len: usize, cols: usize) {
        self.cols = self.cols.max(cols);
        match self.shape.last_mut() {
            Some((last, count)) if *last == len => *count += rows,
            _ => self.shape.push((len, rows)),
        }
    }

    /// Cuts the same cells into other rows.
    pub fn reshape(&mut self, rows: usize, cols: usize) {
        (self.shape, self.cols) = (vec![(cols, rows)], cols);
    }

    /// Puts all the cells of the rows so far into `state`.
    pub fn fill(&mut self, state: u8) -> Result<()> {
        let cells: usize = self.shape.iter().map(|(len, rows)| len * rows).sum();
        (self.blocks, self.loose) = Default::default();
        (0..cells).step_by(CHUNK).try_for_each(|done| self.push(&[state; CHUNK][..CHUNK.min(cells - done)]))
    }

    fn pack_loose(&mut self) -> Result<()> {
        if self.blocks.back().is_none_or(|block| block.len + CHUNK > HUGE_PAGE) {
            if self.blocks.len() % BLOCKS_AHEAD == 1 {
                let bytes = (2 * BLOCKS_AHEAD * HUGE_PAGE) as u128;
                memory::check("the grid is too large: its next part", bytes, bytes)?;
            }
            let memory =
                private_memory(HUGE_PAGE).map_err(|_| Error::failed("out of memory for the grid"))?;
            self.blocks.push_back(Block { memory: Box::new(memory), widths: Vec::new(), len: 0 });
        }
        let last = self.blocks.len() - 1;
        let block = &mut self.blocks[last];
        let bytes = &mut block.memory[block.len..];
        let width = match self.loose.iter().fold(0, |any, state| any | state) {
            0..2 => pack::<1>(&self.loose, bytes),
            2..16 => pack::<4>(&self.loose, bytes),
            _ => pack::<8>(&self.loose, bytes),
        };
        block.widths.push(width);
        block.len += CHUNK / 8 * usize::from(width);
        self.loose.clear();
        Ok(())
    }

    /// Shows `visit` the grid from top to bottom, some whole rows at a time.
    pub fn drain(mut self, visit: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (cols, step) = (self.cols, (PIECE_CELLS / self.cols).max(1));
        let needed = 2 * (step * cols + CHUNK) as u128;
        memory::check(format_args!("a row of {cols} cells"), needed, needed)?;
        let (mut cells, mut padded) = (vec![0; step * cols + CHUNK], Vec::new());
        // How many of `cells` are unpacked, and how far into the first block that has come.
        let (mut ready, mut chunk, mut at) = (0, 0, 0);
        for (len, count) in self.shape {
            for rows in (0..count).step_by(step).map(|done| step.min(count - done)) {
                while ready < rows * len {
                    let into = &mut cells[ready..];
                    let Some(block) = self.blocks.front() else {
                        into[..self.loose.len()].copy_from_slice(&self.loose);
                        ready += CHUNK;
                        continue;
                    };
                    match block.widths[chunk] {
                        1 => unpack::<1>(&block.memory[at..], into),
                        4 => unpack::<4>(&block.memory[at..], into),
                        _ => unpack::<8>(&block.memory[at..], into),
                    }
                    (ready, at) = (ready + CHUNK, at + CHUNK / 8 * usize::from(block.widths[chunk]));
                    chunk += 1;
                    if at == block.len {
                        self.blocks.pop_front();
                        (chunk, at) = (0, 0);
                    }
                }
                padded.clear();
                for row in (0..rows).take_while(|_| len < cols) {
                    padded.extend_from_slice(&cells[row * len..][..len]);
                    padded.resize((row + 1) * cols, 0);
                }
                visit(if len < cols { &padded } else { &cells[..rows * len] })?;
                cells.copy_within(rows * len..ready, 0);
                ready -= rows * len;
            }
        }
        Ok(())
    }
}

/// The cells that share a byte lie a whole part of the chunk apart, which lets the compiler use vectors.
/// Returns the width.
fn pack<const WIDTH: usize>(states: &[u8], bytes: &mut [u8]) -> u8 {
    let (states, len) = (&states[..CHUNK], CHUNK / 8 * WIDTH);
    for (at, byte) in bytes[..len].iter_mut().enumerate() {
        *byte = (0..8 / WIDTH).fold(0, |byte, part| byte | states[part * len + at] << (part * WIDTH));
    }
    WIDTH as u8
}

fn unpack<const WIDTH: usize>(bytes: &[u8], states: &mut [u8]) {
    for (part, states) in states[..CHUNK].chunks_mut(CHUNK / 8 * WIDTH).enumerate() {
        for (state, byte) in states.iter_mut().zip(bytes) {
            *state = byte >> (part * WIDTH) & u8::MAX >> (8 - WIDTH);
        }
    }
}
