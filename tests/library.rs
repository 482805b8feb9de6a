//! The public API, from a host program that is not `sim`.

use std::error::Error as _;
use std::fs;
use std::time::Duration;

use sim::{Cancel, Edges, ErrorKind, Grid, Options, Simulation};

const OX: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/released/inputs/matrix.txt");
const OX_AFTER_9: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/released/outputs/matrix.txt");

fn noise(rows: usize, cols: usize, states: usize) -> Grid {
    let state = |at: usize| (at.wrapping_mul(at + 7).wrapping_mul(0x9e37_79b9) >> 13) % states;
    Grid::from_cells(rows, cols, (0..rows * cols).map(|at| state(at) as u8).collect()).unwrap()
}

#[test]
fn a_file_goes_through_any_number_of_workers_and_comes_out_as_the_command_writes_it() {
    let folder = tempfile::tempdir().unwrap();
    for workers in [1, 2, 4, 40] {
        let mut simulation = Simulation::open(OX, &Options::new().workers(workers)).unwrap();
        [4, 0, 5].into_iter().for_each(|generations| simulation.step(generations).unwrap());
        simulation.save(folder.path().join("out.txt")).unwrap();
        assert_eq!(simulation.generation(), 9);
        assert_eq!(fs::read(folder.path().join("out.txt")).unwrap(), fs::read(OX_AFTER_9).unwrap());
    }
}

#[test]
fn a_large_grid_is_saved_and_opened_by_its_workers_in_each_kind_of_file() {
    let (folder, options) = (tempfile::tempdir().unwrap(), Options::new().rule("ox").edges(Edges::Wrap));
    let mut alone = Simulation::new(&noise(1500, 1501, 5), &options).unwrap();
    let mut shared = Simulation::new(&noise(1500, 1501, 5), &options.clone().workers(2)).unwrap();
    [&mut alone, &mut shared].into_iter().for_each(|simulation| simulation.step(3).unwrap());
    let expected = alone.grid().unwrap();
    let count = |state| expected.cells().iter().filter(|&&cell| cell == state).count() as u64;
    assert_eq!(shared.populations().unwrap(), [0, 1, 2, 3, 4].map(count));
    for name in ["out.txt", "out.txt.gz", "out.rle"] {
        shared.save(folder.path().join(name)).unwrap();
        let mut again = Simulation::open(folder.path().join(name), &options.clone().workers(3)).unwrap();
        assert!(again.grid().unwrap() == expected, "{name}");
    }
}

#[test]
fn a_step_under_way_in_another_thread_is_cancelled_and_the_grid_is_not_offered_afterwards() {
    for workers in [1, 5] {
        let cancel = Cancel::new();
        let mut simulation =
            Simulation::new(&noise(50, 60, 5), &Options::new().workers(workers).cancel(&cancel)).unwrap();
        let stepping = std::thread::spawn(move || (simulation.step(u64::MAX), simulation));
        std::thread::sleep(Duration::from_millis(30));
        cancel.cancel();
        let (stepped, mut simulation) = stepping.join().unwrap();
        assert_eq!(stepped.unwrap_err().kind(), ErrorKind::Cancelled);
        assert!(simulation.grid().is_err());
    }
}

#[test]
fn errors_carry_their_path_place_help_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.txt");
    let missing = Simulation::open(&path, &Options::new()).unwrap_err();
    let cause = missing.source().unwrap().downcast_ref::<std::io::Error>().unwrap();
    assert_eq!((missing.path(), cause.kind()), (Some(&*path), std::io::ErrorKind::NotFound));

    fs::write(&path, ".o.\n.oq\n").unwrap();
    let bad = Simulation::open(&path, &Options::new()).unwrap_err();
    assert_eq!(
        (bad.kind(), bad.path(), bad.line(), bad.column()),
        (ErrorKind::Refused, Some(&*path), Some(2), Some(3))
    );
    assert!(
        bad.to_string().ends_with("line 2, column 3: unknown symbol `q`")
            && bad.help().unwrap().contains("ox")
    );
}

#[test]
fn bad_arguments_are_refused() {
    let start = |grid, options| Simulation::new(&grid, &options).map(drop);
    for (refused, phrase) in [
        (Grid::from_cells(2, 2, vec![0; 3]).map(drop), "4 cells, not 3"),
        (Grid::from_cells(usize::MAX, 2, Vec::new()).map(drop), "limit"),
        (start(Grid::from_cells(0, 3, Vec::new()).unwrap(), Options::new()), "no cells"),
        (start(Grid::from_cells(1, 2, vec![0, 2]).unwrap(), Options::new().rule("life")), "column 1"),
        (start(noise(3, 3, 2), Options::new().rule("B3/S23:T4,4")), "suffix"),
        (start(noise(3, 3, 2), Options::new().rule("nonsense")), "nonsense"),
        (start(noise(3, 3, 2), Options::new().workers(0)), "workers"),
    ] {
        let error = refused.unwrap_err();
        assert!(error.kind() == ErrorKind::Refused && error.to_string().contains(phrase), "{error}");
    }
}

#[test]
fn the_library_leaves_signals_to_its_host() {
    let handled = || {
        let status = fs::read_to_string("/proc/self/status").unwrap();
        status
            .lines()
            .filter(|line| line.starts_with("SigCgt") || line.starts_with("SigIgn"))
            .collect::<String>()
    };
    let before = handled();
    let mut simulation = Simulation::new(&noise(20, 20, 5), &Options::new().workers(3)).unwrap();
    simulation.step(5).unwrap();
    assert_eq!(handled(), before);
}

#[test]
fn a_suffix_gives_cells_in_memory_the_same_grid_as_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, grid) = (folder.path().join("in.txt"), noise(6, 6, 2));
    Simulation::new(&grid, &Options::new().rule("life")).unwrap().save(&path).unwrap();
    for suffix in ["T0,6", "P6,0", "T0,0", "K6*,6"] {
        let options = Options::new().rule(format!("B2/S:{suffix}"));
        let [made, read] =
            [Simulation::new(&grid, &options), Simulation::open(&path, &options)].map(|started| {
                let mut simulation = started.unwrap();
                simulation.step(5).and_then(|()| simulation.grid()).unwrap()
            });
        assert_eq!((made.cols(), made.cells()), (read.cols(), read.cells()), "{suffix}");
    }
    let twisted = Simulation::new(&grid, &Options::new().rule("R2,C0,M1,S3..5,B3..4,NM:K6*,6"));
    assert_eq!(twisted.unwrap_err().kind(), ErrorKind::Refused);
}

#[test]
fn a_grid_keeps_its_rule_edges_and_position() {
    let folder = tempfile::tempdir().unwrap();
    let [start, direct, by_grid] =
        ["in.rle", "direct.rle", "by-grid.rle"].map(|name| folder.path().join(name));
    for rule in ["B36/S23", "B36/S23:T9,8", "B3/S23:T0,9", "B013/S12"] {
        std::fs::write(&start, format!("#CXRLE Pos=-3,-2\nx = 3, y = 3, rule = {rule}\nbo$2bo$3o!\n"))
            .unwrap();
        let mut first = Simulation::open(&start, &Options::new()).unwrap();
        first.step(3).unwrap();
        let mut second = Simulation::new(&first.grid().unwrap(), &Options::new()).unwrap();
        for (simulation, path) in [(&mut first, &direct), (&mut second, &by_grid)] {
            simulation.step(30).unwrap();
            simulation.save(path).unwrap();
        }
        assert_eq!(std::fs::read_to_string(&by_grid).unwrap(), std::fs::read_to_string(&direct).unwrap());
    }
}

#[test]
fn a_bare_grid_of_zeros_and_ones_needs_a_rule() {
    let blinker = Grid::from_cells(1, 3, vec![1, 1, 1]).unwrap();
    let error = Simulation::new(&blinker, &Options::new()).unwrap_err();
    assert!(error.kind() == ErrorKind::Refused && error.to_string().contains("no rule"), "{error}");
    assert!(Simulation::new(&blinker, &Options::new().rule("ox")).is_ok());
}
