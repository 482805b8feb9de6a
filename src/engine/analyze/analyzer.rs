//! Watches a simulation until its fate is known.

use rustc_hash::FxHashMap;
use sim_model::Result;
use sim_model::grid::Sparse;

use super::history::History;
use super::repeat;
use super::schedule::Round;
use super::separation::{Finding, Separation};
use super::verdict::{Outcome, Verdict};
use crate::Simulation;
use crate::analyze::objects::{Moment, Replay, Universe, population};

pub const USUAL_GENERATIONS: u64 = 100_000;
/// How long a quick attempt at separation lasts. It gives the verdict on common debris without delay.
const QUICK_PERIOD: u64 = 32;
/// From this population on, the rounds in which a pattern is growing are skipped.
const LARGE_POPULATION: u64 = 1000;

/// Is shown the generations in order. It needs only some of them, and with all it may know sooner.
pub struct Analyzer {
    universe: Universe,
    start: Moment,
    last: u64,
    round: Round,
    /// Of the generations in the windows.
    fingerprints: FxHashMap<u64, u64>,
    /// One from the start of the window, and a quick one that starts anew again and again.
    separations: [Option<Separation>; 2],
    history: History,
    /// The last generation at which nothing was left to happen but a collision.
    converging: Option<u64>,
    verdict: Option<Verdict>,
}

impl Analyzer {
    /// Starts with the simulation's present generation, for so many more `generations` or for ever.
    pub fn new(simulation: &mut Simulation, generations: Option<u64>) -> Result<Analyzer> {
        let start = Moment::of(simulation)?;
        let first = start.generation;
        let mut analyzer = Analyzer {
            universe: Universe::of(simulation),
            start,
            last: first.saturating_add(generations.unwrap_or(u64::MAX)),
            round: Round::new(first, (first, first), 0),
            fingerprints: FxHashMap::default(),
            separations: [None, None],
            history: History::default(),
            converging: None,
            verdict: None,
        };
        analyzer.observe(simulation)?;
        Ok(analyzer)
    }

    pub fn verdict(&self) -> Option<&Verdict> {
        self.verdict.as_ref()
    }

    /// Steps from look to look until there is a verdict. `progress` hears of generations now and then.
    pub fn run(&mut self, simulation: &mut Simulation, progress: &mut dyn FnMut(u64)) -> Result<Verdict> {
        loop {
            if let Some(verdict) = &self.verdict {
                return Ok(verdict.clone());
            }
            let now = simulation.generation();
            simulation.advance(self.round.look_after(now) - now, progress)?;
            self.observe(simulation)?;
        }
    }

    /// A second simulation, at a generation that the first has passed.
    pub fn replay_to(&self, generation: u64) -> Result<Replay> {
        let mut replay = self.universe.replay(&self.start)?;
        replay.step_to(generation).map(|()| replay)
    }

    /// Looks at a new generation. At the last, the verdict is `Unsettled` if there is no other.
    pub fn observe(&mut self, simulation: &mut Simulation) -> Result<()> {
        if self.verdict.is_some() {
            return Ok(());
        }
        let now = simulation.generation();
        let opens_round = now >= self.round.end;
        let mut is_extinct = false;
        if opens_round {
            is_extinct = self.open_round(simulation)? == 0 && self.universe.stays_empty();
        }
        let fingerprint = match simulation.plane() {
            Some(plane) => self.universe.fingerprint(now, plane.pattern()?.runs()),
            None => xxhash_rust::xxh3::xxh3_64(&simulation.cells()?.cells),
        };
        let repeats_after = match self.fingerprints.get(&fingerprint) {
            // Even an empty background that flashes.
            _ if is_extinct => Some(2),
            then => then.map(|then| now - then).filter(|&period| period > 0),
        };
        if let Some(multiple) = repeats_after {
            self.verdict = repeat::confirm(&self.universe, &self.start, &Moment::of(simulation)?, multiple)?;
        }
        if self.round.is_in_window(now) {
            self.fingerprints.insert(fingerprint, now);
        }
        if let (None, Some(plane)) = (&self.verdict, simulation.plane()) {
            self.verdict = self.separate(now, plane.pattern()?, opens_round)?;
        }
        if self.verdict.is_none() && now >= self.last {
            let population = population(simulation)?;
            self.verdict = Some(Verdict {
                growth: self.history.growth(now, population).filter(|_| self.universe.area.is_none()),
                may_collide: self.converging.is_some_and(|then| now - then <= 2 * QUICK_PERIOD),
                ..Verdict::new(Outcome::Unsettled, now, population)
            });
        }
        Ok(())
    }

    /// Returns the population.
    fn open_round(&mut self, simulation: &mut Simulation) -> Result<u64> {
        let (now, population) = (simulation.generation(), population(simulation)?);
        let round = Round::new(now, (self.start.generation, self.last), population);
        self.round = self.universe.area.map_or(round, |area| round.on_grid(area.area()));
        if population > LARGE_POPULATION && self.history.is_record(now, population) {
            self.round = self.round.skipped();
        }
        self.history.record(now, population);
        Ok(population)
    }

    fn separate(&mut self, now: u64, cells: &Sparse, opens_round: bool) -> Result<Option<Verdict>> {
        let (is_in_window, population) = (self.round.is_in_window(now), cells.population());
        let goes_on = |period: u64| [is_in_window && !opens_round, period <= QUICK_PERIOD];
        let starts = [is_in_window && opens_round, !opens_round];
        for (which, starts) in starts.into_iter().enumerate() {
            let is_next = |attempt: &Separation| attempt.start.generation + attempt.period() == now;
            if let Some(mut attempt) = self.separations[which].take().filter(is_next) {
                match attempt.follow(&self.universe, cells, population)? {
                    Finding::NotYet if goes_on(attempt.period())[which] => {
                        self.separations[which] = Some(attempt)
                    }
                    Finding::NotYet | Finding::GaveUp => {}
                    Finding::Converging => self.converging = Some(now),
                    Finding::Whole => {
                        return repeat::confirm(
                            &self.universe,
                            &self.start,
                            &attempt.start,
                            attempt.period(),
                        );
                    }
                    Finding::Apart { debris, ships } => {
                        return self.settled(&attempt, &debris, ships).map(Some);
                    }
                }
            }
            if starts && self.separations[which].is_none() {
                let start = Moment { generation: now, cells: cells.clone() };
                self.separations[which] = Some(Separation::new(&self.universe, start));
            }
        }
        Ok(None)
    }

    fn settled(&self, proof: &Separation, debris: &Moment, ships: usize) -> Result<Verdict> {
        let (generation, population) =
            self.history.periodic_from(&self.universe, &self.start, debris.generation, &proof.populations)?;
        let motion = repeat::shortest_period(&self.universe, debris, proof.period())?;
        let period = motion.filter(|_| !debris.cells.is_empty()).map(|motion| motion.period);
        Ok(Verdict { period, ships: Some(ships), ..Verdict::new(Outcome::Settled, generation, population) })
    }
}
