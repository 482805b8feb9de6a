//! Steps bit planes by a circuit: as machine code if it can, and by the interpreter if not.

use sim_circuit::{Circuit, GateKind, Program};

#[cfg(target_arch = "x86_64")]
use crate::codegen::MachineCode;
use crate::interpreter::{self, Interpreter};
use crate::simd::{DetectedIsa, Isa};
use crate::sweep::block::RowBlock;

/// A circuit that is ready to run.
pub struct CircuitMethod {
    runner: Runner,
    isa: DetectedIsa,
    /// How many gates a cell takes.
    pub gates: usize,
}

enum Runner {
    #[cfg(target_arch = "x86_64")]
    MachineCode(Versions<MachineCode>),
    Interpreter(Box<Versions<Interpreter>>),
}

/// Only the columns at a dead edge need the mask, so the others have a version of the program without it.
struct Versions<T> {
    plain: T,
    masked: T,
}

/// The gates of the code that we generate for `isa`, if we generate any.
pub fn gates_of_machine_code(isa: Isa) -> Option<GateKind> {
    match isa {
        Isa::Avx512 => Some(GateKind::ThreeInputs),
        Isa::Avx2 => Some(GateKind::TwoInputs),
        Isa::Neon | Isa::Scalar => None,
    }
}

/// Whether the system lets this process run code that it has generated.
pub fn may_generate_code() -> bool {
    #[cfg(target_arch = "x86_64")]
    return crate::codegen::is_allowed();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// Does the part of generating code that is the same for every circuit. Workers that are forked later find it done.
pub fn prepare_to_generate_code(isa: Isa) {
    if gates_of_machine_code(isa).is_some() {
        #[cfg(target_arch = "x86_64")]
        crate::codegen::build_encoder_tables();
    }
}

impl CircuitMethod {
    pub fn new(circuit: &Circuit, isa: DetectedIsa) -> CircuitMethod {
        #[cfg(target_arch = "x86_64")]
        if let Some(kind) = gates_of_machine_code(isa.name()) {
            let program = Program::new(circuit, kind);
            if let Ok(plain) = MachineCode::new(&program)
                && let Ok(masked) = MachineCode::new(&program.masked())
            {
                return CircuitMethod {
                    runner: Runner::MachineCode(Versions { plain, masked }),
                    isa,
                    gates: program.gates(),
                };
            }
        }
        CircuitMethod::interpreted(circuit, isa)
    }

    pub fn interpreted(circuit: &Circuit, isa: DetectedIsa) -> CircuitMethod {
        let program = Program::new(circuit, circuit.kind());
        let versions =
            Versions { plain: Interpreter::new(&program), masked: Interpreter::new(&program.masked()) };
        let runner = Runner::Interpreter(Box::new(versions));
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
                #[cfg(target_arch = "x86_64")]
                Runner::MachineCode(code) => run_machine_code(code, block),
                Runner::Interpreter(interpreters) => interpret(interpreters, self.isa, block),
            }
        }
    }
}

/// # Safety
/// As for [`CircuitMethod::step_block`], and the CPU must have the code's instruction set.
#[cfg(target_arch = "x86_64")]
unsafe fn run_machine_code(code: &Versions<MachineCode>, block: &RowBlock) {
    let layout = block.layout;
    let unmasked = layout.unmasked();
    let used = layout.size().used_of_a_plane();
    for (run, tile) in block.tiles() {
        let end = tile.end.min(used);
        let west_edge = tile.start..end.min(unmasked.start);
        let middle = tile.start.max(unmasked.start)..end.min(unmasked.end);
        let east_edge = tile.start.max(unmasked.end)..end;
        for (code, bytes) in [(&code.masked, west_edge), (&code.plain, middle), (&code.masked, east_edge)] {
            if !bytes.is_empty() {
                // SAFETY: the bytes are part of one of the block's tiles, and start on a cache line.
                unsafe { code.step(run, bytes, layout) };
            }
        }
    }
}

/// # Safety
/// As for [`CircuitMethod::step_block`].
unsafe fn interpret(interpreters: &Versions<Interpreter>, isa: DetectedIsa, block: &RowBlock) {
    let layout = block.layout;
    let unmasked = layout.unmasked();
    for (run, tile) in block.tiles() {
        for stretch in interpreter::stretches(tile) {
            let needs_mask = stretch.start < unmasked.start || stretch.end > unmasked.end;
            let interpreter = if needs_mask { &interpreters.masked } else { &interpreters.plain };
            // SAFETY: the stretch is part of one of the block's tiles.
            unsafe { interpreter.step(isa, run, stretch, layout) };
        }
    }
}
