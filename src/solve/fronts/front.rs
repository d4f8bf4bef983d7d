//! One dense front: its assembly, its elimination and its part in a substitution.

use std::ops::Range;

use ndarray::{Array2, s};

use super::entry::{Entry, add_product};
use super::kernel::{eliminate_rows, spread_columns};
use crate::number::Wide;
use crate::solve::solver::Side;

/// The two passes of a substitution: up the tree of fronts, then down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Half {
    Gather,
    Recover,
}

/// The part of a front that is kept. States are numbered within it: pivots, border, then the exit.
///
/// After elimination A = (D − L)(I − U), where no entry of D, L or U is negative.
pub(super) struct Front<T> {
    /// The pivots' rows, which become L left of the diagonal, D on it and U right of it.
    rows: Array2<T>,
    /// The pivots' columns in the border's rows, transposed. They become the rest of L.
    pub(super) columns: Array2<T>,
}

impl<T: Entry> Front<T> {
    pub(super) fn zeros(pivots: usize, border: usize) -> Self {
        Self {
            rows: Array2::from_elem((pivots, pivots + border + 1), T::zero()),
            columns: Array2::from_elem((pivots, border), T::zero()),
        }
    }

    pub(super) fn row_mut(&mut self, pivot: usize) -> &mut [T] {
        row_of_mut(&mut self.rows, pivot)
    }

    /// Adds a child's update, whose states have these ascending `places` here.
    pub(super) fn absorb(&mut self, update: &mut Array2<T>, places: &[usize], child: &Array2<T>) {
        let pivots = self.rows.nrows();
        let split = places.partition_point(|&place| place < pivots);
        for (index, &place) in places[..child.nrows()].iter().enumerate() {
            let values = row_of(child, index);
            let Some(row) = place.checked_sub(pivots) else {
                let row = self.row_mut(place);
                places.iter().zip(values).for_each(|(&column, value)| row[column].increase(value));
                continue;
            };
            for (&column, value) in places[..split].iter().zip(values) {
                self.columns[(column, row)].increase(value);
            }
            let row = row_of_mut(update, row);
            for (&column, value) in places[split..].iter().zip(&values[split..]) {
                row[column - pivots].increase(value);
            }
        }
    }

    /// Eliminates the pivots and adds their effect to `update`. False if a product may have
    /// underflowed: each is of two entries of the factors, so it is enough to look at those.
    pub(super) fn eliminate(&mut self, update: &mut Array2<T>) -> bool {
        let pivots = self.rows.nrows();
        eliminate_rows(self.rows.view_mut());
        spread_columns(self.rows.slice(s![.., ..pivots]), self.columns.view_mut());
        let is_safe =
            |part: &Array2<T>| T::are_safe_factors(part.as_slice().expect("standard layout"));
        if !(is_safe(&self.rows) && is_safe(&self.columns)) {
            return false;
        }
        add_product(self.columns.t(), self.rows.slice(s![.., pivots..]), update.view_mut());
        true
    }

    /// Does this front's part of a substitution on `x`, where its states are at `pivots` and
    /// `border`. False, with `x` untouched, if the range of `T` might have done harm.
    pub(super) fn apply(
        &self,
        side: Side,
        half: Half,
        pivots: Range<usize>,
        border: &[u32],
        x: &mut [Wide],
        local: &mut Vec<T>,
    ) -> bool {
        let read = if half == Half::Recover { border } else { &[] };
        let inputs = x[pivots.clone()].iter().chain(read.iter().map(|&i| &x[i as usize]));
        let Some(exponent) = inputs.clone().filter_map(|x| x.exponent()).max() else { return true };
        // Doubles reach 2²⁰⁰ unscaled, which spares the usual case the scaling's multiplications.
        let exponent = if exponent.abs() < 200 { 0 } else { exponent };
        let (down, up) = (Wide::two_to(-exponent), Wide::two_to(exponent));
        local.clear();
        local.extend(inputs.map_while(|&x| T::narrowed(if exponent == 0 { x } else { x * down })));
        if local.len() < pivots.len() + read.len() {
            return false;
        }
        local.resize(pivots.len() + border.len(), T::zero());
        self.substitute(side, half, local);
        if !T::are_safe_factors(local) {
            return false;
        }
        let restored =
            |value: &T| if exponent == 0 { value.widened() } else { value.widened() * up };
        let (own, passed) = local.split_at(pivots.len());
        x[pivots].iter_mut().zip(own).for_each(|(x, value)| *x = restored(value));
        if half == Half::Gather {
            border.iter().zip(passed).for_each(|(&i, value)| x[i as usize] += restored(value));
        }
        true
    }

    fn substitute(&self, side: Side, half: Half, x: &mut [T]) {
        let (pivots, size) = (self.rows.nrows(), x.len());
        for step in 0..pivots {
            let k = if half == Half::Gather { step } else { pivots - 1 - step };
            let (row, column) = (row_of(&self.rows, k), row_of(&self.columns, k));
            let (lower, pivot, upper) = (&row[..k], &row[k], &row[k + 1..size]);
            let (before, rest) = x.split_at_mut(k);
            let (own, after) = rest.split_first_mut().expect("a pivot is in its front");
            let border = pivots - k - 1..;
            match (side, half) {
                (Side::Direct, Half::Gather) => {
                    own.increase(&T::inner(lower, before));
                    *own = own.over(pivot);
                    T::add_multiple(&mut after[border], *own, column);
                }
                (Side::Direct, Half::Recover) => own.increase(&T::inner(upper, after)),
                (Side::Transposed, Half::Gather) => T::add_multiple(after, *own, upper),
                (Side::Transposed, Half::Recover) => {
                    own.increase(&T::inner(column, &after[border]));
                    *own = own.over(pivot);
                    T::add_multiple(before, *own, lower);
                }
            }
        }
    }

    pub(super) fn widened(&self) -> Front<Wide> {
        Front { rows: self.rows.mapv(T::widened), columns: self.columns.mapv(T::widened) }
    }
}

#[inline]
fn row_of<T>(matrix: &Array2<T>, row: usize) -> &[T] {
    let width = matrix.ncols();
    &matrix.as_slice().expect("standard layout")[row * width..][..width]
}

#[inline]
fn row_of_mut<T>(matrix: &mut Array2<T>, row: usize) -> &mut [T] {
    let width = matrix.ncols();
    &mut matrix.as_slice_mut().expect("standard layout")[row * width..][..width]
}
