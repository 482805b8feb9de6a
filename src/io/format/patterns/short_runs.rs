//! Decodes the short runs of a crowded pattern without a branch that depends on the text.
//!
//! In `bo2b3obo`, the CPU can't predict whether a digit or a tag comes next, or how long a run is, and each
//! wrong guess costs more than the run itself. So every byte is treated alike here: it writes eight cells, and
//! a table says how many of them are kept.
//!
//! ```text
//! byte    buffer, with | after the cells that are kept
//! o       1|1111111
//! 2       1|00000000
//! b       100|000000
//! ```
//!
//! Anything else, and so every mistake, is left to the decoder in `run_length.rs`.

/// A short run has at most this many cells, which one instruction can write.
const LONGEST_SHORT_RUN: u8 = 8;
/// The buffer holds this many cells.
pub const CAPACITY: usize = 4096;

/// What one byte of the text does. The default stops the decoding.
///
/// The alignment makes its size a power of two, so that a shift finds it in the table.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct ByteEffect {
    /// The state of a tag, repeated.
    cells: [u8; LONGEST_SHORT_RUN as usize],
    /// The highest count that may stand before it. No count is the same as a count of 1.
    highest_count: u8,
    /// All ones for a tag, which keeps as many cells as its count says. Other bytes keep none, and have 0.
    count_mask: u8,
    /// The count that it leaves for the next byte.
    next_count: u8,
}

/// Consecutive cells of one row, which are collected so that they go into the pattern together.
pub struct RunBuffer {
    effects: [ByteEffect; 256],
    states: [u8; CAPACITY],
    len: usize,
}

/// How far [`RunBuffer::decode`] has come.
pub struct Decoded {
    pub bytes: usize,
    pub cells: usize,
    /// The count with which those bytes end, if they end within a run.
    pub count: Option<u64>,
}

impl RunBuffer {
    /// Creates an empty buffer, which knows line ends and the counts of short runs, but no tag.
    pub fn new() -> RunBuffer {
        let mut effects = [ByteEffect::default(); 256];
        for digit in 2..=LONGEST_SHORT_RUN {
            effects[usize::from(b'0' + digit)] =
                ByteEffect { highest_count: 1, next_count: digit, ..ByteEffect::default() };
        }
        for line_end in [b'\r', b'\n'] {
            effects[usize::from(line_end)] =
                ByteEffect { highest_count: 1, next_count: 1, ..ByteEffect::default() };
        }
        RunBuffer { effects, states: [0; CAPACITY], len: 0 }
    }

    /// Learns that `tag` always stands for `state`.
    pub fn learn(&mut self, tag: u8, state: u8) {
        self.effects[usize::from(tag)] = ByteEffect {
            cells: [state; _],
            highest_count: LONGEST_SHORT_RUN,
            count_mask: u8::MAX,
            next_count: 1,
        };
    }

    pub fn states(&self) -> &[u8] {
        &self.states[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn has_room_for(&self, cells: usize) -> bool {
        cells <= CAPACITY - self.len
    }

    /// Adds one run, for which there must be room.
    pub fn push(&mut self, len: usize, state: u8) {
        self.states[self.len..self.len + len].fill(state);
        self.len += len;
    }

    /// Adds the runs at the start of `text`, as long as they are short, have known tags and fit.
    pub fn decode(&mut self, text: &[u8]) -> Decoded {
        let mut bytes = 0;
        let mut len = self.len;
        let mut count = 1;
        for &byte in text {
            let effect = &self.effects[usize::from(byte)];
            if count > effect.highest_count || len > CAPACITY - effect.cells.len() {
                break;
            }
            self.states[len..len + effect.cells.len()].copy_from_slice(&effect.cells);
            len += usize::from(count & effect.count_mask);
            count = effect.next_count;
            bytes += 1;
        }

        let cells = len - self.len;
        self.len = len;
        Decoded { bytes, cells, count: if count > 1 { Some(count.into()) } else { None } }
    }
}
