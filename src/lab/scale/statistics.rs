//! The arithmetic of scaling. `workers` counts in multiples of the baseline.

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    mean(&sorted[(sorted.len() - 1) / 2..=sorted.len() / 2])
}

/// The sample standard deviation, which takes two values or more.
pub fn deviation(values: &[f64]) -> Option<f64> {
    let mean = mean(values);
    (values.len() > 1).then(|| {
        (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() - 1) as f64).sqrt()
    })
}

/// The serial fraction at which Amdahl's law gives this speed-up. It is negative for a superlinear one.
pub fn karp_flatt(workers: f64, speedup: f64) -> Option<f64> {
    amdahl_fraction(&[(workers, speedup)])
}

/// The least-squares `f` in `1/speedup = f + (1 - f)/workers`.
pub fn amdahl_fraction(points: &[(f64, f64)]) -> Option<f64> {
    slope(points.iter().map(|&(workers, speedup)| (1.0 - 1.0 / workers, 1.0 / speedup - 1.0 / workers)))
}

/// The least-squares `f` in `scaled speedup = workers - f (workers - 1)`.
pub fn gustafson_fraction(points: &[(f64, f64)]) -> Option<f64> {
    slope(points.iter().map(|&(workers, speedup)| (workers - 1.0, workers - speedup)))
}

/// Of the best line through the origin.
fn slope(points: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let (xy, xx) = points.fold((0.0, 0.0), |(xy, xx), (x, y)| (xy + x * y, xx + x * x));
    (xx > 0.0).then(|| xy / xx)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(actual: Option<f64>, expected: f64) {
        assert!((actual.unwrap() - expected).abs() < 1e-9, "{actual:?} is not {expected}");
    }

    #[test]
    fn medians_and_deviations_match_worked_examples() {
        assert_eq!((median(&[9.0, 1.0, 4.0]), median(&[9.0, 1.0, 4.0, 2.0])), (4.0, 3.0));
        assert_near(deviation(&[2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0]), (32.0f64 / 7.0).sqrt());
        assert_eq!(deviation(&[1.0]), None);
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
        assert_near(amdahl_fraction(&[(1.0, 1.0), (2.0, 1.6), (4.0, 2.0)]), 4.0 / 13.0);
        // x = 1, 3 and y = 0.1, 0.6: f = 1.9 / 10.
        assert_near(gustafson_fraction(&[(2.0, 1.9), (4.0, 3.4)]), 0.19);
    }
}
