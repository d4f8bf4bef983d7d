//! Queries about a time: a number of steps, or with rates a time in their unit.

use super::{Demand, EachState, Needs, Query};
use crate::analysis::{Figures, Problem, Question, trace};
use crate::error::Result;
use crate::number::{Fraction, Number, Quantity, Wide};
use crate::transient::{
    Cdf, Evolution, Extent, Followed, Reachable, SOLVES_FOR_A_MODE, checked_time, too_long,
};

/// The chance of reaching the target within this time. A tiny one is as accurate as a large one.
#[derive(Clone, Debug)]
pub struct Within(pub Number);

impl Needs for Within {}

impl Query for Within {
    type Output = Quantity;

    fn evaluate(&self, problem: &Problem) -> Result<Quantity> {
        let time = problem.question.checked_deadline(&self.0)?;
        match in_a_likely_part(problem, &time, |cdf| Ok([cdf.within(&time)?]))? {
            Some([within]) => Ok(within),
            None => problem.cdf()?.within(&time),
        }
    }
}

impl Needs for EachState<Within> {}

impl Query for EachState<Within> {
    type Output = Figures;

    fn evaluate(&self, problem: &Problem) -> Result<Figures> {
        let time = problem.question.checked_deadline(&self.0.0)?;
        Ok(trace::arrivals(problem, &[(time, 1)])?.remove(0))
    }
}

/// The chance of arriving within this time, and that of not doing so. The second is no difference
/// from 1, so a tiny one is accurate too, unless its bound says otherwise.
#[derive(Clone, Debug)]
pub struct WithinAndBeyond(pub Number);

impl Needs for WithinAndBeyond {}

impl Query for WithinAndBeyond {
    type Output = [Quantity; 2];

    fn evaluate(&self, problem: &Problem) -> Result<[Quantity; 2]> {
        let time = problem.question.checked_deadline(&self.0)?;
        match in_a_likely_part(problem, &time, |cdf| cdf.within_and_beyond(&time))? {
            Some(both) => Ok(both),
            None => problem.cdf()?.within_and_beyond(&time),
        }
    }
}

/// For each of these shares, the least time by which it has arrived, or infinity. They share their work.
///
/// A tie within the rounding error is settled in exact arithmetic where that is affordable.
/// Otherwise the error bound covers every candidate.
#[derive(Clone, Debug)]
pub struct Quantiles(pub Vec<Number>);

impl Needs for Quantiles {
    fn demand(&self) -> Demand {
        Demand::of(SOLVES_FOR_A_MODE)
    }
}

impl Query for Quantiles {
    type Output = Vec<Quantity>;

    fn evaluate(&self, problem: &Problem) -> Result<Vec<Quantity>> {
        let mut cdf = problem.cdf()?;
        self.0.iter().map(|share| cdf.quantile(share)).collect()
    }
}

/// The chance of being in each of the chain's states at this time. A walk stays in a target or
/// avoided state, but the chain need not have one.
#[derive(Clone, Debug)]
pub struct After(pub Number);

impl Needs for After {}

impl Query for After {
    type Output = Figures;

    fn evaluate(&self, problem: &Problem) -> Result<Figures> {
        let time = checked_time(problem.question.chain, &self.0)?;
        Ok(trace::cohort(problem, &[(time, 1)])?.remove(0))
    }
}

/// The mean of a figure of the state that the walk is in at a time. No figure is negative.
pub(crate) struct AtTime<'a> {
    pub(crate) time: Number,
    pub(crate) figures: &'a [Quantity],
}

impl AtTime<'_> {
    /// From each state of a part.
    fn within(&self, part: &Reachable, is_exact: bool) -> Result<Vec<Quantity>> {
        /// A number far below the greatest would be a huge fraction, and is only bounded.
        const LEAST_SHARE: i64 = -20_000;
        let figures = || part.states.iter().map(|&state| &self.figures[state]);
        let is_rounded = !figures().all(Quantity::is_exact);
        let greatest = figures().filter_map(Quantity::to_wide).fold(Wide::ZERO, Wide::max);
        let unit = greatest.exponent().filter(|_| is_rounded).map_or(Wide::ONE, Wide::two_to);
        let least = unit * Wide::two_to(LEAST_SHARE);
        let is_lost =
            |figure: &Quantity| is_rounded && !figure.is_zero() && figure.to_wide() < Some(least);
        let values = figures().map(|figure| match figure.to_wide().filter(|_| is_rounded) {
            Some(_) if is_lost(figure) => Number::ZERO,
            Some(value) => Quantity::rounded(value / unit, 0.0).to_number(),
            None => figure.to_number(),
        });
        let spans = [(checked_time(&part.chain, &self.time)?, 1)];
        let evolution = Evolution::new(&part.chain, Followed::Final(values.collect()), &part.host);
        let means =
            evolution.follow(&spans, is_exact && !is_rounded)?.ok_or_else(too_long)?.remove(0);
        if !is_rounded {
            return Ok(means);
        }
        let bound =
            figures().map(|figure| figure.to_rounded().bound_as_number()).fold(0.0, f64::max);
        let lost = if figures().any(is_lost) { least * 2.0 } else { Wide::ZERO };
        let scaled = means.iter().map(|mean| {
            Quantity::within(mean.to_wide().unwrap_or(Wide::ZERO) * unit, lost)
                .loosened(mean.error_bound())
                .loosened(bound)
        });
        Ok(scaled.collect())
    }

    /// From the only start.
    fn at_the_start(&self, part: &Reachable, is_exact: bool) -> Result<Quantity> {
        Ok(self.within(part, is_exact)?.swap_remove(part.chain.initial[0].0))
    }
}

impl Needs for AtTime<'_> {}

impl Query for AtTime<'_> {
    type Output = Quantity;

    fn evaluate(&self, problem: &Problem) -> Result<Quantity> {
        let question = &problem.question;
        let time = checked_time(question.chain, &self.time)?;
        let found = problem.in_a_likely_part(
            &time,
            |_| self.figures.iter().all(|figure| figure.error_bound() < 0.5),
            |likely| {
                let most =
                    self.figures.iter().filter_map(Quantity::to_wide).fold(Wide::ZERO, Wide::max);
                likely.widened(self.at_the_start(&likely.part, false)?, most * 2.0)
            },
        )?;
        found.map_or_else(
            || {
                let part = Reachable::new(&problem.walk, Extent::By(&time), &question.host);
                self.at_the_start(&part, question.is_exact)
            },
            Ok,
        )
    }
}

impl Needs for EachState<AtTime<'_>> {}

impl Query for EachState<AtTime<'_>> {
    type Output = Vec<Quantity>;

    fn evaluate(&self, problem: &Problem) -> Result<Vec<Quantity>> {
        let question = &problem.question;
        self.0
            .within(&Reachable::new(&problem.walk, Extent::All, &question.host), question.is_exact)
    }
}

/// Chances within a time or beyond it, if a likely part of the chain gives them.
fn in_a_likely_part<const N: usize>(
    problem: &Problem,
    time: &Fraction,
    find: impl Fn(&mut Cdf) -> Result<[Quantity; N]>,
) -> Result<Option<[Quantity; N]>> {
    let targets = |part: &Reachable| part.places_where(|state| problem.walk.is_named_target(state));
    problem.in_a_likely_part(
        time,
        |part| !targets(part).is_empty(),
        |likely| {
            let question = Question::new(&likely.part.chain)
                .to(targets(&likely.part))
                .on(&problem.question.host);
            let mut chances = find(&mut Problem::new(&question, &[])?.cdf()?)?;
            for chance in &mut chances {
                *chance = likely.widened(chance.clone(), Wide::ONE)?;
            }
            Ok(chances)
        },
    )
}
