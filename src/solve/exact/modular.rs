//! Arithmetic modulo one word-sized prime.

use dashu_base::Sign;
use dashu_int::{IBig, UBig};

use crate::number::Scalar;

/// 2⁶² − `GAP` is prime, and so close to a power of two that reducing needs no division.
const GAP: u64 = 57;
const BITS: u32 = 62;
pub(super) const PRIME: u64 = (1 << BITS) - GAP;

/// A number below [`PRIME`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Residue(pub(super) u64);

impl Residue {
    pub(super) fn of_natural(value: &UBig) -> Self {
        Self(value % PRIME)
    }

    pub(super) fn of_integer(value: &IBig) -> Self {
        let (sign, magnitude) = value.clone().into_parts();
        let Self(rest) = Self::of_natural(&magnitude);
        Self::reduced(if sign == Sign::Negative { PRIME - rest } else { rest })
    }

    /// From a number below 2 · [`PRIME`].
    #[inline]
    fn reduced(value: u64) -> Self {
        Self(value.min(value.wrapping_sub(PRIME)))
    }
}

impl Scalar for Residue {
    fn zero() -> Self {
        Self(0)
    }

    fn one() -> Self {
        Self(1)
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.0 == 0
    }

    #[inline]
    fn increase(&mut self, other: &Self) {
        *self = Self::reduced(self.0 + other.0);
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        // high · 2⁶² + low ≡ high · GAP + low
        let fold =
            |x: u128| u128::from((x >> BITS) as u64) * u128::from(GAP) + (x & ((1 << BITS) - 1));
        Self::reduced(fold(fold(u128::from(self.0) * u128::from(other.0))) as u64)
    }

    /// By Fermat, 1/x = x^(p − 2). Dividing by zero gives zero.
    fn over(&self, other: &Self) -> Self {
        let (mut result, mut square) = (*self, *other);
        for bit in 0..BITS {
            if (PRIME - 2) >> bit & 1 == 1 {
                result = result.times(&square);
            }
            square = square.times(&square);
        }
        result
    }
}
