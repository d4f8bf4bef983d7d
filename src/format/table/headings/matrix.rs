//! Matrices, and how to read one whose rows and columns go together by position.

use std::collections::{HashMap, HashSet};

use super::totals::{Totals, not_the_sums};
use crate::chain::Names;
use crate::error::{Error, Result};
use crate::format::table::cells::{Grid, GridRow, Separator};
use crate::format::table::outline::frame::{self, Column, Frame};
use crate::format::table::vocabulary;
use crate::message::{Warning, quoted};

/// Where a matrix lies in a grid.
pub(in crate::format) struct Matrix<'a> {
    pub(in crate::format) grid: &'a Grid,
    pub(in crate::format) header: Option<GridRow<'a>>,
    /// Each heading with its column, and the column of the rows' names.
    pub(in crate::format) headings: Vec<(usize, &'a str)>,
    pub(in crate::format) label: Option<usize>,
    /// The rows of the first states, in order.
    pub(in crate::format) rows: Vec<GridRow<'a>>,
    /// The state of each column that is known. Names and totals have none.
    pub(in crate::format) columns: HashMap<usize, Option<usize>>,
    pub(in crate::format) count: usize,
    pub(in crate::format) names: Names,
    pub(in crate::format) warnings: Vec<Warning>,
}

impl<'a> Matrix<'a> {
    /// The square matrix in a frame, with names on one side at most, or only numbers on the other.
    pub(in crate::format) fn by_position(frame: &Frame<'a>) -> Result<Self> {
        let (grid, mut rows, mut headings) = (frame.grid, frame.body.clone(), frame.headings());
        let all: Vec<_> =
            frame.columns.iter().copied().filter(|column| !column.is_empty()).collect();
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
        let (mut header, mut warnings) = (frame.header, frame.warnings.clone());
        if rows.len() == span + 1
            && rows[0].len() == span
            && vocabulary::are_counting(rows[0].texts())
        {
            headings = header.insert(rows.remove(0)).cells().collect();
        }
        let all_headings = headings.clone();
        headings.retain(|(place, _)| past_label(place));
        let mut columns: HashMap<_, _> =
            (0..label.map_or(0, |label| label + 1)).map(|place| (place, None)).collect();
        // A last row or column is a state, whatever its name, if the matrix is square with it.
        let last = rows[rows.len() - 1];
        if let Some(name) =
            label.and_then(|label| last.get(label)).filter(|name| vocabulary::is_total(name))
        {
            let totals = Totals::new(grid, &rows, label);
            let has_column =
                headings.last().is_some_and(|(_, heading)| vocabulary::is_total(heading));
            let (is_sums, is_square) = (totals.sums_columns(last, name), rows.len() == span);
            if rows.len() > 1 && (!is_square || (is_sums && has_column)) {
                warnings.extend((!is_sums).then(|| not_the_sums("row", name)));
                rows.pop();
            }
        }
        let count = rows.len();
        if headings.len() == count + 1
            && let Some((place, name)) = headings.pop_if(|(_, name)| vocabulary::is_total(name))
        {
            let is_sums = Totals::new(grid, &rows, label).sums_rows(place, name);
            warnings.extend((!is_sums).then(|| not_the_sums("column", name)));
            columns.insert(place, None);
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

        let top_line = header.unwrap_or(frame.body[0]).line();
        let top =
            (headings.len() == count).then(|| headings.iter().map(|&(_, name)| name).collect());
        if top.is_some() && grid.starts_with_comment {
            warnings
                .push(Warning::note(format!("the comment in line {top_line} names the states")));
        }
        let names = names(grid, &rows, label, top, top_line)?;
        let header = header.filter(|_| headings.len() == count);
        Ok(Self {
            grid,
            header,
            headings: all_headings,
            label,
            rows,
            columns,
            count,
            names,
            warnings,
        })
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
    let is_labels = frame.grid.is_in_memory() && is_extra && first.heading.is_none();
    (first.is_text() || is_labels || (is_index && first.counts_rows)).then_some(first.place)
}

fn names(
    grid: &Grid,
    rows: &[GridRow],
    label: Option<usize>,
    top: Option<Vec<&str>>,
    top_line: usize,
) -> Result<Names> {
    let name =
        |row: &GridRow<'_>, label| row.get(label).map(str::to_owned).ok_or_else(|| unnamed(*row));
    let side =
        label.map(|label| rows.iter().map(|row| name(row, label)).collect::<Result<Vec<_>>>());
    let top = top.map(|top| top.into_iter().map(str::to_owned).collect::<Vec<_>>());
    let count_only = |names: &[String]| vocabulary::are_counting(names.iter().map(String::as_str));
    let (names, is_top) = match (side.transpose()?, top) {
        (None, None) => return Ok(Names::Numbered { first: usize::from(!grid.is_in_memory()) }),
        (Some(side), Some(top)) if count_only(&top) && side[0] == "[1,]" => {
            return Ok(Names::Numbered { first: 1 });
        }
        // A program hands over only such names as are labels.
        (Some(side), Some(top)) if count_only(&top) && !grid.is_in_memory() => (side, false),
        (Some(side), Some(top)) if !count_only(&side) || grid.is_in_memory() => {
            let stranger = side.iter().position(|name| !top.contains(name)).unwrap_or(0);
            let lone = top.iter().find(|name| !side.contains(name)).unwrap_or(&top[0]);
            return Err(mismatch(&side[stranger], lone).at_line(rows[stranger].line()));
        }
        (_, Some(top)) => (top, true),
        (Some(side), None) => (side, false),
    };
    let line = |at: usize| if is_top { top_line } else { rows[at].line() };
    check_distinct(names.iter().enumerate().map(|(at, name)| (&**name, line(at))))?;
    Ok(Names::Listed(names))
}

/// Of names, each with its line.
pub(super) fn check_distinct<'a>(mut names: impl Iterator<Item = (&'a str, usize)>) -> Result<()> {
    let mut seen = HashSet::new();
    let again = names.find(|&(name, _)| !seen.insert(name));
    again.map_or(Ok(()), |(name, line)| Err(duplicate(name).at_line(line)))
}

fn not_square(rows: &[GridRow], columns: usize, grid: &Grid) -> Error {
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

pub(super) fn unnamed(row: GridRow) -> Error {
    let start = quoted(row.first().1);
    Error::invalid(format!("the row that starts with {start} has no name; add one"))
        .at_line(row.line())
}

pub(super) fn duplicate(name: &str) -> Error {
    Error::invalid(format!("duplicate label {}", quoted(name)))
        .advise("give each state its own name, or choose the lines of one table with {where}")
}

pub(super) fn mismatch(row: &str, column: &str) -> Error {
    Error::invalid(format!(
        "row {} has no column, and column {} has no row",
        quoted(row),
        quoted(column)
    ))
    .advise("spell them alike, or if they are two states, add {format=matrix}")
}
