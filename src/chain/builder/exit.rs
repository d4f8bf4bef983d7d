//! Sending each row's missing mass to a state named `exit`.

use std::sync::Arc;

use super::rows::Rows;
use crate::chain::{Chain, Names, Shortfalls, Sparse};
use crate::error::{Error, Result};

pub(super) const EXIT: &str = "exit";

/// A shortfall below this is more likely a rounding error than a way out.
pub(super) const SUSPICIOUS: f64 = 1e-12;

/// The `shortfalls` ascend by row.
pub(super) fn chain(rows: &Rows, mut names: Names, shortfalls: Shortfalls) -> Result<Chain> {
    let count = rows.count();
    let exit = names.find(EXIT, count).unwrap_or(count);
    if exit < count && rows.row(exit).any(|(to, _)| to != exit) {
        return Err(Error::invalid(
            "{substochastic} sends the missing mass to 'exit', but the state of that name leads \
             elsewhere; rename it",
        ));
    }
    let mut shortfalls = shortfalls.into_iter().filter(|&(row, _)| row != exit).peekable();
    let entries = (0..count).map(|row| rows.weights(row).len() + 1).sum();
    let mut weights = Sparse::with_capacity(count + 1, entries);
    for row in 0..count {
        let mut shortfall = shortfalls.next_if(|&(short, _)| short == row).map(|(_, by)| by);
        for (to, weight) in rows.row(row) {
            match shortfall.take_if(|_| to >= exit) {
                Some(missing) if to == exit => weights.push(exit, missing.plus(weight)),
                missing => {
                    missing.into_iter().for_each(|missing| weights.push(exit, missing));
                    weights.push(to, weight.clone());
                }
            }
        }
        shortfall.into_iter().for_each(|missing| weights.push(exit, missing));
        weights.end_row();
    }
    if exit == count {
        weights.end_row();
        names = with_exit(names, exit);
    }
    Ok(Chain { exits: vec![exit], ..Chain::new(weights, names) })
}

fn with_exit(names: Names, exit: usize) -> Names {
    if let Names::Listed(mut names) = names {
        names.push(EXIT.to_owned());
        return Names::Listed(names);
    }
    let name = move |state| if state == exit { EXIT.to_owned() } else { names.of(state).into() };
    Names::Derived(Arc::new(name))
}
