//! A walk followed one step at a time, for chances and rewards that change with time.

use std::borrow::Cow;

use dashu_base::BitTest;

use super::earnings::Earnings;
use super::{Figures, Question, Trace, sum, trace};
use crate::chain::{Chain, Reward};
use crate::error::{Error, Result};
use crate::message::grouped;
use crate::number::{Fraction, Number, Quantity, Real, Wide, compounded, relative_bound};

const MOST_STEPS: usize = 1_000_000;
/// In multiplications, or in operations on words.
const MOST_WORK: f64 = 3e9;

/// What holds in each step. All chains have the question's states.
#[derive(Clone, Copy)]
pub(crate) struct Course<'a> {
    /// Without one, the question's own chain always does.
    pub(crate) chain_at: Option<&'a dyn Fn(usize) -> Result<Chain>>,
    pub(crate) rewards_at: &'a dyn Fn(usize) -> Result<Vec<Reward>>,
}

/// Where a walk is at one time, and the chain that it is about to move by.
pub(crate) struct Stand<'a> {
    pub(crate) step: usize,
    pub(crate) chances: &'a Figures,
    chain: &'a Chain,
    stops: &'a [bool],
    is_exact: bool,
}

/// The mean gains and the mean losses of a reward at one time.
pub(super) struct Takings {
    pub(super) in_states: [Quantity; 2],
    pub(super) on_leaving: [Quantity; 2],
}

impl Takings {
    fn net(&self) -> Quantity {
        net([0, 1].map(|side| sum([&self.in_states[side], &self.on_leaving[side]])))
    }
}

pub(super) fn net([gains, losses]: [Quantity; 2]) -> Quantity {
    if losses.is_surely_zero() { gains } else { gains.minus(&losses) }
}

impl Stand<'_> {
    /// Nothing is earned where the walk has stopped, nor on a transition that this step lacks.
    pub(super) fn takings(&self, reward: &Reward) -> Result<Takings> {
        if self.is_exact {
            self.takings_in::<Fraction>(reward)
        } else {
            self.takings_in::<Wide>(reward)
        }
    }

    fn takings_in<T: Real>(&self, reward: &Reward) -> Result<Takings> {
        let (gains, losses) = Earnings::<T>::of(self.chain, reward, |_| true)?;
        let mean = |earnings: Option<&Earnings<T>>, part: fn(&Earnings<T>) -> &[T]| {
            let mut parts = vec![T::certain(false)];
            for (state, chance) in
                self.chances.iter().enumerate().filter(|&(state, _)| !self.stops[state])
            {
                let paid = earnings.filter(|own| !part(own)[state].is_zero());
                parts.extend(
                    paid.map(|own| chance.times(&part(own)[state].clone().quantity(own.bound))),
                );
            }
            sum(&parts)
        };
        let sides = [Some(&gains), losses.as_ref()];
        Ok(Takings {
            in_states: sides.map(|side| mean(side, |own| &own.in_state)),
            on_leaving: sides.map(|side| mean(side, |own| &own.on_leaving)),
        })
    }
}

impl Question<'_> {
    /// As [`Question::trace`], with the mean of each reward at each time. If those `pay_moves`, the last
    /// time needs its chain too.
    pub(crate) fn trace_along(
        &self,
        course: Course,
        [until, every]: [&Number; 2],
        pay_moves: bool,
    ) -> Result<(Trace, Vec<Vec<Quantity>>)> {
        let means = |stand: &Stand| {
            let rewards = (course.rewards_at)(stand.step)?;
            rewards
                .iter()
                .map(|reward| Ok(stand.takings(reward)?.net()))
                .collect::<Result<Vec<_>>>()
        };
        if course.chain_at.is_none() {
            let (trace, stops) = (self.trace(until, every)?, self.walk()?.stopping_states());
            let each = trace.times.iter().zip(&trace.rows).map(|(time, chances)| {
                let step = (time.to_f64() as usize).min(i64::MAX as usize);
                means(&Stand {
                    step,
                    chances,
                    chain: self.chain,
                    stops: &stops,
                    is_exact: self.has_exact_times(),
                })
            });
            let each = each.collect::<Result<_>>()?;
            return Ok((trace, each));
        }
        let mut trace =
            Trace { times: trace::times(&trace::spans(self, until, every)?), rows: Vec::new() };
        let mut each = Vec::new();
        self.follow(course, (until, pay_moves), &mut |stand| {
            if trace.times[trace.rows.len()].to_f64() == stand.step as f64 {
                trace.rows.push(stand.chances.clone());
                each.push(means(stand)?);
            }
            Ok(())
        })?;
        Ok((trace, each))
    }

    /// Shows `visit` the walk at each time from 0 to the `last`. Unless the last move `matters`, its
    /// chain is not asked for, since a table may end there.
    pub(crate) fn follow(
        &self,
        course: Course,
        (last, matters): (&Number, bool),
        visit: &mut dyn FnMut(&Stand) -> Result<()>,
    ) -> Result<()> {
        let steps = crate::transient::checked_time(self.chain, last)?.floor();
        let work = (self.chain.transition_count() + 20 * self.chain.state_count()) as f64;
        let steps = usize::try_from(steps)
            .ok()
            .filter(|&steps| steps <= MOST_STEPS && steps as f64 * work <= MOST_WORK);
        let Some(steps) = steps else {
            return Err(Error::limit(format!(
                "taken one by one, so many steps are past the limit of {} and of {MOST_WORK:e} operations",
                grouped(MOST_STEPS)
            )));
        };
        let follow =
            if self.is_exact { Self::follow_in::<Fraction> } else { Self::follow_in::<Wide> };
        follow(self, course, (steps, matters), visit)
    }

    fn follow_in<T: Real>(
        &self,
        course: Course,
        (last, matters): (usize, bool),
        visit: &mut dyn FnMut(&Stand) -> Result<()>,
    ) -> Result<()> {
        let walk = self.walk()?;
        let stops = walk.stopping_states();
        let mut vector = vec![T::zero(); stops.len()];
        walk.start_chances().for_each(|(state, chance)| vector[state] = chance);
        let (mut chain, mut bound, mut exact_work) =
            (Cow::Borrowed(self.chain), walk.start_bound(), 0.0);
        for step in 0..=last {
            self.host.check_cancelled()?;
            if let Some(chain_at) = course.chain_at.filter(|_| step > 0 && (step < last || matters))
            {
                chain = Cow::Owned(chain_at(step)?);
            }
            self.of(&chain).check_exact()?;
            let chances: Figures =
                vector.iter().map(|chance| chance.clone().quantity(bound)).collect();
            visit(&Stand {
                step,
                chances: &chances,
                chain: &chain,
                stops: &stops,
                is_exact: self.is_exact,
            })?;

            let bits = chances
                .iter()
                .filter_map(Quantity::as_fraction)
                .map(|own| own.denominator().bit_len());
            exact_work += (bits.max().unwrap_or(0) as f64 / 64.0).powi(2)
                * 100.0
                * chain.transition_count() as f64;
            if exact_work > MOST_WORK {
                return Err(Error::limit(
                    "exact figures after so many steps are past the limit; leave out {exact}",
                ));
            }
            let terms;
            (vector, terms) = moved(&chain, &stops, vector);
            bound = compounded(
                bound,
                compounded(chain.row_bound(), relative_bound(terms as f64 + 1.0)),
            );
        }
        Ok(())
    }
}

/// The chances after one more step, and the most terms that went into one.
fn moved<T: Real>(chain: &Chain, stops: &[bool], vector: Vec<T>) -> (Vec<T>, usize) {
    let (mut next, mut terms) = (vec![T::zero(); vector.len()], vec![1; vector.len()]);
    for (from, chance) in vector.into_iter().enumerate().filter(|(_, chance)| !chance.is_zero()) {
        if stops[from] || chain.is_absorbing(from) {
            next[from].increase(&chance);
            continue;
        }
        for (to, p) in chain.probabilities::<T>(from) {
            next[to].increase(&p.times(&chance));
            terms[to] += 1;
        }
    }
    (next, terms.into_iter().max().unwrap_or(0))
}
