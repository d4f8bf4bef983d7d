//! A tiny chance of not having arrived, where only methods with an absolute bound get far enough.
//!
//! Strides bring the walk to where its vector is the slowest mode and a small rest. The mode's future is
//! known. The rest, with the strides' error, survives no better than the best start does, and the
//! backward mode bounds that. Both fall at one rate, so the bound is relative.

use super::interval::Interval;
use super::limits::BETWEEN_LOOKS;
use super::phase_type::{Landmark, PhaseType};
use super::uniformized::Count;
use crate::error::Result;
use crate::number::Wide;
use crate::solve::Side;

/// P(t < T < ∞), from the landmark that tells it best.
pub(super) fn far_survival(
    phase_type: &PhaseType,
    landmarks: &[Landmark],
    count: &Count,
) -> Result<Option<Interval>> {
    let [forwards, mut backwards] =
        [Side::Forward, Side::Backward].map(|side| phase_type.power(side));
    let Some(mode) = phase_type.mode(Side::Forward, &forwards)? else { return Ok(None) };
    let Some(of_starts) = phase_type.mode(Side::Backward, &backwards)? else { return Ok(None) };
    backwards.advance(BETWEEN_LOOKS, &[], &mut []);
    let Some(ceiling) = of_starts.bracket(&backwards, Wide::ONE) else { return Ok(None) };
    let tallest = of_starts.shape.values.iter().copied().fold(Wide::ZERO, Wide::max) * 1.01;
    let chances = &phase_type.reach_probability;
    let weights = mode.by_phase(chances.values.iter().copied().enumerate(), chances.bound);

    let from = |landmark: &Landmark| {
        let later = count.since(&landmark.time)?;
        let (tail, rest) = mode.nearest(&landmark.vector);
        let (main, most) = (tail.at(&later)?, ceiling.at(&later)?);
        let best_survival =
            most.now.iter().map(|own| own.high).fold(Wide::ZERO, Wide::max) * tallest;
        let doubt = (best_survival + most.outside.high) * (rest + Wide::from(landmark.error));
        let survival: Interval = main.now.iter().zip(&weights).map(|(&a, &b)| a * b).sum();
        Some(survival.give_or_take(doubt + main.outside.high))
    };
    Ok(landmarks.iter().filter_map(from).reduce(|a, b| if b.width() < a.width() { b } else { a }))
}
