//! One dense front on its own, for a caller that keeps only what is left of it.

use ndarray::Array2;

use super::entry::Entry;
use super::front::{Front, entry_count, roundings};

/// What the later rows are once the pivots are gone: their columns after the pivots', and the
/// roundings that this adds.
///
/// The rows of `dense` are the pivots and the sources, and its columns the pivots, the targets and
/// the exit. Each of the `vectors` has an entry for each row, and the pivots' are passed on to the
/// sources. `None` if the range of doubles might have done harm, or if a pivot has no way on.
pub(in crate::solve) fn complement(
    dense: &Array2<f64>,
    pivots: usize,
    vectors: &mut [Vec<f64>],
) -> Option<(Array2<f64>, f64)> {
    let (height, width) = dense.dim();
    let shape = [pivots, height - pivots, width - pivots - 1];
    let mut factors = vec![0.0; entry_count(shape)];
    let mut front = Front::new(&mut factors, shape);
    front.absorb(0..height, &Vec::from_iter(0..width), dense);
    let update = front.eliminate()?;
    for vector in vectors {
        super::substitution::gather(shape, &factors, vector);
        f64::are_safe_factors(vector).then_some(())?;
    }
    Some((update, roundings(shape)))
}
