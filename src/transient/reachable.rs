//! The part of a chain that a walk can reach, with the states where it stops made absorbing.

use super::{Evolution, Followed};
use crate::chain::graph::{UNREACHED, distances_until};
use crate::chain::{Chain, Walk};
use crate::host::Host;
use crate::number::Fraction;

pub(crate) struct Reachable {
    /// Its starts are the walk's.
    pub(crate) chain: Chain,
    /// The original number of each state.
    pub(crate) states: Vec<usize>,
    /// By the original numbers.
    pub(crate) stops: Vec<bool>,
    pub(crate) host: Host,
}

/// Which states are of interest.
#[derive(Clone, Copy)]
pub(crate) enum Extent<'a> {
    /// Those that the starts do not lead to, too.
    All,
    Ever,
    /// Those that a walk can get to by this time. It rests in any that it cannot yet have left.
    By(&'a Fraction),
}

impl Reachable {
    pub(crate) fn new(walk: &Walk, extent: Extent, host: &Host) -> Self {
        let whole = walk.chain;
        let stops = walk.stopping_states();
        let sources = walk.starts.iter().map(|(state, _)| *state);
        let distance = distances_until(&whole.weights, sources, |state| stops[state]);
        let depth = match extent {
            Extent::By(time) if !whole.has_rates => u32::try_from(time.floor()).ok(),
            _ => None,
        };
        let depth = depth.unwrap_or(UNREACHED).min(UNREACHED - 1);
        let is_kept = |&state: &usize| matches!(extent, Extent::All) || distance[state] <= depth;
        let states: Vec<usize> = (0..whole.state_count()).filter(is_kept).collect();
        Self::of(walk, states, stops, |state| distance[state] == depth, host)
    }

    /// Of some ascending states, which a walk never leaves if it rests at their edge too.
    pub(super) fn of(
        walk: &Walk,
        states: Vec<usize>,
        stops: Vec<bool>,
        is_edge: impl Fn(usize) -> bool + Sync,
        host: &Host,
    ) -> Self {
        let place = |state: usize| states.partition_point(|&other| other < state);
        let mut chain = walk.chain.restricted(&states, |state| stops[state] || is_edge(state));
        chain.initial =
            walk.starts.iter().map(|(state, weight)| (place(*state), weight.clone())).collect();
        Self { chain, states, stops, host: host.clone() }
    }

    /// The places here of the states that pass the test.
    pub(crate) fn places_where(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.states.len()).filter(|&at| test(self.states[at])).collect()
    }

    /// Where a walk is, from the start on.
    pub(crate) fn cohort(&self) -> Evolution<'_> {
        Evolution::new(&self.chain, Followed::Cohort, &self.host)
    }
}
