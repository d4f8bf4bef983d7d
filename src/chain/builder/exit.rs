//! Sending each row's missing mass to a state named `exit`.

use std::sync::Arc;

use rayon::prelude::*;

use super::check_bulk;
use super::rows::Rows;
use crate::chain::{Chain, Names, Sparse};
use crate::error::{Error, Result};
use crate::message::{Warning, and_more, quoted};
use crate::number::Number;

const EXIT: &str = "exit";

/// A shortfall below this is more likely a rounding error than a way out.
pub(super) const SUSPICIOUS: f64 = 1e-12;

/// With rates, what is missing is the `excesses` of the diagonals.
pub(super) fn chain(
    rows: &Rows,
    mut names: Names,
    excesses: Option<Vec<Option<Number>>>,
    warnings: &mut Vec<Warning>,
) -> Result<Chain> {
    let count = rows.count();
    let exit = names.find(EXIT, count).unwrap_or(count);
    if exit < count && rows.row(exit).any(|(to, _)| to != exit) {
        return Err(Error::invalid(
            "{substochastic} sends the missing mass to 'exit', but the state of that name leads \
             elsewhere; rename it",
        ));
    }
    check_bulk((0..count).flat_map(|row| rows.weights(row)))?;
    let shortfall = |row| if row == exit { None } else { Number::shortfall(rows.weights(row)) };
    let shortfalls = excesses.unwrap_or_else(|| {
        let shortfalls: Vec<_> = (0..count).into_par_iter().map(shortfall).collect();
        warn(rows, &names, &shortfalls, warnings);
        shortfalls
    });

    let entries = (0..count).map(|row| rows.weights(row).len() + 1).sum();
    let mut weights = Sparse::with_capacity(count + 1, entries);
    for (row, mut shortfall) in shortfalls.into_iter().enumerate() {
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

fn warn(rows: &Rows, names: &Names, shortfalls: &[Option<Number>], warnings: &mut Vec<Warning>) {
    let short = || (0..).zip(shortfalls).filter_map(|(row, by)| Some((row, by.as_ref()?)));
    if short().next().is_none() {
        warnings.push(Warning::new("no row sums to less than 1, so {substochastic} adds nothing"));
    }
    let mut tiny = short().filter(|(_, missing)| missing.to_f64() < SUSPICIOUS);
    if let Some((row, missing)) = tiny.next() {
        let (name, more) = (quoted(&names.of(row)), and_more(1 + tiny.count()));
        warnings.push(Warning::new(format!(
            "row {name}{more} falls short of 1 by only {}; that counts as a way to the exit, even \
             if it is a rounding error",
            missing.shown()
        )));
    }
    let mut empty = short().filter(|&(row, _)| rows.row(row).next().is_none());
    if let Some((row, _)) = empty.next() {
        let (name, more) = (quoted(&names.of(row)), and_more(1 + empty.count()));
        warnings.push(Warning::note(format!(
            "row {name}{more} is all zero, so it leads straight to the exit"
        )));
    }
}
