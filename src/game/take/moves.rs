//! The set of amounts that a player may take.

use std::fmt;
use std::num::IntErrorKind;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::message::{grouped, quoted};

/// A period is the sum of two moves at most, and must fit a word.
pub(super) const LARGEST_MOVE: u64 = 1_000_000_000_000_000_000;

/// The amounts that a player may take from a pile.
///
/// It is parsed from `squares`, from `any` for Nim, or from numbers and inclusive ranges with
/// commas between, such as `1..3,7`. A move is from 1 to 10¹⁸. The default is `1,2`, the 01 game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Moves(pub(super) Set);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Set {
    /// At least one, in order, with gaps between.
    Spans(Vec<Span>),
    Squares,
    Any,
}

/// Every move from `least` to `most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Span {
    pub(super) least: u64,
    pub(super) most: u64,
}

/// Every move, in order.
pub(super) fn each(spans: &[Span]) -> impl Iterator<Item = u64> {
    spans.iter().flat_map(|span| span.least..=span.most)
}

pub(super) fn largest(spans: &[Span]) -> u64 {
    spans.last().map_or(0, |span| span.most)
}

/// The moves that fit in a pile of this size. The first span is always kept whole.
pub(super) fn fitting(spans: &[Span], pile: u64) -> Vec<Span> {
    let later = spans[1..].iter().filter(|span| span.least <= pile);
    let later = later.map(|&span| Span { most: span.most.min(pile), ..span });
    std::iter::once(spans[0]).chain(later).collect()
}

impl Moves {
    pub(crate) fn is_any(&self) -> bool {
        self.0 == Set::Any
    }

    pub(crate) fn is_squares(&self) -> bool {
        self.0 == Set::Squares
    }
}

impl Default for Moves {
    fn default() -> Self {
        Self(Set::Spans(vec![Span { least: 1, most: 2 }]))
    }
}

impl FromStr for Moves {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let list = text.trim().trim_start_matches('{').trim_end_matches('}');
        if list.eq_ignore_ascii_case("squares") {
            return Ok(Self(Set::Squares));
        } else if list.eq_ignore_ascii_case("any") {
            return Ok(Self(Set::Any));
        }
        let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
        let mut spans = items.map(span).collect::<Result<Vec<_>>>()?;
        if spans.is_empty() {
            return Err(Error::invalid("the set of moves is empty; list at least one, as in 1,2"));
        }
        spans.sort_unstable();
        spans.dedup_by(|next, kept| {
            let joins = next.least <= kept.most + 1;
            if joins {
                kept.most = kept.most.max(next.most);
            }
            joins
        });
        Ok(Self(Set::Spans(spans)))
    }
}

fn span(item: &str) -> Result<Span> {
    let ends = item.split_once("..=").or_else(|| item.split_once(".."));
    let (least, most) = ends.unwrap_or((item, item));
    let (least, most) = (amount(least, item)?, amount(most, item)?);
    if least > most {
        return Err(Error::invalid(format!(
            "the range of moves {least}..{most} is empty; write {most}..{least}"
        )));
    }
    Ok(Span { least, most })
}

/// One number of the list's `item`.
fn amount(number: &str, item: &str) -> Result<u64> {
    let item = quoted(item);
    match number.trim().parse::<i64>().map_err(|error| *error.kind()) {
        Ok(amount @ ..=0) => Err(Error::invalid(format!(
            "a move of {amount} is not allowed; every move must take at least 1"
        ))),
        Ok(amount) if amount as u64 <= LARGEST_MOVE => Ok(amount as u64),
        Ok(_) | Err(IntErrorKind::PosOverflow) => Err(Error::limit(format!(
            "the move {item} is past the limit of {}; use smaller moves",
            grouped(LARGEST_MOVE)
        ))),
        Err(_) => Err(Error::invalid(format!(
            "{item} is no move; list whole numbers and ranges, as in 1..3,7, or write squares or \
             any alone"
        ))),
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Set::Spans(spans) = &self.0 else {
            return f.pad(if self.is_any() { "any" } else { "squares" });
        };
        let items = spans.iter().map(|Span { least, most }| match most - least {
            0 => least.to_string(),
            1 => format!("{least},{most}"),
            _ => format!("{least}..{most}"),
        });
        f.pad(&items.collect::<Vec<_>>().join(","))
    }
}
