//! The distribution of a walk's time, laid out in bins for a chart.

use super::Simulation;
use super::estimate::measured;
use super::simulation::counting_jumps;
use crate::analysis::Question;
use crate::analysis::query::Quantiles;
use crate::error::{Error, Result};
use crate::number::{Fraction, Number, Quantity, Wide};

/// About this many bins cover the range.
const BINS: usize = 120;
/// Time is logarithmic where the 99.5% point is this many times the 20% point, or more.
const SPREAD: f64 = 300.0;

/// The walks that take more steps than the bin before allows, and at most `last_step`. With rates,
/// all steps here are times.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bin {
    /// The most steps.
    pub last_step: Quantity,
    /// The chance of arriving within that many steps.
    pub cumulative: Quantity,
    /// The chance of arriving in the bin, over its number of steps.
    pub density: Quantity,
    /// The same density among simulated walks.
    pub simulated_density: Option<Quantity>,
}

/// The cumulative curve and the density of the steps, until 99.5% of those who arrive have.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// The first bin holds the walks of 0 steps.
    pub bins: Vec<Bin>,
    /// Whether the bins grow geometrically, as they do when the times span many powers of ten.
    pub is_logarithmic: bool,
    /// Whether the chain has rates, so that steps are real times.
    pub has_rates: bool,
    /// Whether every walk arrives.
    pub is_sure: bool,
    /// The chance of arriving at all.
    pub reach_probability: Quantity,
    /// The mean steps of the walks that arrive.
    pub mean: Quantity,
    /// The steps by which half of all walks have arrived; infinite if they never do.
    pub median: Quantity,
    /// The same for 99%.
    pub ninety_nine: Quantity,
}

impl Profile {
    /// Finds the distribution, and a histogram of direct walks if there is a `simulation`.
    ///
    /// # Errors
    /// If the target cannot be reached, or the distribution or the simulation is past a limit.
    pub fn new(question: &Question, simulation: Option<&Simulation>) -> Result<Self> {
        let question = counting_jumps(question.clone());
        let has_rates = question.chain.has_rates;
        let (problem, answer) = question.solved(&[&Quantiles(Vec::new())])?;
        let (Some(mean), reach) = (answer.steps_given_reached(), answer.reach_probability()) else {
            return Err(Error::invalid(
                "the target cannot be reached, so there is no distribution to draw",
            ));
        };
        let lengths =
            simulation.map(|simulation| simulation.lengths(&problem, &answer)).transpose()?;
        let mut distribution = problem.cdf()?;
        let ever = reach.to_wide().unwrap_or(Wide::ONE);
        // Real times have no least step, so the walks that take none do not set their scale.
        let at_once =
            if has_rates { distribution.within(&Fraction::ZERO)?.to_wide() } else { None };
        let at_once = at_once.unwrap_or(Wide::ZERO).min(ever);
        let mut time_for = |share: f64| -> Result<Wide> {
            let share = (at_once + (ever - at_once) * share).to_fraction();
            let time = distribution.quantile(&Number::from_fraction(share))?.to_wide();
            Ok(time.filter(|time| !time.is_zero()).unwrap_or(Wide::ONE))
        };
        let (early, end) = (time_for(0.2)?, time_for(0.995)?);
        let is_logarithmic = end >= early * SPREAD;
        let edges =
            if is_logarithmic { geometric(early, end, has_rates) } else { even(end, has_rates) };

        let mut bins: Vec<Bin> = Vec::new();
        for (index, edge) in edges.iter().enumerate() {
            let cumulative = distribution.roughly_within(edge)?;
            let before = edges[..index].last();
            let width = before.map_or(Fraction::ONE, |before| edge - before);
            let per_step = |chance: Quantity| chance.over(&Quantity::exact(width.clone()));
            let chance =
                bins.last().map_or(cumulative.clone(), |last| cumulative.minus(&last.cumulative));
            // A difference that is all rounding error shows as zero.
            let chance = if chance.error_bound() < 1.0 {
                chance
            } else {
                Quantity::rounded(Wide::ZERO, 1.0)
            };
            let simulated = lengths.as_ref().map(|lengths| share_between(lengths, before, edge));
            bins.push(Bin {
                last_step: measured(edge.into()),
                cumulative,
                density: per_step(chance),
                simulated_density: simulated.map(per_step),
            });
        }
        Ok(Self {
            bins,
            is_logarithmic,
            has_rates,
            is_sure: answer.trap().is_none(),
            reach_probability: reach.clone(),
            mean: mean.clone(),
            median: distribution.quantile(&Number::ratio(1, 2))?,
            ninety_nine: distribution.quantile(&Number::ratio(99, 100))?,
        })
    }
}

/// The share of the ascending `lengths` that are above `low`, and at most `high`.
fn share_between(lengths: &[Wide], low: Option<&Fraction>, high: &Fraction) -> Quantity {
    let up_to = |edge: &Fraction| lengths.partition_point(|&length| length <= edge.into());
    measured(((up_to(high) - low.map_or(0, up_to)) as f64 / lengths.len() as f64).into())
}

/// The least even number of steps that is no shorter, so that a grid's parity does not stripe the
/// density.
fn even_steps(time: Wide) -> Fraction {
    ((time * 0.5).to_fraction().ceil() * 2u8).into()
}

/// Bins of one width, which with rates has a single digit.
fn even(end: Wide, has_rates: bool) -> Vec<Fraction> {
    let width = end * (1.0 / BINS as f64);
    let width = match has_rates {
        true => format!("{:.1}", Quantity::rounded(width, 0.0))
            .parse()
            .map_or_else(|_| width.to_fraction(), |round: Number| round.to_fraction()),
        false if end.to_f64() <= 60.0 => Fraction::ONE,
        false => even_steps(width),
    };
    let count = (end / Wide::from(&width)).to_f64().ceil() as usize;
    (0..=count + 1).map(|bin| &width * Fraction::from(bin)).collect()
}

/// Bins that grow by a constant factor, from well before `early`.
fn geometric(early: Wide, end: Wide, has_rates: bool) -> Vec<Fraction> {
    let bits = |time: Wide| time.log10() / std::f64::consts::LOG10_2;
    let (first, last) = (bits(early) - 6.0, bits(end) + 1.0);
    let first = if has_rates { first } else { first.max(0.0) };
    let edge = |bin: usize| {
        let time = Wide::exp2(first + (last - first) * bin as f64 / BINS as f64);
        if has_rates { time.to_fraction() } else { even_steps(time) }
    };
    let mut edges: Vec<_> = std::iter::once(Fraction::ZERO).chain((0..=BINS).map(edge)).collect();
    edges.dedup();
    edges
}
