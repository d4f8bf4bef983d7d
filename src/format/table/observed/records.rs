//! The lines of a table of observations, below its header.

use std::collections::HashSet;

use super::tally::is_missing;
use super::times;
use crate::format::Account;
use crate::format::table::cells::{Grid, Row};
use crate::format::table::outline::margins::MOST_TITLES;
use crate::format::table::outline::{frame, leftovers};
use crate::format::table::{spelling, vocabulary};
use crate::message::quoted;

/// The number of rows from which a layout is judged.
pub(super) const SAMPLE: usize = 2000;

pub(super) struct Table<'a> {
    pub(super) grid: &'a Grid,
    pub(super) header: Option<Row<'a>>,
    pub(super) sample: Vec<Row<'a>>,
    /// R writes no heading above its row names.
    shift: usize,
}

impl<'a> Table<'a> {
    pub(super) fn new(grid: &'a Grid, header: Option<Row<'a>>) -> Self {
        let mut table = Self { grid, header, sample: Vec::new(), shift: 0 };
        table.sample = table.body().take(SAMPLE).collect();
        let is_numbered = table.sample.iter().all(|row| spelling::is_number(row.first().1));
        let is_short = |header| is_numbered && frame::is_one_short(header, &table.sample);
        table.shift = usize::from(header.is_some_and(is_short));
        table
    }

    /// The rows below the header. Files that were joined repeat it.
    pub(super) fn body(&self) -> impl Iterator<Item = Row<'a>> + use<'a> {
        let is_header =
            |header: Row, row: &Row| row.line() <= header.line() || row.texts().eq(header.texts());
        let header = self.header;
        self.grid.rows().filter(move |row| header.is_none_or(|header| !is_header(header, row)))
    }

    pub(super) fn headings(&self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        self.header.into_iter().flat_map(Row::cells).map(|(at, text)| (at + self.shift, text))
    }

    /// What the sample has observed in a column.
    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> + Clone {
        self.sample.iter().filter_map(move |row| row.get(column)).filter(|text| !is_missing(text))
    }

    /// Whether most of the first cells pass, so that a damaged one is found later and named.
    pub(super) fn holds(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        let first = self.cells(column).take(9);
        2 * first.clone().filter(|text| test(text)).count() > first.count()
    }

    pub(super) fn account_for(&self, is_taken: impl Fn(usize) -> bool, account: &mut Account) {
        let top = self.header.map_or(0, Row::line);
        for row in self.grid.rows().take_while(|row| row.line() < top) {
            account.left_out(format!("line {} ({})", row.line(), quoted(row.first().1)));
        }
        leftovers::record_comments(self.grid, account);
        for (_, heading) in self.headings().filter(|&(at, _)| !is_taken(at)) {
            account.left_out(format!("column {}", quoted(heading)));
        }
    }

    /// Whether no two rows of the sample agree in these columns.
    pub(super) fn is_unique(&self, one: Option<usize>, other: Option<usize>) -> bool {
        let mut known = HashSet::new();
        self.sample.iter().all(|row| known.insert([one, other].map(|at| row.get(at?))))
    }
}

/// As in `ads > mail`, but not `>30`.
pub(super) fn is_path(text: &str) -> bool {
    let is_state = |text: &str| {
        text.contains(char::is_alphanumeric) && !text.starts_with('=') && !text.contains('<')
    };
    text.split_once(['>', '→']).is_some_and(|(from, to)| is_state(from) && is_state(to))
}

/// The number of a row's texts that are usual headings.
pub(super) fn known(row: Row) -> usize {
    row.texts().filter(|text| vocabulary::is_usual(text)).count()
}

/// The first row, past any titles, whose texts never come again. A walk's states do.
pub(super) fn header<'a>(rows: &[Row<'a>]) -> Option<Row<'a>> {
    let fits = |at: usize| {
        let (row, later) = (*rows.get(at)?, &rows[at + 1..]);
        let is_again = |own: &&Row| known(row) > 1 && own.texts().eq(row.texts());
        let later: Vec<_> = later.iter().filter(|own| !is_again(own)).collect();
        let parts = later.iter().flat_map(|row| row.texts()).flat_map(|text| text.split('>'));
        let seen: HashSet<_> = parts.clone().map(str::trim).collect();
        let is_new =
            row.texts().all(|text| !seen.contains(text) && !is_path(text) && !is_missing(text));
        // Unknown words are headings only above a table in which most things come again.
        let is_table = later.len() > 3 && later.iter().all(|own| own.width() == row.width());
        let is_above_numbers =
            later.first().is_some_and(|next| next.texts().any(times::is_time)) && !row.has_number();
        let is_likely = known(row) > usize::from(later.is_empty())
            || is_above_numbers
            || (is_table && 2 * seen.len() <= parts.count());
        let is_a_line =
            row.len() > 1 && row.texts().filter(|text| times::is_time(text)).count() == 1;
        // pandas heads a series with 0.
        let is_series = row.len() == 1
            && row.first().1 == "0"
            && !later.is_empty()
            && !later.iter().any(|own| own.has_number());
        let is_state = row.len() == 1 && row.has_number();
        (is_series
            || (is_new && is_likely && !is_a_line && !is_state)
            || (known(row) > 1 && is_above_numbers))
            .then_some(row)
    };
    let is_title = |row: &&Row| row.len() == 1 && !is_path(row.first().1);
    let titles = rows.iter().take(MOST_TITLES).take_while(is_title).count();
    let below_titles = fits(titles).filter(|row| titles > 0 && row.len() > 1);
    // A heading may span the columns above their own.
    let second = fits(1).filter(|&row| {
        known(row) > known(rows[0]) && !rows[0].has_number() && rows[0].len() < row.len()
    });
    below_titles.or(second).or_else(|| fits(0))
}
