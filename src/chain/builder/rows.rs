//! Gathering weights into sorted rows, in parallel and with few copies.

use std::mem;
use std::ops::Range;

use crate::chain::{Repeats, Sparse};
use crate::number::{Fraction, Number};
use crate::parallel;

/// Weights in any order: entry i leads from `sources[i]` to `targets[i]`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entries {
    pub(crate) sources: Vec<u32>,
    pub(crate) targets: Vec<u32>,
    pub(crate) weights: Vec<Number>,
}

impl Entries {
    /// A state past 32 bits is kept as one that is still past the limit on states.
    pub(crate) fn push(&mut self, from: usize, to: usize, weight: Number) {
        self.sources.push(from.try_into().unwrap_or(u32::MAX));
        self.targets.push(to.try_into().unwrap_or(u32::MAX));
        self.weights.push(weight);
    }

    pub(crate) fn transpose(&mut self) {
        mem::swap(&mut self.sources, &mut self.targets);
    }
}

/// Weights by row, not yet checked: they may be zero, negative or repeated.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    offsets: Vec<usize>,
    columns: Vec<u32>,
    weights: Vec<Number>,
}

/// Consecutive rows that one thread may change.
struct Block<'a> {
    rows: Range<usize>,
    /// Where each row begins within the block. Filling a row moves its cursor on.
    cursors: Vec<usize>,
    columns: &'a mut [u32],
    weights: &'a mut [Number],
}

impl Block<'_> {
    #[inline(always)]
    fn push(&mut self, row: usize, column: u32, weight: Number) {
        let cursor = &mut self.cursors[row - self.rows.start];
        (self.columns[*cursor], self.weights[*cursor]) = (column, weight);
        *cursor += 1;
    }
}

/// `count` zeros. Touching fresh memory is slow, so all threads share the work.
pub(crate) fn zeros(count: usize) -> Vec<Number> {
    parallel::tabulate(count, 1 << 14, |_| Number::ZERO)
}

pub(crate) fn exact_sum(weights: &[Number]) -> Fraction {
    weights.iter().fold(Fraction::ZERO, |sum, weight| sum + weight.to_fraction())
}

impl Rows {
    /// The rows of `count` states, each in the order of its entries.
    fn gathered(entries: Entries, count: usize) -> Self {
        let Entries { sources, targets, weights } = entries;
        let mut offsets = vec![0; count + 1];
        sources.iter().for_each(|&row| offsets[row as usize + 1] += 1);
        accumulate(&mut offsets);
        if sources.is_sorted() {
            return Self { offsets, columns: targets, weights };
        }
        // Each thread looks through all the entries for those of its own rows.
        let mut rows = Self::blank(offsets);
        let height = count.div_ceil(rayon::current_num_threads().min(8));
        rows.in_blocks(height, &|mut block| {
            for (entry, &row) in sources.iter().enumerate() {
                if block.rows.contains(&(row as usize)) {
                    block.push(row as usize, targets[entry], weights[entry].clone());
                }
            }
        });
        rows
    }

    /// The rows of a full square matrix, whose zeros `weight` gives as `None`.
    pub(crate) fn from_dense(
        count: usize,
        has_zeros: bool,
        weight: impl Fn(usize, usize) -> Option<Number> + Sync,
    ) -> Self {
        // A few rows side by side use whole cache lines, whichever way the matrix is stored.
        const HEIGHT: usize = 24;
        let mut offsets = vec![0; count + 1];
        parallel::map(offsets[1..].chunks_mut(HEIGHT).enumerate(), |(block, lengths)| {
            if !has_zeros {
                return lengths.fill(count);
            }
            for column in 0..count {
                for (row, length) in (block * HEIGHT..).zip(&mut *lengths) {
                    *length += usize::from(weight(row, column).is_some());
                }
            }
        });
        accumulate(&mut offsets);
        let mut rows = Self::blank(offsets);
        rows.in_blocks(HEIGHT, &|mut block| {
            for column in 0..count {
                for row in block.rows.clone() {
                    if let Some(weight) = weight(row, column) {
                        block.push(row, column as u32, weight);
                    }
                }
            }
        });
        rows
    }

    fn blank(offsets: Vec<usize>) -> Self {
        let entries = offsets[offsets.len() - 1];
        Self { offsets, columns: vec![0; entries], weights: zeros(entries) }
    }

    fn in_blocks(&mut self, height: usize, work: &(dyn Fn(Block) + Sync)) {
        let (count, offsets) = (self.count(), &self.offsets);
        let (mut columns, mut weights) = (&mut self.columns[..], &mut self.weights[..]);
        let cut = |first: usize| {
            let rows = first..count.min(first + height);
            let length = offsets[rows.end] - offsets[first];
            let parts = columns.split_off_mut(..length).zip(weights.split_off_mut(..length));
            (rows, parts.expect("the offsets count the entries"))
        };
        parallel::map((0..count).step_by(height).map(cut), |(rows, (columns, weights))| {
            let cursors = offsets[rows.clone()].iter().map(|at| at - offsets[rows.start]).collect();
            work(Block { rows, cursors, columns, weights });
        });
    }

    /// The rows of `count` states, sorted by column. Entries of one column keep their order.
    pub(super) fn from_entries(entries: Entries, count: usize) -> Self {
        let mut rows = Self::gathered(entries, count);
        rows.in_blocks(count.div_ceil(256), &|Block { mut cursors, columns, weights, .. }| {
            cursors.push(columns.len());
            let mut pairs = Vec::new();
            for span in cursors.windows(2).map(|ends| ends[0]..ends[1]) {
                let (columns, weights) = (&mut columns[span.clone()], &mut weights[span]);
                if columns.is_sorted() {
                    continue;
                }
                let taken = weights.iter_mut().map(mem::take);
                pairs.extend(columns.iter().copied().zip(taken));
                pairs.sort_by_key(|&(column, _)| column);
                for (place, pair) in pairs.drain(..).enumerate() {
                    (columns[place], weights[place]) = pair;
                }
            }
        });
        rows
    }

    /// The first column that a sorted row has twice.
    pub(super) fn repeat(&self, row: usize) -> Option<usize> {
        let pair = self.columns(row).windows(2).find(|pair| pair[0] == pair[1]);
        pair.map(|pair| pair[0] as usize)
    }

    /// The sorted rows with their repeated entries added up, and with only the positive ones.
    pub(super) fn merged(&self) -> (Self, Repeats) {
        let mut merged = Self { offsets: vec![0], columns: Vec::new(), weights: Vec::new() };
        let mut repeats = Repeats::new();
        for row in 0..self.count() {
            let mut weights = self.weights(row);
            for run in self.columns(row).chunk_by(|one, next| one == next) {
                let parts = weights.split_off(..run.len()).expect("a weight for each column");
                let sum = parts[1..].iter().fold(parts[0].clone(), |sum, part| sum.plus(part));
                if parts.len() > 1 {
                    repeats.insert((row, run[0] as usize), parts.to_vec());
                }
                if !sum.is_zero() && !sum.is_negative() {
                    merged.columns.push(run[0]);
                    merged.weights.push(sum);
                }
            }
            merged.offsets.push(merged.columns.len());
        }
        (merged, repeats)
    }

    pub(super) fn columns(&self, row: usize) -> &[u32] {
        &self.columns[self.offsets[row]..self.offsets[row + 1]]
    }

    pub(super) fn count(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub(super) fn weights(&self, row: usize) -> &[Number] {
        &self.weights[self.offsets[row]..self.offsets[row + 1]]
    }

    /// A row's columns and weights, without its zeros.
    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = (usize, &Number)> {
        let columns = self.columns[self.offsets[row]..].iter().map(|&column| column as usize);
        columns.zip(self.weights(row)).filter(|(_, weight)| !weight.is_zero())
    }

    /// Every entry's row, column and weight, without the zeros.
    pub(super) fn entries(&self) -> impl Iterator<Item = (usize, usize, &Number)> {
        (0..self.count()).flat_map(|from| self.row(from).map(move |(to, w)| (from, to, w)))
    }

    /// The rows that are not all zero.
    pub(super) fn used(&self) -> impl Iterator<Item = usize> {
        (0..self.count()).filter(|&row| self.row(row).next().is_some())
    }

    /// The rows as they stand, which must be positive and without repeats.
    pub(super) fn into_sparse(self) -> Sparse<Number> {
        Sparse::from_parts(self.offsets, self.columns, self.weights)
    }
}

fn accumulate(lengths: &mut [usize]) {
    let mut total = 0;
    for length in lengths {
        total += *length;
        *length = total;
    }
}
