//! `solve` for chances or rewards that change with time.

use super::earned::{Earned, Rewards};
use super::queries::Queries;
use super::tables::States;
use super::tails::Tails;
use super::{Findings, Solve};
use crate::analysis::{Accounting, Course};
use crate::error::{Error, Result};
use crate::format::CHANGES_WITH_TIME;
use crate::report::run::{Run, refuse};
use crate::report::walk::Walker;

impl Solve {
    pub(super) fn as_it_changes(
        &self,
        run: &mut Run,
        walker: &Walker,
        queries: Queries,
    ) -> Result<Findings> {
        let for_a_fixed_chain = [
            ("quantiles", !self.quantiles.is_empty()),
            ("matrix", self.matrix),
            ("fundamental", self.fundamental.is_some()),
            ("removal", self.removal),
        ];
        refuse(&for_a_fixed_chain, "a model that does not change with step")?;
        if self.horizon.is_none() && queries.rewards.is_some() {
            return Err(Error::invalid(
                "the model changes with step, so its reward needs a {horizon}",
            ));
        } else if self.horizon.is_none() && !queries.times.are_asked() {
            return Err(Error::invalid(CHANGES_WITH_TIME));
        }
        run.stage("following the walk");
        let Queries { question, rewards, times, .. } = queries;
        let chain_at =
            run.what_if.chain_at.as_deref().map(|chain_at| chain_at as &dyn Fn(usize) -> _);
        let found = times.along(&question, Course { chain_at, rewards_at: &|_| Ok(Vec::new()) })?;
        let accrued = rewards.as_ref().map(|Rewards { columns, rewards, convention }| {
            let course = Course { chain_at, rewards_at: &|step| columns.at(step, rewards) };
            let each: Vec<_> = convention.iter().flat_map(|own| own.accountings()).collect();
            Accounting::along(&each, &question, course, question.all_states)
        });
        let accrued = accrued.transpose()?.unwrap_or_default();
        let per_state =
            States::new(walker, None, rewards.as_ref().map(|own| (&own.columns, &accrued[..])));
        self.write_files(run, per_state.as_ref(), None)?;
        Ok(Findings {
            earned: rewards.map(|own| Earned::new(own, &accrued)).unwrap_or_default(),
            per_state,
            shows_states: self.output.is_none(),
            tails: Tails::new(run, walker, times, found),
            ..Findings::default()
        })
    }
}
