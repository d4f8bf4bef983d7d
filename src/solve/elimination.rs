//! The floating factorisation: thin parts in rounds, the rest in dense fronts.

use std::borrow::Cow;

use super::blocks::{Blocks, is_nearly_one_block};
use super::fronts::Fronts;
use super::gth::Rest;
use super::limits::PARALLEL_SOLVES;
use super::markowitz::{has_thin_parts, inward_degrees};
use super::matrix::Matrix;
use super::residual::{Guess, Residuals};
use super::signed::Signed;
use super::solver::{Factors, Side, Solution, Solver, moments_in_turn};
use super::structure::Structure;
use crate::error::Result;
use crate::number::{Quantity, Wide, relative_bound};

/// The factors of a matrix, for vectors of the float `F`.
pub(super) struct Factorisation<F = Wide> {
    factors: Box<dyn Factors<F>>,
    /// The a priori bound of every solution.
    bound: f64,
}

impl Factorisation {
    /// They have the wide range, whether or not the matrix has.
    pub(super) fn new<T: Signed>(
        system: &Structure,
        matrix: &Matrix<T>,
        most_flops: f64,
    ) -> Result<Self> {
        Self::of(system, matrix, || T::in_wide(matrix), most_flops)
    }
}

impl<F: Signed> Factorisation<F> {
    /// In doubles, their bound leaves out what underflows.
    pub(super) fn as_it_is(system: &Structure, matrix: &Matrix<F>, most_flops: f64) -> Result<Self>
    where
        Fronts: Factors<F>,
    {
        Self::of(system, matrix, || Cow::Borrowed(matrix), most_flops)
    }

    fn of<'a, T: Signed>(
        system: &Structure,
        matrix: &Matrix<T>,
        converted: impl FnOnce() -> Cow<'a, Matrix<F>>,
        most_flops: f64,
    ) -> Result<Self>
    where
        Fronts: Factors<F>,
    {
        let is_thick = || !has_thin_parts(&matrix.moves, &inward_degrees(&matrix.moves));
        let factors: Box<dyn Factors<F>> =
            if !system.is_thin() && is_nearly_one_block(system) && is_thick() {
                Box::new(Fronts::new(matrix, most_flops, &system.host)?)
            } else {
                let fronts = |rest: &Matrix<F>| -> Result<Box<dyn Factors<F>>> {
                    Ok(Box::new(Fronts::new(rest, most_flops, &system.host)?))
                };
                Box::new(Blocks::new(system, &converted(), &Rest::Other(&fronts))?)
            };
        let bound = relative_bound(system.input_roundings(matrix) + factors.roundings());
        Ok(Self { factors, bound })
    }

    /// Turns a right-hand side of either sign into the solution, and gives the a priori bound.
    pub(super) fn substitute(&self, side: Side, x: &mut [F]) -> f64 {
        self.factors.substitute(side, x);
        self.bound
    }
}

/// Solves with a matrix's factors, and tightens their bound by the residual.
pub(super) struct Elimination<'a, T> {
    pub(super) system: &'a Structure,
    pub(super) matrix: &'a Matrix<T>,
    pub(super) factored: &'a Factorisation,
}

impl<T: Signed> Solver<Wide> for Elimination<'_, T> {
    fn solve(&self, side: Side, b: Vec<Wide>) -> Result<Solution<Wide>> {
        self.system.host.check_cancelled()?;
        let mut values = b.clone();
        let mut bound = self.factored.substitute(side, &mut values);
        // The residual often proves more, but not if b is lost in the rounding of x.
        let shows = |(&b, &x): (&Wide, &Wide)| b > x * 1e-12;
        if b.iter().zip(&values).all(shows) {
            let residuals = Residuals::new(
                self.system,
                self.matrix,
                side,
                &b,
                Guess { high: &values, low: &[] },
            );
            bound = bound.min(residuals.bound(self.system, side, &b));
        }
        Ok(Solution { values, bound })
    }

    /// A large system finds (`start` N) and (N `b`) side by side, though only the second is
    /// certified.
    fn moments(&self, start: &[Wide], b: Vec<Wide>) -> Result<[Quantity; 2]> {
        if self.matrix.moves.entry_count() < PARALLEL_SOLVES {
            return moments_in_turn(self, start, b);
        }
        let (totals, visits) = rayon::join(
            || self.solve(Side::Backward, b),
            || self.solve(Side::Forward, start.to_vec()),
        );
        let (totals, visits) = (totals?, visits?);
        Ok([totals.weighted(start, 0.0), totals.weighted(&visits.values, visits.bound)])
    }
}
