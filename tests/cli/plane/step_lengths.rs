//! Steps of many lengths in one simulation, which the command can't ask for.

use sim_engine::Simulation;
use sim_engine::bands::Settings;
use sim_engine::report::Report;
use sim_io::format::{Cells, Format, Metadata};
use sim_io::rule::{Lookup, builtin};
use sim_kernel::Isa;
use sim_model::grid::{Grid, Point, Sparse};
use sim_model::transition::{Cell, Diagram, RangeRule, RangeShape, Transition};
use sim_model::{Cancel, ErrorKind, Topology};
use sim_test_support::Rng;
use sim_worker::band::Schedule;

use super::model::{Case, any_topology};

fn named(name: &str) -> Transition {
    Lookup::default().find(name).unwrap().transition
}

/// A rule with no symmetry, which tells north from south and east from west.
fn lopsided(states: usize, born_of_nothing: bool) -> Transition {
    let read = |&sum: &usize, cell: Cell, state: u8| (sum + (cell as usize + 1) * usize::from(state)) % 23;
    let next =
        |&sum: &usize| if sum % 3 == 2 || sum == 0 && born_of_nothing { 1 + sum % (states - 1) } else { 0 };
    Transition::Arrangement(Diagram::from_automaton(states, 0, read, |sum| next(sum) as u8).unwrap())
}

fn ranged(range: usize, states: usize, fewest: u32) -> Transition {
    let shape = RangeShape::new(range, |_, _| true).unwrap();
    let cells = shape.cells();
    let (born, survives) = (fewest * cells / 100..=cells * 37 / 100, cells * 27 / 100..=cells * 48 / 100);
    Transition::Range(RangeRule::new(shape, states, true, &[born], &[survives]))
}

fn start(case: &Case, settings: Settings) -> Simulation {
    let mut metadata = Metadata::new(Format::Rle, builtin::life());
    (metadata.rule.transition, metadata.topology) = (case.transition.clone(), case.topology);
    metadata.generation = case.generation;
    Simulation::start(metadata, Cells::Sparse(Sparse::from_grid(&case.cells).unwrap()), settings).unwrap()
}

fn alone() -> Settings {
    Settings::in_process(&Cancel::new())
}

#[test]
fn steps_of_any_lengths_follow_the_reference() {
    let sums =
        ["life", "life", "B2/S34H", "B026/S15", "B0123478/S34678", "345/2/4", "ox", "cs3361-spring2026"];
    let others = [
        lopsided(2, false),
        lopsided(2, true),
        lopsided(40, false),
        ranged(3, 5, 20),
        ranged(9, 2, 25),
        ranged(2, 2, 0),
    ];
    let (rng, isas) = (&mut Rng::new(1), Isa::available().collect::<Vec<_>>());
    for transition in sums.map(named).iter().chain(&others).cycle().take(70) {
        let topology = any_topology(rng);
        let mut case = Case::random(rng, transition.clone(), topology);
        let settings = Settings { isa: Some(rng.pick(&isas)), schedule: rng.pick(&Schedule::ALL), ..alone() };
        let (mut simulation, mut generations) = (start(&case, settings), 1);
        for _ in 0..5 {
            let other = rng.pick(&[1, 2, 3, 12, 20, 25_usize]).div_ceil(transition.radius().pow(2)) as u64;
            generations = rng.pick(&[generations, other, other]);
            simulation.step(generations).unwrap();
            case = case.after(generations);
            assert!(
                simulation.cells().unwrap() == case.cells,
                "{topology:?}, {}: {transition:?}",
                case.generation
            );
            let counts = Sparse::from_grid(&case.cells).unwrap().populations(transition.states());
            assert_eq!(simulation.populations().unwrap(), counts);
        }
    }
}

/// Steps of one generation take no workers, no skipping and no trials, and are held to the reference above.
#[test]
fn a_large_busy_pattern_goes_to_the_workers_and_comes_back_the_same() {
    let strip = |edges| Topology::Strip { wraps: edges == Topology::Wrap, rows: 0, cols: 1501 };
    for (transition, topology, workers) in [
        (named("/2/3"), Topology::Plane, 5),
        (named("/2/3"), strip(Topology::Dead), 3),
        (named("/2/3"), strip(Topology::Wrap), 4),
        (lopsided(2, true), Topology::Plane, 4),
    ] {
        let rng = &mut Rng::new(2);
        let cells =
            Grid::from_cells(1400, 1501, (0..1400 * 1501).map(|_| (rng.below(9) == 0).into()).collect());
        let case = Case { transition, topology, cells: cells.unwrap(), generation: 1 };
        let (mut at_once, mut singly) =
            (start(&case, Settings { workers, ..alone() }), start(&case, alone()));
        at_once.step(91).unwrap();
        (0..91).for_each(|_| singly.step(1).unwrap());
        assert!(at_once.cells().unwrap() == singly.cells().unwrap(), "{topology:?}");
        assert_eq!(Report::close(at_once, 0, || Ok(())).unwrap().0.workers.len(), workers);
    }
}

#[test]
fn a_cancelled_step_leaves_no_cells_of_an_unknown_generation() {
    let glider = Grid::from_cells(3, 3, vec![0, 1, 0, 0, 0, 1, 1, 1, 1]).unwrap().placed_at(Point::default());
    let case = Case { transition: named("life"), topology: Topology::Plane, cells: glider, generation: 0 };
    let cancel = Cancel::new();
    let mut simulation = start(&case, Settings::in_process(&cancel));
    let cancelled = simulation.advance(1 << 60, &mut |_| cancel.cancel()).unwrap_err();
    assert_eq!(cancelled.kind(), ErrorKind::Cancelled);
    assert_eq!(simulation.cells().unwrap_err().kind(), ErrorKind::Failed);
}
