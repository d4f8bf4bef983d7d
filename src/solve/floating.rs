//! The floating solver: which method to try, in which order.

use std::sync::OnceLock;

use super::certificate::Certified;
use super::elimination::{Elimination, Factorisation};
use super::iterative::{IterationBudget, Iterative, Levels};
use super::limits::{
    ITERATION_BOUND_PER_STATE, LOOSEST_ITERATION, MAX_DIRECT_FLOPS, TIGHTEST_ITERATION,
};
use super::matrix::Matrix;
use super::signed::Signed;
use super::solver::{Estimator, Side, Solution, Solver, kept};
use super::structure::Structure;
use super::system::System;
use crate::error::{ErrorKind, Result};
use crate::number::{Quantity, Wide};

/// Gives each solve to the first method that can vouch for it. Factors are made at most once, and
/// which method answers does not depend on earlier solves, which may run on other threads.
struct Floating<T> {
    system: Structure,
    matrix: Matrix<T>,
    /// For iteration before any factors.
    budget: Option<IterationBudget>,
    levels: OnceLock<Levels>,
    /// `None` if they would be ruinous, or would not fit.
    affordable: OnceLock<Option<Factorisation>>,
    ruinous: OnceLock<Factorisation>,
}

trait Both: Solver<Wide> + Estimator {}

impl<T: Signed> Both for Floating<T> {}

fn floating(system: &System, solves: usize) -> Result<Box<dyn Both>> {
    // A thin chain is eliminated in rounds, which have no use for doubles.
    Ok(match (!system.is_thin()).then(|| system.doubles()).flatten() {
        Some(doubles) => Box::new(Floating::new(system, doubles, solves)?),
        None => Box::new(Floating::new(system, system.matrix::<Wide>(), solves)?),
    })
}

pub(super) fn solver(system: &System, solves: usize) -> Result<Box<dyn Solver<Wide>>> {
    Ok(floating(system, solves)?)
}

pub(crate) fn estimator(system: &System, solves: usize) -> Result<Box<dyn Estimator>> {
    Ok(floating(system, solves)?)
}

impl<T: Signed> Floating<T> {
    fn new(system: &Structure, matrix: Matrix<T>, solves: usize) -> Result<Self> {
        let budget = IterationBudget::of(system, &matrix.moves, solves);
        let (levels, affordable, ruinous) = Default::default();
        let mut solver =
            Self { system: system.clone(), matrix, budget, levels, affordable, ruinous };
        match budget.map(|budget| budget.direct_flops) {
            Some(0.0) => {}
            Some(direct_flops @ ..MAX_DIRECT_FLOPS) => {
                if let Some(factored) = solver.factored(direct_flops)? {
                    (solver.budget, solver.affordable) = (None, Some(factored).into());
                }
            }
            _ => {
                solver.budget = None;
                solver.affordable()?;
            }
        }
        Ok(solver)
    }

    fn factored(&self, most_flops: f64) -> Result<Option<Factorisation>> {
        let factored = Factorisation::new(&self.system, &self.matrix, most_flops).ok();
        self.system.host.check_cancelled().map(|()| factored)
    }

    fn affordable(&self) -> Result<Option<&Factorisation>> {
        kept(&self.affordable, || self.factored(MAX_DIRECT_FLOPS)).map(Option::as_ref)
    }

    fn in_turn<R>(
        &self,
        b: Vec<Wide>,
        ask: impl Fn(&dyn Solver<Wide>, Vec<Wide>) -> Result<R>,
    ) -> Result<R> {
        let Self { system, matrix, .. } = self;
        let iterate = |budget, tolerance| {
            let doubles = &*T::in_doubles(matrix);
            let levels = kept(&self.levels, || Ok(Levels::new(doubles))).ok()?;
            let method = &Iterative { matrix: doubles, levels, budget, host: &system.host };
            match ask(&Certified { system, matrix, method, tolerance, refusal: "" }, b.clone()) {
                Err(error) if error.kind() == ErrorKind::Unverified => None,
                result => Some(result),
            }
        };
        // On a chain that fills in, an elimination's own bound is hardly tighter than this.
        let tolerance = (ITERATION_BOUND_PER_STATE * system.size() as f64)
            .clamp(TIGHTEST_ITERATION, LOOSEST_ITERATION);
        if let Some(result) = self.budget.and_then(|budget| iterate(budget, tolerance)) {
            return result;
        }
        let at_any_cost =
            || kept(&self.ruinous, || Factorisation::new(system, matrix, f64::INFINITY));
        let is_spent =
            tolerance == LOOSEST_ITERATION && self.budget.is_some_and(IterationBudget::is_utmost);
        let factored = if is_spent {
            at_any_cost()?
        } else if let Some(factored) = self.affordable()? {
            factored
        } else if let Some(result) = iterate(IterationBudget::LAST_RESORT, LOOSEST_ITERATION) {
            return result;
        } else {
            at_any_cost()?
        };
        ask(&Elimination { system, matrix, factored }, b)
    }
}

impl<T: Signed> Solver<Wide> for Floating<T> {
    fn solve(&self, side: Side, b: Vec<Wide>) -> Result<Solution<Wide>> {
        self.in_turn(b, |solver, b| solver.solve(side, b))
    }

    fn moments(&self, start: &[Wide], b: Vec<Wide>) -> Result<[Quantity; 2]> {
        self.in_turn(b, |solver, b| solver.moments(start, b))
    }
}

impl<T: Signed> Estimator for Floating<T> {
    fn estimate(&self, side: Side, b: &[f64], factor: Wide) -> Result<(Vec<f64>, f64)> {
        let factored = if self.budget.is_none() { self.affordable()? } else { None };
        let (values, bound): (Vec<Wide>, _) = match factored {
            Some(factored) => {
                let mut values: Vec<Wide> = b.iter().map(|&b| b.into()).collect();
                let bound = factored.substitute(side, &mut values);
                (values, bound)
            }
            None => {
                let (matrix, host) = (&*T::in_doubles(&self.matrix), &self.system.host);
                let levels = kept(&self.levels, || Ok(Levels::new(matrix)))?;
                let budget = self.budget.unwrap_or(IterationBudget::LAST_RESORT);
                let found = Iterative { matrix, levels, budget, host }.as_a_whole(side, b);
                (
                    found
                        .into_iter()
                        .map(|x| if x.is_finite() { x.into() } else { Wide::ZERO })
                        .collect(),
                    f64::INFINITY,
                )
            }
        };
        self.system.host.check_cancelled()?;
        Ok((values.into_iter().map(|x| (x * factor).to_f64()).collect(), bound))
    }
}
