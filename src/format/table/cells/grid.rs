//! The cells of a text table or a sheet. Only those with content are kept.

use std::collections::BTreeMap;

use crate::chain::composed;
use crate::error::{Error, Result};
use crate::format::table::declared::Declared;
use crate::format::table::spelling::{self, Spelling};
use crate::language::syntax::Expr;
use crate::message::grouped;
use crate::number::Number;

/// The most cells with content that a table may have, and the most columns.
const MOST_CELLS: usize = 100_000_000;
const MOST_COLUMNS: usize = 1_000_000;

/// What sets cells apart, which decides how much a cell's column can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::format) enum Separator {
    Mark(u8),
    /// Any run of blanks, so that an empty cell cannot be written.
    #[default]
    Blanks,
    /// Two blanks or more, as in an aligned table whose names have spaces.
    Gaps,
    Sheet,
    /// A program's own columns, with no titles or notes. Only line 0 can be a header.
    InMemory,
}

#[derive(Default)]
pub(in crate::format) struct Grid {
    pub(in crate::format) separator: Separator,
    /// What the user says that it holds.
    pub(in crate::format) declared: Declared,
    /// The first row was a comment, which is how NumPy writes a header.
    pub(in crate::format) starts_with_comment: bool,
    /// The lines of comments, which are no rows.
    pub(in crate::format) comments: Vec<usize>,
    /// Its numbers are whole, so `1,251` is no decimal.
    pub(in crate::format) has_counts: bool,
    /// It gives rewards or starts, and no chain.
    pub(in crate::format) has_values: bool,
    /// The columns by which lines were chosen, and those that a program holds as dates.
    pub(in crate::format) filtered: Vec<usize>,
    pub(in crate::format) dated: Vec<usize>,
    text: String,
    cells: Vec<Cell>,
    /// The places among the cells of those that a workbook or a program holds as numbers, with
    /// their values. Their texts are only for telling what a column is, and for names.
    typed: Vec<(u32, Number)>,
    rows: Vec<Extent>,
    /// By their lines and columns.
    formulas: BTreeMap<(usize, usize), Expr>,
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
        Self { separator, ..Self::default() }
    }

    /// Rows that were pasted, each after its line. Those that share one get later numbers.
    pub(super) fn pasted(
        separator: Separator,
        rows: impl IntoIterator<Item = (usize, Vec<String>)>,
    ) -> Result<Self> {
        let mut grid = Self::new(separator);
        for (line, cells) in rows {
            (0..).zip(&cells).try_for_each(|(column, text)| grid.push(column, text))?;
            let next_line = grid.rows.last().map_or(0, |row| row.line as usize + 1);
            grid.end_row(line.max(next_line), cells.len());
        }
        Ok(grid)
    }

    /// Its header or that it has none, where that need not be guessed.
    pub(in crate::format) fn known_header(&self) -> Option<Option<GridRow<'_>>> {
        self.is_in_memory().then(|| self.rows().next().filter(|row| row.line() == 0))
    }

    /// The first row that has both these headings, and their columns.
    pub(in crate::format) fn header(
        &self,
        headings: [&str; 2],
    ) -> Result<(GridRow<'_>, [usize; 2])> {
        let column = |row: GridRow, heading| {
            row.cells().find(|(_, text)| text.eq_ignore_ascii_case(heading)).map(|own| own.0)
        };
        let found = self
            .rows()
            .find_map(|row| Some((row, [column(row, headings[0])?, column(row, headings[1])?])));
        found.ok_or_else(|| {
            Error::invalid(format!("it needs a header with the columns {}", headings.join(" and ")))
        })
    }

    /// Adds a cell to the row being built, to the right of its other cells.
    pub(in crate::format) fn push(&mut self, column: usize, text: &str) -> Result<()> {
        let text = &*composed(trim(text));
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

    /// Adds a cell that is held as a number, and so has no locale.
    pub(in crate::format) fn push_float(&mut self, column: usize, value: f64) -> Result<()> {
        if value == 0.0 {
            return self.push(column, "0");
        }
        self.typed.extend(Number::try_from(value).map(|number| (self.cells.len() as u32, number)));
        let plain = Some(value.to_string()).filter(|plain| plain.len() <= 20);
        self.push(column, &plain.unwrap_or_else(|| format!("{value:e}")))
    }

    /// Ends a row that has `width` cells, counting the empty ones. An empty row is dropped.
    pub(in crate::format) fn end_row(&mut self, line: usize, width: usize) {
        let (start, end) = (self.rows.last().map_or(0, |row| row.end), self.cells.len() as u32);
        if start < end {
            self.rows.push(Extent { line: line as u32, width: width as u32, start, end });
        }
    }

    pub(in crate::format) fn rows(&self) -> impl Iterator<Item = GridRow<'_>> {
        self.rows.iter().map(|extent| GridRow { grid: self, extent })
    }

    /// Keeps these formulas, by their lines and columns, and writes a small fraction in each cell.
    pub(in crate::format) fn hold_formulas(
        &mut self,
        formulas: Vec<(usize, usize, Expr)>,
    ) -> Result<()> {
        for (number, (line, column, formula)) in formulas.into_iter().enumerate() {
            let row = &self.rows[self.rows.partition_point(|row| (row.line as usize) < line)];
            let cells = &mut self.cells[row.start as usize..row.end as usize];
            let cell = &mut cells[cells.partition_point(|cell| (cell.column as usize) < column)];
            cell.start = self.text.len() as u32;
            self.text += &format!("1/{}", 73 + 2 * (number % 997));
            cell.end = u32::try_from(self.text.len())
                .map_err(|_| Error::limit("the table is past the limit of 2 GB"))?;
            self.formulas.insert((line, column), formula);
        }
        Ok(())
    }

    /// Takes out the rows on these ascending lines.
    pub(in crate::format) fn remove_rows(&mut self, lines: &[usize]) {
        self.rows.retain(|row| lines.binary_search(&(row.line as usize)).is_err());
    }

    /// Cuts each cell down to the beginning that `kept` gives.
    pub(in crate::format) fn shorten_cells(&mut self, kept: impl Fn(&str) -> Option<&str>) {
        for cell in &mut self.cells {
            if let Some(kept) = kept(&self.text[cell.start as usize..cell.end as usize]) {
                cell.end = cell.start + kept.len() as u32;
            }
        }
    }

    /// A column as its user finds it: by letter in a sheet, and by number in a text.
    pub(in crate::format) fn column_name(&self, column: usize) -> String {
        if self.separator != Separator::Sheet {
            return (column + 1).to_string();
        }
        let places = std::iter::successors(Some(column), |place| (place / 26).checked_sub(1));
        let letters: Vec<_> = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect();
        letters.into_iter().rev().collect()
    }

    /// How these of its cells spell their numbers.
    pub(in crate::format) fn spelling<'a>(
        &self,
        values: impl Iterator<Item = &'a str>,
    ) -> Spelling {
        Spelling::of(self.separator == Separator::Mark(b';'), self.has_counts, values)
    }

    pub(in crate::format) fn is_in_memory(&self) -> bool {
        self.separator == Separator::InMemory
    }

    pub(in crate::format) fn is_spaced(&self) -> bool {
        matches!(self.separator, Separator::Blanks | Separator::Gaps)
    }
}

/// A row with at least one cell.
#[derive(Clone, Copy)]
pub(in crate::format) struct GridRow<'a> {
    grid: &'a Grid,
    extent: &'a Extent,
}

impl<'a> GridRow<'a> {
    pub(in crate::format) fn line(self) -> usize {
        self.extent.line as usize
    }

    /// The number of cells, counting the empty ones.
    pub(in crate::format) fn width(self) -> usize {
        self.extent.width as usize
    }

    /// The number of cells with content.
    pub(in crate::format) fn len(self) -> usize {
        self.stored().len()
    }

    /// Each cell's column and text.
    pub(in crate::format) fn cells(
        self,
    ) -> impl DoubleEndedIterator<Item = (usize, &'a str)> + Clone {
        self.stored().iter().map(move |cell| (cell.column as usize, self.text(cell)))
    }

    pub(in crate::format) fn texts(self) -> impl DoubleEndedIterator<Item = &'a str> + Clone {
        self.cells().map(|(_, text)| text)
    }

    pub(in crate::format) fn first(self) -> (usize, &'a str) {
        self.cells().next().expect("an empty row is dropped")
    }

    pub(in crate::format) fn last_column(self) -> usize {
        self.cells().next_back().map_or(0, |(column, _)| column)
    }

    pub(in crate::format) fn get(self, column: usize) -> Option<&'a str> {
        let place = self.stored().binary_search_by_key(&column, |cell| cell.column as usize);
        place.ok().map(|place| self.text(&self.stored()[place]))
    }

    pub(in crate::format) fn formula(self, column: usize) -> Option<&'a Expr> {
        self.grid.formulas.get(&(self.line(), column))
    }

    /// The number in a column that has a cell.
    pub(in crate::format) fn number(self, column: usize, spelling: &Spelling) -> Result<Number> {
        let place = self.stored().partition_point(|cell| (cell.column as usize) < column);
        let (typed, cell) = (&self.grid.typed, self.extent.start + place as u32);
        match typed.binary_search_by_key(&cell, |own| own.0) {
            Ok(at) => Ok(typed[at].1.clone()),
            Err(_) => spelling.number(self.text(&self.stored()[place])),
        }
        .map_err(|error| self.fault(column, error))
    }

    /// An error about one of its cells.
    pub(in crate::format) fn fault(self, column: usize, error: Error) -> Error {
        let in_sheet = self.grid.separator == Separator::Sheet;
        let place = if in_sheet { format!(" ({})", self.cell_name(column)) } else { String::new() };
        error.reworded(|message| message.and(place)).at_line(self.line())
    }

    /// As in `cell B3`, or `line 3, column 2`.
    pub(in crate::format) fn cell_name(self, column: usize) -> String {
        let (line, column) = (self.line(), self.grid.column_name(column));
        match self.grid.separator {
            Separator::Sheet => format!("cell {column}{line}"),
            _ => format!("line {line}, column {column}"),
        }
    }

    pub(in crate::format) fn has_number(self) -> bool {
        // A dash is a zero among numbers, but alone it says nothing.
        self.texts().any(|text| !spelling::is_dash(text) && spelling::is_number(text))
    }

    /// Whether an empty row lies between `earlier` and this one.
    pub(in crate::format) fn is_apart_from(self, earlier: Self) -> bool {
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
