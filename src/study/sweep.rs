//! The corridor's expected steps against its length, solved and simulated.

use super::simulation::Effort;
use super::{Estimate, Simulation, Verdict};
use crate::analysis::Question;
use crate::error::Result;
use crate::maze::{Corridor, Rule};
use crate::number::Quantity;
use crate::progress::Progress;

/// Up to this length every n is solved.
const EVERY: usize = 60;
/// The longest corridor that splitting can estimate in a sweep's share of time.
const LONGEST_SIMULATED: usize = 100;
/// The chance that a sweep of right answers has any point that disagrees.
const FALSE_ALARM_RATE: f64 = 1e-4;

/// One length of a [`Sweep`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweepPoint {
    /// The number of inlets.
    pub n: usize,
    /// The expected steps with left inlets under the original rule.
    pub expected_steps: Quantity,
    /// The factor by which each inlet since the previous point multiplied them.
    pub growth: Option<f64>,
    /// The simulation of that corridor, where one can finish.
    pub estimate: Option<Estimate>,
    /// The expected steps with right inlets.
    pub right_inlets: Quantity,
    /// The expected steps under OpenRCT2's rule.
    pub openrct2: Quantity,
}

/// Expected steps for corridors of growing length.
#[derive(Clone, Debug)]
pub struct Sweep {
    points: Vec<SweepPoint>,
}

impl Sweep {
    /// Solves lengths from 1 to `longest`, all of them up to 60 and a spread of them beyond.
    ///
    /// # Errors
    /// If `longest` is no valid length for a [`Corridor`].
    pub fn run(longest: usize, seed: u64, progress: Progress) -> Result<Self> {
        Corridor::new(longest)?;
        let lengths = lengths(longest);
        let is_simulated = |n: usize| n <= LONGEST_SIMULATED;
        let simulated = lengths.iter().filter(|&&n| is_simulated(n)).count();
        // A simulation takes about as long as solving this many more cells would.
        let cost = |n: usize| (n + if is_simulated(n) { 15_000 } else { 0 }) as f64;
        let (total, mut done) = (lengths.iter().map(|&n| cost(n)).sum::<f64>(), 0.0);

        let mut points: Vec<SweepPoint> = Vec::new();
        for n in lengths {
            let chain =
                |inlets: &str, rule| Ok(Corridor::with_inlets(n, inlets.parse()?)?.chain(rule));
            let steps = |inlets, rule| -> Result<Quantity> {
                Ok(Question::new(&chain(inlets, rule)?).solve()?.expected_steps().clone())
            };
            let mut simulation =
                Simulation::new().seed(seed.wrapping_mul(1000).wrapping_add(n as u64));
            simulation.false_alarm_rate = FALSE_ALARM_RATE / simulated as f64;
            let splitting_steps = 1.5e4 * (n * n) as f64;
            simulation.effort =
                Effort { most_walks: 1e4, fewest_walks: 400.0, direct_steps: 2e8, splitting_steps };
            let simulate = || simulation.run(&Question::new(&chain("left", Rule::Rct2)?), &|_| ());
            let expected_steps = steps("left", Rule::Rct2)?;
            let growth = points.last().map(|last| {
                10f64.powf(
                    (expected_steps.log10() - last.expected_steps.log10()) / (n - last.n) as f64,
                )
            });
            points.push(SweepPoint {
                n,
                expected_steps,
                growth,
                estimate: is_simulated(n).then(simulate).transpose()?,
                right_inlets: steps("right", Rule::Rct2)?,
                openrct2: steps("left", Rule::OpenRct2)?,
            });
            done += cost(n);
            progress(done / total);
        }
        Ok(Self { points })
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

    /// The most that the chance of disagreeing can be, over all points together, if the solver is right.
    pub fn false_alarm_rate(&self) -> f64 {
        FALSE_ALARM_RATE
    }
}

/// Every length at first, then round numbers further and further apart.
fn lengths(longest: usize) -> Vec<usize> {
    if longest <= EVERY {
        return (1..=longest).collect();
    }
    let early = (1..10).chain((10..50).step_by(5)).chain((50..100).step_by(10));
    let decades = std::iter::successors(Some(100), |decade| Some(decade * 10));
    let late = decades.flat_map(|decade| [decade, 2 * decade, 5 * decade]);
    early.chain(late).take_while(|&n| n < longest).chain([longest]).collect()
}
