//! The chance of an event. That of its opposite is never a difference from 1, so a tiny one keeps its
//! digits.

use super::Checker;
use super::path::{Event, Shape, Until};
use crate::analysis::query::{AtTime, EachState, Reach, Within, WithinAndBeyond};
use crate::analysis::{Question, sum};
use crate::chain::Reward;
use crate::chain::graph::{UNREACHED, distances_among};
use crate::error::Result;
use crate::language::Set;
use crate::number::{Fraction, Number, Quantity, Real, Wide};

impl Checker<'_> {
    /// From each state, or from the `only` one that is wanted.
    pub(super) fn chances(&self, event: &Event, only: Option<usize>) -> Result<Vec<Quantity>> {
        let side = |set: &Set| if event.is_negated { !set } else { set.clone() };
        match &event.shape {
            Shape::Next(set) => Ok(self.after_a_step(&self.indicator(&side(set)), only)),
            Shape::LongRun(set) => {
                let ones = side(set).members().map(|state| (state, Number::ONE)).collect();
                self.in_the_long_run(&Reward { per_state: ones, ..Reward::new() }, only)
            }
            Shape::Until(until) if until.delay.is_zero() => {
                self.undelayed(until, event.is_negated, only)
            }
            Shape::Until(until) => self.delayed(until, event.is_negated, only),
        }
    }

    fn indicator(&self, set: &Set) -> Vec<Quantity> {
        set.iter().map(|&is_member| self.certain(is_member)).collect()
    }

    /// The mean of the `figures` of the states that follow.
    fn after_a_step(&self, figures: &[Quantity], only: Option<usize>) -> Vec<Quantity> {
        let chain = self.subject.chain;
        let bound = chain.row_bound();
        let means = self.wanted(only).map(|state| {
            let mut next = chain.weights.row(state).map(|(to, _)| &figures[to]);
            let first = next.next().unwrap_or(&figures[state]);
            if next.all(|other| other == first) {
                return first.clone();
            }
            let parts: Vec<_> = match self.is_exact {
                true => weighted::<Fraction>(chain.probabilities(state), figures, bound),
                false => weighted::<Wide>(chain.probabilities(state), figures, bound),
            };
            sum(&parts)
        });
        means.collect()
    }

    fn undelayed(
        &self,
        until: &Until,
        is_negated: bool,
        only: Option<usize>,
    ) -> Result<Vec<Quantity>> {
        let failing = until.failing();
        let is_over = |state: usize| until.goal[state] || failing[state];
        let has_no_time = until.length.as_ref().is_some_and(Number::is_zero);
        if has_no_time || !until.goal.contains(&true) || self.wanted(only).all(is_over) {
            return Ok(self
                .wanted(only)
                .map(|state| self.certain(until.goal[state] != is_negated))
                .collect());
        }
        let question = self.question(only).to(until.goal.members()).avoid(failing.members());
        match (until.length.clone(), only) {
            (None, _) if is_negated => self.reach(&self.hopeless(until), &until.goal, only),
            (None, _) => self.reach(&until.goal, &failing, only),
            (Some(time), Some(_)) if is_negated => {
                question.ask(&WithinAndBeyond(time)).map(|[_, beyond]| vec![beyond])
            }
            (Some(time), Some(_)) => Ok(vec![question.ask(&Within(time))?]),
            (Some(time), None) if is_negated => {
                at_time(&question, time, &self.indicator(&!&until.goal), None)
            }
            (Some(time), None) => Ok(question.ask(&EachState(Within(time)))?.into_iter().collect()),
        }
    }

    fn reach(&self, target: &Set, avoided: &Set, only: Option<usize>) -> Result<Vec<Quantity>> {
        if !target.contains(&true) {
            return Ok(vec![self.certain(false); self.wanted(only).len()]);
        }
        let question = self.question(only).to(target.members()).avoid(avoided.members());
        match only {
            Some(_) => Ok(vec![question.ask(&Reach)?]),
            None => Ok(question.ask(&EachState(Reach))?.into_iter().collect()),
        }
    }

    /// The states from which no path leads to the goal. A walk that misses it comes to one.
    pub(super) fn hopeless(&self, until: &Until) -> Set {
        let backwards = self.subject.chain.weights.reversed();
        let distance = distances_among(&backwards, until.goal.members(), |state| until.stay[state]);
        distance.iter().map(|&steps| steps == UNREACHED).collect()
    }

    /// The chances from the end of the delay on are carried back to its start. A walk that has left
    /// `stay` by then has failed, though with steps the last state of the delay is exempt.
    fn delayed(
        &self,
        until: &Until,
        is_negated: bool,
        only: Option<usize>,
    ) -> Result<Vec<Quantity>> {
        let mut later = self.undelayed(until, is_negated, None)?;
        let mut delay = until.delay.clone();
        let leaving = !&until.stay;
        if !self.subject.chain.has_rates && leaving.contains(&true) {
            later = self.after_a_step(&later, None);
            delay = delay.plus(&(-1).into());
        }
        leaving.members().for_each(|state| later[state] = self.certain(is_negated));
        at_time(&self.question(only).avoid(leaving.members()), delay, &later, only)
    }
}

fn weighted<T: Real>(
    steps: impl Iterator<Item = (usize, T)>,
    figures: &[Quantity],
    bound: f64,
) -> Vec<Quantity> {
    steps.map(|(to, chance)| chance.quantity(bound).times(&figures[to])).collect()
}

/// The mean of the figure of the state that the walk is in at a time.
pub(super) fn at_time(
    question: &Question,
    time: Number,
    figures: &[Quantity],
    only: Option<usize>,
) -> Result<Vec<Quantity>> {
    let query = AtTime { time, figures };
    match only {
        Some(_) => Ok(vec![question.ask(&query)?]),
        None => question.ask(&EachState(query)),
    }
}
