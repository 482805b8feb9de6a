//! Hands a block to the stencil that its recipe calls for.

use super::bits::{Counting, Life};
use super::bytes::{Classes, Decay, Flags, Nibbles};
use super::flags::MOST_SUMS;
use super::layers::{CompactLayers, RoomyLayers};
use super::portable::{Bits64, Byte, CellByCell};
use super::recipe::Recipe;
use super::vector::{Bitwise, Bytewise};
use super::walk::{Block, walk};
use super::{HEXAGONAL, Kernel, MOORE, Routine, VON_NEUMANN};
use crate::table::Window;

/// Exists only for a block that meets the contract of [`walk`].
struct Step<'a> {
    kernel: &'a Kernel,
    block: &'a Block<'a>,
}

impl Kernel {
    /// Steps `block` by one generation.
    ///
    /// # Safety
    /// As for [`walk`].
    pub(super) unsafe fn step(&self, block: &Block) {
        self.cpu.run(Step { kernel: self, block });
    }
}

impl Step<'_> {
    /// The recipes that need no look-ups in registers.
    #[inline(always)]
    fn on_bits<L: Bitwise>(self, lanes: L) {
        let (table, block) = (&self.kernel.table, self.block);
        // SAFETY: a `Step` holds a sound block.
        unsafe {
            match (&self.kernel.recipe, table.window()) {
                (Recipe::Life, _) => walk(lanes, Life, block),
                (&Recipe::Counting { born, survives }, window) => match window {
                    Window::VonNeumann => {
                        walk(lanes, Counting::<L, VON_NEUMANN>::new(lanes, born, survives), block)
                    }
                    Window::Hexagonal => {
                        walk(lanes, Counting::<L, HEXAGONAL>::new(lanes, born, survives), block)
                    }
                    _ => walk(lanes, Counting::<L, MOORE>::new(lanes, born, survives), block),
                },
                _ => self.cell_by_cell(),
            }
        }
    }

    #[inline(never)]
    fn cell_by_cell(self) {
        let stencil = CellByCell(&self.kernel.table);
        // SAFETY: a `Step` holds a sound block.
        unsafe {
            match self.kernel.table.window() {
                Window::FiveByFive => walk::<_, _, 5>(Byte, stencil, self.block),
                _ => walk::<_, _, 3>(Byte, stencil, self.block),
            }
        }
    }
}

impl Routine for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        let (table, block) = (&self.kernel.table, self.block);
        // SAFETY: a `Step` holds a sound block.
        unsafe {
            match &self.kernel.recipe {
                Recipe::Classes(tables) => match tables.lens {
                    (..=48, ..=80) => walk(lanes, Classes::<L, 48, 80>::new(lanes, tables), block),
                    (_, ..=128) => walk(lanes, Classes::<L, 64, 128>::new(lanes, tables), block),
                    _ => walk(lanes, Classes::<L, 64, 256>::new(lanes, tables), block),
                },
                Recipe::Flags(tables) => match tables.len {
                    ..=16 => walk(lanes, Flags::<L, 16>::new(lanes, tables), block),
                    _ => walk(lanes, Flags::<L, MOST_SUMS>::new(lanes, tables), block),
                },
                Recipe::Nibbles(tables) => walk(lanes, Nibbles::new(lanes, tables), block),
                Recipe::Decay(tables) => match table.window() {
                    Window::VonNeumann => walk(lanes, Decay::<L, VON_NEUMANN>::new(lanes, tables), block),
                    Window::Hexagonal => walk(lanes, Decay::<L, HEXAGONAL>::new(lanes, tables), block),
                    _ => walk(lanes, Decay::<L, MOORE>::new(lanes, tables), block),
                },
                Recipe::Layers(tables) => match tables.state_by_weight {
                    Some(_) => walk(lanes, CompactLayers::new(lanes, tables), block),
                    None => walk(lanes, RoomyLayers::new(lanes, tables), block),
                },
                Recipe::Life | Recipe::Counting { .. } | Recipe::CellByCell => self.on_bits(lanes),
            }
        }
    }

    fn on_scalars(self) {
        self.on_bits(Bits64);
    }
}
