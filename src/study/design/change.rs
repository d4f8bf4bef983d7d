//! Random changes to a maze. Most keep every cell connected, and make no new loop.

use std::ops::Range;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::Rng;

use super::walls::{Walls, Window};
use crate::maze::{Direction, Door};

/// How often a change moves a doorway, and how often it goes on to a further wall.
const MOVES_DOORWAY: f64 = 0.02;
const GOES_ON: f64 = 0.2;
/// How often a wall is built or taken down alone, and how often one stays at the same cell.
const TOGGLES: f64 = 0.1;
const STAYS_NEAR: f64 = 0.3;
/// The most cells to follow in search of a loop.
const LONGEST_DETOUR: usize = 200;

#[derive(Debug)]
pub(super) struct Changer(pub(super) Xoshiro256PlusPlus);

impl Changer {
    pub(super) fn uniform(&mut self) -> f64 {
        crate::simulate::uniform(self.0.next_u64())
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.uniform() * limit as f64) as usize
    }

    /// At most `side` of `length` rows or columns. Those at the ends get their fair share of turns.
    pub(super) fn span(&mut self, length: usize, side: usize) -> Range<usize> {
        let end = (2 + self.below(length + side - 3)).max(side).min(length);
        end.saturating_sub(side)..end
    }

    /// Changes something within the window, where `places` are those for its doorways.
    pub(super) fn change(&mut self, walls: &mut Walls, window: &Window, places: &[Door]) {
        let which = self.below(2);
        if self.uniform() < MOVES_DOORWAY && places.contains(&walls.doorways[which]) {
            let Door { cell, side } = places[self.below(places.len())];
            walls.doorways[which] = Door { cell, side };
            if !walls.is_open(cell, side.turned(1)) {
                self.move_wall(walls, window, cell, side.turned(1));
            }
            return;
        }
        let [row, column] =
            [&window.rows, &window.columns].map(|span| span.start + self.below(span.len()));
        let mut at = (row as isize, column as isize);
        // A short random walk from there, which changes the walls that it runs into.
        for _ in 0..16 {
            let (cell, way) =
                (at.0 as usize * walls.columns + at.1 as usize, Direction::ALL[self.below(4)]);
            let next = way.from(at);
            if !window.rows.contains(&(next.0 as usize))
                || !window.columns.contains(&(next.1 as usize))
            {
                continue;
            }
            at = next;
            if !walls.is_on_plot(cell) || !walls.is_on_plot(walls.beside(cell, way)) {
                continue;
            }
            if self.uniform() < TOGGLES {
                walls.toggle(cell, way);
            } else if walls.is_open(cell, way) {
                continue;
            } else {
                self.move_wall(walls, window, cell, way);
            }
            if self.uniform() > GOES_ON {
                return;
            }
        }
    }

    /// Takes a wall down, and builds one across the loop that this makes.
    fn move_wall(&mut self, walls: &mut Walls, window: &Window, cell: usize, way: Direction) {
        let detour = detour(walls, cell, way, [1, 3][self.below(2)]);
        walls.toggle(cell, way);
        let index = if self.uniform() < STAYS_NEAR { 0 } else { self.below(detour.len()) };
        if let Some(&(cell, way)) = detour.get(index)
            && walls.is_in(window, cell)
            && walls.is_in(window, walls.beside(cell, way))
        {
            walls.toggle(cell, way);
        }
    }
}

/// The steps to the far side of a wall, found with one hand on the hedge, less the dead ends.
fn detour(walls: &Walls, cell: usize, wall: Direction, hand: usize) -> Vec<(usize, Direction)> {
    let (goal, mut steps) = (walls.beside(cell, wall), Vec::with_capacity(64));
    let (mut at, mut behind) = (cell, wall);
    for _ in 0..LONGEST_DETOUR {
        let mut ways = (1..=4).map(|turns| behind.turned(turns * hand));
        let Some(way) = ways.find(|&way| at != goal && walls.is_open(at, way)) else { break };
        let next = walls.beside(at, way);
        if steps.pop_if(|&mut (before, _)| before == next).is_none() {
            steps.push((at, way));
        }
        (at, behind) = (next, way.opposite());
    }
    steps
}
