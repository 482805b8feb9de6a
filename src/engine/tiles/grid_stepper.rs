//! Steps a [`BitGrid`] in this thread, with the kernels that the workers use.
//!
//! A kernel wants rows of bytes, so the grid is first transposed into those. For a kernel that keeps a cell in
//! a byte, the bits of each byte are the grid's planes. A circuit has planes of its own, and treats each of a byte's
//! eight bits as a grid by itself. For that, our grid is cut into eight horizontal layers, which overlap by their margins.
//!
//! Either way, the kernel's codes must be the state numbers.

use std::io;

use sim_kernel::{BitPlanes, Border, Kernel, LINE, Layout, Packing, RowBuffer, RowPool, Sweeper};
use sim_model::{Error, ErrorKind, Result};
use sim_worker::band::Schedule;

use super::bit_grid::BitGrid;

/// When the buffers together take more than this, all are dropped, as many of their widths won't come again.
const MOST_KEPT_BYTES: usize = 8 << 20;

/// One thread's means of stepping grids.
pub struct GridStepper {
    schedule: Schedule,
    /// The most generations that it is asked to step at once.
    longest_batch: usize,
    /// The buffers of earlier grids, by width in words. Making new ones costs more than stepping a small pattern.
    kept_buffers: Vec<Option<KernelBuffers>>,
    /// About how much memory those take.
    kept_bytes: usize,
}

/// A grid in the kernel's form, and the working memory with which it is stepped.
struct KernelBuffers {
    layout: Layout,
    cells: RowBuffer,
    working_memory: WorkingMemory,
}

/// What each schedule needs beside the cells.
enum WorkingMemory {
    Blocked(Sweeper),
    Lockstep { next_generation: RowBuffer },
}

/// How many rows a grid must have to hold `rows`, and be stepped by so many `generations`. All its layers must
/// be equally high.
pub fn padded_rows(kernel: &Kernel, rows: usize, generations: usize) -> usize {
    let margins = 2 * generations * kernel.radius();
    (rows - margins).next_multiple_of(kernel.packing().cells_a_byte()) + margins
}

pub fn no_memory(cause: io::Error) -> Error {
    Error::from_io(ErrorKind::Failed, "can't get memory for the pattern", cause)
}

impl GridStepper {
    pub fn new(schedule: Schedule, longest_batch: usize) -> GridStepper {
        GridStepper { schedule, longest_batch, kept_buffers: Vec::new(), kept_bytes: 0 }
    }

    /// Steps `grid`, but for a margin of rows at its top and bottom, which would go wrong.
    pub fn step(&mut self, kernel: &Kernel, grid: &mut BitGrid, generations: usize) -> Result<()> {
        let margin = generations * kernel.radius();
        let layers = kernel.packing().cells_a_byte();
        let inner_rows = (grid.rows - 2 * margin) / layers;
        let all_rows = inner_rows + 2 * margin;
        let planes = match kernel.packing() {
            Packing::Planes(_) => BitPlanes { count: layers, stride: inner_rows },
            Packing::Bytes => BitPlanes { count: grid.depth, stride: grid.rows },
        };
        let width = grid.width_in_words();
        let mut buffers = self.take_buffers(kernel, width, all_rows).map_err(no_memory)?;

        // A column of the grid's words goes into one cache line of each of the kernel's planes.
        let rows = grid.rows;
        let lines_a_plane = buffers.layout.size().plane_stride() / LINE;
        let lines = |column| {
            (0..kernel.packing().planes()).map(move |plane| (plane * rows, plane * lines_a_plane + column))
        };

        for (column, words) in grid.word_columns().enumerate() {
            for (first_word, line) in lines(column) {
                kernel.interleave(&words[first_word..], planes, &mut buffers.cells, 0..all_rows, line);
            }
        }
        buffers.step(kernel, generations);
        for (column, words) in grid.word_columns().enumerate() {
            for (first_word, line) in lines(column) {
                let words = &mut words[first_word + margin..];
                kernel.deinterleave(&buffers.cells, margin..margin + inner_rows, line, words, planes);
            }
        }

        self.kept_buffers[width] = Some(buffers);
        Ok(())
    }

    /// Buffers for a grid that is `width` words wide, with so many `rows` or a few more. They hold any cells.
    fn take_buffers(&mut self, kernel: &Kernel, width: usize, rows: usize) -> io::Result<KernelBuffers> {
        if self.kept_bytes > MOST_KEPT_BYTES {
            self.kept_buffers.clear();
            self.kept_bytes = 0;
        }
        if self.kept_buffers.len() <= width {
            self.kept_buffers.resize_with(width + 1, || None);
        }

        // A layout and a sweeper serve a grid of any height.
        let mut kept_sweeper = None;
        let layout = match self.kept_buffers[width].take() {
            Some(kept) if (rows..=rows + rows / 8).contains(&kept.cells.rows()) => return Ok(kept),
            Some(kept) => {
                self.kept_bytes -= kept.cells.rows() * kept.layout.size().stride();
                if let WorkingMemory::Blocked(sweeper) = kept.working_memory {
                    kept_sweeper = Some(sweeper);
                }
                kept.layout
            }
            None => Layout::of_whole_lines(width, kernel.packing()),
        };

        // With a few rows to spare, the buffers also fit a pattern that has grown a little.
        let rows = rows + rows / 16;
        let working_memory = match kept_sweeper {
            Some(sweeper) => WorkingMemory::Blocked(sweeper),
            None => self.new_working_memory(kernel, &layout, rows)?,
        };
        self.kept_bytes += rows * layout.size().stride();
        Ok(KernelBuffers { cells: RowBuffer::new(rows, layout.size())?, layout, working_memory })
    }

    fn new_working_memory(&self, kernel: &Kernel, layout: &Layout, rows: usize) -> io::Result<WorkingMemory> {
        const ANY_HEIGHT: usize = usize::MAX;
        let size = layout.size();
        match self.schedule {
            Schedule::Lockstep => {
                Ok(WorkingMemory::Lockstep { next_generation: RowBuffer::new(rows, size)? })
            }
            Schedule::Blocked => {
                let working_rows =
                    Sweeper::working_rows(ANY_HEIGHT, size, kernel.radius(), self.longest_batch);
                let mut pool = RowPool::new(working_rows, 2, size)?;
                let sweeper = Sweeper::new(&mut pool, ANY_HEIGHT, size, kernel.radius(), self.longest_batch);
                Ok(WorkingMemory::Blocked(sweeper))
            }
        }
    }
}

impl KernelBuffers {
    fn step(&mut self, kernel: &Kernel, generations: usize) {
        match &mut self.working_memory {
            WorkingMemory::Blocked(sweeper) => {
                sweeper.sweep(
                    kernel,
                    &self.layout,
                    &mut self.cells,
                    [Border::Dead, Border::Dead],
                    generations,
                );
            }
            WorkingMemory::Lockstep { next_generation } => {
                for generation in 1..=generations {
                    // The rows nearest the top and the bottom have gone wrong by now, and needn't be stepped.
                    let margin = generation * kernel.radius();
                    let rows = margin..next_generation.rows() - margin;
                    kernel.step_rows(&self.layout, &mut self.cells, next_generation, rows);
                    std::mem::swap(&mut self.cells, next_generation);
                }
            }
        }
    }
}
