//! Netpbm images (PBM, PGM and PPM) as grids.

use sim_test_support::oracle::Edges::Wrap;
use sim_test_support::oracle::LIFE;
use sim_test_support::{Matrix, Rng};

use crate::support::{Sandbox, rows, run};

/// The bytes of the file `output` after a run on `input`.
fn converted(input: &[u8], output: &str, options: &str) -> Vec<u8> {
    let sandbox = Sandbox::with_input(input);
    sandbox.sim(&format!("-i in -o {output} {options}")).ok();
    sandbox.read_bytes(output)
}

#[test]
fn every_variant_of_an_image_is_read_and_kept() {
    for (input, output) in [
        (&b"P1 3 2\n011100"[..], &b"P1\n3 2\n0 1 1\n1 0 0\n"[..]),
        (
            b"P2\n#made\n3 # wide\n2 10 4 5 10\n9 0 1 # end",
            b"P2\n# made\n# wide\n3 2\n255\n0 255 255\n255 0 0\n",
        ),
        (b"P4 3 2\n\x7f\x8a", b"P4\n3 2\n\x60\x80"),
        (b"P5 3 2 255\n\n\x80\xff\xfe\x7f ", b"P5\n3 2\n255\n\0\xff\xff\xff\0\0"),
        (b"P5 3 2 1\n\0\x01\x01\x01\0\0\n", b"P5\n3 2\n255\n\0\xff\xff\xff\0\0"),
        (b"P5 3 2 1000\n\x01\xf3\x01\xf4\x03\xe8\x02\0\0\xff\0\0", b"P5\n3 2\n255\n\0\xff\xff\xff\0\0"),
    ] {
        assert_eq!(run(input, "-g 0 --to matrix").ok(), rows("011/100"));
        assert_eq!(converted(input, "out", "-g 0"), output);
    }
    assert_eq!(converted(b"011000001\n", "out.pbm", "-g 0"), b"P4\n9 1\n\x60\x80");
}

/// A `matrix` of zeros and ones as a binary PGM image, with these shades of grey for its cells.
fn pgm(matrix: &str, dead: u8, alive: u8) -> Vec<u8> {
    let grid = Matrix::parse(matrix);
    let mut image = format!("P5\n{} {}\n255\n", grid.cols(), grid.rows()).into_bytes();
    for digit in matrix.lines().flat_map(str::bytes) {
        image.push(if digit == b'0' { dead } else { alive });
    }
    image
}

#[test]
fn workers_read_and_write_a_large_image_and_leave_a_grey_one_to_the_parser() {
    let start = Rng::new(1).matrix("01", 700, 401);
    let expected = pgm(&LIFE.run(&start, 2, Wrap), 0, 255);
    for (dead, alive) in [(0, 255), (127, 128)] {
        assert!(converted(&pgm(&start, dead, alive), "out", "-g 2 -p 3 --edges wrap") == expected);
    }
}

#[test]
fn a_colour_image_is_read_by_its_brightest_channel_and_written_in_black_and_white() {
    let plain = "P3\n3 1\n255\n0 0 0  200 0\n0  0 0 255\n";
    assert_eq!(run(plain, "-g 0").ok(), "P3\n3 1\n255\n0 0 0 255 255 255 255 255 255\n");
    assert_eq!(run(b"P6 2 1 255\n\0\xff\0\x10\x10\x10", "-g 0 --to matrix").ok(), "10\n");
    assert_eq!(converted(b"01\n", "out.ppm", "-g 0"), b"P6\n2 1\n255\n\0\0\0\xff\xff\xff");
    run("oX\n", "--to ppm").refuses(&["5 states", "--to png"]);
}

#[test]
fn an_image_of_zeros_and_ones_has_live_cells_whatever_its_white() {
    let options = "-g 0 --to matrix -p 2";
    assert_eq!(run("P2 3 1 255\n0 1 1\n", options).says(&["1 was read as alive"]).ok(), "011\n");
    assert_eq!(run(b"P5 3 1 65535\n\0\0\0\x01\0\x01", options).ok(), "011\n");
    let large = Rng::new(2).matrix("01", 300, 200);
    let mut image = pgm(&large, 0, 1);
    assert_eq!(run(&image, options).ok(), large);
    // One white pixel at the very end makes all the others nearly black.
    *image.last_mut().unwrap() = 255;
    let dead = large.replace('1', "0");
    assert_eq!(run(&image, options).ok(), format!("{}1\n", &dead[..dead.len() - 2]));
}

#[test]
fn an_image_whose_cells_would_all_be_alike_is_refused() {
    run("P2 3 1 255\n0 100 0\n", "").refuses(&["every cell would be dead", "0 to 100"]);
    run("P2 3 1 255\n200 255 200\n", "").refuses(&["every cell would be alive"]);
    run("P3 2 1 255\n255 0 0 255 255 255\n", "").refuses(&["every cell would be alive"]);
    assert_eq!(run("P2 2 1 255\n100 100\n", "-g 0 --to matrix").ok(), "00\n");
}
