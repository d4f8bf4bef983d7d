//! One front's part in solving with the factors.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::entry::Entry;
use super::flushed;
use crate::number::Wide;
use crate::solve::order::Symbolic;
use crate::solve::solver::Side;

/// The two passes of a substitution: up the tree of fronts, then down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Half {
    Gather,
    Recover,
}

/// A vector that threads share. No two of them write to one entry at a time.
pub(super) struct Shared(Vec<AtomicU64>);

impl Shared {
    pub(super) fn new(values: impl Iterator<Item = f64>) -> Self {
        Self(values.map(|value| value.to_bits().into()).collect())
    }

    #[inline]
    pub(super) fn get(&self, at: usize) -> f64 {
        f64::from_bits(self.0[at].load(Relaxed))
    }

    #[inline]
    fn set(&self, at: usize, value: f64) {
        self.0[at].store(value.to_bits(), Relaxed);
    }

    #[inline]
    pub(super) fn add(&self, at: usize, value: f64) {
        self.set(at, self.get(at) + value);
    }
}

/// The first half of a backward substitution with a front that has no tree.
pub(super) fn gather(shape: [usize; 3], factors: &[f64], x: &mut [f64]) {
    let part = Part { side: Side::Backward, half: Half::Gather, shape, pivots: 0..0, border: &[] };
    part.substitute(factors, x);
}

pub(super) struct Part<'a> {
    side: Side,
    half: Half,
    shape: [usize; 3],
    pivots: Range<usize>,
    /// The later states that gathering adds to, or that recovering reads.
    border: &'a [u32],
}

impl<'a> Part<'a> {
    pub(super) fn new(symbolic: &'a Symbolic, front: usize, side: Side, half: Half) -> Self {
        let uses_lower = (side == Side::Backward) == (half == Half::Gather);
        let border = if uses_lower { &symbolic.sources } else { &symbolic.targets }.columns(front);
        Self { side, half, shape: symbolic.shape(front), pivots: symbolic.pivots(front), border }
    }

    /// Does it in doubles, and hands on to `pass` what is to be added to later positions. False if their
    /// range might have done harm.
    #[inline]
    pub(super) fn in_doubles(
        &self,
        factors: &[f64],
        x: &Shared,
        local: &mut Vec<f64>,
        mut pass: impl FnMut(usize, f64),
    ) -> bool {
        let Self { half, pivots, border, .. } = self;
        local.clear();
        local.extend(pivots.clone().map(|at| x.get(at)));
        if *half == Half::Recover {
            local.extend(border.iter().map(|&at| x.get(at as usize)));
        }
        if local.iter().all(|&value| value == 0.0) {
            return true;
        }
        local.resize(pivots.len() + border.len(), 0.0);
        self.substitute(factors, local);
        let (own, passed) = local.split_at(pivots.len());
        pivots.clone().zip(own).for_each(|(at, &value)| x.set(at, flushed(value)));
        if *half == Half::Gather {
            border.iter().zip(passed).for_each(|(&at, &value)| pass(at as usize, flushed(value)));
        }
        f64::are_safe_factors(local)
    }

    /// Does it on `x`, in the factors' own kind of float. False, with `x` untouched, if the range
    /// of that might have done harm.
    pub(super) fn apply<T: Entry>(
        &self,
        factors: &[T],
        x: &mut [Wide],
        local: &mut Vec<T>,
    ) -> bool {
        let Self { half, pivots, border, .. } = self;
        let read = if *half == Half::Recover { *border } else { &[] };
        let inputs = x[pivots.clone()].iter().chain(read.iter().map(|&i| &x[i as usize]));
        let Some(exponent) = inputs.clone().filter_map(|x| x.exponent()).max() else { return true };
        // Doubles reach 2²⁰⁰ unscaled, which spares the usual case the scaling's multiplications.
        let exponent = if exponent.abs() < 200 { 0 } else { exponent };
        let (down, up) = (Wide::two_to(-exponent), Wide::two_to(exponent));
        local.clear();
        let narrowed = |&x: &Wide| {
            T::narrowed(if exponent == 0 { x } else { x * down }).map(|x| local.push(x))
        };
        if inputs.map(narrowed).any(|pushed| pushed.is_none()) {
            return false;
        }
        local.resize(pivots.len() + border.len(), T::zero());
        self.substitute(factors, local);
        if !T::are_safe_factors(local) {
            return false;
        }
        let restored =
            |value: &T| if exponent == 0 { value.widened() } else { value.widened() * up };
        let (own, passed) = local.split_at(pivots.len());
        x[pivots.clone()].iter_mut().zip(own).for_each(|(x, value)| *x = restored(value));
        if *half == Half::Gather {
            border.iter().zip(passed).for_each(|(&i, value)| x[i as usize] += restored(value));
        }
        true
    }

    /// `x` holds the pivots' values and then the border's.
    fn substitute<T: Entry>(&self, factors: &[T], x: &mut [T]) {
        let [pivots, sources, targets] = self.shape;
        let width = pivots + targets + 1;
        let (rows, columns) = factors.split_at(pivots * width);
        for step in 0..pivots {
            let k = if self.half == Half::Gather { step } else { pivots - 1 - step };
            let (row, column) =
                (&rows[k * width..][..width - 1], &columns[k * sources..][..sources]);
            let (lower, pivot, upper) = (&row[..k], &row[k], &row[k + 1..]);
            let (before, rest) = x.split_at_mut(k);
            let (own, after) = rest.split_first_mut().expect("a pivot is in its front");
            let border = pivots - k - 1..;
            match (self.side, self.half) {
                (Side::Backward, Half::Gather) => {
                    own.increase(&T::inner(lower, before));
                    *own = own.over(pivot);
                    T::add_multiple(&mut after[border], *own, column);
                }
                (Side::Backward, Half::Recover) => own.increase(&T::inner(upper, after)),
                (Side::Forward, Half::Gather) => T::add_multiple(after, *own, upper),
                (Side::Forward, Half::Recover) => {
                    own.increase(&T::inner(column, &after[border]));
                    *own = own.over(pivot);
                    T::add_multiple(before, *own, lower);
                }
            }
        }
    }
}
