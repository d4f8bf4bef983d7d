//! Whether an answer hangs on what a rounded row lacks.
//!
//! Such a row is rescaled, but what it lacks could as well end the walk. In a slow chain the two
//! readings are far apart, and only the user knows which is meant.

use super::{Problem, Question};
use crate::chain::{Absorbing, Chain, Sparse};
use crate::error::{Error, ErrorKind, Result};
use crate::message::{Message, and_more, quoted};
use crate::number::{Fraction, Number, Quantity};
use crate::transient::checked_time;

/// The factor by which the two readings may differ.
const MOST_APART: f64 = 2.0;

impl Question<'_> {
    /// A time to arrive within, unless it is negative or the chance of that hangs on the rounding.
    pub(super) fn checked_deadline(&self, time: &Number) -> Result<Fraction> {
        let time = checked_time(self.chain, time)?;
        self.check_rounding(Some(&time))?;
        Ok(time)
    }

    /// Refuses the question if the two readings give mean times or chances of arriving that are far
    /// apart. With a time, it compares the chances of arriving `within` that instead.
    pub(crate) fn check_rounding(&self, within: Option<&Fraction>) -> Result<()> {
        let chain = self.chain;
        let Some((state, missing)) = chain.shortfalls.iter().max_by(|a, b| by_size(&a.1, &b.1))
        else {
            return Ok(());
        };
        let leaking = leaking(chain);
        let rescaled = match figures(&self.bare(), within) {
            // The long run of a chain that has no ending is not about getting out.
            Err(error) if error.kind() == ErrorKind::NoTarget => return Ok(()),
            figures => figures?,
        };
        let ended = figures(&self.of(&leaking).bare().from_mix(self.starts()?), within)?;
        let mut pairs = rescaled.iter().zip(&ended);
        let Some(((what, one), (_, other))) = pairs.find(|(a, b)| are_apart(&a.1, &b.1)) else {
            return Ok(());
        };
        let (row, more) = (quoted(&chain.name(*state)), and_more(chain.shortfalls.len()));
        let fault = Message::from(format!(
            "row {row} lacks {}{more}, which may be rounding or a way out, and that decides the \
             answer: {what} is {one:.3} if ",
            missing.shown()
        ));
        let reading = match chain.has_rates {
            true => "only the rates off the diagonal count, as with {format=matrix}",
            false => "the row is rescaled, as with {normalize}",
        };
        let ending = format!(", and {other:.3} if the walk ends there, as with ");
        let fault = fault.then(reading).and(ending).then("{substochastic}");
        Err(Error::invalid(self.with_endings(fault)?.and("; add what is meant")))
    }

    /// Once there is an exit, the other endings are in the target only if they are named.
    fn with_endings(&self, advice: Message) -> Result<Message> {
        const MOST_NAMED: usize = 10;
        let endings = Absorbing::new(self.walk()?)?.endings;
        if self.to.is_some() || endings.len() > MOST_NAMED {
            return Ok(advice);
        }
        let is_target = |state: &usize| {
            !self.avoid.contains(state) && self.chain.shortfalls.iter().all(|own| own.0 != *state)
        };
        let targets = endings.into_iter().map(|(state, _)| state).filter(is_target);
        let names: String = targets.map(|state| format!("{},", self.chain.name(state))).collect();
        Ok(if names.is_empty() { advice } else { advice.and(" ").setting("to", names + "exit") })
    }
}

fn by_size(one: &Number, other: &Number) -> std::cmp::Ordering {
    one.to_f64().total_cmp(&other.to_f64())
}

/// The chain in which each shortfall leads to a new absorbing state.
fn leaking(chain: &Chain) -> Chain {
    let end = chain.state_count();
    let mut shortfalls = chain.shortfalls.iter().peekable();
    let mut weights = Sparse::default();
    for state in 0..end {
        chain.weights.row(state).for_each(|(to, weight)| weights.push(to, weight.clone()));
        if let Some((_, missing)) = shortfalls.next_if(|(short, _)| *short == state) {
            weights.push(end, missing.clone());
        }
        weights.end_row();
    }
    weights.end_row();
    chain.with_weights(weights)
}

/// The name and the value of each figure that the two readings are compared on.
fn figures(
    question: &Question,
    within: Option<&Fraction>,
) -> Result<Vec<(&'static str, Quantity)>> {
    if let Some(time) = within {
        let chance = Problem::new(question, &[])?.cdf()?.within(time)?;
        return Ok(vec![("the chance within that time", chance)]);
    }
    let (_, answer) = question.solved(&[])?;
    let mean = answer.steps_given_reached().unwrap_or(answer.expected_steps());
    Ok(vec![
        ("the mean", mean.clone()),
        ("the chance of arriving", answer.reach_probability().clone()),
    ])
}

fn are_apart(one: &Quantity, other: &Quantity) -> bool {
    // Two zeros, or two infinities, give NaN.
    (one.log10() - other.log10()).abs() > MOST_APART.log10()
}
