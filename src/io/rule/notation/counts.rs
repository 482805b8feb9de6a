//! Rules that only count live neighbours: Life-like (`B36/S23`) and Generations (`345/2/4`).

use std::fmt::{self, Display};

use sim_model::transition::{Neighborhood, SumTable};

#[derive(Clone, Debug, PartialEq)]
pub struct Counts {
    /// The counts of live neighbours, in order.
    pub born: Vec<i32>,
    pub survives: Vec<i32>,
    pub states: usize,
    pub window: Neighborhood,
}

impl Counts {
    /// The rule string that makes the same changes as `table`, if there is one.
    pub fn of(table: &SumTable) -> Option<Counts> {
        let (window, states) = (table.neighborhood(), table.states());
        if window == Neighborhood::FiveByFive
            || states < 2
            || table.weights()[2..].iter().any(|&weight| weight != 0)
        {
            return None;
        }
        let next = |state, count: i32| table.next(state, count * table.weight(1), 0);
        let live = |state| (0..=window.inner_cells()).filter(|&count| next(state, count) == 1).collect();
        let counts = Counts { born: live(0), survives: live(1), states, window };
        let agrees =
            |state| (0..=window.inner_cells()).all(|count| next(state, count) == counts.next(state, count));
        table.each_state().all(agrees).then_some(counts)
    }

    pub fn next(&self, state: u8, count: i32) -> u8 {
        let counts = if state == 0 { &self.born } else { &self.survives };
        aged(state, counts.contains(&count), self.states)
    }
}

/// The state after `state` in a Generations rule, if the rule says that the cell is to be live or not.
pub fn aged(state: u8, is_live: bool, states: usize) -> u8 {
    match state {
        0 => is_live.into(),
        1 if is_live => 1,
        _ => ((usize::from(state) + 1) % states) as u8,
    }
}

/// A rule string in the form that Golly writes.
pub fn spell(born: impl Display, survives: impl Display, states: usize, window: Neighborhood) -> String {
    let window = match window {
        Neighborhood::VonNeumann => "V",
        Neighborhood::Hexagonal => "H",
        Neighborhood::Moore | Neighborhood::FiveByFive => "",
    };
    match states {
        2 => format!("B{born}/S{survives}{window}"),
        _ => format!("{survives}/{born}/{states}{window}"),
    }
}

impl Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [born, survives] =
            [&self.born, &self.survives].map(|counts| counts.iter().map(i32::to_string).collect::<String>());
        out.write_str(&spell(born, survives, self.states, self.window))
    }
}
