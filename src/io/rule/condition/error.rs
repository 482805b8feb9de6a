//! What can go wrong in parsing or evaluating a condition.

use super::tree::ValueType;

/// The remedy for every overflow.
pub(super) const STAY_WITHIN_64_BITS: &str = "keep every value within 64 bits";

/// A mistake in a condition, in words for its author.
#[derive(Debug)]
pub struct ConditionError {
    /// The byte of the condition's text at which the mistake is.
    pub at: usize,
    pub problem: String,
    pub remedy: &'static str,
}

impl ConditionError {
    pub(super) fn new(at: usize, problem: impl Into<String>, remedy: &'static str) -> ConditionError {
        ConditionError { at, problem: problem.into(), remedy }
    }

    /// The expression that starts at `at` doesn't have the `wanted` type.
    pub(super) fn wrong_type(at: usize, wanted: ValueType) -> ConditionError {
        match wanted {
            ValueType::Boolean => ConditionError::new(
                at,
                "this is a number where true or false is needed",
                "compare it, as in `sum == 3`",
            ),
            ValueType::Number => ConditionError::new(
                at,
                "this is true or false where a number is needed",
                "join comparisons with `&&`, as in `2 < sum && sum < 5`",
            ),
        }
    }
}

/// An operation without a result. `at` is the byte at which its operator or function stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArithmeticError {
    Overflow { at: usize },
    RemainderByZero { at: usize },
}

impl From<ArithmeticError> for ConditionError {
    fn from(error: ArithmeticError) -> ConditionError {
        match error {
            ArithmeticError::Overflow { at } => {
                ConditionError::new(at, "this overflows", STAY_WITHIN_64_BITS)
            }
            ArithmeticError::RemainderByZero { at } => ConditionError::new(
                at,
                "this takes a remainder by zero (`% 0`)",
                "use another divisor, or rule that case out first with `&&`",
            ),
        }
    }
}
