//! Each family of Golly's rules steps as its definition says.

use super::model::{Around, LIFE_AS_MAP, RING, assert_rule, count};
use crate::support::{rows, run};

/// `2a` is a corner and the side next to it.
fn is_2a(at: Around) -> bool {
    let is_live = |place: usize| at(RING[place % 8].0, RING[place % 8].1) == 1;
    count(at, |state| state == 1) == 2 && (0..8).any(|place| is_live(place) && is_live(place + 1))
}

#[test]
fn hensel_letters_tell_arrangements_apart() {
    assert_rule("B2-a/S12", 2, &|at| match (at(0, 0), count(at, |state| state == 1)) {
        (0, live) => (live == 2 && !is_2a(at)).into(),
        (_, live) => (live == 1 || live == 2).into(),
    });
    assert_rule("1e/2a/4", 4, &|at| match at(0, 0) {
        0 => is_2a(at).into(),
        1 if count(at, |state| state == 1) == 1
            && [at(0, 1), at(1, 0), at(0, -1), at(-1, 0)].contains(&1) =>
        {
            1
        }
        state => (state + 1) % 4,
    });
}

#[test]
fn a_map_has_a_bit_for_each_arrangement() {
    assert_rule(LIFE_AS_MAP, 2, &|at| {
        matches!((at(0, 0), count(at, |state| state == 1)), (_, 3) | (1, 2)).into()
    });
    // Only the second half of the table is set, so the first cell of the index decides.
    assert_rule("MAPAAD//w", 2, &|at| at(0, -1));
    assert_rule("MAPAAAAAAAAAAD//////////w", 2, &|at| at(0, 1));
    assert_rule("MAPAAAAAAAAAAD//////////w/2", 2, &|at| at(-1, -1));
}

#[test]
fn a_wolfram_rule_draws_its_history_southwards() {
    let drawn = run(rows("0001000/0000000/0000000/0000000"), "--rule W30 -g 3").ok();
    assert_eq!(drawn, rows("0001000/0011100/0110010/1101111"));
}

#[test]
fn history_marks_where_life_has_been() {
    assert_rule("B36/S23History", 7, &|at| {
        let live = count(at, |state| state % 2 == 1);
        let (born, survives) =
            (live == 3 || live == 6, (live == 2 || live == 3) && count(at, |state| state == 6) == 0);

        let state = usize::from(at(0, 0));
        let lives = if state % 2 == 1 { survives } else { born };
        if lives { [1, 1, 1, 3, 3, 5, 6][state] } else { [0, 2, 2, 4, 4, 4, 6][state] }
    });
}

#[test]
fn in_super_a_child_takes_after_its_parents() {
    assert_rule("B1234/S23Super", 26, &|at| {
        let (state, has) = (at(0, 0), |wanted: u8| count(at, |state| state == wanted) > 0);
        let parents: Vec<u8> = (1..26).step_by(2).filter(|&state| has(state)).collect();
        let live = count(at, |state| state % 2 == 1);
        match (state, &parents[..]) {
            (6, _) => 6,
            (7 | 8 | 13.., _) if has(6) => 0,
            _ if state % 2 == 1 && (2..=3).contains(&live) && !has(6) => state,
            (5, _) => 4,
            (1 | 3 | 7 | 9 | 11, _) => state + 1,
            _ if state % 2 == 1 => 0,
            (14, _) if !(1..=4).contains(&live) => 0,
            (16, _) if live > 4 || live == 0 && has(14) => 14,
            (24, _) if live > 4 || live == 0 && (has(14) || has(18)) => 18,
            _ if !(1..=4).contains(&live) => {
                let turn =
                    [(18, 22), (20, 18), (22, 20)].into_iter().find(|&(from, to)| state == from && has(to));
                turn.map_or(state, |(_, to)| to)
            }
            (4 | 8, _) => state - 1,
            (_, &[only @ 9..=25] | &[3, only @ 13..=25] | &[7, only @ (9 | 11)]) => only,
            _ if ![1, 3, 5, 9, 11].into_iter().any(has) => 13,
            _ => 1,
        }
    });
}

#[test]
fn a_range_rule_counts_the_cells_of_its_shape() {
    let live = |at: Around, range: i32, holds: &dyn Fn(i32, i32) -> bool| {
        let square = (-range..=range).flat_map(|y| (-range..=range).map(move |x| (x, y)));
        square.filter(|&(x, y)| holds(x, y) && at(x, y) == 1).count()
    };
    for rule in ["R5,C0,M1,S50..62,B56..66,NM", "5,56,66,50,62", "r5,c2,s49-61,b56-66"] {
        assert_rule(rule, 2, &|at| {
            [56..=66, 50..=62][usize::from(at(0, 0))].contains(&live(at, 5, &|_, _| true)).into()
        });
    }
    type Shape<'a> = &'a dyn Fn(i32, i32) -> bool;
    let shapes: [(char, Shape); 4] = [
        ('N', &|x, y| x.abs() + y.abs() <= 3),
        ('C', &|x, y| x * x + y * y <= 12),
        ('2', &|x, y| x * x + y * y <= 9),
        ('+', &|x, y| x * y == 0),
    ];
    for (letter, holds) in shapes {
        assert_rule(&format!("R3,C3,S2,5-11,B4,7-9,12,N{letter}"), 3, &|at| match (
            at(0, 0),
            live(at, 3, &|x, y| (x, y) != (0, 0) && holds(x, y)),
        ) {
            (0, 4 | 7..=9 | 12) | (1, 2 | 5..=11) => 1,
            (state, _) => [0, 2, 0][usize::from(state)],
        });
    }
}

#[test]
fn in_von_neumanns_automaton_pulses_build_a_wire() {
    // `I` is an arrow that points east, `M` the same with a pulse, and `Y` a confluent cell.
    for (rule, start, generations, end) in [
        ("JvN29", "IIM..", 5, "IIII."),
        ("JvN29", "MMMM.", 4, "IIIIY"),
        ("Nobili32", "MYI..", 3, "IYM.."),
        ("Hutton32", "IIM..", 6, "IIII."),
    ] {
        assert_eq!(
            run(rows(start), &format!("--from matrix --rule {rule} -g {generations}")).ok(),
            rows(end),
            "{rule}"
        );
    }
}
