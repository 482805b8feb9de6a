//! What a grid takes along from the simulation that it came from, so that the next one can carry on.

use std::sync::Arc;

use super::driver::Simulation;
use crate::error::Result;
use crate::format::{Metadata, ReadOptions};
use crate::grid::Topology;
use crate::rule::{Rule, RuleChoice, builtin};

#[derive(Clone, Debug)]
pub struct Setting {
    pub rule: Arc<Rule>,
    pub topology: Topology,
    /// Whether a file or a caller gave the topology. If it is only the rule's own, another rule brings its own.
    pub is_topology_stated: bool,
    pub generation: u64,
}

impl Setting {
    pub fn of(simulation: &Simulation) -> Setting {
        let metadata = simulation.metadata();
        Setting {
            rule: simulation.shared_rule.get_or_init(|| Arc::new(metadata.rule.clone())).clone(),
            topology: metadata.topology,
            is_topology_stated: metadata.is_topology_stated,
            generation: metadata.generation + simulation.generation(),
        }
    }

    /// For a grid in this setting, as far as the `options` don't overrule it.
    pub fn metadata(&self, options: &ReadOptions) -> Result<Metadata> {
        let own_rule = || RuleChoice { rule: Rule::clone(&self.rule), bound: None };
        let keeps_topology = options.bound().is_none() && self.is_topology_stated;
        let options = ReadOptions {
            rule: Some(options.rule.clone().unwrap_or_else(own_rule)),
            topology: options.topology.or(keeps_topology.then_some(self.topology)),
            ..options.clone()
        };
        Ok(Metadata { generation: self.generation, ..options.new_metadata(builtin::ox)? })
    }
}
