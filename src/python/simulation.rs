//! A simulation that Python holds. All its work is done without the GIL, so other Python threads can run.

use std::path::PathBuf;
use std::sync::{Mutex, TryLockError};
use std::time::{Duration, Instant};

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sim_engine::analyze::{Analyzer, Fate};
use sim_engine::{CallerGrid, EngineChoice, Provenance, Settings, Simulation};
use sim_io::format::Source;
use sim_io::picture::PictureOptions;
use sim_model::grid::{Point, Rect, check_room};
use sim_model::wording::either;
use sim_model::{Cancel, Error, Result};
use strum::VariantArray;

use super::errors::exception;
use super::provenance::NativeProvenance;
use super::rule::{NativeRule, read_options};

/// An x and a y.
type Position = (i64, i64);

/// A long step is cut into pieces that take about this long. Ctrl-C is heard between them.
const PIECE_TIME: Duration = Duration::from_millis(100);
/// How often an analysis asks Python whether Ctrl-C was pressed.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// An array that is yet to be filled. Refuses one that wouldn't fit in memory.
#[pyfunction]
pub fn empty(py: Python<'_>, rows: usize, cols: usize) -> PyResult<Bound<'_, PyArray2<u8>>> {
    check_room(rows, cols).map_err(exception)?;
    // Unlike the constructors of `PyArray2`, this raises an exception if there is no memory after all.
    let array = py.import("numpy")?.call_method1("empty", ((rows, cols), numpy::dtype::<u8>(py)))?;
    Ok(array.cast_into()?)
}

#[pyclass(name = "Simulation", frozen)]
pub struct NativeSimulation {
    /// It is `None` only while it is being dropped.
    simulation: Mutex<Option<Simulation>>,
    /// The process in which its workers run, if they are threads. A fork of that process has none of them.
    process_of_workers: Option<u32>,
}

impl NativeSimulation {
    /// Holds the simulation that `start` makes with the settings for so many `workers` and that `engine`.
    fn start(
        py: Python,
        (workers, engine): (usize, String),
        start: impl FnOnce(Settings) -> Result<Simulation> + Send,
    ) -> PyResult<NativeSimulation> {
        let Ok(engine) = engine.parse() else {
            let names = either(EngineChoice::VARIANTS.iter().map(|choice| choice.name()));
            return Err(exception(Error::refused(format!("the engine can be {names}, and not {engine:?}"))));
        };
        let settings =
            Settings { engine, ..Settings::for_library(workers, &Cancel::new()).map_err(exception)? };
        let simulation = py.detach(|| start(settings)).map_err(exception)?;
        let process_of_workers = if workers > 1 { Some(std::process::id()) } else { None };
        Ok(NativeSimulation { simulation: Mutex::new(Some(simulation)), process_of_workers })
    }

    fn is_in_a_fork(&self) -> bool {
        self.process_of_workers.is_some_and(|process| process != std::process::id())
    }

    /// Calls `action` on the simulation without the GIL. Raises an exception if it can't be used now.
    fn with_simulation<T: Send>(
        &self,
        py: Python,
        action: impl FnOnce(&mut Simulation) -> Result<T> + Send,
    ) -> PyResult<T> {
        let cant_use = |reason: &'static str| Err(PyRuntimeError::new_err(reason));
        if self.is_in_a_fork() {
            return cant_use("its workers are in the parent process; make a new Simulation here");
        }
        let mut held = match self.simulation.try_lock() {
            Ok(held) => held,
            Err(TryLockError::WouldBlock) => return cant_use("another thread is using this Simulation"),
            Err(TryLockError::Poisoned(_)) => {
                return cant_use("this Simulation has failed, and its grid is gone");
            }
        };
        let simulation = held.as_mut().expect("only dropping takes it");
        py.detach(|| action(simulation)).map_err(exception)
    }

    /// Analyzes a copy of the simulation. Ctrl-C cancels the copy, and leaves the original whole.
    fn find_fate(&self, py: Python, generations: u64) -> PyResult<Fate> {
        let cancel = Cancel::new();
        let mut interrupt = None;
        let mut last_check = Instant::now();
        let mut check_for_interrupt = |_generation: u64| {
            if interrupt.is_none() && last_check.elapsed() > SIGNAL_INTERVAL {
                if let Err(raised) = Python::attach(|py| py.check_signals()) {
                    interrupt = Some(raised);
                    cancel.cancel();
                }
                last_check = Instant::now();
            }
        };
        let fate = self.with_simulation(py, |simulation| {
            let mut copy = simulation.duplicate(&cancel)?;
            Analyzer::new(&mut copy, Some(generations))?.run(&mut copy, &mut check_for_interrupt)
        });
        match interrupt {
            Some(raised) => Err(raised),
            None => fate,
        }
    }
}

impl Drop for NativeSimulation {
    fn drop(&mut self) {
        if self.is_in_a_fork() {
            // Ending the simulation here would cut the parent process off from its workers.
            std::mem::forget(std::mem::take(&mut self.simulation));
        }
    }
}

#[pymethods]
impl NativeSimulation {
    #[new]
    fn new(
        grid: PyReadonlyArray2<u8>,
        setting: Option<&NativeProvenance>,
        position: Option<Position>,
        ox: &NativeRule,
        rule: Option<&NativeRule>,
        edges: Option<&str>,
        workers_and_engine: (usize, String),
    ) -> PyResult<Self> {
        let py = grid.py();
        let rows = grid.shape()[0];
        let cols = grid.shape()[1];
        let origin = match position {
            Some((x, y)) => Point { x, y },
            None => Point::centring(rows, cols),
        };
        let grid = CallerGrid {
            cells: grid.as_slice()?,
            window: Rect { origin, rows, cols },
            provenance: setting.map(|provenance| &provenance.0),
            ox: Some(&ox.0.rule),
        };
        let options = read_options(rule, edges)?;
        Self::start(py, workers_and_engine, |settings| Simulation::on_caller_grid(&grid, &options, settings))
    }

    #[staticmethod]
    fn open(
        py: Python,
        path: PathBuf,
        rule: Option<&NativeRule>,
        edges: Option<&str>,
        workers_and_engine: (usize, String),
    ) -> PyResult<Self> {
        let options = read_options(rule, edges)?;
        Self::start(py, workers_and_engine, |settings| {
            Simulation::open(&Source::open(&path)?, &options, settings)
        })
    }

    /// Steps in pieces, so that Ctrl-C leaves the grid whole.
    fn step(&self, py: Python, generations: u64) -> PyResult<()> {
        let mut left = generations;
        while left > 0 {
            left -= self.with_simulation(py, |simulation| simulation.step_for(left, PIECE_TIME))?;
            py.check_signals()?;
        }
        Ok(())
    }

    fn generation(&self, py: Python) -> PyResult<u64> {
        self.with_simulation(py, |simulation| Ok(simulation.generation()))
    }

    /// The cells, and the x and y of the top-left one.
    fn grid<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyArray2<u8>>, Position)> {
        let Some(area) = self.with_simulation(py, |simulation| Ok(simulation.area()))? else {
            let grid = self.with_simulation(py, Simulation::cells)?;
            let array = PyArray1::from_vec(py, grid.cells).reshape([grid.rows, grid.cols])?;
            return Ok((array, (grid.origin.x, grid.origin.y)));
        };
        // The workers' rows go straight into NumPy's memory.
        let array = empty(py, area.rows, area.cols)?;
        let mut borrowed = array.readwrite();
        let cells = borrowed.as_slice_mut()?;
        self.with_simulation(py, |simulation| simulation.copy_window(area, cells))?;
        drop(borrowed);
        Ok((array, (area.origin.x, area.origin.y)))
    }

    fn populations(&self, py: Python) -> PyResult<Vec<u128>> {
        self.with_simulation(py, Simulation::populations)
    }

    /// The fields of the pattern's fate, by name.
    fn analyze<'py>(&self, py: Python<'py>, generations: u64) -> PyResult<Bound<'py, PyDict>> {
        let fate = self.find_fate(py, generations)?;
        let fields = PyDict::new(py);
        fields.set_item("outcome", fate.outcome.name())?;
        fields.set_item("generation", fate.generation)?;
        fields.set_item("period", fate.period)?;
        fields.set_item("dx", fate.dx)?;
        fields.set_item("dy", fate.dy)?;
        fields.set_item("population", fate.population)?;
        fields.set_item("ships", fate.ships)?;
        fields.set_item("growth", fate.growth)?;
        fields.set_item("growth_kind", fate.growth_kind.map(|kind| kind.name()))?;
        fields.set_item("_description", fate.to_string())?;
        Ok(fields)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.with_simulation(py, |simulation| simulation.save(&path))
    }

    fn png(&self, py: Python) -> PyResult<Vec<u8>> {
        self.with_simulation(py, |simulation| {
            let mut png = Vec::new();
            simulation
                .write_png(&mut png, PictureOptions::default())
                .map_err(|cause| Error::writing("the picture", cause))?;
            Ok(png)
        })
    }

    fn setting(&self, py: Python) -> PyResult<NativeProvenance> {
        self.with_simulation(py, |simulation| Ok(NativeProvenance(Provenance::of(simulation))))
    }

    fn take_warnings(&self, py: Python) -> PyResult<Vec<String>> {
        self.with_simulation(py, |simulation| Ok(simulation.take_notices().warnings))
    }
}
