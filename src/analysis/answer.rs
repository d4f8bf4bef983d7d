//! What solving a question gives.

use super::{Accrued, Figures};
use crate::number::{Number, Quantity};

/// How long a walk takes, how likely it is to arrive, and where it ends. With
/// [rates](crate::Chain::has_rates), its steps are times.
#[derive(Clone, Debug)]
pub struct Answer {
    pub(super) starts: Vec<(usize, Number)>,
    pub(super) transient_states: usize,
    pub(crate) expected_steps: Quantity,
    pub(super) variance: Option<Quantity>,
    pub(super) reach_probability: Quantity,
    pub(super) steps_given_reached: Option<Quantity>,
    pub(crate) rewards: Vec<Accrued>,
    pub(super) endings: Vec<Ending>,
    pub(crate) per_state: Option<PerState>,
    /// Whether the variance is far less certain than what it is the difference of.
    pub(super) has_cancelled: bool,
}

/// A place where walks stay for ever: a target, an avoided or absorbing state, or a closed class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ending {
    /// Its first state.
    pub state: usize,
    /// The number of its states.
    pub size: usize,
    /// Whether it belongs to the target. Otherwise it is a trap.
    pub is_target: bool,
    /// The chance that the walk ends here.
    pub probability: Quantity,
}

/// Figures for every state outside the target. All columns follow [`PerState::states`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PerState {
    /// The states, ascending.
    pub states: Vec<usize>,
    /// The expected steps to the target from each.
    pub expected_steps: Figures,
    /// The chance of reaching the target from each.
    pub reach_probability: Figures,
    /// The expected visits to each from the question's start, which counts as one. With rates it is
    /// the expected time spent there.
    pub visits: Figures,
    /// For each of [`Answer::endings`], the chance of ending there from each state. `None` if
    /// there are more than 1,000 endings, or more than 20,000,000 such chances.
    pub endings: Option<Vec<Figures>>,
}

impl Answer {
    /// The states in which the walk starts, with their weights.
    pub fn starts(&self) -> &[(usize, Number)] {
        &self.starts
    }

    /// The number of states outside the target, reachable or not.
    pub fn transient_states(&self) -> usize {
        self.transient_states
    }

    /// The expected steps to the target; infinite if it may be missed.
    pub fn expected_steps(&self) -> &Quantity {
        &self.expected_steps
    }

    /// The variance of the steps; `None` if the target may be missed.
    pub fn variance(&self) -> Option<&Quantity> {
        self.variance.as_ref()
    }

    /// The square root of the variance, which is floating even in an exact answer.
    pub fn standard_deviation(&self) -> Option<Quantity> {
        self.variance().map(Quantity::sqrt)
    }

    /// The chance of ever reaching the target.
    pub fn reach_probability(&self) -> &Quantity {
        &self.reach_probability
    }

    /// The expected steps of the walks that reach the target; `None` if none can.
    pub fn steps_given_reached(&self) -> Option<&Quantity> {
        self.steps_given_reached.as_ref()
    }

    /// The expected reward until the target, if it was asked for. Where the target may be missed
    /// it is infinite, as model checkers define it, or `None` if some rewards are negative.
    pub fn expected_reward(&self) -> Option<&Quantity> {
        self.accrued()?.total()
    }

    /// The same reward with its figure from each state.
    pub fn accrued(&self) -> Option<&Accrued> {
        self.rewards.first()
    }

    /// Every ending, reachable or not, in the order of their first states.
    pub fn endings(&self) -> &[Ending] {
        &self.endings
    }

    /// The likeliest ending outside the target, if the walk can reach one.
    pub fn trap(&self) -> Option<&Ending> {
        let traps =
            self.endings.iter().filter(|ending| !ending.is_target && !ending.probability.is_zero());
        traps.min_by(|a, b| b.probability.log10().total_cmp(&a.probability.log10()))
    }

    /// The figures of every state, if they were asked for.
    pub fn per_state(&self) -> Option<&PerState> {
        self.per_state.as_ref()
    }
}
