//! A table over time.

use super::{Figures, Problem, Question};
use crate::error::{Error, Result};
use crate::message::grouped;
use crate::number::{Fraction, Number, Real, Wide};
use crate::transient::{
    Evolution, Extent, Followed, Reachable, Spans, checked_time, one_by_one, too_long,
};

const MOST_FIGURES: usize = 20_000_000;

/// A figure for each state at each of some times.
///
/// ```
/// use hedgewalk::{Chain, Question};
///
/// let chain = Chain::from_edges([("well", "well", 0.9), ("well", "ill", 0.1)])?;
/// let trace = Question::new(&chain).exact().trace(&5.into(), &2.into())?;
/// assert_eq!(trace.times, [0.into(), 2.into(), 4.into(), 5.into()]);
/// assert_eq!(trace.rows[1][1].to_string(), "19/100");
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// The times, from 0.
    pub times: Vec<Number>,
    /// For each time, the figures of all the chain's states.
    pub rows: Vec<Figures>,
}

impl Trace {
    pub(super) fn new(
        question: &Question,
        until: &Number,
        every: &Number,
        follow: fn(&Problem, &Spans) -> Result<Vec<Figures>>,
    ) -> Result<Self> {
        let spans = spans(question, until, every)?;
        let rows = follow(&Problem::new(question, &[])?, &spans)?;
        Ok(Self { times: times(&spans), rows })
    }
}

/// The chance of being in each of the chain's states, at the end of each span.
pub(super) fn cohort(problem: &Problem, spans: &Spans) -> Result<Vec<Figures>> {
    let question = &problem.question;
    let end = one_by_one(spans).fold(Fraction::ZERO, |end, span| end + span);
    let reachable = Reachable::new(&problem.walk, Extent::By(&end), &question.host);
    let rows = reachable.cohort().follow(spans, question.is_exact)?.ok_or_else(too_long)?;
    let zero =
        if question.has_exact_times() { Fraction::certain(false) } else { Wide::certain(false) };
    let in_all_states = rows.into_iter().map(|row| {
        let mut figures = vec![zero.clone(); question.chain.state_count()];
        reachable.states.iter().zip(row).for_each(|(&state, chance)| figures[state] = chance);
        Figures(figures)
    });
    Ok(in_all_states.collect())
}

/// Each state's chance of having got from there to the target, at the end of each span.
pub(super) fn arrivals(problem: &Problem, spans: &Spans) -> Result<Vec<Figures>> {
    let question = &problem.question;
    let targets = Followed::Arrival(problem.absorbing()?.targets().collect());
    let whole = Reachable::new(&problem.walk, Extent::All, &question.host);
    let rows =
        Evolution::new(&whole.chain, targets, &question.host).follow(spans, question.is_exact)?;
    Ok(rows.ok_or_else(too_long)?.into_iter().map(Figures).collect())
}

/// A span of 0 for the start's row, then `every` as often as it fits, then what is left to `until`.
pub(super) fn spans(
    question: &Question,
    until: &Number,
    every: &Number,
) -> Result<Vec<(Fraction, usize)>> {
    let chain = question.chain;
    let [mut until, mut every] = [checked_time(chain, until)?, checked_time(chain, every)?];
    if !chain.has_rates {
        (until, every) = (until.floor().into(), every.floor().into());
    }
    if every.is_zero() {
        let least =
            if chain.has_rates { "more than 0" } else { "1 or more, since steps are whole" };
        return Err(Error::invalid("{every} must be ").reworded(|fault| fault.and(least)));
    }
    let whole = (&until / &every).floor();
    let count =
        usize::try_from(&whole).ok().filter(|&count| count < MOST_FIGURES / chain.state_count());
    let Some(count) = count else {
        let (states, most) = (grouped(chain.state_count()), grouped(MOST_FIGURES));
        let fault =
            format!("so many times for {states} states are past the limit of {most} figures");
        return Err(Error::limit(fault).advise("raise {every}"));
    };
    let rest = until - &every * whole;
    let is_left = usize::from(!rest.is_zero());
    let spans = [(Fraction::ZERO, 1), (every, count), (rest, is_left)];
    Ok(spans.into_iter().filter(|&(_, repeats)| repeats > 0).collect())
}

pub(super) fn times(spans: &[(Fraction, usize)]) -> Vec<Number> {
    let add = |time: &mut Fraction, span: &Fraction| {
        *time += span;
        Some(Number::from_fraction(time.clone()))
    };
    one_by_one(spans).scan(Fraction::ZERO, add).collect()
}
