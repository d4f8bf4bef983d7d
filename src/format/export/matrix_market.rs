//! A chain as Matrix Market coordinates.

use std::io::{self, Write};

use super::{losses, probabilities};
use crate::chain::builder::Warning;
use crate::chain::{Chain, Names};
use crate::error::quoted;

const FORMAT: &str = "Matrix Market";

pub(super) fn write(
    out: &mut dyn Write,
    chain: &Chain,
    warnings: &mut Vec<Warning>,
) -> io::Result<()> {
    // A walk starts in the first row, so the start changes places with state 0.
    let start = losses::start(chain, FORMAT, warnings);
    let swapped = |state| {
        if state == start {
            0
        } else if state == 0 {
            start
        } else {
            state
        }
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

    let (count, mut is_exact) = (chain.state_count(), true);
    writeln!(out, "%%MatrixMarket matrix coordinate real general")?;
    writeln!(out, "{count} {count} {}", probabilities::count(chain))?;
    for from in 0..count {
        let (row, keeps_proportions) = probabilities::decimal(chain, swapped(from));
        is_exact &= keeps_proportions;
        for (to, p) in row {
            writeln!(out, "{} {} {p}", from + 1, swapped(to) + 1)?;
        }
    }
    if !is_exact {
        warnings.push(Warning::new(format!(
            "{FORMAT} cannot hold fractions, so the longest were rounded to 17 digits"
        )));
    }
    Ok(())
}
