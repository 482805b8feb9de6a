//! The scenes that make going back possible, in a bounded amount of memory.
//!
//! A *start* is a generation whose cells don't follow from the one before: generation 0, or one that was edited. Any
//! other generation can be computed again from the last start before it, so its scene only saves time.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::board::Scene;

/// The starts may take this much memory, and so may the other scenes.
pub const MOST_BYTES: usize = 128 << 20;
/// Thinning out looks at every scene, so their number has a limit too.
const MOST_COMPUTED: usize = 256;

type ByGeneration = BTreeMap<u64, Arc<Scene>>;

pub struct History {
    /// There is always at least one.
    starts: ByGeneration,
    computed: ByGeneration,
    most_bytes: usize,
}

impl History {
    pub fn new(first: Arc<Scene>, most_bytes: usize) -> History {
        History {
            starts: BTreeMap::from([(first.generation(), first)]),
            computed: BTreeMap::new(),
            most_bytes,
        }
    }

    /// The start from which `generation` follows. It is `None` if that had to be forgotten.
    pub fn start_of(&self, generation: u64) -> Option<&Arc<Scene>> {
        last_up_to(&self.starts, generation)
    }

    /// The scene from which `generation` is reached soonest.
    pub fn nearest(&self, generation: u64) -> Option<&Arc<Scene>> {
        let start = self.start_of(generation)?;
        match last_up_to(&self.computed, generation) {
            Some(computed) if computed.generation() > start.generation() => Some(computed),
            _ => Some(start),
        }
    }

    /// The first generation that can still be reached.
    pub fn earliest(&self) -> u64 {
        self.starts.keys().next().copied().unwrap_or(0)
    }

    /// Adds an edited generation, and forgets all that had followed from the old cells.
    pub fn add_start(&mut self, scene: Arc<Scene>) {
        self.forget_from(scene.generation());
        self.starts.insert(scene.generation(), scene);
        while self.starts.len() > 1 && bytes_of(&self.starts) > self.most_bytes {
            self.starts.pop_first();
        }
        self.computed = self.computed.split_off(&self.earliest());
    }

    /// Forgets the edits of all generations after this one.
    pub fn forget_edits_after(&mut self, generation: u64) {
        if let Some(first_edited) = self.starts.keys().copied().find(|&edited| edited > generation) {
            self.forget_from(first_edited);
        }
    }

    fn forget_from(&mut self, generation: u64) {
        self.starts.split_off(&generation);
        self.computed.split_off(&generation);
    }

    /// Adds a generation that follows from its start. To make room, it may drop any but the one that is `shown`.
    pub fn add_computed(&mut self, scene: Arc<Scene>, shown: u64) {
        self.computed.insert(scene.generation(), scene);
        while self.computed.len() > MOST_COMPUTED || bytes_of(&self.computed) > self.most_bytes {
            let Some(generation) = self.least_useful(shown) else { return };
            self.computed.remove(&generation);
        }
    }

    /// The scene that leaves the smallest gap for its distance from the generation that is `shown`. So the scenes
    /// stay dense nearby and grow sparse further off, and a short way back is a short wait.
    fn least_useful(&self, shown: u64) -> Option<u64> {
        let generations: Vec<u64> = self.computed.keys().copied().collect();
        let mut least_useful = None;
        let mut least_use = f64::INFINITY;
        for (index, &generation) in generations.iter().enumerate() {
            if generation == shown {
                continue;
            }
            let before = if index == 0 { self.earliest() } else { generations[index - 1] };
            let after = generations.get(index + 1).copied().unwrap_or(generation);
            let usefulness = (after - before) as f64 / generation.abs_diff(shown) as f64;
            if usefulness < least_use {
                least_use = usefulness;
                least_useful = Some(generation);
            }
        }
        least_useful
    }
}

fn last_up_to(scenes: &ByGeneration, generation: u64) -> Option<&Arc<Scene>> {
    let (_, scene) = scenes.range(..=generation).next_back()?;
    Some(scene)
}

fn bytes_of(scenes: &ByGeneration) -> usize {
    scenes.values().map(|scene| scene.bytes()).sum()
}

// Filling the real limit through a terminal would take minutes.
#[cfg(test)]
mod tests {
    use sim_engine::{Settings, Simulation};
    use sim_io::format::{Cells, Format, Metadata};
    use sim_io::rule::builtin;
    use sim_model::Cancel;
    use sim_model::grid::Grid;

    use super::*;

    /// The generations 0 to `last` of an empty grid. All have the same size.
    fn scenes(last: u64) -> Vec<Arc<Scene>> {
        let metadata = Metadata::new(Format::Board, builtin::life());
        let cells = Cells::Grid(Grid::new(3, 3).unwrap());
        let mut simulation =
            Simulation::start(metadata, cells, Settings::in_process(&Cancel::new())).unwrap();
        let mut scenes = Vec::new();
        for _ in 0..=last {
            scenes.push(Arc::new(Scene::first(&mut simulation).unwrap()));
            simulation.step(1).unwrap();
        }
        scenes
    }

    #[test]
    fn scenes_thin_out_with_their_distance() {
        let scenes = scenes(1000);
        let mut history = History::new(scenes[0].clone(), 30 * scenes[0].bytes());
        for scene in &scenes[1..] {
            history.add_computed(scene.clone(), scene.generation());
        }
        assert_eq!(history.computed.len(), 30);
        for wanted in 0..=1000 {
            let to_compute = wanted - history.nearest(wanted).unwrap().generation();
            assert!(to_compute <= 1000 - wanted, "{to_compute} generations to reach {wanted}");
        }
    }

    #[test]
    fn too_many_edits_make_the_oldest_generations_unreachable() {
        let scenes = scenes(9);
        let mut history = History::new(scenes[0].clone(), 2 * scenes[0].bytes());
        history.add_computed(scenes[1].clone(), 1);
        history.add_start(scenes[3].clone());
        assert_eq!(history.earliest(), 0);
        history.add_start(scenes[9].clone());
        assert_eq!(history.earliest(), 3);
        assert!(history.nearest(2).is_none());
        assert_eq!(history.nearest(8).unwrap().generation(), 3);
    }
}
