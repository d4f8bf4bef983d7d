//! Fractions that carry a derivative.

use crate::number::{Fraction, Scalar};

/// `value` + `slope` · ε, where ε² = 0.
#[derive(Clone, Debug)]
pub(super) struct Dual {
    pub(super) value: Fraction,
    pub(super) slope: Fraction,
}

impl Dual {
    pub(super) fn constant(value: &Fraction) -> Self {
        Self { value: value.clone(), slope: Fraction::ZERO }
    }
}

impl Scalar for Dual {
    fn zero() -> Self {
        Self::constant(&Fraction::ZERO)
    }

    fn one() -> Self {
        Self::constant(&Fraction::ONE)
    }

    fn is_zero(&self) -> bool {
        self.value.is_zero() && self.slope.is_zero()
    }

    fn increase(&mut self, other: &Self) {
        self.value.increase(&other.value);
        self.slope.increase(&other.slope);
    }

    fn times(&self, other: &Self) -> Self {
        let mut slope = self.value.times(&other.slope);
        slope.increase(&self.slope.times(&other.value));
        Self { value: self.value.times(&other.value), slope }
    }

    fn over(&self, other: &Self) -> Self {
        let value = &self.value / &other.value;
        Self { slope: (&self.slope - &value * &other.slope) / &other.value, value }
    }
}
