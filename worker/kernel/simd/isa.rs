//! The instruction sets, and finding out at run time which of them this CPU has.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::vector::Routine;

/// An instruction set architecture by name, whether or not this CPU has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Isa {
    /// This uses no vector instructions, and runs on every CPU.
    Scalar,
    Avx2,
    Avx512,
    Neon,
}

impl Isa {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The instruction sets that this CPU has, fastest first.
    pub fn available() -> impl Iterator<Item = Isa> {
        let fastest_first = [Isa::Avx512, Isa::Avx2, Isa::Neon, Isa::Scalar];
        fastest_first.into_iter().filter(|isa| isa.detect().is_some())
    }

    pub fn fastest() -> Isa {
        Isa::available().next().unwrap_or(Isa::Scalar)
    }

    /// Returns the proof that this CPU has the instruction set, if it does.
    pub(crate) fn detect(self) -> Option<DetectedIsa> {
        match self {
            Isa::Scalar => Some(DetectedIsa::Scalar),
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2 => super::avx2::Avx2::detect().map(DetectedIsa::Avx2),
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512 => super::avx512::Avx512::detect().map(DetectedIsa::Avx512),
            #[cfg(target_arch = "aarch64")]
            Isa::Neon => super::neon::Neon::detect().map(DetectedIsa::Neon),
            _ => None,
        }
    }
}

/// An instruction set that this CPU has, with the proof that its vector operations ask for.
#[derive(Clone, Copy)]
pub enum DetectedIsa {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(super::avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(super::avx512::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(super::neon::Neon),
}

impl DetectedIsa {
    pub fn name(self) -> Isa {
        match self {
            DetectedIsa::Scalar => Isa::Scalar,
            #[cfg(target_arch = "x86_64")]
            DetectedIsa::Avx2(_) => Isa::Avx2,
            #[cfg(target_arch = "x86_64")]
            DetectedIsa::Avx512(_) => Isa::Avx512,
            #[cfg(target_arch = "aarch64")]
            DetectedIsa::Neon(_) => Isa::Neon,
        }
    }

    /// Runs the version of `routine` that was compiled for this instruction set.
    pub fn run<R: Routine>(self, routine: R) -> R::Output {
        match self {
            DetectedIsa::Scalar => routine.on_scalars(),
            #[cfg(target_arch = "x86_64")]
            DetectedIsa::Avx2(lanes) => lanes.run(routine),
            #[cfg(target_arch = "x86_64")]
            DetectedIsa::Avx512(lanes) => lanes.run(routine),
            #[cfg(target_arch = "aarch64")]
            DetectedIsa::Neon(lanes) => lanes.run(routine),
        }
    }
}
