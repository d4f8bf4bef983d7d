//! What the requests' fields need in order to be flags.

use std::iter::once;
use std::num::{IntErrorKind, ParseIntError};

use clap::builder::{PossibleValue, PossibleValuesParser, Resettable, TypedValueParser};
use clap::{Arg, ValueEnum};

use crate::error::{Error, Result};
use crate::study::Sampling;

/// A whole number as people type it: `1000000`, `1_000_000` or `1e6`.
pub(super) fn count(text: &str) -> Result<u64, ParseIntError> {
    /// More than any integer type holds.
    const MOST_ZEROS: usize = 40;
    let text = text.replace('_', "");
    match text.split_once(['e', 'E']).filter(|(digits, _)| !digits.is_empty()) {
        Some((digits, zeros)) => {
            format!("{digits}{}", "0".repeat(zeros.parse::<usize>()?.min(MOST_ZEROS))).parse()
        }
        None => text.parse(),
    }
}

/// A corridor's length. A wrong one is bad input, not bad usage.
pub(super) fn length(text: &str) -> Result<usize> {
    match count(text) {
        Ok(length) => Ok(length.try_into().unwrap_or(usize::MAX)),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => {
            Err(Error::limit(format!("the length {} is far past the limit", text.escape_debug())))
        }
        Err(_) => Err(Error::invalid(format!(
            "{} is no length; use a whole number of at least 1",
            text.escape_debug()
        ))),
    }
}

pub(super) fn energy(text: &str) -> Result<u64> {
    let fault = format!("no guest has energy {}; use 32 to 128", text.escape_debug());
    text.parse().map_err(|_| Error::invalid(fault))
}

pub(super) fn sampling() -> impl TypedValueParser<Value = Option<Sampling>> {
    let auto =
        PossibleValue::new("auto").help("Direct walks if they can finish, or else splitting");
    let named = Sampling::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    PossibleValuesParser::new(once(auto).chain(named))
        .map(|name| Sampling::from_str(&name, false).ok())
}

/// Leaves out of a command's help the shared flags that it refuses.
pub(super) fn hiding(names: &'static [&str]) -> impl Fn(Arg) -> Arg {
    |flag| match names.contains(&flag.get_id().as_str()) {
        true => flag.hide(true),
        false => flag,
    }
}

/// A flag of `solve`, as a sweep has it.
pub(super) fn for_a_sweep(flag: Arg) -> Arg {
    match flag.get_id().as_str() {
        "file" => flag
            .required_unless_present(Resettable::Reset)
            .help("A table with formulas, or a model in the PRISM language. Without one, the corridor is swept"),
        "set" => flag.help("A parameter's value, or its range as FROM:TO or FROM:BY:TO. It may be repeated"),
        "inlets" | "rule" => flag.help_heading("The corridor"),
        "corridor" | "all_states" | "matrix" | "output" | "fundamental" | "strategy" | "variance" => flag.hide(true),
        _ => flag,
    }
}

/// A flag of a walk or a model, as `check` has it.
pub(super) fn for_properties(flag: Arg) -> Arg {
    match flag.get_id().as_str() {
        "file" => flag.conflicts_with(Resettable::Reset),
        "from" => flag.help("Take these as the initial states: states, labels or conditions"),
        "starts" | "to" | "avoid" => flag.hide(true),
        _ => flag,
    }
}

/// A model's flag, as it is where the model is known to be observations.
pub(super) fn for_observations(flag: Arg) -> Arg {
    match flag.get_id().as_str() {
        "file" => flag.value_name("FILE").help(
            "A log of id,time,state, a walk on each line, paths with counts, or counts of moves, or - \
             for standard input",
        ),
        "format" => flag.help("The layout of counts, where the content does not tell: matrix or edges"),
        "transpose" => flag.help("Counts have their sources above the columns, not beside the rows"),
        "set" | "parameters" | "ride" | "wall" | "cell_width" | "corridor" | "inlets" | "rule" | "undirected" | "normalize"
        | "substochastic" | "rates" | "observed" | "follow" | "embed" => flag.hide(true),
        _ => flag,
    }
}
