//! Turns a circuit's program into x86-64 machine code, while `sim` runs.
//!
//! The compiler has decided where each value lives. `x86.rs` writes the instructions, and this file makes them callable.

mod x86;

use std::io;
use std::ops::Range;

use memmap2::{Mmap, MmapMut};
use sim_circuit::{GateKind, Program, registers};

use self::x86::VectorSet;
use crate::rows::layout::Layout;
use crate::sweep::block::RowRun;

/// The generated function. It steps the columns of vectors in the bytes `start..end` of each plane of a run.
type StepColumns = unsafe extern "sysv64" fn(
    run: *const RowRun,
    start: usize,
    end: usize,
    stride: usize,
    plane_stride: usize,
    mask: *const u8,
);

/// A program as instructions that can be called.
pub struct MachineCode {
    memory: Mmap,
}

impl MachineCode {
    /// Generates AVX-512 for a program with gates of three inputs, and AVX2 for one with gates of two.
    ///
    /// It fails if the system forbids executable memory.
    pub fn new(program: &Program) -> io::Result<MachineCode> {
        let vectors = match program.kind {
            GateKind::ThreeInputs => VectorSet::Avx512,
            GateKind::TwoInputs => VectorSet::Avx2,
        };
        let allocated = registers::allocate(program);
        let code =
            x86::assemble(&allocated, program.radius, vectors).expect("we use only instructions that exist");
        Ok(MachineCode { memory: executable_copy(&code)? })
    }

    /// Steps the vectors that start within `bytes` of each plane.
    ///
    /// # Safety
    /// The CPU must have the instruction set. The run must be one of a sound block with this `layout` and the
    /// program's planes. `bytes` must not be empty, start on a cache line and lie within the stepped bytes.
    #[inline]
    pub unsafe fn step(&self, run: &RowRun, bytes: Range<usize>, layout: &Layout) {
        let size = layout.size();
        // SAFETY: the memory starts with a function of this type, and the caller vouches for its arguments.
        unsafe {
            let step_columns = std::mem::transmute::<*const u8, StepColumns>(self.memory.as_ptr());
            step_columns(
                run,
                bytes.start,
                bytes.end,
                size.stride(),
                size.plane_stride(),
                layout.mask().as_ptr(),
            );
        }
    }
}

/// The encoder builds its tables when it is first made, which takes longer than encoding a circuit.
pub fn build_encoder_tables() {
    drop(iced_x86::Encoder::new(64));
}

/// Whether the system lets this process run code that it has written.
pub fn is_allowed() -> bool {
    executable_copy(&[0]).is_ok()
}

/// The memory is first writable, and then executable. It is never both.
fn executable_copy(code: &[u8]) -> io::Result<Mmap> {
    let mut memory = MmapMut::map_anon(code.len())?;
    memory.copy_from_slice(code);
    memory.make_exec()
}
