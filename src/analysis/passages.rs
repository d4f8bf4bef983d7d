//! The mean time from every state to every other, in about n³ operations without a subtraction.
//!
//! Half of the states are eliminated, which leaves the times among the other half as they were. Those
//! are found in the same way, and substituting back gives the times to them from the first half.

use rayon::prelude::*;

use super::Figures;
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::grouped;
use crate::number::{Number, Quantity, Real, relative_bound, sum_roundings};

const MOST_STATES: usize = 1500;
const MOST_EXACT_STATES: usize = 80;
/// The entries of a matrix that are worth a task.
const TASK: usize = 1 << 14;

/// A mean time. `None` is infinite.
type Time<T> = Option<T>;

/// For any target other than i, the mean time is mᵢ = (`time` + Σ wⱼ mⱼ) / Σ wⱼ, with sums over j ≠ i.
#[derive(Clone)]
struct Equation<T> {
    /// The one to the state itself is never read.
    weights: Vec<T>,
    time: Time<T>,
}

pub(super) fn check_size(chain: &Chain, is_exact: bool) -> Result<()> {
    let most = if is_exact { MOST_EXACT_STATES } else { MOST_STATES };
    if chain.state_count() <= most {
        return Ok(());
    }
    let (count, most) = (grouped(chain.state_count()), grouped(most));
    let error = Error::limit(format!("{count} states are past the passage times' limit of {most}"));
    Err(error.advise("{!solve} with {to} and {all_states} gives all times to one state"))
}

/// A row for each start. A time is infinite if the walk may never get there.
pub(super) fn passage_times<T: Real>(chain: &Chain, host: &Host) -> Result<Vec<Figures>> {
    let count = chain.state_count();
    crate::chain::builder::check_bulk(chain.weights.entries().map(|(.., weight)| weight))?;
    let row = |state| {
        let mut weights = vec![T::zero(); count];
        chain.departures(state).for_each(|(to, weight)| weights[to] = T::from_number(weight));
        Equation {
            weights,
            time: Some(if chain.has_rates { T::one() } else { chain.total(state) }),
        }
    };
    let times = among((0..count).map(row).collect(), host)?;
    // For one target, the others go one by one. With k left, each of k rows gets the roundings of a
    // pivot's sum and 3 more, which count twice. Substituting back takes k + 2 and those of the pivot.
    let (n, pivot) = (count as f64, sum_roundings(count) + 3.0);
    let input = (2.0 * n + 1.0) * Number::ROUNDINGS + pivot;
    let bound = relative_bound(input + n * (n + 1.0) * (pivot + 1.0) + n * pivot);
    let figure = |(from, to, time): (usize, usize, Time<T>)| match time {
        _ if from == to => T::certain(false),
        Some(time) => time.quantity(bound),
        None => Quantity::INFINITE,
    };
    let figures = |(row, from): (Vec<_>, _)| {
        row.into_iter().zip(0..).map(|(time, to)| figure((from, to, time))).collect()
    };
    Ok(times.into_iter().zip(0..).map(figures).collect())
}

fn among<T: Real>(rows: Vec<Equation<T>>, host: &Host) -> Result<Vec<Vec<Time<T>>>> {
    let (count, half) = (rows.len(), rows.len() / 2);
    if count == 1 {
        return Ok(vec![vec![Some(T::zero())]]);
    }
    let mut turned = rows.clone();
    turned.rotate_left(half);
    turned.iter_mut().for_each(|row| row.weights.rotate_left(half));
    let (first, second) =
        rayon::join(|| to_first(rows, half, host), || to_first(turned, count - half, host));
    let (mut first, mut second) = (first?, second?);
    second.rotate_right(half);
    first.iter_mut().zip(second).for_each(|(row, rest)| row.extend(rest));
    Ok(first)
}

/// The times from all states to the first `kept`.
fn to_first<T: Real>(
    mut rows: Vec<Equation<T>>,
    kept: usize,
    host: &Host,
) -> Result<Vec<Vec<Time<T>>>> {
    for state in (kept..rows.len()).rev() {
        host.check_cancelled()?;
        let (earlier, [own, ..]) = rows.split_at_mut(state) else { unreachable!("it is in range") };
        own.weights.truncate(state);
        let pivot = T::sum_in_parts(own.weights.iter().cloned());
        own.time = own.time.take().filter(|_| !pivot.is_zero()).map(|time| time.over(&pivot));
        let onward: Vec<_> = (0..state).filter(|&to| !own.weights[to].is_zero()).collect();
        onward.iter().for_each(|&to| own.weights[to] = own.weights[to].over(&pivot));
        earlier.par_iter_mut().with_min_len(TASK / state + 1).for_each(|row| {
            let share = row.weights[state].clone();
            if !share.is_zero() {
                onward
                    .iter()
                    .for_each(|&to| row.weights[to].increase(&share.times(&own.weights[to])));
                add(&mut row.time, &share, &own.time);
            }
        });
    }
    let removed = rows.split_off(kept);
    rows.iter_mut().for_each(|row| row.weights.truncate(kept));
    let mut times = among(rows, host)?;
    for Equation { weights, time } in removed {
        host.check_cancelled()?;
        let mut own = vec![time; kept];
        for (chance, later) in weights.iter().zip(&times).filter(|(chance, _)| !chance.is_zero()) {
            own.iter_mut().zip(later).for_each(|(sum, later)| add(sum, chance, later));
        }
        times.push(own);
    }
    Ok(times)
}

#[inline]
fn add<T: Real>(sum: &mut Time<T>, share: &T, time: &Time<T>) {
    match (&mut *sum, time) {
        (Some(sum), Some(time)) => sum.increase(&share.times(time)),
        _ => *sum = None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Question;
    use crate::number::{Fraction, Wide};
    use crate::testing::{Dice, assert_within_bound};

    #[test]
    fn each_column_is_what_solving_for_its_state_gives() {
        let (dice, host) = (&mut Dice::new(1), &Host::in_memory());
        let closed = |chain: Chain| chain.without(chain.exits.clone()).unwrap().0;
        let large = closed(dice.grid(14, 8));
        for chain in [
            dice.chain(7, 1, 30),
            dice.rates(10, 2, 20),
            closed(dice.grid(3, 25)),
            dice.chain(1, 0, 0),
            large,
        ] {
            let is_small = chain.state_count() < 20;
            let floating = passage_times::<Wide>(&chain, host).unwrap();
            let exact = is_small.then(|| passage_times::<Fraction>(&chain, host).unwrap());
            for to in (0..chain.state_count()).step_by(if is_small { 1 } else { 13 }) {
                let mut question = Question::new(&chain).to([to]).all_states();
                question.is_exact = is_small;
                let table = question.solve().unwrap().per_state.unwrap();
                assert!(floating[to][to].is_zero());
                for (&from, truth) in table.states.iter().zip(&table.expected_steps) {
                    assert_within_bound(&floating[from][to], truth, 1e-9);
                    assert!(exact.as_ref().is_none_or(|exact| exact[from][to] == *truth));
                }
            }
        }
    }
}
