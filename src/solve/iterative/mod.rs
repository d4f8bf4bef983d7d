//! An iterative solve, for chains so well connected that any factorisation fills in.
//!
//! Each pass solves for the residual of the passes before. The solution is held in two doubles, since
//! one cannot show a step's worth of difference between times of 1e16. Nothing here needs to be
//! trusted: the certificate accepts or rejects what comes out.

mod coarse;
mod krylov;
mod prospect;
mod sweeps;

use std::sync::OnceLock;

use self::coarse::{Coarse, aggregates};
use self::krylov::Split;
pub(super) use self::prospect::IterationBudget;
use self::sweeps::{Sweeps, has_drift};
use super::certificate::{Approximate, Approximation};
use super::matrix::Matrix;
use super::solver::Side;
use crate::chain::{Packed, Sparse};
use crate::host::Host;
use crate::parallel;
use crate::parallel::kept;
use crate::solve::limits::MOST_PASSES;

/// What all solves with one matrix share.
pub(super) struct Levels {
    diagonal: Vec<f64>,
    inverse_diagonal: Vec<f64>,
    coarse: Coarse,
    packed: Packed,
    transposed: OnceLock<(Sparse<f64>, Packed)>,
    /// For each side, if they take the place of the aggregates.
    sweeps: Option<[OnceLock<Sweeps>; 2]>,
}

impl Levels {
    pub(super) fn new(matrix: &Matrix<f64>) -> Self {
        let fine = || {
            let diagonal = parallel::tabulate(matrix.size(), 256, |i| matrix.diagonal(i));
            (diagonal, Packed::new(&matrix.moves, |&p| p))
        };
        let coarse = || {
            let (of, count, is_deep) = aggregates(&matrix.moves);
            let is_swept = is_deep && has_drift(&matrix.moves);
            let parts = if is_swept { (vec![0; of.len()], 1) } else { (of, count) };
            (Coarse::new(matrix, parts), is_swept)
        };
        let ((coarse, is_swept), (diagonal, packed)) = rayon::join(coarse, fine);
        let inverse_diagonal = diagonal.iter().map(|d| 1.0 / d).collect();
        let (transposed, sweeps) = (OnceLock::new(), is_swept.then(Default::default));
        Self { diagonal, inverse_diagonal, coarse, packed, transposed, sweeps }
    }

    /// Adds to the diagonal of their matrix. The coarse chain stays as it was, and still preconditions.
    pub(super) fn shift(&mut self, matrix: &mut Matrix<f64>, shifts: &[f64]) {
        for (i, shift) in shifts.iter().enumerate() {
            matrix.exits[i] += shift;
            self.diagonal[i] += shift;
        }
    }

    pub(super) fn is_swept(&self) -> bool {
        self.sweeps.is_some()
    }
}

pub(super) struct Iterative<'a> {
    pub(super) matrix: &'a Matrix<f64>,
    pub(super) levels: &'a Levels,
    pub(super) budget: IterationBudget,
    pub(super) host: &'a Host,
}

impl Iterative<'_> {
    fn transposed(&self) -> &(Sparse<f64>, Packed) {
        let packed = |moves: Sparse<f64>| {
            Ok((Packed::new(&moves, |&p| p), moves)).map(|(packed, moves)| (moves, packed))
        };
        kept(&self.levels.transposed, || packed(self.matrix.moves.transposed()))
            .expect("transposing cannot fail")
    }

    fn moves(&self, side: Side) -> &Sparse<f64> {
        if side == Side::Backward { &self.matrix.moves } else { &self.transposed().0 }
    }

    fn packed(&self, side: Side) -> &Packed {
        if side == Side::Backward { &self.levels.packed } else { &self.transposed().1 }
    }

    fn sweeps(&self, side: Side) -> Option<&Sweeps> {
        let make = || Ok(Sweeps::new(self.moves(side), &self.levels.inverse_diagonal));
        kept(&self.levels.sweeps.as_ref()?[side as usize], make).ok()
    }

    /// For a `b` of either sign, a solution whose residual is this `share` of b's mean size. It takes
    /// its iterations from those that are `left`, and leaves none if it gives up.
    pub(super) fn as_a_whole(
        &self,
        side: Side,
        b: &[f64],
        share: f64,
        left: &mut usize,
    ) -> Vec<f64> {
        let mean = b.iter().map(|b| b.abs()).sum::<f64>() / b.len() as f64;
        let allowed = vec![share * mean; b.len()];
        let (Split { fine, coarse }, _) = self.bicgstab(side, b.to_vec(), &allowed, left);
        let whole =
            fine.iter().zip(&self.levels.coarse.of).map(|(fine, &own)| fine + coarse[own as usize]);
        whole.collect()
    }

    /// A row's residual, and the size of the terms that it is the difference of.
    fn residual(
        &self,
        side: Side,
        i: usize,
        b: f64,
        Approximation { high, low }: &Approximation,
    ) -> [f64; 2] {
        let row = self.moves(side).row(i);
        if side == Side::Forward {
            let (inflow, outflow) =
                (row.map(|(j, p)| p * high[j]).sum::<f64>(), self.levels.diagonal[i] * high[i]);
            return [b + inflow - outflow, outflow.abs()];
        }
        let leaving = self.matrix.exits[i] * high[i];
        let terms = row.map(|(j, p)| p * ((high[i] - high[j]) + (low[i] - low[j])));
        terms.fold([b - leaving, b + leaving.abs()], |[rest, size], term| {
            [rest - term, size + term.abs()]
        })
    }
}

impl Approximate for Iterative<'_> {
    fn approximate(
        &self,
        side: Side,
        b: &[f64],
        guess: Option<Vec<f64>>,
        tolerance: f64,
    ) -> Approximation {
        let has_guess = guess.is_some();
        let zeros = || vec![0.0; b.len()];
        let (mut x, mut allowed) =
            (Approximation { high: guess.unwrap_or_else(zeros), low: zeros() }, zeros());
        let (mut left, mut last) = (self.budget.iterations, f64::INFINITY);
        let packed = self.packed(side);
        for pass in 0..MOST_PASSES {
            let mut r = zeros();
            let excesses = packed.in_pieces([&mut r, &mut allowed], |rows, [r, allowed]| {
                let mut excess = 0.0f64;
                for ((i, r), allowed) in rows.zip(r).zip(allowed) {
                    let [own, size] = if pass == 0 && !has_guess {
                        [b[i]; 2]
                    } else {
                        self.residual(side, i, b[i], &x)
                    };
                    let flow = x.high[i].abs() * self.levels.diagonal[i];
                    let noise = 2.0
                        * f64::EPSILON
                        * size
                        * (self.moves(side).span(i).len() as f64 + 4.0).sqrt();
                    // Where b is next to nothing, the residual is measured against the solution.
                    *allowed = match side {
                        Side::Backward if b[i] > 1e-22 * flow => tolerance * b[i],
                        Side::Backward => tolerance * 1e-6 * flow,
                        Side::Forward => tolerance * b[i] + f64::EPSILON * flow,
                    };
                    *r = if own.abs() > noise { own } else { 0.0 };
                    excess = excess.max(r.abs() / (*allowed + noise).max(1e-290));
                }
                excess
            });
            let excess = excesses.into_iter().fold(0.0, f64::max);
            if excess <= 5.0 || left == 0 || (pass > 2 && excess > last / 2.0) {
                break;
            }
            last = excess;
            let (Split { fine, coarse }, is_final) = self.bicgstab(side, r, &allowed, &mut left);
            packed.in_pieces([&mut x.high, &mut x.low], |rows, [high, low]| {
                for ((i, high), low) in rows.zip(high).zip(low) {
                    let (sum, first) = two_sum(*high, coarse[self.levels.coarse.of[i] as usize]);
                    let (sum, second) = two_sum(sum, fine[i]);
                    (*high, *low) = two_sum(sum, *low + first + second);
                }
            });
            if is_final && (side == Side::Backward && self.levels.coarse.crossings.is_some()) {
                break;
            }
        }
        x
    }
}

/// The rounded sum, and exactly what that lacks.
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let (sum, from_b) = (a + b, (a + b) - a);
    (sum, (a - (sum - from_b)) + (b - from_b))
}
