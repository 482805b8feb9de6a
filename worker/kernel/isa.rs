//! Chooses an instruction set at run time, and runs a routine with its features switched on.

use serde::{Deserialize, Serialize};

#[cfg(target_arch = "x86_64")]
use crate::avx2::Avx2;
use crate::avx512::Avx512;
#[cfg(target_arch = "aarch64")]
use crate::neon::Neon;
use crate::vector::Routine;

/// An instruction set by name, whether or not this CPU has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Isa {
    Scalar,
    Avx2,
    Avx512,
    Neon,
}

impl Isa {
    pub fn name(self) -> &'static str {
        match self {
            Isa::Scalar => "scalar",
            Isa::Avx2 => "avx2",
            Isa::Avx512 => "avx512",
            Isa::Neon => "neon",
        }
    }

    /// Those that this CPU has, fastest first.
    pub fn available() -> impl Iterator<Item = Isa> {
        [Isa::Avx512, Isa::Avx2, Isa::Neon, Isa::Scalar].into_iter().filter(|&isa| Cpu::detect(isa).is_some())
    }

    pub fn fastest() -> Isa {
        Isa::available().next().unwrap_or(Isa::Scalar)
    }
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy)]
pub enum Cpu {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

impl Cpu {
    pub fn detect(isa: Isa) -> Option<Cpu> {
        match isa {
            Isa::Scalar => Some(Cpu::Scalar),
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2 => Avx2::detect().map(Cpu::Avx2),
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512 => Avx512::detect().map(Cpu::Avx512),
            #[cfg(target_arch = "aarch64")]
            Isa::Neon => Neon::detect().map(Cpu::Neon),
            _ => None,
        }
    }

    pub fn run<R: Routine>(self, routine: R) -> R::Output {
        match self {
            Cpu::Scalar => routine.on_scalars(),
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2(lanes) => lanes.run(routine),
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx512(lanes) => lanes.run(routine),
            #[cfg(target_arch = "aarch64")]
            Cpu::Neon(lanes) => lanes.run(routine),
        }
    }
}
