//! The `rule` and `edges` arguments of the Python functions.

use pyo3::prelude::*;
use sim_io::format::ReadOptions;
use sim_io::rule::RuleChoice;
use sim_model::wording::{either, quoted};
use sim_model::{Result, Topology, refuse};

use super::errors::exception;

/// A compiled rule. Python keeps it, so that a rule that is used again needn't be compiled again.
#[pyclass(name = "Rule", frozen)]
pub struct NativeRule(pub RuleChoice);

#[pymethods]
impl NativeRule {
    #[new]
    fn new(py: Python, rule: &str) -> PyResult<NativeRule> {
        let choice = py.detach(|| RuleChoice::from_argument(rule)).map_err(exception)?;
        Ok(NativeRule(choice))
    }

    #[getter]
    fn is_from_file(&self) -> bool {
        self.0.rule.file.is_some()
    }
}

/// The options that these two arguments stand for.
pub fn read_options(rule: Option<&NativeRule>, edges: Option<&str>) -> PyResult<ReadOptions> {
    let mut options = ReadOptions::default();
    if let Some(rule) = rule {
        options.rule = Some(rule.0.clone());
    }
    if let Some(name) = edges {
        options.topology = Some(topology_named(name).map_err(exception)?);
    }
    Ok(options)
}

fn topology_named(name: &str) -> Result<Topology> {
    for topology in Topology::CHOICES {
        if topology.name() == name {
            return Ok(topology);
        }
    }
    let names = either(Topology::CHOICES.map(Topology::name));
    refuse!("{} is not a kind of edge", quoted(name.as_bytes()); help: "give {names}")
}
