//! What `solve` is asked about a time.

use serde::Serialize;

use super::Solve;
use crate::analysis::query::{After, Quantiles, WithinAndBeyond};
use crate::analysis::{Course, Figures, Problem, Question, Stand};
use crate::error::{Error, Result};
use crate::maze::Clock;
use crate::message::Warning;
use crate::number::{Number, Quantity};
use crate::report::bounds::clear_the_faint;
use crate::report::json::{Named, distinct};
use crate::report::moment::{Moment, no_fractions, number};
use crate::report::run::Run;
use crate::report::walk::{Walker, share_in};

/// The queries, with the words in which their times and shares were given.
pub(super) struct Times {
    within: Option<Moment>,
    after: Option<Moment>,
    pub(super) quantiles: Option<Quantiles>,
    shares: Vec<String>,
}

/// What those come to.
pub(super) struct AtTimes {
    within: Option<[Quantity; 2]>,
    quantiles: Option<Vec<Quantity>>,
    after: Option<Figures>,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Tails {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) within: Option<Quantity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) beyond: Option<Quantity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) quantiles: Option<Named>,
    /// The chance of each state, or of each cell of a maze.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "crate::report::bounds::without_zeros")]
    pub(super) after: Option<Named>,
    #[serde(skip)]
    pub(super) within_time: String,
    #[serde(skip)]
    pub(super) after_time: String,
    #[serde(skip)]
    pub(super) shares: Vec<Number>,
}

impl Solve {
    pub(super) fn times(&self, run: &mut Run, clock: Option<Clock>) -> Result<Times> {
        let within = self
            .within
            .as_ref()
            .map(|text| Moment::read(run, "within", text, clock))
            .transpose()?;
        let shares = distinct(self.quantiles.iter().map(String::as_str));
        let values = shares.iter().map(|text| number("quantiles", text)).collect::<Result<_>>()?;
        Ok(Times {
            within,
            after: self
                .after
                .as_ref()
                .map(|text| Moment::read(run, "after", text, clock))
                .transpose()?,
            quantiles: (!shares.is_empty()).then_some(Quantiles(values)),
            shares: shares.into_iter().map(str::to_owned).collect(),
        })
    }
}

impl Times {
    pub(super) fn are_asked(&self) -> bool {
        self.within.is_some() || self.quantiles.is_some() || self.after.is_some()
    }

    pub(super) fn within(&self) -> Option<&Number> {
        self.within.as_ref().map(|moment| &moment.value)
    }

    /// The figures at these times on a chain that changes, whose endings may change too.
    pub(super) fn along(&self, question: &Question, course: Course) -> Result<AtTimes> {
        let chances = |time: &Moment| {
            let mut last = Figures::default();
            let visit = &mut |stand: &Stand| {
                last.clone_from(stand.chances);
                Ok(())
            };
            question.follow(course, (&time.value, false), visit).map(|()| last)
        };
        let walk = question.walk()?;
        let targets: Vec<_> =
            (0..walk.chain.state_count()).map(|state| walk.is_named_target(state)).collect();
        if self.within.is_some() && !targets.contains(&true) {
            return Err(Error::no_target(
                "the model changes with step, so name its target with {to}",
            ));
        }
        let within = self.within.as_ref().map(chances).transpose()?.map(|chances| {
            let chances: Vec<_> = chances.into_iter().enumerate().collect();
            [true, false].map(|has_arrived| share_in(&chances, &targets, has_arrived))
        });
        Ok(AtTimes {
            within,
            quantiles: None,
            after: self.after.as_ref().map(chances).transpose()?,
        })
    }

    pub(super) fn evaluate(&self, run: &mut Run, problem: &Problem) -> Result<AtTimes> {
        run.stage("finding the distribution");
        let question = &problem.question;
        let is_floating = self.are_asked() && question.is_exact && !question.has_exact_times();
        run.warn(is_floating.then(|| no_fractions("quantiles and the chances at a time")));
        Ok(AtTimes {
            within: problem
                .ask(&self.within.as_ref().map(|time| WithinAndBeyond(time.value.clone())))?,
            quantiles: problem.ask(&self.quantiles)?,
            after: problem.ask(&self.after.as_ref().map(|time| After(time.value.clone())))?,
        })
    }
}

impl Tails {
    pub(super) fn new(run: &mut Run, walker: &Walker, times: Times, found: AtTimes) -> Self {
        let chain = walker.chain();
        let quantiles: Option<Named> =
            found.quantiles.map(|own| times.shares.into_iter().zip(own).collect());
        for (share, steps) in quantiles.iter().flat_map(|own| &own.0).filter(|_| !chain.has_rates) {
            run.warn(unsettled(share, steps));
        }
        let after = found.after.map(|chances| {
            let mut chances = walker.summed(chances);
            run.warn(clear_the_faint(chances.iter_mut().map(|(_, chance)| chance)));
            let named = chances.into_iter();
            named.map(|(state, chance)| (chain.name(state).into_owned(), chance)).collect()
        });
        let (within, beyond) = found.within.map(|[within, beyond]| (within, beyond)).unzip();
        Self {
            within,
            beyond,
            quantiles,
            after,
            within_time: times.within.map(|time| time.words).unwrap_or_default(),
            after_time: times.after.map(|time| time.words).unwrap_or_default(),
            shares: times.quantiles.map(|own| own.0).unwrap_or_default(),
        }
    }
}

fn unsettled(share: &str, steps: &Quantity) -> Option<Warning> {
    let doubt = (steps.to_f64() * steps.error_bound()).round();
    (steps.to_f64() < 1e12 && steps.error_bound() > 0.0).then(|| {
        Warning::new(format!(
            "the quantile {share} is not settled to the step: it is {steps:#} give or take {doubt}"
        ))
    })
}
