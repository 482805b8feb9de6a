//! Eight grids of bits in the bits of one grid of bytes.

use sim_kernel::{BitPlanes, Isa, Kernel, LINE, Layout, Packing, RowBuffer};
use sim_model::{Reference, Topology};

use crate::rules::{Rng, random_rule};

fn random_words(count: usize, rng: &mut Rng) -> Vec<u64> {
    rng.states(256, 8 * count).as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
}

#[test]
fn each_bit_goes_to_its_place_and_back_and_nothing_else_changes() {
    let mut rng = Rng::new(1);
    let size = Layout::new(3 * LINE, Packing::Bytes, Topology::Dead, 1).size();
    for (isa, count) in Isa::available().flat_map(|isa| (1..=8).map(move |count| (isa, count))) {
        let kernel = Kernel::new(random_rule(0, &mut rng), isa).unwrap();
        let (planes, words, line) =
            (BitPlanes { count, stride: 5 }, random_words(8 * 5, &mut rng), count % 3);
        let mut buffer = RowBuffer::new(4, size).unwrap();
        (0..4).for_each(|row| buffer.row_mut(row).fill(0xa5));
        kernel.interleave(&words, planes, &mut buffer, 1..4, line);
        for (row, at) in (0..4).flat_map(|row| (0..3 * LINE).map(move |at| (row, at))) {
            let bit = |plane: usize| (words[plane * 5 + row - 1] >> (at % LINE) & 1) << plane;
            let expected = if row > 0 && at / LINE == line { (0..count).map(bit).sum() } else { 0xa5 };
            assert_eq!(u64::from(buffer.row(row)[at]), expected, "{isa:?} {count} {row} {at}");
        }
        let mut back = vec![7; words.len()];
        kernel.deinterleave(&buffer, 1..4, line, &mut back, planes);
        let expected =
            (0..).zip(&words).map(|(at, &word)| if at / 5 < count && at % 5 < 3 { word } else { 7 });
        assert_eq!(back, expected.collect::<Vec<_>>(), "{isa:?} {count}");
    }
}

#[test]
fn a_kernel_of_bits_steps_eight_planes_apart_on_a_layout_of_bytes() {
    const ROWS: usize = 6;
    let cells = |words: &[u64]| -> Vec<u8> {
        words.iter().flat_map(|word| (0..LINE).map(move |col| (word >> col & 1) as u8)).collect()
    };
    let (mut rng, planes) = (Rng::new(2), BitPlanes { count: 8, stride: ROWS });
    let layout = Layout::new(LINE, Packing::Bytes, Topology::Dead, 1);
    for (isa, family) in Isa::available().flat_map(|isa| [(isa, 0), (isa, 1)]) {
        let kernel = Kernel::new(random_rule(family, &mut rng), isa).unwrap();
        let (before, mut after) = (random_words(8 * ROWS, &mut rng), [0; 8 * ROWS]);
        let [mut now, mut next] = [(); 2].map(|()| RowBuffer::new(ROWS + 2, layout.size()).unwrap());
        kernel.interleave(&before, planes, &mut now, 1..ROWS + 1, 0);
        kernel.step_rows(&layout, &mut now, &mut next, 1..ROWS + 1);
        kernel.deinterleave(&next, 1..ROWS + 1, 0, &mut after, planes);
        let reference =
            Reference { transition: kernel.transition(), edges: Topology::Dead, rows: ROWS, cols: LINE };
        for (before, after) in before.chunks(ROWS).zip(after.chunks(ROWS)) {
            assert_eq!(cells(after), reference.update(&cells(before)), "{isa:?} {}", kernel.method());
        }
    }
}
