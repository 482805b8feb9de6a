//! Every kernel that this CPU has, on every schedule, against the cell-by-cell reference.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sim_kernel::{Isa, Kernel};
use sim_model::transition::{RangeRule, RangeShape, Transition};
use sim_model::{EdgePair, Reference, Topology};
use sim_worker::band::Schedule;

use crate::harness::Run;
use crate::rules::{
    BUILT_IN_COUNTS, FAMILIES, RANGE, Rng, SHARED_QUESTIONS, TWO_CONDITIONS, random_rule, range_rule,
};

fn widths() -> impl Strategy<Value = usize> {
    let around_a_vector =
        (select(&[8usize, 16, 32, 64, 128, 256, 512][..]), 0..5usize).prop_map(|(size, off)| size + off - 2);
    prop_oneof![1..20usize, around_a_vector, 1..300usize]
}

fn twisted_edges() -> impl Strategy<Value = Topology> {
    let pair = || select(&[EdgePair::TopAndBottom, EdgePair::LeftAndRight][..]);
    prop_oneof![
        2 => (pair(), -400..400i64).prop_map(|(shifted, shift)| Topology::ShiftedTorus { shifted, shift }),
        2 => (pair(), any::<bool>()).prop_map(|(twisted, shift)| Topology::KleinBottle { twisted, shift }),
        1 => Just(Topology::CrossSurface),
        1 => Just(Topology::Sphere),
    ]
}

proptest! {
    // `PROPTEST_CASES` sets how many.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn small_grids_equal_the_reference(
        family in 0..RANGE,
        seed: u64,
        rows in prop_oneof![1..6usize, 1..80usize],
        cols in widths(),
        edges in select(&[Topology::Dead, Topology::Wrap][..]),
        halo_depth in prop_oneof![Just(1usize), 1..50usize],
        stretches in prop::collection::vec(0..36u64, 1..3),
    ) {
        let mut rng = Rng::new(seed);
        Run { rows, cols, edges, bands: 1, halo_depth, stretches: &stretches }
            .check(&random_rule(family, &mut rng), &mut rng);
    }

    #[test]
    fn small_grids_in_several_bands_equal_the_reference(
        family in 0..RANGE,
        seed: u64,
        (rows, cols, bands) in (2..50usize, widths(), 2..6usize),
        edges in select(&[Topology::Dead, Topology::Wrap][..]),
        halo_depth in prop_oneof![Just(1usize), 1..12usize],
        stretches in prop::collection::vec(0..12u64, 1..3),
    ) {
        let mut rng = Rng::new(seed);
        Run { rows, cols, edges, bands, halo_depth, stretches: &stretches }
            .check(&random_rule(family, &mut rng), &mut rng);
    }

    #[test]
    fn small_grids_with_a_range_equal_the_reference(
        seed: u64,
        (rows, cols, bands) in (prop_oneof![1..6usize, 1..40usize], 1..140usize, 1..4usize),
        edges in select(&[Topology::Dead, Topology::Wrap][..]),
        halo_depth in 1..4usize,
        generations in 1..6u64,
    ) {
        let mut rng = Rng::new(seed);
        Run { rows, cols, edges, bands, halo_depth, stretches: &[generations] }
            .check(&random_rule(RANGE, &mut rng), &mut rng);
    }

    #[test]
    fn small_grids_with_twisted_edges_equal_the_reference(
        family in select(&[0usize, 1, 2, 5, 10, 10, 11, 13][..]),
        seed: u64,
        (rows, cols, bands) in (prop_oneof![1..4usize, 1..40usize], widths(), 1..4usize),
        edges in twisted_edges(),
        halo_depth in 1..4usize,
        generations in 1..6u64,
    ) {
        let (mut rng, cols) = (Rng::new(seed), if edges == Topology::Sphere { rows } else { cols });
        Run { rows, cols, edges, bands, halo_depth, stretches: &[generations, 1] }
            .check(&random_rule(family, &mut rng), &mut rng);
    }
}

#[test]
fn grids_wide_and_tall_enough_for_tiles_and_full_sweeps_equal_the_reference() {
    let mut rng = Rng::new(2);
    for (family, size) in [
        (0, (70, 11_003)),
        (1, (40, 12_288)),
        (2, (110, 2_500)),
        (6, (90, 1_536)),
        (0, (600, 2_100)),
        (5, (530, 300)),
        (10, (40, 1_400)),
    ] {
        for edges in [Topology::Dead, Topology::Wrap] {
            Run::in_one_band(size, edges, &[32, 3]).check(&random_rule(family, &mut rng), &mut rng);
        }
    }
    Run::in_one_band((100, 8_200), Topology::Dead, &[64]).check(&random_rule(2, &mut rng), &mut rng);
}

#[test]
fn each_stencil_steps_a_few_rows_of_several_tiles() {
    let mut rng = Rng::new(11);
    for (family, cols) in [
        (0, 10_752),
        (1, 10_300),
        (2, 1_342),
        (5, 1_344),
        (6, 1_290),
        (10, 1_342),
        (11, 1_300),
        (13, 1_342),
        (TWO_CONDITIONS, 1_342),
    ] {
        for edges in [Topology::Dead, Topology::Wrap] {
            Run::in_one_band((5, cols), edges, &[3]).check(&random_rule(family, &mut rng), &mut rng);
        }
    }
}

#[test]
fn strips_that_nearly_meet_equal_the_reference() {
    let mut rng = Rng::new(13);
    for (family, rows, halo_depth) in [2, 6]
        .into_iter()
        .flat_map(|family| (1..22).flat_map(move |rows| [1, 2, 3, 5].map(|depth| (family, rows, depth))))
    {
        Run { halo_depth, ..Run::in_one_band((rows, 9), Topology::Wrap, &[11, 10]) }
            .check(&random_rule(family, &mut rng), &mut rng);
    }
}

#[test]
fn rules_whose_states_share_their_questions_equal_the_reference() {
    let mut rng = Rng::new(5);
    for _ in 0..300 {
        Run::in_one_band((60, 40), Topology::Dead, &[1])
            .check(&random_rule(SHARED_QUESTIONS, &mut rng), &mut rng);
    }
}

#[test]
fn rules_of_two_conditions_and_compiled_tables_equal_the_reference() {
    let mut rng = Rng::new(12);
    for family in [TWO_CONDITIONS, BUILT_IN_COUNTS].repeat(40) {
        Run::in_one_band((60, 70), Topology::Dead, &[1]).check(&random_rule(family, &mut rng), &mut rng);
    }
}

#[test]
fn the_random_rules_reach_every_method() {
    for isa in Isa::available() {
        let mut rng = Rng::new(3);
        let method = |family| Kernel::new(random_rule(family % FAMILIES, &mut rng), isa).unwrap().method();
        let methods: BTreeSet<_> = (0..5 * FAMILIES).map(method).collect();
        let expected = match isa {
            Isa::Scalar => 6,
            Isa::Avx2 => 14,
            Isa::Avx512 | Isa::Neon => 12,
        };
        assert_eq!(methods.len(), expected, "{isa:?} {methods:?}");
    }
}

#[test]
fn a_range_crosses_the_tiles_of_a_wide_row() {
    let mut rng = Rng::new(6);
    for (cols, edges) in [(4_097, Topology::Dead), (8_200, Topology::Dead), (4_100, Topology::Wrap)] {
        Run::in_one_band((9, cols), edges, &[2]).check(&range_rule(4, &mut rng), &mut rng);
    }
}

#[test]
fn shapes_of_many_rectangles_and_large_counts_equal_the_reference() {
    let mut rng = Rng::new(7);
    for (range, size) in [(40, (20, 50)), (70, (12, 30)), (130, (5, 20)), (500, (2, 3))] {
        for edges in [Topology::Dead, Topology::Wrap, Topology::Wrap] {
            Run::in_one_band(size, edges, &[1]).check(&range_rule(range, &mut rng), &mut rng);
        }
    }
}

/// Counts take one, two or four bytes, and a full shape has the largest.
#[test]
fn a_full_shape_is_counted_exactly() {
    for (range, is_square) in
        [7, 8, 127, 128, 180, 181, 500].into_iter().flat_map(|range| [(range, true), (range, false)])
    {
        let shape = RangeShape::new(range, |y, x| is_square || x + y.abs() <= range as isize).unwrap();
        let all = shape.cells();
        for (count, expected) in [(all, 1), (all - 1, 0), (all % 256, u8::from(all < 256))] {
            let rule = &Transition::Range(RangeRule::new(shape.clone(), 2, true, &[], &[count..=count]));
            let run = Run::in_one_band((2, 3), Topology::Wrap, &[1]);
            let kernel = Kernel::new(rule.clone(), Isa::fastest()).unwrap();
            assert_eq!(run.step(&kernel, Schedule::Blocked, vec![1; 6]), [expected; 6], "{range} {count}");
            let reference = Reference { transition: rule, edges: Topology::Wrap, rows: 1, cols: 1 };
            assert_eq!([reference.next_state(&[1], 0, 0), rule.next_of_uniform(1)], [expected; 2]);
        }
    }
}
