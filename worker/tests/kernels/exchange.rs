//! The exchange of halos, on each transport: long rows can't deadlock it, and lockstep allocates nothing for it.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use sim_kernel::{Isa, Kernel};
use sim_model::{EdgePair, Topology};
use sim_test_support::Rng;
use sim_worker::band::{Band, Schedule};
use sim_worker::halo::{CpuShare, Transport};

use crate::harness::{BandedGrid, Medium, fastest_kernel, on_threads, step};
use crate::rules::Family;

/// A row of this many bytes is larger than a pipe, than the tests' rings, and than what MPI sends without waiting.
const LONG_ROW: usize = 70_000;
const SHORT_ROW: usize = 100;
const MEDIA: [Medium; 2] = [Medium::Pipes, Medium::SharedMemory];

/// Grids in so many `bands`, with dead, wrapped and twisted edges, and with plain and deep halos.
fn grids(bands: usize, cols: usize) -> Vec<BandedGrid> {
    let klein_bottle = Topology::KleinBottle { twisted: EdgePair::TopAndBottom, shift: false };
    let grid = |edges, halo_depth| BandedGrid { rows: 6 * bands, cols, edges, bands, halo_depth };
    vec![
        grid(Topology::Dead, 1),
        grid(Topology::Dead, 3),
        grid(Topology::Wrap, 1),
        grid(Topology::Wrap, 3),
        grid(klein_bottle, 1),
    ]
}

/// Cells to start from, and what they become in a single band, which needs no transport.
struct Example {
    start: Vec<u8>,
    end: Vec<u8>,
}

impl Example {
    const STEPS: [u64; 2] = [7, 2];

    fn new(kernel: &Kernel, grid: BandedGrid) -> Example {
        let start = Rng::new(1).states(kernel.transition().states(), grid.rows * grid.cols);
        let whole = BandedGrid::in_one_band(grid.rows, grid.cols, grid.edges);
        let end = whole.step(kernel, Schedule::Lockstep, Medium::Pipes, &start, &Example::STEPS);
        Example { start, end }
    }
}

#[test]
fn rows_larger_than_a_pipe_or_a_ring_pass_without_deadlock() {
    let kernel = fastest_kernel(Family::LikeOx.example());
    for grid in [grids(2, LONG_ROW), grids(3, LONG_ROW)].concat() {
        let example = Example::new(&kernel, grid);
        for medium in MEDIA {
            for schedule in Schedule::ALL {
                let end = grid.step(&kernel, schedule, medium, &example.start, &Example::STEPS);
                assert!(end == example.end, "{medium:?} {schedule:?} {grid:?}");
            }
        }
    }
}

#[test]
fn lockstep_allocates_nothing_per_generation() {
    let kernel = fastest_kernel(Family::LikeOx.example());
    for grid in [grids(1, SHORT_ROW), grids(3, SHORT_ROW), grids(2, LONG_ROW)].concat() {
        for medium in MEDIA {
            for cpu_share in [CpuShare::Own { is_odd_worker: false, has_spare_cpus: true }, CpuShare::Crowded]
            {
                on_threads(medium.connect(grid.bands, cpu_share), |index, transport| {
                    // Each worker has a kernel of its own, and with that the interpreter's buffers.
                    let kernel = Kernel::new(kernel.rule().clone(), Isa::fastest()).unwrap();
                    assert_no_allocations_per_generation(&kernel, grid, index, transport);
                });
            }
        }
    }
}

/// A step allocates its message buffers once. So a long step must allocate no more often than a short one.
fn assert_no_allocations_per_generation(
    kernel: &Kernel,
    grid: BandedGrid,
    index: usize,
    transport: &mut dyn Transport,
) {
    let mut band = Band::new(kernel, grid.shape(kernel, Schedule::Lockstep, index)).unwrap();
    let mut allocations_in = |generations| {
        let before = ALLOCATIONS.get();
        step(&mut band, kernel, transport, generations);
        ALLOCATIONS.get() - before
    };
    let in_a_short_step = allocations_in(3);
    let in_a_long_step = allocations_in(14);
    assert_eq!(in_a_long_step, in_a_short_step, "band {index} of {grid:?}");
    assert!(in_a_short_step <= 4, "there are only two buffers for each side");
}

#[test]
fn the_allocator_counts() {
    let before = ALLOCATIONS.get();
    std::hint::black_box(Box::new(0));
    assert_eq!(ALLOCATIONS.get(), before + 1);
}

/// This test starts an MPI job, in which each rank runs this same test again.
#[cfg(feature = "mpi")]
#[test]
fn mpi_passes_large_rows_and_allocates_nothing_per_generation() {
    use mpi::traits::Communicator;
    const IS_RANK: &str = "SIM_TEST_IS_RANK";

    if std::env::var_os(IS_RANK).is_none() {
        for ranks in ["2", "3"] {
            let job = std::process::Command::new("mpirun")
                .args(["--allow-run-as-root", "--oversubscribe", "--timeout", "300", "-n", ranks])
                .arg(std::env::current_exe().unwrap())
                .args(["--test-threads=1", "mpi_passes_large_rows"])
                .env(IS_RANK, "yes")
                .output()
                .unwrap();
            let printed = String::from_utf8_lossy(&job.stdout);
            assert!(job.status.success() && printed.contains("1 passed"), "{job:?}");
        }
        return;
    }

    let universe = mpi::initialize().unwrap();
    let bands = universe.world().size() as usize;
    let index = universe.world().rank() as usize;
    let mut transport = sim_worker::halo::mpi::Mpi::new(bands);
    let kernel = fastest_kernel(Family::LikeOx.example());
    for grid in grids(bands, LONG_ROW) {
        let example = Example::new(&kernel, grid);
        for schedule in Schedule::ALL {
            let end =
                grid.step_band(&kernel, schedule, index, &mut transport, &example.start, &Example::STEPS);
            assert!(end == example.end[grid.cells_of_band(&kernel, index)], "{schedule:?} {grid:?}");
        }
        assert_no_allocations_per_generation(&kernel, grid, index, &mut transport);
    }
}

thread_local! {
    /// How often this thread has asked for memory.
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

/// The system's allocator, which also counts in [`ALLOCATIONS`]. Growing a block counts too, as the trait does
/// that through `alloc`.
struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the contracts are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the contracts are the same.
        unsafe { System.dealloc(block, layout) }
    }
}
