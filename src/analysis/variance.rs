//! The variance of the time, by whichever formula does not cancel.

use super::factored::Factored;
use crate::chain::graph::distances;
use crate::error::Result;
use crate::number::{Quantity, UNIT_ROUNDOFF, Wide};
use crate::solve::{Side, Solvable};

/// From the `mean` c N D 1 and the `second` figure c (N D)² 1, of a walk that surely arrives.
pub(super) fn of_steps<T: Solvable>(
    factored: &Factored<T>,
    mean: &Quantity,
    second: &Quantity,
) -> Result<Quantity> {
    let (has_rates, twice) = (factored.walk.chain.has_rates, second.plus(second));
    let mean_square = if has_rates { twice } else { twice.minus(mean) };
    let plain = mean_square.minus(&mean.times(mean));
    if plain.error_bound() <= 20.0 * second.error_bound() {
        return Ok(plain);
    }
    if !has_rates && is_constant(factored) {
        return Ok(T::certain(false));
    }
    let summed = sum_of_squares(factored, &mean_square)?;
    Ok(summed.filter(|summed| summed.error_bound() < plain.error_bound()).unwrap_or(plain))
}

/// Whether all walks are equally long: all starts are equally far, and every step gets nearer.
fn is_constant<T: Solvable>(Factored { walk, system, .. }: &Factored<T>) -> bool {
    let chain = walk.chain;
    let targets = (0..chain.state_count()).filter(|&state| walk.is_target(state));
    let distance = distances(&chain.weights.reversed(), targets);
    let mut reachable =
        system.states.iter().map(|&s| s as usize).filter(|&s| walk.class(s).is_reachable);
    walk.starts.iter().all(|&(state, _)| distance[state] == distance[walk.starts[0].0])
        && reachable
            .all(|from| chain.weights.row(from).all(|(to, _)| distance[to] == distance[from] - 1))
}

/// The variance as the expected sum of each step's own variance, which suits a nearly constant
/// time.
///
/// For any guess t of the times, T = t(start) + Σ (1 + t(next) − t(now)). Each term is its mean r,
/// the guess's residual, plus a part that is uncorrelated with all others. With |r| ≤ ρ, leaving
/// the means out changes the standard deviation by at most ρ √E[T²]. With rates, a visit's length
/// takes the place of the 1, brings its own variance, and is the unit of ρ.
fn sum_of_squares<T: Solvable>(
    factored: &Factored<T>,
    mean_square: &Quantity,
) -> Result<Option<Quantity>> {
    let Factored { walk, system, solver, start } = factored;
    let guess = factored.times()?.values;
    let time =
        |state: usize| system.place(state).map_or(Wide::ZERO, |place| guess[place].to_wide());
    // The mean of t(next) − `now`, the variance of that, and the rounding error of the mean.
    let spread = |steps: Vec<(usize, Wide)>, now: Wide| {
        let gain = |to: usize| time(to) - now;
        let mean: Wide = steps.iter().map(|&(to, p)| p * gain(to)).sum();
        let squares = steps.iter().map(|&(to, p)| p * (gain(to) - mean) * (gain(to) - mean));
        let size: Wide = steps.iter().map(|&(to, p)| p * gain(to) * gain(to)).sum();
        let rounding = size.sqrt() * (4.0 * (steps.len() as f64 + 4.0) * UNIT_ROUNDOFF);
        (mean, squares.sum::<Wide>(), rounding)
    };
    let mut residual = Wide::ZERO;
    let mut squares = vec![T::zero(); guess.len()];
    for (square, &state) in squares.iter_mut().zip(&system.states) {
        let state = state as usize;
        if walk.class(state).is_reachable {
            let (mean, variance, rounding) =
                spread(walk.chain.probabilities(state).collect(), time(state));
            let length: Wide = walk.chain.holding_time(state);
            let own = if walk.chain.has_rates { length * length } else { Wide::ZERO };
            let off = ((length + mean).abs() + rounding + rounding) / length;
            residual = residual.max(off + factored.length_bound().into());
            *square = T::from_wide(variance + own);
        }
    }
    let (_, among_starts, start_rounding) =
        spread(walk.start_chances().collect(), time(walk.starts[0].0));
    let along = solver.solve(Side::Backward, squares)?.weighted(start, walk.start_bound());
    let total =
        along.plus(&Quantity::rounded(among_starts, 0.0)).loosened(2.0 * walk.start_bound());
    let deviation = total.loosened(2.0 * system.entry_bound()).sqrt();

    let (Some(value), Some(root_mean_square)) = (deviation.to_wide(), mean_square.sqrt().to_wide())
    else {
        return Ok(None);
    };
    let doubt = (residual * root_mean_square + start_rounding) * 1.01;
    let is_usable = mean_square.error_bound() < 0.001 && !value.is_zero();
    let deviation = deviation.loosened(Quantity::within(value, doubt).error_bound());
    Ok(is_usable.then(|| deviation.times(&deviation)))
}
