//! The operator R.

use std::rc::Rc;

use super::Checker;
use super::chance::at_time;
use crate::analysis::query::{Accrual, EachState, UntilTarget};
use crate::analysis::{Accounting, Accrued, LongRun, sum};
use crate::chain::Reward;
use crate::error::{Error, Result};
use crate::language::syntax::{Earning, Expr, Kind};
use crate::language::{Compiler, Span};
use crate::message::counted;
use crate::number::{Fraction, Number, Quantity, Real, Wide, relative_bound};

impl Checker<'_> {
    pub(super) fn expected_reward(
        &self,
        reward: &Reward,
        earning: &Earning,
        compiler: &mut Compiler,
    ) -> Result<Vec<Quantity>> {
        let only = compiler.only;
        let rewards = std::slice::from_ref(reward);
        let question = self.question(only);
        let mut accrued = match earning {
            Earning::LongRun => return self.in_the_long_run(reward, only),
            Earning::Instant(time) => {
                return self.at_an_instant(reward, self.time(time, compiler)?, only);
            }
            Earning::Until(target) => {
                let target = self.set(target, compiler)?;
                if !target.contains(&true) {
                    return Ok(vec![Quantity::INFINITE; self.wanted(only).len()]);
                }
                let (question, query) = (question.to(target.members()), UntilTarget(rewards));
                if only.is_some() { question.ask(&query) } else { question.ask(&EachState(query)) }?
            }
            Earning::Cumulative(horizon) => {
                let horizon = horizon.as_ref().map(|time| self.time(time, compiler)).transpose()?;
                let accounting = horizon.into_iter().fold(Accounting::new(), Accounting::horizon);
                let query = Accrual(rewards, &accounting);
                if only.is_some() { question.ask(&query) } else { question.ask(&EachState(query)) }?
            }
        };
        defined(accrued.remove(0), only)
    }

    pub(super) fn in_the_long_run(
        &self,
        reward: &Reward,
        only: Option<usize>,
    ) -> Result<Vec<Quantity>> {
        let question = self.question(only);
        let long_run = match self.long_run.get() {
            Some(known) => known,
            None => LongRun::of(&question).map(|found| self.long_run.get_or_init(|| found))?,
        };
        defined(long_run.mean(&question, reward, only.is_none())?, only)
    }

    /// Only states earn at an instant. Gains and losses are carried through time apart.
    fn at_an_instant(
        &self,
        reward: &Reward,
        time: Number,
        only: Option<usize>,
    ) -> Result<Vec<Quantity>> {
        if self.is_exact {
            reward.check_exact()?;
        }
        let mean = |is_negative: bool| {
            let mut figures = vec![self.certain(false); self.subject.chain.state_count()];
            for (state, value) in
                reward.per_state.iter().filter(|own| own.1.is_negative() == is_negative)
            {
                let size = match self.is_exact {
                    true => Fraction::from_number(value).magnitude().quantity(0.0),
                    false => Wide::from_number(value)
                        .abs()
                        .quantity(relative_bound(Number::ROUNDINGS + 1.0)),
                };
                figures[*state] = sum([&figures[*state], &size]);
            }
            at_time(&self.question(only), time.clone(), &figures, only)
        };
        let gains = mean(false)?;
        if !reward.per_state.iter().any(|(_, value)| value.is_negative()) {
            return Ok(gains);
        }
        Ok(gains.iter().zip(mean(true)?).map(|(gains, losses)| gains.minus(&losses)).collect())
    }

    /// The structure of a name or a position, or else the first.
    pub(super) fn reward(
        &self,
        structure: Option<&Expr>,
        span: &Span,
        compiler: &mut Compiler,
    ) -> Result<Rc<Reward>> {
        let (chain, space) = (self.subject.chain, self.subject.space);
        let space = space.filter(|_| !self.subject.has_its_rewards);
        let mut names = space.map_or(Vec::new(), |space| space.program.reward_names());
        let written = names.len();
        names.extend(chain.rewards.iter().map(|(name, _)| name.clone()));
        let place = match structure {
            Some(Expr { kind: Kind::Label(name), .. }) => {
                match names.iter().rposition(|known| known == name.text()) {
                    Some(place) => place,
                    None if space.is_none() => {
                        return chain.reward(name.text()).cloned().map(Rc::new);
                    }
                    None => {
                        return Err(name.unknown(
                            "reward",
                            name.text(),
                            names.iter().map(|own| &**own),
                        ));
                    }
                }
            }
            _ if !chain.unread_rewards.is_empty() => {
                return chain.reward("1").cloned().map(Rc::new);
            }
            _ if names.is_empty() => {
                return Err(span
                    .invalid("the model has no rewards; give it some, or a table with {reward}"));
            }
            None => 0,
            Some(position) => match usize::try_from(compiler.integer(position)?) {
                Ok(position @ 1..) if position <= names.len() => position - 1,
                _ => {
                    let known = counted(names.len(), "reward");
                    return Err(position
                        .span
                        .invalid(format!("the model has {known}, counted from 1")));
                }
            },
        };
        if let Some(known) = self.rewards.borrow().get(&place) {
            return Ok(Rc::clone(known));
        }
        let reward = Rc::new(match space.filter(|_| place < written) {
            Some(space) => space.reward(place, chain, self.subject.host)?,
            None => chain.rewards[place - written].1.clone(),
        });
        self.rewards.borrow_mut().insert(place, Rc::clone(&reward));
        Ok(reward)
    }
}

fn defined(accrued: Accrued, only: Option<usize>) -> Result<Vec<Quantity>> {
    let figures = if only.is_some() { vec![accrued.total] } else { accrued.per_state };
    let figures: Option<_> = figures.into_iter().collect();
    figures.ok_or_else(|| {
        Error::invalid("this is undefined, since negative rewards may go on for ever")
    })
}
