//! What every solver does.

use crate::error::{ErrorKind, Result};
use crate::number::{Quantity, Real, compounded, relative_bound};

/// Which of the two systems to solve. N = (I − P)⁻¹ holds the expected visits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    /// x = N b: what each start collects, if a visit to state i earns bᵢ.
    Backward,
    /// x = Nᵀ b: the visits to each state, if walks start in state i with chance bᵢ.
    Forward,
}

/// A vector whose every entry, however small, is within a relative `bound` of the truth.
#[derive(Clone, Debug)]
pub(crate) struct Solution<T> {
    pub(crate) values: Vec<T>,
    pub(crate) bound: f64,
}

impl<T: Real> Solution<T> {
    pub(crate) fn quantity(&self, index: usize) -> Quantity {
        self.values[index].clone().quantity(self.bound)
    }

    /// With the relative error of the right-hand side added.
    pub(crate) fn loosened(self, further: f64) -> Self {
        Self { bound: compounded(self.bound, further), ..self }
    }

    /// Σ weightᵢ · valueᵢ, for non-negative weights that are within `bound` themselves.
    pub(crate) fn weighted(&self, weights: &[T], bound: f64) -> Quantity {
        let terms = weights.iter().filter(|weight| !weight.is_zero()).count();
        let bound = compounded(compounded(self.bound, bound), relative_bound(terms as f64));
        T::dot(weights, &self.values).quantity(bound)
    }
}

/// Applies N = (I − P)⁻¹ to non-negative vectors.
pub(crate) trait Solver<T: Real>: Send + Sync {
    /// The bound that comes back takes `b` as exact.
    fn solve(&self, side: Side, b: Vec<T>) -> Result<Solution<T>>;

    /// `start` · N · `b` and `start` · N² · `b`, from which come a time's mean and variance.
    fn moments(&self, start: &[T], b: Vec<T>) -> Result<[Quantity; 2]> {
        moments_in_turn(self, start, b)
    }
}

/// By two direct solves, whose right-hand sides are positive and so the easiest to certify.
pub(super) fn moments_in_turn<T: Real>(
    solver: &(impl Solver<T> + ?Sized),
    start: &[T],
    b: Vec<T>,
) -> Result<[Quantity; 2]> {
    let once = solver.solve(Side::Backward, b)?;
    let first = once.weighted(start, 0.0);
    Ok([
        first,
        solver.solve(Side::Backward, once.values)?.loosened(once.bound).weighted(start, 0.0),
    ])
}

/// A factorisation of one matrix.
pub(super) trait Factors<T>: Send + Sync {
    /// Turns the right-hand side `x` into the solution.
    fn substitute(&self, side: Side, x: &mut [T]);

    /// A bound on the relative error of a floating solution, in roundings. docs/method.md
    /// derives the terms.
    fn roundings(&self) -> f64;
}

/// `None` where a method could not vouch for its result, so that another may be tried.
pub(super) fn unless_unverified<R>(result: Result<R>) -> Option<Result<R>> {
    Some(result)
        .filter(|own| !own.as_ref().is_err_and(|error| error.kind() == ErrorKind::Unverified))
}
