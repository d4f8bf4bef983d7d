//! `solve`: how long a walk takes, how likely it is to arrive, and where it ends.

mod best;
mod by_parameter;
mod changing;
mod cohorts;
mod earned;
mod findings;
mod maze;
mod queries;
mod sampled_rates;
mod sampling;
mod sensitivity;
mod shortcut;
mod tables;
mod tails;
mod text;

use std::path::{Path, PathBuf};

use serde::Deserialize;

use self::by_parameter::ByParameter;
use self::earned::Earned;
pub(super) use self::findings::Findings;
use self::findings::Passage;
use self::maze::Comparison;
use self::queries::Queries;
pub(super) use self::shortcut::{AllDraws, Totals};
use self::tables::States;
use self::tails::Tails;
use super::bounds::Bounds;
#[cfg(feature = "clap")]
use super::flags;
use super::json::Keyed;
use super::model::{FOR_MAZES, Model, Subject};
use super::run::{Run, Wanted, refuse};
use super::square::Square;
use super::walk::{Walk, Walker};
use crate::analysis::{Answer, Counting, Question};
use crate::chain::Best;
use crate::decision::Objective;
use crate::error::{Error, Result};
use crate::maze::Clock;
use crate::solve::Method;

/// A file's chain of up to this many states shows them all unasked.
const SMALL: usize = 12;

/// How long a walk takes, how likely it is to arrive, and where it ends.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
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
  hedgewalk solve machine.csv --best max --strategy policy.csv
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
    #[cfg_attr(feature = "clap", arg(help_heading = "More figures"))]
    pub method: Method,
    /// Also each state's expected steps, visits, chance of each ending and reward.
    #[cfg_attr(feature = "clap", arg(long))]
    pub all_states: bool,
    /// Show the variance of the steps in the text too.
    #[cfg_attr(feature = "clap", arg(long))]
    #[cfg_attr(feature = "clap", arg(help_heading = "More figures"))]
    pub variance: bool,
    /// Also rank the parameters, or without any the transitions, by how much each changes the reward,
    /// or else a chance of arriving that is below 1, or else the time.
    #[cfg_attr(feature = "clap", arg(long))]
    #[cfg_attr(feature = "clap", arg(help_heading = "More figures"))]
    pub sensitivity: bool,
    /// Also each state's removal effect: the share of the chance of arriving that is lost if it is
    /// avoided.
    #[cfg_attr(feature = "clap", arg(long))]
    #[cfg_attr(feature = "clap", arg(help_heading = "More figures"))]
    pub removal: bool,
    /// Also the transition matrix, for up to 250 states.
    #[cfg_attr(feature = "clap", arg(long))]
    #[cfg_attr(feature = "clap", arg(help_heading = "More figures"))]
    pub matrix: bool,
    /// Write the table of all states to this CSV file.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "FILE"))]
    pub output: Option<PathBuf>,
    /// Write the fundamental matrix, the inverse of I - P, to this CSV file.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    #[cfg_attr(feature = "clap", arg(help_heading = "More figures"))]
    pub fundamental: Option<PathBuf>,
    /// A guest's steady energy, from 32 to 128, for a maze's times. By default the guest is new,
    /// and the energy falls from 96 to 32.
    #[cfg_attr(feature = "clap", arg(long, value_name = "E", allow_negative_numbers = true))]
    #[cfg_attr(feature = "clap", arg(value_parser = flags::energy))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Mazes"))]
    pub energy: Option<u64>,
    /// Also the chance of arriving within T steps (with rates, by the time T), or for a maze within
    /// a real time (90s, 10min, 1h, 2d, 3y) or a game time (10game-days, 2game-months,
    /// 3game-years).
    #[cfg_attr(feature = "clap", arg(long, value_name = "T", allow_hyphen_values = true))]
    pub within: Option<String>,
    /// Also the steps by which these shares of all walks have arrived, such as 0.5,0.99.
    #[cfg_attr(feature = "clap", arg(long, value_name = "Q,...", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(value_delimiter = ','))]
    pub quantiles: Vec<String>,
    /// Also the chance of being in each state after T steps, or at the time T.
    #[cfg_attr(feature = "clap", arg(long, value_name = "T", allow_hyphen_values = true))]
    pub after: Option<String>,
    /// Also the expected reward until the target: names or numbers of the model's rewards, or a
    /// file with one or more columns (of a workbook: FILE#SHEET). It may be repeated, and columns
    /// with one heading add up.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME,...|FILE"))]
    #[serde(deserialize_with = "crate::report::json::one_or_several")]
    pub reward: Vec<String>,
    /// Count the reward over only N steps, or with rates until the time N. Every state then earns,
    /// unless the walk stops there: in `--to`, in `--avoid`, or at the model's exit.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Counting a reward"))]
    pub horizon: Option<String>,
    /// Discount the reward by this much a step or a unit of time: 3%, 0.03, or cost=6%,life=0.
    /// The states earn as with `--horizon`.
    #[cfg_attr(feature = "clap", arg(long, value_name = "D", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Counting a reward"))]
    pub discount: Option<String>,
    /// When in each step the reward counts. The default is its start.
    #[cfg_attr(feature = "clap", arg(long, value_name = "WHEN"))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Counting a reward"))]
    pub count: Option<Counting>,
    /// In a decision process, choose the actions that make the reward least or greatest, or without
    /// one the expected steps.
    #[cfg_attr(feature = "clap", arg(long, value_name = "min|max", conflicts_with = "follow"))]
    #[cfg_attr(feature = "clap", arg(help_heading = "Decisions"))]
    pub best: Option<Best>,
    /// The figure to choose by.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FIGURE", help_heading = "Decisions"))]
    pub of: Option<Objective>,
    /// Write the best strategy to this CSV file, which `--follow` takes.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE", help_heading = "Decisions"))]
    pub strategy: Option<PathBuf>,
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
        self.check_settings()?;
        let inputs = self.walk.inputs(&self.model).chain(self.reward.iter().map(Path::new));
        let inputs: Vec<_> = inputs.collect();
        if self.sensitivity {
            run.keep_streams(inputs.iter().copied())?;
        }
        let outputs = self.output.iter().chain(&self.fundamental).chain(&self.strategy);
        run.prepare(inputs, outputs.map(|file| Wanted::Table(file)))?;
        run.wants_rewards = !self.reward.is_empty();
        run.what_if.may_change = true;
        run.may_choose = self.best.is_some();
        let subject = self.model.load(run)?;
        let is_small = matches!(&subject, Subject::Chain(chain) if chain.state_count() <= SMALL);
        let is_small = is_small && !run.what_if.is_a_point;
        let clock = self.clock(&subject)?;
        let walker = self.walk.walker(run, &self.model, subject)?;
        let mut queries = self.queries(run, &walker, clock)?;
        run.check_settings()?;

        let free = if self.sensitivity { run.what_if.free()? } else { Vec::new() };
        let changes = run.what_if.chain_at.is_some()
            || queries.rewards.as_ref().is_some_and(|own| own.columns.change_with_time());
        queries.ranks_transitions = self.sensitivity && free.is_empty();
        refuse(
            &[("sensitivity", queries.ranks_transitions && (self.has_convention() || changes))],
            "parameters, or to a reward until the target; leave out {horizon}, {discount} and {count}",
        )?;
        let mut findings = match self.best {
            Some(_) if walker.chain().choices.is_none() => {
                Err(Error::invalid("no state has a choice of actions, so leave out {best}"))
            }
            Some(best) => self.at_best(run, queries, best, is_small),
            None if changes => self.as_it_changes(run, &walker, queries),
            None => self.as_it_stays(run, &walker, queries, is_small),
        }?;
        if !free.is_empty() {
            findings.by_parameter = Some(ByParameter::new(self, run, free, &findings)?);
        }
        Ok(findings)
    }

    /// The same question in floating point, for nothing but its figures.
    fn without_extras(&self) -> Self {
        Self {
            exact: false,
            all_states: false,
            variance: false,
            sensitivity: false,
            removal: false,
            matrix: false,
            output: None,
            fundamental: None,
            strategy: None,
            ..self.clone()
        }
    }

    fn as_it_stays(
        &self,
        run: &mut Run,
        walker: &Walker,
        queries: Queries,
        is_small: bool,
    ) -> Result<Findings> {
        let matrix = self.matrix.then(|| tables::matrix(walker.chain())).transpose()?;
        let mut found = queries.evaluate(run, self, is_small)?;
        let removal = found.removal.map(|shares| {
            shares
                .into_iter()
                .map(|(state, share)| (walker.chain().name(state).into_owned(), share))
                .collect()
        });
        let comparison = self.compare(run, walker, &queries.question, &mut found.answer)?;

        let rewards = queries.rewards.as_ref().map(|own| (&own.columns, &found.accrued[..]));
        let per_state = States::new(walker, found.answer.as_mut(), rewards);
        let fundamental =
            found.fundamental.map(|own| Square::new(walker.chain(), own.states, own.rows));
        let fundamental = self.write_files(run, per_state.as_ref(), fundamental)?;
        Ok(Findings {
            passage: found
                .answer
                .map(|own| Passage::new(self, walker.chain(), &own, found.timing, comparison)),
            earned: queries.rewards.map(|own| Earned::new(own, &found.accrued)).unwrap_or_default(),
            per_state,
            shows_states: self.output.is_none(),
            tails: Tails::new(run, walker, queries.times, found.times),
            matrix,
            fundamental,
            standard_errors: found.standard_errors,
            sensitivity: found.sensitivity,
            by_parameter: None,
            chosen: None,
            removal,
        })
    }

    fn check_settings(&self) -> Result<()> {
        if self.exact && self.method == Method::Inverse {
            return Err(Error::usage("{method=inverse} applies to floating point, not to {exact}"));
        }
        let of_a_choice = [("of", self.of.is_some()), ("strategy", self.strategy.is_some())];
        if self.best.is_none() {
            refuse(&of_a_choice, "{best}; add {best=min} or {best=max}")
        } else {
            Ok(())
        }
    }

    fn clock(&self, subject: &Subject) -> Result<Option<Clock>> {
        refuse(
            &[("removal", self.removal && !subject.is_chain())],
            "a chain; for a maze, ask {!hedges}",
        )?;
        match (subject.is_chain(), self.energy) {
            (true, energy) => refuse(&[("energy", energy.is_some())], FOR_MAZES).map(|()| None),
            (false, Some(energy)) => Clock::with_energy(energy).map(Some),
            (false, None) => Ok(Some(Clock::default())),
        }
    }

    /// For a maze, retells the answer by cell, and sets the other rule's beside it.
    fn compare(
        &self,
        run: &mut Run,
        walker: &Walker,
        question: &Question,
        answer: &mut Option<Answer>,
    ) -> Result<Option<Comparison>> {
        let Some(guest) = walker.guest() else { return Ok(None) };
        *answer = answer.take().map(|by_heading| guest.by_cell(by_heading));
        let route = self.walk.route()?;
        answer
            .as_ref()
            .map(|answer| Comparison::new(run, guest, &route, question, answer))
            .transpose()
    }

    /// Gives the `fundamental` matrix back if the host wants it in the report, and not in a file.
    fn write_files(
        &self,
        run: &mut Run,
        states: Option<&States>,
        fundamental: Option<Square>,
    ) -> Result<Option<Square>> {
        let is_kept = self.fundamental.as_ref().is_some_and(|file| run.host.keeps(file));
        let table = self.output.iter().zip(states).map(|(file, states)| states.output(file));
        let inverse = self.fundamental.iter().zip(&fundamental).filter(|_| !is_kept);
        run.write(table.chain(inverse.map(|(file, matrix)| matrix.output(file))).collect())?;
        run.bounds_of_files = Bounds::of(&Keyed("fundamental", &fundamental));
        Ok(fundamental.filter(|_| is_kept))
    }
}
