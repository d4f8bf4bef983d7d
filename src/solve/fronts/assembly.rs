//! Building each front from the matrix and from its children's updates, and factoring it.

use std::sync::Mutex;

use ndarray::Array2;
use rayon::prelude::*;

use super::entry::Entry;
use super::front::{Front, entry_count};
use crate::chain::Sparse;
use crate::error::Result;
use crate::host::Host;
use crate::number::Wide;
use crate::solve::matrix::Matrix;
use crate::solve::order::Symbolic;

/// What eliminating a front adds to the rows of its sources, in the columns of its targets and the
/// exit.
enum Update {
    Doubles(Array2<f64>),
    Wide(Array2<Wide>),
}

pub(super) struct Assembly<'a, S> {
    matrix: &'a Matrix<S>,
    symbolic: &'a Symbolic,
    host: &'a Host,
    /// For each position, the entries of its column that lie in rows of later fronts: the row's
    /// position, and the entry's index within that row.
    columns: Sparse<u32>,
    updates: Vec<Mutex<Option<Update>>>,
}

impl<'a, S: Entry> Assembly<'a, S> {
    pub(super) fn new(matrix: &'a Matrix<S>, symbolic: &'a Symbolic, host: &'a Host) -> Self {
        // Only a front with children has rows that lead into earlier fronts.
        let of_front = |front| {
            let pivots = symbolic.pivots(front);
            pivots.clone().flat_map(move |row| {
                let columns = matrix.moves.columns(symbolic.order[row] as usize).iter().zip(0..);
                let placed = columns
                    .map(move |(&j, index)| (symbolic.positions[j as usize] as usize, row, index));
                placed.filter(move |&(column, ..)| column < pivots.start)
            })
        };
        let parents = (0..symbolic.front_count())
            .into_par_iter()
            .filter(|&front| !symbolic.children.span(front).is_empty());
        let entries: Vec<_> = parents.flat_map_iter(of_front).collect();
        let columns = Sparse::from_entries(matrix.size(), 0, || entries.iter().copied());
        Self {
            matrix,
            symbolic,
            host,
            columns,
            updates: (0..symbolic.front_count()).map(|_| Mutex::new(None)).collect(),
        }
    }

    /// Factors a front whose children are done into `doubles`, which are zero. If those are not
    /// safe, it returns wide factors instead.
    pub(super) fn factor(&self, front: usize, doubles: &mut [f64]) -> Result<Option<Vec<Wide>>> {
        self.host.check_cancelled()?;
        let slot = |front: usize| self.updates[front].lock().expect("no holder of the lock panics");
        let children = self.symbolic.children.row(front);
        let updates: Vec<_> =
            children.filter_map(|(child, _)| Some((child, slot(child).take()?))).collect();
        if let Some(update) = self.factor_in(doubles, front, &updates) {
            *slot(front) = Some(Update::Doubles(update));
            return Ok(None);
        }
        let entries = entry_count(self.symbolic.shape(front));
        ensure_room::<Wide>(entries, self.host)?;
        let mut wide = vec![Wide::ZERO; entries];
        *slot(front) = self.factor_in(&mut wide, front, &updates).map(Update::Wide);
        Ok(Some(wide))
    }

    /// The front's update, or `None` if the range of `T` might have done harm.
    fn factor_in<T: Entry>(
        &self,
        entries: &mut [T],
        front: usize,
        updates: &[(usize, Update)],
    ) -> Option<Array2<T>> {
        let Self { matrix, symbolic, .. } = self;
        let (pivots, sources, targets) = (
            symbolic.pivots(front),
            symbolic.sources.columns(front),
            symbolic.targets.columns(front),
        );
        let exit = pivots.len() + targets.len();
        let place = |border: &[u32], position: u32| match position as usize {
            position if position < pivots.end => position - pivots.start,
            _ => pivots.len() + border.partition_point(|&other| other < position),
        };
        let mut dense = Front::new(entries, symbolic.shape(front));
        let fill = |row: &mut [T], position: usize| {
            let state = symbolic.order[position] as usize;
            row[exit] = T::narrowed(matrix.exits[state].widened())?;
            for (j, &q) in matrix.moves.row(state) {
                if symbolic.positions[j] as usize >= pivots.start {
                    row[place(targets, symbolic.positions[j])] = T::narrowed(q.widened())?;
                }
            }
            Some(())
        };
        dense.fill_rows(|row, k| fill(row, pivots.start + k))?;
        for (k, position) in pivots.clone().enumerate() {
            for (later, &index) in self.columns.row(position) {
                let q = matrix.moves.values(symbolic.order[later] as usize)[index as usize];
                *dense.column_entry(k, place(sources, later as u32)) = T::narrowed(q.widened())?;
            }
        }
        for (child, update) in updates {
            let rows =
                symbolic.sources.columns(*child).iter().map(|&position| place(sources, position));
            let columns =
                symbolic.targets.columns(*child).iter().map(|&position| place(targets, position));
            let columns: Vec<usize> = columns.chain([exit]).collect();
            match update {
                Update::Doubles(update) => {
                    dense.absorb(rows, &columns, T::from_doubles(update).as_ref())
                }
                Update::Wide(update) => {
                    dense.absorb(rows, &columns, T::from_wide(update)?.as_ref())
                }
            }
        }
        dense.eliminate()
    }
}

/// Fails if so many more entries of factors would not fit. Half as much again covers the updates.
pub(super) fn ensure_room<T>(entries: usize, host: &Host) -> Result<()> {
    host.ensure_room(1.5 * size_of::<T>() as f64 * entries as f64, "the factors of this chain")
}
