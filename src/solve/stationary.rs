//! Closed classes, and the stationary distribution of each.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::limits::{LEAST_STATES_FOR_A_PILOT, PILOT_WORK};
use super::{Method, Side, Solution, Solvable, System};
use crate::chain::Chain;
use crate::chain::graph::Components;
use crate::error::Result;
use crate::host::Host;
use crate::number::{Number, Quantity, Wide, compounded, relative_bound};

/// The states of each, ascending, and the classes in the order of their first states.
pub(crate) fn closed_classes(chain: &Chain) -> Vec<Vec<usize>> {
    let components = Components::new(chain.state_count(), |state| chain.weights.columns(state));
    let links = components.links(|state| chain.weights.columns(state));
    let closed = (0..components.count()).filter(|&component| links.span(component).is_empty());
    let mut classes: Vec<Vec<_>> = closed.map(|class| components.states(class).collect()).collect();
    classes.sort_unstable_by_key(|states| states[0]);
    classes
}

/// For an irreducible chain of two states or more. A state's share is in proportion to its time
/// between two visits to one of them, the anchor.
pub(crate) fn stationary<T: Solvable>(chain: &Chain, host: &Host) -> Result<Vec<Quantity>> {
    let anchor = if T::IS_EXACT { 0 } else { often_visited(chain) };
    let system = System::among(chain, |state| state != anchor, host);
    let solver = T::solver(&system, Method::Elimination, 3)?;
    let Solution { values, bound } =
        solver.solve(Side::Forward, system.gather(chain.probabilities(anchor)))?;

    let first_row = relative_bound(Number::share_roundings(chain.weights.columns(anchor).len()));
    let rate_bound = if chain.has_rates { chain.row_bound() } else { 0.0 };
    let bound = compounded(compounded(bound, first_row), rate_bound);
    let mut times = Vec::with_capacity(chain.state_count());
    for state in 0..chain.state_count() {
        let visits = system.place(state).map_or_else(T::one, |place| values[place].clone());
        times.push(visits.times(&chain.holding_time(state)));
    }
    let cycle = T::sum(&times).quantity(compounded(bound, relative_bound(times.len() as f64)));
    Ok(times.into_iter().map(|time| time.quantity(bound).over(&cycle)).collect())
}

/// The state that a seeded walk jumps to most. Any anchor gives the same shares, but the time to a
/// rare one is too long for iteration.
fn often_visited(chain: &Chain) -> usize {
    if chain.state_count() < LEAST_STATES_FOR_A_PILOT {
        return 0;
    }
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut visits = vec![0u32; chain.state_count()];
    let (mut state, mut work) = (0, 0);
    while work < PILOT_WORK.min(20 * chain.transition_count()) {
        work += chain.weights.span(state).len();
        let mut left = chain.leaving::<Wide>(state) * (random.next_u32() as f64 / 2f64.powi(32));
        let next = chain.departures(state).find(|(_, weight)| {
            left = left - weight.to_wide();
            left <= Wide::ZERO
        });
        state = next.map_or(state, |(to, _)| to);
        visits[state] += 1;
    }
    (0..visits.len()).max_by_key(|&state| visits[state]).unwrap_or(0)
}
