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
use super::bounds::Bounds;
#[cfg(feature = "clap")]
use super::flags;
use super::json::Keyed;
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
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk solve --corridor 200
  hedgewalk solve maze.td6 --within 10min
  hedgewalk solve --corridor 2 --matrix
  hedgewalk solve loans.csv --to Paid --exact
  hedgewalk solve --corridor 20 --within 1000 --quantiles 0.5,0.99
  hedgewalk solve customers.csv --observed --sensitivity
  hedgewalk solve disks.csv --rates --to lost --within 8760
  hedgewalk solve cohort.csv --reward costs.csv --horizon 20 --discount 3%")
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Solve {
    /// Answer in exact fractions.
    #[cfg_attr(feature = "clap", arg(long))]
    pub exact: bool,
    /// How to solve in floating point.
    #[cfg_attr(feature = "clap", arg(long, value_enum, default_value_t))]
    pub method: Method,
    /// Also each state's expected steps, visits, chance of each ending and reward.
    #[cfg_attr(feature = "clap", arg(long))]
    pub all_states: bool,
    /// Show the variance of the steps in the text too.
    #[cfg_attr(feature = "clap", arg(long))]
    pub variance: bool,
    /// Also rank the transitions by how much each changes the reward, or else a chance of arriving
    /// that is below 1, or else the time.
    #[cfg_attr(feature = "clap", arg(long))]
    pub sensitivity: bool,
    /// Also the transition matrix, for up to 250 states.
    #[cfg_attr(feature = "clap", arg(long))]
    pub matrix: bool,
    /// Write the table of all states to this CSV file.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "FILE"))]
    pub output: Option<PathBuf>,
    /// Write the fundamental matrix, the inverse of I - P, to this CSV file.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub fundamental: Option<PathBuf>,
    /// A guest's steady energy, from 32 to 128, for a maze's times. By default the guest is new,
    /// and the energy falls from 96 to 32.
    #[cfg_attr(feature = "clap", arg(long, value_name = "E", allow_negative_numbers = true))]
    #[cfg_attr(feature = "clap", arg(value_parser = flags::energy))]
    pub energy: Option<u64>,
    /// Also the chance of arriving within T steps (with rates, by the time T), or for a maze within
    /// a real time (90s, 10min, 1h, 2d, 3y) or a game time (10game-days, 2game-months, 3game-
    /// years).
    #[cfg_attr(feature = "clap", arg(long, value_name = "T", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Distribution"))]
    pub within: Option<String>,
    /// Also the steps by which these shares of all walks have arrived, such as 0.5,0.99.
    #[cfg_attr(feature = "clap", arg(long, value_name = "Q,...", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(value_delimiter = ',', help_heading = "Distribution"))]
    pub quantiles: Vec<String>,
    /// Also the chance of being in each state after T steps, or at the time T.
    #[cfg_attr(feature = "clap", arg(long, value_name = "T", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Distribution"))]
    pub after: Option<String>,
    /// Also the expected reward until the target: names or numbers of the model's rewards, or a
    /// file with one or more columns (of a workbook: FILE#SHEET). It may be repeated, and columns
    /// with one heading add up.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME,...|FILE"))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Rewards"))]
    #[serde(deserialize_with = "crate::report::json::one_or_several")]
    pub reward: Vec<String>,
    /// Count the reward over only N steps, or with rates until the time N. Every state then earns,
    /// unless `--to` stops the walk there.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Rewards"))]
    pub horizon: Option<String>,
    /// Discount the reward by this much a step or a unit of time: 3%, 0.03, or cost=6%,life=0.
    #[cfg_attr(feature = "clap", arg(long, value_name = "D", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Rewards"))]
    pub discount: Option<String>,
    /// When in each step the reward counts. The default is its start.
    #[cfg_attr(feature = "clap", arg(long, value_name = "WHEN"))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Rewards"))]
    pub count: Option<Counting>,
    /// Where the walk starts and ends.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub walk: Walk,
    /// The chain or maze.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub model: Model,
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
        run.bounds_of_files = Bounds::of(&Keyed("fundamental", &fundamental));
        Ok(Findings {
            passage,
            earned,
            per_state: states,
            shows_states: self.output.is_none(),
            tails,
            matrix,
            fundamental: fundamental.filter(|_| is_kept),
            standard_errors: errors,
            sensitivity,
        })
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
