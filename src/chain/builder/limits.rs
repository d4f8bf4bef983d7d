//! How large a chain and its numbers may be.

use crate::error::{Error, Result};
use crate::message::grouped;
use crate::number::Number;

const MOST_STATES: usize = 50_000_000;
const MOST_TRANSITIONS: usize = 200_000_000;
/// The most digits, over all numbers of more than a thousand, that are worked on exactly.
const MOST_BULK: usize = 10_000_000;

#[inline]
pub(crate) fn check_size(states: usize, transitions: usize) -> Result<()> {
    let past = |count, what, most| {
        let (count, most) = (grouped(count), grouped(most));
        Err(Error::limit(format!("{count} {what} are past the limit of {most}")))
    };
    match (states, transitions) {
        (0, _) => Err(Error::invalid("there are no states; a chain needs at least one")),
        _ if states > MOST_STATES => past(states, "states", MOST_STATES),
        _ if transitions > MOST_TRANSITIONS => past(transitions, "transitions", MOST_TRANSITIONS),
        _ => Ok(()),
    }
}

/// Refuses exact work on many numbers like `1e-99999`, which are short only as written.
pub(crate) fn check_bulk<'a>(numbers: impl Iterator<Item = &'a Number>) -> Result<()> {
    check_digits(numbers.map(Number::bulk).sum())
}

pub(crate) fn check_digits(digits: usize) -> Result<()> {
    if digits <= MOST_BULK {
        return Ok(());
    }
    Err(Error::limit(format!(
        "written out in full, the numbers with huge exponents are past the limit of {} digits",
        grouped(MOST_BULK)
    )))
}
