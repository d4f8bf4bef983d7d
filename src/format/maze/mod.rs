//! Mazes: two kinds of drawing, and the game's design files.

mod blocks;
mod design;
mod packing;
mod sheet;
#[cfg(test)]
mod tests;
mod walls;

use std::fmt;
use std::io::Write;
use std::path::Path;
use std::str::FromStr;

pub(super) use design::{is_design, read as read_design, refuse_park};
pub(super) use sheet::is_drawing;

use super::{Format, sink};
use crate::chain::builder::{Warning, and_more};
use crate::error::{Error, Result};
use crate::file;
use crate::maze::{Door, Gate, Maze, described};
use sheet::Sheet;

/// Writes a maze to a file, whole or not at all, and gzipped if its name ends in `.gz`.
///
/// ```
/// use hedgewalk::format::{Format, Reader, write_maze};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("comb.td6");
/// let maze = "+E+E+\n|   |\n+-+ +\n|   |\n+S+S+".parse()?;
/// write_maze(&path, &maze, Format::Td6)?;
/// assert!(Reader::new().read(&path)?.1.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the format is not [`Format::Drawing`], [`Format::Td6`] or [`Format::Td7`], a design cannot
/// hold the maze, or writing fails.
pub fn write_maze(path: impl AsRef<Path>, maze: &Maze, format: Format) -> Result<()> {
    let path = path.as_ref();
    let bytes = contents(maze, format).map_err(|error| error.in_file(path))?;
    file::replace(path, |out| sink::compressing(path, out, |out| out.write_all(&bytes)))
}

/// As [`write_maze`], but to a stream.
///
/// # Errors
/// As [`write_maze`].
pub fn write_maze_to(mut out: impl Write, maze: &Maze, format: Format) -> Result<()> {
    let written = out.write_all(&contents(maze, format)?).and_then(|()| out.flush());
    written.map_err(|error| Error::io("write the maze", error))
}

fn contents(maze: &Maze, format: Format) -> Result<Vec<u8>> {
    match format {
        Format::Drawing => Ok(maze.to_string().into_bytes()),
        Format::Td6 => design::write(maze, 2),
        Format::Td7 => design::write(maze, 3),
        _ => Err(Error::invalid(format!(
            "a maze is not written as {format}; use .td6, .td7 or .txt"
        ))),
    }
}

/// Reads a drawing of either kind.
pub(super) fn read_drawing(text: &str, warnings: &mut Vec<Warning>) -> Result<Maze> {
    let sheet = Sheet::new(text, warnings)?;
    let maze = match sheet.has_thin_walls() {
        true => walls::read(&sheet, warnings),
        false => blocks::read(sheet, warnings),
    }?;
    Ok(with_note_of_starts(maze, warnings))
}

fn with_note_of_starts(maze: Maze, warnings: &mut Vec<Warning>) -> Maze {
    if let count @ 2.. = maze.entrances.len() {
        warnings.push(Warning::note(format!("the maze has {count} starts, weighted equally")));
    }
    maze.sorted()
}

/// Where both ends are marked, a gap in the outer wall is likely to be a slip.
fn warn_of_gaps(maze: &Maze, gaps: &[Door], warnings: &mut Vec<Warning>) {
    let (Some(&gap), [_, ..], [_, ..]) = (gaps.first(), &maze.entrances[..], &maze.exits[..])
    else {
        return;
    };
    let effect = match maze.open(gap.cell)[gap.side as usize] {
        true => {
            "as in the game, a guest who picks it turns on the spot, unless the exit's hut is there"
        }
        false => "it counts as closed, unless you mark it E",
    };
    let (gap, more) = (described(maze, gap), and_more(gaps.len()));
    warnings
        .push(Warning::new(format!("the outer wall has an unmarked gap {gap}{more}; {effect}")));
}

/// Reads a drawing, without the warnings that a [`Reader`](super::Reader) would give.
impl FromStr for Maze {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read_drawing(&super::text::decode(text.into())?, &mut Vec::new())
    }
}

/// Draws the maze: in blocks if it was read from blocks and they can show it, else with thin walls.
impl fmt::Display for Maze {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = match blocks::can_draw(self) {
            true => blocks::draw(self),
            false => walls::draw(self),
        };
        lines
            .iter()
            .try_for_each(|line| writeln!(f, "{}", String::from_utf8_lossy(line).trim_end()))
    }
}

/// Each gate with the letter that marks it.
fn marks(maze: &Maze) -> impl Iterator<Item = (Gate, u8)> {
    let entrances = maze.entrances.iter().map(|&gate| (gate, b'S'));
    entrances.chain(maze.exits.iter().map(|&gate| (gate, b'E')))
}

/// The gates that a letter marks.
fn gates(maze: &mut Maze, mark: u8) -> &mut Vec<Gate> {
    if mark == b'S' { &mut maze.entrances } else { &mut maze.exits }
}
