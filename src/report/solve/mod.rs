//! `solve`: how long a walk takes, how likely it is to arrive, and where it ends.

mod earned;
mod findings;
mod maze;
mod sampling;
mod sensitivity;
mod tables;
mod tails;
mod text;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use self::earned::Earned;
pub(super) use self::findings::Findings;
use self::findings::Passage;
use self::maze::Comparison;
use self::sampling::StandardErrors;
use self::sensitivity::Sensitivity;
use self::tables::States;
use super::model::{FOR_MAZES, Model, Subject};
use super::run::{Run, Wanted, refuse};
use super::square::Square;
use super::timing::Timing;
use super::walk::{Walk, Walker};
use crate::analysis::{Answer, Counting, Problem, Question};
use crate::error::{Error, ErrorKind, Result};
use crate::maze::Clock;
use crate::message::Warning;
use crate::solve::Method;

/// A file's chain of up to this many states shows them all unasked.
const SMALL: usize = 12;

/// How long a walk takes, how likely it is to arrive, and where it ends.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Solve {
    /// The chain or maze.
    #[serde(flatten)]
    pub model: Model,
    /// Where the walk starts and ends.
    #[serde(flatten)]
    pub walk: Walk,
    /// Answer in exact fractions.
    pub exact: bool,
    /// How to solve in floating point.
    pub method: Method,
    /// Also the expected reward. Each item is one or more of the model's, by name or position, or a
    /// file. Columns with one heading add up.
    #[serde(deserialize_with = "super::rewards::one_or_several")]
    pub reward: Vec<String>,
    /// Count the reward over only so many steps, or so much time.
    pub horizon: Option<String>,
    /// Discount it by this much a step or a unit of time: `3%`, or `cost=6%,life=0`.
    pub discount: Option<String>,
    /// When in each step it counts.
    pub count: Option<Counting>,
    /// Also each state's figures.
    pub all_states: bool,
    /// Show the variance in the text too.
    pub variance: bool,
    /// Also rank the transitions by how much each changes the reward, or else a chance of arriving
    /// that is below 1, or else the time.
    pub sensitivity: bool,
    /// Also the transition matrix.
    pub matrix: bool,
    /// Write the table of all states to this CSV file.
    pub output: Option<PathBuf>,
    /// Write (I − P)⁻¹ to this CSV file.
    pub fundamental: Option<PathBuf>,
    /// A guest's steady energy, from 32 to 128. By default the guest is new, and tires.
    pub energy: Option<u64>,
    /// Also the chance of arriving within these steps, or in a maze a time such as `10min`.
    pub within: Option<String>,
    /// Also the steps by which these shares of all walks have arrived.
    pub quantiles: Vec<String>,
    /// Also the chance of being in each state after these steps, or this time.
    pub after: Option<String>,
}

impl Solve {
    pub(super) fn find(&self, run: &mut Run) -> Result<Findings> {
        if self.exact && self.method == Method::Inverse {
            return Err(Error::usage("{method=inverse} applies to floating point, not to {exact}"));
        }
        refuse(
            &[("sensitivity", self.sensitivity && self.has_convention())],
            "a reward until the target; leave out {horizon}, {discount} and {count}",
        )?;
        let inputs = self.walk.inputs(&self.model).chain(self.reward.iter().map(Path::new));
        let outputs = self.output.iter().chain(&self.fundamental);
        run.prepare(inputs, outputs.map(|file| Wanted::Table(file)))?;
        let subject = self.model.load(run)?;
        let is_small = matches!(&subject, Subject::Chain(chain) if chain.state_count() <= SMALL);
        let clock = self.clock(&subject)?;
        let walker = &self.walk.walker(run, &self.model, subject)?;
        let matrix = self.matrix.then(|| tables::matrix(walker.chain())).transpose()?;
        let (asked, mut question) = (self.asked(run, clock)?, self.question(run, walker)?);
        let wanted = self.rewards(run, walker, clock)?;
        let until_target = wanted.as_ref().filter(|wanted| wanted.convention.is_none());
        question.rewards = until_target.map(|wanted| wanted.rewards.clone()).unwrap_or_default();

        run.stage("solving");
        let (problem, mut answer) = match self.solve(&question, is_small) {
            Err(error) if error.kind() == ErrorKind::NoTarget && !self.needs_target() => {
                (None, None)
            }
            Err(error) if error.kind() == ErrorKind::Limit && self.is_about_a_time() => {
                run.warn([Warning::new(error.message()).about("the mean is left out")]);
                (Some(Problem::new(&question)?), None)
            }
            solved => Some(solved?).unzip(),
        };
        question.wants.all_states |=
            answer.as_ref().map_or(is_small, |own| own.per_state.is_some());
        let (mut timing, mut fundamental, mut sensitivity, mut errors) = (None, None, None, None);
        let tails = asked.answer(run, &question, problem.as_ref(), walker)?;
        // The problem goes here, since the other rule needs its memory.
        if let Some((problem, answer)) = problem.zip(answer.as_ref()) {
            // A way of counting alone still counts until the target.
            let is_until_target = self.horizon.is_none() && self.discount.is_none();
            if self.count.is_some() && is_until_target {
                let states = 0..walker.chain().state_count();
                question = question.to(states.filter(|&state| problem.walk.is_target(state)));
            }
            let is_named =
                is_until_target || !self.walk.to.is_empty() || !walker.chain().exits.is_empty();
            run.warn(self.walk.finished(answer.expected_steps()));
            run.warn(wanted.as_ref().and_then(|wanted| wanted.unearned(&problem, is_named)));
            timing = clock
                .map(|clock| Timing::new(clock, run.capacity, &problem, answer))
                .transpose()?;
            fundamental = self.fundamental.as_ref().map(|_| problem.fundamental()).transpose()?;
            if self.sensitivity {
                sensitivity = Some(Sensitivity::new(run, &problem, wanted.as_ref())?);
            }
            if self.model.is_observed() {
                errors = Some(StandardErrors::new(run, &problem, answer, wanted.as_ref())?);
            }
        }
        let mut accrued =
            wanted.as_ref().map_or(Ok(Vec::new()), |wanted| wanted.accrued(run, &question))?;
        accrued.extend(answer.iter_mut().flat_map(|answer| std::mem::take(&mut answer.rewards)));

        let mut comparison = None;
        if let Some(guest) = walker.guest()
            && let Some(by_heading) = answer.take()
        {
            let by_cell = answer.insert(guest.by_cell(by_heading));
            comparison =
                Some(Comparison::new(run, guest, &self.walk.route()?, &question, by_cell)?);
        }
        let rewards = wanted.as_ref().map(|wanted| (&wanted.columns, &accrued[..]));
        let states = States::new(walker, answer.as_mut(), rewards);
        let table = self.output.iter().zip(&states).map(|(file, states)| states.output(file));
        let fundamental =
            fundamental.map(|own| Square::new(walker.chain(), own.states.into_iter(), own.rows));
        let is_kept = self.fundamental.as_ref().is_some_and(|file| run.host.keeps(file));
        let inverse = self.fundamental.iter().zip(&fundamental).filter(|_| !is_kept);
        run.write(table.chain(inverse.map(|(file, matrix)| matrix.output(file))).collect())?;

        let passage =
            answer.map(|answer| Passage::new(self, walker.chain(), &answer, timing, comparison));
        let earned = wanted.map(|wanted| Earned::new(wanted, &accrued)).unwrap_or_default();
        let states = (states, self.output.is_none());
        Ok(Findings::new(passage, earned, states, tails, matrix)
            .with_fundamental(fundamental, is_kept)
            .with_slopes(sensitivity, errors))
    }

    fn clock(&self, subject: &Subject) -> Result<Option<Clock>> {
        match (subject.is_chain(), self.energy) {
            (true, energy) => refuse(&[("energy", energy.is_some())], FOR_MAZES).map(|()| None),
            (false, Some(energy)) => Clock::with_energy(energy).map(Some),
            (false, None) => Ok(Some(Clock::default())),
        }
    }

    fn question<'a>(&self, run: &mut Run, walker: &'a Walker) -> Result<Question<'a>> {
        let mut question = self.walk.question(run, walker)?.method(self.method);
        question.wants.all_states = self.all_states || self.output.is_some();
        question.wants.fundamental = self.fundamental.is_some();
        question.wants.distribution = !self.quantiles.is_empty();
        Ok(if self.exact { question.exact() } else { question })
    }

    /// The chances after some steps need none, nor the matrix, nor a reward with a convention.
    fn needs_target(&self) -> bool {
        let tails = self.within.is_some() || !self.quantiles.is_empty();
        let usual = self.output.is_some() || self.all_states || !self.reward.is_empty();
        let others = self.after.is_some() || self.matrix;
        tails
            || self.sensitivity
            || self.fundamental.is_some()
            || (!self.has_convention() && (usual || !others))
    }

    /// Whether all that it asks by name can be found by following the walk, without a solve.
    fn is_about_a_time(&self) -> bool {
        let tables = self.output.is_some() || self.all_states || self.fundamental.is_some();
        let figures = !self.reward.is_empty() || self.sensitivity || self.variance;
        (self.within.is_some() || self.after.is_some())
            && self.quantiles.is_empty()
            && !(tables || figures)
    }

    /// With a table of all states where that helps, unless it would cost the answer.
    fn solve<'a>(
        &self,
        question: &Question<'a>,
        is_small: bool,
    ) -> Result<(Arc<Problem<'a>>, Answer)> {
        let solve = |problem: Arc<Problem<'a>>| problem.answer().map(|answer| (problem, answer));
        let problem = Problem::new(question)?;
        let is_finished = self.walk.has_default_start() && problem.walk.is_finished();
        if (is_small || is_finished)
            && !question.wants.all_states
            && let Ok(solved) = Problem::new(&question.clone().all_states()).and_then(solve)
        {
            return Ok(solved);
        }
        solve(problem)
    }
}
