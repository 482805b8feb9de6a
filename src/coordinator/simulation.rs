//! A grid on its way through the generations, whether bounded or on the infinite plane.

use std::borrow::Cow;

use sim_worker::rows::Stamp;

use super::plan::{Plan, Settings};
use super::team::Team;
use crate::error::{Error, Result};
use crate::format::{self, Cells, Format, Output, Scene, Sharing, Source, Space, Writer};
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
            Space::Plane => {
                (size.0.max(settings.fewest_rows(&scene.rule.table)), size.1 + 2 * plane::SHORTEST_MARGIN)
            }
        };
        let plan = Plan::new(&scene.rule.table, rows, cols, scene.space.edges(), settings)?;
        let team = Team::start(&scene.rule.table, plan, settings, interrupts)?;
        Ok(Simulation { scene, team, settings, pattern: None, elapsed: 0 })
    }

    /// Returns false if the workers can't read a file that seemed regular.
    pub fn load(&mut self, source: &Source, cells: Cells) -> Result<bool> {
        match cells {
            Cells::Regular(text) => {
                let path = linux::path_to(&source.file);
                return match (self.settings.sharing(), path.canonicalize()) {
                    (Sharing::Cluster, Ok(name)) => {
                        self.team.read(&source.name, &name, Stamp::of(&source.file), &text)
                    }
                    (Sharing::Cluster, Err(_)) => Ok(false),
                    (Sharing::ThisMachine, _) => self.team.read(&source.name, &path, None, &text),
                };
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
                    plane::advance(pattern, table, generations, settings.fewest_rows(table), stretch);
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

    /// Makes room in `output` for the grid, if its length is known.
    pub fn reserve(&self, output: &Output, format: Format) -> Result<()> {
        let Plan { rows, cols, .. } = self.team.plan;
        if self.pattern.is_some() { Ok(()) } else { output.reserve_for(format, &self.scene, rows, cols) }
    }

    /// Writes the grid to `output`, and keeps it.
    pub fn write(&mut self, output: &Output, format: Format) -> Result<()> {
        self.write_out(output, format, false)
    }

    /// Writes the grid to `output`, after which nothing may use it.
    pub fn write_last(&mut self, output: &Output, format: Format) -> Result<()> {
        // On a cluster only some ranks may reach the file, and then every band is needed once more.
        self.write_out(output, format, self.settings.sharing() == Sharing::ThisMachine)
    }

    /// By the workers if they can, and else through the coordinator.
    fn write_out(&mut self, output: &Output, format: Format, last: bool) -> Result<()> {
        let Plan { rows, cols, .. } = self.team.plan;
        let failure = |error| output.failure(error);
        if let Some(pattern) = &self.pattern {
            return output.write(|out| {
                format::write_grid(out, format, &self.scene, pattern, self.elapsed).map_err(failure)
            });
        }
        if let Some((header, symbols)) = format::fixed_width(format, &self.scene, rows, cols)
            && let Some(path) = output.open_to_workers(header.as_bytes())?
            && self.team.write(&output.name, &path, header.len() as u64, &symbols, last)?
        {
            return Ok(());
        }
        output.write(|out| {
            let mut writer =
                Writer::bounded(out, format, &self.scene, (rows, cols), self.elapsed).map_err(failure)?;
            self.team
                .stream(|cells| cells.chunks(cols).try_for_each(|row| writer.row(row)).map_err(failure))?;
            writer.finish().map_err(failure)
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
