//! Multifrontal elimination: the same subtraction-free steps, gathered into dense matrix products.
//!
//! A front is the dense matrix of some pivots and the states that they touch. Eliminating the
//! pivots leaves an update for those states, which is added into the parent front. Each front is
//! tried in doubles, and done again in wide floats only if the range of doubles might have hurt.

mod entry;
mod front;
mod kernel;
mod wide_product;

use std::sync::{Mutex, OnceLock};

use ndarray::Array2;
use rayon::prelude::*;

use self::entry::Entry;
pub(crate) use self::entry::add_product;
use self::front::{Front, Half};
use super::order::{self, Plan};
use super::solver::{Factors, Side};
use super::system::Matrix;
use crate::chain::Sparse;
use crate::error::{Error, Result};
use crate::memory;
use crate::number::Wide;

/// Something held in doubles where they are safe, and in wide floats otherwise.
enum Held<D, W> {
    Doubles(D),
    Wide(W),
}

type Update = Held<Array2<f64>, Array2<Wide>>;
type Factored = Held<Front<f64>, Front<Wide>>;

pub(super) struct Fronts {
    plan: Plan,
    fronts: Vec<Factored>,
}

impl Fronts {
    pub(super) fn new(matrix: &Matrix<Wide>, most_flops: f64) -> Result<Self> {
        let plan = order::plan(&matrix.moves, |flops, entries| {
            if flops > most_flops {
                return Err(Error::limit("the elimination is past its limit of work"));
            }
            // Half as much again covers the updates in flight and the zeros within fronts.
            memory::ensure(1.5 * 8.0 * entries, "the factors of this chain")
        })?;
        let assembly = Assembly::new(matrix, &plan);
        let fronts: Vec<OnceLock<Factored>> =
            (0..plan.front_count()).map(|_| OnceLock::new()).collect();
        for wave in plan.waves() {
            wave.into_par_iter().with_max_len(1).for_each(|run| {
                run.for_each(|front| _ = fronts[front].set(assembly.factor(front)));
            });
        }
        drop(assembly);
        Ok(Self { plan, fronts: fronts.into_iter().filter_map(OnceLock::into_inner).collect() })
    }

    /// One front's part of a substitution. `x` is in elimination order.
    fn apply(&self, front: usize, side: Side, half: Half, x: &mut [Wide], scratch: &mut Vec<f64>) {
        let (pivots, border) = (self.plan.pivots(front), self.plan.borders.columns(front));
        let done = match &self.fronts[front] {
            Held::Doubles(factors) => factors.apply(side, half, pivots.clone(), border, x, scratch),
            Held::Wide(factors) => {
                factors.apply(side, half, pivots.clone(), border, x, &mut Vec::new())
            }
        };
        if let (false, Held::Doubles(factors)) = (done, &self.fronts[front]) {
            factors.widened().apply(side, half, pivots, border, x, &mut Vec::new());
        }
    }
}

impl Factors<Wide> for Fronts {
    fn substitute(&self, side: Side, x: &mut [Wide]) {
        let mut ordered: Vec<Wide> =
            self.plan.order.iter().map(|&state| x[state as usize]).collect();
        let (fronts, scratch) = (0..self.fronts.len(), &mut Vec::new());
        fronts
            .clone()
            .for_each(|front| self.apply(front, side, Half::Gather, &mut ordered, scratch));
        fronts
            .rev()
            .for_each(|front| self.apply(front, side, Half::Recover, &mut ordered, scratch));
        x.iter_mut()
            .zip(&self.plan.positions)
            .for_each(|(x, &position)| *x = ordered[position as usize]);
    }

    /// A pivot with m later states in its front changes m rows by at most 7 roundings, each of
    /// which counts twice, and its row and column add 2m + 6 to a substitution. Adding an update
    /// into its parent rounds its rows once more.
    fn roundings(&self) -> f64 {
        let of_front = |front| {
            let pivots = self.plan.pivots(front).len() as f64;
            let border = self.plan.borders.columns(front).len() as f64;
            let later_states = pivots * (border + (pivots - 1.0) / 2.0);
            16.0 * later_states + 6.0 * pivots + 4.0 * (border + pivots)
        };
        (0..self.fronts.len()).map(of_front).sum()
    }
}

/// What the fronts are assembled from.
struct Assembly<'a> {
    matrix: &'a Matrix<Wide>,
    plan: &'a Plan,
    /// For each position, the entries of its column that lie in rows of later fronts: the row's
    /// position, and the entry's index within that row.
    columns: Sparse<u32>,
    updates: Vec<Mutex<Option<Update>>>,
}

impl<'a> Assembly<'a> {
    fn new(matrix: &'a Matrix<Wide>, plan: &'a Plan) -> Self {
        let entries = || {
            (1..plan.front_count()).flat_map(move |front| {
                let pivots = plan.pivots(front);
                pivots.clone().flat_map(move |row| {
                    let columns = matrix.moves.columns(plan.order[row] as usize).iter().zip(0..);
                    let placed = columns
                        .map(move |(&j, index)| (plan.positions[j as usize] as usize, row, index));
                    placed.filter(move |&(column, ..)| column < pivots.start)
                })
            })
        };
        let columns = Sparse::from_entries(matrix.size(), 0, entries);
        Self {
            matrix,
            plan,
            columns,
            updates: (0..plan.front_count()).map(|_| Mutex::new(None)).collect(),
        }
    }

    /// Factors a front whose children are done, and leaves its update for its parent.
    fn factor(&self, front: usize) -> Factored {
        let slot = |front: usize| self.updates[front].lock().expect("no holder of the lock panics");
        let children = self.plan.children.row(front);
        let updates: Vec<_> =
            children.filter_map(|(child, _)| Some((child, slot(child).take()?))).collect();
        let (factors, update) = match self.factor_as::<f64>(front, &updates) {
            Some((factors, update)) => (Held::Doubles(factors), Held::Doubles(update)),
            None => {
                let (factors, update) =
                    self.factor_as(front, &updates).expect("wide floats hold anything");
                (Held::Wide(factors), Held::Wide(update))
            }
        };
        *slot(front) = Some(update);
        factors
    }

    /// `None` if the range of `T` might have done harm.
    fn factor_as<T: Entry>(
        &self,
        front: usize,
        updates: &[(usize, Update)],
    ) -> Option<(Front<T>, Array2<T>)> {
        let Self { matrix, plan, .. } = self;
        let (pivots, border) = (plan.pivots(front), plan.borders.columns(front));
        let exit = pivots.len() + border.len();
        let place = |position: u32| match position as usize {
            position if position < pivots.end => position - pivots.start,
            _ => pivots.len() + border.partition_point(|&other| other < position),
        };
        let mut factors = Front::<T>::zeros(pivots.len(), border.len());
        let mut update = Array2::from_elem((border.len(), border.len() + 1), T::zero());
        for (k, position) in pivots.clone().enumerate() {
            let state = plan.order[position] as usize;
            let row = factors.row_mut(k);
            row[exit] = T::narrowed(matrix.exits[state])?;
            for (j, &q) in matrix.moves.row(state) {
                if plan.positions[j] as usize >= pivots.start {
                    row[place(plan.positions[j])] = T::narrowed(q)?;
                }
            }
            for (later, &index) in self.columns.row(position) {
                let q = matrix.moves.values(plan.order[later] as usize)[index as usize];
                factors.columns[(k, place(later as u32) - pivots.len())] = T::narrowed(q)?;
            }
        }
        for (child, child_update) in updates {
            let places: Vec<usize> =
                plan.borders.columns(*child).iter().map(|&p| place(p)).chain([exit]).collect();
            match child_update {
                Held::Doubles(child) => {
                    factors.absorb(&mut update, &places, &T::from_doubles(child))
                }
                Held::Wide(child) => {
                    factors.absorb(&mut update, &places, T::from_wide(child)?.as_ref())
                }
            }
        }
        factors.eliminate(&mut update).then_some((factors, update))
    }
}
