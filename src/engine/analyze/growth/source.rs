//! Names a pattern for which the proof holds, and finds the shortest period of its source.
//!
//! The proof can't tell a stream's two ends apart: seen from its first glider, a gun flies off and leaves gliders
//! behind. So we also ask that each stream ends in mere output, which is ships, or debris at rest.

use itertools::{Itertools, iproduct};
use sim_model::Result;
use sim_model::grid::{Rect, Sparse};

use super::comparison::{Cell, Comparison, cells_in, list_cells};
use super::ends::End;
use crate::analyze::automaton::{Automaton, Generation, Shift};
use crate::analyze::clusters::{Envelope, add_runs};
use crate::analyze::fate::GrowthKind;
use crate::analyze::motion::{Motion, divisors};

/// The part of a gun or a puffer that makes the output.
#[derive(Clone, Copy)]
pub struct Source {
    pub kind: GrowthKind,
    pub motion: Motion,
}

impl Source {
    /// The source that `comparison` travels with, if it is one. `later` is the later generation of the two.
    pub fn identify(comparison: &Comparison, later: &Generation, ends: &[End]) -> Result<Option<Source>> {
        let Comparison { automaton, motion, .. } = *comparison;
        let mut trails = Vec::new();
        for end in ends.iter().filter(|end| end.has_stream) {
            if end.shift.then(motion.shift) == Shift::NONE {
                trails.push(end.surroundings);
            } else if !gains_ships(comparison, later, end)? {
                return Ok(None);
            }
        }

        let boxes: Vec<Rect> =
            ends.iter().map(|end| end.shift.then(motion.shift).applied_to(end.surroundings)).collect();
        let is_at_rest = motion.shift == Shift::NONE;
        let kind = if is_at_rest { GrowthKind::Gun } else { GrowthKind::Puffer };
        let source =
            if is_at_rest { &without_debris(automaton, later, motion.period, &boxes)? } else { later };
        let is_outside_boxes = |cell: Cell| !boxes.iter().any(|&rect| cell.is_in(rect));
        let shortest = shortest_motion(automaton, source, motion, &is_outside_boxes)?;

        // Debris repeats sooner than the puffer that makes it. A gun, seen from its gliders, doesn't.
        for trail in trails {
            let at_rest = Motion { period: motion.period, shift: Shift::NONE };
            let of_trail = shortest_motion(automaton, later, at_rest, &|cell| cell.is_in(trail))?;
            if of_trail.period >= shortest.period {
                return Ok(None);
            }
        }
        Ok(Some(Source { kind, motion: shortest }))
    }
}

/// Whether the cells that `end` has gained by generation `later` fly on by themselves, as fast as it does.
fn gains_ships(comparison: &Comparison, later: &Generation, end: &End) -> Result<bool> {
    let Comparison { automaton, motion, .. } = *comparison;
    let mut gained = Generation { number: later.number, cells: Sparse::new() };
    for cell in cells_in(&comparison.gained, end.changes) {
        // A ship may share a cell with one that was there before, so the cells that touch it are taken too.
        for (east, south) in iproduct!(-1..=1, -1..=1) {
            let at = cell.at.moved(motion.shift.east + east, motion.shift.south + south);
            gained.cells.set_run(at, 1, later.cells.state(at))?;
        }
    }
    let flown = automaton.rerun_from(&gained)?.generation_at(later.number + motion.period)?;
    Ok(automaton.repetition(&gained, &flown) == Some(end.shift.then(motion.shift)))
}

/// A gun without the objects beside it that take no part, and whose periods would hide its own. What remains is the
/// clusters that reach the `boxes` of the ends.
fn without_debris(
    automaton: &Automaton,
    gun: &Generation,
    period: u64,
    boxes: &[Rect],
) -> Result<Generation> {
    let mut envelope = Envelope::new(automaton);
    let mut rerun = automaton.rerun_from(gun)?;
    for generation in gun.number..=gun.number + period {
        envelope.add(&rerun.generation_at(generation)?.cells);
    }
    let mut working_parts = Generation { number: gun.number, cells: Sparse::new() };
    for cluster in envelope.clusters().split(&gun.cells) {
        let reaches = |rect: &Rect| {
            cluster
                .iter()
                .any(|run| !rect.intersection(Rect { origin: run.start, rows: 1, cols: run.len }).is_empty())
        };
        if boxes.iter().any(reaches) {
            add_runs(&mut working_parts.cells, &cluster)?;
        }
    }
    Ok(working_parts)
}

/// The shortest part of `motion` after which the cells that are selected from `start` have come back.
fn shortest_motion(
    automaton: &Automaton,
    start: &Generation,
    motion: Motion,
    is_selected: &dyn Fn(Cell) -> bool,
) -> Result<Motion> {
    let select =
        |cells: &Sparse| list_cells(cells).into_iter().filter(|&cell| is_selected(cell)).collect_vec();
    let expected = select(&start.cells);
    let mut rerun = automaton.rerun_from(start)?;
    for period in divisors(motion.period) {
        let generation = start.number + period;
        let parts = (motion.period / period) as i64;
        let is_whole_move = motion.shift.east % parts == 0 && motion.shift.south % parts == 0;
        let is_in_phase = automaton.background_phase(generation) == automaton.background_phase(start.number);
        if is_whole_move && is_in_phase {
            let shift = motion.shift_after(period);
            let moved_back = rerun.generation_at(generation)?.cells.moved(-shift.east, -shift.south)?;
            if select(&moved_back) == expected {
                return Ok(Motion { period, shift });
            }
        }
    }
    Ok(motion)
}
