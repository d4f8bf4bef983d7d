//! Files that give values to a chain's states: rewards, and weights for the start.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use super::prism::{self, Section};
use super::rewards::Rewards;
use super::table::{Frame, Grid, Item, List, Purpose, is_total, whole_number};
use super::{checker, csv, detect, source, text, xlsx};
use crate::chain::builder::{Warning, shown};
use crate::chain::{Chain, Names, Reward};
use crate::error::{Error, Result, quoted};
use crate::number::Number;

/// The extensions of the model checkers' files of rewards.
const EXPLICIT: [&str; 3] = ["srew", "trew", "rew"];

pub(super) fn starts(
    path: &Path,
    sheet: Option<&str>,
    chain: &Chain,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<(usize, Number)>> {
    let table = |grid: &Grid, warnings: &mut Vec<Warning>| {
        let mut starts = from_table(grid, chain, Purpose::Chances, warnings)?.per_state;
        starts.retain(|(_, weight)| !weight.is_zero());
        match starts.is_empty() {
            true => Err(Error::invalid("every weight is 0; give some start a positive one")),
            false => Ok(starts),
        }
    };
    with_grid(path, sheet, warnings, table, |_| None)
}

fn check_start(item: &Item) -> Result<()> {
    if item.to.is_some() {
        return Err(Error::invalid("these are transitions; give lines 'state,weight'"));
    }
    if item.value.is_negative() {
        let weight = shown(&item.value);
        return Err(Error::invalid(format!("the weight {weight} is negative; use 0 or more")));
    }
    Ok(())
}

/// A file's rewards, and the name that it gives them.
pub(super) fn reward(
    path: &Path,
    sheet: Option<&str>,
    chain: &Chain,
    warnings: &mut Vec<Warning>,
) -> Result<(Reward, Option<String>)> {
    let table = |grid: &Grid, warnings: &mut Vec<Warning>| {
        Ok((from_table(grid, chain, Purpose::Rewards, warnings)?, None))
    };
    with_grid(path, sheet, warnings, table, |text| {
        let (section, extension) = (Section::whole(text), source::extension(path));
        if has_prism_counts(section, &extension, chain) {
            let name = section.reward_name().map(str::to_owned);
            return Some(prism::reward(section, chain).map(|reward| (reward, name)));
        }
        let is_numeric = |(_, line): (usize, &str)| line.split_whitespace().all(Number::is_spelled);
        let is_storms = EXPLICIT.contains(&extension.as_str())
            && section.content().next().is_none_or(is_numeric)
            && chain.name(0) == "0"
            && !matches!(chain.names, Names::Listed(_));
        is_storms.then(|| Ok((prism::numbered_rewards(section.content(), chain)?, None)))
    })
}

/// Whether the first line is PRISM's `states entries`, and not a state with its reward.
fn has_prism_counts(section: Section, extension: &str, chain: &Chain) -> bool {
    let Ok((counts, _)) = section.counts() else { return false };
    let (&[states, entries], false) = (&counts[..], section.is_rewards()) else {
        return section.is_rewards();
    };
    let is_complete = entries == section.entry_count();
    if states == checker::own_states(chain) {
        // As a state numbered from 0, the count of states would be out of range.
        return chain.name(0) == "0" || (EXPLICIT.contains(&extension) && is_complete);
    }
    // Another model's file is still PRISM's, and is then refused as such.
    let is_in_range = |(_, line): (usize, &str)| {
        line.split_whitespace().next().and_then(text::integer).is_some_and(|state| state < states)
    };
    matches!(extension, "srew" | "trew")
        && is_complete
        && section.content().skip(1).all(is_in_range)
}

/// What `table` makes of a sheet or a text, unless the text is of some `other` kind.
fn with_grid<T>(
    path: &Path,
    sheet: Option<&str>,
    warnings: &mut Vec<Warning>,
    table: impl Fn(&Grid, &mut Vec<Warning>) -> Result<T>,
    other: impl FnOnce(&str) -> Option<Result<T>>,
) -> Result<T> {
    let bytes = source::read(path)?;
    detect::refuse_foreign(&bytes)?;
    if bytes.starts_with(source::ZIP) {
        return xlsx::read(&bytes, (sheet, "FILE#SHEET"), warnings, table);
    }
    if let Some(sheet) = sheet {
        return Err(Error::invalid(format!(
            "it is no workbook, so it has no sheet {}; leave that out",
            quoted(sheet)
        )));
    }
    let text = text::decode(bytes)?;
    other(&text).unwrap_or_else(|| table(&csv::grid(&text)?, warnings))
}

fn from_table(
    grid: &Grid,
    chain: &Chain,
    purpose: Purpose,
    warnings: &mut Vec<Warning>,
) -> Result<Reward> {
    let (mut frame, index) = (Frame::of(grid)?, Index::of(chain));
    let list = List::of_values(&frame, purpose, |name| index.find(name).is_some())?;
    warnings.extend(list.note());
    list.restore(&mut frame, |name| index.find(name).is_some());
    let mut rewards = Rewards::new(chain);
    let states = |name| index.find(name).ok_or_else(|| chain.unknown_state(name));
    list.for_each(&frame, |item| {
        if index.find(item.from).is_none() && is_total(item.from) {
            return Ok(());
        }
        if purpose == Purpose::Chances {
            check_start(&item)?;
        }
        let to = match item.to.map(states).transpose()?.as_deref() {
            None => None,
            Some(&[to]) => Some(to),
            Some(_) => return Err(Error::invalid("a transition's target must be a single state")),
        };
        states(item.from)?.iter().try_for_each(|&from| rewards.add(from, to, item.value.clone()))
    })?;
    Ok(rewards.finish())
}

/// A chain's names and labels, for looking many up.
struct Index<'a> {
    chain: &'a Chain,
    names: HashMap<Cow<'a, str>, usize>,
    labels: HashMap<&'a str, &'a [usize]>,
}

impl<'a> Index<'a> {
    fn of(chain: &'a Chain) -> Self {
        let listed = if let Names::Numbered { .. } = chain.names { 0 } else { chain.state_count() };
        let names = (0..listed).map(|state| (chain.name(state), state)).collect();
        let labels = chain.labels.iter().map(|(name, states)| (&**name, &**states)).collect();
        Self { chain, names, labels }
    }

    fn find(&self, name: &str) -> Option<Cow<'a, [usize]>> {
        let state = |name: &str| match self.names.is_empty() {
            true => self.chain.names.find(name, self.chain.state_count()),
            false => self.names.get(name).copied(),
        };
        let whole = || state(&whole_number(name)?.to_string());
        let found = state(name).or_else(whole).map(|state| vec![state].into());
        found.or_else(|| self.labels.get(name).map(|&states| states.into()))
    }
}
