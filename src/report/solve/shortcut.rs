//! A cohort study in doubles, for the many draws of a sweep. It gives way to the plain `solve` for
//! any draw that it cannot vouch for.

use super::earned::{Convention, Earned};
use super::{Findings, Solve};
use crate::format::{Cell, Template};
use crate::language::syntax::Arithmetic;
use crate::language::{Double, Formulas, Quick};
use crate::number::{Quantity, Real, UNIT_ROUNDOFF, Wide};
use crate::report::rewards::Columns;
use crate::report::run::Run;
use crate::report::what_if::Parametric;

/// The loosest bound that a total may have, and by how much a row without a rest may miss 1.
const LOOSEST: f64 = 1e-9;
const MOST_MISSED: f64 = 1e-13;
const MOST_STEPS: usize = 20_000;

pub(in crate::report) struct Shortcut {
    /// By their sources, with each rest last.
    moves: Vec<Move>,
    formulas: Vec<Quick>,
    chances_change: bool,
    /// The states in which a walk stays.
    resting: Vec<usize>,
    start: Vec<f64>,
    horizon: usize,
    columns: Vec<Column>,
    names: Columns,
    convention: Convention,
}

struct Move {
    from: usize,
    to: usize,
    chance: Chance,
}

enum Chance {
    Fixed(Double),
    Formula(usize),
    Rest,
}

/// A reward, and what each time counts for in it.
struct Column {
    fixed: Vec<Double>,
    formulas: Vec<(Quick, Vec<usize>)>,
    changes: bool,
    weights: Vec<f64>,
}

/// Σ weight · chance · reward, the same with the rewards' sizes, and with their radii.
#[derive(Clone, Copy, Default)]
struct Sums {
    total: f64,
    size: f64,
    radius: f64,
}

impl Solve {
    /// For a table with formulas, and nothing but rewards of states over a horizon. The `inputs` are the
    /// parameters that are drawn.
    pub(in crate::report) fn shortcut(&self, run: &mut Run, inputs: &[&str]) -> Option<Shortcut> {
        let is_plain = !self.exact
            && self.best.is_none()
            && self.model.follow.is_none()
            && self.model.drop.is_empty()
            && self.horizon.is_some();
        let Some(Parametric::Template(template)) = run.what_if.model.clone().filter(|_| is_plain)
        else {
            return None;
        };
        run.what_if.may_change = true;
        let subject = self.model.load(run).ok()?;
        let walker = self.walk.walker(run, &self.model, subject).ok()?;
        let queries = self.queries(run, &walker, None).ok().filter(|own| !own.times.are_asked())?;
        let (walk, rewards) = (queries.question.walk().ok()?, queries.rewards?);
        let stops = walk.stopping_states();
        let convention = rewards.convention?;
        let accountings = convention.accountings();
        let horizon = accountings[0].steps().ok().filter(|&steps| steps <= MOST_STEPS)?;
        if template.whole() != Some(1) || template.options.substochastic || walk.chain.has_rates {
            return None;
        }

        let values =
            Formulas::with_inputs(run.what_if.definitions(), &run.what_if.parameters, inputs)
                .ok()?;
        let compiled = template.formulas.iter().map(|formula| values.compile(formula).ok());
        let compiled = compiled.collect::<Option<Vec<_>>>()?;
        let mut columns = Vec::new();
        for (reward, accounting) in
            rewards.columns.templates(&rewards.rewards).iter().zip(accountings)
        {
            let earners = || reward.formulas.iter().map(|(_, earners)| earners);
            if reward.pays_moves() {
                return None;
            }
            let mut fixed = vec![Double::default(); stops.len()];
            for (state, value) in reward.fixed.per_state.iter().filter(|(state, _)| !stops[*state])
            {
                fixed[*state] =
                    fixed[*state].apply(Arithmetic::Plus, Double::of(&value.to_fraction().into()));
            }
            let compiled = reward.compile(&values).ok()?;
            let formulas = compiled.iter().zip(earners()).map(|(formula, earners)| {
                let states = earners
                    .per_state
                    .iter()
                    .map(|(state, _)| *state)
                    .filter(|&state| !stops[state]);
                Some((values.quick(formula, horizon)?, states.collect()))
            });
            let factor = accounting.factor().to_wide().to_f64();
            let weights = (0..=horizon).scan(1.0, |discount, step| {
                let [of_states, _] = accounting.weights(step, horizon);
                Some(of_states.to_wide().to_f64() * std::mem::replace(discount, *discount * factor))
            });
            columns.push(Column {
                fixed,
                formulas: formulas.collect::<Option<_>>()?,
                changes: compiled.iter().any(|formula| formula.changes_with_time),
                weights: weights.collect(),
            });
        }
        let moves = moves(&template);
        let mut start = vec![0.0; stops.len()];
        walk.start_chances::<Wide>().for_each(|(state, chance)| start[state] = chance.to_f64());
        let has_moves = |state: usize| moves.binary_search_by_key(&state, |own| own.from).is_ok();
        Some(Shortcut {
            resting: (0..stops.len()).filter(|&state| stops[state] || !has_moves(state)).collect(),
            moves,
            formulas: compiled
                .iter()
                .map(|formula| values.quick(formula, horizon))
                .collect::<Option<_>>()?,
            chances_change: compiled.iter().any(|formula| formula.changes_with_time),
            start,
            horizon,
            columns,
            names: rewards.columns,
            convention,
        })
    }
}

fn moves(template: &Template) -> Vec<Move> {
    let moves = template.entries.iter().map(|entry| {
        let chance = match &entry.cell {
            Cell::Fixed(number) => Chance::Fixed(Double::of(&number.to_fraction().into())),
            Cell::Formula(formula) => Chance::Formula(*formula),
            Cell::Rest => Chance::Rest,
        };
        let (from, to) = template.ends(entry);
        Move { from, to, chance }
    });
    let mut moves: Vec<_> = moves.collect();
    moves.sort_by_key(|own| (own.from, matches!(own.chance, Chance::Rest)));
    moves
}

impl Shortcut {
    pub(in crate::report) fn find(&self, inputs: &[f64]) -> Option<Findings> {
        let (mut now, mut next) = (self.start.clone(), self.start.clone());
        let mut steps = Vec::with_capacity(self.moves.len() + self.resting.len());
        let mut rewards = vec![Vec::new(); self.columns.len()];
        let mut sums = vec![Sums::default(); self.columns.len()];
        // A chance has those of its own sum, a weight those of its discount, and a total those of its terms.
        let roundings_a_step = (self.moves.len() + 2 * now.len() + 8) as f64 * UNIT_ROUNDOFF;
        let (mut error, mut error_a_step) = (4.0 * roundings_a_step, 0.0);
        for step in 0..=self.horizon {
            for ((column, rewards), sums) in self.columns.iter().zip(&mut rewards).zip(&mut sums) {
                if step == 0 || column.changes {
                    column.evaluate(inputs, step, rewards);
                }
                sums.add(column.weights[step], &now, rewards);
            }
            if step == self.horizon {
                break;
            } else if step == 0 || self.chances_change {
                error_a_step = self.evaluate(inputs, step, &mut steps)? + roundings_a_step;
            }
            next.fill(0.0);
            steps.iter().for_each(|&(from, to, chance)| next[to] += chance * now[from]);
            std::mem::swap(&mut now, &mut next);
            error += error_a_step;
        }
        let totals =
            sums.iter().zip(&self.columns).zip(&rewards).map(|((sums, column), rewards)| {
                let earns_nothing =
                    !column.changes && rewards.iter().all(|reward| reward.is_zero());
                if earns_nothing { Some(Wide::certain(false)) } else { sums.total(error) }
            });
        let earned = Earned::of(
            &self.names,
            totals.collect::<Option<Vec<_>>>()?.into_iter().map(Some).collect(),
            Some(self.convention.clone()),
        );
        Some(Findings { earned, ..Findings::default() })
    }

    /// Lists the moves of a step with their chances, and gives the relative error of those.
    fn evaluate(
        &self,
        inputs: &[f64],
        step: usize,
        steps: &mut Vec<(usize, usize, f64)>,
    ) -> Option<f64> {
        let one = Double::near(1.0);
        let (mut error, mut rescaling) = (0.0f64, 0.0f64);
        steps.clear();
        for row in self.moves.chunk_by(|one, next| one.from == next.from) {
            let mut sum = Double::default();
            for Move { from, to, chance } in row {
                let chance = match chance {
                    Chance::Fixed(chance) => *chance,
                    Chance::Formula(formula) => self.formulas[*formula].value(inputs, step),
                    Chance::Rest => one.apply(Arithmetic::Minus, sum),
                };
                if !chance.is_zero() {
                    let is_sound = chance.radius < chance.middle * LOOSEST && chance.middle <= 1.0;
                    error = error.max(is_sound.then(|| chance.radius / chance.middle)?);
                    steps.extend(self.resting.binary_search(from).is_err().then_some((
                        *from,
                        *to,
                        chance.middle,
                    )));
                }
                sum = sum.apply(Arithmetic::Plus, chance);
            }
            // The plain way rescales a row without a rest.
            if !matches!(row[row.len() - 1].chance, Chance::Rest) {
                let missed = (sum.middle - 1.0).abs() + sum.radius;
                rescaling = rescaling.max((missed <= MOST_MISSED).then_some(missed)?);
            }
        }
        steps.extend(self.resting.iter().map(|&state| (state, state, 1.0)));
        Some(error + rescaling)
    }
}

impl Column {
    fn evaluate(&self, inputs: &[f64], step: usize, rewards: &mut Vec<Double>) {
        rewards.clone_from(&self.fixed);
        for (formula, states) in &self.formulas {
            let value = formula.value(inputs, step);
            states
                .iter()
                .for_each(|&state| rewards[state] = rewards[state].apply(Arithmetic::Plus, value));
        }
    }
}

impl Sums {
    fn add(&mut self, weight: f64, chances: &[f64], rewards: &[Double]) {
        for (chance, reward) in chances.iter().zip(rewards) {
            let share = weight * chance;
            self.total += share * reward.middle;
            self.size += share * reward.middle.abs();
            self.radius += share * reward.radius;
        }
    }

    /// For chances and weights within this relative `error`. What underflows is nothing beside 1e-150.
    fn total(&self, error: f64) -> Option<Quantity> {
        let radius = 1.01 * (self.radius + self.size * error);
        let is_sound =
            self.total.abs() > 1e-150 && radius < self.total.abs() * LOOSEST && error < LOOSEST;
        is_sound.then(|| Quantity::within(self.total.into(), radius.into()))
    }
}
