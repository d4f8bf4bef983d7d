//! BiCGSTAB (van der Vorst, 1992), preconditioned by the diagonal and the coarse chain together.

use std::ops::Range;

use super::{Iterative, Levels};
use crate::solve::fronts::Entry;
use crate::solve::limits::{DEEPEST_PLAIN, MOST_IDLE};
use crate::solve::solver::Side;

/// A vector with its part that is constant on each aggregate kept apart. That part can be so large
/// that the rest would be lost in its rounding.
pub(super) struct Split {
    pub(super) fine: Vec<f64>,
    pub(super) coarse: Vec<f64>,
}

impl Iterative<'_> {
    /// Begins the preconditioning of a piece: its fine part, and its share of the coarse side.
    fn restrict(&self, side: Side, rows: Range<usize>, r: &[f64], fine: &mut [f64]) -> Vec<f64> {
        let inverses = &self.levels.inverse_diagonal[rows.clone()];
        fine.iter_mut().zip(r).zip(inverses).for_each(|((fine, r), inverse)| *fine = r * inverse);
        self.levels.coarse.restricted(side, rows, r)
    }

    /// Finishes it as `z`, and makes `image` A z. Gives the products of that with itself and `with`.
    fn apply(
        &self,
        side: Side,
        sums: Vec<Vec<f64>>,
        z: &mut Split,
        image: &mut [f64],
        with: &[f64],
    ) -> [f64; 2] {
        let (Levels { coarse, diagonal, .. }, moves) = (self.levels, self.packed(side));
        self.sweeps(side).into_iter().for_each(|sweeps| sweeps.apply(&mut z.fine));
        z.coarse.fill(0.0);
        sums.iter().for_each(|own| f64::add_multiple(&mut z.coarse, 1.0, own));
        coarse.solve(side, &mut z.coarse);
        // Visits are not constant on an aggregate, and nor is anything if the aggregates mix.
        let crossings = coarse.crossings.as_ref().filter(|_| side == Side::Backward);
        if crossings.is_none() {
            moves.in_pieces([&mut z.fine], |rows, [fine]| {
                for ((fine, &own), weight) in
                    fine.iter_mut().zip(&coarse.of[rows.clone()]).zip(&coarse.weights[rows])
                {
                    *fine +=
                        z.coarse[own as usize] * if side == Side::Backward { 1.0 } else { *weight };
                }
            });
            z.coarse.fill(0.0);
        }
        let products = moves.in_pieces([image], |rows, [image]| {
            moves.multiply(&rows, &z.fine, image);
            let stays = z.fine[rows.clone()].iter().zip(&diagonal[rows.clone()]);
            image.iter_mut().zip(stays).for_each(|(image, (z, d))| *image = z * d - *image);
            match crossings {
                Some(_) if coarse.size() == 1 => {
                    f64::add_multiple(image, z.coarse[0], &self.matrix.exits[rows.clone()])
                }
                Some(crossings) => image.iter_mut().zip(rows.clone()).for_each(|(image, i)| {
                    let own = z.coarse[coarse.of[i] as usize];
                    let across = crossings.row(i).map(|(other, p)| p * (own - z.coarse[other]));
                    *image += across.fold(self.matrix.exits[i] * own, |sum, term| sum + term);
                }),
                None => {}
            }
            [f64::inner(image, image), f64::inner(image, &with[rows])]
        });
        [0, 1].map(|which| products.iter().map(|own| own[which]).sum())
    }

    /// Solves A x = `r` until no residual is above what is `allowed` in its row, or above the rounding
    /// of x. Takes the iterations from those that are `left`. Also says whether it got there with no
    /// hindrance from that rounding.
    pub(super) fn bicgstab(
        &self,
        side: Side,
        mut r: Vec<f64>,
        allowed: &[f64],
        left: &mut usize,
    ) -> (Split, bool) {
        let split = || Split {
            fine: vec![0.0; allowed.len()],
            coarse: vec![0.0; self.levels.coarse.size()],
        };
        let ([mut x, mut z], [mut p, mut v, mut t]) =
            ([split(), split()], [(); 3].map(|()| vec![0.0; r.len()]));
        // The usual shadow, r itself, breaks down at once if r is sparse. This one is scattered.
        let scattered = |i: u32| f64::from(i.wrapping_add(1).wrapping_mul(0x9E37_79B9));
        let shadow: Vec<f64> = (0..r.len() as u32).map(scattered).collect();
        let (mut rho, mut beta, mut omega) = (f64::inner(&shadow, &r), 0.0, 0.0);
        let (mut least, mut expected, mut floor) = (f64::INFINITY, f64::INFINITY, 0.0);
        let (moves, first) = (self.packed(side), f64::inner(&r, &r));
        let (mut last, mut idle) = (first, 0);
        for iteration in 0..*left {
            *left -= 1;
            let sums = moves.in_pieces([&mut p, &mut z.fine], |rows, [p, fine]| {
                let others = r[rows.clone()].iter().zip(&v[rows.clone()]);
                p.iter_mut().zip(others).for_each(|(p, (r, v))| *p = r + beta * (*p - omega * v));
                self.restrict(side, rows, p, fine)
            });
            let alpha = rho / self.apply(side, sums, &mut z, &mut v, &shadow)[1];
            f64::add_multiple(&mut x.coarse, alpha, &z.coarse);
            let sums = moves.in_pieces([&mut x.fine, &mut r, &mut z.fine], |rows, [x, r, fine]| {
                f64::add_multiple(x, alpha, fine);
                f64::add_multiple(r, -alpha, &v[rows.clone()]);
                self.restrict(side, rows, r, fine)
            });
            let [square, product] = self.apply(side, sums, &mut z, &mut t, &r);
            omega = if square > 0.0 { product / square } else { 0.0 };
            f64::add_multiple(&mut x.coarse, omega, &z.coarse);
            let found = moves.in_pieces([&mut x.fine, &mut r], |rows, [x, r]| {
                f64::add_multiple(x, omega, &z.fine[rows.clone()]);
                f64::add_multiple(r, -omega, &t[rows.clone()]);
                let is_done =
                    r.iter().zip(&allowed[rows.clone()]).all(|(r, most)| r.abs() <= most + floor);
                (is_done, [f64::inner(r, &shadow[rows]), f64::inner(r, r), f64::inner(x, x)])
            });
            let [next_rho, size, length] =
                [0, 1, 2].map(|which| found.iter().map(|own| own.1[which]).sum::<f64>());
            let coarse = if x.coarse.len() > 1 {
                x.coarse.iter().fold(0.0, |most: f64, x| most.max(x.abs()))
            } else {
                0.0
            };
            floor = f64::EPSILON * (length / r.len() as f64).sqrt().max(coarse);
            (beta, rho, least) = (next_rho / rho * alpha / omega, next_rho, least.min(size));
            let is_stuck = iteration % self.budget.patience == 0
                && least > std::mem::replace(&mut expected, least / 100.0);
            (last, idle) = (size, if (size - last).abs() < 1e-5 * size { idle + 1 } else { 0 });
            // A fresh start mends a breakdown, unless x is so large that its rounding hides all of r.
            let is_lost = least >= first && floor.powi(2) * r.len() as f64 > 1e-4 * first;
            let deepest = if self.levels.is_swept() { self.budget.deepest } else { DEEPEST_PLAIN };
            let greatest = x.coarse.iter().fold(floor / f64::EPSILON, |most, x| most.max(x.abs()));
            let is_too_deep = greatest > deepest * (first / r.len() as f64).sqrt();
            if is_too_deep || (idle == MOST_IDLE && is_lost) {
                *left = 0;
                return (split(), false);
            }
            if is_stuck {
                *left = 0;
            }
            if found.iter().all(|own| own.0) {
                return (x, allowed.iter().all(|&most| most >= 10.0 * floor));
            }
            if is_stuck
                || idle == MOST_IDLE
                || !beta.is_finite()
                || self.host.check_cancelled().is_err()
            {
                break;
            }
        }
        (x, false)
    }
}
