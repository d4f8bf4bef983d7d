//! A system that is solved by iteration: as it stands, or else conditioned.

use std::sync::OnceLock;

use super::certificate::Certified;
use super::conditioned::Conditioned;
use super::iterative::{IterationBudget, Iterative, Levels};
use super::limits::WIDEST_PLAIN_RANGE;
use super::matrix::Matrix;
use super::signed::Signed;
use super::solver::{Side, Solution, Solver, unless_unverified};
use super::structure::Structure;
use crate::error::Result;
use crate::number::{Quantity, Wide};
use crate::parallel::kept;

pub(super) struct Iterated<T> {
    pub(super) system: Structure,
    pub(super) matrix: Matrix<T>,
    levels: OnceLock<Levels>,
}

/// The same with what a solve may spend, and the largest relative error to accept.
pub(super) struct Iteration<'a, T> {
    pub(super) of: &'a Iterated<T>,
    pub(super) budget: IterationBudget,
    pub(super) tolerance: f64,
    /// Whether some states are known to be very hard to get to.
    pub(super) is_deep: bool,
}

impl<T: Signed> Iterated<T> {
    pub(super) fn new(system: Structure, matrix: Matrix<T>) -> Self {
        Self { system, matrix, levels: OnceLock::new() }
    }

    pub(super) fn within(&self, budget: IterationBudget, tolerance: f64) -> Iteration<'_, T> {
        Iteration { of: self, budget, tolerance, is_deep: false }
    }

    pub(super) fn with_method<R>(
        &self,
        budget: IterationBudget,
        work: impl FnOnce(&Iterative) -> Result<R>,
    ) -> Result<R> {
        let matrix = &*T::in_doubles(&self.matrix);
        let levels = kept(&self.levels, || Ok(Levels::new(matrix)))?;
        work(&Iterative { matrix, levels, budget, host: &self.system.host })
    }
}

impl<T: Signed> Iteration<'_, T> {
    fn plainly<R>(&self, ask: impl FnOnce(&dyn Solver<Wide>) -> Result<R>) -> Result<R> {
        let Self { of: Iterated { system, matrix, .. }, budget, tolerance, .. } = *self;
        self.of.with_method(budget, |method| {
            ask(&Certified { system, matrix, method, tolerance, refusal: "" })
        })
    }
}

impl<T: Signed> Solver<Wide> for Iteration<'_, T> {
    fn solve(&self, side: Side, b: Vec<Wide>) -> Result<Solution<Wide>> {
        let Self { of: Iterated { system, matrix, .. }, budget, tolerance, is_deep } = *self;
        let least = Wide::unit_of(&b) * WIDEST_PLAIN_RANGE;
        if side == Side::Backward && b.iter().all(|&own| own >= least) {
            return self.plainly(|solver| solver.solve(side, b));
        }
        // Against a drift, each step further costs a share, so the solution has a vast range.
        let is_vast =
            is_deep && self.of.with_method(budget, |method| Ok(method.levels.is_swept()))?;
        let plain = (!is_vast).then(|| self.plainly(|solver| solver.solve(side, b.clone())));
        plain
            .and_then(unless_unverified)
            .unwrap_or_else(|| Conditioned { system, matrix, budget, tolerance }.solve(side, b))
    }

    fn moments(&self, start: &[Wide], b: Vec<Wide>) -> Result<[Quantity; 2]> {
        self.plainly(|solver| solver.moments(start, b))
    }
}
