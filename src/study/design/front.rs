//! The expected steps of a maze in microseconds, by absorbing its cells one at a time.
//!
//! The absorbed cells are known only by their ports, the gaps that lead to other cells. For a guest
//! who comes in by a port, a row holds the chance of coming out by each port or of leaving the
//! maze, and the mean steps until then. A gap that comes to lie inside is eliminated, with the sum
//! of its row's other chances as the pivot. Nothing is subtracted, so slow mazes lose no digits.

use std::array;

use super::walls::Walls;
use crate::maze::{Direction, Rule};
use crate::number::set_bits;

/// The columns that are no ports, and the row of the guest who starts.
const EXIT: usize = 0;
const STEPS: usize = 1;
const START: usize = 0;
const NO_PORTS: u64 = 0b11;

/// A rule's chances of each real step: by a cell's ways on, its side at the entrance, and heading.
pub(super) struct Choices([[[[f64; 4]; 4]; 5]; 16]);

impl Choices {
    const NO_ENTRANCE: usize = 4;

    pub(super) fn new(rule: Rule) -> Self {
        Self(array::from_fn(|ways| {
            let leads: [bool; 4] = array::from_fn(|way| ways >> way & 1 == 1);
            array::from_fn(|entrance| {
                let open = array::from_fn(|way| leads[way] || way == entrance);
                Direction::ALL.map(|heading| {
                    let odds = rule.odds(open, leads, Some(heading));
                    odds.map(|part| f64::from(part) / f64::from(odds.iter().sum::<u32>().max(1)))
                })
            })
        }))
    }
}

/// Some absorbed cells, with at most `N` − 2 ports.
#[derive(Clone)]
pub(super) struct Front<const N: usize> {
    rows: [[f64; N]; N],
    /// A bit for each port in use.
    ports: u64,
}

/// For each side of each cell, the port that its neighbour left there, or 0.
type Ports = [[u8; 4]];

impl<const N: usize> Front<N> {
    pub(super) fn new() -> Self {
        Self { rows: [[0.0; N]; N], ports: 0 }
    }

    /// Becomes like `other`, copying only the rows in use.
    #[inline(always)]
    pub(super) fn reset_to(&mut self, other: &Self) {
        self.ports = other.ports;
        set_bits(other.ports | 1 << START).for_each(|row| self.rows[row % N] = other.rows[row % N]);
    }

    /// The expected steps, once every cell is absorbed.
    pub(super) fn steps(&self) -> f64 {
        self.rows[START][STEPS]
    }

    /// Takes in a cell, and uses up the `ports` that lead to it. `None` if it has too many ports.
    #[inline(always)]
    pub(super) fn absorb(
        &mut self,
        walls: &Walls,
        choices: &Choices,
        cell: usize,
        ports: &mut Ports,
    ) -> Option<()> {
        let [entrance, exit] = walls.doorways;
        let ways = u64::from(walls.ways[cell]);
        let start = walls.cells_of(entrance).iter().position(|&at| at == cell);
        let way_out = u64::from(walls.cells_of(exit).contains(&cell)) << exit.side as u8;
        let entrance_side = start.map_or(Choices::NO_ENTRANCE, |_| entrance.side as usize);
        let choices = &choices.0[(ways | way_out) as usize % 16][entrance_side];

        // Where a step each way ends up: by the row of an old port, or at once at a new one.
        let (mut onward, mut port_at, mut inner) = ([[0.0; N]; 4], [0; 4], 0u64);
        for way in set_bits(ways) {
            let mut port = usize::from(ports[cell][way % 4]) % N;
            if port == 0 {
                port = (self.ports | NO_PORTS).trailing_ones() as usize;
                *onward[way % 4].get_mut(port)? = 1.0;
                self.ports |= 1 << port;
                ports[walls.beside(cell, Direction::ALL[way % 4])][(way + 2) % 4] = port as u8;
            } else {
                onward[way % 4] = self.rows[port];
                inner |= 1 << port;
            }
            port_at[way % 4] = port;
        }
        onward[exit.side as usize][EXIT] += f64::from(way_out != 0);
        let after_a_step = |heading: usize| {
            let mut row = [0.0; N];
            row[STEPS] = 1.0;
            for way in set_bits(ways | way_out) {
                add(&mut row, choices[heading % 4][way % 4], &onward[way % 4]);
            }
            row
        };
        set_bits(ways).for_each(|way| self.rows[port_at[way % 4] % N] = after_a_step(way + 2));
        if let Some(half) = start {
            add(&mut self.rows[START], 0.5, &after_a_step(entrance_side + [3, 1][half]));
        }
        // Now both the row and the column of an old port stand for stepping into this cell.
        set_bits(inner).for_each(|port| self.eliminate(port % N));
        Some(())
    }

    #[inline(always)]
    fn eliminate(&mut self, port: usize) {
        self.ports &= !(1 << port);
        let mut row = self.rows[port];
        row[port] = 0.0;
        let pivot: f64 = set_bits(self.ports | 1 << EXIT).map(|column| row[column % N]).sum();
        for other in set_bits(self.ports | 1 << START) {
            let chance = std::mem::take(&mut self.rows[other % N][port]);
            if chance != 0.0 {
                // A trap's pivot is 0, which spoils just the rows that lead to it.
                add(&mut self.rows[other % N], chance / pivot, &row);
            }
        }
    }
}

#[inline(always)]
fn add<const N: usize>(sum: &mut [f64; N], factor: f64, row: &[f64; N]) {
    sum.iter_mut().zip(row).for_each(|(sum, entry)| *sum += factor * entry);
}
