//! Hands a block to the stencil that its method calls for.

use sim_model::transition::{Neighborhood, SumTable, Transition};

use crate::bits::{Counting, Life};
use crate::bytes::{Classes, Decay, Flags, Nibbles};
use crate::conditions::Conditions;
use crate::decisions::{DiagramByCell, DiagramInRegisters, Window};
use crate::flags::MOST_CHUNKS;
use crate::layers::{CompactLayers, RoomyLayers};
use crate::method::Method;
use crate::portable::{Bits64, Byte, CellByCell};
use crate::prepared::Kernel;
use crate::vector::{Bitwise, Bytewise, HEXAGONAL, MOORE, Routine, VON_NEUMANN};
use crate::walk::{Block, walk};

// The tables of the built-in B/S rules, as in `Method::Counting`.
const B2468_S234: (u16, u16) = (0b1_0101_0100, 0b0_0001_1100);
const B2357_S246: (u16, u16) = (0b0_1010_1100, 0b0_0101_0100);
const B1357_S2357: (u16, u16) = (0b0_1010_1010, 0b0_1010_1100);
const B2468_S2357: (u16, u16) = (0b1_0101_0100, 0b0_1010_1100);

/// Exists only for a block that meets the contract of [`walk`].
struct SumStep<'a> {
    method: &'a Method,
    table: &'a SumTable,
    block: &'a Block<'a>,
}

/// Likewise. It is a routine of its own, so that the two are compiled side by side.
struct ArrangementStep<'a> {
    method: &'a Method,
    block: &'a Block<'a>,
}

impl Kernel {
    /// Steps `block` by one generation.
    ///
    /// # Safety
    /// As for [`walk`].
    pub(super) unsafe fn step(&self, block: &Block) {
        let method = &self.method;
        match self.transition() {
            Transition::Sum(table) => self.cpu.run(SumStep { method, table, block }),
            Transition::Arrangement(_) => self.cpu.run(ArrangementStep { method, block }),
            Transition::Range(_) => panic!("running sums go by whole rows, not by blocks"),
            Transition::Cases(_) => {
                let Method::Cases(masks) = method else { unreachable!("cases have one method") };
                // SAFETY: the contracts are the same.
                unsafe { walk(Byte, &**masks, block) }
            }
        }
    }
}

impl SumStep<'_> {
    /// The methods that need no look-ups in registers.
    #[inline(always)]
    fn on_bits<L: Bitwise>(self, lanes: L) {
        let (table, block) = (self.table, self.block);
        // SAFETY: a `SumStep` holds a sound block.
        unsafe {
            match (self.method, table.neighborhood()) {
                (Method::Life, _) => walk(lanes, Life, block),
                (&Method::Counting { born, survives }, window) => match window {
                    Neighborhood::VonNeumann => {
                        walk(lanes, Counting::<L, VON_NEUMANN>::new(lanes, born, survives), block)
                    }
                    Neighborhood::Hexagonal => {
                        walk(lanes, Counting::<L, HEXAGONAL>::new(lanes, born, survives), block)
                    }
                    _ => walk(lanes, Counting::<L, MOORE>::new(lanes, born, survives), block),
                },
                _ => cell_by_cell(table, block),
            }
        }
    }
}

/// As an argument of its own, the table is known not to change, so its sizes stay in registers.
///
/// # Safety
/// As for [`walk`].
#[inline(never)]
unsafe fn cell_by_cell(table: &SumTable, block: &Block) {
    // SAFETY: the contracts are the same.
    unsafe {
        match table.neighborhood() {
            Neighborhood::FiveByFive => walk::<_, _, 5>(Byte, CellByCell(table), block),
            _ => walk::<_, _, 3>(Byte, CellByCell(table), block),
        }
    }
}

impl Routine for SumStep<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        let (table, block) = (self.table, self.block);
        // SAFETY: a `SumStep` holds a sound block.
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
                Method::Decay(tables) => match table.neighborhood() {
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
                Method::Conditions(tables) if L::SHORT_LOOK_UPS => match tables.is_inner_first() {
                    true => walk(lanes, Conditions::<L, true>::new(lanes, tables), block),
                    false => walk(lanes, Conditions::<L, false>::new(lanes, tables), block),
                },
                &Method::Counting { born, survives } if table.neighborhood() == Neighborhood::Moore => {
                    // These tables are compiled in. Any other takes about twice as many gates.
                    match (born, survives) {
                        B2468_S234 => walk(lanes, Counting::folded(lanes, B2468_S234), block),
                        B2357_S246 => walk(lanes, Counting::folded(lanes, B2357_S246), block),
                        B1357_S2357 => walk(lanes, Counting::folded(lanes, B1357_S2357), block),
                        B2468_S2357 => walk(lanes, Counting::folded(lanes, B2468_S2357), block),
                        _ => self.on_bits(lanes),
                    }
                }
                _ => self.on_bits(lanes),
            }
        }
    }

    fn on_scalars(self) {
        self.on_bits(Bits64);
    }
}

impl Routine for ArrangementStep<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        // SAFETY: an `ArrangementStep` holds a sound block.
        unsafe {
            match self.method {
                Method::Window(tables) => match tables.alive {
                    1 => walk(lanes, Window::<L, false>::new(lanes, tables), self.block),
                    _ => walk(lanes, Window::<L, true>::new(lanes, tables), self.block),
                },
                Method::Levels(tables) => walk(lanes, DiagramInRegisters::new(lanes, tables), self.block),
                _ => self.on_scalars(),
            }
        }
    }

    #[inline(never)]
    fn on_scalars(self) {
        let Method::LevelsByCell(levels) = self.method else { unreachable!("the method needs vectors") };
        // SAFETY: an `ArrangementStep` holds a sound block.
        unsafe { walk(Bits64, DiagramByCell(levels), self.block) }
    }
}
