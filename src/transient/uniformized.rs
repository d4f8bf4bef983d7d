//! Any chain as one that takes steps. Rates are uniformised.
//!
//! With P = I + Q/Λ, a walk at the rates Q has taken a Poisson number of P's steps, whose mean is
//! Λ times the time. Λ is a quarter more than any state needs, so that P's diagonal does not cancel.

use dashu_base::UnsignedAbs;
use dashu_int::UBig;

use crate::chain::{Chain, Sparse};
use crate::error::{Error, Result};
use crate::number::{Fraction, Number, Real, Wide, sum_roundings};
use crate::solve::System;

#[derive(Clone, Copy, Debug)]
pub(super) struct Uniformized<'a> {
    pub(super) chain: &'a Chain,
    /// Λ, if the chain has rates.
    pub(super) rate: Option<Wide>,
}

/// The steps that a walk has taken by some time.
#[derive(Clone, Debug)]
pub(super) enum Count {
    Exactly(UBig),
    /// With this mean, which has one rounding.
    Poisson(Wide),
}

impl Count {
    /// Those after the time of so many `steps`. `None` if that is too late.
    pub(super) fn since(&self, steps: &UBig) -> Option<Self> {
        match self {
            Self::Exactly(all) => (all >= steps).then(|| Self::Exactly(all - steps)),
            // Up to half, the difference has only a few roundings.
            &Self::Poisson(mean) => {
                let earlier = Wide::from(steps);
                (earlier * 2.0 <= mean).then(|| Self::Poisson(mean - earlier))
            }
        }
    }
}

impl<'a> Uniformized<'a> {
    /// For steps from these `states` only.
    pub(super) fn new(chain: &'a Chain, states: impl Iterator<Item = usize>) -> Self {
        let rate = chain.has_rates.then(|| {
            let rates = states.map(|state| chain.leaving::<Wide>(state));
            rates.filter(|rate| !rate.is_zero()).reduce(Wide::max).unwrap_or(Wide::ONE) * 1.25
        });
        Self { chain, rate }
    }

    pub(super) fn whole(chain: &'a Chain) -> Self {
        Self::new(chain, 0..chain.state_count())
    }

    /// Shows `visit` where a step from `state` can lead, and with what chance.
    pub(super) fn for_each_step<T: Real>(&self, state: usize, mut visit: impl FnMut(usize, T)) {
        let Some(rate) = self.rate.map(T::from_wide) else {
            return self.chain.probabilities(state).for_each(|(to, p)| visit(to, p));
        };
        visit(state, rate.minus(&self.chain.leaving(state)).over(&rate));
        self.chain.departures(state).for_each(|(to, w)| visit(to, T::from_number(w).over(&rate)));
    }

    /// The steps from each of `states` to those that have a `place`.
    pub(super) fn moves<T: Real>(
        &self,
        states: impl Iterator<Item = usize>,
        place: impl Fn(usize) -> Option<usize>,
    ) -> Sparse<T> {
        let mut moves = Sparse::default();
        for state in states {
            self.for_each_step(state, |to, p| {
                place(to).into_iter().zip([p]).for_each(|(to, p)| moves.push(to, p))
            });
            moves.end_row();
        }
        moves
    }

    /// For each of a system's states, the chance that a step leaves it for one that passes the test.
    pub(super) fn steps_into(&self, system: &System, test: impl Fn(usize) -> bool) -> Vec<Wide> {
        let mut chances = vec![Wide::ZERO; system.size()];
        for (chance, &state) in chances.iter_mut().zip(&system.states) {
            self.for_each_step(state as usize, |to, p: Wide| {
                if system.place(to).is_none() && test(to) {
                    *chance += p;
                }
            });
        }
        chances
    }

    /// The most roundings in a step's chance. The stay is at least a fifth, so its error is at most
    /// four times that of a row's sum, and each step brings twelve more to the Poisson mixture.
    pub(super) fn roundings(&self) -> f64 {
        let widest = sum_roundings(self.chain.weights.widest_row());
        match self.rate {
            None => 2.0 * Number::ROUNDINGS + widest,
            Some(_) => 4.01 * (Number::ROUNDINGS + widest) + 2.0 + 12.0,
        }
    }

    /// The mean steps in a span of time.
    pub(super) fn mean_steps(&self, span: &Fraction) -> Fraction {
        self.rate.map_or_else(|| span.floor().into(), |rate| span * rate.to_fraction())
    }

    pub(super) fn count(&self, span: &Fraction) -> Count {
        match self.rate {
            None => Count::Exactly(span.floor().unsigned_abs()),
            Some(_) => Count::Poisson((&self.mean_steps(span)).into()),
        }
    }
}

/// A time as it was asked for, which counts from the start.
pub(crate) fn checked_time(chain: &Chain, time: &Number) -> Result<Fraction> {
    let what = if chain.has_rates { "time from the start" } else { "number of steps" };
    match time.is_negative() {
        true => Err(Error::invalid(format!("{time} is no {what}; use 0 or more"))),
        false => Ok(time.to_fraction()),
    }
}

/// I + `share` · (P − I), whose steps are that much shorter. Each row of P has its diagonal.
pub(super) fn shortened(moves: &Sparse<Fraction>, share: &Fraction) -> Sparse<Fraction> {
    let mut are_diagonal = moves.entries().map(|(from, to, _)| from == to);
    moves.map(|p| match are_diagonal.next() {
        Some(true) => Fraction::ONE + share * (p - Fraction::ONE),
        _ => share * p,
    })
}
