//! Steps a grid in bands, on every instruction set and schedule, and compares it with the reference.

use sim_kernel::{Isa, Kernel};
use sim_model::transition::Transition;
use sim_model::{Reference, Topology};
use sim_os::halo_pipe;
use sim_worker::band::{Band, Schedule, Shape, TimeBlocking};
use sim_worker::halo::pipe::{Link, Pipes};
use sim_worker::halo::{Alone, Transport, WaitPolicy};

use crate::rules::Rng;

#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    pub rows: usize,
    pub cols: usize,
    pub edges: Topology,
    /// It is lowered to what the rule and the edges allow.
    pub bands: usize,
    pub halo_depth: usize,
    /// Generations, for each call of `step`.
    pub stretches: &'a [u64],
}

impl<'a> Run<'a> {
    pub fn in_one_band((rows, cols): (usize, usize), edges: Topology, stretches: &'a [u64]) -> Run<'a> {
        Run { rows, cols, edges, bands: 1, halo_depth: 1, stretches }
    }

    pub fn check(self, transition: &Transition, rng: &mut Rng) {
        let Run { rows, cols, edges, .. } = self;
        let start = soup(transition, rows, cols, rng);
        let reference = Reference { transition, edges, rows, cols };
        let generations: u64 = self.stretches.iter().sum();
        let expected = (0..generations).fold(start.clone(), |cells, _| reference.update(&cells));
        for (isa, schedule) in Isa::available().flat_map(|isa| Schedule::ALL.map(|schedule| (isa, schedule)))
        {
            let kernel = Kernel::new(transition.clone(), isa).unwrap();
            let actual = self.step(&kernel, schedule, start.clone());
            let wrong = actual.iter().zip(&expected).position(|(actual, expected)| actual != expected);
            let place = wrong.map(|at| (at / cols, at % cols));
            assert_eq!(place, None, "{isa:?} {} {schedule:?} {self:?}", kernel.method());
        }
    }

    /// Each band has a thread, and they exchange halos through pipes.
    pub fn step(self, kernel: &Kernel, schedule: Schedule, mut cells: Vec<u8>) -> Vec<u8> {
        let Run { rows, cols, edges, halo_depth, .. } = self;
        let most = if edges.joins_distant_rows() { 1 } else { rows / kernel.radius() };
        let (bands, is_ring) = (self.bands.min(most).max(1), edges.makes_a_ring());
        let blocking = TimeBlocking::choose(
            kernel.transition(),
            schedule,
            rows / bands,
            cols,
            bands > 1 || is_ring,
            halo_depth,
        )
        .for_edges(edges);
        let mut rest = &mut cells[..];
        std::thread::scope(|scope| {
            for (index, mut transport) in ring(bands).into_iter().enumerate() {
                let rows = rows / bands + usize::from(index < rows % bands);
                let own = rest.split_off_mut(..rows * cols).unwrap();
                let edges = if index > 0 && edges.is_twisted() { Topology::Wrap } else { edges };
                let neighbours = [is_ring || index > 0, is_ring || index + 1 < bands];
                scope.spawn(move || {
                    let mut band =
                        Band::new(kernel, Shape { rows, cols, edges, neighbours, blocking }).unwrap();
                    band.set_states(kernel, 0, own);
                    for &generations in self.stretches {
                        band.step(kernel, &mut *transport, generations).unwrap();
                    }
                    band.get_states(kernel, 0, own);
                });
            }
        });
        cells
    }
}

fn ring(bands: usize) -> Vec<Box<dyn Transport + Send>> {
    if bands == 1 {
        return vec![Box::new(Alone)];
    }
    let (mut norths, mut souths) = (Vec::new(), Vec::new());
    for _ in 0..bands {
        let (down, up) = (halo_pipe(0).unwrap(), halo_pipe(0).unwrap());
        souths.push(Link { incoming: up.0, outgoing: down.1 });
        norths.push(Link { incoming: down.0, outgoing: up.1 });
    }
    norths.rotate_right(1);
    let join = |(north, south)| Box::new(Pipes::new([north, south], WaitPolicy::Yield)) as _;
    norths.into_iter().zip(souths).map(join).collect()
}

fn soup(transition: &Transition, rows: usize, cols: usize, rng: &mut Rng) -> Vec<u8> {
    let mut start = rng.states(transition.states(), rows * cols);
    if transition.states() > 16 {
        // Otherwise a Generations rule would have next to no live cells.
        start.iter_mut().filter(|state| **state % 3 > 0).for_each(|state| *state %= 2);
    }
    // The extreme sums arise only where one state fills a whole window.
    for rows in start.chunks_mut(5 * cols).skip(1).step_by(2) {
        let common = rng.below(transition.states()) as u8;
        rows.iter_mut().filter(|_| rng.below(8) > 0).for_each(|state| *state = common);
    }
    start
}
