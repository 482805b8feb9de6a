//! Turns a circuit's program into x86-64 machine code, while `sim` runs.
//!
//! The compiler has decided where each value lives. `x86.rs` writes the instructions, which the coordinator does once
//! for all workers. Each worker then makes them callable, with `executable.rs`.

mod executable;
mod x86;

pub use executable::{Executable, WordCode, is_allowed};

use serde::{Deserialize, Serialize};
use sim_circuit::GateKind;
use sim_circuit::registers::Allocated;

use crate::simd::Isa;

/// The instructions of a circuit, as plain bytes that can be sent to a worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MachineCode {
    /// This tells the instruction set, as in [`gate_kind`].
    pub kind: GateKind,
    /// How many gates a cell takes.
    pub gates: usize,
    /// Only the columns at a dead edge need the mask, so the others have a function without it.
    #[serde(with = "serde_bytes")]
    plain: Vec<u8>,
    #[serde(with = "serde_bytes")]
    masked: Vec<u8>,
}

impl MachineCode {
    pub fn new(program: &Allocated) -> MachineCode {
        MachineCode {
            kind: program.kind,
            gates: program.gates,
            plain: x86::assemble(program, false),
            masked: x86::assemble(program, true),
        }
    }
}

/// The gates of the code that we generate for `isa`, if we generate any.
pub fn gate_kind(isa: Isa) -> Option<GateKind> {
    match isa {
        Isa::Avx512 => Some(GateKind::ThreeInputs),
        Isa::Avx2 => Some(GateKind::TwoInputs),
        Isa::Neon | Isa::Scalar => None,
    }
}
