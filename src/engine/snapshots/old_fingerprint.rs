//! The bytes whose hash stands for the rule in a record.

use sim_model::transition::{Cell, Transition};

pub fn identity(transition: &Transition) -> Vec<u8> {
    match transition {
        Transition::Sum(table) => {
            let neighborhood = table.neighborhood();
            let mut bytes = vec![neighborhood.inner_cells() as u8, neighborhood.outer_cells() as u8];
            for state in table.each_state() {
                bytes.push(table.weight(state) as u8);
                for sum in table.sums() {
                    bytes.extend(table.outers().map(|outer| table.next(state, sum, outer)));
                }
            }
            bytes
        }
        Transition::Arrangement(diagram) => {
            let levels = Cell::ORDER.map(|cell| diagram.level(cell));
            let lens = levels.map(|level| level.len() as u32);
            spell(b'A', lens.into_iter().chain(levels.into_iter().flatten().copied()))
        }
        Transition::Range(rule) => {
            let sizes = [rule.states(), rule.shape().range(), rule.born().len()];
            let sizes = sizes.iter().chain(rule.shape().half_widths()).map(|&size| size as u32);
            let runs = rule.born().iter().chain(rule.survives());
            spell(b'R', sizes.chain(runs.flat_map(|run| [*run.start(), *run.end()])))
        }
        Transition::Cases(table) => {
            let cases = table.cases().iter();
            let numbers =
                cases.flat_map(|case| case.allowed.iter().flat_map(|set| set.0).chain([case.next.into()]));
            spell(b'C', numbers.chain([table.states() as u32]))
        }
    }
}

fn spell(kind: u8, numbers: impl Iterator<Item = u32>) -> Vec<u8> {
    std::iter::once(kind).chain(numbers.flat_map(u32::to_le_bytes)).collect()
}

#[cfg(test)]
mod tests {
    use sim_model::transition::{Diagram, RangeRule, RangeShape};

    use super::*;

    /// Snapshot folders keep their hashes.
    #[test]
    fn identities_never_change() {
        let spelled = |kind, numbers: &[u8]| -> Vec<u8> {
            [kind].into_iter().chain(numbers.iter().flat_map(|&number| [number, 0, 0, 0])).collect()
        };
        let cross = RangeShape::new(1, |y, _| y == 0).unwrap();
        let range = Transition::Range(RangeRule::new(cross, 3, false, &[2..=2], &[1..=4]));
        assert_eq!(identity(&range), spelled(b'R', &[3, 1, 1, 0, 1, 0, 2, 2, 1, 4]));
        let invert = Diagram::from_automaton(2, 0, |_, _, state| state, |&state| 1 - state).unwrap();
        let numbers = [&[2; 9][..], &[0; 16], &[1, 0]].concat();
        assert_eq!(identity(&Transition::Arrangement(invert)), spelled(b'A', &numbers));
    }
}
