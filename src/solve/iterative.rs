//! An iterative solve, for chains so well connected that any factorisation fills in.
//!
//! It is BiCGSTAB (van der Vorst, 1992) on the fixed point of a Gauss–Seidel sweep. Nothing here
//! needs to be trusted: the certificate accepts or rejects what comes out.

use std::sync::OnceLock;

use super::certificate::Approximate;
use super::fronts::Entry;
use super::solver::Side;
use super::system::{Matrix, System};
use crate::chain::Sparse;
use crate::number::Wide;

/// Whether a block is large and sparse, yet a few steps reach much of it: the mark of a graph
/// without small separators.
pub(super) fn is_well_connected(system: &System<Wide>) -> bool {
    const LEAST_STATES: usize = 5000;
    const FEW_STEPS: usize = 24;
    let Some(block) = system.blocks().max_by_key(|block| block.len()) else { return false };
    if block.len() < LEAST_STATES {
        return false;
    }
    let mut seen = vec![false; system.size()];
    let mut level = vec![block.start as u32];
    (0..FEW_STEPS).any(|_| {
        let next = level.iter().flat_map(|&i| system.matrix.moves.columns(i as usize));
        level =
            next.copied().filter(|&j| !std::mem::replace(&mut seen[j as usize], true)).collect();
        level.len() > block.len() / 16
    })
}

pub(super) struct Iterative {
    direct: Sparse<f64>,
    transposed: OnceLock<Sparse<f64>>,
    inverse_diagonal: Vec<f64>,
    most_iterations: usize,
}

impl Iterative {
    pub(super) fn new(matrix: &Matrix<Wide>, most_iterations: usize) -> Self {
        let (direct, inverse_diagonal) = rayon::join(
            || matrix.moves.map(|p| p.to_f64()),
            || (0..matrix.size()).map(|i| 1.0 / matrix.diagonal(i).to_f64()).collect(),
        );
        Self { direct, transposed: OnceLock::new(), inverse_diagonal, most_iterations }
    }

    /// One sweep: xᵢ ← (bᵢ + Σ pᵢⱼ xⱼ) / dᵢ, each row using the newest values.
    fn sweep(&self, moves: &Sparse<f64>, b: impl Fn(usize) -> f64, x: &mut [f64]) {
        for (i, inverse) in self.inverse_diagonal.iter().enumerate() {
            x[i] = moves.row(i).fold(b(i), |sum, (j, p)| sum + p * x[j]) * inverse;
        }
    }

    /// Solves x − G x = `r` to a relative `tolerance`, where G is a sweep without b.
    fn bicgstab(&self, moves: &Sparse<f64>, mut r: Vec<f64>, tolerance: f64) -> Vec<f64> {
        let apply = |x: &[f64], image: &mut Vec<f64>| {
            image.copy_from_slice(x);
            self.sweep(moves, |_| 0.0, image);
            image.iter_mut().zip(x).for_each(|(image, x)| *image = x - *image);
        };
        let add = f64::add_multiple;
        let zeros = vec![0.0; r.len()];
        let (mut x, mut v, mut t) = (zeros.clone(), zeros.clone(), zeros);
        let (shadow, mut p) = (r.clone(), r.clone());
        let mut rho = f64::inner(&r, &r);
        let goal = rho * tolerance * tolerance;
        // A breakdown gives NaN, which is not greater than anything.
        let is_done =
            |r: &[f64]| f64::inner(r, r).partial_cmp(&goal).is_none_or(|order| order.is_le());
        for _ in 0..self.most_iterations {
            if is_done(&r) {
                break;
            }
            apply(&p, &mut v);
            let alpha = rho / f64::inner(&shadow, &v);
            add(&mut x, alpha, &p);
            add(&mut r, -alpha, &v);
            if is_done(&r) {
                break;
            }
            apply(&r, &mut t);
            let omega = f64::inner(&t, &r) / f64::inner(&t, &t);
            add(&mut x, omega, &r);
            add(&mut r, -omega, &t);
            let next_rho = f64::inner(&shadow, &r);
            let beta = next_rho / rho * alpha / omega;
            for ((p, r), v) in p.iter_mut().zip(&r).zip(&v) {
                *p = r + beta * (*p - omega * v);
            }
            rho = next_rho;
        }
        x
    }
}

impl Approximate for Iterative {
    fn approximate(&self, side: Side, b: &[f64]) -> Vec<f64> {
        let moves = match side {
            Side::Direct => &self.direct,
            Side::Transposed => self.transposed.get_or_init(|| {
                Sparse::from_entries(b.len(), 0.0, || {
                    self.direct.entries().map(|(i, j, &p)| (j, i, p))
                })
            }),
        };
        // Where b has zeros the entries can differ widely in size, and a second pass that corrects
        // the first makes the small ones as accurate as the large.
        let tolerances: &[f64] = if b.contains(&0.0) { &[1e-9, 1e-6] } else { &[1e-14] };
        let mut x = vec![0.0; b.len()];
        for &tolerance in tolerances {
            let mut change = x.clone();
            self.sweep(moves, |i| b[i], &mut change);
            change.iter_mut().zip(&x).for_each(|(change, x)| *change -= x);
            x.iter_mut()
                .zip(self.bicgstab(moves, change, tolerance))
                .for_each(|(x, step)| *x += step);
        }
        self.sweep(moves, |i| b[i], &mut x);
        x
    }
}
