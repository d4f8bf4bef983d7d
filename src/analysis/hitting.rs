//! Times, chances and rewards until a walk ends, in any kind of number.
//!
//! With N = (I − P)⁻¹ and the start c: the mean is c N 1, the second moment 2 c N² 1 − c N 1, the
//! chance of arriving c N a for the last steps a, plus that of starting in the target. The mean steps
//! of those who arrive are c N² a over that chance.
//! With rates, N is the jump chain's, and each visit counts for its mean length.

use super::earnings::{Accrued, Earnings, Totals};
use super::factored::Factored;
use super::{Answer, Ending, Figures, PerState, variance};
use crate::chain::{Class, Reward};
use crate::error::Result;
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
    /// All but the rewards.
    pub(super) fn answer(&self, all_states: bool) -> Result<Answer> {
        let walk = self.walk;
        let mut answer = Answer {
            starts: walk.starts.clone(),
            transient_states: walk.chain.state_count() - walk.targets().count(),
            expected_steps: Quantity::INFINITE,
            variance: None,
            reach_probability: T::certain(walk.can_hit()),
            steps_given_reached: None,
            rewards: Vec::new(),
            has_cancelled: false,
            endings: Vec::new(),
            per_state: None,
        };
        if !walk.can_miss() {
            let [mean, second] = self.moments(self.lengths(), self.length_bound())?;
            let variance = variance::of_steps(self, &mean, &second)?;
            answer.has_cancelled = variance.has_cancelled(&second);
            answer.variance = Some(variance);
            answer.steps_given_reached = Some(mean.clone());
            answer.expected_steps = mean;
        } else if walk.can_hit() {
            let [later, steps] = self.moments(self.last_steps(), self.system.entry_bound())?;
            answer.reach_probability = later.plus(&self.arrival_at_once());
            answer.steps_given_reached = Some(steps.over(&answer.reach_probability));
        }
        answer.endings = self.endings()?;
        answer.per_state = all_states.then(|| self.per_state()).transpose()?;
        Ok(answer)
    }

    /// Of a walk that surely arrives.
    pub(super) fn mean(&self) -> Result<Quantity> {
        Ok(self.times()?.weighted(&self.start, self.walk.start_bound()))
    }

    pub(super) fn reach_probability(&self) -> Result<Quantity> {
        let from_each = self.solve(self.last_steps(), self.system.entry_bound())?;
        Ok(from_each.weighted(&self.start, self.walk.start_bound()).plus(&self.arrival_at_once()))
    }

    /// Each state's chance of stepping into the target.
    fn last_steps(&self) -> Vec<T> {
        self.system.chances_into(|state| self.walk.is_target(state))
    }

    fn arrival_at_once(&self) -> Quantity {
        let chances =
            self.walk.start_chances::<T>().filter(|&(state, _)| self.walk.is_target(state));
        T::sum(&chances.map(|(_, chance)| chance).collect::<Vec<_>>())
            .quantity(self.walk.start_bound())
    }

    pub(super) fn slowest(&self) -> Result<Quantity> {
        let Solution { values, bound } = self.times()?;
        let longest = values.into_iter().fold(T::zero(), |a, b| if b > a { b } else { a });
        Ok(longest.quantity(bound))
    }

    fn endings(&self) -> Result<Vec<Ending>> {
        let walk = self.walk;
        let are_reachable = walk.endings.iter().map(|&(state, _)| walk.class(state).is_reachable);
        let chances = match are_reachable.clone().filter(|&is_reachable| is_reachable).count() {
            0 | 1 => are_reachable.map(T::certain).collect(),
            _ => self.ending_chances()?,
        };
        let endings = walk.endings.iter().zip(chances).map(|(&(state, size), probability)| {
            Ending { state, size, is_target: walk.is_target(state), probability }
        });
        Ok(endings.collect())
    }

    /// An ending's chance is that of starting there, and the visits to each state times its chance of
    /// stepping there.
    fn ending_chances(&self) -> Result<Vec<Quantity>> {
        let Self { walk, system, .. } = self;
        let visits = self.visits()?;
        let flows = visits.values.iter().enumerate().flat_map(|(place, visits)| {
            system.steps_out::<T>(place).map(move |(to, p)| (to, p.times(visits)))
        });
        let mut sums = vec![T::zero(); walk.endings.len()];
        let mut terms = vec![1.0; walk.endings.len()];
        for (state, chance) in walk.start_chances().chain(flows) {
            if let Some(ending) = walk.class(state).ending {
                sums[ending as usize].increase(&chance);
                terms[ending as usize] += 1.0;
            }
        }
        let bound = compounded(visits.bound, system.entry_bound());
        let chances = sums.into_iter().zip(terms);
        Ok(chances
            .map(|(sum, terms)| sum.quantity(compounded(bound, relative_bound(terms))))
            .collect())
    }

    pub(super) fn rewards(&self, rewards: &[Reward], all_states: bool) -> Result<Vec<Accrued>> {
        let rests = |state| self.walk.class(state).ending.is_some();
        let accrued = rewards.iter().map(|reward| {
            Accrued::of(self.walk.chain, reward, rests, |earnings| {
                self.totals(earnings, all_states)
            })
        });
        accrued.collect()
    }

    /// Where the target may be missed, gains are infinite, and so are any losses.
    fn totals(&self, earnings: &Earnings<T>, all_states: bool) -> Result<Totals> {
        let Self { walk, system, .. } = self;
        if walk.can_miss() && !all_states {
            return Ok((Quantity::INFINITE, Vec::new()));
        }
        let incomes = self.incomes(earnings);
        let solution = self.solve(incomes.values, incomes.bound)?;
        let total = match walk.can_miss() {
            true => Quantity::INFINITE,
            false => solution.weighted(&self.start, walk.start_bound()),
        };
        let states = 0..if all_states { walk.chain.state_count() } else { 0 };
        let from_each = states.map(|state| match system.place(state) {
            _ if walk.class(state).can_miss => Quantity::INFINITE,
            Some(place) => solution.quantity(place),
            None => T::certain(false),
        });
        Ok((total, from_each.collect()))
    }

    fn per_state(&self) -> Result<PerState> {
        let walk = self.walk;
        let states: Vec<_> =
            (0..walk.chain.state_count()).filter(|&state| !walk.is_target(state)).collect();
        let count = walk.endings.len();
        let endings = (count <= MOST_ENDINGS && count * states.len() <= MOST_CHANCES).then(|| {
            (0..count as u32).map(|ending| self.chances_of_ending(ending, &states)).collect()
        });
        Ok(PerState {
            endings: endings.transpose()?,
            expected_steps: self.means(&states)?,
            reach_probability: self.reach_probabilities(&states)?,
            visits: self.times_spent(&states)?,
            states,
        })
    }

    pub(super) fn means(&self, states: &[usize]) -> Result<Figures> {
        let on_the_graph = |class: Class| match class.can_miss {
            true => Some(Quantity::INFINITE),
            false => class.ending.map(|_| T::certain(false)),
        };
        self.column(states, on_the_graph, || self.times())
    }

    pub(super) fn reach_probabilities(&self, states: &[usize]) -> Result<Figures> {
        self.column(
            states,
            |class| (class.can_hit != class.can_miss).then(|| T::certain(class.can_hit)),
            || self.solve(self.last_steps(), self.system.entry_bound()),
        )
    }

    fn times_spent(&self, states: &[usize]) -> Result<Figures> {
        let on_the_graph = |class: Class| match class.is_reachable {
            true => class.ending.map(|_| Quantity::INFINITE),
            false => Some(T::certain(false)),
        };
        self.column(states, on_the_graph, || Ok(self.timed(self.visits()?)))
    }

    fn chances_of_ending(&self, ending: u32, states: &[usize]) -> Result<Figures> {
        let on_the_graph = |class: Class| match self.walk.endings.len() {
            1 => Some(T::certain(true)),
            _ => class.ending.map(|own| T::certain(own == ending)),
        };
        self.column(states, on_the_graph, || {
            let last_steps =
                self.system.chances_into(|to| self.walk.class(to).ending == Some(ending));
            self.solve(last_steps, self.system.entry_bound())
        })
    }

    /// A figure that the graph settles is exact. If any is left, the system is solved for it.
    fn column(
        &self,
        states: &[usize],
        on_the_graph: impl Fn(Class) -> Option<Quantity>,
        solve: impl FnOnce() -> Result<Solution<T>>,
    ) -> Result<Figures> {
        let is_needed = states.iter().any(|&state| on_the_graph(self.walk.class(state)).is_none());
        let solution = is_needed.then(solve).transpose()?;
        let figures = states.iter().map(|&state| {
            on_the_graph(self.walk.class(state))
                .or_else(|| Some(solution.as_ref()?.quantity(self.system.place(state)?)))
                .expect("the rest is transient")
        });
        Ok(figures.collect())
    }
}
