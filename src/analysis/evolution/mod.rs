//! Carrying a vector through time: where a cohort is, who has arrived, what has been earned.
//!
//! Each is v Pᵗ or Pᵗ v for a matrix without negative entries, so one pass serves all times. [`floating`]
//! chooses between stepping and squaring.

pub(super) mod exact;
mod floating;
pub(super) mod poisson;
mod power_iteration;
pub(super) mod precise;
mod reachable;
mod stepped;
#[cfg(test)]
mod tests;

use dashu_base::UnsignedAbs;

use self::exact::Exact;
pub(super) use self::floating::Vector;
pub(super) use self::power_iteration::{PowerIteration, Probe};
pub(super) use self::reachable::{Reach, Reachable};
pub(super) use self::stepped::{Count, Stepped, checked_time, shortened};
use super::absorbing::start_chances;
use crate::chain::{Chain, Sparse};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::number::{Fraction, Number, Quantity, Real, Wide};
use crate::solve::{Side, System, admit_exactly};

/// The most multiplications that one method may spend: some ten seconds.
pub(super) const MOST_WORK: f64 = 5e9;
/// The most single steps, which keeps their rounding near 1e-8.
pub(super) const MOST_STEPS: f64 = 5e6;

/// A span of time, and how often it comes in a row.
pub(super) type Spans = [(Fraction, usize)];
/// Each state's figure at the end of each span.
pub(super) type Rows = Vec<Vec<Quantity>>;

/// The figure that each state has.
pub(super) enum Followed {
    /// The chance of being there, from the chain's own starts.
    Cohort,
    /// The chance of getting from there into one of these states.
    Arrival(Vec<usize>),
    /// What is earned from there on, if each state brings this for a step or a unit of time.
    Income(Vec<Number>),
}

/// Of a chain in which every state has a transition.
pub(super) struct Evolution<'a> {
    pub(super) stepped: Stepped<'a>,
    followed: Followed,
    host: &'a Host,
}

impl<'a> Evolution<'a> {
    pub(super) fn new(chain: &'a Chain, followed: Followed, host: &'a Host) -> Self {
        Self { stepped: Stepped::whole(chain), followed, host }
    }

    fn size(&self) -> usize {
        self.stepped.chain.state_count()
    }

    fn side(&self) -> Side {
        if let Followed::Cohort = self.followed { Side::Transposed } else { Side::Direct }
    }

    /// An income flows from one more state, whose figure stays 1.
    fn moves_and_vector<T: Real>(&self) -> (Sparse<T>, Vec<T>) {
        let (size, stepped) = (self.size(), self.stepped);
        let mut vector = vec![T::zero(); size];
        match &self.followed {
            Followed::Cohort => {
                start_chances(&stepped.chain.initial).for_each(|(state, p)| vector[state] = p);
            }
            Followed::Arrival(targets) => {
                targets.iter().for_each(|&state| vector[state] = T::one())
            }
            Followed::Income(incomes) => {
                let (mut moves, rate) =
                    (Sparse::default(), stepped.rate.map_or(T::one(), T::from_wide));
                for (state, income) in incomes.iter().enumerate() {
                    stepped.for_each_step(state, |to, p| moves.push(to, p));
                    if !income.is_zero() {
                        moves.push(size, T::from_number(income).over(&rate));
                    }
                    moves.end_row();
                }
                moves.push(size, T::one());
                moves.end_row();
                vector.push(T::one());
                return (moves, vector);
            }
        }
        (stepped.moves(0..size, Some), vector)
    }

    /// The same in fractions, turned so that the vector stands on the left.
    pub(super) fn in_fractions(&self) -> (Sparse<Fraction>, Vec<Fraction>) {
        let (moves, vector) = self.moves_and_vector();
        (if self.side() == Side::Direct { moves.transposed() } else { moves }, vector)
    }

    pub(super) fn power(&self) -> PowerIteration {
        let (moves, vector) = self.moves_and_vector();
        let start_roundings = Number::share_roundings(self.stepped.chain.initial.len());
        PowerIteration::new(&self.stepped, &moves, self.side(), vector, start_roundings)
    }

    /// For a chain without rates.
    pub(super) fn exact(&self, most_work: f64) -> Result<Exact> {
        let (states, chain) = ((0..self.size() as u32).collect(), self.stepped.chain);
        admit_exactly(&System::new(chain, states, vec![self.size()], self.host))?;
        let (moves, vector) = self.in_fractions();
        Exact::new(&moves, &vector, most_work)
    }

    /// In fractions if `is_exact` and the chain has no rates. `None` if it is past the limit of work.
    pub(super) fn follow(&self, spans: &Spans, is_exact: bool) -> Result<Option<Rows>> {
        let mut rows: Rows = if is_exact && self.stepped.rate.is_none() {
            let mut exact = self.exact(exact::MOST_WORK)?;
            let row = |span: &Fraction| {
                exact.advance(&span.floor().unsigned_abs())?;
                Ok(exact.fractions().map(Quantity::exact).collect())
            };
            one_by_one(spans).map(row).collect::<Result<_>>()?
        } else {
            let Some(plan) = self.plan(spans) else { return Ok(None) };
            self.run(plan, spans, false)?.into_iter().map(Vector::into_quantities).collect()
        };
        for row in &mut rows {
            row.truncate(self.size());
            self.mark_certain(row);
        }
        Ok(Some(rows))
    }

    /// A walk that can be in only one state is surely there, and one in the target has arrived.
    fn mark_certain(&self, row: &mut [Quantity]) {
        let mut possible =
            (0..row.len()).filter(|&at| !row[at].is_zero() || row[at].error_bound() >= 1.0);
        let certain = match (&self.followed, possible.next(), possible.next()) {
            (Followed::Cohort, Some(only), None) => &[only][..],
            (Followed::Arrival(targets), ..) => targets,
            _ => &[],
        };
        for &state in certain {
            if !row[state].is_exact() {
                row[state] = Wide::certain(true);
            }
        }
    }
}

pub(super) fn one_by_one(spans: &Spans) -> impl Iterator<Item = &Fraction> {
    spans.iter().flat_map(|(span, repeats)| std::iter::repeat_n(span, *repeats))
}

pub(super) fn too_long() -> Error {
    Error::limit(format!(
        "to follow so large a chain for so long is past the limit of {MOST_WORK:e} operations; ask \
         about a shorter time"
    ))
}
