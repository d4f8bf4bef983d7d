//! How sure the figures of a fitted chain are.

use serde::Serialize;

use super::earned::Rewards;
use crate::analysis::query::{self, Measure};
use crate::analysis::{Answer, Problem};
use crate::error::Result;
use crate::message::Warning;
use crate::number::Quantity;
use crate::report::bounds::left_out;
use crate::report::json::Named;
use crate::report::run::Run;

/// Each takes a solve.
const MOST_ENDINGS: usize = 100;

/// The standard errors of the finite figures, under their keys.
#[derive(Debug, Default, Serialize)]
pub(super) struct StandardErrors {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) expected_steps: Option<Quantity>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "left_out")]
    pub(super) expected_time: Option<Quantity>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "left_out")]
    pub(super) time_given_reached: Option<Quantity>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "left_out")]
    pub(super) within: Option<Quantity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) reach_probability: Option<Quantity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) steps_given_reached: Option<Quantity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) absorption: Option<Named>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) expected_reward: Option<Quantity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) expected_rewards: Option<Named>,
}

impl StandardErrors {
    pub(super) fn of_the_mean(&self) -> Option<&Quantity> {
        self.expected_steps.as_ref().or(self.expected_time.as_ref())
    }

    pub(super) fn of_the_arrivals(&self) -> Option<&Quantity> {
        self.steps_given_reached.as_ref().or(self.time_given_reached.as_ref())
    }

    pub(super) fn new(
        run: &mut Run,
        problem: &Problem,
        answer: &Answer,
        rewards: Option<&Rewards>,
    ) -> Result<Self> {
        let walk = problem.absorbing()?;
        let endings = answer.endings();
        let lists_endings = endings.len() <= MOST_ENDINGS;
        run.warn((!lists_endings).then(|| {
            Warning::note(format!(
                "past the limit of {MOST_ENDINGS} endings, their chances have no standard errors"
            ))
        }));
        run.warn(rewards.filter(|own| own.convention.is_some()).map(|_| {
            Warning::note(
                "a reward with {horizon}, {discount} or {count} has no standard error, but is as \
                 unsure as the data",
            )
        }));
        let rewards = rewards.filter(|own| own.convention.is_none() && !walk.can_miss());
        let is_ending_open = endings.iter().filter(|own| !own.probability.is_zero()).count() != 1;

        // All are found together, since they share the walk's visits.
        let mut measures = match (walk.can_miss(), walk.can_hit()) {
            (false, _) => vec![Measure::Time],
            (true, true) => vec![Measure::Arrival, Measure::StepsOfArrivals],
            (true, false) => Vec::new(),
        };
        if lists_endings && is_ending_open {
            measures.extend((0..endings.len() as u32).map(Measure::Ending));
        }
        measures.extend(rewards.iter().flat_map(|own| &own.rewards).map(Measure::Reward));
        let mut errors = problem.ask(&query::StandardErrors(&measures))?.into_iter();

        let none = Quantity::rounded(0.0.into(), 0.0);
        let mut found = Self { reach_probability: Some(none.clone()), ..Self::default() };
        if !walk.can_miss() {
            found.expected_steps = errors.next();
            found.steps_given_reached.clone_from(&found.expected_steps);
        } else if walk.can_hit() {
            (found.reach_probability, found.steps_given_reached) = (errors.next(), errors.next());
        }
        let names = endings.iter().map(|own| walk.chain.name(own.state).into_owned());
        found.absorption = lists_endings.then(|| match is_ending_open {
            true => names.zip(&mut errors).collect(),
            false => names.map(|name| (name, none.clone())).collect(),
        });
        if let Some(Rewards { columns, .. }) = rewards {
            (found.expected_reward, found.expected_rewards) = columns.split(errors.collect());
        }
        Ok(found)
    }
}
