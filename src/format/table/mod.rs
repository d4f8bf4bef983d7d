//! Tables, from text or from a workbook: telling a matrix from a list, and reading either.

mod cell;
mod edges;
mod frame;
mod grid;
mod heading;
mod labelled;
mod list;
mod margins;
mod matrix;

pub(super) use cell::{is_number, whole_number};
pub(super) use frame::Frame;
pub(super) use grid::{Grid, Separator};
pub(super) use heading::{Purpose, is_total};
pub(super) use list::{Item, List};

use super::listing::Listing;
use super::{Format, text};
use crate::chain::builder::{Options, Warning};
use crate::chain::{Chain, Names};
use crate::error::{Error, Result};
use labelled::Labelled;
use matrix::Matrix;

/// One way to understand a table.
struct Reading {
    listing: Listing,
    count: usize,
    names: Names,
    warnings: Vec<Warning>,
}

impl Reading {
    fn into_chain(mut self, options: Options) -> Result<(Chain, Vec<Warning>)> {
        let chain = self.listing.into_chain(self.count, self.names, options, &mut self.warnings)?;
        Ok((chain, self.warnings))
    }
}

/// The chain in a table, whose `layout` is a matrix, edges, or still to be found.
pub(super) fn chain(
    grid: &Grid,
    layout: Format,
    options: Options,
    warnings: &mut Vec<Warning>,
) -> Result<Chain> {
    let (chain, own) = choose(grid, layout, options)?;
    warnings.extend(own);
    Ok(chain)
}

fn choose(grid: &Grid, layout: Format, options: Options) -> Result<(Chain, Vec<Warning>)> {
    let as_matrix = |matrix: Matrix| matrix.read()?.into_chain(options);
    if layout != Format::Edges
        && let Some(labelled) = Labelled::find(grid)
    {
        return as_matrix(labelled.matrix(options)?);
    }
    let frame = Frame::of(grid)?;
    let as_edges = |list: List| edges::read(&list, &frame, options.transpose)?.into_chain(options);
    let list = match (layout, List::of_edges(&frame, Purpose::Chances)) {
        (Format::Edges, list) => return as_edges(list?),
        (Format::Table, Ok(list)) if list.is_certain() => return as_edges(list),
        (Format::Table, Ok(list)) if list.is_plausible(&frame) => list,
        (Format::Table, Err(error)) if frame.is_mostly_names() => return Err(error),
        _ => return as_matrix(Matrix::by_position(&frame)?),
    };
    let Ok(matrix) = Matrix::by_position(&frame) else { return as_edges(list) };
    let count = matrix.count;
    match (as_matrix(matrix), as_edges(list)) {
        (Ok(_), Ok(_)) => Err(Error::invalid(format!(
            "this is ambiguous: it is both a {count}x{count} matrix and a list \
             'from,to,probability'; choose with --format matrix or --format edges"
        ))),
        (Ok(chain), Err(_)) | (Err(_), Ok(chain)) => Ok(chain),
        (Err(error), Err(_)) => Err(text::reworded(&error, |message| {
            format!("{message}; if it is a list of edges, use --format edges")
        })),
    }
}
