//! Pictures, decoded and compared with the grid.

use std::fs::File;
use std::io::BufReader;

use crate::support::oracle::OX_RULE;
use crate::support::{Dice, Sandbox};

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
    let start = Dice::new(1).matrix(".oOxX", 30, 64);
    let (sandbox, end) = (Sandbox::with_input(&start), OX_RULE.run(&start, 5, false));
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
    let start = Dice::new(2).matrix(".oOxX", 11, 17);
    let sandbox = Sandbox::with_input(&start);
    sandbox.sim("-i in -o out.gif -g 5 --every 2 --delay 250 --cell-size 2 -p 3").ok();
    assert!(gif(&sandbox) == [0, 2, 4, 5].map(|step| (25, drawn(&OX_RULE.run(&start, step, false), 2))));
}

#[test]
fn a_gif_of_a_pattern_has_one_fixed_box() {
    let sandbox = Sandbox::with_input("x = 3, y = 3\nbo$2bo$3o!");
    sandbox.sim("-i in -o out.gif -g 8 --every 4 --cell-size 1").ok();
    let live = |pixels: &[u8]| {
        pixels
            .chunks(3)
            .enumerate()
            .filter(|(_, pixel)| *pixel != COLORS[0].1)
            .map(|(at, _)| (at / 19, at % 19))
            .collect::<Vec<_>>()
    };
    let glider =
        |at: usize| [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)].map(|(row, col)| (row + at, col + at)).to_vec();
    assert_eq!(
        gif(&sandbox).iter().map(|frame| live(&frame.1)).collect::<Vec<_>>(),
        [glider(8), glider(9), glider(10)]
    );
    sandbox.sim("-i in -o out.gif -g 200 --every 100").says(&["beyond the picture"]).ok();
}
