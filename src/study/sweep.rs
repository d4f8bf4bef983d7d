//! The corridor's expected steps against its length, solved and simulated.

use std::ops::RangeInclusive;

use serde::Deserialize;

use super::simulation::Effort;
use super::{Estimate, Simulation, Verdict};
use crate::analysis::Question;
use crate::error::{Error, Result};
use crate::host::{Host, Progress};
use crate::maze::{Clock, Corridor, Inlets, Rule, Stay};
use crate::message::Message;
use crate::number::Quantity;

/// In a range of up to this many lengths, every one is solved.
const EVERY: usize = 60;
/// The most cells of a corridor that splitting can estimate in a sweep's share of time.
const LONGEST_SIMULATED: usize = 100;
/// The chance that a sweep of right answers has any point that disagrees.
const FALSE_ALARM_RATE: f64 = 1e-4;

/// One length of a [`Sweep`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweepPoint {
    /// The number of repeats of the inlets.
    pub n: usize,
    /// The expected steps. Unless chosen otherwise, the inlets are left and the rule the original.
    pub expected_steps: Quantity,
    /// A new guest's mean stay.
    pub stay: Stay,
    /// The factor by which each repeat since the previous point multiplied them.
    pub growth: Option<f64>,
    /// The simulation of that corridor, where one can finish.
    pub estimate: Option<Estimate>,
    /// The expected steps with each lone inlet on the right.
    pub right_inlets: Quantity,
    /// The expected steps under OpenRCT2's rule.
    pub openrct2: Quantity,
    /// The mean stays under OpenRCT2's rule, and with inlets on the right.
    #[cfg_attr(not(feature = "plot"), allow(dead_code, reason = "only the chart shows them"))]
    pub(crate) other_stays: [Stay; 2],
}

/// What a sweep's chart measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Unit {
    /// The expected steps.
    #[default]
    Steps,
    /// The mean stay in real time.
    Time,
    /// The mean stay in the game's years.
    GameTime,
}

/// Which corridors to sweep, and how.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub(crate) lengths: RangeInclusive<usize>,
    pub(crate) inlets: Inlets,
    pub(crate) rule: Rule,
    pub(crate) is_exact: bool,
    /// Without one nothing is simulated.
    pub(crate) seed: Option<u64>,
}

/// Expected steps for corridors of growing length.
#[derive(Clone, Debug)]
pub struct Sweep {
    points: Vec<SweepPoint>,
    #[cfg_attr(not(feature = "plot"), allow(dead_code, reason = "only the chart shows it"))]
    pub(crate) series: Series,
}

impl Sweep {
    /// Solves lengths from 1 to `longest`, all of them up to 60 and a spread of them beyond.
    ///
    /// # Errors
    /// If `longest` is no valid length for a [`Corridor`].
    pub fn run(longest: usize, seed: u64, progress: Progress) -> Result<Self> {
        let (inlets, rule) = Default::default();
        let series =
            Series { lengths: 1..=longest, inlets, rule, is_exact: false, seed: Some(seed) };
        Self::of(series, &Host::disk(), progress)
    }

    pub(crate) fn of(series: Series, host: &Host, progress: Progress) -> Result<Self> {
        let lengths = series.spread()?;
        let cells = |n: usize| n * series.inlets.0.len();
        let seed = |n: usize| series.seed.filter(|_| cells(n) <= LONGEST_SIMULATED);
        let simulated = lengths.iter().filter_map(|&n| seed(n)).count();
        // A simulation takes about as long as solving this many more cells would.
        let cost = |n: usize| (cells(n) + seed(n).map_or(0, |_| 15_000)) as f64;
        let (total, mut done) = (lengths.iter().map(|&n| cost(n)).sum::<f64>(), 0.0);

        let mut points: Vec<SweepPoint> = Vec::new();
        for n in lengths {
            let chain = |inlets, rule| Ok(Corridor::with_inlets(n, inlets)?.chain(rule));
            let solve = |inlets, rule| -> Result<(Quantity, Stay)> {
                let chain = chain(inlets, rule)?;
                let question = Question::new(&chain).on(host);
                Clock::default().steps_and_stay(&if series.is_exact {
                    question.exact()
                } else {
                    question
                })
            };
            let simulate = |seed: u64| {
                let mut simulation =
                    Simulation::new().seed(seed.wrapping_mul(1000).wrapping_add(n as u64));
                simulation.false_alarm_rate = FALSE_ALARM_RATE / simulated as f64;
                let splitting_steps = 1.5e4 * cells(n).pow(2) as f64;
                simulation.effort = Effort {
                    most_walks: 1e4,
                    fewest_walks: 400.0,
                    direct_steps: 2e8,
                    splitting_steps,
                };
                simulation.run(
                    &Question::new(&chain(series.inlets.clone(), series.rule)?).on(host),
                    &|_| (),
                )
            };
            let (expected_steps, stay) = solve(series.inlets.clone(), series.rule)?;
            let (openrct2, openrct2_stay) = solve(series.inlets.clone(), Rule::OpenRct2)?;
            let (right_inlets, right_stay) = solve(series.inlets.on_the_right(), series.rule)?;
            let growth = points.last().map(|last| {
                10f64.powf(
                    (expected_steps.log10() - last.expected_steps.log10()) / (n - last.n) as f64,
                )
            });
            let (estimate, other_stays) =
                (seed(n).map(simulate).transpose()?, [openrct2_stay, right_stay]);
            points.push(SweepPoint {
                n,
                expected_steps,
                stay,
                growth,
                estimate,
                right_inlets,
                openrct2,
                other_stays,
            });
            done += cost(n);
            progress(done / total);
        }
        Ok(Self { points, series })
    }

    /// The lengths that were solved, ascending.
    pub fn points(&self) -> &[SweepPoint] {
        &self.points
    }

    /// Whether no simulated point disagrees with the solver.
    pub fn agrees(&self) -> bool {
        let mut estimates = self.points.iter().filter_map(|point| point.estimate.as_ref());
        estimates.all(|estimate| estimate.verdict != Verdict::Disagrees)
    }

    /// The most that the chance of disagreeing can be, over all points together, if the solver is
    /// right.
    pub fn false_alarm_rate(&self) -> f64 {
        FALSE_ALARM_RATE
    }
}

impl Series {
    /// Every length of a short range. Of a longer one, its ends and round numbers between them.
    fn spread(&self) -> Result<Vec<usize>> {
        let (shortest, longest) = (*self.lengths.start(), *self.lengths.end());
        [longest, shortest]
            .iter()
            .try_for_each(|&n| Corridor::with_inlets(n, self.inlets.clone()).map(drop))?;
        if shortest > longest {
            let fault =
                Message::of("{min}").and(format!(" {shortest} is more than ")).then("{max}");
            return Err(Error::invalid(fault.and(format!(" {longest}; swap them"))));
        }
        let round: Vec<usize> = if longest - shortest < EVERY {
            self.lengths.clone().collect()
        } else if longest <= 10 * shortest {
            let mut steps =
                (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
            let step = steps.find(|step| step * 25 >= longest - shortest).unwrap_or(1);
            (shortest.next_multiple_of(step)..longest).step_by(step).collect()
        } else {
            let early = (1..10).chain((10..50).step_by(5)).chain((50..100).step_by(10));
            let late = (2..8).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
            early.chain(late).collect()
        };
        let between = round.into_iter().filter(|&n| shortest < n && n < longest);
        let mut lengths: Vec<_> = [shortest].into_iter().chain(between).chain([longest]).collect();
        lengths.dedup();
        Ok(lengths)
    }
}
