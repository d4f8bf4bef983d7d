//! Times, chances and rewards until a walk ends, in any kind of number.
//!
//! With N = (I − P)⁻¹ and the start c: the mean is c N 1, the second moment 2 c N² 1 − c N 1, the
//! chance of arriving c N a for the last steps a, and the steps of those who arrive c N² a.
//! With rates, N is the jump chain's, and each visit counts for its mean length.

use super::earnings::{Accrued, Earnings};
use super::factored::Factored;
use super::question::Wants;
use super::{Answer, Ending, Figures, PerState, variance};
use crate::chain::Reward;
use crate::error::{Error, Result};
use crate::number::{Quantity, compounded, relative_bound};
use crate::solve::{Solution, Solvable, System};

/// Limits on the table of each state's chance of each ending, which takes a solve for each ending.
pub(super) const MOST_ENDINGS: usize = 1000;
const MOST_CHANCES: usize = 20_000_000;

/// Whether an exact solve would take no more than a few seconds.
pub(super) fn is_cheap_exactly(system: &System) -> bool {
    let mut bits = 0;
    system.weights().all(|weight| {
        bits += 4 + dashu_base::BitTest::bit_len(weight.to_fraction().denominator());
        bits <= 40_000
    })
}

impl<T: Solvable> Factored<'_, T> {
    pub(super) fn answer(&self, rewards: &[Reward], wants: Wants) -> Result<Answer> {
        let walk = self.walk;
        let (expected_steps, variance, reach_probability, steps_given_reached);
        let mut has_cancelled = false;
        if !walk.can_miss() {
            let [mean, second] = self.moments(self.lengths(), self.length_bound())?;
            let difference = variance::of_steps(self, &mean, &second)?;
            has_cancelled = difference.has_cancelled(&second);
            variance = Some(difference);
            (reach_probability, steps_given_reached) = (T::certain(true), Some(mean.clone()));
            expected_steps = mean;
        } else if walk.can_hit() {
            let [later, steps] = self.moments(self.last_steps(), self.system.entry_bound())?;
            reach_probability = later.plus(&self.chance_at_start(|state| walk.is_target(state)));
            steps_given_reached = Some(steps.over(&reach_probability));
            (expected_steps, variance) = (Quantity::INFINITE, None);
        } else {
            (expected_steps, variance) = (Quantity::INFINITE, None);
            (reach_probability, steps_given_reached) = (T::certain(false), None);
        }
        let rewards = self.rewards(rewards, wants.all_states)?;
        has_cancelled |= rewards.iter().any(|reward| reward.has_cancelled);
        let states = 0..walk.chain.state_count();
        Ok(Answer {
            starts: walk.starts.clone(),
            transient_states: states.filter(|&state| !walk.is_target(state)).count(),
            expected_steps,
            variance,
            reach_probability,
            steps_given_reached,
            rewards,
            has_cancelled,
            endings: self.endings()?,
            per_state: wants.all_states.then(|| self.per_state()).transpose()?,
            slowest: wants.slowest.then(|| self.slowest()).transpose()?,
        })
    }

    /// Each state's chance of stepping into the target.
    fn last_steps(&self) -> Vec<T> {
        self.system.chances_into(|state| self.walk.is_target(state))
    }

    fn chance_at_start(&self, test: impl Fn(usize) -> bool) -> Quantity {
        let chances = self.walk.start_chances::<T>().filter(|&(state, _)| test(state));
        T::sum(&chances.map(|(_, chance)| chance).collect::<Vec<_>>())
            .quantity(self.walk.start_bound())
    }

    fn slowest(&self) -> Result<Quantity> {
        let Solution { values, bound } = self.times()?;
        let longest = values.into_iter().fold(T::zero(), |a, b| if b > a { b } else { a });
        Ok(longest.quantity(bound))
    }

    /// An ending's chance is the visits to each state times its chance of stepping there.
    fn endings(&self) -> Result<Vec<Ending>> {
        let Self { walk, system, .. } = self;
        let is_reachable = |state: usize| walk.class(state).is_reachable;
        let mut chances: Vec<_> =
            walk.endings.iter().map(|&(state, _)| T::certain(is_reachable(state))).collect();
        if walk.endings.iter().filter(|&&(state, _)| is_reachable(state)).count() > 1 {
            let visits = self.visits()?;
            let mut sums = vec![(T::zero(), 1.0); chances.len()];
            let mut add = |state: usize, chance: T| {
                if let Some(ending) = walk.class(state).ending {
                    let (sum, terms) = &mut sums[ending as usize];
                    sum.increase(&chance);
                    *terms += 1.0;
                }
            };
            walk.start_chances().for_each(|(state, chance)| add(state, chance));
            for (place, visits) in visits.values.iter().enumerate() {
                system.steps_out::<T>(place).for_each(|(to, p)| add(to, p.times(visits)));
            }
            let bound = compounded(visits.bound, system.entry_bound());
            let chance =
                |(sum, terms): (T, f64)| sum.quantity(compounded(bound, relative_bound(terms)));
            chances = sums.into_iter().map(chance).collect();
        }
        let ending = |(&(state, size), probability)| Ending {
            state,
            size,
            is_target: walk.is_target(state),
            probability,
        };
        Ok(walk.endings.iter().zip(chances).map(ending).collect())
    }

    pub(super) fn rewards(&self, rewards: &[Reward], all_states: bool) -> Result<Vec<Accrued>> {
        rewards.iter().map(|reward| self.reward(reward, all_states)).collect()
    }

    /// Where the target may be missed, gains are infinite, and so are any losses.
    fn reward(&self, reward: &Reward, all_states: bool) -> Result<Accrued> {
        let Self { walk, system, .. } = self;
        let states = 0..if all_states { walk.chain.state_count() } else { 0 };
        let part = |earnings: Earnings<T>| {
            if walk.can_miss() && !all_states {
                return Ok((Quantity::INFINITE, Vec::new()));
            }
            let b = self.incomes(&earnings);
            let solution = self.solve(b.values, b.bound)?;
            let from = |state| match system.place(state) {
                _ if walk.class(state).can_miss => Quantity::INFINITE,
                place => place.map_or(T::certain(false), |place| solution.quantity(place)),
            };
            let total = match walk.can_miss() {
                true => Quantity::INFINITE,
                false => solution.weighted(&self.start, walk.start_bound()),
            };
            Ok((total, states.clone().map(from).collect()))
        };
        let (gains, losses) =
            Earnings::of(walk.chain, reward, |state| walk.class(state).ending.is_some())?;
        Ok(Accrued::net(part(gains)?, losses.map(part).transpose()?))
    }

    fn per_state(&self) -> Result<PerState> {
        let Self { walk, system, .. } = self;
        let states: Vec<usize> =
            (0..walk.chain.state_count()).filter(|&state| !walk.is_target(state)).collect();
        // A figure that the graph settles is exact; the others are looked up in a solution.
        let column = |settled: &dyn Fn(usize) -> Option<Quantity>,
                      solve: &dyn Fn() -> Result<Solution<T>>| {
            let is_needed = states.iter().any(|&state| settled(state).is_none());
            let solution = is_needed.then(solve).transpose()?;
            let solved = |state| Some(solution.as_ref()?.quantity(system.place(state)?));
            let figure =
                |&state| settled(state).or_else(|| solved(state)).expect("the rest is transient");
            Ok::<Figures, Error>(states.iter().map(figure).collect())
        };
        let entry_bound = system.entry_bound();
        let ending_column = |ending: u32| {
            let is_there = |state| walk.class(state).ending == Some(ending);
            column(
                &|state| match walk.endings.len() {
                    1 => Some(T::certain(true)),
                    _ => walk.class(state).ending.map(|_| T::certain(is_there(state))),
                },
                &|| self.solve(system.chances_into(is_there), entry_bound),
            )
        };
        let count = walk.endings.len();
        let endings = (count <= MOST_ENDINGS && count * states.len() <= MOST_CHANCES)
            .then(|| (0..count as u32).map(ending_column).collect::<Result<_>>());
        Ok(PerState {
            endings: endings.transpose()?,
            expected_steps: column(
                &|state| walk.class(state).can_miss.then_some(Quantity::INFINITE),
                &|| self.times(),
            )?,
            reach_probability: column(
                &|state| {
                    let class = walk.class(state);
                    (class.can_hit != class.can_miss).then(|| T::certain(class.can_hit))
                },
                &|| self.solve(self.last_steps(), entry_bound),
            )?,
            visits: column(
                &|state| match walk.class(state) {
                    class if !class.is_reachable => Some(T::certain(false)),
                    class => class.ending.map(|_| Quantity::INFINITE),
                },
                &|| self.visits().map(|visits| self.timed(visits)),
            )?,
            states,
        })
    }
}
