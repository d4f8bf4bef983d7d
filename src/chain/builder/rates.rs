//! What is asked of rates: none is negative, and a diagonal is nothing or minus the rest of its row.
//!
//! Only the entries off the diagonal make the chain, so a diagonal that passes is of no further use.

use super::advice::{NEAR, is_near};
use super::exit::SUSPICIOUS;
use super::rows::exact_sum;
use super::sums::{SINGLE, Sums, rounding, shown};
use super::{Amounts, Fault, Options, Site, check_bulk};
use crate::chain::Shortfalls;
use crate::error::Error;
use crate::message::{Warning, and_more};
use crate::number::{Fraction, Number, Wide};

/// Only what fifteen digits cannot hold goes unsaid: beside a repair, a whole failure rate is tiny.
const DOUBLE: f64 = 2e-14;

impl Sums<'_> {
    /// What diagonals have beyond the rest of their rows: with `substochastic` all of it, and
    /// otherwise what is put down to rounding.
    ///
    /// Without `options.rates` they are only guessed to be rates, and each row has to bear that out.
    pub(super) fn check_rates(&self, warnings: &mut Vec<Warning>) -> Result<Shortfalls, Fault> {
        let Options { rates, substochastic, is_matrix, may_ask, .. } = self.options;
        let mut rounded = Vec::new();
        for row in 0..self.rows.count() {
            self.check_signs(row, |to| to != row, "a rate is at least 0, so correct it")?;
            let (diagonal, rest) = self.diagonal_and_rest(row);
            let is_loop = !is_matrix && !self.diagonals(row).any(Number::is_negative);
            if rates && (is_loop || self.diagonals(row).next().is_none()) {
                continue;
            }
            let excess = -(diagonal + rest);
            if excess.abs() <= rest * DOUBLE || (substochastic && excess > Wide::ZERO) {
                continue;
            }
            // Whole numbers are not rounded.
            let weights = self.rows.weights(row);
            let has_places = weights.iter().filter_map(Number::printed).any(|(_, place)| place < 0);
            let explained =
                Wide::from(if has_places { rounding(weights).min(f64::MAX) } else { 0.0 });
            // Single precision explains a little more, unless that is much of some rate.
            let least =
                self.rows.row(row).map(|(_, rate)| rate.to_wide().abs()).fold(rest, Wide::min);
            let single = (rest * SINGLE).min(least * 0.01);
            if excess.abs() > explained.min(rest * NEAR).max(single) + rest * DOUBLE {
                return Err(self.wrong_diagonal(row));
            }
            rounded.push(row);
        }
        if !rates {
            warnings.push(Warning::note("the diagonal is negative: read as rates"));
        }
        warnings.extend(rounded.first().map(|&row| {
            let (fault, more) = (self.imbalance(row), and_more(rounded.len()));
            Warning::new(format!("{fault}, which rounding explains; only the others count{more}"))
        }));
        warnings.extend(self.doubt_of_rates());
        if substochastic {
            return Ok(self.excesses(warnings)?);
        }
        rounded.retain(|_| may_ask && is_matrix);
        Ok(rounded.into_iter().filter_map(|row| self.excess(row)).collect())
    }

    fn diagonals(&self, row: usize) -> impl Iterator<Item = &Number> {
        self.rows.row(row).filter(move |&(to, _)| to == row).map(|(_, weight)| weight)
    }

    fn diagonal_and_rest(&self, row: usize) -> (Wide, Wide) {
        let others = self.rows.row(row).filter(|&(to, _)| to != row);
        (self.diagonals(row).map(Number::to_wide).sum(), others.map(|(_, w)| w.to_wide()).sum())
    }

    fn excess(&self, row: usize) -> Option<(usize, Number)> {
        self.diagonals(row).find(|weight| weight.is_negative())?;
        let excess = -exact_sum(self.rows.weights(row));
        (excess > Fraction::ZERO).then(|| (row, Number::from_fraction(excess)))
    }

    fn excesses(&self, warnings: &mut Vec<Warning>) -> Result<Shortfalls, Error> {
        let rows = 0..self.rows.count();
        check_bulk(rows.clone().flat_map(|row| self.rows.weights(row)))?;
        let excesses: Shortfalls = rows.filter_map(|row| self.excess(row)).collect();
        if excesses.is_empty() {
            let idle = "no diagonal exceeds the rest of its row, so with {substochastic} nothing leads to the exit";
            warnings.push(Warning::new(idle));
        }
        let mut tiny = excesses
            .iter()
            .filter(|(row, by)| by.to_wide() < self.diagonal_and_rest(*row).1 * SUSPICIOUS);
        if let Some((row, by)) = tiny.next() {
            let (name, more) = (self.name(*row), and_more(1 + tiny.count()));
            warnings.push(Warning::new(format!(
                "the diagonal of {name}{more} exceeds the rest by only {}; that counts as a way to \
                 the exit, even if it is a rounding error",
                by.shown()
            )));
        }
        Ok(excesses)
    }

    fn imbalance(&self, row: usize) -> String {
        let (diagonal, rest) = self.diagonal_and_rest(row);
        let name = self.name(row);
        let line = self.row_or_column();
        format!(
            "the diagonal entry from {name} to {name} is {}, but the other rates in its {line} sum \
             to {}",
            shown(diagonal),
            shown(rest)
        )
    }

    fn wrong_diagonal(&self, row: usize) -> Fault {
        let (diagonal, rest) = self.diagonal_and_rest(row);
        let none_short = || {
            (0..self.rows.count())
                .map(|row| self.diagonal_and_rest(row))
                .all(|(own, rest)| -own >= rest * 0.98)
        };
        let advice = match () {
            () if self.are_probabilities() => {
                "the rows sum to 1, as probabilities do, so leave out {rates}"
            }
            () if self.columns_balance() && self.options.transpose => {
                "the rows as written do balance, so leave out {transpose}"
            }
            () if self.columns_balance() => "the columns do balance, so use {transpose}",
            () if diagonal.is_zero() => "write minus that sum, or use {rates}",
            () if -diagonal > rest && none_short() => {
                "write minus that sum, or use {substochastic} if the excess leads to the exit"
            }
            () => "write minus that sum, or correct the rates",
        };
        let has_entry = self.rows.columns(row).binary_search(&(row as u32)).is_ok();
        let site = if has_entry { Site::Entry(row, row, 0) } else { Site::Row(row) };
        Fault { error: Error::invalid(self.imbalance(row)).advise(advice), site }
    }

    fn columns_balance(&self) -> bool {
        let mut sums = vec![(Wide::ZERO, Wide::ZERO); self.rows.count()];
        for (_, to, weight) in self.rows.entries() {
            sums[to] = (sums[to].0 + weight.to_wide(), sums[to].1 + weight.to_wide().abs());
        }
        sums.into_iter().all(|(sum, size)| sum.abs() <= size * 1e-3)
    }

    /// Whether all rows sum to 1 or to 100, and not just because each holds one rate.
    fn are_probabilities(&self) -> bool {
        let sum = |row| self.rows.row(row).map(|(_, weight)| weight.to_f64()).sum::<f64>();
        [1.0, 100.0].into_iter().any(|whole| self.rows.used().all(|row| is_near(sum(row), whole)))
            && self.rows.used().any(|row| self.rows.row(row).count() > 1)
    }

    /// What else the entries may be, though they are read as asked.
    fn doubt_of_rates(&self) -> Option<Warning> {
        let stays = || (0..self.rows.count()).any(|row| self.diagonals(row).next().is_some());
        (self.options.amounts == Amounts::Unsaid && self.are_probabilities() && stays()).then(|| {
            Warning::new(
                "the rows sum to 1, as probabilities do; if that is what they are, leave out {rates}",
            )
        })
    }
}
