//! Chains and tables from arrays in memory.

use chrono::{DateTime, FixedOffset, NaiveTime};

use super::Account;
use super::listing::check_claim;
use super::table::{Grid, Separator};
use super::words::Numbers;
use crate::chain::builder::{Entries, Options};
use crate::chain::{Chain, Names, Reward, Unfolding, composed};
use crate::error::{Error, Result};
use crate::host::Values;
use crate::message::{Message, counted, quoted};
use crate::number::Number;
use crate::parallel;

pub(super) fn matrix(
    count: usize,
    ends: [&[u32]; 2],
    values: &Values,
    options: Options,
    account: &mut Account,
) -> Result<Chain> {
    check_claim(count, values.len())?;
    let entries = entries(count, ends, values)?;
    account.is(format!("a matrix of {}, numbered from 0", counted(count, "state")));
    Options { is_matrix: true, ..options }
        .assemble(entries, count, Names::Numbered { first: 0 }, &mut account.warnings)
        .map_err(|fault| fault.error)
}

pub(super) fn chain(
    names: &[String],
    choices: &[(usize, String)],
    ends: [&[u32]; 2],
    values: &Values,
    options: Options,
    account: &mut Account,
) -> Result<Chain> {
    let entries = entries(names.len().max(choices.len()), ends, values)?;
    account.is(format!("the moves of {}", counted(names.len(), "state")));
    let listed = Names::Listed(names.iter().map(|name| composed(name).into_owned()).collect());
    if !choices.is_empty() {
        let mut unfolding = Unfolding::new(names.len(), listed);
        choices.iter().for_each(|(state, action)| _ = unfolding.add(*state, action));
        return options.assemble_choices(entries, &unfolding, &mut account.warnings);
    }
    options
        .assemble(entries, names.len(), listed, &mut account.warnings)
        .map_err(|fault| fault.error)
}

/// With one value for each of the chain's states, or of a process's choices.
pub(super) fn reward(chain: &Chain, values: &Values) -> Result<Reward> {
    if let Some(choices) = chain.choices.as_ref().filter(|_| values.len() != chain.state_count()) {
        let owners: Vec<_> = (0..chain.state_count())
            .flat_map(|state| choices.of(state).map(move |_| state))
            .collect();
        let numbers = numbers(values, |choice| {
            format!("in a reward of {}", quoted(&chain.name(owners[choice])))
        })?;
        let per_choice = owners
            .iter()
            .zip(numbers)
            .enumerate()
            .map(|(choice, (&state, value))| (state, choice, value));
        return Ok(Reward { per_choice: per_choice.collect(), ..Reward::new() });
    }
    let numbers =
        numbers(values, |state| format!("in the reward of {}", quoted(&chain.name(state))))?;
    let per_state = numbers.into_iter().enumerate().filter(|(_, value)| !value.is_zero()).collect();
    Ok(Reward { per_state, ..Reward::new() })
}

fn entries(count: usize, [rows, columns]: [&[u32]; 2], values: &Values) -> Result<Entries> {
    let is_whole = rows.len() == values.len() && columns.len() == values.len();
    if !is_whole || rows.iter().chain(columns).any(|&state| state as usize >= count) {
        return Err(Error::invalid("its indices do not fit its shape; build the matrix again"));
    }
    let weights = numbers(values, |at| format!("in row {} and column {}", rows[at], columns[at]))?;
    Ok(Entries { sources: rows.to_vec(), targets: columns.to_vec(), weights })
}

fn numbers(values: &Values, place: impl Fn(usize) -> String) -> Result<Vec<Number>> {
    let parser = Numbers::default();
    let number = |at: usize| match values {
        Values::Doubles(values) => values[at].try_into(),
        Values::Singles(values) => widened(values[at]).try_into(),
        Values::Integers(values) => Ok(values[at].into()),
        Values::Dates(..) => Err(Error::invalid("a date is no number")),
        Values::Words(places, words) => parser.parse(words[places[at] as usize].trim()),
    };
    let numbers = parallel::tabulate(values.len(), 1 << 14, |at| number(at).unwrap_or_default());
    let mut zeros = (0..numbers.len()).filter(|&at| numbers[at].is_zero());
    match zeros.find_map(|at| Some((at, number(at).err()?))) {
        Some((at, error)) => {
            Err(error.reworded(|fault| Message::from(place(at) + ", ").joined(&fault)))
        }
        None => Ok(numbers),
    }
}

/// The headings are line 0, so that line 1 is the first row.
pub(super) fn grid(headings: &[String], columns: &[Values]) -> Result<Grid> {
    let mut grid = Grid::new(Separator::InMemory);
    grid.dated =
        (0..columns.len()).filter(|&at| matches!(columns[at], Values::Dates(..))).collect();
    (0..).zip(headings).try_for_each(|(column, text)| grid.push(column, text))?;
    grid.end_row(0, columns.len());
    for row in 0..columns.iter().map(Values::len).min().unwrap_or(0) {
        for (column, values) in columns.iter().enumerate() {
            match values {
                Values::Doubles(values) => grid.push_float(column, values[row]),
                Values::Singles(values) => grid.push_float(column, widened(values[row])),
                Values::Integers(values) => grid.push(column, &values[row].to_string()),
                Values::Dates(instants, offsets) => {
                    grid.push(column, &date(instants[row], offsets[row]))
                }
                Values::Words(places, words) => grid.push(column, &words[places[row] as usize]),
            }?;
        }
        grid.end_row(row + 1, columns.len());
    }
    if grid.rows().all(|row| row.line() == 0) {
        return Err(Error::invalid("it has no rows; give a matrix or a list of transitions"));
    }
    Ok(grid)
}

/// In the one form that has no other reading, and as short as the date allows.
fn date(microseconds: i64, offset: i32) -> String {
    let zone = FixedOffset::east_opt(offset);
    let Some((instant, zone)) = DateTime::from_timestamp_micros(microseconds).zip(zone) else {
        return String::new();
    };
    let local = instant.with_timezone(&zone);
    match offset {
        0 if local.time() == NaiveTime::MIN => local.date_naive().to_string(),
        0 => local.naive_local().to_string(),
        _ => local.to_rfc3339(),
    }
}

/// The double with the same shortest decimal.
fn widened(single: f32) -> f64 {
    format!("{single:e}").parse().unwrap_or(f64::NAN)
}
