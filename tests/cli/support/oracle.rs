//! Some rules written out a second time, sharing nothing with the program.

/// `ox`, for each state, over the sums -16 to -1, then 0, then 1 to 16.
pub const OX: [(char, [&str; 3]); 5] = [
    ('.', ["...x.x...x.x.xx.", ".", ".oo.o.o...o.o..."]),
    ('o', ["................", ".", "oooooooOOOOOOOOO"]),
    ('O', ["oooooooooooooooo", "o", "..o.ooo.oOOOOOO."]),
    ('x', ["XXXXXXXXXxxxxxxx", "x", "................"]),
    ('X', [".XXXXXXx.xxx.x..", "x", "..x.xxx.xxxxxxx."]),
];

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub name: &'static str,
    pub symbols: &'static str,
    pub weights: &'static [i32],
    pub next: fn(u8, i32, i32) -> u8,
}

pub const OX_RULE: Rule = Rule {
    name: "ox",
    symbols: ".oOxX",
    weights: &[0, 1, 2, -1, -2],
    next: |cell, sum, _| {
        OX.iter()
            .find(|row| row.0 as u8 == cell)
            .unwrap()
            .1
            .iter()
            .flat_map(|part| part.bytes())
            .nth((sum + 16) as usize)
            .unwrap()
    },
};

pub const LIFE: Rule = Rule {
    name: "life",
    symbols: "01",
    weights: &[0, 1],
    next: |cell, sum, _| b'0' + u8::from(sum == 3 || sum == 2 && cell == b'1'),
};

pub const FIVE_BY_FIVE: Rule = Rule {
    name: "cs3361-spring2026",
    symbols: ".oOxX",
    weights: &[0, 1, 3, -1, -3],
    next: |cell, sum, outer| {
        let prime = |n: i32| n > 1 && (2..n).all(|divisor| n % divisor != 0);
        let (power, fibonacci) =
            (|n| [1, 2, 4, 8, 16, 32, 64].contains(&n), |n| [0, 1, 2, 3, 5, 8, 13, 21].contains(&n));
        let f = 2 * sum + outer;
        match cell {
            b'.' if prime(f) => b'o',
            b'.' if prime(-f) => b'x',
            b'o' if fibonacci(sum) => b'O',
            b'o' if f <= 0 => b'.',
            b'O' if power(f) => b'.',
            b'O' if outer < 2 => b'o',
            b'x' if sum < 0 && fibonacci(-sum) => b'X',
            b'x' if f >= 0 => b'.',
            b'X' if power(-f) => b'.',
            b'X' if outer > -2 => b'x',
            _ => cell,
        }
    },
};

pub const RULES: [Rule; 5] = [
    OX_RULE,
    LIFE,
    FIVE_BY_FIVE,
    Rule {
        name: "B026/S15",
        next: |cell, sum, _| {
            b'0' + u8::from(if cell == b'0' { [0, 2, 6].contains(&sum) } else { [1, 5].contains(&sum) })
        },
        ..LIFE
    },
    Rule {
        name: "345/2/4",
        symbols: ".ABC",
        weights: &[0, 1, 0, 0],
        next: |cell, sum, _| match (cell, sum) {
            (b'.', 2) | (b'A', 3..=5) => b'A',
            (b'A' | b'B', _) => cell + 1,
            _ => b'.',
        },
    },
];

pub type Cells = Vec<Vec<u8>>;

pub fn parse(matrix: &str) -> Cells {
    matrix.lines().map(|line| line.as_bytes().to_vec()).collect()
}

pub fn spell(cells: &Cells) -> String {
    cells.iter().map(|row| String::from_utf8_lossy(row) + "\n").collect()
}

impl Rule {
    /// The `sum` and `outer` of a cell.
    pub fn sums(&self, cells: &Cells, row: usize, col: usize, wraps: bool) -> (i32, i32) {
        let (rows, cols) = (cells.len() as i32, cells[0].len() as i32);
        let reach = if self.name == FIVE_BY_FIVE.name { 2i32 } else { 1 };
        let mut rings = [0; 3];
        for (down, right) in
            (-reach..=reach).flat_map(|down| (-reach..=reach).map(move |right| (down, right)))
        {
            let (y, x) = (row as i32 + down, col as i32 + right);
            if wraps || (0..rows).contains(&y) && (0..cols).contains(&x) {
                let symbol = cells[y.rem_euclid(rows) as usize][x.rem_euclid(cols) as usize];
                rings[down.abs().max(right.abs()) as usize] +=
                    self.weights[self.symbols.bytes().position(|known| known == symbol).unwrap()];
            }
        }
        (rings[1], rings[2])
    }

    pub fn cell(&self, cells: &Cells, row: usize, col: usize, wraps: bool) -> u8 {
        let (sum, outer) = self.sums(cells, row, col, wraps);
        (self.next)(cells[row][col], sum, outer)
    }

    pub fn run(&self, matrix: &str, generations: u64, wraps: bool) -> String {
        let step = |cells: Cells, _| {
            (0..cells.len())
                .map(|row| (0..cells[0].len()).map(|col| self.cell(&cells, row, col, wraps)).collect())
                .collect()
        };
        spell(&(0..generations).fold(parse(matrix), step))
    }

    pub fn options(&self, generations: u64, wraps: bool) -> String {
        format!("--rule {} -g {generations} --edges {}", self.name, if wraps { "wrap" } else { "dead" })
    }
}
