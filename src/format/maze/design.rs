//! The game's track designs: TD4, TD6 and TD7.

use std::collections::BTreeMap;

use super::tiles::{MAZE, Plot, QUADRANTS, Tile, dead_gaps};
use super::{finished, gates, marks, packing};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::maze::{Direction, Door, Gate, Ground, Maze, Rule, described};
use crate::message::{Warning, and_more, counted};

/// Where the records begin in each version: two of TD4, then TD6 and TD7.
const RECORDS: [usize; 4] = [0x38, 0xC4, 0xA3, 0xA3];
/// The version that only OpenRCT2 reads and writes.
const TD7: usize = 3;
/// Where each has the number of guests that are admitted at once.
const CAPACITY: [usize; 4] = [0x28, 0x28, 0x50, 0x50];
/// The last byte of a hut's record, by its mark.
const HUTS: [(u8, u8); 2] = [(b'S', 0x08), (b'E', 0x80)];
const END_OF_SCENERY: u8 = 0xFF;
const SCENERY_ITEM: usize = 22;
/// The length to which the original game pads a design.
const PADDED: usize = 24_735;
const MOST_BYTES: usize = 2_000_000;

/// The bytes of a TD6 header that are the same for every maze, after their offsets.
const HEADER: [(usize, &[u8]); 6] = [
    (0x00, &[MAZE]),
    (0x06, &[11]),                                       // the operating mode
    (0x4B, &[0x44, 1, 1, 10, 60, 16]), // departure, trains, cars, waits, guests at once
    (0x68, &[1]),                      // walls of hedge
    (0x70, b"\x80\x8A\x18\x0AHMAZE   \x4B\x1A\xD3\x5B"), // the object: flags, name, checksum
    (0xA2, &[0x25]),                   // lift speed and circuits
];

/// Designs have no magic number, but a maze's first run starts with its ride type.
pub(in crate::format) fn is_design(bytes: &[u8], extension: &str) -> bool {
    let is_text =
        || bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") || !bytes.contains(&0);
    bytes.get(1) == Some(&MAZE)
        || (bytes.len() <= MOST_BYTES && !is_text() && packing::has_right_checksum(bytes))
        || (["td4", "td6", "td7"].contains(&extension) && !is_text())
}

pub(in crate::format) fn read(file: &[u8], account: &mut Account) -> Result<Maze> {
    if file.len() > MOST_BYTES {
        return Err(Error::limit(format!(
            "it is past the limit of {} MB for a design",
            MOST_BYTES / 1_000_000
        )));
    }
    let (data, is_intact) = (packing::unpack(file)?, packing::has_right_checksum(file));
    let (mut tiles, mut huts) = (BTreeMap::new(), Vec::new());
    for (at, [x, y, low, high]) in records(&data, is_intact)? {
        let tile = (isize::from(x as i8), isize::from(y as i8));
        let mask = u16::from_le_bytes([low, high]);
        match HUTS.iter().find(|&&(_, code)| code == high) {
            Some(&(mark, _)) => huts.push((at, mark, tile, Direction::Up.turned(low.into()))),
            None if *tiles.entry(tile).or_insert(mask) == mask => {}
            None => return Err(damaged(at, &format!("the tile {tile:?} is there twice"))),
        }
    }
    if tiles.is_empty() {
        return Err(Error::invalid("the maze has no tiles; build it, and save the design again"));
    }
    let mut plot = Plot::new(&tiles)?;
    for (at, mark, hut, inwards) in huts {
        let Some(first) = plot.faced(hut, inwards).filter(|_| !tiles.contains_key(&hut)) else {
            let role = role(mark);
            return Err(damaged(
                at,
                &format!("the {role} at {hut:?} does not stand beside the maze, facing it"),
            ));
        };
        let doorway = plot.maze.doorway(first);
        gates(&mut plot.maze, mark).push(doorway);
    }
    let mut maze = plot.finish();
    if let Some((mark, _)) = HUTS.into_iter().find(|&(mark, _)| gates(&mut maze, mark).is_empty()) {
        let role = role(mark);
        return Err(Error::invalid(format!(
            "the maze has no {role}; build one, and save the design again"
        )));
    }
    account.warnings.extend(dead_gaps(&maze));
    let version = usize::from(data[7] >> 2);
    account.rule = (version == TD7).then_some(Rule::OpenRct2);
    let capacity = data[CAPACITY[version]];
    account.capacity = (capacity > 0).then_some(capacity.into());
    if !is_intact {
        account.warn(Warning::new(
            "the design's checksum is wrong; the game would load it, but it may be damaged",
        ));
    }
    Ok(finished(maze, &format!("a track design of {}", counted(tiles.len(), "tile")), account))
}

/// The records of the tiles and huts, each after its offset.
fn records(data: &[u8], is_intact: bool) -> Result<Vec<(usize, [u8; 4])>> {
    let truncated = |within: &str| {
        let length = data.len();
        Error::invalid(format!(
            "the design is truncated: it ends within {within}, at byte {length} once unpacked; \
             copy or save it again"
        ))
    };
    let &[ride, _, _, _, _, _, _, version, ..] = data else { return Err(truncated("its header")) };
    if ride != MAZE {
        return Err(Error::invalid(format!(
            "this design is no maze: byte 0 gives the ride type {ride}, not {MAZE}; save a \
             maze's design"
        )));
    }
    let version = usize::from(version >> 2);
    let &first = RECORDS.get(version).ok_or_else(|| {
        Error::invalid(format!(
            "byte 7 gives the unknown version {version}; save the maze as .td6 or .td7"
        ))
    })?;
    let (all, _) = data.get(first..).ok_or_else(|| truncated("its header"))?.as_chunks();
    let count =
        all.iter().position(|record| *record == [0; 4]).ok_or_else(|| truncated("the maze"))?;
    let mut scenery = data[first + 4 * (count + 1)..].iter().step_by(SCENERY_ITEM);
    if !is_intact && version >= 2 && !scenery.any(|&byte| byte == END_OF_SCENERY) {
        return Err(truncated("its scenery"));
    }
    Ok((first..).step_by(4).zip(all[..count].iter().copied()).collect())
}

fn damaged(at: usize, fault: &str) -> Error {
    Error::invalid(format!(
        "at byte {at} of the unpacked design, {fault}; mend it in the game, and save it again"
    ))
}

fn role(mark: u8) -> &'static str {
    if mark == b'S' { "entrance" } else { "exit" }
}

/// The file of a maze, in version 2 (TD6) or 3 (TD7).
pub(in crate::format) fn write(maze: &Maze, version: u8) -> Result<Vec<u8>> {
    let tiling = Tiling::new(maze)?;
    let (tiles, huts) = (tiling.tiles()?, tiling.huts()?);
    let all = || tiles.iter().map(|&(tile, _)| tile).chain(huts.iter().map(|&(tile, _)| tile));
    let range = |axis: fn(Tile) -> isize| {
        all()
            .map(axis)
            .fold((isize::MAX, isize::MIN), |(low, high), at| (low.min(at), high.max(at)))
    };
    let (xs, ys) = (range(|tile| tile.0), range(|tile| tile.1));
    let (height, width) = (xs.1 - xs.0 + 1, ys.1 - ys.0 + 1);
    if height.max(width) > 256 {
        return Err(Error::limit(format!(
            "with its huts the maze covers {height} × {width} tiles, past a design's limit of \
             256 a side; write it as .txt"
        )));
    }
    // The game puts (0, 0) on the first tile, but coordinates are signed bytes, and a record of
    // four zeros would end the list.
    let fitted = |(x, y): Tile| (x.clamp(xs.1 - 127, xs.0 + 128), y.clamp(ys.1 - 127, ys.0 + 128));
    let is_free = |origin: &Tile| !tiles.contains(&(*origin, [0, 0]));
    let origin = all()
        .map(fitted)
        .find(is_free)
        .ok_or_else(|| cannot_hold("a middle tile without any wall", "add a wall there"))?;

    let mut data = vec![0; RECORDS[2]];
    HEADER.iter().for_each(|&(at, bytes)| data[at..at + bytes.len()].copy_from_slice(bytes));
    (data[0x07], data[0x80], data[0x81]) =
        (version << 2, height.min(255) as u8, width.min(255) as u8);
    for &((x, y), [low, high]) in tiles.iter().chain(&huts) {
        data.extend([(x - origin.0) as u8, (y - origin.1) as u8, low, high]);
    }
    data.extend([0, 0, 0, 0, END_OF_SCENERY]);
    data.resize(data.len().max(PADDED), 0);
    Ok(packing::pack(&data))
}

fn cannot_hold(what: &str, remedy: &str) -> Error {
    Error::invalid(format!("a design cannot hold {what}; {remedy}, or write the maze as .txt"))
}

/// A maze cut into tiles, so that its entrance lies along the side of one.
struct Tiling<'a> {
    maze: &'a Maze,
    /// The position of tile (0, 0), at or just before the first cell.
    corner: (isize, isize),
}

impl<'a> Tiling<'a> {
    fn new(maze: &'a Maze) -> Result<Self> {
        const REMEDY: &str = "draw thin walls, with two S side by side in the outer wall and two E";
        let ([Gate::Doorway(entrance)], [Gate::Doorway(_)]) =
            (&maze.entrances[..], &maze.exits[..])
        else {
            return Err(cannot_hold(
                "a maze without exactly one entrance and one exit, both two cells wide",
                REMEDY,
            ));
        };
        let ((row, column), (a, b)) =
            (maze.position(entrance.cell), QUADRANTS[entrance.side as usize].0);
        Ok(Self { maze, corner: (-((row + a) % 2), -((column + b) % 2)) })
    }

    fn cells(&self, (x, y): Tile) -> [Option<usize>; 4] {
        QUADRANTS.map(|((a, b), ..)| {
            let cell = self.maze.cell_at((self.corner.0 + 2 * x + a, self.corner.1 + 2 * y + b));
            cell.filter(|&cell| self.maze.ground[cell] != Ground::Outside)
        })
    }

    /// Each tile with its mask, in the game's order.
    fn tiles(&self) -> Result<Vec<(Tile, [u8; 2])>> {
        let (rows, columns) = (self.maze.rows() as isize / 2, self.maze.columns() as isize / 2);
        let (mut tiles, mut partial) = (Vec::new(), Vec::new());
        for tile in (0..=columns).flat_map(|y| (0..=rows).map(move |x| (x, y))) {
            match self.cells(tile) {
                [Some(a), Some(b), Some(c), Some(d)] => {
                    tiles.push((tile, self.mask([a, b, c, d])?.to_le_bytes()))
                }
                cells => partial.extend(cells.into_iter().flatten().next()),
            }
        }
        let Some(&cell) = partial.iter().min() else { return Ok(tiles) };
        let what =
            format!("the part of a tile at {}{}", self.maze.place(cell), and_more(partial.len()));
        Err(cannot_hold(&what, "make whole tiles of 2 × 2 cells, in line with the entrance"))
    }

    /// Hedge is always shut in, so no mask has the high byte of a hut's record.
    fn mask(&self, cells: [usize; 4]) -> Result<u16> {
        let (mut walls, mut gaps) = (0, 0);
        for (cell, (_, bits, fill)) in cells.into_iter().zip(QUADRANTS) {
            walls |= u16::from(!self.maze.is_path(cell)) << fill;
            for (side, bit) in Direction::ALL.into_iter().zip(bits) {
                *if self.maze.open(cell)[side as usize] { &mut gaps } else { &mut walls } |=
                    1 << bit;
                if walls & gaps != 0 {
                    let what = format!(
                        "the one-way wall {}, within a tile",
                        described(self.maze, Door { cell, side })
                    );
                    return Err(cannot_hold(&what, "move it between two tiles"));
                }
            }
        }
        Ok(walls)
    }

    /// The entrance and the exit, each with its direction and its code.
    fn huts(&self) -> Result<Vec<(Tile, [u8; 2])>> {
        let mut huts: Vec<(Tile, [u8; 2])> = Vec::new();
        for ((gate, mark), (_, code)) in marks(self.maze).zip(HUTS) {
            let door = self.maze.doors(gate)[0];
            let (row, column) = self.maze.position(door.cell);
            let tile = ((row - self.corner.0) / 2, (column - self.corner.1) / 2);
            let hut = door.side.from(tile);
            let what = format!("the {} {}", role(mark), described(self.maze, door));
            if self.cells(tile)[door.side as usize] != Some(door.cell) {
                return Err(cannot_hold(
                    &format!("{what}, out of line with the tiles"),
                    "move it by one cell",
                ));
            }
            if self.cells(hut) != [None; 4] || huts.iter().any(|&(other, _)| other == hut) {
                return Err(cannot_hold(
                    &format!("{what}, with no room for its hut"),
                    "leave it a free tile",
                ));
            }
            huts.push((hut, [door.side.opposite() as u8, code]));
        }
        Ok(huts)
    }
}
