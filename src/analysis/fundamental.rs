//! The fundamental matrix (I − P)⁻¹.

use nalgebra::DMatrix;
use ndarray::Array2;
use rayon::prelude::*;

use super::Figures;
use super::walk::Walk;
use crate::error::{Error, Result};
use crate::number::grouped;
use crate::solve::{Method, Side, Solvable};

const MOST_STATES: usize = 5000;
const MOST_EXACT_STATES: usize = 400;

/// The expected visits to each transient state, from each: (I − P)⁻¹.
#[derive(Clone, Debug)]
pub struct Fundamental {
    states: Vec<usize>,
    rows: Vec<Figures>,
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

pub(super) fn matrix<T: Solvable>(walk: &Walk, method: Method) -> Result<Fundamental> {
    let states: Vec<usize> =
        (0..walk.chain.state_count()).filter(|&s| walk.fate(s).ending.is_none()).collect();
    let most = if T::certain(true).is_exact() { MOST_EXACT_STATES } else { MOST_STATES };
    if states.len() > most {
        let (count, most) = (grouped(states.len()), grouped(most));
        return Err(Error::limit(format!(
            "{count} transient states are past the fundamental matrix's limit of {most}; \
             --all-states gives one row of it, and its row sums"
        )));
    }
    let system = walk.system::<T>(|_| true)?;
    let rows = T::with_solver(&system, method, 3 * states.len(), |solver| {
        let row = |&start: &usize| {
            let visits =
                solver.solve(Side::Transposed, system.gather([(start, T::one())].into_iter()))?;
            Ok(states
                .iter()
                .filter_map(|&state| Some(visits.quantity(system.place(state)?)))
                .collect())
        };
        states.par_iter().map(row).collect()
    })?;
    Ok(Fundamental { states, rows })
}
