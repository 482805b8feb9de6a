//! The range of an axis, and its ticks.

#[derive(Clone)]
pub struct Axis {
    pub name: String,
    pub ticks: Vec<(f64, String)>,
    pub low: f64,
    pub high: f64,
    is_logarithmic: bool,
}

/// `12,500` or `0.003`, without the noise of binary fractions.
pub fn number(value: f64) -> String {
    let text = if value.fract() == 0.0 { value.to_string() } else { (value as f32).to_string() };
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",") + fraction
}

/// 1, 2 and 5 times the powers of ten, from the power at or below `from`.
fn round_numbers(from: f64) -> impl Iterator<Item = f64> {
    (from.log10().floor().max(-30.0) as i32..30)
        .flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10f64.powi(power)))
}

/// For the markers at the ends of a logarithmic axis.
fn with_room(low: f64, high: f64) -> (f64, f64) {
    let room = (high / low).max(2.0).powf(0.06);
    (low / room, high * room)
}

impl Axis {
    /// From `low` to `high`, with at most `steps` round steps of at least `least_step`.
    pub fn linear(name: &str, (low, high): (f64, f64), steps: usize, least_step: f64) -> Axis {
        let high = high.max(low + least_step);
        let wanted = ((high - low) / steps as f64).max(least_step);
        let step = round_numbers(wanted).find(|&step| step >= wanted).unwrap_or(wanted);
        let values = (0..=steps).map(|count| ((low / step).ceil() + count as f64) * step);
        let ticks = values.filter(|&value| value <= high).map(|value| (value, number(value))).collect();
        Axis { name: name.into(), ticks, low, high, is_logarithmic: false }
    }

    /// From `low` to `high`, which are positive, with a little room at its ends.
    pub fn logarithmic(name: &str, (low, high): (f64, f64)) -> Axis {
        let (low, high) = with_room(low, high);
        let stride = if high / low > 2000.0 { 3 } else { 1 };
        let values = round_numbers(low).step_by(stride).filter(|value| (low..=high).contains(value));
        let mut ticks: Vec<_> = values.map(|value| (value, number(value))).collect();
        if ticks.len() < 3 {
            ticks = Axis::linear(name, (low, high), 8, 0.0).ticks;
        }
        Axis { name: name.into(), ticks, low, high, is_logarithmic: true }
    }

    /// A logarithmic axis with a tick for each of `counts`, which are sorted, and a little room at its ends.
    pub fn of_counts(name: &str, counts: &[usize]) -> Axis {
        let ticks: Vec<_> = counts.iter().map(|&count| (count as f64, count.to_string())).collect();
        let [low, high] = [ticks.first(), ticks.last()].map(|tick| tick.map_or(1.0, |tick| tick.0));
        let (low, high) = with_room(low, high);
        Axis { name: name.into(), ticks, low, high, is_logarithmic: true }
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.is_logarithmic { value.ln() } else { value };
        let share = (scaled(value) - scaled(self.low)) / (scaled(self.high) - scaled(self.low));
        if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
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
