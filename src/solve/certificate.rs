//! Error bounds from residuals, which hold however the solution was found.
//!
//! N has no negative entry. So if |b − A x̂| ≤ ρ b in every row, then |x − x̂| ≤ ρ N b = ρ x.

use rayon::prelude::*;

use super::matrix::Matrix;
use super::signed::Signed;
use super::solver::{Side, Solution, Solver, moments_in_turn, second_moment};
use super::system::System;
use crate::chain::graph::{UNREACHED, distances};
use crate::error::{Error, Result};
use crate::number::{Quantity, UNIT_ROUNDOFF, Wide};

/// The relative error of `x` as a solution of A x = `b`, or infinity if the residual cannot tell.
pub(super) fn certified_bound<T: Signed>(
    system: &System,
    matrix: &Matrix<T>,
    side: Side,
    b: &[Wide],
    x: &[Wide],
) -> f64 {
    T::in_one_unit([b, x])
        .map_or(f64::INFINITY, |[b, x]| largest_ratio(&residuals(system, matrix, side, &b, &x), &b))
}

/// Upper bounds on |b − A x| for the chain's true A, rounding included.
fn residuals<T: Signed>(
    system: &System,
    matrix: &Matrix<T>,
    side: Side,
    b: &[T],
    x: &[T],
) -> Vec<T> {
    let bound = |b: T, sum: T, magnitude: T, terms: f64| {
        let roundings = system.entry_roundings() + terms + 4.0;
        (b - sum).abs() + magnitude * (1.01 * roundings * UNIT_ROUNDOFF)
    };
    match side {
        // (A x)ᵢ = exitᵢ xᵢ + Σ pᵢⱼ (xᵢ − xⱼ). The differences keep the rounding small.
        Side::Direct => (0..x.len())
            .into_par_iter()
            .with_min_len(256)
            .map(|i| {
                let mut sum = matrix.exits[i].times(&x[i]);
                let mut magnitude = sum.abs();
                for (j, p) in matrix.moves.row(i) {
                    let term = p.times(&(x[i] - x[j]));
                    (sum, magnitude) = (sum + term, magnitude + term.abs());
                }
                bound(b[i], sum, magnitude, matrix.moves.columns(i).len() as f64)
            })
            .collect(),
        Side::Transposed => {
            let mut inflows = vec![(T::zero(), 0.0); x.len()];
            matrix.moves.entries().for_each(|(i, j, p)| {
                inflows[j] = (inflows[j].0 + p.times(&x[i]), inflows[j].1 + 1.0);
            });
            let rows = inflows.into_iter().enumerate().map(|(j, (inflow, terms))| {
                let outflow = matrix.diagonal(j).times(&x[j]);
                bound(b[j], outflow - inflow, outflow + inflow, terms)
            });
            rows.collect()
        }
    }
}

/// maxᵢ topᵢ / bottomᵢ, where 0/0 counts as 0.
fn largest_ratio<T: Signed>(tops: &[T], bottoms: &[T]) -> f64 {
    let ratio = |(top, bottom): (&T, &T)| match (top.is_zero(), bottom.is_zero()) {
        (true, _) => 0.0,
        (false, true) => f64::INFINITY,
        (false, false) => top.over(bottom).widened().to_f64(),
    };
    tops.iter().zip(bottoms).map(ratio).fold(0.0, f64::max) * (1.0 + 8.0 * UNIT_ROUNDOFF)
}

/// What an approximation should get right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    /// The vector as a whole, so that an entry far below the largest may be wrong.
    Whole,
    EachEntry,
}

/// A method in doubles that promises nothing.
pub(super) trait Approximate: Sync {
    fn approximate(&self, side: Side, b: &[f64], aim: Aim) -> Vec<f64>;
}

/// A solver that passes a method's solution on only if its residual proves it.
pub(super) struct Certified<'a, A> {
    pub(super) system: &'a System<'a>,
    pub(super) matrix: &'a Matrix<f64>,
    pub(super) method: A,
    /// The largest relative error to accept.
    pub(super) tolerance: f64,
    /// What to say otherwise.
    pub(super) refusal: &'static str,
}

impl<A: Approximate> Certified<'_, A> {
    /// The method's solution, if it is positive wherever the true one is. Elsewhere it is zero.
    fn attempt(&self, side: Side, b: &[Wide], positive: &[bool]) -> Option<Vec<Wide>> {
        let unit = Wide::unit_of(b);
        let scaled: Vec<f64> = b.iter().map(|&b| (b / unit).to_f64()).collect();
        let entry = |(x, &positive): (f64, &bool)| match positive {
            true => (x > 0.0 && x.is_finite()).then(|| unit * x),
            false => Some(Wide::ZERO),
        };
        let aim = if is_even(b) { Aim::Whole } else { Aim::EachEntry };
        self.method.approximate(side, &scaled, aim).into_iter().zip(positive).map(entry).collect()
    }

    /// Visits ŷ from `start` that are right only as a whole, and bounds on their residual.
    fn rough_visits(&self, start: &[Wide]) -> Option<[Vec<f64>; 2]> {
        let start: Vec<f64> = start.iter().map(|chance| chance.to_f64()).collect();
        let mut visits = self.method.approximate(Side::Transposed, &start, Aim::Whole);
        visits.iter_mut().for_each(|visits| *visits = visits.max(0.0));
        let is_moderate = visits.iter().all(|&x| x <= 1e100) && visits.iter().any(|&x| x >= 1e-100);
        let residuals = residuals(self.system, self.matrix, Side::Transposed, &start, &visits);
        is_moderate.then_some([visits, residuals])
    }

    /// Where the solution is positive, which the graph tells.
    fn support(&self, side: Side, b: &[Wide]) -> Vec<bool> {
        if b.iter().all(|b| !b.is_zero()) {
            return vec![true; b.len()];
        }
        let sources = (0..b.len()).filter(|&i| !b[i].is_zero());
        let distances = match side {
            Side::Direct => distances(&self.matrix.moves.reversed(), sources),
            Side::Transposed => distances(&self.matrix.moves, sources),
        };
        distances.iter().map(|&distance| distance != UNREACHED).collect()
    }

    fn certify(&self, side: Side, b: &[Wide]) -> Option<Solution<Wide>> {
        let Self { system, matrix, .. } = *self;
        let positive = self.support(side, b);
        let values = self.attempt(side, b, &positive)?;
        let bound = certified_bound(system, matrix, side, b, &values);
        if is_even(b) || bound <= self.tolerance {
            return Some(Solution { values, bound });
        }
        // A tiny entry of b leaves no room for a residual, so measure it against x̂ instead:
        // |b − A x̂| ≤ ρ x̂ gives |x − x̂| ≤ ρ N x̂, and a second solve bounds N x̂.
        let [x, b] = f64::in_one_unit([&values, b])?;
        let residual = largest_ratio(&residuals(system, matrix, side, &b, &x), &x);
        if residual > self.tolerance {
            return None;
        }
        let spread = self.attempt(side, &values, &positive)?;
        let spread_error = certified_bound(system, matrix, side, &values, &spread);
        let error = residual * largest_ratio(&spread, &values) / (1.0 - spread_error);
        (spread_error < 0.5 && error < 0.5)
            .then(|| Solution { values, bound: error / (1.0 - error) })
    }
}

impl<A: Approximate> Solver<Wide> for Certified<'_, A> {
    fn solve(&self, side: Side, b: Vec<Wide>) -> Result<Solution<Wide>> {
        let solution = self.certify(side, &b).filter(|solution| solution.bound <= self.tolerance);
        solution.ok_or_else(|| Error::unverified(self.refusal))
    }

    /// Finds x = N `b` and the visits ŷ side by side. With their residual r, the second moment is
    /// ŷ x + r N x, and N x ≤ τ x where τ is the largest xᵢ/bᵢ.
    fn moments(&self, start: &[Wide], b: Vec<Wide>) -> Result<[Quantity; 2]> {
        const LOOSEST: f64 = 1e-9;
        // With long rows, one solve keeps all threads busy.
        if self.matrix.has_long_rows() || !is_even(&b) {
            return moments_in_turn(self, start, b);
        }
        let (totals, visits) =
            rayon::join(|| self.solve(Side::Direct, b.clone()), || self.rough_visits(start));
        let totals = totals?;
        let first = totals.weighted(start, 0.0);
        let by_visits = visits.and_then(|vectors| {
            let [main, doubt] = vectors.map(|vector| {
                totals.weighted(&vector.into_iter().map(Wide::from).collect::<Vec<_>>(), 0.0)
            });
            let radius = doubt.to_wide()? * (1.01 * largest_ratio(&totals.values, &b));
            let further = Quantity::within(main.to_wide()?, radius).error_bound();
            Some(main.loosened(further)).filter(|second| second.error_bound() <= LOOSEST)
        });
        Ok([first, by_visits.map_or_else(|| second_moment(self, start, totals), Ok)?])
    }
}

/// Whether every entry is near enough to the largest to leave room for a residual.
fn is_even(b: &[Wide]) -> bool {
    let least = Wide::unit_of(b) * 1e-3;
    b.iter().all(|&b| b >= least)
}
