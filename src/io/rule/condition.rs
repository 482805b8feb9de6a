//! The conditions of a rule file, such as `prime(sum) || outer % 3 == 0`.

const DEEPEST_NESTING: usize = 64;

/// What is wrong with a condition, and at which byte of it.
pub struct Fault {
    pub at: usize,
    pub problem: String,
    pub remedy: &'static str,
}

type Result<T> = std::result::Result<T, Fault>;

fn fault<T>(at: usize, problem: impl Into<String>, remedy: &'static str) -> Result<T> {
    Err(Fault { at, problem: problem.into(), remedy })
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Truth,
}

/// Truth is 1 or 0. `None` is an overflow, or a remainder by zero.
type Unary = fn(i64) -> Option<i64>;
type Binary = fn(i64, i64) -> Option<i64>;

/// Operators that bind equally tightly.
struct Level {
    takes: Kind,
    gives: Kind,
    operators: &'static [(&'static str, Binary)],
}

/// Loosest first. An operator comes before any that is a prefix of it.
const LEVELS: [Level; 5] = [
    Level { takes: Kind::Truth, gives: Kind::Truth, operators: &[("||", |a, b| Some(a | b))] },
    Level { takes: Kind::Truth, gives: Kind::Truth, operators: &[("&&", |a, b| Some(a & b))] },
    Level {
        takes: Kind::Number,
        gives: Kind::Truth,
        operators: &[
            ("==", |a, b| Some((a == b).into())),
            ("!=", |a, b| Some((a != b).into())),
            ("<=", |a, b| Some((a <= b).into())),
            (">=", |a, b| Some((a >= b).into())),
            ("<", |a, b| Some((a < b).into())),
            (">", |a, b| Some((a > b).into())),
        ],
    },
    Level {
        takes: Kind::Number,
        gives: Kind::Number,
        operators: &[("+", i64::checked_add), ("-", i64::checked_sub)],
    },
    Level {
        takes: Kind::Number,
        gives: Kind::Number,
        operators: &[("*", i64::checked_mul), ("%", i64::checked_rem_euclid)],
    },
];

const FUNCTIONS: [(&str, Kind, Unary); 4] = [
    ("abs", Kind::Number, i64::checked_abs),
    ("prime", Kind::Truth, |n| Some(u64::try_from(n).is_ok_and(is_prime).into())),
    ("power_of_two", Kind::Truth, |n| Some(u64::try_from(n).is_ok_and(u64::is_power_of_two).into())),
    ("fibonacci", Kind::Truth, |n| Some(u64::try_from(n).is_ok_and(is_fibonacci).into())),
];

fn is_prime(n: u64) -> bool {
    n >= 2 && primal_check::miller_rabin(n)
}

fn is_fibonacci(n: u64) -> bool {
    let (mut this, mut next) = (0u64, 1);
    while this < n {
        (this, next) = (next, this.saturating_add(next));
    }
    this == n
}

enum Term {
    Constant(i64),
    Sum,
    Outer,
    Apply {
        at: usize,
        function: Unary,
        argument: Box<Term>,
    },
    /// A list rather than a tree, so that a long condition is not a deep one.
    Chain(Box<Term>, Vec<Link>),
}

struct Link {
    at: usize,
    operator: &'static (&'static str, Binary),
    operand: Term,
}

impl Term {
    fn value(&self, sum: i32, outer: i32) -> Result<i64> {
        let overflow = |at| fault(at, "this overflows", "keep every value within 64 bits");
        match self {
            Term::Constant(value) => Ok(*value),
            Term::Sum => Ok(sum.into()),
            Term::Outer => Ok(outer.into()),
            Term::Apply { at, function, argument } => {
                function(argument.value(sum, outer)?).map_or_else(|| overflow(*at), Ok)
            }
            Term::Chain(first, links) => links.iter().try_fold(first.value(sum, outer)?, |left, link| {
                let &(sign, apply) = link.operator;
                if matches!((sign, left), ("||", 1) | ("&&", 0)) {
                    return Ok(left);
                }
                match (sign, link.operand.value(sum, outer)?) {
                    ("%", 0) => remainder_by_zero(link.at),
                    (_, right) => apply(left, right).map_or_else(|| overflow(link.at), Ok),
                }
            }),
        }
    }
}

fn remainder_by_zero<T>(at: usize) -> Result<T> {
    fault(
        at,
        "this takes a remainder by zero (`% 0`)",
        "use another divisor, or rule that case out first with `&&`",
    )
}

pub struct Condition {
    term: Term,
    pub uses_outer: bool,
    /// How many values it has, as a measure of the work to evaluate it.
    pub size: usize,
}

impl Condition {
    pub fn parse(text: &str) -> Result<Condition> {
        let mut parser = Parser { text, at: 0, depth: 0, uses_outer: false, size: 0 };
        let (term, kind) = parser.level(0)?;
        if let Some(letter) = parser.rest().chars().next() {
            return fault(
                parser.at,
                format!("unexpected {letter:?}"),
                "the operators are + - * % == != < <= > >= && || !",
            );
        }
        expect(Kind::Truth, kind, 0)?;
        Ok(Condition { term, uses_outer: parser.uses_outer, size: parser.size })
    }

    pub fn holds(&self, sum: i32, outer: i32) -> Result<bool> {
        Ok(self.term.value(sum, outer)? != 0)
    }
}

fn expect(wanted: Kind, found: Kind, at: usize) -> Result<()> {
    match wanted {
        _ if wanted == found => Ok(()),
        Kind::Truth => {
            fault(at, "this is a number where true or false is needed", "compare it, as in `sum == 3`")
        }
        Kind::Number => fault(
            at,
            "this is true or false where a number is needed",
            "join comparisons with `&&`, as in `2 < sum && sum < 5`",
        ),
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    uses_outer: bool,
    size: usize,
}

impl<'a> Parser<'a> {
    /// Skips white space, and returns what follows.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn take(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn level(&mut self, number: usize) -> Result<(Term, Kind)> {
        let Some(level) = LEVELS.get(number) else { return self.value() };
        self.rest();
        let start = self.at;
        let (first, mut kind) = self.level(number + 1)?;
        let mut links = Vec::new();
        while let Some(operator) = level.operators.iter().find(|(sign, _)| self.take(sign)) {
            let at = self.at - operator.0.len();
            expect(level.takes, kind, start)?;
            let operand = self.of_kind(level.takes, |parser| parser.level(number + 1))?;
            if matches!((operator.0, &operand), ("%", Term::Constant(0))) {
                return remainder_by_zero(at);
            }
            links.push(Link { at, operator, operand });
            kind = level.gives;
        }
        Ok((if links.is_empty() { first } else { Term::Chain(Box::new(first), links) }, kind))
    }

    fn of_kind(
        &mut self,
        wanted: Kind,
        parse: impl FnOnce(&mut Self) -> Result<(Term, Kind)>,
    ) -> Result<Term> {
        self.rest();
        let start = self.at;
        let (term, kind) = parse(self)?;
        expect(wanted, kind, start).map(|()| term)
    }

    fn value(&mut self) -> Result<(Term, Kind)> {
        const VALUES: &str =
            "a value is an integer, sum, outer, true, or one of abs, prime, power_of_two and fibonacci";
        let (rest, at) = (self.rest(), self.at);
        if self.depth > DEEPEST_NESTING {
            return fault(
                at,
                format!("this is nested over {DEEPEST_NESTING} deep"),
                "write it with fewer brackets",
            );
        }
        self.size += 1;
        let word = &rest
            [..rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len())];
        self.at += word.len();
        let apply =
            |function, argument, kind| Ok((Term::Apply { at, function, argument: Box::new(argument) }, kind));
        match word {
            "sum" => Ok((Term::Sum, Kind::Number)),
            "outer" => {
                self.uses_outer = true;
                Ok((Term::Outer, Kind::Number))
            }
            "true" | "false" => Ok((Term::Constant((word == "true").into()), Kind::Truth)),
            "" if rest.starts_with('(') => self.bracketed(),
            "" if self.take("-") => {
                apply(i64::checked_neg as Unary, self.operand(Kind::Number)?, Kind::Number)
            }
            "" if self.take("!") => apply(|truth| Some(1 - truth), self.operand(Kind::Truth)?, Kind::Truth),
            "" => fault(at, "a value is missing here", VALUES),
            _ if word.bytes().all(|byte| byte.is_ascii_digit()) => match word.parse() {
                Ok(number) => Ok((Term::Constant(number), Kind::Number)),
                Err(_) => fault(at, "this number overflows", "keep every value within 64 bits"),
            },
            _ => match FUNCTIONS.iter().find(|function| function.0 == word) {
                Some(&(_, gives, function)) => {
                    apply(function, self.of_kind(Kind::Number, Parser::bracketed)?, gives)
                }
                None => {
                    fault(at, format!("unknown name {}", sim_model::wording::quoted(word.as_bytes())), VALUES)
                }
            },
        }
    }

    fn operand(&mut self, kind: Kind) -> Result<Term> {
        self.depth += 1;
        let operand = self.of_kind(kind, Parser::value);
        self.depth -= 1;
        operand
    }

    fn bracketed(&mut self) -> Result<(Term, Kind)> {
        if !self.take("(") {
            return fault(self.at, "`(` is missing here", "call a function as in `prime(sum)`");
        }
        self.depth += 1;
        let inside = self.level(0)?;
        self.depth -= 1;
        if self.take(")") { Ok(inside) } else { fault(self.at, "`)` is missing here", "close every bracket") }
    }
}
