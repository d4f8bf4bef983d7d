//! A table `from,to` of the jumps that a model allows.

use std::path::Path;

use super::Account;
use super::table::{Grid, GridRow};
use super::values::{Part, with_grid};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::counted;

pub(crate) fn read(
    host: &Host,
    path: &Path,
    part: &Part,
    account: &mut Account,
) -> Result<Vec<(String, String)>> {
    with_grid(host, path, part, account, |grid, account| jumps(&grid, account))
        .map_err(|error| error.in_file(host.shown(path)))
}

fn jumps(grid: &Grid, account: &mut Account) -> Result<Vec<(String, String)>> {
    let (header, ends) = grid.header(["from", "to"])?;
    let jump = |row: GridRow| match ends.map(|column| row.get(column)) {
        [Some(from), Some(to)] => Ok((from.to_owned(), to.to_owned())),
        _ => Err(Error::invalid("a jump needs both its ends").at_line(row.line())),
    };
    // A later column may say which of all pairs are meant, or hold rates to start from. An earlier one
    // is an index, which may count from 0.
    let is_off = |(column, text): (usize, &str)| {
        column > ends[0].max(ends[1])
            && (text.replace(',', ".").parse() == Ok(0.0)
                || ["no", "false"].contains(&&*text.to_lowercase()))
    };
    let rows = grid.rows().filter(|row| row.line() > header.line() && !row.cells().any(is_off));
    let jumps = rows.map(jump).collect::<Result<Vec<_>>>()?;
    account.is(counted(jumps.len(), "allowed jump"));
    Ok(jumps)
}
