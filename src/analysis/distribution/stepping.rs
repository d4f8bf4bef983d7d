//! The distribution by stepping through time, until the geometric tail takes over.

use dashu_int::UBig;

use super::arrival::{Arrival, Curve, Reading, nonzero};
use super::range::Range;
use super::stepper::Stepper;
use super::tail::{Mode, Tail};
use crate::error::Result;
use crate::number::{Scalar, Wide};
use crate::solve::Side;

/// Every step is remembered, so their number is limited.
const MOST_STEPS: usize = 10_000_000;
/// The slowest mode is looked for only once stepping has cost about as much as finding it.
const STEPS_BEFORE_MODE: usize = 200;

/// Forwards (`Side::Transposed`) it follows where the walk is, and so gets tiny chances right.
/// Backwards it follows each state's chance of arriving later, which settles far sooner in a long
/// chain, but gives P(T ≤ t) only as a difference.
pub(super) struct Stepping {
    side: Side,
    stepper: Stepper,
    /// What the vector is weighted with to give P(t < T < ∞).
    weights: Vec<(usize, Wide)>,
    /// For each step so far: P(0 < T ≤ t) if forwards, and P(t < T < ∞).
    history: Vec<(Wide, Wide)>,
    mode: Option<Option<Mode>>,
    /// With the mode's weight by phase in the last steps and in `weights`.
    tail: Option<(Tail, Vec<Range>, Vec<Range>)>,
}

impl Stepping {
    pub(super) fn new(arrival: &Arrival, side: Side) -> Self {
        let weights =
            nonzero(if side == Side::Direct { &arrival.start } else { &arrival.prospects.values });
        let mut stepping = Self {
            side,
            stepper: arrival.stepper(side),
            weights,
            history: vec![],
            mode: None,
            tail: None,
        };
        stepping.history.push((Wide::ZERO, stepping.weighted(&stepping.weights)));
        stepping
    }

    fn weighted(&self, weights: &[(usize, Wide)]) -> Wide {
        Wide::sum_of_products(
            weights.iter().map(|&(state, weight)| (weight, self.stepper.vector[state])),
        )
    }

    fn look_for_tail(&mut self, arrival: &Arrival) -> Result<()> {
        if self.mode.is_none() {
            self.mode = Some(arrival.mode(self.side, &self.stepper)?);
        }
        let (Some(Some(mode)), Some(&(done, left))) = (&self.mode, self.history.last()) else {
            return Ok(());
        };
        let smallest = if self.side == Side::Direct { left } else { done.min(left) };
        let bound = self.stepper.bound(0, 0);
        self.tail = mode.fit(&self.stepper, smallest * 1e-20).map(|tail| {
            let by_phase =
                |weights: &[(usize, Wide)]| mode.by_phase(weights.iter().copied(), bound);
            (tail, by_phase(&arrival.last_steps), by_phase(&self.weights))
        });
        Ok(())
    }

    fn remembered(&self, arrival: &Arrival, time: usize) -> Reading {
        let (done, left) = self.history[time];
        let left = Range::around(left, self.stepper.bound(time, self.weights.len()));
        let done = arrival.at_once
            + Range::around(done, self.stepper.bound(time, time + arrival.last_steps.len()));
        Reading { done, left }
    }
}

impl Curve for Stepping {
    fn advance(&mut self, arrival: &Arrival, budget: f64) -> Result<()> {
        let last_step = ((budget / self.stepper.cost()) as usize).min(MOST_STEPS);
        while let Some(&(done, left)) = self.history.last()
            && self.stepper.steps < last_step
            && self.tail.is_none()
            && !Scalar::is_zero(&left)
        {
            let arriving = if self.side == Side::Direct {
                Wide::ZERO
            } else {
                self.weighted(&arrival.last_steps)
            };
            self.stepper.step();
            self.history.push((done + arriving, self.weighted(&self.weights)));
            if self.stepper.steps.is_multiple_of(STEPS_BEFORE_MODE) {
                self.look_for_tail(arrival)?;
            }
        }
        Ok(())
    }

    fn read(&mut self, arrival: &Arrival, time: &UBig) -> Option<Reading> {
        let now = self.stepper.steps;
        let mut reading =
            self.remembered(arrival, usize::try_from(time).map_or(now, |time| time.min(now)));
        if *time > UBig::from(now) {
            let Reading { done, left } = reading;
            let weighted = |multiples: Vec<Range>, weights: &[Range]| {
                multiples.into_iter().zip(weights).map(|(a, &b)| a * b).sum::<Range>()
            };
            reading = match &self.tail {
                Some((tail, last_steps, weights)) => Reading {
                    done: done + weighted(tail.total(&(time - now)), last_steps) + tail.outside,
                    left: weighted(tail.after(&(time - now)), weights) + tail.outside,
                },
                None if left.high <= arrival.ever.low * 1e-17 => {
                    Reading { done: done + Range::up_to(left.high), left: Range::up_to(left.high) }
                }
                None => return None,
            };
        }
        if self.side == Side::Direct {
            reading.done = arrival.ever.minus(reading.left);
        }
        Some(reading)
    }
}
