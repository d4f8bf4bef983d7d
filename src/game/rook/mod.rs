//! The rook game.
//!
//! A board has open cells `.` and obstacles `#`. The players take turns to move one rook any
//! distance left or up, never onto or across an obstacle. It starts on the bottom-right cell.
//!
//! [`solve_stream`] decides one board without holding it. A [`Board`] is held in memory, for
//! its [`Table`] or to [`solve`] a sum.

mod board;
mod cell;
mod flags;
mod grundy;
mod lines;
mod misere;
mod quoted;
mod read;
mod row;
mod table;

#[cfg(test)]
mod tests;

use std::io::BufRead;

pub use board::Board;
pub use cell::{Cell, RookMove};
pub use table::{Entry, Table};

use super::{Play, Verdict};
use crate::error::Result;
use flags::Referee;

/// Decides one board as its text goes by, holding a few rows at a time.
///
/// The text and `start` are as for [`Board::read`].
///
/// ```
/// use hedgewalk::game::rook::{self, Cell};
/// use hedgewalk::game::{Play, Player};
///
/// let verdict = rook::solve_stream("...\n...\n".as_bytes(), None, Play::Normal)?;
/// assert_eq!(verdict.winner(), Player::First);
/// assert_eq!(verdict.winning_moves()[0].to(), Cell::new(2, 2));
/// # Ok::<(), hedgewalk::Error>(())
/// ```
///
/// # Errors
/// If the text cannot be read, is no board, or has more than 100,000,000 lines or bytes in a
/// line; or if the start is outside the board or on an obstacle.
pub fn solve_stream(
    text: impl BufRead,
    start: Option<Cell>,
    play: Play,
) -> Result<Verdict<RookMove>> {
    Ok(measure_and_solve(text, start, play)?.1)
}

/// With the board's bottom-right cell.
pub(crate) fn measure_and_solve(
    text: impl BufRead,
    start: Option<Cell>,
    play: Play,
) -> Result<(Cell, Verdict<RookMove>)> {
    let mut referee = Referee::new(start, play);
    let corner = read::for_each_row(text, |open| {
        referee.watch(open);
        Ok(())
    })?;
    let start = cell::checked_start(start, corner, |start| referee.is_open(start.column))?;
    Ok((corner, referee.verdict(start)))
}

/// Decides a sum of boards, each with its own rook.
///
/// The verdict has Grundy numbers when there are several boards in normal play.
///
/// ```
/// use hedgewalk::game::rook::{self, Board};
/// use hedgewalk::game::{Play, Player};
///
/// let boards: [Board; 2] = ["..\n.#\n..".parse()?, "...".parse()?];
/// let verdict = rook::solve(&boards, Play::Normal)?;
/// assert_eq!(verdict.grundy_numbers(), Some(&[0, 2][..]));
/// assert_eq!(verdict.winner(), Player::First);
/// # Ok::<(), hedgewalk::Error>(())
/// ```
///
/// # Errors
/// Only in misère play on several boards, which is searched: if a rook can reach more than
/// 10,000,000 cells, or the rooks together more than 100,000,000 positions.
pub fn solve(boards: &[Board], play: Play) -> Result<Verdict<RookMove>> {
    match (boards, play) {
        ([board], _) => {
            let mut referee = Referee::new(Some(board.start()), play);
            board.open_rows().for_each(|open| referee.watch(open));
            Ok(referee.verdict(board.start()))
        }
        (_, Play::Normal) => Ok(grundy::solve(boards)),
        (_, Play::Misere) => misere::solve(boards),
    }
}
