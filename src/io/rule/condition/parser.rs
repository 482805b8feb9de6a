//! A recursive-descent parser for conditions, which also checks their types.
//!
//! It has one method for each line of this grammar. Operators on later lines bind more tightly.
//!
//! ```text
//! disjunction = conjunction { "||" conjunction }
//! conjunction = comparison { "&&" comparison }
//! comparison  = addition { ("==" | "!=" | "<" | "<=" | ">" | ">=") addition }
//! addition    = product { ("+" | "-") product }
//! product     = value { ("*" | "%") value }
//! value       = NUMBER | named_value | "-" value | "!" value | bracketed
//! named_value = "sum" | "outer" | "true" | "false" | FUNCTION bracketed
//! bracketed   = "(" disjunction ")"
//! ```

use sim_model::wording::quoted;

use super::error::{ArithmeticError, ConditionError, STAY_WITHIN_64_BITS};
use super::tokenizer::{Token, TokenKind, Tokenizer};
use super::tree::{ChainLink, Expression, ExpressionKind, Function, Operator, ValueType};

/// This limit keeps the recursion from overflowing the stack.
const DEEPEST_NESTING: usize = 64;

const KNOWN_VALUES: &str =
    "a value is an integer, sum, outer, true, or one of abs, prime, power_of_two and fibonacci";
const KNOWN_OPERATORS: &str = "the operators are + - * % == != < <= > >= && || !";

type ParseResult<T> = Result<T, ConditionError>;

impl Expression {
    /// Parses the whole of `text` as one expression, which may be a number or a truth value.
    pub fn parse(text: &str) -> Result<Expression, ConditionError> {
        let mut parser = ConditionParser::new(text);
        let tree = parser.disjunction()?;
        let leftover = parser.current;
        if let Some(character) = leftover.text.chars().next() {
            return Err(ConditionError::new(
                leftover.at,
                format!("unexpected {character:?}"),
                KNOWN_OPERATORS,
            ));
        }
        Ok(tree)
    }
}

/// The state of a parse. It looks one token ahead.
struct ConditionParser<'a> {
    tokenizer: Tokenizer<'a>,
    /// The first token that has not been consumed.
    current: Token<'a>,
    /// The byte at which the last consumed token ends.
    consumed_until: usize,
    /// How many brackets and signs enclose the current token.
    depth: usize,
}

impl<'a> ConditionParser<'a> {
    fn new(text: &'a str) -> ConditionParser<'a> {
        let mut tokenizer = Tokenizer::new(text);
        let current = tokenizer.next_token();
        ConditionParser { tokenizer, current, consumed_until: 0, depth: 0 }
    }

    /// Consumes the current token, and returns it.
    fn advance(&mut self) -> Token<'a> {
        let token = self.current;
        self.consumed_until = token.end();
        self.current = self.tokenizer.next_token();
        token
    }

    fn disjunction(&mut self) -> ParseResult<Expression> {
        self.chain(&[Operator::Or], Self::conjunction)
    }

    fn conjunction(&mut self) -> ParseResult<Expression> {
        self.chain(&[Operator::And], Self::comparison)
    }

    fn comparison(&mut self) -> ParseResult<Expression> {
        use Operator::*;
        self.chain(&[Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual], Self::addition)
    }

    fn addition(&mut self) -> ParseResult<Expression> {
        self.chain(&[Operator::Add, Operator::Subtract], Self::product)
    }

    fn product(&mut self) -> ParseResult<Expression> {
        self.chain(&[Operator::Multiply, Operator::Remainder], Self::value)
    }

    /// Parses one or more operands, with any of the `operators` between them.
    fn chain(
        &mut self,
        operators: &[Operator],
        parse_operand: fn(&mut Self) -> ParseResult<Expression>,
    ) -> ParseResult<Expression> {
        let first = parse_operand(self)?;
        let mut links = Vec::new();
        // The left operand of each operator is all that has been parsed so far. That is why
        // `2 < sum < 5` is an error: `2 < sum` is no number.
        let mut left_type = first.value_type();
        while let TokenKind::Operator(operator) = self.current.kind
            && operators.contains(&operator)
        {
            let at = self.advance().at;
            if left_type != operator.operand_type() {
                return Err(ConditionError::wrong_type(first.span.start, operator.operand_type()));
            }
            let operand = parse_operand(self)?;
            check_type(&operand, operator.operand_type(), operand.span.start)?;
            let link = ChainLink { operator, at, operand };
            if link.is_remainder_by_zero() {
                return Err(ArithmeticError::RemainderByZero { at }.into());
            }
            links.push(link);
            left_type = operator.result_type();
        }
        Ok(Expression::chain(first, links))
    }

    fn value(&mut self) -> ParseResult<Expression> {
        let start = self.current.at;
        if self.depth > DEEPEST_NESTING {
            let problem = format!("this is nested over {DEEPEST_NESTING} deep");
            return Err(ConditionError::new(start, problem, "write it with fewer brackets"));
        }
        let kind = match self.current.kind {
            TokenKind::Number => ExpressionKind::Number(self.number()?),
            TokenKind::Name => self.named_value()?,
            TokenKind::Operator(Operator::Subtract) => {
                ExpressionKind::Negate(Box::new(self.value_after_sign(ValueType::Number)?))
            }
            TokenKind::Not => ExpressionKind::Not(Box::new(self.value_after_sign(ValueType::Boolean)?)),
            TokenKind::OpeningBracket => ExpressionKind::Brackets(Box::new(self.bracketed()?)),
            // A value may start with `!`, so in `!=` it is the `=` that is out of place.
            TokenKind::Operator(Operator::NotEqual) => return Err(missing_value(start + 1)),
            _ => return Err(missing_value(start)),
        };
        Ok(Expression { kind, span: start..self.consumed_until })
    }

    fn number(&mut self) -> ParseResult<i64> {
        let digits = self.advance();
        digits
            .text
            .parse()
            .map_err(|_| ConditionError::new(digits.at, "this number overflows", STAY_WITHIN_64_BITS))
    }

    fn named_value(&mut self) -> ParseResult<ExpressionKind> {
        let name = self.advance();
        match name.text {
            "sum" => Ok(ExpressionKind::Sum),
            "outer" => Ok(ExpressionKind::Outer),
            "true" => Ok(ExpressionKind::Boolean(true)),
            "false" => Ok(ExpressionKind::Boolean(false)),
            _ => self.call(name),
        }
    }

    /// Parses the argument of the function whose `name` has just been consumed.
    fn call(&mut self, name: Token) -> ParseResult<ExpressionKind> {
        let Ok(function) = name.text.parse::<Function>() else {
            let problem = format!("unknown name {}", quoted(name.text.as_bytes()));
            return Err(ConditionError::new(name.at, problem, KNOWN_VALUES));
        };
        let bracket_at = self.current.at;
        let argument = self.bracketed()?;
        check_type(&argument, ValueType::Number, bracket_at)?;
        Ok(ExpressionKind::Call(function, Box::new(argument)))
    }

    /// Consumes a `-` or a `!`, and parses the value that it applies to.
    fn value_after_sign(&mut self, wanted: ValueType) -> ParseResult<Expression> {
        self.advance();
        self.depth += 1;
        let operand = self.value()?;
        self.depth -= 1;
        check_type(&operand, wanted, operand.span.start)?;
        Ok(operand)
    }

    /// Parses an expression in brackets, and returns what is inside them.
    fn bracketed(&mut self) -> ParseResult<Expression> {
        let opening = self.advance();
        if opening.kind != TokenKind::OpeningBracket {
            let remedy = "call a function as in `prime(sum)`";
            return Err(ConditionError::new(opening.at, "`(` is missing here", remedy));
        }
        self.depth += 1;
        let inner = self.disjunction()?;
        self.depth -= 1;
        let closing = self.advance();
        if closing.kind != TokenKind::ClosingBracket {
            return Err(ConditionError::new(closing.at, "`)` is missing here", "close every bracket"));
        }
        Ok(inner)
    }
}

/// Reports an error at the byte `at` unless `expression` has the `wanted` type.
fn check_type(expression: &Expression, wanted: ValueType, at: usize) -> ParseResult<()> {
    if expression.value_type() != wanted {
        return Err(ConditionError::wrong_type(at, wanted));
    }
    Ok(())
}

fn missing_value(at: usize) -> ConditionError {
    ConditionError::new(at, "a value is missing here", KNOWN_VALUES)
}
