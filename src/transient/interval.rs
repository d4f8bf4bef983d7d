//! Interval arithmetic on non-negative numbers.

use std::iter::Sum;
use std::ops::{Add, Mul};

use crate::number::{Quantity, UNIT_ROUNDOFF, Wide};

/// Two numbers with the truth between them. Every operation rounds outwards.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub(super) low: Wide,
    pub(super) high: Wide,
}

impl Interval {
    pub(super) const ZERO: Self = Self::exactly(Wide::ZERO);
    pub(super) const ONE: Self = Self::exactly(Wide::ONE);

    pub(super) const fn exactly(value: Wide) -> Self {
        Self { low: value, high: value }
    }

    pub(super) fn up_to(high: Wide) -> Self {
        Self { low: Wide::ZERO, high }
    }

    /// With each end moved out by a small relative `bound`.
    pub(super) fn widened(self, bound: f64) -> Self {
        let margin = bound / (1.0 - bound.min(0.5)) + 3.0 * UNIT_ROUNDOFF;
        Self { low: self.low * (1.0 - margin).max(0.0), high: self.high * (1.0 + margin) }
    }

    pub(super) fn around(value: Wide, bound: f64) -> Self {
        Self::exactly(value).widened(bound)
    }

    pub(super) fn of(quantity: &Quantity) -> Self {
        Self::around(quantity.to_wide().unwrap_or(Wide::ZERO), quantity.error_bound())
    }

    pub(super) fn give_or_take(self, radius: Wide) -> Self {
        self.minus(Self::up_to(radius)) + Self::up_to(radius)
    }

    /// The difference, which is known not to be negative.
    pub(super) fn minus(self, other: Self) -> Self {
        let (low, high) = (self.low - other.high, self.high - other.low);
        Self { low: low.max(Wide::ZERO), high: high.max(Wide::ZERO) }.widened(0.0)
    }

    pub(super) fn middle(self) -> Wide {
        (self.low + self.high) * 0.5
    }

    pub(super) fn width(self) -> Wide {
        self.high - self.low
    }

    /// If the range reaches down to zero, the best that can be said is 0 with an error of 100%.
    pub(super) fn to_quantity(self) -> Quantity {
        let value = if self.low.is_zero() { Wide::ZERO } else { self.middle() };
        Quantity::within(value, (self.high - value).max(value - self.low))
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }.widened(0.0)
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { low: self.low * other.low, high: self.high * other.high }.widened(0.0)
    }
}

impl Sum for Interval {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn between(low: f64, high: f64) -> Interval {
        Interval { low: low.into(), high: high.into() }
    }

    #[track_caller]
    fn assert_just_holds(found: Interval, [low, high]: [f64; 2]) {
        let (below, above) = (low - found.low.to_f64(), found.high.to_f64() - high);
        assert!(
            (low == 0.0 || below > 0.0) && above > 0.0 && below.max(above) < 1e-13,
            "{found:?}"
        );
    }

    #[test]
    fn every_operation_rounds_outwards() {
        let (a, b) = (between(2.0, 3.0), between(0.5, 2.5));
        assert_just_holds(a + b, [2.5, 5.5]);
        assert_just_holds(a * b, [1.0, 7.5]);
        assert_just_holds(a.minus(b), [0.0, 2.5]);
        assert_just_holds(a.give_or_take(0.5.into()), [1.5, 3.5]);
        // A value that is a fifth below the truth is a quarter of itself away from it.
        assert_just_holds(Interval::around(4.0.into(), 0.2), [3.0, 5.0]);
    }

    #[test]
    fn a_figure_is_the_middle_unless_it_may_be_zero() {
        let figure = between(2.0, 3.0).to_quantity();
        assert!(figure.to_f64() == 2.5 && (0.25..0.250_001).contains(&figure.error_bound()));
        let figure = between(0.0, 3.0).to_quantity();
        assert_eq!((figure.to_f64(), figure.error_bound()), (0.0, 1.0));
    }
}
