//! Every kernel that this CPU has, on every schedule, against the cell-by-cell reference.

use std::collections::BTreeSet;
use std::convert::Infallible;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use sim_worker::band::{Band, Shape};
use sim_worker::halo::Alone;
use sim_worker::kernel::{Isa, Kernel};
use sim_worker::pace::Pace;
use sim_worker::reference::Reference;
use sim_worker::table::{Edges, Table, Window};

struct Dice(ChaCha8Rng);

impl Dice {
    fn new(seed: u64) -> Dice {
        Dice(ChaCha8Rng::seed_from_u64(seed))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn states(&mut self, states: usize, count: usize) -> Vec<u8> {
        (0..count).map(|_| self.below(states) as u8).collect()
    }

    fn weights(&mut self, states: usize, heaviest: usize) -> Vec<i8> {
        let mut weight =
            |state| if state == 0 { 0 } else { self.below(2 * heaviest + 1) as i32 - heaviest as i32 };
        (0..states).map(|state| weight(state) as i8).collect()
    }
}

fn table(window: Window, weights: &[i8], mut next: impl FnMut(u8, i32, i32) -> u8) -> Table {
    Table::build(window, weights.to_vec(), |state, sum, outer| Ok::<_, Infallible>(next(state, sum, outer)))
        .unwrap()
}

const FAMILIES: usize = 10;

/// A random rule from one of the families that the recipes tell apart.
fn random_rule(family: usize, dice: &mut Dice) -> Table {
    let small_window = [Window::Moore, Window::VonNeumann, Window::Hexagonal][dice.below(3)];
    let arbitrary = |window, weights: Vec<i8>, dice: &mut Dice| {
        table(window, &weights, |_, _, _| dice.below(weights.len()) as u8)
    };
    match family {
        0 => table(Window::Moore, &[0, 1], |state, sum, _| u8::from(sum == 3 || state == 1 && sum == 2)),
        1 => arbitrary(small_window, vec![0, [1, 1, -2, 0][dice.below(4)]], dice),
        2 | 3 => {
            let weights = if family == 2 { [0, 1, 2, -1, -2] } else { [0, 1, 3, -1, -3] };
            let answers = dice.states(5, 5 * 16);
            table(Window::Moore, &weights, |state, sum, _| {
                answers[usize::from(state) * 16 + sum.rem_euclid(16) as usize]
            })
        }
        4 => arbitrary(
            Window::Moore,
            {
                let states = 3 + dice.below(6);
                dice.weights(states, 3)
            },
            dice,
        ),
        5 => {
            let states = [3, 4, 17, 129, 256][dice.below(5)];
            let weights: Vec<i8> = (0..states).map(|state| i8::from(state == 1)).collect();
            table(small_window, &weights, |state, _, _| match state {
                0 | 1 => state + dice.below(2) as u8,
                _ => ((usize::from(state) + 1) % states) as u8,
            })
        }
        6 => {
            let (a, b, heaviest) = [(2, 1, 3), (2, 1, 2), (1, 1, 5), (1, -2, 2), (4, 3, 1)][dice.below(5)];
            let (weights, answers) = ([0, 1, -1, heaviest, -heaviest], dice.states(5, 20));
            table(Window::FiveByFive, &weights, |state, sum, outer| {
                let tests = [sum % 3 == 0, (a * sum + b * outer) % 4 == 1, outer > 1, true];
                answers[usize::from(state) * 4 + tests.iter().position(|&holds| holds).unwrap()]
            })
        }
        7 => arbitrary(
            Window::FiveByFive,
            {
                let states = 2 + dice.below(2);
                dice.weights(states, 2)
            },
            dice,
        ),
        8 => {
            // Each state dies or picks one of two outcomes, by questions that the states share.
            let weights =
                [&[0, 1, 2, -1, -2][..], &[0, 2, 1], &[0, -2, 1], &[0, 4, -4, 1, 3, -1]][dice.below(4)];
            let (answers, outcomes) = (dice.states(256, 65), dice.states(weights.len(), 12));
            let asks = dice.states(8, 12);
            table(Window::Moore, weights, |state, sum, _| {
                let (answers, at) = (answers[(sum + 32) as usize], 2 * usize::from(state));
                let (dies, second) =
                    (answers >> asks[at] & 1 == state % 2, answers >> (asks[at + 1] % 4) & 1);
                if dies { 0 } else { outcomes[at + usize::from(second)] }
            })
        }
        _ => arbitrary(
            small_window,
            {
                let states = 1 + dice.below(40);
                dice.weights(states, 127)
            },
            dice,
        ),
    }
}

fn check(
    table: &Table,
    (rows, cols): (usize, usize),
    edges: Edges,
    halo_depth: usize,
    stretches: &[u64],
    dice: &mut Dice,
) {
    let mut start = dice.states(table.states(), rows * cols);
    if table.states() > 16 {
        // Otherwise a Generations rule would have next to no live cells.
        start.iter_mut().filter(|state| **state % 3 > 0).for_each(|state| *state %= 2);
    }
    // The extreme sums arise only where one state fills a whole window.
    for rows in start.chunks_mut(5 * cols).skip(1).step_by(2) {
        let common = dice.below(table.states()) as u8;
        rows.iter_mut().filter(|_| dice.below(8) > 0).for_each(|state| *state = common);
    }
    let reference = Reference { table, edges, rows, cols };
    let expected = (0..stretches.iter().sum()).fold(start.clone(), |cells, _: u64| reference.update(&cells));
    for isa in Isa::available() {
        let kernel = Kernel::new(table.clone(), isa).unwrap();
        let wraps = edges == Edges::Wrap;
        let pace = Pace::choose(table, rows, cols, wraps, halo_depth);
        let mut band = Band::new(&kernel, Shape { rows, cols, edges, neighbours: [wraps; 2], pace }).unwrap();
        band.set_states(&kernel, 0, &start);
        for &generations in stretches {
            band.step(&kernel, &mut Alone, generations, &mut |_| ()).unwrap();
        }
        let mut actual = vec![0; rows * cols];
        band.get_states(&kernel, 0, &mut actual);
        let wrong = actual.iter().zip(&expected).position(|(actual, expected)| actual != expected);
        assert_eq!(
            wrong.map(|at| (at / cols, at % cols)),
            None,
            "{isa:?} {} {rows}x{cols} {edges:?} {pace:?}",
            kernel.method()
        );
    }
}

fn widths() -> impl Strategy<Value = usize> {
    let around_a_vector =
        (select(&[8usize, 16, 32, 64, 128, 256, 512][..]), 0..5usize).prop_map(|(size, off)| size + off - 2);
    prop_oneof![1..20usize, around_a_vector, 1..300usize]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn small_grids_equal_the_reference(
        family in 0..FAMILIES,
        seed: u64,
        rows in prop_oneof![1..6usize, 1..80usize],
        cols in widths(),
        edges in select(&[Edges::Dead, Edges::Wrap][..]),
        halo_depth in prop_oneof![Just(1usize), 1..50usize],
        stretches in prop::collection::vec(0..36u64, 1..3),
    ) {
        let mut dice = Dice::new(seed);
        check(&random_rule(family, &mut dice), (rows, cols), edges, halo_depth, &stretches, &mut dice);
    }
}

#[test]
fn grids_wide_and_tall_enough_for_tiles_and_full_sweeps_equal_the_reference() {
    let mut dice = Dice::new(2);
    for (family, size) in [
        (0, (70, 11_003)),
        (1, (40, 12_288)),
        (2, (110, 2_500)),
        (6, (90, 1_536)),
        (0, (600, 2_100)),
        (5, (530, 300)),
    ] {
        for edges in [Edges::Dead, Edges::Wrap] {
            check(&random_rule(family, &mut dice), size, edges, 1, &[32, 3], &mut dice);
        }
    }
    check(&random_rule(2, &mut dice), (100, 8_200), Edges::Dead, 1, &[64], &mut dice);
}

#[test]
fn rules_whose_states_share_their_questions_equal_the_reference() {
    let mut dice = Dice::new(5);
    for _ in 0..300 {
        check(&random_rule(8, &mut dice), (60, 40), Edges::Dead, 1, &[1], &mut dice);
    }
}

#[test]
fn the_random_rules_reach_every_method() {
    for isa in Isa::available() {
        let mut dice = Dice::new(3);
        let method = |family| Kernel::new(random_rule(family % FAMILIES, &mut dice), isa).unwrap().method();
        let methods: BTreeSet<_> = (0..5 * FAMILIES).map(method).collect();
        let expected = match isa {
            Isa::Scalar => 3,
            Isa::Avx2 => 8,
            Isa::Avx512 | Isa::Neon => 7,
        };
        assert_eq!(methods.len(), expected, "{isa:?} {methods:?}");
    }
}

#[test]
fn a_letter_outside_the_alphabet_is_noticed_in_every_column() {
    // `a` and `R` have one hash, so that alphabet takes the long look-up.
    for (family, letters) in [(0, &b"01"[..]), (2, b".oOxX"), (2, b"aRbcd")] {
        for isa in Isa::available() {
            let kernel = Kernel::new(random_rule(family, &mut Dice::new(4)), isa).unwrap();
            let (alphabet, cols) = (kernel.alphabet(letters), 131);
            let pace = Pace::choose(kernel.table(), 1, cols, false, 1);
            let mut band =
                Band::new(&kernel, Shape { rows: 1, cols, edges: Edges::Dead, neighbours: [false; 2], pace })
                    .unwrap();
            for (col, letter) in (0..cols).flat_map(|col| (0..=255).map(move |letter| (col, letter))) {
                let mut row = vec![letters[1]; cols];
                row[col] = letter;
                assert_eq!(band.set_row(&kernel, &alphabet, 0, &row), letters.contains(&letter));
            }
        }
    }
}
