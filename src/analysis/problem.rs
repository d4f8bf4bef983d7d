//! A question posed once. Its system and its factors serve all that is asked about it.

use std::sync::{Arc, OnceLock};

use super::absorbing::Absorbing;
use super::early::Early;
use super::factored::Factored;
use super::{
    Accrued, Answer, Distribution, Effect, Fundamental, Measure, Question, distribution,
    fundamental, hitting,
};
use crate::error::Result;
use crate::number::{Fraction, Quantity, Wide};
use crate::solve::{Method, Solvable, Solver, System, kept};

pub(crate) struct Problem<'a> {
    pub(crate) question: Question<'a>,
    pub(crate) walk: Absorbing<'a>,
    /// Of the transient states that the walk can reach, or of all if their figures are wanted.
    pub(super) system: System<'a>,
    floating: OnceLock<Box<dyn Solver<Wide>>>,
    exact: OnceLock<Box<dyn Solver<Fraction>>>,
    /// The first steps, once they have been followed.
    pub(super) early: OnceLock<Early>,
}

impl<'a> Problem<'a> {
    pub(crate) fn new(question: &Question<'a>) -> Result<Arc<Self>> {
        let walk = Absorbing::new(question)?;
        if question.wants.fundamental {
            fundamental::check_size(&walk, question.is_exact)?;
        }
        let wants_all = question.wants.all_states || question.wants.fundamental;
        let system = walk.system(&question.host, |class| wants_all || class.is_reachable);
        let (floating, exact, early) = Default::default();
        Ok(Arc::new(Self { question: question.clone(), walk, system, floating, exact, early }))
    }

    pub(crate) fn answer(&self) -> Result<Answer> {
        let Question { wants, method, is_exact, .. } = self.question;
        if is_exact {
            return self.factored(&self.exact)?.answer(&self.question.rewards, wants);
        }
        let mut answer = self.in_floating_point()?;
        // Where a difference cancelled, exact arithmetic brings the digits back, if it is cheap.
        if answer.has_cancelled
            && method == Method::Elimination
            && hitting::is_cheap_exactly(&self.system)
            && let Ok(factored) = self.factored(&self.exact)
            && let Ok(exact) = factored.answer(&[], Default::default())
            && let Ok(rewards) = factored.rewards(&self.question.rewards, wants.all_states)
        {
            answer.variance = exact.variance().map(Quantity::to_rounded);
            answer.rewards = rewards.iter().map(Accrued::to_rounded).collect();
        }
        Ok(answer)
    }

    pub(super) fn in_floating_point(&self) -> Result<Answer> {
        self.factored(&self.floating)?.answer(&self.question.rewards, self.question.wants)
    }

    /// The question must want it.
    pub(crate) fn fundamental(&self) -> Result<Fundamental> {
        match self.question.is_exact {
            true => self.factored(&self.exact)?.fundamental(),
            false => self.factored(&self.floating)?.fundamental(),
        }
    }

    /// What raising each transition does to a figure.
    pub(crate) fn effects(&self, measure: Measure) -> Result<Vec<Effect>> {
        let exactly = || self.factored(&self.exact)?.effects(measure);
        if self.question.is_exact {
            return exactly();
        }
        let effects = self.floating_effects(measure);
        let is_fine = |own: &Effect| own.derivative.0.error_bound() < 1e-10;
        if !effects.as_ref().is_ok_and(|effects| effects.iter().all(is_fine))
            && hitting::is_cheap_exactly(&self.system)
            && let Ok(exact) = exactly()
        {
            return Ok(exact.iter().map(Effect::to_rounded).collect());
        }
        effects
    }

    pub(super) fn floating_effects(&self, measure: Measure) -> Result<Vec<Effect>> {
        self.factored(&self.floating)?.effects(measure)
    }

    /// From the sampling of a chain whose weights are counts.
    pub(crate) fn standard_errors(&self, measures: &[Measure]) -> Result<Vec<Quantity>> {
        self.factored(&self.floating)?.standard_errors(measures)
    }

    pub(crate) fn distribution(self: &Arc<Self>) -> Result<Distribution<'a>> {
        match self.question.method {
            Method::Elimination => Ok(Distribution::new(Arc::clone(self))),
            Method::Inverse => self.question.clone().method(Method::Elimination).distribution(),
        }
    }

    pub(super) fn floating_solver(&self) -> Result<&dyn Solver<Wide>> {
        self.solver(&self.floating)
    }

    fn solver<'s, T: Solvable>(
        &self,
        cell: &'s OnceLock<Box<dyn Solver<T>>>,
    ) -> Result<&'s dyn Solver<T>> {
        kept(cell, || T::solver(&self.system, self.question.method, self.solves())).map(Box::as_ref)
    }

    fn factored<'s, T: Solvable>(
        &'s self,
        cell: &'s OnceLock<Box<dyn Solver<T>>>,
    ) -> Result<Factored<'s, T>> {
        let (Self { walk, system, .. }, solver) = (self, self.solver(cell)?);
        Ok(Factored { walk, system, solver, start: system.gather(walk.start_chances()) })
    }

    /// About how many solves are to come. One whose right-hand side has zeros counts as three.
    fn solves(&self) -> usize {
        let (Question { wants, rewards, .. }, endings) = (&self.question, self.walk.endings.len());
        let endings = if endings > 1 { endings.min(hitting::MOST_ENDINGS) } else { 0 };
        let further = endings.min(1)
            + 2 * rewards.len()
            + usize::from(wants.all_states) * (2 + endings)
            + usize::from(wants.fundamental) * self.system.size()
            + usize::from(wants.distribution) * (distribution::USUAL_SOLVES / 3);
        2 + 3 * further
    }
}
