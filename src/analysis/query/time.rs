//! Queries about a time: a number of steps, or with rates a time in their unit.

use super::{Demand, EachState, Needs, Query};
use crate::analysis::{Figures, Problem, sum, trace};
use crate::error::Result;
use crate::number::{Number, Quantity};
use crate::transient::{Followed, SOLVES_FOR_A_MODE, checked_time};

/// The chance of reaching the target within this time. A tiny one is as accurate as a large one.
#[derive(Clone, Debug)]
pub struct Within(pub Number);

impl Needs for Within {}

impl Query for Within {
    type Output = Quantity;

    fn evaluate(&self, problem: &Problem) -> Result<Quantity> {
        let time = problem.question.checked_deadline(&self.0)?;
        problem.cdf()?.within(&time)
    }
}

impl Needs for EachState<Within> {}

impl Query for EachState<Within> {
    type Output = Figures;

    fn evaluate(&self, problem: &Problem) -> Result<Figures> {
        let time = problem.question.checked_deadline(&self.0.0)?;
        Ok(trace::arrivals(problem, &[(time, 1)])?.remove(0))
    }
}

/// The chance of arriving within this time, and that of not doing so. The second is no difference
/// from 1, so a tiny one is accurate too, unless its bound says otherwise.
#[derive(Clone, Debug)]
pub struct WithinAndBeyond(pub Number);

impl Needs for WithinAndBeyond {}

impl Query for WithinAndBeyond {
    type Output = [Quantity; 2];

    fn evaluate(&self, problem: &Problem) -> Result<[Quantity; 2]> {
        let time = problem.question.checked_deadline(&self.0)?;
        problem.cdf()?.within_and_beyond(&time)
    }
}

/// For each of these shares, the least time by which it has arrived, or infinity. They share their work.
///
/// A tie within the rounding error is settled in exact arithmetic where that is affordable.
/// Otherwise the error bound covers every candidate.
#[derive(Clone, Debug)]
pub struct Quantiles(pub Vec<Number>);

impl Needs for Quantiles {
    fn demand(&self) -> Demand {
        Demand::of(SOLVES_FOR_A_MODE)
    }
}

impl Query for Quantiles {
    type Output = Vec<Quantity>;

    fn evaluate(&self, problem: &Problem) -> Result<Vec<Quantity>> {
        let mut cdf = problem.cdf()?;
        self.0.iter().map(|share| cdf.quantile(share)).collect()
    }
}

/// The chance of being in each of the chain's states at this time. A walk stays in a target or
/// avoided state, but the chain need not have one.
#[derive(Clone, Debug)]
pub struct After(pub Number);

impl Needs for After {}

impl Query for After {
    type Output = Figures;

    fn evaluate(&self, problem: &Problem) -> Result<Figures> {
        let time = checked_time(problem.question.chain, &self.0)?;
        Ok(trace::cohort(problem, &[(time, 1)])?.remove(0))
    }
}

/// The mean of a figure of the state that the walk is in at a time. No figure is negative.
pub(crate) struct AtTime<'a> {
    pub(crate) time: Number,
    pub(crate) figures: &'a [Quantity],
}

impl Needs for AtTime<'_> {}

impl Query for AtTime<'_> {
    type Output = Quantity;

    fn evaluate(&self, problem: &Problem) -> Result<Quantity> {
        let chances = problem.ask(&After(self.time.clone()))?;
        let parts = chances.iter().zip(self.figures).map(|(chance, figure)| {
            match figure.is_surely_zero() {
                true => figure.clone(),
                false => chance.times(figure),
            }
        });
        Ok(sum(&parts.collect::<Vec<_>>()))
    }
}

impl Needs for EachState<AtTime<'_>> {}

impl Query for EachState<AtTime<'_>> {
    type Output = Vec<Quantity>;

    fn evaluate(&self, problem: &Problem) -> Result<Vec<Quantity>> {
        let AtTime { time, figures } = &self.0;
        let time = checked_time(problem.question.chain, time)?;
        let values = Followed::Final(figures.iter().map(Quantity::to_number).collect());
        let bound = figures.iter().map(Quantity::bound_as_number).fold(0.0, f64::max);
        let means = trace::backwards(problem, values, &[(time, 1)])?.remove(0);
        Ok(means.into_iter().map(|mean| mean.loosened(bound)).collect())
    }
}
