//! A walk that is ready to be solved for.

use super::earnings::Earnings;
use crate::chain::Absorbing;
use crate::error::Result;
use crate::number::{Quantity, Real, compounded};
use crate::solve::{FirstPassage, Side, Solution, Solver, System};

/// A walk with the system of its transient states, a solver for that, and the start c within it.
pub(super) struct Factored<'a, T> {
    pub(super) walk: &'a Absorbing<'a>,
    pub(super) system: &'a System<'a>,
    pub(super) solver: &'a dyn Solver<T>,
    pub(super) start: Vec<T>,
}

impl<'a, T: Real> Factored<'a, T> {
    pub(super) fn new(passage: &'a FirstPassage<'a>, solver: &'a dyn Solver<T>) -> Self {
        let FirstPassage { walk, system, .. } = passage;
        Self { walk, system, solver, start: system.gather(walk.start_chances()) }
    }

    /// The mean length of a visit to each state: 1, unless the chain has rates.
    pub(super) fn lengths(&self) -> Vec<T> {
        self.system
            .states
            .iter()
            .map(|&state| self.walk.chain.holding_time(state as usize))
            .collect()
    }

    pub(super) fn length_bound(&self) -> f64 {
        if self.walk.chain.has_rates { self.system.entry_bound() } else { 0.0 }
    }

    /// From a figure for each visit to one for all its length.
    pub(super) fn timed(&self, Solution { values, bound }: Solution<T>) -> Solution<T> {
        if !self.walk.chain.has_rates {
            return Solution { values, bound };
        }
        let values = values.iter().zip(self.lengths()).map(|(x, length)| x.times(&length));
        Solution { values: values.collect(), bound }.loosened(self.length_bound())
    }

    /// What a visit to each state earns.
    pub(super) fn incomes(&self, earnings: &Earnings<T>) -> Solution<T> {
        let values = self.system.states.iter().map(|&state| earnings.income(state as usize));
        self.timed(Solution { values: values.collect(), bound: earnings.bound })
    }

    /// c N b and c N D N b, for a `b` that is within `bound` and the visits' lengths D.
    pub(super) fn moments(&self, b: Vec<T>, bound: f64) -> Result<[Quantity; 2]> {
        let bound = compounded(bound, self.walk.start_bound());
        if !self.walk.chain.has_rates {
            return Ok(self.solver.moments(&self.start, b)?.map(|moment| moment.loosened(bound)));
        }
        let once = self.solve(b, bound)?;
        let (first, timed) = (once.weighted(&self.start, 0.0), self.timed(once));
        Ok([first, self.solve(timed.values, timed.bound)?.weighted(&self.start, 0.0)])
    }

    /// The expected time from each state.
    pub(super) fn times(&self) -> Result<Solution<T>> {
        self.solve(self.lengths(), self.length_bound())
    }

    /// N b, for a `b` that is within `bound`.
    pub(super) fn solve(&self, b: Vec<T>, bound: f64) -> Result<Solution<T>> {
        Ok(self.solver.solve(Side::Backward, b)?.loosened(bound))
    }

    /// c N.
    pub(super) fn visits(&self) -> Result<Solution<T>> {
        Ok(self.solver.solve(Side::Forward, self.start.clone())?.loosened(self.walk.start_bound()))
    }
}
