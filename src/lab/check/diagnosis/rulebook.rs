//! The right rule and edges, and the wrong rules that are worth trying in their place.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use sim_io::format::{self, Format, Metadata};
use sim_io::rule::{self, Rule, builtin};
use sim_io::text::Text;
use sim_model::transition::Transition;

use super::mistake::{CauseId, Mistake, Model, Variant};

/// The lists take a while to make, so all the problems of one rule share them.
pub struct Rulebook {
    pub metadata: Metadata,
    other_rules: OnceLock<Vec<Mistake>>,
    near_misses: OnceLock<Vec<Mistake>>,
}

impl Rulebook {
    pub fn new(metadata: Metadata) -> Arc<Rulebook> {
        Arc::new(Rulebook { metadata, other_rules: OnceLock::new(), near_misses: OnceLock::new() })
    }

    /// A state as the input spells it.
    pub fn label(&self, state: u8) -> String {
        let metadata = &self.metadata;
        if let Some(symbols) = metadata.symbols_in(metadata.format) {
            return symbols.spell(state);
        } else if metadata.format == Format::Npy {
            return state.to_string();
        }
        let layout = format::fixed_width(metadata.format, metadata, 1, 1);
        let symbol = layout.and_then(|layout| layout.symbols.get(usize::from(state)).copied());
        (symbol.filter(u8::is_ascii_graphic))
            .map_or_else(|| metadata.rule.state_label(state), |symbol| char::from(symbol).into())
    }

    /// The rule with each cell as its own neighbour, and the other built-in rules.
    pub(super) fn other_rules(&self) -> &[Mistake] {
        self.other_rules.get_or_init(|| {
            let (own, topology) = (&self.metadata.rule, self.metadata.topology);
            let mut found = Vec::from_iter(counting_itself(own).map(|transition| {
                let words = "a cell counts itself: its own state went into the sum of its neighbours".into();
                (CauseId::CountsItself, words, Variant::new(transition, topology, None))
            }));
            for rule in builtin::all().filter(|rule| rule.transition != own.transition) {
                let is_alike = rule.transition.states() == own.transition.states();
                let states = if is_alike { None } else { self.states_by_symbol(&rule) };
                let its_own = topology.is_bounded().then_some(rule.edges);
                for space in its_own.into_iter().chain([topology]).filter(|_| is_alike || states.is_some()) {
                    let (name, edges) = (&rule.name, space.name());
                    let words = format!("another term's rule: it is right for {name}, with {edges} edges");
                    let variant = Variant::new(rule.transition.clone(), space, states.clone());
                    found.push((CauseId::OtherRule, words, variant));
                }
            }
            self.unlike(&[], found)
        })
    }

    pub(super) fn near_misses(&self) -> &[Mistake] {
        self.near_misses.get_or_init(|| {
            let misses = self.metadata.rule.near_misses().into_iter().map(|miss| {
                let variant = Variant::new(miss.rule.transition, self.metadata.topology, None);
                (CauseId::RuleMistake, format!("a mistake in the rule: {}", miss.description), variant)
            });
            self.unlike(self.other_rules(), misses)
        })
    }

    /// A file of `.` and `O` is read as five-state `ox`, though it may have been meant for a two-state rule.
    fn states_by_symbol(&self, rule: &Rule) -> Option<Vec<u8>> {
        let own = self.metadata.symbols.as_ascii()?;
        let states = |symbols: &[u8]| {
            symbols.iter().map(|symbol| own.iter().position(|own| own == symbol).map(|at| at as u8)).collect()
        };
        rule.symbols.as_deref().and_then(states).or_else(|| states(b".O").filter(|_| rule.is_life()))
    }

    /// Those of `variants` that can run here, and that differ from each other and from the `known` ones.
    fn unlike(
        &self,
        known: &[Mistake],
        variants: impl IntoIterator<Item = (CauseId, String, Variant)>,
    ) -> Vec<Mistake> {
        let fingerprint = |mistake: &Mistake| match &mistake.model {
            Model::Rule(variant) => Some(variant.fingerprint),
            _ => None,
        };
        let mut seen: HashSet<u64> = known.iter().filter_map(fingerprint).collect();
        let can_run = |Variant { transition, topology, .. }: &Variant| {
            topology.as_bounded().allows_radius(transition.radius())
                && (topology.is_bounded() || transition.next_of_uniform(0) == 0)
        };
        (variants.into_iter())
            .filter(|(.., variant)| can_run(variant) && seen.insert(variant.fingerprint))
            .map(|(id, words, variant)| Mistake { id, words, model: Model::Rule(variant.into()) })
            .collect()
    }
}

/// Nine cells can add up to more than the table holds, so it takes the rule's conditions to say what follows.
fn counting_itself(rule: &Rule) -> Option<Transition> {
    let mut file: toml::Table = rule.to_file().ok()?.parse().ok()?;
    for (state, weight) in
        file.get_mut("states")?.as_array_mut()?.iter_mut().zip(rule.transition.as_sum()?.weights())
    {
        let changes = state.get_mut("next").and_then(toml::Value::as_array_mut);
        for when in changes.into_iter().flatten().filter_map(|change| change.get_mut("when")) {
            *when = when.as_str()?.replace("sum", &format!("(sum + ({weight}))")).into();
        }
    }
    let text = toml::to_string(&file).ok()?;
    let changed = rule::compile(Text { name: "", bytes: text.as_bytes() }, "").ok()?.transition;
    (changed != rule.transition).then_some(changed)
}
