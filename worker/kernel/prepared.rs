//! A transition, prepared for an instruction set.

use sim_model::transition::Transition;

use crate::isa::{Cpu, Isa};
use crate::layout::Packing;
use crate::method::{Method, packing};

pub struct Kernel {
    transition: Transition,
    pub(super) method: Method,
    pub(super) cpu: Cpu,
    isa: Isa,
}

impl Kernel {
    /// `None` if this CPU lacks `isa`.
    pub fn new(transition: Transition, isa: Isa) -> Option<Kernel> {
        let method = Method::choose(&transition, isa);
        Some(Kernel { transition, method, cpu: Cpu::detect(isa)?, isa })
    }

    pub fn transition(&self) -> &Transition {
        &self.transition
    }

    pub fn radius(&self) -> usize {
        self.transition.radius()
    }

    pub fn packing(&self) -> Packing {
        packing(&self.transition)
    }

    /// The instruction set that does the stepping, which for a very large rule is none.
    pub fn isa(&self) -> Isa {
        if matches!(self.method, Method::CellByCell | Method::LevelsByCell(_) | Method::Cases(_)) {
            Isa::Scalar
        } else {
            self.isa
        }
    }

    /// The name of the way in which it steps.
    pub fn method(&self) -> &'static str {
        self.method.name()
    }
}
