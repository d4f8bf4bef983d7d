//! Which cells hold formulas. The later stages see a number in the place of each.
//!
//! A formula stands in a column of numbers, below the header. So a heading or a state's name is never
//! one, even if a parameter has the same name.

use std::collections::{BTreeMap, BTreeSet};

use super::cells::{Grid, GridRow};
use super::outline::header::MOST_TITLES;
use super::spelling::{is_number, is_rest};
use super::vocabulary::{self, Meaning};
use crate::error::Result;
use crate::language::syntax::Expr;
use crate::language::{STEP, Source};

/// What the cells of one column are.
#[derive(Default)]
struct Tally {
    numbers: usize,
    /// Formulas whose names all have a meaning.
    formulas: usize,
    others: usize,
}

pub(super) fn mark(grid: &mut Grid) -> Result<()> {
    let names = &grid.declared.parameters;
    let may_be = |text: &str| !names.is_empty() || has_an_operator(text);
    if grid.has_counts
        || !grid.rows().flat_map(GridRow::texts).any(|text| may_be(text) && !is_number(text))
    {
        return Ok(());
    }
    let header = header(grid);
    let body = || grid.rows().filter(|row| header.is_none_or(|header| row.line() > header.line()));
    let parsed = |row: GridRow, column: usize, text: &str| {
        let source = Source::of_cell(
            text.trim_start_matches('='),
            grid.declared.file.as_deref(),
            row.line(),
            grid.column_name(column),
        );
        (may_be(text) && !is_range_or_date(text)).then(|| Expr::parse(&source).ok()).flatten()
    };
    let is_known =
        |formula: &Expr| formula.names().iter().all(|name| name == STEP || names.contains(name));

    let mut tallies = BTreeMap::<usize, Tally>::new();
    let mut found = Vec::new();
    for (row, (column, text)) in body().flat_map(|row| row.cells().map(move |cell| (row, cell))) {
        let tally = tallies.entry(column).or_default();
        if is_number(text) || is_rest(text) {
            tally.numbers += 1;
            continue;
        }
        let formula = parsed(row, column, text);
        *(if formula.as_ref().is_some_and(is_known) {
            &mut tally.formulas
        } else {
            &mut tally.others
        }) += 1;
        // Without any parameter, a text with an unknown name is just no number.
        found.extend(
            formula
                .filter(|own| !names.is_empty() || is_known(own))
                .map(|own| (row.line(), column, own)),
        );
    }
    let first = tallies.keys().next().copied().unwrap_or(0);
    let holds_numbers = |column: usize| {
        let Tally { numbers, formulas, others } = tallies[&column];
        let heading = header.and_then(|header| header.get(column));
        match heading.map_or(Meaning::Unknown, vocabulary::meaning) {
            _ if column == first && header.is_some_and(|own| own.len() < tallies.len()) => false,
            Meaning::From | Meaning::To | Meaning::State
                if !header.is_some_and(|own| names_states(own, grid)) =>
            {
                false
            }
            meaning if meaning.is_number() && column > first => true,
            _ if header.is_none() && column <= first + 1 && column + 1 < first + tallies.len() => {
                others == 0 && is_square(grid)
            }
            _ => {
                numbers + formulas >= others
                    && (column > first
                        || others == 0 && header.is_some_and(|own| !names_states(own, grid)))
            }
        }
    };
    let columns: BTreeSet<_> =
        tallies.keys().copied().filter(|&column| holds_numbers(column)).collect();
    found.retain(|(_, column, _)| columns.contains(column));
    grid.hold_formulas(found)
}

fn has_an_operator(text: &str) -> bool {
    text.bytes().any(|byte| b"(*+^?-".contains(&byte)) || text.contains(STEP)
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
    grid.known_header().unwrap_or_else(|| {
        let mut rows = grid.rows().take(MOST_TITLES).filter(|row| row.len() > 1);
        let first =
            rows.find(|row| row.has_number() || has_headings(*row) || names_states(*row, grid))?;
        (names_states(first, grid) || (!first.has_number() && has_headings(first))).then_some(first)
    })
}

fn has_headings(row: GridRow) -> bool {
    row.texts()
        .take(2)
        .any(|text| !matches!(vocabulary::meaning(text), Meaning::Unknown | Meaning::Amount))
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
