//! One dense front while it is being assembled and eliminated.

use ndarray::{Array2, ArrayViewMut2, s};
use rayon::prelude::*;

use super::entry::{Entry, add_product};
use super::kernel::{eliminate_rows, spread_columns};
use crate::solve::limits::PARALLEL_FRONT;

/// The entries that are kept of a front with so many pivots, sources and targets.
pub(super) fn entry_count([pivots, sources, targets]: [usize; 3]) -> usize {
    pivots * (pivots + targets + 1 + sources)
}

/// A pivot changes each later row of its front by at most 7 roundings, which count twice.
/// Each entry of its row and column adds one to a substitution. Adding an update into its
/// parent rounds its rows once more.
pub(super) fn roundings(shape: [usize; 3]) -> f64 {
    let [pivots, sources, targets] = shape.map(|count| count as f64);
    let among_pivots = (pivots - 1.0) / 2.0;
    pivots * (15.0 * (sources + among_pivots) + targets + among_pivots + 12.0)
        + 4.0 * sources
        + targets
}

/// Its rows are the pivots and then the sources; its columns the pivots, the targets and the exit.
///
/// After elimination A = (D − L)(I − U), where no entry of D, L or U is negative.
pub(super) struct Front<'a, T> {
    shape: [usize; 3],
    /// The pivots' rows, which become L left of the diagonal, D on it and U right of it.
    rows: &'a mut [T],
    /// The pivots' columns in the sources' rows, transposed. They become the rest of L.
    columns: &'a mut [T],
    /// The rest, which is passed on to the parent.
    update: Vec<T>,
}

impl<'a, T: Entry> Front<'a, T> {
    /// `entries` must be zero.
    pub(super) fn new(entries: &'a mut [T], shape: [usize; 3]) -> Self {
        let [pivots, sources, targets] = shape;
        let (rows, columns) = entries.split_at_mut(pivots * (pivots + targets + 1));
        Self { shape, rows, columns, update: vec![T::zero(); sources * (targets + 1)] }
    }

    fn width(&self) -> usize {
        self.shape[0] + self.shape[2] + 1
    }

    pub(super) fn fill_rows(
        &mut self,
        fill: impl Fn(&mut [T], usize) -> Option<()> + Sync,
    ) -> Option<()> {
        let width = self.width();
        match self.rows.len() < PARALLEL_FRONT {
            true => self.rows.chunks_mut(width).enumerate().try_for_each(|(k, row)| fill(row, k)),
            false => {
                self.rows.par_chunks_mut(width).enumerate().try_for_each(|(k, row)| fill(row, k))
            }
        }
    }

    /// The entry of a pivot's column in a source's row.
    pub(super) fn column_entry(&mut self, pivot: usize, row: usize) -> &mut T {
        &mut self.columns[pivot * self.shape[1] + row - self.shape[0]]
    }

    /// Adds a child's update, whose rows and columns have these ascending places here.
    pub(super) fn absorb(
        &mut self,
        rows: impl Iterator<Item = usize>,
        columns: &[usize],
        child: &Array2<T>,
    ) {
        let ([pivots, _, targets], width) = (self.shape, self.width());
        let split = columns.partition_point(|&column| column < pivots);
        let add = |row: &mut [T], first: usize, columns: &[usize], values: &[T]| {
            columns
                .iter()
                .zip(values)
                .for_each(|(&column, value)| row[column - first].increase(value));
        };
        for (row, values) in
            rows.zip(child.as_slice().expect("standard layout").chunks(columns.len()))
        {
            let Some(source) = row.checked_sub(pivots) else {
                add(&mut self.rows[row * width..][..width], 0, columns, values);
                continue;
            };
            columns[..split]
                .iter()
                .zip(values)
                .for_each(|(&column, value)| self.column_entry(column, row).increase(value));
            add(
                &mut self.update[source * (targets + 1)..][..=targets],
                pivots,
                &columns[split..],
                &values[split..],
            );
        }
    }

    /// Eliminates the pivots, and returns the update. `None` if a product may have underflowed:
    /// each is of two entries of the factors, so it is enough to look at those.
    pub(super) fn eliminate(self) -> Option<Array2<T>> {
        const FITS: &str = "the shape fits the entries";
        let [pivots, sources, targets] = self.shape;
        let mut rows = ArrayViewMut2::from_shape((pivots, self.width()), self.rows).expect(FITS);
        let mut columns = ArrayViewMut2::from_shape((pivots, sources), self.columns).expect(FITS);
        let mut update = Array2::from_shape_vec((sources, targets + 1), self.update).expect(FITS);
        eliminate_rows(rows.view_mut());
        spread_columns(rows.slice(s![.., ..pivots]), columns.view_mut());
        let is_safe = |part: &ArrayViewMut2<T>| part.as_slice().is_some_and(T::are_safe_factors);
        (is_safe(&rows) && is_safe(&columns)).then(|| {
            add_product(columns.t(), rows.slice(s![.., pivots..]), update.view_mut());
            update
        })
    }
}
