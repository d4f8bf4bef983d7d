//! A solver made of a method that promises nothing, and the proof that its residual gives.

use super::limits::{ROUGH_RESIDUAL, WANTED_RESIDUAL};
use super::matrix::Matrix;
use super::residual::{Guess, Residuals};
use super::signed::Signed;
use super::solver::{Side, Solution, Solver};
use super::structure::Structure;
use crate::chain::graph::{UNREACHED, distances};
use crate::error::{Error, Result};
use crate::number::{Quantity, Wide, compounded};
use crate::parallel;

/// The entries of a vector that are worth a task.
const TASK: usize = 1 << 13;

/// The sum of two vectors, of which the second is below the rounding of the first, or empty.
pub(super) struct Approximation {
    pub(super) high: Vec<f64>,
    pub(super) low: Vec<f64>,
}

/// A method in doubles that promises nothing.
pub(super) trait Approximate: Send + Sync {
    /// It may start from a `guess`, and need not go on once each residual is below this share of
    /// its `b`.
    fn approximate(
        &self,
        side: Side,
        b: &[f64],
        guess: Option<Vec<f64>>,
        tolerance: f64,
    ) -> Approximation;
}

/// A solver that passes a method's solution on only if its residual proves it.
pub(super) struct Certified<'a, T> {
    pub(super) system: &'a Structure,
    /// The chain's own matrix. The method may work on a copy that has lost its tiny entries.
    pub(super) matrix: &'a Matrix<T>,
    pub(super) method: &'a dyn Approximate,
    /// The largest relative error to accept.
    pub(super) tolerance: f64,
    /// What to say otherwise.
    pub(super) refusal: &'static str,
}

impl<T: Signed> Certified<'_, T> {
    /// The method's solution with its residuals, if it is positive wherever the true one is.
    /// Elsewhere it is zero.
    fn attempt(
        &self,
        side: Side,
        b: &[Wide],
        positive: &[bool],
        (guess, tolerance): (Option<&[Wide]>, f64),
    ) -> Option<(Solution<Wide>, Residuals)> {
        let unit = Wide::unit_of(b);
        let down = Wide::ONE / unit;
        let scaled = |vector: &[Wide]| -> Vec<f64> {
            parallel::tabulate(vector.len(), TASK, |i| (vector[i] * down).to_f64())
        };
        let Approximation { high, low } =
            self.method.approximate(side, &scaled(b), guess.map(scaled), tolerance);
        let is_sound = |(x, positive): (&f64, &bool)| !positive || (*x > 0.0 && x.is_finite());
        if !high.iter().zip(positive).all(is_sound) || !low.iter().all(|x| x.is_finite()) {
            return None;
        }
        let [values, low] = [high, low].map(|part| {
            let entry = |i: usize| if positive[i] { unit * part[i] } else { Wide::ZERO };
            parallel::tabulate(part.len(), TASK, entry)
        });
        let residuals =
            Residuals::new(self.system, self.matrix, side, b, Guess { high: &values, low: &low });
        Some((Solution { bound: residuals.bound(self.system, side, b), values }, residuals))
    }

    /// No less than any entry of N `b`, for a b without zeros. A rough solve is enough.
    pub(super) fn greatest(&self, b: &[Wide]) -> Option<f64> {
        let (Solution { values, bound }, _) =
            self.attempt(Side::Backward, b, &vec![true; b.len()], (None, ROUGH_RESIDUAL))?;
        let most = values.into_iter().fold(Wide::ZERO, Wide::max).to_f64();
        (bound < 0.5).then(|| 1.001 * most / (1.0 - bound))
    }

    /// Where the solution is positive, which the graph tells.
    fn support(&self, side: Side, b: &[Wide]) -> Vec<bool> {
        if self.system.is_irreducible() || b.iter().all(|b| !b.is_zero()) {
            return vec![b.iter().any(|b| !b.is_zero()); b.len()];
        }
        let sources = (0..b.len()).filter(|&i| !b[i].is_zero());
        let distances = match side {
            Side::Backward => distances(&self.matrix.moves.reversed(), sources),
            Side::Forward => distances(&self.matrix.moves, sources),
        };
        distances.iter().map(|&distance| distance != UNREACHED).collect()
    }

    fn vouched(&self, solution: Option<Solution<Wide>>) -> Result<Solution<Wide>> {
        self.system.host.check_cancelled()?;
        solution
            .filter(|own| own.bound <= self.tolerance)
            .ok_or_else(|| Error::unverified(self.refusal))
    }

    fn certify(
        &self,
        side: Side,
        b: &[Wide],
        aim: (Option<&[Wide]>, f64),
    ) -> Option<Solution<Wide>> {
        let positive = self.support(side, b);
        let (solution, Residuals(rows)) = self.attempt(side, b, &positive, aim)?;
        if solution.bound <= self.tolerance.min(30.0 * WANTED_RESIDUAL) {
            return Some(solution);
        }
        // A tiny entry of b leaves no room for a residual r. But |x − x̂| ≤ N r, and a rough second
        // solve bounds that. It gets a floor, so that its own residual has room.
        let values = &solution.values;
        let mean =
            ratios(rows.iter().map(|row| row[0]), values).sum::<Wide>() * (1.0 / b.len() as f64);
        let tighter = (mean.to_f64() <= self.tolerance).then(|| {
            let floored: Vec<Wide> =
                rows.iter().zip(values).map(|(row, &x)| row[0].max(mean * x)).collect();
            let (Solution { values: errors, bound }, _) =
                self.attempt(side, &floored, &positive, (None, ROUGH_RESIDUAL))?;
            let error = ratios(errors.into_iter(), values).fold(Wide::ZERO, Wide::max).to_f64()
                * 1.001
                / (1.0 - bound);
            let are_explained =
                rows.iter().zip(&positive).all(|(row, &positive)| positive || row[0].is_zero());
            (bound < 0.5 && error < 0.5 && are_explained)
                .then(|| compounded(error / (1.0 - error), self.system.entry_bound()))
        });
        Some(Solution {
            bound: tighter.flatten().map_or(solution.bound, |own| own.min(solution.bound)),
            ..solution
        })
    }
}

/// Of those whose bottom is not zero.
fn ratios(tops: impl Iterator<Item = Wide>, bottoms: &[Wide]) -> impl Iterator<Item = Wide> {
    tops.zip(bottoms).filter(|(_, bottom)| !bottom.is_zero()).map(|(top, &bottom)| top / bottom)
}

impl<T: Signed> Solver<Wide> for Certified<'_, T> {
    fn solve(&self, side: Side, b: Vec<Wide>) -> Result<Solution<Wide>> {
        self.vouched(self.certify(side, &b, (None, WANTED_RESIDUAL)))
    }

    /// Where one slow mode holds the answer, x = N `b` is nearly a multiple of b, and N x of x.
    fn moments(&self, start: &[Wide], b: Vec<Wide>) -> Result<[Quantity; 2]> {
        let once = self.vouched(self.certify(Side::Backward, &b, (None, WANTED_RESIDUAL)))?;
        let [x, all] = [&once.values, &b].map(|vector| vector.iter().copied().sum::<Wide>());
        let is_near = !all.is_zero()
            && once.values.iter().zip(&b).all(|(&own, &b)| own * all * 30.0 >= b * x);
        let multiple = if is_near { x / all } else { Wide::ZERO };
        let guess: Option<Vec<Wide>> =
            is_near.then(|| once.values.iter().map(|&own| own * multiple).collect());
        let twice = self.vouched(self.certify(
            Side::Backward,
            &once.values,
            (guess.as_deref(), 5.0 * WANTED_RESIDUAL),
        ))?;
        Ok([once.weighted(start, 0.0), twice.loosened(once.bound).weighted(start, 0.0)])
    }
}
