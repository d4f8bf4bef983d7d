//! Telling a log from walks and from counts.

use std::collections::HashSet;

use super::columns::{self, Column, Columns};
use super::log::Log;
use super::records::{self, SAMPLE, Table, is_path};
use super::times;
use super::walks::Walks;
use crate::error::{Error, Result};
use crate::format::table::cells::{Grid, Row};
use crate::format::table::headings::Labelled;
use crate::format::table::likeness;
use crate::format::table::spelling::{is_number, whole_number};
use crate::format::table::vocabulary::{self, End, Role};

pub(super) enum Layout<'a> {
    Log(Log<'a>),
    Walks(Walks<'a>),
    /// A matrix or a list of edges, as for any other weights.
    Counts,
}

impl<'a> Layout<'a> {
    pub(super) fn of(grid: &'a Grid) -> Result<(Table<'a>, Self)> {
        let rows: Vec<_> = grid.rows().take(SAMPLE).collect();
        let table = Table::new(grid, grid.known_header().unwrap_or_else(|| records::header(&rows)));
        let is_telling = |header: Row| {
            records::known(header) > 1 || vocabulary::role(header.first().1) == Some(Role::Path)
        };
        let layout = match table.header {
            _ if table.sample.is_empty() => {
                return Err(Error::invalid("it has no observations below its header"));
            }
            header if !header.is_some_and(is_telling) && is_matrix(grid, &rows) => Self::Counts,
            Some(_) => Self::of_moves(&table)
                .or_else(|| Self::of_paths(&table))
                .or_else(|| Self::of_panel(&table))
                .map_or_else(
                    || Columns::of(&table).map(|columns| Self::Log(Log::Long(columns))),
                    Ok,
                )?,
            None => Self::by_shape(&table)?,
        };
        Ok((table, layout))
    }

    /// Each line has a source and a target, and perhaps a count.
    fn of_moves(table: &Table) -> Option<Self> {
        let headings = || {
            table.headings().filter(|&(at, text)| {
                !vocabulary::is_index(text) && !table.holds(at, times::is_date)
            })
        };
        let end = |end| headings().find(|own| vocabulary::end(own.1) == Some(end)).map(|own| own.0);
        let has = |role, own: Column| columns::role(table, own) == Some(role);
        let state = |end: usize| {
            headings().find(|&own| own.0 != end && has(Role::State, own)).map(|own| own.0)
        };
        let has_amounts =
            headings().any(|(at, text)| vocabulary::is_count(text) && table.holds(at, is_number));
        let ends = match (end(End::From), end(End::To)) {
            (Some(from), None) => Some(from).zip(state(from)),
            (None, Some(to)) => state(to).zip(Some(to)),
            (from, to) => from.zip(to),
        };
        let Some((from, to)) = ends else {
            let [one, other, last] = headings().collect::<Vec<_>>()[..] else { return None };
            let is_log =
                !has_amounts && headings().any(|own| has(Role::Time, own) || has(Role::State, own));
            let has_paths = vocabulary::role(one.1) == Some(Role::Path);
            return (!is_log && !has_paths && are_edges(table, [one.0, other.0, last.0]))
                .then_some(Self::Counts);
        };
        // A number of unknown meaning counts only if it is all there is, and no move is listed twice.
        let is_bare = |own: Column| {
            own.0 > to && table.holds(own.0, is_number) && columns::role(table, own).is_none()
        };
        let has_bare = headings().count() == 3
            && headings().any(is_bare)
            && table.is_unique(Some(from), Some(to));
        let has_chances = headings().any(|(_, text)| vocabulary::value_rank(text) == 2);
        Some(if has_amounts || has_bare || has_chances {
            Self::Counts
        } else {
            Self::Walks(Walks::Moves([from, to]))
        })
    }

    fn of_paths(table: &Table<'a>) -> Option<Self> {
        let is_headed =
            |&(_, text): &Column| vocabulary::roles(text).any(|role| role == Role::Path);
        let has_states = table.headings().any(|own| columns::role(table, own) == Some(Role::State));
        let has_paths = |&(at, _): &Column| !has_states && table.cells(at).any(is_path);
        let (path, _) =
            table.headings().find(is_headed).or_else(|| table.headings().find(has_paths))?;
        Some(Self::Walks(Walks::paths(table, path)))
    }

    /// A column for each time, as in `id,2019,2020`, or for each subject, as in `time,ann,bob`.
    fn of_panel(table: &Table<'a>) -> Option<Self> {
        let headings: Vec<_> = table.headings().collect();
        let (&first, rest) = headings.split_first()?;
        let states = |at| table.cells(at).collect::<HashSet<_>>();
        let share_states = |all: &[Column]| {
            let shares = |two: &[Column]| {
                table.cells(two[1].0).next().is_none()
                    || !states(two[0].0).is_disjoint(&states(two[1].0))
            };
            all.len() > 1 && all.windows(2).all(shares)
        };
        let is_time = |&(_, text): &Column| times::is_time(text) || times::numbered(text).is_some();
        let is_unique = table.is_unique(Some(first.0), None);
        let are_words = |all: &[Column]| all.iter().all(|own| !table.holds(own.0, times::is_time));
        let have_no_role =
            rest.iter().all(|&own| is_time(&own) || columns::role(table, own).is_none());
        let is_dated =
            columns::role(table, first) == Some(Role::Time) || table.holds(first.0, times::is_date);
        let wide = |key, is_down, columns: &[Column<'a>]| {
            Self::Log(Log::Wide { key, is_down, columns: columns.to_vec() })
        };
        Some(match () {
            () if rest.is_empty() => Self::Walks(Walks::Cells { first: first.0, mark: None }),
            () if is_dated && is_unique && have_no_role && share_states(rest) => {
                wide(Some(first.0), true, rest)
            }
            () if headings.iter().all(is_time) => wide(None, false, &headings),
            () if rest.len() > 1 && rest.iter().all(is_time) => wide(Some(first.0), false, rest),
            () if headings.len() > 2 && are_words(&headings) && share_states(&headings) => {
                Self::Walks(Walks::Cells { first: first.0, mark: None })
            }
            () if rest.len() > 2 && is_unique && are_words(rest) && share_states(rest) => {
                Self::Walks(Walks::Cells { first: rest[0].0, mark: None })
            }
            () => return None,
        })
    }

    fn by_shape(table: &Table) -> Result<Self> {
        let (rows, width) = (&table.sample, table.sample[0].width());
        let log = |subject, time, state| {
            Ok(Self::Log(Log::Long(Columns {
                subject,
                time: Some(time),
                state,
                ..Columns::default()
            })))
        };
        let are = |test: fn(&str) -> bool, at| table.cells(at).take(50).all(test);
        let has_paths = rows.iter().any(|row| row.texts().any(is_path));
        let is_even = rows.len() > 1 && rows.iter().all(|row| row.width() == width);
        let has_keys = is_even && table.is_unique(Some(0), Some(1));
        let is_log = || {
            are(is_number, 1)
                && (!are(is_number, 0) || !are(is_number, 2) || likeness::is_log(rows, 0, 1))
        };
        match (width, (0..width.min(3)).find(|&at| is_even && table.holds(at, times::is_date))) {
            _ if has_paths && rows.iter().any(|row| row.len() > 1) => Err(Error::invalid(
                "these paths have further columns but no header; head them like path,conversions,nulls",
            )),
            (2, Some(time)) => log(None, time, 1 - time),
            (2, _)
                if is_even
                    && are(is_number, 0)
                    && table.is_unique(Some(0), None)
                    && rows.len() > 3 =>
            {
                log(None, 0, 1)
            }
            (3, Some(time)) => log(Some(usize::from(time == 0)), time, 2 - usize::from(time == 2)),
            (3, _) if has_keys && is_log() => log(Some(0), 1, 2),
            (3, _) if is_even && are_edges(table, [0, 1, 2]) => Ok(Self::Counts),
            (3, _)
                if rows.len() > 3
                    && ((has_keys && (0..3).any(|at| are(is_number, at)))
                        || (is_even && is_log())) =>
            {
                Err(unclear())
            }
            (_, Some(_)) => Err(unclear()),
            _ => Ok(Self::Walks(Walks::Cells {
                first: usize::from(has_ids(table)),
                mark: has_paths.then_some('>'),
            })),
        }
    }
}

/// Whether each line begins with a text that comes nowhere else.
fn has_ids(table: &Table) -> bool {
    let states: HashSet<_> = table.sample.iter().flat_map(|row| row.texts().skip(1)).collect();
    table.sample.len() > 3
        && table.sample.iter().all(|row| row.len() > 1 && !states.contains(row.first().1))
        && table.is_unique(Some(0), None)
}

fn unclear() -> Error {
    Error::invalid(
        "it is unclear what the columns hold; head a log with id,time,state or counts with \
         from,to,count, or part the states of a walk with >",
    )
}

/// With names on both sides, or a square of numbers below at most a row of names.
fn is_matrix(grid: &Grid, rows: &[Row]) -> bool {
    let body = &rows[usize::from(rows.first().is_some_and(|row| !row.has_number()))..];
    let count = grid.rows().count() - (rows.len() - body.len());
    let is_square = |label: usize| {
        let are_numbers =
            |row: &Row| row.cells().all(|(at, text)| (at >= label) == is_number(text));
        count > 1 && body.iter().all(|row| row.width() == count + label && are_numbers(row))
    };
    let names: HashSet<_> = body.iter().map(|row| row.first().1).collect();
    let is_mostly_numbers =
        |row: &Row| !row.has_number() || row.texts().filter(|text| !is_number(text)).count() <= 2;
    is_square(0)
        || (is_square(1) && names.len() == body.len())
        || (Labelled::find(grid).is_some()
            && body.iter().all(is_mostly_numbers)
            && names.len() + 2 >= body.len())
}

/// Whether three columns hold pairs of states, each once, with a whole number that is no state.
fn are_edges(table: &Table, [from, to, count]: [usize; 3]) -> bool {
    let [sources, targets] = [from, to].map(|at| table.cells(at).collect::<HashSet<_>>());
    let are_names = !table.holds(from, is_number) && !table.holds(to, is_number);
    let is_state = |text| sources.contains(text) || targets.contains(text);
    table.holds(count, |text| whole_number(text).is_some() || (are_names && is_number(text)))
        && (!sources.is_disjoint(&targets) || (are_names && sources.len() == 1))
        && (are_names
            || (table.is_unique(Some(from), Some(to)) && !table.cells(count).all(is_state)))
}
