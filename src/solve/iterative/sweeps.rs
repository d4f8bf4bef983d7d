//! Symmetric Gauss–Seidel sweeps, for a chain with a drift.
//!
//! A drift gives the matrix eigenvalues far off the real line, which BiCGSTAB is slow to deal with.
//! A sweep follows the drift across the whole chain at once.

use rayon::prelude::*;

use crate::chain::Sparse;
use crate::solve::limits::DRIFT_SAMPLE;

/// Blocks are swept side by side, each without regard to the others. There are two, or as many as
/// can have so many states, unless more than this share of all jumps would cross from one to another.
const BLOCK: usize = 200_000;
const MOST_CROSSING: f64 = 0.1;
/// A longer row is not searched for a way back.
const LONGEST_SEARCH: usize = 64;
/// A smaller share of the diagonal is no more than its rounding.
const LEAST_PIVOT: f64 = 1e-13;

/// The moves within each block to earlier states and to later ones, over their row's pivot.
pub(super) struct Sweeps {
    height: usize,
    halves: [Sparse<f64>; 2],
    /// Each state's diagonal over its pivot.
    gains: Vec<f64>,
}

impl Sweeps {
    pub(super) fn new(moves: &Sparse<f64>, inverse_diagonal: &[f64]) -> Self {
        let height = height(moves, inverse_diagonal);
        let gains = gains(moves, inverse_diagonal, height);
        let half = |is_earlier: bool| {
            let mut half = Sparse::default();
            for (i, (inverse, gain)) in inverse_diagonal.iter().zip(&gains).enumerate() {
                let block = i - i % height;
                let columns = if is_earlier { block..i } else { i..block + height };
                let row = moves.row(i).filter(|(j, _)| columns.contains(j));
                row.for_each(|(j, p)| half.push(j - block, p * inverse * gain));
                half.end_row();
            }
            half
        };
        Self { height, halves: rayon::join(|| half(true), || half(false)).into(), gains }
    }

    /// Turns D⁻¹ r into (E − U)⁻¹ E (E − L)⁻¹ r, where E has the pivots.
    pub(super) fn apply(&self, z: &mut [f64]) {
        z.par_chunks_mut(self.height).enumerate().for_each(|(block, z)| {
            let (first, rows) = (block * self.height, 0..z.len());
            z.iter_mut().zip(&self.gains[first..]).for_each(|(z, gain)| *z *= gain);
            let mut relax = |half: &Sparse<f64>, i: usize| {
                z[i] = half.row(first + i).fold(z[i], |sum, (j, p)| sum + p * z[j]);
            };
            rows.clone().for_each(|i| relax(&self.halves[0], i));
            rows.rev().for_each(|i| relax(&self.halves[1], i));
        });
    }
}

fn height(moves: &Sparse<f64>, inverse_diagonal: &[f64]) -> usize {
    let size = moves.row_count();
    let height = size.div_ceil((size / BLOCK / 2).max(1) * 2);
    let (mut crossing, mut all) = (0.0, 0.0);
    for i in (0..size).step_by((size / DRIFT_SAMPLE) | 1) {
        for (j, p) in moves.row(i) {
            all += p * inverse_diagonal[i];
            crossing += if i / height == j / height { 0.0 } else { p * inverse_diagonal[i] };
        }
    }
    if crossing > MOST_CROSSING * all { size } else { height }
}

/// A pivot is the diagonal less what comes straight back from earlier states, as in an incomplete
/// factorisation. So two states that pass a walk to and fro for ages are solved for at once.
fn gains(moves: &Sparse<f64>, inverse_diagonal: &[f64], height: usize) -> Vec<f64> {
    let mut gains: Vec<f64> = Vec::with_capacity(inverse_diagonal.len());
    for (i, inverse) in inverse_diagonal.iter().enumerate() {
        let earlier = moves.row(i).filter(|(j, _)| (i - i % height..i).contains(j));
        let returning = earlier.filter_map(|(j, p)| {
            let (_, back) = moves.row(j).take(LONGEST_SEARCH).find(|&(to, _)| to == i)?;
            Some(p * back * inverse_diagonal[j] * gains[j])
        });
        let gain = 1.0 / (1.0 - returning.sum::<f64>() * inverse).max(LEAST_PIVOT);
        gains.push(gain);
    }
    gains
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_that_hold_a_walk_for_ages_are_solved_at_once() {
        let mut moves = Sparse::default();
        for state in 0..10 {
            moves.push((state + 5) % 10, 1.0 - 1e-6);
            moves.end_row();
        }
        let mut steps = [1.0; 10];
        Sweeps::new(&moves, &[1.0; 10]).apply(&mut steps);
        assert!(steps.iter().all(|own| (own / 1e6 - 1.0).abs() < 1e-9));
    }
}
