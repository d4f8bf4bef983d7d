//! Splitting text into rows and cells, with quotes, padding and exact line numbers.
//!
//! The `csv` crate will not do: it sees no quoted cell after padding or after `=`, takes no run of
//! blanks as one separator, and lets a quote that is never closed swallow the rest of the file.

use std::borrow::Cow;

use super::grid::{Grid, Separator};
use crate::error::{Error, Result};
use crate::message::quoted;
use crate::number::Number;

/// The text that is still to be split, and the number of its first line.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub(super) rest: &'a str,
    pub(super) line: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    pub(super) fn peek(self) -> &'a str {
        &self.rest[..memchr::memchr(b'\n', self.rest.as_bytes()).unwrap_or(self.rest.len())]
    }

    pub(super) fn past_line(self) -> Self {
        Self { rest: self.rest.get(self.peek().len() + 1..).unwrap_or(""), line: self.line + 1 }
    }

    pub(super) fn add_row(&mut self, grid: &mut Grid, separator: Separator) -> Result<()> {
        let line = self.line;
        let width = self.row(separator, |column, cell| grid.push(column, unguarded(cell)));
        grid.end_row(line, width.map_err(|error| error.at_line(line))?);
        Ok(())
    }

    /// The first cells of a row, for judging it.
    pub(super) fn cells(mut self, separator: Separator) -> Option<Vec<String>> {
        let mut cells = Vec::new();
        let keep = |column, cell: &str| {
            cells.extend((column < 50_000).then(|| cell.trim().to_owned()));
            Ok(())
        };
        self.row(separator, keep).ok().map(|_| cells)
    }

    /// Hands over the cells of one row, and returns their number.
    fn row(
        &mut self,
        separator: Separator,
        mut take: impl FnMut(usize, &str) -> Result<()>,
    ) -> Result<usize> {
        let mark = if let Separator::Mark(mark) = separator { Some(mark) } else { None };
        let is_padding = |c: char| {
            c != '\n' && c.is_whitespace() && mark.is_none_or(|mark| c != char::from(mark))
        };
        let mut width = 0;
        loop {
            self.rest = self.rest.trim_start_matches(is_padding);
            if mark.is_some() || !(self.rest.is_empty() || self.rest.starts_with('\n')) {
                take(width, &self.cell(separator)?)?;
                width += 1;
            }
            match self.rest.bytes().next() {
                None | Some(b'\n') => break,
                next if next == mark => self.rest = &self.rest[1..],
                _ => {}
            }
        }
        *self = self.past_line();
        Ok(width)
    }

    fn cell(&mut self, separator: Separator) -> Result<Cow<'a, str>> {
        // `="007"` is how exports keep a spreadsheet from changing a cell.
        let opened = self.rest.strip_prefix('"').or_else(|| self.rest.strip_prefix("=\""));
        let Some(inside) = opened else { return Ok(self.unquoted(separator).into()) };
        let mut end = 0;
        loop {
            end += inside[end..].find('"').ok_or_else(|| {
                Error::invalid(format!(
                    "the quote that opens {} is never closed; close it, or the file is truncated",
                    quoted(self.peek().trim_end())
                ))
            })?;
            if !inside[end + 1..].starts_with('"') {
                break;
            }
            end += 2;
        }
        let cell = &inside[..end];
        *self = Self { rest: &inside[end + 1..], line: self.line + cell.matches('\n').count() };
        Ok(match self.unquoted(separator).trim_end() {
            "" if !cell.contains('"') => cell.into(),
            tail => (cell.replace("\"\"", "\"") + tail).into(),
        })
    }

    fn unquoted(&mut self, separator: Separator) -> &'a str {
        let bytes = self.rest.as_bytes();
        let ends = |at: usize| match (separator, bytes[at]) {
            (_, b'\n') => true,
            (Separator::Mark(mark), byte) => byte == mark,
            (Separator::Gaps, b' ') => bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace),
            (_, byte) => byte.is_ascii_whitespace(),
        };
        let cell;
        (cell, self.rest) =
            self.rest.split_at((0..bytes.len()).find(|&at| ends(at)).unwrap_or(bytes.len()));
        cell
    }
}

/// A spreadsheet runs a cell that starts with one of these.
const FORMULA_SIGNS: [char; 4] = ['=', '+', '-', '@'];

/// Whether a cell is written after an apostrophe: it could run, or looks as if it had one already.
pub(in crate::format) fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches(|c: char| c == '\'' || c.is_whitespace()).starts_with(FORMULA_SIGNS)
        && !Number::is_spelled(cell)
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}
