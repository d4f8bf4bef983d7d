//! Error bounds from residuals, which hold however the solution was found.
//!
//! N has no negative entry. So if |b − A x̂| ≤ ρ b in every row, then |x − x̂| ≤ ρ N b = ρ x.

use rayon::prelude::*;

use super::solver::{Side, Solution, Solver};
use super::system::System;
use crate::chain::graph::{UNREACHED, distances};
use crate::error::{Error, Result};
use crate::number::{UNIT_ROUNDOFF, Wide};

/// The relative error of `x` as a solution of A x = `b`, or infinity if the residual cannot tell.
pub(super) fn certified_bound(system: &System<Wide>, side: Side, b: &[Wide], x: &[Wide]) -> f64 {
    largest_ratio(&residuals(system, side, b, x), b)
}

/// Upper bounds on |b − A x| for the chain's true A, rounding included.
fn residuals(system: &System<Wide>, side: Side, b: &[Wide], x: &[Wide]) -> Vec<Wide> {
    let matrix = &system.matrix;
    let bound = |b: Wide, sum: Wide, magnitude: Wide, terms: f64| {
        let roundings = system.entry_roundings() + terms + 4.0;
        (b - sum).abs() + magnitude * (1.01 * roundings * UNIT_ROUNDOFF)
    };
    match side {
        // (A x)ᵢ = exitᵢ xᵢ + Σ pᵢⱼ (xᵢ − xⱼ). The differences keep the rounding small.
        Side::Direct => (0..x.len())
            .into_par_iter()
            .with_min_len(256)
            .map(|i| {
                let mut sum = matrix.exits[i] * x[i];
                let mut magnitude = sum.abs();
                for (j, &p) in matrix.moves.row(i) {
                    let term = p * (x[i] - x[j]);
                    sum += term;
                    magnitude += term.abs();
                }
                bound(b[i], sum, magnitude, matrix.moves.columns(i).len() as f64)
            })
            .collect(),
        Side::Transposed => {
            let mut inflows = vec![(Wide::ZERO, 0.0); x.len()];
            for (i, j, &p) in matrix.moves.entries() {
                inflows[j] = (inflows[j].0 + p * x[i], inflows[j].1 + 1.0);
            }
            let rows = inflows.into_iter().enumerate().map(|(j, (inflow, terms))| {
                let outflow = matrix.diagonal(j) * x[j];
                bound(b[j], outflow - inflow, outflow + inflow, terms)
            });
            rows.collect()
        }
    }
}

/// maxᵢ topᵢ / bottomᵢ, where 0/0 counts as 0.
fn largest_ratio(tops: &[Wide], bottoms: &[Wide]) -> f64 {
    let ratio = |(&top, &bottom): (&Wide, &Wide)| match (top.is_zero(), bottom.is_zero()) {
        (true, _) => 0.0,
        (false, true) => f64::INFINITY,
        (false, false) => (top / bottom).to_f64(),
    };
    tops.iter().zip(bottoms).map(ratio).fold(0.0, f64::max) * (1.0 + 8.0 * UNIT_ROUNDOFF)
}

/// A method in doubles that promises nothing.
pub(super) trait Approximate: Sync {
    fn approximate(&self, side: Side, b: &[f64]) -> Vec<f64>;
}

/// A solver that passes a method's solution on only if its residual proves it.
pub(super) struct Certified<'a, A> {
    pub(super) system: &'a System<Wide>,
    pub(super) method: A,
    /// The largest relative error to accept.
    pub(super) tolerance: f64,
    /// What to say otherwise.
    pub(super) refusal: &'static str,
}

impl<A: Approximate> Certified<'_, A> {
    /// The method's solution, if it is positive wherever the true one is. Elsewhere it is zero.
    fn attempt(&self, side: Side, b: &[Wide], positive: &[bool]) -> Option<Vec<Wide>> {
        let scale = Wide::two_to(b.iter().filter_map(|b| b.exponent()).max().unwrap_or(0));
        let scaled: Vec<f64> = b.iter().map(|&b| (b / scale).to_f64()).collect();
        let entry = |(x, &positive): (f64, &bool)| match positive {
            true => (x > 0.0 && x.is_finite()).then(|| scale * x),
            false => Some(Wide::ZERO),
        };
        self.method.approximate(side, &scaled).into_iter().zip(positive).map(entry).collect()
    }

    fn certify(&self, side: Side, b: &[Wide]) -> Option<Solution<Wide>> {
        let system = self.system;
        if b.iter().all(|b| !b.is_zero()) {
            let values = self.attempt(side, b, &vec![true; b.len()])?;
            return Some(Solution { bound: certified_bound(system, side, b, &values), values });
        }
        // A zero in b leaves no room for a residual, so measure it against x̂ instead:
        // |b − A x̂| ≤ ρ x̂ gives |x − x̂| ≤ ρ N x̂, and a second solve bounds N x̂.
        let sources = (0..b.len()).filter(|&i| !b[i].is_zero());
        let distances = match side {
            Side::Direct => distances(&system.matrix.moves.reversed(), sources),
            Side::Transposed => distances(&system.matrix.moves, sources),
        };
        let positive: Vec<bool> = distances.iter().map(|&distance| distance != UNREACHED).collect();
        let values = self.attempt(side, b, &positive)?;
        let spread = self.attempt(side, &values, &positive)?;
        let spread_error = certified_bound(system, side, &values, &spread);
        let error = largest_ratio(&residuals(system, side, b, &values), &values)
            * largest_ratio(&spread, &values)
            / (1.0 - spread_error);
        (spread_error < 0.5 && error < 0.5)
            .then(|| Solution { values, bound: error / (1.0 - error) })
    }
}

impl<A: Approximate> Solver<Wide> for Certified<'_, A> {
    fn solve(&self, side: Side, b: Vec<Wide>) -> Result<Solution<Wide>> {
        let solution = self.certify(side, &b).filter(|solution| solution.bound <= self.tolerance);
        solution.ok_or_else(|| Error::unverified(self.refusal))
    }
}
