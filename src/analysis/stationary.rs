//! The long run: each closed class's period and stationary distribution.

use super::earnings::{Accrued, Earnings};
use super::{Figures, Question, sum};
use crate::chain::graph::phases;
use crate::chain::{Chain, Reward};
use crate::error::Result;
use crate::host::Host;
use crate::number::{Fraction, Quantity, Real, Wide};
use crate::solve::{Solvable, closed_classes, stationary};

/// A set of states that a walk never leaves, and within which it can get anywhere.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClosedClass {
    /// Its states, ascending. The other columns follow them.
    pub states: Vec<usize>,
    /// The greatest number that divides the length of every cycle. With rates it is 1.
    pub period: usize,
    /// The long-run share of time in each state.
    pub distribution: Figures,
    /// The expected steps from each state back to it. With rates it is the mean time from one entry
    /// to the next, which is infinite for an absorbing state.
    pub return_times: Figures,
}

/// The closed classes of a chain, in the order of their first states.
///
/// ```
/// use hedgewalk::{Chain, LongRun};
///
/// let chain = Chain::from_edges([("a", "b", 1.0), ("b", "a", 0.5), ("b", "c", 0.5), ("c", "b", 1.0)])?;
/// let long_run = LongRun::exact(&chain)?;
/// let class = &long_run.classes()[0];
/// assert_eq!((class.period, class.distribution[1].to_string()), (2, "1/2".into()));
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LongRun {
    classes: Vec<ClosedClass>,
}

impl LongRun {
    /// In floating point, with tiny entries as accurate as large ones.
    ///
    /// # Errors
    /// If the chain's factors would not fit in memory.
    pub fn new(chain: &Chain) -> Result<Self> {
        Self::of(&Question::new(chain))
    }

    /// In exact fractions.
    ///
    /// # Errors
    /// If the work is past the exact solver's limits.
    pub fn exact(chain: &Chain) -> Result<Self> {
        Self::of(&Question::new(chain).exact())
    }

    /// Every closed class. States outside them are transient, and have no share of the long run.
    pub fn classes(&self) -> &[ClosedClass] {
        &self.classes
    }

    /// Of the question's chain, in its kind of number and on its host.
    pub(crate) fn of(question: &Question) -> Result<Self> {
        let class = if question.is_exact { class::<Fraction> } else { class::<Wide> };
        let classes = closed_classes(question.chain).into_iter();
        let classes = classes.map(|states| class(question.chain, states, &question.host));
        Ok(Self { classes: classes.collect::<Result<_>>()? })
    }

    /// Each state's share for a walk from the question's start: its class's chance times its own.
    pub(crate) fn shares(&self, question: &Question) -> Result<Figures> {
        let mut shares = vec![question.certain(false); question.chain.state_count()];
        for (class, chance) in self.classes.iter().zip(self.chances(question)?) {
            let is_sure = chance.error_bound() == 0.0 && chance.to_string() == "1";
            for (&state, own) in
                class.states.iter().zip(&class.distribution).filter(|_| !chance.is_zero())
            {
                shares[state] = if is_sure { own.clone() } else { own.times(&chance) };
            }
        }
        Ok(Figures(shares))
    }

    /// The chance of ending in each class.
    fn chances(&self, question: &Question) -> Result<Vec<Quantity>> {
        if self.classes.len() == 1 {
            return Ok(vec![question.certain(true)]);
        }
        let closed = self.classes.iter().flat_map(|class| class.states.iter().copied());
        let mut until_closed = question.bare().to(closed).avoid([]);
        until_closed.is_exact = question.is_exact;
        let answer = until_closed.solve()?;
        let endings = answer.endings();
        let chance =
            |state: &usize| &endings[endings.partition_point(|end| end.state < *state)].probability;
        Ok(self.classes.iter().map(|class| sum(class.states.iter().map(chance))).collect())
    }

    /// The mean reward for a step or a unit of time, where states have these `shares`.
    pub(crate) fn reward(
        question: &Question,
        shares: &Figures,
        reward: &Reward,
    ) -> Result<Quantity> {
        let mean = if question.is_exact { mean_reward::<Fraction> } else { mean_reward::<Wide> };
        mean(question.chain, shares, reward)
    }
}

fn mean_reward<T: Real>(chain: &Chain, shares: &Figures, reward: &Reward) -> Result<Quantity> {
    let rests = |state| chain.weights.span(state).is_empty();
    let accrued = Accrued::of(chain, reward, rests, |earnings: &Earnings<T>| {
        let incomes =
            (0..shares.len()).map(|state| earnings.income(state).quantity(earnings.bound));
        let parts: Vec<_> =
            shares.iter().zip(incomes).map(|(share, income)| share.times(&income)).collect();
        Ok((sum(&parts), Vec::new()))
    });
    Ok(accrued?.total.expect("a mean is finite"))
}

fn class<T: Solvable>(whole: &Chain, states: Vec<usize>, host: &Host) -> Result<ClosedClass> {
    if states.len() == 1 {
        let back = if whole.has_rates { Quantity::INFINITE } else { T::certain(true) };
        let [distribution, return_times] = [T::certain(true), back].map(|only| Figures(vec![only]));
        return Ok(ClosedClass { states, period: 1, distribution, return_times });
    }
    let chain = whole.restricted(&states, |_| false);
    let distribution = Figures(stationary::<T>(&chain, host)?);
    let entries = distribution.iter().enumerate().map(|(state, share)| match chain.has_rates {
        true => share.times(&chain.leaving::<T>(state).quantity(chain.row_bound())),
        false => share.clone(),
    });
    let return_times = entries.map(|entries| T::certain(true).over(&entries)).collect();
    let period = if chain.has_rates { 1 } else { phases(&chain.weights).0 };
    Ok(ClosedClass { states, period, distribution, return_times })
}
