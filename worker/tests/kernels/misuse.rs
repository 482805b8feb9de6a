//! Wrong input, and wrong use of safe functions. Under a memory checker, these show that neither does harm.

use std::panic::{AssertUnwindSafe, catch_unwind};

use sim_kernel::{Isa, Kernel, Layout, Packing, RowBuffer, RowSize};
use sim_model::Topology;
use sim_worker::band::{Band, Schedule, Shape, TimeBlocking};
use sim_worker::halo::Alone;

use crate::rules::{FAMILIES, Rng, random_rule, range_rule};

fn shape(kernel: &Kernel, schedule: Schedule, rows: usize, cols: usize, edges: Topology) -> Shape {
    let is_ring = edges.makes_a_ring();
    let blocking = TimeBlocking::choose(kernel.transition(), schedule, rows, cols, is_ring, 1);
    Shape { rows, cols, edges, neighbours: [is_ring; 2], blocking }
}

fn panics(action: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(action)).is_err()
}

#[test]
fn a_letter_outside_the_alphabet_is_noticed_in_every_column() {
    // `a` and `R` have one hash, so that alphabet takes the long look-up.
    for (family, letters) in [(0, &b"01"[..]), (2, b".oOxX"), (2, b"aRbcd")] {
        for isa in Isa::available() {
            let kernel = Kernel::new(random_rule(family, &mut Rng::new(4)), isa).unwrap();
            let (alphabet, cols) = (kernel.alphabet(letters), 131);
            let blocking = TimeBlocking::choose(kernel.transition(), Schedule::Blocked, 1, cols, false, 1);
            let mut band = Band::new(
                &kernel,
                Shape { rows: 1, cols, edges: Topology::Dead, neighbours: [false; 2], blocking },
            )
            .unwrap();
            for (col, letter) in (0..cols).flat_map(|col| (0..=255).map(move |letter| (col, letter))) {
                let mut row = vec![letters[1]; cols];
                row[col] = letter;
                assert_eq!(band.set_row(&kernel, &alphabet, 0, &row), letters.contains(&letter));
            }
        }
    }
}

#[test]
fn a_band_given_another_kernel_stays_within_its_memory() {
    let mut rng = Rng::new(8);
    let kernels: Vec<_> = (0..FAMILIES)
        .map(|family| Kernel::new(random_rule(family, &mut rng), Isa::fastest()).unwrap())
        .collect();
    for (own, other) in kernels.iter().flat_map(|own| kernels.iter().map(move |other| (own, other))) {
        let (schedule, edges) = (Schedule::ALL[rng.below(2)], [Topology::Dead, Topology::Wrap][rng.below(2)]);
        let mut band = Band::new(own, shape(own, schedule, 9, 64, edges)).unwrap();
        band.set_states(own, 0, &rng.states(own.transition().states(), 9 * 64));
        let is_refused = panics(|| band.step(other, &mut Alone, 5).unwrap());
        assert!(is_refused || own.packing() == other.packing());
    }
}

#[test]
fn rows_that_a_buffer_lacks_or_of_another_size_are_refused() {
    let kernel = Kernel::new(random_rule(2, &mut Rng::new(9)), Isa::fastest()).unwrap();
    let [narrow, wide] = [10, 100].map(|cols| Layout::new(cols, Packing::Bytes, Topology::Dead, 1));
    let [mut from, mut to] = [(); 2].map(|()| RowBuffer::new(4, narrow.size()).unwrap());
    kernel.step_rows(&narrow, &mut from, &mut to, 1..3);
    for (layout, rows) in [(&narrow, 0..3), (&narrow, 1..4), (&narrow, 1..usize::MAX), (&wide, 1..3)] {
        assert!(panics(|| kernel.step_rows(layout, &mut from, &mut to, rows)));
    }
    assert!(panics(|| _ = from.row(4)));
    assert!(panics(|| _ = from.runs(0..2, 1..3)));
}

#[test]
fn a_size_that_overflows_is_an_error() {
    for (rows, cols, reach) in
        [(1 << 58, 10, 1), (usize::MAX, 10, 1), (1, usize::MAX, 1), (1, 10, usize::MAX)]
    {
        assert!(RowBuffer::new(rows, RowSize::new(cols, Packing::Bytes, Topology::Wrap, reach)).is_err());
    }
}

#[test]
fn twisted_edges_refuse_a_larger_radius_and_a_sphere_must_be_square() {
    let band = |range, cols| {
        let kernel = Kernel::new(range_rule(range, &mut Rng::new(10)), Isa::fastest()).unwrap();
        Band::new(&kernel, shape(&kernel, Schedule::Blocked, 8, cols, Topology::Sphere)).is_ok()
    };
    assert_eq!([band(1, 8), band(2, 8), band(1, 9)], [true, false, false]);
}
