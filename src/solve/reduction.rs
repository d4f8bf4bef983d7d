//! A chain that is watched only in some of its states, for solving many variants of it.
//!
//! The other states are eliminated without subtraction, so the rows of the watched states can be
//! replaced afterwards. Whatever the new rows are, the bound of [`Gth`](super::gth::Gth) holds.

use super::gth::{pass, remove, roundings_of};
use super::markowitz::{choose_among, inward_degrees};
use super::matrix::Matrix;
use crate::chain::Sparse;
use crate::error::Result;
use crate::host::Host;
use crate::number::{Quantity, Wide, relative_bound};

/// Where a step leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    State(u32),
    Target,
    Failure,
}

/// A state with the steps that it takes on leaving, and the whole odds of where they lead.
pub(crate) struct Row {
    pub(crate) state: u32,
    pub(crate) steps: u32,
    pub(crate) odds: Vec<(Next, u32)>,
}

/// Rows are not scaled to 1: a state's mean is (its time + Σ weight · mean) over all its weight.
#[derive(Clone)]
pub(crate) struct Reduction {
    /// The caller's number of each state, ascending.
    states: Vec<u32>,
    matrix: Matrix<Wide>,
    times: Vec<Wide>,
    /// The part of each exit weight that never reaches the target.
    losses: Vec<Wide>,
    roundings: f64,
}

impl Reduction {
    pub(crate) fn new(rows: &[Row]) -> Self {
        let matrix = Matrix { moves: Sparse::default(), exits: Vec::new() };
        Self { states: Vec::new(), matrix, times: Vec::new(), losses: Vec::new(), roundings: 0.0 }
            .with(rows)
    }

    /// With these rows in place of those of the same states, or beside them. They may lead only to
    /// one another and to watched states. Whole odds have no rounding.
    pub(crate) fn with(&self, rows: &[Row]) -> Self {
        let mut states: Vec<_> =
            self.states.iter().copied().chain(rows.iter().map(|row| row.state)).collect();
        states.sort_unstable();
        states.dedup();
        let place = |state: u32| states.binary_search(&state).expect("a state that is watched");
        let mut given = vec![None; states.len()];
        rows.iter().for_each(|row| given[place(row.state)] = Some(row));
        let (mut moves, [mut exits, mut times, mut losses]) =
            (Sparse::default(), [const { Vec::new() }; 3]);
        for (state, row) in states.iter().zip(given) {
            let [exit, time, loss] = if let Some(Row { steps, odds, .. }) = row {
                let sum = |test: fn(Next) -> bool| {
                    odds.iter()
                        .filter(|(next, _)| test(*next))
                        .map(|&(_, odds)| f64::from(odds))
                        .sum::<f64>()
                };
                for &(next, odds) in odds {
                    if let Next::State(to) = next
                        && to != *state
                    {
                        moves.push(place(to), f64::from(odds).into());
                    }
                }
                let time = sum(|_| true) * f64::from(*steps);
                [
                    sum(|next| !matches!(next, Next::State(_))),
                    time,
                    sum(|next| next == Next::Failure),
                ]
                .map(Wide::from)
            } else {
                let old = self.states.binary_search(state).expect("it is old if it is not new");
                self.matrix
                    .moves
                    .row(old)
                    .for_each(|(to, &weight)| moves.push(place(self.states[to]), weight));
                [self.matrix.exits[old], self.times[old], self.losses[old]]
            };
            moves.end_row();
            exits.push(exit);
            times.push(time);
            losses.push(loss);
        }
        Self { states, matrix: Matrix { moves, exits }, times, losses, roundings: self.roundings }
    }

    /// Watched only in these states, which are ascending.
    pub(crate) fn onto(&self, watched: &[u32], host: &Host) -> Result<Self> {
        let Self { states, mut matrix, mut times, mut losses, mut roundings } = self.clone();
        let is_watched: Vec<_> =
            states.iter().map(|state| watched.binary_search(state).is_ok()).collect();
        let mut left: Vec<u32> = (0..states.len() as u32).collect();
        loop {
            host.check_cancelled()?;
            let inward = inward_degrees(&matrix.moves);
            let chosen = choose_among(&matrix.moves, &inward, |k| !is_watched[left[k] as usize]);
            if chosen.is_empty() {
                break;
            }
            for k in chosen.iter().map(|&k| k as usize) {
                roundings += roundings_of(inward[k] as usize, matrix.moves.columns(k).len() + 1);
                // A state with no way on is a trap.
                if matrix.diagonal(k).is_zero() {
                    (matrix.exits[k], losses[left[k] as usize]) = (Wide::ONE, Wide::ONE);
                }
            }
            let round;
            (round, matrix) = remove(&matrix, &chosen, &mut left)?;
            for (i, k, share) in &round.shares {
                pass(&mut times, *k, share, *i);
                pass(&mut losses, *k, share, *i);
            }
        }
        let [times, losses] =
            [times, losses].map(|all| left.iter().map(|&k| all[k as usize]).collect());
        Ok(Self {
            states: left.iter().map(|&k| states[k as usize]).collect(),
            matrix,
            times,
            losses,
            roundings,
        })
    }

    /// The expected steps from a state to the target; infinite if it may be missed.
    pub(crate) fn expected_steps(&self, start: u32, host: &Host) -> Result<Quantity> {
        let Self { matrix, times, losses, roundings, .. } = self.onto(&[start], host)?;
        Ok(match losses[0].is_zero() && !matrix.exits[0].is_zero() {
            true => Quantity::rounded(times[0] / matrix.exits[0], relative_bound(roundings + 1.0)),
            false => Quantity::INFINITE,
        })
    }
}
