//! The cohorts of many draws, stepped side by side in doubles. Each array has a column for each draw.

use ndarray::{Array2, ArrayViewMut1};

use crate::language::syntax::Arithmetic;
use crate::language::{Double, Quick};
use crate::number::{Quantity, Real, UNIT_ROUNDOFF, Wide};
use crate::solve::Entry;

/// The loosest bound that a total may have, and by how much a row without a rest may miss 1.
const LOOSEST: f64 = 1e-9;
const MOST_MISSED: f64 = 1e-13;

pub(super) struct Cohorts {
    /// By their sources, with each rest last.
    pub(super) moves: Vec<Move>,
    pub(super) formulas: Vec<Quick>,
    pub(super) chances_change: bool,
    /// The states in which a walk stays.
    pub(super) resting: Vec<usize>,
    pub(super) start: Vec<f64>,
    pub(super) horizon: usize,
    pub(super) columns: Vec<Column>,
}

pub(super) struct Move {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) chance: Chance,
}

pub(super) enum Chance {
    Fixed(Double),
    Formula(usize),
    Rest,
}

/// A reward, and what each time counts for in it.
pub(super) struct Column {
    pub(super) fixed: Vec<Double>,
    pub(super) formulas: Vec<(Quick, Vec<usize>)>,
    pub(super) changes: bool,
    pub(super) weights: Vec<f64>,
}

/// Σ visits · reward, the same with the rewards' sizes, and with their radii.
#[derive(Clone, Copy, Default)]
struct Sums {
    total: f64,
    size: f64,
    radius: f64,
    has_a_reward: bool,
}

impl Cohorts {
    /// For each draw of the inputs, the total of each column if it can vouch for that.
    pub(super) fn totals(&self, draws: &[Vec<f64>]) -> Vec<Option<Quantity>> {
        let shape = (self.start.len(), draws.len());
        let mut now = Array2::from_shape_fn(shape, |(state, _)| self.start[state]);
        let mut chances = Array2::zeros((self.moves.len(), draws.len()));
        // The weighted visits that each column has not yet been paid for.
        let mut visits = vec![Array2::zeros(shape); self.columns.len()];
        let mut sums = Array2::default((draws.len(), self.columns.len()));
        // A chance has the roundings of its own sum, a weight those of its discount, and a total those of its terms.
        let roundings_a_step = (self.moves.len() + 2 * shape.0 + 8) as f64 * UNIT_ROUNDOFF;
        let mut errors = vec![4.0 * roundings_a_step; draws.len()];
        for step in 0..=self.horizon {
            for (place, (column, visits)) in self.columns.iter().zip(&mut visits).enumerate() {
                f64::add_multiple(entries(visits), column.weights[step], entries(&mut now));
                if column.changes || step == self.horizon {
                    column.pay(draws, step, visits, sums.column_mut(place));
                }
            }
            if step == self.horizon {
                break;
            } else if step == 0 || self.chances_change {
                let steps = if self.chances_change { 1.0 } else { self.horizon as f64 };
                for (draw, inputs) in draws.iter().enumerate() {
                    let error = self.evaluate(inputs, step, chances.column_mut(draw));
                    errors[draw] += steps * (error.unwrap_or(f64::INFINITY) + roundings_a_step);
                }
            }
            now = self.step(entries(&mut now), entries(&mut chances), shape);
        }
        sums.indexed_iter().map(|((draw, _), sums)| sums.total(errors[draw])).collect()
    }

    fn step(&self, now: &[f64], chances: &[f64], shape: (usize, usize)) -> Array2<f64> {
        let row = |state: usize| state * shape.1..(state + 1) * shape.1;
        let mut later = Array2::zeros(shape);
        let next = entries(&mut later);
        self.resting.iter().for_each(|&state| next[row(state)].copy_from_slice(&now[row(state)]));
        for (own, chances) in self.moves.iter().zip(chances.chunks(shape.1)) {
            let terms = now[row(own.from)].iter().zip(chances);
            next[row(own.to)].iter_mut().zip(terms).for_each(|(next, (now, p))| *next += now * p);
        }
        later
    }

    /// Fills in one draw's chance of each move, and gives their relative error.
    fn evaluate(
        &self,
        inputs: &[f64],
        step: usize,
        mut chances: ArrayViewMut1<f64>,
    ) -> Option<f64> {
        let one = Double::near(1.0);
        let (mut error, mut rescaling) = (0.0f64, 0.0f64);
        let mut places = chances.iter_mut();
        for row in self.moves.chunk_by(|one, next| one.from == next.from) {
            let is_resting = self.resting.binary_search(&row[0].from).is_ok();
            let mut sum = Double::default();
            for (own, place) in row.iter().zip(&mut places) {
                let chance = match own.chance {
                    Chance::Fixed(chance) => chance,
                    Chance::Formula(formula) => self.formulas[formula].value(inputs, step),
                    Chance::Rest => one.apply(Arithmetic::Minus, sum),
                };
                if !chance.is_zero() {
                    let is_sound = chance.radius < chance.middle * LOOSEST && chance.middle <= 1.0;
                    error = error.max(is_sound.then(|| chance.radius / chance.middle)?);
                }
                *place = if is_resting { 0.0 } else { chance.middle };
                sum = sum.apply(Arithmetic::Plus, chance);
            }
            // The plain way rescales a row without a rest.
            if !matches!(row[row.len() - 1].chance, Chance::Rest) {
                let missed = (sum.middle - 1.0).abs() + sum.radius;
                rescaling = rescaling.max((missed <= MOST_MISSED).then_some(missed)?);
            }
        }
        Some(error + rescaling)
    }
}

fn entries(array: &mut Array2<f64>) -> &mut [f64] {
    array.as_slice_mut().expect("standard layout")
}

impl Column {
    /// Adds what the `visits` earn at this step's rewards to each draw's sums, and clears them.
    fn pay(
        &self,
        draws: &[Vec<f64>],
        step: usize,
        visits: &mut Array2<f64>,
        sums: ArrayViewMut1<Sums>,
    ) {
        let mut rewards = Vec::new();
        for ((inputs, visits), sums) in draws.iter().zip(visits.columns()).zip(sums) {
            rewards.clone_from(&self.fixed);
            for (formula, states) in &self.formulas {
                let value = formula.value(inputs, step);
                for &state in states {
                    rewards[state] = rewards[state].apply(Arithmetic::Plus, value);
                }
            }
            visits.iter().zip(&rewards).for_each(|(&visits, &reward)| sums.add(visits, reward));
        }
        visits.fill(0.0);
    }
}

impl Sums {
    fn add(&mut self, visits: f64, reward: Double) {
        self.total += visits * reward.middle;
        self.size += visits * reward.middle.abs();
        self.radius += visits * reward.radius;
        self.has_a_reward |= !reward.is_zero();
    }

    /// For visits within this relative `error`. No reward is past 1e100, so what underflows is nothing
    /// beside 1e-150.
    fn total(&self, error: f64) -> Option<Quantity> {
        let radius = 1.01 * (self.radius + self.size * error);
        let is_sound = self.total.abs() > 1e-150 && radius < self.total.abs() * LOOSEST;
        match self.has_a_reward {
            _ if error >= LOOSEST => None,
            true => is_sound.then(|| Quantity::within(self.total.into(), radius.into())),
            false => Some(Wide::certain(false)),
        }
    }
}
