//! The observer that adds a frame to a GIF.

use std::io::{self, Write};

use sim_io::picture::{GifWriter, PictureOptions, SHORTEST_DELAY_MS};
use sim_model::{Error, Result};

use super::camera::Camera;
use crate::analyze::objects::{Moment, Universe, population};
use crate::observer::Observer;
use crate::simulation::Simulation;
use crate::stopwatch::Phase;

pub struct Animation<'a> {
    writer: GifWriter<'a>,
    camera: Camera,
    /// Of the file, for errors.
    name: &'a str,
    every: u64,
    is_slowed: bool,
}

impl<'a> Animation<'a> {
    /// Starts with this generation, for a run of `generations` with a frame after `every` so many.
    pub fn start(
        out: &'a mut dyn Write,
        name: &'a str,
        simulation: &mut Simulation,
        generations: u64,
        every: u64,
        options: PictureOptions,
    ) -> io::Result<Animation<'a>> {
        let universe = Universe::of(simulation);
        let camera = match universe.area {
            Some(area) => Camera::fixed(area, population(simulation)?),
            None => Camera::plan(&universe, Moment::of(simulation)?, generations, every)?,
        };
        let writer =
            GifWriter::start(out, &simulation.metadata().rule, camera.view(0), camera.population, options)?;
        let mut animation =
            Animation { writer, camera, name, every, is_slowed: options.delay_ms < SHORTEST_DELAY_MS };
        animation.observe(simulation)?;
        Ok(animation)
    }

    /// Leaves its notes with the simulation.
    pub fn finish(self, simulation: &mut Simulation) -> io::Result<()> {
        let notes = &mut simulation.notices.notes;
        notes.extend(
            self.camera.follows.map(|_| "the pattern is a spaceship, and the picture follows it".into()),
        );
        notes.extend(self.is_slowed.then(|| {
            format!("frames last {SHORTEST_DELAY_MS} ms, as browsers play shorter ones at 100 ms; --every speeds the run up")
        }));
        self.writer.finish()
    }
}

impl Observer for Animation<'_> {
    fn every(&self) -> Option<u64> {
        Some(self.every)
    }

    fn observe(&mut self, simulation: &mut Simulation) -> Result<()> {
        let view = self.camera.view(simulation.generation());
        let added = match simulation.plane() {
            Some(plane) => self.writer.add(plane.pattern()?, view),
            None => self.writer.add(&simulation.cells()?, view),
        };
        added.map_err(|error| Error::writing(self.name, error))?;
        simulation.charge(Phase::Write);
        Ok(())
    }
}
