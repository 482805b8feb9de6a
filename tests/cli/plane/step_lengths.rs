//! Steps of many lengths in one simulation, which the command can't ask for.

use sim_engine::report::Report;
use sim_engine::{EngineChoice, Settings, Simulation};
use sim_io::format::Cells;
use sim_kernel::Isa;
use sim_model::grid::{Grid, Point, Sparse};
use sim_model::transition::Transition;
use sim_model::{Cancel, ErrorKind, Topology};
use sim_test_support::Rng;

use super::model::{
    Universe, Void, alone, any_topology, every_kind_of_rule, lopsided, ranged, transition_of,
};

fn start(universe: &Universe, settings: Settings) -> Simulation {
    let cells = Cells::Sparse(Sparse::from_grid(&universe.cells).unwrap());
    Simulation::start(universe.metadata(), cells, settings).unwrap()
}

#[test]
fn steps_of_any_lengths_follow_the_reference() {
    let transitions = every_kind_of_rule();
    let rng = &mut Rng::new(1);
    for _ in 0..4 {
        for transition in &transitions {
            let topology = any_topology(rng);
            assert_random_steps_follow_the_reference(rng, transition, topology, EngineChoice::Tiles);
            assert_random_steps_follow_the_reference(
                rng,
                transition,
                Topology::Plane,
                EngineChoice::HashLife,
            );
        }
    }
}

/// Steps of one generation take no workers and no skipping, and are held to the reference above.
#[test]
fn a_large_busy_pattern_goes_to_the_workers_and_comes_back_the_same() {
    const ROWS: usize = 1400;
    const COLS: usize = 1501;
    const GENERATIONS: u64 = 91;
    let mut rng = Rng::new(2);
    let soup = (0..ROWS * COLS).map(|_| u8::from(rng.one_in(9))).collect();
    let cells = Grid::from_cells(ROWS, COLS, soup).unwrap();
    for (transition, topology, workers) in [
        (lopsided(5, Void::StaysDead), Topology::Plane, 5),
        (lopsided(5, Void::StaysDead), Topology::Strip { wraps: false, rows: 0, cols: COLS }, 3),
        (lopsided(5, Void::StaysDead), Topology::Strip { wraps: true, rows: 0, cols: COLS }, 4),
        (lopsided(2, Void::ComesAlive), Topology::Plane, 4),
    ] {
        let universe = Universe { transition, topology, cells: cells.clone(), generation: 1 };
        let mut at_once = start(&universe, Settings { workers, engine: EngineChoice::Tiles, ..alone() });
        at_once.step(GENERATIONS).unwrap();
        let mut one_by_one = start(&universe, alone());
        for _ in 0..GENERATIONS {
            one_by_one.step(1).unwrap();
        }
        assert!(at_once.cells().unwrap() == one_by_one.cells().unwrap(), "{topology:?}");
        assert_eq!(Report::close(at_once, 0, || Ok(())).unwrap().0.workers.len(), workers);
    }
}

#[test]
fn a_cancelled_step_leaves_no_cells_of_an_unknown_generation() {
    let glider = Grid::from_cells(3, 3, vec![0, 1, 0, 0, 0, 1, 1, 1, 1]).unwrap().placed_at(Point::default());
    let universe = Universe {
        transition: transition_of("life"),
        topology: Topology::Plane,
        cells: glider,
        generation: 0,
    };
    let cancel = Cancel::new();
    let mut simulation = start(&universe, Settings::in_process(&cancel));
    let cancelled = simulation.advance(1 << 60, &mut |_| cancel.cancel()).unwrap_err();
    assert_eq!(cancelled.kind(), ErrorKind::Cancelled);
    let (periods, phase) = (simulation.generation() as i64 / 4, simulation.generation() % 4);
    let expected = universe.after(phase).cells;
    let origin = expected.origin.moved(periods, periods);
    assert_eq!(simulation.cells().unwrap(), expected.placed_at(origin));
}

/// Takes a random pattern through five steps of random lengths, and compares it with the reference
/// after each.
fn assert_random_steps_follow_the_reference(
    rng: &mut Rng,
    transition: &Transition,
    topology: Topology,
    engine: EngineChoice,
) {
    let mut universe = Universe::random(rng, transition.clone(), topology);
    let isas: Vec<Isa> = Isa::available().collect();
    let settings = Settings { isa: Some(rng.pick(&isas)), engine, ..alone() };
    let mut simulation = start(&universe, settings);
    let mut generations = 1;
    for _ in 0..5 {
        // Now and then a step is as long as the one before it.
        let new_length = rng.pick(&[1, 2, 3, 12, 20, 25_usize]).div_ceil(transition.radius().pow(2)) as u64;
        generations = rng.pick(&[generations, new_length, new_length]);
        simulation.step(generations).unwrap();
        universe = universe.after(generations);
        assert!(
            simulation.cells().unwrap() == universe.cells,
            "{topology:?}, {}: {transition:?}",
            universe.generation
        );
        let counts = Sparse::from_grid(&universe.cells).unwrap().populations(transition.states());
        assert!(simulation.populations().unwrap().into_iter().eq(counts.into_iter().map(u128::from)));
    }
}

/// The tiles of such a rule are many words wide, and HashLife doesn't take it.
#[test]
fn a_wide_range_follows_the_reference_across_its_tiles() {
    let rng = &mut Rng::new(9);
    for topology in [Topology::Plane, Topology::Strip { wraps: true, rows: 0, cols: 70 }] {
        assert_random_steps_follow_the_reference(rng, &ranged(17, 2, 5), topology, EngineChoice::Auto);
    }
}
