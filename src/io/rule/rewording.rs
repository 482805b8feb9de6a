//! The ways in which a programmer gets one condition slightly wrong, as edits to its text.

use std::ops::Range;

/// A wrong idea of what a function such as `prime` means.
pub struct Misconception {
    pub description: String,
    function: &'static str,
    /// What a call becomes. `N` stands for its argument.
    meaning: String,
}

/// A function, the idea, and what a call then means. The likeliest are first.
const MISCONCEPTIONS: [(&str, &str, &str); 19] = [
    ("prime", "1 was counted as prime", "prime(N) || N == 1"),
    ("power_of_two", "1 was not counted as a power of two", "power_of_two(N) && N != 1"),
    ("power_of_two", "0 was counted as a power of two", "power_of_two(N) || N == 0"),
    ("fibonacci", "0 was not counted as a Fibonacci number", "fibonacci(N) && N != 0"),
    ("prime", "2 was not counted as prime", "prime(N) && N != 2"),
    ("prime", "0 and 1 were counted as prime", "prime(N) || N == 0 || N == 1"),
    ("prime", "the negatives of primes were counted as prime", "prime(abs(N))"),
    ("power_of_two", "the negatives of powers of two were counted as such", "power_of_two(abs(N))"),
    ("fibonacci", "the negatives of Fibonacci numbers were counted as such", "fibonacci(abs(N))"),
    ("prime", "every number below 2 was counted as prime", "prime(N) || N < 2"),
    ("prime", "0 was counted as prime", "prime(N) || N == 0"),
    (
        "prime",
        "squares of primes, such as 4 and 9, were counted as prime",
        "prime(N) || N == 4 || N == 9 || N == 25 || N == 49",
    ),
    ("prime", "2 and every odd number above it were counted as prime", "N == 2 || N > 2 && N % 2 == 1"),
    ("prime", "odd numbers were taken for the primes", "N > 0 && N % 2 == 1"),
    ("power_of_two", "positive even numbers were taken for the powers of two", "N > 0 && N % 2 == 0"),
    ("power_of_two", "even numbers were taken for the powers of two", "N % 2 == 0"),
    (
        "power_of_two",
        "squares were taken for the powers of two",
        "N == 1 || N == 4 || N == 9 || N == 16 || N == 25 || N == 36 || N == 49 || N == 64",
    ),
    ("power_of_two", "every number below 1 was counted as a power of two", "power_of_two(N) || N < 1"),
    ("fibonacci", "every negative number was counted as a Fibonacci number", "fibonacci(N) || N < 0"),
];

/// Each function that picks out a set, its name in prose, and the members that a typed list might lack.
const SETS: [(&str, &str, &[i32]); 3] = [
    ("prime", "prime", &[3, 5, 7, 11, 13, 17, 19, 23]),
    ("power_of_two", "a power of two", &[2, 4, 8, 16, 32, 64]),
    ("fibonacci", "a Fibonacci number", &[1, 2, 3, 5, 8, 13, 21]),
];

impl Misconception {
    pub fn all() -> impl Iterator<Item = Misconception> {
        let ideas = MISCONCEPTIONS.into_iter().map(|(function, description, meaning)| Misconception {
            description: description.into(),
            function,
            meaning: meaning.into(),
        });
        let gaps = SETS.into_iter().flat_map(|(function, kind, members)| {
            members.iter().map(move |member| Misconception {
                description: format!("{member} was not counted as {kind}"),
                function,
                meaning: format!("{function}(N) && N != {member}"),
            })
        });
        ideas.chain(gaps)
    }

    /// `condition` as its holder would read it, if it has the function. These calls can't nest.
    pub fn apply(&self, condition: &str) -> Option<String> {
        let calls = tokens(condition).filter(|token| condition[token.clone()] == *self.function);
        let calls: Vec<_> = calls.map(|name| (name.start, brackets(condition, name.end))).collect();
        let mut text = condition.to_owned();
        for (start, argument) in calls.iter().rev() {
            let meaning = self.meaning.replace('N', &condition[argument.clone()]);
            text.replace_range(*start..argument.end, &format!("({meaning})"));
        }
        (!calls.is_empty()).then_some(text)
    }
}

/// `condition` with a boundary moved by one.
pub fn off_by_one(condition: &str) -> Vec<String> {
    let mut slips = edits(condition, |token| match &condition[token] {
        "<" => vec!["<=".into()],
        "<=" => vec!["<".into()],
        ">" => vec![">=".into()],
        ">=" => vec![">".into()],
        _ => Vec::new(),
    });
    slips.extend(edits(condition, |token| {
        let number = condition[token].parse::<i64>().ok();
        let beside = number.into_iter().flat_map(|number| [number.saturating_add(1), number - 1]);
        beside.map(|number| number.to_string()).collect()
    }));
    slips
}

/// `condition` without one of its minus signs, or without an `abs`.
pub fn lost_sign(condition: &str) -> Vec<String> {
    let mut slips = edits(condition, |token| {
        let before = condition[..token.start].trim_end();
        match &condition[token] {
            "-" if before.ends_with(|last: char| last.is_alphanumeric() || last == ')') => vec!["+".into()],
            "-" => vec![String::new()],
            _ => Vec::new(),
        }
    });
    for name in tokens(condition).filter(|token| &condition[token.clone()] == "abs") {
        let argument = brackets(condition, name.end);
        let (before, after) = (&condition[..name.start], &condition[argument.end..]);
        let inside = condition[argument.start + 1..argument.end - 1].trim();
        let bare = if tokens(inside).count() == 1 { inside } else { &condition[argument] };
        slips.extend(["", "-"].map(|sign| format!("{before}{sign}{bare}{after}")));
    }
    slips
}

/// `condition` with a minus sign or an `abs` too many.
pub fn added_sign(condition: &str) -> Vec<String> {
    edits(condition, |token| match &condition[token.clone()] {
        _ if condition[..token.start].trim_end().ends_with('-') => Vec::new(),
        "+" => vec!["-".into()],
        sum @ ("sum" | "outer") => vec![format!("abs({sum})"), format!("-{sum}")],
        number if number.parse::<i64>().is_ok() => vec![format!("-{number}")],
        _ => Vec::new(),
    })
}

/// `condition` with one operator, function or sum in place of another.
pub fn wrong_word(condition: &str) -> Vec<String> {
    edits(condition, |token| {
        let others: &[&str] = match &condition[token] {
            "<" | "<=" => &["==", ">", ">="],
            ">" | ">=" => &["==", "<", "<="],
            "==" => &[">=", "<=", "!="],
            "!=" => &["=="],
            "&&" => &["||"],
            "||" => &["&&"],
            "!" => &[""],
            "sum" => &["outer"],
            "outer" => &["sum"],
            "prime" => &["!prime", "power_of_two", "fibonacci"],
            "power_of_two" => &["!power_of_two", "prime", "fibonacci"],
            "fibonacci" => &["!fibonacci", "prime", "power_of_two"],
            _ => &[],
        };
        others.iter().map(|&other| other.into()).collect()
    })
}

/// `condition` with one token replaced, in every way that `others` gives.
fn edits(condition: &str, others: impl Fn(Range<usize>) -> Vec<String>) -> Vec<String> {
    let replaced = |token: Range<usize>| {
        let (before, after) = (&condition[..token.start], &condition[token.end..]);
        others(token).into_iter().map(move |other| format!("{before}{other}{after}"))
    };
    tokens(condition).flat_map(replaced).collect()
}

/// The names, numbers and signs of a condition that is known to parse.
fn tokens(condition: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = condition[at..].trim_start();
        let word = rest.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
        let is_pair = ["<=", ">=", "==", "!=", "&&", "||"].iter().any(|sign| rest.starts_with(sign));
        let start = condition.len() - rest.len();
        (!rest.is_empty()).then(|| {
            at = start + word.max(1 + usize::from(is_pair));
            start..at
        })
    })
}

/// From the first `(` after `from` to the `)` that closes it.
fn brackets(condition: &str, from: usize) -> Range<usize> {
    let start = from + condition[from..].find('(').expect("a function has an argument");
    let mut depth = 0;
    let len = condition[start..].bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    start..start + len.expect("every bracket is closed") + 1
}
