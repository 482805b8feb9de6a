//! Guesses at the period and the motion of a source. Nothing here is trusted: the proof checks it all.

use std::cmp::Reverse;
use std::hash::{BuildHasher, Hasher};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use sim_model::Result;
use sim_model::grid::{Point, Sparse};

use crate::analyze::automaton::{Automaton, Generation, Shift};

/// The population is counted once in so many generations, so every period that is tried is a multiple of this.
/// It must be even, for a background that flashes. A glider needs a multiple of 4 anyway.
const STRIDE: u64 = 4;
/// The counts cover this share of the run so far. The proof couldn't succeed yet with a period that needs more.
const SHARE_OF_RUN: u64 = 3;
/// The most work that the counts may take, in tiles visited.
const COUNTING_BUDGET: u64 = 1 << 16;
/// At the end of a run they may take more, so that long periods are found too.
const LAST_COUNTING_BUDGET: u64 = 1 << 22;
const MOST_COUNTS: u64 = 1 << 15;
/// A landmark is what lies within so many cells of a live one.
const LANDMARK_RADIUS: i64 = 3;
/// How many motions are tried for one period, beside standing still.
const MOST_SHIFTS: usize = 8;

/// What decides how long a period is searched for.
#[derive(Clone, Copy)]
pub struct Effort {
    /// How many generations the run has taken so far.
    pub age: u64,
    /// Whether it ends here.
    pub is_last_chance: bool,
}

/// The shortest period in which the population always gains the same number of cells, from `now` on.
pub fn period_of_population(automaton: &Automaton, now: &Generation, effort: Effort) -> Result<Option<u64>> {
    let budget = if effort.is_last_chance { LAST_COUNTING_BUDGET } else { COUNTING_BUDGET };
    let affordable = budget / (now.cells.tiles().len() as u64 + 1);
    let counts = (effort.age / SHARE_OF_RUN / STRIDE).min(affordable).min(MOST_COUNTS);
    let mut rerun = automaton.rerun_from(now)?;
    let mut populations = Vec::new();
    for count in 0..counts {
        populations.push(rerun.population_at(now.number + count * STRIDE)?);
    }
    // A period must fit two and a half times, or it could hold by chance.
    let longest = populations.len() * 2 / 5;
    let strides = (1..=longest).find(|&strides| gains_steadily(&populations, strides));
    Ok(strides.map(|strides| strides as u64 * STRIDE))
}

/// Whether each of the `populations` lies midway between those that are so many `strides` before and after it.
fn gains_steadily(populations: &[u64], strides: usize) -> bool {
    if populations[strides] <= populations[0] {
        return false;
    }
    (strides..populations.len() - strides).all(|middle| {
        populations[middle - strides] + populations[middle + strides] == 2 * populations[middle]
    })
}

/// The small arrangements of cells that occur in a generation, by their hashes.
pub struct Landmarks(FxHashMap<u64, Occurrences>);

/// Where an arrangement is found first, in reading order, and how often in all.
struct Occurrences {
    first: Point,
    count: usize,
}

impl Landmarks {
    pub fn of(automaton: &Automaton, cells: &Sparse) -> Result<Landmarks> {
        let mut landmarks = FxHashMap::default();
        for run in cells.runs() {
            automaton.cancel.check()?;
            let hash = hash_around(cells, run.start);
            landmarks.entry(hash).or_insert(Occurrences { first: run.start, count: 0 }).count += 1;
        }
        Ok(Landmarks(landmarks))
    }

    /// The moves that the source may have made by the time of `later`, a `period` on. Standing still comes first.
    ///
    /// What is in the output becomes more common with each period, and what is only in the source doesn't. So
    /// each landmark that is as common as before votes for the move that it has made.
    pub fn likely_shifts(&self, later: &Landmarks, automaton: &Automaton, period: u64) -> Vec<Shift> {
        let mut votes = Vec::new();
        for (hash, before) in &self.0 {
            if let Some(after) = later.0.get(hash)
                && after.count == before.count
            {
                votes.push(Shift::between(before.first, after.first));
            }
        }
        votes.retain(|&shift| shift != Shift::NONE && automaton.allows(shift, period));
        let ranking =
            votes.into_iter().counts().into_iter().sorted_by_key(|&(shift, votes)| (Reverse(votes), shift));

        let mut shifts = vec![Shift::NONE];
        shifts.extend(ranking.take(MOST_SHIFTS).map(|(shift, _)| shift));
        shifts
    }
}

fn hash_around(cells: &Sparse, centre: Point) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    for south in -LANDMARK_RADIUS..=LANDMARK_RADIUS {
        for east in -LANDMARK_RADIUS..=LANDMARK_RADIUS {
            hasher.write_u8(cells.state(centre.moved(east, south)));
        }
    }
    hasher.finish()
}
