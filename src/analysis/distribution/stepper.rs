//! Multiplying a vector by the transition matrix, one step at a time.

use rayon::prelude::*;

use crate::chain::{Chain, Sparse};
use crate::number::{Number, Wide, relative_bound};
use crate::solve::Side;

/// Entries from which a step is worth sharing among threads.
const PARALLEL: usize = 30_000;

/// Either Pᵐ v, a figure for each start, or v Pᵐ, where the walk is. Nothing is subtracted, so
/// tiny entries are as accurate as large ones.
pub(super) struct Stepper {
    /// Row i lists what entry i is the weighted sum of.
    pub(super) sources: Sparse<Wide>,
    pub(super) vector: Vec<Wide>,
    spare: Vec<Wide>,
    pub(super) steps: usize,
    roundings_a_step: f64,
    start_roundings: f64,
}

impl Stepper {
    /// `moves` are probabilities of `chain`, and `vector` is within `start_roundings`.
    pub(super) fn new(
        chain: &Chain,
        moves: &Sparse<Wide>,
        side: Side,
        vector: Vec<Wide>,
        start_roundings: f64,
    ) -> Self {
        let sources = match side {
            Side::Direct => moves.clone(),
            Side::Transposed => Sparse::from_entries(vector.len(), Wide::ZERO, || {
                moves.entries().map(|(i, j, &p)| (j, i, p))
            }),
        };
        let roundings_a_step = probability_roundings(chain) + sources.widest_row() as f64;
        Self { sources, spare: vector.clone(), vector, steps: 0, roundings_a_step, start_roundings }
    }

    /// The work of one step, in multiplications.
    pub(super) fn cost(&self) -> f64 {
        (self.sources.entry_count() + self.vector.len() + 20) as f64
    }

    pub(super) fn step(&mut self) {
        let entry = |(i, entry): (usize, &mut Wide)| {
            *entry = self.sources.row(i).map(|(j, &p)| p * self.vector[j]).sum()
        };
        match self.sources.entry_count() < PARALLEL {
            true => self.spare.iter_mut().enumerate().for_each(entry),
            false => self.spare.par_iter_mut().enumerate().with_min_len(1024).for_each(entry),
        }
        std::mem::swap(&mut self.vector, &mut self.spare);
        self.steps += 1;
    }

    /// The relative error, after this many steps, of a sum of `terms` products with the vector.
    pub(super) fn bound(&self, steps: usize, terms: usize) -> f64 {
        relative_bound(
            self.start_roundings + (steps + 1) as f64 * self.roundings_a_step + terms as f64,
        )
    }
}

/// The most roundings in one of a chain's floating probabilities.
pub(super) fn probability_roundings(chain: &Chain) -> f64 {
    2.0 * Number::ROUNDINGS + chain.weights.widest_row() as f64
}
