//! Subtraction games, of which the 01 game is the simplest.
//!
//! The players take turns to remove objects from a pile, in any amount that the [`Moves`] allow.
//! The 01 game allows 1 or 2.

mod interval;
mod moves;
mod period;
mod pile;
pub(crate) mod squares;
mod sum;
mod tally;
mod walk;
mod window;

#[cfg(test)]
mod tests;

pub use moves::Moves;
pub use period::Period;
pub use pile::Pile;
pub use sum::Subtraction;
pub(crate) use sum::nim;

use super::{Measure, Play, Verdict};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::grouped;
use moves::{LARGEST_MOVE, Set, Span};

/// The largest pile of a table.
const LARGEST_LISTED: u64 = 10_000_000;

/// The verdict on some piles, and the period that it rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    verdict: Verdict<Subtraction>,
    period: Option<Period>,
}

impl Solution {
    /// Who wins, and how.
    ///
    /// It has Grundy numbers, unless there is one pile and only the outcomes showed a period.
    pub fn verdict(&self) -> &Verdict<Subtraction> {
        &self.verdict
    }

    /// The proved period through which the piles were answered, if they needed one.
    pub fn period(&self) -> Option<Period> {
        self.period
    }
}

/// Decides one pile, or a sum of several.
///
/// ```
/// use hedgewalk::game::{Play, Player, take};
///
/// let solution = take::solve(&["1e100".parse()?], &"2,5,7".parse()?, Play::Normal)?;
/// assert_eq!(solution.verdict().winner(), Player::First);
/// assert_eq!(solution.period().unwrap().length(), 22);
/// # Ok::<(), hedgewalk::Error>(())
/// ```
///
/// # Errors
/// If a pile is too large to count up to and no [`period`] is proved; if the moves are the
/// squares and a pile is above 10,000,000; or if more than 1,000,000 moves win. For Nim on
/// piles above 10¹⁸, use [`report::Take`](crate::report::Take).
pub fn solve(piles: &[Pile], moves: &Moves, play: Play) -> Result<Solution> {
    let spans = match &moves.0 {
        Set::Squares => {
            let verdict = squares::solve(piles, play, &Host::in_memory())?;
            return Ok(Solution { verdict, period: None });
        }
        Set::Any if pile::largest(piles) > LARGEST_MOVE => {
            let fault =
                format!("a move of Nim could be past the limit of {}", grouped(LARGEST_MOVE));
            return Err(Error::limit(fault).advise("{!game take} plays piles of any size"));
        }
        Set::Any => {
            let verdict = interval::solve(Span { least: 1, most: LARGEST_MOVE }, piles, play)?;
            return Ok(Solution { verdict, period: None });
        }
        Set::Spans(spans) => spans,
    };
    // Moves that fit no pile cost nothing, however large they are.
    let usable = moves::fitting(spans, pile::largest(piles));
    let mut solution = match usable[..] {
        [span] => Solution {
            verdict: interval::solve(span, piles, play)?,
            period: Some(interval::period(span, Measure::Grundy)),
        },
        _ => walk::solve(&usable, piles, play)?,
    };
    // A period of fewer moves is not a period of this game.
    solution.period.take_if(|_| usable != *spans);
    Ok(solution)
}

/// The least period and preperiod of a single pile's outcomes or Grundy numbers.
///
/// ```
/// use hedgewalk::game::{Measure, Play, take};
///
/// let period = take::period(&"4,6,11,14".parse()?, Measure::Outcome, Play::Normal)?;
/// assert_eq!((period.preperiod(), period.length()), (12, 17));
/// # Ok::<(), hedgewalk::Error>(())
/// ```
///
/// # Errors
/// If the moves are the squares or `any`, which have no period. Unless the moves are a single
/// range: if one is above 10,000,000, or no period shows within 250,000,000 piles (2,000,000,000 /
/// r piles, for r > 8 ranges).
pub fn period(moves: &Moves, measure: Measure, play: Play) -> Result<Period> {
    match &moves.0 {
        Set::Squares => Err(Error::invalid(format!(
            "the squares have no period; ask about piles up to the limit of {} instead",
            grouped(squares::LARGEST_PILE)
        ))),
        Set::Any => {
            Err(Error::invalid("Nim has no period, since a pile's Grundy number is its size"))
        }
        Set::Spans(spans) if spans.len() == 1 => Ok(interval::period(spans[0], measure)),
        Set::Spans(spans) => {
            let limit = window::most_piles(spans)?;
            period::find(spans, measure, play, limit)
                .ok_or_else(|| period::not_found(measure, limit))
        }
    }
}

/// The Grundy number of each pile from 0 to `largest`.
pub(crate) fn grundy_numbers(largest: &Pile, moves: &Moves, host: &Host) -> Result<Vec<u32>> {
    let within = |most: u64| match largest.saturated() {
        largest if largest <= most => Ok(largest),
        _ => Err(Error::limit(format!("the pile is past a table's limit of {}", grouped(most)))
            .advise("ask for the {period} instead")),
    };
    let largest = within(LARGEST_LISTED)?;
    let spans = match &moves.0 {
        Set::Any => return Ok((0..=largest as u32).collect()),
        Set::Squares => {
            let numbers = squares::grundy_numbers(largest as usize, host)?.into_iter();
            return Ok(numbers.take(largest as usize + 1).map(u32::from).collect());
        }
        Set::Spans(spans) => spans.iter().filter(|span| span.least <= largest),
    };
    let spans: Vec<_> = spans.map(|&span| Span { most: span.most.min(largest), ..span }).collect();
    if spans.is_empty() {
        return Ok(vec![0; largest as usize + 1]);
    }
    within(window::most_piles(&spans)?)?;
    let mut ring = window::Ring::new(&spans, u32::MAX);
    Ok((0..=largest).map(|pile| ring.value_at(pile)).collect())
}
