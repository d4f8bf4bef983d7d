//! The vector operations of a front, for doubles and for wide floats.

use std::borrow::Cow;

use multiversion::multiversion;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis};

use super::wide_product;
use crate::number::{Scalar, Wide};
use crate::solve::limits::{LEAST_ENTRY, LEAST_FACTOR};

/// Independent sums, which the compiler keeps in vector registers.
const LANES: usize = 8;

/// A float that a front can be made of. Only a right-hand side is ever negative.
pub(crate) trait Entry: Scalar + Copy {
    /// The same value, if it is in range.
    fn narrowed(value: Wide) -> Option<Self>;
    fn widened(self) -> Wide;
    fn from_doubles(matrix: &Array2<f64>) -> Cow<'_, Array2<Self>>;
    fn from_wide(matrix: &Array2<Wide>) -> Option<Cow<'_, Array2<Self>>>;
    /// Whether all are finite, and no product of two of them can underflow.
    fn are_safe_factors(values: &[Self]) -> bool;

    /// `target += factor · source`.
    fn add_multiple(target: &mut [Self], factor: Self, source: &[Self]);
    fn inner(left: &[Self], right: &[Self]) -> Self;
    /// Divides the values by their sum, and returns it. The sum is within two roundings.
    fn normalize(values: &mut [Self]) -> Self;
    /// `target += left · right`, on one thread.
    fn multiply(left: ArrayView2<Self>, right: ArrayView2<Self>, target: ArrayViewMut2<Self>);
}

/// `target += left · right`. The pieces depend on the shapes alone, not on the number of threads.
pub(crate) fn add_product<T: Entry>(
    left: ArrayView2<T>,
    right: ArrayView2<T>,
    target: ArrayViewMut2<T>,
) {
    // A piece is worth a task from this many multiplications, and efficient from this side length.
    const LEAST_WORK: usize = 1 << 21;
    const LEAST_SIDE: usize = 384;
    let (rows, columns) = target.dim();
    if (rows * columns).saturating_mul(left.ncols()) < LEAST_WORK
        || rows.max(columns) < 2 * LEAST_SIDE
    {
        return T::multiply(left, right, target);
    }
    let middle = (rows.max(columns) / 2).next_multiple_of(24);
    let ((left, right), target) = match rows >= columns {
        true => {
            ((left.split_at(Axis(0), middle), (right, right)), target.split_at(Axis(0), middle))
        }
        false => {
            (((left, left), right.split_at(Axis(1), middle)), target.split_at(Axis(1), middle))
        }
    };
    rayon::join(
        || add_product(left.0, right.0, target.0),
        || add_product(left.1, right.1, target.1),
    );
}

impl Entry for f64 {
    #[inline]
    fn narrowed(value: Wide) -> Option<Self> {
        Some(value.to_f64()).filter(|double| double.abs() >= LEAST_ENTRY || value.is_zero())
    }

    #[inline]
    fn widened(self) -> Wide {
        self.into()
    }

    fn from_doubles(matrix: &Array2<f64>) -> Cow<'_, Array2<Self>> {
        Cow::Borrowed(matrix)
    }

    fn from_wide(matrix: &Array2<Wide>) -> Option<Cow<'_, Array2<Self>>> {
        let fits = matrix.iter().all(|&value| Self::narrowed(value).is_some());
        fits.then(|| Cow::Owned(matrix.mapv(Wide::to_f64)))
    }

    fn are_safe_factors(values: &[Self]) -> bool {
        are_safe_factors(values)
    }

    #[inline]
    fn add_multiple(target: &mut [Self], factor: Self, source: &[Self]) {
        match source.len() < 2 * LANES {
            true => target.iter_mut().zip(source).for_each(|(own, source)| *own += factor * source),
            false if factor != 0.0 => add_multiple(target, factor, source),
            false => {}
        }
    }

    #[inline]
    fn inner(left: &[Self], right: &[Self]) -> Self {
        match left.len() < 2 * LANES {
            true => Self::dot(left, right),
            false => inner(left, right),
        }
    }

    fn normalize(values: &mut [Self]) -> Self {
        normalize(values)
    }

    fn multiply(left: ArrayView2<Self>, right: ArrayView2<Self>, mut target: ArrayViewMut2<Self>) {
        general_mat_mul(1.0, &left, &right, 1.0, &mut target);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn are_safe_factors(values: &[f64]) -> bool {
    values.iter().fold(true, |safe, &x| {
        safe & ((x == 0.0) | (LEAST_FACTOR..f64::INFINITY).contains(&x.abs()))
    })
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn add_multiple(target: &mut [f64], factor: f64, source: &[f64]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn inner(left: &[f64], right: &[f64]) -> f64 {
    let ((left, left_rest), (right, right_rest)) =
        (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (left, right) in left.iter().zip(right) {
        (0..LANES).for_each(|lane| sums[lane] += left[lane] * right[lane]);
    }
    let rest: f64 = left_rest.iter().zip(right_rest).map(|(left, right)| left * right).sum();
    let [a, b, c, d] = std::array::from_fn(|lane| sums[lane] + sums[lane + LANES / 2]);
    (a + c) + (b + d) + rest
}

/// Compensated summation: an error in a pivot reaches every row below it, so it must not grow
/// with the length of the row.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
fn normalize(values: &mut [f64]) -> f64 {
    let add = |sum: &mut f64, lost: &mut f64, term: f64| {
        let rounded = *sum + term;
        let from_term = rounded - *sum;
        *lost += (*sum - (rounded - from_term)) + (term - from_term);
        *sum = rounded;
    };
    let (chunks, rest) = values.as_chunks::<LANES>();
    let (mut sums, mut losses) = ([0.0; LANES], [0.0; LANES]);
    for chunk in chunks {
        (0..LANES).for_each(|lane| add(&mut sums[lane], &mut losses[lane], chunk[lane]));
    }
    let (mut sum, mut lost) = (0.0, losses.iter().sum::<f64>());
    sums.iter().chain(rest).for_each(|&term| add(&mut sum, &mut lost, term));
    let total = sum + lost;
    let inverse = 1.0 / total;
    values.iter_mut().for_each(|value| *value *= inverse);
    total
}

impl Entry for Wide {
    fn narrowed(value: Wide) -> Option<Self> {
        Some(value)
    }

    fn widened(self) -> Wide {
        self
    }

    fn from_doubles(matrix: &Array2<f64>) -> Cow<'_, Array2<Self>> {
        Cow::Owned(matrix.mapv(Self::from))
    }

    fn from_wide(matrix: &Array2<Wide>) -> Option<Cow<'_, Array2<Self>>> {
        Some(Cow::Borrowed(matrix))
    }

    fn are_safe_factors(_: &[Self]) -> bool {
        true
    }

    fn add_multiple(target: &mut [Self], factor: Self, source: &[Self]) {
        if !factor.is_zero() {
            target.iter_mut().zip(source).for_each(|(target, &source)| *target += factor * source);
        }
    }

    fn inner(left: &[Self], right: &[Self]) -> Self {
        Self::dot(left, right)
    }

    /// What underflows beside the largest value is far below a rounding of the sum.
    fn normalize(values: &mut [Self]) -> Self {
        let scale = Self::unit_of(values);
        let mut scaled: Vec<f64> = values.iter().map(|&value| (value / scale).to_f64()).collect();
        let total = scale * normalize(&mut scaled);
        values.iter_mut().for_each(|value| *value = *value / total);
        total
    }

    fn multiply(left: ArrayView2<Self>, right: ArrayView2<Self>, target: ArrayViewMut2<Self>) {
        wide_product::multiply(left, right, target);
    }
}
