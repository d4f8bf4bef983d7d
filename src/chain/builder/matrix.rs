//! Chains from the dense matrices of nalgebra and ndarray.

use nalgebra::DMatrix;
use ndarray::{Array2, ArrayView2, ShapeBuilder};
use rayon::prelude::*;

use super::{ChainBuilder, Rows, check_size};
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::number::Number;

fn builder(matrix: ArrayView2<f64>) -> Result<ChainBuilder> {
    let (count, columns) = matrix.dim();
    if count != columns {
        return Err(Error::invalid(format!(
            "the matrix has {count} rows and {columns} columns; a chain's is square"
        )));
    }
    let is_usual = |part: &[f64]| part.iter().fold(true, |all, x| all & x.is_normal());
    let values = matrix.as_slice_memory_order();
    let is_full = values.is_some_and(|values| values.par_chunks(1 << 16).all(is_usual));
    let is_finite =
        is_full || values.is_some_and(|values| values.par_iter().all(|x| x.is_finite()));
    if !is_finite
        && let Some(((row, column), value)) = matrix.indexed_iter().find(|(_, x)| !x.is_finite())
    {
        return Err(Error::invalid(format!(
            "the entry in row {row} and column {column} is {value}; use finite numbers"
        )));
    }
    if check_size(count, matrix.len()).is_err() {
        check_size(count, matrix.iter().filter(|&&value| value != 0.0).count())?;
    }
    let weight = |row, column| match matrix[(row, column)] {
        0.0 => None,
        value => Number::try_from(value).ok(),
    };
    Ok(ChainBuilder {
        matrix: Some(Rows::from_dense(count, !is_full, weight)),
        ..ChainBuilder::numbered(count)
    })
}

/// States are named from 0. The matrix must be square and finite.
impl TryFrom<&Array2<f64>> for ChainBuilder {
    type Error = Error;

    fn try_from(matrix: &Array2<f64>) -> Result<Self> {
        builder(matrix.view())
    }
}

/// States are named from 0. The matrix must be square and finite.
impl TryFrom<&DMatrix<f64>> for ChainBuilder {
    type Error = Error;

    fn try_from(matrix: &DMatrix<f64>) -> Result<Self> {
        let view = ArrayView2::from_shape(matrix.shape().f(), matrix.as_slice());
        builder(view.expect("a DMatrix is stored column by column"))
    }
}

/// States are named from 0, and rows must sum to 1. For options and warnings, convert to a
/// [`ChainBuilder`] instead.
impl TryFrom<&Array2<f64>> for Chain {
    type Error = Error;

    fn try_from(matrix: &Array2<f64>) -> Result<Self> {
        ChainBuilder::try_from(matrix)?.build_unaltered()
    }
}

/// States are named from 0, and rows must sum to 1. For options and warnings, convert to a
/// [`ChainBuilder`] instead.
impl TryFrom<&DMatrix<f64>> for Chain {
    type Error = Error;

    fn try_from(matrix: &DMatrix<f64>) -> Result<Self> {
        ChainBuilder::try_from(matrix)?.build_unaltered()
    }
}
