//! Matrices, and how to read one whose rows and columns go together by position.

use std::collections::{HashMap, HashSet};

use super::cell;
use super::frame::{self, Column, Frame};
use super::grid::{Grid, Row, Separator};
use super::{Reading, heading};
use crate::chain::Names;
use crate::chain::builder::Warning;
use crate::error::{Error, Result, quoted};
use crate::format::listing::Listing;

/// Where a matrix lies in a grid.
pub(super) struct Matrix<'a> {
    pub(super) grid: &'a Grid,
    /// The rows of the first states, in order.
    pub(super) rows: Vec<Row<'a>>,
    /// The state of each column that is known. Names and totals have none.
    pub(super) columns: HashMap<usize, Option<usize>>,
    pub(super) count: usize,
    pub(super) names: Names,
    pub(super) warnings: Vec<Warning>,
}

impl<'a> Matrix<'a> {
    /// The square matrix in a frame, with names on one side at most, or only numbers on the other.
    pub(super) fn by_position(frame: &Frame<'a>) -> Result<Self> {
        let (grid, mut rows, mut headings) = (frame.grid, frame.body.clone(), frame.headings());
        let all = frame.columns();
        let label = label_column(frame, &all);
        // Columns of remarks may follow the numbers.
        let remarks = all[1..].iter().rev().take_while(|column| column.is_text()).last();
        let end = remarks
            .filter(|_| all.len() > rows.len() + usize::from(label.is_some()))
            .map_or(usize::MAX, |column| column.place);
        let past_label = |place: &usize| label.is_none_or(|label| *place > label) && *place < end;
        let places = rows.iter().flat_map(|row| row.cells().map(|(place, _)| place));
        let (left, right) = places
            .filter(past_label)
            .fold((usize::MAX, 0), |(left, right), place| (left.min(place), right.max(place)));
        let span = (right + 1).saturating_sub(left);
        if rows.len() == span + 1 && rows[0].len() == span && heading::are_counting(rows[0].texts())
        {
            headings = rows.remove(0).cells().collect();
        }
        headings.retain(|(place, _)| past_label(place));
        let mut columns: HashMap<_, _> =
            (0..label.map_or(0, |label| label + 1)).map(|place| (place, None)).collect();
        if rows.len() > 1
            && label
                .and_then(|label| rows[rows.len() - 1].get(label))
                .is_some_and(heading::is_total)
        {
            rows.pop();
        }
        let count = rows.len();
        if headings.len() == count + 1 && heading::is_total(headings[count].1) {
            columns.extend(headings.pop().map(|(place, _)| (place, None)));
        }

        let first = label.map_or(0, |label| label + 1);
        let is_full = rows.iter().all(|row| row.len() >= count);
        let places: Vec<_> = if headings.len() == count {
            headings.iter().map(|&(place, _)| place).collect()
        } else if headings.len() >= span.max(2) && !grid.starts_with_comment {
            return Err(not_square(&rows, headings.len(), grid));
        } else if span == count && (is_full || left == first) {
            (left..=right).collect()
        } else if !is_full
            && right < first + count
            && (right + 1 == first + count || rows[0].width() == first + count)
        {
            (first..first + count).collect() // empty cells stand for zeros
        } else {
            return Err(not_square(&rows, span, grid));
        };
        columns.extend(places.into_iter().zip((0..).map(Some)));

        let mut warnings = frame.warnings.clone();
        let header = frame.header.unwrap_or(frame.body[0]);
        let top =
            (headings.len() == count).then(|| headings.iter().map(|&(_, name)| name).collect());
        if top.is_some() && grid.starts_with_comment {
            let line = header.line();
            warnings.push(Warning::note(format!("the comment in line {line} names the states")));
        }
        let names = names(&rows, label, top, header.line())?;
        Ok(Self { grid, rows, columns, count, names, warnings })
    }

    pub(super) fn read(self) -> Result<Reading> {
        let last = self.columns.keys().copied().max().unwrap_or(0);
        let mut columns = vec![None; last + 1];
        self.columns.iter().for_each(|(&place, &state)| columns[place] = Some(state));
        let role = |place: usize| columns.get(place).copied().flatten();
        let values = || {
            let cells = self.rows.iter().flat_map(|row| row.cells());
            cells.filter(|&(place, _)| role(place).flatten().is_some()).map(|(_, text)| text)
        };
        let spelling = self.grid.spelling(values());
        // Where zeros are written out, a row that stops early has lost something.
        let is_zero = |text| spelling.number(text).is_ok_and(|number| number.is_zero());
        let is_strict = self.grid.is_spaced()
            || (self.grid.separator != Separator::Sheet && values().any(is_zero));
        let width = columns.iter().rposition(|role| matches!(role, Some(Some(_)))).unwrap_or(0) + 1;

        let mut listing = Listing::default();
        for (from, &row) in self.rows.iter().enumerate() {
            if is_strict && row.width() < width {
                return Err(frame::wrong_width(row, width, self.grid));
            }
            for (place, text) in row.cells() {
                match role(place) {
                    Some(Some(_)) if text == "0" => {}
                    Some(Some(to)) => {
                        let weight = spelling.number(text).map_err(|e| e.at_line(row.line()))?;
                        listing.push(row.line(), from, to, weight);
                    }
                    None if cell::is_number(text) => return Err(frame::stray(row, text)),
                    _ => {}
                }
            }
        }
        Ok(Reading { listing, count: self.count, names: self.names, warnings: self.warnings })
    }
}

/// The column of the rows' names: text, or row numbers that the matrix has no room for.
fn label_column(frame: &Frame, columns: &[Column]) -> Option<usize> {
    let (first, count) = (columns[0], frame.body.len());
    let is_extra = columns.len() > count || frame.headings().len() > count;
    let is_index = match columns[1..].iter().all(|column| column.heading.is_some()) {
        true => columns.len() > 1 && (first.heading.is_none() || is_extra),
        false => is_extra && count > 2, // 0 and 1 might be probabilities
    };
    (first.is_text() || (is_index && first.counts_rows)).then_some(first.place)
}

fn names(
    rows: &[Row],
    label: Option<usize>,
    top: Option<Vec<&str>>,
    top_line: usize,
) -> Result<Names> {
    let name =
        |row: &Row<'_>, label| row.get(label).map(str::to_owned).ok_or_else(|| unnamed(*row));
    let side =
        label.map(|label| rows.iter().map(|row| name(row, label)).collect::<Result<Vec<_>>>());
    let top = top.map(|top| top.into_iter().map(str::to_owned).collect::<Vec<_>>());
    let count_only = |names: &[String]| heading::are_counting(names.iter().map(String::as_str));
    let (names, is_top) = match (side.transpose()?, top) {
        (None, None) => return Ok(Names::Numbered { first: 1 }),
        (Some(side), Some(top)) if count_only(&top) && side[0] == "[1,]" => {
            return Ok(Names::Numbered { first: 1 });
        }
        (Some(side), Some(top)) if count_only(&top) => (side, false),
        (Some(side), Some(top)) if !count_only(&side) => {
            let stranger = side.iter().position(|name| !top.contains(name)).unwrap_or(0);
            let lone = top.iter().find(|name| !side.contains(name)).unwrap_or(&top[0]);
            return Err(mismatch(&side[stranger], lone).at_line(rows[stranger].line()));
        }
        (_, Some(top)) => (top, true),
        (Some(side), None) => (side, false),
    };
    let mut seen = HashSet::new();
    match names.iter().position(|name| !seen.insert(name)) {
        Some(at) => {
            Err(duplicate(&names[at]).at_line(if is_top { top_line } else { rows[at].line() }))
        }
        None => Ok(Names::Listed(names)),
    }
}

fn not_square(rows: &[Row], columns: usize, grid: &Grid) -> Error {
    let odd = rows.iter().find(|row| row.width() != rows[0].width());
    if let Some(&odd) = odd.filter(|_| grid.separator != Separator::Sheet) {
        let is_first = rows.len() > 2 && rows[1..].iter().all(|row| row.width() == odd.width());
        let (odd, usual) = if is_first { (rows[0], odd) } else { (odd, rows[0]) };
        if odd.width() < usual.width() || grid.is_spaced() {
            return frame::wrong_width(odd, usual.width(), grid);
        }
        return frame::stray(odd, odd.texts().next_back().unwrap_or(""));
    }
    let count = rows.len();
    let message = format!(
        "the table ends after {count} rows of {columns} numbers, so it is no square matrix and no \
         list 'from,to,probability'; it may be truncated, or need names on both sides"
    );
    Error::invalid(message).at_line(rows[count - 1].line())
}

pub(super) fn unnamed(row: Row) -> Error {
    let start = quoted(row.first().1);
    Error::invalid(format!("the row that starts with {start} has no name; add one"))
        .at_line(row.line())
}

pub(super) fn duplicate(name: &str) -> Error {
    Error::invalid(format!(
        "duplicate label {}; give each state its own name, and each table its own file",
        quoted(name)
    ))
}

pub(super) fn mismatch(row: &str, column: &str) -> Error {
    Error::invalid(format!(
        "row {} has no column, and column {} has no row; spell them alike, or if they are two \
         states, add the empty row or column",
        quoted(row),
        quoted(column)
    ))
}
