//! Queries about rewards.

use super::{Demand, EachState, Needs, Query, SPARSE_SOLVE};
use crate::analysis::{Accounting, Accrued, Problem};
use crate::chain::Reward;
use crate::error::Result;

/// What each of these rewards comes to until the target. Where that may be missed, it is infinite.
#[derive(Clone, Copy, Debug)]
pub struct UntilTarget<'a>(pub &'a [Reward]);

impl Needs for UntilTarget<'_> {
    fn demand(&self) -> Demand {
        rewards_demand(self.0)
    }
}

impl Query for UntilTarget<'_> {
    type Output = Vec<Accrued>;

    fn evaluate(&self, problem: &Problem) -> Result<Vec<Accrued>> {
        until_target(problem, self.0, false)
    }
}

impl Needs for EachState<UntilTarget<'_>> {
    fn demand(&self) -> Demand {
        self.0.demand().in_all_states()
    }
}

impl Query for EachState<UntilTarget<'_>> {
    type Output = Vec<Accrued>;

    fn evaluate(&self, problem: &Problem) -> Result<Vec<Accrued>> {
        until_target(problem, self.0.0, true)
    }
}

/// Gains and losses take a solve each.
pub(super) fn rewards_demand(rewards: &[Reward]) -> Demand {
    Demand::of(2 * SPARSE_SOLVE * rewards.len())
}

pub(super) fn until_target(
    problem: &Problem,
    rewards: &[Reward],
    all_states: bool,
) -> Result<Vec<Accrued>> {
    let accrued = factored!(problem, all_states, |factored| factored.rewards(rewards, all_states))?;
    if accrued.iter().any(|own| own.has_cancelled)
        && let Some(Ok(exact)) =
            problem.exact_if_cheap(all_states).map(|own| own.rewards(rewards, all_states))
    {
        return Ok(exact.iter().map(Accrued::to_rounded).collect());
    }
    Ok(accrued)
}

/// What each of these rewards comes to with a horizon or a discount. It needs no target.
///
/// Every state earns, absorbing ones too, unless the walk stops there: in a target that is named or
/// the model's own, or when avoided.
#[derive(Clone, Copy, Debug)]
pub struct Accrual<'a>(pub &'a [Reward], pub &'a Accounting);

impl Needs for Accrual<'_> {}

impl Query for Accrual<'_> {
    type Output = Vec<Accrued>;

    fn evaluate(&self, problem: &Problem) -> Result<Vec<Accrued>> {
        self.1.accrued(problem, self.0, false)
    }
}

impl Needs for EachState<Accrual<'_>> {}

impl Query for EachState<Accrual<'_>> {
    type Output = Vec<Accrued>;

    fn evaluate(&self, problem: &Problem) -> Result<Vec<Accrued>> {
        let Accrual(rewards, accounting) = self.0;
        accounting.accrued(problem, rewards, true)
    }
}
