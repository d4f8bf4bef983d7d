//! Matrices with names on both sides, whose rows and columns go together by name.

use std::collections::{HashMap, HashSet};
use std::iter::once;

use super::grid::{Grid, Row};
use super::margins::{self, MOST_TITLES};
use super::matrix::{self, Matrix};
use super::{cell, frame, heading};
use crate::chain::Names;
use crate::chain::builder::{Options, Warning, and_more};
use crate::error::{Result, quoted};

/// The number of rows that are held against a header.
const SAMPLE: usize = 40;

/// A header whose names come again down a column.
pub(super) struct Labelled<'a> {
    grid: &'a Grid,
    header: Row<'a>,
    /// The column of the rows' names.
    label: usize,
    /// Each heading with its column, and the same to look up by name.
    headings: Vec<(usize, &'a str)>,
    exact: HashMap<&'a str, usize>,
    loose: HashMap<String, usize>,
}

impl<'a> Labelled<'a> {
    pub(super) fn find(grid: &'a Grid) -> Option<Self> {
        let rows: Vec<_> = grid.rows().take(MOST_TITLES + SAMPLE).collect();
        for (at, &header) in rows.iter().enumerate().take(MOST_TITLES) {
            let below = rows[at + 1..].iter().copied().filter(|row| row.has_number());
            let sample: Vec<_> = below.take(SAMPLE).collect();
            let first = *sample.first()?;
            let texts = first.cells().filter(|(_, text)| !cell::is_number(text)).take(2);
            let labels = texts.chain([first.first()]);
            let mut tried = labels.filter_map(|(label, _)| Self::fit(grid, header, label, &sample));
            if let Some(found) = tried.next() {
                return Some(found);
            }
            // Past the header of an edge list, or the first row of data, there is none to come.
            if header.texts().filter_map(heading::end).count() == 2
                && header.len() == first.len()
                && header.texts().any(|text| heading::value_rank(text) > 0)
            {
                return None;
            }
            let is_comment = at == 0 && grid.starts_with_comment;
            if header.has_number() && rows[at + 1].has_number() && header.len() > 2 && !is_comment {
                return None;
            }
        }
        None
    }

    fn fit(grid: &'a Grid, header: Row<'a>, label: usize, sample: &[Row]) -> Option<Self> {
        // Without separators the corner may be missing or several words, so align on the right.
        let (add, take) = match grid.is_spaced() {
            true if sample[0].width() > header.width() + 1 => return None,
            true => (sample[0].width(), header.width()),
            false => (usize::from(label == 0 && frame::is_one_short(header, sample)), 0),
        };
        let placed =
            header.cells().filter_map(|(at, text)| Some(((at + add).checked_sub(take)?, text)));
        let (corner, headings): (Vec<_>, Vec<_>) = placed.partition(|&(place, _)| place == label);
        let exact = headings.iter().map(|&(place, name)| (name, place)).collect();
        let loose = headings.iter().map(|&(place, name)| (heading::loosely(name), place)).collect();
        let this = Self { grid, header, label, headings, exact, loose };

        let matches = |row: &&Row| row.get(label).and_then(|name| this.column(name));
        let matched: HashSet<_> = sample.iter().filter_map(|row| matches(&row)).collect();
        let cells = sample.iter().filter(|row| matches(row).is_some()).flat_map(|row| row.cells());
        let values = cells.filter(|&(place, _)| place != label);
        let lead: isize = values.map(|(_, text)| if cell::is_number(text) { 1 } else { -1 }).sum();
        // A row with numbers may be data, so it needs more to pass for a header than words do.
        let has_corner_number = corner.iter().any(|(_, text)| cell::is_number(text));
        let is_distinct = this.exact.len() == this.headings.len();
        let is_left = |(place, _): &(usize, &str)| *place < label;
        let is_one_sided = this.headings.iter().all(is_left)
            || !this
                .headings
                .iter()
                .any(|heading| is_left(heading) && !heading::is_index(heading.1));
        let is_sole_row = corner.is_empty() && add == take && sample.len() == 1;
        let is_convincing = !header.has_number()
            || (!has_corner_number
                && is_one_sided
                && (is_distinct || !header.texts().skip(1).all(cell::is_number))
                && (matched.len() > 1 || is_sole_row));
        let most = if header.has_number() { SAMPLE } else { this.headings.len() + 1 };
        let needed = sample.len().min(most);
        (lead > 0 && 2 * matched.len() >= needed && is_convincing).then_some(this)
    }

    /// The column that goes with a row's name.
    fn column(&self, name: &str) -> Option<usize> {
        let loose = |name: &str| self.loose.get(&heading::loosely(name));
        let found = self.exact.get(name).or_else(|| loose(name));
        found.or_else(|| loose(&heading::as_in_r(name))).copied()
    }

    pub(super) fn matrix(&self, options: Options) -> Result<Matrix<'a>> {
        let mut seen = HashSet::new();
        if let Some((_, name)) = self.headings.iter().find(|(_, name)| !seen.insert(name)) {
            return Err(matrix::duplicate(name).at_line(self.header.line()));
        }
        let mut warnings = Vec::new();
        if let Some(corner) = self.header.get(self.label)
            && heading::says_to_then_from(corner)
            && !options.transpose
        {
            warnings.push(Warning::new(format!(
                "the rows are read as the sources, though the corner says {}; if the columns are, use --transpose",
                quoted(corner)
            )));
        }
        let mut rows = self.rows(&mut warnings)?;
        let mut columns = HashMap::from([(self.label, None)]);
        columns.extend(
            self.extra_columns(&mut rows, &mut warnings).into_iter().map(|place| (place, None)),
        );

        // Among counts, no row sum would show that totals were taken for a state.
        if let Some(&(place, name)) = self.headings.last()
            && options.normalize
            && heading::is_total(name)
            && !columns.contains_key(&place)
            && !takes_half(place, &rows)
        {
            warnings.push(Warning::new(format!(
                "{} is read as a state, since its column is not the rows' sums; if it holds totals, \
                 remove them",
                quoted(name)
            )));
        }

        // Exact names go first, so that `a` never takes the column of `A`.
        let mut names: Vec<_> = rows.iter().map(|&(_, name)| name).collect();
        let mut strangers = Vec::new();
        let (exact, inexact): (Vec<_>, _) =
            (0..rows.len()).partition(|&at| self.exact.contains_key(names[at]));
        for state in exact.iter().chain(&inexact).copied() {
            match self.column(names[state]).filter(|place| !columns.contains_key(place)) {
                Some(place) => drop(columns.insert(place, Some(state))),
                None => strangers.push(rows[state]),
            }
        }
        let lone: Vec<_> =
            self.headings.iter().filter(|(place, _)| !columns.contains_key(place)).collect();
        match (strangers.first(), lone.first()) {
            (Some((row, name)), Some(_)) => {
                let distance = |other: &str| strsim::osa_distance(&quoted(name), &quoted(other));
                let nearest =
                    lone.iter().map(|(_, other)| *other).min_by_key(|other| distance(other));
                return Err(matrix::mismatch(name, nearest.unwrap_or("")).at_line(row.line()));
            }
            (Some((_, name)), None) => warnings.push(Warning::new(format!(
                "{}{} has a row but no column, so its column is taken to be all zero",
                quoted(name),
                and_more(strangers.len())
            ))),
            (None, Some((_, name))) => warnings.push(Warning::new(format!(
                "{}{} has a column but no row, so its row is taken to be all zero",
                quoted(name),
                and_more(lone.len())
            ))),
            (None, None) => {}
        }
        for &(place, name) in lone {
            columns.insert(place, Some(names.len()));
            names.push(name);
        }
        if exact.is_empty() && names.iter().all(|&name| heading::without_direction(name) != name) {
            names.iter_mut().for_each(|name| *name = heading::without_direction(name));
        }
        let (count, names) = (names.len(), names.into_iter().map(str::to_owned).collect());
        let rows = rows.into_iter().map(|(row, _)| row).collect();
        Ok(Matrix { grid: self.grid, rows, columns, count, names: Names::Listed(names), warnings })
    }

    /// The rows of states with their names, without the notes and totals among and below them.
    fn rows(&self, warnings: &mut Vec<Warning>) -> Result<Vec<(Row<'a>, &'a str)>> {
        let below: Vec<_> =
            self.grid.rows().skip_while(|row| row.line() <= self.header.line()).collect();
        let has_column =
            |row: &Row| row.get(self.label).and_then(|name| self.column(name)).is_some();
        let last = below.iter().rposition(|row| has_column(row) && row.has_number()).unwrap_or(0);
        let (mut rows, mut seen, mut skipped) = (Vec::new(), HashSet::new(), None);
        // Each try at a row of totals is a pass over the table, so there are only so many.
        let mut tries = 0..SAMPLE;
        for (at, &row) in below.iter().enumerate() {
            let name = row.get(self.label);
            let is_new = name.is_some_and(|name| !seen.contains(name));
            let is_prose =
                || row.cells().any(|(place, text)| place != self.label && !cell::is_number(text));
            let is_aside = || row.line() > below[last].line() + (at - last) && row.len() <= 2;
            if has_column(&row) && is_new {
                // a state, whatever its cells hold
            } else if (!row.has_number() && (at > last || row.len() == 1 || rows.is_empty()))
                || row.texts().eq(self.header.texts())
                || match name {
                    Some(name) => is_new && heading::is_total(name),
                    None => at > last && tries.next().is_some() && self.sums_columns(row, &rows),
                }
            {
                continue;
            } else if at > last && (is_prose() || is_aside()) {
                skipped.get_or_insert(row);
                continue;
            }
            let name = name.ok_or_else(|| matrix::unnamed(row))?;
            if !seen.insert(name) {
                return Err(matrix::duplicate(name).at_line(row.line()));
            }
            rows.push((row, name));
        }
        warnings.extend(skipped.map(margins::skipped));
        Ok(rows)
    }

    /// The columns of totals, row numbers and remarks. A row of totals goes with its column.
    fn extra_columns(
        &self,
        rows: &mut Vec<(Row<'a>, &'a str)>,
        warnings: &mut Vec<Warning>,
    ) -> Vec<usize> {
        let mut extra = Vec::new();
        let with_rows: HashSet<_> = rows.iter().filter_map(|(_, name)| self.column(name)).collect();
        for &(place, name) in &self.headings {
            let cells = || rows.iter().filter_map(|(row, _)| row.get(place));
            if !with_rows.contains(&place) {
                let is_remarks = (place < self.label || place >= self.header.last_column())
                    && place != self.label + 1
                    && cells().next().is_some()
                    && !cells().any(cell::is_number);
                let is_index = place == 0
                    && place < self.label
                    && (heading::is_index(name) || heading::are_counting(cells()));
                if heading::is_total(name) && !self.sums_rows(place, rows) {
                    let name = quoted(name);
                    warnings.push(Warning::new(format!(
                        "column {name} was skipped as totals, though it is not the rows' sums"
                    )));
                }
                extra.extend((heading::is_total(name) || is_remarks || is_index).then_some(place));
            } else if heading::is_total(name)
                && self.sums_rows(place, rows)
                && !takes_half(place, rows)
            {
                rows.retain(|&(_, label)| self.column(label) != Some(place));
                extra.push(place);
            }
        }
        let first = self.headings[0].0;
        extra.extend((0..self.label.min(first)).rev().take(2));
        let past = self.headings[self.headings.len() - 1].0.max(self.label) + 1;
        extra.extend(self.sums_rows(past, rows).then_some(past));
        extra
    }

    /// Whether a column holds each row's sum. That of an empty row, or of the totals, may be left out.
    fn sums_rows(&self, column: usize, rows: &[(Row, &str)]) -> bool {
        let sums = |(row, name): &(Row, &str)| {
            let others = row.cells().filter(|&(place, _)| place != column && place != self.label);
            let total = row.get(column);
            is_sum(total.or(Some("0")), others.map(|(_, text)| text))
                || (total.is_none() && heading::is_total(name))
        };
        rows.len() > 1
            && rows.iter().all(sums)
            && rows.iter().any(|(row, _)| row.get(column).is_some())
    }

    /// Whether a row holds each column's sum.
    fn sums_columns(&self, total: Row, rows: &[(Row, &str)]) -> bool {
        let column = |place| rows.iter().filter_map(move |(row, _)| row.get(place));
        rows.len() > 1 && total.cells().all(|(place, text)| is_sum(Some(text), column(place)))
    }
}

/// A state that takes half of every row also equals the sum of the others.
fn takes_half(column: usize, rows: &[(Row, &str)]) -> bool {
    rows.iter().filter_map(|(row, _)| row.get(column)).all(|text| is_sum(Some("0.5"), once(text)))
}

fn is_sum<'a>(total: Option<&str>, terms: impl Iterator<Item = &'a str>) -> bool {
    let sum: f64 = terms.filter_map(cell::roughly).sum();
    total.and_then(cell::roughly).is_some_and(|total| cell::is_about(total, sum))
}
