//! Steps of many lengths in one simulation, which the command can't ask for.

use sim_engine::Settings;
use sim_engine::Simulation;
use sim_engine::report::Report;
use sim_io::format::{Cells, Format, Metadata};
use sim_io::rule::builtin;
use sim_kernel::Isa;
use sim_model::grid::{Grid, Point, Sparse};
use sim_model::transition::{Cell, Diagram, RangeRule, RangeShape, Transition};
use sim_model::{Cancel, ErrorKind, Topology};
use sim_test_support::Rng;
use sim_worker::band::Schedule;

use super::model::{Universe, any_topology, transition_of};

/// What a cell with no live neighbour becomes.
#[derive(PartialEq)]
enum Void {
    StaysDead,
    /// This is what a rule with B0 does.
    ComesAlive,
}

/// A rule with no symmetry, which tells north from south and east from west: each place has its own weight.
fn lopsided(states: usize, void: Void) -> Transition {
    let add_cell =
        |&sum: &usize, cell: Cell, state: u8| (sum + (cell as usize + 1) * usize::from(state)) % 23;
    let next_state = |&sum: &usize| {
        let is_alive = sum % 3 == 2 || (sum == 0 && void == Void::ComesAlive);
        if is_alive { (1 + sum % (states - 1)) as u8 } else { 0 }
    };
    Transition::Arrangement(Diagram::from_automaton(states, 0, add_cell, next_state).unwrap())
}

/// A Larger than Life rule. A cell is born if from `least_percent` to 37% of its square are alive.
fn ranged(range: usize, states: usize, least_percent: u32) -> Transition {
    let shape = RangeShape::new(range, |_, _| true).unwrap();
    let cells = shape.cells();
    let born = cells * least_percent / 100..=cells * 37 / 100;
    let survives = cells * 27 / 100..=cells * 48 / 100;
    let counts_itself = true;
    Transition::Range(RangeRule::new(shape, states, counts_itself, &[born], &[survives]))
}

fn start(universe: &Universe, settings: Settings) -> Simulation {
    let mut metadata = Metadata::new(Format::Rle, builtin::life());
    metadata.rule.transition = universe.transition.clone();
    metadata.topology = universe.topology;
    metadata.generation = universe.generation;
    Simulation::start(metadata, Cells::Sparse(Sparse::from_grid(&universe.cells).unwrap()), settings).unwrap()
}

/// The settings of a run that starts no processes.
fn alone() -> Settings {
    Settings::in_process(&Cancel::new())
}

#[test]
fn steps_of_any_lengths_follow_the_reference() {
    let names =
        ["life", "life", "B2/S34H", "B026/S15", "B0123478/S34678", "345/2/4", "ox", "cs3361-spring2026"];
    let mut transitions = names.map(transition_of).to_vec();
    transitions.extend([
        lopsided(2, Void::StaysDead),
        lopsided(2, Void::ComesAlive),
        lopsided(40, Void::StaysDead),
    ]);
    transitions.extend([ranged(3, 5, 20), ranged(9, 2, 25), ranged(2, 2, 0)]);
    let rng = &mut Rng::new(1);
    for _ in 0..5 {
        for transition in &transitions {
            assert_random_steps_follow_the_reference(rng, transition);
        }
    }
}

/// Steps of one generation take no workers, no skipping and no trials, and are held to the reference above.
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
        let mut at_once = start(&universe, Settings { workers, ..alone() });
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
fn assert_random_steps_follow_the_reference(rng: &mut Rng, transition: &Transition) {
    let topology = any_topology(rng);
    let mut universe = Universe::random(rng, transition.clone(), topology);
    let isas: Vec<Isa> = Isa::available().collect();
    let settings = Settings { isa: Some(rng.pick(&isas)), schedule: rng.pick(&Schedule::ALL), ..alone() };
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
