//! The operators P and R on a decision process, over its best or worst strategy.

use super::Checker;
use super::path::{Event, Shape, Until};
use crate::analysis::sum;
use crate::chain::{Best, Reward};
use crate::decision::{Horizon, Optimiser, Optimum};
use crate::error::{Error, Result};
use crate::language::syntax::Earning;
use crate::language::{Compiler, Set};
use crate::number::{Number, Quantity};

pub(super) const NO_LONG_RUN: &str =
    "the long run of a decision process is not supported; choose a strategy with {follow}";

/// An optimiser, and the way in which it is to push.
#[derive(Clone, Copy)]
pub(super) struct Aim<'o, 'a>(pub(super) &'o Optimiser<'a>, pub(super) Best);

impl Aim<'_, '_> {
    /// The best mean of the `last` values after some steps, with the `earnings` of those.
    fn after(
        self,
        steps: &Number,
        last: &dyn Fn(usize) -> Quantity,
        stops: &[bool],
        earnings: &[Number],
    ) -> Result<Optimum> {
        self.0.within(
            self.1,
            &Horizon { steps, last, stops, earnings, discount: &Number::ZERO },
            None,
        )
    }
}

impl Checker<'_> {
    pub(super) fn best_chances(
        &self,
        aim: Aim,
        event: &Event,
        only: Option<usize>,
    ) -> Result<Vec<Quantity>> {
        let optimum = match &event.shape {
            Shape::Next(set) => aim.after(
                &Number::ONE,
                &|state| self.certain(set[state] != event.is_negated),
                &[],
                &[],
            ),
            Shape::LongRun(_) => Err(Error::invalid(NO_LONG_RUN)),
            Shape::Until(until) => self.best_until(aim, until, event.is_negated),
        }?;
        Ok(self.wanted(only).map(optimum.figure).collect())
    }

    /// As for a chain, the chances after a delay are carried back, and its last state is exempt from `stay`.
    fn best_until(&self, aim: Aim, until: &Until, is_negated: bool) -> Result<Optimum> {
        let open = until.stay.and(&!&until.goal);
        let later = match &until.length {
            None => aim.0.chance(aim.1, &open, &until.goal, is_negated),
            Some(steps) => aim.after(
                steps,
                &|state| self.certain(until.goal[state] != is_negated),
                &!&open,
                &[],
            ),
        }?;
        if until.delay.is_zero() {
            return Ok(later);
        }
        let before = aim.after(&Number::ONE, &later.figure, &[], &[])?.figure;
        let last =
            |state: usize| if until.stay[state] { before(state) } else { self.certain(is_negated) };
        aim.after(&until.delay.plus(&(-1).into()), &last, &!&until.stay, &[])
    }

    pub(super) fn best_rewards(
        &self,
        aim: Aim,
        reward: &Reward,
        earning: &Earning,
        compiler: &mut Compiler,
    ) -> Result<Vec<Quantity>> {
        if self.is_exact {
            reward.check_exact()?;
        }
        let Aim(optimiser, best) = aim;
        let states = optimiser.choices.state_count();
        let earnings = || reward.by_choice(optimiser.choices);
        let optimum = match earning {
            Earning::LongRun => Err(Error::invalid(NO_LONG_RUN)),
            Earning::Until(target) => {
                let target: Set = self.set(target, compiler)?;
                optimiser.until(best, &!&target, &target, &earnings())
            }
            Earning::Cumulative(None) => {
                optimiser.total(best, &vec![true; states], &earnings(), &Number::ZERO)
            }
            Earning::Cumulative(Some(steps)) => {
                aim.after(&self.time(steps, compiler)?, &|_| self.certain(false), &[], &earnings())
            }
            Earning::Instant(steps) => {
                let mut last = vec![Quantity::exact(0.into()); states];
                for (state, value) in &reward.per_state {
                    last[*state] = sum([&last[*state], &Quantity::exact(value.to_fraction())]);
                }
                aim.after(&self.time(steps, compiler)?, &|state| last[state].clone(), &[], &[])
            }
        }?;
        Ok(self.wanted(compiler.only).map(optimum.figure).collect())
    }
}
