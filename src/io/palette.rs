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

/// The way along which dying cells fade, from the youngest to the oldest.
const EMBERS: [Color; 4] = [[0xff, 0x9a, 0x2e], [0xd0, 0x3a, 0x6a], [0x6a, 0x34, 0xc0], [0x1c, 0x48, 0x80]];

/// The rule's own colours, and ours where it gives none.
pub fn colors(rule: &Rule) -> Vec<Color> {
    let states = rule.colors.len();
    let ages =
        |state: u8| usize::from(rule.transition.next_of_uniform(state)) == (usize::from(state) + 1) % states;
    let fades = states > DISTINCT.len() + 1 && rule.transition.each_state().skip(2).all(ages);
    let mut taken: Vec<Color> = rule.colors.iter().flatten().copied().collect();
    let color = |(state, own): (usize, &Option<Color>)| {
        let color = own.unwrap_or_else(|| match state {
            0 => BACKGROUND,
            2.. if fades => ember(state - 2, states - 3),
            _ => DISTINCT.get(state - 1).copied().unwrap_or_else(|| farthest_from(&taken)),
        });
        taken.push(color);
        color
    };
    rule.colors.iter().enumerate().map(color).collect()
}

fn ember(age: usize, oldest: usize) -> Color {
    let along = age * (EMBERS.len() - 1);
    let leg = (along / oldest).min(EMBERS.len() - 2);
    blend(EMBERS[leg], EMBERS[leg + 1], along - leg * oldest, oldest)
}

/// Of 512 colours, the one that is least like any that is taken, and bright enough to show.
fn farthest_from(taken: &[Color]) -> Color {
    let distance = |one: Color, other: Color| -> u32 {
        // The eye is keenest on green.
        (0..3).map(|part| [3, 4, 2][part] * u32::from(one[part].abs_diff(other[part])).pow(2)).sum()
    };
    let cube = (0..512_u16).map(|nth| [nth >> 6, nth >> 3 & 7, nth & 7].map(|level| (level * 255 / 7) as u8));
    cube.filter(|&color| distance(color, [0; 3]) > 50_000)
        .max_by_key(|&color| taken.iter().map(|&other| distance(color, other)).min())
        .unwrap_or(BACKGROUND)
}

/// The colour `step` of `steps` along the way from `from` to `to`.
pub fn blend(from: Color, to: Color, step: usize, steps: usize) -> Color {
    std::array::from_fn(|channel| {
        ((usize::from(from[channel]) * (steps - step) + usize::from(to[channel]) * step) / steps) as u8
    })
}
