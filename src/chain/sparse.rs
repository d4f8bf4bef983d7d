//! Compressed sparse rows.

use std::ops::Range;

use rayon::iter::{IndexedParallelIterator, repeat_n};

use crate::number::Scalar;
use crate::parallel;

/// A matrix stored row by row. With `T = ()` it is just a directed graph.
#[derive(Clone, Debug)]
pub(crate) struct Sparse<T> {
    /// Row i holds the entries `offsets[i]..offsets[i + 1]`.
    offsets: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<T>,
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl<T> Sparse<T> {
    /// A matrix with no rows yet. Fill it with [`Sparse::push`] and [`Sparse::end_row`].
    pub(crate) fn with_capacity(rows: usize, entries: usize) -> Self {
        let mut offsets = Vec::with_capacity(rows + 1);
        offsets.push(0);
        Self { offsets, columns: Vec::with_capacity(entries), values: Vec::with_capacity(entries) }
    }

    pub(crate) fn from_parts(offsets: Vec<usize>, columns: Vec<u32>, values: Vec<T>) -> Self {
        debug_assert!(offsets.last() == Some(&columns.len()) && columns.len() == values.len());
        Self { offsets, columns, values }
    }

    /// Gathers `(row, column, value)` entries by row. Those of one row keep their order.
    pub(crate) fn from_entries<I>(rows: usize, filler: T, entries: impl Fn() -> I) -> Self
    where
        T: Clone,
        I: Iterator<Item = (usize, usize, T)>,
    {
        let mut offsets = vec![0; rows + 2];
        entries().for_each(|(row, ..)| offsets[row + 2] += 1);
        for row in 2..rows + 2 {
            offsets[row] += offsets[row - 1];
        }
        // Now offsets[row + 1] is where the row begins; filling moves it to where the row ends.
        let count = offsets.pop().unwrap_or(0);
        let (mut columns, mut values) = (vec![0; count], vec![filler; count]);
        entries().for_each(|(row, column, value)| {
            let place = offsets[row + 1];
            (columns[place], values[place]) = (column as u32, value);
            offsets[row + 1] += 1;
        });
        Self { offsets, columns, values }
    }

    /// Builds the rows in parallel. `fill` gets a row's number and its `length(row)` entries, and
    /// what it returns is collected too.
    pub(crate) fn from_rows<R: Send + Clone>(
        rows: usize,
        fillers: (T, R),
        length: impl Fn(usize) -> usize + Sync,
        fill: impl Fn(usize, &mut [u32], &mut [T]) -> R + Sync,
    ) -> (Self, Vec<R>)
    where
        T: Send + Clone,
    {
        const ROWS_A_TASK: usize = 512;
        let mut offsets =
            parallel::tabulate(rows + 1, ROWS_A_TASK, |row| row.checked_sub(1).map_or(0, &length));
        for row in 0..rows {
            offsets[row + 1] += offsets[row];
        }
        let mut columns = vec![0; offsets[rows]];
        let mut values = Vec::new();
        repeat_n(fillers.0, offsets[rows]).with_min_len(1 << 14).collect_into_vec(&mut values);
        let mut results = vec![fillers.1; rows];

        let (mut columns_left, mut values_left) = (&mut columns[..], &mut values[..]);
        let mut tasks = Vec::new();
        for (first, results) in (0..).step_by(ROWS_A_TASK).zip(results.chunks_mut(ROWS_A_TASK)) {
            let own = ..offsets[first + results.len()] - offsets[first];
            let parts = columns_left.split_off_mut(own).zip(values_left.split_off_mut(own));
            tasks.push((first, results, parts.expect("the offsets add up")));
        }
        parallel::map(tasks, |(first, results, (columns, values))| {
            for (row, result) in (first..).zip(results) {
                let span = offsets[row] - offsets[first]..offsets[row + 1] - offsets[first];
                *result = fill(row, &mut columns[span.clone()], &mut values[span]);
            }
        });
        (Self { offsets, columns, values }, results)
    }

    /// Adds an entry to the row being built.
    #[inline]
    pub(crate) fn push(&mut self, column: usize, value: T) {
        self.columns.push(column as u32);
        self.values.push(value);
    }

    #[inline]
    pub(crate) fn end_row(&mut self) {
        self.offsets.push(self.columns.len());
    }

    #[inline]
    pub(crate) fn row_count(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub(crate) fn entry_count(&self) -> usize {
        self.columns.len()
    }

    /// The most entries in one row.
    pub(crate) fn widest_row(&self) -> usize {
        self.offsets.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(0)
    }

    /// The places of a row's entries among all entries.
    #[inline]
    pub(crate) fn span(&self, row: usize) -> Range<usize> {
        self.offsets[row]..self.offsets[row + 1]
    }

    #[inline]
    pub(crate) fn columns(&self, row: usize) -> &[u32] {
        &self.columns[self.span(row)]
    }

    #[inline]
    pub(crate) fn values(&self, row: usize) -> &[T] {
        &self.values[self.span(row)]
    }

    /// A row's `(column, value)` entries.
    #[inline]
    pub(crate) fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, &T)> + Clone {
        self.columns(row).iter().map(|&column| column as usize).zip(self.values(row))
    }

    /// Every `(row, column, value)`, row by row.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (usize, usize, &T)> {
        (0..self.row_count())
            .flat_map(move |row| self.row(row).map(move |(column, value)| (row, column, value)))
    }

    /// The same pattern with other values.
    pub(crate) fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Sparse<U> {
        self.with_values(self.values.iter().map(convert).collect())
    }

    /// The same pattern with these values, which are in the order of [`Sparse::all_values`].
    pub(crate) fn with_values<U>(&self, values: Vec<U>) -> Sparse<U> {
        Sparse::from_parts(self.offsets.clone(), self.columns.clone(), values)
    }

    /// Row after row.
    pub(crate) fn all_values(&self) -> &[T] {
        &self.values
    }

    pub(crate) fn has_pattern_of<U>(&self, other: &Sparse<U>) -> bool {
        self.offsets == other.offsets && self.columns == other.columns
    }

    /// Of a square matrix.
    pub(crate) fn transposed(&self) -> Self
    where
        T: Scalar,
    {
        let entries = || self.entries().map(|(row, column, value)| (column, row, value.clone()));
        Self::from_entries(self.row_count(), T::zero(), entries)
    }

    /// The graph of a square matrix with every edge turned round.
    pub(crate) fn reversed(&self) -> Sparse<()> {
        let edges = || self.entries().map(|(row, column, _)| (column, row, ()));
        Sparse::from_entries(self.row_count(), (), edges)
    }
}
