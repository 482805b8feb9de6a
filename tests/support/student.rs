//! A student's solution for each term's rule, and the mistakes that it can make. `sim check` must name them.

use crate::Matrix;
use crate::oracle::{self, Edges, Sums, is_fibonacci, weight_of};

/// A mistake that a student can make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    /// The edges wrap if they should be dead, and the other way round.
    OtherEdges,
    /// As in Python, index -1 is the last row or column, while an index past the end is skipped.
    NegativeIndex,
    SkipsBorder,
    /// The run is one generation short.
    OneTooFew,
    /// A cell sees the new states of the cells that were stepped before it.
    InPlace,
    CountsItself,
    Transposes,
    OneIsPrime,
    TwoIsNotPrime,
    OneIsNoPowerOfTwo,
    /// The sum is used where the rule asks for its absolute value.
    LosesAbs,
    /// One threshold of the rule is off by one.
    OffByOne,
    /// This one entry of the table is wrong: the cell stays if it should change, and dies if it should stay.
    Entry {
        symbol: u8,
        sum: i32,
    },
    NoHalos {
        workers: usize,
    },
    /// The halos keep the rows of generation 0.
    StaleHalos {
        workers: usize,
    },
    HalosOnlyDown {
        workers: usize,
    },
    /// The rows that are left over when the grid is cut into equal bands are never stepped.
    LeftoverRows {
        workers: usize,
    },
    /// `sim check` doesn't know this mistake, so it must name no cause.
    ForgetsOneNeighbour,
    /// It doesn't know this one either.
    SkipsLastColumn,
}

/// The assignment of one term of the course.
#[derive(Clone, Copy)]
pub struct Term {
    /// What `--rule` calls its rule.
    pub name: &'static str,
    pub symbols: &'static str,
    /// How far a cell looks: 1 in a 3x3 rule, and 2 in a 5x5 rule.
    pub radius: isize,
    weights: &'static [i32],
    edges: Edges,
    next: fn(&Student, u8, Sums) -> u8,
}

pub const TERMS: [Term; 7] = [OX, FALL_2025, SPRING_2026, FALL_2023, SPRING_2024, FALL_2022, LIFE];

pub const OX: Term = Term {
    name: "ox",
    symbols: ".oOxX",
    radius: 1,
    weights: &[0, 1, 2, -1, -2],
    edges: Edges::Dead,
    next: |student, cell, Sums { sum, .. }| match cell {
        b'.' if student.is_prime(sum) => b'o',
        b'.' if student.is_prime(-sum) => b'x',
        b'o' if sum <= 0 => b'.',
        b'o' if sum >= 8 + student.threshold_error() => b'O',
        b'O' if student.is_power_of_two(sum) => b'.',
        b'O' if sum < 10 => b'o',
        b'x' if sum >= 1 => b'.',
        b'x' if sum <= -8 => b'X',
        b'X' if student.is_power_of_two(student.abs(sum)) => b'.',
        b'X' if sum > -10 => b'x',
        _ => cell,
    },
};

pub const FALL_2025: Term = Term {
    name: "cs3361-2025",
    symbols: ".oOxX",
    radius: 1,
    weights: &[0, 1, 3, -1, -3],
    edges: Edges::Wrap,
    next: |student, cell, Sums { sum, .. }| match cell {
        b'.' if student.is_power_of_two(sum) => b'o',
        b'.' if student.is_power_of_two(-sum) => b'x',
        b'o' if sum < 0 => b'.',
        b'o' if sum > 6 - student.threshold_error() => b'O',
        b'O' if is_fibonacci(sum) => b'.',
        b'O' if sum < 12 => b'o',
        b'x' if sum >= 1 => b'.',
        b'x' if sum < -6 => b'X',
        b'X' if student.is_prime(student.abs(sum)) => b'.',
        b'X' if sum > -12 => b'x',
        _ => cell,
    },
};

pub const SPRING_2026: Term = Term {
    name: "cs3361-spring2026",
    symbols: ".oOxX",
    radius: 2,
    weights: &[0, 1, 3, -1, -3],
    edges: Edges::Dead,
    next: |student, cell, Sums { sum, outer }| {
        let total = 2 * sum + outer;
        match cell {
            b'.' if student.is_prime(total) => b'o',
            b'.' if student.is_prime(-total) => b'x',
            b'o' if is_fibonacci(sum) => b'O',
            b'o' if total <= -student.threshold_error() => b'.',
            b'O' if student.is_power_of_two(total) => b'.',
            b'O' if outer < 2 => b'o',
            b'x' if sum < 0 && is_fibonacci(-sum) => b'X',
            b'x' if total >= 0 => b'.',
            b'X' if student.is_power_of_two(-total) => b'.',
            b'X' if outer > -2 => b'x',
            _ => cell,
        }
    },
};

const FALL_2023: Term = Term {
    name: "cs3361-fall2023",
    symbols: "abc",
    radius: 1,
    weights: &[0, 1, 2],
    edges: Edges::Dead,
    next: |student, cell, Sums { sum, .. }| {
        if student.is_prime(sum) {
            return cell;
        }
        let letters_on = if sum % 2 == 0 { 1 } else { 2 };
        b'a' + (cell - b'a' + letters_on) % 3
    },
};

pub const SPRING_2024: Term = Term {
    name: "cs3361-spring2024",
    symbols: ".O",
    radius: 1,
    weights: &[0, 1],
    edges: Edges::Wrap,
    next: |student, cell, Sums { sum, .. }| match cell {
        b'.' if sum > 0 && sum % 2 == 0 => b'O',
        b'O' if !student.is_prime(sum) => b'.',
        _ => cell,
    },
};

const FALL_2022: Term = Term {
    name: "cs3361-fall2022",
    symbols: "-+",
    radius: 1,
    weights: &[0, 1],
    edges: Edges::Wrap,
    next: |student, cell, Sums { sum, .. }| match cell {
        b'-' if student.is_prime(sum) => b'+',
        b'+' if ![2, 4, 6].contains(&sum) => b'-',
        _ => cell,
    },
};

const LIFE: Term = Term {
    name: "life",
    symbols: "01",
    radius: 1,
    weights: &[0, 1],
    edges: Edges::Dead,
    next: |student, cell, Sums { sum, .. }| match cell {
        b'0' if sum == 3 => b'1',
        b'1' if sum < 2 || sum > 3 + student.threshold_error() => b'0',
        _ => cell,
    },
};

/// A solution to the assignment of `term`, which is right but for its `slips`.
pub struct Student<'a> {
    pub term: Term,
    pub slips: &'a [Slip],
}

impl Student<'_> {
    /// What the solution writes for the grid `input` after so many `generations`.
    pub fn run(&self, input: &str, generations: u64) -> String {
        let start = Matrix::parse(input);
        let mut grid = start.clone();
        let generations = if self.makes(Slip::OneTooFew) { generations - 1 } else { generations };
        for _ in 0..generations {
            grid = self.step(&start, &grid);
        }
        if self.makes(Slip::Transposes) {
            grid = grid.transposed();
        }
        grid.to_string()
    }

    fn makes(&self, slip: Slip) -> bool {
        self.slips.contains(&slip)
    }

    /// The generation after `grid`. `start` is generation 0, which stale halos still show.
    fn step(&self, start: &Matrix, grid: &Matrix) -> Matrix {
        let border = usize::from(self.makes(Slip::SkipsBorder));
        let end_row = grid.rows() - border.max(self.leftover_rows(grid.rows()));
        let end_col = grid.cols() - border.max(usize::from(self.makes(Slip::SkipsLastColumn)));
        let mut next = grid.clone();
        for row in border..end_row {
            for col in border..end_col {
                let neighbours = if self.makes(Slip::InPlace) { &next } else { grid };
                let sums = self.sums(start, neighbours, row, col);
                next.set(row, col, self.next_symbol(grid.get(row, col), sums));
            }
        }
        next
    }

    /// How many of the last rows belong to no band.
    fn leftover_rows(&self, rows: usize) -> usize {
        for slip in self.slips {
            if let Slip::LeftoverRows { workers } = slip {
                return rows % workers;
            }
        }
        0
    }

    fn sums(&self, start: &Matrix, grid: &Matrix, row: usize, col: usize) -> Sums {
        let Term { radius, symbols, weights, .. } = self.term;
        let mut sums = Sums::default();
        for south in -radius..radius + 1 {
            let wanted_row = row as isize + south;
            let Some(source) = self.source(start, grid, row, wanted_row) else { continue };
            let Some(y) = self.locate(wanted_row, grid.rows()) else { continue };
            for east in -radius..radius + 1 {
                let Some(x) = self.locate(col as isize + east, grid.cols()) else { continue };
                let weight = weight_of(source.get(y, x), symbols, weights);
                match (south, east) {
                    (0, 0) if !self.makes(Slip::CountsItself) => {}
                    (1, 1) if self.makes(Slip::ForgetsOneNeighbour) => {}
                    (-1..=1, -1..=1) => sums.sum += weight,
                    _ => sums.outer += weight,
                }
            }
        }
        sums
    }

    /// The grid in which the worker that steps `row` finds `wanted_row`, if it finds that row at all.
    fn source<'a>(
        &self,
        start: &'a Matrix,
        grid: &'a Matrix,
        row: usize,
        wanted_row: isize,
    ) -> Option<&'a Matrix> {
        let is_halo = |workers| {
            band_of(wanted_row, grid.rows(), workers) != band_of(row as isize, grid.rows(), workers)
        };
        for &slip in self.slips {
            match slip {
                Slip::NoHalos { workers } if is_halo(workers) => return None,
                Slip::HalosOnlyDown { workers } if is_halo(workers) && wanted_row > row as isize => {
                    return None;
                }
                Slip::StaleHalos { workers } if is_halo(workers) => return Some(start),
                _ => {}
            }
        }
        Some(grid)
    }

    /// The row or column that the student reads for `index`, among `len` of them.
    fn locate(&self, index: isize, len: usize) -> Option<usize> {
        if (0..len as isize).contains(&index) {
            return Some(index as usize);
        }
        let wraps = if self.makes(Slip::NegativeIndex) {
            index < 0
        } else if self.makes(Slip::OtherEdges) {
            self.term.edges == Edges::Dead
        } else {
            self.term.edges == Edges::Wrap
        };
        if wraps { Edges::Wrap.locate(index, len) } else { None }
    }

    fn next_symbol(&self, cell: u8, sums: Sums) -> u8 {
        let next = (self.term.next)(self, cell, sums);
        if !self.makes(Slip::Entry { symbol: cell, sum: sums.sum }) {
            return next;
        }
        let dead = self.term.symbols.as_bytes()[0];
        if next == cell { dead } else { cell }
    }

    fn is_prime(&self, number: i32) -> bool {
        match number {
            1 => self.makes(Slip::OneIsPrime),
            2 => !self.makes(Slip::TwoIsNotPrime),
            _ => oracle::is_prime(number),
        }
    }

    fn is_power_of_two(&self, number: i32) -> bool {
        match number {
            1 => !self.makes(Slip::OneIsNoPowerOfTwo),
            _ => oracle::is_power_of_two(number),
        }
    }

    fn abs(&self, number: i32) -> i32 {
        if self.makes(Slip::LosesAbs) { number } else { number.abs() }
    }

    fn threshold_error(&self) -> i32 {
        if self.makes(Slip::OffByOne) { 1 } else { 0 }
    }
}

/// The band that holds `row`, if that is on the grid. The last band takes the leftover rows.
fn band_of(row: isize, rows: usize, workers: usize) -> Option<usize> {
    let row = Edges::Dead.locate(row, rows)?;
    let band_height = (rows / workers).max(1);
    Some((row / band_height).min(workers - 1))
}
