//! Elimination over fractions, which suits chains that do not fill in.

use std::sync::OnceLock;

use super::afford;
use super::dual::Dual;
use crate::error::Result;
use crate::number::{Fraction, Quantity};
use crate::parallel::kept;
use crate::solve::blocks::{Blocks, is_nearly_one_block};
use crate::solve::gth::{Gth, Rest};
use crate::solve::matrix::Matrix;
use crate::solve::solver::{Factors, Side, Solution, Solver, moments_in_turn};
use crate::solve::structure::Structure;

pub(in crate::solve) struct Thin {
    system: Structure,
    matrix: Matrix<Fraction>,
    bits: f64,
    factors: OnceLock<Blocks<Fraction>>,
}

impl Thin {
    pub(in crate::solve) fn new(system: &Structure, matrix: Matrix<Fraction>, bits: f64) -> Self {
        Self { system: system.clone(), matrix, bits, factors: OnceLock::new() }
    }
}

impl Solver<Fraction> for Thin {
    fn solve(&self, side: Side, mut values: Vec<Fraction>) -> Result<Solution<Fraction>> {
        // Every entry is a long fraction, and reducing one takes time quadratic in its length.
        afford(10.0 * values.len() as f64 * (self.bits / 64.0).powi(2))?;
        let rest = &Rest::Rounds { most_work: f64::INFINITY };
        let factors = kept(&self.factors, || Blocks::new(&self.system, &self.matrix, rest))?;
        factors.substitute(side, &mut values);
        Ok(Solution { values, bound: 0.0 })
    }

    /// (A + ε I)⁻¹ = N − ε N², so one elimination with a derivative gives both moments.
    fn moments(&self, start: &[Fraction], b: Vec<Fraction>) -> Result<[Quantity; 2]> {
        if !is_nearly_one_block(&self.system) {
            return moments_in_turn(self, start, b);
        }
        let Matrix { moves, exits } = &self.matrix;
        let exits = exits.iter().map(|exit| Dual { value: exit.clone(), slope: Fraction::ONE });
        let shifted = Matrix { moves: moves.map(Dual::constant), exits: exits.collect() };
        let constants = |vector: &[Fraction]| vector.iter().map(Dual::constant).collect();
        let factors =
            Gth::new(&shifted, &Rest::Rounds { most_work: f64::INFINITY }, &self.system.host)?;
        let Dual { value, slope } = factors.between(constants(start), constants(&b));
        Ok([value, -slope].map(Quantity::exact))
    }
}
