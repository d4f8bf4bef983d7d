//! The textbook route: the dense inverse of I − P, in doubles.

use nalgebra::{DMatrix, DVectorView};

use super::certificate::{Approximate, Approximation, Certified};
use super::limits::{LOOSEST_INVERSE, MOST_INVERSE_STATES};
use super::matrix::Matrix;
use super::solver::{Side, Solution, Solver};
use super::structure::Structure;
use super::system::System;
use crate::error::{Error, Result};
use crate::message::grouped;
use crate::number::Wide;

const REFUSAL: &str = "the dense inverse cannot vouch for six digits of its answer, because I − P \
                       is too close to singular for doubles; use {method=elimination}";

struct Inverse {
    system: Structure,
    matrix: Matrix<Wide>,
    inverse: DMatrix<f64>,
}

pub(super) fn solver(system: &System) -> Result<Box<dyn Solver<Wide>>> {
    let size = system.size();
    if size > MOST_INVERSE_STATES {
        let (size, most) = (grouped(size), grouped(MOST_INVERSE_STATES));
        return Err(Error::limit(format!(
            "{size} states are past the dense inverse's limit of {most}"
        ))
        .advise("use {method=elimination}"));
    }
    let matrix = system.matrix::<Wide>();
    let mut dense = DMatrix::zeros(size, size);
    (0..size).for_each(|i| dense[(i, i)] = matrix.diagonal(i).to_f64());
    matrix.moves.entries().for_each(|(i, j, p)| dense[(i, j)] = -p.to_f64());
    let inverse = dense.try_inverse().ok_or_else(|| Error::unverified(REFUSAL))?;
    Ok(Box::new(Inverse { system: Structure::clone(system), matrix, inverse }))
}

impl Solver<Wide> for Inverse {
    fn solve(&self, side: Side, b: Vec<Wide>) -> Result<Solution<Wide>> {
        let Self { system, matrix, .. } = self;
        Certified { system, matrix, method: self, tolerance: LOOSEST_INVERSE, refusal: REFUSAL }
            .solve(side, b)
    }
}

impl Approximate for Inverse {
    fn approximate(&self, side: Side, b: &[f64], _: Option<Vec<f64>>, _: f64) -> Approximation {
        let b = DVectorView::from(b);
        let high = match side {
            Side::Backward => (&self.inverse * b).data.into(),
            Side::Forward => self.inverse.tr_mul(&b).data.into(),
        };
        Approximation { high, low: Vec::new() }
    }
}
