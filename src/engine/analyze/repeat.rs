//! The fate of a pattern that repeats as a whole: its period, and the generation at which that begins.

use sim_model::Result;

use super::automaton::{Automaton, Generation, Shift};
use super::fate::{Fate, Outcome};
use super::motion::Motion;

/// The fate of the run from `start`, if `now` really comes back after `multiple` generations. The period may be
/// any divisor of that.
pub fn confirm(
    automaton: &Automaton,
    start: &Generation,
    now: &Generation,
    multiple: u64,
) -> Result<Option<Fate>> {
    let Some(Motion { period, shift }) = Motion::with_period_dividing(automaton, now, multiple)? else {
        return Ok(None);
    };
    let outcome = if now.cells.is_empty() && automaton.stays_empty() {
        Outcome::Extinct
    } else if shift != Shift::NONE {
        Outcome::Spaceship
    } else if period == 1 {
        Outcome::Still
    } else {
        Outcome::Oscillator
    };

    let first = first_in_cycle(automaton, start, now, period)?;
    let mut fate = Fate::new(outcome, first.number, first.cells.population().into());
    if outcome != Outcome::Extinct {
        fate.period = Some(period);
    }
    if outcome == Outcome::Spaceship {
        fate.dx = Some(shift.east);
        fate.dy = Some(shift.south);
    }
    Ok(Some(fate))
}

/// The first generation from `start` on that comes back after `period`, as `now` does. Once one generation
/// comes back, all later ones do, so a binary search finds it.
fn first_in_cycle(
    automaton: &Automaton,
    start: &Generation,
    now: &Generation,
    period: u64,
) -> Result<Generation> {
    let mut before_cycle = start.clone();
    let mut in_cycle = now.clone();
    // We don't know yet whether `start` is before the cycle, so it is tried first.
    let mut to_try = start.number;
    while to_try < in_cycle.number {
        let mut rerun = automaton.rerun_from(&before_cycle)?;
        let tried = rerun.generation_at(to_try)?;
        let a_period_later = rerun.generation_at(to_try + period)?;
        if automaton.repetition(&tried, &a_period_later).is_some() {
            in_cycle = tried;
        } else {
            before_cycle = tried;
        }
        to_try = before_cycle.number + (in_cycle.number - before_cycle.number).div_ceil(2);
    }
    Ok(in_cycle)
}
