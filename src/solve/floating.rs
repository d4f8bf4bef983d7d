//! The floating solver: which method to try, in which order.

use std::sync::OnceLock;

use super::anchored::Anchored;
use super::elimination::{Elimination, Factorisation};
use super::iteration::Iterated;
use super::iterative::IterationBudget;
use super::limits::{
    DEEPEST_PLAIN, ITERATION_BOUND_PER_STATE, LOOSEST_ITERATION, MAX_DIRECT_FLOPS,
    TIGHTEST_ITERATION,
};
use super::matrix::Matrix;
use super::pilot::bottom_of_the_well;
use super::signed::Signed;
use super::solver::{Side, Solution, Solver, unless_unverified};
use super::structure::Structure;
use super::system::System;
use crate::error::Result;
use crate::number::{Quantity, Wide};
use crate::parallel::kept;

/// Gives each solve to the first method that can vouch for it. Factors are made at most once, and
/// which method answers does not depend on earlier solves, which may run on other threads.
struct Floating<T> {
    whole: Iterated<T>,
    /// For iteration before any factors.
    budget: Option<IterationBudget>,
    anchored: OnceLock<Option<Anchored<T>>>,
    /// `None` if they would be ruinous, or would not fit.
    affordable: OnceLock<Option<Factorisation>>,
    ruinous: OnceLock<Factorisation>,
}

pub(super) fn solver(system: &System, solves: usize) -> Result<Box<dyn Solver<Wide>>> {
    // A thin chain is eliminated in rounds, which have no use for doubles.
    Ok(match (!system.is_thin()).then(|| system.doubles()).flatten() {
        Some(doubles) => Box::new(Floating::new(system, doubles, solves)?),
        None => Box::new(Floating::new(system, system.matrix::<Wide>(), solves)?),
    })
}

impl<T: Signed> Floating<T> {
    fn new(system: &Structure, matrix: Matrix<T>, solves: usize) -> Result<Self> {
        let budget = IterationBudget::of(system, &matrix.moves, solves);
        let (anchored, affordable, ruinous) = Default::default();
        let whole = Iterated::new(system.clone(), matrix);
        let mut solver = Self { whole, budget, anchored, affordable, ruinous };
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
        let factored = Factorisation::new(&self.whole.system, &self.whole.matrix, most_flops).ok();
        self.whole.system.host.check_cancelled().map(|()| factored)
    }

    fn affordable(&self) -> Result<Option<&Factorisation>> {
        kept(&self.affordable, || self.factored(MAX_DIRECT_FLOPS)).map(Option::as_ref)
    }

    /// `None` unless a walk stays long in the largest block.
    fn anchored(&self, budget: IterationBudget) -> Result<Option<&Anchored<T>>> {
        let Iterated { system, matrix, .. } = &self.whole;
        let make = || {
            let anchor = bottom_of_the_well(matrix, system.largest_block());
            Ok(anchor
                .map(|anchor| Anchored::new(system, matrix, anchor, budget, LOOSEST_ITERATION)))
        };
        kept(&self.anchored, make).map(Option::as_ref)
    }

    /// Iteration as the system stands, and then from an anchor. `None` if neither can vouch.
    fn by_iteration<R>(&self, ask: impl Fn(&dyn Solver<Wide>) -> Result<R>) -> Option<Result<R>> {
        let budget = self.budget?;
        let Iterated { system, matrix, .. } = &self.whole;
        // On a chain that fills in, an elimination's own bound is hardly tighter than this.
        let tolerance = (ITERATION_BOUND_PER_STATE * system.size() as f64)
            .clamp(TIGHTEST_ITERATION, LOOSEST_ITERATION);
        let mean_exit = T::sum(&matrix.exits).widened().to_f64() / system.size() as f64;
        let plain =
            (mean_exit * DEEPEST_PLAIN > 1.0).then(|| ask(&self.whole.within(budget, tolerance)));
        plain.and_then(unless_unverified).or_else(|| {
            let anchored = self.anchored(budget).transpose()?;
            unless_unverified(anchored.and_then(|solver| ask(solver)))
        })
    }

    fn in_turn<R>(
        &self,
        b: Vec<Wide>,
        ask: impl Fn(&dyn Solver<Wide>, Vec<Wide>) -> Result<R>,
    ) -> Result<R> {
        let Iterated { system, matrix, .. } = &self.whole;
        if let Some(result) = self.by_iteration(|solver| ask(solver, b.clone())) {
            return result;
        }
        let last_resort = self.whole.within(IterationBudget::LAST_RESORT, LOOSEST_ITERATION);
        let factored = if let Some(factored) = self.affordable()? {
            factored
        } else if let Some(result) = unless_unverified(ask(&last_resort, b.clone())) {
            return result;
        } else {
            kept(&self.ruinous, || Factorisation::new(system, matrix, f64::INFINITY))?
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
