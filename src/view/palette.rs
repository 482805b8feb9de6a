//! The colour of each state.

use crate::rule::Rule;

pub type Color = [u8; 3];

const BACKGROUND: Color = [0x12, 0x16, 0x1d];
/// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
pub const DISTINCT: [Color; 7] = [
    [0xf0, 0xe4, 0x42],
    [0x00, 0x72, 0xb2],
    [0xd5, 0x5e, 0x00],
    [0x56, 0xb4, 0xe9],
    [0x00, 0x9e, 0x73],
    [0xe6, 0x9f, 0x00],
    [0xcc, 0x79, 0xa7],
];

/// The rule's own colours, and ours where it gives none.
pub fn colors(rule: &Rule) -> Vec<Color> {
    let states = rule.colors.len();
    let usual = |state: usize| match state {
        0 => BACKGROUND,
        _ if state == 1 || states <= DISTINCT.len() + 1 => DISTINCT[state - 1],
        // Too many to tell apart by hue: they fade, as dying cells do.
        _ => blend([0x9f, 0xd8, 0xff], [0x1c, 0x38, 0x70], state - 2, states - 3),
    };
    rule.colors.iter().enumerate().map(|(state, own)| own.unwrap_or_else(|| usual(state))).collect()
}

/// The colour `step` of `steps` along the way from `from` to `to`.
pub fn blend(from: Color, to: Color, step: usize, steps: usize) -> Color {
    std::array::from_fn(|channel| {
        ((usize::from(from[channel]) * (steps - step) + usize::from(to[channel]) * step) / steps) as u8
    })
}
