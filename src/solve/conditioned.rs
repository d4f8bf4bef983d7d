//! An iterative solve for a solution whose entries differ by many powers of ten.
//!
//! Write the system as dᵢxᵢ = bᵢ + Σ sᵢⱼxⱼ. For a guess h, the shares sᵢⱼhⱼ/(dᵢhᵢ) are the moves of
//! another chain, whose exits are bᵢ/(dᵢhᵢ). This is Doob's transform: the walk conditioned on getting
//! to where b is. Its rows sum to 1 just if h = x. Newton's method for ln h solves with that chain, in
//! which every entry is of like size. docs/method.md derives the bound.

use std::borrow::Cow;

use super::certificate::Certified;
use super::iterative::{IterationBudget, Iterative, Levels};
use super::limits::{
    LEAST_SHARE, MOST_NEWTON_STEPS, NEAR_CHANGE, NEWTON_TOLERANCE, SETTLED_DEFECT,
};
use super::matrix::Matrix;
use super::signed::Signed;
use super::solver::{Side, Solution, Solver};
use super::structure::Structure;
use crate::chain::Sparse;
use crate::chain::graph::{UNREACHED, distances};
use crate::error::{Error, Result};
use crate::number::{Number, UNIT_ROUNDOFF, Wide, compounded};
use crate::parallel;

pub(super) struct Conditioned<'a, T> {
    pub(super) system: &'a Structure,
    pub(super) matrix: &'a Matrix<T>,
    /// For all of Newton's steps together.
    pub(super) budget: IterationBudget,
    /// The largest relative error to accept.
    pub(super) tolerance: f64,
}

/// One side's equations: row i of `sources` has the sᵢⱼ.
struct Equations<'a, T: Clone> {
    sources: Cow<'a, Sparse<T>>,
    diagonal: Vec<Wide>,
    b: Vec<Wide>,
}

impl<T: Signed> Solver<Wide> for Conditioned<'_, T> {
    fn solve(&self, side: Side, b: Vec<Wide>) -> Result<Solution<Wide>> {
        let Matrix { moves, .. } = self.matrix;
        let equations = Equations {
            sources: match side {
                Side::Backward => Cow::Borrowed(moves),
                Side::Forward => Cow::Owned(moves.transposed()),
            },
            diagonal: parallel::tabulate(b.len(), 256, |i| self.matrix.diagonal(i).widened()),
            b,
        };
        let solution = self.newton(&equations);
        self.system.host.check_cancelled()?;
        solution.filter(|own| own.bound <= self.tolerance).ok_or_else(|| Error::unverified(""))
    }
}

impl<T: Signed> Conditioned<'_, T> {
    fn newton(&self, equations: &Equations<T>) -> Option<Solution<Wide>> {
        let Self { system, budget, .. } = *self;
        let mut values = equations.along_shortest_paths();
        let (mut last_defect, mut last_change) = (f64::INFINITY, f64::INFINITY);
        let mut left = budget.iterations;
        for _ in 0..MOST_NEWTON_STEPS {
            let (mut chain, defects) = equations.transformed(&values);
            let mut levels = Levels::new(&chain);
            let worst = greatest_size(&defects);
            if worst <= SETTLED_DEFECT || (worst < self.tolerance && worst > last_defect / 2.0) {
                let method =
                    &Iterative { matrix: &chain, levels: &levels, budget, host: &system.host };
                let certified =
                    Certified { system, matrix: &chain, method, tolerance: 0.5, refusal: "" };
                let error = certified.greatest(&self.doubts(equations, &defects))?;
                let bound = compounded(error / (1.0 - 2.0 * error), system.entry_bound());
                return (error < 0.1).then_some(Solution { values, bound });
            }
            // Once x/h is of moderate range, its own equations are solved at one go. They are those of
            // the chain with 1/ρ on the diagonal, where ρ is what a row summed to.
            let is_near = last_change < NEAR_CHANGE;
            let (b, share) = if is_near {
                let shifts: Vec<_> = defects.iter().map(|&defect| libm::expm1(-defect)).collect();
                levels.shift(&mut chain, &shifts);
                (
                    shifts.into_iter().map(|shift| -shift).collect(),
                    (SETTLED_DEFECT / worst).min(NEWTON_TOLERANCE),
                )
            } else {
                (defects, NEWTON_TOLERANCE)
            };
            let method = Iterative { matrix: &chain, levels: &levels, budget, host: &system.host };
            let mut changes = method.as_a_whole(Side::Backward, &b, share, &mut left);
            if is_near {
                changes.iter_mut().for_each(|change| *change = libm::log1p(change.max(-0.99)));
            }
            if left == 0 || !changes.iter().all(|change| change.abs() < 1e9) {
                return None;
            }
            (last_defect, last_change) = (worst, greatest_size(&changes));
            values =
                parallel::tabulate(values.len(), 1 << 12, |i| times_exp(values[i], changes[i]));
        }
        None
    }

    /// By how much each transformed row may differ from one that sums to 1, with all rounding.
    fn doubts(&self, equations: &Equations<T>, defects: &[f64]) -> Vec<Wide> {
        let Matrix { moves, exits } = self.matrix;
        parallel::tabulate(defects.len(), 1 << 12, |i| {
            let terms = equations.sources.span(i).len() + moves.span(i).len();
            let of_the_exit = if exits[i].is_zero() { 0.0 } else { self.system.entry_roundings() };
            let roundings = 2.0 * Number::ROUNDINGS + 8.0 + terms as f64 + of_the_exit;
            Wide::from(1.01 * (defects[i].abs() + roundings * UNIT_ROUNDOFF))
        })
    }
}

fn greatest_size(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, own| own.abs().max(most))
}

/// x eᶜ, with one rounding if the change c is small.
fn times_exp(x: Wide, change: f64) -> Wide {
    match change.abs() < 0.5 {
        true => x + x * libm::expm1(change),
        false => x * Wide::exp2(change * std::f64::consts::LOG2_E),
    }
}

impl<T: Signed> Equations<'_, T> {
    fn right_side(&self, i: usize, x: &[Wide]) -> Wide {
        self.sources.row(i).fold(self.b[i], |sum, (j, s)| sum + s.widened() * x[j])
    }

    /// One Gauss–Seidel sweep away from b. It is below the solution, and positive wherever that is.
    fn along_shortest_paths(&self) -> Vec<Wide> {
        let size = self.b.len();
        let distance =
            distances(&self.sources.reversed(), (0..size).filter(|&i| !self.b[i].is_zero()));
        let mut order: Vec<_> = (0..size).filter(|&i| distance[i] != UNREACHED).collect();
        order.sort_by_key(|&i| distance[i]);
        let mut x = vec![Wide::ZERO; size];
        order.into_iter().for_each(|i| x[i] = self.right_side(i, &x) / self.diagonal[i]);
        x
    }

    /// The chain of a guess, scaled to rows of 1, and the logarithm of what each row summed to. A state
    /// that is 0 leaves at once.
    fn transformed(&self, h: &[Wide]) -> (Matrix<f64>, Vec<f64>) {
        let fill = |i: usize, columns: &mut [u32], shares: &mut [f64]| {
            columns.copy_from_slice(self.sources.columns(i));
            if h[i].is_zero() {
                return (1.0, 0.0);
            }
            let total = self.right_side(i, h);
            let share = |term: Wide| {
                Some((term / total).to_f64()).filter(|&own| own >= LEAST_SHARE).unwrap_or(0.0)
            };
            for (own, (j, s)) in shares.iter_mut().zip(self.sources.row(i)) {
                *own = share(s.widened() * h[j]);
            }
            (share(self.b[i]), (total / (self.diagonal[i] * h[i])).ln())
        };
        let length = |i| self.sources.span(i).len();
        let (moves, rows) = Sparse::from_rows(h.len(), (0.0, (0.0, 0.0)), length, fill);
        let (exits, defects) = rows.into_iter().unzip();
        (Matrix { moves, exits }, defects)
    }
}
