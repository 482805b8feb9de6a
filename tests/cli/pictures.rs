//! Pictures, decoded and compared with the grid.

use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;

use sim_test_support::Rng;
use sim_test_support::oracle::Edges::Dead;
use sim_test_support::oracle::OX_RULE;

use crate::support::Sandbox;
use crate::support::patterns::{ACORN, GLIDER, GUN, R_PENTOMINO, pattern};

const COLORS: [(char, [u8; 3]); 5] = [
    ('.', [0x12, 0x16, 0x1d]),
    ('o', [0xf5, 0xd0, 0x8a]),
    ('O', [0xe8, 0x80, 0x1a]),
    ('x', [0x7d, 0xb8, 0xe8]),
    ('X', [0x25, 0x60, 0xc8]),
];

/// Red, green and blue for each pixel.
fn drawn(matrix: &str, cell_size: usize) -> Vec<u8> {
    let color = |symbol| COLORS.iter().find(|known| known.0 == symbol).unwrap().1.repeat(cell_size);
    matrix
        .lines()
        .flat_map(|row| row.chars().flat_map(color).collect::<Vec<u8>>().repeat(cell_size))
        .collect()
}

fn png(sandbox: &Sandbox) -> ((u32, u32), Vec<u8>) {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(sandbox.path("out.png")).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    ((frame.width, frame.height), pixels)
}

/// Each frame's delay and pixels.
fn gif(sandbox: &Sandbox) -> Vec<(u16, Vec<u8>)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options
        .read_info(File::open(sandbox.path("out.gif")).unwrap())
        .unwrap()
        .into_iter()
        .map(Result::unwrap);
    frames
        .map(|frame| (frame.delay, frame.buffer.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect()))
        .collect()
}

#[test]
fn a_png_is_the_last_generation_and_a_small_grid_is_enlarged() {
    let start = Rng::new(1).matrix(".oOxX", 30, 64);
    let (sandbox, end) = (Sandbox::with_input(&start), OX_RULE.run(&start, 5, Dead));
    for (option, size) in [("--cell-size 3", 3), ("", 10)] {
        sandbox.sim(&format!("-i in -o out.png -g 5 -p 2 {option}")).ok();
        assert!(png(&sandbox) == ((64 * size, 30 * size), drawn(&end, size as usize)));
    }
    sandbox.sim("-i in -o out.png --cell-size 1000").refuses(&["--cell-size"]);
}

#[test]
fn a_huge_grid_is_averaged_down() {
    let sandbox = Sandbox::with_input(format!("{}\n{}\n", "O".repeat(4000), "X".repeat(4000)));
    sandbox.sim("-i in -o out.png -g 0").ok();
    assert_eq!(png(&sandbox), ((2000, 1), [0x87, 0x70, 0x71].repeat(2000)));
    sandbox.sim("-i in -o out.gif -g 0").ok();
    assert_eq!(gif(&sandbox)[0].1, png(&sandbox).1);
}

#[test]
fn a_gif_is_the_run() {
    let start = Rng::new(2).matrix(".oOxX", 11, 17);
    let sandbox = Sandbox::with_input(&start);
    sandbox.sim("-i in -o out.gif -g 5 --every 2 --delay 250 --cell-size 2 -p 3").ok();
    assert!(gif(&sandbox) == [0, 2, 4, 5].map(|step| (25, drawn(&OX_RULE.run(&start, step, Dead), 2))));
}

/// How many pixels aren't the background.
fn lit(pixels: &[u8]) -> usize {
    pixels.chunks(3).filter(|pixel| *pixel != COLORS[0].1).count()
}

#[test]
fn a_gif_follows_a_spaceship() {
    let sandbox = pattern(GLIDER);
    sandbox.sim("-i in -o out.gif -g 400 --every 10 --cell-size 1").says(&["follows"]).ok();
    let frames = gif(&sandbox);
    assert!(frames.iter().all(|(_, pixels)| lit(pixels) == 5 && pixels.len() < 3 * 24 * 24));
    assert_eq!(frames[0], frames[40]);
}

#[test]
fn a_gif_frames_all_that_happens_less_the_ships_that_escape() {
    let sandbox = pattern(R_PENTOMINO);
    sandbox.sim("-i in -o out.gif -g 2000 --every 50 --cell-size 1").ok();
    let last = gif(&sandbox).pop().unwrap().1;
    assert_eq!(lit(&last), 116 - 6 * 5);
    assert!(last.len() < 3 * 140 * 90, "{}", last.len());

    let sandbox = pattern(GUN);
    let [short, long] = [60, 600].map(|generations| {
        sandbox.sim(&format!("-i in -o out.gif -g {generations} --every 5 --cell-size 1")).ok();
        gif(&sandbox)[0].1.len()
    });
    assert_eq!(short, long);
}

#[test]
fn a_sparse_pattern_stays_visible_when_it_is_scaled_down() {
    let sandbox = pattern(ACORN);
    sandbox.sim("-i in -o out.png -g 5206").ok();
    let ((width, height), pixels) = png(&sandbox);
    let bright = pixels.chunks(3).filter(|pixel| pixel[0] > 0x90).count();
    assert!(width.max(height) < 1100 && bright > 1000 && bright == lit(&pixels), "{width} {height} {bright}");
}

#[test]
fn a_widely_spread_pattern_is_drawn_without_its_dense_box() {
    let sandbox = Sandbox::with_input("#Life 1.06\n0 0\n1000000000000 -1000000000000\n");
    sandbox.sim("-i in -o out.gif -g 0").ok();
    assert_eq!(lit(&gif(&sandbox)[0].1), 2 * 3 * 3);
    sandbox.sim("-i in -o out.png -g 0").ok();
    assert!(sandbox.path("out.png").metadata().unwrap().len() < 100_000);
}

#[test]
fn no_frame_is_so_short_that_a_browser_slows_it_down() {
    let sandbox = pattern("3o");
    for (delay, centiseconds) in [(0, 2), (10, 2), (20, 2), (21, 3)] {
        let ran = sandbox.sim(&format!("-i in -o out.gif -g 1 --delay {delay}")).exits(0);
        assert_eq!((gif(&sandbox)[1].0, ran.err.contains("browsers")), (centiseconds, delay < 20));
    }
}

#[test]
fn each_of_many_states_has_its_own_colour() {
    let sandbox = pattern("A");
    sandbox.sim("-i in -o out.gif -g 254 --rule B/S/C255 --cell-size 1").ok();
    assert_eq!(gif(&sandbox).into_iter().collect::<HashSet<_>>().len(), 255);
}
