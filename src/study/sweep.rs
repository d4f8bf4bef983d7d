//! The corridor's expected steps against its length, solved and simulated.

use std::ops::RangeInclusive;

use serde::Deserialize;

use super::{Estimate, Simulation};
use crate::analysis::Question;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::maze::{Corridor, Inlets, Rule, Stay};
use crate::message::Message;
use crate::number::{Quantity, round_numbers};
use crate::simulate::limits::{Effort, FALSE_ALARM_RATE};

/// In a range of up to this many lengths, every one is solved.
const EVERY: usize = 60;
/// The most cells of a corridor that splitting can estimate in a sweep's share of time.
const LONGEST_SIMULATED: usize = 100;
/// A simulation takes about as long as solving this many more cells would.
const CELLS_A_SIMULATION: usize = 15_000;

/// One length of a [`Sweep`].
#[derive(Clone, Debug)]
pub(crate) struct SweepPoint {
    /// The number of repeats of the inlets.
    pub(crate) n: usize,
    /// The expected steps, with the series' inlets and rule.
    pub(crate) expected_steps: Quantity,
    /// A new guest's mean stay.
    pub(crate) stay: Stay,
    /// The factor by which each repeat since the previous point multiplied them.
    pub(crate) growth: Option<f64>,
    /// The simulation of that corridor, where one can finish.
    pub(crate) estimate: Option<Estimate>,
    /// The expected steps with each lone inlet on the right.
    pub(crate) right_inlets: Quantity,
    /// The expected steps under OpenRCT2's rule.
    pub(crate) openrct2: Quantity,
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
pub(crate) struct Series {
    pub(crate) lengths: RangeInclusive<usize>,
    pub(crate) inlets: Inlets,
    pub(crate) rule: Rule,
    pub(crate) is_exact: bool,
    /// Without one nothing is simulated.
    pub(crate) seed: Option<u64>,
}

/// Expected steps for corridors of growing length.
pub(crate) struct Sweep {
    points: Vec<SweepPoint>,
    pub(crate) series: Series,
}

impl Sweep {
    pub(crate) fn new(series: Series, host: &Host) -> Result<Self> {
        let lengths = series.spread()?;
        let simulated = lengths.iter().filter_map(|&n| series.seed_for(n)).count();
        let false_alarm_rate = FALSE_ALARM_RATE / simulated as f64;
        let total: f64 = lengths.iter().map(|&n| series.cost(n)).sum();
        let mut done = 0.0;
        let mut points = Vec::new();
        for n in lengths {
            let part = host.part(done / total, (done + series.cost(n)) / total);
            points.push(series.point(n, points.last(), false_alarm_rate, &part)?);
            done += series.cost(n);
            host.progress(done / total);
        }
        Ok(Self { points, series })
    }

    /// By ascending length.
    pub(crate) fn points(&self) -> &[SweepPoint] {
        &self.points
    }
}

impl Series {
    fn cells(&self, n: usize) -> usize {
        n * self.inlets.0.len()
    }

    /// `None` if this length is not simulated.
    fn seed_for(&self, n: usize) -> Option<u64> {
        let seed = self.seed.filter(|_| self.cells(n) <= LONGEST_SIMULATED)?;
        Some(seed.wrapping_mul(1000).wrapping_add(n as u64))
    }

    fn cost(&self, n: usize) -> f64 {
        (self.cells(n) + self.seed_for(n).map_or(0, |_| CELLS_A_SIMULATION)) as f64
    }

    fn point(
        &self,
        n: usize,
        last: Option<&SweepPoint>,
        false_alarm_rate: f64,
        host: &Host,
    ) -> Result<SweepPoint> {
        let own = Corridor::with_inlets(n, self.inlets.clone())?;
        let right = Corridor::with_inlets(n, self.inlets.on_the_right())?;
        let (expected_steps, stay) = own.steps_and_stay(self.rule, self.is_exact, host)?;
        let (openrct2, openrct2_stay) = own.steps_and_stay(Rule::OpenRct2, self.is_exact, host)?;
        let (right_inlets, right_stay) = right.steps_and_stay(self.rule, self.is_exact, host)?;
        let other_stays = [openrct2_stay, right_stay];
        let growth = last.map(|last| {
            10f64.powf((expected_steps.log10() - last.expected_steps.log10()) / (n - last.n) as f64)
        });
        let estimate = self.seed_for(n).map(|seed| {
            let mut simulation = Simulation::new().seed(seed);
            simulation.false_alarm_rate = false_alarm_rate;
            simulation.effort = Effort::in_a_sweep(self.cells(n));
            simulation.run(&Question::new(&own.chain(self.rule)).on(host), |_| ())
        });
        let estimate = estimate.transpose()?;
        Ok(SweepPoint {
            n,
            expected_steps,
            stay,
            growth,
            estimate,
            right_inlets,
            openrct2,
            other_stays,
        })
    }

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
            let step = round_numbers().find(|step| step * 25 >= longest - shortest).unwrap_or(1);
            (shortest.next_multiple_of(step)..longest).step_by(step).collect()
        } else {
            let early = (1..10).chain((10..50).step_by(5)).chain((50..100).step_by(10));
            let late = round_numbers().skip_while(|&n| n < 100).take_while(|&n| n < longest);
            early.chain(late).collect()
        };
        let between = round.into_iter().filter(|&n| shortest < n && n < longest);
        let mut lengths: Vec<_> = [shortest].into_iter().chain(between).chain([longest]).collect();
        lengths.dedup();
        Ok(lengths)
    }
}
