//! Observers look at a simulation while it runs: the progress bar, snapshots, populations and the GIF.
//!
//! To add one, implement the methods of [`Observer`] that it needs, and pass it to [`run_to`]. To give it an
//! option of the command, follow the steps in `src/bin/sim/job.rs`.

use std::cell::RefCell;

use sim_model::Result;

use crate::simulation::Simulation;
use crate::stopwatch::Phase;

/// Something that follows a run. It can do so in three ways, each of which is optional.
///
/// ```
/// use sim_engine::{Observer, Simulation};
///
/// /// Notes the width of a pattern every ten generations.
/// struct Widths(Vec<usize>);
///
/// impl Observer for Widths {
///     fn every(&self) -> Option<u64> {
///         Some(10)
///     }
///
///     fn observe(&mut self, simulation: &mut Simulation) -> sim_model::Result<()> {
///         self.0.push(simulation.bounds()?.cols);
///         Ok(())
///     }
/// }
/// ```
pub trait Observer {
    /// `observe` is called at the multiples of this, and at the last generation, but not at the generation
    /// from which the run starts. With `None` it is never called.
    fn every(&self) -> Option<u64> {
        None
    }

    /// Looks at the cells. The simulation waits meanwhile.
    fn observe(&mut self, _simulation: &mut Simulation) -> Result<()> {
        Ok(())
    }

    /// `count` is called at the multiples of this, 0 included, and at the last generation. All observers of
    /// a run get the same counts, so the first one that names an interval decides.
    fn counts_every(&self) -> Option<u64> {
        None
    }

    /// Takes the number of cells in each state. This is much cheaper than `observe`, because the workers
    /// count as they go, and don't stop.
    fn count(&mut self, _generation: u64, _populations: &[u128]) -> Result<()> {
        Ok(())
    }

    /// Hears a few times a second which generation the run has reached.
    fn progress(&mut self, _generation: u64) {}
}

/// Steps on to generation `last`, and stops wherever an observer wants to look.
pub fn run_to(simulation: &mut Simulation, last: u64, observers: &mut [&mut dyn Observer]) -> Result<()> {
    let count_interval = observers.iter().find_map(|observer| observer.counts_every());
    if let Some(interval) = count_interval
        && simulation.generation().is_multiple_of(interval)
    {
        count_now(simulation, observers)?;
    }
    while simulation.generation() < last {
        let stop = next_stop(simulation.generation(), last, observers);
        advance_to(simulation, stop, count_interval, observers)?;
        for observer in observers.iter_mut() {
            if let Some(interval) = observer.every()
                && (stop == last || stop.is_multiple_of(interval))
            {
                observer.observe(simulation)?;
            }
        }
    }
    if let Some(interval) = count_interval
        && !last.is_multiple_of(interval)
    {
        count_now(simulation, observers)?;
    }
    Ok(())
}

/// The first generation after `now` at which any observer wants to look, or else `last`.
fn next_stop(now: u64, last: u64, observers: &[&mut dyn Observer]) -> u64 {
    let mut stop = last;
    for observer in observers {
        if let Some(interval) = observer.every() {
            stop = stop.min(next_multiple(now, interval));
        }
    }
    stop
}

/// The first multiple of `interval` after `generation`.
pub(crate) fn next_multiple(generation: u64, interval: u64) -> u64 {
    (generation / interval + 1).saturating_mul(interval)
}

/// Steps on to generation `stop`, and passes progress and counts on to the observers.
fn advance_to(
    simulation: &mut Simulation,
    stop: u64,
    count_interval: Option<u64>,
    observers: &mut [&mut dyn Observer],
) -> Result<()> {
    // Both callbacks change the observers. The `RefCell` lets them take turns.
    let observers = RefCell::new(observers);
    let mut progress = |generation: u64| {
        for observer in observers.borrow_mut().iter_mut() {
            observer.progress(generation);
        }
    };
    let mut counted = |generation: u64, populations: &[u128]| {
        pass_on_count(&mut observers.borrow_mut(), generation, populations)
    };
    let generations = stop - simulation.generation();
    match count_interval {
        Some(interval) => simulation.advance_counting(generations, interval, &mut progress, &mut counted),
        None => simulation.advance(generations, &mut progress),
    }
}

fn count_now(simulation: &mut Simulation, observers: &mut [&mut dyn Observer]) -> Result<()> {
    let populations = simulation.populations()?;
    pass_on_count(observers, simulation.generation(), &populations)?;
    simulation.charge(Phase::Step);
    Ok(())
}

fn pass_on_count(observers: &mut [&mut dyn Observer], generation: u64, populations: &[u128]) -> Result<()> {
    for observer in observers {
        observer.count(generation, populations)?;
    }
    Ok(())
}
