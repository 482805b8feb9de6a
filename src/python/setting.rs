//! The rule and the edges that an array keeps. They can be pickled, so that the array can go to another process.

use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::grid::Topology;
use crate::rule::{Bound, Lookup, RuleChoice};
use crate::simulation::Setting;
use crate::text::Text;

/// The rule's name or path, the text of a rule that came within a pattern, the grid as a rule's suffix,
/// whether that was stated, and the generation.
type Pickled = (String, Option<String>, String, bool, u64);

#[pyclass(name = "Setting", module = "sim._native", frozen)]
pub struct NativeSetting(pub Setting);

#[pymethods]
impl NativeSetting {
    #[new]
    fn new(
        rule: &str,
        definition: Option<&str>,
        suffix: &str,
        is_topology_stated: bool,
        generation: u64,
    ) -> Result<Self> {
        let embedded = definition.map(|text| Text { name: rule, bytes: text.as_bytes() });
        let rule = RuleChoice::find(rule, &Lookup { embedded, ..Lookup::default() })?.rule.into();
        let (_, bound) = Bound::split(suffix).map_err(Error::refused)?;
        let topology = bound.map_or(Topology::Plane, Bound::topology);
        Ok(NativeSetting(Setting { rule, topology, is_topology_stated, generation }))
    }

    fn __getnewargs__(&self) -> Pickled {
        let Setting { rule, topology, is_topology_stated, generation } = &self.0;
        let path = rule.file.as_ref().map(|file| file.canonicalize().unwrap_or_else(|_| file.clone()));
        let name = path.map_or_else(|| rule.name.clone(), |path| path.to_string_lossy().into());
        // The array has the size of a bounded grid. This one only has to allow any shift.
        const ANY_SIDE: usize = 1 << 30;
        let suffix = match *topology {
            Topology::Bounded(edges) => Bound { rows: ANY_SIDE, cols: ANY_SIDE, edges }.to_string(),
            Topology::Strip { edges, rows, cols } => Bound { rows, cols, edges }.to_string(),
            Topology::Plane => String::new(),
        };
        (name, rule.embedded_text().map(String::from), suffix, *is_topology_stated, *generation)
    }

    #[getter]
    fn rule(&self) -> &str {
        &self.0.rule.name
    }

    #[getter]
    fn edges(&self) -> &'static str {
        self.0.topology.name()
    }
}
