//! A pattern's fate, and the words for it.

use std::fmt::{self, Display};

use serde::Serialize;
use sim_model::wording::count;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Outcome {
    Extinct,
    Still,
    Oscillator,
    Spaceship,
    /// What remains is periodic, but for ships that leave.
    Settled,
    Unsettled,
}

impl From<Outcome> for &str {
    fn from(outcome: Outcome) -> &'static str {
        outcome.name()
    }
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Outcome::Extinct => "extinct",
            Outcome::Still => "still",
            Outcome::Oscillator => "oscillator",
            Outcome::Spaceship => "spaceship",
            Outcome::Settled => "settled",
            Outcome::Unsettled => "unsettled",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    pub outcome: Outcome,
    /// The first at which the outcome holds. For `Settled`, the first from which the population is
    /// periodic, and for `Unsettled` the last one stepped.
    pub generation: u64,
    /// For `Settled`, that of what stays behind, if anything does.
    pub period: Option<u64>,
    /// A spaceship's move in one period, to the east and to the south.
    pub dx: Option<i64>,
    pub dy: Option<i64>,
    /// At `generation`.
    pub population: u64,
    /// How many leave a settled pattern.
    pub ships: Option<usize>,
    /// The cells that an unsettled pattern gains a generation, if it keeps growing.
    pub growth: Option<f64>,
    /// Whether all that keeps it unsettled is a ship with something in or near its way.
    #[serde(skip)]
    pub may_collide: bool,
}

impl Verdict {
    pub(super) fn new(outcome: Outcome, generation: u64, population: u64) -> Verdict {
        let (period, dx, dy, ships, growth, may_collide) = Default::default();
        Verdict { outcome, generation, period, dx, dy, population, ships, growth, may_collide }
    }

    /// The outcome in a few words, such as `spaceship, c/4 diagonal`.
    pub fn summary(&self) -> String {
        let name = self.outcome.name();
        match (self.outcome, self.period, self.dx.zip(self.dy)) {
            (Outcome::Oscillator, Some(period), _) => format!("{name}, period {period}"),
            (_, Some(period), Some(shift)) => format!("{name}, {}", speed(shift, period)),
            (Outcome::Settled | Outcome::Extinct, ..) => format!("{name} at {}", self.generation),
            _ => name.into(),
        }
    }
}

/// As Life's literature writes it, where c is one cell a generation.
fn speed((east, south): (i64, i64), period: u64) -> String {
    let (long, short) = (east.abs().max(south.abs()) as u64, east.abs().min(south.abs()) as u64);
    let divisor = gcd(gcd(long, short), period);
    let (long, short, period) = (long / divisor, short / divisor, period / divisor);
    let cells = if long == 1 { String::new() } else { long.to_string() };
    let time = if period == 1 { String::new() } else { format!("/{period}") };
    match short {
        0 => format!("{cells}c{time} orthogonal"),
        _ if short == long => format!("{cells}c{time} diagonal"),
        _ => format!("({long},{short})c{time} oblique"),
    }
}

fn gcd(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { gcd(other, one % other) }
}

impl Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (generation, cells) = (self.generation, count(self.population, "cell"));
        match self.outcome {
            Outcome::Extinct => write!(out, "extinct at generation {generation}")?,
            Outcome::Settled | Outcome::Unsettled => {
                write!(out, "{} at generation {generation} with {cells}", self.outcome.name())?
            }
            _ => write!(out, "{}, from generation {generation} with {cells}", self.summary())?,
        }
        if let (Some(dx), Some(dy), Some(period)) = (self.dx, self.dy, self.period) {
            write!(out, "; it moves ({dx}, {dy}) in {}", count(period, "generation"))?;
        }
        if let Some(ships) = self.ships {
            write!(
                out,
                "; {} leave{}, and ",
                count(ships as u64, "ship"),
                if ships == 1 { "s" } else { "" }
            )?;
            match self.period {
                None => write!(out, "nothing stays")?,
                Some(1) => write!(out, "the rest is still")?,
                Some(period) => write!(out, "the rest has period {period}")?,
            }
        }
        if let Some(growth) = self.growth {
            let places = (1.0 - growth.log10().floor()).max(0.0) as usize;
            write!(out, "; it is growing by about {growth:.places$} cells a generation")?;
        }
        if self.may_collide {
            write!(out, "; a ship may yet hit something")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn speeds_are_in_lowest_terms() {
        let speeds = [((-2, 0), 4), ((8, -8), 96), ((0, 2), 5), ((1, 0), 1), ((-1, 2), 6), ((5, 0), 3)];
        assert_eq!(
            speeds.map(|(shift, period)| super::speed(shift, period)).join(", "),
            "c/2 orthogonal, c/12 diagonal, 2c/5 orthogonal, c orthogonal, (2,1)c/6 oblique, 5c/3 orthogonal"
        );
    }
}
