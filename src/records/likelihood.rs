//! The likelihood of states that were seen at intervals (Kalbfleisch and Lawless, 1985), with its slopes.
//!
//! With R = I + Q/Λ, exp(Qt) is the mean of Rᵏ over a Poisson k of mean Λt. So a pair costs one short
//! sum without subtraction, and one pass back through the powers gives the slopes by all rates.

use nalgebra::DMatrix;

use crate::parallel;

/// The most jumps that the fastest state may be expected to make in the longest interval.
pub(super) const MOST_JUMPS: f64 = 1200.0;
/// Beyond this, e⁻ˣ is kept within the doubles by a factor that is taken out again.
const LARGEST_EXPONENT: f64 = 600.0;
/// Fewer intervals are not worth another thread.
const LEAST_TO_SHARE: usize = 5000;

/// The intervals that began in one state and ended in another.
#[derive(Clone)]
pub(super) struct Cell {
    pub(super) from: usize,
    pub(super) to: usize,
    /// They ended at the very instant of entering it.
    pub(super) is_exact: bool,
    /// Each length, ascending, with how often it was seen.
    pub(super) intervals: Vec<(f64, f64)>,
}

pub(super) struct Likelihood {
    pub(super) states: usize,
    pub(super) cells: Vec<Cell>,
}

/// At some rates. The slope of the logarithm by a rate's logarithm is its jumps less the rate times its
/// source's stay.
pub(super) struct Point {
    pub(super) log: f64,
    /// What is expected, given the observations: the jumps between two states, and the time in each.
    pub(super) jumps: DMatrix<f64>,
    pub(super) stays: Vec<f64>,
}

impl Likelihood {
    pub(super) fn size(&self) -> usize {
        self.cells.iter().map(|cell| cell.intervals.len()).sum()
    }

    pub(super) fn longest(&self) -> f64 {
        self.cells
            .iter()
            .filter_map(|cell| cell.intervals.last())
            .fold(0.0, |most, own| own.0.max(most))
    }

    /// `rates` has no diagonal. There is none if they are too fast, or make an observation impossible.
    pub(super) fn at(&self, rates: &DMatrix<f64>) -> Option<Point> {
        let totals = rates.column_sum();
        let pace = totals.max() * 1.01;
        let terms = self.terms(Some(pace * self.longest()).filter(|&jumps| jumps <= MOST_JUMPS)?);
        let mut step = rates / pace;
        step.set_diagonal(&totals.map(|total| 1.0 - total / pace));
        let identity = DMatrix::identity(self.states, self.states);
        let powers: Vec<_> = std::iter::successors(Some(identity), |power| Some(power * &step))
            .take(terms)
            .collect();

        let of_cell = |cell: &Cell| {
            let entry = |power: &DMatrix<f64>| match cell.is_exact {
                true => power.row(cell.from).tr_dot(&rates.column(cell.to)),
                false => power[(cell.from, cell.to)],
            };
            self.sum(cell, &powers.iter().map(entry).collect::<Vec<_>>(), pace)
        };
        let sums: Vec<_> = match self.size() < LEAST_TO_SHARE {
            true => self.cells.iter().map(of_cell).collect(),
            false => parallel::map(&self.cells, of_cell),
        };

        // The slopes by the k-th power, by R, and by the rates of exactly dated entries.
        let [mut by_power, mut by_step, mut by_entry] =
            [(); 3].map(|()| DMatrix::<f64>::zeros(self.states, self.states));
        for k in (0..terms).rev() {
            for (&Cell { from, to, is_exact, .. }, (_, slopes)) in self.cells.iter().zip(&sums) {
                if !is_exact {
                    by_power[(from, to)] += slopes[k];
                    continue;
                }
                for last in 0..self.states {
                    by_power[(from, last)] += slopes[k] * rates[(last, to)];
                    by_entry[(last, to)] += slopes[k] * powers[k][(from, last)];
                }
            }
            if k > 0 {
                by_step += powers[k - 1].tr_mul(&by_power);
                by_power *= step.transpose();
            }
        }
        let log: f64 = sums.iter().map(|(log, _)| log).sum();
        let stays = by_step.diagonal().iter().map(|slope| slope / pace).collect();
        let jumps = rates.component_mul(&(by_step / pace + by_entry));
        (log.is_finite() && jumps.sum().is_finite()).then_some(Point { log, jumps, stays })
    }

    /// Enough for the Poisson tail to vanish, even beside a path through every state.
    fn terms(&self, jumps: f64) -> usize {
        (jumps + 8.0 * jumps.sqrt()) as usize + 10 + self.states
    }

    /// A cell's logarithm, and its slope by the cell's entry in each power.
    fn sum(&self, cell: &Cell, entries: &[f64], pace: f64) -> (f64, Vec<f64>) {
        let inverses: Vec<_> = (1..=entries.len()).map(|k| 1.0 / k as f64).collect();
        let (mut log, mut slopes, mut weights) = (0.0, vec![0.0; entries.len()], Vec::new());
        for &(length, count) in &cell.intervals {
            let jumps = pace * length;
            let shift = (jumps - LARGEST_EXPONENT).max(0.0);
            let (mut weight, mut chance) = (libm::exp(shift - jumps), 0.0);
            weights.clear();
            weights.extend(entries.iter().zip(&inverses).take(self.terms(jumps)).map(
                |(entry, inverse)| {
                    let own = weight;
                    chance += own * entry;
                    weight *= jumps * inverse;
                    own
                },
            ));
            log += count * (libm::log(chance) - shift);
            let share = count / chance;
            slopes.iter_mut().zip(&weights).for_each(|(slope, weight)| *slope += share * weight);
        }
        (log, slopes)
    }

    /// The same with lengths that differ by less than this share as their mean, which changes the
    /// likelihood by about the share's square.
    pub(super) fn coarse(&self, share: f64) -> Self {
        let bin = |length: f64| (libm::log(length) / share).floor();
        let merged = |near: &[(f64, f64)]| {
            let count: f64 = near.iter().map(|(_, count)| count).sum();
            (near.iter().map(|(length, count)| length * count).sum::<f64>() / count, count)
        };
        let cells = parallel::map(&self.cells, |cell| Cell {
            intervals: cell
                .intervals
                .chunk_by(|one, next| bin(one.0) == bin(next.0))
                .map(merged)
                .collect(),
            ..*cell
        });
        Self { states: self.states, cells }
    }
}
