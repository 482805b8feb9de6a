//! Steps one row, from whichever rows it is shown.

use std::ops::Range;

use sim_model::transition::{SumTable, Transition};
use sim_model::{Reference, Topology};

use super::stepping::{Entry, Stepping};

/// The cone's rows at the start, before a generation and after it, and one dead row, each with margins.
pub struct Lines {
    pub states: Vec<u8>,
    pub weights: Vec<i8>,
    /// Where in a line each cell of its margins is, and the cell that it repeats.
    pub margins: Vec<(usize, usize)>,
}

impl Lines {
    pub fn fill_margins(&mut self, line: usize) {
        for &(margin, source) in &self.margins {
            self.states[line + margin] = self.states[line + source];
            self.weights[line + margin] = self.weights[line + source];
        }
    }
}

/// Steps the `cells` of one row into `line`, from the lines that it has `seen`.
pub fn step_by_reference(
    transition: &Transition,
    lines: &mut Lines,
    seen: &[usize],
    line: usize,
    cells: Range<usize>,
    stepping: &Stepping,
) {
    let (radius, side) = (transition.radius(), seen.len());
    let reference = Reference { transition, edges: Topology::Dead, rows: side, cols: side };
    let mut square = Vec::with_capacity(side * side);
    for cell in cells {
        square.clear();
        seen.iter().for_each(|seen| square.extend_from_slice(&lines.states[seen + cell - radius..][..side]));
        lines.states[line + cell] = reference.next_state(&square, radius, radius);
        if stepping.in_place {
            lines.fill_margins(line);
        }
    }
}

/// Steps rows by a table of sums, in loops that the compiler can vectorise.
pub struct Summer<'a> {
    table: &'a SumTable,
    /// Each neighbour's row and column in the square around a cell, and 1 if it counts towards `outer`.
    neighbours: Vec<(usize, usize, usize)>,
    totals: [Vec<i16>; 2],
}

impl<'a> Summer<'a> {
    pub fn new(table: &'a SumTable, width: usize) -> Summer<'a> {
        let neighbours = table.neighborhood().neighbours().collect();
        Summer { table, neighbours, totals: [vec![0; width], vec![0; width]] }
    }

    /// As [`step_by_reference`].
    pub fn step(
        &mut self,
        lines: &mut Lines,
        seen: &[usize],
        line: usize,
        cells: Range<usize>,
        stepping: &Stepping,
        meets: &mut impl FnMut(Entry),
    ) {
        let (table, radius) = (self.table, seen.len() / 2);
        self.totals.iter_mut().for_each(|totals| totals[cells.clone()].fill(0));
        // Neighbours in the line that is being written must be read as late as possible.
        let mut changing = Vec::new();
        for &(row, col, ring) in &self.neighbours {
            if seen[row] == line {
                changing.push((line + col, ring));
                continue;
            }
            let weights = &lines.weights[seen[row] + cells.start + col - radius..][..cells.len()];
            for (total, &weight) in self.totals[ring][cells.clone()].iter_mut().zip(weights) {
                *total = total.wrapping_add(weight.into());
            }
        }
        for cell in cells.clone() {
            let mut totals = [i32::from(self.totals[0][cell]), i32::from(self.totals[1][cell])];
            changing
                .iter()
                .for_each(|&(at, ring)| totals[ring] += i32::from(lines.weights[at + cell - radius]));
            let entry = Entry { state: lines.states[seen[radius] + cell], sum: totals[0], outer: totals[1] };
            meets(entry);
            let next = match stepping.wrong_entry {
                Some((wrong, next)) if wrong == entry => next,
                _ => table.next(entry.state, entry.sum, entry.outer),
            };
            lines.states[line + cell] = next;
            lines.weights[line + cell] = table.weights()[usize::from(next)];
            if stepping.in_place && cell < cells.start + radius {
                lines.fill_margins(line);
            }
        }
    }
}
