//! Whatever a reading did not take from its grid. It is found last, so that no stage can forget it.

use std::collections::BTreeSet;

use super::header::SAMPLE;
use super::margins;
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::table::cells::{Grid, GridRow, MARKS, Separator, has_mark};
use crate::format::table::spelling::is_number;
use crate::message::{listed, quoted};

/// Records the lines other than the `header` and the ascending `rows`, and refuses one that is data
/// with another separator.
pub(in crate::format) fn record_lines(
    grid: &Grid,
    header: Option<GridRow>,
    rows: &[GridRow],
    is_state: &dyn Fn(&str) -> bool,
    account: &mut Account,
) -> Result<()> {
    let mut taken = rows.iter().map(|row| row.line()).peekable();
    let is_left = |row: &GridRow| {
        taken.next_if_eq(&row.line()).is_none()
            && header.is_none_or(|header| header.line() != row.line())
    };
    let width = rows.first().map_or(0, |row| row.len());
    for row in grid.rows().filter(is_left) {
        let pieces = pieces(row);
        let has_state = pieces.iter().take(2).any(|text| is_state(text) && !is_number(text));
        let is_marked = has_mark(row.first().1);
        let is_like_a_row = pieces.len() == width && (has_state || is_marked);
        if pieces.len() > row.len()
            && (is_like_a_row || (has_state && is_marked))
            && pieces.last().is_some_and(|text| is_number(text))
            && header.is_none_or(|header| header.line() < row.line())
            && !margins::is_remark(row)
        {
            return Err(other_separator(grid, row));
        }
        account.left_out(format!("line {} ({})", row.line(), quoted(row.first().1)));
    }
    if !grid.comments.is_empty() {
        account.left_out(format!("the comments in {}", lines(&grid.comments)));
    }
    Ok(())
}

pub(in crate::format) fn record_columns(
    grid: &Grid,
    headings: &[(usize, &str)],
    rows: &[GridRow],
    is_taken: impl Fn(usize) -> bool,
    account: &mut Account,
) {
    let places = rows.iter().take(SAMPLE).flat_map(|row| row.cells()).map(|own| own.0);
    for place in places.filter(|&place| !is_taken(place)).collect::<BTreeSet<_>>() {
        let heading = headings.iter().find(|&&(at, _)| at == place);
        let name = heading.map_or_else(|| grid.column_name(place), |(_, name)| quoted(name));
        account.left_out(format!("column {name}"));
    }
}

/// A row's cells, had its first been parted by another separator.
pub(in crate::format) fn pieces(row: GridRow<'_>) -> Vec<&str> {
    let first = row.first().1;
    let mark = MARKS.into_iter().map(char::from).find(|&mark| first.contains(mark)).unwrap_or(' ');
    let parts = first.split(mark).map(str::trim).filter(|part| !part.is_empty());
    parts.chain(row.texts().skip(1)).collect()
}

pub(in crate::format) fn other_separator(grid: &Grid, row: GridRow) -> Error {
    let usual = match grid.separator {
        Separator::Mark(b'\t') => "tabs".to_owned(),
        Separator::Mark(mark) => quoted(&char::from(mark).to_string()),
        Separator::Blanks | Separator::Gaps => "blanks".to_owned(),
        Separator::Sheet | Separator::InMemory => "columns".to_owned(),
    };
    let start = quoted(row.first().1);
    Error::invalid(format!(
        "{start} has another separator than the other lines; part it by {usual}"
    ))
    .at_line(row.line())
}

/// That a row has no cell for `what` it needs.
pub(in crate::format) fn incomplete(grid: &Grid, row: GridRow, what: &str) -> Error {
    let start = row.first().1;
    if row.width() < 3 && has_mark(start) {
        return other_separator(grid, row);
    }
    let start = quoted(start);
    Error::invalid(format!("the row that starts with {start} has no {what}; it may be truncated"))
        .at_line(row.line())
}

/// As in `lines 3, 5 and 7`.
pub(super) fn lines(lines: &[usize]) -> String {
    let noun = if lines.len() > 1 { "lines" } else { "line" };
    format!("{noun} {}", listed(lines.iter().map(usize::to_string)))
}
