//! Any finite set of moves: bring each pile down by the period, and slide a window up to it.

use super::moves::{self, Span};
use super::window::{self, Ring};
use super::{Period, Pile, Solution, Subtraction, period, pile, sum};
use crate::error::Result;
use crate::game::{Measure, Play, Verdict};

/// One pile is decided by whether its Grundy number is 0, 1 or more. The outcomes settle that,
/// by Ferguson's pairing, and their period can be far shorter than that of the numbers.
const ONE_PILE_CEILING: u32 = 2;

pub(super) fn solve(spans: &[Span], piles: &[Pile], play: Play) -> Result<Solution> {
    let (limit, largest) = (window::most_piles(spans)?, pile::largest(piles));
    // A period beyond the largest pile would save nothing.
    let period = period::find(spans, Measure::Grundy, play, limit.min(largest));
    if period.is_some() || largest <= limit {
        return Ok(Solution { verdict: read_off(spans, piles, play, period, u32::MAX)?, period });
    }
    match piles {
        [_] => by_outcomes(spans, piles, play, limit),
        _ => Err(period::not_found(Measure::Grundy, limit)),
    }
}

/// One pile, through the period of the outcomes.
pub(super) fn by_outcomes(
    spans: &[Span],
    piles: &[Pile],
    play: Play,
    limit: u64,
) -> Result<Solution> {
    let period = period::find(spans, Measure::Outcome, play, limit)
        .ok_or_else(|| period::not_found(Measure::Outcome, limit))?;
    let mut verdict = read_off(spans, piles, play, Some(period), ONE_PILE_CEILING)?;
    verdict.grundy_numbers.take_if(|numbers| numbers[0] == u64::from(ONE_PILE_CEILING));
    Ok(Solution { verdict, period: Some(period) })
}

fn read_off(
    spans: &[Span],
    piles: &[Pile],
    play: Play,
    period: Option<Period>,
    ceiling: u32,
) -> Result<Verdict<Subtraction>> {
    // A pile's options must lie in the periodic part too, and so must their pairs.
    let margin = moves::largest(spans) + spans[0].least;
    let size = |pile: &Pile| match period {
        Some(period) => pile.reduced(period.preperiod + margin, period.length),
        None => pile.saturated(),
    };
    let sizes: Vec<_> = piles.iter().map(size).collect();
    let mut rising: Vec<_> = (0..piles.len()).collect();
    rising.sort_by_key(|&pile| sizes[pile]);

    // The targets depend on all the numbers, so a second window follows from the smallest pile.
    let mut ring = Ring::new(spans, ceiling);
    ring.value_at(rising.first().map_or(0, |&pile| sizes[pile]));
    let (mut ahead, mut numbers) = (ring.clone(), vec![0; piles.len()]);
    for &pile in &rising {
        numbers[pile] = u64::from(ahead.value_at(sizes[pile]));
    }
    sum::verdict(numbers, play, rising, |pile, target| {
        ring.value_at(sizes[pile]);
        let takes = moves::each(spans).take_while(|&take| take <= sizes[pile]);
        takes.filter(|&take| u64::from(ring.after(take)) == target).collect::<Vec<_>>()
    })
}
