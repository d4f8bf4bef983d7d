//! Searching a distribution for the least time by which a share has arrived.

use dashu_int::UBig;

use super::interval::Interval;
use super::limits::{MOST_TIME_BITS, NARROW_BITS, PLATEAU_STEPS, QUANTILE_BITS, SHORT_TIE};
use super::phase_type::CdfBounds;
use crate::number::{Quantity, UNIT_ROUNDOFF, Wide};

/// A share q, both as itself and as what is left of the walks that ever arrive.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) cdf: Interval,
    pub(super) survival: Interval,
}

impl Goal {
    fn is_sure(self, at: CdfBounds) -> bool {
        at.cdf.low >= self.cdf.high || at.survival.high <= self.survival.low
    }

    fn is_possible(self, at: CdfBounds) -> bool {
        at.cdf.high >= self.cdf.low && at.survival.low <= self.survival.high
    }

    /// By the middles of whichever side is the more certain.
    fn is_likely(self, at: CdfBounds) -> bool {
        match at.cdf.width() + self.cdf.width() <= at.survival.width() + self.survival.width() {
            true => at.cdf.middle() >= self.cdf.middle(),
            false => at.survival.middle() <= self.survival.middle(),
        }
    }

    /// The first few times at which the share may have arrived, if rounding still hides at their
    /// end whether it has. The outer `None` is for a method that cannot tell yet.
    pub(super) fn plateau(
        self,
        mut read: impl FnMut(&UBig) -> Option<CdfBounds>,
    ) -> Option<Option<Bracket>> {
        let (earliest, _) = first_reading(&mut read, |at| self.is_possible(at))?;
        let latest = &earliest + PLATEAU_STEPS;
        let is_hidden = !self.is_sure(read(&latest)?);
        Some(is_hidden.then(|| Bracket::between(earliest, latest)))
    }
}

/// The quantile lies from `earliest` to `latest`.
pub(super) struct Bracket {
    pub(super) earliest: UBig,
    likeliest: UBig,
    pub(super) latest: UBig,
}

impl Bracket {
    pub(super) fn search(
        goal: Goal,
        mut read: impl FnMut(&UBig) -> Option<CdfBounds>,
    ) -> Option<Self> {
        let (_, latest) = first_reading(&mut read, |at| goal.is_sure(at))?;
        let (earliest, _) = first_reading(&mut read, |at| goal.is_possible(at))?;
        let likeliest = first_reading(&mut read, |at| goal.is_likely(at))
            .map_or(latest.clone(), |(_, time)| time);
        Some(Self {
            likeliest: likeliest.min(latest.clone()).max(earliest.clone()),
            earliest,
            latest,
        })
    }

    pub(super) fn between(earliest: UBig, latest: UBig) -> Self {
        Self { likeliest: earliest.clone(), earliest, latest }
    }

    pub(super) fn at(time: UBig) -> Self {
        Self::between(time.clone(), time)
    }

    /// More work or more bits cannot break a tie, but exact arithmetic can if the time is short.
    pub(super) fn is_tie(&self) -> bool {
        self.latest <= &self.earliest + UBig::ONE || self.latest < UBig::from(SHORT_TIE)
    }

    /// Whether it is settled to the step, or to nine digits where doubles have no whole numbers.
    pub(super) fn is_narrow(&self) -> bool {
        let Self { earliest, latest, .. } = self;
        earliest == latest
            || ((latest - earliest) << NARROW_BITS < *earliest && *earliest > UBig::ONE << 53)
    }

    pub(super) fn to_quantity(&self) -> Quantity {
        let value = Wide::from(&self.likeliest);
        let furthest = (&self.latest - &self.likeliest).max(&self.likeliest - &self.earliest);
        let rounding = if value.to_f64() < 2f64.powi(53) { 0.0 } else { UNIT_ROUNDOFF };
        let bound = match self.earliest.is_zero() {
            true if furthest.is_zero() => 0.0,
            true => f64::INFINITY,
            false => {
                Wide::from_ratio(&furthest, &self.earliest).to_f64() * (1.0 + 4.0 * UNIT_ROUNDOFF)
            }
        };
        Quantity::rounded(value, bound + rounding)
    }
}

/// The one search for a time. It narrows the first time that `is_late` down to a range, whose ends
/// agree in so many significant `bits`. `None` if no time is late.
pub(super) fn first_time(
    bits: usize,
    mut is_late: impl FnMut(&UBig) -> bool,
) -> Option<(UBig, UBig)> {
    // First its length in bits, by doubling and then by bisection.
    let mut fewest = 0;
    let mut most = 1;
    while !is_late(&least_of_length(most)) {
        fewest = most + 1;
        most = Some(2 * most).filter(|&length| length <= MOST_TIME_BITS)?;
    }
    while fewest < most {
        let middle = (fewest + most) / 2;
        if is_late(&least_of_length(middle)) { most = middle } else { fewest = middle + 1 }
    }
    if most == 0 {
        return Some((UBig::ZERO, UBig::ZERO));
    }
    // Then its bits, from the highest.
    let mut early = least_of_length(most - 1);
    let mut late = least_of_length(most);
    for bit in (most.saturating_sub(bits + 2)..most.saturating_sub(2)).rev() {
        let middle = &early + (UBig::ONE << bit);
        if is_late(&middle) { late = middle } else { early = middle }
    }
    Some((early + UBig::ONE, late))
}

fn least_of_length(bits: usize) -> UBig {
    (UBig::ONE << bits) >> 1
}

/// The same for a method in doubles. A time that it cannot read yet counts as late, so the result
/// is checked at the end.
fn first_reading(
    read: &mut impl FnMut(&UBig) -> Option<CdfBounds>,
    test: impl Fn(CdfBounds) -> bool,
) -> Option<(UBig, UBig)> {
    let (first, last) = first_time(QUANTILE_BITS, |time| read(time).is_none_or(&test))?;
    read(&last).is_some_and(test).then_some((first, last))
}
