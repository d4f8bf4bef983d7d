//! A request as [cohorts](super::cohorts) in doubles, for the many draws of a sweep. It gives way to the
//! plain `solve` for any draw that it cannot vouch for.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::cohorts::{Chance, Cohorts, Column, Move};
use super::earned::{Convention, Earned};
use super::{Findings, Solve};
use crate::format::{Cell, Template};
use crate::host::Host;
use crate::language::syntax::Arithmetic;
use crate::language::{Double, Formulas};
use crate::number::{Quantity, Real, Wide};
use crate::parallel;
use crate::report::figure::Figure;
use crate::report::rewards::Columns;
use crate::report::run::Run;
use crate::report::what_if::Parametric;

const MOST_STEPS: usize = 20_000;
/// The draws that are stepped side by side.
const AT_ONCE: usize = 64;

pub(in crate::report) struct Shortcut {
    cohorts: Cohorts,
    names: Columns,
    convention: Convention,
}

/// What a shortcut has found.
pub(in crate::report) struct AllDraws {
    /// For each draw, the total of each column.
    totals: Vec<Option<Quantity>>,
    /// The figures of any draw, each with the column that has its value.
    figures: Vec<(Figure, usize)>,
    names: Columns,
    convention: Convention,
}

/// One of those draws. It is written as the findings of `solve` are.
pub(in crate::report) struct Totals(Arc<AllDraws>, usize);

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
        let cohorts = Cohorts {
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
        };
        Some(Shortcut { cohorts, names: rewards.columns, convention })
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
    /// Each of the `inputs` has a value for each draw.
    pub(in crate::report) fn for_all(self, inputs: &[&[f64]], host: &Host) -> AllDraws {
        let Self { cohorts, names, convention } = self;
        let count = inputs[0].len();
        let parts = parallel::map((0..count).step_by(AT_ONCE), |first| {
            let of_draw = |draw: usize| inputs.iter().map(|values| values[draw]).collect();
            let draws: Vec<Vec<f64>> = (first..count.min(first + AT_ONCE)).map(of_draw).collect();
            host.check_cancelled().map_or(Vec::new(), |()| cohorts.totals(&draws))
        });
        let any = vec![Some(Wide::certain(false)); cohorts.columns.len()];
        let findings = Findings { earned: Earned::of(&names, any, None), ..Findings::default() };
        let columns = names.best.into_iter().chain(0..cohorts.columns.len());
        let figures = findings.figures().into_iter().zip(columns).collect();
        AllDraws { totals: parts.concat(), figures, names, convention }
    }
}

impl AllDraws {
    /// `None` if it cannot vouch for this draw.
    pub(in crate::report) fn of(self: &Arc<Self>, draw: usize) -> Option<Totals> {
        self.columns(draw).iter().all(Option::is_some).then(|| Totals(Arc::clone(self), draw))
    }

    fn columns(&self, draw: usize) -> &[Option<Quantity>] {
        let count = self.names.names.len();
        &self.totals[draw * count..][..count]
    }
}

impl Totals {
    pub(in crate::report) fn figures(&self) -> Vec<Figure> {
        let Self(all, draw) = self;
        let of_draw = |(figure, column): &(Figure, usize)| {
            Some(Figure { value: all.columns(*draw)[*column].clone()?, ..figure.clone() })
        };
        all.figures.iter().filter_map(of_draw).collect()
    }
}

impl fmt::Debug for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.columns(self.1).fmt(f)
    }
}

impl Serialize for Totals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(all, draw) = self;
        let earned =
            Earned::of(&all.names, all.columns(*draw).to_vec(), Some(all.convention.clone()));
        Findings { earned, ..Findings::default() }.serialize(serializer)
    }
}
