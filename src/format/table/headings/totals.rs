//! Rows and columns that stand beside a matrix. A total is one only if it is the sum.

use std::ops::AddAssign;

use crate::format::table::cells::{Grid, GridRow};
use crate::format::table::spelling::Spelling;
use crate::format::table::vocabulary::{self, Meaning};
use crate::message::{Warning, quoted};
use crate::number::Number;

/// A sum of printed numbers, with the most that their rounding can have moved it.
#[derive(Clone, Copy, Default)]
pub(in crate::format) struct Sum {
    pub(in crate::format) value: f64,
    rounding: f64,
}

impl Sum {
    pub(in crate::format) fn of(number: &Number) -> Self {
        let last_place = number.printed().map(|(_, place)| place).filter(|&place| place < 0);
        let rounding = last_place.map_or(0.0, |place| 0.5 * 10f64.powi(place));
        Self { value: number.to_f64(), rounding }
    }

    /// A state that takes half of every row also equals the sum of the others.
    pub(in crate::format) fn is_half(self) -> bool {
        (self.value - 0.5).abs() <= 0.01
    }

    /// Whether the `total` under this heading is this sum. Whole numbers count as exact, unless
    /// they are percentages or the heading leaves no doubt.
    pub(in crate::format) fn is(self, total: Self, heading: &str) -> bool {
        let loosest = 0.02 * total.value.abs();
        let is_lenient = total.value == 100.0
            || !vocabulary::is_total(heading)
            || vocabulary::is_plainly_total(heading);
        let allowed =
            if is_lenient { loosest } else { loosest.min(self.rounding + total.rounding) };
        (self.value - total.value).abs() <= allowed + 1e-9 * total.value.abs()
    }

    fn is_whole(self) -> bool {
        [1.0, 100.0].into_iter().any(|whole| (self.value / whole - 1.0).abs() <= 0.02)
    }
}

impl AddAssign for Sum {
    fn add_assign(&mut self, other: Self) {
        self.value += other.value;
        self.rounding += other.rounding;
    }
}

/// A matrix's rows, whose names stand in the column `label`.
pub(super) struct Totals<'a, 'b> {
    rows: &'b [GridRow<'a>],
    label: Option<usize>,
    filtered: &'a [usize],
    spelling: Spelling,
}

impl<'a, 'b> Totals<'a, 'b> {
    pub(super) fn new(grid: &'a Grid, rows: &'b [GridRow<'a>], label: Option<usize>) -> Self {
        let spelling = grid.spelling(rows.iter().take(40).flat_map(|row| row.texts()));
        Self { rows, label, filtered: &grid.filtered, spelling }
    }

    /// A cell without a number counts as 0.
    fn cell(&self, row: GridRow, place: usize) -> Sum {
        let number = row.get(place).and_then(|_| row.number(place, &self.spelling).ok());
        number.map_or(Sum::default(), |number| Sum::of(&number))
    }

    fn across(&self, row: GridRow, without: &[usize]) -> Sum {
        let places =
            self.places(row).filter(|at| !self.filtered.contains(at) && !without.contains(at));
        let mut sum = Sum::default();
        places.for_each(|place| sum += self.cell(row, place));
        sum
    }

    /// The columns of a row's cells, other than its name.
    fn places(&self, row: GridRow) -> impl Iterator<Item = usize> {
        row.cells().map(|(place, _)| place).filter(|&place| Some(place) != self.label)
    }

    /// Whether a column holds each row's sum. That of an empty row, or of the totals, may be left
    /// out.
    pub(super) fn sums_rows(&self, column: usize, heading: &str) -> bool {
        let sums = |&row: &GridRow<'a>| {
            let is_totals =
                || self.label.and_then(|label| row.get(label)).is_some_and(vocabulary::is_total);
            self.across(row, &[column]).is(self.cell(row, column), heading)
                || (row.get(column).is_none() && is_totals())
        };
        let mut cells = self.rows.iter().filter(|row| row.get(column).is_some());
        self.rows.iter().all(sums) && cells.any(|&row| !self.cell(row, column).is_half())
    }

    /// Whether a row holds each column's sum over the other rows.
    pub(super) fn sums_columns(&self, total: GridRow<'a>, heading: &str) -> bool {
        let others = self.rows.iter().copied().filter(|row| row.line() != total.line());
        let holds_sum = |place| {
            let mut sum = Sum::default();
            others.clone().for_each(|row| sum += self.cell(row, place));
            sum.is(self.cell(total, place), heading)
        };
        others.clone().next().is_some() && self.places(total).all(holds_sum)
    }

    /// Of the columns that have no row, those without which the rows sum to 100%, as they do beside
    /// a count of issuers. Among `weights`, where any sum will do, that alone shows nothing.
    pub(super) fn beside_shares(
        &self,
        lone: &[(usize, &str)],
        skipped: &[usize],
        are_weights: bool,
    ) -> Vec<usize> {
        const MOST_TRIED: usize = 20;
        let is_named =
            |name: &str| vocabulary::is_total(name) || vocabulary::meaning(name) == Meaning::Count;
        let cells = |place| self.rows.iter().filter_map(move |row| row.get(place));
        let has_percent =
            || self.rows.iter().any(|row| row.texts().any(|text| text.ends_with('%')));
        let is_count = |place| {
            let values = || self.rows.iter().map(|&row| self.cell(row, place).value);
            values().all(|x| x.fract() == 0.0)
                && values().any(|x| x > 1.0)
                && !cells(place).any(|text| text.ends_with('%'))
        };
        let may_go = |&&(place, name): &&(usize, &str)| match are_weights {
            true => {
                (is_count(place) && has_percent())
                    || (vocabulary::meaning(name) == Meaning::Count && self.rows.len() > 1)
            }
            false => is_named(name) || is_count(place),
        };
        let candidates: Vec<_> = lone.iter().take(MOST_TRIED).filter(may_go).copied().collect();
        // A typing error in one row is for the check of the sums to name.
        let misfits = |dropped: &[usize]| {
            let without = [skipped, dropped].concat();
            let sums = self.rows.iter().map(|&row| self.across(row, &without));
            sums.filter(|sum| sum.value != 0.0 && !sum.is_whole()).count()
        };
        if candidates.is_empty() || 2 * misfits(&[]) <= self.rows.len() {
            return Vec::new();
        }
        let named = candidates.iter().filter(|(_, name)| is_named(name));
        let named: Vec<_> = named.map(|&(place, _)| place).collect();
        let singles = candidates.iter().map(|&(place, _)| vec![place]);
        let with_named = candidates.iter().map(|&(place, _)| [&named[..], &[place]].concat());
        let fits = |dropped: &Vec<usize>| {
            let is_sure = !are_weights && dropped.iter().all(|place| named.contains(place));
            2 * misfits(dropped) <= if is_sure { self.rows.len() - 1 } else { 0 }
        };
        singles.chain(with_named).find(fits).unwrap_or_default()
    }
}

pub(in crate::format) fn not_the_sums(what: &str, name: &str) -> Warning {
    Warning::new(format!("{what} {} was skipped, though it does not hold the sums", quoted(name)))
}
