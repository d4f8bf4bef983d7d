//! Grundy numbers, from a bitset of the numbers in sight along each row and column.

use super::{Board, Cell, RookMove};
use crate::game::verdict::{Verdict, nim_sum};

/// A sum in normal play. A move wins if it brings the XOR of the Grundy numbers to 0.
pub(super) fn solve(boards: &[Board]) -> Verdict<RookMove> {
    let crosses: Vec<_> = boards.iter().map(Cross::through_start).collect();
    let numbers: Vec<_> = crosses.iter().map(|cross| cross.at(cross.start)).collect();
    let sum = nim_sum(&numbers);
    let mut moves = Vec::new();
    for (index, (board, cross)) in boards.iter().zip(&crosses).enumerate() {
        let winning = board.options(cross.start).filter(|&to| cross.at(to) == sum ^ numbers[index]);
        moves.extend(winning.map(|to| RookMove { board: index, to }));
    }
    let mut verdict = Verdict::new(sum != 0, moves);
    verdict.grundy_numbers = Some(numbers);
    verdict
}

/// The Grundy numbers in the start's row and column, which are all that a sum needs.
struct Cross {
    start: Cell,
    row: Vec<u32>,
    column: Vec<u32>,
}

impl Cross {
    fn through_start(board: &Board) -> Self {
        let start = board.start();
        let (mut row, mut column) = (vec![0; start.column], vec![0; start.row]);
        for_each_number(board, start, |cell, number| {
            if cell.row == start.row {
                row[cell.column - 1] = number;
            } else if cell.column == start.column {
                column[cell.row - 1] = number;
            }
        });
        Self { start, row, column }
    }

    fn at(&self, cell: Cell) -> u64 {
        let in_row = cell.row == self.start.row;
        u64::from(if in_row { self.row[cell.column - 1] } else { self.column[cell.row - 1] })
    }
}

/// Calls `visit` with the Grundy number of each open cell from (1,1) to `corner`.
pub(super) fn for_each_number(board: &Board, corner: Cell, visit: impl FnMut(Cell, u32)) {
    // A set can take rows + columns bits, so keep one for each cell of the shorter side only.
    // The game is the same transposed.
    if corner.column <= corner.row {
        sweep(board, (corner.row, corner.column), Cell::new, visit);
    } else {
        sweep(board, (corner.column, corner.row), |column, row| Cell::new(row, column), visit);
    }
}

fn sweep(
    board: &Board,
    (lines, width): (usize, usize),
    cell_at: impl Fn(usize, usize) -> Cell,
    mut visit: impl FnMut(Cell, u32),
) {
    let mut across = vec![Seen::default(); width];
    let (mut along, mut run) = (Seen::default(), Vec::new());
    for line in 1..=lines {
        for (place, across) in (1..).zip(&mut across) {
            let cell = cell_at(line, place);
            if board.is_open(cell) {
                let number = along.least_absent_with(across);
                along.insert(number);
                across.insert(number);
                run.push(number);
                visit(cell, number as u32);
            } else {
                along.forget(run.drain(..));
                across.clear();
            }
        }
        along.forget(run.drain(..));
    }
}

/// The Grundy numbers in sight in one direction.
#[derive(Clone, Default)]
struct Seen {
    words: Vec<u64>,
    /// How many leading words are all ones. Skipping them keeps long thin boards linear.
    full: usize,
}

impl Seen {
    fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    fn least_absent_with(&self, other: &Self) -> usize {
        let mut index = self.full.max(other.full);
        loop {
            match self.word(index) | other.word(index) {
                u64::MAX => index += 1,
                either => return index * 64 + either.trailing_ones() as usize,
            }
        }
    }

    fn insert(&mut self, number: usize) {
        while self.words.len() <= number / 64 {
            self.words.push(0);
        }
        self.words[number / 64] |= 1 << (number % 64);
        while self.word(self.full) == u64::MAX {
            self.full += 1;
        }
    }

    fn clear(&mut self) {
        self.words.clear();
        self.full = 0;
    }

    /// Empties the set, given all its members. Unlike `clear`, it costs nothing later if they
    /// are few and huge.
    fn forget(&mut self, members: impl Iterator<Item = usize>) {
        members.for_each(|member| self.words[member / 64] = 0);
        self.full = 0;
    }
}
