//! Tables as text, with any separator.

mod cursor;
mod separator;

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use super::sink;
use super::table::{Grid, Separator, is_number};
use crate::error::Result;
use crate::number::Number;
use cursor::Cursor;

/// A spreadsheet runs a cell that starts with one of these.
const FORMULA_SIGNS: [char; 4] = ['=', '+', '-', '@'];

pub(super) fn grid(text: &str) -> Result<Grid> {
    let text = &*without_brackets(text);
    let first = text.lines().next().unwrap_or("").trim_matches('"');
    let (separator, mut lines) =
        match first.to_ascii_lowercase().strip_prefix("sep=").map(str::as_bytes) {
            Some(&[mark, ..]) if mark.is_ascii() => {
                (Separator::Mark(mark), Cursor::new(text).past_line())
            }
            _ => (separator::of(text), Cursor::new(text)),
        };
    let mut grid = Grid::new(separator);
    let (mut comment, mut is_first) = (None, true);
    while !lines.rest.is_empty() {
        let line = lines.peek().trim_start();
        if is_comment(line, separator) {
            comment = Some((lines.line, line));
        } else if !is_rule(line) {
            if let Some((line, comment)) = comment.filter(|_| is_first) {
                // In `#1,#2` the marks belong to the names.
                let rest = if comment.matches('#').count() > 1 { comment } else { &comment[1..] };
                let is_row = Cursor { rest, line }.cells(separator).is_some();
                if is_row {
                    Cursor { rest, line }.add_row(&mut grid, separator)?;
                    grid.starts_with_comment = grid.rows().count() > 0;
                }
            }
            is_first = false;
            lines.add_row(&mut grid, separator)?;
            continue;
        }
        lines = lines.past_line();
    }
    Ok(grid)
}

/// A matrix as Python prints it, made into plain lines.
fn without_brackets(text: &str) -> Cow<'_, str> {
    let inside = text.trim().strip_prefix("array(").and_then(|rest| rest.strip_suffix(')'));
    let inside = inside.unwrap_or(text.trim_start());
    if !inside.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('[')) {
        return text.into();
    }
    let rows =
        inside.split(']').map(|row| row.trim_start_matches(',').replace(['[', '\r', '\n'], " "));
    rows.collect::<Vec<_>>().join("\n").into()
}

/// `# so` is a comment, and so is `#from,to,p`; but `#1,0.5,0.5` is the row of a state.
fn is_comment(line: &str, separator: Separator) -> bool {
    line.strip_prefix('#').is_some_and(|rest| {
        let has_number = |cells: Vec<String>| cells.iter().any(|cell| is_number(cell));
        let is_prose = separator == Separator::Blanks && rest.starts_with(char::is_alphabetic);
        rest.starts_with([' ', '#'])
            || is_prose
            || !Cursor::new(line).cells(separator).is_some_and(has_number)
    })
}

/// A blank line, or one that Markdown and the like draw around a table.
fn is_rule(line: &str) -> bool {
    line.is_empty()
        || line.starts_with("```")
        || (line.bytes().all(|byte| b"-=+|: \t\r".contains(&byte))
            && (line.contains("---") || line.contains("===")))
}

/// Whether a cell is written after an apostrophe: it could run, or looks as if it had one already.
fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches(|c: char| c == '\'' || c.is_whitespace()).starts_with(FORMULA_SIGNS)
        && !Number::is_spelled(cell)
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

/// Writes a CSV file, whole or not at all, and gzipped if its name ends in `.gz`.
///
/// Text that a spreadsheet would run as a formula gets an apostrophe in front, which this crate's
/// readers take off again. Negative numbers stay as they are.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("gains.csv");
/// hedgewalk::format::write_table(&path, ["state", "gain"], [["=A1", "-2.5"]])?;
/// assert_eq!(std::fs::read_to_string(&path)?, "state,gain\n'=A1,-2.5\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be written.
pub fn write_table(
    path: impl AsRef<Path>,
    header: impl IntoIterator<Item: AsRef<str>>,
    rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
) -> Result<()> {
    let path = path.as_ref();
    crate::file::replace(path, |out| {
        sink::compressing(path, out, |out| {
            write_row(out, header)?;
            rows.into_iter().try_for_each(|row| write_row(out, row))
        })
    })
}

pub(super) fn write_row(
    out: &mut dyn Write,
    cells: impl IntoIterator<Item: AsRef<str>>,
) -> io::Result<()> {
    let mut line = String::new();
    for (column, cell) in cells.into_iter().enumerate() {
        let cell = cell.as_ref();
        let guard = if needs_guard(cell) { "'" } else { "" };
        line.push_str(if column > 0 { "," } else { "" });
        // Quotes also keep other separators, comments, brackets and fences from being seen in a name.
        if cell.contains([',', ';', '\t', '|', '"', '\n', '\r'])
            || cell.starts_with(['#', '[', '`'])
            || cell
                .split_once(' ')
                .is_some_and(|(word, rest)| is_number(word) || rest.contains(' '))
        {
            line.extend(["\"", guard, &cell.replace('"', "\"\""), "\""]);
        } else {
            line.extend([guard, cell]);
        }
    }
    line.push('\n');
    out.write_all(line.as_bytes())
}
