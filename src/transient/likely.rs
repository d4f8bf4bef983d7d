//! The part of a large chain that a walk is likely to stay in for some time.
//!
//! A reliable system has millions of states with many parts broken, and is all but never in them. The
//! part is only a guess. What makes it sound is the chance of straying from it, which is worked out.

use std::collections::BinaryHeap;

use super::direct::Direct;
use super::limits::{
    LARGEST_LIKELY_SHARE, LEAST_LIKELY_FLOWS, LEAST_STATES_FOR_A_PART, MOST_STRAYED,
    STEPS_FOR_A_LIKELY_TAIL,
};
use super::{Evolution, Followed, Reachable};
use crate::chain::Walk;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::number::{Fraction, Quantity, Wide};

/// A part, in which a walk rests once it has strayed to the edge.
pub(crate) struct Likely {
    pub(crate) part: Reachable,
    /// No start has a greater chance of getting that far in the time.
    strayed: Wide,
}

impl Likely {
    /// What `find` gives for the first of some growing parts that it does not fail on. A part is tried
    /// only if it `is_relevant`, and `None` means that the whole chain must be followed.
    pub(crate) fn attempt<T>(
        (walk, time, host): (&Walk, &Fraction, &Host),
        is_relevant: impl Fn(&Reachable) -> bool,
        find: impl Fn(&Self) -> Result<T>,
    ) -> Result<Option<T>> {
        if walk.chain.state_count() < LEAST_STATES_FOR_A_PART {
            return Ok(None);
        }
        let most_work = STEPS_FOR_A_LIKELY_TAIL * walk.chain.transition_count() as f64;
        let mut flows = Flows::new(walk);
        for least in LEAST_LIKELY_FLOWS {
            let Some((part, edge)) = flows.part(least, host) else { break };
            if !is_relevant(&part) {
                continue;
            }
            let strayed = chance_of_reaching(&part, &edge, time, most_work).unwrap_or(Wide::ONE);
            let found =
                (strayed <= Wide::from(MOST_STRAYED)).then(|| find(&Self { part, strayed }));
            host.check_cancelled()?;
            match found {
                Some(Ok(found)) => return Ok(Some(found)),
                None if strayed > Wide::from(MOST_STRAYED.sqrt()) => break,
                _ => {}
            }
        }
        Ok(None)
    }

    /// A figure of the part as one of the whole, if straying changes it by no more than `most`.
    pub(crate) fn widened(&self, figure: Quantity, most: Wide) -> Result<Quantity> {
        let doubt = self.strayed * most;
        match figure.to_wide() {
            _ if doubt.is_zero() => Ok(figure),
            Some(value) if doubt <= value.abs() * MOST_STRAYED && figure.error_bound() < 0.1 => {
                Ok(figure.to_rounded().loosened(1.5 * (doubt / value.abs()).to_f64()))
            }
            _ => Err(Error::unverified("the walk strays too often")),
        }
    }
}

fn chance_of_reaching(
    part: &Reachable,
    edge: &[usize],
    time: &Fraction,
    most_work: f64,
) -> Option<Wide> {
    let arrival = Evolution::new(&part.chain, Followed::Arrival(edge.to_vec()), &part.host);
    let spans = &[(time.clone(), 1)];
    let mut rows = match arrival
        .plan(spans)
        .filter(|plan| plan.method != Direct::LongFloats || plan.work <= most_work)
    {
        Some(_) => arrival.follow(spans, false).ok()??,
        None => arrival.late(spans, most_work).ok()?,
    };
    let chances = rows.pop()?;
    part.chain.initial.iter().try_fold(Wide::ZERO, |most, (start, _)| {
        let chance = &chances[*start];
        (chance.error_bound() < 0.5)
            .then(|| chance.to_wide())
            .flatten()
            .map(|own| most.max(own * 2.0))
    })
}

/// A search that always goes on from the state with the most flow, and passes that flow on once.
struct Flows<'a> {
    walk: &'a Walk<'a>,
    stops: Vec<bool>,
    flows: Vec<f64>,
    is_inner: Vec<bool>,
    inner: usize,
    /// Positive doubles are in the order of their bits.
    queue: BinaryHeap<(u64, usize)>,
}

impl<'a> Flows<'a> {
    fn new(walk: &'a Walk<'a>) -> Self {
        let count = walk.chain.state_count();
        let mut flows = vec![0.0; count];
        walk.starts.iter().for_each(|&(start, _)| flows[start] = 1.0);
        let queue = walk.starts.iter().map(|&(start, _)| (1f64.to_bits(), start)).collect();
        Self {
            walk,
            stops: walk.stopping_states(),
            flows,
            is_inner: vec![false; count],
            inner: 0,
            queue,
        }
    }

    /// The states with at least this flow, and the places of those that they lead to. `None` if they
    /// are too many to be worth it.
    fn part(&mut self, least: f64, host: &Host) -> Option<(Reachable, Vec<usize>)> {
        let chain = self.walk.chain;
        while let Some(&(_, state)) = self.queue.peek().filter(|top| top.0 >= least.to_bits()) {
            self.queue.pop();
            if std::mem::replace(&mut self.is_inner[state], true) || self.stops[state] {
                continue;
            }
            self.inner += 1;
            if self.inner as f64 > LARGEST_LIKELY_SHARE * chain.state_count() as f64 {
                return None;
            }
            let share = Wide::from(self.flows[state])
                / chain.leaving::<Wide>(state).max(Wide::from(1e-300));
            for (to, weight) in chain.departures(state).filter(|&(to, _)| !self.is_inner[to]) {
                self.flows[to] += (share * weight.to_wide()).to_f64().max(f64::MIN_POSITIVE);
                self.queue.push((self.flows[to].to_bits(), to));
            }
        }
        let states: Vec<_> =
            (0..chain.state_count()).filter(|&state| self.flows[state] > 0.0).collect();
        let is_edge = |state: usize| !self.is_inner[state] && !self.stops[state];
        let part = Reachable::of(self.walk, states, self.stops.clone(), is_edge, host);
        let edge = part.places_where(is_edge);
        Some((part, edge))
    }
}
