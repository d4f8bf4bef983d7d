//! A sum in misère play, for which no rule of Grundy numbers holds: every position is decided.
//!
//! Positions are taken from the end of the game backwards. One that is not yet known to win
//! loses, and marks all that can move to it. No two losing positions are in sight of each other,
//! so each position is marked at most once for each board and direction.

use super::{Board, Cell, RookMove};
use crate::error::{Error, Result};
use crate::game::Verdict;
use crate::message::grouped;

/// Each takes one bit.
const MOST_POSITIONS: usize = 100_000_000;
/// On one board. Each takes a `Node`.
const MOST_CELLS: usize = 10_000_000;

pub(super) fn solve(boards: &[Board]) -> Result<Verdict<RookMove>> {
    // A position is a number in mixed radix, with a digit for each board. The start is 0.
    let (mut parts, mut positions) = (Vec::new(), 1);
    for (index, board) in boards.iter().enumerate() {
        let most = MOST_CELLS.min(MOST_POSITIONS / positions);
        let part = Part::new(board, index, positions, most).ok_or_else(too_large)?;
        positions *= part.nodes.len();
        if part.nodes.len() > 1 {
            parts.push(part);
        }
    }
    let winning = winning_positions(&parts, positions);
    let options = parts.iter().flat_map(|part| &part.options);
    let moves = options.filter(|(position, _)| !winning.has(*position)).map(|&(_, step)| step);
    Ok(Verdict::new(winning.has(0), moves.collect()))
}

fn too_large() -> Error {
    Error::limit(format!(
        "a misère sum is searched up to a limit of {} positions (the product of the cells that \
         each rook can reach) and {} cells a board; use fewer or smaller boards",
        grouped(MOST_POSITIONS),
        grouped(MOST_CELLS)
    ))
}

fn winning_positions(parts: &[Part], positions: usize) -> Marks {
    let mut winning = Marks(vec![0; positions.div_ceil(64)]);
    for position in (0..positions).rev() {
        if winning.has(position) {
            continue;
        }
        if parts.iter().all(|part| part.nodes[part.digit(position)].is_stuck) {
            winning.set(position);
            continue;
        }
        for part in parts {
            let digit = part.digit(position);
            let others = position - digit * part.stride;
            for direction in 0..2 {
                let mut node = digit;
                while let Some(earlier) = part.nodes[node].comes_from[direction] {
                    node = earlier as usize;
                    winning.set(others + node * part.stride);
                }
            }
        }
    }
    winning
}

/// The cells that one rook can reach, numbered so that every move goes to a higher number.
struct Part {
    nodes: Vec<Node>,
    /// The place value of this board's digit.
    stride: usize,
    /// The first moves on this board, each with the position that it leaves.
    options: Vec<(usize, RookMove)>,
}

struct Node {
    /// The neighbours to the right and below, if the rook can reach them.
    comes_from: [Option<u32>; 2],
    is_stuck: bool,
}

impl Part {
    /// `None` if the rook can reach more than `most` cells.
    fn new(board: &Board, index: usize, stride: usize, most: usize) -> Option<Self> {
        let start = board.start();
        let (mut nodes, mut options) = (Vec::new(), Vec::new());
        // The reached cells of the row below, from the right: their columns and numbers.
        let mut row_below = vec![(start.column, None)];
        for row in (1..=start.row).rev() {
            let mut entries = std::mem::take(&mut row_below).into_iter().peekable();
            while let Some(&(first, _)) = entries.peek() {
                let mut right = None;
                for column in (1..=first).rev() {
                    let cell = Cell::new(row, column);
                    let below =
                        entries.next_if(|entry| entry.0 == column).and_then(|entry| entry.1);
                    if !board.is_open(cell) {
                        break;
                    }
                    if nodes.len() == most {
                        return None;
                    }
                    if (row == start.row) != (column == start.column) {
                        options.push((nodes.len() * stride, RookMove { board: index, to: cell }));
                    }
                    let comes_from = [right, below];
                    right = Some(nodes.len() as u32);
                    row_below.push((column, right));
                    nodes.push(Node { comes_from, is_stuck: board.options(cell).next().is_none() });
                }
            }
        }
        Some(Self { nodes, stride, options })
    }

    fn digit(&self, position: usize) -> usize {
        position / self.stride % self.nodes.len()
    }
}

/// One flag for each position.
struct Marks(Vec<u64>);

impl Marks {
    fn has(&self, position: usize) -> bool {
        self.0[position / 64] & 1 << (position % 64) != 0
    }

    fn set(&mut self, position: usize) {
        self.0[position / 64] |= 1 << (position % 64);
    }
}
