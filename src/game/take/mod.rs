//! Subtraction games, of which the 01 game is the simplest.
//!
//! The players take turns to remove objects from a pile, in any amount that the [`Moves`] allow.
//! The 01 game allows 1 or 2.

mod interval;
mod moves;
mod period;
mod pile;
mod squares;
mod sum;
mod tally;
mod walk;
mod window;

#[cfg(test)]
mod tests;

pub use moves::Moves;
pub use period::Period;
pub use pile::Pile;
pub use sum::Move;

use super::{Measure, Play, Verdict};
use crate::error::{Error, Result};
use crate::number::grouped;
use moves::Set;

/// The verdict on some piles, and the period that it rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    verdict: Verdict<Move>,
    period: Option<Period>,
}

impl Solution {
    /// Who wins, and how.
    ///
    /// It has Grundy numbers, unless there is one pile and only the outcomes showed a period.
    pub fn verdict(&self) -> &Verdict<Move> {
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
/// squares and a pile is above 10,000,000; or if more than 1,000,000 moves win.
pub fn solve(piles: &[Pile], moves: &Moves, play: Play) -> Result<Solution> {
    let spans = match &moves.0 {
        Set::Squares => {
            return Ok(Solution { verdict: squares::solve(piles, play)?, period: None });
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
/// If the moves are the squares, which have no period. Unless the moves are a single range: if
/// one is above 10,000,000, or no period shows within 250,000,000 piles (2,000,000,000 / r
/// piles, for r > 8 ranges).
pub fn period(moves: &Moves, measure: Measure, play: Play) -> Result<Period> {
    match &moves.0 {
        Set::Squares => Err(Error::invalid(format!(
            "the squares have no period; ask about piles up to the limit of {} instead",
            grouped(squares::LARGEST_PILE)
        ))),
        Set::Spans(spans) if spans.len() == 1 => Ok(interval::period(spans[0], measure)),
        Set::Spans(spans) => {
            let limit = window::most_piles(spans)?;
            period::find(spans, measure, play, limit)
                .ok_or_else(|| period::not_found(measure, limit))
        }
    }
}
