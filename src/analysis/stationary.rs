//! The long run: each closed class's period and stationary distribution.

use super::earnings::{Accrued, Earnings};
use super::{Figures, Question, sum};
use crate::chain::graph::{Components, phases};
use crate::chain::{Chain, Reward};
use crate::error::Result;
use crate::host::Host;
use crate::number::{Fraction, Number, Quantity, Real, Wide, compounded, relative_bound};
use crate::solve::{Method, Side, Solution, Solvable, System};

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
        Self::find::<Wide>(chain, &Host::disk())
    }

    /// In exact fractions.
    ///
    /// # Errors
    /// If the work is past the exact solver's limits.
    pub fn exact(chain: &Chain) -> Result<Self> {
        Self::find::<Fraction>(chain, &Host::disk())
    }

    /// Every closed class. States outside them are transient, and have no share of the long run.
    pub fn classes(&self) -> &[ClosedClass] {
        &self.classes
    }

    pub(crate) fn find<T: Solvable>(chain: &Chain, host: &Host) -> Result<Self> {
        let components = Components::new(chain.state_count(), |state| chain.weights.columns(state));
        let links = components.links(|state| chain.weights.columns(state));
        let closed = (0..components.count()).filter(|&component| links.span(component).is_empty());
        let mut classes = closed
            .map(|c| class::<T>(chain, components.states(c).collect(), host))
            .collect::<Result<Vec<_>>>()?;
        classes.sort_unstable_by_key(|class| class.states[0]);
        Ok(Self { classes })
    }

    /// Each state's share for a walk from the question's start: its class's chance times its own.
    pub(crate) fn shares(&self, question: &Question) -> Result<Figures> {
        let certain = if question.is_exact { Fraction::certain } else { Wide::certain };
        let mut shares = vec![certain(false); question.chain.state_count()];
        let mut spread = |class: &ClosedClass, share: &dyn Fn(&Quantity) -> Quantity| {
            class
                .states
                .iter()
                .zip(&class.distribution)
                .for_each(|(&at, own)| shares[at] = share(own));
        };
        if let [only] = &self.classes[..] {
            spread(only, &Quantity::clone);
            return Ok(Figures(shares));
        }
        let closed = self.classes.iter().flat_map(|class| class.states.iter().copied());
        let mut ending = question.bare().to(closed).avoid([]);
        ending.is_exact = question.is_exact;
        let answer = ending.solve()?;
        let endings = answer.endings();
        let chance =
            |state: &usize| &endings[endings.partition_point(|end| end.state < *state)].probability;
        for class in &self.classes {
            let chance = sum(class.states.iter().map(chance));
            if !chance.is_zero() {
                let is_sure = chance.error_bound() == 0.0 && chance.to_string() == "1";
                spread(class, &|own| if is_sure { own.clone() } else { own.times(&chance) });
            }
        }
        Ok(Figures(shares))
    }

    /// The mean reward for a step or a unit of time, where states have these `shares`.
    pub(crate) fn reward<T: Solvable>(
        chain: &Chain,
        shares: &Figures,
        reward: &Reward,
    ) -> Result<Quantity> {
        let mean = |earnings: Earnings<T>| {
            let part = |(state, share): (usize, &Quantity)| {
                share.times(&earnings.income(state).quantity(earnings.bound))
            };
            (sum(&shares.iter().enumerate().map(part).collect::<Vec<_>>()), Vec::new())
        };
        let (gains, losses) =
            Earnings::of(chain, reward, |state| chain.weights.span(state).is_empty())?;
        Ok(Accrued::net(mean(gains), losses.map(mean)).total.expect("a mean is finite"))
    }
}

/// A state's share is in proportion to its time between two visits to the class's first state.
fn class<T: Solvable>(whole: &Chain, states: Vec<usize>, host: &Host) -> Result<ClosedClass> {
    if states.len() == 1 {
        let back = if whole.has_rates { Quantity::INFINITE } else { T::certain(true) };
        let [distribution, return_times] = [T::certain(true), back].map(|only| Figures(vec![only]));
        return Ok(ClosedClass { states, period: 1, distribution, return_times });
    }
    let chain = whole.restricted(&states, |_| false);
    let system = System::among(&chain, |state| state != 0, host);
    let solver = T::solver(&system, Method::Elimination, 3)?;
    let Solution { values, bound } =
        solver.solve(Side::Transposed, system.gather(chain.probabilities(0)))?;

    let first_row = relative_bound(Number::share_roundings(chain.weights.columns(0).len()));
    let rate_bound = if chain.has_rates { chain.row_bound() } else { 0.0 };
    let bound = compounded(compounded(bound, first_row), rate_bound);
    let visits = |state| system.place(state).map_or_else(T::one, |place| values[place].clone());
    let visits: Vec<T> =
        (0..states.len()).map(|at| visits(at).times(&chain.holding_time(at))).collect();
    let cycle = T::sum(&visits).quantity(compounded(bound, relative_bound(states.len() as f64)));
    let visits = visits.into_iter().map(|visits| visits.quantity(bound));
    let distribution: Figures = visits.map(|visits| visits.over(&cycle)).collect();
    let return_time = |(state, share): (usize, &Quantity)| match chain.has_rates {
        true => {
            T::certain(true).over(&share.times(&chain.leaving::<T>(state).quantity(rate_bound)))
        }
        false => T::certain(true).over(share),
    };
    let return_times = distribution.iter().enumerate().map(return_time).collect();
    let period = if chain.has_rates { 1 } else { phases(&chain.weights).0 };
    Ok(ClosedClass { states, period, distribution, return_times })
}
