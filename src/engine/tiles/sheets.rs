//! Steps an atlas in this thread, with the kernels that the workers use.
//!
//! The atlas is transposed into a *sheet*: rows of bytes, as a kernel wants them. For a kernel on bytes,
//! the bits of a byte are the atlas's planes. A kernel on bits treats each bit of a byte as a grid of
//! its own, so there the atlas is cut into eight layers, which overlap by the margins.

use std::io;

use sim_kernel::{Alphabet, BitPlanes, Border, Kernel, LINE, Layout, Packing, RowBuffer, RowPool, Sweeper};
use sim_model::{Error, ErrorKind, Result, Topology};
use sim_worker::band::{Schedule, TimeBlocking};

use super::atlas::Atlas;

pub struct Sheets {
    pub kernel: Kernel,
    /// `None` if each state is its own code.
    state_numbers: Option<Alphabet>,
    /// The longest stretch.
    generations: usize,
    schedule: Schedule,
    /// By the words in an atlas's row. Making one costs more than stepping a small pattern.
    by_width: Vec<Option<Sheet>>,
    /// What they take together, about.
    bytes: usize,
}

struct Sheet {
    layout: Layout,
    cells: RowBuffer,
    working: Working,
}

enum Working {
    Blocked(Sweeper),
    /// The next generation.
    Lockstep(RowBuffer),
}

impl Sheets {
    pub fn new(kernel: Kernel, schedule: Schedule, generations: usize) -> Sheets {
        let states: Vec<u8> = kernel.transition().each_state().collect();
        let (alphabet, mut codes) = (kernel.alphabet(&states), states.clone());
        if kernel.packing() == Packing::Bytes {
            kernel.decode(&alphabet, &states, &mut codes);
        }
        let schedule = TimeBlocking::choose(kernel.transition(), schedule, LINE, LINE, false, 1).schedule;
        let state_numbers = (codes != states).then_some(alphabet);
        Sheets { kernel, state_numbers, generations, schedule, by_width: Vec::new(), bytes: 0 }
    }

    pub fn schedule(&self) -> Schedule {
        self.schedule
    }

    /// How many rows an atlas must have to hold `rows` and be stepped by `generations`.
    pub fn padded(&self, rows: usize, generations: usize) -> usize {
        let reach = generations * self.kernel.radius();
        (rows - 2 * reach).next_multiple_of(self.kernel.packing().cells_a_byte()) + 2 * reach
    }

    /// Steps all but the atlas's first and last rows, as many as a change can travel.
    pub fn step(&mut self, atlas: &mut Atlas, generations: usize) -> Result<()> {
        let (reach, layers) = (generations * self.kernel.radius(), self.kernel.packing().cells_a_byte());
        let own = (atlas.rows - 2 * reach) / layers;
        let rows = own + 2 * reach;
        let planes = match self.kernel.packing() {
            Packing::Bits => BitPlanes { count: layers, stride: own },
            Packing::Bytes => BitPlanes { count: atlas.depth, stride: atlas.rows },
        };
        let mut sheet = self.take(atlas.width(), rows).map_err(no_memory)?;
        for (line, column) in atlas.columns().enumerate() {
            self.kernel.interleave(column, planes, &mut sheet.cells, 0..rows, line);
        }
        self.translate(&mut sheet, |kernel, alphabet, states, codes| {
            _ = kernel.decode(alphabet, states, codes)
        });
        sheet.step(&self.kernel, generations);
        self.translate(&mut sheet, Kernel::encode);
        for (line, column) in atlas.columns().enumerate() {
            self.kernel.deinterleave(&sheet.cells, reach..reach + own, line, &mut column[reach..], planes);
        }
        self.by_width[atlas.width()] = Some(sheet);
        Ok(())
    }

    fn translate(&self, sheet: &mut Sheet, translate: impl Fn(&Kernel, &Alphabet, &[u8], &mut [u8])) {
        let Some(alphabet) = &self.state_numbers else { return };
        let mut before = vec![0; sheet.layout.cols()];
        for row in 0..sheet.cells.rows() {
            before.copy_from_slice(sheet.cells.row(row));
            translate(&self.kernel, alphabet, &before, sheet.cells.row_mut(row));
        }
    }

    /// A sheet of that size or a little taller, with any cells.
    fn take(&mut self, width: usize, rows: usize) -> io::Result<Sheet> {
        /// Sheets of widths that are no longer wanted go when all together take this much.
        const MOST_BYTES: usize = 8 << 20;
        if self.bytes > MOST_BYTES {
            (self.by_width, self.bytes) = (Vec::new(), 0);
        }
        self.by_width.resize_with(self.by_width.len().max(width + 1), || None);
        let (layout, sweeper) = match self.by_width[width].take() {
            Some(sheet) if (rows..=rows + rows / 8).contains(&sheet.cells.rows()) => return Ok(sheet),
            Some(Sheet { layout, cells, working }) => {
                self.bytes -= cells.rows() * layout.cols();
                (layout, if let Working::Blocked(sweeper) = working { Some(sweeper) } else { None })
            }
            None => (Layout::new(width * LINE, Packing::Bytes, Topology::Dead, 0), None),
        };
        let rows = rows + rows / 16;
        let (size, radius) = (layout.size(), self.kernel.radius());
        let working = match (self.schedule, sweeper) {
            (_, Some(sweeper)) => Working::Blocked(sweeper),
            (Schedule::Lockstep, _) => Working::Lockstep(RowBuffer::new(rows, size)?),
            (Schedule::Blocked, _) => {
                let working_rows = Sweeper::working_rows(usize::MAX, size, radius, self.generations);
                let pool = &mut RowPool::new(working_rows, 2, size)?;
                Working::Blocked(Sweeper::new(pool, usize::MAX, size, radius, self.generations))
            }
        };
        self.bytes += rows * layout.cols();
        Ok(Sheet { cells: RowBuffer::new(rows, size)?, layout, working })
    }
}

pub fn no_memory(cause: io::Error) -> Error {
    Error::from_io(ErrorKind::Failed, "can't get memory for the pattern", cause)
}

impl Sheet {
    fn step(&mut self, kernel: &Kernel, generations: usize) {
        let Sheet { layout, cells, working } = self;
        match working {
            Working::Blocked(sweeper) => {
                sweeper.sweep(kernel, layout, cells, [Border::Dead, Border::Dead], generations)
            }
            Working::Lockstep(next) => {
                for stale in (1..=generations).map(|generation| generation * kernel.radius()) {
                    kernel.step_rows(layout, cells, next, stale..next.rows() - stale);
                    std::mem::swap(cells, next);
                }
            }
        }
    }
}
