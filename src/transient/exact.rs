//! A vector times a matrix's powers, in exact fractions.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;

use crate::chain::Sparse;
use crate::error::{Error, Result};
use crate::number::{Fraction, common_denominator};

/// All numbers share one denominator on the way, so that no step needs a greatest common divisor.
pub(super) struct Exact {
    /// The matrix, times `unit`.
    weights: Sparse<UBig>,
    unit: UBig,
    numerators: Vec<UBig>,
    denominator: UBig,
    work: f64,
    most_work: f64,
}

impl Exact {
    pub(super) fn new(
        moves: &Sparse<Fraction>,
        start: &[Fraction],
        most_work: f64,
    ) -> Result<Self> {
        let whole =
            |unit: &UBig, p: &Fraction| unit / p.denominator() * p.numerator().unsigned_abs();
        let mut unit = UBig::ONE;
        for row in 0..moves.row_count() {
            unit = common_denominator(
                moves.values(row).iter().chain([&Fraction::from_parts(1.into(), unit)]),
            );
            if (unit.bit_len() / 64 * moves.entry_count()) as f64 > most_work / 100.0 {
                return Err(past_limit(most_work));
            }
        }
        let (weights, denominator) = (moves.map(|p| whole(&unit, p)), common_denominator(start));
        let numerators = start.iter().map(|p| whole(&denominator, p)).collect();
        Ok(Self { weights, unit, numerators, denominator, work: 0.0, most_work })
    }

    pub(super) fn advance(&mut self, time: &UBig) -> Result<()> {
        let words = |number: &UBig| (number.bit_len() / 64 + 1) as f64;
        // Bringing the result to lowest terms takes time quadratic in its length.
        let reducing =
            |this: &Self| words(&this.denominator).powi(2) * this.numerators.len() as f64;
        let mut steps = UBig::ZERO;
        while steps < *time {
            let a_product = 10.0 + words(&self.denominator) * words(&self.unit);
            let a_step = self.weights.entry_count() as f64 * a_product;
            // A vector that still changes after as many steps as it has entries always will.
            let is_restless = steps > self.numerators.len().into();
            let ahead = if is_restless { (time - &steps).to_f64().value() } else { 1.0 };
            if self.work + ahead * a_step + reducing(self) > self.most_work {
                return Err(past_limit(self.most_work));
            }
            self.work += a_step;
            let mut next = vec![UBig::ZERO; self.numerators.len()];
            (self.weights.entries())
                .for_each(|(from, to, weight)| next[to] += weight * &self.numerators[from]);
            if next.iter().zip(&self.numerators).all(|(next, now)| *next == now * &self.unit) {
                break; // and so it stays
            }
            (self.numerators, steps) = (next, steps + UBig::ONE);
            self.denominator *= &self.unit;
        }
        self.work += reducing(self);
        Ok(())
    }

    pub(super) fn fractions(&self) -> impl Iterator<Item = Fraction> {
        (0..self.numerators.len()).map(|state| self.sum([state]))
    }

    pub(super) fn sum(&self, states: impl IntoIterator<Item = usize>) -> Fraction {
        let top: UBig = states.into_iter().map(|state| &self.numerators[state]).sum();
        Fraction::from_parts(top.into(), self.denominator.clone())
    }
}

fn past_limit(most_work: f64) -> Error {
    Error::limit(format!(
        "exact figures after so many steps are past the limit of {most_work:e} operations"
    ))
    .advise("leave out {exact}")
}
