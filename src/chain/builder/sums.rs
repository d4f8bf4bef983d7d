//! What becomes of rows that do not sum to 1.
//!
//! A probability is a weight over its row's sum, so to rescale a row is just to accept it.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::advice::{NEAR, is_near};
use super::exit::{EXIT, SUSPICIOUS};
use super::rows::{Rows, exact_sum};
use super::{Fault, Options, Site, check_bulk};
use crate::chain::{Names, Shortfalls};
use crate::error::Error;
use crate::message::{Warning, and_more, quoted};
use crate::number::{Fraction, Number, Quantity, Wide};
use crate::parallel;

/// A sum this close to 1 is rescaled silently. The margin covers adding up in doubles.
const SILENT: f64 = 1e-9 + 1e-15;
/// A sum this close to 1 is rescaled with a warning, since single precision explains it.
pub(super) const SINGLE: f64 = 1e-6;

/// What one pass over a row finds.
#[derive(Clone, Copy, Default)]
struct RowSum {
    /// Of the positive weights. It is zero only without any, even if they are too small for a
    /// double.
    sum: f64,
    has_negative: bool,
    has_zero: bool,
    has_repeat: bool,
    /// All its weight leads back to its own state, and is not 1.
    leaks: bool,
}

/// The rows with their sums. They are checked here as probabilities, and in `rates` as rates.
pub(super) struct Sums<'a> {
    pub(super) rows: &'a Rows,
    names: &'a Names,
    pub(super) options: Options,
    /// What the rows are meant to sum to: 100 if most of them do, and otherwise 1.
    whole: f64,
    sums: Vec<RowSum>,
}

impl RowSum {
    fn of(rows: &Rows, row: usize) -> Self {
        let mut found = Self { has_repeat: rows.repeat(row).is_some(), ..Self::default() };
        for weight in rows.weights(row) {
            if weight.is_zero() {
                found.has_zero = true;
            } else if weight.is_negative() {
                found.has_negative = true;
            } else {
                found.sum += weight.to_f64().max(f64::MIN_POSITIVE);
            }
        }
        let stays = found.sum > 0.0 && rows.row(row).all(|(to, _)| to == row);
        found.leaks = stays && (found.sum != 1.0 || Number::shortfall(rows.weights(row)).is_some());
        found
    }
}

impl<'a> Sums<'a> {
    pub(super) fn new(rows: &'a Rows, names: &'a Names, options: Options) -> Self {
        let sums = parallel::tabulate(rows.count(), 1, |row| RowSum::of(rows, row));
        let positive = sums.iter().filter(|row| row.sum > 0.0);
        let lead: isize = positive.map(|row| if is_near(row.sum, 100.0) { 1 } else { -1 }).sum();
        Self { rows, names, options, whole: if lead > 0 { 100.0 } else { 1.0 }, sums }
    }

    /// A row's sum, as a share of what it should be.
    pub(super) fn share(&self, row: usize) -> f64 {
        self.sums[row].sum / self.whole
    }

    /// Whether all weights are positive, and none is repeated.
    pub(super) fn are_plain(&self) -> bool {
        !self.sums.iter().any(|row| row.has_zero || row.has_negative || row.has_repeat)
    }

    /// Whether no diagonal is positive, and at least half of the rows have a negative one.
    pub(super) fn are_of_a_generator(&self) -> bool {
        let has_diagonal = |row: usize, is_negative| {
            self.rows.row(row).any(|(to, weight)| to == row && weight.is_negative() == is_negative)
        };
        self.sums.iter().any(|row| row.has_negative)
            && !self.rows.used().any(|row| has_diagonal(row, false))
            && 2 * self.rows.used().filter(|&row| has_diagonal(row, true)).count()
                >= self.rows.used().count()
    }

    /// What rows lack: with `substochastic` all of it, and otherwise what is put down to rounding.
    pub(super) fn check(&self, warnings: &mut Vec<Warning>) -> Result<Shortfalls, Fault> {
        let Options { normalize, substochastic, .. } = self.options;
        let mut negative = (0..self.sums.len()).filter(|&row| self.sums[row].has_negative);
        let is_generator = negative.clone().next().is_some()
            && (0..self.sums.len()).all(|row| self.sums[row].sum == 0.0 || self.is_of_rates(row));
        if let Some(row) =
            negative.find(|&row| !(normalize && is_generator && self.is_of_rates(row)))
        {
            let remedy = match self.is_of_rates(row) {
                true => "the row sums to 0, so if the entries are rates, use {rates}",
                false => "a probability is at least 0, so correct it",
            };
            self.check_signs(row, |_| true, remedy)?;
        }
        let whole = self.whole;
        if normalize {
            warnings.extend(self.doubt(is_generator));
            return Ok(Vec::new());
        }
        let (mut rounded, mut closed) = (Vec::new(), Vec::new());
        for (row, found) in self.sums.iter().enumerate() {
            let excess = found.sum / whole - 1.0;
            if found.sum == 0.0 || (substochastic && excess <= SILENT && !found.has_repeat) {
                continue;
            }
            if excess.abs() > SILENT {
                let explained = (rounding(self.rows.weights(row)) / whole).clamp(SINGLE, NEAR);
                if excess.abs() > explained + 1e-12 {
                    return Err(self.wrong_sum(row));
                }
                rounded.extend((!substochastic || excess > 0.0).then_some(row));
            }
            if found.leaks && !substochastic && (whole == 1.0 || excess != 0.0) {
                closed.push(row);
            }
        }
        if whole != 1.0 {
            warnings.push(Warning::note("every row sums to about 100: read as percentages"));
        }
        if let Some(&row) = rounded.first() {
            let (name, more, sum) = (self.name(row), and_more(rounded.len()), self.sum(row));
            warnings.push(Warning::new(format!(
                "row {name} sums to {sum}, which rounding explains; it was rescaled{more}"
            )));
        }
        if let Some(&row) = closed.first() {
            let (name, more) = (self.name(row), and_more(closed.len()));
            let stay = self.rows.row(row).fold(Number::ZERO, |sum, (_, w)| sum.plus(w)).shown();
            let closed = format!(
                "row {name}{more} has only {stay} for staying put, and was rescaled to an \
                 absorbing state"
            );
            warnings.push(
                Warning::new(closed).advise("use {substochastic} if the missing mass is the exit"),
            );
        }
        if substochastic {
            return Ok(self.ways_out(warnings)?);
        }
        let short: BTreeSet<_> = rounded.into_iter().chain(closed).collect();
        Ok(short.into_iter().filter_map(|row| self.shortfall(row)).collect())
    }

    fn shortfall(&self, row: usize) -> Option<(usize, Number)> {
        let weights = self.rows.weights(row);
        if self.whole == 1.0 {
            return Some((row, Number::shortfall(weights)?));
        }
        let missing = Fraction::from(100) - exact_sum(weights);
        (missing > Fraction::ZERO).then(|| (row, Number::from_fraction(missing)))
    }

    /// All that the rows lack, however little.
    fn ways_out(&self, warnings: &mut Vec<Warning>) -> Result<Shortfalls, Error> {
        let count = self.rows.count();
        check_bulk((0..count).flat_map(|row| self.rows.weights(row)))?;
        let exit = self.names.find(EXIT, count);
        let rows = (0..count).into_par_iter().filter(|&row| Some(row) != exit);
        let shortfalls: Shortfalls = rows.filter_map(|row| self.shortfall(row)).collect();
        if shortfalls.is_empty() {
            let idle = "no row sums to less than 1, so {substochastic} adds nothing";
            warnings.push(Warning::new(idle));
        }
        let mut tiny = shortfalls.iter().filter(|(_, missing)| missing.to_f64() < SUSPICIOUS);
        if let Some((row, missing)) = tiny.next() {
            let (name, more) = (self.name(*row), and_more(1 + tiny.count()));
            warnings.push(Warning::new(format!(
                "row {name}{more} falls short of {} by only {}; that counts as a way to the \
                 exit, even if it is a rounding error",
                self.whole,
                missing.shown()
            )));
        }
        let mut empty = shortfalls.iter().filter(|&&(row, _)| self.sums[row].sum == 0.0);
        if let Some((row, _)) = empty.next() {
            let (name, more) = (self.name(*row), and_more(1 + empty.count()));
            warnings.push(Warning::note(format!(
                "row {name}{more} is all zero, so it leads straight to the exit"
            )));
        }
        Ok(shortfalls)
    }

    /// Whether only a row's diagonal is negative, and balances the rest.
    fn is_of_rates(&self, row: usize) -> bool {
        let mut negative = self.rows.row(row).filter(|(_, weight)| weight.is_negative());
        let balances = |(to, weight): (usize, &Number)| {
            to == row && is_near(-weight.to_f64(), self.sums[row].sum)
        };
        negative.next().is_some_and(balances) && negative.next().is_none()
    }

    fn wrong_sum(&self, row: usize) -> Fault {
        let (name, sum, repeat) = (self.name(row), self.sum(row), self.rows.repeat(row));
        let fault = format!("{} {name} sums to {sum}, not {}", self.row_or_column(), self.whole);
        let advice = self.remedy(is_near(self.share(row), 1.0), repeat.is_some());
        let (fault, site) = match repeat {
            Some(to) => (
                format!("with the duplicate transition from {name} to {}, {fault}", self.name(to)),
                Site::Entry(row, to, 1),
            ),
            None => (fault, Site::Row(row)),
        };
        Fault { error: Error::invalid(fault).advise(advice), site }
    }

    pub(super) fn name(&self, state: usize) -> String {
        quoted(&self.names.of(state))
    }

    /// What the file has for a row.
    pub(super) fn row_or_column(&self) -> &'static str {
        if self.options.transpose { "column" } else { "row" }
    }

    fn sum(&self, row: usize) -> String {
        shown(self.rows.row(row).map(|(_, weight)| weight.to_wide()).sum())
    }

    /// Refuses a row's first negative entry among the columns that pass the test.
    pub(super) fn check_signs(
        &self,
        row: usize,
        test: impl Fn(usize) -> bool,
        remedy: &'static str,
    ) -> Result<(), Fault> {
        let (columns, weights) = (self.rows.columns(row), self.rows.weights(row));
        let is_wrong = |&at: &usize| weights[at].is_negative() && test(columns[at] as usize);
        let Some(at) = (0..columns.len()).find(is_wrong) else { return Ok(()) };
        let to = columns[at] as usize;
        let (from, into, weight) = (self.name(row), self.name(to), weights[at].shown());
        let error =
            Error::invalid(format!("the entry from {from} to {into} is negative, {weight}"));
        let earlier = at - columns.partition_point(|&column| column < columns[at]);
        Err(Fault { error: error.advise(remedy), site: Site::Entry(row, to, earlier) })
    }
}

pub(super) fn shown(sum: Wide) -> String {
    format!("{:.12}", Quantity::rounded(sum, f64::EPSILON))
}

/// The most that rounding the printed digits can have moved a row's sum.
///
/// Programs drop trailing zeros, so `0.5` beside `0.485` is taken for `0.500`: each entry has
/// either the most decimal places or the most significant digits seen in its row.
pub(super) fn rounding(weights: &[Number]) -> f64 {
    let printed: Vec<_> = weights.iter().filter_map(Number::printed).collect();
    let nonzero = || printed.iter().filter(|(digits, _)| *digits > 0);
    let finest = nonzero().map(|&(_, place)| place).min().unwrap_or(0);
    let longest = nonzero().map(|(digits, _)| digits.ilog10()).max().unwrap_or(0);
    let last_place = |&(digits, place): &(u64, i32)| match digits.checked_ilog10() {
        Some(length) => Some(finest.max(place - (longest - length) as i32)),
        // `0.00` may be a small chance rounded away; a plain `0` is none.
        None => (place < 0).then_some(finest.min(place)),
    };
    printed.iter().filter_map(last_place).map(|place| 0.5 * 10f64.powi(place)).sum()
}
