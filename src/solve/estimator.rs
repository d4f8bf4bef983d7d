//! Solving for vectors of either sign, where only the sum of the errors counts.
//!
//! What underflows is then of no account, so the factors are doubles wherever the matrix is.

use super::elimination::Factorisation;
use super::fronts::Fronts;
use super::iteration::Iterated;
use super::iterative::IterationBudget;
use super::limits::{ESTIMATED_RESIDUAL, MAX_DIRECT_FLOPS};
use super::matrix::Matrix;
use super::signed::Signed;
use super::solver::{Factors, Side};
use super::system::System;
use crate::error::Result;
use crate::number::Wide;

/// Applies N to vectors of either sign, for a caller that checks what comes out.
pub(crate) trait Estimator: Send + Sync {
    /// Turns b into `factor` · N b, whose entries are off by at most the bound times those for |b|.
    /// The bound may be infinite.
    fn estimate(&self, side: Side, b: &mut Vec<f64>, factor: Wide) -> Result<f64>;
}

/// One that suits about this many `solves` of a system with a leak.
pub(crate) fn estimator(system: &System, solves: usize) -> Result<Box<dyn Estimator>> {
    match system.doubles() {
        Some(matrix) => of_matrix(system, matrix, solves),
        None => of_matrix(system, system.matrix::<Wide>(), solves),
    }
}

fn of_matrix<T: Signed>(
    system: &System,
    matrix: Matrix<T>,
    solves: usize,
) -> Result<Box<dyn Estimator>>
where
    Fronts: Factors<T>,
    Factorisation<T>: Estimator,
{
    let budget = IterationBudget::of(system, &matrix.moves, solves);
    let most_flops = budget.map_or(MAX_DIRECT_FLOPS, |own| own.direct_flops.min(MAX_DIRECT_FLOPS));
    let factored = (most_flops > 0.0).then(|| Factorisation::as_it_is(system, &matrix, most_flops));
    system.host.check_cancelled()?;
    Ok(match factored {
        Some(Ok(factored)) => Box::new(factored),
        _ => Box::new((
            Iterated::new((**system).clone(), matrix),
            budget.unwrap_or(IterationBudget::LAST_RESORT),
        )),
    })
}

impl Estimator for Factorisation<f64> {
    fn estimate(&self, side: Side, b: &mut Vec<f64>, factor: Wide) -> Result<f64> {
        let (bound, factor) = (self.substitute(side, b), factor.to_f64());
        b.iter_mut().for_each(|x| *x *= factor);
        Ok(bound)
    }
}

impl Estimator for Factorisation<Wide> {
    fn estimate(&self, side: Side, b: &mut Vec<f64>, factor: Wide) -> Result<f64> {
        let mut values: Vec<Wide> = b.iter().map(|&b| b.into()).collect();
        let bound = self.substitute(side, &mut values);
        *b = values.into_iter().map(|x| (x * factor).to_f64()).collect();
        Ok(bound)
    }
}

impl<T: Signed> Estimator for (Iterated<T>, IterationBudget) {
    fn estimate(&self, side: Side, b: &mut Vec<f64>, factor: Wide) -> Result<f64> {
        let (system, mut budget) = (&self.0, self.1);
        let found = system.with_method(budget, |method| {
            Ok(method.as_a_whole(side, b, ESTIMATED_RESIDUAL, &mut budget.iterations))
        })?;
        let scaled = |x: f64| if x.is_finite() { (factor * x).to_f64() } else { 0.0 };
        *b = found.into_iter().map(scaled).collect();
        system.system.host.check_cancelled().map(|()| f64::INFINITY)
    }
}
