//! The distribution by squaring the matrix, which suits a small chain with several slow wells.
//!
//! The target and the traps are kept as states, and every row is rescaled to sum to 1 after each
//! product. Then a relative error ε in one row's entries changes P(T ≤ t) by at most 2ε of itself,
//! for every t, so errors add up over the squarings instead of doubling. docs/method.md has why.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;
use ndarray::Array2;

use super::direct::product;
use super::interval::Interval;
use super::ladder::Ladder;
use super::limits::{MOST_POWER_ENTRIES, STEP_PARTS, VANISHED};
use super::phase_type::{CdfBounds, CdfMethod, PhaseType};
use super::uniformized::Count;
use crate::error::Result;
use crate::number::{Scalar, Wide, relative_bound};

pub(super) struct Squaring {
    /// P^(2ᵏ) on the transient states, the target, and one state for all else.
    powers: Vec<Array2<Wide>>,
    /// P(T ≤ t) from each state.
    ladder: Ladder<Vec<Wide>>,
}

impl CdfMethod for Squaring {
    fn advance(&mut self, phase_type: &PhaseType, budget: f64) -> Result<bool> {
        let size = phase_type.start.len() + 2;
        // A product in doubles does some thirty multiplications in the time of one wide one.
        let cost = (size as f64).powi(3) / 30.0 + 10.0 * (size as f64).powi(2) + 1000.0;
        let affordable = ((budget / cost) as usize).min(MOST_POWER_ENTRIES / size / size);
        while affordable >= 16 && self.powers.len() < affordable && !self.is_over(phase_type) {
            let mut next = match self.powers.last() {
                Some(last) => product(last, last),
                None => one_step(phase_type),
            };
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

    fn read(&mut self, phase_type: &PhaseType, count: &Count) -> Option<CdfBounds> {
        let cdf = match count {
            Count::Exactly(steps) => self.cdf(phase_type, steps)?,
            &Count::Poisson(mean) => {
                let mut after = |steps: Wide| {
                    let parts = (steps * Wide::two_to(STEP_PARTS)).to_fraction().floor();
                    self.cdf(phase_type, &parts.unsigned_abs())
                };
                let (margin, rare) = (2f64.powi(-41), Interval::up_to(Wide::two_to(-1900)));
                let high = after(mean.max(Wide::ONE) * (1.0 + margin))?.high;
                let low =
                    if mean < Wide::ONE { Wide::ZERO } else { after(mean * (1.0 - margin))?.low };
                Interval { low, high } + rare
            }
        };
        Some(CdfBounds { cdf, survival: phase_type.ever.minus(cdf) })
    }
}

impl Squaring {
    pub(super) fn new(phase_type: &PhaseType) -> Self {
        let mut at_target = vec![Wide::ZERO; phase_type.start.len() + 2];
        at_target[phase_type.start.len()] = Wide::ONE;
        Self { powers: Vec::new(), ladder: Ladder::new(at_target) }
    }

    fn cdf(&mut self, phase_type: &PhaseType, time: &UBig) -> Option<Interval> {
        let size = self.powers.first()?.nrows();
        let time = match time.bit_len() > self.powers.len() {
            true => &self.is_over(phase_type).then(|| UBig::ONE << (self.powers.len() - 1))?,
            false => time,
        };
        let from_each = self.ladder.at(time, |bit, vector| {
            let rows = self.powers[bit].rows().into_iter();
            rows.map(|row| row.iter().zip(vector).map(|(&p, &x)| p * x).sum()).collect()
        });

        // Each power's entries are off by a product's rounding and by its factor's row sums.
        let entry_roundings = phase_type.system.entry_roundings();
        let levels = time.bit_len() as f64;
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

fn one_step(phase_type: &PhaseType) -> Array2<Wide> {
    let target = phase_type.start.len();
    let trap = target + 1;
    let mut matrix = Array2::from_elem((trap + 1, trap + 1), Wide::ZERO);
    phase_type.moves.entries().for_each(|(i, j, &p)| matrix[(i, j)] = p);
    phase_type.last_steps.weights.iter().for_each(|&(i, p)| matrix[(i, target)] = p);
    phase_type.failures().into_iter().enumerate().for_each(|(i, p)| matrix[(i, trap)] = p);
    if phase_type.uniformized.rate.is_some() {
        matrix.mapv_inplace(|p| p * Wide::two_to(-STEP_PARTS));
        matrix.diag_mut().fill(Wide::ONE);
    }
    matrix[(target, target)] = Wide::ONE;
    matrix[(trap, trap)] = Wide::ONE;
    matrix
}
