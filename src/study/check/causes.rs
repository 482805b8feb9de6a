//! Makes each well-known mistake on purpose, to see which of them gives someone's wrong grid.

use std::collections::HashSet;
use std::ops::Range;

use sim_worker::reference::Reference;
use sim_worker::table::{Edges, Table};

use super::Problem;
use crate::coordinator::even_bands;
use crate::engine::{self, Engine};
use crate::error::Result;
use crate::format::Space;
use crate::grid::Grid;
use crate::rule::builtin;
use crate::wording::count;

/// Cell updates beyond which a search that copies the grid every generation takes too long.
const SEARCH_BUDGET: u128 = 2_000_000_000;
/// Cell updates beyond which stepping cell by cell does.
const IN_PLACE_BUDGET: u128 = 120_000_000;
const MOST_BANDS: usize = 64;

pub struct Causes {
    pub found: Vec<String>,
    /// What the job was too large for.
    pub untried: Option<&'static str>,
}

/// What a band sees beyond its ends when no halo rows come.
#[derive(Clone, Copy)]
enum Beyond {
    DeadCells,
    StartingRows,
    OwnOtherEnd,
}

impl Problem<'_> {
    pub(super) fn causes(&self, actual: &Grid) -> Result<Causes> {
        let work =
            self.start.cells.len().max(self.expected.cells.len()) as u128 * u128::from(self.generations);
        let (can_search, can_step_in_place) = (work <= SEARCH_BUDGET, work <= IN_PLACE_BUDGET);
        let mut found = Vec::new();
        found.extend(self.other_generation(actual, can_search)?);
        found.extend(self.swapped_sides(actual)?);
        found.extend(self.other_rule(actual)?);
        if let Space::Bounded(edges) = self.scene.space
            && (actual.rows, actual.cols) == (self.start.rows, self.start.cols)
        {
            found.extend(self.other_edges(actual, edges)?);
            found.extend(can_step_in_place.then(|| self.in_place(actual, edges)).flatten());
            found.extend(if can_search { self.no_halos(actual, edges)? } else { None });
        }
        let untried = match (can_search, can_step_in_place) {
            (true, true) => None,
            (true, false) => Some("the job is too large to try updating in place"),
            (false, _) => Some(
                "the job is too large to try updating in place, missing halos, or generations more than 2 away",
            ),
        };
        Ok(Causes { found, untried })
    }

    fn gives(&self, actual: &Grid, table: &Table, space: Space, start: Grid) -> Result<bool> {
        Ok(same_cells(&engine::run(table, space, start, self.generations)?, actual))
    }

    fn other_edges(&self, actual: &Grid, edges: Edges) -> Result<Option<String>> {
        let other = if edges == Edges::Dead { Edges::Wrap } else { Edges::Dead };
        let matches =
            self.gives(actual, &self.scene.rule.table, Space::Bounded(other), self.start.clone())?;
        Ok(matches.then(|| {
            format!(
                "the other kind of edge: it is right for {} edges, and these are {}",
                other.name(),
                edges.name()
            )
        }))
    }

    fn other_generation(&self, actual: &Grid, can_search: bool) -> Result<Option<String>> {
        let (table, space, wanted) = (&self.scene.rule.table, self.scene.space, self.generations);
        let (first, last) = if can_search && wanted <= 10_000 {
            (0, 2 * wanted + 10)
        } else {
            (wanted.saturating_sub(2), wanted.saturating_add(2))
        };
        let (mut grid, mut matches) = (engine::run(table, space, self.start.clone(), first)?, Vec::new());
        for generation in first..=last {
            if generation != wanted && same_cells(&grid, actual) {
                matches.push(generation);
            }
            grid = engine::run(table, space, grid, 1)?;
        }
        // On the plane the same cells in another place are no matter of generations.
        let nearest = matches
            .into_iter()
            .filter(|_| !same_cells(&self.expected, actual))
            .min_by_key(|generation| generation.abs_diff(wanted));
        Ok(nearest.map(|generation| {
            let how = if generation < wanted { "few" } else { "many" };
            format!(
                "too {how} generations: it is the right grid after {}, not {wanted}",
                count(generation, "generation")
            )
        }))
    }

    fn swapped_sides(&self, actual: &Grid) -> Result<Option<String>> {
        let Grid { rows, cols, cells, .. } = &self.expected;
        let transposed = (0..*cols).flat_map(|col| (0..*rows).map(move |row| cells[row * cols + col]));
        if (actual.rows, actual.cols) == (*cols, *rows)
            && transposed.eq(actual.cells.iter().copied())
            && !same_cells(&self.expected, actual)
        {
            return Ok(Some("rows and columns are swapped: it is the right grid, transposed".into()));
        }
        let misread = Grid { rows: self.start.cols, cols: self.start.rows, ..self.start.clone() };
        let is_misread = rows != cols
            && self.scene.space != Space::Plane
            && self.gives(actual, &self.scene.rule.table, self.scene.space, misread)?;
        Ok(is_misread
            .then(|| "rows and columns are swapped: the input was read with its width as its height".into()))
    }

    fn other_rule(&self, actual: &Grid) -> Result<Option<String>> {
        let own = &self.scene.rule.table;
        for rule in builtin::all().filter(|rule| rule.table.states() == own.states() && rule.table != *own) {
            let own_edges = (self.scene.space != Space::Plane).then_some(Space::Bounded(rule.edges));
            for space in own_edges.into_iter().chain([self.scene.space]) {
                if self.gives(actual, &rule.table, space, self.start.clone())? {
                    return Ok(Some(format!(
                        "another term's rule: it is right for {}, with {} edges",
                        rule.name,
                        space.name()
                    )));
                }
            }
        }
        Ok(None)
    }

    fn in_place(&self, actual: &Grid, edges: Edges) -> Option<String> {
        let (table, Grid { rows, cols, mut cells, .. }) = (&self.scene.rule.table, self.start.clone());
        let reference = Reference { table, edges, rows, cols };
        for _ in 0..self.generations {
            for at in 0..cells.len() {
                let (sum, outer) = reference.neighbors(&cells, at / cols, at % cols);
                cells[at] = table.next(cells[at], sum, outer);
            }
        }
        (cells == actual.cells).then(|| "updating in place: each cell saw neighbours that had already stepped; write into a second grid".into())
    }

    fn no_halos(&self, actual: &Grid, edges: Edges) -> Result<Option<String>> {
        let mut tried = HashSet::new();
        let beyonds = [Beyond::DeadCells, Beyond::StartingRows, Beyond::OwnOtherEnd];
        let splits = [0, 1, 2, 3].into_iter().flat_map(|way| {
            (2..=MOST_BANDS.min(actual.rows)).map(move |workers| split(actual.rows, workers, way))
        });
        for bands in splits.filter(|bands| tried.insert(bands.clone())) {
            for &beyond in &beyonds[..if edges == Edges::Wrap { 3 } else { 2 }] {
                let mut misses = bands.iter().map(|band| {
                    self.band_alone(band.clone(), edges, beyond)
                        .map(|cells| cells != actual.cells[band.start * actual.cols..band.end * actual.cols])
                });
                if misses.find(|miss| !matches!(miss, Ok(false))).transpose()?.is_none() {
                    let saw = match beyond {
                        Beyond::DeadCells => "dead cells",
                        Beyond::StartingRows => "its neighbours' starting rows",
                        Beyond::OwnOtherEnd => "its own other end",
                    };
                    return Ok(Some(format!(
                        "the bands of {} workers never exchanged halos: each saw {saw} beyond its rows",
                        bands.len()
                    )));
                }
            }
        }
        Ok(None)
    }

    /// The cells of `band` at the end, if it never hears from its neighbours.
    fn band_alone(&self, band: Range<usize>, edges: Edges, beyond: Beyond) -> Result<Vec<u8>> {
        let (table, start) = (&self.scene.rule.table, &self.start);
        let halo = if matches!(beyond, Beyond::OwnOtherEnd) { 0 } else { table.window().radius() };
        let mut fixed = Grid::new(band.len() + 2 * halo, start.cols)?;
        for (place, row) in (band.start as isize - halo as isize..(band.end + halo) as isize).enumerate() {
            let is_own = (halo..halo + band.len()).contains(&place);
            let exists = edges == Edges::Wrap || (0..start.rows as isize).contains(&row);
            if is_own || exists && matches!(beyond, Beyond::StartingRows) {
                fixed.row_mut(place).copy_from_slice(start.row(row.rem_euclid(start.rows as isize) as usize));
            }
        }
        let own = halo * start.cols..(halo + band.len()) * start.cols;
        let (mut engine, mut stepped) = (Engine::new(table, edges, &fixed)?, fixed.clone());
        for _ in 0..self.generations {
            engine.step(1, &mut stepped)?;
            fixed.cells[own.clone()].copy_from_slice(&stepped.cells[own.clone()]);
            engine.set(&fixed);
        }
        Ok(fixed.cells[own].to_vec())
    }
}

fn same_cells(a: &Grid, b: &Grid) -> bool {
    (a.rows, a.cols) == (b.rows, b.cols) && a.cells == b.cells
}

/// One of the usual ways to share `rows` among `workers`.
fn split(rows: usize, workers: usize, way: usize) -> Vec<Range<usize>> {
    let start = |band: usize| match way {
        _ if band == workers => rows,
        1 => band * (rows / workers),
        2 => band * rows / workers,
        _ => rows.min(band * rows.div_ceil(workers)),
    };
    match way {
        0 => even_bands(rows, workers).collect(),
        _ => (0..workers).map(|band| start(band)..start(band + 1)).filter(|band| !band.is_empty()).collect(),
    }
}
