//! The geometric tail: once a vector has the shape of the slowest mode, all its future is known.
//!
//! If h = N g, then P h = h − g. So with μ₁ ≤ g/h ≤ μ₂, each step multiplies h by between 1 − μ₂
//! and 1 − μ₁, and μ is found without subtracting however small it is. Once c₁ h ≤ v ≤ c₂ h, the
//! same holds of v for ever. A periodic chain has a pair c₁, c₂ for each phase, which rotate.

use dashu_int::UBig;

use super::interval::Interval;
use super::limits::{
    DEEPEST, FASTER_DECAY, FEW_ROUNDINGS, FEWEST_MODE_ITERATIONS, LEAST_MODE_PROGRESS,
    MOST_MODE_ITERATIONS, NEGLIGIBLE_BEFORE_THE_TAIL, SAME_DECAY, SETTLED_SPREAD, WORK_FOR_A_MODE,
};
use super::power_iteration::PowerIteration;
use super::uniformized::Count;
use crate::chain::Sparse;
use crate::chain::graph::phases;
use crate::error::Result;
use crate::number::{UNIT_ROUNDOFF, Wide};
use crate::solve::{Side, Solution, Solver};

/// The slowest mode of a chain.
pub(super) struct Mode {
    pub(super) shape: Solution<Wide>,
    /// The share that each step takes off it.
    decay: Interval,
    /// Each step moves what is in phase φ to phase φ + 1.
    pub(super) period: usize,
    pub(super) phases: Vec<u32>,
}

impl Mode {
    /// By inverse iteration. `None` if no one mode stands out.
    pub(super) fn slowest(
        solver: &dyn Solver<Wide>,
        side: Side,
        power: &PowerIteration,
    ) -> Result<Option<Self>> {
        let iterations = ((WORK_FOR_A_MODE / power.cost()) as usize)
            .clamp(FEWEST_MODE_ITERATIONS, MOST_MODE_ITERATIONS);
        let mut guess = vec![Wide::ONE; power.vector.len()];
        let mut last_spread = f64::INFINITY;
        for _ in 0..iterations {
            let shape = solver.solve(side, guess.clone())?;
            let ratios: Vec<_> = guess
                .iter()
                .zip(&shape.values)
                .map(|(&g, &h)| (!h.is_zero()).then(|| g / h))
                .collect();
            let low = ratios.iter().flatten().copied().fold(Wide::ONE, Wide::min);
            let high = ratios.iter().flatten().copied().fold(low, Wide::max);
            let spread = if low.is_zero() { f64::INFINITY } else { (high / low).to_f64() - 1.0 };
            if spread <= shape.bound
                && (spread < SETTLED_SPREAD || spread >= last_spread / LEAST_MODE_PROGRESS)
            {
                let decay = Interval { low, high }.widened(shape.bound);
                return Ok(Some(Self::new(shape, decay, power)));
            }
            last_spread = spread;
            // A part of a reducible chain that fades faster is left out. If it belongs to the
            // mode after all, the next solve brings it back.
            let is_slow = |ratio: Option<Wide>| {
                low.is_zero() || ratio.is_some_and(|ratio| ratio <= low * FASTER_DECAY)
            };
            let is_converging = ratios
                .iter()
                .flatten()
                .all(|&ratio| ratio <= low * SAME_DECAY || ratio > low * FASTER_DECAY);
            let kept = |(h, ratio)| if !is_converging || is_slow(ratio) { h } else { Wide::ZERO };
            guess = shape.values.into_iter().zip(ratios.iter().copied()).map(kept).collect();
        }
        Ok(None)
    }

    pub(super) fn new(shape: Solution<Wide>, decay: Interval, power: &PowerIteration) -> Self {
        let edges = || {
            let within =
                power.sources.entries().filter(|&(_, from, _)| !shape.values[from].is_zero());
            within.map(|(to, from, _)| (from, to, ()))
        };
        let (period, phases) = phases(&Sparse::from_entries(shape.values.len(), (), edges));
        Self { shape, decay, period, phases }
    }

    /// For each phase, Σ weight · shape over its states.
    pub(super) fn by_phase(
        &self,
        weights: impl Iterator<Item = (usize, Wide)>,
        bound: f64,
    ) -> Vec<Interval> {
        let (mut sums, mut terms) = (vec![Wide::ZERO; self.period], 0.0);
        for (state, weight) in weights {
            sums[self.phases[state] as usize] += weight * self.shape.values[state];
            terms += 1.0;
        }
        sums.into_iter()
            .map(|sum| Interval::around(sum, bound + self.shape.bound + terms * UNIT_ROUNDOFF))
            .collect()
    }

    /// The multiple of it, phase by phase, that has the mass of a vector, and no less than the sum of the
    /// sizes of their differences.
    pub(super) fn nearest(&self, vector: &[f64]) -> (Tail, Wide) {
        let entries = || vector.iter().zip(&self.shape.values).zip(&self.phases);
        let mut masses = vec![[Wide::ZERO; 2]; self.period];
        for ((&value, &shape), &phase) in entries().filter(|((_, shape), _)| !shape.is_zero()) {
            let [own, of_the_mode] = &mut masses[phase as usize];
            *own += value.into();
            *of_the_mode += shape;
        }
        let multiple =
            |[own, all]: [Wide; 2]| if own > Wide::ZERO { own / all } else { Wide::ZERO };
        let factors: Vec<Wide> = masses.into_iter().map(multiple).collect();
        let rest = entries().map(|((&value, &shape), &phase)| {
            let part = factors[phase as usize] * shape;
            (Wide::from(value) - part).abs() + part * (self.shape.bound + FEW_ROUNDINGS)
        });
        let rest = rest.sum::<Wide>() * 1.01;
        let factors = factors.into_iter().map(Interval::exactly).collect();
        let (decay, outside, negligible) = (self.decay, Interval::ZERO, Wide::ONE);
        (Tail { factors, decay, outside, first_step: 0, negligible, spread: 0.0 }, rest)
    }

    /// The stepper's future, if its vector has this shape as closely as rounding lets it.
    pub(super) fn fit(&self, power: &PowerIteration, negligible: Wide) -> Option<Tail> {
        self.bracket(power, negligible).filter(|tail| tail.spread == 0.0)
    }

    /// The multiples that the stepper's vector lies between, however far apart, if what lies outside the
    /// mode adds up to at most `negligible`.
    pub(super) fn bracket(&self, power: &PowerIteration, negligible: Wide) -> Option<Tail> {
        let mut factors: Vec<Option<Interval>> = vec![None; self.period];
        let mut outside = Wide::ZERO;
        for ((&value, &shape), &phase) in
            power.vector.iter().zip(&self.shape.values).zip(&self.phases)
        {
            if shape.is_zero() {
                outside += value;
                continue;
            }
            let ratio = value / shape;
            let range = factors[phase as usize].get_or_insert(Interval::exactly(ratio));
            *range = Interval { low: range.low.min(ratio), high: range.high.max(ratio) };
        }
        let bound = power.bound(power.steps, 0) + self.shape.bound;
        let factors = factors.into_iter().map(|range| range.unwrap_or(Interval::ZERO));
        let spreads = factors.clone().filter(|range| !range.high.is_zero());
        let spread = spreads.map(|range| (range.width() / range.high).to_f64()).fold(0.0, f64::max);
        (outside <= negligible).then(|| Tail {
            spread: if spread <= bound / 8.0 + SETTLED_SPREAD { 0.0 } else { spread },
            factors: factors.map(|range| range.widened(bound)).collect(),
            decay: self.decay,
            outside: Interval::up_to(outside * 2.0),
            first_step: power.steps,
            negligible,
        })
    }
}

/// The multiples of a mode that bracket a vector from some step on.
pub(super) struct Tail {
    factors: Vec<Interval>,
    decay: Interval,
    outside: Interval,
    first_step: usize,
    negligible: Wide,
    /// How far apart the multiples are, as a share of the greater. It is 0 if rounding explains that.
    pub(super) spread: f64,
}

/// For each phase, the multiple at some time.
pub(super) struct Multiples {
    pub(super) now: Vec<Interval>,
    /// What they leave out.
    pub(super) outside: Interval,
}

impl Tail {
    /// `None` if the walk may not have got as far as the tail.
    pub(super) fn at(&self, count: &Count) -> Option<Multiples> {
        match count {
            Count::Exactly(steps) if *steps < self.first_step.into() => None,
            Count::Exactly(steps) => Some(Multiples {
                now: self.after(&(steps - self.first_step)),
                outside: self.outside,
            }),
            &Count::Poisson(mean) => self.mixed(mean),
        }
    }

    /// For each phase, the sum of the multiples from the tail's first step until a time in the tail. `None`
    /// if the period is too long for that.
    pub(super) fn so_far(&self, count: &Count, longest_period: usize) -> Option<Vec<Interval>> {
        let Interval { low, high } = self.decay;
        let total = match *count {
            _ if self.factors.len() > longest_period => return None,
            Count::Exactly(ref steps) => return Some(self.total(&(steps - self.first_step))),
            Count::Poisson(mean) if high.is_zero() => Interval::around(mean, FEW_ROUNDINGS)
                .minus(Interval::exactly((self.first_step as f64).into())),
            Count::Poisson(mean) => Interval {
                low: fallen(self.mixed_exponent(mean, high, -FEW_ROUNDINGS)) / high,
                high: fallen(self.mixed_exponent(mean, low, FEW_ROUNDINGS)) / low,
            },
        };
        Some(vec![self.factors[0].widened(FEW_ROUNDINGS) * total])
    }

    /// mμ + K ln(1 − μ) as below, moved by a relative `margin`.
    fn mixed_exponent(&self, mean: Wide, decay: Wide, margin: f64) -> Wide {
        mean * decay * (1.0 + margin)
            - exponent(decay, (self.first_step as f64).into()) * (1.0 - margin)
    }

    /// Over a Poisson number N of steps with the mean m, E (1 − μ)^(N − K) = exp(−mμ − K ln(1 − μ)).
    /// That takes the tail to hold before its first step K too, so those steps must be negligible
    /// even at the weight that it gives them. A uniformised chain has no period.
    fn mixed(&self, mean: Wide) -> Option<Multiples> {
        let (first, Interval { low, high }) = (self.first_step as f64, self.decay);
        if chance_of_at_most(first, mean * (Wide::ONE - high))
            > self.negligible.min(NEGLIGIBLE_BEFORE_THE_TAIL.into())
        {
            return None;
        }
        let least = self.mixed_exponent(mean, low, -FEW_ROUNDINGS);
        let most = self.mixed_exponent(mean, high, FEW_ROUNDINGS);
        let factor = self.factors[0].widened(FEW_ROUNDINGS);
        Some(Multiples {
            now: vec![factor * falling(least.to_f64(), most.to_f64())],
            outside: self.outside + Interval::up_to(chance_of_at_most(first, mean)),
        })
    }

    /// For each phase, the multiple after `later` more steps.
    fn after(&self, later: &UBig) -> Vec<Interval> {
        let (period, kept) = (self.factors.len(), self.kept(later.into()));
        let turn = period - later % period;
        (0..period).map(|phase| self.factors[(phase + turn) % period] * kept).collect()
    }

    /// For each phase, the sum of the multiples over the next `later` steps, this one included.
    fn total(&self, later: &UBig) -> Vec<Interval> {
        let period = self.factors.len();
        // The steps r, r + p, r + 2p, ... form a geometric series.
        let series = |first: usize| {
            let steps = Wide::from(&((later + (period - 1 - first)) / period * period));
            let sum = |decay: Wide| match decay.is_zero() {
                true => steps / Wide::from(period as f64),
                false => lost(decay, steps) / lost(decay, (period as f64).into()),
            };
            self.kept((first as f64).into())
                * Interval { low: sum(self.decay.high), high: sum(self.decay.low) }
                    .widened(FEW_ROUNDINGS)
        };
        let series: Vec<Interval> = (0..period).map(series).collect();
        let total = |phase: usize| {
            (0..period)
                .map(|first| self.factors[(phase + period - first) % period] * series[first])
                .sum()
        };
        (0..period).map(total).collect()
    }

    /// (1 − μ)^`steps`.
    fn kept(&self, steps: Wide) -> Interval {
        let most = exponent(self.decay.high, steps).to_f64() * (1.0 + FEW_ROUNDINGS);
        let least = exponent(self.decay.low, steps).to_f64() * (1.0 - FEW_ROUNDINGS);
        falling(least, if self.decay.high >= Wide::ONE { f64::INFINITY } else { most })
    }
}

/// e⁻ˣ for x from `least` to `most`, which have room for a rounding or two.
fn falling(least: f64, most: f64) -> Interval {
    let power = |exponent: f64| {
        let bits = -exponent * std::f64::consts::LOG2_E;
        Wide::two_to(bits.floor() as i64) * (bits - bits.floor()).exp2()
    };
    let low = if most > DEEPEST { Wide::ZERO } else { power(most) };
    Interval { low, high: power(least.min(DEEPEST)) }.widened(FEW_ROUNDINGS)
}

/// Chernoff's bound on the chance that a Poisson number with this `mean` is at most `count`.
pub(super) fn chance_of_at_most(count: f64, mean: Wide) -> Wide {
    let (count, mean) = (count.max(1.0), mean.to_f64().min(10.0 * DEEPEST));
    let exponent = if mean > count { mean - count - count * (mean / count).ln() } else { 0.0 };
    falling(exponent - 1.0 - mean * FEW_ROUNDINGS, f64::INFINITY).high
}

/// −ln (1 − `decay`)^`steps`.
fn exponent(decay: Wide, steps: Wide) -> Wide {
    match decay.to_f64() {
        ..1e-17 => decay * steps,
        decay => steps * -(-decay.min(1.0 - f64::EPSILON)).ln_1p(),
    }
}

/// 1 − (1 − `decay`)^`steps`, without cancelling.
fn lost(decay: Wide, steps: Wide) -> Wide {
    fallen(exponent(decay, steps))
}

/// 1 − e^−`exponent`.
fn fallen(exponent: Wide) -> Wide {
    match exponent.to_f64() {
        ..1e-17 => exponent,
        exponent => (-(-exponent).exp_m1()).into(),
    }
}
