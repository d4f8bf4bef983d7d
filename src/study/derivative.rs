//! The derivative of a figure by a parameter, from its values nearby.
//!
//! Differences over one step and over two must agree, and so must the bends that they show. What they
//! lack of that stands for the error of the method, and the figures' own bounds give the rest.

use crate::number::{Ball, Fraction, Quantity, Real, Wide};

/// Each try takes a step a hundred times shorter.
const TRIES: usize = 4;
/// The share by which a figure may change over the steps.
const MOST_CHANGE: f64 = 1e-3;
/// The doubt, as a share of the derivative, that shows a jump or a corner.
const MOST_DOUBT: f64 = 1e-2;

/// With its absolute error. `None` if the figure jumps there, or has no value on either side.
pub(crate) fn derivative(
    (value, figure): (&Fraction, &Quantity),
    figure_at: impl Fn(Fraction) -> Option<Quantity>,
) -> Option<Ball<Wide>> {
    let centre = ball(figure)?;
    let digits = (-figure.error_bound().log10() / 3.0).clamp(2.0, 5.0) as isize;
    let size = if value.is_zero() { Fraction::ONE } else { value.clone().magnitude() };
    let mut step = size / Fraction::from(10).pow(digits);
    let (mut found, mut corner) = (None, None);
    for _ in 0..TRIES {
        let rise = |steps: i8| {
            Some(ball(&figure_at(value + &step * Fraction::from(steps))?)?.minus(&centre))
        };
        if let Some((slope, doubt)) =
            central(rise).or_else(|| one_sided(rise, 1)).or_else(|| one_sided(rise, -1))
        {
            let is_near = slope.size() <= centre.size() * MOST_CHANGE || centre.size().is_zero();
            let is_smooth = doubt <= slope.size() * MOST_DOUBT + slope.radius * 8.0
                || slope.size().is_zero() && doubt <= centre.size() * 1e-7;
            // Over a short enough step, rounding would hide a corner that a longer one has shown.
            let per_unit = |error: Wide| error / step.to_wide();
            let is_smooth =
                is_smooth && corner.is_none_or(|seen| per_unit(slope.radius + doubt) * 4.0 < seen);
            corner = corner.or((is_near && !is_smooth).then(|| per_unit(doubt)));
            let mut slope = slope;
            slope.radius += doubt;
            found = is_smooth
                .then(|| slope.times(&Ball::new((Fraction::ONE / &step).to_wide(), 1e-15)));
            if is_near && is_smooth {
                break;
            }
        }
        step /= Fraction::from(100);
    }
    found
}

fn ball(figure: &Quantity) -> Option<Ball<Wide>> {
    let figure = figure.to_rounded();
    figure
        .to_wide()
        .filter(|_| figure.error_bound() < 0.5)
        .map(|value| Ball::new(value, figure.error_bound()))
}

/// Σ weight · rise.
fn mixed(parts: &[(f64, &Ball<Wide>)]) -> Ball<Wide> {
    let parts =
        parts.iter().map(|(weight, rise)| rise.times(&Ball::new(Wide::from(*weight), 1e-15)));
    parts.fold(Ball::exactly(Wide::ZERO), |sum, part| sum.plus(&part))
}

/// The change over one step, and how far that is in doubt.
fn central(rise: impl Fn(i8) -> Option<Ball<Wide>>) -> Option<(Ball<Wide>, Wide)> {
    let [up, down, far_up, far_down] = [&rise(1)?, &rise(-1)?, &rise(2)?, &rise(-2)?];
    let slope = mixed(&[
        (2.0 / 3.0, up),
        (-2.0 / 3.0, down),
        (-1.0 / 12.0, far_up),
        (1.0 / 12.0, far_down),
    ]);
    let slopes_apart = mixed(&[(0.5, up), (-0.5, down), (-0.25, far_up), (0.25, far_down)]);
    let bends_apart = mixed(&[(1.0, up), (1.0, down), (-0.25, far_up), (-0.25, far_down)]);
    Some((slope, slopes_apart.size() + bends_apart.size()))
}

/// The same at the edge of the values that a parameter may have.
fn one_sided(rise: impl Fn(i8) -> Option<Ball<Wide>>, side: i8) -> Option<(Ball<Wide>, Wide)> {
    let [near, middle, far] = [&rise(side)?, &rise(2 * side)?, &rise(4 * side)?];
    let sign = f64::from(side);
    let slope = mixed(&[(2.0 * sign, near), (-0.5 * sign, middle)]);
    Some((slope, mixed(&[(2.0, near), (-1.5, middle), (0.25, far)]).size()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_one(function: fn(f64) -> Option<f64>) -> Option<(f64, f64)> {
        let figure_at = |x: Fraction| {
            function(x.to_wide().to_f64()).map(|y| Quantity::rounded(y.into(), 1e-12))
        };
        let (slope, error) =
            derivative((&Fraction::ONE, &figure_at(Fraction::ONE)?), figure_at)?.into_result();
        Some((slope.to_f64(), error.to_f64()))
    }

    #[test]
    fn a_slope_is_within_its_error_however_steep_and_at_an_edge() {
        type Function = fn(f64) -> Option<f64>;
        let cases: [(Function, f64); 5] = [
            (|x| Some(x.powi(3)), 3.0),
            (|x| Some(x.powi(5000)), 5000.0),
            (|x| (x <= 1.0).then(|| 1.0 / x), -1.0),
            (|x| (x >= 1.0).then(|| x.exp()), std::f64::consts::E),
            (|_| Some(7.0), 0.0),
        ];
        for (function, truth) in cases {
            let (slope, error) = at_one(function).unwrap();
            assert!(
                (slope - truth).abs() <= error && error < 1e-5 * truth.abs().max(1.0),
                "{slope} {error}"
            );
        }
    }

    #[test]
    fn a_jump_or_a_corner_has_none() {
        assert_eq!(at_one(|x| Some(if x == 1.0 { 2.0 } else { 3.0 })), None);
        assert_eq!(at_one(|x| Some(if x < 1.0 { 2.0 } else { 3.0 })), None);
        assert_eq!(at_one(|x| Some(x.max(1.0))), None);
        assert_eq!(at_one(|x| Some(1.0 + (x - 1.0).abs())), None);
    }
}
