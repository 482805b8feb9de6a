//! A simulation that Python holds. All its work is done without the GIL.

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::{Mutex, TryLockError};
use std::time::{Duration, Instant};

use numpy::{PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sim_engine::analyze::Analyzer;
use sim_engine::bands::Settings;
use sim_engine::{Setting, Simulation};
use sim_io::format::{ReadOptions, Source};
use sim_io::rule::RuleChoice;
use sim_model::grid::{Point, check_room};
use sim_model::wording::{either, quoted};
use sim_model::{Cancel, Result, Topology, refuse};

use super::errors::exception;
use super::setting::NativeSetting;

/// An x and a y.
type Position = (i64, i64);

/// An array to be filled. Refuses one that wouldn't fit in memory.
#[pyfunction]
pub fn empty(py: Python<'_>, rows: usize, cols: usize) -> PyResult<Bound<'_, PyArray2<u8>>> {
    check_room(rows, cols).map_err(exception)?;
    // Unlike the array's own constructors, this raises an exception if there is no memory after all.
    Ok(py.import("numpy")?.call_method1("empty", ((rows, cols), numpy::dtype::<u8>(py)))?.cast_into()?)
}

#[pyclass(name = "Rule", frozen)]
pub struct NativeRule(RuleChoice);

#[pymethods]
impl NativeRule {
    #[new]
    fn new(py: Python, rule: &str) -> PyResult<NativeRule> {
        py.detach(|| RuleChoice::from_argument(rule).map(NativeRule)).map_err(exception)
    }

    #[getter]
    fn is_from_file(&self) -> bool {
        self.0.rule.file.is_some()
    }
}

fn read_options(rule: Option<&NativeRule>, edges: Option<&str>) -> Result<ReadOptions> {
    let named = |name: &str| match Topology::CHOICES.into_iter().find(|edges| edges.name() == name) {
        Some(edges) => Ok(edges),
        None => {
            refuse!("{} is not a kind of edge", quoted(name.as_bytes()); help: "give {}", either(Topology::CHOICES.map(Topology::name)))
        }
    };
    let (rule, topology) = (rule.map(|rule| rule.0.clone()), edges.map(named).transpose()?);
    Ok(ReadOptions { rule, topology, ..ReadOptions::default() })
}

#[pyclass(name = "Simulation", frozen)]
pub struct NativeSimulation {
    simulation: Mutex<Option<Simulation>>,
    /// The process in which its workers run, if they are threads. A fork has none of them.
    home: Option<u32>,
}

impl NativeSimulation {
    fn holding(simulation: Simulation, workers: usize) -> NativeSimulation {
        NativeSimulation {
            simulation: Mutex::new(Some(simulation)),
            home: (workers > 1).then(std::process::id),
        }
    }

    fn is_forked(&self) -> bool {
        self.home.is_some_and(|home| home != std::process::id())
    }

    fn with<T: Send>(
        &self,
        py: Python,
        act: impl FnOnce(&mut Simulation) -> Result<T> + Send,
    ) -> PyResult<T> {
        if self.is_forked() {
            return Err(PyRuntimeError::new_err(
                "its workers are in the parent process; make a new Simulation here",
            ));
        }
        let mut held = self.simulation.try_lock().map_err(|error| {
            PyRuntimeError::new_err(match error {
                TryLockError::WouldBlock => "another thread is using this Simulation",
                TryLockError::Poisoned(_) => "this Simulation has failed, and its grid is gone",
            })
        })?;
        let simulation = held.as_mut().expect("only dropping takes it");
        py.detach(|| act(simulation)).map_err(exception)
    }
}

impl Drop for NativeSimulation {
    fn drop(&mut self) {
        if self.is_forked() {
            // Ending it here would cut the parent off from its workers.
            let _ = ManuallyDrop::new(std::mem::take(&mut self.simulation));
        }
    }
}

#[pymethods]
impl NativeSimulation {
    #[new]
    fn new(
        py: Python,
        grid: PyReadonlyArray2<u8>,
        setting: Option<&NativeSetting>,
        position: Option<Position>,
        rule: Option<&NativeRule>,
        edges: Option<&str>,
        workers: usize,
    ) -> PyResult<Self> {
        let (cells, size) = (grid.as_slice()?, (grid.shape()[0], grid.shape()[1]));
        let options = read_options(rule, edges).map_err(exception)?;
        let settings = Settings::for_library(workers, &Cancel::new()).map_err(exception)?;
        let origin = position.map_or(Point::centring(size.0, size.1), |(x, y)| Point { x, y });
        let setting = setting.map(|setting| &setting.0);
        Ok(Self::holding(
            py.detach(|| Simulation::on_cells(cells, size, origin, setting, &options, settings))
                .map_err(exception)?,
            workers,
        ))
    }

    #[staticmethod]
    fn open(
        py: Python,
        path: PathBuf,
        rule: Option<&NativeRule>,
        edges: Option<&str>,
        workers: usize,
    ) -> PyResult<Self> {
        let options = read_options(rule, edges).map_err(exception)?;
        let settings = Settings::for_library(workers, &Cancel::new()).map_err(exception)?;
        let simulation =
            py.detach(|| Simulation::read(&Source::open(&path)?, &options, settings, &mut |_| Ok(())));
        Ok(Self::holding(simulation.map_err(exception)?, workers))
    }

    /// It steps in stretches of about a tenth of a second, so that Ctrl-C leaves the grid whole.
    fn step(&self, py: Python, mut generations: u64) -> PyResult<()> {
        let mut stretch = 2;
        while generations > 0 {
            let (start, now) = (Instant::now(), generations.min(stretch));
            self.with(py, |simulation| simulation.step(now))?;
            let room = Duration::from_millis(100).div_duration_f64(start.elapsed()).min(64.0);
            (generations, stretch) =
                (generations - now, ((now as f64 * room) as u64).max(1).saturating_add(1) & !1);
            py.check_signals()?;
        }
        Ok(())
    }

    fn generation(&self, py: Python) -> PyResult<u64> {
        self.with(py, |simulation| Ok(simulation.generation()))
    }

    /// The cells, and the x and y of the top-left one.
    fn grid<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyArray2<u8>>, Position)> {
        let Some((rows, cols)) = self.with(py, |simulation| Ok(simulation.size()))? else {
            let grid = self.with(py, Simulation::cells)?;
            let array = numpy::PyArray1::from_vec(py, grid.cells).reshape([grid.rows, grid.cols])?;
            return Ok((array, (grid.origin.x, grid.origin.y)));
        };
        let array = empty(py, rows, cols)?;
        let mut borrowed = array.readwrite();
        let cells = borrowed.as_slice_mut()?;
        self.with(py, |simulation| simulation.copy_into(cells))?;
        drop(borrowed);
        let Point { x, y } = Point::centring(rows, cols);
        Ok((array, (x, y)))
    }

    fn populations(&self, py: Python) -> PyResult<Vec<u64>> {
        self.with(py, Simulation::populations)
    }

    /// The fields of the verdict, by name. It steps a copy.
    fn analyze<'py>(&self, py: Python<'py>, generations: u64) -> PyResult<Bound<'py, PyDict>> {
        let (cancel, mut raised, mut checked) = (Cancel::new(), None, Instant::now());
        let verdict = self.with(py, |simulation| {
            let mut copy = simulation.duplicate(&cancel)?;
            Analyzer::new(&mut copy, Some(generations))?.run(&mut copy, &mut |_| {
                if raised.is_none() && checked.elapsed() > Duration::from_millis(50) {
                    (raised, checked) = (Python::attach(|py| py.check_signals()).err(), Instant::now());
                    raised.iter().for_each(|_| cancel.cancel());
                }
            })
        });
        let it = raised.map_or(verdict, Err)?;
        let fields = PyDict::new(py);
        fields.set_item("outcome", it.outcome.name())?;
        fields.set_item("generation", it.generation)?;
        fields.set_item("period", it.period)?;
        fields.set_item("dx", it.dx)?;
        fields.set_item("dy", it.dy)?;
        fields.set_item("population", it.population)?;
        fields.set_item("ships", it.ships)?;
        fields.set_item("growth", it.growth)?;
        fields.set_item("_description", it.to_string())?;
        Ok(fields)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.with(py, |simulation| simulation.save(path))
    }

    fn png(&self, py: Python) -> PyResult<Vec<u8>> {
        self.with(py, |simulation| {
            let mut png = Vec::new();
            let written = simulation.write_png(&mut png, Default::default());
            written.map(|()| png).map_err(|error| sim_model::Error::writing("the picture", error))
        })
    }

    fn setting(&self, py: Python) -> PyResult<NativeSetting> {
        self.with(py, |simulation| Ok(NativeSetting(Setting::of(simulation))))
    }

    fn take_warnings(&self, py: Python) -> PyResult<Vec<String>> {
        self.with(py, |simulation| Ok(simulation.take_notices().warnings))
    }
}
