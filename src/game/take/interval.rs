//! A single range of moves a..b, which needs no table: G(n) = ⌊(n mod (a + b)) / a⌋.
//!
//! By induction: a move changes the remainder by a or more, so it leaves the block of a
//! remainders that share a number, and it can reach every block before that one.
//! For 1..k this is n mod (k + 1).

use super::moves::Span;
use super::{Period, Pile, Subtraction, sum};
use crate::error::Result;
use crate::game::{Measure, Play, Verdict};

/// Each number, so each outcome too, fills one stretch of the period: no shorter one exists.
pub(super) fn period(span: Span, measure: Measure) -> Period {
    Period { measure, preperiod: 0, length: span.least + span.most }
}

pub(super) fn solve(span: Span, piles: &[Pile], play: Play) -> Result<Verdict<Subtraction>> {
    let length = span.least + span.most;
    let remainders: Vec<_> = piles.iter().map(|pile| pile.reduced(0, length)).collect();
    let numbers = remainders.iter().map(|remainder| remainder / span.least).collect();
    sum::verdict(numbers, play, 0..piles.len(), |pile, target| {
        let [least, length, remainder, target] =
            [span.least, length, remainders[pile], target].map(i128::from);
        let most = i128::from(span.most.min(piles[pile].saturated()));
        let (first, last) = (target * least, ((target + 1) * least).min(length) - 1);
        // The move lands on a remainder from `first` to `last`, in this period or the last.
        [remainder, remainder + length].into_iter().flat_map(move |from| {
            ((from - last).max(least)..=(from - first).min(most)).map(|take| take as u64)
        })
    })
}
