//! Tables as text, with any separator.

use super::cursor::Cursor;
use super::grid::{Grid, Separator};
use super::separator;
use crate::error::Result;
use crate::format::Account;
use crate::format::table::spelling::{is_error, is_number};

pub(super) fn grid(text: &str, mark: Option<u8>, account: &mut Account) -> Result<Grid> {
    let first = text.lines().next().unwrap_or("").trim_matches('"');
    let mut lines = Cursor::new(text);
    let separator = match first.to_ascii_lowercase().strip_prefix("sep=").map(str::as_bytes) {
        Some(&[mark, ..]) if mark.is_ascii() => {
            lines = lines.past_line();
            Separator::Mark(mark)
        }
        _ => match (separator::of(text), mark) {
            (Separator::Blanks | Separator::Gaps, Some(mark)) => Separator::Mark(mark),
            (separator, _) => separator,
        },
    };
    let mut grid = Grid::new(separator);
    let (mut comment, mut is_first) = (None, true);
    while !lines.rest.is_empty() {
        let line = lines.peek().trim_start();
        if is_comment(line, separator) {
            comment = Some((lines.line, line));
            grid.comments.push(lines.line);
        } else if !is_rule(line) {
            if let Some((line, comment)) = comment.filter(|_| is_first) {
                // In `#1,#2` the marks belong to the names.
                let rest = if comment.matches('#').count() > 1 { comment } else { &comment[1..] };
                let is_row = Cursor { rest, line }.cells(separator).is_some();
                if is_row {
                    Cursor { rest, line }.add_row(&mut grid, separator)?;
                    grid.starts_with_comment = grid.rows().count() > 0;
                    grid.comments.pop_if(|_| grid.starts_with_comment);
                }
            }
            is_first = false;
            lines.add_row(&mut grid, separator)?;
            continue;
        }
        lines = lines.past_line();
    }
    account.took(match separator {
        Separator::Mark(b',') => "as text with commas".to_owned(),
        Separator::Mark(b';') => "as text with semicolons".to_owned(),
        Separator::Mark(b'\t') => "as text with tabs".to_owned(),
        Separator::Mark(mark) => format!("as text with '{}'", char::from(mark)),
        _ => "as text with blanks".to_owned(),
    });
    Ok(grid)
}

/// `# so` is a comment, and so is `#from,to,p`; but `#1,0.5,0.5` is the row of a state.
fn is_comment(line: &str, separator: Separator) -> bool {
    line.strip_prefix('#').is_some_and(|rest| {
        let has_number =
            |cells: Vec<String>| cells.iter().any(|cell| is_number(cell) || is_error(cell));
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
