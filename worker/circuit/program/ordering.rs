//! Puts the gates of a turn in an order that keeps few values alive at a time, so that they fit in registers.

use std::cmp::Reverse;

use super::{Program, Step};

impl Program {
    /// Reorders each row's steps. Of the gates whose inputs are there, the next is always the one that is the last
    /// to read the most values. Among equals, the old order stays.
    pub(super) fn order_steps(&mut self) {
        let mut readers_left = vec![0; self.values.len()];
        let mut is_pending = vec![false; self.values.len()];
        for step in self.rows.iter().flatten() {
            is_pending[step.gate] = true;
            for &input in self.inputs(step.gate) {
                readers_left[input] += 1;
            }
        }
        for carry in &self.carries {
            readers_left[carry.from] += 1;
        }

        for row in 0..self.rows.len() {
            let mut pending = std::mem::take(&mut self.rows[row]);
            while let Some(index) = self.best_next_step(&pending, &is_pending, &readers_left) {
                let step = pending.remove(index);
                is_pending[step.gate] = false;
                for &input in self.inputs(step.gate) {
                    readers_left[input] -= 1;
                }
                self.rows[row].push(step);
            }
        }
    }

    fn best_next_step(&self, pending: &[Step], is_pending: &[bool], readers_left: &[usize]) -> Option<usize> {
        /// Looking only so far ahead keeps a large circuit quick to order.
        const LOOK_AHEAD: usize = 32;
        let inputs = |index: usize| self.inputs(pending[index].gate).iter();
        let ready = (0..pending.len().min(LOOK_AHEAD))
            .filter(|&index| inputs(index).all(|&input| !is_pending[input]));
        let freed_values = |index: usize| inputs(index).filter(|&&input| readers_left[input] == 1).count();
        ready.min_by_key(|&index| Reverse(freed_values(index)))
    }
}
