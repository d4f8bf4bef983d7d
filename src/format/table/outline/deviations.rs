//! The standard deviations that published tables print under their figures, or beside them.

use crate::format::Account;
use crate::format::table::cells::{Grid, GridRow};
use crate::format::table::spelling::{is_dash, is_number, roughly};

use super::leftovers;

pub(in crate::format) fn remove(grid: &mut Grid, account: &mut Account) {
    let pairs = grid.rows().zip(grid.rows().skip(1));
    let below =
        pairs.filter(|&(above, row)| is_deviations(row, above) && !is_deviations(above, above));
    let lines: Vec<_> = below.map(|(_, row)| row.line()).collect();
    if !lines.is_empty() {
        account.left_out(format!("the standard deviations in {}", leftovers::lines(&lines)));
        grid.remove_rows(&lines);
    }
    let last_cells = || grid.rows().take(100).filter_map(|row| row.texts().next_back());
    let with_deviations = last_cells().filter(|text| figure(text).is_some()).count();
    if with_deviations > 0 && with_deviations >= last_cells().filter(|text| is_number(text)).count()
    {
        account.left_out("the standard deviation beside each figure");
        grid.shorten_cells(figure);
    }
}

/// Whether a row has no name of its own, and only numbers in brackets. A spreadsheet takes those
/// for negative ones.
fn is_deviations(row: GridRow, above: GridRow) -> bool {
    let is_bracketed = |text: &str| in_brackets(text).is_some();
    let is_unnamed = row.first().0 > above.first().0 && !is_number(above.first().1);
    let is_deviation = |text: &str| {
        is_bracketed(text)
            || is_dash(text)
            || (is_unnamed && roughly(text).is_some_and(|x| x <= 0.0))
    };
    let is_named_so = ["sd", "s.d.", "se", "s.e."]
        .contains(&&*row.first().1.trim_matches(['(', ')']).to_lowercase());
    let mut figures = row.texts().skip(usize::from(is_named_so));
    row.len() > 1
        && figures.clone().all(is_deviation)
        && figures.any(|text| is_bracketed(text) || roughly(text).is_some_and(|x| x < 0.0))
        && above.has_number()
}

fn in_brackets(text: &str) -> Option<&str> {
    text.strip_prefix('(')?.strip_suffix(')').filter(|inside| is_number(inside))
}

/// The first number of `88.5 (3.1)` or `88.5 ± 3.1`.
fn figure(text: &str) -> Option<&str> {
    let (figure, rest) = text.split_at(text.find(['(', '±'])?);
    let has_deviation =
        in_brackets(rest).is_some() || rest.strip_prefix('±').is_some_and(|x| is_number(x.trim()));
    Some(figure.trim_end()).filter(|figure| has_deviation && is_number(figure))
}
