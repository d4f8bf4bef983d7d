//! Files that give values to a chain's states: rewards, and weights for the start.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use super::prism::{self, Section};
use super::rewards::Rewards;
use super::table::{Frame, Grid, Item, List, is_total, whole_number};
use super::{checker, csv, detect, source, text, xlsx};
use crate::chain::builder::shown;
use crate::chain::{Chain, Names, Reward};
use crate::error::{Error, Result};
use crate::number::Number;

/// The extensions of the model checkers' files of rewards.
const EXPLICIT: [&str; 3] = ["srew", "trew", "rew"];

/// Reads rewards for `chain`: a table `state,value` or `from,to,value`, PRISM's `.srew` or
/// `.trew`, or Storm's `.rew`. In a table, a label stands for each of its states.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("costs.csv");
/// let chain = hedgewalk::Chain::from_edges([("ill", "ill", 0.5), ("ill", "well", 0.5)])?;
/// std::fs::write(&path, "state;cost\nill;12,50\n")?;
/// let costs = hedgewalk::format::read_reward(&path, &chain)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be read, is malformed, lists something twice, or names a state or a
/// transition that the chain lacks.
pub fn read_reward(path: impl AsRef<Path>, chain: &Chain) -> Result<Reward> {
    let path = path.as_ref();
    reward_with_name(path, chain).map(|(reward, _)| reward).map_err(|error| error.in_file(path))
}

/// Reads a table `state,weight` of starts. The weights need not sum to 1, and zeros are left out.
///
/// # Errors
/// If the file cannot be read, is malformed, lists a state twice or one that the chain lacks, or
/// has a negative weight or no positive one.
pub fn read_starts(path: impl AsRef<Path>, chain: &Chain) -> Result<Vec<(usize, Number)>> {
    let path = path.as_ref();
    let starts = |grid: &Grid| {
        let mut starts = from_table(grid, chain, check_start)?.per_state;
        starts.retain(|(_, weight)| !weight.is_zero());
        match starts.is_empty() {
            true => Err(Error::invalid("every weight is 0; give some start a positive one")),
            false => Ok(starts),
        }
    };
    let read = source::read(path)
        .and_then(|bytes| with_grid(bytes, starts, |text| starts(&csv::grid(text)?)));
    read.map_err(|error| error.in_file(path))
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
pub(super) fn reward_with_name(path: &Path, chain: &Chain) -> Result<(Reward, Option<String>)> {
    let table = |grid: &Grid| Ok((from_table(grid, chain, |_| Ok(()))?, None));
    with_grid(source::read(path)?, table, |text| {
        let (section, extension) = (Section::whole(text), source::extension(path));
        if has_prism_counts(section, &extension, chain) {
            return Ok((prism::reward(section, chain)?, section.reward_name().map(str::to_owned)));
        }
        let is_numeric = |(_, line): (usize, &str)| line.split_whitespace().all(Number::is_spelled);
        let is_storms = EXPLICIT.contains(&extension.as_str())
            && section.content().next().is_none_or(is_numeric)
            && chain.name(0) == "0"
            && !matches!(chain.names, Names::Listed(_));
        match is_storms {
            true => Ok((prism::numbered_rewards(section.content(), chain)?, None)),
            false => table(&csv::grid(text)?),
        }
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

fn with_grid<T>(
    bytes: Vec<u8>,
    sheet: impl Fn(&Grid) -> Result<T>,
    text: impl FnOnce(&str) -> Result<T>,
) -> Result<T> {
    detect::refuse_foreign(&bytes)?;
    match bytes.starts_with(source::ZIP) {
        true => xlsx::read(&bytes, None, &mut Vec::new(), |grid, _| sheet(grid)),
        false => text(&text::decode(bytes)?),
    }
}

fn from_table(grid: &Grid, chain: &Chain, check: impl Fn(&Item) -> Result<()>) -> Result<Reward> {
    let (mut frame, index) = (Frame::of(grid)?, Index::of(chain));
    let list = List::of_values(&frame, |name| index.find(name).is_some())?;
    list.restore(&mut frame, |name| index.find(name).is_some());
    let mut rewards = Rewards::new(chain);
    let states = |name| index.find(name).ok_or_else(|| chain.unknown_state(name));
    list.for_each(&frame, |item| {
        if index.find(item.from).is_none() && is_total(item.from) {
            return Ok(());
        }
        check(&item)?;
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
