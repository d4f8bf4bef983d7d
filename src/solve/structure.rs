//! What solvers need to know of a system besides its numbers.

use std::ops::Range;
use std::sync::Arc;

use super::matrix::Matrix;
use crate::host::Host;
use crate::number::{Number, relative_bound};

/// A system's block triangular form, the counts that its error bounds rest on, and the host that
/// limits the work on it.
#[derive(Clone, Debug)]
pub(crate) struct Structure {
    /// Where each block ends. A state moves only within its block or to an earlier one.
    pub(super) block_ends: Arc<[usize]>,
    /// The transitions out of all its states, and the most out of one.
    pub(crate) transitions: usize,
    pub(super) widest_row: usize,
    /// Whether the states of each block all lead to one another.
    pub(super) has_strong_blocks: bool,
    pub(crate) host: Host,
}

impl Structure {
    pub(crate) fn size(&self) -> usize {
        self.block_ends.last().copied().unwrap_or(0)
    }

    /// Whether its states have fewer than two and a half transitions on average.
    pub(crate) fn is_thin(&self) -> bool {
        2 * self.transitions < 5 * self.size()
    }

    /// That of the same states, once some of their moves lead out instead.
    pub(super) fn with_fewer_moves(&self) -> Self {
        Self { has_strong_blocks: false, ..self.clone() }
    }

    pub(super) fn is_irreducible(&self) -> bool {
        self.has_strong_blocks && self.block_ends.len() == 1
    }

    pub(super) fn largest_block(&self) -> Range<usize> {
        self.blocks().max_by_key(|block| block.len()).unwrap_or_default()
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = std::iter::once(0).chain(self.block_ends.iter().copied());
        starts.zip(self.block_ends.iter()).map(|(start, &end)| start..end)
    }

    /// The most roundings in any floating sum of one state's probabilities.
    pub(crate) fn entry_roundings(&self) -> f64 {
        Number::share_roundings(self.widest_row)
    }

    /// The relative error of such a sum.
    pub(crate) fn entry_bound(&self) -> f64 {
        relative_bound(self.entry_roundings())
    }

    /// What the rounding of the entries of its `matrix` can do to a solution, in roundings.
    ///
    /// An error in one row's entries counts twice. The error of a row's total is common to the
    /// row, so it acts on the right-hand side alone, and only the largest counts.
    pub(super) fn input_roundings<T>(&self, matrix: &Matrix<T>) -> f64 {
        let leaving_or_staying = self.transitions - matrix.moves.entry_count();
        let entries = (Number::ROUNDINGS + 1.0) * self.size() as f64 + leaving_or_staying as f64;
        2.0 * entries + self.entry_roundings()
    }
}
