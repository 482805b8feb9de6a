//! Seeded random rules of every kind.

use std::convert::Infallible;

use sim_model::transition::{
    Case, CaseTable, Cell, Diagram, Neighborhood, RangeRule, RangeShape, StateSet, SumTable, Transition,
};

pub use sim_test_support::Rng;

fn random_weights(rng: &mut Rng, states: usize, heaviest: usize) -> Vec<i8> {
    let mut weights = vec![0];
    for _ in 1..states {
        weights.push((rng.below(2 * heaviest + 1) as i32 - heaviest as i32) as i8);
    }
    weights
}

fn table(window: Neighborhood, weights: &[i8], mut next: impl FnMut(u8, i32, i32) -> u8) -> Transition {
    let decide = |state, sum, outer| Ok::<_, Infallible>(next(state, sum, outer));
    Transition::Sum(SumTable::build(window, weights.to_vec(), decide).unwrap())
}

pub const FAMILIES: usize = 18;
pub const SHARED_QUESTIONS: usize = 8;
pub const TWO_CONDITIONS: usize = 14;
pub const BUILT_IN_COUNTS: usize = 15;
pub const RANGE: usize = 17;

/// A random rule from one of the families that the methods tell apart.
pub fn random_rule(family: usize, rng: &mut Rng) -> Transition {
    let small_window = [Neighborhood::Moore, Neighborhood::VonNeumann, Neighborhood::Hexagonal][rng.below(3)];
    let arbitrary = |window, weights: Vec<i8>, rng: &mut Rng| {
        table(window, &weights, |_, _, _| rng.below(weights.len()) as u8)
    };
    match family {
        0 => {
            table(Neighborhood::Moore, &[0, 1], |state, sum, _| u8::from(sum == 3 || state == 1 && sum == 2))
        }
        1 => arbitrary(small_window, vec![0, [1, 1, -2, 0][rng.below(4)]], rng),
        2 | 3 => {
            let weights = if family == 2 { [0, 1, 2, -1, -2] } else { [0, 1, 3, -1, -3] };
            let answers = rng.states(5, 5 * 16);
            table(Neighborhood::Moore, &weights, |state, sum, _| {
                answers[usize::from(state) * 16 + sum.rem_euclid(16) as usize]
            })
        }
        4 => arbitrary(
            Neighborhood::Moore,
            {
                let states = 3 + rng.below(6);
                random_weights(rng, states, 3)
            },
            rng,
        ),
        5 => {
            let states = [3, 4, 17, 129, 256][rng.below(5)];
            let weights: Vec<i8> = (0..states).map(|state| i8::from(state == 1)).collect();
            table(small_window, &weights, |state, _, _| match state {
                0 | 1 => state + rng.below(2) as u8,
                _ => ((usize::from(state) + 1) % states) as u8,
            })
        }
        6 => {
            let (a, b, heaviest) = [(2, 1, 3), (2, 1, 2), (1, 1, 5), (1, -2, 2), (4, 3, 1)][rng.below(5)];
            let (weights, answers) = ([0, 1, -1, heaviest, -heaviest], rng.states(5, 20));
            table(Neighborhood::FiveByFive, &weights, |state, sum, outer| {
                let tests = [sum % 3 == 0, (a * sum + b * outer) % 4 == 1, outer > 1, true];
                answers[usize::from(state) * 4 + tests.iter().position(|&holds| holds).unwrap()]
            })
        }
        7 => arbitrary(
            Neighborhood::FiveByFive,
            {
                let states = 2 + rng.below(2);
                random_weights(rng, states, 2)
            },
            rng,
        ),
        SHARED_QUESTIONS => {
            // Each state dies or picks one of two outcomes, by questions that the states share.
            let weights: [&[i8]; 7] = [
                &[0, 1, 2, -1, -2],
                &[0, 2, 1],
                &[0, -2, 1],
                &[0, 3, -3],
                &[0, 4, -4, 1, 3, -1],
                &[0, 8, 1],
                &[0, -8, -1],
            ];
            let weights = weights[rng.below(weights.len())];
            let (answers, outcomes) = (rng.states(256, 129), rng.states(weights.len(), 12));
            let asks = rng.states(8, 12);
            table(Neighborhood::Moore, weights, |state, sum, _| {
                let (answers, at) = (answers[(sum + 64) as usize], 2 * usize::from(state));
                let (dies, second) =
                    (answers >> asks[at] & 1 == state % 2, answers >> (asks[at + 1] % 4) & 1);
                if dies { 0 } else { outcomes[at + usize::from(second)] }
            })
        }
        10 => window_table(rng),
        11 => diagram(3 + rng.below(6), 2 + rng.below(5), rng),
        12 => diagram([1, 2, 17, 70, 256][rng.below(5)], 1 + rng.below(3), rng),
        13 => diagram(3 + rng.below(30), 40, rng),
        TWO_CONDITIONS => two_conditions(rng),
        BUILT_IN_COUNTS => {
            let lists = [["2468", "234"], ["2357", "246"], ["1357", "2357"], ["2468", "2357"]][rng.below(4)];
            table(Neighborhood::Moore, &[0, 1], |state, sum, _| {
                lists[usize::from(state)].contains(&sum.to_string()).into()
            })
        }
        16 => cases([2, 5, 256][rng.below(3)], [0, 3, 64, 150][rng.below(4)], rng),
        RANGE => range_rule([1, 2, 3, 5, 8][rng.below(5)], rng),
        _ => arbitrary(
            small_window,
            {
                let states = 1 + rng.below(40);
                random_weights(rng, states, 127)
            },
            rng,
        ),
    }
}

/// A 5x5 rule in which each state tests two thresholds or sets, each on `sum`, `outer` or one blend.
fn two_conditions(rng: &mut Rng) -> Transition {
    let (a, b, weights) = [
        (2, 1, &[0, 1, 3, -1, -3][..]),
        (1, 1, &[0, 5, -5]),
        (1, -2, &[0, 2, 1, -2]),
        (4, 3, &[0, -1]),
        (1, 1, &[0, 9, 2]),
    ][rng.below(5)];
    let (kinds, bounds) = (rng.states(9, 10), rng.states(21, 10));
    let (members, outcomes) = (rng.states(3, 10 * 41), rng.states(weights.len(), 15));
    table(Neighborhood::FiveByFive, weights, |state, sum, outer| {
        let holds = |&test: &usize| {
            let value = [sum, a * sum + b * outer, outer][usize::from(kinds[test] % 3)];
            match kinds[test] / 3 {
                0 => value < i32::from(bounds[test]) - 10,
                1 => value.rem_euclid(8) == i32::from(bounds[test] % 8),
                _ => value.abs() <= 20 && members[41 * test + (value + 20) as usize] == 0,
            }
        };
        let state = usize::from(state);
        outcomes[3 * state + [2 * state, 2 * state + 1].iter().position(holds).unwrap_or(2)]
    })
}

/// A MAP rule, with or without ageing.
fn window_table(rng: &mut Rng) -> Transition {
    let (states, lives) = ([2, 2, 3, 20, 256][rng.below(5)], rng.states(2, 512));
    let read = |&bits: &usize, cell, state: u8| match (cell, 2 * bits + usize::from(state == 1)) {
        (Cell::Centre, bits) if state <= 1 && lives[bits] == 1 => 1,
        (Cell::Centre, _) => (usize::from(state) + usize::from(state > 0)) % states,
        (_, bits) => bits,
    };
    Transition::Arrangement(Diagram::from_automaton(states, 0, read, |&next| next as u8).unwrap())
}

/// A random automaton with so many `memories`. It ignores some cells, and confuses some states.
fn diagram(states: usize, memories: usize, rng: &mut Rng) -> Transition {
    let classes = 1 + rng.below(states.min(12));
    let (class, ignored) = (rng.states(classes, states), rng.states(4, 8));
    let (moves, results) =
        (rng.states(memories, 8 * memories * classes), rng.states(states, memories * states));
    let read = |&memory: &u8, cell, state: u8| match (usize::from(memory), usize::from(state)) {
        (memory, state) if cell == Cell::Centre => results[memory * states + state],
        _ if ignored[cell as usize] == 0 => memory,
        (memory, state) => moves[(cell as usize * memories + memory) * classes + usize::from(class[state])],
    };
    Transition::Arrangement(Diagram::from_automaton(states, 0, read, |&next| next).unwrap())
}

/// Each case fits about one window in fifty.
fn cases(states: usize, count: usize, rng: &mut Rng) -> Transition {
    let case = |_| {
        let allowed = [(); 9].map(|()| StateSet::of((0..=255).filter(|_| rng.below(3) > 0)));
        Case { allowed, next: rng.below(states) as u8 }
    };
    Transition::Cases(CaseTable::new(states, (0..count).map(case).collect()))
}

/// A square, a diamond, a circle or a ragged shape, with short runs of counts all over.
pub fn range_rule(range: usize, rng: &mut Rng) -> Transition {
    let (r, kind) = (range as isize, rng.below(4));
    let ragged: Vec<isize> = (0..=2 * range).map(|_| rng.below(range + 1) as isize).collect();
    let holds = |y: isize, x: isize| {
        [true, x + y.abs() <= r, x * x + y * y <= r * r + r, x <= ragged[(y + r) as usize]][kind]
    };
    let shape = RangeShape::new(range, holds).unwrap();
    let cells = shape.cells() as usize;
    let [born, survives] = [(); 2].map(|()| {
        let starts = (0..1 + cells.min(60) / 4).map(|_| rng.below(cells + 1) as u32);
        starts.map(|start| start..=start + start % 2 + cells as u32 / 40).collect::<Vec<_>>()
    });
    let (states, counts_centre) = ([2, 2, 3, 256][rng.below(4)], rng.below(2) == 0);
    Transition::Range(RangeRule::new(shape, states, counts_centre, &born, &survives))
}
