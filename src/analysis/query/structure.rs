//! Queries about the chain as a whole, and about what its transitions do to a figure.

use super::{Effect, Measure, Needs, Query};
use crate::analysis::{Figures, LongRun, Problem, passages};
use crate::error::Result;
use crate::number::{Fraction, Quantity, Wide};

/// The long-run share of time in each of the chain's states. Only the start matters to it.
#[derive(Clone, Copy, Debug)]
pub struct LongRunShares;

impl Needs for LongRunShares {}

impl Query for LongRunShares {
    type Output = Figures;

    fn evaluate(&self, problem: &Problem) -> Result<Figures> {
        LongRun::of(&problem.question)?.shares(&problem.question)
    }
}

/// The mean time from every state to every other, with a row for each start. A time is infinite if
/// the walk may never get there. There may be 1,500 states, or 80 for an exact answer.
#[derive(Clone, Copy, Debug)]
pub struct PassageTimes;

impl Needs for PassageTimes {}

impl Query for PassageTimes {
    type Output = Vec<Figures>;

    fn evaluate(&self, problem: &Problem) -> Result<Vec<Figures>> {
        let question = &problem.question;
        passages::check_size(question.chain, question.is_exact)?;
        match question.is_exact {
            true => passages::passage_times::<Fraction>(question.chain, &question.host),
            false => passages::passage_times::<Wide>(question.chain, &question.host),
        }
    }
}

/// What raising each transition does to a figure, with the largest elasticity in size first.
#[derive(Clone, Copy, Debug)]
pub struct Sensitivity<'a>(pub Measure<'a>);

impl Needs for Sensitivity<'_> {}

impl Query for Sensitivity<'_> {
    type Output = Vec<Effect>;

    fn evaluate(&self, problem: &Problem) -> Result<Vec<Effect>> {
        self.0.check(problem.absorbing()?)?;
        let effects = factored!(problem, false, |factored| factored.effects(self.0));
        if !effects.as_ref().is_ok_and(|effects| effects.iter().all(Effect::is_tight))
            && !problem.question.is_exact
            && let Some(Ok(exact)) = problem.exact_if_cheap(false).map(|own| own.effects(self.0))
        {
            return Ok(exact.iter().map(Effect::to_rounded).collect());
        }
        effects
    }
}

/// Of each figure, from the sampling of a chain whose weights are counts.
pub(crate) struct StandardErrors<'a>(pub(crate) &'a [Measure<'a>]);

impl Needs for StandardErrors<'_> {}

impl Query for StandardErrors<'_> {
    type Output = Vec<Quantity>;

    fn evaluate(&self, problem: &Problem) -> Result<Vec<Quantity>> {
        problem.floating(false)?.standard_errors(self.0)
    }
}
