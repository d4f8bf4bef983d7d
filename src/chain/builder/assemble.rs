//! From unchecked weights to a chain, for the builder and the file readers alike.

use super::sums::Sums;
use super::{Entries, Rows, Warning, exit};
use crate::chain::{Chain, MOST_STATES, MOST_TRANSITIONS, Names, Sparse};
use crate::error::{Error, Result, quoted};
use crate::number::{Number, Quantity, grouped};

/// The most digits, over all numbers of more than a thousand, that are worked on exactly.
const MOST_BULK: usize = 10_000_000;

/// How weights are to be understood.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub(crate) transpose: bool,
    pub(crate) normalize: bool,
    pub(crate) substochastic: bool,
}

/// An error with the place of its cause among the weights, which a reader turns into a line.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) error: Error,
    pub(crate) place: Place,
}

/// A row, or an entry by its row and column, after any transposing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Nowhere,
    Row(usize),
    Entry(usize, usize),
    /// The second entry with this row and column.
    Repeat(usize, usize),
}

impl Fault {
    pub(super) fn new(error: Error, place: Place) -> Self {
        Self { error, place }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::new(error, Place::Nowhere)
    }
}

impl Options {
    /// The chain of `count` states with these entries, whose states are all below `count`.
    pub(crate) fn assemble(
        self,
        mut entries: Entries,
        count: usize,
        names: Names,
        warnings: &mut Vec<Warning>,
    ) -> Result<Chain, Fault> {
        check_size(count, entries.weights.len())?;
        if self.transpose {
            entries.transpose();
        }
        let mut rows = Rows::from_entries(entries, count);
        if let Some((from, to)) = rows.sort() {
            let (source, target) = (quoted(&names.of(from)), quoted(&names.of(to)));
            let message =
                format!("duplicate transition from {source} to {target}; keep one, or add them up");
            return Err(Fault::new(Error::invalid(message), Place::Repeat(from, to)));
        }
        self.finish(rows, names, warnings)
    }

    /// The chain with these rows, which are sorted, and transposed if they need to be.
    pub(crate) fn finish(
        self,
        rows: Rows,
        names: Names,
        warnings: &mut Vec<Warning>,
    ) -> Result<Chain, Fault> {
        if self.normalize && self.substochastic {
            let message = "--normalize leaves no missing mass for --substochastic; choose one";
            return Err(Error::invalid(message).into());
        }
        let sums = Sums::new(&rows, &names, self);
        sums.check(warnings)?;
        if self.substochastic {
            return Ok(exit::chain(&rows, names, warnings)?);
        }
        if !sums.has_zeros() {
            return Ok(Chain::new(rows.into_sparse(), names));
        }
        let mut weights = Sparse::default();
        for row in 0..rows.count() {
            rows.row(row).for_each(|(to, weight)| weights.push(to, weight.clone()));
            weights.end_row();
        }
        Ok(Chain::new(weights, names))
    }
}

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

/// A number for a message: exact if that is short.
pub(crate) fn shown(number: &Number) -> String {
    let exact = (number.bulk() == 0).then(|| number.to_string()).filter(|text| text.len() <= 40);
    exact.unwrap_or_else(|| format!("{:.12}", Quantity::rounded(number.to_wide(), f64::EPSILON)))
}
