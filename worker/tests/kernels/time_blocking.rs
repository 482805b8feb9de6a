//! What the bands rely on in the choice of sweeps and halo depths.

use std::io;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sim_kernel::{Isa, Kernel};
use sim_model::Topology;
use sim_worker::band::{Band, Schedule, Shape, TimeBlocking};
use sim_worker::halo::{Alone, HaloMessages, Transport};

use crate::rules::{RANGE, Rng, random_rule};

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_band_can_supply_its_halos_and_strips(
        family in select(&[0usize, 2, 6, RANGE][..]),
        schedule in select(&Schedule::ALL[..]),
        rows in prop_oneof![8..40usize, 8..100_000usize],
        cols in prop_oneof![1..100usize, 1..10_000_000usize],
        asked in prop_oneof![Just(1usize), 1..200usize],
    ) {
        let transition = random_rule(family, &mut Rng::new(1));
        let TimeBlocking { schedule, halo_depth, sweep } = TimeBlocking::choose(&transition, schedule, rows, cols, true, asked);
        prop_assert_eq!(halo_depth, asked.min(rows / transition.radius()));
        prop_assert!(sweep >= halo_depth && sweep.is_multiple_of(halo_depth));
        prop_assert!(sweep * transition.radius() <= rows);
        prop_assert!(schedule == Schedule::Lockstep || 2 * (sweep - 1) * transition.radius() <= rows);
    }

    #[test]
    fn sweeps_are_as_few_as_can_be_and_end_on_an_exchange(
        halo_depth in 1..9usize,
        exchanges in 1..33usize,
        generations in 1..2_000u64,
    ) {
        let blocking = TimeBlocking { schedule: Schedule::Blocked, halo_depth, sweep: halo_depth * exchanges };
        let (mut remaining, mut sweeps) = (generations, 0);
        while remaining > 0 {
            let sweep = blocking.next_sweep(remaining);
            prop_assert!((1..=blocking.sweep).contains(&sweep) && sweep as u64 <= remaining);
            (remaining, sweeps) = (remaining - sweep as u64, sweeps + 1);
            prop_assert!(remaining == 0 || sweep.is_multiple_of(halo_depth));
        }
        prop_assert_eq!(sweeps, generations.div_ceil(blocking.sweep as u64));
    }
}

#[test]
fn sweeps_are_of_about_one_even_length() {
    let blocking = TimeBlocking { schedule: Schedule::Blocked, halo_depth: 1, sweep: 32 };
    assert_eq!(
        [1, 32, 33, 100, u64::MAX].map(|remaining| blocking.next_sweep(remaining)),
        [1, 32, 18, 26, 32]
    );
}

#[test]
fn a_range_and_twisted_edges_fall_back_to_lockstep() {
    let choose = |family| {
        TimeBlocking::choose(&random_rule(family, &mut Rng::new(1)), Schedule::Blocked, 999, 999, true, 2)
    };
    let lockstep = |depth| TimeBlocking { schedule: Schedule::Lockstep, halo_depth: depth, sweep: depth };
    assert_eq!(choose(0).for_edges(Topology::Wrap).schedule, Schedule::Blocked);
    assert_eq!(choose(0).for_edges(Topology::Sphere), lockstep(1));
    assert_eq!(choose(RANGE), lockstep(2));
}

/// Keeps the length of each message that goes north.
struct Log(Vec<usize>);

impl Transport for Log {
    fn exchange(&mut self, messages: &mut HaloMessages) -> io::Result<()> {
        self.0.extend(messages[0].as_ref().map(|message| message.outgoing.len()));
        Alone.exchange(messages)
    }
}

#[test]
fn both_schedules_exchange_once_a_halo_depth_within_the_announced_length() {
    let kernel = Kernel::new(random_rule(2, &mut Rng::new(1)), Isa::fastest()).unwrap();
    for (schedule, halo_depth) in
        Schedule::ALL.into_iter().flat_map(|schedule| [(schedule, 1), (schedule, 3)])
    {
        let blocking = TimeBlocking::choose(kernel.transition(), schedule, 200, 70, true, halo_depth);
        let shape = Shape { rows: 200, cols: 70, edges: Topology::Wrap, neighbours: [true; 2], blocking };
        let mut log = Log(Vec::new());
        Band::new(&kernel, shape).unwrap().step(&kernel, &mut log, 100).unwrap();
        assert_eq!(log.0.len(), 100usize.div_ceil(halo_depth));
        let longest = blocking.row_size(kernel.transition(), 70, Topology::Wrap).span(halo_depth);
        assert!(log.0.iter().all(|&len| len <= longest));
    }
}
