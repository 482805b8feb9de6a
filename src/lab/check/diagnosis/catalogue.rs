//! The mistakes that don't lie in the rule's conditions, each with its words.
//!
//! Each public function lists the mistakes of one kind that could have given a `written` grid.

use std::collections::HashSet;
use std::sync::Arc;

use sim_io::format::Metadata;
use sim_model::EdgePair::{LeftAndRight, TopAndBottom};
use sim_model::wording::count;
use sim_model::{Result, Topology};

use super::evidence::WrittenGrid;
use super::hooks::{HaloSubstitute, Hooks, LostHalos, LostSides, TorusSeam, WrongEdges, WrongEntry};
use super::mistake::{CauseId, Mistake, Model, Variant};
use super::rulebook::Rulebook;
use super::sharing::{RowSplit, Sharing};
use crate::cover::TableEntry;

/// The most workers to assume for a file, whose `-p` isn't known.
const MOST_ASSUMED_WORKERS: usize = 64;
/// The most workers to assume for the rarer mistakes with halos.
const MOST_ASSUMED_WORKERS_IF_RARE: usize = 16;

/// The ways in which halos get lost.
const HALO_LOSSES: [(LostSides, HaloSubstitute); 7] = [
    (LostSides::Both, HaloSubstitute::DeadCells),
    (LostSides::Above, HaloSubstitute::DeadCells),
    (LostSides::Below, HaloSubstitute::DeadCells),
    (LostSides::Both, HaloSubstitute::StartingRows),
    (LostSides::Above, HaloSubstitute::StartingRows),
    (LostSides::Below, HaloSubstitute::StartingRows),
    (LostSides::Both, HaloSubstitute::OwnOtherEnd),
];

/// Mistakes in what lies beyond the grid.
pub fn edges(written: &WrittenGrid) -> Vec<Mistake> {
    let Metadata { rule, topology, .. } = written.problem.metadata();
    if !topology.is_bounded() {
        return Vec::new();
    }
    let right_edges = topology.name();
    let mut mistakes = Vec::new();
    for other in [Topology::Dead, Topology::Wrap] {
        if other != *topology {
            let other_edges = other.name();
            let words = format!(
                "the other kind of edge: it is right for {other_edges} edges, and these are {right_edges}"
            );
            let variant = Variant::new(rule.transition.clone(), other, None);
            mistakes.push(Mistake::new(CauseId::Edges, words, Model::Rule(Arc::new(variant))));
        }
    }

    let Some(faultless) = faultless_hooks(written) else { return mistakes };
    let model_of =
        |edges| Model::Hooked { hooks: Hooks { wrong_edges: Some(edges), ..faultless }, sharing: None };
    for (edges, effect) in [
        (WrongEdges::NegativeIndex, "the top and left edges wrap and the bottom and right don't"),
        (WrongEdges::NegativeIndexAt(TopAndBottom), "the top edge wraps and the bottom doesn't"),
        (WrongEdges::NegativeIndexAt(LeftAndRight), "the left edge wraps and the right doesn't"),
    ] {
        let words = format!("a negative index: in Python, -1 is the last one, so {effect}");
        mistakes.push(Mistake::new(CauseId::NegativeIndex, words, model_of(edges)));
    }
    for (edges, effect) in [
        (WrongEdges::WrapsOnly(TopAndBottom), "the top and bottom wrapped and the sides didn't"),
        (WrongEdges::WrapsOnly(LeftAndRight), "the sides wrapped and the top and bottom didn't"),
        (WrongEdges::NearestCell, "a neighbour off the grid was taken from the nearest cell on it"),
    ] {
        let words = format!("the wrong edges: {effect}, and these edges are {right_edges}");
        mistakes.push(Mistake::new(CauseId::Edges, words, model_of(edges)));
    }
    let model = Model::Hooked { hooks: Hooks { skips_border: true, ..faultless }, sharing: None };
    mistakes.push(Mistake::new(CauseId::Edges, "the outermost rows and columns were never stepped", model));
    mistakes
}

/// Rows taken for columns, in the output or in the input.
pub fn swapped_sides(written: &WrittenGrid) -> Vec<Mistake> {
    let WrittenGrid { actual, problem, .. } = written;
    if actual.rows != problem.expected.cols || actual.cols != problem.expected.rows {
        return Vec::new();
    }
    let words = "rows and columns are swapped: it is the right grid, transposed";
    let mut mistakes = vec![Mistake::new(CauseId::Transposed, words, Model::TransposedResult)];
    if actual.rows != actual.cols && problem.metadata().topology.is_bounded() {
        let words = "rows and columns are swapped: the input was read with its width as its height";
        mistakes.push(Mistake::new(CauseId::Transposed, words, Model::SwappedSides));
    }
    mistakes
}

/// Stopping at one of the nearest generations that have this grid.
pub fn generations(written: &WrittenGrid) -> Result<Vec<Mistake>> {
    let wanted = written.problem.generations;
    let mut matching = Vec::new();
    for item in written.problem.history()? {
        if item.fingerprint == written.fingerprint {
            matching.push(item.generation);
        }
    }
    let least_error = matching.iter().map(|taken| taken.abs_diff(wanted)).min();
    matching.retain(|taken| Some(taken.abs_diff(wanted)) == least_error);

    let mut mistakes = Vec::new();
    for taken in matching {
        let few_or_many = if taken < wanted { "few" } else { "many" };
        let after = count(taken, "generation");
        let words =
            format!("too {few_or_many} generations: it is the right grid after {after}, not {wanted}");
        // The program may always be off by so many, always take so many, or take each step twice.
        let off_by_some = Model::Generations { times: 1, plus: i128::from(taken) - i128::from(wanted) };
        let always_the_same = Model::Generations { times: 0, plus: taken.into() };
        mistakes.push(Mistake::new(CauseId::Generations, &words, off_by_some));
        mistakes.push(Mistake::new(CauseId::Generations, &words, always_the_same));
        if wanted.checked_mul(2) == Some(taken) {
            let twice = Model::Generations { times: 2, plus: 0 };
            mistakes.push(Mistake::new(CauseId::Generations, &words, twice));
        }
    }
    Ok(mistakes)
}

/// Giving the last `rows % p` rows to no worker.
pub fn leftover_rows(written: &WrittenGrid) -> Vec<Mistake> {
    let Some(faultless) = faultless_hooks(written) else { return Vec::new() };
    let rows = written.problem.start.rows;
    let mut tried_leftovers = HashSet::new();
    let mut mistakes = Vec::new();
    for sharing in sharings(written, &[RowSplit::ToNobody]) {
        let leftovers = rows % sharing.assumed_workers;
        let which_rows = if written.workers.is_some() {
            "the last rows % p rows".to_owned()
        } else if leftovers > 0 && tried_leftovers.insert(leftovers) {
            format!("the last {}", count(leftovers, "row"))
        } else {
            continue;
        };

        let sharing_with = |hooks| Model::Hooked { hooks, sharing: Some(sharing) };
        let mut fates = Vec::new();
        if written.actual.rows < rows {
            fates.push(("got lost", Model::DroppedRows(sharing)));
        }
        fates.push(("never changed", sharing_with(faultless)));
        fates.push(("came out dead", sharing_with(Hooks { clears_leftovers: true, ..faultless })));
        for (fate, model) in fates {
            let words = format!(
                "leftover rows: rows / p rounds down, so no worker stepped {which_rows}, which {fate}"
            );
            mistakes.push(Mistake::new(CauseId::LeftoverRows, words, model));
        }
    }
    mistakes
}

/// Bands that exchange no halos, or send them only one way.
pub fn lost_halos(written: &WrittenGrid) -> Vec<Mistake> {
    let Some(faultless) = faultless_hooks(written) else { return Vec::new() };
    let seams: &[TorusSeam] = match (faultless.topology, written.workers) {
        (Topology::Wrap, Some(_)) => &[TorusSeam::Cut, TorusSeam::CutBetweenBands, TorusSeam::Whole],
        (Topology::Wrap, None) => &[TorusSeam::Cut, TorusSeam::Whole],
        _ => &[TorusSeam::Cut],
    };
    let mut mistakes = Vec::new();
    for sharing in sharings(written, &RowSplit::COMPLETE) {
        let bands = match written.workers {
            Some(_) => "the bands".to_owned(),
            None => format!("the bands of {} workers", sharing.bands(written.problem.start.rows, None).len()),
        };
        for (sides, substitute) in HALO_LOSSES {
            let words = describe_lost_halos(&bands, sides, substitute);
            for &seam in seams {
                let is_rare = sides != LostSides::Both || seam == TorusSeam::Whole;
                if is_rare && sharing.assumed_workers > MOST_ASSUMED_WORKERS_IF_RARE {
                    continue;
                }
                let hooks = Hooks { lost_halos: Some(LostHalos { sides, substitute, seam }), ..faultless };
                let model = Model::Hooked { hooks, sharing: Some(sharing) };
                mistakes.push(Mistake::new(CauseId::Halo, &words, model));
            }
        }
    }
    mistakes
}

fn describe_lost_halos(bands: &str, sides: LostSides, substitute: HaloSubstitute) -> String {
    let substitute = match substitute {
        HaloSubstitute::DeadCells => "dead cells",
        HaloSubstitute::StartingRows => "its neighbours' starting rows",
        HaloSubstitute::OwnOtherEnd => "its own other end",
    };
    match sides {
        LostSides::Both => format!("{bands} never exchanged halos: each saw {substitute} beyond its rows"),
        LostSides::Above => {
            format!("halos only travelled up between {bands}: each saw {substitute} above it")
        }
        LostSides::Below => {
            format!("halos only travelled down between {bands}: each saw {substitute} below it")
        }
    }
}

/// Writing each new state into the grid that is being read.
pub fn in_place(written: &WrittenGrid) -> Vec<Mistake> {
    let Some(faultless) = faultless_hooks(written) else { return Vec::new() };
    let words =
        "updating in place: each cell saw neighbours that had already stepped; write into a second grid";
    let hooks = Hooks { in_place: true, ..faultless };
    let mut mistakes = vec![Mistake::new(CauseId::InPlace, words, Model::Hooked { hooks, sharing: None })];
    if written.workers.is_some() {
        // Each worker may have its own copy of the grid to spoil.
        for sharing in sharings(written, &RowSplit::COMPLETE) {
            let model = Model::Hooked { hooks, sharing: Some(sharing) };
            mistakes.push(Mistake::new(CauseId::InPlace, words, model));
        }
    }
    mistakes
}

/// Every wrong answer for one `entry` of the rule's table.
pub fn wrong_entries(rulebook: &Rulebook, entry: TableEntry) -> Vec<Mistake> {
    let Some(table) = rulebook.metadata.rule.transition.as_sum() else { return Vec::new() };
    let right_state = entry.next_state(table);
    let state = rulebook.label(entry.state);
    let sums = entry.describe_sums(table);
    let right = rulebook.label(right_state);
    let mut mistakes = Vec::new();
    for next_state in table.each_state().filter(|&next_state| next_state != right_state) {
        let wrong = rulebook.label(next_state);
        let words = format!(
            "one wrong entry in the rule: `{state}` with {sums} became `{wrong}`, and the rule says `{right}`"
        );
        let model = Model::Entry(WrongEntry { entry, next_state });
        mistakes.push(Mistake::new(CauseId::RuleMistake, words, model));
    }
    mistakes
}

fn faultless_hooks(written: &WrittenGrid) -> Option<Hooks> {
    Hooks::faultless(written.problem.metadata().topology)
}

/// The `splits` at the program's own `-p`. If that isn't known, it is the `splits` at each number of workers
/// that gives other bands.
fn sharings(written: &WrittenGrid, splits: &[RowSplit]) -> Vec<Sharing> {
    let mut sharings = Vec::new();
    if written.workers.is_some() {
        for is_capped in [true, false] {
            for &split in splits {
                sharings.push(Sharing { split, assumed_workers: 1, is_capped });
            }
        }
        return sharings;
    }
    let rows = written.problem.start.rows;
    let mut known_bands = HashSet::new();
    for assumed_workers in 2..=MOST_ASSUMED_WORKERS.min(rows) {
        for &split in splits {
            let sharing = Sharing { split, assumed_workers, is_capped: true };
            if known_bands.insert(sharing.bands(rows, None)) {
                sharings.push(sharing);
            }
        }
    }
    sharings
}
