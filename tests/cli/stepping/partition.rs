//! How a grid is cut into bands, and what the user hears if there can't be as many as were asked for.

use sim_engine::Settings;
use sim_engine::bands::Partition;
use sim_kernel::CompiledRule;
use sim_model::EdgePair::{LeftAndRight, TopAndBottom};
use sim_model::transition::{RangeRule, RangeShape, Transition};
use sim_model::{Cancel, Topology};

fn cut(range: usize, rows: usize, edges: Topology, workers: usize, halo_depth: usize) -> Partition {
    let shape = RangeShape::new(range, |_, _| true).unwrap();
    let transition = Transition::Range(RangeRule::new(shape, 2, false, &[3..=3], &[2..=3]));
    let settings = Settings { workers, halo_depth, ..Settings::in_process(&Cancel::default()) };
    Partition::new(&CompiledRule::without_circuit(&transition), rows, rows, edges, &settings).unwrap()
}

#[test]
fn bands_cover_the_grid_evenly_and_can_supply_their_neighbours() {
    for (range, rows, workers) in [(1, 1, 3), (1, 7, 7), (1, 100, 7), (5, 4, 2), (5, 49, 16), (500, 1_700, 4)]
    {
        let Partition { bands, blocking, notes, .. } = cut(range, rows, Topology::Wrap, workers, 1);
        assert!(bands.iter().cloned().flatten().eq(0..rows));
        assert!(bands.iter().all(|band| bands[0].len() - band.len() <= 1));
        assert!(bands.len() == 1 || bands.iter().all(|band| band.len() >= blocking.halo_depth * range));
        assert_eq!(notes.len(), usize::from(bands.len() < workers));
    }
}

#[test]
fn notes_say_why_the_settings_were_lowered() {
    assert_eq!(
        cut(5, 22, Topology::Dead, 8, 3).notes,
        [
            "running 4 workers rather than 8: no more fit in 22 rows at a range of 5",
            "halo depth lowered from 3 to 1: the thinnest band has 5 rows"
        ]
    );
    assert_eq!(
        cut(1, 22, Topology::KleinBottle { twisted: LeftAndRight, shift: false }, 8, 3).notes,
        [
            "running 1 worker rather than 8: the grid's edges join rows of distant bands",
            "halo depth lowered from 3 to 1: shifted or twisted edges are joined anew in each generation"
        ]
    );
}

#[test]
fn only_a_ring_joins_the_last_band_to_the_first_which_does_the_twisting() {
    let shapes = |edges| [0, 1, 2].map(|worker| cut(1, 9, edges, 3, 1).shape(worker));
    assert_eq!(
        shapes(Topology::Dead).map(|shape| shape.neighbours),
        [[false, true], [true; 2], [true, false]]
    );
    let klein = Topology::KleinBottle { twisted: TopAndBottom, shift: false };
    assert_eq!(shapes(klein).map(|shape| shape.neighbours), [[true; 2]; 3]);
    assert_eq!(shapes(klein).map(|shape| shape.edges), [klein, Topology::Wrap, Topology::Wrap]);
}
