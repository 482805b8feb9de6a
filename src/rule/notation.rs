//! Rule strings: Life-like (`B36/S23`) and Generations (`345/2/4`).

use std::convert::Infallible;
use std::fmt;

use sim_worker::table::{Edges, Table, Window};

use super::Rule;
use super::file::is_symbol;

#[derive(Clone, Debug, PartialEq)]
pub struct Notation {
    /// The counts of live neighbours, in order.
    pub born: Vec<i32>,
    pub survives: Vec<i32>,
    pub states: usize,
    pub window: Window,
}

/// Names the kind of rule that `text` is, if it is one that we know of and don't run.
fn unsupported(text: &str) -> Option<&'static str> {
    let is_larger_than_life = text.contains(',')
        && text.trim_start_matches('r').starts_with(|letter: char| letter.is_ascii_digit());
    let is_hensel_letter = |byte: &u8| b"-aceijknqrtwyz".contains(byte);
    let looks_like_counts =
        text.trim_start_matches(['b', 's', '/']).starts_with(|letter: char| letter.is_ascii_digit());
    // `c` before the number of states is no Hensel letter, but `c` after a count is.
    let has_hensel_letter =
        text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && is_hensel_letter(&pair[1]));
    if is_larger_than_life {
        Some("Larger than Life rules are")
    } else if text.starts_with("map") && text.len() > 8 {
        Some("MAP rules (non-isotropic) are")
    } else {
        (looks_like_counts && has_hensel_letter).then_some("isotropic non-totalistic (Hensel) rules are")
    }
}

impl Notation {
    pub fn parse(text: &str) -> Result<Notation, String> {
        let text = text.trim().to_ascii_lowercase();
        if let Some(kind) = unsupported(&text) {
            return Err(format!("{kind} not supported"));
        }
        let (lists, window) = match text.as_bytes().last() {
            Some(b'v') => (&text[..text.len() - 1], Window::VonNeumann),
            Some(b'h') => (&text[..text.len() - 1], Window::Hexagonal),
            _ => (&text[..], Window::Moore),
        };
        let Some([born, survives, states]) = split_lists(lists) else {
            return Err("it is no built-in rule (see `sim rules`), rule string (such as B36/S23 or 345/2/4) or .toml file; \
                        named Golly rules are not supported"
                .into());
        };
        let states = match states.map(str::parse) {
            None => 2,
            Some(Ok(states @ 2..=256)) => states,
            Some(_) => return Err("a Generations rule has from 2 to 256 states".into()),
        };
        let counts = |list: Option<&str>| {
            let has = |count: &i32| list.unwrap_or_default().contains(char::from(b'0' + *count as u8));
            match (window.inner_cells() + 1..=9).find(has) {
                Some(count) => {
                    Err(format!("a cell has {} neighbours, so it can't count {count}", window.inner_cells()))
                }
                None => Ok((0..=8).filter(has).collect()),
            }
        };
        Ok(Notation { born: counts(born)?, survives: counts(survives)?, states, window })
    }

    /// The rule string that makes the same changes as `table`, if there is one.
    pub fn of(table: &Table) -> Option<Notation> {
        let (window, states) = (table.window(), table.states());
        if window == Window::FiveByFive
            || states < 2
            || table.weights()[2..].iter().any(|&weight| weight != 0)
        {
            return None;
        }
        let next = |state, count: i32| table.next(state, count * table.weight(1), 0);
        let counts = |state| (0..=window.inner_cells()).filter(|&count| next(state, count) == 1).collect();
        let notation = Notation { born: counts(0), survives: counts(1), states, window };
        let agrees =
            |state| (0..=window.inner_cells()).all(|count| next(state, count) == notation.next(state, count));
        table.each_state().all(agrees).then_some(notation)
    }

    pub fn next(&self, state: u8, count: i32) -> u8 {
        match state {
            0 => self.born.contains(&count).into(),
            1 if self.survives.contains(&count) => 1,
            _ => ((usize::from(state) + 1) % self.states) as u8,
        }
    }

    pub fn rule(&self) -> Rule {
        let weights = (0..self.states).map(|state| i8::from(state == 1)).collect();
        let Ok(table) = Table::build(self.window, weights, |state, count, _| {
            Ok::<_, Infallible>(self.next(state, count))
        });
        let letters = (b'A'..=b'Z').chain(b'a'..=b'z');
        let signs = (b'0'..=b'~')
            .chain(b'!'..b'0')
            .filter(|&byte| is_symbol(byte) && !byte.is_ascii_alphabetic() && byte != b'.');
        let symbols: Vec<u8> = match self.states {
            2 => b"01".into(),
            states => [b'.'].into_iter().chain(letters).chain(signs).take(states).collect(),
        };
        Rule {
            name: self.to_string(),
            description: String::new(),
            edges: Edges::Dead,
            table,
            colors: vec![None; self.states],
            symbols: (symbols.len() == self.states).then_some(symbols),
            source: None,
            warnings: Vec::new(),
        }
    }
}

/// The digits for birth, survival and the number of states, each if it is given.
fn split_lists(text: &str) -> Option<[Option<&str>; 3]> {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let parts: Vec<&str> = text.split('/').collect();
    if parts.iter().all(|part| is_digits(part)) {
        return match parts[..] {
            [survives, born] => Some([Some(born), Some(survives), None]),
            [survives, born, states] => Some([Some(born), Some(survives), Some(states)]),
            _ => None,
        };
    }
    let mut lists = [None; 3];
    for (number, mut part) in parts.into_iter().enumerate() {
        if number == 2 && is_digits(part) && lists[2].replace(part).is_none() {
            continue;
        }
        while let Some(letter) = part.chars().next() {
            let list = &mut lists[["b", "s", "cg"].iter().position(|letters| letters.contains(letter))?];
            let len = part[1..].bytes().take_while(u8::is_ascii_digit).count();
            if list.replace(&part[1..=len]).is_some() {
                return None;
            }
            part = &part[1 + len..];
        }
    }
    (lists[0].is_some() || lists[1].is_some()).then_some(lists)
}

/// The forms that Golly reads.
impl fmt::Display for Notation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [born, survives] =
            [&self.born, &self.survives].map(|counts| counts.iter().map(i32::to_string).collect::<String>());
        let window = match self.window {
            Window::VonNeumann => "V",
            Window::Hexagonal => "H",
            Window::Moore | Window::FiveByFive => "",
        };
        match self.states {
            2 => write!(out, "B{born}/S{survives}{window}"),
            states => write!(out, "{survives}/{born}/{states}{window}"),
        }
    }
}
