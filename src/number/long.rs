//! A non-negative float of any precision, for the few places where 53 bits are too few.

use std::cmp::Ordering;

use dashu_base::BitTest;
use dashu_int::UBig;

use super::{Fraction, Wide};

/// The exponent below which values are not kept apart.
const VANISHING: i64 = -(1 << 44);

/// The value `mantissa` · 2^`exponent`. An operation at `bits` of precision rounds down, by less
/// than 2^(1 − `bits`) of the result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Long {
    pub(super) mantissa: UBig,
    pub(super) exponent: i64,
}

impl Long {
    pub(crate) fn new(mantissa: UBig, exponent: i64) -> Self {
        Self { mantissa, exponent }
    }

    /// `top / bottom`.
    pub(crate) fn from_ratio(top: &UBig, bottom: &UBig, bits: usize) -> Self {
        let shift = bits + 1 + bottom.bit_len();
        Self::new((top << shift) / bottom, -(shift as i64)).cut_to(bits + 1)
    }

    /// 10^`power`, to more than 128 bits.
    pub(crate) fn power_of_ten(power: i64) -> Self {
        const BITS: usize = 200; // squaring can double the error 63 times
        let (one, ten) = (UBig::ONE, UBig::from(10u8));
        let mut base =
            if power < 0 { Self::from_ratio(&one, &ten, BITS) } else { Self::new(ten, 0) };
        let mut result = Self::new(one, 0);
        let mut rest = power.unsigned_abs();
        while rest > 0 {
            if rest % 2 == 1 {
                result = result.times(&base).cut_to(BITS);
            }
            base = base.times(&base).cut_to(BITS);
            rest /= 2;
        }
        result
    }

    /// The exact product.
    pub(crate) fn times(&self, other: &Self) -> Self {
        Self::new(&self.mantissa * &other.mantissa, self.exponent + other.exponent)
    }

    pub(super) fn over(&self, other: &Self, bits: usize) -> Self {
        let quotient = Self::from_ratio(&self.mantissa, &other.mantissa, bits);
        Self::new(quotient.mantissa, quotient.exponent + self.exponent - other.exponent)
    }

    pub(super) fn is_zero(&self) -> bool {
        self.mantissa.is_zero()
    }

    pub(super) fn to_fraction(&self) -> Fraction {
        let below = self.exponent.min(0);
        Fraction::from_parts(
            self.in_units_of(below).into(),
            UBig::ONE << below.unsigned_abs() as usize,
        )
    }

    /// The sum, within two roundings.
    pub(crate) fn sum(terms: impl Iterator<Item = Self>, bits: usize) -> Self {
        let terms: Vec<Self> = terms.filter(|term| !term.mantissa.is_zero()).collect();
        let top = terms.iter().map(|term| term.exponent + term.mantissa.bit_len() as i64).max();
        let unit = top.unwrap_or(0) - bits as i64 - 32;
        let sum = terms.iter().map(|term| term.in_units_of(unit)).sum();
        Self::new(sum, unit).rounded(bits)
    }

    /// One that is too small for its exponent is held at the least.
    pub(super) fn rounded(self, bits: usize) -> Self {
        Self::new(self.mantissa, self.exponent.max(2 * VANISHING)).cut_to(bits)
    }

    /// Whether the value is positive, but too small to tell from the least that can be held.
    pub(crate) fn has_vanished(&self) -> bool {
        self.exponent < VANISHING
    }

    pub(crate) fn is_at_least(&self, other: &Self) -> bool {
        let top =
            |x: &Self| (!x.mantissa.is_zero()).then(|| x.exponent + x.mantissa.bit_len() as i64);
        let unit = self.exponent.min(other.exponent);
        match top(self).cmp(&top(other)) {
            Ordering::Equal => self.in_units_of(unit) >= other.in_units_of(unit),
            order => order.is_gt(),
        }
    }

    pub(super) fn cut_to(self, bits: usize) -> Self {
        let excess = self.mantissa.bit_len().saturating_sub(bits);
        Self::new(self.mantissa >> excess, self.exponent + excess as i64)
    }

    /// ⌊self / 2^`exponent`⌋.
    pub(super) fn in_units_of(&self, exponent: i64) -> UBig {
        match self.exponent - exponent {
            up @ 0.. => &self.mantissa << up as usize,
            down => &self.mantissa >> down.unsigned_abs() as usize,
        }
    }

    /// The nearest integer.
    pub(crate) fn round(&self) -> UBig {
        (self.in_units_of(-1) + UBig::ONE) >> 1
    }

    pub(crate) fn to_wide(&self) -> Wide {
        Wide::from(&self.mantissa) * Wide::two_to(self.exponent)
    }
}
