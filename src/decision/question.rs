//! What to make least or greatest, and the strategy that does.

use super::graph::{both, not};
use super::{Horizon, Optimiser, Stretch};
use crate::analysis::{Question, sum};
use crate::chain::{Best, Chain, Reward};
use crate::error::{Error, Result};
use crate::number::{Fraction, Number, Quantity, Real, Wide};

/// The figure that a strategy is chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Objective {
    /// The expected steps until the target.
    Steps,
    /// The chance of arriving.
    Chance,
    /// The expected reward.
    Reward,
}

/// A question about a [`Process`](super::Process). Unless told otherwise, its target is every state
/// that no action leaves.
#[derive(Clone, Debug)]
#[must_use]
pub struct Decision<'a> {
    pub(crate) question: Question<'a>,
    pub(crate) best: Best,
    pub(crate) objective: Objective,
    pub(crate) reward: &'a Reward,
    pub(crate) horizon: Option<Number>,
    pub(crate) discount: Option<Number>,
}

/// The best action in each state, and what it comes to.
#[derive(Debug)]
pub struct Strategy<'a> {
    pub(crate) process: &'a Chain,
    pub(crate) value: Quantity,
    pub(crate) picks: Vec<u32>,
    /// With a horizon, the picks are only those of the first step.
    pub(crate) plan: Option<Vec<Stretch>>,
    /// Where the walk has arrived, and where it goes on.
    pub(crate) goal: Vec<bool>,
    pub(crate) open: Vec<bool>,
}

impl<'a> Decision<'a> {
    /// Makes these states the target.
    pub fn to(self, states: impl IntoIterator<Item = usize>) -> Self {
        Self { question: self.question.to(states), ..self }
    }

    /// Asks for an exact fraction.
    pub fn exact(self) -> Self {
        Self { question: self.question.exact(), ..self }
    }

    /// Makes a reward worth 1/(1 + `discount`) as much for each step later. The walk then stops only in
    /// a target that is named.
    pub fn discount(self, discount: Number) -> Self {
        Self { discount: Some(discount), ..self }
    }

    /// Finds the best strategy.
    ///
    /// # Errors
    /// If there is no target, if a loop could gain without end, or if no bound can be proved.
    pub fn solve(&self) -> Result<Strategy<'a>> {
        let Self { question, best, objective, .. } = self;
        let process = question.chain;
        let choices = process.choices.as_deref().expect("it is a process");
        if question.is_exact {
            process.check_exact().and(self.reward.check_exact())?;
        }
        let discount = self.checked_discount()?;
        let [goal, open] = self.ends()?;
        let earnings = match objective {
            Objective::Steps => vec![Number::ONE; choices.count()],
            Objective::Chance => Vec::new(),
            Objective::Reward => self.reward.by_choice(choices),
        };
        let optimiser = Optimiser::new(choices, question.is_exact, &question.host);
        let mut plan = self.horizon.as_ref().map(|_| Vec::new());
        let optimum = match &self.horizon {
            Some(steps) => {
                let last = &|state: usize| {
                    question.certain(goal[state] && *objective == Objective::Chance)
                };
                if steps.is_negative() || !steps.is_whole() {
                    return Err(Error::invalid(format!(
                        "the horizon {} is no whole number of steps",
                        steps.shown()
                    )));
                }
                let stops = &not(&open);
                let horizon =
                    Horizon { steps, last, stops, earnings: &earnings, discount: &discount };
                optimiser.within(*best, &horizon, plan.as_mut())
            }
            None if *objective == Objective::Chance => optimiser.chance(*best, &open, &goal, false),
            None if self.discount.is_some() => optimiser.total(*best, &open, &earnings, &discount),
            None => optimiser.until(*best, &open, &goal, &earnings),
        }?;
        let value = match question.is_exact {
            true => self.at_the_start::<Fraction>(&optimum.figure),
            false => self.at_the_start::<Wide>(&optimum.figure),
        }?;
        if value.is_infinite() && *best == Best::Max && optimiser.has_costs(&open, &earnings) {
            return Err(Error::invalid(
                "no strategy surely arrives, so these rewards have no total; add the other endings to {to}",
            ));
        }
        Ok(Strategy { process, value, picks: optimum.picks, plan, goal, open })
    }

    fn checked_discount(&self) -> Result<Number> {
        match &self.discount {
            Some(_) if self.objective == Objective::Chance => {
                Err(Error::usage("{discount} applies to steps or a reward, not to {of=chance}"))
            }
            Some(discount) if discount.is_negative() => Err(Error::invalid(format!(
                "the discount {} is negative; use 0 or more",
                discount.shown()
            ))),
            discount => Ok(discount.clone().unwrap_or_default()),
        }
    }

    /// Whether each state is a goal, and whether the walk goes on from it.
    fn ends(&self) -> Result<[Vec<bool>; 2]> {
        let walk = self.question.walk()?;
        let states = 0..walk.chain.state_count();
        let open = not(&walk.stopping_states());
        let named: Vec<_> = states.clone().map(|state| walk.is_named_target(state)).collect();
        let is_limited = self.horizon.is_some() || self.discount.is_some();
        if named.contains(&true) || (is_limited && self.objective == Objective::Reward) {
            return Ok([named, open]);
        }
        let goal: Vec<_> =
            states.map(|state| open[state] && walk.chain.is_absorbing(state)).collect();
        if !goal.contains(&true) {
            return Err(Error::invalid(
                "no state is an ending that is not avoided, so name the target with {to}",
            ));
        }
        Ok([goal.clone(), both(&open, &not(&goal))])
    }

    fn at_the_start<T: Real>(&self, figure: &dyn Fn(usize) -> Quantity) -> Result<Quantity> {
        let walk = self.question.walk()?;
        if let [(only, _)] = walk.starts[..] {
            return Ok(figure(only));
        }
        let part =
            |(state, chance): (usize, T)| chance.quantity(walk.start_bound()).times(&figure(state));
        Ok(sum(&walk.start_chances().map(part).collect::<Vec<_>>()))
    }
}

impl Strategy<'_> {
    /// From the start. Its bound holds for the optimum over all strategies, and for this one's value.
    pub fn value(&self) -> &Quantity {
        &self.value
    }

    /// The action that a state takes, if it has several.
    ///
    /// # Panics
    /// If there is no such state.
    pub fn action(&self, state: usize) -> Option<String> {
        let choices = self.process.choices.as_deref()?;
        (choices.of(state).len() > 1).then(|| choices.name(state, self.picks[state] as usize))
    }

    /// The chain of a walk that follows it.
    pub fn chain(&self) -> Chain {
        self.process.following(&self.picks)
    }
}
