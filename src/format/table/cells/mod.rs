//! The first stage: from a text, a pasted matrix or a workbook to a grid of cells.

mod aligned;
mod cursor;
mod grid;
mod latex;
mod literal;
mod separator;
mod text;
mod workbook;

pub(super) use cursor::needs_guard;
pub(in crate::format) use grid::{Grid, GridRow, Separator};
pub(super) use separator::{MARKS, has_mark};
pub(in crate::format) use workbook::read as in_workbook;

use crate::error::Result;
use crate::format::Account;

/// A `mark` takes the place of blanks, should those seem to part the cells.
pub(in crate::format) fn in_text(
    text: &str,
    mark: Option<u8>,
    account: &mut Account,
) -> Result<Grid> {
    let pasted = latex::grid(text, account).or_else(|| literal::grid(text, account));
    pasted
        .or_else(|| aligned::grid(text, account))
        .unwrap_or_else(|| text::grid(text, mark, account))
}
