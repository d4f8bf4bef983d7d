//! A walk on a chain: where it starts, and where it stops.

use std::collections::BTreeMap;

use super::Chain;
use super::graph::{UNREACHED, distances_until};
use crate::error::{Error, Result};
use crate::message::quoted;
use crate::number::{Number, Real, relative_bound};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stop {
    No,
    Target,
    Avoided,
}

#[derive(Clone, Debug)]
pub(crate) struct Walk<'a> {
    pub(crate) chain: &'a Chain,
    /// Ascending, with positive weights.
    pub(crate) starts: Vec<(usize, Number)>,
    pub(super) stops: Vec<Stop>,
    /// Neither the question nor the model names a target, so every closed class is one.
    pub(super) ends_anywhere: bool,
}

impl<'a> Walk<'a> {
    /// Without `from` or `to`, the model's own start or exit counts.
    pub(crate) fn new(
        chain: &'a Chain,
        from: Option<&[(usize, Number)]>,
        to: Option<&[usize]>,
        avoid: &[usize],
    ) -> Result<Self> {
        Ok(Self {
            chain,
            starts: starts(chain, from)?,
            stops: stops(chain, to, avoid)?,
            ends_anywhere: to.is_none() && chain.exits.is_empty(),
        })
    }

    /// Whether the walk is over in each state. The model's own ends stay so, whatever the target is.
    pub(crate) fn stopping_states(&self) -> Vec<bool> {
        let mut is_over: Vec<_> = self.stops.iter().map(|&stop| stop != Stop::No).collect();
        for &state in self.chain.exits.iter().chain(&self.chain.failures) {
            is_over[state] = true;
        }
        is_over
    }

    /// Fails if the walk can come to a state for which its strategy has no action.
    pub(crate) fn check_decided(&self) -> Result<()> {
        if self.chain.undecided.is_empty() {
            return Ok(());
        }
        let (starts, stops) = (self.starts.iter().map(|(state, _)| *state), self.stopping_states());
        let distance = distances_until(&self.chain.weights, starts, |state| stops[state]);
        let open = self
            .chain
            .undecided
            .iter()
            .filter(|&&state| !stops[state] && distance[state] != UNREACHED);
        open.min_by_key(|&&state| distance[state]).map_or(Ok(()), |&state| {
            Err(Error::invalid(format!(
                "the strategy has no action for {}, which a walk can reach; add a line for it",
                quoted(&self.chain.name(state))
            )))
        })
    }

    /// Whether the question or the model names a state as a target.
    pub(crate) fn is_named_target(&self, state: usize) -> bool {
        self.stops[state] == Stop::Target
    }

    /// Each start with its probability.
    pub(crate) fn start_chances<T: Real>(&self) -> impl Iterator<Item = (usize, T)> {
        start_chances(&self.starts)
    }

    /// The relative error of any floating sum of those probabilities.
    pub(crate) fn start_bound(&self) -> f64 {
        match self.starts.len() {
            1 => 0.0,
            count => relative_bound(Number::share_roundings(count)),
        }
    }
}

/// Weighted starts with their probabilities.
pub(crate) fn start_chances<T: Real>(
    starts: &[(usize, Number)],
) -> impl Iterator<Item = (usize, T)> {
    let weights: Vec<T> = starts.iter().map(|(_, weight)| T::from_number(weight)).collect();
    let total = T::sum(&weights);
    starts.iter().zip(weights).map(move |(&(state, _), weight)| (state, weight.over(&total)))
}

/// As in "avoid these until the target", the target wins an overlap.
fn stops(chain: &Chain, to: Option<&[usize]>, avoid: &[usize]) -> Result<Vec<Stop>> {
    let mut stops = vec![Stop::No; chain.state_count()];
    let exits = if to.is_none() { &chain.exits[..] } else { &[] };
    let targets = to.unwrap_or(&[]);
    for (states, stop) in [(exits, Stop::Target), (avoid, Stop::Avoided), (targets, Stop::Target)] {
        for &state in states {
            stops[chain.check_state(state)?] = stop;
        }
    }
    if to.is_some() && targets.is_empty() {
        return Err(Error::invalid("the target holds no state; name one that does with {to}"));
    }
    match avoid.first() {
        Some(&state) if !stops.contains(&Stop::Avoided) => {
            let fault = format!("{} is both a target and avoided", quoted(&chain.name(state)));
            Err(Error::invalid(fault).advise("take it out of {to} or {avoid}"))
        }
        _ => Ok(stops),
    }
}

pub(crate) fn starts(
    chain: &Chain,
    from: Option<&[(usize, Number)]>,
) -> Result<Vec<(usize, Number)>> {
    match (from, &chain.initial[..]) {
        (Some(starts), _) => merged_starts(chain, starts),
        (None, []) if chain.dropped.is_start_lost => {
            Err(Error::invalid("{drop} has removed the model's own start; name one with {from}"))
        }
        (None, []) => Ok(vec![(0, Number::ONE)]),
        (None, initial) => merged_starts(chain, initial),
    }
}

/// The starts in order, each once, without those of weight zero.
fn merged_starts(chain: &Chain, starts: &[(usize, Number)]) -> Result<Vec<(usize, Number)>> {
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
