//! How a grid is cut into bands, one for each worker.

use std::ops::Range;

use sim_model::transition::Transition;
use sim_model::wording::count;
use sim_model::{Result, Topology, memory};
use sim_worker::band::{Band, Shape, TimeBlocking};

use super::settings::Settings;

/// The rows of each band. The first bands take the spare rows, one each.
pub fn even_bands(rows: usize, workers: usize) -> impl Iterator<Item = Range<usize>> {
    let start = move |band: usize| band * (rows / workers) + band.min(rows % workers);
    (0..workers).map(move |band| start(band)..start(band + 1))
}

#[derive(Clone, Debug)]
pub struct Partition {
    pub rows: usize,
    pub cols: usize,
    pub edges: Topology,
    pub bands: Vec<Range<usize>>,
    pub blocking: TimeBlocking,
    /// The bytes of one halo message.
    pub message_len: usize,
    /// Where it falls short of the settings.
    pub notes: Vec<String>,
}

impl Partition {
    /// Refuses a grid whose bands wouldn't fit in memory.
    pub fn new(
        transition: &Transition,
        (rows, cols): (usize, usize),
        edges: Topology,
        settings: &Settings,
    ) -> Result<Partition> {
        // A band must hold all the rows that its neighbour looks at.
        let radius = transition.radius();
        let most_workers = if edges.joins_distant_rows() { 1 } else { rows / radius };
        let workers = settings.workers.min(most_workers).max(1);
        let (thinnest, has_neighbours) = (rows / workers, workers > 1 || edges.makes_a_ring());
        let blocking = TimeBlocking::choose(
            transition,
            settings.schedule,
            thinnest,
            cols,
            has_neighbours,
            settings.halo_depth,
        )
        .for_edges(edges);

        let largest =
            Shape { rows: rows.div_ceil(workers), cols, edges, neighbours: [has_neighbours; 2], blocking };
        let bytes = Band::memory(transition, largest);
        // What memory other machines have is not known here.
        let here = if settings.launcher.is_local() { workers } else { 1 };
        let depth = match blocking.halo_depth {
            1 => String::new(),
            depth => format!(" at halo depth {depth}"),
        };
        let running = count(workers, "worker");
        memory::check(
            format_args!("a grid of {rows} x {cols} on {running}{depth}"),
            bytes * here as u128,
            bytes,
        )?;

        let mut notes = Vec::new();
        if workers < settings.workers {
            let cause = match count(rows, "row") {
                _ if edges.joins_distant_rows() => "the grid's edges join rows of distant bands".to_owned(),
                rows if radius > 2 => format!("no more fit in {rows} at a range of {radius}"),
                rows => format!("no more fit in {rows}"),
            };
            notes.push(format!("running {running} rather than {}: {cause}", settings.workers));
        }
        if blocking.halo_depth < settings.halo_depth {
            let cause = if edges.is_twisted() {
                "shifted or twisted edges are joined anew in each generation".to_owned()
            } else {
                format!("the thinnest band has {}", count(thinnest, "row"))
            };
            let (wanted, depth) = (settings.halo_depth, blocking.halo_depth);
            notes.push(format!("halo depth lowered from {wanted} to {depth}: {cause}"));
        }
        let message_len =
            blocking.row_size(transition, cols, edges).span(blocking.halo_depth.min(rows) * radius);
        Ok(Partition {
            rows,
            cols,
            edges,
            bands: even_bands(rows, workers).collect(),
            blocking,
            message_len,
            notes,
        })
    }

    pub fn shape(&self, worker: usize) -> Shape {
        let is_ring = self.edges.makes_a_ring();
        let neighbours = [is_ring || worker > 0, is_ring || worker + 1 < self.bands.len()];
        Shape {
            rows: self.bands[worker].len(),
            cols: self.cols,
            // The first band does all the twisting.
            edges: if worker > 0 && self.edges.is_twisted() { Topology::Wrap } else { self.edges },
            neighbours,
            blocking: self.blocking,
        }
    }
}

#[cfg(test)]
mod tests {
    use sim_model::EdgePair::{LeftAndRight, TopAndBottom};
    use sim_model::transition::{RangeRule, RangeShape};

    use super::*;
    use sim_model::Cancel;

    fn cut(range: usize, rows: usize, edges: Topology, workers: usize, halo_depth: usize) -> Partition {
        let shape = RangeShape::new(range, |_, _| true).unwrap();
        let transition = Transition::Range(RangeRule::new(shape, 2, false, &[3..=3], &[2..=3]));
        let settings = Settings { workers, halo_depth, ..Settings::in_process(&Cancel::default()) };
        Partition::new(&transition, (rows, rows), edges, &settings).unwrap()
    }

    #[test]
    fn bands_cover_the_grid_evenly_and_can_supply_their_neighbours() {
        for (range, rows, workers) in
            [(1, 1, 3), (1, 7, 7), (1, 100, 7), (5, 4, 2), (5, 49, 16), (500, 1_700, 4)]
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
}
