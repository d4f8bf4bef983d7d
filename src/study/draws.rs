//! Random values of parameters, and what a figure comes to over them.

use rand_distr::{Beta, Distribution, Gamma, LogNormal, Normal, Uniform};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

use crate::error::Result;
use crate::language::Formulas;
use crate::language::syntax::{Expr, Kind};
use crate::number::{Quantity, Real, UNIT_ROUNDOFF, Wide};

const KINDS: &str =
    "normal(mean, sd), lognormal(mu, sigma), gamma(shape, scale), beta(a, b) or uniform(a, b)";

/// A parameter's name picks its stream of numbers, so that no other parameter changes them.
pub(crate) fn draws(
    (name, distribution): (&str, &Expr),
    values: &Formulas,
    count: usize,
    seed: u64,
) -> Result<Vec<f64>> {
    let unknown = || distribution.span.invalid(format!("this is no distribution; write {KINDS}"));
    let Kind::Call(kind, arguments) = &distribution.kind else { return Err(unknown()) };
    let [first, second] = &arguments[..] else { return Err(unknown()) };
    let [a, b] =
        [values.constant(first)?, values.constant(second)?].map(|own| own.to_quantity().to_f64());

    let stream = name
        .bytes()
        .fold(seed, |stream, byte| stream.wrapping_mul(0x0100_0000_01b3) ^ u64::from(byte));
    let random = Xoshiro256PlusPlus::seed_from_u64(stream);
    let (drawn, need): (Option<Vec<f64>>, _) = match &*kind.text().to_lowercase() {
        "normal" => {
            (sample(Normal::new(a, b).ok().filter(|_| b >= 0.0), random, count), "sd is 0 or more")
        }
        "lognormal" => (
            sample(LogNormal::new(a, b).ok().filter(|_| b >= 0.0), random, count),
            "sigma is 0 or more",
        ),
        "gamma" => {
            (sample(Gamma::new(a, b).ok(), random, count), "the shape and the scale are above 0")
        }
        "beta" => (sample(Beta::new(a, b).ok(), random, count), "a and b are above 0"),
        "uniform" => (sample(Uniform::new_inclusive(a, b).ok(), random, count), "a is at most b"),
        _ => return Err(unknown()),
    };
    let drawn = drawn.filter(|drawn| drawn.iter().all(|value| value.is_finite()));
    drawn.ok_or_else(|| {
        distribution
            .span
            .invalid(format!("this has no values that a double holds; see that {need}"))
    })
}

fn sample(
    distribution: Option<impl Distribution<f64>>,
    random: Xoshiro256PlusPlus,
    count: usize,
) -> Option<Vec<f64>> {
    Some(distribution?.sample_iter(random).take(count).collect())
}

/// The mean, the standard deviation, and the 2.5% and 97.5% points of at least one figure. Their bounds
/// are those of the arithmetic, and say nothing of the sampling.
pub(crate) fn summary(figures: &[&Quantity]) -> [Quantity; 4] {
    let mut values: Vec<Wide> = figures.iter().filter_map(|figure| figure.to_wide()).collect();
    values.sort_unstable_by(|a, b| a.partial_cmp(b).expect("a wide float is a number"));
    let count = figures.len() as f64;
    let loosest =
        figures.iter().map(|figure| figure.to_rounded().error_bound()).fold(0.0, f64::max);
    let bound =
        if loosest < 0.5 { 2.0 * loosest + (count + 8.0) * UNIT_ROUNDOFF } else { f64::MAX };
    let point = |share: f64| {
        let place = share * (count - 1.0);
        let (Some(&below), Some(&above)) =
            (values.get(place as usize), values.get(place.ceil() as usize))
        else {
            return Quantity::INFINITE;
        };
        Quantity::within(
            below + (above - below) * place.fract(),
            (below.abs() + above.abs()) * bound,
        )
    };
    if values.len() < figures.len() {
        return [Quantity::INFINITE, Quantity::INFINITE, point(0.025), point(0.975)];
    }
    let mean = values.iter().copied().sum::<Wide>() * (1.0 / count);
    let root_mean_square = |centre: Wide| {
        let squares = values.iter().map(|&value| (value - centre) * (value - centre));
        (squares.sum::<Wide>() * (1.0 / (count - 1.0).max(1.0))).sqrt()
    };
    let radius = root_mean_square(Wide::ZERO) * bound;
    let deviation = if values[0] == values[values.len() - 1] {
        Wide::certain(false)
    } else {
        Quantity::within(root_mean_square(mean), radius * 2.0)
    };
    [Quantity::within(mean, radius), deviation, point(0.025), point(0.975)]
}
