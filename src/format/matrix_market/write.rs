//! A chain as Matrix Market coordinates.

use std::io::{self, Write};

use crate::chain::{Chain, Names};
use crate::format::losses;
use crate::format::probabilities::{self, Decimals};
use crate::message::{Warning, quoted};

const FORMAT: &str = "Matrix Market";

pub(in crate::format) fn write(
    out: &mut dyn Write,
    chain: &Chain,
    warnings: &mut Vec<Warning>,
) -> io::Result<()> {
    // A walk starts in the first row, so the start changes places with state 0.
    let start = losses::start(chain, FORMAT, warnings);
    let swapped = |state| match state {
        0 => start,
        _ if state == start => 0,
        _ => state,
    };
    if start != 0 || !matches!(chain.names, Names::Numbered { first: 1 }) {
        let name = |state| quoted(&chain.name(state));
        let moved = format!(", as the start, {} becomes {}", name(0), start + 1);
        warnings.push(Warning::new(format!(
            "{FORMAT} numbers the states from 1: {} becomes 1{}, and the rest keep their order",
            name(start),
            if start == 0 { "" } else { &moved }
        )));
    }
    losses::target(chain, |exit| (swapped(exit) + 1).to_string(), warnings);
    losses::labels(chain, FORMAT, warnings);
    losses::rewards(chain, FORMAT, warnings);

    let count = chain.state_count();
    writeln!(out, "%%MatrixMarket matrix coordinate real general")?;
    let entries = match chain.has_rates {
        true => (0..count).map(|state| 1 + chain.departures(state).count()).sum(),
        false => probabilities::count(chain),
    };
    writeln!(out, "{count} {count} {entries}")?;
    let mut decimals = Decimals::default();
    for from in 0..count {
        let state = swapped(from);
        for (to, p) in probabilities::in_matrix(chain, state, decimals.row(chain, state)) {
            writeln!(out, "{} {} {p}", from + 1, swapped(to) + 1)?;
        }
    }
    warnings.extend(decimals.warning(FORMAT));
    Ok(())
}
