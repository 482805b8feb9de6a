//! Counts the cells in each state, on a band's own codes.
//!
//! A sweep holds most generations only a tile at a time, so it has each tile counted while that is in the cache.

use std::ops::Range;

use crate::buffer::RowBuffer;
use crate::layout::{LINE, Layout, Packing};
use crate::prepared::Kernel;
use crate::tables::byte_table;
use crate::vector::{Bytewise, Routine};

/// How many states one pass over a tile compares each cell with.
const STATES_A_PASS: usize = 4;

/// The counts of a band's cells in some of the generations to come.
pub struct Populations {
    /// Of each state but the background, which has the cells that are left.
    codes: Vec<u8>,
    cells: u64,
    first: u64,
    every: u64,
    /// The generation that the band was in before its current sweep.
    now: u64,
    counts: Vec<u64>,
}

impl Populations {
    /// For a band of so many `cells`, in generation `first` from now and `every` so many after that.
    pub fn new(kernel: &Kernel, cells: u64, first: u64, every: u64) -> Populations {
        let transition = kernel.transition();
        let codes = transition.each_state().skip(1).map(|state| kernel.method.code(transition, state));
        Populations { codes: codes.collect(), cells, first, every, now: 0, counts: Vec::new() }
    }

    /// For each generation that was due, the cells in each state.
    pub fn into_counts(self) -> Vec<u64> {
        self.counts
    }

    /// In how many generations, from 1 up, it next counts.
    pub fn next_due(&self) -> Option<u64> {
        match self.now.checked_sub(self.first) {
            Some(since) => Some(self.every - since.checked_rem(self.every)?),
            None => Some(self.first - self.now),
        }
    }

    pub(super) fn is_due(&self, ahead: usize) -> bool {
        self.number(ahead).is_some()
    }

    pub(super) fn is_due_within(&self, generations: usize) -> bool {
        self.next_due().is_some_and(|due| due <= generations as u64)
    }

    pub fn move_on(&mut self, generations: usize) {
        self.now += generations as u64;
    }

    /// Counts whole `rows` that are so many generations `ahead`, if that generation is due.
    pub fn count_rows(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        ahead: usize,
        cells: &RowBuffer,
        rows: Range<usize>,
    ) {
        /// Few enough rows for the processor to follow each as a stream.
        const AT_ONCE: usize = 8;
        assert_eq!(layout.size(), cells.size());
        if !self.is_due(ahead) {
            return;
        }
        for top in rows.clone().step_by(AT_ONCE) {
            let rows = top..rows.end.min(top + AT_ONCE);
            let tile = cells.stepped_run(rows);
            self.count_tile(kernel, layout, ahead, tile, 0..layout.size().stepped());
        }
    }

    /// Counts the `bytes`, which are whole lines, of some `rows` that are so many generations `ahead`, if that
    /// generation is due. `rows` runs from the start of the first to the last one's last stepped byte.
    pub(super) fn count_tile(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        ahead: usize,
        rows: &[u8],
        bytes: Range<usize>,
    ) {
        let Some(number) = self.number(ahead) else { return };
        let states = 1 + self.codes.len();
        while self.counts.len() <= number * states {
            self.counts.push(self.cells);
            self.counts.extend(self.codes.iter().map(|_| 0));
        }
        let [background, counts @ ..] = &mut self.counts[number * states..][..states] else { return };
        let before: u64 = counts.iter().sum();
        let (own, stride) = (&layout.own_bits()[bytes.clone()], layout.size().stride());
        let tile = Tile { bytes: &rows[bytes.start..], own, stride };
        kernel.cpu.run(CountTile { tile, packing: layout.packing(), codes: &self.codes, counts });
        *background -= counts.iter().sum::<u64>() - before;
    }

    /// Which of the generations to count this one is.
    fn number(&self, ahead: usize) -> Option<usize> {
        let since = (self.now + ahead as u64).checked_sub(self.first)?;
        since.is_multiple_of(self.every).then(|| (since / self.every.max(1)) as usize)
    }
}

#[derive(Clone, Copy)]
struct Tile<'a> {
    bytes: &'a [u8],
    /// For each byte of a row, the bits that are neither ghosts nor padding.
    own: &'a [u8],
    stride: usize,
}

/// Adds to `counts` the cells that have each of `codes`.
struct CountTile<'a> {
    tile: Tile<'a>,
    packing: Packing,
    codes: &'a [u8],
    counts: &'a mut [u64],
}

impl Routine for CountTile<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        if self.packing == Packing::Bits {
            let ones = lanes.table(&byte_table((0..16u8).map(|nibble| nibble.count_ones() as u8)));
            self.tile.add_up(lanes, LiveBits::<L>(ones), self.counts);
        } else if self.codes.len() <= L::BYTES {
            for (codes, counts) in self.codes.chunks(STATES_A_PASS).zip(self.counts.chunks_mut(STATES_A_PASS))
            {
                let mut wanted = [lanes.splat(0); STATES_A_PASS];
                for (wanted, &code) in wanted.iter_mut().zip(codes) {
                    *wanted = lanes.splat(code);
                }
                self.tile.add_up(lanes, Matches::<L>(wanted), counts);
            }
        } else {
            self.on_scalars();
        }
    }

    #[inline(never)]
    fn on_scalars(self) {
        let Tile { bytes, own, stride } = self.tile;
        let words = bytes.chunks(stride).flat_map(|row| row.as_chunks().0.iter().zip(own.as_chunks().0));
        let words = words.map(|(&cells, &own)| u64::from_ne_bytes(cells) & u64::from_ne_bytes(own));
        if self.packing == Packing::Bits {
            self.counts[0] += words.map(|word| u64::from(word.count_ones())).sum::<u64>();
            return;
        }
        // Neighbours are often alike, and would wait for each other at one counter.
        let mut histograms = [[0u32; 256]; 2];
        words.filter(|&word| word != 0).for_each(|word| {
            for (place, code) in word.to_ne_bytes().into_iter().enumerate() {
                histograms[place % 2][usize::from(code)] += 1;
            }
        });
        for (count, &code) in self.counts.iter_mut().zip(self.codes) {
            *count += histograms.iter().map(|histogram| u64::from(histogram[usize::from(code)])).sum::<u64>();
        }
    }
}

/// Finds `N` kinds of cell in a vector.
trait Counter<L: Bytewise, const N: usize> {
    /// The most that a byte can hold of one kind.
    const MOST: usize;

    fn add(&self, lanes: L, cells: L::Vector, sums: &mut [L::Vector; N]);
}

/// It holds the number of ones in each nibble.
struct LiveBits<L: Bytewise>(L::Table);

impl<L: Bytewise> Counter<L, 1> for LiveBits<L> {
    const MOST: usize = 8;

    #[inline(always)]
    fn add(&self, lanes: L, cells: L::Vector, [sum]: &mut [L::Vector; 1]) {
        let [low, high] = lanes.nibbles(cells);
        *sum =
            lanes.add(*sum, lanes.add(lanes.look_up::<16>(&self.0, low), lanes.look_up::<16>(&self.0, high)));
    }
}

/// It holds the codes to look for.
struct Matches<L: Bytewise>([L::Vector; STATES_A_PASS]);

impl<L: Bytewise> Counter<L, STATES_A_PASS> for Matches<L> {
    const MOST: usize = 1;

    #[inline(always)]
    fn add(&self, lanes: L, cells: L::Vector, sums: &mut [L::Vector; STATES_A_PASS]) {
        for (sum, &code) in sums.iter_mut().zip(&self.0) {
            *sum = lanes.if_equal(cells, code, lanes.add(*sum, lanes.splat(1)), *sum);
        }
    }
}

impl Tile<'_> {
    /// It counts in bytes, and moves those sums to `counts` before they can overflow.
    #[inline(always)]
    fn add_up<L: Bytewise, C: Counter<L, N>, const N: usize>(self, lanes: L, counter: C, counts: &mut [u64]) {
        let capacity = usize::from(u8::MAX) / C::MOST;
        for bytes in self.bytes.chunks(capacity * self.stride) {
            let rows = bytes.len().div_ceil(self.stride);
            assert!(
                self.own.len().is_multiple_of(LINE)
                    && (rows - 1) * self.stride + self.own.len() <= bytes.len()
            );
            let (mut sums, mut room) = ([lanes.splat(0); N], capacity);
            for x in (0..self.own.len()).step_by(L::BYTES) {
                if room < rows {
                    flush(lanes, &mut sums, counts);
                    room = capacity;
                }
                room -= rows;
                // SAFETY: `own` is whole lines, and each row was checked to be as long.
                unsafe {
                    let own = lanes.load(self.own.as_ptr().add(x));
                    for row in 0..rows {
                        let cells = lanes.load(bytes.as_ptr().add(row * self.stride + x));
                        counter.add(lanes, lanes.and(cells, own), &mut sums);
                    }
                }
            }
            flush(lanes, &mut sums, counts);
        }
    }
}

#[inline(always)]
fn flush<L: Bytewise, const N: usize>(lanes: L, sums: &mut [L::Vector; N], counts: &mut [u64]) {
    for (kind, sum) in std::mem::replace(sums, [lanes.splat(0); N]).into_iter().enumerate() {
        if let Some(count) = counts.get_mut(kind) {
            *count += lanes.total(sum);
        }
    }
}
