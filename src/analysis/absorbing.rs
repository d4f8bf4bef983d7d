//! A question resolved on the chain's graph: where walks start, and where they can end.

use std::collections::BTreeMap;

use super::Question;
use crate::chain::Chain;
use crate::chain::graph::Components;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::quoted;
use crate::number::{Number, Real, relative_bound};
use crate::solve::System;

/// What is true of all states of a strongly connected component alike.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Class {
    /// For a closed class, its index among the endings.
    pub(super) ending: Option<u32>,
    pub(crate) is_reachable: bool,
    pub(super) can_hit: bool,
    pub(super) can_miss: bool,
}

/// The chain with its target and avoided states made absorbing. Its closed classes are the endings.
#[derive(Debug)]
pub(crate) struct Absorbing<'a> {
    pub(crate) chain: &'a Chain,
    /// With positive weights.
    pub(super) starts: Vec<(usize, Number)>,
    /// The first state and the size of each ending, by first state.
    pub(super) endings: Vec<(usize, usize)>,
    components: Components,
    classes: Vec<Class>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stop {
    No,
    Target,
    Avoided,
}

impl<'a> Absorbing<'a> {
    pub(super) fn new(question: &Question<'a>) -> Result<Self> {
        let chain = question.chain;
        let starts = question.starts()?;
        let stops = stops(question)?;
        let successors = |state: usize| match stops[state] {
            Stop::No => chain.weights.columns(state),
            Stop::Target | Stop::Avoided => &[],
        };
        let components = Components::new(chain.state_count(), successors);
        let links = components.links(successors);
        let onward = |component: usize| links.row(component).map(|(to, ())| to);

        let every_class_is_target = question.to.is_none() && chain.exits.is_empty();
        let mut classes = vec![Class::default(); components.count()];
        let mut endings = Vec::new();
        for component in 0..components.count() {
            let mut class = Class::default();
            onward(component).for_each(|to| {
                class.can_hit |= classes[to].can_hit;
                class.can_miss |= classes[to].can_miss;
            });
            if !class.can_hit && !class.can_miss {
                let members = components.members.columns(component);
                let stop = stops[members[0] as usize];
                class.can_hit = stop == Stop::Target || (stop == Stop::No && every_class_is_target);
                class.can_miss = !class.can_hit;
                endings.push((members[0] as usize, members.len()));
            }
            classes[component] = class;
        }
        endings.sort_unstable();
        for (&(state, _), ending) in endings.iter().zip(0..) {
            classes[components.of[state] as usize].ending = Some(ending);
        }
        starts
            .iter()
            .for_each(|&(state, _)| classes[components.of[state] as usize].is_reachable = true);
        for component in (0..components.count()).rev() {
            if classes[component].is_reachable {
                onward(component).for_each(|to| classes[to].is_reachable = true);
            }
        }

        if every_class_is_target && classes.iter().all(|class| class.ending.is_some()) {
            return Err(Error::no_target(
                "this chain has no transient state, so a walk never gets out of anything; name a \
                 target with {to}, or ask {!stationary} for the long run",
            ));
        }
        let is_target = |state: usize| {
            let class = classes[components.of[state] as usize];
            every_class_is_target && class.ending.is_some() && class.can_hit
        };
        if let Some(&state) = chain.dropped.sources.iter().find(|&&state| is_target(state)) {
            let name = quoted(&chain.name(state));
            let fault = format!("without the dropped states, {name} would pass for an ending");
            return Err(Error::no_target(fault).advise("name the target with {to}"));
        }
        if !classes.iter().any(|class| class.can_hit) {
            return Err(Error::invalid("every ending is avoided; name a target with {to}"));
        }
        Ok(Self { chain, starts, endings, components, classes })
    }

    pub(crate) fn class(&self, state: usize) -> Class {
        self.classes[self.components.of[state] as usize]
    }

    pub(crate) fn is_target(&self, state: usize) -> bool {
        let class = self.class(state);
        class.ending.is_some() && class.can_hit
    }

    /// Whether every start is in the target.
    pub(crate) fn is_finished(&self) -> bool {
        self.starts.iter().all(|&(state, _)| self.is_target(state))
    }

    pub(crate) fn can_hit(&self) -> bool {
        self.starts.iter().any(|&(state, _)| self.class(state).can_hit)
    }

    pub(crate) fn can_miss(&self) -> bool {
        self.starts.iter().any(|&(state, _)| self.class(state).can_miss)
    }

    /// The system of the transient states whose class passes the test.
    pub(super) fn system(&self, host: &Host, keep: impl Fn(Class) -> bool) -> System<'a> {
        let (mut states, mut block_ends) = (Vec::new(), Vec::new());
        for (component, &class) in self.classes.iter().enumerate() {
            if class.ending.is_none() && keep(class) {
                states.extend(self.components.members.columns(component));
                block_ends.push(states.len());
            }
        }
        System::new(self.chain, states, block_ends, host)
    }

    /// Each start with its probability.
    pub(crate) fn start_chances<T: Real>(&self) -> impl Iterator<Item = (usize, T)> {
        start_chances(&self.starts)
    }

    /// The relative error of any floating sum of those probabilities.
    pub(super) fn start_bound(&self) -> f64 {
        match self.starts.len() {
            1 => 0.0,
            count => relative_bound(Number::share_roundings(count)),
        }
    }
}

/// Weighted starts with their probabilities.
pub(super) fn start_chances<T: Real>(
    starts: &[(usize, Number)],
) -> impl Iterator<Item = (usize, T)> {
    let weights: Vec<T> = starts.iter().map(|(_, weight)| T::from_number(weight)).collect();
    let total = T::sum(&weights);
    starts.iter().zip(weights).map(move |(&(state, _), weight)| (state, weight.over(&total)))
}

/// Whether the walk is over in each state. The model's own ends stay so, whatever the target is.
pub(super) fn stopping_states(question: &Question) -> Result<Vec<bool>> {
    let mut is_over: Vec<_> = stops(question)?.into_iter().map(|stop| stop != Stop::No).collect();
    for &state in question.chain.exits.iter().chain(&question.chain.failures) {
        is_over[state] = true;
    }
    Ok(is_over)
}

/// Which states stop a walk. As in "avoid these until the target", the target wins an overlap.
fn stops(question: &Question) -> Result<Vec<Stop>> {
    let chain = question.chain;
    let mut stops = vec![Stop::No; chain.state_count()];
    let exits = if question.to.is_none() { &chain.exits[..] } else { &[] };
    let targets = question.to.as_deref().unwrap_or(&[]);
    for (states, stop) in
        [(exits, Stop::Target), (&question.avoid, Stop::Avoided), (targets, Stop::Target)]
    {
        for &state in states {
            stops[chain.check_state(state)?] = stop;
        }
    }
    if question.to.is_some() && targets.is_empty() {
        return Err(Error::invalid("the target holds no state; name one that does with {to}"));
    }
    match question.avoid.first() {
        Some(&state) if !stops.contains(&Stop::Avoided) => Err(Error::invalid(format!(
            "{} is both a target and avoided",
            quoted(&chain.name(state))
        ))
        .advise("take it out of {to} or {avoid}")),
        _ => Ok(stops),
    }
}

/// The starts in order, each once, without those of weight zero.
pub(super) fn merged_starts(
    chain: &Chain,
    starts: &[(usize, Number)],
) -> Result<Vec<(usize, Number)>> {
    let mut merged = BTreeMap::new();
    for (state, weight) in starts.iter().filter(|(_, weight)| !weight.is_zero()) {
        let name = quoted(&chain.name(chain.check_state(*state)?));
        if weight.is_negative() {
            return Err(Error::invalid(format!(
                "the start {name} has the negative weight {weight}"
            )));
        }
        let add = |sum: &mut Number| *sum = sum.plus(weight);
        merged.entry(*state).and_modify(add).or_insert_with(|| weight.clone());
    }
    if merged.is_empty() {
        return Err(Error::invalid("no state is a start; name one with {from}"));
    }
    Ok(merged.into_iter().collect())
}
