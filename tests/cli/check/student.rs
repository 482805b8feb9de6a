//! A student's solution for each term's rule, sharing nothing with the program, and the mistakes that it can make.

use crate::support::oracle::{Cells, parse, spell};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    OtherEdges,
    NegativeIndex,
    SkipsBorder,
    OneTooFew,
    InPlace,
    CountsItself,
    Transposes,
    OneIsPrime,
    TwoIsNotPrime,
    OneIsNoPowerOfTwo,
    LosesAbs,
    OffByOne,
    /// This state with this sum stays as it is, or else dies.
    Entry(u8, i32),
    /// With so many workers.
    NoHalos(usize),
    StaleHalos(usize),
    HalosOnlyDown(usize),
    LeftoverRows(usize),
    /// These two are on no list.
    ForgetsOneNeighbour,
    SkipsLastColumn,
}
use Slip::*;

impl Slip {
    /// The `cause_ids` that it should get, and a phrase of the cause.
    pub fn cause(self) -> Option<(&'static str, &'static str)> {
        Some(match self {
            OtherEdges => ("edges", "the other kind of edge"),
            NegativeIndex => ("negative-index", "top and left"),
            SkipsBorder => ("edges", "outermost"),
            OneTooFew => ("generations", "too few"),
            InPlace => ("in-place", "in place"),
            CountsItself => ("counts-itself", "counts itself"),
            Transposes => ("transposed", "transposed"),
            OneIsPrime => ("rule-mistake", "1 was counted as prime"),
            TwoIsNotPrime | OneIsNoPowerOfTwo | LosesAbs | OffByOne | Entry(..) => ("rule-mistake", "rule"),
            NoHalos(_) => ("halo", "never exchanged halos: each saw dead cells"),
            StaleHalos(_) => ("halo", "starting rows beyond"),
            HalosOnlyDown(_) => ("halo", "only travelled down"),
            LeftoverRows(_) => ("leftover-rows", "never changed"),
            ForgetsOneNeighbour | SkipsLastColumn => return None,
        })
    }
}

#[derive(Clone, Copy)]
pub struct Term {
    pub name: &'static str,
    pub symbols: &'static str,
    weights: &'static [i32],
    wraps: bool,
}

pub const TERMS: [Term; 7] = [
    Term { name: "ox", symbols: ".oOxX", weights: &[0, 1, 2, -1, -2], wraps: false },
    Term { name: "cs3361-2025", symbols: ".oOxX", weights: &[0, 1, 3, -1, -3], wraps: true },
    Term { name: "cs3361-spring2026", symbols: ".oOxX", weights: &[0, 1, 3, -1, -3], wraps: false },
    Term { name: "cs3361-fall2023", symbols: "abc", weights: &[0, 1, 2], wraps: false },
    Term { name: "cs3361-spring2024", symbols: ".O", weights: &[0, 1], wraps: true },
    Term { name: "cs3361-fall2022", symbols: "-+", weights: &[0, 1], wraps: true },
    Term { name: "life", symbols: "01", weights: &[0, 1], wraps: false },
];

pub struct Student<'a> {
    pub term: Term,
    pub slips: &'a [Slip],
}

impl Student<'_> {
    fn makes(&self, slip: Slip) -> bool {
        self.slips.contains(&slip)
    }

    fn next(&self, cell: u8, sum: i32, outer: i32) -> u8 {
        let prime = |n: i32| match n {
            1 => self.makes(OneIsPrime),
            2 => !self.makes(TwoIsNotPrime),
            _ => n > 2 && (2..n).all(|divisor| n % divisor != 0),
        };
        let power = |n: i32| n > 0 && n & (n - 1) == 0 && !(n == 1 && self.makes(OneIsNoPowerOfTwo));
        let fibonacci = |n| [0, 1, 2, 3, 5, 8, 13, 21].contains(&n);
        let (abs, off) =
            (if self.makes(LosesAbs) { sum } else { sum.abs() }, i32::from(self.makes(OffByOne)));
        let f = 2 * sum + outer;
        let cases: [(bool, u8); 2] = match (self.term.name.trim_start_matches("cs3361-"), cell) {
            ("ox", b'.') => [(prime(sum), b'o'), (prime(-sum), b'x')],
            ("ox", b'o') => [(sum <= 0, b'.'), (sum >= 8 + off, b'O')],
            ("ox", b'O') => [(power(sum), b'.'), (sum < 10, b'o')],
            ("ox", b'x') => [(sum >= 1, b'.'), (sum <= -8, b'X')],
            ("ox", _) => [(power(abs), b'.'), (sum > -10, b'x')],
            ("2025", b'.') => [(power(sum), b'o'), (power(-sum), b'x')],
            ("2025", b'o') => [(sum < 0, b'.'), (sum > 6 - off, b'O')],
            ("2025", b'O') => [(fibonacci(sum), b'.'), (sum < 12, b'o')],
            ("2025", b'x') => [(sum >= 1, b'.'), (sum < -6, b'X')],
            ("2025", _) => [(prime(abs), b'.'), (sum > -12, b'x')],
            ("spring2026", b'.') => [(prime(f), b'o'), (prime(-f), b'x')],
            ("spring2026", b'o') => [(fibonacci(sum), b'O'), (f <= -off, b'.')],
            ("spring2026", b'O') => [(power(f), b'.'), (outer < 2, b'o')],
            ("spring2026", b'x') => [(sum < 0 && fibonacci(-sum), b'X'), (f >= 0, b'.')],
            ("spring2026", _) => [(power(-f), b'.'), (outer > -2, b'x')],
            ("fall2023", _) => [(prime(sum), cell), (true, b'a' + (cell - b'a' + 1 + (sum % 2) as u8) % 3)],
            ("spring2024", b'.') => [(sum > 0 && sum % 2 == 0, b'O'); 2],
            ("spring2024", _) => [(!prime(sum), b'.'); 2],
            ("fall2022", b'-') => [(prime(sum), b'+'); 2],
            ("fall2022", _) => [(![2, 4, 6].contains(&sum), b'-'); 2],
            (_, b'0') => [(sum == 3, b'1'); 2],
            _ => [(sum < 2, b'0'), (sum > 3 + off, b'0')],
        };
        match cases.into_iter().find(|(holds, _)| *holds).map_or(cell, |(_, next)| next) {
            next if !self.makes(Entry(cell, sum)) => next,
            next if next == cell => self.term.symbols.as_bytes()[0],
            _ => cell,
        }
    }

    /// The grid from which `row` reads the row at `index`, if it finds one.
    fn source<'a>(&self, [start, now]: [&'a Cells; 2], row: usize, index: isize) -> Option<&'a Cells> {
        // The last band takes the leftover rows.
        let band = |index: isize, workers: usize| match index as usize {
            index if index < now.len() => Some((index / (now.len() / workers).max(1)).min(workers - 1)),
            _ => None,
        };
        let is_foreign = |workers| band(index, workers) != band(row as isize, workers);
        for &slip in self.slips {
            match slip {
                NoHalos(workers) if is_foreign(workers) => return None,
                HalosOnlyDown(workers) if is_foreign(workers) && index > row as isize => return None,
                StaleHalos(workers) if is_foreign(workers) => return Some(start),
                _ => {}
            }
        }
        Some(now)
    }

    pub fn run(&self, matrix: &str, generations: u64) -> String {
        let (start, mut now) = (parse(matrix), parse(matrix));
        let (rows, cols) = (start.len(), start[0].len());
        let mut weights = [0; 256];
        self.term
            .symbols
            .bytes()
            .zip(self.term.weights)
            .for_each(|(symbol, &weight)| weights[usize::from(symbol)] = weight);
        let reach: isize = if self.term.name.ends_with("2026") { 2 } else { 1 };
        let wraps = self.term.wraps != self.makes(OtherEdges);
        let [python, itself, in_place, forgets] =
            [NegativeIndex, CountsItself, InPlace, ForgetsOneNeighbour].map(|slip| self.makes(slip));
        let locate = |index: isize, len: usize| {
            let exists =
                if python { index < len as isize } else { wraps || (0..len as isize).contains(&index) };
            exists.then(|| index.rem_euclid(len as isize) as usize)
        };
        let border = usize::from(self.makes(SkipsBorder));
        let leftover = |slip: &Slip| if let LeftoverRows(workers) = slip { rows % workers } else { 0 };
        let stepped_rows = border..rows - border.max(self.slips.iter().map(leftover).sum());
        for _ in u64::from(self.makes(OneTooFew))..generations {
            let mut next = now.clone();
            for row in stepped_rows.clone() {
                for col in border..cols - border.max(self.makes(SkipsLastColumn).into()) {
                    let mut rings = [0; 3];
                    for south in -reach..=reach {
                        let index = row as isize + south;
                        let grid = self.source([&start, if in_place { &next } else { &now }], row, index);
                        let Some((grid, y)) = grid.zip(locate(index, rows)) else { continue };
                        for east in (-reach..=reach).filter(|&east| !forgets || (south, east) != (1, 1)) {
                            let weight = locate(col as isize + east, cols)
                                .map_or(0, |x| weights[usize::from(grid[y][x])]);
                            rings[south.abs().max(east.abs()) as usize] += weight;
                        }
                    }
                    next[row][col] =
                        self.next(now[row][col], rings[1] + i32::from(itself) * rings[0], rings[2]);
                }
            }
            now = next;
        }
        if self.makes(Transposes) {
            now = (0..cols).map(|col| now.iter().map(|row| row[col]).collect()).collect();
        }
        spell(&now)
    }
}
