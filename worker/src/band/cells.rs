//! A band's cells: putting them in, stepping them on either schedule, and taking them out.

use std::io;

use sim_kernel::{Alphabet, Kernel, Layout, Populations, RowBuffer};
use sim_model::transition::Transition;

use super::blocked::Blocked;
use super::lockstep::Lockstep;
use super::shape::Shape;
use super::time_blocking::Schedule;
use super::twisted::Twisted;
use crate::halo::Transport;

enum Stepper {
    Blocked(Box<Blocked>),
    Lockstep(Box<Lockstep>),
    Twisted(Box<Twisted>),
}

/// Every method must be given the kernel that the band was made for. Another gives a panic or
/// wrong cells, but never touches memory outside the band.
pub struct Band {
    rows: usize,
    layout: Layout,
    stepper: Stepper,
}

impl Band {
    /// The bytes that a band needs, with its working memory.
    pub fn memory(transition: &Transition, shape: Shape) -> u128 {
        let shape = Shape { blocking: shape.blocking.for_edges(shape.edges), ..shape };
        let (size, radius) =
            (shape.blocking.row_size(transition, shape.cols, shape.edges), transition.radius());
        let rows = match shape.blocking.schedule {
            Schedule::Blocked => Blocked::rows_needed(shape, size, radius),
            Schedule::Lockstep => Lockstep::rows_needed(shape, radius),
        };
        let seams = if shape.edges.is_twisted() { Twisted::memory(shape) } else { 0 };
        rows as u128 * size.stride() as u128 + seams
    }

    /// A band of dead cells.
    pub fn new(kernel: &Kernel, shape: Shape) -> io::Result<Band> {
        if !shape.edges.allows_radius(kernel.radius()) || !shape.edges.allows_size(shape.rows, shape.cols) {
            let cause = format!("a {} can't have this size or this rule's range", shape.edges.name());
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        let shape = Shape { blocking: shape.blocking.for_edges(shape.edges), ..shape };
        let reach = shape.blocking.reach(kernel.transition());
        let layout = Layout::new(shape.cols, kernel.packing(), shape.edges, reach);
        let stepper = match shape.blocking.schedule {
            _ if shape.edges.is_twisted() => Stepper::Twisted(Twisted::new(shape, &layout)?.into()),
            Schedule::Blocked => {
                Stepper::Blocked(Blocked::new(shape, layout.size(), kernel.radius())?.into())
            }
            Schedule::Lockstep => {
                Stepper::Lockstep(Lockstep::new(shape, layout.size(), kernel.radius())?.into())
            }
        };
        Ok(Band { rows: shape.rows, layout, stepper })
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cols(&self) -> usize {
        self.layout.cols()
    }

    /// Sets a row from one letter a cell. Returns false if one of them isn't in the alphabet.
    pub fn set_row(&mut self, kernel: &Kernel, alphabet: &Alphabet, row: usize, letters: &[u8]) -> bool {
        let (cells, first) = self.stepper.cells();
        let row = cells.row_mut(first + row);
        let known = kernel.decode(alphabet, letters, &mut row[self.layout.body()]);
        self.layout.mend_ghosts(row);
        known
    }

    /// Spells a row out, one letter a cell.
    pub fn get_row(&mut self, kernel: &Kernel, alphabet: &Alphabet, row: usize, letters: &mut [u8]) {
        let (cells, first) = self.stepper.cells();
        kernel.encode(alphabet, &cells.row(first + row)[self.layout.body()], letters);
    }

    /// Frees the memory of `row`, after that of the rows above. The band is then good only for getting the rest.
    pub fn release(&mut self, row: usize) {
        let (cells, first) = self.stepper.cells();
        cells.release(first + row);
    }

    /// Sets whole rows, from `first` on, from state numbers.
    pub fn set_states(&mut self, kernel: &Kernel, first: usize, states: &[u8]) {
        let alphabet = state_numbers(kernel);
        for (row, states) in (first..).zip(states.chunks(self.cols())) {
            self.set_row(kernel, &alphabet, row, states);
        }
    }

    /// Fills `states` with whole rows, from `first` on.
    pub fn get_states(&mut self, kernel: &Kernel, first: usize, states: &mut [u8]) {
        let alphabet = state_numbers(kernel);
        for (row, states) in (first..).zip(states.chunks_mut(self.cols())) {
            self.get_row(kernel, &alphabet, row, states);
        }
    }

    /// Starts to count generation `first` from now, and `every` so many after that.
    pub fn populations(&mut self, kernel: &Kernel, first: u64, every: u64) -> Populations {
        let mut populations = Populations::new(kernel, self.rows as u64 * self.cols() as u64, first, every);
        self.count(kernel, &mut populations);
        populations
    }

    fn count(&mut self, kernel: &Kernel, populations: &mut Populations) {
        let (cells, first) = self.stepper.cells();
        populations.count_rows(kernel, &self.layout, 0, cells, first..first + self.rows);
    }

    /// Steps by as many of the `remaining` generations as the schedule takes at once, and returns how many.
    /// It counts those of them that `populations` asks for.
    pub fn advance(
        &mut self,
        kernel: &Kernel,
        transport: &mut dyn Transport,
        remaining: u64,
        mut populations: Option<&mut Populations>,
    ) -> io::Result<u64> {
        assert!(remaining > 0);
        assert_eq!(kernel.packing(), self.layout.packing(), "the band was made for another kernel");
        let due = populations.as_deref().and_then(Populations::next_due).unwrap_or(u64::MAX);
        let generations = match &mut self.stepper {
            Stepper::Blocked(band) => {
                band.advance(kernel, &self.layout, transport, remaining, populations.as_deref_mut())?
            }
            Stepper::Twisted(band) => band.step(kernel, &self.layout, transport).map(|()| 1)?,
            Stepper::Lockstep(band) => band.advance(kernel, &self.layout, transport, remaining.min(due))?,
        };
        if let Some(populations) = populations {
            populations.move_on(generations as usize);
            // A sweep has counted on its way.
            if !matches!(self.stepper, Stepper::Blocked(_)) {
                self.count(kernel, populations);
            }
        }
        Ok(generations)
    }

    pub fn step(
        &mut self,
        kernel: &Kernel,
        transport: &mut dyn Transport,
        mut generations: u64,
    ) -> io::Result<()> {
        while generations > 0 {
            generations -= self.advance(kernel, transport, generations, None)?;
        }
        Ok(())
    }
}

impl Stepper {
    /// The buffer that holds this generation, and the band's first row in it.
    fn cells(&mut self) -> (&mut RowBuffer, usize) {
        match self {
            Stepper::Blocked(band) => (&mut band.cells, band.first),
            Stepper::Lockstep(band) => (&mut band.now, band.own.start),
            Stepper::Twisted(twisted) => (&mut twisted.band.now, twisted.band.own.start),
        }
    }
}

fn state_numbers(kernel: &Kernel) -> Alphabet {
    kernel.alphabet(&kernel.transition().each_state().collect::<Vec<u8>>())
}
