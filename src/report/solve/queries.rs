//! A request as a list of queries on one problem, and what those come to.

use std::collections::BTreeSet;

use super::Solve;
use super::earned::Rewards;
use super::sampling::StandardErrors;
use super::sensitivity::Sensitivity;
use super::tails::{AtTimes, Times};
use crate::analysis::query::{FundamentalMatrix, Needs, Removal};
use crate::analysis::{Accrued, Answer, Fundamental, Problem, Question};
use crate::chain::Absorbing;
use crate::chain::graph::closed_classes;
use crate::error::{ErrorKind, Result};
use crate::maze::Clock;
use crate::message::Warning;
use crate::number::Quantity;
use crate::report::run::Run;
use crate::report::timing::Timing;
use crate::report::walk::Walker;

pub(super) struct Queries<'a> {
    /// It has the rewards that count until the target, and says whether all states are wanted.
    pub(super) question: Question<'a>,
    pub(super) rewards: Option<Rewards>,
    pub(super) times: Times,
    pub(super) ranks_transitions: bool,
    fundamental: Option<FundamentalMatrix>,
    clock: Option<Clock>,
}

pub(super) struct Found {
    /// The usual figures, unless the request can do without them and they cannot be had.
    pub(super) answer: Option<Answer>,
    /// For each column of rewards.
    pub(super) accrued: Vec<Accrued>,
    pub(super) times: AtTimes,
    pub(super) fundamental: Option<Fundamental>,
    pub(super) removal: Option<Vec<(usize, Quantity)>>,
    pub(super) timing: Option<Timing>,
    pub(super) sensitivity: Option<Sensitivity>,
    pub(super) standard_errors: Option<StandardErrors>,
}

impl Solve {
    pub(super) fn queries<'a>(
        &self,
        run: &mut Run,
        walker: &'a Walker,
        clock: Option<Clock>,
    ) -> Result<Queries<'a>> {
        let times = self.times(run, clock)?;
        let mut question = self.walk.question(run, walker)?.method(self.method);
        question.is_exact = self.exact;
        question.all_states = self.all_states || self.output.is_some();
        // Where a chance is 0 at one point of a sweep, the states before it are still no target.
        let is_default = self.walk.to.is_empty() && walker.chain().exits.is_empty();
        let skeleton =
            run.what_if.skeleton.as_ref().filter(|_| run.what_if.is_a_point && is_default);
        if let Some(skeleton) = skeleton
            .filter(|_| self.horizon.is_none() && self.discount.is_none() && self.best.is_none())
        {
            let [endings, own] = [skeleton, walker.chain()].map(|chain| {
                closed_classes(&chain.weights).into_iter().flatten().collect::<BTreeSet<_>>()
            });
            if self.walk.avoid.is_empty() && endings != own {
                question = question.to(endings);
            }
        }
        let rewards = self.rewards(run, walker, clock)?;
        question.rewards = rewards.iter().flat_map(Rewards::until_target).cloned().collect();
        let fundamental = self.fundamental.is_some().then_some(FundamentalMatrix);
        Ok(Queries { question, rewards, times, ranks_transitions: false, fundamental, clock })
    }
}

impl Queries<'_> {
    /// Answers all the queries. If the chain `is_small`, the answer has every state's figures unasked.
    pub(super) fn evaluate(&self, run: &mut Run, request: &Solve, is_small: bool) -> Result<Found> {
        run.stage("solving");
        let problem = self.pose(&self.question)?;
        let fundamental = problem.ask(&self.fundamental)?;
        // A walk that ends at its default start shows all states too, since that start was hardly meant.
        let is_finished = !run.what_if.is_a_point
            && request.walk.has_default_start()
            && problem.absorbing().is_ok_and(Absorbing::is_finished);
        // A discounted strategy has no target unless one is named, and so no time to it.
        let is_endless = request.best.is_some()
            && request.walk.to.is_empty()
            && self.rewards.as_ref().is_some_and(Rewards::has_convention);
        let shows_all = (is_small || is_finished) && !is_endless;
        let (problem, mut answer) = match shows_all.then(|| self.in_all_states()) {
            None if is_endless => (problem, None),
            Some(Ok((problem, answer))) => (problem, Some(answer)),
            _ => self.answer(run, request, &problem).map(|answer| (problem, answer))?,
        };
        let all_states = problem.question.all_states || (is_small && answer.is_none());
        let mut found = Found {
            times: self.times.evaluate(run, &problem)?,
            accrued: answer
                .as_mut()
                .map(|own| std::mem::take(&mut own.rewards))
                .unwrap_or_default(),
            answer: None,
            fundamental,
            removal: problem.ask(&request.removal.then_some(Removal))?,
            timing: None,
            sensitivity: None,
            standard_errors: None,
        };
        if let Some(answer) = &answer {
            self.follow_up(run, request, &problem, answer, &mut found)?;
        }
        if let Some(rewards) = &self.rewards {
            found.accrued.extend(rewards.by_convention(run, &problem, all_states)?);
        }
        Ok(Found { answer, ..found })
    }

    fn pose<'a>(&self, question: &Question<'a>) -> Result<Problem<'a>> {
        let queries: [&dyn Needs; 3] =
            [&question.summary(), &self.times.quantiles, &self.fundamental];
        Problem::new(question, &queries)
    }

    /// States that the walk never reaches may be past a limit, and must not cost the answer.
    fn in_all_states(&self) -> Result<(Problem<'_>, Answer)> {
        let question = self.question.clone().all_states();
        let problem = self.pose(&question)?;
        let answer = problem.ask(&question.summary())?;
        Ok((problem, answer))
    }

    /// The usual figures come unasked beside any other query. They then fail alone, like each of those.
    fn answer(&self, run: &mut Run, request: &Solve, problem: &Problem) -> Result<Option<Answer>> {
        let has_convention = self.rewards.as_ref().is_some_and(Rewards::has_convention);
        let has_others = has_convention || self.times.are_asked() || request.matrix;
        let has_table = self.question.all_states && !has_convention;
        let is_needed =
            !has_others || has_table || self.ranks_transitions || !self.question.rewards.is_empty();
        if run.what_if.is_a_point && request.horizon.is_some() && !is_needed {
            return Ok(None);
        }
        match problem.ask(&self.question.summary()) {
            Err(error) if !is_needed && error.kind() == ErrorKind::NoTarget => Ok(None),
            Err(error) if !is_needed && error.kind() == ErrorKind::Limit => {
                run.warn([Warning::new(error.message()).about("the mean is left out")]);
                Ok(None)
            }
            answer => answer.map(Some),
        }
    }

    /// The queries that depend on what the answer was.
    fn follow_up(
        &self,
        run: &mut Run,
        request: &Solve,
        problem: &Problem,
        answer: &Answer,
        found: &mut Found,
    ) -> Result<()> {
        let rewards = self.rewards.as_ref();
        let walk = problem.absorbing()?;
        run.warn(request.walk.finished(answer.expected_steps()));
        run.warn(rewards.and_then(|own| own.unearned(walk)));
        if let Some(clock) = self.clock {
            found.timing = Some(Timing::new(clock, run.capacity, problem, answer)?);
        }
        if self.ranks_transitions {
            found.sensitivity = Some(Sensitivity::new(run, problem, rewards)?);
        }
        if let Some(estimate) = run.estimate.clone() {
            let of = (&self.question, answer);
            found.standard_errors =
                StandardErrors::of_rates(run, &estimate, of, self.times.within(), rewards)?;
        } else if request.model.is_observed() && request.model.embed {
            run.warn([Warning::note(
                "with {embed} the figures have no standard errors, but are as unsure as the data",
            )]);
        } else if request.model.is_observed() {
            found.standard_errors = Some(StandardErrors::new(run, problem, answer, rewards)?);
        }
        Ok(())
    }
}
