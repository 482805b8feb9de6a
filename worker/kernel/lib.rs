//! Rows in, rows out.
//!
//! Each way of stepping (`bits`, `bytes`, `layers`, `decisions`) is written once over the traits of `vector`, and
//! each instruction set is a thin file that implements those. `method` picks the way from the rule's
//! table, `walk` is the inner loop, and `sweep` the outer ones. Large ranges have a loop of their own,
//! in `running_sums`.
#![allow(unsafe_code)]

mod arrangements;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bit_planes;
mod bits;
mod buffer;
mod bytes;
mod cases;
mod conditions;
mod convert;
mod decisions;
mod five_by_five;
mod flags;
mod homes;
mod isa;
mod layers;
mod layout;
mod method;
#[cfg(target_arch = "aarch64")]
mod neon;
mod populations;
mod portable;
mod prefetch;
mod prepared;
mod range_table;
mod running_sums;
mod step;
mod sweep;
mod tables;
mod vector;
mod walk;

pub use bit_planes::BitPlanes;
pub use buffer::{RowBuffer, RowPool};
pub use convert::Alphabet;
pub use homes::Border;
pub use isa::Isa;
pub use layout::{LINE, Layout, Packing, Place, RowSize};
pub use method::packing;
pub use populations::Populations;
pub use prepared::Kernel;
pub use sweep::Sweeper;
