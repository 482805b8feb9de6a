//! The rule and the edges that an array keeps. They can be pickled, so that the array can go to another process.

use pyo3::prelude::*;
use sim_engine::Setting;
use sim_io::format::About;
use sim_io::rule::{Bound, Lookup, RuleChoice};
use sim_io::text::Text;
use sim_model::{Error, Topology};

use super::errors::exception;

/// The rule's name or path, and the text of a rule that came within a pattern.
type PickledRule = (String, Option<String>);
/// The grid as a rule's suffix, whether that was stated, and whether it came from a pattern.
type PickledGrid = (String, bool, bool);
/// The name, the author and the comments.
type PickledAbout = (Option<String>, Option<String>, Vec<String>);

#[pyclass(name = "Setting", module = "sim._native", frozen)]
pub struct NativeSetting(pub Setting);

#[pymethods]
impl NativeSetting {
    #[new]
    fn new(
        rule: PickledRule,
        grid: PickledGrid,
        generation: u64,
        pickled_about: PickledAbout,
    ) -> PyResult<Self> {
        let (name, definition) = rule;
        let embedded = definition.as_ref().map(|text| Text { name: &name, bytes: text.as_bytes() });
        let rule = RuleChoice::find(&name, &Lookup { embedded, ..Lookup::default() })
            .map_err(exception)?
            .rule
            .into();
        let (suffix, is_topology_stated, is_from_pattern) = grid;
        let (_, bound) = Bound::split(&suffix).map_err(|cause| exception(Error::refused(cause)))?;
        let topology = bound.map_or(Topology::Plane, Bound::topology);
        let mut about = About::default();
        (about.name, about.author, about.comments) = pickled_about;
        let about = about.into();
        Ok(NativeSetting(Setting { rule, topology, is_topology_stated, generation, is_from_pattern, about }))
    }

    fn __getnewargs__(&self) -> (PickledRule, PickledGrid, u64, PickledAbout) {
        let Setting { rule, topology, is_topology_stated, generation, is_from_pattern, about } = &self.0;
        let path = rule.file.as_ref().map(|file| file.canonicalize().unwrap_or_else(|_| file.clone()));
        let name = path.map_or_else(|| rule.name.clone(), |path| path.to_string_lossy().into());
        // The array has the size of a bounded grid. This one only has to allow any shift.
        const ANY_SIDE: usize = 1 << 30;
        let suffix = match *topology {
            Topology::Plane => String::new(),
            edges @ Topology::Strip { rows, cols, .. } => Bound { rows, cols, edges }.to_string(),
            edges => Bound { rows: ANY_SIDE, cols: ANY_SIDE, edges }.to_string(),
        };
        (
            (name, rule.embedded_text().map(String::from)),
            (suffix, *is_topology_stated, *is_from_pattern),
            *generation,
            (about.name.clone(), about.author.clone(), about.comments.clone()),
        )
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
