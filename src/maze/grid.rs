//! The one maze type that every drawing and design becomes.

use super::{Direction, Place};
use crate::error::{Error, Result};
use crate::message::grouped;

/// The most positions in a maze's bounding box. A cell has up to five states.
const MOST_CELLS: usize = 9_000_000;

/// A maze seen from above: its cells, the walls between them, and its ways in and out.
///
/// Parse one from a drawing, or read a file with a [`Reader`](crate::format::Reader).
///
/// ```
/// use hedgewalk::maze::Maze;
///
/// let maze: Maze = "####\n#S.#\n##E#".parse()?;
/// assert_eq!((maze.rows(), maze.columns()), (3, 4));
/// assert_eq!(maze.mirrored().to_string(), "####\n#.S#\n#E##\n");
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    columns: usize,
    /// Row by row. Within the crate, a cell is its index here.
    pub(crate) ground: Vec<Ground>,
    pub(crate) entrances: Vec<Gate>,
    pub(crate) exits: Vec<Gate>,
    /// Unmarked gaps in the outer wall, in reading order. They stand in for missing gates.
    pub(crate) openings: Vec<Door>,
    /// Whether the hedges are whole cells, with no walls between paths.
    pub(crate) is_blocks: bool,
}

/// What lies at one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    Outside,
    Hedge,
    /// With the directions that a guest standing here finds open. The two sides of a wall may
    /// disagree. A way that leads to no path and no exit makes the guest turn on the spot.
    Path([bool; 4]),
}

/// One side of a cell, in the outer wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Door {
    pub(crate) cell: usize,
    pub(crate) side: Direction,
}

/// A way in or out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gate {
    Cell(usize),
    Door(Door),
    /// The game's doorway: this door and the next one clockwise, with a hut of 2 × 2 cells outside.
    Doorway(Door),
}

impl Gate {
    pub(crate) fn cell(self) -> usize {
        match self {
            Self::Cell(cell) | Self::Door(Door { cell, .. }) | Self::Doorway(Door { cell, .. }) => {
                cell
            }
        }
    }
}

impl Maze {
    /// A box with nothing in it yet.
    pub(crate) fn empty(rows: usize, columns: usize) -> Result<Self> {
        if rows.saturating_mul(columns) > MOST_CELLS {
            let [rows, columns, most] = [rows, columns, MOST_CELLS].map(grouped);
            return Err(Error::limit(format!(
                "a maze of {rows} × {columns} cells is past the limit of {most} cells"
            )));
        }
        let (entrances, exits, openings) = (Vec::new(), Vec::new(), Vec::new());
        let ground = vec![Ground::Outside; rows * columns];
        Ok(Self { columns, ground, entrances, exits, openings, is_blocks: false })
    }

    /// Fails if a box of this size is past `whose` limit.
    #[cfg(any(feature = "editor", feature = "plot"))]
    pub(crate) fn check_size(
        [rows, columns]: [usize; 2],
        whose: &str,
        most_cells: usize,
        longest_side: usize,
    ) -> Result<()> {
        if rows.max(columns) <= longest_side && rows * columns <= most_cells {
            return Ok(());
        }
        let [rows, columns, most, side] = [rows, columns, most_cells, longest_side].map(grouped);
        Err(Error::limit(format!(
            "a maze of {rows} × {columns} cells is past {whose} limit of {most} cells and {side} a side"
        )))
    }

    /// The height of the box around the maze, in cells.
    pub fn rows(&self) -> usize {
        self.ground.len() / self.columns
    }

    /// The width of the box around the maze, in cells.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The maze flipped left to right. Guests have a handedness, so it can be far faster or slower.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        let cell = |cell: usize| cell + self.columns - 1 - 2 * (cell % self.columns);
        let door = |door: Door| Door { cell: cell(door.cell), side: door.side.mirrored() };
        let gate = |gate: &Gate| match *gate {
            Gate::Cell(at) => Gate::Cell(cell(at)),
            Gate::Door(at) => Gate::Door(door(at)),
            Gate::Doorway(first) => Gate::Doorway(door(self.second_door(first))),
        };
        let ground = (0..self.ground.len()).map(|at| match self.ground[cell(at)] {
            Ground::Path([up, right, down, left]) => Ground::Path([up, left, down, right]),
            other => other,
        });
        let mut mirror = Self {
            ground: ground.collect(),
            entrances: self.entrances.iter().map(gate).collect(),
            exits: self.exits.iter().map(gate).collect(),
            openings: self.openings.iter().copied().map(door).collect(),
            ..*self
        };
        // Of two openings the first is the entrance, and it must stay so where it now comes second.
        if let ([], [], &[first, second]) =
            (&self.entrances[..], &self.exits[..], &mirror.openings[..])
            && self.spot(first) > self.spot(second)
        {
            mirror.entrances.push(Gate::Door(mirror.openings.remove(0)));
        }
        mirror.sorted()
    }

    /// With the gates and openings in reading order.
    pub(crate) fn sorted(mut self) -> Self {
        let mut openings = std::mem::take(&mut self.openings);
        openings.sort_unstable_by_key(|&door| self.spot(door));
        self.entrances.sort_unstable();
        self.exits.sort_unstable();
        Self { openings, ..self }
    }

    /// A cell's row and column, from 0.
    pub(crate) fn position(&self, cell: usize) -> (isize, isize) {
        ((cell / self.columns) as isize, (cell % self.columns) as isize)
    }

    /// The cell at a row and column from 0, if that is within the box.
    pub(crate) fn cell_at(&self, (row, column): (isize, isize)) -> Option<usize> {
        let column = usize::try_from(column).ok().filter(|&column| column < self.columns)?;
        let cell = usize::try_from(row).ok()?.checked_mul(self.columns)?.checked_add(column)?;
        (cell < self.ground.len()).then_some(cell)
    }

    /// A cell as its user knows it.
    pub(crate) fn place(&self, cell: usize) -> Place {
        Place::Cell(cell / self.columns + 1, cell % self.columns + 1)
    }

    /// Where a door lies on a grid twice as fine, whose odd rows and columns hold the cells.
    pub(crate) fn spot(&self, Door { cell, side }: Door) -> (usize, usize) {
        let (row, column) = self.position(cell);
        let (row, column) = side.from((2 * row + 1, 2 * column + 1));
        (row as usize, column as usize)
    }

    /// The game's tiles that it covers, at 2 × 2 cells each.
    pub(crate) fn tile_count(&self) -> usize {
        self.ground.iter().filter(|&&ground| ground != Ground::Outside).count() / 4
    }

    /// Whether any gate is a doorway, which only a maze of the game has.
    pub(crate) fn has_doorways(&self) -> bool {
        self.entrances.iter().chain(&self.exits).any(|gate| matches!(gate, Gate::Doorway(_)))
    }

    pub(crate) fn is_path(&self, cell: usize) -> bool {
        matches!(self.ground[cell], Ground::Path(_))
    }

    /// The cells that are paths, in reading order.
    pub(crate) fn paths(&self) -> impl Iterator<Item = usize> {
        (0..self.ground.len()).filter(|&cell| self.is_path(cell))
    }

    /// The side of its tile on which a cell comes first, clockwise.
    pub(super) fn quadrant(&self, cell: usize) -> Direction {
        Direction::Up.turned([[0, 1], [3, 2]][cell / self.columns % 2][cell % self.columns % 2])
    }

    /// The directions that are open from a cell.
    pub(crate) fn open(&self, cell: usize) -> [bool; 4] {
        match self.ground[cell] {
            Ground::Path(open) => open,
            _ => [false; 4],
        }
    }

    /// Opens one side of a cell, which so becomes a path. The cell beyond is left as it is.
    pub(crate) fn cut(&mut self, cell: usize, side: Direction) {
        let mut open = self.open(cell);
        open[side as usize] = true;
        self.ground[cell] = Ground::Path(open);
    }

    /// Opens the way from a cell to its neighbour, and back.
    pub(crate) fn join(&mut self, cell: usize, way: Direction) {
        self.cut(cell, way);
        self.cut(self.beside(cell, way).expect("a cell to join"), way.opposite());
    }

    pub(crate) fn beside(&self, cell: usize, way: Direction) -> Option<usize> {
        self.cell_at(way.from(self.position(cell)))
    }

    /// The neighbouring cell if it is a path, whatever wall lies between.
    pub(crate) fn path_beside(&self, cell: usize, way: Direction) -> Option<usize> {
        self.beside(cell, way).filter(|&next| self.is_path(next))
    }

    /// The other half of a doorway.
    pub(super) fn second_door(&self, Door { cell, side }: Door) -> Door {
        Door { cell: self.beside(cell, side.turned(1)).expect("a doorway has two cells"), side }
    }

    /// The doors of a gate: none, one or two.
    pub(crate) fn doors(&self, gate: Gate) -> Vec<Door> {
        match gate {
            Gate::Cell(_) => vec![],
            Gate::Door(door) => vec![door],
            Gate::Doorway(first) => vec![first, self.second_door(first)],
        }
    }

    /// Clears the walls that placing a hut clears in the game.
    pub(crate) fn doorway(&mut self, first: Door) -> Gate {
        self.join(first.cell, first.side.turned(1));
        self.doors(Gate::Doorway(first)).iter().for_each(|door| self.cut(door.cell, door.side));
        Gate::Doorway(first)
    }

    /// The four positions that a doorway's hut covers.
    pub(crate) fn hut(&self, first: Door) -> [(isize, isize); 4] {
        let near = first.side.from(self.position(first.cell));
        let (far, along) = (first.side.from(near), first.side.turned(1));
        [near, far, along.from(near), along.from(far)]
    }
}
