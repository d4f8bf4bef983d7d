//! `solve --best`: the best strategy of a decision process, and the report of its chain.

use std::fmt;

use serde::Serialize;

use super::earned::discounts;
use super::queries::Queries;
use super::{Findings, Solve};
use crate::chain::graph::{UNREACHED, distances_until};
use crate::chain::{Best, Reward};
use crate::decision::{Decision, Objective, Strategy};
use crate::error::{Error, Result};
use crate::format::strategy;
use crate::message::{Remedy, Warning, counted, listed, quoted};
use crate::number::Quantity;
use crate::report::figure::FigureList;
use crate::report::json::{Keyed, Named};
use crate::report::moment::Moment;
use crate::report::page::{Facts, Page, at_most};
use crate::report::run::{Run, refuse};
use crate::report::walk::Walker;

/// The most lines of a strategy in the text.
const MOST_LINES: usize = 40;

#[derive(Debug, Serialize)]
pub(super) struct Chosen {
    best: Best,
    of: Objective,
    optimum: Quantity,
    /// With a horizon there is no chain to report, so the optimum stands under its usual key too.
    #[serde(flatten)]
    usual: Option<Keyed>,
    /// With a horizon, that of the first step.
    strategy: Named<String>,
    #[serde(skip)]
    lines: Vec<Vec<String>>,
    #[serde(skip)]
    line_count: usize,
}

impl Solve {
    pub(super) fn at_best(
        &self,
        run: &mut Run,
        mut queries: Queries,
        best: Best,
        is_small: bool,
    ) -> Result<Findings> {
        let objective = self.of.unwrap_or(if self.reward.is_empty() {
            Objective::Steps
        } else {
            Objective::Reward
        });
        let (column, reward) = self.column(&queries, objective)?;
        run.stage("finding the best strategy");
        let names = queries
            .rewards
            .as_ref()
            .map_or(vec!["steps".to_owned()], |own| own.columns.names.clone());
        let discount = self.discount.as_deref().map(|text| discounts(text, &names)).transpose()?;
        let horizon = self
            .horizon
            .as_ref()
            .map(|text| Moment::read(run, "horizon", text, None))
            .transpose()?;
        let decision = Decision {
            question: queries.question.of(queries.question.chain),
            best,
            objective,
            reward: &reward,
            horizon: horizon.map(|moment| moment.value),
            discount: discount.map(|mut each| each.0.swap_remove(column).1),
        };
        run.warn((self.within.is_some() || !self.quantiles.is_empty()).then(|| {
            Warning::note(
                "the strategy is not chosen for its chance within a time; for that, give {of=chance} and the time as {horizon}",
            )
        }));
        let strategy = decision.solve()?;
        let mut findings = Findings::default();
        if strategy.plan.is_none() {
            let choices = strategy.process.choices.as_deref().expect("it is a process");
            let rewards = queries.rewards.iter_mut().flat_map(|own| &mut own.rewards);
            for reward in rewards.chain(&mut queries.question.rewards) {
                *reward = reward.following(choices, &strategy.picks);
            }
            let walker = Walker::Chain(strategy.chain());
            let mut queries: Queries = queries;
            queries.question.chain = walker.chain();
            // By default a loop in which the strategy idles would be a target too.
            if strategy.goal.contains(&true) && (self.discount.is_none() || self.reward.is_empty())
            {
                queries.question = queries
                    .question
                    .to((0..strategy.goal.len()).filter(|&state| strategy.goal[state]));
            }
            findings = self.as_it_stays(run, &walker, queries, is_small)?;
            findings.loosen(objective, &strategy.value);
        }
        run.write(self.strategy.iter().map(|file| strategy::output(file, &strategy)).collect())?;
        Ok(Findings { chosen: Some(Chosen::new(&decision, &strategy)?), ..findings })
    }

    /// The reward to choose by, and its place among the columns.
    fn column(&self, queries: &Queries, objective: Objective) -> Result<(usize, Reward)> {
        let of_a_chain = [
            ("within", self.within.is_some()),
            ("quantiles", !self.quantiles.is_empty()),
            ("after", self.after.is_some()),
            ("all_states", self.all_states),
            ("output", self.output.is_some()),
            ("matrix", self.matrix),
            ("fundamental", self.fundamental.is_some()),
            ("removal", self.removal),
            ("sensitivity", self.sensitivity),
        ];
        if self.horizon.is_some() {
            refuse(
                &of_a_chain,
                "one chain, but with a {horizon} the best strategy changes with the time",
            )?;
        }
        refuse(
            &[("count", self.count.is_some())],
            "a chain; {best} counts at the start of each step",
        )?;
        match (&queries.rewards, objective) {
            (None, Objective::Reward) => {
                Err(Error::usage("{of=reward} needs a {reward}; name one"))
            }
            (Some(rewards), Objective::Reward) => {
                let column = rewards.columns.best.ok_or_else(|| {
                    let names = listed(rewards.columns.names.iter().map(|name| quoted(name)));
                    Error::invalid(format!("each of {names} may be the reward to choose by"))
                        .advise("head that column 'reward', or give {reward} only that one")
                })?;
                Ok((column, rewards.rewards[column].clone()))
            }
            _ => Ok((0, Reward::new())),
        }
    }
}

impl Findings {
    /// The figure of the strategy's chain gets a bound that holds for the optimum too.
    fn loosen(&mut self, objective: Objective, optimum: &Quantity) {
        let figure = match objective {
            Objective::Steps => self.passage.as_mut().map(|passage| &mut passage.mean.1),
            Objective::Chance => {
                self.passage.as_mut().map(|passage| &mut passage.reach_probability)
            }
            Objective::Reward => self.earned.best_mut(),
        };
        if let Some(figure) = figure.filter(|figure| !figure.is_exact() && !figure.is_infinite()) {
            let bound = optimum.error_bound();
            *figure = figure.clone().loosened(crate::number::compounded(bound, bound));
        }
    }
}

impl Chosen {
    fn new(decision: &Decision, strategy: &Strategy) -> Result<Self> {
        let process = strategy.process;
        let name = |state: usize| process.name(state).into_owned();
        let open = (0..process.state_count()).filter(|&state| strategy.open[state]);
        let actions: Vec<_> =
            open.filter_map(|state| Some((state, strategy.action(state)?))).collect();
        let (lines, line_count) = match strategy.plan.as_ref().zip(process.choices.as_deref()) {
            Some((plan, choices)) => {
                let shown = plan.iter().filter(|own| strategy.open[own.state]);
                let lines = shown.clone().take(MOST_LINES).map(|own| {
                    let steps = format!("{} to {}", own.steps[0], own.steps[1]);
                    vec![name(own.state), steps, choices.name(own.state, own.choice)]
                });
                (lines.collect(), shown.count())
            }
            None => {
                let starts = decision.question.starts()?.into_iter().map(|(state, _)| state);
                let distance = distances_until(&strategy.chain().weights, starts, |state| {
                    !strategy.open[state]
                });
                let reached = actions.iter().filter(|(state, _)| distance[*state] != UNREACHED);
                (
                    reached
                        .take(MOST_LINES)
                        .map(|(state, action)| vec![name(*state), action.clone()])
                        .collect(),
                    actions.len(),
                )
            }
        };
        let key = match decision.objective {
            Objective::Steps => "expected_steps",
            Objective::Chance => "within",
            Objective::Reward => "expected_reward",
        };
        Ok(Self {
            best: decision.best,
            of: decision.objective,
            optimum: strategy.value.clone(),
            usual: strategy.plan.as_ref().map(|_| Keyed(key, strategy.value.clone())),
            strategy: actions.into_iter().map(|(state, action)| (name(state), action)).collect(),
            lines,
            line_count,
        })
    }

    pub(super) fn add_figures(&self, list: &mut FigureList) {
        self.usual.iter().for_each(|Keyed(key, figure)| list.add(key, Some(figure), true));
    }

    pub(super) fn has_horizon(&self) -> bool {
        self.usual.is_some()
    }

    fn facts(&self, page: &Page) -> Facts {
        let mut facts = Facts::default();
        let extreme = if self.best == Best::Min { "Least" } else { "Greatest" };
        let (what, figure) = match self.of {
            Objective::Steps => ("expected steps", page.style.figure(&self.optimum)),
            Objective::Chance => ("chance of arriving", page.style.chance(&self.optimum)),
            Objective::Reward => ("expected reward", page.style.figure(&self.optimum)),
        };
        facts.add(format!("{extreme} {what}"), figure);
        let bound = self.optimum.error_bound();
        facts.maybe("Error of the optimum", (bound > 0.0).then(|| at_most(bound)));
        facts
    }

    /// If it `is_all`, it says how the model was read too.
    pub(super) fn write(&self, page: &mut Page, is_all: bool) -> fmt::Result {
        let facts = self.facts(page);
        if is_all { page.summary(facts) } else { page.facts(&facts) }?;
        if self.lines.is_empty() {
            return Ok(());
        }
        let header = if self.usual.is_some() {
            &["state", "steps", "action"][..]
        } else {
            &["state", "action"]
        };
        let rows = [&[header.iter().map(|&heading| heading.to_owned()).collect()], &self.lines[..]]
            .concat();
        writeln!(page)?;
        page.table(header.len(), &rows)?;
        match self.line_count - self.lines.len() {
            0 => Ok(()),
            more => writeln!(
                page,
                "The strategy has {}, which {} writes to a file.",
                counted(more, "more line"),
                Remedy::Setting("strategy")
            ),
        }
    }
}
