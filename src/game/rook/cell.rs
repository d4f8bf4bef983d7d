//! Places on a board, and moves to them.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::message::quoted;

/// A cell of a board. Rows and columns count from 1, from the top left.
///
/// It is parsed from `ROW,COL`, and shown as `(ROW,COL)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub(super) row: usize,
    pub(super) column: usize,
}

impl Cell {
    /// The cell in this row and column.
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// Its row, counted from 1.
    pub fn row(self) -> usize {
        self.row
    }

    /// Its column, counted from 1.
    pub fn column(self) -> usize {
        self.column
    }

    /// Whether it is on the board whose bottom-right cell is `corner`.
    pub(super) fn is_within(self, corner: Self) -> bool {
        (1..=corner.row).contains(&self.row) && (1..=corner.column).contains(&self.column)
    }
}

impl FromStr for Cell {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let cell = || {
            let (row, column) = text.trim().trim_matches(['(', ')']).split_once(',')?;
            Some(Self::new(row.trim().parse().ok()?, column.trim().parse().ok()?))
        };
        cell().ok_or_else(|| {
            let text = quoted(text);
            Error::invalid(format!("{text} is no cell; write ROW,COL, counted from 1, as in 3,5"))
        })
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.row, self.column)
    }
}

/// A move of one board's rook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RookMove {
    pub(super) board: usize,
    pub(super) to: Cell,
}

impl RookMove {
    /// The index of the board, from 0.
    pub fn board(self) -> usize {
        self.board
    }

    /// Where its rook lands.
    pub fn to(self) -> Cell {
        self.to
    }
}

/// Where the rook starts on the board whose bottom-right cell is `corner`.
pub(super) fn checked_start(
    chosen: Option<Cell>,
    corner: Cell,
    is_open: impl FnOnce(Cell) -> bool,
) -> Result<Cell> {
    let start = chosen.unwrap_or(corner);
    if !start.is_within(corner) {
        return Err(Error::invalid(format!(
            "the start {start} is outside the board; pick a cell from (1,1) to {corner}"
        )));
    }
    if !is_open(start) {
        return Err(Error::invalid(format!("the start {start} is an obstacle"))
            .advise("pick an open cell with {from} ROW,COL"));
    }
    Ok(start)
}
