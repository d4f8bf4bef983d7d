//! Tables as text, with any separator.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use super::table::{Grid, Separator, is_number};
use super::{sink, text};
use crate::error::{Error, Result, quoted};
use crate::number::Number;

/// In order of precedence: a line with semicolons may well have commas in its numbers.
const MARKS: [u8; 4] = *b"\t;|,";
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
            _ => (separator(text), Cursor::new(text)),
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

/// A blank line, or one drawn under a header.
fn is_rule(line: &str) -> bool {
    line.is_empty()
        || (line.bytes().all(|byte| b"-=+|: \t\r".contains(&byte))
            && (line.contains("---") || line.contains("===")))
}

/// Each of the first lines votes for the first separator that sets a number apart in it.
fn separator(text: &str) -> Separator {
    const SAMPLE_BYTES: usize = 1 << 20;
    let mut budget = SAMPLE_BYTES;
    let lines = text::lines(text).map(|(_, line)| line).filter(|line| !line.starts_with("# "));
    let lines: Vec<_> = lines
        .take(200)
        .map_while(|line| {
            let end = (0..=budget.min(line.len()).min(SAMPLE_BYTES / 8))
                .rfind(|&end| line.is_char_boundary(end))?;
            budget -= end;
            (end > 0).then(|| &line[..end])
        })
        .collect();
    let candidates = MARKS.map(Separator::Mark).into_iter().chain([Separator::Blanks]);
    let votes: Vec<_> = lines.iter().map(|line| vote(line)).collect();
    let tally = |candidate| votes.iter().filter(|&&vote| vote == Some(candidate)).count();
    match candidates.rev().max_by_key(|&candidate| tally(candidate)).filter(|&best| tally(best) > 0)
    {
        Some(Separator::Blanks) => {
            let voters =
                lines.iter().zip(&votes).filter(|(_, vote)| **vote == Some(Separator::Blanks));
            blanks_or_gaps(&voters.map(|(line, _)| *line).collect::<Vec<_>>(), lines[0])
        }
        Some(separator) => separator,
        None => {
            let count =
                |mark: &u8| lines.iter().filter(|line| line.as_bytes().contains(mark)).count();
            let mark = MARKS.into_iter().rev().max_by_key(count).filter(|mark| count(mark) > 0);
            mark.map_or(Separator::Blanks, Separator::Mark)
        }
    }
}

fn vote(line: &str) -> Option<Separator> {
    let cells = |separator| {
        let cells = Cursor::new(line).cells(separator)?;
        let is_clean = !cells.iter().any(|cell| cell.ends_with([',', ';']) && !line.contains('"'));
        (cells.len() > 1 && is_clean && cells.iter().any(|cell| is_number(cell))).then_some(cells)
    };
    let words =
        cells(Separator::Blanks).filter(|words| words.last().is_some_and(|last| is_number(last)));
    // In `a b 0,5` the comma is decimal.
    let has_decimal_commas = words.as_ref().is_some_and(|words| {
        (words.len() > 2 || is_number(&words[0]))
            && words.iter().all(|word| is_number(word) || !word.contains(','))
    });
    let mut marks = MARKS.into_iter().filter(|&mark| !(mark == b',' && has_decimal_commas));
    let mark = marks.find(|&mark| cells(Separator::Mark(mark)).is_some());
    mark.map(Separator::Mark).or(words.map(|_| Separator::Blanks))
}

/// Gaps, if they cut these lines evenly and keep together words that blanks would part.
fn blanks_or_gaps(lines: &[&str], header: &str) -> Separator {
    let split = |separator| -> Vec<_> {
        lines.iter().filter_map(|line| Cursor::new(line).cells(separator)).collect()
    };
    let (by_blanks, by_gaps) = (split(Separator::Blanks), split(Separator::Gaps));
    let is_even = |rows: &[Vec<String>]| rows.iter().all(|row| row.len() == rows[0].len());
    let data: Vec<_> = by_gaps
        .into_iter()
        .filter(|row| row.len() > 1 && row.last().is_some_and(|last| is_number(last)))
        .collect();
    let header = Cursor::new(header).cells(Separator::Gaps);
    let header = header.filter(|header| {
        data.first().is_some_and(|row| row.len() <= header.len() + 1 && header.len() > 1)
    });
    let spaced: Vec<_> =
        data.iter().chain(&header).flatten().filter(|cell| cell.contains(' ')).collect();
    let joins_names =
        !spaced.is_empty() && !spaced.iter().any(|cell| cell.split(' ').all(is_number));
    let is_most = 2 * data.len() > lines.len();
    if is_most && joins_names && is_even(&data) && (data[0].len() > 2 || !is_even(&by_blanks)) {
        Separator::Gaps
    } else {
        Separator::Blanks
    }
}

/// The text that is still to be split, and the number of its first line.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Cursor<'a> {
    fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    fn peek(self) -> &'a str {
        &self.rest[..memchr::memchr(b'\n', self.rest.as_bytes()).unwrap_or(self.rest.len())]
    }

    fn past_line(self) -> Self {
        Self { rest: self.rest.get(self.peek().len() + 1..).unwrap_or(""), line: self.line + 1 }
    }

    fn add_row(&mut self, grid: &mut Grid, separator: Separator) -> Result<()> {
        let line = self.line;
        let width = self.row(separator, |column, cell| grid.push(column, unguarded(cell)));
        grid.end_row(line, width.map_err(|error| error.at_line(line))?);
        Ok(())
    }

    /// The first cells of a row, for judging it.
    fn cells(mut self, separator: Separator) -> Option<Vec<String>> {
        let mut cells = Vec::new();
        let keep = |column, cell: &str| {
            cells.extend((column < 50_000).then(|| cell.trim().to_owned()));
            Ok(())
        };
        self.row(separator, keep).ok().map(|_| cells)
    }

    /// Hands over the cells of one row, and returns their number.
    fn row(
        &mut self,
        separator: Separator,
        mut take: impl FnMut(usize, &str) -> Result<()>,
    ) -> Result<usize> {
        let mark = if let Separator::Mark(mark) = separator { Some(mark) } else { None };
        let is_padding = |c: char| {
            c != '\n' && c.is_whitespace() && mark.is_none_or(|mark| c != char::from(mark))
        };
        let mut width = 0;
        loop {
            self.rest = self.rest.trim_start_matches(is_padding);
            if mark.is_some() || !(self.rest.is_empty() || self.rest.starts_with('\n')) {
                take(width, &self.cell(separator)?)?;
                width += 1;
            }
            match self.rest.bytes().next() {
                None | Some(b'\n') => break,
                next if next == mark => self.rest = &self.rest[1..],
                _ => {}
            }
        }
        *self = self.past_line();
        Ok(width)
    }

    fn cell(&mut self, separator: Separator) -> Result<Cow<'a, str>> {
        // `="007"` is how exports keep a spreadsheet from changing a cell.
        let opened = self.rest.strip_prefix('"').or_else(|| self.rest.strip_prefix("=\""));
        let Some(inside) = opened else { return Ok(self.unquoted(separator).into()) };
        let mut end = 0;
        loop {
            end += inside[end..].find('"').ok_or_else(|| {
                Error::invalid(format!(
                    "the quote that opens {} is never closed; close it, or the file is truncated",
                    quoted(self.peek().trim_end())
                ))
            })?;
            if !inside[end + 1..].starts_with('"') {
                break;
            }
            end += 2;
        }
        let cell = &inside[..end];
        *self = Self { rest: &inside[end + 1..], line: self.line + cell.matches('\n').count() };
        Ok(match self.unquoted(separator).trim_end() {
            "" if !cell.contains('"') => cell.into(),
            tail => (cell.replace("\"\"", "\"") + tail).into(),
        })
    }

    fn unquoted(&mut self, separator: Separator) -> &'a str {
        let bytes = self.rest.as_bytes();
        let ends = |at: usize| match (separator, bytes[at]) {
            (_, b'\n') => true,
            (Separator::Mark(mark), byte) => byte == mark,
            (Separator::Gaps, b' ') => bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace),
            (_, byte) => byte.is_ascii_whitespace(),
        };
        let cell;
        (cell, self.rest) =
            self.rest.split_at((0..bytes.len()).find(|&at| ends(at)).unwrap_or(bytes.len()));
        cell
    }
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
        // Quotes also keep other separators, comments and brackets from being seen in a name.
        if cell.contains([',', ';', '\t', '|', '"', '\n', '\r']) || cell.starts_with(['#', '[']) {
            line.extend(["\"", guard, &cell.replace('"', "\"\""), "\""]);
        } else {
            line.extend([guard, cell]);
        }
    }
    line.push('\n');
    out.write_all(line.as_bytes())
}
