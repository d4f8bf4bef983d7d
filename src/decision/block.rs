//! Policy iteration on a strongly connected block, and the proof of how near it has come.
//!
//! With values v, a choice's gain is r + Pv − v. If a vector D ≥ 0 is at least gain + PD for every
//! choice, no strategy beats v by more than D. Such a D is itself the optimum of a process whose
//! rewards are the gains, so the same iteration finds it. docs/method.md has the argument.

use std::ops::Range;

use super::limits::{MARGIN, MOST_IDLE_SWEEPS, MOST_STRATEGIES, MOST_SWEEPS};
use crate::chain::graph::{UNREACHED, distances};
use crate::chain::{Best, Sparse};
use crate::error::Result;
use crate::host::Host;
use crate::number::{Real, Wide};
use crate::solve::{Solvable, totals};

/// What a choice comes to outside its block, once it has left its own state.
pub(super) struct Outcome<T> {
    pub(super) choice: usize,
    /// The chance of leaving the block.
    pub(super) exit: T,
    /// Its reward, and the mean value of where it leaves to.
    pub(super) income: T,
    /// The same sum of the terms' sizes, and of their radii.
    pub(super) size: T,
    pub(super) radius: Wide,
}

/// Its states are numbered from 0. A policy has a place among the `outcomes` for each.
pub(super) struct Block<T> {
    /// State s has the outcomes `first[s]..first[s + 1]`.
    pub(super) first: Vec<usize>,
    pub(super) outcomes: Vec<Outcome<T>>,
    /// For each outcome, the chances of the block's other states.
    pub(super) moves: Sparse<T>,
    /// The relative error of a sum over one choice. It is 0 in exact arithmetic.
    pub(super) roundoff: T,
    /// Of the solves, if they are neither in floats nor exact.
    pub(super) bits: Option<usize>,
    pub(super) host: Host,
}

/// How much better one figure is than another.
pub(super) fn gain<T: Real>(best: Best, one: &T, other: &T) -> T {
    if best == Best::Max { one.minus(other) } else { other.minus(one) }
}

fn plus<T: Real>(mut one: T, other: &T) -> T {
    one.increase(other);
    one
}

impl<T: Solvable> Block<T> {
    fn size(&self) -> usize {
        self.first.len() - 1
    }

    fn of(&self, state: usize) -> Range<usize> {
        self.first[state]..self.first[state + 1]
    }

    /// `start` + Σ chance · value.
    #[inline]
    fn mean(&self, outcome: usize, start: &T, values: &[T]) -> T {
        self.moves
            .row(outcome)
            .fold(start.clone(), |sum, (to, chance)| plus(sum, &chance.times(&values[to])))
    }

    /// A policy under which every state leaves the block in the end.
    pub(super) fn any_policy(&self) -> Vec<usize> {
        let distance = self.distances(|state| self.of(state));
        let is_nearer = |state: usize, outcome: usize| {
            let nearer = |&to: &u32| distance[to as usize] < distance[state];
            !self.outcomes[outcome].exit.is_zero() || self.moves.columns(outcome).iter().any(nearer)
        };
        let pick = |state| self.of(state).find(|&outcome| is_nearer(state, outcome));
        (0..self.size()).map(|state| pick(state).expect("the graph has shown a way out")).collect()
    }

    /// The fewest steps from each state to an exit, by the outcomes that it `may_take`.
    fn distances(&self, may_take: impl Fn(usize) -> Range<usize>) -> Vec<u32> {
        let edges = || {
            let taken = (0..self.size())
                .flat_map(|state| may_take(state).map(move |outcome| (state, outcome)));
            taken.flat_map(|(state, outcome)| {
                self.moves.row(outcome).map(move |(to, _)| (to, state, ()))
            })
        };
        let exits =
            |&state: &usize| may_take(state).any(|outcome| !self.outcomes[outcome].exit.is_zero());
        distances(&Sparse::from_entries(self.size(), (), edges), (0..self.size()).filter(exits))
    }

    /// What each state collects under a policy, given the `income` of an outcome.
    pub(super) fn evaluate(&self, policy: &[usize], income: impl Fn(usize) -> T) -> Result<Vec<T>> {
        let mut moves = Sparse::default();
        for &outcome in policy {
            self.moves.row(outcome).for_each(|(to, chance)| moves.push(to, chance.clone()));
            moves.end_row();
        }
        let exits = policy.iter().map(|&outcome| self.outcomes[outcome].exit.clone()).collect();
        let incomes: Vec<_> = policy.iter().map(|&outcome| income(outcome)).collect();
        totals(moves, exits, &incomes, self.bits, &self.host)
    }

    /// Improves the policy as far as the arithmetic can tell, and gives its values.
    pub(super) fn optimise(&self, best: Best, policy: &mut Vec<usize>) -> Result<Vec<T>> {
        let incomes: Vec<_> = self.outcomes.iter().map(|outcome| outcome.income.clone()).collect();
        self.iterate(best, &incomes, policy, |_, value| {
            self.roundoff.times(&value.clone().magnitude())
        })
    }

    /// A state changes its choice only for more than the `tolerance` at its value.
    fn iterate(
        &self,
        best: Best,
        incomes: &[T],
        policy: &mut Vec<usize>,
        tolerance: impl Fn(usize, &T) -> T,
    ) -> Result<Vec<T>> {
        let mut values = self.evaluate(policy, |outcome| incomes[outcome].clone())?;
        let is_exact = self.roundoff.is_zero();
        for _ in 0..if is_exact { usize::MAX } else { MOST_STRATEGIES } {
            self.host.check_cancelled()?;
            let next = self.improved(best, incomes, (policy, &values), &tolerance);
            if next == *policy {
                break;
            }
            let earlier = std::mem::replace(
                &mut values,
                self.evaluate(&next, |outcome| incomes[outcome].clone())?,
            );
            *policy = next;
            if !is_exact && is_noise(best, &values, &earlier) {
                break;
            }
        }
        Ok(values)
    }

    /// In floats, sweeps in place carry a gain far. Fractions would grow too long for that.
    fn improved(
        &self,
        best: Best,
        incomes: &[T],
        (policy, values): (&[usize], &[T]),
        tolerance: impl Fn(usize, &T) -> T,
    ) -> Vec<usize> {
        let (mut next, mut ahead) = (policy.to_vec(), values.to_vec());
        let mut idle = MOST_IDLE_SWEEPS - 1;
        for _ in 0..if T::IS_EXACT { 1 } else { MOST_SWEEPS } {
            idle += 1;
            for state in (0..self.size()).rev() {
                let taken = next[state];
                let mut value = self.mean(taken, &incomes[taken], &ahead);
                for other in self.of(state).filter(|&other| other != taken) {
                    let rival = self.mean(other, &incomes[other], &ahead);
                    if gain(best, &rival, &value) > tolerance(state, &value) {
                        (next[state], value, idle) = (other, rival, 0);
                    }
                }
                if !T::IS_EXACT {
                    ahead[state] = value;
                }
            }
            if idle == MOST_IDLE_SWEEPS {
                break;
            }
        }
        // Rounding may favour a cycle that never leaves. Its states keep their old choices.
        let distance = self.distances(|state| next[state]..next[state] + 1);
        (0..self.size())
            .map(|state| if distance[state] == UNREACHED { policy[state] } else { next[state] })
            .collect()
    }

    /// How far both the optimum and the policy's true values can be from its computed `values`, if the
    /// arithmetic suffices for a proof.
    pub(super) fn radii(
        &self,
        best: Best,
        policy: &[usize],
        values: &[T],
    ) -> Result<Option<Vec<Wide>>> {
        let sizes: Vec<_> = values.iter().cloned().map(T::magnitude).collect();
        let (mut gains, mut margins) = (Vec::new(), Vec::new());
        for (state, &taken) in policy.iter().enumerate() {
            for at in self.of(state) {
                let Outcome { income, size, radius, .. } = &self.outcomes[at];
                let rounding =
                    plus(self.mean(at, size, &sizes), &sizes[state]).times(&self.roundoff);
                let seen = gain(best, &self.mean(at, income, values), &values[state]);
                let seen = if at == taken { seen.magnitude() } else { seen };
                if at == taken {
                    margins.push(plus(seen.times(&T::from_wide(MARGIN.into())), &rounding));
                }
                gains.push(plus(plus(seen, &rounding), &T::from_wide(*radius)));
            }
        }
        let owners = (0..self.size()).flat_map(|state| self.of(state).map(move |at| (state, at)));
        let aims: Vec<_> =
            owners.clone().map(|(state, at)| plus(gains[at].clone(), &margins[state])).collect();
        let half = T::from_wide(0.5.into());
        let radii = self.iterate(Best::Max, &aims, &mut policy.to_vec(), |state, _| {
            margins[state].times(&half)
        })?;

        let holds = |(state, at): (usize, usize)| {
            let carried = self.mean(at, &T::zero(), &radii);
            let most = plus(plus(carried.times(&self.roundoff), &carried), &gains[at]);
            radii[state] >= T::zero() && radii[state] >= most
        };
        Ok(owners.into_iter().all(holds).then(|| radii.iter().map(T::to_wide).collect()))
    }
}

/// A true improvement makes no value worse, so what it does worsen shows the solver's error.
fn is_noise<T: Real>(best: Best, values: &[T], earlier: &[T]) -> bool {
    let (mut most_gained, mut most_lost) = (Wide::ZERO, Wide::ZERO);
    for (value, earlier) in values.iter().zip(earlier).filter(|(value, earlier)| value != earlier) {
        let share = gain(best, value, earlier).to_wide()
            / value.to_wide().abs().max(earlier.to_wide().abs());
        (most_gained, most_lost) = (most_gained.max(share), most_lost.max(-share));
    }
    most_gained <= most_lost * 4.0
}
