//! What the Rust and Python libraries ask of a simulation, beyond what the command does.

use std::path::Path;

use sim_io::format::{Cells, Metadata, ReadOptions, Source, Target};
use sim_io::output::Output;
use sim_io::picture::PictureOptions;
use sim_io::rule::{Rule, builtin};
use sim_model::grid::{Grid, Point, Rect, check_sides};
use sim_model::wording::count;
use sim_model::{Cancel, Result, Topology, refuse};

use crate::provenance::Provenance;
use crate::settings::Settings;
use crate::simulation::Simulation;
use crate::stopwatch::Stopwatch;

/// Cells that a library's caller lends us. Nothing about them has been checked yet.
pub struct CallerGrid<'a> {
    /// The states, row after row.
    pub cells: &'a [u8],
    /// Their size, and their place if they are to run on the plane.
    pub window: Rect,
    /// What is known of them, if they came out of another simulation.
    pub provenance: Option<&'a Provenance>,
    /// The default rule, if the caller keeps a copy. Compiling it takes longer than stepping a small grid.
    pub ox: Option<&'a Rule>,
}

impl CallerGrid<'_> {
    /// Refuses cells that can't run as `metadata` says, or whose rule we would have to guess.
    fn check(&self, metadata: &Metadata, options: &ReadOptions) -> Result<()> {
        let Rect { rows, cols, .. } = self.window;
        let states = metadata.rule.transition.states();
        // Unlike a search, taking the maximum compiles to vector instructions.
        let highest = self.cells.iter().copied().fold(0, u8::max);
        if usize::from(highest) >= states {
            let index = self.cells.iter().position(|&state| usize::from(state) >= states).unwrap_or(0);
            refuse!(
                "the cell in row {}, column {} (from 0) is in state {}, and the rule {} has {}",
                index / cols, index % cols, self.cells[index], metadata.rule.name, count(states, "state");
                help: "number the states from 0 to {}, or name another rule", states - 1
            );
        }
        if self.cells.is_empty() && metadata.topology.is_bounded() {
            refuse!("a grid of {rows} x {cols} has no cells"; help: "give it at least one row and one column");
        }
        if highest <= 1 && self.provenance.is_none() && options.rule.is_none() {
            refuse!("a grid of only 0 and 1 could be Life or ox, and no rule was given";
                help: "name the rule, such as \"life\" or \"ox\"");
        }
        Ok(())
    }
}

impl Simulation {
    /// Starts on a file, whatever grid it holds.
    pub fn open(source: &Source, options: &ReadOptions, settings: Settings) -> Result<Simulation> {
        Simulation::read(source, options, settings, &mut |_| Ok(()))
    }

    /// Starts on a copy of a caller's cells.
    pub fn on_caller_grid(
        grid: &CallerGrid,
        options: &ReadOptions,
        settings: Settings,
    ) -> Result<Simulation> {
        let Rect { rows, cols, .. } = grid.window;
        check_sides(rows, cols)?;
        let mut metadata = match grid.provenance {
            Some(provenance) => provenance.metadata(options)?,
            None => options.new_metadata(|| grid.ox.cloned().unwrap_or_else(builtin::ox))?,
        };
        grid.check(&metadata, options)?;

        // A bounded grid is centred on the origin, and so is the finite side of a strip.
        let mut is_centred = false;
        if options.topology.is_none()
            && let Some(suffix) = options.bound()
        {
            let rows_differ = suffix.rows != 0 && suffix.rows != rows;
            let cols_differ = suffix.cols != 0 && suffix.cols != cols;
            if rows_differ || cols_differ {
                refuse!("the grid is {rows} x {cols}, and the rule's suffix says {suffix}"; help: "leave the suffix out");
            }
            metadata.topology = suffix.topology();
            is_centred = metadata.topology != Topology::Plane;
        }
        metadata.rule.check_grid(metadata.topology.as_bounded(), rows, cols)?;

        let mut window = grid.window;
        let is_bounded = metadata.topology.is_bounded();
        if is_centred || is_bounded {
            window.origin = Point::centring(rows, cols);
        }
        let area = if is_bounded { Some(window) } else { None };
        let stopwatch = Stopwatch::start(settings.most_spans());
        let mut simulation = Simulation::start_engine(metadata, area, settings, stopwatch)?;
        simulation.engine.write_window(window, grid.cells)?;
        Ok(simulation)
    }

    /// Another simulation at the same generation, whose work `cancel` ends.
    pub fn duplicate(&mut self, cancel: &Cancel) -> Result<Simulation> {
        self.duplicate_with(Settings { cancel: cancel.clone(), ..self.settings.clone() })
    }

    pub(crate) fn duplicate_with(&mut self, settings: Settings) -> Result<Simulation> {
        let stopwatch = Stopwatch::start(settings.most_spans());
        let mut copy = Simulation::start_engine(self.metadata().clone(), self.area(), settings, stopwatch)?;
        copy.restore(self.checkpoint()?)?;
        Ok(copy)
    }

    /// Fills `cells`, row after row, with the cells in `window`.
    pub fn copy_window(&mut self, window: Rect, cells: &mut [u8]) -> Result<()> {
        self.engine.copy_window(window, cells)
    }

    /// Writes the grid in the format that the extension of `path` names, or else in the input's format.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        let target = Target::choose(path, None, None, self.metadata().format);
        if target == Target::Gif {
            refuse!("a GIF shows a whole run, and this is one generation"; help: "save it as PNG");
        }
        self.check_target(target)?;
        if let Some(warning) = target.misnamed(path) {
            self.notices.warnings.push(warning);
        }
        let mut output = Output::create(path, self.cancel())?;
        self.write_as(&mut output, target, PictureOptions::default())?;
        output.commit()
    }

    /// What the command would have printed as warnings so far.
    pub fn warnings(&self) -> &[String] {
        &self.notices.warnings
    }
}

/// `grid` after so many `generations`, stepped in this thread.
pub fn evolve(metadata: &Metadata, grid: Grid, generations: u64, cancel: &Cancel) -> Result<Grid> {
    let settings = Settings { expected_generations: generations, ..Settings::in_process(cancel) };
    let mut simulation = Simulation::start(metadata.clone(), Cells::Grid(grid), settings)?;
    simulation.step(generations)?;
    simulation.cells()
}
