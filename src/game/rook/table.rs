//! The outcome or Grundy number of every cell.

use std::fmt;

use super::board::{Board, Grid};
use super::flags::Flags;
use super::{Cell, grundy};
use crate::error::{Error, Result};
use crate::game::{Measure, Play};
use crate::message::grouped;

/// Each takes four bytes.
const MOST_NUMBERS: usize = 100_000_000;

/// What a table says of a rook on one cell. It is shown as `#`, `L`, `W` or the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Entry {
    /// No rook can be there.
    Obstacle,
    /// The player to move loses.
    Losing,
    /// The player to move wins.
    Winning,
    /// The Grundy number.
    Grundy(u32),
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Obstacle => f.pad("#"),
            Self::Losing => f.pad("L"),
            Self::Winning => f.pad("W"),
            Self::Grundy(number) => number.fmt(f),
        }
    }
}

/// An [`Entry`] for every cell of a board.
///
/// ```
/// use hedgewalk::game::rook::{Cell, Entry, Table};
/// use hedgewalk::game::{Measure, Play};
///
/// let board = "..#\n...".parse()?;
/// let table = Table::new(&board, Measure::Grundy, Play::Normal)?;
/// assert_eq!(table.entry(Cell::new(2, 3)), Entry::Grundy(2));
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    board: Board,
    values: Values,
    /// What a picture's title calls the board.
    pub(crate) name: Option<String>,
}

#[derive(Clone, Debug)]
enum Values {
    Outcomes { losing: Grid, play: Play },
    Grundy { numbers: Vec<u32>, largest: u32 },
}

impl Table {
    /// The table of a board. Grundy numbers are those of normal play, whatever `play` is.
    ///
    /// # Errors
    /// If a Grundy table would have more than 100,000,000 cells.
    pub fn new(board: &Board, measure: Measure, play: Play) -> Result<Self> {
        let values = match measure {
            Measure::Outcome => outcomes(board, play),
            Measure::Grundy => grundy_numbers(board)?,
        };
        Ok(Self { board: board.clone(), values, name: None })
    }

    /// The board that it describes.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The kind of play that its entries hold for.
    pub fn play(&self) -> Play {
        match self.values {
            Values::Outcomes { play, .. } => play,
            Values::Grundy { .. } => Play::Normal,
        }
    }

    /// Its largest Grundy number, or `None` for a table of outcomes.
    pub fn largest(&self) -> Option<u32> {
        match self.values {
            Values::Outcomes { .. } => None,
            Values::Grundy { largest, .. } => Some(largest),
        }
    }

    /// The entry of a cell. Outside the board, all is obstacle.
    #[inline]
    pub fn entry(&self, cell: Cell) -> Entry {
        match &self.values {
            _ if !self.board.is_open(cell) => Entry::Obstacle,
            Values::Outcomes { losing, .. } if losing.has(cell) => Entry::Losing,
            Values::Outcomes { .. } => Entry::Winning,
            Values::Grundy { numbers, .. } => Entry::Grundy(numbers[index(&self.board, cell)]),
        }
    }
}

fn outcomes(board: &Board, play: Play) -> Values {
    let (mut flags, mut losing) = (Flags::new(play), Grid::default());
    board.open_rows().for_each(|open| losing.push(flags.next_row(open)));
    Values::Outcomes { losing, play }
}

fn grundy_numbers(board: &Board) -> Result<Values> {
    let cells = board.rows() * board.columns();
    if cells > MOST_NUMBERS {
        return Err(Error::limit(format!(
            "a Grundy table of {} cells is past the limit of {}; ask for the outcome table",
            grouped(cells),
            grouped(MOST_NUMBERS)
        )));
    }
    let (mut numbers, mut largest) = (vec![0; cells], 0);
    grundy::for_each_number(board, Cell::new(board.rows(), board.columns()), |cell, number| {
        numbers[index(board, cell)] = number;
        largest = largest.max(number);
    });
    Ok(Values::Grundy { numbers, largest })
}

fn index(board: &Board, cell: Cell) -> usize {
    (cell.row - 1) * board.columns() + cell.column - 1
}
