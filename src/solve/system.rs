//! The linear system of a chain's transient states.

use std::ops::Range;

use crate::chain::{Chain, Sparse};
use crate::number::{Number, Real, Scalar, relative_bound};

/// The place of a state that is not part of the system.
pub(crate) const OUTSIDE: u32 = u32::MAX;

/// The matrix A = I − P on some transient states, without its diagonal.
///
/// The diagonal is never found as 1 − pᵢᵢ, which cancels. It is the sum of the row's other
/// entries and its exit chance.
#[derive(Clone, Debug)]
pub(crate) struct Matrix<T> {
    /// The chances of moving to another state of the system.
    pub(crate) moves: Sparse<T>,
    /// The chance of leaving the system, from each state.
    pub(crate) exits: Vec<T>,
}

impl<T: Scalar> Matrix<T> {
    pub(crate) fn size(&self) -> usize {
        self.exits.len()
    }

    /// 1 − pᵢᵢ, without subtracting.
    pub(crate) fn diagonal(&self, state: usize) -> T {
        let mut sum = T::sum(self.moves.values(state));
        sum.increase(&self.exits[state]);
        sum
    }
}

/// A matrix in block triangular form, and how well its entries stand for the chain's.
#[derive(Clone, Debug)]
pub(crate) struct System<T> {
    pub(crate) matrix: Matrix<T>,
    /// Where each block ends. A state moves only within its block or to an earlier one.
    pub(crate) block_ends: Vec<usize>,
    /// The most transitions out of one state.
    widest_row: usize,
    /// The transitions that leave the system or stay put.
    other_transitions: usize,
}

impl<T: Real> System<T> {
    /// The system of `states`, from each of which a walk must be able to leave them.
    /// `places` gives each of the chain's states its index in `states`, or [`OUTSIDE`].
    pub(crate) fn new(
        chain: &Chain,
        states: &[u32],
        places: &[u32],
        block_ends: Vec<usize>,
    ) -> Self {
        let successors = |row: usize| chain.weights.columns(states[row] as usize);
        let is_move = |row: usize, to: u32| to != states[row] && places[to as usize] != OUTSIDE;
        let length = |row| successors(row).iter().filter(|&&to| is_move(row, to)).count();
        let fill = |row: usize, columns: &mut [u32], values: &mut [T]| {
            let (mut exit, mut total, mut filled) = (T::zero(), T::zero(), 0);
            for (to, weight) in chain.weights.row(states[row] as usize) {
                let weight = T::from_number(weight);
                total.increase(&weight);
                if is_move(row, to as u32) {
                    (columns[filled], values[filled]) = (places[to], weight);
                    filled += 1;
                } else if places[to] == OUTSIDE {
                    exit.increase(&weight);
                }
            }
            values.iter_mut().for_each(|weight| *weight = weight.over(&total));
            exit.over(&total)
        };
        let (moves, exits) = Sparse::from_rows(states.len(), (T::zero(), T::zero()), length, fill);
        let widths = (0..states.len()).map(|row| successors(row).len());
        Self {
            block_ends,
            widest_row: widths.clone().max().unwrap_or(0),
            other_transitions: widths.sum::<usize>() - moves.entry_count(),
            matrix: Matrix { moves, exits },
        }
    }
}

impl<T: Scalar> System<T> {
    /// The system of A + `leak` · I.
    pub(crate) fn with_leak(&self, leak: T) -> Self {
        let mut matrix = self.matrix.clone();
        matrix.exits.iter_mut().for_each(|exit| exit.increase(&leak));
        self.with_matrix(matrix)
    }
}

impl<T> System<T> {
    pub(crate) fn size(&self) -> usize {
        self.matrix.exits.len()
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = std::iter::once(0).chain(self.block_ends.iter().copied());
        starts.zip(&self.block_ends).map(|(start, &end)| start..end)
    }

    /// The same blocks with another matrix of the same pattern.
    pub(crate) fn with_matrix<U>(&self, matrix: Matrix<U>) -> System<U> {
        let Self { widest_row, other_transitions, .. } = *self;
        System { matrix, block_ends: self.block_ends.clone(), widest_row, other_transitions }
    }

    /// The most roundings in any floating sum of one state's probabilities.
    pub(crate) fn entry_roundings(&self) -> f64 {
        2.0 * (Number::ROUNDINGS + self.widest_row as f64)
    }

    /// The relative error of such a sum.
    pub(crate) fn entry_bound(&self) -> f64 {
        relative_bound(self.entry_roundings())
    }

    /// What the rounding of the entries can do to a solution, in roundings.
    ///
    /// An error in one row's entries counts twice. The error of a row's total is common to the
    /// row, so it acts on the right-hand side alone, and only the largest counts.
    pub(crate) fn input_roundings(&self) -> f64 {
        let entries =
            (Number::ROUNDINGS + 1.0) * self.size() as f64 + self.other_transitions as f64;
        2.0 * entries + self.entry_roundings()
    }
}
