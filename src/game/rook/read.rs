//! Reading a board as people paste it, one row at a time.

use std::io::BufRead;

use super::lines::for_each_line;
use super::row::{BitRow, Packer, is_blank};
use super::{Cell, quoted};
use crate::error::{Error, Result};

/// Calls `visit` with the open cells of each row. Returns the bottom-right cell.
pub(super) fn for_each_row(
    text: impl BufRead,
    mut visit: impl FnMut(BitRow) -> Result<()>,
) -> Result<Cell> {
    let (mut packer, mut shape, mut is_quoted) = (Packer::default(), Shape::default(), false);
    for_each_line(text, |line| {
        shape.line += 1;
        match packer.row(line) {
            Ok(BitRow { columns: 0, .. }) => Ok(()),
            Ok(row) => shape.add_row(row.columns).and_then(|()| visit(row)),
            Err(stranger) => {
                let code = std::str::from_utf8(line).ok().filter(|_| shape.rows == 0 || is_quoted);
                let code = code.map(|code| code.trim_matches(is_blank));
                let Some(rows) = code.and_then(|code| quoted::rows(code, shape.rows == 0)) else {
                    return shape.declare(line).unwrap_or(Err(stranger));
                };
                is_quoted = true;
                rows.iter().try_for_each(|row| {
                    let row = packer.row(row.as_bytes())?;
                    shape.add_row(row.columns).and_then(|()| visit(row))
                })
            }
        }
    })?;
    shape.corner()
}

/// What is known so far of the board's size.
#[derive(Default)]
struct Shape {
    /// The number of the line being read.
    line: usize,
    /// The number of the last line that was not blank.
    last_used: usize,
    rows: usize,
    columns: usize,
    /// The line that gives the size, and the bottom-right cell that it promises.
    declared: Option<(usize, Cell)>,
}

impl Shape {
    /// Takes a line as the size, if it comes first and begins with a digit.
    fn declare(&mut self, line: &[u8]) -> Option<Result<()>> {
        let line = String::from_utf8_lossy(line);
        let line = line.trim_matches(is_blank);
        let is_size =
            line.starts_with(|first: char| first.is_ascii_digit()) && !line.contains('\0');
        if self.last_used > 0 || !is_size {
            return None;
        }
        let words = line.split(|c| is_blank(c) || matches!(c, ',' | 'x' | '×'));
        let numbers = words.filter(|word| !word.is_empty()).take(3).map(|word| word.parse().ok());
        let corner = match numbers.collect::<Vec<_>>()[..] {
            [Some(side @ 1..)] => Cell::new(side, side),
            [Some(rows @ 1..), Some(columns @ 1..)] => Cell::new(rows, columns),
            _ => {
                return Some(Err(Error::invalid(format!(
                    "{} is neither a size, such as 5 or 3 7, nor a row of . and #",
                    crate::message::quoted(line)
                ))));
            }
        };
        (self.declared, self.last_used) = (Some((self.line, corner)), self.line);
        Some(Ok(()))
    }

    fn add_row(&mut self, columns: usize) -> Result<()> {
        let fault = match self.declared {
            Some((line, Cell { row: rows, .. })) if self.rows == rows => {
                format!(
                    "row {} is more than the {rows} that line {line} gives; correct the size",
                    rows + 1
                )
            }
            Some((line, Cell { column: wanted, .. })) if columns != wanted => format!(
                "this row is {columns} wide, but line {line} gives {wanted}; correct the row or \
                 the size"
            ),
            // With no size to say otherwise, a gap may well lie between two boards.
            None if self.rows > 0 && self.line > self.last_used + 1 => {
                "this row follows a blank line; close the gap, or give each board its own file"
                    .into()
            }
            None if self.rows > 0 && columns != self.columns => format!(
                "this row is {columns} wide, but the first is {}; make all rows the same width",
                self.columns
            ),
            _ => {
                (self.rows, self.columns, self.last_used) = (self.rows + 1, columns, self.line);
                return Ok(());
            }
        };
        Err(Error::invalid(fault))
    }

    fn corner(&self) -> Result<Cell> {
        match self.declared {
            Some((line, Cell { row: wanted, .. })) if self.rows < wanted => {
                let rows = self.rows;
                let fault = format!("the size gives {wanted} rows, but the board has {rows}");
                Err(Error::invalid(format!("{fault}; add rows or correct the size")).at_line(line))
            }
            _ if self.rows == 0 => Err(Error::invalid(
                "the board is empty; write its rows with . for open and # for an obstacle",
            )),
            _ => Ok(Cell::new(self.rows, self.columns)),
        }
    }
}
