//! What a grid takes along from the simulation that it came from, so that the next one can carry on.

use std::sync::Arc;

use sim_io::format::{About, Metadata, ReadOptions};
use sim_io::rule::{Rule, RuleChoice, builtin};
use sim_model::{Result, Topology};

use crate::simulation::Simulation;

#[derive(Clone, Debug)]
pub struct Setting {
    pub rule: Arc<Rule>,
    pub topology: Topology,
    /// Whether a file or a caller gave the topology. If it is only the rule's own, another rule brings its own.
    pub is_topology_stated: bool,
    pub generation: u64,
    pub is_from_pattern: bool,
    pub about: Arc<About>,
}

impl Setting {
    pub fn of(simulation: &Simulation) -> Setting {
        let metadata = simulation.metadata();
        let share = || (Arc::new(metadata.rule.clone()), Arc::new(metadata.about.clone()));
        let (rule, about) = simulation.shared.get_or_init(share).clone();
        Setting {
            rule,
            about,
            is_from_pattern: metadata.is_from_pattern,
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
        Ok(Metadata {
            generation: self.generation,
            is_from_pattern: self.is_from_pattern,
            about: About::clone(&self.about),
            ..options.new_metadata(builtin::ox)?
        })
    }
}
