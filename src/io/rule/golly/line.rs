//! A line of a rule table, with its variables looked up.

use std::rc::Rc;

pub struct TableLine {
    /// Where it starts in the file.
    pub at: usize,
    /// The states for the centre, for each neighbour and for the result.
    pub sets: Vec<Rc<[u8]>>,
    /// The places of each variable that is used twice or more, and so has one value throughout.
    pub bound: Vec<Vec<usize>>,
}

/// A line in which each bound variable has been given a value.
pub struct Binding<'a> {
    pub centre: &'a [u8],
    pub neighbours: Vec<&'a [u8]>,
    pub next: u8,
}

impl TableLine {
    /// How many there are. Five variables of 256 states are the most, so it can't overflow.
    pub fn binding_count(&self) -> usize {
        self.bound.iter().map(|places| self.sets[places[0]].len()).product()
    }

    /// The first variable changes fastest.
    pub fn bindings(&self) -> impl Iterator<Item = Binding<'_>> {
        (0..self.binding_count()).map(|mut number| {
            let mut chosen: Vec<&[u8]> = self.sets.iter().map(|set| &**set).collect();
            for places in &self.bound {
                let members = &self.sets[places[0]];
                places.iter().for_each(|&place| chosen[place] = &members[number % members.len()..][..1]);
                number /= members.len();
            }
            let last = chosen.len() - 1;
            Binding { centre: chosen[0], neighbours: chosen[1..last].into(), next: chosen[last][0] }
        })
    }
}
