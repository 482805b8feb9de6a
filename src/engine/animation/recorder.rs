//! The observer that adds frames to a GIF.

use std::io::{self, Write};

use sim_io::picture::{GifWriter, PictureOptions, SHORTEST_DELAY_MS};
use sim_model::{Error, Result};

use super::camera::Camera;
use crate::observer::Observer;
use crate::simulation::Simulation;
use crate::stopwatch::Phase;

/// A GIF of a run, as far as the run has come.
pub struct Animation<'a> {
    writer: GifWriter<'a>,
    camera: Camera,
    /// The name of the file, for error messages.
    name: &'a str,
    /// How many generations lie between two frames.
    every: u64,
    /// Whether the frames last longer than the user has asked.
    is_slowed: bool,
}

impl<'a> Animation<'a> {
    /// Writes the first frame of a run of so many `generations`, which gets another at each multiple of `every`.
    pub fn start(
        out: &'a mut dyn Write,
        name: &'a str,
        simulation: &mut Simulation,
        generations: u64,
        every: u64,
        options: PictureOptions,
    ) -> io::Result<Animation<'a>> {
        let camera = match simulation.area() {
            Some(area) => Camera::fixed(area, simulation.population()?),
            None => Camera::plan(simulation, generations, every)?,
        };
        let writer =
            GifWriter::start(out, &simulation.metadata().rule, camera.view(0), camera.population, options)?;
        let is_slowed = options.delay_ms < SHORTEST_DELAY_MS;
        let mut animation = Animation { writer, camera, name, every, is_slowed };
        animation.observe(simulation)?;
        Ok(animation)
    }

    /// Ends the file, and leaves its notes for the user with the simulation.
    pub fn finish(self, simulation: &mut Simulation) -> io::Result<()> {
        let notes = &mut simulation.notices.notes;
        if self.camera.follows_a_ship() {
            notes.push("the pattern is a spaceship, and the picture follows it".into());
        }
        if self.is_slowed {
            notes.push(format!(
                "frames last {SHORTEST_DELAY_MS} ms, as browsers play shorter ones at 100 ms; --every speeds the run up"
            ));
        }
        self.writer.finish()
    }
}

impl Observer for Animation<'_> {
    fn every(&self) -> Option<u64> {
        Some(self.every)
    }

    fn observe(&mut self, simulation: &mut Simulation) -> Result<()> {
        let view = self.camera.view(simulation.generation());
        // A view of the plane may have far too many cells for a dense grid.
        let added = match simulation.area() {
            Some(_) => self.writer.add(&simulation.cells()?, view),
            None => self.writer.add(simulation.quadtree()?.as_ref(), view),
        };
        added.map_err(|error| Error::writing(self.name, error).failing_on_lack_of_memory())?;
        simulation.charge(Phase::Write);
        Ok(())
    }
}
