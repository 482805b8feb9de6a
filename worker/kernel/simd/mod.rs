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
mod vector;

pub use isa::{DetectedIsa, Isa};
pub use portable::{Bits64, Byte};
pub use vector::{BitCount, Bitwise, ByteTable, Bytewise, Lanes, Routine, byte_table};
