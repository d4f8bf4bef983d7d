//! The two floats that a system's matrix is kept in.

use std::borrow::Cow;
use std::ops::{Add, Mul, Sub};

use super::fronts::Entry;
use super::matrix::Matrix;
use crate::number::Wide;
use crate::parallel;

/// A double or a wide float. Unlike an elimination, a residual may subtract.
pub(super) trait Signed:
    Entry + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self> + 'static
{
    fn abs(self) -> Self;
    fn in_doubles(matrix: &Matrix<Self>) -> Cow<'_, Matrix<f64>>;
    fn in_wide(matrix: &Matrix<Self>) -> Cow<'_, Matrix<Wide>>;

    /// The vector over `unit`, if no term of a residual can then overflow or underflow.
    fn in_units_of(unit: Wide, vector: &[Wide]) -> Option<Vec<Self>>;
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

    /// Probabilities in doubles are above 1e-209. A difference of two entries is 0 or above 1e-77,
    /// and its rounding error 1e-16 of that, so every product stays a normal double.
    fn in_units_of(unit: Wide, vector: &[Wide]) -> Option<Vec<Self>> {
        let down = Wide::ONE / unit;
        let scaled = |&x: &Wide| {
            Some((x * down).to_f64())
                .filter(|scaled| x.is_zero() || (1e-60..1e60).contains(&scaled.abs()))
        };
        let doubles =
            parallel::tabulate(vector.len(), 1 << 13, |i| scaled(&vector[i]).unwrap_or(f64::NAN));
        (!doubles.iter().any(|x| x.is_nan())).then_some(doubles)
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

    fn in_units_of(unit: Wide, vector: &[Wide]) -> Option<Vec<Self>> {
        Some(vector.iter().map(|&x| x / unit).collect())
    }
}
