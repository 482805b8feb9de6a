//! NumPy's binary `.npy` arrays.

use sim_test_support::Rng;

use crate::support::{Sandbox, rows, run};

/// An `.npy` file. Its header is 118 (0x76) bytes of Python, which say what the `cells` are.
fn npy(element: &str, fortran_order: &str, shape: &str, cells: &[u8]) -> Vec<u8> {
    let fields = format!("{{'descr': '{element}', 'fortran_order': {fortran_order}, 'shape': ({shape}), }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{fields:117}\n").as_bytes(), cells].concat()
}

#[test]
fn an_array_of_any_number_type_is_read() {
    let states = [0u8, 1, 1, 0, 0, 1];
    for (element, cells) in [
        ("|b1", states.to_vec()),
        ("<i8", states.map(|state| i64::from(state).to_le_bytes()).concat()),
        (">u2", states.map(|state| u16::from(state).to_be_bytes()).concat()),
        ("<f4", states.map(|state| f32::from(state).to_le_bytes()).concat()),
        ("<f8", states.map(|state| f64::from(state).to_le_bytes()).concat()),
    ] {
        assert_eq!(run(npy(element, "False", "2, 3", &cells), "-g 0 --to matrix").ok(), rows("011/001"));
        assert_eq!(run(npy(element, "True", "2, 3", &cells), "-g 0 --to matrix").ok(), rows("010/101"));
    }
    for (array, cause) in [
        (npy("|u1", "False", "2, 2", &[0, 1, 3, 0]), "the cell [1, 0] is 3"),
        (npy("|i1", "False", "1, 1", &[255]), "is -1"),
        (npy("|u1", "False", "2, 2", &[0, 1, 1]), "cut short"),
        (npy("|u1", "False", "1, 2", &[0, 1, 1]), "more data"),
        (npy("|u1", "False", "3,", &[0, 1, 1]), "shape is `(3,)`"),
        (npy("<U1", "False", "1, 1", &[0; 4]), "type `<U1`"),
    ] {
        run(array, "").refuses(&[cause]);
    }
}

#[test]
fn an_array_is_written_as_numpy_would_and_survives_workers_gzip_and_resuming() {
    for (rule, states) in [("ox", 5), ("/8/256", 256)] {
        let array = npy("|u1", "False", "150, 130", &Rng::new(4).states(states, 150 * 130));
        let sandbox = Sandbox::with_input(&array);
        let sim = |arguments: &str| sandbox.sim(&format!("--rule {rule} {arguments}")).exits(0);
        sim("-i in -o same.npy -g 0 -p 3");
        assert!(sandbox.read_bytes("same.npy") == array);

        sim("-i in -o in.rle -g 0");
        sim("-i in.rle -o right.npy -g 7");
        sim("-i in -o out.npy.gz -g 4 -p 2 --snapshots steps");
        sim("-i in -o out.npy.gz -g 7 -p 3 --snapshots steps --resume").says(&["resuming from generation 4"]);
        sandbox.shell("gzip -dc out.npy.gz | cmp - right.npy").ok();
    }
}
