//! Finding the header among the titles: by where the numbers begin, or in observations, which may
//! have none, by the words. A matrix with names on both sides is found by `Labelled` instead.

use std::collections::HashSet;

use super::margins::skipped;
use crate::error::{Error, Result};
use crate::format::table::cells::GridRow;
use crate::format::table::vocabulary::{self, Meaning};
use crate::format::table::{spelling, times};
use crate::message::Warning;

/// The most rows that may stand above a header.
pub(in crate::format) const MOST_TITLES: usize = 50;
/// The number of rows from which a table's shape is judged.
pub(in crate::format) const SAMPLE: usize = 1000;

/// The header, if there may be one, and the place of the first row of data.
pub(super) fn of_numbers<'a>(
    rows: &[GridRow<'a>],
    starts_with_comment: bool,
    warnings: &mut Vec<Warning>,
) -> Result<(Option<GridRow<'a>>, usize)> {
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
    let lists_ends = |row: &GridRow| vocabulary::name_both_ends(row.texts());
    if let Some(at) = rows[..first.min(MOST_TITLES)].iter().position(lists_ends)
        && let Some(&next) = rows.get(at + 1)
        && !next.is_apart_from(rows[at])
        && next.width() == rows[at].width()
        && !(at + 1 < first
            && !rows[at + 2..]
                .iter()
                .take(SAMPLE)
                .any(|row| row.texts().take(2).any(|text| text == next.first().1))
            && next.texts().any(|text| vocabulary::meaning(text) == Meaning::Chance && text != "%"))
    {
        (header, first) = (Some(at), first.min(at + 1 + usize::from(is_units(next))));
    }
    if first >= rows.len() {
        let formula = |row: &GridRow| {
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

fn is_units(row: GridRow) -> bool {
    let is_unit = |text: &str| text.starts_with(['-', '(', '[', '%', '$', '€', '£']);
    row.texts().all(is_unit) && !row.texts().any(|text| text.contains(|c: char| c.is_ascii_digit()))
}

/// Whether the first of these rows has the numbers 0, 1, 2 that pandas gives to columns without
/// names, or is plainly a header such as `from,to,2024`.
fn is_header_with_numbers(rows: &[GridRow]) -> bool {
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
fn is_title(rows: &[GridRow]) -> bool {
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

/// As in `ads > mail`, but not `>30`.
pub(in crate::format) fn is_path(text: &str) -> bool {
    let is_state = |text: &str| {
        text.contains(char::is_alphanumeric) && !text.starts_with('=') && !text.contains('<')
    };
    text.split_once(['>', '→']).is_some_and(|(from, to)| is_state(from) && is_state(to))
}

/// The number of a row's texts that are usual headings.
pub(in crate::format) fn known(row: GridRow) -> usize {
    row.texts().take(100).filter(|text| vocabulary::meaning(text) != Meaning::Unknown).count()
}

/// The first row, past any titles, whose texts never come again. A walk's states do.
pub(in crate::format) fn of_observations<'a>(rows: &[GridRow<'a>]) -> Option<GridRow<'a>> {
    let fits = |at: usize| rows.get(at).copied().filter(|&row| is_header(row, &rows[at + 1..]));
    let is_title = |row: &&GridRow| row.len() == 1 && !is_path(row.first().1);
    let titles = rows.iter().take(MOST_TITLES).take_while(is_title).count();
    let below_titles = fits(titles).filter(|row| titles > 0 && row.len() > 1);
    // A heading may span the columns above their own, and a title may take several cells.
    let is_below_others = |&at: &usize| {
        known(rows[at]) > 1
            && rows[..at].iter().all(|above| above.len() < rows[at].len())
            && rows[..at].iter().all(|&above| known(above) < known(rows[at]))
    };
    let later = (1..rows.len().min(MOST_TITLES)).find(is_below_others).and_then(fits);
    below_titles.or(later).or_else(|| fits(0))
}

fn is_header(row: GridRow, later: &[GridRow]) -> bool {
    let known = known(row);
    let is_again = |own: &&GridRow| known > 1 && own.texts().eq(row.texts());
    let later: Vec<_> = later.iter().filter(|own| !is_again(own)).collect();
    if row.len() == 1 && row.has_number() {
        // pandas heads a series with 0.
        return row.first().1 == "0"
            && !later.is_empty()
            && !later.iter().any(|own| own.has_number());
    }
    let parts = later.iter().flat_map(|row| row.texts()).flat_map(|text| text.split('>'));
    let seen: HashSet<_> = parts.clone().map(str::trim).collect();
    let is_new = row.texts().all(|text| !seen.contains(text) && !is_path(text));
    // Unknown words are headings only above a table in which most things come again.
    let is_table = later.len() > 3 && later.iter().all(|own| own.width() == row.width());
    let is_above_numbers =
        later.first().is_some_and(|next| next.texts().any(times::is_time)) && !row.has_number();
    let is_likely = known > usize::from(later.is_empty())
        || is_above_numbers
        || (row.len() > 1 && is_table && 2 * seen.len() <= parts.count());
    let is_a_line = row.len() > 1 && row.texts().filter(|text| times::is_time(text)).count() == 1;
    // Under `id,1,2,3`, the states may be those numbers too.
    let is_keyed = vocabulary::meaning(row.first().1) == Meaning::Id
        && !seen.contains(row.first().1)
        && !row.first().1.contains(|c: char| c.is_ascii_digit())
        && row.texts().skip(1).all(times::is_time);
    (is_new && is_likely && !is_a_line)
        || (known > 1 && is_above_numbers)
        || (is_keyed && row.len() > 2)
}
