//! A chain as CSV.

use std::io::{self, Write};
use std::iter::once;

use super::{losses, probabilities};
use crate::chain::Chain;
use crate::chain::builder::Warning;
use crate::error::{Error, Result};
use crate::format::csv::write_row;
use crate::number::grouped;

/// The most states that are written as a matrix unasked.
pub(super) const LEGIBLE: usize = 200;
/// The most states that are written as a matrix at all.
const MOST_IN_MATRIX: usize = 9000;

pub(super) fn check_matrix(chain: &Chain) -> Result<()> {
    if chain.state_count() <= MOST_IN_MATRIX {
        return Ok(());
    }
    let (count, most) = (grouped(chain.state_count()), grouped(MOST_IN_MATRIX));
    Err(Error::limit(format!(
        "{count} states are past the limit of {most} for a matrix; write edges"
    )))
}

pub(super) fn write_matrix(
    out: &mut dyn Write,
    chain: &Chain,
    warnings: &mut Vec<Warning>,
) -> io::Result<()> {
    let states = states(chain, warnings);
    write_row(out, once("".into()).chain(states.clone().map(|state| chain.name(state))))?;
    for from in states.clone() {
        let mut cells = vec![None; chain.state_count()];
        probabilities::plain(chain, from)
            .into_iter()
            .for_each(|(to, p)| cells[to] = Some(p.to_string()));
        let cells = states.clone().map(|to| cells[to].as_deref().unwrap_or("0"));
        write_row(out, once(&*chain.name(from)).chain(cells))?;
    }
    Ok(())
}

pub(super) fn write_edges(
    out: &mut dyn Write,
    chain: &Chain,
    warnings: &mut Vec<Warning>,
) -> io::Result<()> {
    write_row(out, ["from", "to", "probability"])?;
    for from in states(chain, warnings) {
        let name = chain.name(from);
        for (to, p) in probabilities::plain(chain, from) {
            write_row(out, [&*name, &chain.name(to), &p.to_string()])?;
        }
    }
    Ok(())
}

/// The states with the start first, and the warnings that go with any table.
fn states(
    chain: &Chain,
    warnings: &mut Vec<Warning>,
) -> impl Iterator<Item = usize> + Clone + use<> {
    let start = losses::start(chain, "CSV", warnings);
    losses::target(chain, |exit| chain.name(exit).into(), warnings);
    losses::labels(chain, "CSV", warnings);
    losses::rewards(chain, "CSV", warnings);
    once(start).chain((0..chain.state_count()).filter(move |&state| state != start))
}
