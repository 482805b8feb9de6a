//! Vector (SIMD) instructions. `vector.rs` says what the kernels need, and each instruction set is a thin file
//! that provides it.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod isa;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod sized_table;
mod vector;

pub use isa::{DetectedIsa, Isa};
pub use portable::{Bits64, Bits128, Byte};
pub use sized_table::{LoadedTable, SizedTable};
pub use vector::{Bitwise, ByteTable, Bytewise, Lanes, Routine, WIDEST_VECTOR, byte_table};
