//! The fuzz targets, on seeded damage to a small file of each format.

#[path = "../../fuzz/targets.rs"]
mod targets;

use std::collections::BTreeMap;
use std::panic;

use sim_io::format::Format;
use sim_test_support::Rng;

use crate::support::damage::damaged;
use crate::support::fixture_text;

/// A small, good file of each format and of its variants.
const FILES: [&[u8]; 22] = [
    b"Step 0\noO.x\nXxO.\n..oo\n",
    b"c1,c2\n\"0\",1\n1,0\n",
    b"3\n4\n0100\n0110\n0100\n",
    b"4,2\n@,-\nxoxx\nxoox\n",
    b"#CXRLE Pos=-1,-2 Gen=4\n#N g\n#C c\nx = 3, y = 3, rule = B3/S23:T8,9\nbo$2bo$\n3o!\n",
    b"x = 0, y = 0, rule = /2/99:P0,7\nA.2pB$qX!",
    b"x=1,y=1,rule=R\nB!\n@RULE R\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2\n",
    b"!Name: two\n!Position: 3 -4\n!Rule: 23/36\n.O\n\nOOO\n",
    b"#Life 1.05\n#D d\n#R 23/3\n#P -1 -1\n.*\n***\n",
    b"#Life 1.06\n0 -1\n1 0\n",
    b"P2\n# c\n3 2\n9\n0 5 9\n9 0 1\n",
    b"P5 2 2 255\n\0\xff\xff\0",
    b"P3 2 1 255\n255 0 0 0 0 0\n",
    b"\x93NUMPY\x01\x00\x38\x00{'descr': '<i2', 'fortran_order': True, 'shape': (2, 2)}\x01\0\0\0\0\0\x01\0",
    b",0,1,2\n0,0.0,1.0,0.0\n1,True,False,1\n",
    b"2 3\n. * .\n* * .\n",
    b"0\t1\t0\n1\t1\t0\n",
    b"P4 9 1\n\x60\x80",
    b"5\n6\n19\n2\n2 1\n2,3\n",
    b"[M2] (x)\n#R B3/S23\n#G 3\n.*$..*$***$\n4 0 0 1 1\n5 2 0 0 2\n",
    b"[M2]\n#R /2/3:T9,9\n1 1 0 2 1\n2 0 1 1 0\n",
    b"#MCell 4\n#RULE /2/30\n#BOARD 9x6\n#WRAP 1\n#D hi\n#L A.2B$\n#L aA\n",
];

/// Numbers at the limits of the readers, and characters that have a meaning in some format.
const AWKWARD: [&str; 17] = [
    "0",
    "1",
    "256",
    "2305843009213693952",
    "4611686018427387905",
    "18446744073709551615",
    "-",
    "\n",
    "\r",
    " ",
    ",",
    "\"",
    "#",
    "!",
    "$",
    "\0",
    "é",
];

/// The first byte for `targets::grid` that asks for no options, so that the format is detected.
const NO_OPTIONS: u8 = 31;

/// A copy of `file` with a few edits, which may bring in pieces of itself or of another format.
fn damaged_file(rng: &mut Rng, file: &[u8]) -> Vec<u8> {
    let other_file = rng.pick(&FILES);
    damaged(rng, file, &AWKWARD, &[file, other_file])
}

/// Whether `file` has a number that could be a size which fits in memory, but would take long to fill.
fn has_slow_size(file: &[u8]) -> bool {
    let mut text = String::from_utf8_lossy(file).into_owned();
    // In RLE, the length of a run may go on over white space.
    if text.contains(['$', '!']) {
        text.retain(|symbol| !symbol.is_whitespace());
    }
    text.split(|symbol: char| !symbol.is_ascii_digit()).any(|digits| (5..19).contains(&digits.len()))
}

/// Gives so many damaged grid files to the fuzz target, and now and then a damaged rule file.
fn read_damaged_files(rounds: usize) {
    let mut rng = Rng::new(11);
    let rule_files = [fixture_text("embers.toml"), fixture_text("WireWorld.rule")];
    // The refused files are counted under `None`.
    let mut files_by_format = BTreeMap::new();
    for round in 0..rounds {
        let options = if rng.one_in(4) { rng.below(128) as u8 } else { NO_OPTIONS };
        let file = damaged_file(&mut rng, FILES[round % FILES.len()]);
        if !has_slow_size(&file) {
            let data = [&[options], file.as_slice()].concat();
            let Ok(format) = panic::catch_unwind(|| targets::grid(&data)) else {
                panic!("on {}", data.escape_ascii())
            };
            *files_by_format.entry(format.map(Format::name)).or_insert(0) += 1;
        }
        if round % 50 == 0 {
            let rule_file = &rule_files[round / 50 % rule_files.len()];
            targets::rule(&damaged_file(&mut rng, rule_file.as_bytes()));
        }
    }
    println!("{files_by_format:?}");
    assert!(files_by_format.contains_key(&None), "no file was refused");
    for format in Format::ALL {
        let name = format.name();
        assert!(files_by_format.contains_key(&Some(name)), "no {name} file was read: is there one in FILES?");
    }
}

#[test]
fn damaged_files_are_read_or_refused() {
    read_damaged_files(6_000);
}

#[test]
#[ignore = "slow"]
fn many_damaged_files_are_read_or_refused() {
    read_damaged_files(100_000);
}
