//! The three direct methods in floating point, which follow a vector all the way, and their costs.
//!
//! Long floats are right to the last bit at any time, but only a small chain can afford them.
//! Stepping costs as much as the time is long. Squaring in doubles suits a stiff chain of a middle
//! size, but each squaring doubles its error.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;
use ndarray::Array2;

use super::evolution::{Evolution, Spans, one_by_one};
use super::ladder::raised;
use super::limits::{FIRST_SPAN, JUMPS_A_PART};
use super::power_iteration::PowerIteration;
use super::uniformized::Count;
use super::{long_floats, poisson};
use crate::error::Result;
use crate::number::{
    Fraction, Long, Quantity, Scalar, UNIT_ROUNDOFF, Wide, relative_bound, sum_roundings,
};
use crate::solve::add_product;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direct {
    LongFloats,
    Stepping,
    Squaring,
}

/// Each entry is within the relative `bound`, but for what has been `lost` from all together.
pub(super) struct Vector {
    values: Vec<Wide>,
    bound: f64,
    lost: Wide,
}

impl Vector {
    pub(super) fn into_quantities(self) -> Vec<Quantity> {
        self.values
            .iter()
            .map(|&value| Quantity::within(value, self.lost).loosened(self.bound))
            .collect()
    }

    /// Of the entries that pass the test.
    pub(super) fn sum(&self, test: impl Fn(usize) -> bool) -> Quantity {
        let terms = (0..self.values.len()).filter(|&at| test(at)).map(|at| self.values[at]);
        let rounding = relative_bound(sum_roundings(self.values.len()));
        Quantity::within(Wide::sum_in_parts(terms), self.lost).loosened(self.bound + rounding)
    }
}

impl Evolution<'_> {
    /// The multiplications of one step.
    pub(super) fn step_work(&self) -> f64 {
        (self.uniformized.chain.transition_count() + self.size() + 20) as f64
    }

    /// The multiplications that a method would take.
    pub(super) fn work(&self, method: Direct, spans: &Spans) -> f64 {
        let size = self.size() as f64;
        let mut work = 0.0;
        for (span, repeats) in spans.iter().filter(|(span, _)| !span.is_zero()) {
            let carrying = size * size * *repeats as f64;
            work += match method {
                Direct::Stepping => return self.steps(spans) * self.step_work(),
                Direct::LongFloats => {
                    let bits = self.short_steps(span).bit_len();
                    long_floats::cost(self.size(), bits) + 120.0 * carrying
                }
                Direct::Squaring => {
                    let first_steps =
                        self.uniformized.rate.map_or(0.0, |_| poisson::length(FIRST_SPAN));
                    let squarings = self.first_spans(span).bit_len() as f64;
                    2.0 * size * self.step_work() * first_steps
                        + squarings * size * size * (size / 10.0 + 60.0)
                        + 20.0 * carrying
                }
            };
        }
        work
    }

    /// About the relative error that squaring in doubles would have.
    pub(super) fn squaring_error(&self, spans: &Spans) -> f64 {
        let size = self.size() as f64;
        let a_step = self.uniformized.rate.map_or(2.0 * size, |_| size / 8.0 + 200.0);
        UNIT_ROUNDOFF * self.steps(spans) * a_step
    }

    /// Stepping that `may_lose` drops what is below 1e-210, and so can keep to doubles.
    pub(super) fn run(&self, method: Direct, spans: &Spans, may_lose: bool) -> Result<Vec<Vector>> {
        match method {
            Direct::LongFloats => self.in_long_floats(spans),
            Direct::Stepping => self.by_stepping(spans, may_lose),
            Direct::Squaring => self.by_squaring(spans),
        }
    }

    /// About how many steps all the spans take.
    pub(super) fn steps(&self, spans: &Spans) -> f64 {
        let steps = |(span, repeats): &(Fraction, usize)| match self.uniformized.count(span) {
            Count::Exactly(steps) => *repeats as f64 * Wide::from(&steps).to_f64(),
            Count::Poisson(mean) => *repeats as f64 * poisson::length(mean.to_f64()),
        };
        spans.iter().map(steps).sum()
    }

    /// The steps that long floats cut a span into.
    ///
    /// With rates, each of B parts takes at most m jumps. That changes the weight of the kth power of P
    /// by less than k (k/B)ᵐ of itself, and no power past n + 4Λt + 200 matters to any entry: a path without its loops has fewer than n
    /// jumps, and more loops than that are as unlikely beside it as in any Poisson number.
    fn short_steps(&self, span: &Fraction) -> UBig {
        let steps = self.uniformized.mean_steps(span).ceil().unsigned_abs();
        match self.uniformized.rate {
            Some(_) if !steps.is_zero() => {
                let bits = (steps * 5u8 + self.size() + 201u8).bit_len();
                UBig::ONE << (bits + (bits + 70).div_ceil(JUMPS_A_PART))
            }
            _ => steps,
        }
    }

    /// The parts that squaring in doubles cuts a span into.
    fn first_spans(&self, span: &Fraction) -> UBig {
        let steps = self.uniformized.mean_steps(span).ceil().unsigned_abs();
        match self.uniformized.rate {
            Some(_) if !steps.is_zero() => UBig::ONE << (steps / FIRST_SPAN as u8).bit_len(),
            _ => steps,
        }
    }

    fn in_long_floats(&self, spans: &Spans) -> Result<Vec<Vector>> {
        let all: UBig = spans.iter().map(|(span, repeats)| self.short_steps(span) * *repeats).sum();
        let ((moves, vector), bits) = (self.in_fractions(), all.bit_len() + 72);
        let (mut vector, mut rows) = (long_floats::longs(&vector, bits), Vec::new());
        for (span, repeats) in spans {
            let steps = self.short_steps(span);
            let is_cut = self.uniformized.rate.is_some() && !steps.is_zero();
            let mut step = long_floats::Power::first(&moves, bits);
            if is_cut {
                step = step.mixed(&(self.uniformized.mean_steps(span) / &steps));
            }
            for later in long_floats::after(step, vector.clone(), (&steps, *repeats)) {
                self.host.check_cancelled()?;
                let value = |x: &Long| if x.has_vanished() { Wide::ZERO } else { x.to_wide() };
                let has_lost = later.iter().any(Long::has_vanished);
                let lost = if has_lost { Wide::two_to(-(1 << 43)) } else { Wide::ZERO };
                rows.push(Vector {
                    values: later.iter().map(value).collect(),
                    bound: 2.0 * UNIT_ROUNDOFF,
                    lost,
                });
                vector = later;
            }
        }
        Ok(rows)
    }

    fn by_stepping(&self, spans: &Spans, may_lose: bool) -> Result<Vec<Vector>> {
        let mut power = self.power();
        power.is_lossy = may_lose;
        let row = |span: &Fraction| {
            self.step_through(&mut power, span)?;
            let bound = power.bound(power.steps, 0);
            Ok(Vector { values: power.vector.clone(), bound, lost: power.lost * (1.0 + bound) })
        };
        one_by_one(spans).map(row).collect()
    }

    fn step_through(&self, power: &mut PowerIteration, span: &Fraction) -> Result<()> {
        const AT_ONCE: usize = 128;
        let steps = match self.uniformized.count(span) {
            Count::Poisson(mean) => return poisson::mix(power, mean, self.host),
            Count::Exactly(steps) => steps.try_into().unwrap_or(usize::MAX),
        };
        let mut bursts = (0..steps).step_by(AT_ONCE).map(|done| AT_ONCE.min(steps - done));
        bursts.try_for_each(|count| {
            self.host.check_cancelled().map(|()| power.advance(count, &[], &mut []))
        })
    }

    /// A product has the roundings of both factors and of its own sums.
    fn by_squaring(&self, spans: &Spans) -> Result<Vec<Vector>> {
        let mut power = self.power();
        let size = power.vector.len();
        let mut bound = power.bound(0, 0);
        let mut vector = Array2::from_shape_fn((1, size), |(_, at)| power.vector[at]);
        let mut rows = Vec::new();
        for (span, repeats) in spans {
            let parts = self.first_spans(span);
            let (first, steps) = self.first_power(&mut power, span, &parts)?;
            let whole = raised(identity(size), first, &parts, product);
            let error = (Wide::from(&parts).to_f64() + 1.0) * power.bound(steps, 2 * size + 8);
            for _ in 0..*repeats {
                self.host.check_cancelled()?;
                vector = product(&vector, &whole);
                bound += error;
                rows.push(Vector {
                    values: vector.iter().copied().collect(),
                    bound: match power.lost.is_zero() {
                        true => relative_bound(bound / UNIT_ROUNDOFF),
                        false => f64::INFINITY,
                    },
                    lost: Wide::ZERO,
                });
            }
        }
        Ok(rows)
    }

    /// The matrix for one of a span's `parts`, stepped row by row, and the most steps of any row.
    fn first_power(
        &self,
        power: &mut PowerIteration,
        span: &Fraction,
        parts: &UBig,
    ) -> Result<(Array2<Wide>, usize)> {
        let mut matrix = identity(power.vector.len());
        let mut most_steps = 0;
        for mut row in matrix.rows_mut().into_iter().filter(|_| !parts.is_zero()) {
            power.vector = row.to_vec();
            power.steps = 0;
            self.step_through(
                power,
                &self.uniformized.rate.map_or(Fraction::ONE, |_| span / parts),
            )?;
            row.iter_mut().zip(&power.vector).for_each(|(entry, &value)| *entry = value);
            most_steps = most_steps.max(power.steps);
        }
        Ok((matrix, most_steps))
    }
}

fn identity(size: usize) -> Array2<Wide> {
    Array2::from_shape_fn((size, size), |(i, j)| if i == j { Wide::ONE } else { Wide::ZERO })
}

pub(super) fn product(left: &Array2<Wide>, right: &Array2<Wide>) -> Array2<Wide> {
    let mut product = Array2::from_elem(left.dim(), Wide::ZERO);
    add_product(left.view(), right.view(), product.view_mut());
    product
}
