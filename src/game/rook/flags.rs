//! Outcomes, 64 cells at a time, from one flag a column.
//!
//! A cell loses when no losing cell is in sight of it. So the one losing cell of an open run is
//! its first candidate: a cell with no losing cell in sight above. Adding 1 at the start of each
//! run to the word of non-candidates sends a carry along to just that cell.

use super::row::{BitRow, has_column};
use super::{Cell, RookMove};
use crate::game::{Play, Verdict};

/// A pass down a board, which remembers only the last row.
#[derive(Default)]
pub(super) struct Flags {
    play: Play,
    open: Vec<u64>,
    losing: Vec<u64>,
    /// The columns in which the next row has a losing cell in sight.
    in_sight: Vec<u64>,
}

impl Flags {
    pub(super) fn new(play: Play) -> Self {
        Self { play, ..Self::default() }
    }

    /// The losing cells of the next row.
    pub(super) fn next_row(&mut self, row: BitRow) -> BitRow<'_> {
        for words in [&mut self.open, &mut self.losing, &mut self.in_sight] {
            words.resize(row.words.len(), 0);
        }
        let (mut carry, mut open_before) = (true, 0);
        let last_row = self.open.iter_mut().zip(&mut self.losing).zip(&mut self.in_sight);
        for (&open, ((open_above, losing), in_sight)) in row.words.iter().zip(last_row) {
            let mut candidates = open & !*in_sight;
            if self.play == Play::Misere {
                // A rook that is stuck wins, so a candidate needs an open cell above or left.
                candidates &= *open_above | open << 1 | open_before >> 63;
            }
            // An obstacle is 1 in both terms, so it starts a carry for the run after it.
            let sum = u128::from(!candidates) + u128::from(!open) + u128::from(carry);
            carry = sum >> 64 != 0;
            *losing = sum as u64 & candidates;
            *in_sight = (*in_sight | *losing) & open;
            (*open_above, open_before) = (open, open);
        }
        BitRow { words: &self.losing, columns: row.columns }
    }
}

/// Follows the pass as far as the start, which is the last cell seen unless one is chosen.
pub(super) struct Referee {
    flags: Flags,
    chosen: Option<Cell>,
    /// The last row that was followed.
    row: usize,
    /// The losing cell in the start's column, since its last obstacle. There is at most one.
    column_loser: Option<Cell>,
}

impl Referee {
    pub(super) fn new(chosen: Option<Cell>, play: Play) -> Self {
        Self { flags: Flags::new(play), chosen, row: 0, column_loser: None }
    }

    pub(super) fn watch(&mut self, open: BitRow) {
        if self.chosen.is_some_and(|start| start.row == self.row) {
            return;
        }
        self.row += 1;
        let column = self.chosen.map_or(open.columns, Cell::column);
        if self.flags.next_row(open).has(column) {
            self.column_loser = Some(Cell::new(self.row, column));
        } else if !open.has(column) {
            self.column_loser = None;
        }
    }

    /// Whether this column is open in the start's row.
    pub(super) fn is_open(&self, column: usize) -> bool {
        has_column(&self.flags.open, column)
    }

    pub(super) fn verdict(&self, start: Cell) -> Verdict<RookMove> {
        if self.column_loser == Some(start) {
            return Verdict::new(false, Vec::new());
        }
        let row_loser = (1..start.column)
            .rev()
            .take_while(|&column| self.is_open(column))
            .find(|&column| has_column(&self.flags.losing, column))
            .map(|column| Cell { column, ..start });
        let losers = self.column_loser.into_iter().chain(row_loser);
        Verdict::new(true, losers.map(|to| RookMove { board: 0, to }).collect())
    }
}
