//! The stationary distribution of a closed class.

use super::limits::LEAST_STATES_FOR_A_PILOT;
use super::pilot::often_visited;
use super::{Method, Side, Solution, Solvable, System};
use crate::chain::Chain;
use crate::error::Result;
use crate::host::Host;
use crate::number::{Number, Quantity, compounded, relative_bound};

/// For an irreducible chain of two states or more. A state's share is in proportion to its time
/// between two visits to one of them, the anchor.
pub(crate) fn stationary<T: Solvable>(chain: &Chain, host: &Host) -> Result<Vec<Quantity>> {
    // Any anchor gives the same shares, but the time to a rare one is too long for iteration.
    let anchor = match T::IS_EXACT || chain.state_count() < LEAST_STATES_FOR_A_PILOT {
        true => 0,
        false => often_visited(chain),
    };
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
