//! Hands a tile to the stencil that its recipe calls for.

use super::bits::{Counting, Life};
use super::bytes::{Classes, Decay, Nibbles};
use super::layers::Layers;
use super::portable::{Byte, CellByCell, Word};
use super::recipe::Recipe;
use super::vector::{Bitwise, Bytewise};
use super::walk::{Tile, walk};
use super::{HEXAGONAL, Job, Kernel, MOORE, VON_NEUMANN};
use crate::table::{Window, span};

/// Exists only for a tile that meets the contract of [`walk`].
struct Step<'a> {
    kernel: &'a Kernel,
    tile: &'a Tile<'a>,
}

impl Kernel {
    /// Steps `tile` by one generation.
    ///
    /// # Safety
    /// As for [`walk`].
    pub(super) unsafe fn step(&self, tile: &Tile) {
        self.cpu.run(Step { kernel: self, tile });
    }
}

impl Step<'_> {
    /// The recipes that need no look-ups in registers.
    #[inline(always)]
    fn on_bits<L: Bitwise>(self, lanes: L) {
        let (table, tile) = (&self.kernel.table, self.tile);
        // SAFETY: a `Step` holds a sound tile.
        unsafe {
            match (&self.kernel.recipe, table.window()) {
                (Recipe::Life, _) => walk(lanes, Life, tile),
                (&Recipe::Counting { born, survives }, window) => match window {
                    Window::VonNeumann => {
                        walk(lanes, Counting::<L, VON_NEUMANN>::new(lanes, born, survives), tile)
                    }
                    Window::Hexagonal => {
                        walk(lanes, Counting::<L, HEXAGONAL>::new(lanes, born, survives), tile)
                    }
                    _ => walk(lanes, Counting::<L, MOORE>::new(lanes, born, survives), tile),
                },
                _ => self.cell_by_cell(),
            }
        }
    }

    #[inline(never)]
    fn cell_by_cell(self) {
        let stencil = CellByCell(&self.kernel.table);
        // SAFETY: a `Step` holds a sound tile.
        unsafe {
            match self.kernel.table.window() {
                Window::FiveByFive => walk::<_, _, 5>(Byte, stencil, self.tile),
                _ => walk::<_, _, 3>(Byte, stencil, self.tile),
            }
        }
    }
}

impl Job for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        let (table, tile) = (&self.kernel.table, self.tile);
        // SAFETY: a `Step` holds a sound tile.
        unsafe {
            match &self.kernel.recipe {
                Recipe::Classes(tables) => match tables.lens {
                    (..=48, ..=80) => walk(lanes, Classes::<L, 48, 80>::new(lanes, tables), tile),
                    _ => walk(lanes, Classes::<L, 64, 128>::new(lanes, tables), tile),
                },
                Recipe::Nibbles(tables) => walk(lanes, Nibbles::new(lanes, tables), tile),
                Recipe::Decay(tables) => match table.window() {
                    Window::VonNeumann => walk(lanes, Decay::<L, VON_NEUMANN>::new(lanes, tables), tile),
                    Window::Hexagonal => walk(lanes, Decay::<L, HEXAGONAL>::new(lanes, tables), tile),
                    _ => walk(lanes, Decay::<L, MOORE>::new(lanes, tables), tile),
                },
                Recipe::Layers(tables) => match span(&table.sums()) {
                    ..=64 => walk(lanes, Layers::<L, 64, 128>::new(lanes, tables), tile),
                    _ => walk(lanes, Layers::<L, 128, 256>::new(lanes, tables), tile),
                },
                Recipe::Life | Recipe::Counting { .. } | Recipe::CellByCell => self.on_bits(lanes),
            }
        }
    }

    fn on_scalars(self) {
        self.on_bits(Word);
    }
}
