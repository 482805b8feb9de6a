//! PNG and GIF output, decoded and compared with the grid.

use std::collections::HashSet;

use sim_test_support::oracle::Edges::Dead;
use sim_test_support::oracle::OX_RULE;
use sim_test_support::{Matrix, Rng};

use crate::support::images::{GifFrame, Image, Rgb};
use crate::support::patterns::{ACORN, GLIDER, GUN, R_PENTOMINO, pattern};
use crate::support::{OxJob, Sandbox};

/// The colour of a symbol of `ox`.
fn color_of(symbol: u8) -> Rgb {
    match symbol {
        b'.' => BACKGROUND,
        b'o' => [0xf5, 0xd0, 0x8a],
        b'O' => [0xe8, 0x80, 0x1a],
        b'x' => [0x7d, 0xb8, 0xe8],
        b'X' => [0x25, 0x60, 0xc8],
        _ => panic!("ox has no symbol {symbol}"),
    }
}

const BACKGROUND: Rgb = [0x12, 0x16, 0x1d];

/// The picture of a grid of `ox`, with a square of `cell_size` pixels a side for each cell.
fn drawn(matrix: &str, cell_size: usize) -> Image {
    let grid = Matrix::parse(matrix);
    let mut pixels = Vec::new();
    for row in 0..grid.rows() {
        let mut line = Vec::new();
        for col in 0..grid.cols() {
            line.extend([color_of(grid.get(row, col))].repeat(cell_size));
        }
        pixels.extend(line.repeat(cell_size));
    }
    Image { width: grid.cols() * cell_size, height: grid.rows() * cell_size, pixels }
}

/// How many pixels aren't the background.
fn lit_pixels(image: &Image) -> usize {
    image.pixels.iter().filter(|&&pixel| pixel != BACKGROUND).count()
}

#[test]
fn a_png_is_the_last_generation_and_a_small_grid_is_enlarged() {
    let OxJob { sandbox, expected } = OxJob::new(30, 64, 5);
    for (option, cell_size) in [("--cell-size 3", 3), ("", 10)] {
        sandbox.sim(&format!("-i in -o out.png -g 5 -p 2 {option}")).ok();
        assert!(sandbox.png("out.png") == drawn(&expected, cell_size));
    }
    sandbox.sim("-i in -o out.png --cell-size 1000").refuses(&["--cell-size"]);
}

#[test]
fn a_huge_grid_is_averaged_down() {
    let sandbox = Sandbox::with_input(format!("{}\n{}\n", "O".repeat(4000), "X".repeat(4000)));
    let between_orange_and_blue = [0x87, 0x70, 0x71];
    let expected = Image { width: 2000, height: 1, pixels: vec![between_orange_and_blue; 2000] };
    sandbox.sim("-i in -o out.png -g 0").ok();
    assert_eq!(sandbox.png("out.png"), expected);
    sandbox.sim("-i in -o out.gif -g 0").ok();
    assert_eq!(sandbox.gif("out.gif")[0].image, expected);
}

/// A GIF has a byte for each pixel, and a PNG 1, 2, 4 or 8 bits. These rows end within a byte.
#[test]
fn a_png_has_the_pixels_of_a_gif_for_any_number_of_states() {
    let mut rng = Rng::new(3);
    for states in [2, 3, 4, 5, 16, 17] {
        let numbers: Vec<String> = rng.states(states, 9 * 21).iter().map(u8::to_string).collect();
        let lines: Vec<String> = numbers.chunks(21).map(|row| row.join(" ") + "\n").collect();
        let sandbox = Sandbox::with_input(lines.concat());
        for name in ["out.png", "out.gif"] {
            sandbox.sim(&format!("-i in -o {name} -g 0 --rule B2/S/C{states} --cell-size 1")).ok();
        }
        assert_eq!(sandbox.png("out.png"), sandbox.gif("out.gif")[0].image, "{states} states");
    }
}

/// The colour of a square of `side` by `side` cells, in which the live ones have these `colors`.
fn shade(colors: &[Rgb], side: usize) -> Rgb {
    if colors.is_empty() {
        return BACKGROUND;
    }
    let percent = 60 + 40 * colors.len() / (side * side);
    std::array::from_fn(|channel| {
        let sum: usize = colors.iter().map(|color| usize::from(color[channel])).sum();
        let mean = (sum + colors.len() / 2) / colors.len();
        ((usize::from(BACKGROUND[channel]) * (100 - percent) + mean * percent) / 100) as u8
    })
}

/// The picture of a grid of `ox`, with a pixel for each square of `side` by `side` cells.
fn scaled_down(matrix: &str, side: usize) -> Image {
    let rows: Vec<&[u8]> = matrix.lines().map(str::as_bytes).collect();
    let cols = rows[0].len();
    let mut pixels = Vec::new();
    for rows_of_square in rows.chunks(side) {
        for left in (0..cols).step_by(side) {
            let symbols = rows_of_square.iter().flat_map(|row| &row[left..cols.min(left + side)]);
            let colors: Vec<Rgb> =
                symbols.filter(|&&symbol| symbol != b'.').map(|&symbol| color_of(symbol)).collect();
            pixels.push(shade(&colors, side));
        }
    }
    Image { width: cols.div_ceil(side), height: rows.len().div_ceil(side), pixels }
}

/// The squares at the right and at the bottom are cut. Those of 5 x 5 have too many shades for a palette.
#[test]
fn each_square_of_a_large_grid_or_pattern_has_its_shade() {
    let mut rng = Rng::new(4);
    for (cols, side) in [(2051, 2), (4099, 3), (8201, 5)] {
        let grid = rng.matrix(".oOxX", 41, cols);
        let sandbox = Sandbox::with_input(&grid);
        let expected = scaled_down(&grid, side);
        for edges in ["dead", "unbounded"] {
            sandbox.sim(&format!("-i in -o out.png -g 0 --edges {edges}")).ok();
            assert!(sandbox.png("out.png") == expected, "{cols} columns, {edges} edges");
        }
    }
}

#[test]
fn a_nearly_empty_grid_is_drawn_like_the_same_cells_on_the_plane() {
    let sandbox = Sandbox::with_input("x = 2100, y = 2100\no1000$700b3o1099$2099bo!\n");
    sandbox.sim("-i in -o plane.png -g 0").ok();
    sandbox.sim("-i in -o grid.png -g 0 --rows 2100 --cols 2100").ok();
    let image = sandbox.png("grid.png");
    assert_eq!(lit_pixels(&image), 3 * 3 * 3);
    assert!(image == sandbox.png("plane.png"));
}

#[test]
fn a_gif_is_the_run() {
    let start = Rng::new(2).matrix(".oOxX", 11, 17);
    let sandbox = Sandbox::with_input(&start);
    sandbox.sim("-i in -o out.gif -g 5 --every 2 --delay 250 --cell-size 2 -p 3").ok();
    let frame =
        |generation| GifFrame { centiseconds: 25, image: drawn(&OX_RULE.run(&start, generation, Dead), 2) };
    assert!(sandbox.gif("out.gif") == [0, 2, 4, 5].map(frame));
}

#[test]
fn a_gif_follows_a_spaceship() {
    let sandbox = pattern(GLIDER);
    sandbox.sim("-i in -o out.gif -g 400 --every 10 --cell-size 1").says(&["follows"]).ok();
    let frames = sandbox.gif("out.gif");
    for GifFrame { image, .. } in &frames {
        assert_eq!(lit_pixels(image), 5);
        assert!(image.pixels.len() < 24 * 24);
    }
    assert_eq!(frames[0], frames[40]);
}

#[test]
fn a_gif_frames_all_that_happens_less_the_ships_that_escape() {
    let sandbox = pattern(R_PENTOMINO);
    sandbox.sim("-i in -o out.gif -g 2000 --every 50 --cell-size 1").ok();
    let last = sandbox.gif("out.gif").pop().unwrap().image;
    // It ends with 116 cells, among them six gliders of five.
    assert_eq!(lit_pixels(&last), 116 - 6 * 5);
    assert!(last.pixels.len() < 140 * 90, "{} x {}", last.width, last.height);

    let sandbox = pattern(GUN);
    let area_after = |generations: u64| {
        sandbox.sim(&format!("-i in -o out.gif -g {generations} --every 5 --cell-size 1")).ok();
        sandbox.gif("out.gif")[0].image.pixels.len()
    };
    assert_eq!(area_after(60), area_after(600));
}

#[test]
fn a_sparse_pattern_stays_visible_when_it_is_scaled_down() {
    let sandbox = pattern(ACORN);
    sandbox.sim("-i in -o out.png -g 5206").ok();
    let image = sandbox.png("out.png");
    assert!(image.width.max(image.height) < 1100, "{} x {}", image.width, image.height);
    let bright = image.pixels.iter().filter(|&&[red, _, _]| red > 0x90).count();
    assert!(bright > 1000, "{bright}");
    assert_eq!(bright, lit_pixels(&image));
}

#[test]
fn a_widely_spread_pattern_is_drawn_without_its_dense_box() {
    let sandbox = Sandbox::with_input("#Life 1.06\n0 0\n1000000000000 -1000000000000\n");
    sandbox.sim("-i in -o out.gif -g 0").ok();
    // Each of the two cells is a dot of 3 x 3 pixels.
    assert_eq!(lit_pixels(&sandbox.gif("out.gif")[0].image), 2 * 3 * 3);
    sandbox.sim("-i in -o out.png -g 0").ok();
    assert!(sandbox.read_bytes("out.png").len() < 100_000);
}

#[test]
fn no_frame_is_so_short_that_a_browser_slows_it_down() {
    let sandbox = pattern("3o");
    for (milliseconds, centiseconds) in [(0, 2), (10, 2), (20, 2), (21, 3)] {
        let ran =
            sandbox.sim(&format!("-i in -o out.gif -g 1 --cell-size 1 --delay {milliseconds}")).exits(0);
        assert_eq!(sandbox.gif("out.gif")[1].centiseconds, centiseconds);
        assert_eq!(ran.err.contains("browsers"), milliseconds < 20);
    }
}

#[test]
fn each_of_many_states_has_its_own_colour() {
    let sandbox = pattern("A");
    sandbox.sim("-i in -o out.gif -g 254 --rule B/S/C255 --cell-size 1").ok();
    let different_frames: HashSet<GifFrame> = sandbox.gif("out.gif").into_iter().collect();
    assert_eq!(different_frames.len(), 255);
}
