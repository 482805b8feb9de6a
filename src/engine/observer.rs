//! Snapshots, pictures, progress and the like: those who look at a simulation as it runs.

use std::cell::RefCell;

use sim_model::Result;

use crate::simulation::Simulation;
use crate::stopwatch::Phase;

pub trait Observer {
    /// It observes the multiples of this, and the last generation. `None` if it only follows progress.
    fn every(&self) -> Option<u64> {
        None
    }

    /// The simulation waits meanwhile.
    fn observe(&mut self, _simulation: &mut Simulation) -> Result<()> {
        Ok(())
    }

    /// It is told the populations at the multiples of this, and at the end. The workers count as they go, so
    /// this stops nothing.
    fn counts_every(&self) -> Option<u64> {
        None
    }

    /// The cells in each state.
    fn count(&mut self, _generation: u64, _populations: &[u64]) -> Result<()> {
        Ok(())
    }

    /// Hears now and then which generation the workers have reached.
    fn progress(&mut self, _generation: u64) {}
}

/// Steps on to generation `last`, and stops wherever an observer wants to look.
pub fn run_to(simulation: &mut Simulation, last: u64, observers: &mut [&mut dyn Observer]) -> Result<()> {
    let (first, count_every) =
        (simulation.generation(), observers.iter().find_map(|observer| observer.counts_every()));
    if count_every.is_some_and(|every| first.is_multiple_of(every)) {
        count(simulation, observers)?;
    }
    while simulation.generation() < last {
        let now = simulation.generation();
        let next = |every: u64| (now / every + 1).saturating_mul(every);
        let stop = observers.iter().filter_map(|observer| observer.every()).map(next).fold(last, u64::min);
        let listeners = RefCell::new(&mut *observers);
        let progress =
            &mut |generation| listeners.borrow_mut().iter_mut().for_each(|it| it.progress(generation));
        match count_every {
            None => simulation.advance(stop - now, progress)?,
            Some(every) => {
                simulation.advance_counting(stop - now, every, progress, &mut |generation, counts| {
                    listeners.borrow_mut().iter_mut().try_for_each(|it| it.count(generation, counts))
                })?
            }
        }
        for observer in observers.iter_mut() {
            if observer.every().is_some_and(|every| stop == last || stop.is_multiple_of(every)) {
                observer.observe(simulation)?;
            }
        }
    }
    if count_every.is_some_and(|every| !last.is_multiple_of(every)) {
        count(simulation, observers)?;
    }
    Ok(())
}

fn count(simulation: &mut Simulation, observers: &mut [&mut dyn Observer]) -> Result<()> {
    let populations = simulation.populations()?;
    observers.iter_mut().try_for_each(|observer| observer.count(simulation.generation(), &populations))?;
    simulation.charge(Phase::Step);
    Ok(())
}
