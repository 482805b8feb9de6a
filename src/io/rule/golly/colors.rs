//! `@COLORS`: lines of `state red green blue`, or two colours for a gradient over the live states.

use crate::text::{Line, Text};

type Color = [u8; 3];

/// Returns a warning about the first faulty line, as a colour is no reason to refuse a rule.
pub fn read<'a>(
    text: Text,
    lines: impl Iterator<Item = Line<'a>>,
    colors: &mut [Option<Color>],
) -> Option<String> {
    let mut first_fault = None;
    for line in lines {
        let words = line.words(|byte| b" \t,".contains(byte));
        match words.map_while(Line::parse::<u8>).take(6).collect::<Vec<_>>()[..] {
            [r1, g1, b1, r2, g2, b2] => gradient([r1, g1, b1], [r2, g2, b2], &mut colors[1..]),
            [state, red, green, blue, ..] => {
                if let Some(color) = colors.get_mut(usize::from(state)) {
                    *color = Some([red, green, blue]);
                }
            }
            _ if line.bytes[0].is_ascii_digit() => first_fault = first_fault.or(Some(line.at)),
            _ => {}
        }
    }
    let problem = "this colour is ignored: it needs a state, and red, green and blue from 0 to 255";
    first_fault.map(|at| text.error(at, problem, "").to_string())
}

fn gradient(from: Color, to: Color, colors: &mut [Option<Color>]) {
    let steps = (colors.len() - 1).max(1);
    for (step, color) in colors.iter_mut().enumerate() {
        let blend = |at: usize| (usize::from(from[at]) * (steps - step) + usize::from(to[at]) * step) / steps;
        *color = Some([0, 1, 2].map(|channel| blend(channel) as u8));
    }
}

pub fn write(colors: &[Option<Color>]) -> String {
    let line = |(state, color): (usize, &Option<Color>)| {
        color.map(|[red, green, blue]| format!("{state} {red} {green} {blue}\n"))
    };
    colors.iter().enumerate().filter_map(line).collect()
}
