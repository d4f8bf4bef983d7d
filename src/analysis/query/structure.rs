//! Queries about the chain as a whole, and about what its transitions do to a figure.

use super::{EachState, Effect, Measure, Needs, Query, Reach};
use crate::analysis::{Figures, LongRun, Problem, passages};
use crate::error::{Error, Result};
use crate::number::{Fraction, Quantity, Wide};
use crate::parallel;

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

/// For each state that is no start and no ending, the share of the chance of arriving that is lost if
/// it is avoided. There may be 2,000 of them.
#[derive(Clone, Copy, Debug)]
pub struct Removal;

impl Needs for Removal {}

impl Query for Removal {
    type Output = Vec<(usize, Quantity)>;

    /// What is lost is the chance of coming to the state, times that of arriving from there.
    fn evaluate(&self, problem: &Problem) -> Result<Self::Output> {
        const MOST_STATES: usize = 2000;
        let (question, walk) = (&problem.question, problem.absorbing()?);
        let is_start = |state: usize| walk.starts.iter().any(|start| start.0 == state);
        let (ends, mut states): (Vec<_>, Vec<_>) =
            (0..walk.chain.state_count()).partition(|&state| walk.class(state).ending.is_some());
        if states.len() > MOST_STATES {
            return Err(Error::limit("{removal} is past its limit of 2,000 states"));
        } else if !walk.can_hit() {
            return Err(Error::invalid("the walk never arrives, so there is no chance to lose"));
        }
        states.retain(|&state| !is_start(state));
        let (arriving, onwards) = (problem.ask(&Reach)?, problem.ask(&EachState(Reach))?);
        let shares = parallel::map(states, |state| {
            let coming = question.of(question.chain).to([state]).avoid(ends.iter().copied());
            let coming = Problem::new(&coming, &[&Reach])?.ask(&Reach)?;
            Ok((state, coming.times(&onwards[state]).over(&arriving)))
        });
        shares.into_iter().collect()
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
