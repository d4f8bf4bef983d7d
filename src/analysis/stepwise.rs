//! Rewards added up one step at a time: where they or the chances change, and for Simpson's rule.

use super::course::{Course, net};
use super::{Accounting, Accrued, Counting, Question, sum};
use crate::error::{Error, Result};
use crate::number::{Fraction, Number, Quantity};

/// The most states times steps, if each state is to be a start.
const MOST_WORK_FOR_EACH: f64 = 1e6;

impl Accounting {
    /// What the reward of the states at a time counts for, and that of the moves from them, before
    /// the discount until that time.
    pub(crate) fn weights(&self, step: usize, horizon: usize) -> [Fraction; 2] {
        let v = self.factor();
        let half = Fraction::from_parts(1.into(), 2u8.into());
        let [begins, ends] =
            [step < horizon, step > 0].map(|is_so| Fraction::from(u8::from(is_so)));
        let of_states = match self.counting {
            Counting::Start => begins.clone(),
            Counting::End => ends,
            Counting::Half => (&begins + ends) * &half,
            Counting::LifeTable => (&begins + ends / &v) * &half,
            Counting::Simpson => simpson(step, horizon),
        };
        let of_moves = match self.counting {
            Counting::Start | Counting::LifeTable => Fraction::ONE,
            Counting::End => v,
            Counting::Half | Counting::Simpson => (Fraction::ONE + v) * half,
        };
        [of_states, of_moves * begins]
    }

    /// The whole steps of a horizon that they can be counted over.
    pub(crate) fn steps(&self) -> Result<usize> {
        self.check_discount()?;
        let Some(horizon) = &self.horizon else {
            return Err(Error::invalid("Simpson's rule needs a {horizon}; add one"));
        };
        match horizon.to_f64() as usize {
            1 if self.counting == Counting::Simpson => {
                Err(Error::invalid("Simpson's rule needs 2 steps or more; use {count=half}"))
            }
            steps => Ok(steps),
        }
    }

    /// The factor of one step's discount.
    pub(crate) fn factor(&self) -> Fraction {
        Fraction::ONE / (Fraction::ONE + self.discount.to_fraction())
    }

    /// Each of a course's rewards by its own accounting. All have the same horizon.
    pub(crate) fn along(
        each: &[Self],
        question: &Question,
        course: Course,
        all_states: bool,
    ) -> Result<Vec<Accrued>> {
        let totals = Self::from_the_start(each, question, course)?.into_iter();
        let accrued = totals.map(|total| Accrued {
            total: Some(total),
            per_state: Vec::new(),
            has_cancelled: false,
        });
        let mut accrued: Vec<_> = accrued.collect();
        let states = if all_states { question.chain.state_count() } else { 0 };
        if states as f64 * each[0].steps()? as f64 > MOST_WORK_FOR_EACH {
            return Err(Error::limit(
                "the states times the steps are past the limit of 1,000,000; leave out {all_states}",
            ));
        }
        for start in 0..states {
            let totals = Self::from_the_start(each, &question.clone().from([start]), course)?;
            accrued.iter_mut().zip(totals).for_each(|(own, total)| own.per_state.push(Some(total)));
        }
        Ok(accrued)
    }

    fn from_the_start(each: &[Self], question: &Question, course: Course) -> Result<Vec<Quantity>> {
        each.iter().try_for_each(Self::check_discount)?;
        let horizon = each[0].steps()?;
        let last = each[0].horizon.clone().unwrap_or(Number::ZERO);
        let figure = |value: Fraction| {
            if question.is_exact {
                Quantity::exact(value)
            } else {
                Quantity::exact(value).to_rounded()
            }
        };
        let mut discounts = vec![question.certain(true); each.len()];
        let mut totals = vec![[(); 2].map(|()| question.certain(false)); each.len()];
        question.follow(course, (&last, false), &mut |stand| {
            if stand.step == horizon && each[0].counting == Counting::Start {
                return Ok(());
            }
            for (column, reward) in (course.rewards_at)(stand.step)?.iter().enumerate() {
                let takings = stand.takings(reward)?;
                let [of_states, of_moves] = each[column].weights(stand.step, horizon).map(figure);
                for (side, total) in totals[column].iter_mut().enumerate() {
                    let parts = [
                        takings.in_states[side].times(&of_states),
                        takings.on_leaving[side].times(&of_moves),
                    ];
                    *total = sum([&*total, &sum(&parts).times(&discounts[column])]);
                }
                discounts[column] = discounts[column].times(&figure(each[column].factor()));
            }
            Ok(())
        })?;
        Ok(totals.into_iter().map(net).collect())
    }
}

/// 1, 4, 2, …, 4, 1 over 3, and for an odd horizon 1, 3, 3, 1 times 3/8 at its end.
fn simpson(step: usize, horizon: usize) -> Fraction {
    let even = horizon - 3 * (horizon % 2);
    let thirds = match step {
        _ if step > even || even == 0 => 0,
        _ if step == 0 || step == even => 1,
        _ => 2 + 2 * (step % 2),
    };
    let eighths = if even < horizon {
        step.checked_sub(even).map_or(0, |late| [3, 9, 9, 3][late])
    } else {
        0
    };
    Fraction::from_parts((8 * thirds + 3 * eighths).into(), 24u8.into())
}
