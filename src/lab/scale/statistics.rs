//! The arithmetic of scaling: averages, and the serial fraction that explains a set of speed-ups.

/// A speed-up that was measured with `ratio` times the baseline's workers.
#[derive(Clone, Copy)]
pub struct MeasuredSpeedup {
    pub ratio: f64,
    pub speedup: f64,
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The middle value, or the mean of the two in the middle. `None` if there are no values.
pub fn median_of(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut sorted: Vec<f64> = values.into_iter().collect();
    sorted.sort_by(f64::total_cmp);
    let lower_middle = sorted.len().checked_sub(1)? / 2;
    let upper_middle = sorted.len() / 2;
    Some(mean(&sorted[lower_middle..=upper_middle]))
}

/// The smallest of some times.
pub fn shortest(seconds: &[f64]) -> f64 {
    seconds.iter().copied().fold(f64::INFINITY, f64::min)
}

/// The largest of some times.
pub fn longest(seconds: &[f64]) -> f64 {
    seconds.iter().copied().fold(0.0, f64::max)
}

/// The sample standard deviation, which takes two values or more.
pub fn standard_deviation(values: &[f64]) -> Option<f64> {
    if values.len() < 2 {
        return None;
    }
    let mean = mean(values);
    let sum_of_squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    Some((sum_of_squares / (values.len() - 1) as f64).sqrt())
}

/// The Karp-Flatt metric: the serial fraction at which Amdahl's law gives this speed-up on `ratio` times the
/// baseline's workers. It is negative for a superlinear speed-up.
pub fn karp_flatt(ratio: f64, speedup: f64) -> Option<f64> {
    amdahl_fraction(&[MeasuredSpeedup { ratio, speedup }])
}

/// The least-squares `f` in Amdahl's law, `1/speedup = f + (1 - f)/ratio`.
pub fn amdahl_fraction(points: &[MeasuredSpeedup]) -> Option<f64> {
    // Rearranged, the law is a line through the origin: 1/speedup - 1/ratio = f (1 - 1/ratio).
    let mut line = LineThroughOrigin::default();
    for MeasuredSpeedup { ratio, speedup } in points {
        line.add_point(1.0 - 1.0 / ratio, 1.0 / speedup - 1.0 / ratio);
    }
    line.slope()
}

/// The least-squares `f` in Gustafson's law, `scaled speedup = ratio - f (ratio - 1)`.
pub fn gustafson_fraction(points: &[MeasuredSpeedup]) -> Option<f64> {
    // Rearranged, the law is a line through the origin: ratio - speedup = f (ratio - 1).
    let mut line = LineThroughOrigin::default();
    for MeasuredSpeedup { ratio, speedup } in points {
        line.add_point(ratio - 1.0, ratio - speedup);
    }
    line.slope()
}

/// A least-squares fit of the line `y = slope * x`.
#[derive(Default)]
struct LineThroughOrigin {
    sum_of_xy: f64,
    sum_of_xx: f64,
}

impl LineThroughOrigin {
    fn add_point(&mut self, x: f64, y: f64) {
        self.sum_of_xy += x * y;
        self.sum_of_xx += x * x;
    }

    /// There is no slope while every point has `x = 0`.
    fn slope(&self) -> Option<f64> {
        if self.sum_of_xx > 0.0 { Some(self.sum_of_xy / self.sum_of_xx) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(actual: Option<f64>, expected: f64) {
        assert!((actual.unwrap() - expected).abs() < 1e-9, "{actual:?} is not {expected}");
    }

    fn point(ratio: f64, speedup: f64) -> MeasuredSpeedup {
        MeasuredSpeedup { ratio, speedup }
    }

    #[test]
    fn medians_and_deviations_match_worked_examples() {
        assert_eq!(median_of([9.0, 1.0, 4.0]), Some(4.0));
        assert_eq!(median_of([9.0, 1.0, 4.0, 2.0]), Some(3.0));
        assert_eq!(median_of([]), None);
        assert_near(standard_deviation(&[2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0]), (32.0f64 / 7.0).sqrt());
        assert_eq!(standard_deviation(&[1.0]), None);
    }

    #[test]
    fn karp_flatt_matches_worked_examples() {
        assert_near(karp_flatt(4.0, 2.5), 0.2);
        assert_near(karp_flatt(2.0, 2.5), -0.2);
        assert_eq!(karp_flatt(1.0, 1.0), None);
    }

    #[test]
    fn the_fits_match_worked_examples() {
        // x = 1/2, 3/4 and y = 1/8, 1/4: f = (1/16 + 3/16) / (1/4 + 9/16).
        assert_near(amdahl_fraction(&[point(1.0, 1.0), point(2.0, 1.6), point(4.0, 2.0)]), 4.0 / 13.0);
        // x = 1, 3 and y = 0.1, 0.6: f = 1.9 / 10.
        assert_near(gustafson_fraction(&[point(2.0, 1.9), point(4.0, 3.4)]), 0.19);
    }
}
