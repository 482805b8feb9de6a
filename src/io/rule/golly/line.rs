//! A line of a rule table, with its variables looked up.
//!
//! A variable that a line uses twice or more is *bound*: it has one value throughout the line. So with
//! `var a={1,2}`, the line `0,a,a,0,0,a` stands for the two lines `0,1,1,0,0,1` and `0,2,2,0,0,2`.

use std::rc::Rc;

/// One transition of a table.
pub struct TableLine {
    /// The byte of the file at which the line starts.
    pub at: usize,
    /// The states that each item stands for: first the centre, then each neighbour, and last the next state.
    pub items: Vec<Rc<[u8]>>,
    /// For each bound variable, the places in `items` at which it stands.
    pub bound_variables: Vec<Vec<usize>>,
}

/// A line in which each bound variable has been given a value.
pub struct Binding<'a> {
    /// The states that the centre may have.
    pub centre: &'a [u8],
    /// The states that each neighbour may have.
    pub neighbours: Vec<&'a [u8]>,
    pub next: u8,
}

impl TableLine {
    /// How many bindings the line has. Five variables of 256 states are the most, so this can't overflow.
    pub fn binding_count(&self) -> usize {
        self.bound_variables.iter().map(|places| self.items[places[0]].len()).product()
    }

    /// The line with every choice of values for its bound variables. The first variable changes fastest.
    pub fn bindings(&self) -> impl Iterator<Item = Binding<'_>> {
        (0..self.binding_count()).map(|number| self.binding(number))
    }

    /// The binding with this `number`, which is read like an odometer with one wheel for each variable.
    fn binding(&self, mut number: usize) -> Binding<'_> {
        let mut items: Vec<&[u8]> = self.items.iter().map(Rc::as_ref).collect();
        for places in &self.bound_variables {
            let values = &self.items[places[0]];
            let chosen = number % values.len();
            number /= values.len();
            for &place in places {
                items[place] = &values[chosen..=chosen];
            }
        }
        let last = items.len() - 1;
        Binding { centre: items[0], neighbours: items[1..last].to_vec(), next: items[last][0] }
    }
}
