//! Steps any rule that is given as a function, sharing nothing with the program.

use sim_test_support::Rng;

use crate::support::Sandbox;

/// The state of the cell so far east and south of the one that is stepped.
pub type Around<'a> = &'a dyn Fn(i32, i32) -> u8;

/// The cell that a place off the grid shows, as x and y.
pub type Join<'a> = &'a dyn Fn(i32, i32) -> Option<(i32, i32)>;

/// East and south, clockwise from north.
pub const RING: [(i32, i32); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

pub fn symbols(states: usize) -> &'static str {
    if states == 2 { "01" } else { &".ABCDEFGHIJKLMNOPQRSTUVWXYZabcde"[..states] }
}

pub fn count(at: Around, is_counted: impl Fn(u8) -> bool) -> usize {
    RING.iter().filter(|&&(x, y)| is_counted(at(x, y))).count()
}

pub fn step(matrix: &str, states: usize, join: Join, next: &dyn Fn(Around) -> u8) -> String {
    let (rows, symbols): (Vec<&[u8]>, _) = (matrix.lines().map(str::as_bytes).collect(), symbols(states));
    let (width, height) = (rows[0].len() as i32, rows.len() as i32);
    let state = |x: i32, y: i32| {
        let cell =
            if (0..width).contains(&x) && (0..height).contains(&y) { Some((x, y)) } else { join(x, y) };
        cell.map_or(0, |(x, y)| symbols.find(char::from(rows[y as usize][x as usize])).unwrap() as u8)
    };
    let cell =
        |x, y| char::from(symbols.as_bytes()[usize::from(next(&|east, south| state(x + east, y + south)))]);
    (0..height).map(|y| (0..width).map(|x| cell(x, y)).collect::<String>() + "\n").collect()
}

/// `sim` with `options` takes a random grid where `next` does, on one worker and on several.
#[track_caller]
pub fn assert_steps(
    options: &str,
    (rows, cols): (usize, usize),
    states: usize,
    join: Join,
    next: &dyn Fn(Around) -> u8,
) {
    let start = Rng::new(7).matrix(symbols(states), rows, cols);
    let expected = (0..3).fold(start.clone(), |matrix, _| step(&matrix, states, join, next));
    assert_ne!(expected, start);
    let sandbox = Sandbox::with_input(start);
    for workers in ["-p 1", "-p 3 --halo-depth 2", "-p 5 --transport pipe"] {
        let ran = sandbox.sim(&format!("-i in -o - --from matrix -g 3 {workers} {options}"));
        assert_eq!(ran.ok(), expected, "{options} {workers}");
    }
}

/// The same on a torus.
#[track_caller]
pub fn assert_rule(rule: &str, states: usize, next: &dyn Fn(Around) -> u8) {
    let torus = |x: i32, y: i32| Some((x.rem_euclid(70), y.rem_euclid(31)));
    assert_steps(&format!("--rule '{rule}' --edges wrap"), (31, 70), states, &torus, next);
}

/// Conway's Life, written as the table of all its 512 arrangements.
pub const LIFE_AS_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
