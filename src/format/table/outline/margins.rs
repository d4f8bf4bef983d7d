//! Where a table begins and ends among its titles and notes, judged by the shapes of the rows.
//!
//! A row that may be damaged data stays in, to be refused, and a doubtful one gets a warning.

use crate::error::{Error, Result};
use crate::format::table::cells::Row;
use crate::format::table::spelling;
use crate::format::table::vocabulary::{self, Meaning};
use crate::message::{Warning, quoted};

/// The most rows that may stand above a header.
pub(in crate::format) const MOST_TITLES: usize = 50;
/// The number of rows from which a table's shape is judged.
pub(in crate::format) const SAMPLE: usize = 1000;

/// The header, if there may be one, and the place of the first row of data.
pub(super) fn start<'a>(
    rows: &[Row<'a>],
    starts_with_comment: bool,
    warnings: &mut Vec<Warning>,
) -> Result<(Option<Row<'a>>, usize)> {
    let top = usize::from(starts_with_comment);
    let is_header = |at: usize| at < top + MOST_TITLES && is_header_with_numbers(&rows[at..]);
    let is_title = |at: usize| at < top + MOST_TITLES && is_title(&rows[at..]);
    let is_data = |&at: &usize| rows[at].has_number() && !is_header(at) && !is_title(at);
    let mut first = (top..rows.len()).find(is_data).unwrap_or(rows.len());
    let mut header = first.checked_sub(1).filter(|_| first < rows.len());
    let is_headed_above = |at: usize| at > top && rows[at - 1].width() == rows[at].width();
    if let Some(at) = header.filter(|&at| is_units(rows[at]) && is_headed_above(at)) {
        header = Some(at - 1);
    }

    // Below a header of edges, rows without a number are units, faults or edges without weights.
    let lists_ends = |row: &Row| vocabulary::name_both_ends(row.texts());
    if let Some(at) = rows[..first.min(MOST_TITLES)].iter().position(lists_ends)
        && let Some(&next) = rows.get(at + 1)
        && !next.is_apart_from(rows[at])
        && next.width() == rows[at].width()
        && !(at + 1 < first
            && next.texts().any(|text| vocabulary::meaning(text) == Meaning::Chance && text != "%"))
    {
        (header, first) = (Some(at), first.min(at + 1 + usize::from(is_units(next))));
    }
    if first >= rows.len() {
        let formula = |row: &Row| {
            let text = row.texts().find(|text| text.starts_with('='))?;
            Some(spelling::not_a_number(text).at_line(row.line()))
        };
        if let Some(error) = rows.iter().find_map(formula) {
            return Err(error);
        }
        return Err(Error::invalid(
            "there is no table of numbers in it; give a matrix, or lines 'from,to,probability'",
        ));
    }
    let header = header.filter(|&at| at < top || !rows[at].has_number() || is_header(at));
    let is_doubtful = |&at: &usize| rows[at].has_number() && Some(at) != header;
    warnings.extend((top..first).find(is_doubtful).map(|at| skipped(rows[at])));
    Ok((header.map(|at| rows[at]).filter(|row| row.width() > 1), first))
}

fn is_units(row: Row) -> bool {
    let is_unit = |text: &str| text.starts_with(['-', '(', '[', '%', '$', '€', '£']);
    row.texts().all(is_unit) && !row.texts().any(|text| text.contains(|c: char| c.is_ascii_digit()))
}

/// Whether the first of these rows has the numbers 0, 1, 2 that pandas gives to columns without
/// names, or is plainly a header such as `from,to,2024`.
fn is_header_with_numbers(rows: &[Row]) -> bool {
    let (row, later) = (rows[0], &rows[1..rows.len().min(SAMPLE)]);
    let has = |word| row.texts().any(|text| text.eq_ignore_ascii_case(word));
    if later.is_empty() || (has("from") && has("to")) {
        return !later.is_empty();
    }
    if row.len() > 1 && row.first().1 == "0" && vocabulary::are_counting(row.texts()) {
        // As an edge, `0,1,2` would have the one weight above 1.
        let weights = || later.iter().filter_map(|row| spelling::roughly(row.texts().next_back()?));
        let are_chances = weights().all(|w| w <= 1.0) && weights().any(|w| 0.0 < w && w < 1.0);
        let has_names = !later[0].texts().all(spelling::is_number);
        return row.first().0 > 0 || (row.len() > 2 && (has_names || are_chances));
    }
    // `from,to,0` and `,0` head a series; `a,b,0` is an edge if `a` or `b` comes again.
    let is_heading = |text: &str| {
        !spelling::is_number(text)
            && later.iter().all(|row| !row.texts().take(4).any(|t| t == text))
    };
    let mut texts = row.texts().rev();
    (1..4).contains(&row.last_column())
        && texts.next() == Some("0")
        && texts.all(is_heading)
        && later[0].len() == row.last_column() + 1
}

/// Whether the first of these rows is no data, though it has a number.
fn is_title(rows: &[Row]) -> bool {
    let [row, next, ..] = *rows else { return false };
    let later = || rows[1..].iter().take(MOST_TITLES).filter(|row| row.has_number()).take(3);
    let is_known = |text| {
        let meaning = vocabulary::meaning(text);
        meaning.is_end() || meaning.is_number()
    };
    let is_unlike = later().all(|other| other.len() != row.len());
    later().count() > 0
        && match next.has_number() {
            true => {
                // A whole number might name a state, as the text above it then would.
                let is_square =
                    rows.len() == next.len() + 1 && next.texts().all(spelling::is_number);
                let is_above_square = is_square
                    && row.len() < 3
                    && next.len() > 1
                    && spelling::whole_number(next.first().1).is_none();
                !spelling::is_number(row.first().1)
                    && (is_above_square || (is_unlike && next.is_apart_from(row)))
            }
            false => {
                is_unlike || (next.len() > 1 && next.texts().next_back().is_some_and(is_known))
            }
        }
}

/// The number of rows of `body` before the notes and totals below it.
pub(super) fn end(body: &[Row], warnings: &mut Vec<Warning>) -> usize {
    let usual = body[0].len();
    let is_usual = |row: &Row| match row.has_number() {
        true => {
            spelling::is_number(row.first().1)
                || (row.len() == usual && row.texts().next_back().is_some_and(spelling::is_number))
        }
        false => !body[0].has_number() && row.len() == usual,
    };
    let regular = body.iter().rposition(is_usual).unwrap_or(0) + 1;
    let is_known = |word| {
        let recent = body[..regular].iter().rev().take(SAMPLE);
        recent.flat_map(|row| row.texts().take(4)).any(|text| text == word)
    };
    let is_data = |at: usize| {
        let (row, word) = (body[at], body[at].first().1);
        match row.is_apart_from(body[at - 1]) {
            _ if is_remark(row) => false,
            true => row.len() == usual && is_known(word),
            false => row.len() > 1 || is_known(word),
        }
    };
    let end = (regular..body.len()).find(|&at| !is_data(at)).unwrap_or(body.len());
    let is_doubtful = |&at: &usize| {
        let is_attached = at == end && !body[at].is_apart_from(body[at - 1]);
        (is_attached || body[at].has_number()) && !vocabulary::is_plainly_total(body[at].first().1)
    };
    warnings.extend((end..body.len()).find(is_doubtful).map(|at| skipped(body[at])));
    end
}

/// Whether a row starts like `Source:` or `Total`.
pub(in crate::format) fn is_remark(row: Row) -> bool {
    let start = row.first().1;
    start.ends_with(':') || start.contains(": ") || vocabulary::is_plainly_total(start)
}

pub(in crate::format) fn skipped(row: Row) -> Warning {
    let (line, start) = (row.line(), quoted(row.first().1));
    Warning::new(format!("line {line}, which starts with {start}, was skipped as a title or note"))
}
