//! The distribution by stepping through time, until the geometric tail takes over.

use dashu_int::UBig;

use super::interval::Interval;
use super::limits::{
    BETWEEN_LOOKS, BURST, CHEAP_STEP, LONGEST_SEARCHED_PERIOD, LOOSEST_TAIL, MANY_STEPS,
    MOST_REMEMBERED_STEPS, MOST_WORK, WIDE_STEP,
};
use super::phase_type::{CdfBounds, CdfMethod, PhaseType};
use super::power_iteration::{PowerIteration, Probe};
use super::tail::{Mode, Multiples, Tail, chance_of_at_most};
use super::uniformized::Count;
use crate::error::Result;
use crate::number::{UNIT_ROUNDOFF, Wide};
use crate::solve::Side;

/// Forwards (`Side::Forward`) it follows where the walk is, and so gets tiny chances right.
/// Backwards it follows each state's chance of arriving later, which settles far sooner in a long
/// chain, but gives P(T ≤ t) only as a difference.
pub(super) struct Stepping {
    side: Side,
    power: PowerIteration,
    /// What the vector is weighted with to give P(t < T < ∞).
    probe: Probe,
    /// For each step so far: P(0 < T ≤ t) if forwards, and P(t < T < ∞).
    history: Vec<(Wide, Wide)>,
    /// The vector at the last look, until the mode has been sought.
    earlier: Vec<Wide>,
    mode: Option<Option<Mode>>,
    /// With the mode's weight by phase in the last steps and in `probe`.
    tail: Option<(Tail, Vec<Interval>, Vec<Interval>)>,
}

impl Stepping {
    pub(super) fn new(phase_type: &PhaseType, side: Side) -> Self {
        let is_backward = side == Side::Backward;
        let probe = Probe::new(if is_backward {
            &phase_type.start
        } else {
            &phase_type.reach_probability.values
        });
        let power = phase_type.power(side);
        let history = vec![(Wide::ZERO, probe.of(&power.vector))];
        Self { side, power, probe, history, earlier: Vec::new(), mode: None, tail: None }
    }

    fn take(&mut self, phase_type: &PhaseType, steps: usize) {
        let (last_steps, mut cdf) = (&phase_type.last_steps, self.history[self.power.steps].0);
        if self.side == Side::Backward {
            let survivals = self.power.watch(steps, &[&self.probe]);
            return self.history.extend(survivals.into_iter().map(|survival| (cdf, survival)));
        }
        let mut arriving = last_steps.of(&self.power.vector);
        for &[next, survival] in self.power.watch(steps, &[last_steps, &self.probe]).as_chunks().0 {
            (cdf, arriving) = (cdf + arriving, next);
            self.history.push((cdf, survival));
        }
    }

    /// Whether all entries that matter have fallen alike since the last look.
    fn has_settled(&mut self) -> bool {
        let (now, earlier) = (&self.power.vector, &self.earlier);
        let negligible = Wide::unit_of(now) * 1e-20;
        let pairs = now.iter().zip(earlier).filter(|(now, _)| **now > negligible);
        let ratios = pairs.map(|(&now, &earlier)| (earlier / now).to_f64());
        let (least, most) = ratios.fold((f64::MAX, 0.0f64), |(a, b), own| (a.min(own), b.max(own)));
        let has_settled = !earlier.is_empty() && most <= least * (1.0 + 1e-6);
        self.earlier.clone_from(now);
        has_settled
    }

    /// A walk that never forgets its start may still leave at nearly one rate from everywhere. So a tail
    /// that has not settled serves too, if it `may_be_loose`, until a better one is found.
    fn look_for_tail(&mut self, phase_type: &PhaseType, may_be_loose: bool) -> Result<()> {
        let is_due = self.power.cost() < CHEAP_STEP
            || self.power.steps >= MANY_STEPS
            || phase_type.has_a_long_period();
        if self.mode.is_none() && (is_due || self.has_settled()) {
            self.mode = Some(phase_type.mode(self.side, &self.power)?);
        }
        let (Some(Some(mode)), Some(&(cdf, survival))) = (&self.mode, self.history.last()) else {
            return Ok(());
        };
        let smallest = if self.side == Side::Backward { survival } else { cdf.min(survival) };
        let bound = self.power.bound(0, 0);
        let loosest = if may_be_loose { LOOSEST_TAIL } else { 0.0 };
        let tail =
            mode.bracket(&self.power, smallest * 1e-20).filter(|tail| tail.spread <= loosest);
        self.tail = tail.map(|tail| {
            let by_phase = |probe: &Probe| mode.by_phase(probe.weights.iter().copied(), bound);
            (tail, by_phase(&phase_type.last_steps), by_phase(&self.probe))
        });
        Ok(())
    }

    fn remembered(&self, phase_type: &PhaseType, time: usize) -> CdfBounds {
        let (cdf, survival) = self.history[time];
        let survival = Interval::around(survival, self.power.bound(time, self.probe.weights.len()));
        let cdf = phase_type.at_once
            + Interval::around(
                cdf,
                self.power.bound(time, time + phase_type.last_steps.weights.len()),
            );
        CdfBounds { cdf, survival }
    }

    /// For a time that lies past the steps taken, or all but surely does.
    fn foreseen(&self, phase_type: &PhaseType, count: &Count) -> Option<CdfBounds> {
        let now = self.power.steps;
        let CdfBounds { cdf, survival } = self.remembered(phase_type, now);
        let weighted = |multiples: Vec<Interval>, weights: &[Interval]| {
            multiples.into_iter().zip(weights).map(|(a, &b)| a * b).sum::<Interval>()
        };
        if let Some((tail, last_steps, weights)) = &self.tail {
            let Multiples { now, outside } = tail.at(count)?;
            let survival = weighted(now, weights) + outside;
            let cdf = match tail.so_far(count, LONGEST_SEARCHED_PERIOD) {
                Some(so_far) => cdf + weighted(so_far, last_steps) + outside,
                None => phase_type.ever.minus(survival),
            };
            return Some(CdfBounds { cdf, survival });
        }
        let mut rest = survival.high;
        if let &Count::Poisson(mean) = count
            && !phase_type.start.is_empty()
        {
            rest += chance_of_at_most(now as f64, mean) * phase_type.ever.high;
        }
        let rest = (rest <= phase_type.ever.low * 1e-17).then_some(Interval::up_to(rest))?;
        Some(CdfBounds { cdf: cdf + rest, survival: rest })
    }

    fn after_steps(&self, phase_type: &PhaseType, steps: &UBig) -> Option<CdfBounds> {
        match usize::try_from(steps).ok().filter(|&steps| steps <= self.power.steps) {
            Some(steps) => Some(self.remembered(phase_type, steps)),
            None => self.foreseen(phase_type, &Count::Exactly(steps.clone())),
        }
    }

    /// The readings after each number of steps, weighted by its chance. They are added up from the
    /// likeliest outwards, until the rest is negligible beside both sums.
    fn mixed(&self, phase_type: &PhaseType, mean: Wide) -> Option<CdfBounds> {
        let likeliest = Some(mean.to_f64())
            .filter(|&mean| mean < 10.0 * MOST_REMEMBERED_STEPS as f64)?
            as usize;
        let mut sums = self.after_steps(phase_type, &likeliest.into())?;
        let (mut total, mut terms) = (Wide::ONE, 1.0);
        for is_upward in [true, false] {
            let (mut steps, mut weight) = (likeliest, Wide::ONE);
            while is_upward || steps > 0 {
                let ratio = match is_upward {
                    true => mean / Wide::from(steps as f64 + 1.0),
                    false => Wide::from(steps as f64) / mean,
                };
                // The sum whose further readings can be far larger, though none is above 1.
                let rising = match (is_upward, self.side) {
                    (true, Side::Forward) => sums.cdf.high,
                    (true, Side::Backward) => total,
                    (false, _) => sums.survival.high,
                };
                if weight * ratio <= rising.min(total) * (1e-18 * (1.0 - ratio.to_f64())) {
                    break;
                }
                (steps, weight) = (if is_upward { steps + 1 } else { steps - 1 }, weight * ratio);
                let CdfBounds { cdf, survival } = self.after_steps(phase_type, &steps.into())?;
                sums.cdf = sums.cdf + cdf * Interval::exactly(weight);
                sums.survival = sums.survival + survival * Interval::exactly(weight);
                (total, terms) = (total + weight, terms + 1.0);
            }
        }
        let share = Interval::around(Wide::ONE / total, 8.0 * terms * UNIT_ROUNDOFF);
        Some(CdfBounds { cdf: sums.cdf * share, survival: sums.survival * share })
    }
}

impl CdfMethod for Stepping {
    fn advance(&mut self, phase_type: &PhaseType, budget: f64) -> Result<bool> {
        let allowed = ((budget / self.power.cost()) as usize).min(MOST_REMEMBERED_STEPS);
        let surcharge = if budget < MOST_WORK { WIDE_STEP - 1 } else { 0 };
        while let PowerIteration { steps, wide_steps, .. } = self.power
            && steps + surcharge * wide_steps < allowed
            && self.tail.as_ref().is_none_or(|(tail, ..)| tail.spread > 0.0)
            && !self.history[steps].1.is_zero()
        {
            self.take(phase_type, BURST);
            if self.power.steps.is_multiple_of(BETWEEN_LOOKS) {
                self.look_for_tail(
                    phase_type,
                    self.side == Side::Backward && budget >= phase_type.head_start(),
                )?;
            }
        }
        Ok(false)
    }

    fn read(&mut self, phase_type: &PhaseType, count: &Count) -> Option<CdfBounds> {
        let mut reading = match count {
            Count::Exactly(steps) => self.after_steps(phase_type, steps)?,
            &Count::Poisson(mean) => {
                self.foreseen(phase_type, count).or_else(|| self.mixed(phase_type, mean))?
            }
        };
        if self.side == Side::Backward {
            reading.cdf = phase_type.ever.minus(reading.survival);
        }
        Some(reading)
    }
}
