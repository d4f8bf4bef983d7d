//! A long float that knows its precision, so that elimination can run on it.

use dashu_base::UnsignedAbs;
use dashu_int::UBig;

use super::{Fraction, Long, Scalar};

/// It is never negative. A result has the bits of its longer operand.
#[derive(Clone, Debug)]
pub(crate) struct Precise {
    value: Long,
    bits: usize,
}

impl Precise {
    pub(crate) fn new(value: &Fraction, bits: usize) -> Self {
        Self {
            value: Long::from_ratio(&value.numerator().unsigned_abs(), value.denominator(), bits),
            bits,
        }
    }

    pub(crate) fn to_fraction(&self) -> Fraction {
        self.value.to_fraction()
    }
}

impl Scalar for Precise {
    fn zero() -> Self {
        Self { value: Long::default(), bits: 1 }
    }

    fn one() -> Self {
        Self { value: Long::new(UBig::ONE, 0), bits: 1 }
    }

    fn is_zero(&self) -> bool {
        self.value.is_zero()
    }

    fn increase(&mut self, other: &Self) {
        self.bits = self.bits.max(other.bits);
        self.value = Long::sum(
            [std::mem::take(&mut self.value), other.value.clone()].into_iter(),
            self.bits,
        );
    }

    fn times(&self, other: &Self) -> Self {
        let bits = self.bits.max(other.bits);
        Self { value: self.value.times(&other.value).cut_to(bits), bits }
    }

    fn over(&self, other: &Self) -> Self {
        let bits = self.bits.max(other.bits);
        Self { value: self.value.over(&other.value, bits), bits }
    }
}
