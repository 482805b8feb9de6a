//! The mistakes that don't lie in the rule's conditions, each with its words.

use std::collections::HashSet;
use std::sync::Arc;

use sim_io::format::Metadata;
use sim_model::transition::Neighborhood;
use sim_model::wording::count;
use sim_model::{Result, Topology};

use super::bands::{Sharing, Split};
use super::evidence::Observation;
use super::mistake::{CauseId, Mistake, Model, Variant};
use super::rulebook::Rulebook;
use super::stepping::{Beyond, Boundary, Entry, LostHalos, Seam, Stepping};

/// The most workers to assume for a file, and the most for the rarer mistakes.
const MOST_WORKERS: usize = 64;
const USUAL_WORKERS: usize = 16;

fn mistake(id: CauseId, words: impl Into<String>, model: Model) -> Mistake {
    Mistake { id, words: words.into(), model }
}

/// `None` unless the grid is bounded, and its edges are dead or wrap.
fn own_rim(seen: &Observation) -> Option<Boundary> {
    let topology = seen.problem.metadata().topology;
    Boundary::of(topology.as_bounded()).filter(|_| topology.is_bounded())
}

pub fn edges(seen: &Observation) -> Vec<Mistake> {
    let Metadata { rule, topology: own, .. } = seen.problem.metadata();
    if !own.is_bounded() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for other in [Topology::Dead, Topology::Wrap].into_iter().filter(|other| other != own) {
        let words = format!(
            "the other kind of edge: it is right for {} edges, and these are {}",
            other.name(),
            own.name()
        );
        let variant = Variant::new(rule.transition.clone(), other, None);
        found.push(mistake(CauseId::Edges, words, Model::Rule(Arc::new(variant))));
    }
    let Some(boundary) = own_rim(seen) else { return found };
    let mut add =
        |id, stepping, words: String| found.push(mistake(id, words, Model::Stepping(stepping, None)));
    let boundaries = |row_rim, col_rim| Stepping { row_rim, col_rim, ..Stepping::default() };
    for (stepping, wrapped, not) in [
        (
            boundaries(Boundary::NegativeIndex, Boundary::NegativeIndex),
            "top and left edges wrap",
            "bottom and right don't",
        ),
        (boundaries(Boundary::NegativeIndex, boundary), "top edge wraps", "bottom doesn't"),
        (boundaries(boundary, Boundary::NegativeIndex), "left edge wraps", "right doesn't"),
    ] {
        let words =
            format!("a negative index: in Python, -1 is the last one, so the {wrapped} and the {not}");
        add(CauseId::NegativeIndex, stepping, words);
    }
    let mut wrong_edges = |stepping, how| {
        add(CauseId::Edges, stepping, format!("the wrong edges: {how}, and these edges are {}", own.name()))
    };
    wrong_edges(
        boundaries(Boundary::Wrap, Boundary::Dead),
        "the top and bottom wrapped and the sides didn't",
    );
    wrong_edges(
        boundaries(Boundary::Dead, Boundary::Wrap),
        "the sides wrapped and the top and bottom didn't",
    );
    wrong_edges(
        Stepping::with(Boundary::Nearest),
        "a neighbour off the grid was taken from the nearest cell on it",
    );
    let words = "the outermost rows and columns were never stepped".into();
    add(CauseId::Edges, Stepping { skips_border: true, ..Stepping::with(boundary) }, words);
    found
}

pub fn swapped_sides(seen: &Observation) -> Vec<Mistake> {
    let Observation { actual, problem, .. } = seen;
    let swapped =
        |how, model| mistake(CauseId::Transposed, format!("rows and columns are swapped: {how}"), model);
    let mut found = Vec::new();
    if (actual.rows, actual.cols) == (problem.expected.cols, problem.expected.rows) {
        found.push(swapped("it is the right grid, transposed", Model::TransposedResult));
        if actual.rows != actual.cols && problem.metadata().topology.is_bounded() {
            found.push(swapped("the input was read with its width as its height", Model::SwappedSides));
        }
    }
    found
}

/// For the nearest generations that have this grid: a program may be off by so many, or always take so many.
pub fn generations(seen: &Observation) -> Result<Vec<Mistake>> {
    let (wanted, history) = (seen.problem.generations, seen.problem.history()?);
    let matches = || history.iter().filter(|(_, grid)| *grid == seen.fingerprint).map(|&(taken, _)| taken);
    let nearest = matches().map(|taken| taken.abs_diff(wanted)).min();
    let mut found = Vec::new();
    for taken in matches().filter(|taken| Some(taken.abs_diff(wanted)) == nearest) {
        let (how, after) = (if taken < wanted { "few" } else { "many" }, count(taken, "generation"));
        let words = format!("too {how} generations: it is the right grid after {after}, not {wanted}");
        for times in [1, 0, 2] {
            let plus = i128::from(taken) - i128::from(times) * i128::from(wanted);
            if times < 2 || plus == 0 {
                found.push(mistake(CauseId::Generations, &words, Model::Generations { times, plus }));
            }
        }
    }
    Ok(found)
}

/// The `splits` for the program's own `-p`, or else for each number of workers that gives other bands.
fn sharings(seen: &Observation, splits: &[Split]) -> Vec<Sharing> {
    let with = |assumed_workers, is_capped| {
        splits.iter().map(move |&split| Sharing { split, assumed_workers, is_capped })
    };
    if seen.workers.is_some() {
        return with(1, true).chain(with(1, false)).collect();
    }
    let (rows, mut known) = (seen.problem.start.rows, HashSet::new());
    let all = (2..=MOST_WORKERS.min(rows)).flat_map(|workers| with(workers, true));
    all.filter(|sharing| known.insert(sharing.bands(rows, None))).collect()
}

pub fn leftover_rows(seen: &Observation) -> Vec<Mistake> {
    let Some(boundary) = own_rim(seen) else { return Vec::new() };
    let (rows, mut known, mut found) = (seen.problem.start.rows, HashSet::from([0]), Vec::new());
    for sharing in sharings(seen, &[Split::ToNobody]) {
        let which = match (seen.workers, rows % sharing.assumed_workers) {
            (Some(_), _) => "the last rows % p rows".into(),
            (None, left) if known.insert(left) => format!("the last {}", count(left, "row")),
            (None, _) => continue,
        };
        let mut add = |fate, model| {
            let words =
                format!("leftover rows: rows / p rounds down, so no worker stepped {which}, which {fate}");
            found.push(mistake(CauseId::LeftoverRows, words, model));
        };
        if seen.actual.rows < rows {
            add("got lost", Model::DroppedRows(sharing));
        }
        for (clears_leftovers, fate) in [(false, "never changed"), (true, "came out dead")] {
            add(
                fate,
                Model::Stepping(Stepping { clears_leftovers, ..Stepping::with(boundary) }, Some(sharing)),
            );
        }
    }
    found
}

pub fn lost_halos(seen: &Observation) -> Vec<Mistake> {
    let Some(boundary) = own_rim(seen) else { return Vec::new() };
    let seams: &[Seam] = match (boundary, seen.workers) {
        (Boundary::Wrap, Some(_)) => &[Seam::Cut, Seam::CutBetweenBands, Seam::Whole],
        (Boundary::Wrap, None) => &[Seam::Cut, Seam::Whole],
        _ => &[Seam::Cut],
    };
    let mut found = Vec::new();
    for sharing in sharings(seen, &Split::COMPLETE) {
        let bands = match seen.workers {
            Some(_) => "the bands".into(),
            None => format!("the bands of {} workers", sharing.bands(seen.problem.start.rows, None).len()),
        };
        let mut add = |above, below, beyond, words: String| {
            for &seam in seams {
                let is_rare = above != below || seam == Seam::Whole;
                let stepping = Stepping {
                    lost_halos: Some(LostHalos { above, below, beyond, seam }),
                    ..Stepping::with(boundary)
                };
                if !is_rare || sharing.assumed_workers <= USUAL_WORKERS {
                    found.push(mistake(CauseId::Halo, &words, Model::Stepping(stepping, Some(sharing))));
                }
            }
        };
        let never = |saw| format!("{bands} never exchanged halos: each saw {saw} beyond its rows");
        for (beyond, saw) in
            [(Beyond::DeadCells, "dead cells"), (Beyond::StartingRows, "its neighbours' starting rows")]
        {
            add(true, true, beyond, never(saw));
            for (above, way, side) in [(true, "up", "above"), (false, "down", "below")] {
                add(
                    above,
                    !above,
                    beyond,
                    format!("halos only travelled {way} between {bands}: each saw {saw} {side} it"),
                );
            }
        }
        add(true, true, Beyond::OwnOtherEnd, never("its own other end"));
    }
    found
}

pub fn in_place(seen: &Observation) -> Vec<Mistake> {
    let Some(boundary) = own_rim(seen) else { return Vec::new() };
    let words =
        "updating in place: each cell saw neighbours that had already stepped; write into a second grid";
    // Each worker may have its own copy of the grid to spoil.
    let shared = if seen.workers.is_some() { sharings(seen, &Split::COMPLETE) } else { Vec::new() };
    let stepping = Stepping { in_place: true, ..Stepping::with(boundary) };
    let sharings = std::iter::once(None).chain(shared.into_iter().map(Some));
    sharings.map(|sharing| mistake(CauseId::InPlace, words, Model::Stepping(stepping, sharing))).collect()
}

/// Every wrong answer for `entry`.
pub fn wrong_entry(rulebook: &Rulebook, entry: Entry) -> Vec<Mistake> {
    let Some(table) = rulebook.metadata.rule.transition.as_sum() else { return Vec::new() };
    let (Entry { state, sum, outer }, label) = (entry, |state| rulebook.label(state));
    let right = table.next(state, sum, outer);
    let outer = if table.neighborhood() == Neighborhood::FiveByFive {
        format!(" and outer {outer:+}")
    } else {
        String::new()
    };
    let with = |next: u8| {
        let [state, became, right] = [state, next, right].map(label);
        let words = format!(
            "one wrong entry in the rule: `{state}` with sum {sum:+}{outer} became `{became}`, and the rule says `{right}`"
        );
        mistake(CauseId::RuleMistake, words, Model::Entry(entry, next))
    };
    table.each_state().filter(|&next| next != right).map(with).collect()
}
