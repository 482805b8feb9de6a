//! The counts that a band takes while it steps, against those of the reference's grids.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sim_kernel::{Isa, Kernel};
use sim_model::transition::Transition;
use sim_model::{EdgePair, Reference, Topology};
use sim_worker::band::{Band, Schedule, Shape, TimeBlocking};
use sim_worker::halo::Alone;

use crate::rules::{FAMILIES, Rng, random_rule};

#[derive(Clone, Copy, Debug)]
struct CountSchedule {
    edges: Topology,
    halo_depth: usize,
    first: u64,
    every: u64,
    generations: u64,
}

impl CountSchedule {
    fn check(self, transition: &Transition, start: &[u8], cols: usize) {
        let (CountSchedule { edges, halo_depth, first, every, generations }, rows) =
            (self, start.len() / cols);
        let reference = Reference { transition, edges, rows, cols };
        let grids = std::iter::successors(Some(start.to_vec()), |cells| Some(reference.update(cells)));
        let count = |cells: Vec<u8>| {
            let mut counts = vec![0; transition.states()];
            cells.into_iter().for_each(|state| counts[usize::from(state)] += 1);
            counts
        };
        let due = grids.take(generations as usize + 1).skip(first as usize).step_by(every as usize);
        let expected: Vec<u64> = due.flat_map(count).collect();
        for (isa, schedule) in Isa::available().flat_map(|isa| Schedule::ALL.map(|schedule| (isa, schedule)))
        {
            let (kernel, is_ring) = (&Kernel::new(transition.clone(), isa).unwrap(), edges.makes_a_ring());
            let blocking = TimeBlocking::choose(transition, schedule, rows, cols, is_ring, halo_depth);
            let mut band =
                Band::new(kernel, Shape { rows, cols, edges, neighbours: [is_ring; 2], blocking }).unwrap();
            band.set_states(kernel, 0, start);
            let (mut populations, mut remaining) = (band.populations(kernel, first, every), generations);
            while remaining > 0 {
                remaining -= band.advance(kernel, &mut Alone, remaining, Some(&mut populations)).unwrap();
            }
            assert_eq!(
                populations.into_counts(),
                expected,
                "{isa:?} {} {schedule:?} {self:?}",
                kernel.method()
            );
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn small_grids_are_counted_exactly(
        family in prop_oneof![0..2usize, 0..FAMILIES],
        seed: u64,
        (rows, cols) in (1..30usize, prop_oneof![1..20usize, 1..140usize]),
        edges in select(&[Topology::Dead, Topology::Wrap, Topology::KleinBottle { twisted: EdgePair::LeftAndRight, shift: false }][..]),
        (halo_depth, first, every, generations) in (1..4usize, 0..5u64, 1..5u64, 0..12u64),
    ) {
        let mut rng = Rng::new(seed);
        let transition = random_rule(family, &mut rng);
        let edges = if edges.allows_radius(transition.radius()) { edges } else { Topology::Wrap };
        CountSchedule { edges, halo_depth, first, every, generations }
            .check(&transition, &rng.states(transition.states(), rows * cols), cols);
    }
}

#[test]
fn tiles_are_counted_once_and_full_ones_overflow_nothing() {
    let mut rng = Rng::new(4);
    for (family, rows, cols) in [(1, 30, 11_003), (2, 60, 2_500), (2, 9, 9_000), (6, 60, 1_400), (0, 400, 9)]
    {
        let transition = random_rule(family, &mut rng);
        for edges in [Topology::Dead, Topology::Wrap] {
            let census = CountSchedule { edges, halo_depth: 1, first: 0, every: 1, generations: 5 };
            census.check(&transition, &rng.states(transition.states(), rows * cols), cols);
            CountSchedule { generations: 1, ..census }.check(&transition, &vec![1; rows * cols], cols);
        }
    }
}
