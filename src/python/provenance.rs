//! The rule and the edges that an array keeps. They can be pickled, so that the array can go to another process.
//!
//! Users may have stored pickles, which hold the class's Python name and the arguments of its constructor. So
//! those must stay as they are.

use std::sync::Arc;

use pyo3::prelude::*;
use sim_engine::Provenance;
use sim_io::format::About;
use sim_io::rule::{GridBounds, Lookup, RuleChoice};
use sim_io::text::Text;
use sim_model::{Error, Topology};

use super::errors::exception;

/// The rule's name or path, and the text of a rule that came within a pattern.
type PickledRule = (String, Option<String>);
/// The topology as a rule's suffix, whether that was stated, and whether the grid came from a pattern.
type PickledGrid = (String, bool, bool);
/// The name, the author and the comments.
type PickledAbout = (Option<String>, Option<String>, Vec<String>);

/// The side that the suffix gives a bounded grid. The array has the real size, so this only has to allow any shift.
const ANY_SIDE: usize = 1 << 30;

#[pyclass(name = "Setting", module = "sim._native", frozen)]
pub struct NativeProvenance(pub Provenance);

#[pymethods]
impl NativeProvenance {
    /// Unpickling calls this, with what `__getnewargs__` has returned.
    #[new]
    fn new(
        rule: PickledRule,
        grid: PickledGrid,
        generation: u64,
        pickled_about: PickledAbout,
    ) -> PyResult<Self> {
        let (name, definition) = rule;
        let embedded = definition.as_ref().map(|text| Text { name: &name, bytes: text.as_bytes() });
        let choice = RuleChoice::find(&name, &Lookup { embedded, ..Lookup::default() }).map_err(exception)?;

        let (suffix, is_topology_stated, is_from_pattern) = grid;
        let topology = match GridBounds::split(&suffix) {
            Ok((_, Some(bound))) => bound.topology(),
            Ok((_, None)) => Topology::Plane,
            Err(cause) => return Err(exception(Error::refused(cause))),
        };

        let mut about = About::default();
        (about.name, about.author, about.comments) = pickled_about;
        Ok(NativeProvenance(Provenance {
            rule: Arc::new(choice.rule),
            topology,
            is_topology_stated,
            generation,
            is_from_pattern,
            about: Arc::new(about),
        }))
    }

    fn __getnewargs__(&self) -> (PickledRule, PickledGrid, u64, PickledAbout) {
        let Provenance { rule, topology, is_topology_stated, generation, is_from_pattern, about } = &self.0;
        let name = match &rule.file {
            // The other process may run in another folder.
            Some(file) => file.canonicalize().unwrap_or_else(|_| file.clone()).to_string_lossy().into_owned(),
            None => rule.name.clone(),
        };
        let suffix = match *topology {
            Topology::Plane => String::new(),
            Topology::Strip { rows, cols, .. } => GridBounds { rows, cols, edges: *topology }.to_string(),
            _ => GridBounds { rows: ANY_SIDE, cols: ANY_SIDE, edges: *topology }.to_string(),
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
