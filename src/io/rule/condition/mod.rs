//! The conditions of a rule file, such as `prime(sum) || outer % 3 == 0`.
//!
//! This is a small interpreter of the usual shape. The `tokenizer` cuts the text into tokens, the `parser`
//! builds a `tree` from them and checks its types, and the `evaluator` computes the tree's value.

mod error;
mod evaluator;
mod parser;
mod tokenizer;
mod tree;

pub use error::{ArithmeticError, ConditionError};
pub use tree::{ChainLink, Expression, ExpressionKind, Function, Operator};

use tree::ValueType;

/// An expression that is true or false, together with the text that it was parsed from.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The condition as its author wrote it. The positions in `tree` refer to this text, and it stays as it
    /// is when a near miss changes the tree.
    pub text: String,
    pub tree: Expression,
}

impl Condition {
    /// Parses `text`, which must be true or false rather than a number.
    pub fn parse(text: &str) -> Result<Condition, ConditionError> {
        let tree = Expression::parse(text)?;
        if tree.value_type() != ValueType::Boolean {
            return Err(ConditionError::wrong_type(0, ValueType::Boolean));
        }
        Ok(Condition { text: text.to_owned(), tree })
    }

    /// Whether the condition is true for a cell whose neighbours have these sums.
    #[inline]
    pub fn holds(&self, sum: i32, outer: i32) -> Result<bool, ArithmeticError> {
        Ok(evaluator::evaluate(&self.tree, sum, outer)? != evaluator::FALSE)
    }
}
