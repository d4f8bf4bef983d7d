//! A maze that fills a plot, in a form that is quick to change.

use std::ops::Range;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::maze::{Direction, Door, Ground, Maze};

/// The walls and doorways of a rectangle of tiles. Its outer wall is closed, and all walls are
/// two-way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Walls {
    /// Both in cells.
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// For each cell, a bit for each direction that leads to another cell.
    pub(super) ways: Vec<u8>,
    /// The first door of the entrance, and of the exit.
    pub(super) doorways: [Door; 2],
    /// A maze whose plot and doorways stay as they are.
    pub(super) kept: Option<Arc<Maze>>,
}

/// A rectangle of cells.
#[derive(Clone, Debug)]
pub(super) struct Window {
    pub(super) rows: Range<usize>,
    pub(super) columns: Range<usize>,
}

impl Walls {
    /// With every wall standing.
    pub(super) fn closed(rows: usize, columns: usize, doorways: [Door; 2]) -> Self {
        Self { rows, columns, ways: vec![0; rows * columns], doorways, kept: None }
    }

    /// The slowest maze that is easy to describe: a comb with inlets on the left, coiled so that it
    /// runs anticlockwise from a dead end in the middle to the exit. Guests drift inwards.
    pub(super) fn spiral(tile_rows: usize, tile_columns: usize) -> Self {
        let (rows, columns) = (2 * tile_rows, 2 * tile_columns);
        // The first cell, clockwise, on one side of a tile.
        let door = |(x, y): (isize, isize), side: Direction| {
            let (down, across) = [(0, 0), (0, 1), (1, 1), (1, 0)][side as usize];
            Door { cell: (2 * x + down) as usize * columns + (2 * y + across) as usize, side }
        };
        let is_on_plot = |(x, y): (isize, isize)| {
            (0..tile_rows as isize).contains(&x) && (0..tile_columns as isize).contains(&y)
        };
        // From the exit inwards: each tile, and the heading with which the way out enters it.
        let (mut tiles, mut inwards) = (Vec::new(), Direction::Right);
        let mut next = Some((0, 0));
        while let Some(tile) = next {
            let is_free = |way: &Direction| {
                is_on_plot(way.from(tile))
                    && tiles.iter().all(|&(other, _)| other != way.from(tile))
            };
            let way = [inwards, inwards.turned(1)].into_iter().find(is_free);
            (inwards, next) = (way.unwrap_or(inwards), way.map(|way| way.from(tile)));
            tiles.push((tile, inwards.opposite()));
        }

        let sides = tiles
            .iter()
            .rev()
            .flat_map(|&(tile, heading)| [(tile, heading.turned(1)), (tile, heading)]);
        let mut outer_sides = sides.filter(|&(tile, side)| !is_on_plot(side.from(tile)));
        let doorways = [outer_sides.next().expect("a plot has an edge"), tiles[0]]
            .map(|(tile, side)| door(tile, side));
        let mut spiral = Self::closed(rows, columns, doorways);
        for (index, &(tile, heading)) in tiles.iter().enumerate() {
            for side in [0, 1, 2].map(|turns| heading.turned(turns)) {
                spiral.toggle(door(tile, side).cell, side.turned(1));
            }
            if index + 1 < tiles.len() {
                spiral.toggle(door(tile, heading.opposite()).cell, heading.opposite());
            }
        }
        spiral
    }

    /// The walls of a maze with one doorway at each end. One-way walls are opened.
    fn copy_of(maze: &Maze) -> Self {
        let doorways = [maze.entrances[0], maze.exits[0]].map(|gate| maze.doors(gate)[0]);
        let mut walls = Self::closed(maze.rows(), maze.columns(), doorways);
        for (cell, way) in maze.paths().flat_map(|cell| Direction::ALL.map(|way| (cell, way))) {
            if maze.open(cell)[way as usize] && maze.path_beside(cell, way).is_some() {
                walls.open(cell, way);
            }
        }
        walls
    }

    /// A maze in which only the inner walls can change.
    #[cfg(feature = "editor")]
    pub(super) fn within(maze: &Maze) -> Result<Self> {
        use crate::maze::Gate::Doorway;
        let ([Doorway(_)], [Doorway(_)]) = (&maze.entrances[..], &maze.exits[..]) else {
            let fault =
                "the search needs one entrance and one exit, both two cells wide as in the game";
            return Err(Error::invalid(fault).advise("tick {is_free} to let it make them"));
        };
        Ok(Self { kept: Some(Arc::new(maze.clone())), ..Self::copy_of(maze) })
    }

    /// A maze that a design can hold, on the rectangle round it. The doorways move straight out to
    /// its edge.
    pub(super) fn of(maze: &Maze) -> Result<Self> {
        let (rows, columns, mut walls) = (maze.rows(), maze.columns(), Self::copy_of(maze));
        for (which, Door { mut cell, side }) in walls.doorways.into_iter().enumerate() {
            while let Some(next) = maze.beside(cell, side) {
                walls.open(cell, side);
                cell = next;
            }
            walls.open(cell, side.turned(1));
            walls.doorways[which].cell = cell;
        }
        match walls.is_buildable() && rows % 2 == 0 && columns % 2 == 0 {
            true => Ok(walls),
            false => Err(Error::invalid(
                "the search needs whole tiles, with the two doorways apart on the edge",
            )),
        }
    }

    /// Becomes like another maze of the same plot, without allocating.
    pub(super) fn reset_to(&mut self, other: &Self) {
        self.ways.copy_from_slice(&other.ways);
        self.doorways = other.doorways;
    }

    pub(super) fn maze(&self) -> Result<Maze> {
        let mut maze = Maze::empty(self.rows, self.columns)?;
        for (cell, ground) in maze.ground.iter_mut().enumerate() {
            *ground = match &self.kept {
                Some(kept) if self.ways[cell] == 0 && !kept.is_path(cell) => kept.ground[cell],
                _ => Ground::Path(Direction::ALL.map(|way| self.is_open(cell, way))),
            };
        }
        let [entrance, exit] = self.doorways.map(|first| maze.doorway(first));
        (maze.entrances, maze.exits) = (vec![entrance], vec![exit]);
        Ok(maze)
    }

    /// The next cell in a direction that stays on the plot.
    #[inline]
    pub(super) fn beside(&self, cell: usize, way: Direction) -> usize {
        let columns = self.columns as isize;
        cell.wrapping_add_signed([-columns, 1, columns, -1][way as usize])
    }

    #[inline]
    pub(super) fn is_open(&self, cell: usize, way: Direction) -> bool {
        self.ways[cell] >> way as u8 & 1 == 1
    }

    #[inline]
    pub(super) fn is_on_plot(&self, cell: usize) -> bool {
        self.kept.as_ref().is_none_or(|kept| kept.ground[cell] != Ground::Outside)
    }

    /// Builds an inner wall or takes it down.
    pub(super) fn toggle(&mut self, cell: usize, way: Direction) {
        let next = self.beside(cell, way);
        self.ways[cell] ^= 1 << way as u8;
        self.ways[next] ^= 1 << way.opposite() as u8;
    }

    fn open(&mut self, cell: usize, way: Direction) {
        if !self.is_open(cell, way) {
            self.toggle(cell, way);
        }
    }

    /// The two cells of a doorway, clockwise.
    #[inline]
    pub(super) fn cells_of(&self, doorway: Door) -> [usize; 2] {
        [doorway.cell, self.beside(doorway.cell, doorway.side.turned(1))]
    }

    /// Whether the doorways differ, and no wall splits one.
    pub(super) fn is_buildable(&self) -> bool {
        self.doorways[0] != self.doorways[1]
            && self.doorways.iter().all(|door| self.is_open(door.cell, door.side.turned(1)))
    }

    /// Every place within a window to which a doorway may move.
    pub(super) fn places_for_doorways(&self, window: &Window) -> Vec<Door> {
        let (last_row, last_column) = (self.rows - 1, self.columns - 1);
        let door = |row, column, side| Door { cell: row * self.columns + column, side };
        let across = (0..self.columns).step_by(2).flat_map(|column| {
            [door(0, column, Direction::Up), door(last_row, column + 1, Direction::Down)]
        });
        let down = (0..self.rows).step_by(2).flat_map(|row| {
            [door(row, last_column, Direction::Right), door(row + 1, 0, Direction::Left)]
        });
        let is_within =
            |&door: &Door| self.cells_of(door).iter().all(|&cell| self.is_in(window, cell));
        across.chain(down).filter(|door| self.kept.is_none() && is_within(door)).collect()
    }

    pub(super) fn is_in(&self, window: &Window, cell: usize) -> bool {
        window.rows.contains(&(cell / self.columns))
            && window.columns.contains(&(cell % self.columns))
    }

    /// A window's cells, along its shorter side first, so that few walls part those before a cell
    /// from those after it.
    pub(super) fn cells_in(&self, Window { rows, columns }: &Window) -> Vec<usize> {
        let cell = |row, column| row * self.columns + column;
        match columns.len() <= rows.len() {
            true => {
                rows.clone().flat_map(|row| columns.clone().map(move |at| cell(row, at))).collect()
            }
            false => {
                columns.clone().flat_map(|at| rows.clone().map(move |row| cell(row, at))).collect()
            }
        }
    }

    pub(super) fn whole(&self) -> Window {
        Window { rows: 0..self.rows, columns: 0..self.columns }
    }
}
