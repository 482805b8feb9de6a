//! The model, against examples worked by hand.

use std::collections::BTreeSet;

use sim_model::EdgePair::{LeftAndRight, TopAndBottom};
use sim_model::transition::{Cell, Diagram, DiagramTooLarge, RangeRule, RangeShape, Transition};
use sim_model::{Reference, Topology};
use sim_worker::band::{Schedule, Shape, TimeBlocking};
use sim_worker::protocol::{receive, send};

use crate::rules::{FAMILIES, Rng, random_rule};

/// Each surface, as a grid of letters in the frame of cells that show around it.
const SURFACES: [(Topology, &str); 10] = [
    (Topology::Dead, "...... .abcd. .efgh. .ijkl. ......"),
    (Topology::Wrap, "lijkli dabcda hefghe lijkli dabcda"),
    (Topology::ShiftedTorus { shifted: TopAndBottom, shift: 1 }, "klijkl dabcda hefghe lijkli abcdab"),
    (Topology::ShiftedTorus { shifted: LeftAndRight, shift: -1 }, "dijkle habcdi lefgha dijkle habcdi"),
    (Topology::KleinBottle { twisted: TopAndBottom, shift: false }, "ilkjil dabcda hefghe lijkli adcbad"),
    (Topology::KleinBottle { twisted: TopAndBottom, shift: true }, "lkjilk dabcda hefghe lijkli dcbadc"),
    (Topology::KleinBottle { twisted: LeftAndRight, shift: false }, "dijkla labcdi hefghe dijkla labcdi"),
    (Topology::KleinBottle { twisted: LeftAndRight, shift: true }, "dijkla labcdi hefghe dijkla labcdi"),
    (Topology::CrossSurface, "alkjid labcdi hefghe dijkla idcbal"),
    (Topology::Sphere, "aadgc aabcg bdefh cghii gcfii"),
];

#[test]
fn each_surface_shows_the_right_cells_around_the_grid() {
    for (edges, drawing) in SURFACES {
        let cols = drawing.find(' ').unwrap() - 2;
        let letter = |row, col| match edges.locate(3, cols, row, col) {
            Some((row, col)) => char::from(b'a' + (row * cols + col) as u8),
            None => '.',
        };
        let rows: Vec<String> =
            (-1..=3).map(|row| (-1..=cols as isize).map(|col| letter(row, col)).collect()).collect();
        assert_eq!(rows.join(" "), drawing, "{edges:?}");
    }
}

#[test]
fn every_surface_reaches_a_worker() {
    for (edges, _) in SURFACES {
        let blocking = TimeBlocking { schedule: Schedule::Lockstep, halo_depth: 1, sweep: 1 };
        let mut frame = Vec::new();
        send(&mut frame, &Shape { rows: 3, cols: 3, edges, neighbours: [true; 2], blocking }, &[]).unwrap();
        assert_eq!(receive::<Shape>(&mut &frame[..], &mut Vec::new()).unwrap().edges, edges);
    }
}

#[test]
fn no_two_surfaces_are_described_alike() {
    let descriptions = SURFACES.map(|(edges, _)| edges.to_string());
    assert_eq!(descriptions[..3], ["dead", "wrap", "shifted-torus, top and bottom +1"]);
    assert_eq!(BTreeSet::from(descriptions).len(), SURFACES.len());
}

fn life_by_count() -> Diagram {
    let read = |&count: &u8, cell, state| match cell {
        Cell::Centre => u8::from(count == 3 || count == 2 && state == 1),
        _ => count + state,
    };
    Diagram::from_automaton(2, 0, read, |&next| next).unwrap()
}

#[test]
fn equal_functions_have_equal_diagrams() {
    let result = |&bits: &u16| u8::from((bits >> 1).count_ones() | u32::from(bits & 1) == 3);
    let by_bits = Diagram::from_automaton(2, 0, |&bits, _, state| 2 * bits + u16::from(state), result);
    assert_eq!(by_bits, Ok(life_by_count()));
    // Before the centre, all that matters is whether there were two neighbours, three, or neither.
    assert_eq!(life_by_count().level(Cell::Centre).len(), 3 * 2);
}

#[test]
fn life_is_the_same_as_a_sum_an_arrangement_and_a_range() {
    let mut rng = Rng::new(1);
    let moore = RangeShape::new(1, |_, _| true).unwrap();
    let kinds = [
        random_rule(0, &mut rng),
        Transition::Arrangement(life_by_count()),
        Transition::Range(RangeRule::new(moore, 2, true, &[3..=3], &[3..=4])),
    ];
    let cells = rng.states(2, 900);
    let next =
        |transition| Reference { transition, edges: Topology::Dead, rows: 30, cols: 30 }.update(&cells);
    assert_eq!(BTreeSet::from(kinds.each_ref().map(next)).len(), 1);
    assert_eq!(std::collections::HashSet::from(kinds.each_ref()).len(), 3);
}

#[test]
fn a_diagram_reads_its_cells_in_the_order_of_a_rule_tree() {
    for (cell, expected) in Cell::ORDER.into_iter().zip([0, 2, 6, 8, 1, 3, 5, 7, 4]) {
        let copy = |&kept: &u8, read, state| if read == cell { state } else { kept };
        let transition = &Transition::Arrangement(Diagram::from_automaton(9, 0, copy, |&kept| kept).unwrap());
        let reference = Reference { transition, edges: Topology::Dead, rows: 3, cols: 3 };
        assert_eq!(reference.next_state(&[0, 1, 2, 3, 4, 5, 6, 7, 8], 1, 1), expected);
    }
}

#[test]
fn an_automaton_that_remembers_too_much_is_an_error() {
    let start = (0u64, vec![0u128; 1 << 12]);
    let read = |(seen, ballast): &(u64, Vec<u128>), _, state| (3 * seen + u64::from(state), ballast.clone());
    assert_eq!(Diagram::from_automaton(3, start, read, |_| 0), Err(DiagramTooLarge));
}

#[test]
fn ranges_that_mean_the_same_are_equal() {
    let circle = RangeShape::new(2, |y, x| x * x + y * y <= 6).unwrap();
    assert_eq!((circle.half_widths(), circle.cells()), (&[1, 2, 2, 2, 1][..], 21));
    assert_eq!(
        RangeRule::new(circle.clone(), 2, true, &[5..=9, 0..=4, 6..=7, 21..=21], &[0..=0, 4..=u32::MAX]),
        RangeRule::new(circle, 2, false, &[0..=9], &[3..=20]),
    );
    assert_eq!([0, 501].map(|range| RangeShape::new(range, |_, _| true)), [None, None]);
}

#[test]
fn the_next_of_a_uniform_grid_is_the_reference_s() {
    let mut rng = Rng::new(2);
    for family in (0..FAMILIES).cycle().take(3 * FAMILIES) {
        let transition = &random_rule(family, &mut rng);
        let reference = Reference { transition, edges: Topology::Wrap, rows: 1, cols: 1 };
        for state in transition.each_state() {
            assert_eq!(reference.update(&[state]), [transition.next_of_uniform(state)]);
        }
    }
}
