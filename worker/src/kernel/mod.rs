//! Rows in, rows out.
//!
//! Each way of stepping (`bits`, `bytes`, `layers`) is written once over the traits of `vector`, and
//! each instruction set is a thin file that implements those. `recipe` picks the way from the rule's
//! table, `walk` is the inner loop, and `sweep` the outer ones.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bits;
mod buffer;
mod bytes;
mod convert;
mod flags;
mod isa;
mod layers;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod prefetch;
mod range_table;
mod recipe;
mod step;
mod sweep;
mod vector;
mod walk;

pub use buffer::RowBuffer;
pub use convert::Alphabet;
pub use isa::Isa;
use isa::{Cpu, Routine};
use recipe::Recipe;
pub use recipe::packing;
pub use sweep::{Border, Sweeper};

use crate::layout::Packing;
use crate::table::Table;

// The 3x3 windows as constant parameters, which can't be enums.
const MOORE: u8 = 0;
const VON_NEUMANN: u8 = 1;
const HEXAGONAL: u8 = 2;

/// A rule, prepared for an instruction set.
pub struct Kernel {
    table: Table,
    recipe: Recipe,
    cpu: Cpu,
    isa: Isa,
}

impl Kernel {
    /// `None` if this CPU lacks `isa`.
    pub fn new(table: Table, isa: Isa) -> Option<Kernel> {
        let recipe = Recipe::choose(&table, isa);
        Some(Kernel { table, recipe, cpu: Cpu::detect(isa)?, isa })
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn radius(&self) -> usize {
        self.table.window().radius()
    }

    pub fn packing(&self) -> Packing {
        packing(&self.table)
    }

    /// The instruction set that does the stepping, which for a very large rule is none.
    pub fn isa(&self) -> Isa {
        if matches!(self.recipe, Recipe::CellByCell) { Isa::Scalar } else { self.isa }
    }

    /// The name of the way in which it steps.
    pub fn method(&self) -> &'static str {
        self.recipe.name()
    }
}
