//! What `solve` is asked about the distribution.

use std::sync::Arc;

use serde::Serialize;

use super::Solve;
use crate::analysis::{Problem, Question};
use crate::error::Result;
use crate::maze::Clock;
use crate::message::Warning;
use crate::number::{Number, Quantity};
use crate::report::json::{Named, distinct};
use crate::report::moment::{Moment, no_fractions, number};
use crate::report::run::Run;
use crate::report::walk::Walker;

/// The request's times, and its shares after their words.
pub(super) struct Asked {
    within: Option<Moment>,
    quantiles: Vec<(String, Number)>,
    after: Option<Moment>,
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
    pub(super) after: Option<Named>,
    #[serde(skip)]
    pub(super) within_time: String,
    #[serde(skip)]
    pub(super) after_time: String,
    #[serde(skip)]
    pub(super) shares: Vec<Number>,
}

impl Solve {
    pub(super) fn asked(&self, run: &mut Run, clock: Option<Clock>) -> Result<Asked> {
        let mut time = |setting, text: &Option<String>| {
            text.as_ref().map(|text| Moment::read(run, setting, text, clock)).transpose()
        };
        let share = |text: &str| Ok((text.to_owned(), number("quantiles", text)?));
        let shares = distinct(self.quantiles.iter().map(String::as_str));
        Ok(Asked {
            within: time("within", &self.within)?,
            quantiles: shares.into_iter().map(share).collect::<Result<_>>()?,
            after: time("after", &self.after)?,
        })
    }
}

impl Asked {
    /// A question without a target poses no problem, and is asked only what needs none.
    pub(super) fn answer(
        self,
        run: &mut Run,
        question: &Question,
        problem: Option<&Arc<Problem>>,
        walker: &Walker,
    ) -> Result<Tails> {
        run.stage("finding the distribution");
        let mut tails = Tails::default();
        let needs_target = self.within.is_some() || !self.quantiles.is_empty();
        let is_asked = needs_target || self.after.is_some();
        let is_floating = is_asked && question.is_exact && !question.has_exact_times();
        run.warn(is_floating.then(|| no_fractions("quantiles and the chances at a time")));
        if let Some(problem) = problem.filter(|_| needs_target) {
            let mut distribution = problem.distribution()?;
            if let Some(Moment { words, value }) = &self.within {
                question.check_rounding(Some(value))?;
                (tails.within_time, tails.within) =
                    (words.clone(), Some(distribution.within(value)?));
            }
            for (words, share) in self.quantiles {
                let steps = distribution.quantile(&share)?;
                run.warn(unsettled(&words, &steps).filter(|_| !question.chain.has_rates));
                tails.quantiles.get_or_insert(Named(Vec::new())).0.push((words, steps));
                tails.shares.push(share);
            }
            tails.beyond = self.within.map(|time| distribution.beyond(&time.value)).transpose()?;
        }
        if let Some(Moment { words, value }) = self.after {
            let chances = walker.summed(question.after(&value)?);
            let named = |(state, chance)| (walker.chain().name(state).into_owned(), chance);
            (tails.after_time, tails.after) =
                (words, Some(chances.into_iter().map(named).collect()));
        }
        Ok(tails)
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
