//! Multilevel splitting, for walks that would never finish.
//!
//! Cut the walk into excursions from a home state. The expected time from home is the mean length
//! of an excursion over the chance that it ends in the target. That chance is a product, over the
//! distances to the target, of the share of walkers that get one step nearer before they fall
//! home. Those who do are copied to make the next stage's walkers.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::alias::Alias;
use super::limits::{FEWEST_IN_STAGE, MOST_IN_STAGE, MOST_SECOND_MOMENT, PILOT_STEPS, REPEATS};
use super::stages::{Repeat, Stages};
use super::{Course, Sample, stream};
use crate::error::Result;
use crate::host::Host;
use crate::number::Wide;

/// Streams that no repeat uses.
const HOME_STREAM: u64 = REPEATS;
const TRIAL_STREAM: u64 = REPEATS + 1;

/// A splitting estimate, and what is needed to judge it.
#[derive(Debug)]
pub(crate) struct Splitting {
    pub(crate) sample: Sample,
    /// Why there is no estimate, or why its standard error cannot be trusted.
    pub(crate) doubt: Option<&'static str>,
    /// The home state, by the course's number.
    pub(crate) home: usize,
    /// The mean steps or time of an excursion.
    pub(crate) excursion_length: Wide,
    /// The chance that an excursion gets 1, 2, ... steps nearer than home.
    pub(crate) progress_chances: Vec<Wide>,
}

/// `walks` are the walkers in each stage. Without it, as many as `budget` steps allow.
pub(crate) fn split(
    course: &Course,
    walks: Option<u64>,
    budget: u64,
    seed: u64,
    host: &Host,
) -> Result<Splitting> {
    let home = most_visited(course, seed);
    let stages = Stages::new(course, home);

    // A trial finds the cost of a walker. It is left out of the estimate, which it would bias.
    let trial =
        stages.repeat(FEWEST_IN_STAGE, 2 * budget / REPEATS, &mut stream(seed, TRIAL_STREAM));
    let affordable = (budget / REPEATS * FEWEST_IN_STAGE / trial.steps.max(1))
        .clamp(FEWEST_IN_STAGE, MOST_IN_STAGE);
    let walkers = walks.map_or(affordable, |walks| walks.div_ceil(REPEATS));
    let is_affordable =
        !trial.is_over_budget && trial.steps / FEWEST_IN_STAGE <= 2 * budget / REPEATS / walkers;

    let done = AtomicU64::new(0);
    let repeats = (0..if is_affordable { REPEATS } else { 0 }).into_par_iter().map(|index| {
        let repeat = stages.repeat(walkers, 4 * budget / REPEATS, &mut stream(seed, index));
        host.progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / REPEATS as f64);
        host.check_cancelled().map(|()| repeat)
    });
    let repeats: Vec<Repeat> = repeats.collect::<Result<_>>()?;
    let steps =
        PILOT_STEPS as u64 + trial.steps + repeats.iter().map(|repeat| repeat.steps).sum::<u64>();
    let mut result = Splitting {
        sample: Sample {
            walks: walkers * repeats.len() as u64,
            steps,
            mean: None,
            standard_error: None,
        },
        doubt: Some("the budget of steps ran out"),
        home,
        excursion_length: Wide::ZERO,
        progress_chances: Vec::new(),
    };
    if !repeats.is_empty() && repeats.iter().all(|repeat| !repeat.is_over_budget) {
        combine(&repeats, stages.distance as usize, &mut result);
    }
    Ok(result)
}

/// The state in which a pilot walk spends most of its second half. It restarts on arriving.
fn most_visited(course: &Course, seed: u64) -> usize {
    let table = Alias::to_target(course);
    let random = &mut stream(seed, HOME_STREAM);
    let mut visits = vec![0u32; course.target() + 1];
    let mut node = &table.nodes[course.target()];
    for step in 0..PILOT_STEPS {
        node = match node.level {
            0 => &table.nodes[course.draw_start(random)],
            _ => table.step(node, random),
        };
        visits[table.state_of(node)] += u32::from(step >= PILOT_STEPS / 2);
    }
    (0..course.target()).max_by_key(|&state| visits[state]).unwrap_or(0)
}

/// The estimate a + h · m / p from the repeats' means, with its error to first order.
fn combine(repeats: &[Repeat], distance: usize, result: &mut Splitting) {
    let count = repeats.len() as f64;
    let chance_at = |repeat: &Repeat, stage: usize| {
        repeat.progress_chances.get(stage).copied().unwrap_or(Wide::ZERO)
    };
    let mean =
        |figure: &dyn Fn(&Repeat) -> Wide| repeats.iter().map(figure).sum::<Wide>() * (1.0 / count);
    let escape_of = |repeat: &Repeat| chance_at(repeat, distance - 1);
    let escape = mean(&escape_of);
    if escape.is_zero() {
        result.doubt = Some("no walker got past one of the levels");
        return;
    }
    let (approach, homeward) = (mean(&|r| r.approach.0), mean(&|r| r.approach.1.into()));
    let length = mean(&|repeat| repeat.excursion_length);
    result.excursion_length = length;
    let from_home = length / escape;
    let deviation = |repeat: &Repeat| {
        let relative = repeat.excursion_length / length - escape_of(repeat) / escape;
        let (steps, share) = (repeat.approach.0, Wide::from(repeat.approach.1));
        steps - approach + from_home * (share - homeward + homeward * relative)
    };
    let variance = mean(&|repeat| deviation(repeat) * deviation(repeat)) * (1.0 / (count - 1.0));
    result.sample.mean = Some(approach + homeward * from_home);
    result.sample.standard_error = Some(variance.sqrt());
    result.progress_chances =
        (0..distance).map(|stage| mean(&|repeat| chance_at(repeat, stage))).collect();
    let second_moment = mean(&|repeat| escape_of(repeat) * escape_of(repeat)) / (escape * escape);
    result.doubt = (second_moment.to_f64() > MOST_SECOND_MOMENT)
        .then_some("the repeats scatter too widely to trust their error");
}
