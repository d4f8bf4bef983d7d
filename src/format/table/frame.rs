//! Finding a table's header and body among its titles and notes, by their shapes alone.

use std::collections::BTreeMap;

use super::grid::{Grid, Row};
use super::{cell, heading};
use crate::chain::builder::Warning;
use crate::error::{Error, Result, quoted};

/// The most rows that may stand above a header.
pub(super) const MOST_TITLES: usize = 50;
/// The number of rows from which a column's kind is judged.
const SAMPLE: usize = 1000;

pub(in crate::format) struct Frame<'a> {
    pub(in crate::format) grid: &'a Grid,
    /// The row above the body, which may yet turn out to be a title.
    pub(super) header: Option<Row<'a>>,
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
}

impl Column<'_> {
    pub(in crate::format) fn is_text(&self) -> bool {
        self.texts > self.numbers
    }

    pub(super) fn has_text(&self) -> bool {
        self.texts > 0
    }

    pub(super) fn may_be_names(&self) -> bool {
        self.texts > 0 || self.whole_numbers == self.numbers
    }
}

impl<'a> Frame<'a> {
    pub(in crate::format) fn of(grid: &'a Grid) -> Result<Self> {
        let mut body: Vec<_> = grid.rows().collect();
        let mut warnings = Vec::new();
        let skipped = usize::from(grid.starts_with_comment).min(body.len());
        let is_data = |&at: &usize| body[at].has_number() && !is_title(&body[at..]);
        let lists_ends = |row: &Row| row.texts().filter_map(heading::end).count() == 2;
        let first = (skipped..body.len()).find(is_data);
        // A list of edges without weights has no numbers.
        let first = first.or_else(|| Some(body.iter().take(MOST_TITLES).position(lists_ends)? + 1));
        let Some(first) = first.filter(|&first| first < body.len()) else {
            return Err(Error::invalid(
                "there is no table of numbers in it; give a matrix, or lines 'from,to,probability'",
            ));
        };
        let above: Vec<_> = body.drain(..first).collect();
        let titles = above.iter().take(first.saturating_sub(1)).skip(skipped);
        warnings.extend(titles.filter(|row| row.has_number()).take(1).map(|&row| ignored(row)));
        let mut header = above.last().copied();
        if let Some(title) =
            header.take_if(|row| first > skipped && row.has_number() && !counts(*row))
        {
            warnings.push(ignored(title));
        }
        drop_notes(&mut body, &mut warnings);
        Ok(Self {
            grid,
            header: header.filter(|row| row.len() > 1 || row.width() > 1),
            body,
            warnings,
        })
    }

    /// The body's columns from left to right, with the headings of a header that fits them.
    pub(in crate::format) fn columns(&self) -> Vec<Column<'a>> {
        let mut columns = BTreeMap::<usize, Column>::new();
        for (place, text) in self.body.iter().take(SAMPLE).flat_map(|row| row.cells()) {
            let column = columns.entry(place).or_insert(Column { place, ..Column::default() });
            *(if cell::is_number(text) { &mut column.numbers } else { &mut column.texts }) += 1;
            column.whole_numbers += usize::from(cell::whole_number(text).is_some());
        }
        for (place, heading) in self.headings() {
            columns.entry(place).and_modify(|column| column.heading = Some(heading));
        }
        columns.into_values().collect()
    }

    /// Whether there are more columns of text than a matrix has.
    pub(super) fn is_mostly_names(&self) -> bool {
        self.columns().iter().filter(|column| column.is_text()).count() > 1
    }

    /// The header's cells, each with the column that it stands over.
    pub(super) fn headings(&self) -> Vec<(usize, &'a str)> {
        let Some(header) = self.header else { return Vec::new() };
        let sample = &self.body[..self.body.len().min(SAMPLE)];
        let shift = usize::from(is_one_short(header, sample));
        if self.grid.is_spaced() && header.width() + shift != self.body[0].width() {
            return Vec::new();
        }
        // Only a column of names or row numbers goes without a heading.
        let firsts = sample.iter().map(|row| row.first().1);
        let is_labelled = || {
            sample[0].texts().skip(1).all(cell::is_number) && !cell::is_number(sample[0].first().1)
        };
        let shift = usize::from(shift == 1 && (heading::are_counting(firsts) || is_labelled()));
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
            && columns[0].heading.is_none_or(heading::is_index)
        {
            columns.remove(0);
        }
        columns
    }

    /// Refuses a row with more numbers than the table has columns, or whose cells may have slipped.
    pub(in crate::format) fn check_rows(&self) -> Result<()> {
        let first = self.body[0];
        let headed = self.headings().last().map(|&(place, _)| place);
        let last = headed.filter(|_| self.header.is_some_and(|header| header.len() > 1));
        let last = last.unwrap_or(first.last_column());
        for &row in &self.body {
            if self.grid.is_spaced() && row.width() != first.width() {
                return Err(wrong_width(row, first.width(), self.grid));
            }
            let mut beyond = row.cells().rev().take_while(|&(place, _)| place > last);
            if let Some((_, text)) = beyond.find(|(_, text)| cell::is_number(text)) {
                return Err(stray(row, text));
            }
        }
        Ok(())
    }
}

/// Whether the header lacks a cell over the names, as R and pandas print it.
pub(super) fn is_one_short(header: Row, rows: &[Row]) -> bool {
    header.first().0 == 0
        && rows.iter().all(|row| row.width() == header.width() + 1)
        && rows.iter().any(|row| row.last_column() == header.width() || row.get(0) == header.get(0))
}

/// Whether a row holds the numbers 0, 1, 2 that pandas gives to columns without names.
fn counts(row: Row) -> bool {
    row.first().1 == "0" && heading::are_counting(row.texts())
}

/// Whether the first of these rows is no data, though it has a number.
fn is_title(rows: &[Row]) -> bool {
    let [row, next, ..] = *rows else { return false };
    let later = || rows[1..].iter().take(MOST_TITLES).filter(|row| row.has_number()).take(3);
    let is_unlike = later().count() > 0 && later().all(|other| other.len() != row.len());
    let is_known = |text| heading::end(text).is_some() || heading::value_rank(text) > 0;
    if !next.has_number() {
        return is_unlike
            || (later().count() > 0
                && next.len() > 1
                && next.texts().next_back().is_some_and(is_known));
    }
    let has_names = !next.texts().all(cell::is_number);
    (counts(row) && has_names && (row.len() > 2 || row.first().0 > 0))
        || (is_unlike && next.is_apart_from(row) && !cell::is_number(row.first().1))
}

/// Takes the notes and totals off the end of a body, but leaves what may be a damaged row.
fn drop_notes(body: &mut Vec<Row>, warnings: &mut Vec<Warning>) {
    let usual = body[0].len();
    let is_usual = |row: &Row| match row.has_number() {
        true => {
            row.len() == usual && row.texts().next_back().is_some_and(cell::is_number)
                || cell::is_number(row.first().1)
        }
        false => !body[0].has_number() && row.len() == usual,
    };
    let mut end = body.iter().rposition(is_usual).unwrap_or(0) + 1;
    while let Some(&row) = body.get(end).filter(|row| !row.is_apart_from(body[end - 1])) {
        let word = row.first().1;
        let is_known =
            || body[..end].iter().take(SAMPLE).any(|row| row.texts().any(|text| text == word));
        let is_remark = word.ends_with(':') || heading::is_total(word);
        if !is_remark && (row.len() > 1 || is_known()) {
            end += 1;
        } else {
            break;
        }
    }
    let is_doubtful = |(at, row): &(usize, &Row)| {
        (row.has_number() || (*at == 0 && !row.is_apart_from(body[end - 1])))
            && !heading::is_total(row.first().1)
    };
    warnings.extend(body[end..].iter().enumerate().find(is_doubtful).map(|(_, &row)| ignored(row)));
    body.truncate(end);
}

pub(super) fn ignored(row: Row) -> Warning {
    let (line, start) = (row.line(), quoted(row.first().1));
    Warning::new(format!("line {line}, which starts with {start}, was skipped as a title or note"))
}

pub(super) fn wrong_width(row: Row, wanted: usize, grid: &Grid) -> Error {
    let remedy = match grid.is_spaced() {
        true => "write every zero, and put names with spaces in quotes",
        false => "add the missing ones; the file may be truncated",
    };
    let (start, width) = (quoted(row.first().1), row.width());
    let message =
        format!("the row that starts with {start} has {width} cells, not {wanted}; {remedy}");
    Error::invalid(message).at_line(row.line())
}

pub(super) fn stray(row: Row, text: &str) -> Error {
    let message = format!(
        "{} stands in a column without a heading; remove it, or if it follows a decimal comma, \
         put that number in quotes",
        quoted(text)
    );
    Error::invalid(message).at_line(row.line())
}
