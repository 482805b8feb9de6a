//! A grid whose first step uses every entry of a rule's table that any grid can use, or as many as fit.

use std::collections::{BTreeMap, HashSet};

use sim_io::rule::Rule;
use sim_model::grid::Grid;
use sim_model::grid::random::{Odds, Rng};
use sim_model::transition::SumTable;
use sim_model::{Reference, Result, Topology, refuse};

/// A state, a sum and an outer sum.
type Entry = (u8, i32, i32);

pub struct Cover {
    pub grid: Grid,
    /// How many entries it meets, away from its edges.
    pub met: usize,
    /// How many any grid can meet.
    pub entries: usize,
}

impl Cover {
    /// Each entry has a block of cells to itself, so the edges don't matter.
    pub fn complete(rule: &Rule) -> Result<Cover> {
        let blocks = Blocks::of(rule)?;
        let (side, entries, (rows, cols)) = (blocks.side, blocks.entries(), blocks.complete_size());
        let (mut grid, across) = (Grid::new(rows, cols)?, cols / side);
        for (number, &entry) in entries.iter().enumerate() {
            blocks.put(entry, &mut grid, number / across * side, number % across * side);
        }
        Ok(Cover { grid, met: entries.len(), entries: entries.len() })
    }

    /// The complete one, unless it is longer than `side`.
    pub fn within(rule: &Rule, side: usize) -> Result<Cover> {
        let (rows, cols) = Blocks::of(rule)?.complete_size();
        if rows.max(cols) <= side { Cover::complete(rule) } else { Cover::sized(rule, side, side) }
    }

    /// The cells between the blocks' centres meet entries too, and those need no block.
    pub fn sized(rule: &Rule, rows: usize, cols: usize) -> Result<Cover> {
        let (blocks, mut rng) = (Blocks::of(rule)?, Rng::new(1));
        let (side, radius, table) = (blocks.side, blocks.side / 2, blocks.table);
        if rows.min(cols) < side {
            refuse!("--cover needs at least {side} rows and {side} columns for the rule {}", rule.name);
        }
        let mut grid = rng.grid(Odds::new(table.states(), None), rows, cols)?;
        let reference = Reference { transition: &rule.transition, edges: Topology::Dead, rows, cols };
        let mut met = HashSet::new();
        let meet = |met: &mut HashSet<Entry>, grid: &Grid, row: usize, col: usize| {
            let (sum, outer) = reference.sums(table, &grid.cells, row, col);
            met.insert((grid.row(row)[col], sum, outer));
        };
        let entries = blocks.most_telling_first(&mut rng);
        let mut waiting = entries.iter();
        'placing: for top in (0..=rows - side).step_by(side) {
            for left in (0..=cols - side).step_by(side) {
                let Some(&entry) = waiting.find(|entry| !met.contains(*entry)) else { break 'placing };
                blocks.put(entry, &mut grid, top, left);
                // These cells see only what no later block will change.
                for row in top.saturating_sub(radius).max(radius)..=top + radius {
                    (left.saturating_sub(radius).max(radius)..=left + radius)
                        .for_each(|col| meet(&mut met, &grid, row, col));
                }
            }
        }
        for row in radius..rows - radius {
            if met.len() < entries.len() {
                (radius..cols - radius).for_each(|col| meet(&mut met, &grid, row, col));
            }
        }
        Ok(Cover { grid, met: met.len(), entries: entries.len() })
    }
}

/// The squares of cells that give each entry.
struct Blocks<'a> {
    table: &'a SumTable,
    side: usize,
    /// For each sum and for each outer sum, a block, row after row, that has it and is otherwise dead.
    rings: [BTreeMap<i32, Vec<u8>>; 2],
}

impl Blocks<'_> {
    fn of(rule: &Rule) -> Result<Blocks<'_>> {
        let Some(table) = rule.transition.as_sum() else {
            refuse!("--cover is for rules that add their neighbours up")
        };
        let side = 2 * table.neighborhood().radius() + 1;
        let ring = |wanted: usize| {
            let mut block_for_sum = BTreeMap::from([(0, vec![0; side * side])]);
            for (row, col, _) in table.neighborhood().neighbours().filter(|&(_, _, ring)| ring == wanted) {
                for (sum, mut block) in block_for_sum.clone() {
                    for state in table.each_state() {
                        block[row * side + col] = state;
                        block_for_sum.entry(sum + table.weight(state)).or_insert_with(|| block.clone());
                    }
                }
            }
            block_for_sum
        };
        Ok(Blocks { table, side, rings: [0, 1].map(ring) })
    }

    fn entries(&self) -> Vec<Entry> {
        let [sums, outers] = &self.rings;
        let of_state =
            |state| sums.keys().flat_map(move |&sum| outers.keys().map(move |&outer| (state, sum, outer)));
        self.table.each_state().flat_map(of_state).collect()
    }

    fn complete_size(&self) -> (usize, usize) {
        let entries = self.table.states() * self.rings[0].len() * self.rings[1].len();
        let across = (entries - 1).isqrt() + 1;
        (self.side * entries.div_ceil(across), self.side * across)
    }

    /// Shuffled, and then led by those that show a state with a new sum or a new outer sum.
    fn most_telling_first(&self, rng: &mut Rng) -> Vec<Entry> {
        let (mut entries, mut shown) = (self.entries(), HashSet::new());
        (1..entries.len()).for_each(|last| entries.swap(last, rng.between(0, last)));
        let mut is_new =
            |(state, sum, outer): Entry| shown.insert((state, 0, sum)) | shown.insert((state, 1, outer));
        let (telling, others): (Vec<Entry>, Vec<Entry>) =
            entries.into_iter().partition(|&entry| is_new(entry));
        [telling, others].concat()
    }

    fn put(&self, (state, sum, outer): Entry, grid: &mut Grid, top: usize, left: usize) {
        let (side, inner, outer) = (self.side, &self.rings[0][&sum], &self.rings[1][&outer]);
        for at in 0..side * side {
            grid.row_mut(top + at / side)[left + at % side] = inner[at] | outer[at];
        }
        grid.row_mut(top + side / 2)[left + side / 2] = state;
    }
}
