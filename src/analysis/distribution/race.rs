//! No one method suits every chain, so four run side by side with growing budgets until one can
//! vouch for the figure: stepping forwards, stepping backwards, squaring the matrix, and long
//! strides.

use std::sync::Arc;

use dashu_int::UBig;
use rayon::prelude::*;

use super::interval::Interval;
use super::phase_type::{Curve, PhaseType};
use super::shift_invert::ShiftInvert;
use super::squaring::Squaring;
use super::transient::Transient;
use crate::analysis::evolution::{MOST_WORK, Reach, Reachable};
use crate::analysis::{Problem, Question, sum};
use crate::error::{Error, Result};
use crate::number::{Fraction, Quantity, Wide};
use crate::solve::Side;

/// What each method may spend in the first round, and the factor on that from round to round.
const FIRST_BUDGET: f64 = 1e5;
const GROWTH: f64 = 1.15;
/// A chain of up to this many states can turn to long floats.
pub(super) const SMALL: usize = 24;
/// What may be spent on the chance of not having arrived, beyond what its complement took.
const SOME_WORK: f64 = 2e8;
/// With a looser bound than this, a figure is not given at all.
const LOOSEST: f64 = 1e-4;

pub(super) struct Race<'a> {
    pub(super) phase_type: PhaseType<'a>,
    pub(super) soonest: Option<u32>,
    /// Each method, with the bound at which its figure is taken without waiting for another's.
    pub(super) curves: [(Box<dyn Curve + Send + Sync>, f64); 4],
    /// What each method may have spent so far.
    budget: f64,
}

impl<'a> Race<'a> {
    pub(super) fn new(problem: Arc<Problem<'a>>) -> Result<Self> {
        let phase_type = PhaseType::new(problem, |class| class.can_hit)?;
        let tight = 1e-8f64.max(1e-13 * phase_type.moves.entry_count() as f64);
        let curves: [(Box<dyn Curve + Send + Sync>, f64); 4] = [
            (Box::new(Transient::new(&phase_type, Side::Transposed)), tight),
            (Box::new(Transient::new(&phase_type, Side::Direct)), tight),
            (Box::new(Squaring::default()), 1e-6),
            (Box::new(ShiftInvert::default()), LOOSEST),
        ];
        Ok(Self { soonest: phase_type.soonest(), phase_type, curves, budget: 0.0 })
    }

    pub(super) fn question(&self) -> &Question<'a> {
        &self.phase_type.problem.question
    }

    pub(super) fn within(&mut self, time: &Fraction, most_work: f64) -> Result<Quantity> {
        let count = self.phase_type.stepped.count(time);
        self.best(most_work, |phase_type, curve| Some(rated(curve.read(phase_type, &count)?.cdf)))
    }

    /// From the survival if that is soon found, and else as the complement of `within`.
    pub(super) fn beyond(&mut self, time: &Fraction, within: &Quantity) -> Result<Quantity> {
        let mut missed = Interval::ZERO;
        if self.phase_type.walk().can_miss() {
            let answer = self.phase_type.problem.in_floating_point()?;
            let traps = answer.endings().iter().filter(|ending| !ending.is_target);
            missed = Interval::of(&sum(traps.map(|trap| &trap.probability)));
        }
        let (count, most_work) = (self.phase_type.stepped.count(time), self.budget + SOME_WORK);
        let found = self.best(most_work.min(MOST_WORK), |phase_type, curve| {
            Some(rated(curve.read(phase_type, &count)?.survival + missed))
        });
        self.question().host.go_on()?;
        let difference = Interval::ONE.minus(Interval::of(within)).to_quantity();
        Ok(found
            .ok()
            .filter(|found| found.error_bound() < difference.error_bound())
            .unwrap_or(difference))
    }

    pub(super) fn roughly_within(&mut self, time: &Fraction) -> Result<Quantity> {
        let count = self.phase_type.stepped.count(time);
        self.best(MOST_WORK, |phase_type, curve| {
            let cdf = curve.read(phase_type, &count)?.cdf;
            Some(((cdf.width() / phase_type.ever.high).to_f64(), cdf.to_quantity()))
        })
    }

    /// The first figure that is as good as the solver's own, or else the best there is.
    pub(super) fn best<R>(
        &mut self,
        most_work: f64,
        attempt: impl Fn(&PhaseType, &mut dyn Curve) -> Option<(f64, R)>,
    ) -> Result<R> {
        let (mut best, mut is_pause): (Option<(f64, R)>, _) = (None, false);
        loop {
            for (curve, good) in &mut self.curves {
                match attempt(&self.phase_type, &mut **curve) {
                    Some((bound, figure)) if bound <= *good => return Ok(figure),
                    Some(found) if best.as_ref().is_none_or(|best| found.0 < best.0) => {
                        best = Some(found)
                    }
                    _ => {}
                }
            }
            self.question().host.go_on()?;
            if self.budget >= most_work && !is_pause {
                let best = best.filter(|best| best.0 <= LOOSEST);
                return best
                    .map(|best| best.1)
                    .ok_or_else(|| cannot_vouch(self.phase_type.system.size()));
            }
            if !is_pause {
                self.budget = (GROWTH * self.budget).clamp(FIRST_BUDGET, MOST_WORK);
            }
            // Strides are dear and their bound is loose, so they join only a race to the limit.
            let runners = self.curves.len() - usize::from(most_work < MOST_WORK);
            let curves = self.curves[..runners].par_iter_mut().with_max_len(1);
            let outcomes: Vec<_> =
                curves.map(|(curve, _)| curve.advance(&self.phase_type, self.budget)).collect();
            is_pause = outcomes.into_iter().collect::<Result<Vec<_>>>()?.contains(&true);
        }
    }

    pub(super) fn exactly_within(&self, time: &UBig, most_work: f64) -> Result<Fraction> {
        let reachable = Reachable::new(self.question(), Reach::By(&time.clone().into()))?;
        let mut exact = reachable.cohort().exact(most_work)?;
        exact.advance(time)?;
        Ok(exact.sum(self.targets_in(&reachable)))
    }

    pub(super) fn targets_in(&self, Reachable { states, .. }: &Reachable) -> Vec<usize> {
        (0..states.len()).filter(|&at| self.phase_type.walk().is_target(states[at])).collect()
    }
}

/// A chance after its bound.
fn rated(Interval { low, high }: Interval) -> (f64, Quantity) {
    let chance = Interval { low, high: high.min(Wide::ONE) }.to_quantity();
    (chance.error_bound(), chance)
}

pub(super) fn cannot_vouch(states: usize) -> Error {
    let cause = match states {
        ..=SMALL => {
            "since the times in question have thousands of digits; ask about an earlier time"
        }
        _ => {
            "as happens if a large chain is slow to forget its start, or if the chance hardly moves \
             near a quantile; ask about fewer steps, another share, or the mean alone"
        }
    };
    Error::limit(format!(
        "no method can vouch for this figure within the limit of {MOST_WORK:e} operations, {cause}"
    ))
}
