//! Subtraction-free elimination, one state at a time (Grassmann, Taksar and Heyman, 1985).
//!
//! The pivot of state k is the sum d = exitₖ + Σⱼ qₖⱼ. Removing k adds (qᵢₖ/d) · (qₖⱼ, exitₖ) to
//! every row i that points to it. A round removes many cheap states that are not neighbours. So a
//! path is halved again and again, which is the order that keeps exact fractions short too.

use std::borrow::Cow;

use super::limits::{CHEAP_FILL, WORTHWHILE_ROUND};
use super::markowitz::{choose, has_thin_parts, inward_degrees};
use super::matrix::Matrix;
use super::solver::{Factors, Side};
use crate::chain::Sparse;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::number::Scalar;

type Factorise<'a, T> = dyn Fn(&Matrix<T>) -> Result<Box<dyn Factors<T>>> + Sync + 'a;

/// How to factor what is left once the cheap states are gone.
pub(super) enum Rest<'a, T> {
    /// By more rounds, the cheapest states first, up to this many multiplications.
    Rounds { most_work: f64 },
    /// By another method.
    Other(&'a Factorise<'a, T>),
}

/// The states removed in one round. States are numbered as in the original matrix.
pub(super) struct Round<T> {
    /// Each removed state k with 1/d.
    pivots: Vec<(u32, T)>,
    /// The row qₖⱼ of each.
    rows: Sparse<T>,
    /// (i, k, qᵢₖ/d).
    pub(super) shares: Vec<(u32, u32, T)>,
}

pub(super) struct Gth<T> {
    rounds: Vec<Round<T>>,
    /// The states left over, and their factors.
    rest: Option<(Vec<u32>, Box<dyn Factors<T>>)>,
    roundings: f64,
    /// The most entries that removing one state updated.
    pub(super) widest_step: usize,
    /// The entries in the factors.
    pub(super) entries: usize,
}

impl<T: Scalar> Gth<T> {
    pub(super) fn new(matrix: &Matrix<T>, rest: &Rest<T>, host: &Host) -> Result<Self> {
        let mut factors =
            Self { rounds: Vec::new(), rest: None, roundings: 0.0, widest_step: 0, entries: 0 };
        let mut states: Vec<u32> = (0..matrix.size() as u32).collect();
        let mut matrix = Cow::Borrowed(matrix);
        let mut work = 0.0;
        while !states.is_empty() {
            host.check_cancelled()?;
            let inward = inward_degrees(&matrix.moves);
            let degrees = |k: usize| (inward[k] as usize, matrix.moves.columns(k).len());
            let is_pointless =
                || factors.rounds.is_empty() && !has_thin_parts(&matrix.moves, &inward);
            let chosen = match rest {
                Rest::Other(_) if is_pointless() => Vec::new(),
                Rest::Other(_) => choose(&matrix.moves, &inward, CHEAP_FILL),
                Rest::Rounds { .. } => choose(&matrix.moves, &inward, i32::MAX),
            };
            if let Rest::Other(factor) = rest
                && chosen.len() * WORTHWHILE_ROUND < states.len()
            {
                factors.rest = Some((states, factor(&matrix)?));
                break;
            }
            work += matrix.moves.entry_count() as f64;
            for &k in &chosen {
                let (inward, outward) = degrees(k as usize);
                factors.count_step(inward, outward + 1);
                work += (inward * outward) as f64;
            }
            if matches!(rest, Rest::Rounds { most_work } if work > *most_work) {
                return Err(Error::limit("the elimination is past its limit of work"));
            }
            let (round, smaller) = remove(&matrix, &chosen, &mut states)?;
            factors.rounds.push(round);
            matrix = Cow::Owned(smaller);
        }
        Ok(factors)
    }

    /// Accounts for a state with `inward` predecessors and `outward` successors, the exit included.
    fn count_step(&mut self, inward: usize, outward: usize) {
        self.roundings += roundings_of(inward, outward);
        self.widest_step = self.widest_step.max(inward * outward);
        self.entries += inward + outward;
    }

    /// The first half of a substitution, which passes each removed state's part on.
    fn gather(&self, side: Side, x: &mut [T]) {
        for round in &self.rounds {
            match side {
                Side::Backward => {
                    round.shares.iter().for_each(|(i, k, share)| pass(x, *k, share, *i))
                }
                Side::Forward => {
                    for (row, (k, inverse)) in round.pivots.iter().enumerate() {
                        if !x[*k as usize].is_zero() {
                            x[*k as usize] = x[*k as usize].times(inverse);
                            round.rows.row(row).for_each(|(j, q)| pass(x, *k, q, j as u32));
                        }
                    }
                }
            }
        }
    }

    /// The second half, which recovers each removed state's value from the later ones.
    fn recover(&self, side: Side, x: &mut [T]) {
        for round in self.rounds.iter().rev() {
            match side {
                Side::Backward => {
                    for (row, (k, inverse)) in round.pivots.iter().enumerate() {
                        round.rows.row(row).for_each(|(j, q)| pass(x, j as u32, q, *k));
                        x[*k as usize] = x[*k as usize].times(inverse);
                    }
                }
                Side::Forward => {
                    round.shares.iter().for_each(|(i, k, share)| pass(x, *i, share, *k))
                }
            }
        }
    }

    /// `left` · A⁻¹ · `right`, if the rounds removed every state. With A = LU this is
    /// (`left` U⁻¹)(L⁻¹ `right`), which spares exact arithmetic the long numbers of the way back.
    pub(super) fn between(&self, mut left: Vec<T>, mut right: Vec<T>) -> T {
        debug_assert!(self.rest.is_none());
        rayon::join(
            || self.gather(Side::Forward, &mut left),
            || self.gather(Side::Backward, &mut right),
        );
        let mut sum = T::zero();
        for (k, _) in self.rounds.iter().flat_map(|round| &round.pivots) {
            if !left[*k as usize].is_zero() {
                sum.increase(&left[*k as usize].times(&right[*k as usize]));
            }
        }
        sum
    }
}

impl<T: Scalar> Factors<T> for Gth<T> {
    fn substitute(&self, side: Side, x: &mut [T]) {
        self.gather(side, x);
        match &self.rest {
            Some((_, factors)) if self.rounds.is_empty() => factors.substitute(side, x),
            Some((states, factors)) => {
                let mut part: Vec<T> = states.iter().map(|&i| x[i as usize].clone()).collect();
                factors.substitute(side, &mut part);
                states.iter().zip(part).for_each(|(&i, value)| x[i as usize] = value);
            }
            None => {}
        }
        self.recover(side, x);
    }

    fn roundings(&self) -> f64 {
        self.roundings + self.rest.as_ref().map_or(0.0, |(_, factors)| factors.roundings())
    }
}

/// What removing a state adds to the bound. docs/method.md derives it.
pub(super) fn roundings_of(inward: usize, outward: usize) -> f64 {
    (2 * inward * (outward + 3) + 2 * outward + inward + 5) as f64
}

/// x[to] += weight · x[from].
#[inline]
pub(super) fn pass<T: Scalar>(x: &mut [T], from: u32, weight: &T, to: u32) {
    if !x[from as usize].is_zero() {
        let part = weight.times(&x[from as usize]);
        x[to as usize].increase(&part);
    }
}

/// Removes the `chosen` states from the matrix, and from the original numbers in `states`.
pub(super) fn remove<T: Scalar>(
    matrix: &Matrix<T>,
    chosen: &[u32],
    states: &mut Vec<u32>,
) -> Result<(Round<T>, Matrix<T>)> {
    let moves = &matrix.moves;
    let kept = matrix.size() - chosen.len();
    let outward = chosen.iter().map(|&k| moves.columns(k as usize).len()).sum();
    let mut round = Round {
        pivots: Vec::with_capacity(chosen.len()),
        rows: Sparse::with_capacity(chosen.len(), outward),
        shares: Vec::with_capacity(outward),
    };
    // The kept states are numbered from 0, and the chosen ones after them.
    let mut places = vec![0u32; matrix.size()];
    for &k in chosen {
        let pivot = matrix.diagonal(k as usize);
        if pivot.is_zero() {
            return Err(Error::unverified("a pivot is zero")); // possible only modulo a prime
        }
        places[k as usize] = (kept + round.pivots.len()) as u32;
        round.pivots.push((states[k as usize], T::one().over(&pivot)));
        moves.row(k as usize).for_each(|(j, q)| round.rows.push(states[j] as usize, q.clone()));
        round.rows.end_row();
    }
    let survivors: Vec<u32> =
        (0..matrix.size() as u32).filter(|&i| (places[i as usize] as usize) < kept).collect();
    survivors.iter().zip(0..).for_each(|(&i, place)| places[i as usize] = place);

    let mut smaller = Matrix {
        moves: Sparse::with_capacity(kept, moves.entry_count()),
        exits: Vec::with_capacity(kept),
    };
    let mut row = Accumulator::new(kept);
    for &i in &survivors {
        let mut exit = matrix.exits[i as usize].clone();
        for (k, q) in moves.row(i as usize) {
            let Some(pivot) = (places[k] as usize).checked_sub(kept) else {
                row.add(places[k], q.clone());
                continue;
            };
            let share = q.times(&round.pivots[pivot].1);
            // A way back to i only delays the walk, so it drops out.
            for (j, onward) in moves.row(k).filter(|&(j, _)| j != i as usize) {
                row.add(places[j], share.times(onward));
            }
            if !matrix.exits[k].is_zero() {
                exit.increase(&share.times(&matrix.exits[k]));
            }
            round.shares.push((states[i as usize], states[k], share));
        }
        row.entries.drain(..).for_each(|(j, q)| smaller.moves.push(j as usize, q));
        smaller.moves.end_row();
        smaller.exits.push(exit);
    }
    round.shares.shrink_to_fit();
    *states = survivors.iter().map(|&i| states[i as usize]).collect();
    Ok((round, smaller))
}

/// A sparse row that is being summed.
struct Accumulator<T> {
    entries: Vec<(u32, T)>,
    /// Where a column was last put in `entries`. Stale places are recognised, not cleared.
    places: Vec<u32>,
}

impl<T: Scalar> Accumulator<T> {
    fn new(columns: usize) -> Self {
        Self { entries: Vec::new(), places: vec![0; columns] }
    }

    #[inline]
    fn add(&mut self, column: u32, value: T) {
        match self.entries.get_mut(self.places[column as usize] as usize) {
            Some((held, sum)) if *held == column => sum.increase(&value),
            _ => {
                self.places[column as usize] = self.entries.len() as u32;
                self.entries.push((column, value));
            }
        }
    }
}
