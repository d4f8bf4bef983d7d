//! Closed classes, and the stationary distribution of each.

use super::{Method, Side, Solution, Solvable, System};
use crate::chain::Chain;
use crate::chain::graph::Components;
use crate::error::Result;
use crate::host::Host;
use crate::number::{Number, Quantity, compounded, relative_bound};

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
/// between two visits to the first state.
pub(crate) fn stationary<T: Solvable>(chain: &Chain, host: &Host) -> Result<Vec<Quantity>> {
    let system = System::among(chain, |state| state != 0, host);
    let solver = T::solver(&system, Method::Elimination, 3)?;
    let Solution { values, bound } =
        solver.solve(Side::Forward, system.gather(chain.probabilities(0)))?;

    let first_row = relative_bound(Number::share_roundings(chain.weights.columns(0).len()));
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
