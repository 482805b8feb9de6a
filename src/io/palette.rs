//! The colour of each state.

use crate::rule::Rule;

/// A colour's red, green and blue channels.
pub type Color = [u8; 3];

const BLACK: Color = [0; 3];
/// The colour of a dead cell.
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

/// The gradient along which dying cells fade, from orange for the youngest to dark blue for the oldest.
const FADING: [Color; 4] = [[0xff, 0x9a, 0x2e], [0xd0, 0x3a, 0x6a], [0x6a, 0x34, 0xc0], [0x1c, 0x48, 0x80]];

/// In a Generations rule, state 1 is alive, and the states from this one on are dying.
const FIRST_DYING_STATE: usize = 2;

/// Returns a colour for each state: the rule's own, or ours where it gives none.
pub fn colors(rule: &Rule) -> Vec<Color> {
    let states = rule.colors.len();
    let fades = states > DISTINCT.len() + 1 && has_dying_states(rule);
    let mut taken: Vec<Color> = rule.colors.iter().flatten().copied().collect();
    let mut colors = Vec::new();
    for (state, &rule_color) in rule.colors.iter().enumerate() {
        let color = if let Some(color) = rule_color {
            color
        } else if state == 0 {
            BACKGROUND
        } else if fades && state >= FIRST_DYING_STATE {
            let last_state = states - 1;
            faded(state - FIRST_DYING_STATE, last_state - FIRST_DYING_STATE)
        } else if state <= DISTINCT.len() {
            DISTINCT[state - 1]
        } else {
            farthest_from(&taken)
        };
        taken.push(color);
        colors.push(color);
    }
    colors
}

/// Whether each state from 2 on simply turns into the next one, and the last into 0.
fn has_dying_states(rule: &Rule) -> bool {
    let states = rule.colors.len();
    for state in rule.transition.each_state().skip(FIRST_DYING_STATE) {
        let next = rule.transition.next_of_uniform(state);
        if usize::from(next) != (usize::from(state) + 1) % states {
            return false;
        }
    }
    true
}

/// The colour of a dying cell whose `age` is from 0 to `oldest`.
fn faded(age: usize, oldest: usize) -> Color {
    // The gradient has a segment between each two of its colours, and each segment has `oldest` steps.
    let segments = FADING.len() - 1;
    let step = age * segments;
    let segment = (step / oldest).min(segments - 1);
    blend(FADING[segment], FADING[segment + 1], step - segment * oldest, oldest)
}

/// Picks, of 512 colours, the one that is least like any that is `taken`, and bright enough to show.
fn farthest_from(taken: &[Color]) -> Color {
    const LEVELS: [u8; 8] = [0, 36, 72, 109, 145, 182, 218, 255];
    const LEAST_DISTANCE_FROM_BLACK: u32 = 50_000;
    let distance_to_nearest = |&color: &Color| taken.iter().map(|&other| distance(color, other)).min();
    itertools::iproduct!(LEVELS, LEVELS, LEVELS)
        .map(|(red, green, blue)| [red, green, blue])
        .filter(|&color| distance(color, BLACK) > LEAST_DISTANCE_FROM_BLACK)
        .max_by_key(distance_to_nearest)
        .unwrap_or(BACKGROUND)
}

/// How different two colours look, as a weighted sum of squares. The eye is keenest on green.
fn distance(one: Color, other: Color) -> u32 {
    let squared_difference = |channel: usize| u32::from(one[channel].abs_diff(other[channel])).pow(2);
    3 * squared_difference(0) + 4 * squared_difference(1) + 2 * squared_difference(2)
}

/// The colour that lies `step` of `steps` along the way from `from` to `to`.
pub fn blend(from: Color, to: Color, step: usize, steps: usize) -> Color {
    let mut blended = BLACK;
    for channel in 0..blended.len() {
        let weighted_sum = usize::from(from[channel]) * (steps - step) + usize::from(to[channel]) * step;
        blended[channel] = (weighted_sum / steps) as u8;
    }
    blended
}
