//! Where a table ends above its notes and totals, judged by the shapes of the rows.
//!
//! A row that may be damaged data stays in, to be refused, and a doubtful one gets a warning.

use super::header::SAMPLE;
use crate::format::table::cells::GridRow;
use crate::format::table::spelling;
use crate::format::table::vocabulary;
use crate::message::{Warning, quoted};

/// The number of rows of `body` before the notes and totals below it.
pub(super) fn end(body: &[GridRow], warnings: &mut Vec<Warning>) -> usize {
    let usual = body[0].len();
    let is_usual = |row: &GridRow| match row.has_number() {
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
pub(in crate::format) fn is_remark(row: GridRow) -> bool {
    let start = row.first().1;
    start.ends_with(':') || start.contains(": ") || vocabulary::is_plainly_total(start)
}

pub(in crate::format) fn skipped(row: GridRow) -> Warning {
    let (line, start) = (row.line(), quoted(row.first().1));
    Warning::new(format!("line {line}, which starts with {start}, was skipped as a title or note"))
}
