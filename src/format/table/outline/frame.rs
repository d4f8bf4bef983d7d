//! A table's header, its body and its columns.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use super::header::{self, MOST_TITLES, SAMPLE};
use super::margins;
use crate::error::{Error, Result};
use crate::format::table::cells::{Grid, GridRow, Separator};
use crate::format::table::spelling::{self, is_void};
use crate::format::table::vocabulary::{self, Meaning};
use crate::format::words;
use crate::message::{Warning, quoted};

pub(in crate::format) struct Frame<'a> {
    pub(in crate::format) grid: &'a Grid,
    /// The row above the body, which may yet turn out to be a title.
    pub(in crate::format) header: Option<GridRow<'a>>,
    /// Never empty, and nor are the columns.
    pub(in crate::format) body: Vec<GridRow<'a>>,
    pub(in crate::format) columns: Vec<Column<'a>>,
    pub(in crate::format) warnings: Vec<Warning>,
}

/// One column of the body.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::format) struct Column<'a> {
    pub(in crate::format) place: usize,
    pub(in crate::format) heading: Option<&'a str>,
    pub(in crate::format) meaning: Meaning,
    /// Another column has the same heading.
    pub(in crate::format) is_twin: bool,
    /// The cells only number the rows.
    pub(in crate::format) counts_rows: bool,
    texts: usize,
    numbers: usize,
    whole_numbers: usize,
    /// The texts that may stand for the rest of a row.
    rests: usize,
}

impl<'a> Column<'a> {
    pub(in crate::format) fn name(&self) -> &'a str {
        self.heading.unwrap_or("")
    }

    pub(in crate::format) fn is_headed(&self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    pub(in crate::format) fn is_among(&self, columns: &[Column]) -> bool {
        columns.iter().any(|own| own.place == self.place)
    }

    /// What a setting calls it: its heading, or else its position.
    pub(in crate::format) fn key(&self) -> String {
        let is_usable = |name: &&str| !self.is_twin && !name.contains([',', ':', '=', '#', '\n']);
        self.heading.filter(is_usable).map_or_else(|| (self.place + 1).to_string(), str::to_owned)
    }

    pub(in crate::format) fn is_empty(&self) -> bool {
        self.texts + self.numbers == 0
    }

    pub(in crate::format) fn is_text(&self) -> bool {
        self.texts > self.numbers && (self.rests < self.texts || self.numbers == 0)
    }

    pub(in crate::format) fn may_be_names(&self) -> bool {
        self.texts > self.rests || self.whole_numbers == self.numbers
    }
}

impl fmt::Display for Column<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.heading {
            Some(heading) => f.write_str(&quoted(heading)),
            None => write!(f, "column {}", self.place + 1),
        }
    }
}

impl<'a> Frame<'a> {
    /// Under the row that has the headings which the user names, if there is one.
    pub(in crate::format) fn of(grid: &'a Grid) -> Result<Self> {
        let declared = &grid.declared;
        let roles = declared.roles()?.into_iter().map(|(_, headings)| headings);
        let mut names: Vec<_> =
            roles.chain(declared.conditions()?.into_iter().map(|own| own.0)).collect();
        names.retain(|name| name.split(':').any(|part| words::integer(part).is_none()));
        let has =
            |row: &GridRow, name: &str| row.texts().any(|text| text.eq_ignore_ascii_case(name));
        let is_named = |row: &GridRow| {
            names.iter().all(|name| has(row, name) || name.split(':').any(|part| has(row, part)))
        };
        let named = grid.rows().take(MOST_TITLES).find(is_named).filter(|_| !names.is_empty());
        let found = match Self::of_numbers(grid) {
            Err(_) if declared.columns.is_some() => Self::of_observations(grid),
            found => found,
        };
        match (found, named) {
            (Ok(frame), Some(row)) if frame.header.map(GridRow::line) == Some(row.line()) => {
                Ok(frame)
            }
            (_, Some(row)) => Self::under(grid, Some(row)),
            (found, None) => found,
        }
    }

    fn of_numbers(grid: &'a Grid) -> Result<Self> {
        if grid.has_counts || grid.is_in_memory() {
            return Self::of_observations(grid);
        }
        let (mut body, mut warnings) = (grid.rows().collect::<Vec<_>>(), Vec::new());
        let (header, first) = header::of_numbers(&body, grid.starts_with_comment, &mut warnings)?;
        body.drain(..first);
        Ok(Self { warnings, ..Self::new(grid, header, body) }.without_notes())
    }

    fn of_observations(grid: &'a Grid) -> Result<Self> {
        let sample = || grid.rows().take(2 * SAMPLE).collect::<Vec<_>>();
        Self::under(grid, grid.known_header().unwrap_or_else(|| header::of_observations(&sample())))
    }

    /// Files that were joined repeat their header.
    fn under(grid: &'a Grid, header: Option<GridRow<'a>>) -> Result<Self> {
        let is_below = |row: &GridRow, header: GridRow| {
            row.line() > header.line() && (grid.is_in_memory() || !row.texts().eq(header.texts()))
        };
        let body: Vec<_> =
            grid.rows().filter(|row| header.is_none_or(|own| is_below(row, own))).collect();
        if body.is_empty() {
            return Err(Error::invalid("it has no observations below its header"));
        }
        Ok(Self::new(grid, header, body))
    }

    /// Without the notes and totals below its numbers.
    pub(in crate::format) fn without_notes(mut self) -> Self {
        if self.grid.is_in_memory() {
            return self;
        }
        let end = margins::end(&self.body, &mut self.warnings);
        if end < self.body.len() {
            self.body.truncate(end);
            self.columns = self.find_columns();
        }
        self
    }

    fn new(grid: &'a Grid, header: Option<GridRow<'a>>, body: Vec<GridRow<'a>>) -> Self {
        let frame = Self { grid, header, body, columns: Vec::new(), warnings: Vec::new() };
        Self { columns: frame.find_columns(), ..frame }
    }

    fn find_columns(&self) -> Vec<Column<'a>> {
        let mut columns = BTreeMap::<usize, Column>::new();
        for (place, text) in self.body.iter().take(SAMPLE).flat_map(|row| row.cells()) {
            let column = columns.entry(place).or_insert(Column { place, ..Column::default() });
            *(if spelling::is_number(text) { &mut column.numbers } else { &mut column.texts }) += 1;
            column.rests += usize::from(spelling::is_rest(text));
            column.whole_numbers += usize::from(spelling::whole_number(text).is_some());
        }
        let (headings, mut uses) = (self.headings(), HashMap::<_, usize>::new());
        headings.iter().for_each(|(_, heading)| *uses.entry(*heading).or_default() += 1);
        for &(place, heading) in &headings {
            let column = columns.entry(place).or_insert(Column { place, ..Column::default() });
            column.heading = Some(heading);
            column.meaning = vocabulary::meaning(heading);
            column.is_twin = uses[heading] > 1;
        }
        let is_list_of_three = headings.is_empty() && columns.len() == 4 && !self.grid.has_counts;
        let mut is_leading = true;
        for column in columns.values_mut() {
            let cells = self.body.iter().map(|row| row.get(column.place).unwrap_or(""));
            column.counts_rows = column.place < 2 && vocabulary::are_counting(cells);
            let is_whole = column.whole_numbers == self.body.len().min(SAMPLE);
            let is_unheaded = column.heading.is_none() && !headings.is_empty();
            is_leading &= is_whole
                && (is_unheaded
                    || column.meaning == Meaning::Index
                    || (is_list_of_three && column.counts_rows && column.place == 0));
            column.meaning = match column.meaning {
                _ if is_leading => Meaning::Index,
                Meaning::Index | Meaning::Unknown if self.grid.dated.contains(&column.place) => {
                    Meaning::Time
                }
                Meaning::Index if !is_whole => Meaning::Unknown,
                meaning => meaning,
            };
        }
        columns.into_values().collect()
    }

    /// The header's cells, each with the column that it stands over.
    pub(in crate::format) fn headings(&self) -> Vec<(usize, &'a str)> {
        let Some(header) = self.header else { return Vec::new() };
        let sample = &self.body[..self.body.len().min(SAMPLE)];
        // Among commas, a list's extra cell is more likely the rest of a number with a decimal
        // comma.
        let is_square = header.width() > 2 && header.width() == self.body.len();
        let may_shift =
            self.grid.separator != Separator::Mark(b',') || is_square || self.grid.has_counts;
        let shift = usize::from(may_shift && is_one_short(header, sample));
        if self.grid.is_spaced() && header.width() + shift != self.body[0].width() {
            return Vec::new();
        }
        // Only a column of names or row numbers goes without a heading.
        let is_numbered = sample.iter().all(|row| spelling::whole_number(row.first().1).is_some());
        let is_labelled = || {
            sample[0].texts().skip(1).all(spelling::is_number)
                && !spelling::is_number(sample[0].first().1)
        };
        let firsts = sample.iter().map(|row| row.first().1);
        let has_names = vocabulary::are_counting(firsts)
            || (is_numbered && self.grid.has_counts)
            || is_labelled();
        header.cells().map(|(place, text)| (place + shift * usize::from(has_names), text)).collect()
    }

    pub(in crate::format) fn first_line(&self) -> usize {
        self.header.unwrap_or(self.body[0]).line().max(1)
    }

    /// The columns whose headings have one of these meanings.
    pub(in crate::format) fn headed(&self, meanings: &[Meaning]) -> Vec<Column<'a>> {
        self.columns.iter().copied().filter(|column| meanings.contains(&column.meaning)).collect()
    }

    /// The columns in use, without those of row numbers and of chosen lines while `needed` are left.
    pub(in crate::format) fn past_index(&self, needed: usize) -> Vec<Column<'a>> {
        let mut columns = self.columns.clone();
        columns.retain(|column| !column.is_empty());
        let is_aside =
            |own: &Column| own.meaning == Meaning::Index || self.grid.filtered.contains(&own.place);
        while let Some(at) = columns.iter().position(is_aside).filter(|_| columns.len() > needed) {
            columns.remove(at);
        }
        columns
    }

    /// A column's cells, without those that may stand for no value.
    pub(in crate::format) fn cells(&self, column: Column) -> impl Iterator<Item = &'a str> + Clone {
        self.body.iter().filter_map(move |row| row.get(column.place)).filter(|text| !is_void(text))
    }

    pub(in crate::format) fn sample(&self, column: Column) -> impl Iterator<Item = &'a str> {
        let rows = self.body.iter().take(SAMPLE);
        rows.filter_map(move |row| row.get(column.place)).filter(|text| !is_void(text))
    }

    /// Whether most of the first cells pass, so that a damaged one is found later and named.
    pub(in crate::format) fn holds(&self, column: Column, test: impl Fn(&str) -> bool) -> bool {
        let first = self.cells(column).take(9);
        2 * first.clone().filter(|text| test(text)).count() > first.count()
    }

    pub(in crate::format) fn is_whole(&self, column: Column) -> bool {
        let is_whole = |text: &str| spelling::whole_number(&text.replace([',', ' '], "")).is_some();
        !column.is_empty() && self.sample(column).all(is_whole)
    }

    pub(in crate::format) fn varies(&self, column: Column) -> bool {
        self.cells(column).next().is_some() && !self.fixes([], column)
    }

    /// Whether lines that agree in the `keys` also agree in this column.
    pub(in crate::format) fn fixes<const N: usize>(
        &self,
        keys: [Option<Column>; N],
        column: Column,
    ) -> bool {
        let mut seen = foldhash::HashMap::default();
        self.body.iter().all(|row| {
            let text = row.get(column.place);
            *seen.entry(keys.map(|key| row.get(key?.place))).or_insert(text) == text
        })
    }

    /// Whether each of the two says all that the other does, as a name and its code do.
    pub(in crate::format) fn pair_off(&self, one: Column, other: Column) -> bool {
        self.fixes([Some(one)], other) && self.fixes([Some(other)], one)
    }

    /// Whether no two lines agree in all of these columns.
    pub(in crate::format) fn is_unique(&self, columns: &[Column]) -> bool {
        let mut seen = foldhash::HashSet::default();
        let key =
            |row: &GridRow<'a>| columns.iter().map(|own| row.get(own.place)).collect::<Vec<_>>();
        self.body.iter().all(|row| seen.insert(key(row)))
    }

    /// Whether each of its texts is written once for the lines below it, as in merged cells.
    pub(in crate::format) fn is_merged(&self, column: Column) -> bool {
        let mut seen = HashSet::new();
        let mut texts = self.body.iter().filter_map(|row| row.get(column.place));
        !self.grid.is_in_memory()
            && self.body[0].get(column.place).is_some()
            && texts.all(|text| seen.insert(text))
    }

    /// Refuses a row with more numbers than the table has columns, or whose cells may have slipped.
    pub(in crate::format) fn check_rows(&self, value_column: usize) -> Result<()> {
        let first = self.body[0];
        let headed = self.headings().last().map(|&(place, _)| place);
        let last = headed.filter(|_| self.header.is_some_and(|header| header.len() > 1));
        let last = last.unwrap_or(first.last_column().max(value_column));
        for &row in &self.body {
            if self.grid.is_spaced() && row.width() != first.width() {
                return Err(wrong_width(row, first.width(), self.grid));
            }
            let mut beyond = row.cells().rev().take_while(|&(place, _)| place > last);
            if let Some((_, text)) = beyond.find(|(_, text)| spelling::is_number(text)) {
                return Err(stray(row, text));
            }
        }
        Ok(())
    }
}

/// Whether the header lacks a cell over the names, as R and pandas print it.
pub(in crate::format) fn is_one_short(header: GridRow, rows: &[GridRow]) -> bool {
    header.first().0 == 0
        && rows.iter().all(|row| row.width() == header.width() + 1)
        && rows.iter().any(|row| row.last_column() == header.width() || row.get(0) == header.get(0))
}

pub(in crate::format) fn wrong_width(row: GridRow, wanted: usize, grid: &Grid) -> Error {
    let remedy = match grid.is_spaced() {
        true => "write every zero, and put names with spaces in quotes",
        false => "add the missing ones; the file may be truncated",
    };
    let (start, width) = (quoted(row.first().1), row.width());
    let message =
        format!("the row that starts with {start} has {width} cells, not {wanted}; {remedy}");
    Error::invalid(message).at_line(row.line())
}

pub(in crate::format) fn stray(row: GridRow, text: &str) -> Error {
    let message = format!(
        "{} stands in a column without a heading; remove it, or if it follows a decimal comma, \
         put that number in quotes",
        quoted(text)
    );
    Error::invalid(message).at_line(row.line())
}
