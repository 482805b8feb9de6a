//! Steps any rule that is given as a function, sharing nothing with the program.

use itertools::iproduct;
use sim_test_support::Rng;

use crate::support::Sandbox;

/// Conway's Life, written as the table of all its 512 arrangements.
pub const LIFE_AS_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

/// A rule: the next state of a cell, given what is around it.
pub type NextState<'a> = &'a dyn Fn(&Around) -> u8;

/// How the edges are joined: for the x and y of a place off the grid, those of the cell that it shows.
pub type Join<'a> = &'a dyn Fn(i32, i32) -> (i32, i32);

/// The symbols that `sim` gives to a rule of so many `states`.
pub fn symbols(states: usize) -> &'static str {
    if states == 2 { "01" } else { &".ABCDEFGHIJKLMNOPQRSTUVWXYZabcde"[..states] }
}

/// The size of a grid, and what lies beyond its edges.
pub struct Surface<'a> {
    pub width: i32,
    pub height: i32,
    pub join: Join<'a>,
}

impl Surface<'_> {
    /// The generation after `cells`, which are states, row after row.
    fn step(&self, cells: &[u8], next: NextState) -> Vec<u8> {
        let mut next_cells = Vec::new();
        for (y, x) in iproduct!(0..self.height, 0..self.width) {
            next_cells.push(next(&Around { surface: self, cells, x, y }));
        }
        next_cells
    }

    /// The matrix file of these `cells`.
    fn text(&self, cells: &[u8], states: usize) -> String {
        let symbols = symbols(states).as_bytes();
        let mut text = String::new();
        for row in cells.chunks(self.width as usize) {
            text.extend(row.iter().map(|&state| char::from(symbols[usize::from(state)])));
            text.push('\n');
        }
        text
    }
}

/// What the cell that is being stepped can see.
pub struct Around<'a> {
    surface: &'a Surface<'a>,
    cells: &'a [u8],
    x: i32,
    y: i32,
}

impl Around<'_> {
    /// The state of the cell that lies so far `east` and `south`.
    pub fn at(&self, east: i32, south: i32) -> u8 {
        let Surface { width, height, join } = *self.surface;
        let (mut x, mut y) = (self.x + east, self.y + south);
        if x < 0 || x >= width || y < 0 || y >= height {
            (x, y) = join(x, y);
        }
        self.cells[(y * width + x) as usize]
    }

    /// The state of the cell itself.
    pub fn centre(&self) -> u8 {
        self.at(0, 0)
    }

    /// The state of a neighbour. The places go clockwise from 0 in the north, and 8 is north again.
    pub fn neighbour(&self, place: usize) -> u8 {
        const RING: [(i32, i32); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
        let (east, south) = RING[place % 8];
        self.at(east, south)
    }

    /// How many of the eight neighbours have a state that `is_counted`.
    pub fn count(&self, is_counted: impl Fn(u8) -> bool) -> usize {
        (0..8).filter(|&place| is_counted(self.neighbour(place))).count()
    }

    /// How many of the eight neighbours are in the `wanted` state.
    pub fn count_of(&self, wanted: u8) -> usize {
        self.count(|state| state == wanted)
    }
}

/// Asserts that `sim` with `options` steps a random grid as `next` does, on one worker and on several.
#[track_caller]
pub fn assert_steps(options: &str, surface: &Surface, states: usize, next: NextState) {
    const GENERATIONS: usize = 3;
    let start = Rng::new(7).states(states, (surface.width * surface.height) as usize);
    let mut end = start.clone();
    for _ in 0..GENERATIONS {
        end = surface.step(&end, next);
    }
    assert_ne!(end, start);
    let sandbox = Sandbox::with_input(surface.text(&start, states));
    let expected = surface.text(&end, states);
    for workers in ["-p 1", "-p 3 --halo-depth 2", "-p 5 --transport pipe"] {
        let ran = sandbox.sim(&format!("-i in -o - --from matrix -g {GENERATIONS} {workers} {options}"));
        assert_eq!(ran.ok(), expected, "{options} {workers}");
    }
}

/// Asserts that `rule` steps a random torus as `next` does.
#[track_caller]
pub fn assert_rule(rule: &str, states: usize, next: NextState) {
    let width = 70;
    let height = 31;
    let torus = Surface { width, height, join: &|x, y| (x.rem_euclid(width), y.rem_euclid(height)) };
    assert_steps(&format!("--rule '{rule}' --edges wrap"), &torus, states, next);
}
