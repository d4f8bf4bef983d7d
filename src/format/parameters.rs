//! Tables of parameters and of scenarios, and those that formulas look values up in.

use std::collections::BTreeSet;
use std::path::Path;

use super::Account;
use super::table::{Grid, GridRow, is_number};
use super::values::{Part, with_grid};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::language::syntax::{Expr, Kind};
use crate::language::{Column, Lookups, Parameter, Source, Span};
use crate::message::{counted, listed, quoted};

/// A name, and the values that differ from the parameters' own.
pub(crate) type Scenario = (String, Vec<(Span, Expr)>);

const NAMES: [&str; 4] = ["name", "parameter", "parameters", "variable"];
const VALUES: [&str; 5] = ["value", "base", "base case", "mean", "formula"];
const LOWS: [&str; 3] = ["low", "lower", "min"];
const HIGHS: [&str; 3] = ["high", "upper", "max"];
const DISTRIBUTIONS: [&str; 2] = ["distribution", "dist"];
/// In a table of weights a dash is 0, but here it says that there is nothing to give.
const BLANKS: [&str; 7] = ["-", "–", "—", "na", "n/a", "none", "fixed"];
const SCENARIOS: [&str; 4] = ["scenario", "strategy", "name", "arm"];

/// The column with the first of these headings that a row has.
fn headed(row: GridRow, headings: &[&str]) -> Option<usize> {
    let find = |heading: &&str| row.cells().find(|(_, text)| text.eq_ignore_ascii_case(heading));
    headings.iter().find_map(find).map(|(column, _)| column)
}

/// The cells of a table under its header.
struct Sheet<'a> {
    grid: &'a Grid,
    header: GridRow<'a>,
    file: &'a Path,
}

impl<'a> Sheet<'a> {
    fn new(
        grid: &'a Grid,
        file: &'a Path,
        is_header: impl Fn(GridRow) -> bool,
        wanted: &str,
    ) -> Result<Self> {
        let header = grid.rows().find(|row| is_header(*row));
        let header =
            header.ok_or_else(|| Error::invalid(format!("it has no header with {wanted}")))?;
        let sheet = Self { grid, header, file };
        let too_wide = sheet.rows().find(|row| row.last_column() >= header.width());
        match too_wide {
            Some(row) => Err(Error::invalid(
                "this line has more cells than the header; put a formula with commas in quotes",
            )
            .at_line(row.line())),
            None => Ok(sheet),
        }
    }

    fn rows(&self) -> impl Iterator<Item = GridRow<'a>> {
        self.grid.rows().filter(|row| row.line() > self.header.line())
    }

    fn source(&self, row: GridRow, column: usize) -> Option<std::sync::Arc<Source>> {
        let text = row.get(column)?.trim_start_matches('=');
        Some(Source::of_cell(text, Some(self.file), row.line(), self.grid.column_name(column)))
    }

    fn name(&self, row: GridRow, column: usize) -> Result<Span> {
        let fault = "a name has letters, digits and _, and begins with a letter";
        let source = self
            .source(row, column)
            .ok_or_else(|| Error::invalid("the name is missing").at_line(row.line()))?;
        match Expr::parse(&source) {
            Ok(Expr { kind: Kind::Name(name), .. }) => Ok(name),
            _ => Err(Span::of(&source).invalid(fault)),
        }
    }

    /// A number as the table spells it, or a formula.
    fn value(&self, row: GridRow, column: Option<usize>) -> Result<Option<Expr>> {
        let Some((column, source)) = column.and_then(|at| Some((at, self.source(row, at)?))) else {
            return Ok(None);
        };
        let span = Span::of(&source);
        if BLANKS.contains(&&*span.text().to_lowercase()) {
            return Ok(None);
        } else if let Ok(truth) = span.text().to_lowercase().parse() {
            return Ok(Some(Expr { kind: Kind::Truth(truth), span }));
        } else if !is_number(span.text()) {
            return Expr::parse(&source).map(Some);
        }
        let numbers =
            self.rows().take(1000).flat_map(GridRow::texts).filter(|text| is_number(text));
        Ok(Some(Expr::number(&row.number(column, &self.grid.spelling(numbers))?, &span)))
    }
}

pub(crate) fn parameters(
    host: &Host,
    path: &Path,
    part: &Part,
    account: &mut Account,
) -> Result<Vec<Parameter>> {
    let file = host.shown(path);
    let read = |grid: Grid, account: &mut Account| {
        let is_header =
            |row: GridRow| headed(row, &NAMES).is_some() && headed(row, &VALUES).is_some();
        let sheet = Sheet::new(&grid, file, is_header, "the columns name and value")?;
        let [name, value, low, high, distribution] =
            [&NAMES[..], &VALUES, &LOWS, &HIGHS, &DISTRIBUTIONS]
                .map(|headings| headed(sheet.header, headings));
        let (mut parameters, mut names) = (Vec::new(), BTreeSet::new());
        // A line with nothing but a few words heads a group of them.
        let is_title = |row: &GridRow| {
            row.len() == 1 && (Some(row.first().0) != name || row.first().1.contains(' '))
        };
        for row in sheet.rows().filter(|row| !is_title(row)) {
            let name = sheet.name(row, name.unwrap_or(0))?;
            if !names.insert(name.text().to_owned()) {
                return Err(name.invalid("this parameter has a line already; keep one"));
            }
            parameters.push(Parameter {
                name,
                value: sheet.value(row, value)?,
                low: sheet.value(row, low)?,
                high: sheet.value(row, high)?,
                distribution: sheet.value(row, distribution)?,
            });
        }
        account.is(counted(parameters.len(), "parameter"));
        Ok(parameters)
    };
    with_grid(host, path, part, account, read).map_err(|error| error.in_file(file))
}

/// Also gives the name of each column of values.
pub(crate) fn scenarios(
    host: &Host,
    path: &Path,
    part: &Part,
    account: &mut Account,
) -> Result<(Vec<Scenario>, Vec<Span>)> {
    let file = host.shown(path);
    let read = |grid: Grid, account: &mut Account| {
        let sheet =
            Sheet::new(&grid, file, |row| headed(row, &SCENARIOS).is_some(), "a column scenario")?;
        let key = headed(sheet.header, &SCENARIOS).unwrap_or(0);
        let is_note = |text: &str| {
            ["note", "notes", "comment", "description"].contains(&&*text.to_lowercase())
        };
        let columns =
            sheet.header.cells().filter(|&(column, text)| column != key && !is_note(text));
        let columns = columns.map(|(column, _)| Ok((column, sheet.name(sheet.header, column)?)));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let mut names = BTreeSet::new();
        if let Some((_, name)) = columns.iter().find(|(_, name)| !names.insert(name.text())) {
            return Err(name.invalid("this parameter has a column already; keep one"));
        }
        let (mut scenarios, mut names) = (Vec::new(), BTreeSet::new());
        for row in sheet.rows() {
            let Some(name) = row.get(key).filter(|name| names.insert(*name)) else {
                return Err(
                    Error::invalid("each scenario needs a name of its own").at_line(row.line())
                );
            };
            let mut values = Vec::new();
            for (column, parameter) in &columns {
                values.extend(
                    sheet.value(row, Some(*column))?.map(|value| (parameter.clone(), value)),
                );
            }
            scenarios.push((name.to_owned(), values));
        }
        if scenarios.is_empty() {
            return Err(Error::invalid("it has no lines below its header"));
        }
        account.is(counted(scenarios.len(), "scenario"));
        Ok((scenarios, columns.into_iter().map(|(_, name)| name).collect()))
    };
    with_grid(host, path, part, account, read).map_err(|error| error.in_file(file))
}

/// Of this host's files.
pub(crate) fn lookups(host: &Host) -> Lookups {
    let host = host.clone();
    Lookups::new(move |path, heading| {
        let read = |grid: Grid, _: &mut Account| column(&grid, path, heading);
        with_grid(&host, path, &Part::default(), &mut Account::default(), read)
            .map_err(|error| error.in_file(path))
    })
}

fn column(grid: &Grid, file: &Path, heading: &str) -> Result<Column> {
    let known = grid.rows().find(|row| row.len() > 1).map(|row| listed(row.texts().map(quoted)));
    let wanted = format!("a column {}, but {}", quoted(heading), known.unwrap_or("none".into()));
    let sheet =
        Sheet::new(grid, file, |row| headed(row, &[heading]).is_some() && row.len() > 1, &wanted)?;
    let values = headed(sheet.header, &[heading]).unwrap_or(0);
    let Some(keys) = sheet.rows().map(|row| row.first().0).min() else {
        return Err(Error::invalid("it has no lines below its header"));
    };
    let spelling =
        grid.spelling(sheet.rows().flat_map(GridRow::texts).filter(|text| is_number(text)));
    let mut rows = Vec::new();
    for row in sheet.rows().filter(|row| row.has_number()) {
        let cell = |column| {
            row.get(column).ok_or_else(|| {
                Error::invalid("a cell is empty; give it a number").at_line(row.line())
            })
        };
        // Life tables end in a line such as `110+`.
        let key = spelling
            .number(cell(keys)?.trim_end_matches('+'))
            .map_err(|error| row.fault(keys, error))?;
        let value = cell(values).and_then(|_| row.number(values, &spelling))?;
        rows.push((key.to_fraction(), value.to_fraction(), row.line()));
    }
    rows.sort();
    if let Some(pair) = rows.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(Error::invalid(format!("{} begins two lines; keep one", pair[0].0))
            .at_line(pair[0].2.max(pair[1].2)));
    } else if rows.is_empty() {
        return Err(Error::invalid("it has no numbers below its header"));
    }
    Ok(Column(rows.into_iter().map(|(key, value, _)| (key, value)).collect()))
}
