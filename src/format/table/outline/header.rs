//! The header of a table that may have no numbers to go by.

use std::collections::HashSet;

use super::margins::MOST_TITLES;
use crate::format::table::cells::Row;
use crate::format::table::times;
use crate::format::table::vocabulary::{self, Meaning};

/// As in `ads > mail`, but not `>30`.
pub(in crate::format) fn is_path(text: &str) -> bool {
    let is_state = |text: &str| {
        text.contains(char::is_alphanumeric) && !text.starts_with('=') && !text.contains('<')
    };
    text.split_once(['>', '→']).is_some_and(|(from, to)| is_state(from) && is_state(to))
}

/// The number of a row's texts that are usual headings.
pub(in crate::format) fn known(row: Row) -> usize {
    row.texts().take(100).filter(|text| vocabulary::meaning(text) != Meaning::Unknown).count()
}

/// The first row, past any titles, whose texts never come again. A walk's states do.
pub(in crate::format) fn of_observations<'a>(rows: &[Row<'a>]) -> Option<Row<'a>> {
    let fits = |at: usize| rows.get(at).copied().filter(|&row| is_header(row, &rows[at + 1..]));
    let is_title = |row: &&Row| row.len() == 1 && !is_path(row.first().1);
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

fn is_header(row: Row, later: &[Row]) -> bool {
    let known = known(row);
    let is_again = |own: &&Row| known > 1 && own.texts().eq(row.texts());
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
