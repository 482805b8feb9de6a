//! Random damage to good input, to show that bad input never causes a panic.

use sim_test_support::Rng;

/// A copy of `original` with one to three small edits. Each removes a few bytes, and inserts nothing, one of
/// the `awkward` words, or a few bytes from one of the `donors`. Now and then an edit cuts off the rest of
/// the file.
pub fn damaged(rng: &mut Rng, original: &[u8], awkward: &[&str], donors: &[&[u8]]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..1 + rng.below(3) {
        let start = rng.below(bytes.len() + 1);
        let removed = if rng.one_in(20) { bytes.len() } else { rng.below(3) };
        let end = bytes.len().min(start + removed);
        let inserted = match rng.below(6) {
            0 => &[],
            1 | 2 => rng.pick(awkward).as_bytes(),
            _ => short_piece(rng, donors),
        };
        bytes.splice(start..end, inserted.iter().copied());
    }
    bytes
}

/// One to four bytes from anywhere in one of the `donors`.
fn short_piece<'a>(rng: &mut Rng, donors: &[&'a [u8]]) -> &'a [u8] {
    let donor = rng.pick(donors);
    let start = rng.below(donor.len());
    let end = donor.len().min(start + 1 + rng.below(4));
    &donor[start..end]
}
