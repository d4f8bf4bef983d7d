//! One ride of a park, and the maze that its guests find there.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::map::{Element, Piece, first_on};
use crate::error::{Error, Result};
use crate::format::maze::tiles::{Plot, QUADRANTS, Tile, dead_gaps};
use crate::maze::{Direction, Door, Gate, Maze};
use crate::message::{Warning, and_more, quoted};

/// A maze, as the table of rides has it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ride {
    pub(crate) number: usize,
    pub(crate) name: String,
    /// The guests that it admits at once.
    pub(crate) capacity: Option<u32>,
    /// The height at which guests walk.
    pub(super) floor: u32,
    /// Where its record says that its huts are.
    pub(super) entrance: Option<Tile>,
    pub(super) exit: Option<Tile>,
    /// Its own elements, and those of the whole park.
    pub(super) elements: Vec<Element>,
    pub(super) map: Arc<[Element]>,
}

impl Ride {
    pub(crate) fn called(&self) -> String {
        format!("ride {} {}", self.number, quoted(&self.name))
    }

    /// Its own tiles at its floor.
    pub(crate) fn tiles(&self) -> HashSet<Tile> {
        let pieces = self.at_floor().filter(|element| matches!(element.piece, Piece::Maze(_)));
        pieces.map(|element| element.tile).collect()
    }

    /// Its entrance, at any height, with the way that it faces.
    pub(crate) fn entrance(&self) -> Option<(Tile, Direction)> {
        self.hut(Piece::Entrance, self.entrance)
    }

    pub(crate) fn maze(&self, warnings: &mut Vec<Warning>) -> Result<Maze> {
        let doorways = [self.entrance(), self.hut(Piece::Exit, self.exit)];
        let met = self.elements_met(doorways);
        let tiles: BTreeMap<_, _> =
            met.iter().filter_map(|(&tile, element)| Some((tile, element.piece.mask()?))).collect();
        let fault =
            |fault: &str| Error::invalid(format!("{} {fault}; mend it in the game", self.called()));
        if tiles.is_empty() {
            return Err(fault("has no tiles at its floor"));
        }
        let mut plot = Plot::new(&tiles)?;
        if let Some((hut, inwards)) = self.entrance() {
            let door = plot
                .faced(hut, inwards)
                .ok_or_else(|| fault("has an entrance that faces none of its tiles"))?;
            plot.maze.entrances.push(Gate::Doorway(door));
        }
        for exit in met.values().filter(|element| element.piece == Piece::Exit) {
            let gates = ways_out(&plot, exit);
            plot.maze.exits.extend(gates);
        }
        plot.maze.exits.sort_unstable();
        plot.maze.exits.dedup();
        let maze = plot.finish();

        let others: Vec<_> = met.values().filter(|element| element.ride != self.number).collect();
        if let Some(Element { ride, tile, .. }) = others.first() {
            let more = and_more(others.len());
            warnings.push(Warning::note(format!(
                "as in the game, guests go by the track or exit of ride {ride} on tile {tile:?}{more}"
            )));
        }
        if maze.entrances.iter().any(|gate| maze.exits.contains(gate)) {
            warnings.push(Warning::new(
                "the entrance stands above or below an exit, so a drawing or the editor shows \
                 only the exit; place the entrance again there",
            ));
        }
        warnings.extend(dead_gaps(&maze).filter(|_| !maze.entrances.is_empty()));
        Ok(maze)
    }

    fn at_floor(&self) -> impl Iterator<Item = &Element> {
        self.elements.iter().filter(|element| element.height == self.floor)
    }

    /// The hut where the record says, or else the ride's first, for which the game searches.
    fn hut(&self, piece: Piece, recorded: Option<Tile>) -> Option<(Tile, Direction)> {
        let huts = self.elements.iter().filter(|element| element.piece == piece);
        let hut = huts.min_by_key(|hut| Some(hut.tile) != recorded)?;
        Some((hut.tile, hut.direction))
    }

    /// What guests find on each of its own tiles, and on any other that they can walk to.
    fn elements_met(&self, doorways: [Option<(Tile, Direction)>; 2]) -> BTreeMap<Tile, Element> {
        let own = self.at_floor().filter_map(|element| self.element_on(element.tile, doorways));
        let mut met: BTreeMap<_, _> = own.map(|element| (element.tile, element)).collect();
        let (mut stack, mut seen) = (Vec::new(), HashSet::new());
        if let Some((hut, inwards)) = self.entrance() {
            let (x, y) = inwards.from(hut);
            let offsets = [2, 3].map(|turns| QUADRANTS[inwards.turned(turns) as usize].0);
            stack.extend(offsets.map(|(a, b)| (2 * x + a, 2 * y + b)));
        }
        while let Some(cell) = stack.pop() {
            let tile = (cell.0.div_euclid(2), cell.1.div_euclid(2));
            let Some(element) = self.element_on(tile, doorways) else { continue };
            met.insert(tile, element);
            if let Some(mask) = element.piece.mask().filter(|_| seen.insert(cell)) {
                stack.extend(open_ways(mask, cell).map(|way| way.from(cell)));
            }
        }
        met
    }

    /// The game clears the hedges in a ride's doorways whenever it is opened.
    fn element_on(&self, tile: Tile, doorways: [Option<(Tile, Direction)>; 2]) -> Option<Element> {
        let mut element = *first_on(&self.map, tile, self.floor)?;
        for (hut, inwards) in doorways.into_iter().flatten() {
            if let Piece::Maze(mask) = &mut element.piece
                && element.ride == self.number
                && inwards.from(hut) == tile
            {
                *mask &= !doorway_bits(inwards);
            }
        }
        Some(element)
    }
}

/// Both walls that face a hut, the wall between those two cells, and their bits for being filled.
fn doorway_bits(inwards: Direction) -> u16 {
    const FACING_UP: u16 = 1 << 9 | 1 << 10 | 1 << 11 | 1 << 12 | 1 << 15;
    FACING_UP.rotate_left(4 * inwards as u32)
}

/// The ways out of a cell, by its place in the park and the mask of its tile.
fn open_ways(mask: u16, (row, column): (isize, isize)) -> impl Iterator<Item = Direction> {
    let offset = (row.rem_euclid(2), column.rem_euclid(2));
    let (_, walls, _) = QUADRANTS.into_iter().find(|own| own.0 == offset).expect("one of the four");
    Direction::ALL.into_iter().filter(move |&way| mask >> walls[way as usize] & 1 == 0)
}

/// An exit takes guests through any gap in its sides, whichever way it faces.
fn ways_out(plot: &Plot, exit: &Element) -> Vec<Gate> {
    let is_open = |door: &Door| plot.maze.open(door.cell)[door.side as usize];
    let doors = |first| plot.maze.doors(Gate::Doorway(first));
    match plot.faced(exit.tile, exit.direction).filter(|&first| doors(first).iter().all(is_open)) {
        Some(first) => vec![Gate::Doorway(first)],
        None => {
            let sides = Direction::ALL.into_iter().filter_map(|way| plot.faced(exit.tile, way));
            sides.flat_map(doors).filter(is_open).map(Gate::Door).collect()
        }
    }
}
