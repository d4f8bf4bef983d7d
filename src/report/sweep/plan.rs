//! The points of a sweep: each case, for each draw.

use std::fmt;
use std::path::Path;

use serde::{Serialize, Serializer};

use super::Sweep;
use crate::error::{Error, Result};
use crate::format::parameters::{Scenario, scenarios};
use crate::language::syntax::{Expr, Kind};
use crate::language::{Formulas, Parameters, Setting, Span};
use crate::message::grouped;
use crate::number::Number;
use crate::report::run::{Run, refuse};
use crate::study::draws;

const MOST_POINTS: usize = 1_000_000;

pub(super) struct Plan {
    /// With the settings that are the same at every point.
    base: Parameters,
    /// The scenario varies fastest, and then the last range.
    pub(super) cases: Vec<Case>,
    pub(super) scenarios: Vec<String>,
    /// Each with the number of its values.
    pub(super) ranges: Vec<(Span, usize)>,
    /// The other parameters that differ from case to case.
    varied: Vec<Span>,
    /// Each parameter that is drawn, with its value in each draw.
    pub(super) drawn: Vec<(Span, Vec<f64>)>,
}

#[derive(Clone, Default)]
pub(super) struct Case {
    pub(super) scenario: Option<String>,
    /// In a tornado, the parameter and its end.
    pub(super) varied: Option<(String, &'static str)>,
    settings: Vec<(Span, Expr)>,
}

/// What a parameter is at a point. One that changes with time has its formula.
#[derive(Clone, Debug)]
pub(super) enum Value {
    Number(Number),
    Drawn(f64),
    Truth(bool),
    Formula(String),
}

impl Plan {
    /// The run gets the parameters of the table, and the model is opened.
    pub(super) fn new(request: &Sweep, run: &mut Run) -> Result<Self> {
        let model = &request.solve.model;
        let mut base = model.parameter_table(run)?;
        let mut varying: Vec<Vec<Setting>> = Vec::new();
        for setting in model.set_values()? {
            match varying.iter_mut().find(|own| own[0].name.text() == setting.name.text()) {
                Some(same) => same.push(setting),
                None => varying.push(vec![setting]),
            }
        }
        let (fixed, ranges): (Vec<_>, Vec<_>) =
            varying.into_iter().partition(|own| own.len() == 1 && own[0].parts.len() == 1);
        base.settings = Setting::single(fixed.concat())?;
        let (scenarios, varied) = request
            .scenarios
            .as_deref()
            .map(|file| read_scenarios(run, file))
            .transpose()?
            .unwrap_or_default();

        // A table's formulas are told by their names, so it is read with all that any point will set.
        let ranged = ranges.iter().map(|own| &own[0].name);
        let unset =
            ranged.chain(&varied).map(|name| (name.clone(), Expr::number(&Number::ZERO, name)));
        run.what_if.parameters = base.with(unset);
        run.what_if.are_given = true;
        model.open(run)?;
        let values = Formulas::new(run.what_if.definitions(), &base)?;

        let mut plan = Self {
            base,
            cases: vec![Case::default()],
            scenarios: Vec::new(),
            ranges: Vec::new(),
            varied,
            drawn: Vec::new(),
        };
        ranges.iter().try_for_each(|range| plan.add_range(range, &values))?;
        let is_a_comparison = scenarios.len() == 2 && request.ratio.is_some();
        if request.tornado {
            if !ranges.is_empty()
                || request.draws.is_some()
                || !(scenarios.is_empty() || is_a_comparison)
            {
                return Err(Error::usage(
                    "{tornado} takes no {draws} and no range, and {scenarios} only as two that are compared by {ratio}",
                ));
            }
            plan.add_tornado()?;
        }
        if !scenarios.is_empty() {
            plan.add_scenarios(scenarios)?;
        }
        refuse(
            &[("ratio", request.ratio.is_some() && plan.scenarios.is_empty())],
            "{scenarios}; name a table of them",
        )?;
        match request.draws {
            Some(_) if !plan.ranges.is_empty() => {
                return Err(Error::usage("{draws} go with {scenarios}, not with a range"));
            }
            Some(count) => {
                plan.add_draws(count.try_into().unwrap_or(usize::MAX), request.seed, &values)?
            }
            None if !request.tornado && plan.ranges.is_empty() && plan.scenarios.is_empty() => {
                return Err(Error::usage(
                    "say which points to take: a range as in {set=n=1:60}, {scenarios}, {tornado} or {draws}",
                ));
            }
            None => {}
        }
        Ok(plan)
    }

    fn add_range(&mut self, settings: &[Setting], values: &Formulas) -> Result<()> {
        let name = &settings[0].name;
        if self.varied.iter().any(|varied| varied.text() == name.text()) {
            return Err(name.invalid("the scenarios set this too; keep one"));
        }
        let mut all = Vec::new();
        for setting in settings {
            all.extend(
                setting
                    .values(MOST_POINTS, |end| Ok(values.constant(end)?.precisely()?.clone()))?,
            );
            check_size(all.len().saturating_mul(self.cases.len()))?;
        }
        self.ranges.push((name.clone(), all.len()));
        self.multiply(&all, |case, value| case.settings.push((name.clone(), value.clone())));
        Ok(())
    }

    fn add_scenarios(&mut self, scenarios: Vec<Scenario>) -> Result<()> {
        check_size(scenarios.len().saturating_mul(self.cases.len()))?;
        self.multiply(&scenarios, |case, (name, settings)| {
            case.scenario = Some(name.clone());
            case.settings.extend_from_slice(settings);
        });
        self.scenarios = scenarios.into_iter().map(|(name, _)| name).collect();
        Ok(())
    }

    /// Each case becomes one for each of some choices.
    fn multiply<T>(&mut self, choices: &[T], apply: impl Fn(&mut Case, &T)) {
        let cases = self.cases.iter().flat_map(|case| {
            choices.iter().map(|choice| {
                let mut case = case.clone();
                apply(&mut case, choice);
                case
            })
        });
        self.cases = cases.collect();
    }

    fn add_tornado(&mut self) -> Result<()> {
        for parameter in &self.base.table {
            let name = &parameter.name;
            let ends = match (&parameter.low, &parameter.high) {
                (Some(low), Some(high)) => [("low", low), ("high", high)],
                (None, None) => continue,
                _ => return Err(name.invalid("this has only one of low and high; give both")),
            };
            self.varied.push(name.clone());
            self.cases.extend(ends.map(|(end, value)| Case {
                scenario: None,
                varied: Some((name.text().to_owned(), end)),
                settings: vec![(name.clone(), value.clone())],
            }));
        }
        match self.cases.len() == 1 {
            true => {
                Err(Error::invalid("{tornado} needs {parameters} with the columns low and high"))
            }
            false => Ok(()),
        }
    }

    /// A parameter that is set is not drawn.
    fn add_draws(&mut self, count: usize, seed: u64, values: &Formulas) -> Result<()> {
        check_size(count.saturating_mul(self.cases.len()))?;
        let is_set =
            |name: &Span| self.base.settings.iter().any(|(set, _)| set.text() == name.text());
        for parameter in self.base.table.iter().filter(|parameter| !is_set(&parameter.name)) {
            if let Some(distribution) = &parameter.distribution {
                let drawn = draws((parameter.name.text(), distribution), values, count, seed)?;
                self.drawn.push((parameter.name.clone(), drawn));
            }
        }
        match (count, self.drawn.len()) {
            (0, _) => Err(Error::invalid("{draws} must be 1 or more")),
            (_, 0) => Err(Error::invalid("{draws} needs {parameters} with a column distribution")),
            _ => Ok(()),
        }
    }

    /// It is 1 if nothing is drawn.
    pub(super) fn draw_count(&self) -> usize {
        self.drawn.first().map_or(1, |(_, values)| values.len())
    }

    /// A case's own value wins over a drawn one.
    pub(super) fn parameters(&self, case: &Case, draw: usize) -> Parameters {
        let drawn = self
            .drawn
            .iter()
            .map(|(name, values)| (name.clone(), Expr::number(&number(values[draw]), name)));
        self.base.with(drawn.chain(case.settings.iter().cloned()))
    }

    /// The parameters that differ from point to point, each once.
    pub(super) fn names(&self) -> Vec<&str> {
        let ranged = self.ranges.iter().map(|(name, _)| name);
        let mut seen = std::collections::BTreeSet::new();
        let all = ranged.chain(&self.varied).chain(self.drawn.iter().map(|(name, _)| name));
        all.map(Span::text).filter(|name| seen.insert(*name)).collect()
    }

    /// For each of those, its value in a case, or else its place among the drawn ones.
    pub(super) fn values(&self, case: &Case, run: &Run) -> Vec<Result<Value, usize>> {
        let parameters = self.base.with(case.settings.iter().cloned());
        let formulas =
            std::cell::LazyCell::new(|| Formulas::new(run.what_if.definitions(), &parameters).ok());
        let value = |name: &str| {
            if let Some(drawn) = self.drawn_in(case).position(|drawn| drawn == Some(name)) {
                return Err(drawn);
            }
            Ok(match parameters.value(name).map(|expr| &expr.kind) {
                Some(Kind::Truth(truth)) => Value::Truth(*truth),
                Some(Kind::Whole(whole)) => Value::Number((*whole).into()),
                Some(Kind::Real(real)) => Value::Number(Number::compact(real.clone())),
                _ => match formulas.as_ref().and_then(|own| own.named(name)?.exactly().cloned()) {
                    Some(exact) => Value::Number(Number::compact(exact)),
                    None => Value::Formula(
                        parameters.value(name).map(|expr| expr.span.words()).unwrap_or_default(),
                    ),
                },
            })
        };
        self.names().into_iter().map(value).collect()
    }

    /// The name of each drawn parameter, unless the case sets it.
    pub(super) fn drawn_in(&self, case: &Case) -> impl Iterator<Item = Option<&str>> {
        let is_free = |name: &&str| case.settings.iter().all(|(set, _)| set.text() != *name);
        self.drawn.iter().map(move |(name, _)| Some(name.text()).filter(is_free))
    }
}

fn read_scenarios(run: &mut Run, file: &Path) -> Result<(Vec<Scenario>, Vec<Span>)> {
    run.read_values("", file, scenarios)
}

fn number(drawn: f64) -> Number {
    Number::try_from(drawn).expect("a draw is finite")
}

fn check_size(points: usize) -> Result<()> {
    match points <= MOST_POINTS {
        true => Ok(()),
        false => Err(Error::limit(format!(
            "so many points are past the limit of {}",
            grouped(MOST_POINTS)
        ))),
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Drawn(value) => number(*value).fmt(f),
            Self::Truth(truth) => truth.fmt(f),
            Self::Formula(text) => text.fmt(f),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => number.serialize(serializer),
            Self::Drawn(value) => number(*value).serialize(serializer),
            Self::Truth(truth) => truth.serialize(serializer),
            Self::Formula(text) => text.serialize(serializer),
        }
    }
}
