//! The distribution by strides of many steps, for a large chain that is slow to forget its start.
//!
//! With A = I − P, the matrix R = (I + τA)⁻¹ costs one sparse solve. Starting from u₀ = v, let
//! wⱼ = uⱼ R and uⱼ₊₁ = uⱼ − wⱼ. Then v Pᵏ ≈ Σ bⱼ(k) wⱼ, where bⱼ(k) = Σₗ C(j, l) C(k, l) (−1/τ)ˡ
//! is a discrete Laguerre polynomial, or with rates an ordinary one. Putting that into
//! s(k + 1) = s(k) P leaves only the last u and the solves' errors, and P never enlarges an error, so
//! each stride's error is bounded as it is taken. The u's fall quickly once v is smooth on the scale
//! τ, so strides grow with the time.

use dashu_int::UBig;

use super::interval::Interval;
use super::limits::{
    ALL_ARRIVED, BETWEEN_READINGS, CATCH_UP, FACTORISATION_IN_STEPS, FEW_TERMS, FIRST_STRIDE,
    FIRST_WARM_UP, IDLE_TERMS, LEFT_AT_A_LANDMARK, LONG_STRIDES, LONGEST_STRIDE_PERIOD,
    MOST_LANDMARKS, MOST_STRIDING, MOST_TERMS, MOST_WORK, SHORT_STRIDES, SOLVE_IN_STEPS,
    STRIDE_TOLERANCE, STRIDING_FOR_A_SMALL_CHAIN, StepControl, TERMS_BEFORE_GIVING_UP,
};
use super::phase_type::{CdfBounds, CdfMethod, Landmark, PhaseType};
use super::poisson;
use super::power_iteration::PowerIteration;
use super::resolvent::{Resolvent, extents, laguerre, norm};
use super::uniformized::Count;
use crate::error::{ErrorKind, Result};
use crate::number::{Scalar, UNIT_ROUNDOFF, Wide};
use crate::solve::{Entry, Side};

#[derive(Default)]
pub(super) struct ShiftInvert {
    course: Option<Course>,
    power: Option<PowerIteration>,
    /// P(t < T < ∞) during the warm-up, at each reading.
    early: Vec<Interval>,
    strides: Vec<Stride>,
    /// The next τ is 2 to this power, which is `leap` more than the last one's. It is 0 while more
    /// single steps are needed.
    scale: usize,
    leap: usize,
    work: f64,
    step_rejected: bool,
    is_stuck: bool,
}

/// Where the striding has got to.
#[derive(Clone)]
struct Course {
    time: UBig,
    /// Where the walk is then, and the most that all entries together are off by.
    vector: Vec<f64>,
    error: f64,
    /// For each cyclic class that the walk is in, 1 in its states and 0 in the others. A stride is made
    /// of whole periods, under which each class is a chain of its own.
    cyclic_classes: Vec<Vec<f64>>,
    /// Each state's chance of arriving, and of arriving only after each further step of one period.
    reach_probability: Vec<Vec<f64>>,
    /// Their relative error.
    reach_bound: f64,
    /// The latest few.
    landmarks: Vec<Landmark>,
}

struct Stride {
    from: UBig,
    /// 1/τ, for steps of one period.
    shift: Wide,
    /// `weights[r][j]` is wⱼ times the course's `reach_probability[r]`, for r steps into a period.
    weights: Vec<Vec<f64>>,
    error: f64,
}

impl CdfMethod for ShiftInvert {
    fn advance(&mut self, phase_type: &PhaseType, budget: f64) -> Result<bool> {
        let (step, head_start) = (phase_type.step_work(), phase_type.head_start());
        let most = (MOST_STRIDING * step).max(STRIDING_FOR_A_SMALL_CHAIN);
        let budget =
            if budget < MOST_WORK { (CATCH_UP * (budget - head_start)).min(most) } else { most };
        while self.work < budget && !self.is_stuck && !self.is_over() {
            let (Some(course), Some(power), 1..) = (&self.course, &self.power, self.scale) else {
                let steps =
                    (self.early.len().saturating_sub(1) * BETWEEN_READINGS).max(FIRST_WARM_UP);
                let when_warm = self.work + steps as f64 * step;
                if when_warm > budget.min(most / 2.0) {
                    break;
                }
                self.work = when_warm;
                self.warm_up(phase_type, steps)?;
                continue;
            };
            let period = course.reach_probability.len();
            let resolvent =
                match Resolvent::new(phase_type, power, &course.cyclic_classes, period, self.scale)
                {
                    Err(error) if error.kind() == ErrorKind::Limit => {
                        self.is_stuck = true;
                        break;
                    }
                    resolvent => resolvent?,
                };
            let is_discrete = phase_type.uniformized.rate.is_none();
            let (course, strides, solves) =
                course.clone().stride_on(&resolvent, (self.scale, self.control()), is_discrete)?;
            self.work += (FACTORISATION_IN_STEPS + SOLVE_IN_STEPS * solves as f64) * step;
            self.choose_scale(strides.last().map(|stride| stride.weights[0].len()));
            self.course = Some(course);
            self.strides.extend(strides);
            return Ok(true);
        }
        Ok(false)
    }

    fn read(&mut self, phase_type: &PhaseType, count: &Count) -> Option<CdfBounds> {
        let course = self.course.as_ref()?;
        let (time, part) = match count {
            Count::Exactly(time) => (time.clone(), Wide::ZERO),
            Count::Poisson(mean) => {
                let (whole, part) = mean.to_fraction().split_at_point();
                (whole.try_into().ok()?, Wide::from(&part))
            }
        };
        let reading = usize::try_from(&time / BETWEEN_READINGS).unwrap_or(usize::MAX);
        let survival = match self.early.get(reading..).unwrap_or(&[]) {
            [before, after, ..] => Interval { low: after.low, high: before.high },
            _ if time >= course.time => {
                Interval::up_to(self.is_over().then_some(course.error + ALL_ARRIVED)?.into())
            }
            _ => {
                let stride =
                    &self.strides[self.strides.partition_point(|stride| stride.from <= time) - 1];
                let steps = time - &stride.from;
                let period = stride.weights.len();
                let weights = &stride.weights[&steps % period];
                let reach = ((Wide::from(&(steps / period)) + part) * stride.shift).to_f64();
                let spacing =
                    if let Count::Exactly(_) = count { stride.shift.to_f64() } else { 0.0 };
                let value: f64 = weights
                    .iter()
                    .zip(laguerre(weights.len(), reach, spacing))
                    .map(|(w, b)| w * b)
                    .sum();
                let [low, high] =
                    [-1.0, 1.0].map(|sign| (value + sign * stride.error).max(0.0).into());
                Interval { low, high }.widened(course.reach_bound)
            }
        };
        Some(CdfBounds { cdf: phase_type.ever.minus(survival), survival })
    }

    fn landmarks(&self) -> &[Landmark] {
        self.course.as_ref().map_or(&[], |course| &course.landmarks)
    }
}

impl ShiftInvert {
    fn warm_up(&mut self, phase_type: &PhaseType, steps: usize) -> Result<()> {
        let doubles =
            |vector: &[Wide]| vector.iter().map(|value| value.to_f64()).collect::<Vec<_>>();
        let (size, is_discrete) = (phase_type.start.len(), phase_type.uniformized.rate.is_none());
        let forwards = self.power.get_or_insert_with(|| phase_type.power(Side::Forward));
        forwards.is_lossy = true;
        for reading in usize::from(!self.early.is_empty())..=steps / BETWEEN_READINGS {
            let host = phase_type.passage.host();
            match reading {
                0 => {}
                _ if is_discrete => host
                    .check_cancelled()
                    .map(|()| forwards.advance(BETWEEN_READINGS, &[], &mut []))?,
                _ => poisson::mix(forwards, (BETWEEN_READINGS as f64).into(), host)?,
            }
            let survival = Wide::dot(&forwards.vector, &phase_type.reach_probability.values);
            self.early.push(
                Interval::around(survival, forwards.bound(forwards.steps, size))
                    + Interval::up_to(forwards.lost),
            );
        }
        let (period, phases) = phase_type.phases();
        let count = (1..=LONGEST_STRIDE_PERIOD).rfind(|count| period % count == 0).unwrap_or(1);
        let class = |class| {
            phases.iter().map(|&phase| f64::from(phase as usize % count == class)).collect()
        };
        let is_held = |class: &Vec<f64>| {
            class
                .iter()
                .zip(&forwards.vector)
                .any(|(&inside, chance)| inside > 0.0 && !chance.is_zero())
        };
        let mut backwards = phase_type.power(Side::Backward);
        let prospect = |_| {
            let prospect = doubles(&backwards.vector);
            backwards.step();
            prospect
        };
        let time = (self.early.len() - 1) * BETWEEN_READINGS;
        self.course = Some(Course {
            time: time.into(),
            vector: doubles(&forwards.vector),
            error: forwards.bound(forwards.steps, 1),
            cyclic_classes: (0..count).map(class).filter(is_held).collect(),
            reach_probability: (0..count).map(prospect).collect(),
            reach_bound: backwards.bound(count, 0),
            landmarks: Vec::new(),
        });
        self.scale = time.ilog2() as usize - FIRST_STRIDE;
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.course.as_ref().is_some_and(|course| norm(&course.vector) <= ALL_ARRIVED)
    }

    fn control(&self) -> StepControl {
        if self.step_rejected { SHORT_STRIDES } else { LONG_STRIDES }
    }

    /// From the terms that the last stride took, or `None` if it failed.
    fn choose_scale(&mut self, terms: Option<usize>) {
        match terms {
            // Between two wells nothing happens for many powers of ten.
            Some(..=IDLE_TERMS) => self.leap = (2 * self.leap).max(3),
            Some(terms) if terms <= self.control().few => self.leap = 2,
            Some(terms) => self.leap = usize::from(terms <= self.control().many),
            None if !self.step_rejected => return self.step_rejected = true,
            None if self.strides.is_empty() => self.scale = 0,
            None => {
                self.scale -= self.leap.max(1);
                self.leap /= 2;
                self.is_stuck = self.scale < LONGEST_STRIDE_PERIOD.ilog2() as usize;
            }
        }
        self.scale += self.leap;
    }
}

impl Course {
    /// Takes strides of one length for as long as they suit. Also counts the solves.
    fn stride_on(
        mut self,
        resolvent: &Resolvent,
        (scale, control): (usize, StepControl),
        is_discrete: bool,
    ) -> Result<(Self, Vec<Stride>, usize)> {
        let period = self.reach_probability.len();
        let periods = (UBig::from(control.reach) << scale) / period;
        let reach = (Wide::from(&periods) * resolvent.shift).to_f64();
        let spacing = if is_discrete { resolvent.shift.to_f64() } else { 0.0 };
        let (mut strides, mut solves, extents) = (Vec::new(), 0, extents(reach, spacing));
        while strides.len() < control.strides {
            let weights = self.stride(resolvent, (reach, spacing), &extents)?;
            let terms = weights.as_ref().map_or(MOST_TERMS, |weights| weights[0].len());
            solves += terms * self.cyclic_classes.len();
            let Some(weights) = weights else { break };
            strides.push(Stride {
                from: self.time.clone(),
                shift: resolvent.shift,
                weights,
                error: self.error,
            });
            self.time += &periods * period;
            self.mark();
            if terms <= FEW_TERMS || norm(&self.vector) <= ALL_ARRIVED {
                break;
            }
        }
        Ok((self, strides, solves))
    }

    fn mark(&mut self) {
        let left = norm(&self.vector);
        if LEFT_AT_A_LANDMARK.contains(&left)
            || (self.landmarks.is_empty() && left < LEFT_AT_A_LANDMARK.end)
        {
            let Self { time, vector, error, .. } = self;
            self.landmarks.push(Landmark {
                time: time.clone(),
                vector: vector.clone(),
                error: *error,
            });
            self.landmarks.drain(..self.landmarks.len().saturating_sub(MOST_LANDMARKS));
        }
    }

    /// The stride's weights. `None`, with nothing changed, if the vector is too rough for it or
    /// a solve has no bound.
    fn stride(
        &mut self,
        resolvent: &Resolvent,
        (reach, spacing): (f64, f64),
        extents: &[[f64; 2]],
    ) -> Result<Option<Vec<Vec<f64>>>> {
        // With the signs dropped, the polynomials bound the rounding of their own series.
        let values = laguerre(MOST_TERMS, reach, spacing).zip(laguerre(MOST_TERMS, -reach, 0.0));
        let (mut rest, mut next) = (self.vector.clone(), vec![0.0; self.vector.len()]);
        let (mut weights, mut error) = (vec![Vec::new(); self.reach_probability.len()], self.error);
        let mut size = norm(&rest);
        for (term, (value, ceiling)) in values.enumerate() {
            let (part, doubt) = resolvent.apply(&rest)?;
            for (weights, reach_probability) in weights.iter_mut().zip(&self.reach_probability) {
                weights.push(f64::inner(reach_probability, &part));
            }
            f64::add_multiple(&mut rest, -1.0, &part);
            f64::add_multiple(&mut next, value, &part);
            let ([most, variation], spread) = (extents[term], 1.0 + extents[term + 1][1]);
            let roundings = 8.0 * (term + MOST_TERMS) as f64 * ceiling
                + (rest.len() / 8 + 16) as f64 * most
                + 2.0 * spread;
            error += doubt * ((reach + 2.0) * most + variation) + size * roundings * UNIT_ROUNDOFF;
            if !error.is_finite() {
                break;
            }
            let before = std::mem::replace(&mut size, norm(&rest));
            let left = size * spread;
            if left <= STRIDE_TOLERANCE {
                (self.vector, self.error) = (next, error + left);
                return Ok(Some(weights));
            }
            // What has stopped falling will not get there.
            if term >= TERMS_BEFORE_GIVING_UP
                && (size / before).powi((MOST_TERMS - term) as i32) * left > STRIDE_TOLERANCE
            {
                break;
            }
        }
        Ok(None)
    }
}
