//! Where the cells of a row lie in memory.
//!
//! A row is an array of bytes in which a cell's west and east neighbours are always one byte to the
//! left and right, so a kernel fetches them with two unaligned loads and shifts nothing.
//!
//! With a byte for each cell, that is the obvious order. With a bit for each cell, the row is cut into eight
//! equal *parts*, and part `p` lies in bit `p` of each byte. For 24 cells:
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
//! generation, so they are as wide as a sweep is long and are refreshed once a sweep. Beyond a dead
//! edge, a *mask* keeps the cells dead.
//!
//! A row with a byte for each cell and dead edges, as under `ox`, needs no ghosts. The zeros that pad it are the
//! dead cells beyond its ends.

use std::ops::Range;

use sim_model::Topology;
use sim_model::transition::Transition;

/// The bytes in a cache line, and in the widest vector. Rows start on a line, and are stepped in whole lines.
pub const LINE: usize = 64;

const ALL_BITS: u8 = 0xff;

/// How a row stores its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// Each cell has a byte.
    Bytes,
    /// Each cell has a bit.
    Bits,
}

impl Packing {
    /// The packing for a rule. It is the same on every instruction set, as the coordinator sizes the run by it.
    pub fn of(transition: &Transition) -> Packing {
        match transition {
            Transition::Sum(table) if table.states() == 2 && transition.radius() == 1 => Packing::Bits,
            _ => Packing::Bytes,
        }
    }

    /// How many cells share a byte, which is also how many parts a row has.
    pub fn cells_a_byte(self) -> usize {
        match self {
            Packing::Bytes => 1,
            Packing::Bits => 8,
        }
    }

    /// The bits of a byte that belong to one part of the row.
    fn bits_of(self, part: usize) -> u8 {
        match self {
            Packing::Bytes => ALL_BITS,
            Packing::Bits => 1 << part,
        }
    }
}

/// The sizes of a row in bytes, which are known without allocating anything.
///
/// ```text
/// | ghost | body | ghost | padding       |
/// |<------- used ------->|
/// |<------- stepped ---------->|
/// |<------- stride --------------------->|
/// ```
///
/// Unsafe code relies on `used <= stepped <= stride`, and on the last two being whole cache lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowSize {
    ghost: usize,
    body: usize,
    used: usize,
    stepped: usize,
    stride: usize,
}

impl RowSize {
    /// `reach` is how many cells a change can travel in one sweep.
    pub fn new(cols: usize, packing: Packing, edges: Topology, reach: usize) -> RowSize {
        /// This is the radius of the widest stencil.
        const WIDEST_RADIUS: usize = 2;
        /// No row of this length can be allocated, and the sums below can't overflow.
        const TOO_LONG: usize = usize::MAX / 8;
        let cols = cols.min(TOO_LONG);
        let reach = reach.min(TOO_LONG);

        let has_ghosts = packing == Packing::Bits || edges != Topology::Dead;
        let ghost = if !has_ghosts {
            0
        } else if edges == Topology::Dead {
            // Further out than this, all is masked.
            reach.min(cols + WIDEST_RADIUS)
        } else {
            reach
        };
        let body = cols.div_ceil(packing.cells_a_byte());
        let used = body + 2 * ghost;

        // Without ghosts, a stencil finds the dead cells beyond the edge in the zeros between rows.
        let least_padding = if has_ghosts { 0 } else { WIDEST_RADIUS };
        let mut lines = (used + least_padding).div_ceil(LINE);
        // An odd number of lines spreads a column of the band over all the sets of a cache.
        if lines >= 8 && lines.is_multiple_of(2) {
            lines += 1;
        }
        RowSize { ghost, body, used, stepped: used.next_multiple_of(LINE), stride: lines * LINE }
    }

    /// The body and its ghosts, which are what a halo row carries.
    pub fn used(&self) -> usize {
        self.used
    }

    /// The bytes that a kernel steps.
    pub(crate) fn stepped(&self) -> usize {
        self.stepped
    }

    /// The distance from the start of one row to the start of the next.
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// The bytes that so many `rows` take one after another, without the padding after the last.
    #[inline]
    pub fn span(&self, rows: usize) -> usize {
        (rows - 1) * self.stride + self.used
    }
}

/// The layout that all rows of a grid share.
pub struct Layout {
    cols: usize,
    packing: Packing,
    size: RowSize,
    mask: Vec<u8>,
    unmasked: Range<usize>,
    cell_mask: Vec<u8>,
    ghost_copies: Vec<GhostCopy>,
}

impl Layout {
    /// `reach` is how many cells a change can travel in one sweep.
    pub fn new(cols: usize, packing: Packing, edges: Topology, reach: usize) -> Layout {
        let size = RowSize::new(cols, packing, edges, reach);
        let mask = match edges {
            Topology::Dead => mask_for_dead_edges(cols, packing, size),
            _ => vec![ALL_BITS; size.stepped],
        };
        let unmasked_start = mask.iter().position(|&bits| bits == ALL_BITS).unwrap_or(0);
        let unmasked_len = mask[unmasked_start..].iter().take_while(|&&bits| bits == ALL_BITS).count();
        Layout {
            cols,
            packing,
            size,
            mask,
            unmasked: unmasked_start..unmasked_start + unmasked_len,
            cell_mask: cell_mask(cols, packing, size),
            ghost_copies: ghost_copies(cols, packing, edges, size),
        }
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

    /// The bytes of a row that lie between its ghosts.
    #[inline]
    pub fn body(&self) -> Range<usize> {
        self.size.ghost..self.size.ghost + self.size.body
    }

    /// For each stepped byte, this has the bits that may be alive.
    pub(crate) fn mask(&self) -> &[u8] {
        &self.mask
    }

    /// The bytes whose mask has all bits set, so that kernels may skip it.
    pub(crate) fn unmasked(&self) -> Range<usize> {
        self.unmasked.clone()
    }

    /// For each stepped byte, this has the bits that are cells themselves, and neither ghosts nor padding.
    pub(crate) fn cell_mask(&self) -> &[u8] {
        &self.cell_mask
    }

    /// Where the cell in column `col` lies. Columns -1 and `cols` are the ghosts that the row's ends see.
    pub fn cell_bits(&self, col: isize) -> CellBits {
        let nearest_col = col.clamp(0, self.cols as isize - 1) as usize;
        let part = nearest_col / self.size.body;
        let byte = self.size.ghost.wrapping_add_signed(col) - part * self.size.body;
        CellBits { byte, bits: self.packing.bits_of(part) }
    }

    /// Brings the ghosts of `row` up to date with its body.
    #[inline(always)]
    pub fn refresh_ghosts(&self, row: &mut [u8]) {
        for copy in &self.ghost_copies {
            if copy.len < WORD {
                copy.apply_by_bytes(row);
            } else {
                copy.apply_by_words(row);
            }
        }
    }
}

/// Where one cell lies in a row: in which byte, and in which bits of it.
#[derive(Clone, Copy)]
pub struct CellBits {
    byte: usize,
    bits: u8,
}

impl CellBits {
    /// Reads the cell's code.
    #[inline]
    pub fn get(self, row: &[u8]) -> u8 {
        (row[self.byte] & self.bits) >> self.bits.trailing_zeros()
    }

    #[inline]
    pub fn set(self, row: &mut [u8], code: u8) {
        let other_cells = row[self.byte] & !self.bits;
        row[self.byte] = other_cells | (code << self.bits.trailing_zeros());
    }
}

/// How many cells `part` has. The last parts may have fewer than the body has bytes, or none.
fn cells_in_part(cols: usize, size: RowSize, part: usize) -> usize {
    cols.saturating_sub(part * size.body).min(size.body)
}

/// Sets the bits of every cell and every ghost that stands for a column of the grid.
fn mask_for_dead_edges(cols: usize, packing: Packing, size: RowSize) -> Vec<u8> {
    let mut mask = vec![0; size.stepped];
    for part in 0..packing.cells_a_byte() {
        let first_col = part * size.body;
        let start = size.ghost.saturating_sub(first_col);
        let end = (size.ghost + cols).saturating_sub(first_col).min(size.stepped);
        for bits in &mut mask[start..end] {
            *bits |= packing.bits_of(part);
        }
    }
    mask
}

/// Sets the bits of every cell, and of no ghost.
fn cell_mask(cols: usize, packing: Packing, size: RowSize) -> Vec<u8> {
    let mut mask = vec![0; size.stepped];
    for part in 0..packing.cells_a_byte() {
        let end = size.ghost + cells_in_part(cols, size, part);
        for bits in &mut mask[size.ghost..end] {
            *bits |= packing.bits_of(part);
        }
    }
    mask
}

/// So many bytes are copied together, as one word.
const WORD: usize = size_of::<u64>();

/// A copy of `len` bytes within a row, from cells to their ghosts.
#[derive(Clone, Copy)]
struct GhostCopy {
    from: usize,
    to: usize,
    len: usize,
    /// Each byte is rotated left by so many bits, which takes a cell from its own part to its ghost's.
    rotation: u32,
    /// Only these bits of the ghost bytes change.
    bits: u8,
}

impl GhostCopy {
    #[inline(always)]
    fn apply_by_bytes(self, row: &mut [u8]) {
        for offset in 0..self.len {
            let kept = row[self.to + offset] & !self.bits;
            let copied = row[self.from + offset].rotate_left(self.rotation) & self.bits;
            row[self.to + offset] = kept | copied;
        }
    }

    /// Does the same on eight bytes at once. The copy must be at least that long.
    #[inline(always)]
    fn apply_by_words(self, row: &mut [u8]) {
        // A rotation is two shifts. These masks keep the bits that each shift leaves within their own byte.
        let raised_bits = in_each_byte(self.bits & (ALL_BITS << self.rotation));
        let lowered_bits = in_each_byte(self.bits & !(ALL_BITS << self.rotation));
        for offset in (0..self.len).step_by(WORD) {
            // The last word is pulled back, so that it ends with the copy.
            let offset = offset.min(self.len - WORD);
            let source = read_word(row, self.from + offset);
            let kept = read_word(row, self.to + offset) & !in_each_byte(self.bits);
            let raised = (source << self.rotation) & raised_bits;
            let lowered = (source >> (u8::BITS - self.rotation)) & lowered_bits;
            row[self.to + offset..][..WORD].copy_from_slice(&(kept | raised | lowered).to_le_bytes());
        }
    }

    /// Whether `next` starts where this copy ends, so that the two can be one longer copy.
    fn is_continued_by(self, next: GhostCopy) -> bool {
        self.from + self.len == next.from && self.to + self.len == next.to && self.rotation == next.rotation
    }

    /// Whether `other` differs only in its bits, so that one copy can do the bits of both.
    fn moves_same_bytes_as(self, other: GhostCopy) -> bool {
        self.from == other.from
            && self.to == other.to
            && self.len == other.len
            && self.rotation == other.rotation
    }
}

#[inline(always)]
fn in_each_byte(bits: u8) -> u64 {
    u64::from_ne_bytes([bits; WORD])
}

#[inline(always)]
fn read_word(row: &[u8], start: usize) -> u64 {
    let mut bytes = [0; WORD];
    bytes.copy_from_slice(&row[start..start + WORD]);
    u64::from_le_bytes(bytes)
}

/// Lists the copies that refresh all the ghosts of a row. Parts share a copy where they can.
fn ghost_copies(cols: usize, packing: Packing, edges: Topology, size: RowSize) -> Vec<GhostCopy> {
    let mut copies: Vec<GhostCopy> = Vec::new();
    for part in 0..packing.cells_a_byte() {
        for copy in ghost_copies_of_part(cols, packing, edges, size, part) {
            match copies.iter_mut().find(|known| known.moves_same_bytes_as(copy)) {
                Some(known) => known.bits |= copy.bits,
                None => copies.push(copy),
            }
        }
    }
    copies
}

/// Finds the cell that each ghost of one `part` repeats. Ghosts side by side share a copy where they can.
fn ghost_copies_of_part(
    cols: usize,
    packing: Packing,
    edges: Topology,
    size: RowSize,
    part: usize,
) -> Vec<GhostCopy> {
    let west_ghosts = 0..size.ghost;
    let east_ghosts = size.ghost + cells_in_part(cols, size, part)..size.used;
    let mut copies: Vec<GhostCopy> = Vec::new();
    for ghost in west_ghosts.chain(east_ghosts) {
        let col = (part * size.body + ghost) as isize - size.ghost as isize;
        let is_on_grid = (0..cols as isize).contains(&col);
        if edges == Topology::Dead && !is_on_grid {
            continue;
        }
        let source_col = col.rem_euclid(cols as isize) as usize;
        let source_part = source_col / size.body;
        let copy = GhostCopy {
            from: size.ghost + source_col % size.body,
            to: ghost,
            len: 1,
            rotation: (part as u32 + u8::BITS - source_part as u32) % u8::BITS,
            bits: packing.bits_of(part),
        };
        match copies.last_mut() {
            Some(last) if last.is_continued_by(copy) => last.len += 1,
            _ => copies.push(copy),
        }
    }
    copies
}
