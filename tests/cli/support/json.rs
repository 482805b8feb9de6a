//! Looking into the JSON that `sim` writes.

use serde_json::Value;

/// An array with what `pick` takes from each item of `array`.
pub fn each_item(array: &Value, pick: impl Fn(&Value) -> Value) -> Value {
    array.as_array().unwrap().iter().map(pick).collect()
}

/// Asserts that `actual` is the number `expected`, but for rounding.
#[track_caller]
pub fn assert_near(actual: &Value, expected: f64) {
    let tolerance = 1e-9 * expected.abs().max(1.0);
    assert!((actual.as_f64().unwrap() - expected).abs() <= tolerance, "{actual} is not {expected}");
}
