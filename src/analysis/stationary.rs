//! The long run: each closed class's period and stationary distribution.

use super::earnings::{Accrued, Earnings};
use super::query::{EachState, UntilTarget};
use super::{Figures, Question, sum};
use crate::chain::graph::closed_classes;
use crate::chain::graph::phases;
use crate::chain::{Chain, Reward};
use crate::error::Result;
use crate::host::Host;
use crate::number::{Fraction, Quantity, Real, Wide};
use crate::solve::{Solvable, stationary};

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
        question.check_exact()?;
        let class = if question.is_exact { class::<Fraction> } else { class::<Wide> };
        let classes = closed_classes(&question.chain.weights).into_iter();
        let classes = classes.map(|states| class(question.chain, states, &question.host));
        Ok(Self { classes: classes.collect::<Result<_>>()? })
    }

    /// Each state's share for a walk from the question's start: its class's chance times its own.
    pub(crate) fn shares(&self, question: &Question) -> Result<Figures> {
        let mut shares = vec![question.certain(false); question.chain.state_count()];
        for (class, chance) in self.classes.iter().zip(self.chances(question)?) {
            for (&state, own) in
                class.states.iter().zip(&class.distribution).filter(|_| !chance.is_zero())
            {
                shares[state] = share_of(own, &chance);
            }
        }
        Ok(Figures(shares))
    }

    /// The chance of ending in each class.
    fn chances(&self, question: &Question) -> Result<Vec<Quantity>> {
        if self.classes.len() == 1 {
            return Ok(vec![question.certain(true)]);
        }
        let answer = self.until_closed(question).solve()?;
        let endings = answer.endings();
        let chance =
            |state: &usize| &endings[endings.partition_point(|end| end.state < *state)].probability;
        Ok(self.classes.iter().map(|class| sum(class.states.iter().map(chance))).collect())
    }

    /// The mean reward for a step or a unit of time: that of each class, by the chance of ending there.
    pub(crate) fn mean(
        &self,
        question: &Question,
        reward: &Reward,
        all_states: bool,
    ) -> Result<Accrued> {
        let mean =
            if question.is_exact { Self::mean_in::<Fraction> } else { Self::mean_in::<Wide> };
        mean(self, question, reward, all_states)
    }

    fn mean_in<T: Real>(
        &self,
        question: &Question,
        reward: &Reward,
        all_states: bool,
    ) -> Result<Accrued> {
        let chain = question.chain;
        let rests = |state| chain.weights.span(state).is_empty();
        Accrued::of(chain, reward, rests, |earnings: &Earnings<T>| {
            let means: Vec<_> = self.classes.iter().map(|class| class.mean(earnings)).collect();
            let each = if all_states { self.by_start(question, &means)? } else { Vec::new() };
            let chances = self.chances(question)?;
            let parts = means.iter().zip(&chances).map(|(mean, chance)| share_of(mean, chance));
            Ok((sum(&parts.collect::<Vec<_>>()), each))
        })
    }

    /// From each state, the mean of a figure of the class that it ends in. That figure is a reward
    /// for entering the class.
    fn by_start(&self, question: &Question, figures: &[Quantity]) -> Result<Vec<Quantity>> {
        let chain = question.chain;
        if let [only] = figures {
            return Ok(vec![only.clone(); chain.state_count()]);
        }
        let mut class_of = vec![None; chain.state_count()];
        for (place, class) in self.classes.iter().enumerate() {
            class.states.iter().for_each(|&state| class_of[state] = Some(place));
        }
        let mut reward = Reward::new();
        for (from, to, _) in chain.weights.entries().filter(|&(from, ..)| class_of[from].is_none())
        {
            reward
                .per_transition
                .extend(class_of[to].map(|class| (from, to, figures[class].to_number())));
        }
        let entering =
            self.until_closed(question).ask(&EachState(UntilTarget(&[reward])))?.remove(0);
        let bound = figures.iter().map(Quantity::bound_as_number).fold(0.0, f64::max);
        let each = entering.per_state.into_iter().zip(class_of).map(|(mean, class)| match class {
            Some(class) => figures[class].clone(),
            None => mean.expect("no figure is negative").loosened(bound),
        });
        Ok(each.collect())
    }

    fn until_closed<'a>(&self, question: &Question<'a>) -> Question<'a> {
        let closed = self.classes.iter().flat_map(|class| class.states.iter().copied());
        let mut until_closed = question.bare().to(closed).avoid([]);
        until_closed.is_exact = question.is_exact;
        until_closed
    }
}

impl ClosedClass {
    fn mean<T: Real>(&self, earnings: &Earnings<T>) -> Quantity {
        let incomes =
            self.states.iter().map(|&state| earnings.income(state).quantity(earnings.bound));
        let parts =
            self.distribution.iter().zip(incomes).map(|(share, income)| share.times(&income));
        sum(&parts.collect::<Vec<_>>())
    }
}

/// A chance that is certain adds nothing to the bound.
fn share_of(figure: &Quantity, chance: &Quantity) -> Quantity {
    let is_sure = chance.error_bound() == 0.0 && chance.to_f64() == 1.0 && !chance.is_exact();
    if is_sure { figure.clone() } else { figure.times(chance) }
}

fn class<T: Solvable>(whole: &Chain, states: Vec<usize>, host: &Host) -> Result<ClosedClass> {
    if states.len() == 1 {
        let back = if whole.has_rates { Quantity::INFINITE } else { T::certain(true) };
        let [distribution, return_times] = [T::certain(true), back].map(|only| Figures(vec![only]));
        return Ok(ClosedClass { states, period: 1, distribution, return_times });
    }
    let part = (states.len() < whole.state_count()).then(|| whole.restricted(&states, |_| false));
    let chain = part.as_ref().unwrap_or(whole);
    let distribution = Figures(stationary::<T>(chain, host)?);
    let row_bound = chain.row_bound();
    let entries = distribution.iter().enumerate().map(|(state, share)| match chain.has_rates {
        true => share.times(&chain.leaving::<T>(state).quantity(row_bound)),
        false => share.clone(),
    });
    let return_times = entries.map(|entries| T::certain(true).over(&entries)).collect();
    let period = if chain.has_rates { 1 } else { phases(&chain.weights).0 };
    Ok(ClosedClass { states, period, distribution, return_times })
}
