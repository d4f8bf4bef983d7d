//! Queries about the walk to its target.

use super::reward::{rewards_demand, until_target};
use super::{Demand, EachState, Needs, Query, SPARSE_SOLVE};
use crate::analysis::{Answer, Figures, Fundamental, Problem, fundamental};
use crate::chain::Reward;
use crate::error::Result;
use crate::number::Quantity;

/// The expected steps to the target, or with rates the time. It is infinite if the target may be missed.
#[derive(Clone, Copy, Debug)]
pub struct Mean;

impl Needs for Mean {
    fn demand(&self) -> Demand {
        Demand::of(1)
    }
}

impl Query for Mean {
    type Output = Quantity;

    fn evaluate(&self, problem: &Problem) -> Result<Quantity> {
        match problem.absorbing()?.can_miss() {
            true => Ok(Quantity::INFINITE),
            false => factored!(problem, false, |factored| factored.mean()),
        }
    }
}

impl Needs for EachState<Mean> {
    fn demand(&self) -> Demand {
        self.0.demand().in_all_states()
    }
}

impl Query for EachState<Mean> {
    type Output = Figures;

    fn evaluate(&self, problem: &Problem) -> Result<Figures> {
        factored!(problem, true, |factored| factored.means(&all_states(problem)))
    }
}

/// The chance of ever reaching the target.
#[derive(Clone, Copy, Debug)]
pub struct Reach;

impl Needs for Reach {
    fn demand(&self) -> Demand {
        Demand::of(SPARSE_SOLVE)
    }
}

impl Query for Reach {
    type Output = Quantity;

    fn evaluate(&self, problem: &Problem) -> Result<Quantity> {
        let walk = problem.absorbing()?;
        match walk.can_hit() && walk.can_miss() {
            true => factored!(problem, false, |factored| factored.reach_probability()),
            false => Ok(problem.question.certain(walk.can_hit())),
        }
    }
}

impl Needs for EachState<Reach> {
    fn demand(&self) -> Demand {
        self.0.demand().in_all_states()
    }
}

impl Query for EachState<Reach> {
    type Output = Figures;

    fn evaluate(&self, problem: &Problem) -> Result<Figures> {
        factored!(problem, true, |factored| factored.reach_probabilities(&all_states(problem)))
    }
}

fn all_states(problem: &Problem) -> Vec<usize> {
    (0..problem.question.chain.state_count()).collect()
}

/// (I − P)⁻¹ over all transient states, of which there may be 5,000, or 400 for an exact answer.
#[derive(Clone, Copy, Debug)]
pub struct FundamentalMatrix;

impl Needs for FundamentalMatrix {
    fn demand(&self) -> Demand {
        Demand { solves_a_state: SPARSE_SOLVE, ..Demand::default() }.in_all_states()
    }
}

impl Query for FundamentalMatrix {
    type Output = Fundamental;

    fn evaluate(&self, problem: &Problem) -> Result<Fundamental> {
        fundamental::check_size(problem.absorbing()?, problem.question.is_exact)?;
        factored!(problem, true, |factored| factored.fundamental())
    }
}

/// The longest mean time from any state of the system.
pub(crate) struct Slowest;

impl Needs for Slowest {}

impl Query for Slowest {
    type Output = Quantity;

    fn evaluate(&self, problem: &Problem) -> Result<Quantity> {
        factored!(problem, false, |factored| factored.slowest())
    }
}

/// The usual figures together, since the mean and the variance are found side by side.
pub(crate) struct Summary<'a> {
    pub(crate) rewards: &'a [Reward],
    pub(crate) all_states: bool,
}

impl Needs for Summary<'_> {
    fn demand(&self) -> Demand {
        let moments = Demand { solves_with_endings: SPARSE_SOLVE, ..Demand::of(2) };
        let table = Demand { solves_an_ending: SPARSE_SOLVE, ..Demand::of(2 * SPARSE_SOLVE) };
        let table = self.all_states.then(|| table.in_all_states());
        [moments, rewards_demand(self.rewards)].into_iter().chain(table).sum()
    }
}

impl Query for Summary<'_> {
    type Output = Answer;

    fn evaluate(&self, problem: &Problem) -> Result<Answer> {
        let mut answer =
            factored!(problem, self.all_states, |factored| factored.answer(self.all_states))?;
        if answer.has_cancelled
            && let Some(Ok(exact)) =
                problem.exact_if_cheap(self.all_states).map(|own| own.answer(false))
        {
            answer.variance = exact.variance().map(Quantity::to_rounded);
        }
        answer.rewards = until_target(problem, self.rewards, self.all_states)?;
        Ok(answer)
    }
}
