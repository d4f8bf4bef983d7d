//! Tables whose numbers could be read as a chain's weights, though they hold something else.

use std::collections::{HashMap, HashSet};

use super::cells::{Grid, GridRow};
use super::headings::Labelled;
use super::outline::header::{self, SAMPLE, is_path};
use super::spelling::{is_number, whole_number};
use super::vocabulary::{self, Meaning};
use crate::error::{Error, Result};
use crate::message::Message;

const LOG: &str = "this looks like a log of observed states, not like transitions; fit a chain to \
                   it with {observed}, or rates with {records=events} and without {rates}, or if it is a list of edges, name its columns with {columns}";
const WALKS: &str = "this looks like observed walks, not like transitions; fit a chain to them \
                     with {observed}";
const WORDS: &str = "there is no table of transitions in it; if these are observed walks, fit a \
                     chain to them with {observed}";
const MAZE: &str = "this looks like a maze of 0s and 1s; say so with {format=maze}, or with \
                    {format=matrix} if it is a matrix of links";

/// What else a table may be. Unless it is likely, it only explains why the table is no chain.
pub(super) struct TableKind {
    pub(super) error: Error,
    /// The table is not to be read as weights, unless they are probabilities.
    pub(super) is_likely: bool,
    /// Its headings say so.
    pub(super) is_sure: bool,
}

pub(super) fn of(grid: &Grid) -> Option<TableKind> {
    let rows: Vec<_> = grid.rows().take(SAMPLE).collect();
    let like = |words, is_likely, is_sure| {
        Some(TableKind { error: Error::invalid(words), is_likely, is_sure })
    };
    let header = header::of_observations(&rows);
    let meanings: Vec<_> =
        header.iter().flat_map(|row| row.texts()).map(vocabulary::meaning).collect();
    let has = |meaning| meanings.contains(&meaning);
    let body: Vec<_> =
        rows.into_iter().filter(|row| header.is_none_or(|own| own.line() < row.line())).collect();
    let is_names = |row: &GridRow| row.texts().filter(|text| !is_number(text)).count();
    let is_walk = |row: &GridRow| {
        row.texts().any(|text| text == ">" || (is_path(text) && is_names(row) == 1))
    };
    let of_a_log = [Meaning::Id, Meaning::Time, Meaning::State].into_iter().filter(|&own| has(own));
    if meanings.iter().any(|own| own.is_end())
        || meanings.iter().filter(|&&own| own == Meaning::State).count() > 1
    {
        None
    } else if has(Meaning::Path) || body.iter().any(is_walk) {
        like(WALKS, true, false)
    } else if of_a_log.count() > 1 {
        like(LOG, true, !body.iter().all(|row| row.texts().all(is_number)))
    } else if meanings.iter().any(|own| own.is_weight()) {
        None
    } else if let Some(is_likely) = as_maze(&body) {
        like(MAZE, is_likely, false)
    } else if is_log(&body) {
        like(LOG, true, false)
    } else {
        like(WORDS, false, false)
            .filter(|_| body.iter().all(|row| !row.has_number()) || body.len() == 1)
    }
}

/// Whether each subject's times mostly rise by one step. The sources and targets of a full list of
/// counts do that too, but are the same names.
fn is_log(rows: &[GridRow]) -> bool {
    let mut latest = HashMap::new();
    let mut times = HashSet::new();
    let mut steps = HashMap::<_, usize>::new();
    for row in rows {
        let [who, when, state] = row.texts().collect::<Vec<_>>()[..] else { return false };
        let is_state = !is_number(state) || whole_number(state).is_some();
        let Some(time) = whole_number(when).filter(|_| is_state) else { return false };
        if let Some(before) = latest.insert(who, time) {
            *steps.entry(time.checked_sub(before)).or_default() += 1;
        }
        times.insert(when);
    }
    let shared = times.iter().filter(|time| latest.contains_key(*time)).count();
    let moves = rows.len() - latest.len();
    let commonest = steps.values().copied().max().unwrap_or(0);
    moves >= latest.len().max(3)
        && 5 * commonest >= 4 * moves
        && !steps.contains_key(&None)
        && (10 * shared < 6 * latest.len() || 2 * shared < times.len())
}

/// Whether observations are a matrix: with names on both sides, or a square of numbers.
pub(super) fn is_matrix_of_counts(grid: &Grid) -> Result<bool> {
    let rows: Vec<_> = grid.rows().take(SAMPLE).collect();
    let header = header::of_observations(&rows);
    let body = &rows[usize::from(rows.first().is_some_and(|row| !row.has_number()))..];
    let count = grid.rows().count() - (rows.len() - body.len());
    let is_square = |label: usize| {
        let are_numbers =
            |row: &GridRow| row.cells().all(|(at, text)| (at >= label) == is_number(text));
        count > 1 && body.iter().all(|row| row.width() == count + label && are_numbers(row))
    };
    let names: HashSet<_> = body.iter().map(|row| row.first().1).collect();
    let is_mostly_numbers = |row: &GridRow| {
        !row.has_number() || row.texts().filter(|text| !is_number(text)).count() <= 2
    };
    let has_labels = || {
        body.iter().all(is_mostly_numbers)
            && names.len() + 2 >= body.len()
            && Labelled::find(grid).is_some()
    };
    let is_keyed = |row: GridRow| {
        matches!(vocabulary::meaning(row.first().1), Meaning::Id | Meaning::Time | Meaning::Path)
    };
    if header.is_some_and(is_keyed) {
        return Ok(false);
    } else if has_labels() {
        return Ok(true);
    } else if header.is_some_and(|row| header::known(row) > 1)
        || !(is_square(0) || (is_square(1) && names.len() == body.len()))
    {
        return Ok(false);
    }
    // Walks come back to a few states, where counts are mostly different.
    let numbers =
        || body.iter().flat_map(|row| row.texts()).filter(|text| is_number(text) && *text != "0");
    if 2 * numbers().collect::<HashSet<_>>().len() > numbers().count() {
        return Ok(true);
    }
    let both = "this is ambiguous: it may be a matrix of counts, or have a walk on each line; add \
                {format=matrix} for counts, or ";
    let walks = if is_square(0) { "path=1" } else { "id=1,path=2" };
    Err(Error::invalid(Message::of(both).setting("columns", walks).and(" for walks")))
}

/// Whether a rectangle of zeros and ones, but for two marks, is likely a maze. A wall all round
/// speaks for that, and an empty diagonal or symmetry for a matrix of links.
fn as_maze(rows: &[GridRow]) -> Option<bool> {
    let rows: Vec<_> = rows.iter().copied().skip_while(|row| !row.has_number()).collect();
    let cells = |row: &GridRow| match row.len() {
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
        () if gaps <= 2 && has_paths && width > 3 => Some(true),
        () if is_square && places().all(|(y, x)| grid[y][x] == grid[x][y]) => None,
        () => (width > 3 && marks.count() == 0).then_some(false),
    }
}
