//! A question posed once. Its system and its factors serve all its queries.

use std::fmt;
use std::sync::OnceLock;

use super::Question;
use super::factored::Factored;
use super::query::{Demand, Needs, Query};
use crate::chain::{Absorbing, Walk};
use crate::error::{Error, Result};
use crate::number::{Fraction, Wide};
use crate::parallel::kept;
use crate::solve::{FirstPassage, Method};
use crate::transient::{Cdf, FirstSteps, Likely, Reachable};

/// A [`Question`] that is ready for its [queries](crate::query).
///
/// Nothing is solved until a query needs it. The queries then share the factors, and each fails alone.
pub struct Problem<'a> {
    pub(crate) question: Question<'a>,
    pub(super) walk: Walk<'a>,
    demand: Demand,
    /// The system of the states that the walk can reach, and that of all states.
    reachable: OnceLock<FirstPassage<'a>>,
    whole: OnceLock<FirstPassage<'a>>,
}

impl<'a> Problem<'a> {
    /// The `queries` that are to come decide which states its system has, and how that is solved.
    pub(crate) fn new(question: &Question<'a>, queries: &[&dyn Needs]) -> Result<Self> {
        if question.is_exact && question.method == Method::Inverse {
            return Err(Error::invalid(
                "{method=inverse} works in doubles; leave it out with {exact}",
            ));
        }
        question.check_exact()?;
        Ok(Self {
            question: question.clone(),
            walk: question.walk()?,
            demand: queries.iter().map(|query| query.demand()).sum(),
            reachable: OnceLock::new(),
            whole: OnceLock::new(),
        })
    }

    /// Evaluates a query, which need not be among those that the problem was posed for.
    ///
    /// # Errors
    /// If the query needs a target and there is none, its work is past a limit, no method can vouch
    /// for its figure, or the host cancels the work.
    pub fn ask<Q: Query>(&self, query: &Q) -> Result<Q::Output> {
        self.question.host.check_cancelled()?;
        query.evaluate(self)
    }

    /// Where the walk can get to, and where it can end.
    pub(crate) fn absorbing(&self) -> Result<&Absorbing<'a>> {
        Ok(&self.passage(false)?.walk)
    }

    pub(crate) fn cdf(&self) -> Result<Cdf<'_>> {
        Ok(Cdf::new(self.passage(false)?, self.question.is_exact))
    }

    /// As [`Likely::attempt`], unless figures are to be exact.
    pub(super) fn in_a_likely_part<T>(
        &self,
        time: &Fraction,
        is_relevant: impl Fn(&Reachable) -> bool,
        find: impl Fn(&Likely) -> Result<T>,
    ) -> Result<Option<T>> {
        match self.question.has_exact_times() {
            true => Ok(None),
            false => Likely::attempt((&self.walk, time, &self.question.host), is_relevant, find),
        }
    }

    pub(crate) fn first_steps(&self, times: usize, negligible: Wide) -> Result<FirstSteps<'_>> {
        FirstSteps::new(self.passage(false)?, times, negligible)
    }

    pub(super) fn floating(&self, all_states: bool) -> Result<Factored<'_, Wide>> {
        let passage = self.passage(all_states)?;
        Ok(Factored::new(passage, passage.floating_solver(self.question.method)?))
    }

    pub(super) fn exact(&self, all_states: bool) -> Result<Factored<'_, Fraction>> {
        let passage = self.passage(all_states)?;
        Ok(Factored::new(passage, passage.exact_solver()?))
    }

    /// Exact arithmetic, to bring back the digits of a difference that has cancelled, if that takes
    /// no more than a few seconds.
    pub(super) fn exact_if_cheap(&self, all_states: bool) -> Option<Factored<'_, Fraction>> {
        let is_cheap = super::hitting::is_cheap_exactly(&self.passage(all_states).ok()?.system);
        (is_cheap && self.question.method == Method::Elimination)
            .then(|| self.exact(all_states).ok())?
    }

    fn passage(&self, all_states: bool) -> Result<&FirstPassage<'a>> {
        let all_states = all_states || self.demand.all_states;
        kept(if all_states { &self.whole } else { &self.reachable }, || {
            let walk = Absorbing::new(self.walk.clone())?;
            let solves = self.demand.solves(&walk);
            Ok(FirstPassage::new(walk, all_states, solves, &self.question.host))
        })
    }
}

impl fmt::Debug for Problem<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Problem").field("question", &self.question).finish_non_exhaustive()
    }
}
