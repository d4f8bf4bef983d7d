//! Where the original games keep a park's map, rides and names.

use super::sawyer::Chunks;
use super::{Contents, Ride, map, named, number};
use crate::error::Result;
use crate::format::maze::tiles::MAZE;

const RECORD: usize = 608;
const TEXT: usize = 32;

/// The offsets in a ride's record of its name, serial number, floor, entrance, exit and capacity.
type Fields = [usize; 6];

/// `.sv6` and `.sc6`.
pub(super) fn rct2(file: &[u8]) -> Result<Contents> {
    /// The header's flag for a larger park of RCT Classic.
    const LARGE: u8 = 15;
    let mut chunks = Chunks(file);
    let header = chunks.decode()?;
    let (is_scenario, objects) = (header[0] == 1, number(&header, 2, 2).unwrap_or(0));
    if is_scenario {
        chunks.skip()?; // its description
    }
    for _ in 0..objects {
        chunks.bare(16).and_then(|_| chunks.skip())?;
    }
    chunks.skip().and_then(|_| chunks.skip())?; // the list of objects, the date
    let elements = map::RCT2.elements(&chunks.decode()?)?;
    (0..if is_scenario { 7 } else { 0 }).try_for_each(|_| chunks.skip().map(drop))?;
    let start = match header[1] {
        _ if is_scenario => 0,
        LARGE => 3_845_000,
        _ => 2_565_000,
    };
    // As in the game, a short chunk is padded with zeros.
    let mut state = chunks.decode()?;
    state.resize(start + 0xA1B8 + 255 * RECORD, 0);
    let mazes = mazes(
        &state[start + 0xA1B8..],
        &state[start + 0x21B4..],
        [0x4A, 0x4E, 0x5A, 0x6A, 0x72, 0xD0],
    );
    Ok((elements, Some(mazes)))
}

/// `.sv4` and `.sc4`, unpacked.
pub(super) fn rct1(data: &[u8]) -> Result<Contents> {
    let elements = map::RCT1.elements(&data[0x10..][..49_152 * 8])?;
    Ok((
        elements,
        Some(mazes(&data[0x1A38A0..], &data[0x19B89C..], [0x22, 0x26, 0x32, 0x42, 0x4A, 0x80])),
    ))
}

fn mazes(
    records: &[u8],
    texts: &[u8],
    [name, serial, floor, entrance, exit, capacity]: Fields,
) -> Vec<Ride> {
    let maze = |(ride, record): (usize, &[u8])| {
        let pair = |at: usize| usize::from(u16::from_le_bytes([record[at], record[at + 1]]));
        let name = match pair(name) {
            id @ 0x8000..=0x8FFF => text(&texts[id % 1024 * TEXT..][..TEXT]),
            _ => String::new(),
        };
        Ride {
            number: ride,
            name: named(&name, pair(serial) as u32),
            capacity: Some(record[capacity].into()).filter(|&capacity| capacity > 0),
            floor: record[floor].into(),
            entrance: Some((record[entrance].into(), record[entrance + 1].into())),
            exit: Some((record[exit].into(), record[exit + 1].into())),
            ..Ride::default()
        }
    };
    records
        .chunks_exact(RECORD)
        .take(255)
        .enumerate()
        .filter(|(_, record)| record[0] == MAZE)
        .map(maze)
        .collect()
}

/// The game's own code: Latin-1 with Polish letters, formatting codes and an escape.
fn text(bytes: &[u8]) -> String {
    const POLISH: (&[u8], &str) = (
        b"\x9F\xA2\xA6\xA7\xC6\xD0\xD7\xD8\xDD\xDE\xE6\xF0\xF7\xF8\xFD\xFE\xB5",
        "ĄĆĘŁŃŚŹŻąćęńłśżź€",
    );
    let (mut text, mut bytes) = (String::new(), bytes.iter().copied());
    while let Some(byte @ 1..) = bytes.next() {
        text.extend(match (byte, POLISH.0.iter().position(|&code| code == byte)) {
            (0xFF, _) => bytes
                .next()
                .zip(bytes.next())
                .and_then(|(high, low)| char::from_u32(u16::from_be_bytes([high, low]).into())),
            (123..=156, _) => None,
            (_, Some(place)) => POLISH.1.chars().nth(place),
            (_, None) => Some(byte.into()),
        });
    }
    text
}
