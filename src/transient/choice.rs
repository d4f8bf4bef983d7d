//! The one chooser: which method answers a question about a time.
//!
//! The direct methods have costs that are known beforehand, so the cheapest is planned. Unless that
//! is brief, a share of its work first goes to a shortcut, whose cost only shows as it runs: the
//! geometric tail for a vector, and a [race](super::race) for a chance of arriving. Without any plan,
//! the shortcut gets all the work. A quantile has no time to plan for, and always takes a race.

use dashu_base::UnsignedAbs;

use super::direct::Direct;
use super::evolution::{Evolution, Rows, Spans, one_by_one};
use super::limits::{
    BRIEF_STEPS, BRIEF_WORK, LOOSEST_SQUARING, MOST_EXACT_WORK, MOST_LONG_WORK, MOST_SQUARING,
    MOST_STEPPING, MOST_STEPS, MOST_WORK, PRICE_OF_LOOSENESS, PRICE_OF_TIGHTNESS,
    SHARE_FOR_THE_TAIL, SMALL_CHAIN, TIGHT, WORK_BEFORE_LONG_FLOATS,
};
use crate::error::{Error, Result};
use crate::number::Quantity;

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub(super) method: Direct,
    /// In multiplications.
    pub(super) work: f64,
    /// Whether it is so little that no shortcut could save much.
    is_brief: bool,
}

/// The work that a shortcut may take before the `plan` is carried out.
pub(super) fn shortcut_work(plan: Option<Plan>, share: f64) -> Option<f64> {
    plan.map_or(Some(MOST_WORK), |plan| (!plan.is_brief).then_some(plan.work * share))
}

/// The work that a race for a quantile gets before long floats take over, if they can.
pub(super) fn work_before_long_floats(states: usize) -> Option<f64> {
    (states <= SMALL_CHAIN).then_some(WORK_BEFORE_LONG_FLOATS)
}

impl Evolution<'_> {
    /// Each state's figure at the end of each span: in fractions if `is_exact` and the chain has no
    /// rates. `None` if that is past the limit of work.
    pub(crate) fn follow(&self, spans: &Spans, is_exact: bool) -> Result<Option<Rows>> {
        let mut rows = match is_exact && self.uniformized.rate.is_none() {
            true => Some(self.in_exact_steps(spans)?),
            false => self.in_floating_point(spans)?,
        };
        for row in rows.iter_mut().flatten() {
            row.truncate(self.size());
            self.mark_certain(row);
        }
        Ok(rows)
    }

    fn in_exact_steps(&self, spans: &Spans) -> Result<Rows> {
        let mut exact = self.exact(MOST_EXACT_WORK)?;
        let mut rows = Rows::new();
        for span in one_by_one(spans) {
            exact.advance(&span.floor().unsigned_abs())?;
            rows.push(exact.fractions().map(Quantity::exact).collect());
        }
        Ok(rows)
    }

    fn in_floating_point(&self, spans: &Spans) -> Result<Option<Rows>> {
        let mut late = Rows::new();
        if let Some(work) = shortcut_work(self.plan(spans), SHARE_FOR_THE_TAIL) {
            late = self.late(spans, work).unwrap_or_default();
            self.host.check_cancelled()?;
        }
        let mut early = spans.to_vec();
        let mut left = one_by_one(spans).count() - late.len();
        for (_, repeats) in &mut early {
            *repeats = left.min(*repeats);
            left -= *repeats;
        }
        early.retain(|&(_, repeats)| repeats > 0);
        let Some(plan) = self.plan(&early) else { return Ok(None) };
        let vectors = self.run(plan.method, &early, false)?;
        Ok(Some(vectors.into_iter().map(|vector| vector.into_quantities()).chain(late).collect()))
    }

    /// The direct method with the least price, which is its work and what its bound is worth. `None`
    /// if each is past its limit.
    pub(super) fn plan(&self, spans: &Spans) -> Option<Plan> {
        let methods = [Direct::LongFloats, Direct::Stepping, Direct::Squaring].into_iter();
        let priced = methods.filter_map(|method| Some((method, self.price(method, spans)?)));
        let (method, price) = priced.min_by(|one, other| one.1.total_cmp(&other.1))?;
        let is_brief = price <= (BRIEF_STEPS * self.step_work()).max(BRIEF_WORK);
        Some(Plan { method, work: self.work(method, spans), is_brief })
    }

    fn price(&self, method: Direct, spans: &Spans) -> Option<f64> {
        let work = self.work(method, spans);
        match method {
            Direct::LongFloats if work <= PRICE_OF_TIGHTNESS => Some(0.0),
            Direct::LongFloats => (work <= MOST_LONG_WORK).then_some(work),
            Direct::Stepping => {
                (work <= MOST_STEPPING && self.steps(spans) <= MOST_STEPS).then_some(work)
            }
            Direct::Squaring => {
                let error = self.squaring_error(spans);
                let surcharge = if error > TIGHT { PRICE_OF_LOOSENESS } else { 0.0 };
                (work <= MOST_SQUARING && error < LOOSEST_SQUARING).then_some(work + surcharge)
            }
        }
    }
}

pub(crate) fn too_long() -> Error {
    Error::limit(format!(
        "to follow so large a chain for so long is past the limit of {MOST_STEPPING:e} operations or \
         {MOST_STEPS:e} steps, and it does not settle sooner; ask about a shorter time"
    ))
}
