//! Patterns that repeat as a whole: the period, and the generation at which it begins.

use sim_model::Result;

use super::verdict::{Outcome, Verdict};
use crate::analyze::objects::{Moment, Motion, Universe};

/// The shortest period of `now` that divides `multiple`, by comparing cells. `None` if there is none.
pub fn shortest_period(universe: &Universe, now: &Moment, multiple: u64) -> Result<Option<Motion>> {
    let small: Vec<u64> = (1..=multiple.isqrt()).filter(|&small| multiple.is_multiple_of(small)).collect();
    let mut replay = universe.replay(now)?;
    for period in small.iter().copied().chain(small.iter().rev().map(|small| multiple / small)) {
        if let Some(shift) = universe.repeat(now, &replay.moment_at(now.generation + period)?) {
            return Ok(Some(Motion { period, shift }));
        }
    }
    Ok(None)
}

/// The verdict on a run from `start`, if `now` comes back after `multiple` generations.
pub fn confirm(universe: &Universe, start: &Moment, now: &Moment, multiple: u64) -> Result<Option<Verdict>> {
    let Some(Motion { period, shift }) = shortest_period(universe, now, multiple)? else { return Ok(None) };
    let first = first_in_cycle(universe, start, now, period)?;
    let verdict = |outcome| Verdict::new(outcome, first.generation, first.cells.population());
    Ok(Some(match (period, shift) {
        _ if now.cells.is_empty() && universe.stays_empty() => verdict(Outcome::Extinct),
        (1, (0, 0)) => Verdict { period: Some(1), ..verdict(Outcome::Still) },
        (_, (0, 0)) => Verdict { period: Some(period), ..verdict(Outcome::Oscillator) },
        (_, (dx, dy)) => {
            Verdict { period: Some(period), dx: Some(dx), dy: Some(dy), ..verdict(Outcome::Spaceship) }
        }
    }))
}

/// Once a generation comes back, all later ones do. So bisection finds the first.
fn first_in_cycle(universe: &Universe, start: &Moment, now: &Moment, period: u64) -> Result<Moment> {
    let (mut before, mut within, mut next) = (start.clone(), now.clone(), start.generation);
    while next < within.generation {
        let mut replay = universe.replay(&before)?;
        let tried = replay.moment_at(next)?;
        match universe.repeat(&tried, &replay.moment_at(next + period)?) {
            Some(_) => within = tried,
            None => before = tried,
        }
        next = before.generation + (within.generation - before.generation).div_ceil(2);
    }
    Ok(within)
}
