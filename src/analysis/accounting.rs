//! Rewards with a horizon or a discount.
//!
//! A discount is a leak from every state into one that earns nothing: of 1 − v a step, where
//! v = 1/(1 + D), or at the rate ln(1 + D). Every `Counting` but Simpson's is `Counting::Start` of a
//! changed income.

use std::fmt;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::earnings::{Accrued, Earnings, Totals};
use super::{Course, Problem, Question, sum};
use crate::chain::graph::{UNREACHED, distances};
use crate::chain::walk::start_chances;
use crate::chain::{Absorbing, Chain, Reward, Sparse};
use crate::error::{Error, Result};
use crate::number::{Fraction, Number, Quantity, Wide, compounded, relative_bound};
use crate::parallel::kept;
use crate::solve::{Side, Solvable, Solver, System};
use crate::transient::{Evolution, Extent, Followed, Likely, Reachable, checked_time, too_long};

/// When in a step its reward counts. Here yₜ is the mean reward of the states after t steps, and t
/// runs from 0 to one less than the horizon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Counting {
    /// The states at the times 0 to N − 1: Σ vᵗyₜ.
    #[default]
    Start,
    /// The states at the times 1 to N: Σ vᵗ⁺¹yₜ₊₁.
    End,
    /// The mean of those two: the half-cycle correction.
    Half,
    /// The mean of each step's two ends, discounted from its start: Σ vᵗ(yₜ + yₜ₊₁)/2.
    LifeTable,
    /// Simpson's rule for vᵗyₜ on the times 0 to N. If N is odd, the last three steps take the 3/8 rule.
    Simpson,
}

impl fmt::Display for Counting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Start => "at the start of each step",
            Self::End => "at the end of each step",
            Self::Half => "half at the start and half at the end of each step",
            Self::LifeTable => "by the life-table method",
            Self::Simpson => "by Simpson's rule",
        })
    }
}

/// How a reward is added up over time: until when, at what discount, and when in each step. With
/// rates it is the integral of vᵗyₜ, and the counting makes no difference.
///
/// ```
/// use hedgewalk::{Accounting, Chain, Counting, Question, Reward};
///
/// let chain = Chain::from_edges([("alive", "alive", 0.5), ("alive", "dead", 0.5)])?;
/// let accounting = Accounting::new().horizon(2.into()).discount("25%".parse()?);
/// let cost = Reward::new().in_state(0, 100.into());
/// let accrued = Question::new(&chain).exact().accrued(&cost, &accounting.counting(Counting::End))?;
/// assert_eq!(accrued.total().unwrap().to_string(), "56");
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Accounting {
    pub(super) horizon: Option<Number>,
    pub(super) discount: Number,
    pub(super) counting: Counting,
    /// The walk stops in its target even where that is only the default one. Where it may
    /// be missed, the total is infinite.
    is_until_target: bool,
}

impl Accounting {
    /// For ever, without a discount, and at the start of each step.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts only so many steps, or so much time.
    pub fn horizon(self, horizon: Number) -> Self {
        Self { horizon: Some(horizon), ..self }
    }

    /// Makes a reward worth v = 1/(1 + `discount`) as much for each step or unit of time later.
    pub fn discount(self, discount: Number) -> Self {
        Self { discount, ..self }
    }

    /// Chooses when in a step its reward counts.
    pub fn counting(self, counting: Counting) -> Self {
        Self { counting, ..self }
    }

    pub(crate) fn until_the_target(self) -> Self {
        Self { is_until_target: true, ..self }
    }

    /// Whether a reward of this chain comes to a fraction.
    pub(crate) fn is_rational(&self, chain: &Chain) -> bool {
        !chain.has_rates || (self.horizon.is_none() && self.discount.is_zero())
    }

    pub(super) fn check_discount(&self) -> Result<()> {
        if self.discount.is_negative() || self.discount.to_f64() > 1e300 {
            let discount = self.discount.shown();
            let fault = format!("the discount {discount} is not from 0 to the limit of 1e300");
            return Err(Error::invalid(fault));
        }
        Ok(())
    }

    pub(super) fn accrued(
        &self,
        problem: &Problem,
        rewards: &[Reward],
        all_states: bool,
    ) -> Result<Vec<Accrued>> {
        self.check_discount()?;
        let question = &problem.question;
        if self.counting == Counting::Simpson && !question.chain.has_rates {
            let course = Course { chain_at: None, rewards_at: &|_| Ok(rewards.to_vec()) };
            rewards.iter().try_for_each(|own| {
                Earnings::<Wide>::of(question.chain, own, |at| question.chain.is_absorbing(at))
                    .map(drop)
            })?;
            return Self::along(&vec![self.clone(); rewards.len()], question, course, all_states);
        }
        let to_target = self.is_until_target.then(|| problem.absorbing().ok()).flatten();
        let walk = match to_target {
            Some(walk) => &question.clone().to(walk.targets()).walk()?,
            None => &problem.walk,
        };
        let is_exact = question.is_exact && self.is_rational(question.chain);
        if let Some(horizon) =
            self.horizon.as_ref().filter(|_| !all_states && !is_exact && to_target.is_none())
        {
            let horizon = checked_time(question.chain, horizon)?;
            let find = |likely: &Likely| self.in_part(question, likely, &horizon, rewards);
            if let Some(found) = Likely::attempt((walk, &horizon, &question.host), |_| true, find)?
            {
                return Ok(found);
            }
        }
        let part = Reachable::new(
            walk,
            if all_states { Extent::All } else { Extent::Ever },
            &question.host,
        );
        match is_exact {
            true => self.find::<Fraction>(question, &part, to_target, rewards, all_states),
            false => self.find::<Wide>(question, &part, to_target, rewards, all_states),
        }
    }

    /// A walk that has strayed earns no more in a step than any two states do.
    fn in_part(
        &self,
        question: &Question,
        likely: &Likely,
        horizon: &Fraction,
        rewards: &[Reward],
    ) -> Result<Vec<Accrued>> {
        let accrued = self.find::<Wide>(question, &likely.part, None, rewards, false)?;
        let widened = accrued.into_iter().zip(rewards).map(|(accrued, reward)| {
            let (gains, losses) = Earnings::<Wide>::of(question.chain, reward, |_| true)?;
            let most = gains.greatest() + losses.map_or(Wide::ZERO, |losses| losses.greatest());
            let total =
                accrued.total.map(|total| likely.widened(total, most * Wide::from(horizon) * 4.0));
            Ok(Accrued { total: total.transpose()?, ..accrued })
        });
        widened.collect()
    }

    fn find<T: Solvable>(
        &self,
        question: &Question,
        part: &Reachable,
        to_target: Option<&Absorbing>,
        rewards: &[Reward],
        all_states: bool,
    ) -> Result<Vec<Accrued>> {
        let whole = question.chain;
        let horizon = self.horizon.as_ref().map(|time| checked_time(whole, time)).transpose()?;
        let leaky = self.leaky::<T>(&part.chain);
        let ledger = Ledger::new(question, &leaky, rewards.len())?;
        // A total is a ratio of polynomials in the leaks, of a degree no higher than the states.
        let leaks = if self.discount.is_zero() { 0.0 } else { part.states.len() as f64 };
        let leak_bound = relative_bound(leaks * (whole.weights.widest_row() as f64 + 10.0));
        let rests = |state: usize| part.stops[state] || whole.weights.span(state).is_empty();
        let accrued = rewards.iter().map(|reward| {
            Accrued::of(whole, reward, rests, |earnings: &Earnings<T>| {
                let incomes = self.incomes(whole, part, earnings);
                let mut each = match &horizon {
                    Some(horizon) => ledger.until(horizon, incomes)?,
                    None => ledger.for_ever(&incomes)?,
                };
                for (total, &state) in each.iter_mut().zip(&part.states) {
                    if to_target.is_some_and(|walk| walk.class(state).can_miss) {
                        *total = Quantity::INFINITE;
                    }
                }
                let bound =
                    compounded(compounded(earnings.bound, 3.0 * whole.row_bound()), leak_bound);
                Ok(ledger.totals(each, bound, all_states))
            })
        });
        accrued.collect()
    }

    /// The chain with one more state, which the discount leaks into.
    fn leaky<T: Solvable>(&self, chain: &Chain) -> Chain {
        let (count, discount) = (chain.state_count(), self.discount.to_wide());
        let force = match discount.to_f64() {
            ..1e-17 => discount,
            discount => discount.ln_1p().into(),
        };
        let mut weights = Sparse::with_capacity(count + 1, chain.transition_count() + count + 1);
        for state in 0..count {
            chain.weights.row(state).for_each(|(to, weight)| weights.push(to, weight.clone()));
            let leak = match chain.has_rates {
                _ if self.discount.is_zero() => None,
                true => Some(T::from_wide(force)),
                false => Some(T::from_number(&self.discount).times(&chain.total(state))),
            };
            leak.into_iter().for_each(|leak| weights.push(count, leak.into_number()));
            weights.end_row();
        }
        weights.push(count, Number::ONE);
        weights.end_row();
        Chain { initial: chain.initial.clone(), ..chain.with_weights(weights) }
    }

    /// α r + β P r + (α + β) τ, for the rewards r of states and τ of transitions.
    /// α is `now` and β is `next`, the weights of a step's start and end.
    fn incomes<T: Solvable>(
        &self,
        whole: &Chain,
        part: &Reachable,
        earnings: &Earnings<T>,
    ) -> Vec<T> {
        let v = T::one().over(&T::sum([&T::one(), &T::from_number(&self.discount)]));
        let half = T::from_number(&Number::ratio(1, 2));
        let (now, next) = match self.counting {
            _ if whole.has_rates => (T::one(), T::zero()),
            Counting::Start => (T::one(), T::zero()),
            Counting::End => (T::zero(), v),
            Counting::Half => (half.clone(), half.times(&v)),
            Counting::LifeTable | Counting::Simpson => (half.clone(), half),
        };
        let income = |(at, &state): (usize, &usize)| {
            if part.stops[state] {
                return T::zero();
            }
            let mut later = earnings.on_leaving[state].clone();
            if !next.is_zero() {
                let steps =
                    part.chain.probabilities_where::<T>(at, |to| !part.stops[part.states[to]]);
                steps.for_each(|(to, p)| {
                    later.increase(&p.times(&earnings.in_state[part.states[to]]))
                });
            }
            T::sum([&now.times(&earnings.income(state)), &next.times(&later)])
        };
        part.states.iter().enumerate().map(income).chain([T::zero()]).collect()
    }
}

/// Adds up incomes on the leaky chain. All rewards share its factors, which a horizon may not need.
struct Ledger<'a, T> {
    question: &'a Question<'a>,
    leaky: &'a Chain,
    system: System<'a>,
    solves: usize,
    solver: OnceLock<Box<dyn Solver<T>>>,
}

impl<'a, T: Solvable> Ledger<'a, T> {
    fn new(question: &'a Question<'a>, leaky: &'a Chain, rewards: usize) -> Result<Self> {
        let walk = Absorbing::new(Question::new(leaky).to([leaky.state_count() - 1]).walk()?)?;
        let system = System::of_classes(&walk, |_| true, &question.host);
        Ok(Self { question, leaky, system, solves: 3 * rewards, solver: OnceLock::new() })
    }

    /// Each state's total until the horizon.
    fn until(&self, horizon: &Fraction, incomes: Vec<T>) -> Result<Vec<Quantity>> {
        let followed = Followed::Income(incomes.iter().cloned().map(T::into_number).collect());
        let evolution = Evolution::new(self.leaky, followed, &self.question.host);
        if let Some(mut rows) = evolution.follow(&[(horizon.clone(), 1)], self.question.is_exact)? {
            return Ok(rows.remove(0));
        }
        // So long a horizon may be as good as none. If no state's mean time to the last earnings is
        // more than τ, then each further 2τ halves the chance of earning on.
        let totals = self.for_ever(&incomes)?;
        let are_earning =
            totals.iter().map(|total| if total.is_zero() { T::zero() } else { T::one() });
        let longest = largest(&self.for_ever(&are_earning.collect::<Vec<_>>())?)?;
        let halvings = (Wide::from(horizon) / (longest * 2.0 + Wide::from(1e-300))).to_f64() - 2.0;
        let rest = largest(&totals)? * Wide::two_to(-(halvings.clamp(0.0, 1e9) as i64));
        let closed = totals.into_iter().map(|total| match total.to_wide() {
            Some(value) if value.is_zero() || rest <= value * 1e-16 => Ok(total.loosened(2e-16)),
            _ => Err(too_long()),
        });
        closed.collect()
    }

    /// Each state's total over all time, which is infinite if it leads to a closed class that earns.
    fn for_ever(&self, incomes: &[T]) -> Result<Vec<Quantity>> {
        let Self { leaky, system, .. } = self;
        let solver = kept(&self.solver, || T::solver(system, self.question.method, self.solves))?;
        let states = system.states.iter().map(|&state| state as usize);
        let a_visit = states.map(|state| incomes[state].times(&leaky.holding_time(state)));
        let solution = solver.solve(Side::Backward, a_visit.collect())?;
        let states = 0..leaky.state_count();
        let endless =
            states.clone().filter(|&at| system.place(at).is_none() && !incomes[at].is_zero());
        let to_endless = distances(&leaky.weights.reversed(), endless);
        let row_bound = leaky.row_bound();
        let totals = states.map(|state| match system.place(state) {
            _ if to_endless[state] != UNREACHED => Quantity::INFINITE,
            Some(place) => solution.quantity(place).loosened(row_bound),
            None => T::certain(false),
        });
        Ok(totals.collect())
    }

    /// From the start, given those from `each` state. The incomes were within `bound`.
    fn totals(&self, mut each: Vec<Quantity>, bound: f64, all_states: bool) -> Totals {
        each.pop();
        let each: Vec<_> = each.into_iter().map(|total| total.loosened(bound)).collect();
        let starts = &self.leaky.initial;
        let start_bound = relative_bound(Number::share_roundings(starts.len()));
        let parts =
            start_chances::<T>(starts).map(|(at, p)| each[at].times(&p.quantity(start_bound)));
        (sum(&parts.collect::<Vec<_>>()), if all_states { each } else { Vec::new() })
    }
}

/// No less than any of these figures, which must be finite.
fn largest(figures: &[Quantity]) -> Result<Wide> {
    let most = figures
        .iter()
        .try_fold(Wide::ZERO, |most, figure| Some(most.max(figure.to_wide()? * 1.01)));
    most.ok_or_else(too_long)
}
