//! Shows that a pattern is a gun or a puffer.
//!
//! `guess` suggests a period and a motion for the source. `proof` shows that the pattern then grows in the same way
//! for ever, and `source` says what kind of thing it is. A bad guess only costs time. Read `proof.rs` first.

mod comparison;
mod ends;
mod guess;
mod proof;
mod source;

use sim_model::Result;

use self::comparison::Comparison;
pub use self::guess::Effort;
use self::guess::Landmarks;
use self::source::Source;
use super::automaton::{Automaton, Generation};
use super::fate::{Fate, Outcome};
use super::motion::Motion;

/// The population may repeat sooner than the cells do, as when a puffer turns into its mirror image halfway through
/// its period. So the multiples of its period are tried, up to this one.
const LARGEST_MULTIPLE: u64 = 4;

/// A gun or a puffer, and the generation from which it is proven to grow in the same way in every period.
pub struct Growth {
    source: Source,
    start: Generation,
    /// The period of the proof. It is a multiple of those of the source and of all else.
    period: u64,
}

impl Growth {
    /// Tries the proof on generation `now`.
    pub fn prove(automaton: &Automaton, now: &Generation, effort: Effort) -> Result<Option<Growth>> {
        let Some(period_of_population) = guess::period_of_population(automaton, now, effort)? else {
            return Ok(None);
        };
        let landmarks_now = Landmarks::of(automaton, &now.cells)?;
        let mut rerun = automaton.rerun_from(now)?;
        for multiple in 1..=LARGEST_MULTIPLE {
            let period = multiple * period_of_population;
            let later = rerun.generation_at(now.number + period)?;
            let landmarks_later = Landmarks::of(automaton, &later.cells)?;
            for shift in landmarks_now.likely_shifts(&landmarks_later, automaton, period) {
                automaton.cancel.check()?;
                let comparison = Comparison::new(automaton, now, &later, Motion { period, shift })?;
                if let Some(ends) = proof::prove(&comparison)
                    && let Some(source) = Source::identify(&comparison, &later, &ends)?
                {
                    return Ok(Some(Growth { source, start: now.clone(), period }));
                }
            }
        }
        Ok(None)
    }

    /// The fate of a run that ends at generation `last`, which is not before the proof. Every period adds as many cells, so the population then
    /// is known without stepping there.
    pub fn fate_at(&self, automaton: &Automaton, last: u64) -> Result<Fate> {
        let periods = (last - self.start.number) / self.period;
        let in_same_phase = last - periods * self.period;
        let mut rerun = automaton.rerun_from(&self.start)?;
        let population = rerun.population_at(in_same_phase)?;
        let gain = rerun.population_at(in_same_phase + self.period)? - population;
        let population = u128::from(population) + u128::from(periods) * u128::from(gain);

        let Source { kind, motion } = self.source;
        let mut fate = Fate::new(Outcome::Unsettled, last, population);
        fate.growth = Some(gain as f64 / self.period as f64);
        fate.growth_kind = Some(kind);
        fate.period = Some(motion.period);
        fate.dx = Some(motion.shift.east);
        fate.dy = Some(motion.shift.south);
        Ok(fate)
    }
}
