//! What has become of a pattern, and the words for it.

use std::fmt::{self, Display};

use num_integer::gcd;
use serde::{Deserialize, Serialize};
use sim_model::wording::count;

use super::automaton::Shift;
use super::motion::Motion;

/// The kinds of fate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// All cells have died.
    Extinct,
    /// Nothing changes any more.
    Still,
    /// The pattern repeats in place.
    Oscillator,
    /// The pattern repeats in another place.
    Spaceship,
    /// What remains is periodic, but for ships that leave.
    Settled,
    /// None of the above has been proven.
    Unsettled,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The ways in which a pattern can be proven to grow for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum GrowthKind {
    /// A source that stays in place sends out ships.
    Gun,
    /// A source that moves leaves debris or ships behind.
    Puffer,
}

impl GrowthKind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The result of `sim analyze`. Its fields are those of the JSON and CSV output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fate {
    pub outcome: Outcome,
    /// The first generation at which the outcome holds. For `Settled` that is the lifespan, from which there are
    /// only the final debris and ships. For `Unsettled` it is the last one of the run.
    pub generation: u64,
    /// For `Settled`, this is the period of what stays behind, if anything does. For a gun or a puffer, it is
    /// that of the source.
    pub period: Option<u64>,
    /// How far a spaceship, or the source of a gun or a puffer, moves east in one period.
    pub dx: Option<i64>,
    /// How far a spaceship, or the source of a gun or a puffer, moves south in one period.
    pub dy: Option<i64>,
    /// The number of live cells at `generation`.
    pub population: u128,
    /// How many ships leave a settled pattern.
    pub ships: Option<usize>,
    /// The cells that an unsettled pattern gains a generation, if it keeps growing.
    pub growth: Option<f64>,
    /// What an unsettled pattern has been proven to be.
    pub growth_kind: Option<GrowthKind>,
    /// Whether all that keeps it unsettled is a ship with something in or near its way.
    #[serde(skip)]
    pub may_collide: bool,
}

impl Fate {
    /// A fate with none of the optional facts.
    pub(super) fn new(outcome: Outcome, generation: u64, population: u128) -> Fate {
        Fate {
            outcome,
            generation,
            period: None,
            dx: None,
            dy: None,
            population,
            ships: None,
            growth: None,
            growth_kind: None,
            may_collide: false,
        }
    }

    /// The outcome in a few words, such as `spaceship, c/4 diagonal`.
    pub fn summary(&self) -> String {
        let name = match self.growth_kind {
            Some(kind) => kind.name(),
            None => self.outcome.name(),
        };
        if let Some(Motion { period, shift }) = self.motion() {
            return format!("{name}, {}", speed(shift.east, shift.south, period));
        }
        match (self.outcome, self.period) {
            (Outcome::Oscillator | Outcome::Unsettled, Some(period)) => format!("{name}, period {period}"),
            (Outcome::Settled | Outcome::Extinct, _) => format!("{name} at {}", self.generation),
            _ => name.into(),
        }
    }

    /// How a spaceship or a puffer moves.
    fn motion(&self) -> Option<Motion> {
        let shift = Shift { east: self.dx?, south: self.dy? };
        if shift == Shift::NONE { None } else { Some(Motion { period: self.period?, shift }) }
    }
}

/// A spaceship's speed as Life's literature writes it, in lowest terms. There c is one cell a generation.
fn speed(dx: i64, dy: i64, period: u64) -> String {
    let longer = dx.unsigned_abs().max(dy.unsigned_abs());
    let shorter = dx.unsigned_abs().min(dy.unsigned_abs());
    let divisor = gcd(gcd(longer, shorter), period);
    let longer = longer / divisor;
    let shorter = shorter / divisor;
    let period = period / divisor;

    let numerator = if longer == 1 { String::new() } else { longer.to_string() };
    let denominator = if period == 1 { String::new() } else { format!("/{period}") };
    if shorter == 0 {
        format!("{numerator}c{denominator} orthogonal")
    } else if shorter == longer {
        format!("{numerator}c{denominator} diagonal")
    } else {
        format!("({longer},{shorter})c{denominator} oblique")
    }
}

impl Display for Fate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let generation = self.generation;
        let cells = count(self.population, "cell");
        match self.outcome {
            Outcome::Extinct => write!(out, "extinct at generation {generation}")?,
            Outcome::Settled | Outcome::Unsettled => {
                write!(out, "{} at generation {generation} with {cells}", self.outcome.name())?
            }
            _ => write!(out, "{}, from generation {generation} with {cells}", self.summary())?,
        }
        if self.growth_kind.is_some() {
            write!(out, "; it is a {}", self.summary())?;
        }
        if let Some(Motion { period, shift }) = self.motion() {
            write!(out, "; it moves ({}, {}) in {}", shift.east, shift.south, count(period, "generation"))?;
        }
        if let Some(ships) = self.ships {
            let leave = if ships == 1 { "leaves" } else { "leave" };
            write!(out, "; {} {leave}, and ", count(ships as u64, "ship"))?;
            match self.period {
                None => write!(out, "nothing stays")?,
                Some(1) => write!(out, "the rest is still")?,
                Some(period) => write!(out, "the rest has period {period}")?,
            }
        }
        if let Some(growth) = self.growth {
            // So many decimals give two significant digits.
            let decimals = (1.0 - growth.log10().floor()).max(0.0) as usize;
            write!(out, "; it is growing by about {growth:.decimals$} cells a generation")?;
        }
        if self.may_collide {
            write!(out, "; a ship may yet hit something")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::speed;

    #[test]
    fn speeds_are_in_lowest_terms() {
        assert_eq!(speed(-2, 0, 4), "c/2 orthogonal");
        assert_eq!(speed(8, -8, 96), "c/12 diagonal");
        assert_eq!(speed(0, 2, 5), "2c/5 orthogonal");
        assert_eq!(speed(1, 0, 1), "c orthogonal");
        assert_eq!(speed(-1, 2, 6), "(2,1)c/6 oblique");
        assert_eq!(speed(5, 0, 3), "5c/3 orthogonal");
    }
}
