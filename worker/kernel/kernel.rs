//! A rule, ready to be stepped on this CPU, and the *dispatch* that hands rows to the right compiled loop.
//!
//! The inner loop, [`walk`], is compiled once for each method's stencil and each instruction set. Choosing
//! among those costs two or three `match`es for each block of rows, and nothing for each cell.

use std::ops::Range;

use sim_model::transition::{Neighborhood, SumTable, Transition};

use crate::methods::bits::{Counting, Life};
use crate::methods::bytes::{Classes, Decay, Flags, Nibbles};
use crate::methods::cell_by_cell::CellByCell;
use crate::methods::choice::Method;
use crate::methods::conditions::Conditions;
use crate::methods::decisions::{DiagramByCell, DiagramInRegisters, WindowLookUp};
use crate::methods::flags::MOST_CHUNKS;
use crate::methods::layers::{CompactLayers, RoomyLayers};
use crate::methods::running_sums::RunningSums;
use crate::methods::tables::{HEXAGONAL, MOORE, VON_NEUMANN};
use crate::rows::buffer::RowBuffer;
use crate::rows::layout::{Layout, Packing};
use crate::simd::{Bits64, Bitwise, Byte, Bytewise, DetectedIsa, Isa, Routine};
use crate::sweep::walk::{RowBlock, RowRun, STREAMED_ROWS, walk};

/// A rule's transition, with the method and the instruction set that step it.
pub struct Kernel {
    transition: Transition,
    packing: Packing,
    method: Method,
    isa: Isa,
    detected_isa: DetectedIsa,
}

impl Kernel {
    /// Returns `None` if this CPU lacks `isa`.
    pub fn new(transition: Transition, isa: Isa) -> Option<Kernel> {
        let detected_isa = isa.detect()?;
        let packing = Packing::of(&transition);
        let method = Method::choose(&transition, isa);
        Some(Kernel { transition, packing, method, isa, detected_isa })
    }

    pub fn transition(&self) -> &Transition {
        &self.transition
    }

    #[inline]
    pub fn radius(&self) -> usize {
        self.transition.radius()
    }

    pub fn packing(&self) -> Packing {
        self.packing
    }

    /// The instruction set that does the stepping. For a very large rule it is scalar, whatever was asked for.
    pub fn isa(&self) -> Isa {
        if self.method.is_scalar() { Isa::Scalar } else { self.isa }
    }

    /// The name of its method, such as `life-bits`.
    pub fn method(&self) -> &'static str {
        (&self.method).into()
    }

    /// The code that stands for each state in a band, from state 0 up.
    pub(crate) fn codes(&self) -> Vec<u8> {
        self.transition.each_state().map(|state| self.method.code(&self.transition, state)).collect()
    }

    /// Steps `rows` of `from` by one generation, into the same rows of `to`.
    pub fn step_rows(&self, layout: &Layout, from: &mut RowBuffer, to: &mut RowBuffer, rows: Range<usize>) {
        if let Transition::Range(rule) = &self.transition {
            self.run(RunningSums { rule, body: layout.body(), from, to, rows });
        } else {
            self.step_rows_to(layout, from, rows.clone(), to, rows.start);
        }
    }

    /// Steps `rows` of `from` by one generation, into the rows of `to` from `first` on. The rule must not
    /// count over a range.
    pub fn step_rows_to(
        &self,
        layout: &Layout,
        from: &mut RowBuffer,
        rows: Range<usize>,
        to: &mut RowBuffer,
        first: usize,
    ) {
        let radius = self.radius();
        let from = from.pointers(layout.size());
        let to = to.pointers(layout.size());
        assert!(first + rows.len() <= to.rows() && rows.end + radius <= from.rows());
        for top in rows.clone().step_by(STREAMED_ROWS) {
            let window_row = |index: usize| from.row(top - radius + index.min(2 * radius));
            let run = RowRun {
                leading_rows: std::array::from_fn(window_row),
                from: from.row(top + radius),
                to: to.row(first + top - rows.start),
                rows: STREAMED_ROWS.min(rows.end - top),
                lag: 0,
                generation: 1,
            };
            let whole_row = layout.size().stepped();
            let block = RowBlock {
                layout,
                runs: &[run],
                tile_bytes: whole_row,
                tile_starts: 0..whole_row,
                upcoming: from.memory(0..0),
            };
            // SAFETY: the rows were checked to lie in the buffers, and two `&mut` buffers can't overlap.
            unsafe { self.step_block(&block) };
        }
    }

    /// Steps each run of `block` by one generation.
    ///
    /// # Safety
    /// The block must meet the conditions of [`walk`].
    pub(crate) unsafe fn step_block(&self, block: &RowBlock) {
        let method = &self.method;
        // SAFETY: the caller vouches for the block.
        unsafe {
            match (method, &self.transition) {
                (Method::RunningSums, _) => panic!("running sums go by whole rows, not by blocks"),
                (Method::CellByCell, Transition::Sum(table)) => step_cell_by_cell(table, block),
                (Method::LevelsByCell(levels), _) => walk(Bits64, DiagramByCell(levels), block),
                (Method::Cases(masks), _) => walk(Byte, &**masks, block),
                (Method::Life | Method::Counting { .. }, Transition::Sum(table)) => {
                    self.run(StepBits { method, neighborhood: table.neighborhood(), block });
                }
                (_, Transition::Sum(table)) => {
                    self.run(StepSums { method, neighborhood: table.neighborhood(), block });
                }
                _ => self.run(StepArrangements { method, block }),
            }
        }
    }

    /// Runs the version of `routine` that was compiled for this kernel's instruction set.
    pub(crate) fn run<R: Routine>(&self, routine: R) -> R::Output {
        match self.detected_isa {
            DetectedIsa::Scalar => routine.on_scalars(),
            #[cfg(target_arch = "x86_64")]
            DetectedIsa::Avx2(lanes) => lanes.run(routine),
            #[cfg(target_arch = "x86_64")]
            DetectedIsa::Avx512(lanes) => lanes.run(routine),
            #[cfg(target_arch = "aarch64")]
            DetectedIsa::Neon(lanes) => lanes.run(routine),
        }
    }
}

/// Steps a block by a method for sums on bytes, as those of `ox`.
///
/// This and the two routines after it are made only by [`Kernel::step_block`], so their block is sound.
struct StepSums<'a> {
    method: &'a Method,
    neighborhood: Neighborhood,
    block: &'a RowBlock<'a>,
}

impl Routine for StepSums<'_> {
    type Output = ();

    /// The sizes of the tables are constants in each stencil, as shorter look-ups take fewer instructions.
    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        let block = self.block;
        // SAFETY: the block is sound.
        unsafe {
            match self.method {
                Method::Classes(tables) => match tables.lens {
                    (..=48, ..=80) => walk(lanes, Classes::<L, 48, 80>::new(lanes, tables), block),
                    (_, ..=128) => walk(lanes, Classes::<L, 64, 128>::new(lanes, tables), block),
                    _ => walk(lanes, Classes::<L, 64, 256>::new(lanes, tables), block),
                },
                Method::Flags(tables) if L::SHORT_LOOK_UPS => match tables.flags.len() {
                    1 => walk(lanes, Flags::<L, 1>::new(lanes, tables), block),
                    2 => walk(lanes, Flags::<L, 2>::new(lanes, tables), block),
                    3 => walk(lanes, Flags::<L, 3>::new(lanes, tables), block),
                    _ => walk(lanes, Flags::<L, MOST_CHUNKS>::new(lanes, tables), block),
                },
                Method::Nibbles(tables) => walk(lanes, Nibbles::new(lanes, tables), block),
                Method::Decay(tables) => match self.neighborhood {
                    Neighborhood::VonNeumann => {
                        walk(lanes, Decay::<L, VON_NEUMANN>::new(lanes, tables), block)
                    }
                    Neighborhood::Hexagonal => walk(lanes, Decay::<L, HEXAGONAL>::new(lanes, tables), block),
                    _ => walk(lanes, Decay::<L, MOORE>::new(lanes, tables), block),
                },
                Method::Layers(tables) => match tables.state_by_weight {
                    Some(_) => walk(lanes, CompactLayers::new(lanes, tables), block),
                    None => walk(lanes, RoomyLayers::new(lanes, tables), block),
                },
                Method::Conditions(tables) if L::SHORT_LOOK_UPS => {
                    if tables.is_inner_first() {
                        walk(lanes, Conditions::<L, true>::new(lanes, tables), block);
                    } else {
                        walk(lanes, Conditions::<L, false>::new(lanes, tables), block);
                    }
                }
                _ => unreachable!("the method is not for sums on bytes"),
            }
        }
    }

    fn on_scalars(self) {
        unreachable!("without vectors, sums go cell by cell");
    }
}

/// Steps a block by a method for two states, with a bit for each cell.
struct StepBits<'a> {
    method: &'a Method,
    neighborhood: Neighborhood,
    block: &'a RowBlock<'a>,
}

// These are the `born` and `survives` of the built-in B/S rules, as `Method::Counting` has them.
const B2468_S234: (u16, u16) = (0b1_0101_0100, 0b0_0001_1100);
const B2357_S246: (u16, u16) = (0b0_1010_1100, 0b0_0101_0100);
const B1357_S2357: (u16, u16) = (0b0_1010_1010, 0b0_1010_1100);
const B2468_S2357: (u16, u16) = (0b1_0101_0100, 0b0_1010_1100);

impl Routine for StepBits<'_> {
    type Output = ();

    /// The built-in rules are compiled in, which takes about half as many gates as a rule that is a variable.
    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        let block = self.block;
        if let Method::Counting { born, survives } = *self.method
            && self.neighborhood == Neighborhood::Moore
        {
            // SAFETY: the block is sound.
            unsafe {
                match (born, survives) {
                    B2468_S234 => return walk(lanes, Counting::folded(lanes, B2468_S234), block),
                    B2357_S246 => return walk(lanes, Counting::folded(lanes, B2357_S246), block),
                    B1357_S2357 => return walk(lanes, Counting::folded(lanes, B1357_S2357), block),
                    B2468_S2357 => return walk(lanes, Counting::folded(lanes, B2468_S2357), block),
                    _ => {}
                }
            }
        }
        self.step_any_rule(lanes);
    }

    fn on_scalars(self) {
        self.step_any_rule(Bits64);
    }
}

impl StepBits<'_> {
    #[inline(always)]
    fn step_any_rule<L: Bitwise>(self, lanes: L) {
        let block = self.block;
        // SAFETY: the block is sound.
        unsafe {
            let Method::Counting { born, survives } = *self.method else {
                return walk(lanes, Life, block);
            };
            match self.neighborhood {
                Neighborhood::VonNeumann => {
                    walk(lanes, Counting::<L, VON_NEUMANN>::new(lanes, born, survives), block)
                }
                Neighborhood::Hexagonal => {
                    walk(lanes, Counting::<L, HEXAGONAL>::new(lanes, born, survives), block)
                }
                _ => walk(lanes, Counting::<L, MOORE>::new(lanes, born, survives), block),
            }
        }
    }
}

/// Steps a block by a method for rules that go by which state is where, as WireWorld does.
struct StepArrangements<'a> {
    method: &'a Method,
    block: &'a RowBlock<'a>,
}

impl Routine for StepArrangements<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        let block = self.block;
        // SAFETY: the block is sound.
        unsafe {
            match self.method {
                Method::Window(tables) => {
                    let cells_age = tables.alive != 1;
                    if cells_age {
                        walk(lanes, WindowLookUp::<L, true>::new(lanes, tables), block);
                    } else {
                        walk(lanes, WindowLookUp::<L, false>::new(lanes, tables), block);
                    }
                }
                Method::Levels(tables) => walk(lanes, DiagramInRegisters::new(lanes, tables), block),
                _ => unreachable!("the method is not for arrangements"),
            }
        }
    }

    fn on_scalars(self) {
        unreachable!("without vectors, diagrams go cell by cell");
    }
}

/// This is a function of its own, so that the compiler knows that `table` doesn't change, and keeps its sizes
/// in registers.
///
/// # Safety
/// The block must meet the conditions of [`walk`].
#[inline(never)]
unsafe fn step_cell_by_cell(table: &SumTable, block: &RowBlock) {
    // SAFETY: the caller vouches for the block.
    unsafe {
        match table.neighborhood() {
            Neighborhood::FiveByFive => walk::<_, _, 5>(Byte, CellByCell(table), block),
            _ => walk::<_, _, 3>(Byte, CellByCell(table), block),
        }
    }
}
