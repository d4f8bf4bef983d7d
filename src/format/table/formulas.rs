//! Which cells hold formulas. The later stages see a number in the place of each.
//!
//! A formula stands in a column of numbers, below the header. So a heading or a state's name is never
//! one, even if a parameter has the same name.

use std::collections::{BTreeMap, BTreeSet};

use super::cells::{Grid, GridRow};
use super::outline::header::MOST_TITLES;
use super::spelling::{is_number, is_rest};
use super::vocabulary::{self, Meaning};
use crate::error::{Error, Result};
use crate::language::syntax::Expr;
use crate::language::{STEP, Source};
use crate::message::quoted;

const SPELLING: &str =
    "in a formula write a number with a point and no other mark, and put one with commas in quotes";

/// What the cells of one column are.
#[derive(Default)]
struct Tally {
    /// With the formulas whose names all have a meaning.
    numbers: usize,
    others: usize,
}

pub(super) fn mark(grid: &mut Grid) -> Result<()> {
    let names = &grid.declared.parameters;
    if grid.has_counts || !grid.rows().flat_map(GridRow::texts).any(|text| may_be_one(text, names))
    {
        return Ok(());
    }
    let header = header(grid);
    let body = grid.rows().filter(|row| header.is_none_or(|header| row.line() > header.line()));
    let mut tallies = BTreeMap::<usize, Tally>::new();
    let (mut found, mut faults) = (Vec::new(), Vec::new());
    for row in body {
        for (column, text) in row.cells() {
            let formula = match may_be_one(text, names).then(|| parse(grid, row, column, text)) {
                Some(Err(error)) if is_meant_as_one(text, names) => {
                    faults.push((
                        column,
                        if text.contains('^') { error } else { error.advise(SPELLING) },
                    ));
                    None
                }
                formula => formula.and_then(Result::ok),
            };
            if is_rest(text) && names.contains(text) {
                let fault = format!(
                    "{} is both a parameter and what a row lacks; rename the parameter",
                    quoted(text)
                );
                faults.push((column, row.fault(column, Error::invalid(fault))));
            }
            let is_known = formula.as_ref().is_some_and(|formula| {
                formula.names().iter().all(|name| name == STEP || names.contains(name))
            });
            let tally = tallies.entry(column).or_default();
            if is_known || is_number(text) || is_rest(text) {
                tally.numbers += 1;
            } else {
                tally.others += 1;
            }
            // Without any parameter, a text with an unknown name is just no number.
            let formula = formula.filter(|_| is_known || !names.is_empty());
            found.extend(formula.map(|formula| (row.line(), column, formula)));
        }
    }
    let columns = columns_of_numbers(grid, header, &tallies);
    if let Some((_, fault)) = faults.into_iter().find(|(column, _)| columns.contains(column)) {
        return Err(fault);
    }
    found.retain(|(_, column, _)| columns.contains(column));
    grid.hold_formulas(found)
}

fn parse(grid: &Grid, row: GridRow, column: usize, text: &str) -> Result<Expr> {
    let (text, file) = (text.trim_start_matches('='), grid.declared.file.as_deref());
    Expr::parse(&Source::of_cell(text, file, row.line(), grid.column_name(column)))
}

fn mentions(text: &str, parameters: &BTreeSet<String>) -> bool {
    text.split(|own: char| !own.is_alphanumeric() && own != '_')
        .any(|word| parameters.contains(word))
}

/// Such a cell is an error if it does not parse. Taken for a heading or a note, its line would be lost.
fn is_meant_as_one(text: &str, parameters: &BTreeSet<String>) -> bool {
    let is_cut = text.matches('(').count() > text.matches(')').count() && !text.starts_with('(');
    ((mentions(text, parameters) || (text.contains(STEP) && !text.contains(" step")))
        && text.contains(['*', '/', '+', '-', '^', '(']))
        || (is_cut && !text.contains(" ("))
}

fn columns_of_numbers(
    grid: &Grid,
    header: Option<GridRow>,
    tallies: &BTreeMap<usize, Tally>,
) -> BTreeSet<usize> {
    let first = tallies.keys().next().copied().unwrap_or(0);
    let is_matrix = header.is_some_and(|header| names_states(header, grid));
    let holds_numbers = |column: usize, &Tally { numbers, others }: &Tally| {
        let Some(header) = header else {
            // The first two columns name states, unless the table is a bare matrix.
            let may_name = column <= first + 1 && column + 1 < first + tallies.len();
            return if may_name {
                others == 0 && is_square(grid)
            } else {
                numbers >= others && column > first
            };
        };
        let meaning = header.get(column).map_or(Meaning::Unknown, vocabulary::meaning);
        if !is_matrix && matches!(meaning, Meaning::From | Meaning::To | Meaning::State) {
            false
        } else if column == first {
            !is_matrix && header.len() >= tallies.len() && others == 0
        } else {
            meaning.is_number() || numbers >= others
        }
    };
    let columns = tallies.iter().filter(|(column, tally)| holds_numbers(**column, tally));
    columns.map(|(column, _)| *column).collect()
}

/// Without parameters, only `step`, a function or bare arithmetic makes one. This spares a large
/// table of names the parser.
fn may_be_one(text: &str, parameters: &BTreeSet<String>) -> bool {
    let is_arithmetic = || {
        text.contains(['*', '+', '^', '-'])
            && !text.contains(|own: char| own.is_alphabetic() || own == ':')
    };
    let may_be =
        !parameters.is_empty() || text.contains(STEP) || text.contains('(') || is_arithmetic();
    may_be && !is_number(text) && !is_rest(text) && !is_range_or_date(text)
}

/// `10-20` and `1/2/2024` could be worked out, but are hardly meant to be. `1 - 0.3` is.
fn is_range_or_date(text: &str) -> bool {
    let is_figure =
        |part: &str| part.trim().bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let rest = text.strip_prefix('1').and_then(|rest| rest.trim_start().strip_prefix('-'));
    let is_complement =
        rest.is_some_and(|rest| rest.trim_start().starts_with("0.") || rest.contains('/'));
    text.split(['-', '/']).all(is_figure) && !is_complement
}

/// The first row that has a known heading or names the states, unless some row has numbers before it.
fn header(grid: &Grid) -> Option<GridRow<'_>> {
    let has_formula =
        |row: GridRow| row.texts().any(|text| mentions(text, &grid.declared.parameters));
    let is_above_a_square = |row: GridRow| {
        !has_formula(row)
            && grid.rows().filter(|other| other.line() > row.line()).count() == row.len()
            && row
                .texts()
                .all(|text| text.starts_with(char::is_alphabetic) && !text.contains(['(', '*']))
    };
    let is_header = |row: GridRow| {
        names_states(row, grid)
            || (!row.has_number() && (has_headings(row, grid) || is_above_a_square(row)))
    };
    grid.known_header().unwrap_or_else(|| {
        let mut rows = grid.rows().take(MOST_TITLES).filter(|row| row.len() > 1);
        rows.find(|row| row.has_number() || is_header(*row)).filter(|row| is_header(*row))
    })
}

fn has_headings(row: GridRow, grid: &Grid) -> bool {
    let mut texts =
        row.texts().enumerate().filter(|(_, text)| !mentions(text, &grid.declared.parameters));
    texts.any(|(place, text)| match vocabulary::meaning(text) {
        Meaning::Unknown | Meaning::Amount => false,
        Meaning::State | Meaning::From | Meaning::To => true,
        _ => place < 2,
    })
}

/// Whether most of a row's cells, and its last, begin later rows.
fn names_states(row: GridRow, grid: &Grid) -> bool {
    let below = grid.rows().filter(|other| other.line() > row.line()).take(100_000);
    let firsts: BTreeSet<_> = below.map(|other| other.first().1).collect();
    let mut named = row.texts().filter(|text| firsts.contains(text) && !is_rest(text));
    let has_corner = row.first().0 > 0 || !row.texts().any(is_rest);
    has_corner
        && 2 * named.clone().count() >= row.len().max(3)
        && named.next().is_some_and(|name| row.first().0 > 0 || !is_number(name))
        && row.texts().collect::<BTreeSet<_>>().len() == row.len()
        && row.texts().next_back().is_some_and(|last| firsts.contains(last) || row.first().0 > 0)
}

fn is_square(grid: &Grid) -> bool {
    let count = grid.rows().count();
    grid.rows().all(|row| row.width() == count)
}
