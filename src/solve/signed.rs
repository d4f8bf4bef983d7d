//! The two floats that a system's matrix is kept in.

use std::borrow::Cow;
use std::ops::{Add, Mul, Sub};

use super::fronts::Entry;
use super::matrix::Matrix;
use crate::number::Wide;

/// A double or a wide float. Unlike an elimination, a residual may subtract.
pub(super) trait Signed:
    Entry + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self>
{
    fn abs(self) -> Self;
    fn in_doubles(matrix: &Matrix<Self>) -> Cow<'_, Matrix<f64>>;
    fn in_wide(matrix: &Matrix<Self>) -> Cow<'_, Matrix<Wide>>;

    /// The vectors in one common unit, if no overflow can occur, and whatever underflows is
    /// negligible beside each entry of the first that is not zero.
    fn in_one_unit<const N: usize>(vectors: [&[Wide]; N]) -> Option<[Cow<'_, [Self]>; N]>;
}

impl Signed for f64 {
    #[inline]
    fn abs(self) -> Self {
        self.abs()
    }

    fn in_doubles(matrix: &Matrix<Self>) -> Cow<'_, Matrix<f64>> {
        Cow::Borrowed(matrix)
    }

    fn in_wide(matrix: &Matrix<Self>) -> Cow<'_, Matrix<Wide>> {
        Cow::Owned(matrix.map(|&p| p.into()))
    }

    fn in_one_unit<const N: usize>(vectors: [&[Wide]; N]) -> Option<[Cow<'_, [Self]>; N]> {
        let down = Wide::ONE / Wide::unit_of(vectors[0]);
        let scaled = vectors.map(|vector| vector.iter().map(|&x| (x * down).to_f64()).collect());
        let scaled: [Cow<[f64]>; N] = scaled;
        let is_seen = |(&scaled, x): (&f64, &Wide)| scaled >= 1e-100 || x.is_zero();
        let is_safe = scaled[0].iter().zip(vectors[0]).all(is_seen)
            && scaled.iter().all(|vector| vector.iter().all(|&x| x <= 1e100));
        is_safe.then_some(scaled)
    }
}

impl Signed for Wide {
    #[inline]
    fn abs(self) -> Self {
        self.abs()
    }

    fn in_doubles(matrix: &Matrix<Self>) -> Cow<'_, Matrix<f64>> {
        Cow::Owned(matrix.map(|p| p.to_f64()))
    }

    fn in_wide(matrix: &Matrix<Self>) -> Cow<'_, Matrix<Wide>> {
        Cow::Borrowed(matrix)
    }

    fn in_one_unit<const N: usize>(vectors: [&[Wide]; N]) -> Option<[Cow<'_, [Self]>; N]> {
        Some(vectors.map(Cow::Borrowed))
    }
}
