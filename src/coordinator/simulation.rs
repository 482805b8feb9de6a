//! A grid on its way through the generations, whether bounded or on the infinite plane.

use std::borrow::Cow;
use std::fs::File;
use std::path::PathBuf;

use super::plan::{Plan, Settings};
use super::team::Team;
use crate::error::{Error, Result};
use crate::format::{self, Cells, Format, Output, Scene, Sharing, Source, Space};
use crate::grid::Grid;
use crate::plane;
use crate::system::interrupts::Interrupts;
use crate::system::linux;

pub struct Simulation {
    pub scene: Scene,
    pub team: Team,
    settings: Settings,
    /// On the plane, the live cells. They visit the workers for one stretch at a time.
    pattern: Option<Grid>,
    /// Generations since the input.
    pub elapsed: u64,
}

impl Settings {
    /// A path by which the workers can open `source`, if there is one.
    pub fn path_for_workers(self, source: &Source) -> Option<PathBuf> {
        let path = match self.sharing() {
            Sharing::ThisMachine => linux::path_to(&source.file),
            Sharing::Cluster => linux::path_to(&source.file).canonicalize().ok()?,
        };
        File::open(&path).is_ok().then_some(path)
    }

    /// A pattern's grid is made tall enough for all the workers.
    fn fewest_rows(self, scene: &Scene) -> usize {
        self.workers * scene.rule.table.window().radius()
    }
}

impl Simulation {
    /// Starts the workers for a grid of `size`, which has yet to be loaded.
    pub fn start(
        scene: Scene,
        size: (usize, usize),
        settings: Settings,
        interrupts: &Interrupts,
    ) -> Result<Simulation> {
        let (rows, cols) = match scene.space {
            Space::Bounded(_) => size,
            Space::Plane => (size.0.max(settings.fewest_rows(&scene)), size.1 + 2 * plane::SHORTEST_MARGIN),
        };
        let plan = Plan::new(&scene.rule.table, rows, cols, scene.space.edges(), settings)?;
        let team = Team::start(&scene.rule.table, plan, settings, interrupts)?;
        Ok(Simulation { scene, team, settings, pattern: None, elapsed: 0 })
    }

    /// Returns false if the file turns out not to be regular.
    pub fn load(&mut self, source: &Source, cells: Cells) -> Result<bool> {
        match cells {
            Cells::Regular(text) => {
                let Some(path) = self.settings.path_for_workers(source) else { return Ok(false) };
                return self.team.read(&source.name, &path, &text);
            }
            Cells::Grid(grid) if self.scene.space == Space::Plane => self.pattern = Some(grid),
            Cells::Grid(grid) => self.team.scatter(&grid)?,
        }
        Ok(true)
    }

    /// Steps on to `generation`, telling `progress` now and then where it is.
    pub fn advance_to(&mut self, generation: u64, progress: &mut dyn FnMut(u64)) -> Result<()> {
        let (table, team, settings) = (&self.scene.rule.table, &mut self.team, self.settings);
        let mut elapsed = self.elapsed;
        let mut step = |team: &mut Team, generations| {
            team.step(generations, &mut |done| progress(elapsed + done))?;
            elapsed += generations;
            progress(elapsed);
            Ok(())
        };
        let generations = generation - self.elapsed;
        match self.pattern.take() {
            None if generations == 0 => {}
            None => step(team, generations)?,
            Some(pattern) => {
                let stretch = |grid: &mut Grid, generations| {
                    team.reshape(Plan::new(table, grid.rows, grid.cols, Space::Plane.edges(), settings)?)?;
                    team.scatter(grid)?;
                    step(team, generations)?;
                    team.gather(grid)
                };
                let stepped =
                    plane::advance(pattern, table, generations, settings.fewest_rows(&self.scene), stretch);
                self.pattern = Some(stepped.map_err(failed_midway)?);
            }
        }
        self.elapsed = generation;
        Ok(())
    }

    /// The whole grid, or on the plane the live cells' bounding box.
    pub fn grid(&mut self) -> Result<Cow<'_, Grid>> {
        if let Some(pattern) = &self.pattern {
            return Ok(Cow::Borrowed(pattern));
        }
        let mut grid = Grid::new(self.team.plan.rows, self.team.plan.cols).map_err(failed_midway)?;
        self.team.gather(&mut grid)?;
        Ok(Cow::Owned(grid))
    }

    /// Writes the grid to `output`: by the workers if they can, and else through the coordinator.
    pub fn write(&mut self, output: &Output, format: Format) -> Result<()> {
        let Plan { rows, cols, .. } = self.team.plan;
        if self.pattern.is_none()
            && let Some((header, symbols)) = format::fixed_width(format, &self.scene, rows, cols)
            && let Some(path) = output.open_to_workers(header.as_bytes(), (rows * (cols + 1)) as u64)?
        {
            return self.team.write(&output.name, &path, header.len() as u64, &symbols);
        }
        let (scene, elapsed) = (self.scene.clone(), self.elapsed);
        let grid = self.grid()?;
        output.write(|out| {
            format::write_grid(out, format, &scene, &grid, elapsed).map_err(|error| output.failure(error))
        })
    }
}

/// What would have been refused at the start is a failure once the run is under way.
pub fn failed_midway(error: Error) -> Error {
    match error {
        Error::Refused(message) => Error::Failed(message),
        other => other,
    }
}
