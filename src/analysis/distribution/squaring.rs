//! The distribution by squaring the matrix, which suits a small chain with several slow wells.
//!
//! The target and the traps are kept as states, and every row is rescaled to sum to 1 after each
//! product. Then a relative error ε in one row's entries changes P(T ≤ t) by at most 2ε of itself,
//! for every t, so errors add up over the squarings instead of doubling. docs/method.md has why.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;
use ndarray::Array2;

use super::interval::Interval;
use super::phase_type::{Curve, PhaseType, Reading, steps_into};
use crate::analysis::evolution::Count;
use crate::error::Result;
use crate::number::{Scalar, Wide, relative_bound};
use crate::solve::add_product;

/// The most entries in all powers together: 2 GB.
const MOST_ENTRIES: usize = 125_000_000;
/// Entries below 2 to this power can never matter, and squaring them on would overflow.
const VANISHED: i64 = -(1 << 45);
/// With rates, a step is cut into 2 to this power. A Poisson number of so many parts is all but
/// constant: from a mean of one step on, it is within 2⁻⁴² of its mean but for a chance of 2⁻¹⁹⁰⁰.
const PARTS: i64 = 96;

#[derive(Default)]
pub(super) struct Squaring {
    /// P^(2ᵏ) on the transient states, the target, and one state for all else.
    powers: Vec<Array2<Wide>>,
    /// For the last time read, after each of its bits from the highest: P(T ≤ t) from each state.
    partial: Vec<(usize, Vec<Wide>)>,
}

impl Curve for Squaring {
    fn advance(&mut self, phase_type: &PhaseType, budget: f64) -> Result<bool> {
        let size = phase_type.start.len() + 2;
        // A product in doubles does some thirty multiplications in the time of one wide one.
        let cost = (size as f64).powi(3) / 30.0 + 10.0 * (size as f64).powi(2) + 1000.0;
        let affordable = ((budget / cost) as usize).min(MOST_ENTRIES / size / size);
        while affordable >= 16 && self.powers.len() < affordable && !self.is_over(phase_type) {
            let mut next = Array2::from_elem((size, size), Wide::ZERO);
            match self.powers.last() {
                Some(last) => add_product(last.view(), last.view(), next.view_mut()),
                None => fill(phase_type, &mut next),
            }
            for mut row in next.rows_mut() {
                let total: Wide = row.iter().copied().sum();
                row.mapv_inplace(|p| {
                    if p.exponent() < Some(VANISHED) { Wide::ZERO } else { p / total }
                });
            }
            self.powers.push(next);
        }
        Ok(false)
    }

    fn read(&mut self, phase_type: &PhaseType, count: &Count) -> Option<Reading> {
        let cdf = match count {
            Count::Exactly(steps) => self.cdf(phase_type, steps)?,
            &Count::Poisson(mean) => {
                let mut after = |steps: Wide| {
                    let parts = (steps * Wide::two_to(PARTS)).to_fraction().floor();
                    self.cdf(phase_type, &parts.unsigned_abs())
                };
                let (margin, rare) = (2f64.powi(-41), Interval::up_to(Wide::two_to(-1900)));
                let high = after(mean.max(Wide::ONE) * (1.0 + margin))?.high;
                let low =
                    if mean < Wide::ONE { Wide::ZERO } else { after(mean * (1.0 - margin))?.low };
                Interval { low, high } + rare
            }
        };
        Some(Reading { cdf, survival: phase_type.ever.minus(cdf) })
    }
}

impl Squaring {
    fn cdf(&mut self, phase_type: &PhaseType, time: &UBig) -> Option<Interval> {
        let size = self.powers.first()?.nrows();
        let is_beyond = time.bit_len() > self.powers.len();
        let bits: Vec<usize> = match is_beyond {
            true => vec![self.is_over(phase_type).then_some(self.powers.len() - 1)?],
            false => (0..time.bit_len()).rev().filter(|&bit| time.bit(bit)).collect(),
        };
        let shared =
            self.partial.iter().zip(&bits).take_while(|((kept, _), bit)| kept == *bit).count();
        self.partial.truncate(shared);
        let mut at_target = vec![Wide::ZERO; size];
        at_target[size - 2] = Wide::ONE;
        for &bit in &bits[shared..] {
            let last = self.partial.last().map_or(&at_target, |(_, vector)| vector);
            let rows = self.powers[bit].rows().into_iter();
            self.partial.push((
                bit,
                rows.map(|row| row.iter().zip(last).map(|(&p, &x)| p * x).sum()).collect(),
            ));
        }
        let from_each = self.partial.last().map_or(&at_target, |(_, vector)| vector);

        // Each power's entries are off by a product's rounding and by its factor's row sums.
        let entry_roundings = phase_type.system.entry_roundings();
        let levels = bits.first().map_or(0.0, |&highest| highest as f64 + 1.0);
        let roundings = 2.0 * size as f64 * (entry_roundings + levels * (3 * size + 4) as f64);
        let bound = relative_bound(roundings) + phase_type.walk().start_bound();
        Some(phase_type.at_once + Interval::around(Wide::dot(&phase_type.start, from_each), bound))
    }

    /// Whether all but a negligible share of the walks have ended by the last power.
    fn is_over(&self, phase_type: &PhaseType) -> bool {
        let transient = phase_type.start.len();
        self.powers.last().is_some_and(|last| {
            let staying =
                last.rows().into_iter().map(|row| row.iter().take(transient).copied().sum());
            Wide::dot(&phase_type.start, &staying.collect::<Vec<Wide>>())
                <= phase_type.ever.low * 1e-30
        })
    }
}

fn fill(phase_type: &PhaseType, matrix: &mut Array2<Wide>) {
    let (walk, PhaseType { system, moves, last_steps, .. }) = (phase_type.walk(), phase_type);
    let (target, trap) = (moves.row_count(), moves.row_count() + 1);
    moves.entries().for_each(|(i, j, &p)| matrix[(i, j)] = p);
    last_steps.weights.iter().for_each(|&(i, p)| matrix[(i, target)] = p);
    let failures = steps_into(&phase_type.stepped, system, |state| !walk.is_target(state));
    failures.into_iter().enumerate().for_each(|(i, p)| matrix[(i, trap)] = p);
    if phase_type.stepped.rate.is_some() {
        matrix.mapv_inplace(|p| p * Wide::two_to(-PARTS));
        matrix.diag_mut().fill(Wide::ONE);
    }
    (matrix[(target, target)], matrix[(trap, trap)]) = (Wide::ONE, Wide::ONE);
}
