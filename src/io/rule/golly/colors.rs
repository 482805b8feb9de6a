//! The section `@COLORS`.
//!
//! A line is `state red green blue`, or else two colours, which make a gradient over all states but 0.

use crate::palette::Color;
use crate::text::{Line, Text};

/// The longest line is a gradient, which has the three channels of two colours.
const MOST_NUMBERS: usize = 6;

/// Sets the `colors` that the `lines` give. As a colour is no reason to refuse a rule, the first faulty
/// line only gives a warning, which is returned.
pub fn read<'a>(
    text: Text,
    lines: impl Iterator<Item = Line<'a>>,
    colors: &mut [Option<Color>],
) -> Option<String> {
    let mut first_faulty_line = None;
    for line in lines {
        let words = line.words(|byte| b" \t,".contains(byte));
        let numbers: Vec<u8> = words.map_while(Line::parse).take(MOST_NUMBERS).collect();
        match numbers[..] {
            [red1, green1, blue1, red2, green2, blue2] => {
                fill_with_gradient(&mut colors[1..], [red1, green1, blue1], [red2, green2, blue2]);
            }
            [state, red, green, blue, ..] => {
                if let Some(color) = colors.get_mut(usize::from(state)) {
                    *color = Some([red, green, blue]);
                }
            }
            // A line that doesn't even start with a digit is taken for a remark.
            _ => {
                if line.bytes[0].is_ascii_digit() && first_faulty_line.is_none() {
                    first_faulty_line = Some(line);
                }
            }
        }
    }
    let problem = "this colour is ignored: it needs a state, and red, green and blue from 0 to 255";
    first_faulty_line.map(|line| text.error(line.at, problem, "").to_string())
}

/// Sets the `colors` to even steps from `first` to `last`.
fn fill_with_gradient(colors: &mut [Option<Color>], first: Color, last: Color) {
    let steps = (colors.len() - 1).max(1);
    for (step, color) in colors.iter_mut().enumerate() {
        let mut blend = Color::default();
        for channel in 0..blend.len() {
            let weighted_sum =
                usize::from(first[channel]) * (steps - step) + usize::from(last[channel]) * step;
            blend[channel] = (weighted_sum / steps) as u8;
        }
        *color = Some(blend);
    }
}

/// The lines of an `@COLORS` section, one for each state that has a colour.
pub fn write(colors: &[Option<Color>]) -> String {
    let mut lines = String::new();
    for (state, color) in colors.iter().enumerate() {
        if let Some([red, green, blue]) = color {
            lines += &format!("{state} {red} {green} {blue}\n");
        }
    }
    lines
}
