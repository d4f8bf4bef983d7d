//! Edges that run both ways.

use super::rows::{Entries, Rows, exact_sum};
use super::{Fault, Site};
use crate::chain::Names;
use crate::error::Error;
use crate::message::quoted;
use crate::number::{Fraction, Number};

/// The sorted rows with each edge mirrored, unless it is listed both ways already.
///
/// Among weights, an edge and its reverse may be two doors, which add up. So only a table that
/// lists every edge both ways is taken as it is. Rates do not add up: an edge has one.
pub(super) fn rows(rows: Rows, names: &Names, are_rates: bool) -> Result<Rows, Fault> {
    let is_symmetric = |from, to| total(&rows, from, to) == total(&rows, to, from);
    if rows.entries().all(|(from, to, _)| is_symmetric(from, to)) {
        return Ok(rows);
    }
    let mut entries = Entries::default();
    for (from, to, weight) in rows.entries() {
        entries.push(from, to, weight.clone());
        if from != to && (!are_rates || total(&rows, to, from).is_zero()) {
            entries.push(to, from, weight.clone());
        } else if !is_symmetric(from, to) {
            let [there, back] = [(from, to), (to, from)]
                .map(|(from, to)| Number::from_fraction(total(&rows, from, to)).shown());
            let [one, other] = [from, to].map(|state| quoted(&names.of(state)));
            let error = Error::invalid(format!(
                "the rate from {one} to {other} is {there}, but the rate back is {back}"
            ));
            let error = error.advise("leave out {undirected}, which gives both ways one rate");
            return Err(Fault { error, site: Site::Entry(from, to, 0) });
        }
    }
    Ok(Rows::from_entries(entries, rows.count()))
}

/// Of all entries from one state to another.
fn total(rows: &Rows, from: usize, to: usize) -> Fraction {
    let columns = rows.columns(from);
    let start = columns.partition_point(|&column| (column as usize) < to);
    let end = columns.partition_point(|&column| column as usize <= to);
    exact_sum(&rows.weights(from)[start..end])
}
