//! A table's header and body, and what kind of thing each of its columns holds.

use std::collections::BTreeMap;

use super::margins::{self, SAMPLE};
use crate::error::{Error, Result};
use crate::format::table::cells::{Grid, Row, Separator};
use crate::format::table::{spelling, vocabulary};
use crate::message::{Warning, quoted};

pub(in crate::format) struct Frame<'a> {
    pub(in crate::format) grid: &'a Grid,
    /// The row above the body, which may yet turn out to be a title.
    pub(in crate::format) header: Option<Row<'a>>,
    /// Never empty.
    pub(in crate::format) body: Vec<Row<'a>>,
    pub(in crate::format) warnings: Vec<Warning>,
}

/// One column of the body.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::format) struct Column<'a> {
    pub(in crate::format) place: usize,
    pub(in crate::format) heading: Option<&'a str>,
    texts: usize,
    numbers: usize,
    whole_numbers: usize,
    /// The texts that may stand for the rest of a row.
    rests: usize,
    /// The cells only number the rows.
    pub(in crate::format) counts_rows: bool,
}

impl Column<'_> {
    pub(in crate::format) fn is_text(&self) -> bool {
        self.texts > self.numbers && (self.rests < self.texts || self.numbers == 0)
    }

    pub(in crate::format) fn has_text(&self) -> bool {
        self.texts > 0
    }

    pub(in crate::format) fn may_be_names(&self) -> bool {
        self.texts > self.rests || self.whole_numbers == self.numbers
    }
}

impl<'a> Frame<'a> {
    pub(in crate::format) fn of(grid: &'a Grid) -> Result<Self> {
        let mut body: Vec<_> = grid.rows().collect();
        let mut warnings = Vec::new();
        if let Some(header) = grid.known_header() {
            body.drain(..usize::from(header.is_some()));
            return Ok(Self { grid, header, body, warnings });
        }
        let (header, first) = margins::start(&body, grid.starts_with_comment, &mut warnings)?;
        body.drain(..first);
        body.truncate(margins::end(&body, &mut warnings));
        Ok(Self { grid, header, body, warnings })
    }

    /// The body's columns from left to right, with the headings of a header that fits them.
    pub(in crate::format) fn columns(&self) -> Vec<Column<'a>> {
        let mut columns = BTreeMap::<usize, Column>::new();
        for (place, text) in self.body.iter().take(SAMPLE).flat_map(|row| row.cells()) {
            let column = columns.entry(place).or_insert(Column { place, ..Column::default() });
            *(if spelling::is_number(text) { &mut column.numbers } else { &mut column.texts }) += 1;
            column.rests += usize::from(spelling::is_rest(text));
            column.whole_numbers += usize::from(spelling::whole_number(text).is_some());
        }
        for (place, heading) in self.headings() {
            columns.entry(place).and_modify(|column| column.heading = Some(heading));
        }
        for column in columns.values_mut().take(2) {
            let cells = self.body.iter().map(|row| row.get(column.place).unwrap_or(""));
            column.counts_rows = vocabulary::are_counting(cells);
        }
        columns.into_values().collect()
    }

    /// Whether there are more columns of text than a matrix has.
    pub(in crate::format) fn is_mostly_names(&self) -> bool {
        self.columns().iter().filter(|column| column.is_text()).count() > 1
    }

    /// The header's cells, each with the column that it stands over.
    pub(in crate::format) fn headings(&self) -> Vec<(usize, &'a str)> {
        let Some(header) = self.header else { return Vec::new() };
        let sample = &self.body[..self.body.len().min(SAMPLE)];
        // Among commas, a list's extra cell is more likely the rest of a number with a decimal
        // comma.
        let is_square = header.width() > 2 && header.width() == self.body.len();
        let may_shift = self.grid.separator != Separator::Mark(b',') || is_square;
        let shift = usize::from(may_shift && is_one_short(header, sample));
        if self.grid.is_spaced() && header.width() + shift != self.body[0].width() {
            return Vec::new();
        }
        // Only a column of names or row numbers goes without a heading.
        let firsts = sample.iter().map(|row| row.first().1);
        let is_labelled = || {
            sample[0].texts().skip(1).all(spelling::is_number)
                && !spelling::is_number(sample[0].first().1)
        };
        let shift = usize::from(shift == 1 && (vocabulary::are_counting(firsts) || is_labelled()));
        header.cells().map(|(place, text)| (place + shift, text)).collect()
    }

    /// The columns, without the leading ones of row numbers that pandas and R add, as long as
    /// `needed` are left.
    pub(in crate::format) fn columns_past_index(&self, needed: usize) -> Vec<Column<'a>> {
        let mut columns = self.columns();
        let has_header = columns.iter().any(|column| column.heading.is_some());
        while columns.len() > needed
            && columns[0].whole_numbers == self.body.len().min(SAMPLE)
            && has_header
            && columns[0].heading.is_none_or(vocabulary::is_index)
        {
            columns.remove(0);
        }
        columns
    }

    /// Refuses a row with more numbers than the table has columns, or whose cells may have slipped.
    pub(in crate::format) fn check_rows(&self, value_column: usize) -> Result<()> {
        let first = self.body[0];
        let headed = self.headings().last().map(|&(place, _)| place);
        let last = headed.filter(|_| self.header.is_some_and(|header| header.len() > 1));
        let last = last.unwrap_or(first.last_column().max(value_column));
        for &row in &self.body {
            if self.grid.is_spaced() && row.width() != first.width() {
                return Err(wrong_width(row, first.width(), self.grid));
            }
            let mut beyond = row.cells().rev().take_while(|&(place, _)| place > last);
            if let Some((_, text)) = beyond.find(|(_, text)| spelling::is_number(text)) {
                return Err(stray(row, text));
            }
        }
        Ok(())
    }
}

/// Whether the header lacks a cell over the names, as R and pandas print it.
pub(in crate::format) fn is_one_short(header: Row, rows: &[Row]) -> bool {
    header.first().0 == 0
        && rows.iter().all(|row| row.width() == header.width() + 1)
        && rows.iter().any(|row| row.last_column() == header.width() || row.get(0) == header.get(0))
}

pub(in crate::format) fn wrong_width(row: Row, wanted: usize, grid: &Grid) -> Error {
    let remedy = match grid.is_spaced() {
        true => "write every zero, and put names with spaces in quotes",
        false => "add the missing ones; the file may be truncated",
    };
    let (start, width) = (quoted(row.first().1), row.width());
    let message =
        format!("the row that starts with {start} has {width} cells, not {wanted}; {remedy}");
    Error::invalid(message).at_line(row.line())
}

pub(in crate::format) fn stray(row: Row, text: &str) -> Error {
    let message = format!(
        "{} stands in a column without a heading; remove it, or if it follows a decimal comma, \
         put that number in quotes",
        quoted(text)
    );
    Error::invalid(message).at_line(row.line())
}
