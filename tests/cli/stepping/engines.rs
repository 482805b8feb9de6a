//! Every engine answers the calls of the `Engine` trait in the same way.

use sim_engine::bands::Bands;
use sim_engine::{Auto, Engine, HashLife, Settings, Tiles};
use sim_io::format::{Format, Metadata};
use sim_io::rule::builtin;
use sim_model::grid::{Point, Rect};
use sim_model::{Cancel, Topology};
use sim_worker::protocol::CountSchedule;

/// Each engine on empty space, under Life. The bounded grid has room for all that the test does.
fn engines() -> Vec<Box<dyn Engine>> {
    let settings = Settings::for_library(3, &Cancel::new()).unwrap();
    let mut metadata = Metadata::new(Format::Rle, builtin::life());
    let area = Rect { origin: Point::centring(20, 30), rows: 20, cols: 30 };
    let bands = Bands::start(&metadata, area, &settings).unwrap();
    metadata.topology = Topology::Plane;
    vec![
        Box::new(bands),
        Box::new(Tiles::start(&metadata, &settings).unwrap()),
        Box::new(HashLife::start(&metadata, &settings).unwrap()),
        Box::new(Auto::start(&metadata, &settings).unwrap()),
    ]
}

#[test]
fn every_engine_steps_counts_and_shows_the_windows_that_are_written_into_it() {
    let glider = [0, 1, 0, 0, 0, 1, 1, 1, 1];
    let window_at = |x, y| Rect { origin: Point { x, y }, rows: 3, cols: 3 };
    for mut engine in engines() {
        let name = engine.name();
        engine.write_window(window_at(-9, -5), &glider).unwrap();
        engine.advance(4, &mut |_| ()).unwrap();
        // The second glider lies in the rows of the first, which must stay.
        engine.write_window(window_at(2, -4), &glider).unwrap();

        let mut counts = Vec::new();
        let mut counted = |done, populations: &[u128]| {
            counts.push((done, populations[1]));
            Ok(())
        };
        engine.advance_counting(12, CountSchedule { first: 2, every: 5 }, &mut |_| (), &mut counted).unwrap();
        assert_eq!(counts, [(2, 10), (7, 10), (12, 10)], "{name}");
        assert_eq!(engine.read_window(window_at(-5, -1)).unwrap().cells, glider, "{name}");
        let mut copy = [9; 9];
        engine.copy_window(window_at(5, -1), &mut copy).unwrap();
        assert_eq!(copy, glider, "{name}");
        assert_eq!(
            engine.live_cells().unwrap().bounds(),
            window_at(-5, -1).union(window_at(5, -1)),
            "{name}"
        );
    }
}
