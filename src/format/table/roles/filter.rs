//! Keeping only the lines that the user has chosen.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{ask, find};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::table::cells::{Grid, Separator};
use crate::format::table::outline::frame::{Column, Frame};
use crate::format::table::spelling::{is_number, roughly};
use crate::format::table::vocabulary::Meaning;
use crate::message::{counted, listed, quoted};

/// The heading under which heemod lists its strategies.
const HEEMOD: &str = ".model";

/// A line is kept if it has one of the wanted values in each column that is named. A column that
/// the table lacks goes into the account, since another of the run's tables may have it.
pub(in crate::format::table) fn apply(grid: &mut Grid, account: &mut Account) -> Result<()> {
    let conditions = grid.declared.conditions()?;
    if conditions.is_empty() {
        return Ok(());
    }
    let frame = Frame::of(grid)?;
    let mut unwanted = BTreeSet::new();
    let mut filtered = Vec::new();
    for (name, _) in &conditions {
        let Some(column) = find(&frame, name) else {
            account.unmatched.push((name.clone(), ask::no_column(&frame, name).to_string()));
            continue;
        };
        let wanted = conditions.iter().filter(|own| own.0 == *name).map(|own| own.1.as_str());
        unwanted.extend(others(&frame, column, &wanted.collect::<Vec<_>>())?);
        account.matched.push(name.clone());
        filtered.push(column.place);
    }
    if unwanted.len() == frame.body.len() {
        return Err(Error::invalid("no line has all the values of {where}; name fewer"));
    }
    if !filtered.is_empty() {
        account.left_out(format!("{} with other values", counted(unwanted.len(), "line")));
    }
    grid.remove_rows(&Vec::from_iter(unwanted));
    grid.filtered = filtered;
    Ok(())
}

/// The lines that have none of the `wanted` values in this column.
fn others(frame: &Frame, column: Column, wanted: &[&str]) -> Result<Vec<usize>> {
    let is_merged = frame.grid.separator == Separator::Sheet && frame.is_merged(column);
    let mut above = None;
    let cells = frame.body.iter().map(|row| {
        above = row.get(column.place).or(above.filter(|_| is_merged));
        above.unwrap_or("")
    });
    let cells: Vec<_> = cells.collect();
    let mut seen = HashSet::new();
    let values: Vec<_> = cells.iter().copied().filter(|text| seen.insert(*text)).collect();
    let mut kept = HashSet::new();
    for &value in wanted {
        let is_alike = |text: &&str| {
            text.to_lowercase() == value.to_lowercase()
                || (is_number(text) && roughly(text).is_some() && roughly(text) == roughly(value))
        };
        let exact = seen.get(value).map(|text| vec![*text]);
        let found = exact.unwrap_or_else(|| values.iter().copied().filter(is_alike).collect());
        if found.is_empty() {
            let values = listed(values.iter().map(|text| quoted(text)));
            let fault = format!("no line has {} under {column}, which has {values}", quoted(value));
            return Err(Error::invalid(fault));
        }
        kept.extend(found);
    }
    let shared = if column.heading == Some(HEEMOD) { listed_once(frame) } else { HashSet::new() };
    let lines = frame.body.iter().zip(cells).filter(|(_, text)| !kept.contains(text));
    Ok(lines.map(|(row, _)| row.line()).filter(|line| !shared.contains(line)).collect())
}

/// In heemod's tables, a state or a transition that has only one line belongs to every strategy.
fn listed_once(frame: &Frame) -> HashSet<usize> {
    let is_key = |column: &&Column| column.meaning.is_end() || column.meaning == Meaning::State;
    let keys: Vec<_> = frame.columns.iter().filter(is_key).collect();
    let mut lines = HashMap::<_, Vec<_>>::new();
    for row in &frame.body {
        let key: Vec<_> = keys.iter().map(|column| row.get(column.place)).collect();
        lines.entry(key).or_default().push(row.line());
    }
    lines.into_values().filter(|lines| lines.len() == 1).flatten().collect()
}
