//! A park's map: one run of elements without coordinates, in which a flag ends each tile.

use super::{damaged, number};
use crate::error::Result;
use crate::format::maze::tiles::Tile;
use crate::maze::Direction;

const TRACK: u8 = 2;
const HUT: u8 = 4;
const MAZE_PIECE: usize = 101;

/// An element that may matter to a maze.
#[derive(Clone, Copy, Debug)]
pub(super) struct Element {
    pub(super) tile: Tile,
    pub(super) height: u32,
    pub(super) direction: Direction,
    pub(super) ride: usize,
    pub(super) piece: Piece,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    /// With its mask.
    Maze(u16),
    /// With what it has in the place of a mask, which a guest who steps on it takes for one.
    OtherTrack(u16),
    Entrance,
    Exit,
}

impl Piece {
    pub(super) fn mask(self) -> Option<u16> {
        match self {
            Self::Maze(mask) | Self::OtherTrack(mask) => Some(mask),
            Self::Entrance | Self::Exit => None,
        }
    }
}

/// The element that decides what becomes of a guest who steps onto a tile: the first track or exit
/// at that height, of any ride. The elements are in the file's order.
pub(super) fn first_on(elements: &[Element], (x, y): Tile, height: u32) -> Option<&Element> {
    let first = elements.partition_point(|element| (element.tile.1, element.tile.0) < (y, x));
    let mut on_tile = elements[first..].iter().take_while(|element| element.tile == (x, y));
    on_tile.find(|element| element.height == height && element.piece != Piece::Entrance)
}

/// Where a format keeps each field of an element: its offset, and for some its length.
pub(super) struct ElementFields {
    side: usize,
    length: usize,
    piece: (usize, usize),
    mask: usize,
    track_ride: (usize, usize),
    hut_ride: (usize, usize),
    /// The flag of a preview that follows the pointer.
    ghost: u8,
}

pub(super) const OPENRCT2: ElementFields = ElementFields {
    side: 1001,
    length: 16,
    piece: (5, 2),
    mask: 7,
    track_ride: (12, 2),
    hut_ride: (10, 2),
    ghost: 0x10,
};
pub(super) const RCT2: ElementFields = ElementFields {
    side: 256,
    length: 8,
    piece: (4, 1),
    mask: 5,
    track_ride: (7, 1),
    hut_ride: (7, 1),
    ghost: 0x10,
};
pub(super) const RCT1: ElementFields = ElementFields { side: 128, ghost: 0, ..RCT2 };

impl ElementFields {
    /// Track and huts, in the file's order. What follows the last tile is stale.
    pub(super) fn elements(&self, map: &[u8]) -> Result<Vec<Element>> {
        let (mut elements, mut tiles) = (Vec::new(), 0);
        for bytes in map.chunks_exact(self.length) {
            elements.extend(self.element(bytes, tiles));
            tiles += usize::from(bytes[1] >> 7);
            if tiles == self.side * self.side {
                return Ok(elements);
            }
        }
        Err(damaged(&format!("its map ends after {tiles} tiles")))
    }

    fn element(&self, bytes: &[u8], place: usize) -> Option<Element> {
        let field = |(at, length)| number(bytes, at, length);
        let mask = field((self.mask, 2))? as u16;
        let (piece, ride) = match (bytes[0] >> 2 & 0xF, bytes[self.piece.0]) {
            (TRACK, _) if field(self.piece)? == MAZE_PIECE => (Piece::Maze(mask), self.track_ride),
            (TRACK, _) => (Piece::OtherTrack(mask), self.track_ride),
            (HUT, 0) => (Piece::Entrance, self.hut_ride),
            (HUT, 1) => (Piece::Exit, self.hut_ride),
            _ => return None,
        };
        let is_real = bytes[1] & self.ghost == 0 && bytes[2] != u8::MAX;
        let (tile, direction) = (
            ((place % self.side) as isize, (place / self.side) as isize),
            Direction::Up.turned(bytes[0].into()),
        );
        is_real.then_some(Element {
            tile,
            height: bytes[2].into(),
            direction,
            ride: field(ride)?,
            piece,
        })
    }
}
