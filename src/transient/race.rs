//! No one method suits every chain, so four run side by side with growing budgets until one can
//! vouch for the figure: stepping forwards, stepping backwards, squaring the matrix, and long
//! strides.

use dashu_int::UBig;

use super::far_survival::far_survival;
use super::interval::Interval;
use super::limits::{
    BUDGET_GROWTH, FIRST_BUDGET, GOOD_AT_LAST, GOOD_SQUARING, GOOD_STEPPING,
    GOOD_STEPPING_PER_ENTRY, GOOD_SURVIVAL, LOOSEST, MOST_WORK, SMALL_CHAIN, WORK_FOR_SURVIVAL,
};
use super::phase_type::{CdfMethod, PhaseType};
use super::reachable::{Extent, Reachable};
use super::shift_invert::ShiftInvert;
use super::squaring::Squaring;
use super::stepping::Stepping;
use super::uniformized::Count;
use crate::error::{Error, Result};
use crate::number::{Fraction, Quantity, Wide};
use crate::parallel;
use crate::solve::{FirstPassage, Side};

pub(super) struct Race<'a> {
    pub(super) phase_type: PhaseType<'a>,
    /// Each method, with the bound at which its figure is taken without waiting for another's.
    pub(super) methods: [(Box<dyn CdfMethod + Send + Sync>, f64); 4],
    /// What each method may have spent so far.
    budget: f64,
}

impl<'a> Race<'a> {
    pub(super) fn new(passage: &'a FirstPassage<'a>) -> Result<Self> {
        let phase_type = PhaseType::new(passage)?;
        let tight =
            GOOD_STEPPING.max(GOOD_STEPPING_PER_ENTRY * phase_type.moves.entry_count() as f64);
        let methods: [(Box<dyn CdfMethod + Send + Sync>, f64); 4] = [
            (Box::new(Stepping::new(&phase_type, Side::Forward)), tight),
            (Box::new(Stepping::new(&phase_type, Side::Backward)), tight),
            (Box::new(Squaring::new(&phase_type)), GOOD_SQUARING),
            (Box::new(ShiftInvert::default()), LOOSEST),
        ];
        Ok(Self { phase_type, methods, budget: 0.0 })
    }

    pub(super) fn within(&mut self, time: &Fraction, most_work: f64) -> Result<Quantity> {
        let count = self.phase_type.uniformized.count(time);
        self.best(most_work, |phase_type, method| Some(rated(method.read(phase_type, &count)?.cdf)))
    }

    /// The best of the complement of `within`, a survival that is soon found, and one from far strides.
    pub(super) fn beyond(&mut self, time: &Fraction, within: &Quantity) -> Result<Quantity> {
        let missed = self.phase_type.never()?;
        let count = self.phase_type.uniformized.count(time);
        let most_work = (self.budget + WORK_FOR_SURVIVAL).min(MOST_WORK / 2.0);
        let found = self.best(most_work, |phase_type, method| {
            Some(rated(method.read(phase_type, &count)?.survival + missed))
        });
        self.phase_type.passage.host().check_cancelled()?;
        let difference = Interval::ONE.minus(Interval::of(within)).to_quantity();
        let mut best = found.into_iter().fold(difference, Quantity::or_tighter);
        if best.error_bound() > GOOD_SURVIVAL {
            let far = self.far_survival(&count).unwrap_or_default();
            self.phase_type.passage.host().check_cancelled()?;
            best = far
                .map(|survival| rated(survival + missed).1)
                .into_iter()
                .fold(best, Quantity::or_tighter);
        }
        Ok(best)
    }

    fn far_survival(&mut self, count: &Count) -> Result<Option<Interval>> {
        let Self { phase_type, methods: [.., (strides, _)], .. } = self;
        while strides.advance(phase_type, MOST_WORK)? {}
        match strides.landmarks() {
            [] => Ok(None),
            landmarks => far_survival(phase_type, landmarks, count),
        }
    }

    pub(super) fn roughly_within(&mut self, time: &Fraction) -> Result<Quantity> {
        let count = self.phase_type.uniformized.count(time);
        self.best(MOST_WORK, |phase_type, method| {
            let cdf = method.read(phase_type, &count)?.cdf;
            Some(((cdf.width() / phase_type.ever.high).to_f64(), cdf.to_quantity()))
        })
    }

    /// The first figure whose bound meets its method's threshold. `attempt` gives a bound and a figure.
    /// Once the work is spent, it is the best figure within `LOOSEST`, or an error if there is none.
    pub(super) fn best<R>(
        &mut self,
        most_work: f64,
        attempt: impl Fn(&PhaseType, &mut dyn CdfMethod) -> Option<(f64, R)>,
    ) -> Result<R> {
        let mut best: Option<(f64, R)> = None;
        let mut is_pause = false;
        loop {
            let at_last =
                if self.budget >= self.phase_type.head_start() { GOOD_AT_LAST } else { 0.0 };
            for (method, good) in &mut self.methods {
                match attempt(&self.phase_type, &mut **method) {
                    Some((bound, figure)) if bound <= good.max(at_last) => return Ok(figure),
                    Some(found) if best.as_ref().is_none_or(|best| found.0 < best.0) => {
                        best = Some(found)
                    }
                    _ => {}
                }
            }
            self.phase_type.passage.host().check_cancelled()?;
            if self.budget >= most_work && !is_pause {
                let best = best.filter(|best| best.0 <= LOOSEST);
                return best
                    .map(|best| best.1)
                    .ok_or_else(|| cannot_vouch(self.phase_type.system.size()));
            }
            if !is_pause {
                self.budget = (BUDGET_GROWTH * self.budget).clamp(FIRST_BUDGET, MOST_WORK);
            }
            // Strides are dear and their bound is loose, so they join only a race to the limit.
            let runners = self.methods.len() - usize::from(most_work < MOST_WORK);
            let outcomes = parallel::map(&mut self.methods[..runners], |(method, _)| {
                method.advance(&self.phase_type, self.budget)
            });
            is_pause = outcomes.into_iter().collect::<Result<Vec<_>>>()?.contains(&true);
        }
    }

    pub(super) fn exactly_within(&self, time: &UBig, most_work: f64) -> Result<Fraction> {
        let walk = self.phase_type.walk();
        let host = self.phase_type.passage.host();
        let reachable = Reachable::new(walk, Extent::By(&time.clone().into()), host);
        let mut exact = reachable.cohort().exact(most_work)?;
        exact.advance(time)?;
        Ok(exact.sum(reachable.places_where(|state| walk.is_target(state))))
    }
}

/// The chance's relative error bound and the chance itself, as `best` takes them.
fn rated(Interval { low, high }: Interval) -> (f64, Quantity) {
    let chance = Interval { low, high: high.min(Wide::ONE) }.to_quantity();
    (chance.error_bound(), chance)
}

pub(super) fn cannot_vouch(states: usize) -> Error {
    let cause = match states {
        ..=SMALL_CHAIN => {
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
