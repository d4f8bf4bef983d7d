//! The lines of a list, once its columns have their roles.

use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::table::cells::{GridRow, Separator};
use crate::format::table::declared::Role;
use crate::format::table::outline::frame::{Column, Frame};
use crate::format::table::outline::leftovers;
use crate::format::table::roles::Roles;
use crate::format::table::spelling::{self, Spelling};
use crate::format::table::vocabulary::Meaning;
use crate::message::{Warning, listed, quoted};

/// A transition, or a state alone.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) row: GridRow<'a>,
    pub(super) from: &'a str,
    pub(super) to: Option<&'a str>,
}

/// Each has a cell in the column `value`, if that is given.
pub(super) fn of<'a>(
    frame: &Frame<'a>,
    roles: &Roles,
    value: Option<Column>,
) -> Result<Vec<Line<'a>>> {
    frame.check_rows(roles.columns().map(|column| column.place).max().unwrap_or(0))?;
    let [from, to] = roles.keys();
    let header = frame.header.filter(|&header| is_damaged_row(header, frame, roles));
    let is_header_again =
        |row: &&GridRow| frame.header.is_some_and(|own| own.texts().eq(row.texts()));
    let mut lines: Vec<Line> = Vec::with_capacity(frame.body.len());
    for &row in header.iter().chain(frame.body.iter().filter(|row| !is_header_again(row))) {
        let cell = |column: Column, what: &str| {
            row.get(column.place).ok_or_else(|| leftovers::incomplete(frame.grid, row, what))
        };
        let from = match lines.last().filter(|_| continues_source(row, frame, roles)) {
            Some(above) => above.from,
            None => cell(from.unwrap_or_default(), "state")?,
        };
        let to = to.map(|to| cell(to, "target")).transpose()?;
        value.map(|value| cell(value, "value")).transpose()?;
        lines.push(Line { row, from, to });
    }
    if lines.is_empty() {
        return Err(Error::invalid("it has no lines below its header"));
    }
    Ok(lines)
}

pub(super) fn spelling(frame: &Frame, value: Column) -> Spelling {
    frame.grid.spelling(frame.body.iter().filter_map(|row| row.get(value.place)))
}

/// Says which columns were taken, and what was left out to get these `lines`.
pub(super) fn account_for(
    frame: &Frame,
    roles: &Roles,
    lines: &[Line],
    is_state: &dyn Fn(&str) -> bool,
    account: &mut Account,
) -> Result<()> {
    let name = |column: Column| {
        column.heading.map_or_else(|| frame.grid.column_name(column.place), quoted)
    };
    account.is(format!("from the columns {}", listed(roles.columns().map(name))));
    if let Some(line) = lines.iter().find(|line| continues_source(line.row, frame, roles)) {
        let line = line.row.line();
        account.warn(Warning::note(format!(
            "line {line} names no source, so it continues the one above"
        )));
    }
    let rows: Vec<_> = lines.iter().map(|line| line.row).collect();
    leftovers::record_lines(frame.grid, frame.header, &rows, is_state, account)?;
    let is_taken = |place| roles.columns().any(|column| column.place == place);
    leftovers::record_columns(frame.grid, &frame.headings(), &rows, is_taken, account);
    Ok(())
}

/// In a sheet, pandas and pivot tables name a source once for all its transitions.
fn continues_source(row: GridRow, frame: &Frame, roles: &Roles) -> bool {
    frame.grid.separator == Separator::Sheet
        && roles.get(Role::From).is_some_and(|from| row.get(from.place).is_none())
}

/// Whether what passes for the header is a first row with a bad value: it names a state.
fn is_damaged_row(header: GridRow, frame: &Frame, roles: &Roles) -> bool {
    let keys = roles.keys();
    let places = || keys.iter().flatten().map(|column| column.place);
    let data = || frame.body.iter().filter(|row| row.has_number());
    let is_state = |name| data().any(|row| places().any(|at| row.get(at) == Some(name)));
    !roles.are_declared
        && roles.weight().is_some_and(|value| !is_value_heading(value))
        && keys.iter().flatten().all(|key| key.heading.is_some())
        && places().filter_map(|place| header.get(place)).any(is_state)
}

/// Whether its heading is surely one, and not a bad value such as `x` or `no value`.
pub(super) fn is_value_heading(column: Column) -> bool {
    let text = column.name();
    let is_plain = text.len() > 1 && !text.contains(' ') && !spelling::is_void(text);
    column.meaning == Meaning::Chance
        || (column.meaning.is_number() && is_plain)
        || spelling::is_number(text)
}
