//! What becomes of rows that do not sum to 1.
//!
//! A probability is a weight over its row's sum, so to rescale a row is just to accept it.

use rayon::prelude::*;

use super::rows::Rows;
use super::{Fault, Options, Place, Warning, and_more, shown};
use crate::chain::Names;
use crate::error::{Error, quoted};
use crate::number::{Number, Quantity, Wide};

/// A sum this close to 1 is rescaled silently. The margin covers adding up in doubles.
const SILENT: f64 = 1e-9 + 1e-15;
/// A sum this close to 1 is rescaled with a warning, if rounding explains it.
const NEAR: f64 = 0.02 + 1e-12;

/// What one pass over a row finds.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Zero only for a row of zeros, even if its weights are too small for a double.
    sum: f64,
    has_negative: bool,
    has_zero: bool,
    /// The row's one weight leads back to its own state, and is not 1.
    leaks: bool,
}

/// The rows with their sums.
pub(super) struct Sums<'a> {
    rows: &'a Rows,
    names: &'a Names,
    options: Options,
    tallies: Vec<Tally>,
}

impl<'a> Sums<'a> {
    pub(super) fn new(rows: &'a Rows, names: &'a Names, options: Options) -> Self {
        let tally = |row: usize| {
            let (mut tally, mut nonzero) = (Tally::default(), 0);
            for weight in rows.weights(row) {
                if weight.is_zero() {
                    tally.has_zero = true;
                } else {
                    nonzero += 1;
                    tally.has_negative |= weight.is_negative();
                    tally.sum += weight.to_f64().max(f64::MIN_POSITIVE);
                }
            }
            let leaks = |(to, weight): (usize, &Number)| {
                to == row && (tally.sum != 1.0 || *weight != Number::ONE)
            };
            tally.leaks = nonzero == 1 && rows.row(row).all(leaks);
            tally
        };
        let tallies = (0..rows.count()).into_par_iter().map(tally).collect();
        Self { rows, names, options, tallies }
    }

    pub(super) fn has_zeros(&self) -> bool {
        self.tallies.iter().any(|tally| tally.has_zero)
    }

    pub(super) fn check(&self, warnings: &mut Vec<Warning>) -> Result<(), Fault> {
        if let Some(row) = self.tallies.iter().position(|tally| tally.has_negative) {
            return Err(self.negative(row));
        }
        if self.options.normalize {
            return Ok(());
        }
        let whole = self.whole();
        let (mut rounded, mut closed) = (Vec::new(), Vec::new());
        for (row, tally) in self.tallies.iter().enumerate() {
            let excess = tally.sum / whole - 1.0;
            if tally.sum == 0.0 || (self.options.substochastic && excess <= SILENT) {
                continue;
            }
            if excess.abs() > SILENT {
                let explained = || rounding(self.rows.weights(row)) / whole + 1e-12;
                if excess.abs() > NEAR || excess.abs() > explained() {
                    return Err(self.wrong_sum(row, whole));
                }
                rounded.push(row);
            }
            if tally.leaks && (whole == 1.0 || excess != 0.0) {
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
            let stay = self.rows.row(row).map(|(_, weight)| shown(weight)).collect::<String>();
            warnings.push(Warning::new(format!(
                "row {name}{more} has only {stay} for staying put, and was rescaled to an \
                 absorbing state; use --substochastic if the missing mass is the exit"
            )));
        }
        Ok(())
    }

    /// What the rows are meant to sum to: 100 if most of them do, and otherwise 1.
    fn whole(&self) -> f64 {
        let sums = self.tallies.iter().map(|tally| tally.sum).filter(|&sum| sum > 0.0);
        let lead: isize = sums.map(|sum| if is_near(sum, 100.0) { 1 } else { -1 }).sum();
        if lead > 0 && !self.options.substochastic { 100.0 } else { 1.0 }
    }

    fn negative(&self, row: usize) -> Fault {
        let negative = self.rows.row(row).find(|(_, weight)| weight.is_negative());
        let (to, weight) = negative.expect("the tally found one");
        let balance: f64 = self.rows.row(row).map(|(_, weight)| weight.to_f64()).sum();
        let remedy = if to == row && balance.abs() <= NEAR * self.tallies[row].sum {
            "the row sums to 0, like the rates of a continuous-time model (CTMC), which is not \
             supported; give the probabilities of one step"
        } else {
            "a probability is at least 0, so correct it"
        };
        let (from, into, weight) = (self.name(row), self.name(to), shown(weight));
        let message = format!("the entry from {from} to {into} is negative, {weight}; {remedy}");
        Fault::new(Error::invalid(message), Place::Entry(row, to))
    }

    fn wrong_sum(&self, row: usize, whole: f64) -> Fault {
        let none_over = self.tallies.iter().all(|tally| tally.sum <= 1.0 + SILENT);
        let remedy = match (self.columns_are_stochastic(), self.options.transpose) {
            (true, false) => "the columns do sum to that, so use --transpose",
            (true, true) => "the rows as written do, so leave out --transpose",
            _ if self.options.substochastic => {
                "--substochastic needs sums of at most 1, so correct it, or write percentages with %"
            }
            _ if none_over && is_near(self.tallies[row].sum, 1.0) => {
                "rounding does not explain that, so correct it, or use --substochastic if the \
                 missing mass is the exit, or --normalize to scale it up"
            }
            _ if none_over => "correct it, or use --substochastic if the missing mass is the exit",
            _ => "correct it, or use --normalize if the entries are counts or weights",
        };
        let line = if self.options.transpose { "column" } else { "row" };
        let (name, sum) = (self.name(row), self.sum(row));
        let message = format!("{line} {name} sums to {sum}, not {whole}; {remedy}");
        Fault::new(Error::invalid(message), Place::Row(row))
    }

    fn columns_are_stochastic(&self) -> bool {
        let mut sums = vec![0.0; self.rows.count()];
        for (column, weight) in (0..self.rows.count()).flat_map(|row| self.rows.row(row)) {
            sums[column] += weight.to_f64();
        }
        let all_near = |whole, sums: &[f64]| sums.iter().all(|&s| s == 0.0 || is_near(s, whole));
        let row_sums: Vec<_> = self.tallies.iter().map(|tally| tally.sum).collect();
        let fits = |whole| all_near(whole, &sums) && !all_near(whole, &row_sums);
        sums.iter().any(|&sum| sum > 0.0) && [1.0, 100.0].into_iter().any(fits)
    }

    fn name(&self, state: usize) -> String {
        quoted(&self.names.of(state))
    }

    fn sum(&self, row: usize) -> String {
        let sum: Wide = self.rows.row(row).map(|(_, weight)| weight.to_wide()).sum();
        format!("{:.12}", Quantity::rounded(sum, f64::EPSILON))
    }
}

fn is_near(sum: f64, whole: f64) -> bool {
    (sum / whole - 1.0).abs() <= NEAR
}

/// The most that rounding the printed digits can have moved a row's sum.
///
/// Programs drop trailing zeros, so `0.5` beside `0.485` is taken for `0.500`: each entry has
/// either the most decimal places or the most significant digits seen in its row.
fn rounding(weights: &[Number]) -> f64 {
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
