//! The fuzz targets, on seeded damage to a small file of each format.

#[path = "../../fuzz/targets.rs"]
mod targets;

use std::collections::BTreeMap;
use std::{fs, panic};

use sim_io::format::Format;
use sim_test_support::Rng;

use crate::support::fixture;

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

fn mutated(rng: &mut Rng, file: &[u8]) -> Vec<u8> {
    let numbers = ["0", "1", "256", "2305843009213693952", "4611686018427387905", "18446744073709551615"];
    let marks = ["-", "\n", "\r", " ", ",", "\"", "#", "!", "$", "\0", "é"];
    let mut bytes = file.to_vec();
    for _ in 0..1 + rng.below(3) {
        let (at, source) = (rng.below(bytes.len() + 1), [file, rng.pick(&FILES)][rng.below(2)]);
        let from = rng.below(source.len());
        let inserted = match rng.below(6) {
            0 => &[][..],
            1 => rng.pick(&numbers).as_bytes(),
            2 => rng.pick(&marks).as_bytes(),
            _ => &source[from..source.len().min(from + 1 + rng.below(4))],
        };
        let len = if rng.below(20) == 0 { bytes.len() } else { rng.below(3) };
        bytes.splice(at..bytes.len().min(at + len), inserted.iter().copied());
    }
    bytes
}

fn mutate(rounds: usize) {
    let (mut rng, mut read) = (Rng::new(11), BTreeMap::<_, usize>::new());
    let rules = ["embers.toml", "WireWorld.rule"].map(|name| fs::read(fixture(name)).unwrap());
    for round in 0..rounds {
        let choice = if rng.below(4) == 0 { rng.below(128) as u8 } else { 31 };
        let data = [vec![choice], mutated(&mut rng, FILES[round % FILES.len()])].concat();
        // Such a number could be a size that fits in memory, and takes long to fill.
        if !data[1..].split(|byte| !byte.is_ascii_digit()).any(|digits| (5..19).contains(&digits.len())) {
            let format = panic::catch_unwind(|| targets::grid(&data));
            let format = format.unwrap_or_else(|_| panic!("on {}", data.escape_ascii()));
            *read.entry(format.map(Format::name)).or_default() += 1;
        }
        if round % 50 == 0 {
            targets::rule(&mutated(&mut rng, &rules[round / 50 % 2]));
        }
    }
    println!("{read:?}");
    assert_eq!(read.len(), Format::ALL.len() + 1, "some of each format are read, and some refused");
}

#[test]
fn damaged_files_are_read_or_refused() {
    mutate(6_000);
}

#[test]
#[ignore = "slow"]
fn many_damaged_files_are_read_or_refused() {
    mutate(100_000);
}
