//! The choice of sweeps and halo depths has the properties that the bands rely on.

use std::io;

use proptest::prelude::*;
use proptest::sample::select;
use sim_kernel::CompiledRule;
use sim_model::Topology;
use sim_worker::band::{Band, Schedule, TimeBlocking};
use sim_worker::halo::{Alone, HaloMessages, Side, Transport};

use crate::harness::{BandedGrid, fastest_kernel, same_cases_each_time, step};
use crate::rules::Family;

const HAS_NEIGHBOURS: bool = true;

fn blocked(halo_depth: usize, sweep: usize) -> TimeBlocking {
    TimeBlocking { schedule: Schedule::Blocked, halo_depth, sweep, sweeps_ahead: 1, is_folded: false }
}

fn rules_of_each_packing() -> Vec<CompiledRule> {
    let mut rules = Vec::new();
    for family in [Family::Life, Family::LikeOx, Family::Layered, Family::Range] {
        rules.push(CompiledRule::without_circuit(&family.example()));
        rules.push(fastest_kernel(family.example()).rule().clone());
    }
    rules
}

proptest! {
    #![proptest_config(same_cases_each_time())]

    #[test]
    fn a_band_can_supply_its_halos_and_strips(
        rule in select(rules_of_each_packing()),
        wanted_schedule in select(&Schedule::ALL),
        rows in prop_oneof![8..40_usize, 8..100_000_usize],
        cols in prop_oneof![1..100_usize, 1..10_000_000_usize],
        wanted_depth in prop_oneof![Just(1_usize), 1..200_usize],
    ) {
        let radius = rule.radius();
        let TimeBlocking { schedule, halo_depth, sweep, .. } =
            TimeBlocking::choose(&rule, wanted_schedule, (rows, cols), Topology::Wrap, HAS_NEIGHBOURS, wanted_depth);
        prop_assert_eq!(halo_depth, wanted_depth.min(rows / radius));
        prop_assert!(sweep >= halo_depth && sweep.is_multiple_of(halo_depth));
        prop_assert!(sweep * radius <= rows);
        if schedule == Schedule::Blocked {
            let strip_rows = (sweep - 1) * radius;
            prop_assert!(2 * strip_rows <= rows);
        }
    }

    #[test]
    fn sweeps_are_as_few_as_can_be_and_end_on_an_exchange(
        halo_depth in 1..9_usize,
        exchanges in 1..33_usize,
        generations in 1..2_000_u64,
    ) {
        let blocking = blocked(halo_depth, halo_depth * exchanges);
        let mut remaining = generations;
        let mut sweeps = 0;
        while remaining > 0 {
            let sweep = blocking.next_sweep(remaining);
            prop_assert!((1..=blocking.sweep).contains(&sweep) && sweep as u64 <= remaining);
            remaining -= sweep as u64;
            sweeps += 1;
            prop_assert!(remaining == 0 || sweep.is_multiple_of(halo_depth));
        }
        prop_assert_eq!(sweeps, generations.div_ceil(blocking.sweep as u64));
    }
}

#[test]
fn sweeps_are_of_about_one_even_length() {
    let blocking = blocked(1, 32);
    for (remaining, expected) in [(1, 1), (32, 32), (33, 18), (100, 26), (u64::MAX, 32)] {
        assert_eq!(blocking.next_sweep(remaining), expected);
    }
}

#[test]
fn running_sums_and_twisted_edges_fall_back_to_lockstep() {
    let choose = |family: Family, edges: Topology| {
        let rule = CompiledRule::without_circuit(&family.example());
        TimeBlocking::choose(&rule, Schedule::Blocked, (999, 999), edges, HAS_NEIGHBOURS, 2)
    };
    assert_eq!(choose(Family::Life, Topology::Wrap).schedule, Schedule::Blocked);
    assert_eq!(choose(Family::Life, Topology::Sphere), TimeBlocking::lockstep(1));
    assert_eq!(choose(Family::Range, Topology::Wrap), TimeBlocking::lockstep(2));
}

/// The transport of a lone band, which also keeps the length of each message that goes north.
#[derive(Default)]
struct LoggingTransport {
    lengths: Vec<usize>,
}

impl Transport for LoggingTransport {
    fn exchange(&mut self, messages: &mut HaloMessages) -> io::Result<()> {
        if let Some(message) = &messages[Side::North] {
            self.lengths.push(message.outgoing.len());
        }
        Alone.exchange(messages)
    }
}

#[test]
fn both_schedules_exchange_once_a_halo_depth_within_the_announced_length() {
    const GENERATIONS: usize = 100;
    let kernel = fastest_kernel(Family::LikeOx.example());
    for schedule in Schedule::ALL {
        for halo_depth in [1, 3] {
            let grid = BandedGrid { rows: 200, cols: 70, edges: Topology::Wrap, bands: 1, halo_depth };
            let shape = grid.shape(&kernel, schedule, 0);
            let mut transport = LoggingTransport::default();
            step(&mut Band::new(&kernel, shape).unwrap(), &kernel, &mut transport, GENERATIONS as u64);

            assert_eq!(transport.lengths.len(), GENERATIONS.div_ceil(halo_depth));
            let announced = shape.blocking.row_size(kernel.rule(), grid.cols, grid.edges).span(halo_depth);
            assert!(transport.lengths.iter().all(|&len| len <= announced));
        }
    }
}
