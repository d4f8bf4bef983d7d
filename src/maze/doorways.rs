//! Fitting a maze to the game's tiles, with the doorways that the game needs.

use super::{Direction, Door, Gate, Ground, Maze, Route, described};
use crate::error::{Error, Result};
use crate::message::counted;

/// Room on each side for padding and a porch.
const MARGIN: isize = 4;

/// A maze in whole tiles, and how it differs from the original.
pub(crate) struct Fitted {
    pub(crate) maze: Maze,
    /// The cells that became paths.
    opened: usize,
}

impl Maze {
    /// The ways to lay this route on tiles, those that change the least first.
    ///
    /// # Errors
    /// Unless there is one start and one target, with no path between either and the edge.
    pub(crate) fn fittings(&self, route: &Route) -> Result<Vec<Fitted>> {
        let gates = route.gates(self)?;
        let (&[start], &[target]) = (&gates.starts[..], &gates.targets[..]) else {
            let fault = "a design needs exactly one entrance and one exit";
            return Err(Error::invalid(fault).advise("choose their cells with {from} and {to}"));
        };
        let sides = |gate: Gate| match gate {
            Gate::Cell(cell) => Direction::ALL.map(|side| Door { cell, side }).to_vec(),
            _ => self.doors(gate),
        };
        let mut fittings = Vec::new();
        for shift in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (tiled, corner) = self.tiled(shift)?;
            let moved = |Door { cell, side }: Door| {
                let (row, column) = self.position(cell);
                Some(Door { cell: tiled.cell_at((row - corner.0, column - corner.1))?, side })
            };
            for (entrance, exit) in sides(start)
                .into_iter()
                .flat_map(|one| sides(target).into_iter().map(move |other| (one, other)))
            {
                fittings.extend(
                    moved(entrance)
                        .zip(moved(exit))
                        .and_then(|doors| tiled.with_doorways(doors.into())),
                );
            }
            fittings.sort_by_key(|fitted| (fitted.opened, fitted.maze.tile_count()));
            fittings.truncate(24);
        }
        if fittings.is_empty() {
            return Err(Error::invalid(format!(
                "a design needs its entrance and its exit at the edge, each with room for a hut, \
                 but they are at {} and {}; move them, or write the maze as .txt",
                self.place(start.cell()),
                self.place(target.cell())
            )));
        }
        Ok(fittings)
    }

    /// The paths alone in a wider box, in tiles that hedge fills up, and where that box begins.
    fn tiled(&self, shift: (isize, isize)) -> Result<(Self, (isize, isize))> {
        let (low, high) = bounds(self.paths().map(|cell| self.position(cell)));
        let corner = (low.0 - MARGIN - shift.0, low.1 - MARGIN - shift.1);
        let side = |high: isize, corner: isize| {
            ((high - corner + 1 + MARGIN) as usize).next_multiple_of(2)
        };
        let mut maze = Self::empty(side(high.0, corner.0), side(high.1, corner.1))?;
        for cell in (0..self.ground.len()).filter(|&cell| self.ground[cell] != Ground::Outside) {
            let (row, column) = self.position(cell);
            if (low.0..=high.0).contains(&row) && (low.1..=high.1).contains(&column) {
                let at =
                    maze.cell_at((row - corner.0, column - corner.1)).expect("the box is wider");
                maze.build_tile(at);
                let leads = Direction::ALL.map(|way| {
                    self.open(cell)[way as usize] && self.path_beside(cell, way).is_some()
                });
                maze.ground[at] =
                    if self.is_path(cell) { Ground::Path(leads) } else { Ground::Hedge };
            }
        }
        Ok((maze, corner))
    }

    fn build_tile(&mut self, cell: usize) {
        let (row, column) = self.position(cell);
        for at in [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(a, b)| (row & !1 | a, column & !1 | b)) {
            let outside = self.cell_at(at).filter(|&cell| self.ground[cell] == Ground::Outside);
            outside.into_iter().for_each(|cell| self.ground[cell] = Ground::Hedge);
        }
    }

    fn with_doorways(&self, doors: [Door; 2]) -> Option<Fitted> {
        let mut maze = self.clone();
        let [entrance, exit] = [maze.lead_out(doors[0])?, maze.lead_out(doors[1])?];
        let is_free = |first| {
            maze.hut(first)
                .iter()
                .all(|&at| maze.cell_at(at).is_none_or(|cell| maze.ground[cell] == Ground::Outside))
        };
        if !is_free(entrance) || !is_free(exit) || maze.hut(exit).contains(&maze.hut(entrance)[0]) {
            return None;
        }
        (maze.entrances, maze.exits) = (vec![maze.doorway(entrance)], vec![maze.doorway(exit)]);
        Some(Fitted { opened: maze.paths().count() - self.paths().count(), maze: maze.cropped()? })
    }

    /// Cuts straight out from a cell to the side of a tile where a doorway clears no wall, and
    /// gives that doorway's first door.
    fn lead_out(&mut self, Door { mut cell, side }: Door) -> Option<Door> {
        loop {
            let (next, quadrant) = (self.beside(cell, side)?, self.quadrant(cell));
            if self.ground[next] == Ground::Outside {
                let along = side.turned(if quadrant == side { 1 } else { 3 });
                let other = self.beside(cell, along)?;
                if !self.is_path(other) || self.open(cell)[along as usize] {
                    self.join(cell, along);
                    return Some(Door { cell: if quadrant == side { cell } else { other }, side });
                }
                self.build_tile(next);
            } else if self.is_path(next) {
                return None;
            }
            self.join(cell, side);
            cell = next;
        }
    }

    /// Without the empty margin. Its gates are doorways.
    fn cropped(&self) -> Option<Self> {
        let inside = || (0..self.ground.len()).filter(|&cell| self.ground[cell] != Ground::Outside);
        let (low, high) = bounds(inside().map(|cell| self.position(cell)));
        let mut maze =
            Self::empty((high.0 - low.0 + 1) as usize, (high.1 - low.1 + 1) as usize).ok()?;
        let columns = maze.columns();
        let moved = |cell| {
            (self.position(cell).0 - low.0) as usize * columns
                + (self.position(cell).1 - low.1) as usize
        };
        inside().for_each(|cell| maze.ground[moved(cell)] = self.ground[cell]);
        let gate = |gate: &Gate| {
            Gate::Doorway(Door { cell: moved(gate.cell()), side: self.doors(*gate)[0].side })
        };
        (maze.entrances, maze.exits) =
            (self.entrances.iter().map(gate).collect(), self.exits.iter().map(gate).collect());
        Some(maze)
    }
}

/// The least and the greatest row and column.
fn bounds(places: impl Iterator<Item = (isize, isize)>) -> ((isize, isize), (isize, isize)) {
    places.fold(((isize::MAX, isize::MAX), (0, 0)), |(low, high), (row, column)| {
        ((low.0.min(row), low.1.min(column)), (high.0.max(row), high.1.max(column)))
    })
}

impl Fitted {
    /// What was done, in words.
    pub(crate) fn changes(&self) -> String {
        let doorway = |gates: &[Gate]| described(&self.maze, self.maze.doors(gates[0])[0]);
        format!(
            "the maze was laid on {}, with an entrance {} and an exit {}, for which {} opened",
            counted(self.maze.tile_count(), "tile"),
            doorway(&self.maze.entrances),
            doorway(&self.maze.exits),
            counted(self.opened, "cell") + if self.opened == 1 { " was" } else { " were" }
        )
    }
}
