//! Steps one batch patch by patch: they are copied into dense grids, stepped there, and copied back.
//!
//! Small patches of one width are stacked into one grid, as a kernel is slow to start. The stacks need nothing
//! from each other, so each is a job for the [`pool`].

use std::ops::Range;

use sim_kernel::{Kernel, LINE};
use sim_model::grid::tile::SIDE;
use sim_model::{Cancel, Error, Result, Topology, memory};
use sim_worker::band::{Schedule, TimeBlocking};

use super::background::Batch;
use super::bit_grid::{BitGrid, PlaceInGrid};
use super::grid_stepper::{GridStepper, padded_rows};
use super::live_cells::LiveCells;
use super::patches::{self, Patch};
use super::strips;
use crate::pool;
use crate::settings::Settings;

/// A stack of this many bytes, in the kernel's form, leaves room in the second-level cache.
const STACK_BYTES: usize = 256 << 10;
/// A thread is only worth starting for this many words of cells. They take about a millisecond to step.
const WORDS_A_THREAD: usize = 1 << 16;

/// Plans and steps the patches. Its memory serves one batch after another.
pub struct PatchStepper {
    patches: Vec<Patch>,
    stacks: Vec<Stack>,
    /// The grids of all stacks, one after another.
    words: Vec<u64>,
    /// One for each thread that has been needed so far.
    steppers: Vec<GridStepper>,
    /// The threads that `-p` allows.
    most_threads: usize,
    schedule: Schedule,
    longest_batch: usize,
}

/// Patches that lie one below another in one [`BitGrid`].
struct Stack {
    /// Which of the stepper's patches it holds.
    patches: Range<usize>,
    /// Which of the stepper's words are its grid.
    words: Range<usize>,
    rows: usize,
    kind: StackKind,
}

/// What all patches of a stack have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct StackKind {
    width_in_words: usize,
    crosses_dead_edge: bool,
}

impl StackKind {
    fn of(patch: &Patch, topology: Topology) -> StackKind {
        StackKind {
            width_in_words: patch.width_in_words(),
            crosses_dead_edge: strips::crosses_dead_edge(topology, patch.source),
        }
    }

    /// How many of a batch's `generations` can be stepped in one go. What is born beyond a dead edge must be
    /// removed after every generation, before it has any effect.
    fn generations_at_once(self, generations: usize) -> usize {
        if self.crosses_dead_edge { 1 } else { generations }
    }
}

impl PatchStepper {
    pub fn new(kernel: &Kernel, settings: &Settings, longest_batch: usize) -> PatchStepper {
        // Some rules can only run in lockstep, whatever the size of the grid.
        let schedule =
            TimeBlocking::choose(kernel.rule(), settings.schedule, (LINE, LINE), Topology::Dead, false, 1)
                .schedule;
        let most_threads = if settings.workers > 1 { settings.workers.min(sim_os::cpus()) } else { 1 };
        PatchStepper {
            patches: Vec::new(),
            stacks: Vec::new(),
            words: Vec::new(),
            steppers: Vec::new(),
            most_threads,
            schedule,
            longest_batch,
        }
    }

    /// The schedule by which the patches are stepped.
    pub fn schedule(&self) -> Schedule {
        self.schedule
    }

    /// Chooses the patches for a batch of this `reach`, and returns their cost in cells.
    pub fn plan(&mut self, cells: &mut LiveCells, reach: usize) -> u64 {
        self.patches.clear();
        let topology = cells.topology();
        patches::cover(&mut cells.changed, reach, topology, &mut self.patches)
    }

    /// Steps the patches that `plan` has chosen.
    pub fn step(
        &mut self,
        cells: &mut LiveCells,
        kernel: &Kernel,
        batch: Batch,
        cancel: &Cancel,
    ) -> Result<()> {
        let all_words = self.stack_patches(cells, kernel, batch.generations as usize);
        self.make_room(all_words)?;
        let threads = (all_words / WORDS_A_THREAD).clamp(1, self.most_threads);
        while self.steppers.len() < threads {
            self.steppers.push(GridStepper::new(self.schedule, self.longest_batch));
        }

        // Patches overlap, so all of them are copied out and stepped before any is copied back.
        let mut jobs = Vec::with_capacity(self.stacks.len());
        let mut unused_words = &mut self.words[..];
        for stack in &self.stacks {
            let (words, rest) = unused_words.split_at_mut(stack.words.len());
            unused_words = rest;
            jobs.push((stack, BitGrid { words, rows: stack.rows, depth: cells.depth() }));
        }
        pool::run_jobs(jobs, &mut self.steppers[..threads], |(stack, mut grid), stepper| {
            cancel.check()?;
            let patches = &self.patches[stack.patches.clone()];
            grid.words.fill(0);
            for (patch, place) in with_places(patches) {
                cells.copy_to(patch.source, &mut grid, place);
            }
            let mut inside = None;
            if stack.kind.crosses_dead_edge {
                inside = Some(bits_between_edges(patches, cells.topology(), &grid));
            }
            step_stack(&mut grid, stack.kind, inside.as_deref(), stepper, kernel, batch)
        })?;

        cells.changed.clear();
        for stack in &self.stacks {
            let grid = BitGrid {
                words: &mut self.words[stack.words.clone()],
                rows: stack.rows,
                depth: cells.depth(),
            };
            for (patch, place) in with_places(&self.patches[stack.patches.clone()]) {
                cells.copy_from(patch.target, &grid, place)?;
            }
        }
        Ok(())
    }

    /// Sorts the patches into stacks, and returns how many words their grids take together.
    fn stack_patches(&mut self, cells: &LiveCells, kernel: &Kernel, generations: usize) -> usize {
        let topology = cells.topology();
        let most_words = STACK_BYTES * kernel.packing().cells_a_byte() / kernel.packing().planes() / SIDE;
        self.patches.sort_by_key(|patch| StackKind::of(patch, topology));
        self.stacks.clear();

        let mut all_words = 0;
        let mut next = 0;
        while next < self.patches.len() {
            let first = next;
            let kind = StackKind::of(&self.patches[first], topology);
            let mut rows = 0;
            while next < self.patches.len()
                && StackKind::of(&self.patches[next], topology) == kind
                && rows * kind.width_in_words < most_words
            {
                rows += self.patches[next].source.rows;
                next += 1;
            }
            let rows = padded_rows(kernel, rows, kind.generations_at_once(generations));
            let words = kind.width_in_words * rows * cells.depth();
            self.stacks.push(Stack { patches: first..next, words: all_words..all_words + words, rows, kind });
            all_words += words;
        }
        all_words
    }

    /// Makes `words` at least `len` long. Refuses what wouldn't fit in memory.
    fn make_room(&mut self, len: usize) -> Result<()> {
        if len > self.words.capacity() {
            // The old memory goes first, and the new has room for the pattern to grow.
            self.words = Vec::new();
            let capacity = len + len / 4;
            let bytes = (capacity * size_of::<u64>()) as u128;
            memory::check("the pattern is too large: stepping it", bytes, bytes)?;
            self.words
                .try_reserve_exact(capacity)
                .map_err(|_| Error::failed("out of memory for the pattern"))?;
        }
        if len > self.words.len() {
            self.words.resize(len, 0);
        }
        Ok(())
    }
}

/// Takes the grid of one stack through `batch`. If there is a mask `inside`, cells outside it stay dead.
fn step_stack(
    grid: &mut BitGrid,
    kind: StackKind,
    inside: Option<&[u64]>,
    stepper: &mut GridStepper,
    kernel: &Kernel,
    batch: Batch,
) -> Result<()> {
    let at_once = kind.generations_at_once(batch.generations as usize);
    let mut done = 0;
    while done < batch.generations {
        // The kernel must see the true cells, and not the stored ones.
        if batch.is_inverted_after(done) {
            grid.invert();
        }
        stepper.step(kernel, grid, at_once)?;
        done += at_once as u64;
        if batch.is_inverted_after(done) {
            grid.invert();
        }
        if let Some(inside) = inside {
            for (word, mask) in grid.words.iter_mut().zip(inside) {
                *word &= mask;
            }
        }
    }
    Ok(())
}

/// Each patch of a stack, with its place in the stack's grid.
fn with_places(patches: &[Patch]) -> impl Iterator<Item = (Patch, PlaceInGrid)> {
    let mut next_row = 0;
    patches.iter().map(move |&patch| {
        let place = PlaceInGrid { corner: patch.source.origin, row: next_row };
        next_row += patch.source.rows;
        (patch, place)
    })
}

/// A mask for the words of `grid`, with the bits set that lie between the edges of a strip.
fn bits_between_edges(patches: &[Patch], topology: Topology, grid: &BitGrid) -> Vec<u64> {
    let all_set = [u64::MAX; SIDE];
    let mut words = vec![0; grid.words.len()];
    let mut mask = BitGrid { words: &mut words, rows: grid.rows, depth: grid.depth };
    for (patch, place) in with_places(patches) {
        let inside = strips::clip(topology, patch.source);
        place.for_each_overlap(inside, inside.origin, |overlap| {
            for plane in 0..grid.depth {
                mask.put(overlap, plane, &all_set[..overlap.rows]);
            }
        });
    }
    words
}
