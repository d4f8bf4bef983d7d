//! The parts that a stride is made of: R = (I + τA)⁻¹, and the discrete Laguerre polynomials.

use std::borrow::Cow;
use std::f64::consts::PI;

use super::limits::{FEW_STATES, LONGEST_CHECKED, LONGEST_TIGHT, MOST_TERMS, UNDERFLOW};
use super::phase_type::PhaseType;
use super::power_iteration::PowerIteration;
use crate::error::Result;
use crate::number::{UNIT_ROUNDOFF, Wide};
use crate::solve::{Entry, Estimator, Side, estimator};

/// R for τ = 2 to the `scale`, applied from the right to vectors of either sign.
pub(super) struct Resolvent<'a> {
    solver: Box<dyn Estimator>,
    power: &'a PowerIteration,
    cyclic_classes: &'a [Vec<f64>],
    leak: Wide,
    /// The shift 1/τ, for steps of one period.
    pub(super) shift: Wide,
    /// The factor on a solution that is cut down to the class it came from.
    gain: Wide,
    /// What the rounding of the leak does.
    slack: f64,
}

impl<'a> Resolvent<'a> {
    pub(super) fn new(
        phase_type: &PhaseType,
        power: &'a PowerIteration,
        cyclic_classes: &'a [Vec<f64>],
        period: usize,
        scale: usize,
    ) -> Result<Self> {
        let leak = Wide::two_to(-(scale as i64));
        let system = phase_type.system.with_leak(leak, phase_type.uniformized.rate);
        // Over p steps 1 + 1/τ = (1 + leak)ᵖ, and the gain makes R's series of powers add up to 1.
        let powers =
            std::iter::successors(Some(Wide::ONE), |&power| Some(power * (leak + Wide::ONE)));
        let powers: Vec<Wide> = powers.take(period).collect();
        let shift = leak * powers.iter().copied().sum::<Wide>();
        let slack =
            2.0 * system.entry_bound() + (2 * system.size() + 16 * period) as f64 * UNIT_ROUNDOFF;
        // Only its residual bounds an iterative solve, and rounding swamps the residual when τ is long.
        // Then `usize::MAX` solves are announced, which makes the solver choose factors.
        let longest = if system.size() <= FEW_STATES { LONGEST_TIGHT } else { LONGEST_CHECKED };
        let is_checked = (Wide::ONE / leak).to_f64() < longest;
        let solver = estimator(&system, if is_checked { 2 * MOST_TERMS } else { usize::MAX })?;
        Ok(Self {
            solver,
            power,
            cyclic_classes,
            leak,
            shift,
            gain: shift / powers[period - 1],
            slack,
        })
    }

    /// `vector` R, for one that is 0 outside the cyclic classes, and a bound on the sum of its entries' errors. That is the solver's own bound, or
    /// else the residual's, since R never enlarges a vector. With neither, it is infinite.
    pub(super) fn apply(&self, vector: &[f64]) -> Result<(Vec<f64>, f64)> {
        let (mut image, mut error) = (Vec::new(), 0.0);
        let share = (self.gain / self.leak).to_f64();
        for class in self.cyclic_classes {
            let b = match self.cyclic_classes {
                [_] => Cow::Borrowed(vector),
                _ => vector.iter().zip(class).map(|(value, inside)| value * inside).collect(),
            };
            let mut leaked = b.to_vec();
            let bound = self.solver.estimate(Side::Forward, &mut leaked, self.leak)?;
            let own = (bound + self.slack) * norm(&b) + UNDERFLOW;
            error += share * self.residual(&b, &leaked, own).unwrap_or(own).min(own);
            leaked.iter_mut().zip(class).for_each(|(value, inside)| *value *= inside * share);
            f64::add_multiple(&mut leaked, 1.0, &image);
            image = leaked;
        }
        Ok((image, error * 1.01))
    }

    /// Of y (I + A/leak) = b, with its rounding. `None` where that
    /// would hide everything, or be more than the error that is `known` already.
    fn residual(&self, b: &[f64], y: &[f64], known: f64) -> Option<f64> {
        let steps =
            Some((Wide::ONE / self.leak).to_f64()).filter(|&steps| steps < LONGEST_CHECKED)?;
        let rounding =
            Some((steps + 1.0) * norm(y) * self.power.bound(0, 8)).filter(|&own| own < known)?;
        let mut rows = self.power.product(y)?;
        rows.iter_mut().zip(b).zip(y).for_each(|((row, b), y)| *row = b - y - steps * (y - *row));
        Some(norm(&rows) + rounding)
    }
}

/// No less than the sum of the entries' sizes.
pub(super) fn norm(vector: &[f64]) -> f64 {
    let ((chunks, rest), mut sums) = (vector.as_chunks::<8>(), [0.0; 8]);
    chunks.iter().for_each(|chunk| (0..8).for_each(|lane| sums[lane] += chunk[lane].abs()));
    sums.iter().chain(rest).map(|value| value.abs()).sum::<f64>() * 1.001
}

/// bⱼ(k) for j below `count`, where `reach` is k/τ. The `spacing` of those is 1/τ, or 0 in
/// continuous time.
pub(super) fn laguerre(count: usize, reach: f64, spacing: f64) -> impl Iterator<Item = f64> {
    (0..count).map(move |j| {
        let terms = (0..j).scan(1.0, |term, l| {
            *term *= (j - l) as f64 * (l as f64 * spacing - reach) / ((l + 1) * (l + 1)) as f64;
            Some(*term)
        });
        1.0 + terms.sum::<f64>()
    })
}

/// For each bⱼ until `reach`, bounds on its size and on its total variation.
///
/// At Chebyshev's nodes it is sampled as a trigonometric polynomial of the degree j. By Bernstein's
/// inequality, each of its peaks is then missed by less than 2% of its size.
pub(super) fn extents(reach: f64, spacing: f64) -> Vec<[f64; 2]> {
    const NODES: usize = 256;
    let (mut found, mut last) = (vec![[0.0f64; 2]; MOST_TERMS + 1], [1.0; MOST_TERMS + 1]);
    for node in 0..=NODES {
        let at = reach * (1.0 - (PI * node as f64 / NODES as f64).cos()) / 2.0;
        for (([size, variation], last), value) in
            found.iter_mut().zip(&mut last).zip(laguerre(MOST_TERMS + 1, at, spacing))
        {
            (*size, *variation, *last) =
                (size.max(value.abs()), *variation + (value - *last).abs(), value);
        }
    }
    let widened = |(j, [size, variation]): (usize, [f64; 2])| {
        [1.03 * size, variation + 0.04 * j as f64 * size]
    };
    found.into_iter().enumerate().map(widened).collect()
}
