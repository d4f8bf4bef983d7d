//! The chain in a matrix.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::weights::{self, Weights};
use crate::chain::builder::{Amounts, Options};
use crate::chain::{Chain, Names};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::table::cells::Separator;
use crate::format::table::headings::Matrix;
use crate::format::table::outline::{frame, leftovers};
use crate::format::table::spelling;
use crate::format::table::vocabulary::{self, Meaning};
use crate::message::{Message, counted};

pub(in crate::format) fn chain(matrix: Matrix, options: Options) -> Result<(Chain, Account)> {
    let Matrix { grid, header, headings, label, rows, columns, count, names, warnings } = matrix;
    let mut roles = vec![None; columns.keys().max().map_or(0, |last| last + 1)];
    columns.iter().for_each(|(&place, &state)| roles[place] = Some(state));
    let role = |place: usize| roles.get(place).copied().flatten();
    let values = || {
        let cells = rows.iter().flat_map(|row| row.cells());
        cells.filter(|&(place, _)| role(place).flatten().is_some()).map(|(_, text)| text)
    };
    let spelling = grid.spelling(values());
    // Where zeros are written out, a row that stops early has lost something.
    let is_zero = |text| spelling.number(text).is_ok_and(|number| number.is_zero());
    let is_strict =
        grid.is_spaced() || (grid.separator != Separator::Sheet && values().any(is_zero));
    let width = roles.iter().rposition(|role| matches!(role, Some(Some(_)))).unwrap_or(0) + 1;

    let mut weights = Weights::new(spelling);
    for (from, &row) in rows.iter().enumerate() {
        if is_strict && row.width() < width {
            return Err(frame::wrong_width(row, width, grid));
        }
        for (place, text) in row.cells() {
            match role(place) {
                Some(Some(to)) if text == "0" || (options.rates && text == "*" && to == from) => {}
                Some(Some(to)) => weights.push(row, Some(place), from, to)?,
                None if spelling::is_number(text) => return Err(frame::stray(row, text)),
                _ => {}
            }
        }
    }

    let mut account = Account::default();
    let naming = match (header, label, &names) {
        (.., Names::Numbered { first }) => &format!("numbered from {first}"),
        (Some(_), Some(_), _) => "named on both sides",
        (Some(_), None, _) => "named above",
        _ => "named at the side",
    };
    account.is(format!("a matrix of {}, {naming}", counted(count, "state")));
    account.warnings = warnings;
    let known = LazyCell::new(|| (0..count).map(|state| names.of(state)).collect::<HashSet<_>>());
    let is_state = |text: &str| known.contains(text);
    leftovers::record_lines(grid, header, &rows, &is_state, &mut account)?;
    let is_taken = |place| Some(place) == label || role(place).flatten().is_some();
    leftovers::record_columns(grid, &headings, &rows, is_taken, &mut account);
    if let Names::Listed(names) = &names {
        weights::check_names(grid, names)?;
    }

    // A title or the corner may say what the numbers are.
    let first = header.or(rows.first().copied()).map_or(0, |row| row.line());
    let titles = grid.rows().take_while(|row| row.line() < first).flat_map(|row| row.texts());
    let corner = header.zip(label).and_then(|(header, label)| header.get(label));
    let mut said = titles.chain(corner).map(vocabulary::meaning);
    let said = said.find(|&own| own.is_weight() || own == Meaning::MeanTime);
    if options.may_ask {
        let has_diagonal = weights.listing.entries_mut().any(|([_, from, to], _)| from == to);
        check_title(said.filter(|_| !has_diagonal), options)?;
        weights.check_residues(grid, Message::of("{format=matrix}"))?;
    }
    let amounts = if said == Some(Meaning::Count) { Amounts::Weights } else { Amounts::Unsaid };
    let options = Options { amounts, is_matrix: true, ..options };
    Ok((weights.into_chain(count, names, options, &mut account)?, account))
}

/// Where no state stays put, nothing but a title tells rates and mean times from chances.
fn check_title(said: Option<Meaning>, options: Options) -> Result<()> {
    Err(Error::invalid(match said {
        Some(Meaning::Rate) if !options.rates => {
            "this is ambiguous: the entries are headed as rates; add {rates} if they are, or \
             {format=matrix} if they belong to steps"
        }
        Some(Meaning::MeanTime) => {
            "the entries are headed as mean times; write 1 over each, as in 1/500, and add {rates} \
             {format=matrix}"
        }
        _ => return Ok(()),
    }))
}
