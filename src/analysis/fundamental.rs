//! The fundamental matrix (I − P)⁻¹.

use nalgebra::DMatrix;
use ndarray::Array2;
use rayon::prelude::*;

use super::Figures;
use super::factored::Factored;
use crate::chain::Absorbing;
use crate::error::{Error, Result};
use crate::message::grouped;
use crate::number::Real;
use crate::solve::Side;

const MOST_STATES: usize = 5000;
const MOST_EXACT_STATES: usize = 400;

/// The expected visits to each transient state, from each: (I − P)⁻¹. With rates it is the time
/// spent there, (−Q)⁻¹.
#[derive(Clone, Debug)]
pub struct Fundamental {
    pub(crate) states: Vec<usize>,
    pub(crate) rows: Vec<Figures>,
}

impl Fundamental {
    /// The states of its rows and of its columns, ascending.
    pub fn states(&self) -> &[usize] {
        &self.states
    }

    /// For each start, the expected visits to each state.
    pub fn rows(&self) -> &[Figures] {
        &self.rows
    }

    /// The loosest error bound among its entries.
    pub fn error_bound(&self) -> f64 {
        self.rows.iter().map(Figures::error_bound).fold(0.0, f64::max)
    }

    /// The matrix in nalgebra.
    ///
    /// # Errors
    /// If an entry is too large or too small for a double.
    pub fn to_dmatrix(&self) -> Result<DMatrix<f64>> {
        let (size, rows) = (self.states.len(), self.doubles()?);
        Ok(DMatrix::from_fn(size, size, |i, j| rows[i][j]))
    }

    /// The matrix in ndarray.
    ///
    /// # Errors
    /// If an entry is too large or too small for a double.
    pub fn to_array2(&self) -> Result<Array2<f64>> {
        let (size, rows) = (self.states.len(), self.doubles()?);
        Ok(Array2::from_shape_fn((size, size), |(i, j)| rows[i][j]))
    }

    fn doubles(&self) -> Result<Vec<Vec<f64>>> {
        self.rows.iter().map(Figures::to_vec_f64).collect()
    }
}

pub(super) fn check_size(walk: &Absorbing, is_exact: bool) -> Result<()> {
    let count =
        (0..walk.chain.state_count()).filter(|&state| walk.class(state).ending.is_none()).count();
    let most = if is_exact { MOST_EXACT_STATES } else { MOST_STATES };
    if count <= most {
        return Ok(());
    }
    let (count, most) = (grouped(count), grouped(most));
    let error = Error::limit(format!(
        "{count} transient states are past the fundamental matrix's limit of {most}"
    ));
    Err(error.advise("{all_states} gives one row of it, and its row sums"))
}

impl<T: Real> Factored<'_, T> {
    /// Over the states of the system.
    pub(super) fn fundamental(&self) -> Result<Fundamental> {
        let Self { system, solver, .. } = self;
        let mut states: Vec<usize> = system.states.iter().map(|&state| state as usize).collect();
        states.sort_unstable();
        let row = |&start: &usize| {
            let start = system.gather([(start, T::one())].into_iter());
            let visits = self.timed(solver.solve(Side::Forward, start)?);
            Ok(states
                .iter()
                .filter_map(|&state| Some(visits.quantity(system.place(state)?)))
                .collect())
        };
        let rows = states.par_iter().map(row).collect::<Result<_>>()?;
        Ok(Fundamental { states, rows })
    }
}
