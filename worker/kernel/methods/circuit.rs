//! Steps bit planes by a circuit: as machine code if it can, and by the interpreter if not.

use sim_circuit::{Circuit, Program, registers};

use crate::codegen::{self, Executable, MachineCode};
use crate::interpreter::Interpreter;
use crate::simd::DetectedIsa;
use crate::sweep::block::RowBlock;

/// A circuit that is ready to run.
pub struct CircuitMethod {
    runner: Runner,
    isa: DetectedIsa,
    /// How many gates a cell takes.
    pub gates: usize,
}

enum Runner {
    MachineCode(Executable),
    Interpreter(Box<Interpreter>),
}

impl CircuitMethod {
    /// `code` is what the coordinator has generated. A worker on another kind of CPU generates its own.
    pub fn new(circuit: &Circuit, code: Option<&MachineCode>, isa: DetectedIsa) -> CircuitMethod {
        let Some(kind) = codegen::gate_kind(isa.name()) else {
            return CircuitMethod::interpreted(circuit, isa);
        };
        let code = match code {
            Some(code) if code.kind == kind => code,
            _ => &MachineCode::new(&registers::allocate(&Program::new(circuit, kind))),
        };
        match Executable::new(code) {
            Ok(executable) => {
                CircuitMethod { runner: Runner::MachineCode(executable), isa, gates: code.gates }
            }
            Err(_) => CircuitMethod::interpreted(circuit, isa),
        }
    }

    pub fn interpreted(circuit: &Circuit, isa: DetectedIsa) -> CircuitMethod {
        let program = Program::new(circuit, circuit.kind());
        let runner = Runner::Interpreter(Box::new(Interpreter::new(&program)));
        CircuitMethod { runner, isa, gates: program.gates() }
    }

    pub fn is_interpreted(&self) -> bool {
        matches!(self.runner, Runner::Interpreter(_))
    }

    /// # Safety
    /// The block must be sound, and have the circuit's planes.
    pub unsafe fn step_block(&self, block: &RowBlock) {
        // SAFETY: this is the caller's promise, and the code is for the instruction set that was detected.
        unsafe {
            match &self.runner {
                Runner::MachineCode(executable) => executable.step_block(block),
                Runner::Interpreter(interpreter) => interpreter.step_block(self.isa, block),
            }
        }
    }
}
