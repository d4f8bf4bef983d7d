//! The changes that a player makes to a maze by hand.

use serde::{Deserialize, Serialize};

use super::{Direction, Door, Gate, Ground, Maze, Route};
use crate::error::{Error, Result};

/// A cell is its place in reading order from 0, and a side counts quarter turns from the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Edit {
    /// The wall on that side, or in a maze of blocks the cell itself.
    Hedge {
        cell: usize,
        side: usize,
        is_there: bool,
    },
    Entrance {
        cell: usize,
        side: usize,
    },
    Exit {
        cell: usize,
        side: usize,
    },
    /// The top left stays.
    Resize {
        rows: usize,
        columns: usize,
    },
    Mirror,
}

/// Why an edit changed nothing.
type Refusal = &'static str;

const GATE_STAYS_OPEN: Refusal = "the way in and the way out stay open; move them with their tools";

impl Edit {
    /// Why it changed nothing, where it was not refused.
    pub(crate) fn why_needless(self) -> Refusal {
        match self {
            Self::Hedge { is_there: true, .. } => "there is a hedge already",
            Self::Hedge { .. } => "there is no hedge to take away",
            Self::Entrance { .. } => {
                "the entrance is already at the nearest place with room for it"
            }
            Self::Exit { .. } => "the exit is already at the nearest place with room for it",
            Self::Resize { .. } => "the maze has this size already",
            Self::Mirror => "the maze is its own mirror image",
        }
    }
}

impl Maze {
    /// An edit that cannot be made, such as a gap in the outer wall, changes nothing and says why.
    pub(crate) fn edit(&mut self, edit: Edit) -> Result<Option<Refusal>> {
        let door = |cell: usize, side: usize| match cell < self.ground.len() {
            true => Ok(Door { cell, side: Direction::Up.turned(side % 4) }),
            false => Err(Error::invalid(format!("the maze has no cell {cell}"))),
        };
        let awaits_doorway = self.is_tiled() && self.ends().iter().any(Vec::is_empty);
        let mut refusal = None;
        match edit {
            Edit::Hedge { cell, side, is_there } => {
                let door = door(cell, side)?;
                refusal = match self.is_blocks {
                    true => self.fill(cell, is_there),
                    false => self.wall(door, is_there),
                };
            }
            Edit::Entrance { cell, side } => self.move_gate(0, door(cell, side)?),
            Edit::Exit { cell, side } => self.move_gate(1, door(cell, side)?),
            Edit::Resize { rows, columns } => *self = self.resized(rows, columns)?,
            Edit::Mirror => *self = self.mirrored(),
        }
        if awaits_doorway {
            self.close_stand_ins();
        }
        Ok(refusal)
    }

    /// Whether it is a maze of the game: one with doorways, or of whole tiles with no gates yet.
    pub(crate) fn is_tiled(&self) -> bool {
        let is_like_its_tile = |cell| {
            let (row, column) = self.position(cell);
            self.is_inside(Some(cell)) == self.is_inside(self.cell_at((row | 1, column | 1)))
        };
        self.has_doorways()
            || (!self.is_blocks
                && self.ends().iter().all(Vec::is_empty)
                && (0..self.ground.len()).all(is_like_its_tile))
    }

    /// Closes the gaps that would be taken for gates, since the game has none so narrow. Says
    /// whether there were any.
    pub(crate) fn close_stand_ins(&mut self) -> bool {
        let has_any = self.ends().concat().len() > self.gates().count();
        if has_any {
            std::mem::take(&mut self.openings).into_iter().for_each(|door| self.close(door));
        }
        has_any
    }

    /// The entrances and the exits, with any openings that stand in for them.
    pub(crate) fn ends(&self) -> [Vec<Gate>; 2] {
        match Route::new().gates(self) {
            Ok(gates) => [gates.starts, gates.targets],
            Err(_) => [self.entrances.clone(), self.exits.clone()],
        }
    }

    fn gates(&self) -> impl Iterator<Item = Gate> {
        self.entrances.iter().chain(&self.exits).copied()
    }

    fn is_inside(&self, cell: Option<usize>) -> bool {
        cell.is_some_and(|cell| self.ground[cell] != Ground::Outside)
    }

    fn close(&mut self, Door { cell, side }: Door) {
        if let Ground::Path(open) = &mut self.ground[cell] {
            open[side as usize] = false;
        }
    }

    fn wall(&mut self, door @ Door { cell, side }: Door, is_there: bool) -> Option<Refusal> {
        let next = self.beside(cell, side).filter(|&next| self.is_inside(Some(next)));
        if !self.is_inside(Some(cell)) {
            return match next {
                Some(cell) => self.wall(Door { cell, side: side.opposite() }, is_there),
                None => Some("that is outside the plot"),
            };
        }
        for doors in self.ends().concat().into_iter().map(|gate| self.doors(gate)) {
            let has = |cell| doors.iter().any(|door| Some(door.cell) == cell);
            if doors.contains(&door) {
                return Some(GATE_STAYS_OPEN);
            } else if has(Some(cell)) && has(next) {
                return Some("the game allows no hedge between the two cells of a doorway");
            }
        }
        if is_there {
            self.close(door);
            next.into_iter().for_each(|cell| self.close(Door { cell, side: side.opposite() }));
            self.openings.retain(|&opening| opening != door);
        } else if next.is_some() {
            self.join(cell, side);
        } else {
            return Some("the outer wall stays; only the entrance and the exit go through it");
        }
        None
    }

    /// Blocks cannot show a path beside the spaces around them.
    fn fill(&mut self, cell: usize, is_there: bool) -> Option<Refusal> {
        let around = Direction::ALL.map(|way| self.beside(cell, way)).into_iter().flatten();
        if around.chain([cell]).any(|at| self.ground[at] == Ground::Outside) {
            return Some("the edge of the plot stays as it is");
        } else if self.gates().any(|gate| gate.cell() == cell) {
            return Some(GATE_STAYS_OPEN);
        }
        self.ground[cell] = if is_there { Ground::Hedge } else { Ground::Path([false; 4]) };
        for side in Direction::ALL {
            match self.path_beside(cell, side) {
                Some(next) if is_there => self.close(Door { cell: next, side: side.opposite() }),
                Some(_) => self.join(cell, side),
                None => {}
            }
        }
        None
    }

    /// Takes all gates away and closes their doors. Gives the entrances and the exits.
    fn take_gates(&mut self) -> [Vec<Gate>; 2] {
        let mut ends = self.ends();
        for gate in ends.iter_mut().flatten() {
            for door in self.doors(*gate) {
                self.close(door);
                self.openings.retain(|&opening| opening != door);
            }
            if self.is_blocks {
                *gate = Gate::Cell(gate.cell());
            }
        }
        (self.entrances, self.exits) = (Vec::new(), Vec::new());
        ends
    }

    fn add_gate(&mut self, end: usize, gate: Gate) {
        match gate {
            Gate::Doorway(first) => _ = self.doorway(first),
            _ if self.is_path(gate.cell()) => {}
            _ if self.is_blocks => _ = self.fill(gate.cell(), false),
            _ => self.ground[gate.cell()] = Ground::Path([false; 4]),
        }
        [&mut self.entrances, &mut self.exits][end].push(gate);
    }

    fn move_gate(&mut self, end: usize, near: Door) {
        let (is_tiled, ends) = (self.is_tiled(), self.take_gates());
        ends[1 - end].iter().for_each(|&gate| self.add_gate(1 - end, gate));
        let is_outer = !self.is_blocks && !self.is_inside(self.beside(near.cell, near.side));
        let like = match (is_tiled, is_outer) {
            (true, _) => Gate::Doorway(near),
            (_, true) => Gate::Door(near),
            _ => Gate::Cell(near.cell),
        };
        self.nearest(like).into_iter().for_each(|gate| self.add_gate(end, gate));
    }

    /// The nearest free place for a gate of the same kind, or else a cell.
    fn nearest(&self, like: Gate) -> Option<Gate> {
        let spot = |gate: Gate| match gate {
            Gate::Cell(cell) => (cell / self.columns() * 2 + 1, cell % self.columns() * 2 + 1),
            Gate::Door(door) | Gate::Doorway(door) => self.spot(door),
        };
        let (aim, cells) = (spot(like), 0..self.ground.len());
        // A doorway is measured from its middle, since a click on either half means it.
        let distance = |gate: &Gate| {
            let (mut spots, mut sum) = (vec![spot(*gate)], 0);
            spots.extend(self.doors(*gate).last().map(|&door| self.spot(door)));
            spots.iter().for_each(|at| sum += at.0.abs_diff(aim.0) + at.1.abs_diff(aim.1));
            sum
        };
        let doors = cells.clone().flat_map(|cell| Direction::ALL.map(|side| Door { cell, side }));
        let best = |gates: &mut dyn Iterator<Item = Gate>| {
            gates.filter(|&gate| self.has_room_for(gate)).min_by_key(distance)
        };
        let in_wall = match like {
            Gate::Cell(_) => None,
            Gate::Door(_) => best(&mut doors.map(Gate::Door)),
            Gate::Doorway(_) => best(&mut doors.map(Gate::Doorway)),
        };
        in_wall.or_else(|| best(&mut cells.map(Gate::Cell)))
    }

    fn has_room_for(&self, gate: Gate) -> bool {
        let hut = |gate| if let Gate::Doorway(first) = gate { Some(self.hut(first)) } else { None };
        let is_outside = |cell, way| !self.is_inside(self.beside(cell, way));
        let fits = match gate {
            Gate::Cell(cell) => {
                let is_bare = |way| self.beside(cell, way).is_some() && is_outside(cell, way);
                !self.is_blocks || !Direction::ALL.into_iter().any(is_bare)
            }
            Gate::Door(Door { cell, side }) => is_outside(cell, side),
            Gate::Doorway(first @ Door { cell, side }) => {
                let is_free = |at| {
                    !self.is_inside(self.cell_at(at))
                        && !self.gates().filter_map(hut).any(|other| other.contains(&at))
                };
                self.quadrant(cell) == side
                    && !is_outside(cell, side.turned(1))
                    && self.hut(first).into_iter().all(is_free)
            }
        };
        let is_taken = |other: Gate| {
            other == gate || self.doors(other).iter().any(|door| self.doors(gate).contains(door))
        };
        fits && self.is_inside(Some(gate.cell())) && !self.gates().any(is_taken)
    }

    /// New ground is open, or in blocks hedge. A gate in the bottom or right wall moves with it.
    fn resized(&self, rows: usize, columns: usize) -> Result<Self> {
        let unit = if self.is_tiled() { 2 } else { 1 };
        let [rows, columns] =
            [rows, columns].map(|side| side.clamp(2, 1 << 20).next_multiple_of(unit));
        let (mut old, mut new) = (self.clone(), Self::empty(rows, columns)?);
        let ends = old.take_gates();
        new.is_blocks = old.is_blocks;
        let before = |new: &Self, cell| old.cell_at(new.position(cell));
        for cell in 0..new.ground.len() {
            let fresh = if old.is_blocks { Ground::Hedge } else { Ground::Path([false; 4]) };
            new.ground[cell] = before(&new, cell).map_or(fresh, |at| old.ground[at]);
        }
        for (cell, side) in (0..rows * columns).flat_map(|cell| Direction::ALL.map(|to| (cell, to)))
        {
            if new.beside(cell, side).is_none() {
                new.close(Door { cell, side });
            } else if before(&new, cell).is_none()
                && !old.is_blocks
                && new.path_beside(cell, side).is_some()
            {
                new.join(cell, side);
            }
        }
        for (end, gate) in
            ends.iter().enumerate().flat_map(|(end, own)| own.iter().map(move |&gate| (end, gate)))
        {
            let (row, column) = old.position(gate.cell());
            let moved = |side: Option<Direction>| {
                let row = if side == Some(Direction::Down) { rows } else { row as usize };
                let column = if side == Some(Direction::Right) { columns } else { column as usize };
                row.min(rows - 1) * columns + column.min(columns - 1)
            };
            let door = |Door { side, .. }| Door { cell: moved(Some(side)), side };
            let like = match gate {
                Gate::Cell(_) => Gate::Cell(moved(None)),
                Gate::Door(own) => Gate::Door(door(own)),
                Gate::Doorway(first) => Gate::Doorway(door(first)),
            };
            new.nearest(like).into_iter().for_each(|gate| new.add_gate(end, gate));
        }
        Ok(new)
    }
}
