//! The cells of a text table or a sheet. Only those with content are kept.

use super::cell::{self, Spelling};
use crate::error::{Error, Result};
use crate::number::grouped;

/// The most cells with content that a table may have, and the most columns.
const MOST_CELLS: usize = 100_000_000;
const MOST_COLUMNS: usize = 1_000_000;

/// What sets cells apart, which decides how much a cell's column can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) enum Separator {
    Mark(u8),
    /// Any run of blanks, so that an empty cell cannot be written.
    Blanks,
    /// Two blanks or more, as in an aligned table whose names have spaces.
    Gaps,
    Sheet,
}

pub(in crate::format) struct Grid {
    pub(super) separator: Separator,
    /// The first row was a comment, which is how NumPy writes a header.
    pub(in crate::format) starts_with_comment: bool,
    text: String,
    cells: Vec<Cell>,
    rows: Vec<Extent>,
}

struct Cell {
    column: u32,
    start: u32,
    end: u32,
}

struct Extent {
    line: u32,
    width: u32,
    start: u32,
    end: u32,
}

impl Grid {
    pub(in crate::format) fn new(separator: Separator) -> Self {
        let (text, cells, rows) = Default::default();
        Self { separator, starts_with_comment: false, text, cells, rows }
    }

    /// Adds a cell to the row being built, to the right of its other cells.
    pub(in crate::format) fn push(&mut self, column: usize, text: &str) -> Result<()> {
        let text = trim(text);
        if text.is_empty() {
            return Ok(());
        }
        let start = self.text.len();
        if self.cells.len() == MOST_CELLS || column >= MOST_COLUMNS || start + text.len() >= 1 << 31
        {
            let (cells, columns) = (grouped(MOST_CELLS), grouped(MOST_COLUMNS));
            return Err(Error::limit(format!(
                "the table is past the limit of {cells} cells, {columns} columns or 2 GB of text"
            )));
        }
        self.text.push_str(text);
        let [column, start, end] = [column, start, self.text.len()].map(|index| index as u32);
        self.cells.push(Cell { column, start, end });
        Ok(())
    }

    /// Ends a row that has `width` cells, counting the empty ones. An empty row is dropped.
    pub(in crate::format) fn end_row(&mut self, line: usize, width: usize) {
        let (start, end) = (self.rows.last().map_or(0, |row| row.end), self.cells.len() as u32);
        if start < end {
            self.rows.push(Extent { line: line as u32, width: width as u32, start, end });
        }
    }

    pub(in crate::format) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().map(|extent| Row { grid: self, extent })
    }

    /// How these of its cells spell their numbers.
    pub(super) fn spelling<'a>(&self, values: impl Iterator<Item = &'a str>) -> Spelling {
        Spelling::of(self.separator == Separator::Mark(b';'), values)
    }

    pub(super) fn is_spaced(&self) -> bool {
        matches!(self.separator, Separator::Blanks | Separator::Gaps)
    }
}

/// A row with at least one cell.
#[derive(Clone, Copy)]
pub(in crate::format) struct Row<'a> {
    grid: &'a Grid,
    extent: &'a Extent,
}

impl<'a> Row<'a> {
    pub(in crate::format) fn line(self) -> usize {
        self.extent.line as usize
    }

    /// The number of cells, counting the empty ones.
    pub(super) fn width(self) -> usize {
        self.extent.width as usize
    }

    /// The number of cells with content.
    pub(super) fn len(self) -> usize {
        self.stored().len()
    }

    /// Each cell's column and text.
    pub(super) fn cells(self) -> impl DoubleEndedIterator<Item = (usize, &'a str)> + Clone {
        self.stored().iter().map(move |cell| (cell.column as usize, self.text(cell)))
    }

    pub(super) fn texts(self) -> impl DoubleEndedIterator<Item = &'a str> + Clone {
        self.cells().map(|(_, text)| text)
    }

    pub(super) fn first(self) -> (usize, &'a str) {
        self.cells().next().expect("an empty row is dropped")
    }

    pub(super) fn last_column(self) -> usize {
        self.cells().next_back().map_or(0, |(column, _)| column)
    }

    pub(in crate::format) fn get(self, column: usize) -> Option<&'a str> {
        let place = self.stored().binary_search_by_key(&column, |cell| cell.column as usize);
        place.ok().map(|place| self.text(&self.stored()[place]))
    }

    pub(in crate::format) fn has_number(self) -> bool {
        // A dash is a zero among numbers, but alone it says nothing.
        self.texts().any(|text| !cell::is_dash(text) && cell::is_number(text))
    }

    /// Whether an empty row lies between `earlier` and this one.
    pub(super) fn is_apart_from(self, earlier: Self) -> bool {
        self.line() > earlier.line() + 1
    }

    fn stored(self) -> &'a [Cell] {
        &self.grid.cells[self.extent.start as usize..self.extent.end as usize]
    }

    fn text(self, cell: &Cell) -> &'a str {
        &self.grid.text[cell.start as usize..cell.end as usize]
    }
}

/// A cell without the blanks and invisible marks around it.
fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
    })
}
