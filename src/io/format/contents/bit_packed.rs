//! Holds the rows that wait for the workers, at as few bits a cell as their states need.
//!
//! A matrix tells its height only at its end, and the bands can't be cut before that. So the coordinator
//! must keep every cell until then.
//!
//! The cells are bit-packed in *chunks* of 16,384, wherever the rows end. A chunk takes 1, 4 or 8 bits a
//! cell, as its highest state requires. The chunks lie in large *blocks* of memory, and each block goes back
//! to the system as soon as the workers have taken its cells.

use std::collections::VecDeque;
use std::ops::DerefMut;

use sim_model::grid::rows_in_a_piece;
use sim_model::{Error, Result, memory};
use sim_os::{HUGE_PAGE, private_memory};

const CHUNK_CELLS: usize = 16 << 10;
const BLOCK_BYTES: usize = HUGE_PAGE;
/// Asking the system for its free memory takes time, so one check covers this many blocks.
const BLOCKS_IN_A_CHECK: usize = 8;

/// A grid that is filled cell by cell, and then emptied from the top.
#[derive(Default)]
pub struct BitPackedRows {
    chunks: ChunkQueue,
    /// How the cells fall into rows, from top to bottom.
    row_groups: Vec<EqualRows>,
    /// The width of the grid. A shorter row is filled up with dead cells when it is handed on.
    cols: usize,
}

/// Consecutive rows of one length.
struct EqualRows {
    count: usize,
    len: usize,
}

impl BitPackedRows {
    /// The number of rows and the number of columns.
    pub fn size(&self) -> (usize, usize) {
        let rows = self.row_groups.iter().map(|group| group.count).sum();
        (rows, self.cols)
    }

    /// Adds cells. [`add_rows`](Self::add_rows) or [`reshape`](Self::reshape) says which rows they belong to.
    pub fn push(&mut self, states: &[u8]) -> Result<()> {
        self.chunks.push(states)
    }

    /// Says that the next cells make `count` rows of `len` cells each, in a grid of at least `cols` columns.
    pub fn add_rows(&mut self, count: usize, len: usize, cols: usize) {
        self.cols = self.cols.max(cols);
        match self.row_groups.last_mut() {
            Some(group) if group.len == len => group.count += count,
            _ => self.row_groups.push(EqualRows { count, len }),
        }
    }

    /// Says that all the cells together make a grid of `rows` by `cols`, whatever was said before.
    pub fn reshape(&mut self, rows: usize, cols: usize) {
        self.row_groups = vec![EqualRows { count: rows, len: cols }];
        self.cols = cols;
    }

    /// Puts every cell of the rows so far into `state`.
    pub fn fill(&mut self, state: u8) -> Result<()> {
        let cells: usize = self.row_groups.iter().map(|group| group.count * group.len).sum();
        self.chunks = ChunkQueue::default();
        let filled_chunk = [state; CHUNK_CELLS];
        for done in (0..cells).step_by(CHUNK_CELLS) {
            self.chunks.push(&filled_chunk[..CHUNK_CELLS.min(cells - done)])?;
        }
        Ok(())
    }

    /// Calls `visit` with the grid from top to bottom, several whole rows at a time.
    pub fn drain(mut self, visit: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let cols = self.cols;
        let most_rows = rows_in_a_piece(cols);
        // A piece may end within a chunk, so the buffer has room for one chunk more.
        let buffer_len = most_rows * cols + CHUNK_CELLS;
        // Padding may need a second buffer.
        let needed = 2 * buffer_len as u128;
        memory::check(format_args!("a row of {cols} cells"), needed, needed)?;
        let mut buffer = vec![0; buffer_len];
        let mut padded = Vec::new();
        let mut cells_in_buffer = 0;

        for group in self.row_groups {
            for first_row in (0..group.count).step_by(most_rows) {
                let piece = EqualRows { count: most_rows.min(group.count - first_row), len: group.len };
                let piece_cells = piece.count * piece.len;
                while cells_in_buffer < piece_cells {
                    self.chunks.pop_into(&mut buffer[cells_in_buffer..]);
                    cells_in_buffer += CHUNK_CELLS;
                }
                if piece.len < cols {
                    pad_rows(&buffer, &piece, cols, &mut padded);
                    visit(&padded)?;
                } else {
                    visit(&buffer[..piece_cells])?;
                }
                buffer.copy_within(piece_cells..cells_in_buffer, 0);
                cells_in_buffer -= piece_cells;
            }
        }
        Ok(())
    }
}

/// Copies the short `rows` at the start of `cells` to `padded`, and fills each up to `cols` with dead cells.
fn pad_rows(cells: &[u8], rows: &EqualRows, cols: usize, padded: &mut Vec<u8>) {
    padded.clear();
    for row in 0..rows.count {
        let start = row * rows.len;
        padded.extend_from_slice(&cells[start..start + rows.len]);
        padded.resize((row + 1) * cols, 0);
    }
}

/// A first-in, first-out queue of cells. All are pushed before the first is popped.
#[derive(Default)]
struct ChunkQueue {
    blocks: VecDeque<ChunkBlock>,
    /// The cells after the last whole chunk, at a byte each.
    tail: Vec<u8>,
}

impl ChunkQueue {
    fn push(&mut self, mut states: &[u8]) -> Result<()> {
        while self.tail.len() + states.len() >= CHUNK_CELLS {
            let (rest_of_chunk, later) = states.split_at(CHUNK_CELLS - self.tail.len());
            self.tail.extend_from_slice(rest_of_chunk);
            self.pack_tail()?;
            states = later;
        }
        self.tail.extend_from_slice(states);
        Ok(())
    }

    /// Moves the tail, which has grown to a whole chunk, into the last block.
    fn pack_tail(&mut self) -> Result<()> {
        if self.blocks.back().is_none_or(ChunkBlock::is_full) {
            self.add_block()?;
        }
        let last = self.blocks.len() - 1;
        self.blocks[last].push(&self.tail);
        self.tail.clear();
        Ok(())
    }

    fn add_block(&mut self) -> Result<()> {
        // The checks start with the second block, so a small grid needs none.
        if self.blocks.len() % BLOCKS_IN_A_CHECK == 1 {
            let needed = (2 * BLOCKS_IN_A_CHECK * BLOCK_BYTES) as u128;
            memory::check("the grid is too large: its next part", needed, needed)?;
        }
        self.blocks.push_back(ChunkBlock::new()?);
        Ok(())
    }

    /// Unpacks the oldest chunk to the start of `states`. After the last whole chunk comes the tail.
    fn pop_into(&mut self, states: &mut [u8]) {
        let Some(block) = self.blocks.front_mut() else {
            states[..self.tail.len()].copy_from_slice(&self.tail);
            return;
        };
        block.pop_into(states);
        if block.is_drained() {
            self.blocks.pop_front();
        }
    }
}

/// A block of memory with bit-packed chunks in it, one after another.
struct ChunkBlock {
    memory: Box<dyn DerefMut<Target = [u8]> + Send + Sync>,
    /// How many bits a cell takes, for each chunk.
    chunk_bits: Vec<u8>,
    bytes_written: usize,
    chunks_read: usize,
    bytes_read: usize,
}

impl ChunkBlock {
    fn new() -> Result<ChunkBlock> {
        let memory = private_memory(BLOCK_BYTES).map_err(|_| Error::failed("out of memory for the grid"))?;
        Ok(ChunkBlock {
            memory: Box::new(memory),
            chunk_bits: Vec::new(),
            bytes_written: 0,
            chunks_read: 0,
            bytes_read: 0,
        })
    }

    /// Whether another chunk might not fit. At worst, it takes a byte for each cell.
    fn is_full(&self) -> bool {
        self.bytes_written + CHUNK_CELLS > BLOCK_BYTES
    }

    fn is_drained(&self) -> bool {
        self.bytes_read == self.bytes_written
    }

    fn push(&mut self, chunk: &[u8]) {
        let bits = bits_needed(chunk);
        let bytes = &mut self.memory[self.bytes_written..];
        match bits {
            1 => pack::<1>(chunk, bytes),
            4 => pack::<4>(chunk, bytes),
            _ => pack::<8>(chunk, bytes),
        }
        self.chunk_bits.push(bits);
        self.bytes_written += chunk_bytes(bits.into());
    }

    fn pop_into(&mut self, states: &mut [u8]) {
        let bits = self.chunk_bits[self.chunks_read];
        let bytes = &self.memory[self.bytes_read..];
        match bits {
            1 => unpack::<1>(bytes, states),
            4 => unpack::<4>(bytes, states),
            _ => unpack::<8>(bytes, states),
        }
        self.chunks_read += 1;
        self.bytes_read += chunk_bytes(bits.into());
    }
}

/// How many bits a cell of this chunk gets: 1 for Life, 4 for up to 16 states, and else 8.
fn bits_needed(chunk: &[u8]) -> u8 {
    let bits_in_use = chunk.iter().fold(0, |bits, state| bits | state);
    match bits_in_use {
        0..2 => 1,
        2..16 => 4,
        _ => 8,
    }
}

/// How many bytes a chunk takes at this many `bits` a cell.
const fn chunk_bytes(bits: usize) -> usize {
    CHUNK_CELLS / 8 * bits
}

/// Packs a chunk of `states` into `bytes`, at `BITS` bits a cell.
///
/// The cells that share a byte are not neighbours. At 4 bits a cell, the first half of the chunk goes into
/// the low halves of the bytes, and the second half into the high halves. So consecutive bytes come from
/// consecutive cells, which lets the compiler use vector instructions.
fn pack<const BITS: usize>(states: &[u8], bytes: &mut [u8]) {
    let states = &states[..CHUNK_CELLS];
    let part_len = chunk_bytes(BITS);
    for (at, byte) in bytes[..part_len].iter_mut().enumerate() {
        let mut packed = 0;
        for part in 0..8 / BITS {
            packed |= states[part * part_len + at] << (part * BITS);
        }
        *byte = packed;
    }
}

/// Undoes [`pack`].
fn unpack<const BITS: usize>(bytes: &[u8], states: &mut [u8]) {
    let mask = u8::MAX >> (8 - BITS);
    for (part, part_states) in states[..CHUNK_CELLS].chunks_mut(chunk_bytes(BITS)).enumerate() {
        for (state, byte) in part_states.iter_mut().zip(bytes) {
            *state = (byte >> (part * BITS)) & mask;
        }
    }
}
