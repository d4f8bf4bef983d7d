//! The coarse chain, whose states are aggregates of states that are close to one another.
//!
//! A slow mode is nearly constant on each aggregate, so the coarse chain has it too, and there it is
//! solved for without subtraction however slow it is.

use std::ops::Range;

use ndarray::Array2;

use crate::chain::Sparse;
use crate::solve::fronts::{Entry, eliminate_rows};
use crate::solve::limits::{DEEP, EXPANDING, MOST_AGGREGATES, STRONG_MOVE};
use crate::solve::matrix::Matrix;
use crate::solve::solver::Side;

const FREE: u32 = u32::MAX;

pub(super) struct Coarse {
    /// Each state's aggregate, and its weight in that.
    pub(super) of: Vec<u32>,
    pub(super) weights: Vec<f64>,
    /// Each state's moves into other aggregates, if those hardly mix with one another.
    pub(super) crossings: Option<Sparse<f64>>,
    /// L left of the diagonal, D on it and U right of it, with the exit last.
    factors: Array2<f64>,
}

impl Coarse {
    /// Of `count` aggregates.
    pub(super) fn new(
        Matrix { moves, exits }: &Matrix<f64>,
        (of, count): (Vec<u32>, usize),
    ) -> Self {
        // In a plain walk on a graph, a state's share is in proportion to its moves.
        let weights: Vec<f64> = (0..of.len()).map(|i| moves.span(i).len().max(1) as f64).collect();
        let (mut factors, mut crossings, mut mixing) =
            (Array2::zeros((count, count + 1)), Sparse::default(), 0.0);
        for (i, (&own, weight)) in of.iter().zip(&weights).enumerate() {
            let row = factors.row_mut(own as usize).into_slice().expect("rows are contiguous");
            row[count] += weight * exits[i];
            for (j, &p) in moves
                .row(i)
                .take(if count > 1 { usize::MAX } else { 0 })
                .filter(|&(j, _)| of[j] != own)
            {
                row[of[j] as usize] += weight * p;
                crossings.push(of[j] as usize, p);
                mixing += p;
            }
            crossings.end_row();
        }
        let crossings = (mixing < 1e-5 * of.len() as f64).then_some(crossings);
        eliminate_rows(factors.view_mut());
        Self { of, weights, crossings, factors }
    }

    pub(super) fn size(&self) -> usize {
        self.factors.nrows()
    }

    /// The share of some `rows` of a residual in the coarse right-hand side.
    pub(super) fn restricted(&self, side: Side, rows: Range<usize>, r: &[f64]) -> Vec<f64> {
        let (of, weights) = (&self.of[rows.clone()], &self.weights[rows]);
        if self.size() == 1 && side == Side::Backward {
            return vec![f64::inner(r, weights)];
        }
        // Neighbours add to different sums, which need not wait for one another.
        let mut sums = vec![[0.0; 4]; self.size()];
        for (at, ((&own, r), weight)) in of.iter().zip(r).zip(weights).enumerate() {
            sums[own as usize][at % 4] += if side == Side::Backward { r * weight } else { *r };
        }
        sums.iter().map(|sums| sums.iter().sum()).collect()
    }

    /// Turns a right-hand side of either sign into the solution.
    pub(super) fn solve(&self, side: Side, x: &mut [f64]) {
        let rows = || {
            self.factors
                .rows()
                .into_iter()
                .map(|row| row.to_slice().expect("rows are contiguous"))
                .enumerate()
        };
        for (k, row) in rows() {
            let (before, rest) = x.split_at_mut(k);
            match (side, rest.split_first_mut().expect("a pivot is a state")) {
                (Side::Backward, (own, _)) => {
                    *own = (*own + f64::inner(&row[..k], before)) / row[k]
                }
                (Side::Forward, (own, after)) => f64::add_multiple(after, *own, &row[k + 1..]),
            }
        }
        for (k, row) in rows().rev() {
            let (before, rest) = x.split_at_mut(k);
            match (side, rest.split_first_mut().expect("a pivot is a state")) {
                (Side::Backward, (own, after)) => {
                    *own += f64::inner(&row[k + 1..][..after.len()], after)
                }
                (Side::Forward, (own, _)) => {
                    *own /= row[k];
                    f64::add_multiple(before, *own, row);
                }
            }
        }
    }
}

/// Balls grown along strong moves. One in a part that mixes quickly takes all
/// of that part. Returns each state's ball, their number, and whether the chain is many moves across.
pub(super) fn aggregates(moves: &Sparse<f64>) -> (Vec<u32>, usize, bool) {
    // The coarse solve is dense, and should cost less than a pass over the moves.
    let most = (moves.entry_count() / 6).isqrt().clamp(1, MOST_AGGREGATES);
    let (size, mut count, mut ball) = (moves.row_count(), 0, Vec::new());
    let (wanted, mut of) = (size.div_ceil(most), vec![FREE; size]);
    let (mut free, mut deepest) = (size, 0);
    for seed in 0..size {
        if of[seed] != FREE {
            continue;
        }
        (of[seed], free) = (count, free - 1);
        ball.clear();
        ball.push(seed as u32);
        let (mut level, mut last, mut neighbour) = (0..1, 0, None);
        let (mut has_expanded, mut has_shrunk, mut depth) = (false, false, 0);
        while !level.is_empty() && free > 0 {
            if ball.len() >= wanted {
                has_expanded |= level.len() as f64 >= EXPANDING * last as f64;
                // To grow again after shrinking is to have crossed a bridge into another part.
                if !has_expanded || (has_shrunk && level.len() > last) {
                    break;
                }
                has_shrunk |= level.len() < last;
            }
            ball[level.clone()].sort_unstable();
            for at in level.clone() {
                let i = ball[at] as usize;
                let least = STRONG_MOVE
                    * moves
                        .values(i)
                        .iter()
                        .fold(0.0, |most: f64, &p| if p > most { p } else { most });
                for (j, _) in moves.row(i).filter(|&(_, &p)| p >= least) {
                    if of[j] == FREE {
                        (of[j], free) = (count, free - 1);
                        ball.push(j as u32);
                    } else if of[j] != count {
                        neighbour.get_or_insert(of[j]);
                    }
                }
                if free == 0 {
                    break;
                }
            }
            (last, level, depth) = (level.len(), level.end..ball.len(), depth + 1);
        }
        deepest = deepest.max(depth);
        let is_crumb = 3 * ball.len() < wanted;
        match neighbour.filter(|_| is_crumb).or((count as usize >= 2 * most).then(|| count - 1)) {
            Some(other) => ball.iter().for_each(|&state| of[state as usize] = other),
            None => count += 1,
        }
    }
    (of, count as usize, deepest.max(count) >= DEEP)
}
