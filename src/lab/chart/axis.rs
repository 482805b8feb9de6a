//! The range of an axis, and its ticks.

/// A scale of values along one side of a chart.
#[derive(Clone)]
pub struct Axis {
    pub name: String,
    pub ticks: Vec<AxisTick>,
    pub low: f64,
    pub high: f64,
    is_logarithmic: bool,
}

/// A value that is marked on an axis.
#[derive(Clone)]
pub struct AxisTick {
    pub value: f64,
    pub label: String,
}

impl AxisTick {
    fn at(value: f64) -> AxisTick {
        AxisTick { value, label: number(value) }
    }
}

impl Axis {
    /// Creates an axis from `low` to `high`, with at most `most_steps` round steps of at least `least_step`.
    pub fn linear(name: &str, (low, high): (f64, f64), most_steps: usize, least_step: f64) -> Axis {
        let high = high.max(low + least_step);
        let wanted_step = ((high - low) / most_steps as f64).max(least_step);
        let step = round_numbers(wanted_step).find(|&step| step >= wanted_step).unwrap_or(wanted_step);

        let first_multiple = (low / step).ceil();
        let mut ticks = Vec::new();
        for index in 0..=most_steps {
            let value = (first_multiple + index as f64) * step;
            if value <= high {
                ticks.push(AxisTick::at(value));
            }
        }
        Axis { name: name.into(), ticks, low, high, is_logarithmic: false }
    }

    /// Creates an axis from `low` to `high`, which must be positive, with a little room at its ends.
    pub fn logarithmic(name: &str, (low, high): (f64, f64)) -> Axis {
        /// An axis whose ends have a greater ratio has ticks only at the powers of ten.
        const WIDE_RATIO: f64 = 2000.0;
        /// With fewer ticks than this, an axis takes those of a linear one.
        const FEWEST_TICKS: usize = 3;
        const MOST_LINEAR_STEPS: usize = 8;

        let (low, high) = with_room(low, high);
        let stride = if high / low > WIDE_RATIO { ROUND_DIGITS.len() } else { 1 };
        let values = round_numbers(low).step_by(stride).filter(|value| (low..=high).contains(value));
        let mut ticks: Vec<AxisTick> = values.map(AxisTick::at).collect();
        if ticks.len() < FEWEST_TICKS {
            ticks = Axis::linear(name, (low, high), MOST_LINEAR_STEPS, 0.0).ticks;
        }
        Axis { name: name.into(), ticks, low, high, is_logarithmic: true }
    }

    /// Creates a logarithmic axis with a tick for each of the sorted `counts`, and a little room at its ends.
    pub fn of_counts(name: &str, counts: &[usize]) -> Axis {
        let ticks = counts.iter().map(|&count| AxisTick { value: count as f64, label: count.to_string() });
        let least = counts.first().copied().unwrap_or(1);
        let most = counts.last().copied().unwrap_or(1);
        let (low, high) = with_room(least as f64, most as f64);
        Axis { name: name.into(), ticks: ticks.collect(), low, high, is_logarithmic: true }
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let share = if self.is_logarithmic {
            (value.ln() - self.low.ln()) / (self.high.ln() - self.low.ln())
        } else {
            (value - self.low) / (self.high - self.low)
        };
        if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }
}

/// Writes a number as `12,500`, `0.003` or `2.5e15`.
fn number(value: f64) -> String {
    if value >= 1e12 {
        return format!("{:e}", value as f32);
    }
    // An `f32` has too few digits to show the noise of binary fractions, as in 0.30000000000000004.
    let mut text = if value.fract() == 0.0 { value.to_string() } else { (value as f32).to_string() };
    // A comma goes before each group of three digits, from the decimal point leftwards.
    let mut group_start = text.find('.').unwrap_or(text.len());
    while group_start > 3 {
        group_start -= 3;
        text.insert(group_start, ',');
    }
    text
}

/// A round number is one of these, times a power of ten.
const ROUND_DIGITS: [f64; 3] = [1.0, 2.0, 5.0];

/// The round numbers in rising order, from the power of ten at or below `from`.
fn round_numbers(from: f64) -> impl Iterator<Item = f64> {
    const EXTREME_POWER: i32 = 38;
    let first_power = from.log10().floor().max(f64::from(-EXTREME_POWER)) as i32;
    (first_power..EXTREME_POWER).flat_map(|power| ROUND_DIGITS.map(|digit| digit * 10f64.powi(power)))
}

/// Moves the ends of a logarithmic axis outwards by 6% of its length, so that markers there fit.
fn with_room(low: f64, high: f64) -> (f64, f64) {
    let factor = (high / low).max(2.0).powf(0.06);
    (low / factor, high * factor)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks.into_iter().map(|tick| tick.label).join(" ")
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(labels(Axis::linear("", (0.0, 0.35), 5, 1e-6)), "0 0.1 0.2 0.3");
        assert_eq!(labels(Axis::linear("", (900.0, 3000.0), 4, 1.0)), "1,000 2,000 3,000");
        assert_eq!(labels(Axis::linear("", (7.0, 7.0), 8, 1.0)), "7 8");
        assert_eq!(labels(Axis::logarithmic("", (0.03, 1.0))), "0.05 0.1 0.2 0.5 1");
        assert_eq!(labels(Axis::logarithmic("", (1.0, 2.0))), "1 1.2 1.4 1.6 1.8 2");
        assert_eq!(labels(Axis::logarithmic("", (0.003, 70.0))), "0.01 0.1 1 10 100");
    }
}
