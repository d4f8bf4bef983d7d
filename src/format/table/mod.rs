//! Tables, from text or from a workbook, read in one pipeline of four stages.
//!
//! | Stage | Finds |
//! |---|---|
//! | [`cells`] | The grid of texts |
//! | [`outline`] | The table's rows, among titles, notes and asides |
//! | [`headings`] or [`roles`] | What a matrix's rows and columns stand for, or a list's columns |
//! | [`numbers`] or [`observed`] | The weights or values, or the moves that were seen |
//!
//! A cell with one of the [`formulas`] goes through them as a number, and the last stage takes the formula.
//!
//! A new layout is a case of one stage. Whatever the stages leave out is found at the end.

mod declared;
mod numbering;
mod spelling;
mod times;
mod vocabulary;

mod cells;
mod headings;
mod numbers;
mod observed;
mod outline;
mod roles;

mod formulas;
mod kind;
mod write;

pub(super) use cells::{Grid, GridRow, Separator, in_text, in_workbook};
pub(crate) use declared::Declared;
pub use declared::{Per, Records};
pub(crate) use numbers::values::Values;
pub(super) use numbers::values::{Item, columns_of_values};
pub(super) use observed::{check_counts, grid_of_text as observed_in_text};
pub(super) use spelling::{is_number, whole_number};
pub use write::write_table;
pub(super) use write::{LEGIBLE, check_matrix, write_edges, write_matrix};
pub(crate) use write::{long_table_output, table_output};

use super::Account;
use crate::chain::Chain;
use crate::chain::builder::Options;
use crate::error::{Error, Result};
use declared::Role;
use headings::{Labelled, Matrix};
use numbers::{edges, matrix};
use outline::frame::Frame;
use roles::Roles;
use vocabulary::Meaning;

/// What a table is said to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Matrix,
    Edges,
    /// The content must tell.
    Either,
}

/// A chain, with the account of how it was read.
type Reading = (Chain, Account);

/// The chain in a table.
pub(super) fn chain(
    mut grid: Grid,
    form: Form,
    options: Options,
    declared: &Declared,
    account: &mut Account,
) -> Result<Chain> {
    let options =
        Options { may_ask: form != Form::Matrix && declared.columns.is_none(), ..options };
    let may_be_matrix = form != Form::Edges && declared.columns.is_none();
    grid.has_counts = options.observed;
    grid.declared = declared.clone();
    roles::filter::apply(&mut grid, account)?;
    formulas::mark(&mut grid)?;
    let has_records = options.observed
        && form != Form::Matrix
        && !(may_be_matrix && kind::is_matrix_of_counts(&grid)?);
    if !has_records {
        outline::deviations::remove(&mut grid, account);
    }
    let (chain, own) = match Labelled::find(&grid).filter(|_| may_be_matrix && !has_records) {
        Some(labelled) => matrix::chain(labelled.matrix(options)?, options)?,
        None if has_records => of_records(Frame::of(&grid)?, form, options)?,
        None => {
            grid.has_counts = false;
            unlabelled(&grid, form, options)?
        }
    };
    account.append(own);
    Ok(chain)
}

fn of_records(frame: Frame, form: Form, options: Options) -> Result<Reading> {
    let roles = match Roles::declared(&frame)? {
        Some(roles) => roles,
        None if form == Form::Edges => roles::edges::of(&frame, options)?,
        None => roles::observations::of(&frame, options)?,
    };
    if roles.get(Role::To).is_some() && roles.weight().is_some() {
        let frame = observed::without_gaps(frame.without_notes(), &roles)?;
        return edges::chain(&frame, &roles, options);
    } else if options.transpose {
        return Err(Error::usage("{transpose} applies to counts, not to a log or to walks"));
    }
    observed::chain(&frame, &roles)
}

/// A list of edges, or a matrix whose rows and columns go together by position.
fn unlabelled(grid: &Grid, form: Form, options: Options) -> Result<Reading> {
    // A setting lets any numbers through, so what looks like something else is refused with it.
    let lets_through = options.takes_any_sum() || options.substochastic;
    match kind::of(grid).filter(|_| options.may_ask && !options.observed) {
        Some(other)
            if other.is_sure || (other.is_likely && lets_through && form == Form::Either) =>
        {
            Err(other.error)
        }
        Some(other) if form == Form::Either => {
            of_numbers(grid, form, options).map_err(|_| other.error)
        }
        _ => of_numbers(grid, form, options),
    }
}

fn of_numbers(grid: &Grid, form: Form, options: Options) -> Result<Reading> {
    let frame = Frame::of(grid)?;
    match (Roles::declared(&frame)?, form) {
        (Some(roles), _) => edges::chain(&frame, &roles, options),
        (None, Form::Edges) => as_edges(&frame, options),
        (None, Form::Either) if !options.observed => as_either(&frame, options),
        (None, _) => as_matrix(&frame, options),
    }
}

fn as_edges(frame: &Frame, options: Options) -> Result<Reading> {
    let roles = roles::edges::of(frame, options)?;
    if roles.weight().is_some_and(|weight| weight.meaning == Meaning::Count) {
        observed::check_no_gaps(frame, &roles)?;
    }
    edges::chain(frame, &roles, options)
}

fn as_matrix(frame: &Frame, options: Options) -> Result<Reading> {
    matrix::chain(Matrix::by_position(frame)?, options)
}

fn as_either(frame: &Frame, options: Options) -> Result<Reading> {
    let columns = frame.past_index(3);
    let has_weights = columns.iter().any(|column| column.meaning.is_weight());
    let headed = roles::edges::headed_ends(frame);
    let texts = columns.iter().filter(|column| column.is_text()).count();
    if texts > 1 || (headed.is_some() && has_weights) {
        return as_edges(frame, options);
    }
    let ends = headed.or_else(|| roles::edges::placed_ends(frame));
    let (ends, count) = match (ends, Matrix::by_position(frame)) {
        (Some(ends), Ok(matrix)) => (ends, matrix.count),
        (Some(_), Err(_)) => return as_edges(frame, options),
        (None, Err(_)) if has_weights || columns.len() < frame.body.len() / 2 => {
            return as_edges(frame, options);
        }
        (None, _) => return as_matrix(frame, options),
    };
    // Edges that would repeat a pair are the less likely reading.
    let has_repeats = ends.are_repeated(frame);
    match (as_matrix(frame, options), as_edges(frame, options)) {
        (Ok(reading), Ok(_)) if has_repeats => Ok(reading),
        (Ok(_), Ok(_)) => {
            let both = format!(
                "this is ambiguous: it is both a {count}x{count} matrix and a list \
                 'from,to,probability'"
            );
            Err(Error::invalid(both).advise("choose with {format=matrix} or {format=edges}"))
        }
        (Ok(reading), Err(_)) | (Err(_), Ok(reading)) => Ok(reading),
        (Err(error), Err(_)) => Err(error.advise("if it is a list of edges, use {format=edges}")),
    }
}
