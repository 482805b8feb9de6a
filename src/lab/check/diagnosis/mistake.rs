//! A mistake: what it is called, and how to make it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Serialize, Serializer};
use sim_model::Topology;
use sim_model::transition::Transition;

use super::bands::Sharing;
use super::stepping::{Entry, Stepping};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CauseId {
    Edges,
    NegativeIndex,
    Generations,
    InPlace,
    CountsItself,
    Transposed,
    OtherRule,
    RuleMistake,
    Halo,
    LeftoverRows,
}

impl CauseId {
    pub fn name(self) -> &'static str {
        match self {
            CauseId::Edges => "edges",
            CauseId::NegativeIndex => "negative-index",
            CauseId::Generations => "generations",
            CauseId::InPlace => "in-place",
            CauseId::CountsItself => "counts-itself",
            CauseId::Transposed => "transposed",
            CauseId::OtherRule => "other-rule",
            CauseId::RuleMistake => "rule-mistake",
            CauseId::Halo => "halo",
            CauseId::LeftoverRows => "leftover-rows",
        }
    }

    /// For one field of a table.
    pub fn joined(ids: &[CauseId]) -> String {
        Vec::from_iter(ids.iter().map(|id| id.name())).join(" ")
    }
}

impl Serialize for CauseId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[derive(Clone)]
pub struct Mistake {
    pub id: CauseId,
    pub words: String,
    pub model: Model,
}

#[derive(Clone, Hash)]
pub enum Model {
    /// Another rule, or other edges, rightly run.
    Rule(Arc<Variant>),
    /// The rule with this entry leading to this state.
    Entry(Entry, u8),
    /// On one band, unless the rows are shared.
    Stepping(Stepping, Option<Sharing>),
    /// The rows that are in no band are gone after the first generation.
    DroppedRows(Sharing),
    /// `times * generations + plus` of them.
    Generations {
        times: u64,
        plus: i128,
    },
    TransposedResult,
    /// The cells in their order, with the width taken for the height.
    SwappedSides,
}

pub struct Variant {
    pub transition: Transition,
    pub topology: Topology,
    /// The right rule's state for each of this one's, if they aren't the same.
    pub states: Option<Vec<u8>>,
    pub fingerprint: u64,
}

impl Variant {
    pub fn new(transition: Transition, topology: Topology, states: Option<Vec<u8>>) -> Variant {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        std::hash::Hash::hash(&(&transition, topology, &states), &mut hasher);
        let fingerprint = hasher.digest();
        Variant { transition, topology, states, fingerprint }
    }
}

impl Hash for Variant {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.fingerprint.hash(hasher);
    }
}
