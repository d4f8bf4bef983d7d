//! The three ways through time in floating point, and which of them costs least.
//!
//! Long floats are right to the last bit at any time, but only a small chain can afford them.
//! Stepping costs as much as the time is long. Squaring in doubles suits a stiff chain of a middle
//! size, but each squaring doubles its error.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;
use ndarray::Array2;

use super::{Count, Evolution, MOST_STEPS, MOST_WORK, PowerIteration, Spans};
use super::{one_by_one, poisson, precise, shortened};
use crate::error::Result;
use crate::number::{
    Fraction, Long, Quantity, Scalar, UNIT_ROUNDOFF, Wide, relative_bound, sum_roundings,
};
use crate::solve::add_product;

/// The work that long floats are worth for their tighter bound, and that squaring in doubles must
/// save to be worth a loose one.
const TIGHTNESS: f64 = 4e8;
const LOOSENESS: f64 = 3e9;
/// Stepping is quicker for each multiplication than other work, and may do this much.
const MOST_STEPPING: f64 = 6.0 * MOST_WORK;
/// So many steps cost no more than to find a slowest mode.
const BRIEF: f64 = 15_000.0;
/// With rates, squaring in doubles starts from a span of about so many steps.
const FIRST_SPAN: f64 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::analysis) enum Way {
    LongFloats,
    Stepping,
    Squaring,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::analysis) struct Plan {
    pub(super) way: Way,
    /// In multiplications.
    pub(in crate::analysis) work: f64,
    /// Whether it is so little that no other method could save much.
    pub(in crate::analysis) is_brief: bool,
}

/// Each entry is within the relative `bound`, but for what has been `lost` from all together.
pub(in crate::analysis) struct Vector {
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
    pub(in crate::analysis) fn sum(&self, test: impl Fn(usize) -> bool) -> Quantity {
        let terms = (0..self.values.len()).filter(|&at| test(at)).map(|at| self.values[at]);
        let rounding = relative_bound(sum_roundings(self.values.len()));
        Quantity::within(Wide::sum_in_parts(terms), self.lost).loosened(self.bound + rounding)
    }
}

impl Evolution<'_> {
    /// `None` if every way is past its limit.
    pub(in crate::analysis) fn plan(&self, spans: &Spans) -> Option<Plan> {
        let (size, steps) = (self.size() as f64, self.steps(spans));
        let a_step = self.stepped.chain.transition_count() as f64 + size + 20.0;
        let (mut long, mut dense) = (0.0, 0.0);
        for (span, repeats) in spans.iter().filter(|(span, _)| !span.is_zero()) {
            let carrying = size * size * *repeats as f64;
            long += 4.0 * precise::cost(self.size(), self.short_steps(span).bit_len())
                + 120.0 * carrying;
            let first = self
                .stepped
                .rate
                .map_or(0.0, |_| 2.0 * size * a_step * poisson::length(FIRST_SPAN));
            let squarings = self.first_spans(span).bit_len() as f64;
            dense += first + squarings * size * size * (size / 10.0 + 60.0) + 20.0 * carrying;
        }
        let error =
            UNIT_ROUNDOFF * steps * self.stepped.rate.map_or(2.0 * size, |_| size / 8.0 + 200.0);
        let stepping = if steps <= MOST_STEPS { steps * a_step } else { f64::INFINITY };
        let ways = [
            (Way::LongFloats, long, if long <= TIGHTNESS { 0.0 } else { long }, 4.0 * MOST_WORK),
            (Way::Stepping, stepping, stepping, MOST_STEPPING),
            (
                Way::Squaring,
                dense,
                dense + if error > 1e-9 { LOOSENESS } else { 0.0 },
                2.0 * MOST_WORK,
            ),
        ];
        let open = ways
            .into_iter()
            .filter(|&(way, work, _, most)| work <= most && (way != Way::Squaring || error < 1e-5));
        let (way, work, price, _) = open.min_by(|a, b| a.2.total_cmp(&b.2))?;
        Some(Plan { way, work, is_brief: price <= (BRIEF * a_step).max(2e7) })
    }

    /// Stepping that `may_lose` drops what is below 1e-210, and so can keep to doubles.
    pub(in crate::analysis) fn run(
        &self,
        plan: Plan,
        spans: &Spans,
        may_lose: bool,
    ) -> Result<Vec<Vector>> {
        match plan.way {
            Way::LongFloats => self.in_long_floats(spans),
            Way::Stepping => self.by_stepping(spans, may_lose),
            Way::Squaring => self.by_squaring(spans),
        }
    }

    /// About how many steps all the spans take.
    fn steps(&self, spans: &Spans) -> f64 {
        let steps = |(span, repeats): &(Fraction, usize)| match self.stepped.count(span) {
            Count::Exactly(steps) => *repeats as f64 * Wide::from(&steps).to_f64(),
            Count::Poisson(mean) => *repeats as f64 * poisson::length(mean.to_f64()),
        };
        spans.iter().map(steps).sum()
    }

    /// The steps that long floats cut a span into.
    ///
    /// With rates, B steps of I + Qt/B mix the powers of P by binomial weights. Those are within
    /// (k + Λt)²/B of Poisson's, and no power k past n + 4Λt + 200 matters to any entry.
    fn short_steps(&self, span: &Fraction) -> UBig {
        let steps = self.stepped.mean_steps(span).ceil().unsigned_abs();
        match self.stepped.rate {
            Some(_) if !steps.is_zero() => {
                UBig::ONE << (2 * (steps * 5u8 + self.size() + 201u8).bit_len() + 70)
            }
            _ => steps,
        }
    }

    /// The parts that squaring in doubles cuts a span into.
    fn first_spans(&self, span: &Fraction) -> UBig {
        let steps = self.stepped.mean_steps(span).ceil().unsigned_abs();
        match self.stepped.rate {
            Some(_) if !steps.is_zero() => UBig::ONE << (steps / FIRST_SPAN as u8).bit_len(),
            _ => steps,
        }
    }

    fn in_long_floats(&self, spans: &Spans) -> Result<Vec<Vector>> {
        let all: UBig = spans.iter().map(|(span, repeats)| self.short_steps(span) * *repeats).sum();
        let ((moves, vector), bits) = (self.in_fractions(), all.bit_len() + 80);
        let (mut vector, mut rows) = (precise::longs(&vector, bits), Vec::new());
        for (span, repeats) in spans {
            let steps = self.short_steps(span);
            let is_cut = self.stepped.rate.is_some() && !steps.is_zero();
            let short =
                is_cut.then(|| shortened(&moves, &(self.stepped.mean_steps(span) / &steps)));
            let moves = short.as_ref().unwrap_or(&moves);
            for later in precise::after(moves, vector.clone(), (&steps, *repeats), bits) {
                self.host.go_on()?;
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
        let steps = match self.stepped.count(span) {
            Count::Poisson(mean) => return poisson::mix(power, mean, self.host),
            Count::Exactly(steps) => steps.try_into().unwrap_or(usize::MAX),
        };
        let mut bursts = (0..steps).step_by(AT_ONCE).map(|done| AT_ONCE.min(steps - done));
        bursts.try_for_each(|count| self.host.go_on().map(|()| power.advance(count, &[], &mut [])))
    }

    /// A product has the roundings of both factors and of its own sums.
    fn by_squaring(&self, spans: &Spans) -> Result<Vec<Vector>> {
        let mut power = self.power();
        let (size, mut bound) = (power.vector.len(), power.bound(0, 0));
        let mut vector = Array2::from_shape_fn((1, size), |(_, at)| power.vector[at]);
        let times = |left: &Array2<Wide>, right: &Array2<Wide>| {
            let mut product = Array2::from_elem(left.dim(), Wide::ZERO);
            add_product(left.view(), right.view(), product.view_mut());
            product
        };
        let unit = |i: usize, j: usize| if i == j { Wide::ONE } else { Wide::ZERO };
        let mut rows = Vec::new();
        for (span, repeats) in spans {
            let (count, mut first, mut most) = (self.first_spans(span), Vec::new(), 0);
            for row in 0..if count.is_zero() { 0 } else { size } {
                (power.vector, power.steps) = ((0..size).map(|at| unit(row, at)).collect(), 0);
                let part = self.stepped.rate.map_or(Fraction::ONE, |_| span / &count);
                self.step_through(&mut power, &part)?;
                first.extend(&power.vector);
                most = most.max(power.steps);
            }
            let identity = Array2::from_shape_fn((size, size), |(i, j)| unit(i, j));
            let first =
                Array2::from_shape_vec((size, size), first).unwrap_or_else(|_| identity.clone());
            let whole = precise::raised(identity, first, &count, times);
            let error = (Wide::from(&count).to_f64() + 1.0) * power.bound(most, 2 * size + 8);
            for _ in 0..*repeats {
                self.host.go_on()?;
                (vector, bound) = (times(&vector, &whole), bound + error);
                let bound = if power.lost.is_zero() {
                    relative_bound(bound / UNIT_ROUNDOFF)
                } else {
                    f64::INFINITY
                };
                rows.push(Vector {
                    values: vector.iter().copied().collect(),
                    bound,
                    lost: Wide::ZERO,
                });
            }
        }
        Ok(rows)
    }
}
