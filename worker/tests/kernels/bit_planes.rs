//! Eight grids of bits go into the bits of one grid of bytes, are stepped there, and come back.

use sim_kernel::{BitPlanes, Kernel, LINE, Layout, Packing, RowBuffer};
use sim_model::{Reference, Topology};
use sim_test_support::Rng;

use crate::harness::every_kernel;
use crate::rules::Family;

fn random_words(count: usize, rng: &mut Rng) -> Vec<u64> {
    let random_word = |_| u64::from_le_bytes(std::array::from_fn(|_| rng.below(256) as u8));
    (0..count).map(random_word).collect()
}

fn bit(word: u64, position: usize) -> u8 {
    ((word >> position) & 1) as u8
}

#[test]
fn each_bit_goes_to_its_place_and_back_and_nothing_else_changes() {
    let mut rng = Rng::new(1);
    for kernel in every_kernel(&Family::Life.example()) {
        for count in 1..=8 {
            let planes = BitPlanes { count, stride: 5 };
            check_round_trip(&kernel, planes, &random_words(8 * planes.stride, &mut rng));
        }
    }
}

/// Interleaves the first three rows of `planes` into one cache line of rows 1 to 3 of a buffer, and takes them back.
fn check_round_trip(kernel: &Kernel, planes: BitPlanes, words: &[u64]) {
    const UNTOUCHED_BYTE: u8 = 0xa5;
    const UNTOUCHED_WORD: u64 = 7;
    const LINES: usize = 3;
    let rows = 1..4;
    let line = planes.count % LINES;
    let size = Layout::new(LINES * LINE, Packing::Bytes, Topology::Dead, 1).size();
    let mut buffer = RowBuffer::new(rows.end, size).unwrap();
    for row in 0..buffer.rows() {
        buffer.row_mut(row).fill(UNTOUCHED_BYTE);
    }

    kernel.interleave(words, planes, &mut buffer, rows.clone(), line);
    for row in 0..buffer.rows() {
        let mut expected = [UNTOUCHED_BYTE; LINES * LINE];
        if rows.contains(&row) {
            let word_of = |plane: usize| words[plane * planes.stride + row - rows.start];
            for col in 0..LINE {
                expected[line * LINE + col] =
                    (0..planes.count).map(|plane| bit(word_of(plane), col) << plane).sum();
            }
        }
        assert_eq!(buffer.row(row), expected, "{:?} {planes:?} row {row}", kernel.isa());
    }

    let mut returned = vec![UNTOUCHED_WORD; words.len()];
    kernel.deinterleave(&buffer, rows.clone(), line, &mut returned, planes);
    for (index, &word) in words.iter().enumerate() {
        let has_travelled = index / planes.stride < planes.count && index % planes.stride < rows.len();
        let expected = if has_travelled { word } else { UNTOUCHED_WORD };
        assert_eq!(returned[index], expected, "{:?} {planes:?} word {index}", kernel.isa());
    }
}

#[test]
fn a_circuit_steps_the_eight_bits_of_a_byte_apart() {
    const ROWS: usize = 6;
    let mut rng = Rng::new(2);
    let planes = BitPlanes { count: 8, stride: ROWS };
    let layout = Layout::of_whole_lines(1, Packing::Planes(1));
    for family in [Family::Life, Family::TwoStates] {
        let transition = &family.random_rule(&mut rng);
        let reference = Reference { transition, edges: Topology::Dead, rows: ROWS, cols: LINE };
        for kernel in every_kernel(transition).iter().filter(|kernel| kernel.packing() != Packing::Bytes) {
            let before = random_words(planes.count * ROWS, &mut rng);
            let mut after = vec![0; before.len()];
            // A dead row lies above the planes, and another below.
            let mut cells = RowBuffer::new(ROWS + 2, layout.size()).unwrap();
            let mut next = RowBuffer::new(ROWS + 2, layout.size()).unwrap();
            kernel.interleave(&before, planes, &mut cells, 1..ROWS + 1, 0);
            kernel.step_rows(&layout, &mut cells, &mut next, 1..ROWS + 1);
            kernel.deinterleave(&next, 1..ROWS + 1, 0, &mut after, planes);

            for (before, after) in before.chunks(ROWS).zip(after.chunks(ROWS)) {
                let expected = reference.update(&cells_of_plane(before));
                assert_eq!(cells_of_plane(after), expected, "{:?} {}", kernel.isa(), kernel.method());
            }
        }
    }
}

/// The plane's cells row by row, with a byte for each.
fn cells_of_plane(words: &[u64]) -> Vec<u8> {
    let mut cells = Vec::new();
    for &word in words {
        cells.extend((0..LINE).map(|col| bit(word, col)));
    }
    cells
}
