//! One point of a sweep, and the question that is asked at each.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::Sweep;
use super::plan::Value;
use crate::error::{Error, Result};
use crate::number::Quantity;
use crate::report::bounds::Bounds;
use crate::report::figure::{Figure, Key};
use crate::report::run::{Run, refuse};
use crate::report::{Check, Solve, Stationary, check, solve, stationary};
use crate::study::Standing;

#[allow(clippy::large_enum_variant, reason = "a sweep has only one")]
pub(super) enum Asked {
    Solve(Solve),
    LongRun(Stationary),
    Check(Check),
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Answer {
    Solve(Box<solve::Findings>),
    Quick(solve::Totals),
    LongRun(Box<stationary::OfWalk>),
    Check(check::Findings),
    Failure { error: Error },
}

#[derive(Debug, Serialize)]
pub(super) struct Point {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) scenario: Option<String>,
    /// Counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) draw: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) varied: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) end: Option<&'static str>,
    pub(super) parameters: Values,
    #[serde(flatten)]
    pub(super) answer: WithBounds,
    #[serde(flatten)]
    pub(super) standing: Option<Ranking>,
    #[serde(skip)]
    pub(super) figures: Vec<Figure>,
}

/// Under names that all points share.
#[derive(Debug)]
pub(super) struct Values(pub(super) Arc<[String]>, pub(super) Vec<Value>);

/// The bounds are gathered only if they are written.
#[derive(Debug)]
pub(super) struct WithBounds(pub(super) Answer);

#[derive(Debug, Serialize)]
pub(super) struct Ranking {
    pub(super) dominated: bool,
    pub(super) ratio: Option<Quantity>,
    ratio_error_bound: Option<f64>,
}

impl Asked {
    pub(super) fn of(request: &Sweep) -> Result<Self> {
        let solve = &request.solve;
        let of_one_run = [
            ("all_states", solve.all_states),
            ("matrix", solve.matrix),
            ("output", solve.output.is_some()),
            ("strategy", solve.strategy.is_some()),
            ("fundamental", solve.fundamental.is_some()),
        ];
        refuse(&of_one_run, "{!solve}, not to a sweep")?;
        let Solve { exact, reward, walk, model, .. } = solve.clone();
        let shared = Solve {
            exact,
            reward: reward.clone(),
            walk: walk.clone(),
            model: model.clone(),
            ..Solve::default()
        };
        match (request.inside.clone(), request.property.is_empty() && request.properties.is_none())
        {
            (inside, true) if inside.is_empty() => Ok(Self::Solve(solve.clone())),
            (inside, true) if shared == *solve => Ok(Self::LongRun(Stationary {
                exact,
                inside,
                reward,
                walk,
                model,
                ..Stationary::default()
            })),
            (inside, false) if shared == *solve && inside.is_empty() => {
                let Sweep { properties, property, .. } = request.clone();
                Ok(Self::Check(Check { properties, property, exact, reward, walk, model }))
            }
            _ => Err(Error::usage(
                "a sweep asks one question: that of {!solve}, or {in}, or a {property}",
            )),
        }
    }

    pub(super) fn answer(&self, run: &mut Run) -> Result<Answer> {
        let answer = match self {
            Self::Solve(request) => Answer::Solve(request.find(run)?.into()),
            Self::LongRun(request) => Answer::LongRun(request.find(run)?.of_walk.into()),
            Self::Check(request) => Answer::Check(request.find(run)?),
        };
        run.check_settings().map(|()| answer)
    }
}

impl Answer {
    pub(super) fn figures(&self) -> Vec<Figure> {
        match self {
            Self::Solve(findings) => findings.figures(),
            Self::Quick(totals) => totals.figures(),
            Self::LongRun(findings) => findings.figures(),
            Self::Check(findings) => findings.figures(),
            Self::Failure { .. } => Vec::new(),
        }
    }

    pub(super) fn failure(&self) -> Option<&Error> {
        match self {
            Self::Failure { error } => Some(error),
            Self::Check(findings) => findings.failures().next(),
            _ => None,
        }
    }
}

impl Point {
    pub(super) fn figure(&self, key: &Key) -> Option<&Quantity> {
        self.figures.iter().find(|figure| figure.key == *key).map(|figure| &figure.value)
    }

    /// As in `scenario A, p=0.5`.
    pub(super) fn name(&self) -> String {
        let values = self
            .parameters
            .0
            .iter()
            .zip(&self.parameters.1)
            .map(|(name, value)| format!("{name}={value}"));
        let scenario = self.scenario.iter().map(|name| format!("the scenario {name}"));
        crate::message::listed(scenario.chain(values))
    }
}

impl From<Standing> for Ranking {
    fn from(Standing { is_dominated, ratio }: Standing) -> Self {
        let ratio_error_bound = ratio.as_ref().map(Quantity::error_bound);
        Self { dominated: is_dominated, ratio, ratio_error_bound }
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(&self.1))
    }
}

impl Serialize for WithBounds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Both<'a> {
            #[serde(flatten)]
            answer: &'a Answer,
            error_bounds: Bounds,
        }
        Both { answer: &self.0, error_bounds: Bounds::of(&self.0) }.serialize(serializer)
    }
}
