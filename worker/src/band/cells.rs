//! A band's cells: putting them in, stepping them on either schedule, and taking them out.

use std::io;

use sim_kernel::{Alphabet, CompiledRule, Kernel, Layout, PopulationCounter, RowBuffer};

use super::blocked::Blocked;
use super::lockstep::Lockstep;
use super::schedule::Schedule;
use super::shape::BandShape;
use super::twisted::Twisted;
use crate::halo::{Neighbours, Transport};
use crate::meter::Meter;
use crate::protocol::CountSchedule;

/// The rows of the grid that one worker owns.
///
/// Every method must be given the kernel that the band was made for. Another gives a panic or
/// wrong cells, but never touches memory outside the band.
pub struct Band {
    shape: BandShape,
    layout: Layout,
    storage: BandStorage,
}

/// Each schedule keeps the cells in its own way.
enum BandStorage {
    Blocked(Box<Blocked>),
    Lockstep(Box<Lockstep>),
    Twisted(Box<Twisted>),
}

impl Band {
    /// The bytes that a band needs, with its working memory.
    pub fn memory(rule: &CompiledRule, shape: BandShape) -> u128 {
        let shape = shape.with_allowed_schedule();
        let size = shape.blocking.row_size(rule, shape.cols, shape.edges);
        let rows = match shape.blocking.schedule {
            Schedule::Blocked => Blocked::rows_needed(shape, size, rule.radius()),
            Schedule::Lockstep => Lockstep::rows_needed(shape, rule.radius()),
        };
        let frame_bytes = if shape.edges.is_twisted() { Twisted::frame_bytes(shape) } else { 0 };
        rows as u128 * size.stride() as u128 + frame_bytes
    }

    /// A band of dead cells.
    pub fn new(kernel: &Kernel, shape: BandShape) -> io::Result<Band> {
        let radius = kernel.radius();
        if !shape.edges.allows_radius(radius) || !shape.edges.allows_size(shape.rows, shape.cols) {
            let cause = format!("a {} can't have this size or this rule's range", shape.edges.name());
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        let shape = shape.with_allowed_schedule();
        let reach = shape.blocking.reach(kernel.rule());
        let layout = Layout::new(shape.cols, kernel.packing(), shape.edges, reach);
        let storage = if shape.edges.is_twisted() {
            BandStorage::Twisted(Box::new(Twisted::new(shape, &layout)?))
        } else if shape.blocking.schedule == Schedule::Lockstep {
            BandStorage::Lockstep(Box::new(Lockstep::new(shape, layout.size(), radius)?))
        } else {
            BandStorage::Blocked(Box::new(Blocked::new(shape, layout.size(), radius)?))
        };
        Ok(Band { shape, layout, storage })
    }

    pub fn rows(&self) -> usize {
        self.shape.rows
    }

    pub fn cols(&self) -> usize {
        self.shape.cols
    }

    /// Sets a row from one symbol for each cell. Returns false if one of them isn't in the alphabet.
    pub fn set_row(&mut self, kernel: &Kernel, alphabet: &Alphabet, row: usize, symbols: &[u8]) -> bool {
        let row = self.storage.first_row() + row;
        let bytes = self.storage.cells_mut().row_mut(row);
        let are_all_known = kernel.decode(alphabet, symbols, &self.layout, bytes);
        self.layout.refresh_ghosts(bytes);
        are_all_known
    }

    /// Fills `symbols` with a row, one symbol for each cell.
    pub(super) fn get_row(&self, kernel: &Kernel, alphabet: &Alphabet, row: usize, symbols: &mut [u8]) {
        let bytes = self.storage.cells().row(self.storage.first_row() + row);
        kernel.encode(alphabet, &self.layout, bytes, symbols);
    }

    /// Frees the memory of `row`, after that of the rows above. The band is then good only for getting the rest.
    pub(super) fn release(&mut self, row: usize) {
        let row = self.storage.first_row() + row;
        self.storage.cells_mut().release(row);
    }

    /// Sets whole rows, from row `first` on, from state numbers.
    pub fn set_states(&mut self, kernel: &Kernel, first: usize, states: &[u8]) {
        let alphabet = state_numbers(kernel);
        for (row, states) in (first..).zip(states.chunks(self.cols())) {
            self.set_row(kernel, &alphabet, row, states);
        }
    }

    /// Fills `states` with the state numbers of whole rows, from row `first` on.
    pub fn get_states(&self, kernel: &Kernel, first: usize, states: &mut [u8]) {
        let alphabet = state_numbers(kernel);
        for (row, states) in (first..).zip(states.chunks_mut(self.cols())) {
            self.get_row(kernel, &alphabet, row, states);
        }
    }

    /// The same cells in a band for another kernel. Each row is freed as it goes, so that little more memory is needed.
    pub fn converted(mut self, old_kernel: &Kernel, kernel: &Kernel, shape: BandShape) -> io::Result<Band> {
        let mut band = Band::new(kernel, shape)?;
        let old_alphabet = state_numbers(old_kernel);
        let alphabet = state_numbers(kernel);
        let mut states = vec![0; self.cols()];
        for row in 0..self.rows() {
            self.get_row(old_kernel, &old_alphabet, row, &mut states);
            self.release(row);
            band.set_row(kernel, &alphabet, row, &states);
        }
        Ok(band)
    }

    /// Steps the band by so many `generations`, together with its neighbours.
    ///
    /// Returns the number of cells in each state, for each generation that `counting` picks.
    pub fn step<'a>(
        &mut self,
        kernel: &Kernel,
        generations: u64,
        counting: Option<CountSchedule>,
        transport: &'a mut dyn Transport,
        meter: Meter<'a>,
    ) -> io::Result<Vec<u64>> {
        assert_eq!(kernel.packing(), self.layout.packing(), "the band was made for another kernel");
        let mut neighbours = Neighbours::new(self.shape.neighbours, transport, meter);
        let mut counter = counting.map(|schedule| self.start_counting(kernel, schedule));
        let mut remaining = generations;
        while remaining > 0 {
            let done = self.advance(kernel, &mut neighbours, remaining, counter.as_mut())?;
            neighbours.meter.count_generations(done)?;
            remaining -= done;
        }
        neighbours.meter.finish();
        Ok(counter.map(PopulationCounter::into_counts).unwrap_or_default())
    }

    /// Steps by as many of the `remaining` generations as the schedule takes at once, and returns how many.
    fn advance(
        &mut self,
        kernel: &Kernel,
        neighbours: &mut Neighbours,
        remaining: u64,
        mut counter: Option<&mut PopulationCounter>,
    ) -> io::Result<u64> {
        let generations = match &mut self.storage {
            BandStorage::Blocked(band) => {
                band.advance(kernel, &self.layout, neighbours, remaining, counter.as_deref_mut())?
            }
            BandStorage::Lockstep(band) => {
                // Lockstep counts only between exchanges, so it stops at the next generation to count.
                let until_next_count = counter.as_deref().and_then(PopulationCounter::next_due);
                let wanted = remaining.min(until_next_count.unwrap_or(remaining));
                band.advance(kernel, &self.layout, neighbours, wanted)?
            }
            BandStorage::Twisted(band) => {
                band.step(kernel, &self.layout, neighbours)?;
                1
            }
        };
        if let Some(counter) = counter {
            counter.move_on(generations as usize);
            let sweep_has_counted = matches!(self.storage, BandStorage::Blocked(_));
            if !sweep_has_counted {
                self.count_if_due(kernel, counter);
            }
        }
        Ok(generations)
    }

    fn start_counting(&self, kernel: &Kernel, schedule: CountSchedule) -> PopulationCounter {
        let cells = self.rows() as u64 * self.cols() as u64;
        let mut counter = PopulationCounter::new(kernel, cells, schedule.first, schedule.every);
        self.count_if_due(kernel, &mut counter);
        counter
    }

    /// Counts the whole band, if `counter` wants the generation that it is in.
    fn count_if_due(&self, kernel: &Kernel, counter: &mut PopulationCounter) {
        let first = self.storage.first_row();
        counter.count_rows(kernel, &self.layout, 0, self.storage.cells(), first..first + self.rows());
    }
}

impl BandStorage {
    /// The buffer that holds the current generation.
    fn cells(&self) -> &RowBuffer {
        match self {
            BandStorage::Blocked(band) => &band.cells,
            BandStorage::Lockstep(band) => &band.cells,
            BandStorage::Twisted(twisted) => &twisted.band.cells,
        }
    }

    fn cells_mut(&mut self) -> &mut RowBuffer {
        match self {
            BandStorage::Blocked(band) => &mut band.cells,
            BandStorage::Lockstep(band) => &mut band.cells,
            BandStorage::Twisted(twisted) => &mut twisted.band.cells,
        }
    }

    /// Where the band's first row is in that buffer. The rows before it are halo.
    fn first_row(&self) -> usize {
        match self {
            BandStorage::Blocked(band) => band.band_rows.start,
            BandStorage::Lockstep(band) => band.band_rows.start,
            BandStorage::Twisted(twisted) => twisted.band.band_rows.start,
        }
    }
}

/// The alphabet in which the symbol of each state is its number.
fn state_numbers(kernel: &Kernel) -> Alphabet {
    let states: Vec<u8> = kernel.transition().each_state().collect();
    kernel.alphabet(&states)
}
