//! Mazes: drawings, and the game's designs and saved parks.

mod blocks;
mod design;
mod glyphs;
#[cfg(feature = "editor")]
mod link;
mod open;
mod packing;
mod park;
mod redraw;
mod sheet;
#[cfg(test)]
mod tests;
mod tiles;
mod walls;

use std::fmt;
use std::str::FromStr;

pub(super) use design::{is_design, read as read_design, write as write_design};
pub(super) use glyphs::Style;
#[cfg(feature = "editor")]
pub(crate) use link::{link, read_link, read_own};
#[cfg(feature = "editor")]
pub(crate) use open::maze_in;
pub(crate) use open::park_or_none;
pub(crate) use park::{Park, Ride};
pub(super) use sheet::is_drawing;

use crate::error::{Error, Result};
use crate::format::Account;
use crate::maze::{Door, Gate, Maze, described};
use crate::message::{Message, Warning, and_more, grouped};
use sheet::Sheet;

/// Whether a design can hold the maze as it is.
pub(crate) fn fits_a_design(maze: &Maze) -> Result<()> {
    design::write(maze, 2).map(drop)
}

/// Reads a drawing of either kind.
pub(super) fn read_drawing(text: &str, style: Style, account: &mut Account) -> Result<Maze> {
    let mut sheet = Sheet::new(text, style.wall, account)?;
    let has =
        |sheet: &Sheet, test: fn(u8) -> bool| sheet.ink().any(|(.., character)| test(character));
    if has(&sheet, |character| character >= glyphs::BOX) {
        sheet = sheet.without_boxes();
    } else if has(&sheet, |character| character == b'_') {
        sheet = sheet.without_underscores(style.cell_width);
    }
    let (maze, kind) = match sheet.has_thin_walls() {
        true => (with_thin_walls(&sheet, style, account)?, "a drawing with thin walls"),
        false => (
            blocks::read(&sheet.narrowed(style.cell_width, account)?, account)?,
            "a drawing in blocks",
        ),
    };
    Ok(finished(maze, kind, account))
}

/// A missing post marks the outside. But where that reading fails, or leaves ways that lead into a
/// hole, the posts were just left out. Only a maze of the game can have such holes.
fn with_thin_walls(sheet: &Sheet, style: Style, account: &mut Account) -> Result<Maze> {
    let read = |sheet: &Sheet| {
        let mut own = Account::default();
        walls::read(sheet, &mut own).map(|maze| (maze, own))
    };
    let has_holes = |maze: &Maze| {
        !maze.has_doorways()
            && maze.openings.iter().any(|door| maze.beside(door.cell, door.side).is_some())
    };
    let as_drawn = read(sheet);
    let is_doubtful =
        style.cell_width.is_some() || as_drawn.as_ref().map_or(true, |(maze, _)| has_holes(maze));
    let filled = is_doubtful
        .then(|| sheet.with_all_posts(style.cell_width))
        .flatten()
        .map(|sheet| read(&sheet));
    let (maze, own) = match (filled, as_drawn) {
        (Some(Ok(reading)), as_drawn) => {
            // Where nearly all posts are drawn, the few that are not may be a slip.
            let posts = sheet.ink().filter(|&(.., character)| character == b'+').count();
            let (rows, columns) = (reading.0.rows() + 1, reading.0.columns() + 1);
            if let Some(line) = as_drawn
                .err()
                .and_then(|error| error.line())
                .filter(|_| 4 * posts > 3 * rows * columns)
            {
                if style.cell_width.is_none() {
                    refuse_cut_line(sheet, reading.0.columns())?;
                }
                account.warn(Warning::new(format!(
                    "line {line}: a post is missing, and was put in; the walls are as drawn"
                )));
            }
            account.took("with the posts that it leaves out");
            reading
        }
        (_, as_drawn) => as_drawn?,
    };
    let is_off = |width: usize| {
        sheet.ink().any(|(_, x, character)| character == b'+' && x % (width + 1) != 0)
    };
    if style.cell_width.is_some_and(is_off) {
        return Err(Error::invalid(
            "the walls do not stand as {cell_width} says; give the characters between two posts",
        ));
    }
    account.append(own);
    Ok(maze)
}

/// A line of walls that has lost its last post may have lost the wall before it too.
fn refuse_cut_line(sheet: &Sheet, columns: usize) -> Result<()> {
    let length = |y: usize| sheet.row(y).len();
    let is_cut = |&y: &usize| length(y) < length(y - 1).min(length(y + 1));
    let Some(y) = (2..sheet.height() - 1).step_by(2).find(is_cut) else { return Ok(()) };
    let fault = Message::of(
        "the last post is missing, so the line may be truncated; if it is whole, use {cell_width} ",
    );
    let cell_width = (sheet.width() - 1).div_ceil(columns) - 1;
    Err(Error::invalid(fault.and(cell_width.to_string())).at_line(sheet.line(y)))
}

fn finished(maze: Maze, kind: &str, account: &mut Account) -> Maze {
    let (rows, columns) = (grouped(maze.rows()), grouped(maze.columns()));
    account.is(format!("a maze of {rows} × {columns} cells, from {kind}"));
    if let count @ 2.. = maze.entrances.len() {
        account.warn(Warning::note(format!("the maze has {count} starts, weighted equally")));
    }
    maze.sorted()
}

/// Where both ends are marked, a gap in the outer wall is likely to be a slip.
fn warn_of_gaps(maze: &Maze, gaps: &[Door], account: &mut Account) {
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
    account.warn(Warning::new(format!("the outer wall has an unmarked gap {gap}{more}; {effect}")));
}

/// Reads a drawing, without the warnings that a [`Reader`](super::Reader) would give.
impl FromStr for Maze {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read_drawing(
            &crate::text::decode(text.into())?.0,
            Style::default(),
            &mut Account::default(),
        )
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
