//! Tables that hold no chain, though their numbers could be read as the weights of one.

use std::collections::{HashMap, HashSet};

use super::cells::{Grid, Row};
use super::outline::margins::MOST_TITLES;
use super::spelling::{is_date, is_number, whole_number};
use super::vocabulary::{self, Role};
use crate::error::Error;

/// The number of rows that are looked at.
const SAMPLE: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Likeness {
    /// Who was in which state when.
    Log,
    /// A walk a line.
    Walks,
    /// Zeros and ones.
    Maze,
}

/// How much a likeness counts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Certainty {
    /// It only explains why the table is no chain.
    Possible,
    /// It is not to be read as weights, unless they are probabilities.
    Likely,
    /// It is never read as edges.
    Sure,
}

impl Likeness {
    pub(super) fn of(grid: &Grid) -> Option<(Self, Certainty)> {
        let rows: Vec<_> = grid.rows().take(SAMPLE).collect();
        let width = rows.last()?.len();
        let mut top = rows.iter().take(MOST_TITLES).take_while(|row| !row.has_number());
        match top.position(|row| row.len() >= width.min(2) && row.texts().any(vocabulary::is_usual))
        {
            Some(header) => by_headings(rows[header], &rows[header + 1..]),
            None => by_shape(&rows),
        }
    }

    pub(super) fn error(self) -> Error {
        Error::invalid(match self {
            Self::Log => {
                "this looks like a log of observed states, not like transitions; fit a chain to it \
                 with {observed}"
            }
            Self::Walks => {
                "this looks like observed walks, not like transitions; fit a chain to them with \
                 {observed}"
            }
            Self::Maze => {
                "this looks like a maze of 0s and 1s; say so with {format=maze}, or with \
                 {format=matrix} if it is a matrix of links"
            }
        })
    }
}

fn by_headings(header: Row, body: &[Row]) -> Option<(Likeness, Certainty)> {
    let count = |role| header.texts().filter(|text| vocabulary::role(text) == Some(role)).count();
    let ends = header.texts().filter_map(vocabulary::end).count();
    let has_amounts = header.texts().any(|text| vocabulary::value_rank(text) > 0);
    let [subjects, times, states] = [Role::Subject, Role::Time, Role::State].map(count);
    let roles = [subjects, times, states].iter().filter(|&&count| count > 0).count();
    // As in `state,next_state`, where the lines are moves.
    let has_two_states = ends + states >= 2 && (ends, states) != (2, 1);
    Some(match () {
        () if ends == 0 && (count(Role::Path) > 0 || has_paths(body)) => {
            (Likeness::Walks, Certainty::Sure)
        }
        () if has_amounts && (ends > 0 || states != 1) => return None,
        () if roles >= 2 && !has_two_states => (Likeness::Log, Certainty::Sure),
        // The time is the only number that could pass for a weight.
        () if times > 0 && header.texts().all(|text| text != "t" && text != "s") => {
            (Likeness::Log, Certainty::Likely)
        }
        () if ends == 0 && !has_amounts => return by_shape(body),
        () => return None,
    })
}

fn by_shape(rows: &[Row]) -> Option<(Likeness, Certainty)> {
    if has_paths(rows) {
        return Some((Likeness::Walks, Certainty::Sure));
    }
    let numbered: Vec<_> = rows.iter().copied().skip_while(|row| !row.has_number()).collect();
    if let Some(certainty) = as_maze(&numbered) {
        return Some((Likeness::Maze, certainty));
    }
    let body = if numbered.is_empty() { rows.get(1..)? } else { &numbered };
    let columns = || 0..body.first().map_or(0, |row| row.width()).min(4);
    if columns().any(|subject| columns().any(|time| is_log(body, subject, time))) {
        return Some((Likeness::Log, Certainty::Likely));
    }
    are_walks(rows).then_some((Likeness::Walks, Certainty::Possible))
}

/// Whether the only column of names has cells such as `ads > mail`.
fn has_paths(rows: &[Row]) -> bool {
    let is_path = |text: &str| {
        text.split_once('>')
            .is_some_and(|(a, b)| a.contains(char::is_alphanumeric) && !b.trim().is_empty())
    };
    let names = |row: &Row| row.texts().filter(|text| !is_number(text)).count();
    rows.iter().any(|row| row.texts().any(|text| text == ">" || (is_path(text) && names(row) == 1)))
}

/// Whether, for each subject, the times rise in even steps beside a few states. The sources and
/// targets of a full list of counts do that too, but are the same names.
pub(super) fn is_log(rows: &[Row], subject: usize, time: usize) -> bool {
    if rows.len() < 4 || rows[0].len() != 3 || subject == time {
        return false;
    }
    let (mut latest, mut steps) = (HashMap::new(), HashMap::<_, usize>::new());
    let (mut others, mut states) = (HashSet::new(), HashSet::new());
    for row in rows {
        let state = row.cells().find(|(place, _)| ![subject, time].contains(place));
        let (Some(who), Some(when), Some((_, state))) = (row.get(subject), row.get(time), state)
        else {
            return false;
        };
        if (is_number(state) && whole_number(state).is_none())
            || (whole_number(when).is_none() && !is_date(when))
        {
            return false;
        }
        if let Some(before) = latest.insert(who, when) {
            let step = match whole_number(before).zip(whole_number(when)) {
                Some((before, when)) => when.checked_sub(before).filter(|&step| step > 0),
                None => (before < when).then_some(0),
            };
            let Some(step) = step else { return false };
            *steps.entry(step).or_default() += 1;
        }
        others.insert(when);
        states.insert(state);
    }
    let are_subjects = |names: &HashSet<&str>| {
        let shared = names.iter().filter(|name| latest.contains_key(*name)).count();
        10 * shared >= 6 * latest.len() && 2 * shared >= names.len()
    };
    let (moves, commonest) = (rows.len() - latest.len(), steps.into_values().max().unwrap_or(0));
    moves >= latest.len()
        && 5 * commonest >= 4 * moves
        && (2..=2 * rows.len() / 3).contains(&states.len())
        && !are_subjects(&others)
        && !(are_subjects(&states) && whole_number(rows[0].get(subject).unwrap_or("")).is_none())
}

/// Whether a few names come again and again, in lines that are no edges and no rows of a matrix.
fn are_walks(rows: &[Row]) -> bool {
    let cells = || rows.iter().flat_map(|row| row.texts());
    let widths: HashSet<_> = rows.iter().map(|row| row.len()).collect();
    let has_names = |row: &&Row| row.texts().filter(|text| !is_number(text)).count() >= 3;
    let are_states = cells().all(|text| whole_number(text).is_some() || !is_number(text));
    let is_one_walk = rows.len() == 1 || widths.iter().all(|&width| width == 1);
    let is_ragged =
        widths.len() >= 3 || (widths.len() == 2 && !rows.iter().any(|row| row.has_number()));
    are_states
        && 3 * cells().collect::<HashSet<_>>().len() <= 2 * cells().count()
        && (is_one_walk || is_ragged || 2 * rows.iter().filter(has_names).count() > rows.len())
}

/// A rectangle of zeros and ones, but for two marks. A wall all round makes a maze likely, and an
/// empty diagonal or symmetry a matrix of links.
fn as_maze(rows: &[Row]) -> Option<Certainty> {
    let cells = |row: &Row| match row.len() {
        1 => row.first().1.bytes().collect::<Vec<_>>(),
        _ => row
            .texts()
            .map(|text| if let [only] = text.as_bytes() { *only } else { b'?' })
            .collect(),
    };
    let grid: Vec<_> = rows.iter().map(cells).collect();
    let (height, width) = (grid.len(), grid.first()?.len());
    let marks = grid.iter().flatten().filter(|cell| !b"01".contains(cell));
    if height.min(width) < 3
        || grid.iter().any(|row| row.len() != width)
        || marks.clone().count() > 2
        || marks.clone().any(|&mark| mark == b'?')
    {
        return None;
    }
    let (wall, places) = (grid[0][0], || (0..height).flat_map(|y| (0..width).map(move |x| (y, x))));
    let is_border =
        |&(y, x): &(usize, usize)| y == 0 || x == 0 || y == height - 1 || x == width - 1;
    let gaps = places().filter(is_border).filter(|&(y, x)| grid[y][x] != wall).count();
    let has_paths = places().filter(|&(y, x)| grid[y][x] != wall).count() > gaps + 1;
    let is_square = height == width && rows[0].len() > 1;
    match () {
        () if is_square && (0..width).all(|at| grid[at][at] == b'0') => None,
        () if gaps <= 2 && has_paths && width > 3 => Some(Certainty::Likely),
        () if is_square && places().all(|(y, x)| grid[y][x] == grid[x][y]) => None,
        () => (width > 3 && marks.count() == 0).then_some(Certainty::Possible),
    }
}
