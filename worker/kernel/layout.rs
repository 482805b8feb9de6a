//! Where the cells of a row lie in memory.
//!
//! A row is an array of bytes in which a cell's west and east neighbours are always one byte to the
//! left and right, so a kernel fetches them with two unaligned loads and shifts nothing.
//!
//! With a byte a cell, that is the obvious order. With a bit a cell, the row is cut into eight
//! equal parts, and part `p` lies in bit `p` of each byte. For 24 cells:
//!
//! ```text
//!          ghost |  body      | ghost
//! bit 0       .  |  0   1   2 |  3
//! bit 1       2  |  3   4   5 |  6
//!  ...           |            |
//! bit 7      20  | 21  22  23 |  .
//! ```
//!
//! *Ghost* bytes on both sides repeat the cells that come before and after each part, round the
//! torus if the edges wrap. They step like any other byte, and one radius of them goes stale each
//! generation, so they are as wide as a sweep is long and are mended once a sweep. Beyond a dead
//! edge, a *mask* keeps the cells dead.

use std::ops::Range;

use sim_model::Topology;

/// Rows start on a cache line and are stepped in whole lines, the size of the widest vector.
pub const LINE: usize = 64;

/// How many cells share a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    Bytes,
    Bits,
}

impl Packing {
    pub fn cells_a_byte(self) -> usize {
        if self == Packing::Bits { 8 } else { 1 }
    }

    /// The bits of a byte that belong to one part of the row.
    fn bits_of(self, part: usize) -> u8 {
        if self == Packing::Bits { 1 << part } else { 0xff }
    }
}

/// One cell's bits in a row.
#[derive(Clone, Copy)]
pub struct Place {
    byte: usize,
    bits: u8,
}

impl Place {
    pub fn get(self, row: &[u8]) -> u8 {
        (row[self.byte] & self.bits) >> self.bits.trailing_zeros()
    }

    pub fn set(self, row: &mut [u8], code: u8) {
        row[self.byte] = row[self.byte] & !self.bits | code << self.bits.trailing_zeros();
    }
}

/// Copies `len` bytes within a row, turned left by `turn` bits, changing only `bits`.
#[derive(Clone, Copy, Debug)]
struct GhostCopy {
    from: usize,
    to: usize,
    len: usize,
    turn: u32,
    bits: u8,
}

/// The sizes of a row, which are known without allocating anything.
///
/// Unsafe code relies on `used <= stepped <= stride`, and on the last two being whole lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowSize {
    /// Ghost bytes on each side.
    ghost: usize,
    body: usize,
    used: usize,
    stepped: usize,
    stride: usize,
}

impl RowSize {
    /// `reach` is how many cells a change can travel in one sweep.
    pub fn new(cols: usize, packing: Packing, edges: Topology, reach: usize) -> RowSize {
        /// The widest stencil's radius: a row without ghosts looks this far into the zeros between rows.
        const GAP: usize = 2;
        /// No such row can be allocated, and the sums below can't overflow.
        const TOO_LONG: usize = usize::MAX / 8;
        let (cols, reach) = (cols.min(TOO_LONG), reach.min(TOO_LONG));
        let has_ghosts = packing == Packing::Bits || edges != Topology::Dead;
        let ghost = match edges {
            _ if !has_ghosts => 0,
            // Further out than this, all is masked.
            Topology::Dead => reach.min(cols + GAP),
            _ => reach,
        };
        let body = cols.div_ceil(packing.cells_a_byte());
        let used = body + 2 * ghost;
        let lines = (used + if has_ghosts { 0 } else { GAP }).div_ceil(LINE);
        // An odd number of lines spreads a column of the band over all the sets of a cache.
        let lines = if lines >= 8 { lines | 1 } else { lines };
        RowSize { ghost, body, used, stepped: used.next_multiple_of(LINE), stride: lines * LINE }
    }

    /// The body and its ghosts: what a halo row carries.
    pub fn used(&self) -> usize {
        self.used
    }

    /// The bytes that a kernel steps: whole lines.
    pub fn stepped(&self) -> usize {
        self.stepped
    }

    /// From one row to the next.
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// The bytes from the start of one row to the last that is used in a run of `rows`.
    pub fn span(&self, rows: usize) -> usize {
        (rows - 1) * self.stride + self.used()
    }
}

/// The layout that all rows of a grid share.
pub struct Layout {
    cols: usize,
    packing: Packing,
    size: RowSize,
    mask: Vec<u8>,
    unmasked: Range<usize>,
    own_bits: Vec<u8>,
    ghost_copies: Vec<GhostCopy>,
}

impl Layout {
    pub fn new(cols: usize, packing: Packing, edges: Topology, reach: usize) -> Layout {
        let size = RowSize::new(cols, packing, edges, reach);
        let mask = match edges {
            Topology::Dead => mask(cols, packing, size),
            _ => vec![0xff; size.stepped],
        };
        let first = mask.iter().position(|&bits| bits == 0xff).unwrap_or(0);
        let full = mask[first..].iter().take_while(|&&bits| bits == 0xff).count();
        let ghost_copies = ghost_copies(cols, packing, edges, size);
        let own_bits = own_bits(cols, packing, size);
        Layout { cols, packing, size, mask, own_bits, unmasked: first..first + full, ghost_copies }
    }

    pub fn cols(&self) -> usize {
        self.cols
    }

    pub fn packing(&self) -> Packing {
        self.packing
    }

    pub fn size(&self) -> RowSize {
        self.size
    }

    /// For each stepped byte, the bits that may be alive.
    pub(super) fn mask(&self) -> &[u8] {
        &self.mask
    }

    /// The bytes whose mask is full, so that kernels may skip it.
    pub(super) fn unmasked(&self) -> Range<usize> {
        self.unmasked.clone()
    }

    /// For each stepped byte, the bits that are cells themselves, and neither ghosts nor padding.
    pub(super) fn own_bits(&self) -> &[u8] {
        &self.own_bits
    }

    /// Where the cell in column `col` lies. Columns -1 and `cols` are the ghosts that the row's ends see.
    pub fn place(&self, col: isize) -> Place {
        let part = col.clamp(0, self.cols as isize - 1) as usize / self.size.body;
        let byte = self.size.ghost.wrapping_add_signed(col) - part * self.size.body;
        Place { byte, bits: self.packing.bits_of(part) }
    }

    pub fn body(&self) -> Range<usize> {
        self.size.ghost..self.size.ghost + self.size.body
    }

    /// Brings the ghosts of `row` up to date with its body.
    #[inline(always)]
    pub fn mend_ghosts(&self, row: &mut [u8]) {
        /// Bytes that are turned together, as one word.
        const WORD: usize = 8;
        let spread = |byte: u8| u64::from_ne_bytes([byte; WORD]);
        for &GhostCopy { from, to, len, turn, bits } in &self.ghost_copies {
            if len < WORD {
                for i in 0..len {
                    row[to + i] = row[to + i] & !bits | row[from + i].rotate_left(turn) & bits;
                }
                continue;
            }
            let (raised, lowered) = (spread(bits & 0xff << turn), spread(bits & !(0xff << turn)));
            for i in (0..len).step_by(WORD) {
                let i = i.min(len - WORD);
                let word = |at: usize| {
                    let mut bytes = [0; WORD];
                    bytes.copy_from_slice(&row[at..at + WORD]);
                    u64::from_le_bytes(bytes)
                };
                let (source, kept) = (word(from + i), word(to + i) & !spread(bits));
                let mended = kept | source << turn & raised | source >> (8 - turn) & lowered;
                row[to + i..to + i + WORD].copy_from_slice(&mended.to_le_bytes());
            }
        }
    }
}

fn mask(cols: usize, packing: Packing, size: RowSize) -> Vec<u8> {
    let mut mask = vec![0; size.stepped];
    for part in 0..packing.cells_a_byte() {
        let first = size.ghost.saturating_sub(part * size.body);
        let end = (size.ghost + cols).saturating_sub(part * size.body).min(size.stepped);
        for bits in &mut mask[first..end] {
            *bits |= packing.bits_of(part);
        }
    }
    mask
}

fn own_bits(cols: usize, packing: Packing, size: RowSize) -> Vec<u8> {
    let mut own = vec![0; size.stepped];
    for part in 0..packing.cells_a_byte() {
        let len = cols.saturating_sub(part * size.body).min(size.body);
        own[size.ghost..][..len].iter_mut().for_each(|bits| *bits |= packing.bits_of(part));
    }
    own
}

/// Finds, for every place that repeats a cell, the place of the cell itself.
fn ghost_copies(cols: usize, packing: Packing, edges: Topology, size: RowSize) -> Vec<GhostCopy> {
    let mut copies: Vec<GhostCopy> = Vec::new();
    for part in 0..packing.cells_a_byte() {
        let own = cols.saturating_sub(part * size.body).min(size.body);
        let mut runs: Vec<GhostCopy> = Vec::new();
        for to in (0..size.ghost).chain(size.ghost + own..size.used()) {
            let col = (part * size.body + to) as isize - size.ghost as isize;
            if edges == Topology::Dead && !(0..cols as isize).contains(&col) {
                continue;
            }
            let col = col.rem_euclid(cols as isize) as usize;
            let from = size.ghost + col % size.body;
            let turn = ((part + 8 - col / size.body) % 8) as u32;
            match runs.last_mut() {
                Some(run) if (run.from + run.len, run.to + run.len, run.turn) == (from, to, turn) => {
                    run.len += 1;
                }
                _ => runs.push(GhostCopy { from, to, len: 1, turn, bits: packing.bits_of(part) }),
            }
        }
        for run in runs {
            let place = |copy: &GhostCopy| (copy.from, copy.to, copy.len, copy.turn);
            match copies.iter_mut().find(|copy| place(copy) == place(&run)) {
                Some(copy) => copy.bits |= run.bits,
                None => copies.push(run),
            }
        }
    }
    copies
}
