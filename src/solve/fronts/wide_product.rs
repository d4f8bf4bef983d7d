//! A product of non-negative wide matrices, at nearly the speed of doubles.
//!
//! Each row of the left and each column of the right is scaled to a largest entry near 1, and
//! what is then tiny is dropped. That is harmless wherever the result is not tiny too.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis};

use crate::number::Wide;
use crate::solve::limits::{LEAST_SCALED_ENTRY, LEAST_SCALED_RESULT};

/// `target += left · right`.
pub(super) fn multiply(
    left: ArrayView2<Wide>,
    right: ArrayView2<Wide>,
    mut target: ArrayViewMut2<Wide>,
) {
    let ((rows, row_scales), (columns, column_scales)) =
        (scaled_rows(left), scaled_rows(right.t()));
    let scaled = rows.dot(&columns.t());
    let is_doubtful = |(i, j): (usize, usize), held: Wide| {
        let (row, column) = (&row_scales[i], &column_scales[j]);
        scaled[(i, j)] < LEAST_SCALED_RESULT
            && (row.is_lossy || column.is_lossy)
            && held < row.size * column.size * LEAST_SCALED_RESULT
    };
    // Where much is in doubt, smaller pieces have narrower ranges. Halve the longest side.
    let doubts = target.indexed_iter().filter(|&(at, &held)| is_doubtful(at, held)).count();
    let ((height, width), depth) = (target.dim(), left.ncols());
    if doubts * depth > 16 * (height * width + depth * (height + width)) {
        if depth >= height.max(width) {
            let (left, right) =
                (left.split_at(Axis(1), depth / 2), right.split_at(Axis(0), depth / 2));
            multiply(left.0, right.0, target.view_mut());
            multiply(left.1, right.1, target);
        } else if height >= width {
            let (left, target) =
                (left.split_at(Axis(0), height / 2), target.split_at(Axis(0), height / 2));
            multiply(left.0, right, target.0);
            multiply(left.1, right, target.1);
        } else {
            multiply(right.t(), left.t(), target.reversed_axes());
        }
        return;
    }
    for ((i, j), held) in target.indexed_iter_mut() {
        *held += match doubts > 0 && is_doubtful((i, j), *held) {
            true => left.row(i).iter().zip(right.column(j)).map(|(&a, &b)| a * b).sum(),
            false => row_scales[i].size * column_scales[j].size * scaled[(i, j)],
        };
    }
}

struct Scale {
    /// A power of two, or zero for a row of zeros.
    size: Wide,
    /// Whether anything was dropped.
    is_lossy: bool,
}

fn scaled_rows(matrix: ArrayView2<Wide>) -> (Array2<f64>, Vec<Scale>) {
    let mut scaled = Array2::zeros(matrix.dim());
    let scales = matrix.outer_iter().zip(scaled.outer_iter_mut()).map(|(row, scaled)| {
        let Some(exponent) = row.iter().filter_map(|entry| entry.exponent()).max() else {
            return Scale { size: Wide::ZERO, is_lossy: false };
        };
        let (down, mut is_lossy) = (Wide::two_to(-exponent), false);
        for (&entry, scaled) in row.iter().zip(scaled) {
            match (entry * down).to_f64() {
                value @ LEAST_SCALED_ENTRY.. => *scaled = value,
                _ => is_lossy |= !entry.is_zero(),
            }
        }
        Scale { size: Wide::two_to(exponent), is_lossy }
    });
    let scales = scales.collect();
    (scaled, scales)
}
