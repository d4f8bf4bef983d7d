//! A board held in memory, at one bit a cell.

use std::io::BufRead;
use std::str::FromStr;
use std::sync::Arc;

use super::cell::{Cell, checked_start};
use super::read::for_each_row;
use super::row::BitRow;
use crate::error::{Error, Result};
use crate::message::grouped;

/// Rows are padded to whole words, and the padding counts: 125 MB in all.
const MOST_CELLS: usize = 1_000_000_000;

/// A rectangle of open cells and obstacles, and the open cell that its rook starts on.
///
/// Parsing a string reads it with the rook on the bottom-right cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// Shared, so that a table can keep its board.
    open: Arc<Grid>,
    start: Cell,
}

impl Board {
    /// Reads a board. The rook is on `start`, or else on the bottom-right cell.
    ///
    /// Each line is a row of `.` for open cells and `#` for obstacles, with any white space
    /// around them. A first line may give the size, as `n` or `rows columns`. Rows may be quoted
    /// strings, as in source code. The text is UTF-8 or UTF-16, with any line ends.
    ///
    /// ```
    /// use hedgewalk::game::rook::{Board, Cell};
    ///
    /// let board = Board::read("2 3\n. . .\n. . #\n".as_bytes(), Some(Cell::new(2, 2)))?;
    /// assert_eq!((board.rows(), board.columns()), (2, 3));
    /// # Ok::<(), hedgewalk::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`solve_stream`](super::solve_stream), or if the board has more than 1,000,000,000
    /// cells, with its width rounded up to a multiple of 64.
    pub fn read(text: impl BufRead, start: Option<Cell>) -> Result<Self> {
        let mut open = Grid::default();
        let corner = for_each_row(text, |row| {
            if open.words.len() + row.words.len() > MOST_CELLS / 64 {
                return Err(Error::limit(format!(
                    "past the limit of {} cells for a table or a sum (widths count in steps of \
                     64); ask only who wins this one board",
                    grouped(MOST_CELLS)
                )));
            }
            open.push(row);
            Ok(())
        })?;
        let start = checked_start(start, corner, |start| open.has(start))?;
        Ok(Self { open: Arc::new(open), start })
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.open.rows
    }

    /// How many columns it has.
    pub fn columns(&self) -> usize {
        self.open.columns
    }

    /// Where the rook starts.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// False for an obstacle, and for a cell outside the board.
    pub(super) fn is_open(&self, cell: Cell) -> bool {
        self.open.has(cell)
    }

    pub(super) fn open_rows(&self) -> impl Iterator<Item = BitRow<'_>> {
        (1..=self.rows()).map(|row| self.open.row(row))
    }

    /// Where a rook on `from` can move.
    pub(crate) fn options(&self, from: Cell) -> impl Iterator<Item = Cell> {
        let left = (1..from.column).rev().map(move |column| Cell { column, ..from });
        let up = (1..from.row).rev().map(move |row| Cell { row, ..from });
        left.take_while(|&to| self.is_open(to)).chain(up.take_while(|&to| self.is_open(to)))
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes(), None)
    }
}

/// One flag for each cell of a rectangle.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Grid {
    words: Vec<u64>,
    rows: usize,
    columns: usize,
}

impl Grid {
    pub(super) fn push(&mut self, row: BitRow) {
        self.words.extend(row.words);
        (self.rows, self.columns) = (self.rows + 1, row.columns);
    }

    /// Outside the rectangle the flag is off.
    pub(super) fn has(&self, cell: Cell) -> bool {
        (1..=self.rows).contains(&cell.row) && self.row(cell.row).has(cell.column)
    }

    fn row(&self, row: usize) -> BitRow<'_> {
        let stride = self.columns.div_ceil(64);
        BitRow { words: &self.words[(row - 1) * stride..row * stride], columns: self.columns }
    }
}
