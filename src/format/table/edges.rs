//! The chain in a list of edges.

use std::collections::HashMap;

use super::frame::Frame;
use super::list::{Item, List};
use super::{Reading, cell, heading};
use crate::chain::Names;
use crate::chain::builder::Warning;
use crate::error::{Result, quoted};
use crate::format::listing::Listing;

pub(super) fn read(list: &List, frame: &Frame, transposed: bool) -> Result<Reading> {
    let (mut listing, mut names) = listed(list, frame, transposed, None)?;
    let mut warnings = frame.warnings.clone();
    warnings.extend(list.note().into_iter().chain(list.note_of_continuing(frame)));
    if let Some(total) = names.iter().find(|name| heading::is_total(name)).cloned()
        && are_subtotals(list, frame, &total)?
    {
        (listing, names) = listed(list, frame, transposed, Some(&total))?;
        warnings.push(Warning::note(format!(
            "the lines with {} are skipped as totals",
            quoted(&total)
        )));
    }
    merge_whole_numbers(&mut listing, &mut names);
    warnings.extend(likely_typo(&names, &listing.has_way_out(names.len(), transposed)));
    Ok(Reading { listing, count: names.len(), names: Names::Listed(names), warnings })
}

/// The edges that do not touch the `skipped` name, with their states numbered as they first appear.
fn listed<'a>(
    list: &List<'a>,
    frame: &Frame<'a>,
    transposed: bool,
    skipped: Option<&str>,
) -> Result<(Listing, Vec<String>)> {
    let (mut listing, mut names) = (Listing::default(), Vec::new());
    let mut states = HashMap::<&str, usize>::new();
    list.for_each(frame, |Item { line, from, to, value }| {
        let mut state = |name: &'a str| {
            *states.entry(name).or_insert_with(|| {
                names.push(name.to_owned());
                names.len() - 1
            })
        };
        let to = to.unwrap_or(from);
        if skipped.is_none_or(|skipped| skipped != from && skipped != to) {
            if transposed {
                state(to); // the walk starts at the first source
            }
            listing.push(line, state(from), state(to), value);
        }
        Ok(())
    })?;
    Ok((listing, names))
}

/// Whether each source's line to `total` holds the sum of its other lines.
fn are_subtotals(list: &List, frame: &Frame, total: &str) -> Result<bool> {
    let mut sums = HashMap::<&str, [f64; 2]>::new();
    list.for_each(frame, |Item { from, to, value, .. }| {
        sums.entry(from).or_default()[usize::from(to == Some(total))] += value.to_f64();
        Ok(())
    })?;
    // A state that takes half of every row also equals the sum of the others.
    Ok(sums.values().all(|&[others, own]| cell::is_about(own, others))
        && !sums.values().all(|&[_, own]| cell::is_about(own, 0.5) || own == 0.0))
}

/// A program that holds a table as floats writes state 3 as `3.0`, maybe in one column only.
fn merge_whole_numbers(listing: &mut Listing, names: &mut Vec<String>) {
    let wholes: Option<Vec<_>> = names.iter().map(|name| cell::whole_number(name)).collect();
    let Some(wholes) = wholes.filter(|_| names.iter().any(|name| name.contains('.'))) else {
        return;
    };
    let mut merged = HashMap::new();
    names.clear();
    let state = |whole: u64| {
        *merged.entry(whole).or_insert_with(|| {
            names.push(whole.to_string());
            names.len() - 1
        })
    };
    listing.renumber(&wholes.into_iter().map(state).collect::<Vec<_>>());
}

/// A misspelt target would become an absorbing state, and no row sum would show it.
fn likely_typo(names: &[String], has_way_out: &[bool]) -> Option<Warning> {
    let states = |wanted| names.iter().zip(has_way_out).filter(move |(_, has)| **has == wanted);
    let ends: HashMap<_, _> =
        states(false).map(|(name, _)| (heading::skeleton(name), name)).collect();
    if ends.is_empty() {
        return None;
    }
    let (name, end) =
        states(true).find_map(|(name, _)| Some((name, ends.get(&heading::skeleton(name))?)))?;
    let (name, end) = (quoted(name), quoted(end));
    Some(Warning::new(format!(
        "{end} has no way out, so it is absorbing; is it a misspelling of {name}?"
    )))
}
