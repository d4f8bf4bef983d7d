//! OpenRCT2's `.park`: a table of chunks, and a body that is packed as a whole.

use std::io::Read;

use super::{Contents, Ride, damaged, map, named, number};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::maze::tiles::MAZE;
use crate::message::Warning;

/// Real bodies have 16 to 32 MB.
const MOST_BYTES: usize = 256_000_000;
/// The newest version whose layout is known.
const NEWEST: usize = 61;
const MAP: usize = 0x30;
const RIDES: usize = 0x32;

pub(super) fn is_park(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'A', b'R', b'K', _, _, 0, 0, ..])
}

pub(super) fn read(file: &[u8], account: &mut Account) -> Result<Contents> {
    let field =
        |at, length| number(file, at, length).ok_or_else(|| damaged("it ends within its header"));
    let (version, count, length) = (field(4, 4)?, field(12, 4)?, field(16, 8)?);
    if length > MOST_BYTES {
        let most = MOST_BYTES / 1_000_000;
        return Err(Error::limit(format!(
            "unpacked, the park would be past the limit of {most} MB"
        )));
    }
    let stored = count.checked_mul(20).and_then(|table| file.get(64..)?.get(table..));
    let body = unpacked(
        stored.ok_or_else(|| damaged("it ends within its header"))?,
        field(24, 4)?,
        length,
    )?;
    if version > 0 && file[36..44] != checksum(&body).to_le_bytes() {
        return Err(damaged("its checksum is wrong"));
    }
    if version > NEWEST {
        account.warn(Warning::new(format!(
            "the park has version {version}, and is read as one of {NEWEST}, the newest that is \
             known"
        )));
    }
    let chunk = |id| {
        let entry =
            file[64..].chunks(20).take(count).find(|entry| number(entry, 0, 4) == Some(id))?;
        body.get(number(entry, 4, 8)?..)?.get(..number(entry, 12, 8)?)
    };
    let map =
        chunk(MAP).and_then(|chunk| chunk.get(12..)).ok_or_else(|| damaged("it has no map"))?;
    Ok((map::OPENRCT2.elements(map)?, chunk(RIDES).and_then(|chunk| Record(chunk).mazes(version))))
}

fn unpacked(stored: &[u8], packing: usize, length: usize) -> Result<Vec<u8>> {
    let broken = || damaged("its body cannot be unpacked");
    let stream: Box<dyn Read> = match packing {
        0 => Box::new(stored),
        1 => Box::new(flate2::read::GzDecoder::new(stored)),
        2 => Box::new(ruzstd::decoding::StreamingDecoder::new(stored).map_err(|_| broken())?),
        _ => return Err(damaged(&format!("it names the unknown packing {packing}"))),
    };
    let mut body = Vec::with_capacity(length + 1);
    stream.take(length as u64 + 1).read_to_end(&mut body).map_err(|_| broken())?;
    if body.len() == length {
        Ok(body)
    } else {
        Err(damaged("its body is not as long as its header says"))
    }
}

/// FNV-1a, but over words of 8 bytes.
fn checksum(body: &[u8]) -> u64 {
    let (words, rest) = body.as_chunks();
    let last =
        (!rest.is_empty()).then(|| rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)));
    let words = words.iter().map(|&word| u64::from_le_bytes(word)).chain(last);
    words.fold(0xCBF2_9CE4_8422_2325, |hash, word| (hash ^ word).wrapping_mul(0x100_0000_01B3))
}

/// What is left of the table of rides. A record has no length, so each is walked to its end.
struct Record<'a>(&'a [u8]);

impl<'a> Record<'a> {
    fn skip(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self) -> Option<usize> {
        number(self.skip(4)?, 0, 4)
    }

    /// Skips some bytes, and gives the items of the list after them.
    fn list_after(&mut self, skipped: usize) -> Option<&'a [u8]> {
        self.skip(skipped)?;
        let length = self.number()?.checked_mul(self.number()?)?;
        self.skip(length)
    }

    /// `None` unless the last record ends where the chunk does.
    fn mazes(mut self, version: usize) -> Option<Vec<Ride>> {
        let (count, _) = (self.number()?, self.number()?);
        let mut mazes = Vec::new();
        for _ in 0..count {
            mazes.extend(self.ride(version)?);
        }
        self.0.is_empty().then_some(mazes)
    }

    /// The next ride, if it is a maze.
    fn ride(&mut self, version: usize) -> Option<Option<Ride>> {
        let (ride, kind, _) = (self.number()?, self.number()?, self.skip(20)?);
        let name = String::from_utf8_lossy(self.skip(memchr::memchr(0, self.0)?)?);
        let (_, serial) = (self.skip(1)?, self.number()?);
        [0, 8, 0].into_iter().try_for_each(|skipped| self.list_after(skipped).map(drop))?; // prices, colours
        let station = self.list_after(4)?;
        self.list_after(if version < 5 { 40 } else { 44 })?; // vehicles
        let (capacity, _) = (self.number()?, self.skip(84)?);
        if self.number()? != 0 {
            let (_, points) = (self.skip(8)?, self.number()?); // of a graph
            self.skip(points.checked_mul(16)?.checked_add(12)?)?;
        }
        self.list_after(match version {
            55.. => 168,
            19.. => 160,
            6.. => 152,
            _ => 144,
        })?; // customers
        self.list_after(116)?; // breakdowns
        self.skip(40)?;
        let field = |at| number(station, at, 4);
        let hut = |at| Some((field(at)? as isize, field(at + 4)? as isize));
        Some((kind == usize::from(MAZE)).then(|| Ride {
            number: ride,
            name: named(&without_codes(&name), serial as u32),
            capacity: Some(capacity as u32).filter(|&capacity| capacity > 0),
            floor: field(8).unwrap_or(0) as u32,
            entrance: hut(24),
            exit: hut(40),
            ..Ride::default()
        }))
    }
}

/// The game does not show a colour such as `{GREEN}`.
fn without_codes(name: &str) -> String {
    const COLOURS: &str = "BLACK GREY WHITE RED GREEN YELLOW TOPAZ CELADON BABYBLUE PALELAVENDER PALEGOLD \
                           LIGHTPINK PEARLAQUA PALESILVER";
    COLOURS
        .split(' ')
        .fold(name.to_owned(), |name, colour| name.replace(&format!("{{{colour}}}"), ""))
}
