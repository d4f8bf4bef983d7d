//! The parts that a stride is made of: R = (I + τA)⁻¹, and the discrete Laguerre polynomials.

use rayon::prelude::*;

use crate::error::Result;
use crate::number::{UNIT_ROUNDOFF, Wide};
use crate::solve::{Side, Solver};

/// R for strides of 2 to the `scale`, applied to vectors of either sign.
pub(super) struct Resolvent<'a> {
    solver: &'a dyn Solver<Wide>,
    sides: &'a [Vec<usize>],
    pub(super) scale: usize,
    /// 1/τ, for steps of one period.
    pub(super) rate: Wide,
    /// The factor on a solution that is cut down to the phase it came from.
    gain: Wide,
    /// R 1, which lets a vector be lifted until no entry is negative.
    of_ones: Vec<f64>,
    bound: f64,
}

impl<'a> Resolvent<'a> {
    pub(super) fn new(
        solver: &'a dyn Solver<Wide>,
        sides: &'a [Vec<usize>],
        scale: usize,
        slack: f64,
    ) -> Result<Self> {
        let leak = Wide::two_to(-(scale as i64));
        // Over p steps 1 + 1/τ = (1 + leak)ᵖ, and the gain makes R's series of powers add up to 1.
        let powers =
            std::iter::successors(Some(Wide::ONE), |&power| Some(power * (leak + Wide::ONE)));
        let powers: Vec<Wide> = powers.take(sides.len()).collect();
        let rate = leak * powers.iter().copied().sum::<Wide>();
        let gain = rate / powers[sides.len() - 1];
        let mut resolvent =
            Self { solver, sides, scale, rate, gain, of_ones: Vec::new(), bound: slack };
        (resolvent.of_ones, resolvent.bound) =
            resolvent.of_lifted(&vec![0.0; sides.iter().map(Vec::len).sum()], 1.0)?;
        resolvent.bound += slack;
        Ok(resolvent)
    }

    /// R (`vector` + `lift`), with its relative error.
    fn of_lifted(&self, vector: &[f64], lift: f64) -> Result<(Vec<f64>, f64)> {
        let solve = |side: &Vec<usize>| {
            let mut b = vec![Wide::ZERO; vector.len()];
            side.iter().for_each(|&state| b[state] = (vector[state] + lift).into());
            self.solver.solve(Side::Direct, b)
        };
        let solutions = self.sides.par_iter().map(solve).collect::<Result<Vec<_>>>()?;
        let (mut image, mut bound) = (vec![0.0; vector.len()], 0.0f64);
        for (side, solution) in self.sides.iter().zip(solutions) {
            side.iter()
                .for_each(|&state| image[state] = (solution.values[state] * self.gain).to_f64());
            bound = bound.max(solution.bound + 16.0 * self.sides.len() as f64 * UNIT_ROUNDOFF);
        }
        Ok((image, bound))
    }

    /// R `vector`, with its error as a share of the vector's largest entry.
    pub(super) fn apply(&self, vector: &[f64]) -> Result<(Vec<f64>, f64)> {
        let lift = norm(vector);
        let (mut image, bound) = self.of_lifted(vector, lift)?;
        image.iter_mut().zip(&self.of_ones).for_each(|(image, one)| *image -= lift * one);
        Ok((image, 3.0 * bound.max(self.bound) + 2.0 * self.bound))
    }
}

pub(super) fn norm(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |norm, value| norm.max(value.abs()))
}

/// bⱼ(k) for j below `count`, where `reach` is k/τ and `rate` is 1/τ.
pub(super) fn laguerre(count: usize, reach: f64, rate: f64) -> impl Iterator<Item = f64> {
    (0..count).map(move |j| {
        let terms = (0..j).scan(1.0, |term, l| {
            *term *= (j - l) as f64 * (l as f64 * rate - reach) / ((l + 1) * (l + 1)) as f64;
            Some(*term)
        });
        1.0 + terms.sum::<f64>()
    })
}
