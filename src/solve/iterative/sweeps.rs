//! Symmetric Gauss–Seidel sweeps, for a chain with a drift.
//!
//! A drift gives the matrix eigenvalues far off the real line, which BiCGSTAB is slow to deal with.
//! A sweep follows the drift across the whole chain at once.

use rayon::prelude::*;

use crate::chain::Sparse;
use crate::solve::limits::DRIFT_SAMPLE;

/// Blocks are swept side by side, each without regard to the others. There are two, or as many as
/// can have so many states.
const BLOCK: usize = 200_000;

/// The moves within each block to earlier states and to later ones, over their row's diagonal.
pub(super) struct Sweeps {
    height: usize,
    halves: [Sparse<f64>; 2],
}

impl Sweeps {
    pub(super) fn new(moves: &Sparse<f64>, inverse_diagonal: &[f64]) -> Self {
        let size = moves.row_count();
        let height = size.div_ceil((size / BLOCK / 2).max(1) * 2);
        let half = |is_earlier: bool| {
            let mut half = Sparse::default();
            for (i, inverse) in inverse_diagonal.iter().enumerate() {
                let block = i - i % height;
                let columns = if is_earlier { block..i } else { i..block + height };
                let row = moves.row(i).filter(|(j, _)| columns.contains(j));
                row.for_each(|(j, p)| half.push(j - block, p * inverse));
                half.end_row();
            }
            half
        };
        Self { height, halves: rayon::join(|| half(true), || half(false)).into() }
    }

    /// Turns D⁻¹ r into (D − U)⁻¹ D (D − L)⁻¹ r.
    pub(super) fn apply(&self, z: &mut [f64]) {
        z.par_chunks_mut(self.height).enumerate().for_each(|(block, z)| {
            let rows = 0..z.len();
            let mut relax = |half: &Sparse<f64>, i: usize| {
                z[i] = half.row(block * self.height + i).fold(z[i], |sum, (j, p)| sum + p * z[j]);
            };
            rows.clone().for_each(|i| relax(&self.halves[0], i));
            rows.rev().for_each(|i| relax(&self.halves[1], i));
        });
    }
}

/// Whether, in a sample of rows, moves and their ways back differ by a quarter of their sum.
pub(super) fn has_drift(moves: &Sparse<f64>) -> bool {
    let (mut difference, mut sum) = (0.0, 0.0);
    for i in (0..moves.row_count()).step_by((moves.row_count() / DRIFT_SAMPLE) | 1) {
        for (j, &p) in moves.row(i).take(8) {
            let back = moves.row(j).find(|&(to, _)| to == i).map_or(0.0, |(_, &p)| p);
            (difference, sum) = (difference + (p - back).abs(), sum + p + back);
        }
    }
    4.0 * difference > sum
}
